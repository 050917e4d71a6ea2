//! Python sequences as columns of labels. What is not read here is first converted by `_reader.Reader`.

use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::ArrayStreamReader;
use arrow_array::{ArrayRef, make_array};
use clusterscore::building::Chunked;
use clusterscore::{Column, Label, LabelList, Labels};
use numpy::{PyArray1, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyCapsule, PyFloat, PyInt, PyList, PyString, PyTuple};

use crate::arrays::Elements;
use crate::errors::{BindingError, raised};

/// Reads `values`, which messages call `name`.
pub fn column(values: &Bound<'_, PyAny>, name: &str, reader: &Bound<'_, PyAny>) -> PyResult<Box<dyn Column>> {
    if let Some(column) = plain(values, name, reader)? {
        return Ok(column);
    }
    let (form, first, second): (String, Bound<'_, PyAny>, Bound<'_, PyAny>) =
        reader.call_method1("convert", (values, name))?.extract()?;
    match form.as_str() {
        "arrow" => arrow(&first, &second).map_err(|error| raised(error.at(name))),
        "coded" => {
            let categories = column(&first, name, reader)?;
            let codes = column(&second, name, reader)?;
            let position = |row| if let Label::Int(code) = codes.label(row) { code } else { -1 };
            Ok(Box::new(Labels::categorical(categories.as_ref(), codes.len(), position)))
        }
        "masked" => Ok(Box::new(Masked {
            values: column(&first, name, reader)?,
            mask: column(&second, name, reader)?,
        })),
        _ => column(&first, name, reader),
    }
}

fn plain(
    values: &Bound<'_, PyAny>,
    name: &str,
    reader: &Bound<'_, PyAny>,
) -> PyResult<Option<Box<dyn Column>>> {
    if let Ok(list) = values.cast::<PyList>() {
        return objects(list.len(), |row| list.get_item(row), name, reader).map(Some);
    }
    if let Ok(tuple) = values.cast::<PyTuple>() {
        return objects(tuple.len(), |row| tuple.get_item(row), name, reader).map(Some);
    }
    // A subclass, such as a masked array, may mean something else by its elements.
    let Some(array) = values.cast_exact::<PyUntypedArray>().ok().filter(|array| array.ndim() == 1) else {
        return Ok(None);
    };
    if let Some(column) = Elements::new(array).and_then(Elements::into_column) {
        return Ok(Some(column));
    }
    let Some(array) = array.cast::<PyArray1<Py<PyAny>>>().ok().filter(|array| array.is_aligned()) else {
        return Ok(None);
    };
    let borrowed = array.try_readonly()?;
    let Ok(items) = borrowed.as_slice() else { return Ok(None) };
    objects(items.len(), |row| Ok(items[row].bind(values.py()).clone()), name, reader).map(Some)
}

/// The label of a value of a built-in type, other than bytes.
#[inline(always)]
pub fn simple<'a>(value: &'a Bound<'_, PyAny>) -> Option<Label<'a>> {
    if value.is_exact_instance_of::<PyInt>() {
        value.extract().map(Label::Int).or_else(|_| value.extract::<u64>().map(Label::from)).ok()
    } else if let Ok(text) = value.cast_exact::<PyString>() {
        text.to_str().ok().map(|text| Label::Text(text.as_bytes()))
    } else if let Ok(number) = value.cast::<PyFloat>() {
        Some(number.value().into())
    } else {
        value.is_none().then_some(Label::Missing)
    }
}

fn objects<'py>(
    len: usize,
    item: impl Fn(usize) -> PyResult<Bound<'py, PyAny>>,
    name: &str,
    reader: &Bound<'py, PyAny>,
) -> PyResult<Box<dyn Column>> {
    // Most lists hold only integers, which take half the room and are encoded at vector speed.
    let mut integers = Vec::with_capacity(len);
    let mut labels: Option<LabelList> = None;
    // The type, such as NumPy's int64, that the reader last turned into an integer.
    let mut integer_type = None;
    // Bytes are text, as in an array, unless that could merge them with a string.
    let has_no_strings = std::cell::LazyCell::new(|| {
        !(0..len).any(|row| item(row).is_ok_and(|value| value.is_instance_of::<PyString>()))
    });
    for row in 0..len {
        if row % (1 << 16) == 0 && row > 0 {
            reader.py().check_signals()?;
        }
        let value = item(row)?;
        let stand_in;
        let known_integer = || {
            let same_type = integer_type == Some(value.get_type_ptr());
            same_type.then(|| value.extract().ok().map(Label::Int)).flatten()
        };
        let bytes = || {
            value
                .cast::<PyBytes>()
                .ok()
                .filter(|_| *has_no_strings)
                .map(|bytes| Label::Text(bytes.as_bytes()))
        };
        let label = match simple(&value).or_else(known_integer).or_else(bytes) {
            Some(label) => label,
            None => {
                stand_in = reader.call_method1("label", (&value, name, row))?;
                if stand_in.is_exact_instance_of::<PyInt>() && value.hasattr("__index__")? {
                    integer_type = Some(value.get_type_ptr());
                }
                match simple(&stand_in) {
                    Some(label) => label,
                    None => Label::Object(stand_in.cast::<PyBytes>()?.as_bytes()),
                }
            }
        };
        match (&mut labels, label) {
            (Some(labels), _) => labels.push(label),
            (None, Label::Int(value)) => integers.push(value),
            (None, _) => {
                let all = labels.insert(LabelList::with_capacity(len));
                for earlier in integers.drain(..) {
                    all.push(Label::Int(earlier));
                }
                all.push(label);
            }
        }
    }
    Ok(labels.map_or_else(|| Box::new(integers) as _, |labels| Box::new(labels) as _))
}

/// Values, and which of them are missing.
struct Masked {
    values: Box<dyn Column>,
    mask: Box<dyn Column>,
}

impl Column for Masked {
    fn len(&self) -> usize {
        self.values.len()
    }

    fn label(&self, row: usize) -> Label<'_> {
        if self.mask.label(row) == Label::Int(0) { self.values.label(row) } else { Label::Missing }
    }
}

/// Takes the capsule of a stream, or those of a schema and an array.
fn arrow(first: &Bound<'_, PyAny>, second: &Bound<'_, PyAny>) -> clusterscore::Result<Box<dyn Column>> {
    let pointer = |capsule: &Bound<'_, PyAny>, name| capsule.cast::<PyCapsule>()?.pointer_checked(Some(name));
    let broken = |error: arrow_schema::ArrowError| PyValueError::new_err(error.to_string());
    let import = || -> PyResult<Vec<ArrayRef>> {
        if second.is_none() {
            let stream = pointer(first, c"arrow_array_stream")?;
            // SAFETY: by the Arrow protocol, a capsule of this name holds a stream that may be moved out.
            let arrays = unsafe { ArrayStreamReader::from_raw(stream.cast().as_ptr()) };
            return arrays.and_then(Iterator::collect).map_err(broken);
        }
        let schema = pointer(first, c"arrow_schema")?;
        let array = pointer(second, c"arrow_array")?;
        // SAFETY: likewise these hold an array and its schema, which the caller keeps alive.
        let data = unsafe {
            from_ffi(
                FFI_ArrowArray::from_raw(array.cast().as_ptr()),
                schema.cast::<FFI_ArrowSchema>().as_ref(),
            )
        };
        Ok(vec![make_array(data.map_err(broken)?)])
    };
    let arrays = import().map_err(|error| BindingError::BrokenArrow(error.to_string()))?;
    if let [only] = &arrays[..] {
        return clusterscore_io::arrow::column(only);
    }
    let mut all = Chunked::default();
    for array in arrays {
        all.push(clusterscore_io::arrow::column(&array)?);
    }
    Ok(Box::new(all))
}

/// A label as the Python value that it stands for. An object is a tuple of its name.
pub fn to_python<'py>(py: Python<'py>, label: Label<'_>) -> PyResult<Bound<'py, PyAny>> {
    use pyo3::IntoPyObjectExt;
    match label {
        Label::Missing => Ok(py.None().into_bound(py)),
        Label::Int(value) => value.into_bound_py_any(py),
        Label::Wide(value) => value.into_bound_py_any(py),
        Label::Float(value) => value.into_bound_py_any(py),
        Label::Text(bytes) => std::str::from_utf8(bytes)
            .map_or_else(|_| bytes.into_bound_py_any(py), |text| text.into_bound_py_any(py)),
        Label::Object(name) => (name,).into_bound_py_any(py),
    }
}
