"""Frames as tables, which are read as the file that they would be saved to."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

from . import _native
from ._reader import column_names, is_instance, is_pandas

# A name, or a number from 1.
Column = str | int
Layout = Literal["labels", "clusters", "pairs", "judged-pairs"]


class Reading(TypedDict, total=False):
    """How to read files and frames. Each is the command's option of the same name."""

    truth_column: Column
    pred_column: Column
    id_column: Column | Sequence[Column]
    truth_id_column: Column | Sequence[Column]
    pred_id_column: Column | Sequence[Column]
    truth_layout: Layout
    pred_layout: Layout
    source_column: Column | Sequence[Column]
    target_column: Column | Sequence[Column]
    tables: str | Sequence[str]
    header: Literal["auto", "yes", "no", "truth", "pred"]
    delimiter: str
    by_position: bool
    by_row_number: bool
    overlapping: bool


@dataclass(frozen=True)
class Table:
    """Named columns. A pandas index is among them, unless it only counts the rows."""

    names: list[str]
    columns: list[Any]


def is_anndata(values: object) -> bool:
    return is_instance(values, "anndata", "AnnData")


def is_wide(values: object) -> bool:
    """Whether `values` is a table of more than one column, and so no mere list of labels."""
    return isinstance(values, Table) or is_anndata(values) or len(column_names(values)) > 1


def as_table(frame: Any) -> Table:
    if isinstance(frame, Table):
        return frame
    if is_anndata(frame):
        frame = frame.obs
    names = column_names(frame)
    if not is_pandas(frame, "DataFrame"):
        return Table(list(map(str, names)), [frame[name] for name in names])
    table = Table(list(map(str, names)), [frame.iloc[:, at] for at in range(len(names))])
    index = frame.index
    if index.name is not None or not (is_pandas(index, "RangeIndex") and (index.start, index.step) == (0, 1)):
        for level, name in enumerate(index.names):
            table.names.append("" if name is None or str(name) in table.names else str(name))
            table.columns.append(index.get_level_values(level))
    return table


def _several(columns: Column | Sequence[Column]) -> list[str]:
    return [str(columns)] if isinstance(columns, str | int) else list(map(str, columns))


def refuse_keywords(unknown: Collection[str]) -> None:
    if unknown:
        raise TypeError(f"there is no keyword argument {next(iter(unknown))!r}.")


def read_options(reading: Reading, score_column: Column | None = None) -> _native.ReadOptions:
    refuse_keywords(reading.keys() - Reading.__annotations__.keys())
    if ("source_column" in reading) != ("target_column" in reading):
        raise TypeError("give both `source_column` and `target_column`, or neither.")
    given: dict[str, Any] = {keyword: value for keyword, value in reading.items() if value is not None}
    if score_column is not None:
        given["score_column"] = score_column
    columns = {keyword: _several(value) for keyword, value in given.items() if keyword.endswith("_column")}
    if not isinstance(given.get("tables", ""), str):
        given["tables"] = ",".join(map(str, given["tables"]))
    for keyword in ("truth_column", "pred_column", "score_column"):
        if len(columns.get(keyword, ())) > 1:
            raise TypeError(f"`{keyword}` names several columns. Give one.")
    return _native.ReadOptions(**{**given, **columns})


def refuse_side(reading: Reading, side: str) -> None:
    """Refuses keywords about a side that the function does not have."""
    refuse_keywords([keyword for keyword in reading if keyword.startswith(side)])


def take_reading(keywords: Any) -> Reading:
    """Removes the keywords about reading from a dict, and returns them."""
    taken: Any = {name: keywords.pop(name) for name in Reading.__annotations__ if name in keywords}
    reading: Reading = taken
    return reading
