"""The shapes of the dicts within results, which are those of the command's JSON, for type checkers."""

from __future__ import annotations

from typing import Any, Literal, TypedDict

#: A label or an item id, as the value that went in. A row number is an int.
Label = Any
#: Values by metric id. An undefined value is None.
Values = dict[str, float | None]
Verdict = Literal["b_better", "a_better", "no_clear_difference", "metrics_disagree"]


class Run(TypedDict):
    """One clustering's scores."""

    name: str
    items: int
    truth_clusters: int
    pred_clusters: int
    truth_singletons: int
    pred_singletons: int
    real_clusters: int
    noise: int
    metrics: Values
    clustered: Values
    intervals: dict[str, list[float]]
    resampled: str | None
    standard_errors: dict[str, float]
    notes: list[str]


class _Part(TypedDict):
    items: int
    examples: list[Label]


# "class" is a keyword, so it cannot be declared in a class body.
_OfClass = TypedDict("_OfClass", {"class": Label})


class ClassInCluster(_OfClass, _Part):
    """The items of one class in a merged cluster."""


class Fragment(_Part):
    """The items of a split class that are in one cluster."""

    cluster: Label


class _Fault(TypedDict):
    size: int
    pair_share: float
    loss_share: float
    if_fixed: Values


class MergedCluster(_Fault):
    """A cluster that mixes classes."""

    cluster: Label
    classes: int
    false_pairs: int
    bcubed_precision_loss: float
    parts: list[ClassInCluster]


class SplitClass(_OfClass, _Fault):
    """A class that is spread over clusters."""

    fragments: int
    missed_pairs: int
    bcubed_recall_loss: float
    parts: list[Fragment]


class FaultTotals(TypedDict):
    """All the merges and splits, listed or not."""

    merged: int
    false_pairs: int
    bcubed_precision_loss: float
    split: int
    missed_pairs: int
    bcubed_recall_loss: float


class Baselines(TypedDict, total=False):
    """What clusterings that know nothing would score. A sampled truth has none."""

    singletons: Values
    one_cluster: Values
    chance: Values


class SizeSlice(TypedDict):
    """The scores of the items whose classes have a range of sizes."""

    sizes: str
    items: int
    metrics: Values
    intervals: dict[str, list[float]]


class ValueSlice(TypedDict):
    """The scores of the items that have one value of `by`."""

    value: Label
    items: int
    metrics: Values
    intervals: dict[str, list[float]]


class ExplanationData(Run):
    """An explanation within a report."""

    merged: list[MergedCluster]
    split: list[SplitClass]
    totals: FaultTotals
    baselines: Baselines
    by_size: list[SizeSlice]
    by: list[ValueSlice]
    inputs: list[str]


class Difference(TypedDict):
    """One metric of A and B, with B minus A and the ends of its interval."""

    a: float | None
    b: float | None
    difference: float | None
    low: float | None
    high: float | None


class ClassCounts(TypedDict):
    """How many classes fare differently under B."""

    improved: int
    harmed: int
    fixed: int
    broken: int


class ClassChange(_OfClass):
    """A class's BCubed F under A and under B."""

    size: int
    a: float
    b: float


class ComparisonData(TypedDict):
    """A comparison within a report."""

    verdict: Verdict
    summary: str
    confidence: float
    resampled: str
    deciding: list[str]
    metrics: dict[str, Difference]
    classes: ClassCounts
    improved: list[ClassChange]
    harmed: list[ClassChange]
    runs: list[Run]
    notes: list[str]


class ClusterRating(TypedDict):
    """One cluster of two or more points."""

    cluster: Label
    size: int
    silhouette: float
    radius: float | None
    nearest: Label


class RatingData(TypedDict):
    """The internal indices of one labeling."""

    name: str
    items: int
    clusters: int
    singletons: int
    singleton_share: float
    real_clusters: int
    noise: int
    noise_share: float
    metrics: Values
    standard_errors: dict[str, float]
    per_cluster: list[ClusterRating]
    notes: list[str]


class Cliff(TypedDict):
    """The first looser step at which a metric falls."""

    threshold: float
    distance: float
    value: float


class Best(TypedDict):
    """A metric's best threshold."""

    threshold: float
    value: float
    clusters: int
    within_1_percent: list[float]
    cliff: Cliff | None


class OperatingPoint(TypedDict):
    """The best recall, as `value`, among the thresholds that reach the `required` precision."""

    required: float
    threshold: float
    precision: float
    value: float


class JoinedCluster(TypedDict):
    """One of the two clusters that a bridge joins."""

    size: int
    largest_class: Label


class Bridge(TypedDict):
    """An edge that joins items of different classes."""

    source: Label
    target: Label
    score: float
    false_pairs: int
    source_class: Label
    target_class: Label
    clusters: list[JoinedCluster]


class DiarizationRow(TypedDict):
    """DER and JER in percent, DER's parts in seconds, and the frame metrics."""

    der: float | None
    jer: float
    scored: float
    miss: float
    false_alarm: float
    confusion: float
    bcubed_precision: float | None
    bcubed_recall: float | None
    bcubed_f: float | None
    gk_tau_pred_given_truth: float | None
    gk_tau_truth_given_pred: float | None
    entropy_truth_given_pred: float | None
    entropy_pred_given_truth: float | None
    mi: float | None
    nmi_geometric: float | None


class RecordingRow(DiarizationRow):
    """One recording's scores, with the system speaker that each reference speaker is mapped to."""

    mapping: dict[Label, Label]


class Metric(TypedDict):
    """One entry of the catalogue."""

    id: str
    name: str
    family: str
    meaning: str
    formula: str
    range: list[float]
    better: Literal["higher", "lower", "neither"]
    symmetric: bool
    default: bool
    misleads: str
    source: str
