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
# What `Cells.kinds` groups by, and what it sums.
KIND = ("count", "truth_size", "pred_size")
SUMS = ("cells", "truth_majority", "pred_majority")


class Fate(NamedTuple):
    """What becomes of one side's missing labels and of its -1: "singletons", "cluster" or "drop"."""

    missing: str
    noise: str


class Spellings(NamedTuple):
    """Some labels: as numbers, and as a regular expression for the whole of any text that is one of them."""

    numbers: list[float]
    pattern: str

    @classmethod
    def of(cls, labels: Sequence[str]) -> Spellings:
        numbers = [
            float(label) if "." in label else int(label)
            for label in labels
            if re.fullmatch(r"[-+]?\d+(\.\d*)?", label)
        ]
        return cls(numbers, "|".join(re.sub(r"([\\.^$|?*+()\[\]{}])", r"\\\1", label) for label in labels))

    def with_noise(self) -> Spellings:
        return Spellings([-1, *self.numbers], "|".join(filter(None, [_native.NOISE_PATTERN, self.pattern])))


PLUS_ONE = Spellings.of(_native.PLUS_ONE_SPELLINGS)


class Presence(NamedTuple):
    """Which of the labels named as noise one side has, and its least label that is an integer below -1."""

    labels: list[str]
    least_integer: int | None


class Census(NamedTuple):
    """One side's items: all, those with no label, those labelled -1 and those labelled 1."""

    items: int
    missing: int
    noise: int
    ones: int


class Counts(NamedTuple):
    """What one pass over the cells finds."""

    cells: int
    # For each side: all items, those with no label, and then those of each test.
    items: list[list[int]]
    # The least predicted label that is a whole number below -1.
    least_integer: int | None

    @classmethod
    def of(cls, cells: int, least: Any, items: list[int], tests: Sequence[Sequence[Spellings]]) -> Counts:
        """From the items of both sides in one list."""
        of_truth = 2 + len(tests[0])
        least_integer = None if least is None else int(max(least, -(2**63)))
        return cls(cells, [items[:of_truth], items[of_truth:]], least_integer)


class Cells(Protocol):
    """The non-empty cells of a table: its labels, and its number of items."""

    def census(self, tests: Sequence[Sequence[Spellings]]) -> Counts:
        """Counts the cells, and on each side the items that have each of its `tests`."""

    def unlabelled(self, side: int) -> list[Any]:
        """The ids of a few items that have no label on this side."""

    def collect(self) -> tuple[Any, Any, Any]:
        """Every cell, as three columns."""

    def kinds(self, fates: Sequence[Fate], noise: Sequence[Spellings]) -> list[list[int]]:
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


class _Noise(NamedTuple):
    spellings: list[Spellings]
    notes: list[str]


def _take_census(cells: Cells, parsed: _native.Options) -> tuple[int, list[Census], _Noise]:
    """The number of cells, each side's census, and its noise."""
    named = _native.noise_labels(parsed)
    only_minus_one = Spellings.of([]).with_noise()
    counts = cells.census(
        [[only_minus_one, PLUS_ONE, *(Spellings.of([one]) for one in side)] for side in named]
    )
    present = [
        [label for label, items in zip(labels, found[4:], strict=True) if items]
        for labels, found in zip(named, counts.items, strict=True)
    ]
    aliases, notes = _native.noise_aliases(
        parsed, Presence(present[0], None), Presence(present[1], counts.least_integer)
    )
    noise = [Spellings.of(labels).with_noise() for labels in aliases]
    if any(aliases):
        # Beside another label for noise, 1 is not the +1 of a binary classifier, and is not counted.
        no_label = Spellings([], "$^.")
        counts = cells.census(
            [[its, no_label if labels else PLUS_ONE] for its, labels in zip(noise, aliases, strict=True)]
        )
    return counts.cells, [Census(*found[:4]) for found in counts.items], _Noise(noise, notes)


def evaluate(cells: Cells, max_cells: int, scoring: Scoring) -> Scores:
    parsed = options(**scoring)
    needs_cells = _native.needs_cells(parsed)
    count, (truth, pred), noise = _take_census(cells, parsed)
    fates = [
        Fate(*_native.fates(parsed, side == 0, census, partial(_some_unlabelled, cells, side)))
        for side, census in enumerate([truth, pred])
    ]
    if not needs_cells:
        rows = cells.kinds(fates, noise.spellings) if count else []
        clustered = None
        if pred.noise and fates[1].noise == "singletons":
            clustered = cells.kinds([fates[0], fates[1]._replace(noise="drop")], noise.spellings)
        return Scores(_native.evaluate_summary(parsed, rows, clustered, truth, pred, noise.notes))
    if count > whole("max_cells", max_cells):
        raise ValueError(
            f"the best matching, intervals and a sampled truth need every cell on the driver, and the "
            f"table has {count:,}, above the limit of {max_cells:,}. Leave those out, or raise `max_cells`."
        )
    return Contingency.from_counts(*cells.collect()).evaluate(**scoring)
