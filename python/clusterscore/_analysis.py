"""Why a score is what it is, and whether a difference is real."""

from __future__ import annotations

import html
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._inputs import PREDICTION, TRUTH, Labels, Path, has_ids, has_index, in_one_order, is_path, sides
from ._options import Distance, Scoring, Top, how_many, options
from ._points import matrix
from ._reader import Reader
from ._results import Result, data_frame

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack

Rank = Literal["pairs", "bcubed"]
_ITEM_COLUMNS = ("false_pairs", "missed_pairs", "bcubed_precision", "bcubed_recall")


class Explanation(Result):
    """Where a clustering loses its score: `merged`, `split`, `totals`, `by_size`, `by` and `baselines`."""

    #: With ``per_item=True``, an array for each column, in the truth's order; NaN for items left out.
    per_item: dict[str, NDArray[np.float64]] | None = None

    def to_frame(
        self, part: Literal["merged", "split", "by_size", "by", "per_item"] = "merged"
    ) -> pandas.DataFrame:
        """One of the tables, with nested scores as columns."""
        if part == "per_item":
            if self.per_item is None:
                raise ValueError("single items were not scored. Pass `per_item=True` to `explain`.")
            return data_frame(self.per_item)
        return data_frame([_flattened(row) for row in self[part]])


def _flattened(row: dict[str, Any]) -> dict[str, Any]:
    plain = {key: value for key, value in row.items() if not isinstance(value, dict)}
    fixed = {f"{metric}_if_fixed": value for metric, value in row.get("if_fixed", {}).items()}
    return {**plain, **fixed, **row.get("metrics", {})}


def _in_truth_order(truth: Labels, by: Any) -> Any:
    if isinstance(by, Mapping):
        ids = truth.index if has_index(truth) else truth if isinstance(truth, Mapping) else range(len(truth))
        return [by.get(item) for item in ids]
    if hasattr(by, "__len__") and hasattr(truth, "__len__") and not is_path(truth) and len(by) != len(truth):
        raise ValueError(
            f"lengths differ: the truth has {len(truth):,} items and `by` has {len(by):,}. "
            "Give a value for each."
        )
    return in_one_order([(TRUTH, truth), ("`by`", by)])[0][1]


def explain(
    truth: Labels,
    pred: Labels,
    *,
    top: Top = 10,
    rank: Rank = "pairs",
    by: Any = None,
    per_item: bool = False,
    **scoring: Unpack[Scoring],
) -> Explanation:
    """List the merged clusters and split classes that cost the score.

    Args:
        top: How many of each to list, or "all".
        rank: Whether wrong pairs or lost BCubed ranks them.
        by: A value for each item to break the scores down by.
        per_item: Keep each item's scores too.
        scoring: The keyword arguments of `evaluate`.

    >>> worst = explain(["ann", "ann", "bob", "bob"], [7, 7, 7, 8]).merged[0]
    >>> worst["cluster"], worst["false_pairs"]
    ('7', 2)
    """
    listing = (how_many(top), rank, _in_truth_order(truth, by), Reader())
    both = sides([(TRUTH, truth), (PREDICTION, pred)], with_names=True)
    shown, items = _native.explain(both, options(**scoring), listing, per_item)
    result = Explanation(shown)
    if items is not None:
        result.per_item = dict(zip(_ITEM_COLUMNS, items.reshape(-1, len(_ITEM_COLUMNS)).T, strict=True))
    return result


class Comparison(Result):
    """Two clusterings side by side: `verdict`, `summary`, `metrics`, `classes`, `improved` and `harmed`."""

    def to_frame(self) -> pandas.DataFrame:
        """A row for each metric: A, B, their difference and its interval."""
        return data_frame(list(self["metrics"].values()), index=list(self["metrics"]), dtype=float)


def _with_intervals(scoring: Scoring) -> _native.Options:
    scoring["ci"] = scoring.get("ci") or True
    return options(**scoring)


def compare(
    truth: Labels,
    a: Labels,
    b: Labels,
    *,
    names: Sequence[str] = ("a", "b"),
    top: Top = 5,
    **scoring: Unpack[Scoring],
) -> Comparison:
    """Tell whether `b` is really better than `a`, from paired intervals of their difference.

    Args:
        names: What to call the two.
        top: How many improved and harmed classes to list, or "all".
        scoring: The keyword arguments of `evaluate`.

    >>> truth = [item // 4 for item in range(800)]
    >>> compare(truth, [item // 2 for item in range(800)], truth).verdict
    'b_better'
    """
    all_sides = sides([(TRUTH, truth), *_named([a, b], names)])
    return Comparison(_native.compare(all_sides, _with_intervals(scoring), how_many(top)))


def _named(preds: Sequence[Labels], names: Sequence[str] | None) -> list[tuple[str, Labels]]:
    if not preds:
        raise TypeError("there is no prediction. Give at least one after the truth.")
    if names is None:
        names = [f"run {number + 1}" for number in range(len(preds))]
    if len(names) != len(preds):
        raise ValueError(f"there are {len(names)} names for {len(preds)} predictions. Give one for each.")
    return list(zip(map(str, names), preds, strict=True))


class Report(Result):
    """A self-contained page, with `runs`, `comparisons` and `explanations` as data."""

    @property
    def html(self) -> str:
        """The page."""
        return self._html

    def save(self, path: Path) -> None:
        """Write the page to a file."""
        _native.save(path, self._html)

    def _repr_html_(self) -> str:
        return framed(self._html)


def framed(page: str) -> str:
    """A page within a notebook, in a frame so that neither restyles the other."""
    settings = 'title="clusterscore" sandbox="allow-scripts" style="width: 100%; height: 900px; border: 0"'
    return f'<iframe {settings} srcdoc="{html.escape(page)}"></iframe>'


def report(
    truth: Labels,
    *preds: Labels,
    names: Sequence[str] | None = None,
    output: Path | None = None,
    top: Top = 10,
    rank: Rank = "pairs",
    by: Any = None,
    features: Any = None,
    distance: Distance = "euclidean",
    images: Path | None = None,
    **scoring: Unpack[Scoring],
) -> Report:
    """Score, explain and compare clusterings on one page, which shows inline in a notebook.

    Args:
        names: What to call the predictions.
        output: A file to write the page to.
        top, rank, by: As in `explain`.
        features, distance: The items' points, in the truth's order, for a silhouette plot.
        images: A folder within which the item ids are paths of images, for thumbnails.
        scoring: The keyword arguments of `evaluate`.

    >>> report([0, 0, 1, 1], [0, 0, 0, 1], [0, 0, 1, 1], names=["old", "new"]).html[:15]
    '<!doctype html>'
    """
    listing = (how_many(top), rank, _in_truth_order(truth, by), Reader())
    all_sides = sides([(TRUTH, truth), *_named(preds, names)], with_names=True)
    points = None
    if features is not None:
        points = matrix(
            in_one_order([(TRUTH, truth), ("the points", features)])[0][1], distance, has_ids(truth)
        )
    result = Report(_native.report(all_sides, _with_intervals(scoring), listing, points, distance, images))
    if output is not None:
        result.save(output)
    return result
