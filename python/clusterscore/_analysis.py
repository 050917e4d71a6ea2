"""Why a score is what it is, and whether a difference is real."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import GateError
from ._inputs import (
    TRUTH,
    Clusterings,
    Labels,
    Path,
    clusterings,
    has_ids,
    has_index,
    in_one_order,
    is_path,
    repeatable,
    sides,
)
from ._options import Distance, Resample, Scoring, Top, allows_missing, how_many, options
from ._originals import Originals
from ._points import in_order_of, matrix
from ._reader import Reader
from ._results import Entry, OfInputs, data_frame, framed, labelled_frame
from ._tables import Reading, refuse_keywords, take_reading
from .types import (
    Baselines,
    ClassChange,
    ClassCounts,
    ComparisonData,
    Difference,
    ExplanationData,
    FaultTotals,
    MergedCluster,
    Run,
    SizeSlice,
    SplitClass,
    Values,
    ValueSlice,
    Verdict,
)

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack

Rank = Literal["pairs", "bcubed"]
_ITEM_COLUMNS = ("false_pairs", "missed_pairs", "bcubed_precision", "bcubed_recall")

_CountKey = Literal["items", "truth_clusters", "pred_clusters", "truth_singletons", "pred_singletons"]
_NoiseKey = Literal["real_clusters", "noise", "clustered"]
_IntervalKey = Literal["intervals", "resampled", "standard_errors"]
_RunKey = Literal["name", "metrics", "notes", "inputs", _CountKey, _NoiseKey, _IntervalKey]
_ExplanationKey = Literal["merged", "split", "totals", "baselines", "by_size", "by", _RunKey]
_ComparisonKey = Literal[
    "verdict",
    "summary",
    "confidence",
    "resampled",
    "deciding",
    "metrics",
    "classes",
    "improved",
    "harmed",
    "runs",
    "notes",
    "inputs",
]
_ReportKey = Literal["runs", "comparisons", "explanations", "notes", "inputs"]


class _Keywords(Scoring, Reading, total=False):
    """The keyword arguments of `clusterscore.evaluate`."""


class Listing(NamedTuple):
    """What an explanation lists, as the native module takes it."""

    top: int
    rank: str
    by: Any
    reader: Reader


class Explanation(OfInputs[_ExplanationKey, Any]):
    """Where a clustering loses its score."""

    #: The prediction's name.
    name = Entry[str]()
    #: The items scored.
    n_items = Entry[int]("items")
    #: The classes in the truth.
    truth_clusters = Entry[int]()
    #: The clusters in the prediction, with one for each item of noise that is scored.
    pred_clusters = Entry[int]()
    #: The classes of one item.
    truth_singletons = Entry[int]()
    #: The clusters of one item.
    pred_singletons = Entry[int]()
    #: The clusters, without the noise.
    real_clusters = Entry[int]()
    #: The items that the prediction puts in no cluster.
    noise = Entry[int]()
    #: The scores being explained.
    metrics = Entry[Values]()
    #: The scores on the items that are not noise.
    clustered = Entry[Values]()
    #: What the intervals drew again.
    resampled = Entry[Resample | None]()
    #: The low and the high end of each interval, if ``ci`` asked for them.
    intervals = Entry[dict[str, list[float]]]()
    #: The standard errors of estimates from a sampled truth.
    standard_errors = Entry[dict[str, float]]()
    #: The clusters that mix classes, worst first.
    merged = Entry[list[MergedCluster]]()
    #: The classes that are spread over clusters, worst first.
    split = Entry[list[SplitClass]]()
    #: All the merges and splits, listed or not.
    totals = Entry[FaultTotals]()
    #: What clusterings that know nothing would score; empty with a sampled truth.
    baselines = Entry[Baselines]()
    #: The scores by class size.
    by_size = Entry[list[SizeSlice]]()
    #: The scores by the values of ``by``.
    by = Entry[list[ValueSlice]]()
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
        return labelled_frame([_flattened(row) for row in self[part]], "class", "cluster", "value")


def _flattened(row: dict[str, Any]) -> dict[str, Any]:
    plain = {key: value for key, value in row.items() if not isinstance(value, dict)}
    fixed = {f"{metric}_if_fixed": value for metric, value in row.get("if_fixed", {}).items()}
    ends = {
        f"{metric}_{end}": value
        for metric, interval in row.get("intervals", {}).items()
        for end, value in zip(("low", "high"), interval, strict=True)
    }
    return {**plain, **fixed, **row.get("metrics", {}), **ends}


def _in_truth_order(truth: Labels, by: Any) -> Any:
    if isinstance(by, Mapping):
        ids = truth.index if has_index(truth) else truth if isinstance(truth, Mapping) else range(len(truth))
        return [by.get(item) for item in ids]
    if hasattr(by, "__len__") and hasattr(truth, "__len__") and not is_path(truth) and len(by) != len(truth):
        raise ValueError(
            f"lengths differ: the truth has {len(truth):,} items and `by` has {len(by):,}. "
            "Give a value for each."
        )
    (_, by), _ = in_one_order([(TRUTH, truth), ("`by`", by)])
    return by


def _listing(truth: Labels, top: Top, rank: Rank, by: Any) -> Listing:
    return Listing(how_many(top), rank, _in_truth_order(truth, repeatable(by)), Reader())


def _restore_explanation(
    data: dict[str, Any], classes: Originals, clusters: Originals, ids: Originals, listing: Listing
) -> None:
    """Turns the labels and ids of an explanation back into the values that went in."""
    originals = {"class": classes, "cluster": clusters}
    for faults, own_key, part_key in [("merged", "cluster", "class"), ("split", "class", "cluster")]:
        for fault in data[faults]:
            fault[own_key] = originals[own_key](fault[own_key])
            for part in fault["parts"]:
                part[part_key] = originals[part_key](part[part_key])
                part["examples"] = [ids(item) for item in part["examples"]]
    values = Originals([listing.by], listing.reader)
    for row in data["by"]:
        row["value"] = values(row["value"])


def _restore_comparison(data: dict[str, Any], classes: Originals) -> None:
    for change in [*data["improved"], *data["harmed"]]:
        change["class"] = classes(change["class"])


def explain(
    truth: Labels,
    pred: Labels | None = None,
    *,
    top: Top = 10,
    rank: Rank = "pairs",
    by: Any = None,
    per_item: bool = False,
    **scoring: Unpack[_Keywords],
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
    (7, 2)
    """
    truth = repeatable(truth)
    listing = _listing(truth, top, rank, by)
    both = _described(sides(truth, pred), scoring, with_names=True)
    data, view, items = _native.explain(both, _options(scoring), listing, per_item)
    _restore_explanation(data, both.labels_of(0), both.labels_of(1), both.ids(), listing)
    result = Explanation(data, view)
    if items is not None:
        result.per_item = dict(zip(_ITEM_COLUMNS, items.reshape(-1, len(_ITEM_COLUMNS)).T, strict=True))
    return result


class Comparison(OfInputs[_ComparisonKey, Any]):
    """Two clusterings side by side."""

    #: Which one is better, if either.
    verdict = Entry[Verdict]()
    #: The verdict in plain words.
    summary = Entry[str]()
    #: The level of the intervals.
    confidence = Entry[float]()
    #: What the intervals drew again.
    resampled = Entry[Resample]()
    #: The ids of the metrics that the verdict rests on.
    deciding = Entry[list[str]]()
    #: Each metric's difference, by id.
    metrics = Entry[dict[str, Difference]]()
    #: How many classes fare differently under B.
    classes = Entry[ClassCounts]()
    #: The classes that B improves most.
    improved = Entry[list[ClassChange]]()
    #: The classes that B harms most.
    harmed = Entry[list[ClassChange]]()
    #: A's scores, then B's.
    runs = Entry[list[Run]]()

    def to_frame(self) -> pandas.DataFrame:
        """A row for each metric: A, B, their difference and its interval."""
        return data_frame(list(self.metrics.values()), index=list(self.metrics), dtype=float)


def _described(
    named: Sequence[tuple[str, Labels]], keywords: _Keywords, with_names: bool = False
) -> Clusterings:
    """Takes the keywords about reading out of `keywords`."""
    return clusterings(named, (), with_names, take_reading(keywords), allows_missing(**keywords))


def _options(scoring: Scoring) -> _native.Options:
    refuse_keywords(scoring.keys() - Scoring.__annotations__.keys())
    return options(**scoring)


def _with_intervals(scoring: Scoring) -> _native.Options:
    scoring["ci"] = scoring.get("ci") or True
    return _options(scoring)


def compare(
    truth: Labels,
    a: Labels,
    b: Labels,
    *,
    names: Sequence[str] = ("a", "b"),
    top: Top = 5,
    fail_if_worse: bool = False,
    margin: float = 0.0,
    **scoring: Unpack[_Keywords],
) -> Comparison:
    """Tell whether `b` is really better than `a`, from paired intervals of their difference.

    Args:
        names: What to call the two.
        top: How many improved and harmed classes to list, or "all".
        fail_if_worse: Raise `GateError` if `b` is clearly worse by a deciding metric, or if one is undefined.
        margin: Fail only if it is clearly worse by more than this.
        scoring: The keyword arguments of `evaluate`. The verdict rests on `metrics`, or else on pairwise F
            and BCubed F.

    >>> truth = [item // 4 for item in range(800)]
    >>> compare(truth, [item // 2 for item in range(800)], truth).verdict
    'b_better'
    """
    if margin and not fail_if_worse:
        raise TypeError("`margin` belongs to the gate. Pass `fail_if_worse=True` too.")
    described = _described([(TRUTH, truth), *_named([a, b], names)], scoring)
    gate = margin if fail_if_worse else None
    data, view, reasons = _native.compare(described, _with_intervals(scoring), how_many(top), gate)
    _restore_comparison(data, described.labels_of(0))
    if reasons:
        raise GateError(reasons, Comparison(data, view))
    return Comparison(data, view)


def _named(preds: Sequence[Labels], names: Sequence[str] | None) -> list[tuple[str, Labels]]:
    if not preds:
        raise TypeError("there is no prediction. Give at least one after the truth.")
    if names is None:
        names = [f"run {number + 1}" for number in range(len(preds))]
    if len(names) != len(preds):
        raise ValueError(f"there are {len(names)} names for {len(preds)} predictions. Give one for each.")
    return list(zip(map(str, names), preds, strict=True))


class Report(OfInputs[_ReportKey, Any]):
    """A self-contained page, and the data behind it."""

    #: Each prediction's scores.
    runs = Entry[list[Run]]()
    #: Each later prediction against the first.
    comparisons = Entry[list[ComparisonData]]()
    #: One for each prediction.
    explanations = Entry[list[ExplanationData]]()

    @cached_property
    def _html(self) -> str:
        return self._view.page()

    @property
    def html(self) -> str:
        """The page."""
        return self._html

    def save(self, path: Path) -> None:
        """Write the page to a file."""
        _native.save(path, self._html)

    def _repr_html_(self) -> str:
        return framed(self._html)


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
    **scoring: Unpack[_Keywords],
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
    truth = repeatable(truth)
    listing = _listing(truth, top, rank, by)
    described = _described([(TRUTH, truth), *_named(preds, names)], scoring, with_names=True)
    points = None
    if features is not None:
        features, _ = in_order_of(truth, features)
        points = matrix(features, distance, has_ids(truth), described.notes)
        points = points._replace(reader=described.reader)
    data, view = _native.report(described, _with_intervals(scoring), listing, points, distance, images)

    classes = described.labels_of(0)
    ids = described.ids()
    for index, explanation in enumerate(data["explanations"], start=1):
        _restore_explanation(explanation, classes, described.labels_of(index), ids, listing)
        explanation["inputs"] = []
    for comparison in data["comparisons"]:
        _restore_comparison(comparison, classes)
    result = Report(data, view)
    if output is not None:
        result.save(output)
    return result
