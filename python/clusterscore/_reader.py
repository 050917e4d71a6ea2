"""Converting whatever holds labels into the few forms that the native module reads in place."""

from __future__ import annotations

import numbers
import operator
import sys
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np

# A form and its two parts: ("plain", values, None), ("masked", values, mask), ("coded", categories, codes),
# or ("arrow", capsule, capsule or None).
Form = tuple[str, Any, Any]


class SetsOfLabels(TypeError):
    """An item has a set of labels, so the clustering overlaps."""


def is_instance(value: object, module: str, *kinds: str) -> bool:
    """Whether `value` is one of these classes of `module`, which is never imported here."""
    found = sys.modules.get(module)
    return found is not None and isinstance(value, tuple(getattr(found, kind) for kind in kinds))


def is_pandas(value: object, *kinds: str) -> bool:
    return is_instance(value, "pandas", *kinds)


def collected(values: Any) -> Any:
    """The table that a lazy query gives; any other value as it is."""
    if is_instance(values, "polars", "LazyFrame"):
        return values.collect()
    if is_instance(values, "duckdb", "DuckDBPyRelation"):
        return values.to_arrow_table()
    if is_instance(values, "pyarrow", "RecordBatchReader"):
        return values.read_all()
    return values


def is_table(values: object) -> bool:
    return hasattr(values, "columns") and hasattr(values, "shape")


def column_names(table: Any) -> list[Any]:
    """Empty for anything but a table."""
    return list(getattr(table, "column_names", table.columns)) if is_table(table) else []


def only_column(table: Any) -> Any:
    return table[column_names(table)[0]]


def from_tensor(values: Any) -> Any:
    """A tensor, or an array of the array API, as a NumPy array; any other value as it is."""
    if hasattr(values, "detach"):
        values = values.detach().cpu()
        return (values.float() if "bfloat" in str(values.dtype) else values).numpy()
    if isinstance(values, np.ndarray | np.generic) or not hasattr(values, "__array_namespace__"):
        return values
    # No library copies from another device unless it is asked to.
    default_device = values.__array_namespace__().asarray(0).device
    if values.device != default_device:
        values = values.to_device(default_device)
    try:
        return np.asarray(values)
    except TypeError:
        # The default device is a GPU.
        return np.from_dlpack(values, device="cpu")


def is_array(values: object) -> bool:
    return any(hasattr(values, name) for name in ("__array__", "__array_interface__", "__array_namespace__"))


def is_array_like(values: object) -> bool:
    """NumPy would index any other object without end, if each of its items is again such an object."""
    while isinstance(values, list | tuple) and values:
        values = values[0]
    return is_array(values) or isinstance(values, Sequence) or not hasattr(values, "__getitem__")


def _nested(name: str, cause: str) -> ValueError:
    return ValueError(
        f"{name}: labels not one-dimensional: {cause}. Give one label for each item. For lists of each "
        "cluster's items use `clusterscore.from_clusters`, and for an item in several clusters give a set."
    )


def _of_array(array: Any, name: str) -> Form:
    if array.ndim == 0 or sum(side != 1 for side in array.shape) > 1:
        raise _nested(name, f"the shape is {array.shape}")
    if isinstance(array, np.ma.MaskedArray):
        return "masked", array.data, np.ma.getmaskarray(array)
    array = np.asarray(array).reshape(-1)
    kind, size = array.dtype.kind, array.dtype.itemsize
    if kind in "mM":
        # As objects, equal times are one label whatever their unit.
        times, codes = np.unique(array, return_inverse=True)
        return "coded", list(times), codes
    if kind == "f" and size == 2:
        return "plain", array.astype(np.float32), None
    if kind in "biuSU" or (kind == "f" and size <= 8):
        return "plain", array if size else array.tolist(), None
    return "plain", array.tolist(), None


def _of_pandas(values: Any) -> Form:
    if is_pandas(values, "MultiIndex"):
        return "plain", values.tolist(), None
    values = getattr(values, "array", values)
    if is_pandas(values, "Categorical"):
        return "coded", values.categories, values.codes
    if getattr(values.dtype, "storage", "").startswith("pyarrow"):
        return "plain", values.__arrow_array__(), None
    plain = getattr(values.dtype, "numpy_dtype", None)
    if values.dtype.kind in "mM" and hasattr(values, "asi8"):
        codes, times = values.factorize()
        return "coded", list(times), codes
    if plain is None or plain.kind not in "biu":
        return "plain", np.asarray(values), None
    absent = np.asarray(values.isna())
    if absent.any():
        return "masked", values.to_numpy(dtype=plain, na_value=0), absent
    return "plain", values.to_numpy(dtype=plain), None


def _by_value(label: Any, place: str) -> Any:
    """A label whose tensors are numbers, since a tensor is hashed by its identity."""
    if isinstance(label, tuple | frozenset):
        parts = [_by_value(part, place) for part in label]
        if all(map(operator.is_, parts, label)):
            return label
        return tuple(parts) if isinstance(label, tuple) else frozenset(parts)
    if isinstance(label, np.generic) or not hasattr(label, "ndim"):
        return label
    if label.ndim > 0:
        raise _nested(place, f"it holds a {type(label).__name__}")
    return label.item()


def is_missing(value: Any) -> bool:
    if type(value).__name__ in ("NAType", "MaskedConstant"):
        return True
    return bool(value != value)


class Reader(dict[Hashable, bytes]):
    """Converts labels for the native module, and keeps a name for each label of a type that it lacks."""

    __slots__ = ()

    def convert(self, values: Any, name: str) -> Form:
        if isinstance(values, np.ndarray):
            return _of_array(values, name)
        if type(values).__module__.startswith("pandas") and hasattr(values, "dtype"):
            return _of_pandas(values)
        values = collected(values)
        if is_table(values):
            if values.shape[1] != 1:
                raise _nested(name, f"it is a table of {values.shape[1]} columns")
            return "plain", only_column(values), None
        if hasattr(values, "__arrow_c_array__"):
            schema, array = values.__arrow_c_array__()
            return "arrow", schema, array
        if hasattr(values, "__arrow_c_stream__") and str(getattr(values, "dtype", "")) != "Object":
            return "arrow", values.__arrow_c_stream__(), None
        if isinstance(values, range) and max(abs(values.start), abs(values.stop)) < 2**62:
            return "plain", np.arange(values.start, values.stop, values.step), None
        if is_array(values):
            return _of_array(np.asarray(from_tensor(values)), name)
        unordered = isinstance(values, set | frozenset | Mapping | str | bytes)
        if unordered or not isinstance(values, Iterable):
            raise TypeError(
                f"{name} has the type {type(values).__name__}. Give a sequence with one label for each item."
            )
        return "plain", list(values), None

    def flattened(self, column: Any) -> tuple[list[Any], list[int]] | None:
        """The values of a column of lists, and where each list starts. None for lists of floats."""
        values: list[Any] = []
        starts = [0]
        for cell in column:
            cell = cell.as_py() if hasattr(cell, "as_py") else cell
            if isinstance(cell, str | bytes | Mapping) or not isinstance(cell, Iterable | None):
                return None
            values.extend(() if cell is None else cell)
            starts.append(len(values))
            if values and isinstance(values[0], float | np.floating):
                return None
        return values, starts

    def label(self, value: Any, name: str, position: int) -> int | float | str | bytes | None:
        """A built-in value that equals `value`; or else, as bytes, a name that only its equals have."""
        if isinstance(value, Set):
            raise SetsOfLabels(f"{name}, position {position}: a set of labels is not allowed here. Give one.")
        if getattr(value, "ndim", None) == 0 and not isinstance(value, np.generic | np.ma.MaskedArray):
            return self.label(value.item(), name, position)
        if isinstance(value, list | dict) or getattr(value, "ndim", 0) > 0:
            raise _nested(f"{name}, position {position}", f"it holds a {type(value).__name__}")
        if isinstance(value, tuple):
            value = _by_value(value, f"{name}, position {position}")
        if is_missing(value):
            return None
        if isinstance(value, str) and str.encode(value, errors="ignore").decode() == value:
            return str.__str__(value)
        if isinstance(value, numbers.Number | np.bool_) and not isinstance(value, np.timedelta64):
            number = _built_in(value)
            if number is not None:
                return number
        try:
            known = self.get(value)
        except TypeError as error:
            raise TypeError(
                f"{name}, position {position}: the label is not hashable ({error}). Give numbers, strings or "
                "tuples of them."
            ) from None
        return known or self._name(value)

    def _name(self, value: Hashable) -> bytes:
        # Unequal values can print alike, so a name that is taken gets a number.
        name = repr(value).encode(errors="backslashreplace")
        if self.setdefault(_Taken(name), name) is not name:
            name += b" #%d" % len(self)
        return self.setdefault(value, name)

    def objects(self) -> dict[bytes, Hashable]:
        """The value of each name."""
        return {name: value for value, name in self.items() if not isinstance(value, _Taken)}

    @classmethod
    def of_objects(cls, objects: Mapping[bytes, Hashable]) -> Reader:
        reader = cls({value: name for name, value in objects.items()})
        reader.update({_Taken(name): name for name in objects})
        return reader


class _Taken(bytes):
    """A key that marks a name as in use, and equals no label."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Taken) and bytes(self) == bytes(other)

    __hash__ = bytes.__hash__


def _built_in(number: Any) -> int | float | None:
    if hasattr(number, "__index__") and not isinstance(number, np.bool_):
        whole = operator.index(number)
        return int(whole) if -(2**63) <= whole < 2**64 else None
    if getattr(number, "imag", 0):
        return None
    real = getattr(number, "real", number)
    if abs(real) < 2**63 and int(real) == real:
        return int(real)
    return float(real) if abs(real) < 1e308 and float(real) == real else None
