"""Which columns of a frame of points are coordinates, and which holds the ids."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._reader import column_names, from_tensor, is_array, is_missing, is_pandas, is_table, only_column
from ._tables import Table

# How the types of NumPy, pandas, polars and Arrow print, in lower case.
_TIME_TYPES = ("date", "time", "duration", "period")
_LIST_TYPES = ("list", "large_list", "fixed_size_list", "array")


class PointColumns(NamedTuple):
    """The frame of the coordinates, or the column whose lists are the points."""

    points: Any
    ids: Any
    unused: list[Any]


def _type_name(column: Any) -> str:
    return str(column.dtype if hasattr(column, "dtype") else column.type).lower()


def _first(column: Any) -> Any:
    value: Any = next(iter(column), None)
    return value.as_py() if hasattr(value, "as_py") else value


def _holds_lists(column: Any) -> bool:
    kind = _type_name(column)
    return kind.startswith(_LIST_TYPES) or (kind == "object" and np.ndim(_first(column)) > 0)


def _label_arrays(labelings: Sequence[Any]) -> list[Any]:
    """The labelings that a column could equal."""
    columns = [only_column(labels) if len(column_names(labels)) == 1 else labels for labels in labelings]
    arrays = [
        np.fromiter(labels, object) if isinstance(labels, list | tuple) else np.asarray(from_tensor(labels))
        for labels in columns
        if isinstance(labels, list | tuple) or (is_array(labels) and not is_table(labels))
    ]
    return [array.reshape(-1) for array in arrays if array.size]


def _is_labeling(column: Any, labels: Any) -> bool:
    # The first value tells most columns apart, and spares their conversion.
    if len(column) != len(labels) or not _are_equal(_first(column), labels[0]):
        return False
    values = np.asarray(column)
    if object in (values.dtype, labels.dtype):
        return all(map(_are_equal, values.tolist(), labels.tolist()))
    return bool(((values == labels) | ((values != values) & (labels != labels))).all())


def _are_equal(value: Any, label: Any) -> bool:
    absent = [one is None or is_missing(one) for one in (value, label)]
    return all(absent) if any(absent) else bool(value == label)


def _refuse_shared_columns(coordinates: Sequence[Any], labelings: Sequence[Any]) -> None:
    """Which column of a table holds the labels is settled later, so none of them may be a coordinate."""
    for table in labelings:
        shared = [name for name in coordinates if isinstance(table, Table) and str(name) in table.names]
        if shared:
            raise ValueError(
                f"the points and the table of labels both have the column {shared[0]!r}, so it is unclear "
                "whether that is a coordinate. Pass the column of labels alone."
            )


def point_columns(frame: Any, labelings: Sequence[Any]) -> PointColumns:
    """As in a file: ids, labels, times and an index are left out, and a column of lists holds the points."""
    names = column_names(frame)
    unused = [
        name for name in dict.fromkeys(names) if isinstance(name, str) and not _native.names_coordinate(name)
    ]
    ids = next((frame[name] for name in unused if _native.names_point_ids(name)), None)
    # A name that is repeated gives no single column.
    columns = {
        name: frame[name] for name, count in Counter(names).items() if count == 1 and name not in unused
    }

    lists = [name for name, column in columns.items() if _holds_lists(column)]
    if len(lists) > 1:
        raise ValueError("the points have several columns of lists. Keep only the one that holds the points.")
    if lists:
        return PointColumns(columns[lists[0]], ids, [name for name in names if name != lists[0]])

    _refuse_shared_columns(list(columns), labelings)
    times = [name for name, column in columns.items() if _type_name(column).startswith(_TIME_TYPES)]
    unused += times
    arrays = _label_arrays(labelings)
    labels = [
        name
        for name, column in columns.items()
        if name not in times and any(_is_labeling(column, array) for array in arrays)
    ]
    # Points whose only coordinates equal the labels are still points.
    if len(unused) + len(labels) < len(set(names)):
        unused += labels
    if len(unused) == len(set(names)):
        raise ValueError(f"the points have no column of coordinates. Their columns are {names}.")
    if unused:
        frame = frame.drop(columns=unused) if is_pandas(frame, "DataFrame") else frame.drop(unused)
    return PointColumns(frame, ids, unused)
