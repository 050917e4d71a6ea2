"""Scoring a clustering against the truth."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from . import _native
from ._errors import GateError
from ._inputs import (
    PREDICTION,
    TRUTH,
    Labels,
    by_index,
    clusterings,
    has_ids,
    in_one_order,
    repeatable,
    sides,
)
from ._options import Metrics, Missing, Noise, NoiseLabels, Resample, Sampling, allows_missing, options
from ._reader import Reader, SetsOfLabels
from ._results import Scores
from ._tables import Reading

if TYPE_CHECKING:
    from typing_extensions import Unpack

_PLAIN = (np.ndarray, list)


def evaluate(
    truth: Labels,
    pred: Labels | None = None,
    *,
    metrics: Metrics = None,
    beta: float = 1.0,
    noise: Noise = "unassigned",
    truth_noise: Noise = "unassigned",
    noise_label: NoiseLabels = None,
    truth_noise_label: NoiseLabels = None,
    pred_noise_label: NoiseLabels = None,
    missing: Missing = "error",
    ci: float | bool | None = None,
    resample: Resample | None = None,
    sampled_truth: Sampling | None = None,
    population: float | None = None,
    theta: float = 0.5,
    bits: bool = False,
    resamples: int = 1000,
    seed: int = 0,
    threads: int | None = None,
    fail_under: Mapping[str, float] | None = None,
    fail_over: Mapping[str, float] | None = None,
    **reading: Unpack[Reading],
) -> Scores:
    """Score `pred` against `truth`.

    Args:
        truth, pred: A label for each item, in a list, array, Series or tensor; a dict from item to label;
            sets of labels or `from_clusters`, for clusters that may overlap; `from_pairs`; or a table, as a
            path, a frame or an AnnData. With no `pred`, `truth` is a table that holds both.
        metrics: Ids or families, or "all". `clusterscore.metrics()` lists them.
        beta: Above 1 favours recall.
        noise, truth_noise: What the label -1 means in the prediction and in the truth.
        noise_label: Other labels that mean what -1 does, such as 0 or "Unknown".
        truth_noise_label, pred_noise_label: The same, for one side.
        missing: What becomes of None, NaN and items that only one side has.
        ci: A confidence level, such as 0.95, for an interval around each score.
        resample: What intervals draw again. By default, the items of a few large classes, or else classes.
        sampled_truth: How the labelled classes were drawn, if only some are labelled.
        population: The number of items that they were drawn from, if those given are an excerpt.
        theta: The share that identity F asks a match to exceed.
        bits: Give information in bits, not nats.
        resamples, seed: The resampling behind `ci`.
        threads: By default, one for each core.
        fail_under: Raise `GateError` if a metric is under its value here, or undefined: `{"ari": 0.9}`.
        fail_over: The same, for metrics that are better when lower.
        reading: How to read tables, such as `truth_column`, `pred_column` and `id_column`.

    >>> scores = evaluate([0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 1, 2], metrics=["ari", "purity"])
    >>> scores["ari"] == 4 / 9
    True
    >>> evaluate({"x": "ann", "y": "ann", "z": "bob"}, {"z": 1, "y": 2, "x": 2})["bcubed_f"]
    1.0
    """
    gate = _Gate.of(fail_under, fail_over) if fail_under or fail_over else None
    if gate:
        metrics = gate.with_its_metrics(metrics)
    parsed = options(
        metrics, beta, noise, truth_noise, missing, ci, sampled_truth, theta, bits, resamples, seed, threads,
        noise_label, truth_noise_label, pred_noise_label, resample, population,
    )  # fmt: skip
    scores = _scores(truth, pred, parsed, reading, allows_missing(missing, sampled_truth))
    if gate and (reasons := _native.failures(scores, *gate)):
        raise GateError(reasons, scores)
    return scores


class _Gate(NamedTuple):
    floors: list[tuple[str, float]]
    ceilings: list[tuple[str, float]]

    @classmethod
    def of(cls, *limits: Mapping[str, float] | None) -> _Gate:
        if not all(isinstance(values, Mapping | None) for values in limits):
            raise TypeError("give the limits by metric id, as in `fail_under={'pairwise_f': 0.9}`.")
        gate = cls(*(list((values or {}).items()) for values in limits))
        # This refuses a bad limit before any work is done.
        _native.failures({}, *gate)
        return gate

    def with_its_metrics(self, metrics: Metrics) -> list[str]:
        named = ["default"] if metrics is None else [metrics] if isinstance(metrics, str) else list(metrics)
        return named + [metric for metric, _ in self.floors + self.ceilings]


def _scores(
    truth: Labels, pred: Labels | None, parsed: _native.Options, reading: Reading, may_differ: bool
) -> Scores:
    """`may_differ` says whether the two sides may list different items."""
    notes: list[str] = []
    if reading or type(truth) not in _PLAIN or type(pred) not in _PLAIN:
        truth, pred = repeatable(truth), repeatable(pred)
        if may_differ:
            truth, pred = by_index([truth, pred])
        if reading or pred is None or has_ids(truth) or has_ids(pred):
            return Scores(_native.evaluate_aligned(clusterings(sides(truth, pred), reading=reading), parsed))
        (truth, pred), notes = in_one_order([(TRUTH, truth), (PREDICTION, pred)])
    try:
        scores = Scores(_native.evaluate(truth, pred, Reader(), parsed))
    except SetsOfLabels:
        pass
    else:
        scores._notes.extend(notes)
        return scores
    return Scores(_native.evaluate_aligned(clusterings([(TRUTH, truth), (PREDICTION, pred)], notes), parsed))


class PrecisionRecallF(NamedTuple):
    """Precision, recall and their harmonic mean."""

    precision: float
    recall: float
    f: float


def _values(truth: Labels, pred: Labels, metrics: str) -> list[float]:
    return [
        float("nan") if value is None else value for value in evaluate(truth, pred, metrics=metrics).values()
    ]


def pairwise(gt_labels: Labels, pred_labels: Labels, sparse: bool = True) -> PrecisionRecallF:
    """Pairwise precision, recall and F, with learn-to-cluster's signature. The table is always sparse.

    >>> pairwise([0, 0, 0, 1], [0, 0, 1, 1]).precision
    0.5
    """
    return PrecisionRecallF(*_values(gt_labels, pred_labels, "pairwise"))


def bcubed(gt_labels: Labels, pred_labels: Labels) -> PrecisionRecallF:
    """BCubed precision, recall and F, with learn-to-cluster's signature. Clusters may overlap.

    >>> bcubed([0, 0, 0, 1], [0, 0, 1, 1]).precision
    0.75
    """
    return PrecisionRecallF(*_values(gt_labels, pred_labels, "bcubed"))


def nmi(gt_labels: Labels, pred_labels: Labels) -> float:
    """Mutual information over the arithmetic mean of the entropies, with learn-to-cluster's signature.

    >>> nmi([0, 0, 1, 1], [0, 1, 0, 1])
    0.0
    """
    return _values(gt_labels, pred_labels, "nmi")[0]
