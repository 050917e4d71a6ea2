"""Which columns of a frame of points are coordinates, and which holds the ids."""

from __future__ import annotations

from collections import Counter
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._reader import column_names, is_missing, is_pandas

# How the types of NumPy, pandas, polars and Arrow print, in lower case.
_TIME_TYPES = ("date", "time", "duration", "period")
_TEXT_TYPES = ("str", "large_string", "object", "categor", "enum", "dictionary")
_LIST_TYPES = ("list", "large_list", "fixed_size_list", "array")
_PREVIEW = 500


class PointColumns(NamedTuple):
    """The frame of the coordinates, or the column whose lists are the points."""

    points: Any
    ids: Any
    unused: list[Any]


def _type_name(column: Any) -> str:
    return str(column.dtype if hasattr(column, "dtype") else column.type).lower()


def _plain(value: Any) -> Any:
    return value.as_py() if hasattr(value, "as_py") else value


def _holds_lists(column: Any) -> bool:
    kind = _type_name(column)
    return kind.startswith(_LIST_TYPES) or (
        kind == "object" and np.ndim(_plain(next(iter(column), None))) > 0
    )


def _holds_words(column: Any) -> bool:
    """Whether its first values are text that starts with letters, and so not badly written numbers."""
    if not _type_name(column).startswith(_TEXT_TYPES):
        return False
    values = [_plain(value) for value in islice(column, _PREVIEW)]
    words = [value for value in values if value is not None and not is_missing(value)]
    return bool(words) and all(isinstance(word, str) and word[:1].isalpha() for word in words)


def point_columns(frame: Any) -> PointColumns:
    """As in a file: ids, labels, words and times are left out, and a column of lists holds the points.

    Labels under another name show only once they are read, so the native module leaves those out.
    """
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

    unused += [
        name
        for name, column in columns.items()
        if _type_name(column).startswith(_TIME_TYPES) or _holds_words(column)
    ]
    if len(unused) == len(set(names)):
        raise ValueError(f"the points have no column of coordinates. Their columns are {names}.")
    if unused:
        frame = frame.drop(columns=unused) if is_pandas(frame, "DataFrame") else frame.drop(unused)
    return PointColumns(frame, ids, unused)
