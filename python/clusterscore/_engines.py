"""Scoring a table that Spark or Dask holds. The engine groups; the rules and formulas are native."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from . import _native
from ._contingency import Contingency
from ._inputs import PREDICTION, TRUTH
from ._options import Scoring, options, whole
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


class Cells(Protocol):
    """The non-empty cells of a table: its labels, and its number of items."""

    def census(self) -> tuple[int, list[list[int]]]:
        """The number of cells; and for each side its items, missing labels, labels -1 and labels 1."""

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
        Contingency.from_counts([0], [0], [value])
    except ValueError as error:
        return ValueError(str(error).replace(", position 0", ""))
    return ValueError(f"the counts: count is not a whole number: {value!r}.")


def evaluate(cells: Cells, max_cells: int, scoring: Scoring) -> Scores:
    parsed = options(**scoring)
    needs_cells = _native.needs_cells(parsed)
    count, census = cells.census()
    fates = []
    for side, counts in enumerate(census):
        try:
            fates.append(Fate(*_native.fates(parsed, side, counts, "")))
        except ValueError:
            ids = ", ".join(map(repr, cells.unlabelled(side)))
            _native.fates(parsed, side, counts, ids and f"such as the ids {ids}")
            raise
    if not needs_cells:
        rows = cells.kinds(fates) if count else []
        in_majority = [sum(row[column] for row in rows) for column in (4, 5)]
        return Scores(_native.evaluate_summary(parsed, [row[:4] for row in rows], in_majority, census))
    if count > whole("max_cells", max_cells):
        raise ValueError(
            f"the best matching, intervals and a sampled truth need every cell on the driver, and the "
            f"table has {count:,}, above the limit of {max_cells:,}. Leave those out, or raise `max_cells`."
        )
    return Contingency.from_counts(*cells.collect()).evaluate(**scoring)
