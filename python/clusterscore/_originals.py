"""Giving labels and ids back as the values that went in."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from . import _native
from ._reader import Reader, collected, from_tensor, is_array, is_pandas, is_table, only_column


def _value_at(values: Any, row: int) -> Any:
    """One value of a column, as a built-in type where there is one."""
    if is_table(values):
        values = only_column(values)
    is_arrow = hasattr(values, "__arrow_c_array__") or hasattr(values, "__arrow_c_stream__")
    if is_pandas(values, "Series"):
        value = values.iloc[row]
    elif is_array(values) and not is_arrow and not type(values).__module__.startswith("pandas"):
        value = np.asarray(from_tensor(values)).flat[row]
    else:
        value = values[row]
    return value.as_py() if hasattr(value, "as_py") else built_in(value)


def built_in(value: Any) -> Any:
    """NumPy's numbers and strings as Python's own."""
    return value.item() if isinstance(value, np.number | np.bool_ | np.character) else value


class _Column:
    def __init__(self, values: Any, reader: Reader) -> None:
        self.values = values
        self._reader = reader

    @cached_property
    def first_type(self) -> type:
        return type(_value_at(self.values, 0))

    @cached_property
    def first_rows(self) -> _native.FirstRows:
        return _native.FirstRows(self.values, self._reader)


def _can_be_indexed(values: Any) -> bool:
    return is_array(values) or (hasattr(values, "__getitem__") and len(values) > 0)


class Originals:
    """Turns a label of a result back into the value in some columns that it stands for.

    The native module reads ``True`` and ``1.0`` as 1, bytes as text, and the id ``"7"`` as 7. Where
    the labels came from a file there is no column, and they stay as they were read.
    """

    def __init__(self, columns: Iterable[Any], reader: Reader) -> None:
        self._columns = [
            _Column(values, reader) for values in map(collected, columns) if _can_be_indexed(values)
        ]
        self._reader = reader

    @cached_property
    def _objects(self) -> dict[bytes, Any]:
        return self._reader.objects()

    def __call__(self, label: Any) -> Any:
        if label is None:
            return None
        if isinstance(label, list):
            # A value of a type that the native module lacks comes as a list of its name.
            (name,) = label
            return self._objects.get(name, name.decode(errors="backslashreplace"))
        for column in self._columns:
            # The usual integers and strings need no search.
            if type(label) is column.first_type:
                return label
            row = column.first_rows.find(label)
            if row is not None:
                return _value_at(column.values, row)
        return label
