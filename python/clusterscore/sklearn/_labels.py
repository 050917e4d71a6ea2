"""The functions that compare two labelings."""

from __future__ import annotations

import numbers
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from .. import _native
from .._contingency import Contingency
from .._options import options
from .._points import is_sparse
from .._reader import Reader
from . import _checks

Average = Literal["arithmetic", "geometric", "min", "max"]
_SUFFIXES = {"arithmetic": "", "geometric": "_geometric", "min": "_min", "max": "_max"}


def _options(metrics: str | None, beta: float = 1.0) -> _native.Options:
    return options(metrics, beta, "cluster", "cluster")


_ARI, _RAND, _FMI, _MI = map(_options, ("ari", "rand", "fmi", "mi"))


def _scores(labels_true: Any, labels_pred: Any, parsed: _native.Options) -> dict[str, Any]:
    """The values by id; none for empty input. Sound input skips the checks, which are slow."""
    if getattr(labels_true, "ndim", 1) != 1 or getattr(labels_pred, "ndim", 1) != 1:
        _checks.clusterings(labels_true, labels_pred)
    try:
        values, any_fractional = _native.evaluate_values(labels_true, labels_pred, Reader(), parsed)
    except (TypeError, ValueError):
        if _checks.clusterings(labels_true, labels_pred):
            raise
        return {}
    if any_fractional:
        _checks.clusterings(labels_true, labels_pred)
    return values


def _averaged(family: str, labels_true: Any, labels_pred: Any, average_method: str) -> float:
    known = isinstance(average_method, str) and average_method in _SUFFIXES
    _checks.parameter("average_method", average_method, known, f"a str among {sorted(_SUFFIXES)}")
    metric = family + _SUFFIXES[average_method]
    return float(_scores(labels_true, labels_pred, _options(metric)).get(metric, 1.0))


def adjusted_rand_score(labels_true: ArrayLike, labels_pred: ArrayLike) -> float:
    """The Rand index, adjusted for chance."""
    return float(_scores(labels_true, labels_pred, _ARI).get("ari", 1.0))


def rand_score(labels_true: ArrayLike, labels_pred: ArrayLike) -> float:
    """The share of pairs on which the labelings agree."""
    return float(_scores(labels_true, labels_pred, _RAND).get("rand", 1.0))


def fowlkes_mallows_score(labels_true: ArrayLike, labels_pred: ArrayLike) -> float:
    """The geometric mean of pairwise precision and recall."""
    return float(_scores(labels_true, labels_pred, _FMI).get("fmi", 1.0))


def normalized_mutual_info_score(
    labels_true: ArrayLike, labels_pred: ArrayLike, *, average_method: Average = "arithmetic"
) -> float:
    """Mutual information over a mean of the two entropies."""
    return _averaged("nmi", labels_true, labels_pred, average_method)


def adjusted_mutual_info_score(
    labels_true: ArrayLike, labels_pred: ArrayLike, *, average_method: Average = "arithmetic"
) -> float:
    """Mutual information, adjusted for chance."""
    return _averaged("ami", labels_true, labels_pred, average_method)


def homogeneity_completeness_v_measure(
    labels_true: ArrayLike, labels_pred: ArrayLike, *, beta: float = 1.0
) -> tuple[float, float, float]:
    """Homogeneity, completeness and their weighted harmonic mean."""
    _checks.parameter(
        "beta", beta, isinstance(beta, numbers.Real) and beta >= 0, "a float in the range [0.0, inf)"
    )
    values = _scores(labels_true, labels_pred, _options("homogeneity,completeness,v_measure", beta))
    homogeneity, completeness, v_measure = values.values() or (1.0, 1.0, 1.0)
    return homogeneity, completeness, v_measure


def homogeneity_score(labels_true: ArrayLike, labels_pred: ArrayLike) -> float:
    """How far each cluster holds only one class."""
    return homogeneity_completeness_v_measure(labels_true, labels_pred)[0]


def completeness_score(labels_true: ArrayLike, labels_pred: ArrayLike) -> float:
    """How far each class lies in only one cluster."""
    return homogeneity_completeness_v_measure(labels_true, labels_pred)[1]


def v_measure_score(labels_true: ArrayLike, labels_pred: ArrayLike, *, beta: float = 1.0) -> float:
    """The weighted harmonic mean of homogeneity and completeness."""
    return homogeneity_completeness_v_measure(labels_true, labels_pred, beta=beta)[2]


def _of_matrix(contingency: Any) -> Contingency:
    if is_sparse(contingency):
        cells = contingency.tocoo()
        return Contingency.from_counts(cells.row, cells.col, cells.data)
    counts = _checks.array("contingency", contingency)
    if counts.ndim != 2:
        raise ValueError(f"Expected 2D array, got {counts.ndim}D array instead.")
    rows, columns = np.nonzero(counts)
    return Contingency.from_counts(rows, columns, counts[rows, columns])


def mutual_info_score(
    labels_true: ArrayLike | None, labels_pred: ArrayLike | None, *, contingency: Any = None
) -> float:
    """Mutual information in nats, from the labels or from their `contingency` matrix."""
    if contingency is None:
        return float(_scores(labels_true, labels_pred, _MI).get("mi", 0.0))
    table = _of_matrix(contingency)
    return (table.n_items and table.evaluate(metrics="mi")["mi"]) or 0.0


def expected_mutual_information(contingency: Any, n_samples: int) -> float:
    """The mean mutual information of tables with the margins of `contingency`, which sums to `n_samples`."""
    table = _of_matrix(contingency)
    _checks.same_length(table.n_items, n_samples)
    return table._tally.expected_mutual_information(_MI) if n_samples else 0.0


def pair_confusion_matrix(labels_true: ArrayLike, labels_pred: ArrayLike) -> NDArray[np.int64]:
    """Ordered pairs of items, by whether the truth (row) and the prediction (column) put them together."""
    if not _checks.clusterings(labels_true, labels_pred):
        return np.zeros((2, 2), dtype=np.int64)
    tally = _native.Tally(None)
    tally.update(labels_true, labels_pred, None, Reader(), 0)
    both, pred_only, truth_only, neither = tally.pair_counts(_MI)
    return np.array([[2 * neither, 2 * pred_only], [2 * truth_only, 2 * both]], dtype=np.int64)


def _ranks(labels: tuple[Any, ...]) -> tuple[NDArray[np.intp], int]:
    """Each label's place among the sorted labels. NaN comes last, as in `numpy.unique`."""

    def order(label: Any) -> tuple[bool, bool, Any]:
        key = label.encode() if isinstance(label, str) else label
        return label is None, isinstance(key, bytes), key

    ordered = sorted(set(labels), key=order)
    place = {label: at for at, label in enumerate(ordered)}
    return np.array([place[label] for label in labels], dtype=np.intp), len(ordered)


def contingency_matrix(
    labels_true: ArrayLike,
    labels_pred: ArrayLike,
    *,
    eps: float | None = None,
    sparse: bool = False,
    dtype: DTypeLike = np.int64,
) -> Any:
    """The items in each class (row) and cluster (column), with the labels in sorted order."""
    _checks.parameter(
        "eps", eps, eps is None or (isinstance(eps, numbers.Real) and eps >= 0), "None or from 0 up"
    )
    if eps is not None and sparse:
        raise ValueError("Cannot set 'eps' when sparse=True")
    table = Contingency()
    table._tally.update(labels_true, labels_pred, None, table._reader, 0)
    classes, clusters, counts = tuple(zip(*table.cells(), strict=True)) or ((), (), ())
    (rows, height), (columns, width) = _ranks(classes), _ranks(clusters)
    if sparse:
        from scipy.sparse import csr_matrix

        return csr_matrix((np.array(counts, dtype=dtype), (rows, columns)), shape=(height, width))
    dense = np.zeros((height, width), dtype=dtype)
    dense[rows, columns] = counts
    return dense if eps is None else dense + eps
