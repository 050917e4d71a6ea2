"""Scoring a table that Spark or Dask holds. The engine groups; the rules and formulas are native."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple, Protocol

from . import _native
from ._contingency import Contingency
from ._inputs import PREDICTION, TRUTH
from ._options import Scoring, options, whole
from ._reader import Reader
from ._results import Scores

MAX_CELLS = 5_000_000
# The engines' own column names: the two labels, and the number of items.
SIDES = ("truth", "pred")
COUNT = "items"
# Regular expressions for the whole of any text that spells -1, and 1.
PATTERNS = {-1: _native.NOISE_PATTERN, 1: "|".join(map(re.escape, _native.PLUS_ONE_SPELLINGS))}
# What `Cells.kinds` groups by, and what it sums.
KIND = ("count", "truth_size", "pred_size")
SUMS = ("cells", "truth_majority", "pred_majority")


class Fate(NamedTuple):
    """What becomes of one side's missing labels and of its -1: "singletons", "cluster" or "drop"."""

    missing: str
    noise: str


class Census(NamedTuple):
    """One side's items: all, those with no label, those labelled -1 and those labelled 1."""

    items: int
    missing: int
    noise: int
    ones: int


class Cells(Protocol):
    """The non-empty cells of a table: its labels, and its number of items."""

    def census(self) -> tuple[int, Census, Census]:
        """The number of cells, the census of the truth, and that of the prediction."""

    def unlabelled(self, side: int) -> list[Any]:
        """The ids of a few items that have no label on this side."""

    def collect(self) -> tuple[Any, Any, Any]:
        """Every cell, as three columns."""

    def kinds(self, fates: Sequence[Fate]) -> list[list[int]]:
        """Rows of `KIND` and `SUMS`.

        An item that is a group of its own makes a cell of one. A side's majority is the items in the largest
        cell of each of its groups.
        """


def no_column(name: str, columns: Sequence[Any]) -> ValueError:
    return ValueError(f"the frame has no column {name!r}. Its columns are {', '.join(map(repr, columns))}.")


def bad_ids(side: int, item: Any) -> ValueError:
    name = (TRUTH, PREDICTION)[side]
    if item is None:
        return ValueError(f"{name}: the item id is missing. Give every row an id.")
    return ValueError(
        f"{name}: duplicate id {item!r}. Remove the repeat, or name the right column with `id_column`."
    )


def no_common_id() -> ValueError:
    return ValueError(
        "no id in common between the two frames. Check that both use the same ids, of the same type."
    )


def check_frames(pred_frame: object, id_column: str | None, count_column: str | None) -> None:
    if pred_frame is not None and id_column is None:
        raise ValueError("two frames are joined by id. Name that column with `id_column`.")
    if pred_frame is not None and count_column is not None:
        raise ValueError("rows with counts cannot be joined by id. Put both sides in one frame.")


def bad_count(value: Any) -> ValueError:
    """The refusal that `Contingency` gives this count."""
    try:
        _native.check_count(value, Reader())
    except ValueError as error:
        return error
    return ValueError(f"the counts: count is not a whole number: {value!r}.")


def _some_unlabelled(cells: Cells, side: int) -> str:
    ids = ", ".join(map(repr, cells.unlabelled(side)))
    return f"such as the ids {ids}" if ids else ""


def evaluate(cells: Cells, max_cells: int, scoring: Scoring) -> Scores:
    parsed = options(**scoring)
    needs_cells = _native.needs_cells(parsed)
    count, truth, pred = cells.census()
    fates = [
        Fate(*_native.fates(parsed, side == 0, census, partial(_some_unlabelled, cells, side)))
        for side, census in enumerate([truth, pred])
    ]
    if not needs_cells:
        rows = cells.kinds(fates) if count else []
        return Scores(_native.evaluate_summary(parsed, rows, truth, pred))
    if count > whole("max_cells", max_cells):
        raise ValueError(
            f"the best matching, intervals and a sampled truth need every cell on the driver, and the "
            f"table has {count:,}, above the limit of {max_cells:,}. Leave those out, or raise `max_cells`."
        )
    return Contingency.from_counts(*cells.collect()).evaluate(**scoring)
