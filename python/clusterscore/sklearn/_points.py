"""The functions that score a labeling of points."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _native
from .._errors import ZeroVectorError
from .._internal import Rating, rate_one
from .._options import options
from .._points import dense, is_sparse, matrix
from .._reader import from_tensor, is_array_like
from . import _checks

Metric = str | Callable[..., float]
Floats = NDArray[np.float64]

_NATIVE = {
    **{name: name for name in ("euclidean", "sqeuclidean", "cosine", "manhattan", "precomputed")},
    "l2": "euclidean",
    "l1": "manhattan",
    "cityblock": "manhattan",
}
_BOOLEAN = {"dice", "jaccard", "rogerstanimoto", "russellrao", "sokalmichener", "sokalsneath", "yule"}
_OTHERS = {"braycurtis", "canberra", "chebyshev", "correlation", "hamming", "mahalanobis", "matching"}
_OTHERS |= {"minkowski", "seuclidean", "haversine", "nan_euclidean"}
# Distances held at once.
_BLOCK = 1 << 23


def _checked(X: Any, labels: ArrayLike, metric: Metric = "euclidean") -> tuple[Any, NDArray[Any]]:
    """The points, and labels that are paired with them by position."""
    known = callable(metric) or (isinstance(metric, str) and metric in {*_NATIVE, *_BOOLEAN, *_OTHERS})
    _checks.parameter("metric", metric, known, "the name of a distance, or a callable")
    if not is_sparse(X):
        _checks.parameter("X", X, is_array_like(X), "an array-like or a sparse matrix")
        X = from_tensor(X)
        if np.ndim(X) != 2:
            raise ValueError(f"Expected 2D array, got {np.ndim(X)}D array instead.")
    X = X.tocsr() if is_sparse(X) else dense(X, "euclidean" if metric in ("euclidean", "l2") else "cosine")
    converted = _checks.array("y", labels)
    if converted.dtype.kind == "U" and isinstance(labels, list | tuple):
        converted = np.array(labels, dtype=object)
    if converted.shape[1:] not in ((), (1,)) or converted.ndim == 0:
        raise ValueError(f"y should be a 1d array, got an array of shape {converted.shape} instead.")
    _checks.same_length(X.shape[0], len(converted))
    return X, converted.reshape(-1)


def _numbered(labels: NDArray[Any]) -> NDArray[np.int64]:
    """The labels as 0, 1, 2 and so on, if they make a number of clusters that can be rated."""
    numbers: dict[Any, int] = {}
    codes = np.array([numbers.setdefault(label, len(numbers)) for label in labels.tolist()], dtype=np.int64)
    if not 1 < len(numbers) < len(labels):
        raise ValueError(
            f"Number of labels is {len(numbers)}. Valid values are 2 to n_samples - 1 (inclusive)"
        )
    return codes


def _rate(X: Any, labels: NDArray[Any], index: str, distance: str = "euclidean", jobs: Any = None) -> Rating:
    parsed = options(index, noise="cluster", threads=jobs if jobs and jobs > 0 else None)
    try:
        return rate_one(X, labels, distance, parsed, top=0)
    except ValueError:
        _checks.array("X", X.data if is_sparse(X) else X)
        _numbered(labels)
        raise


def _rows(X: Any, rows: slice) -> Any:
    return X[rows].toarray() if is_sparse(X) else X[rows]


def _between(first: Any, second: Any, metric: Metric, settings: dict[str, Any]) -> Any:
    """The distances that scikit-learn takes from SciPy, and the two that it adds."""
    if metric == "haversine":
        half = np.sin((first[:, None] - second[None]) / 2) ** 2
        inner = half[..., 0] + np.cos(first[:, :1]) * np.cos(second[:, 0]) * half[..., 1]
        return 2 * np.arcsin(np.sqrt(np.minimum(inner, 1)))
    if metric == "nan_euclidean":
        absent = settings.get("missing_values", np.nan)
        first, second = (np.where(rows == absent, np.nan, rows) for rows in (first, second))
        sums, shared = np.zeros((2, len(first), len(second)))
        for ours, theirs in zip(first.T, second.T, strict=True):
            squares = (ours[:, None] - theirs) ** 2
            sums, shared = sums + np.nan_to_num(squares), shared + ~np.isnan(squares)
        return (sums * first.shape[1] / shared) ** (1 if settings.get("squared") else 0.5)
    from scipy.spatial.distance import cdist

    if metric in _BOOLEAN:
        first, second = first != 0, second != 0
    return cdist(first, second, metric, **settings)


def _blocks(X: Any, metric: Metric, settings: dict[str, Any]) -> Iterator[tuple[int, Any]]:
    """Each block's first row, and its rows' distances to all rows."""
    items, dim = X.shape
    if metric == "seuclidean" and "V" not in settings:
        settings["V"] = np.var(X, axis=0, ddof=1)
    if metric == "mahalanobis" and "VI" not in settings:
        settings["VI"] = np.linalg.inv(np.atleast_2d(np.cov(X.T))).T
    height, width = max(1, _BLOCK // max(items, dim)), max(1, _BLOCK // dim)
    for start in range(0, items, height):
        rows = slice(start, start + height)
        if metric == "precomputed":
            yield start, _rows(X, rows)
        elif callable(metric) and is_sparse(X):
            ours = range(items)[rows]
            yield start, [[metric(X[[a]], X[[b]], **settings) for b in range(items)] for a in ours]
        else:
            others = (_rows(X, slice(at, at + width)) for at in range(0, items, width))
            yield start, np.hstack([_between(_rows(X, rows), theirs, metric, settings) for theirs in others])


def _with_directions(X: Any) -> Any:
    """scikit-learn puts a zero vector at cosine distance 1 from all others, so each gets its own axis."""
    from scipy import sparse

    zero = np.flatnonzero(np.asarray(abs(X).sum(axis=1)).ravel() == 0)
    axes = sparse.csr_matrix(
        (np.ones(len(zero)), (zero, np.arange(len(zero)))), shape=(X.shape[0], len(zero))
    )
    return sparse.hstack([sparse.csr_matrix(X), axes])


def _check_complete(X: Any) -> None:
    """Refuses sparse distances whose absent pairs are not really at 0, such as a neighbour graph."""
    items = X.shape[0]
    entries = X.tocoo()
    if np.count_nonzero(entries.row != entries.col) == items * (items - 1):
        return
    # Items at distance 0 are equally far from every other, so each row must match that of its first zero.
    for _, block in _blocks(X, "precomputed", {}):
        twins = X[np.argmin(np.abs(block) > 0, axis=1)].toarray()
        if not np.allclose(block, twins, rtol=1e-4, atol=1e-6 * np.abs(block).max()):
            raise ValueError(
                "The sparse precomputed matrix lacks some pairs, which would count as distance 0. "
                "Give every distance, or the points themselves."
            )


def _silhouettes(X: Any, labels: NDArray[Any], metric: Metric, settings: dict[str, Any]) -> Floats:
    jobs = settings.pop("n_jobs", None)
    settings.pop("working_memory", None)
    if metric in ("euclidean", "l2") and settings.pop("squared", False):
        metric = "sqeuclidean"
    if metric == "precomputed":
        if X.shape[0] != X.shape[1]:
            raise ValueError(f"Precomputed metric requires shape (n_queries, n_indexed). Got {X.shape}.")
        if (np.abs(X.diagonal()) > (100 * np.finfo(X.dtype).eps if X.dtype.kind == "f" else 0)).any():
            raise ValueError("The precomputed distance matrix contains non-zero elements on the diagonal.")
        if is_sparse(X):
            _check_complete(X)
    if (
        isinstance(metric, str)
        and metric in _NATIVE
        and not settings
        and not (metric == "precomputed" and is_sparse(X))
    ):
        try:
            return _rate(X, labels, "silhouette", _NATIVE[metric], jobs).samples
        except ZeroVectorError:
            return _rate(_with_directions(X), labels, "silhouette", "cosine", jobs).samples
    if metric != "nan_euclidean":
        _checks.array("X", X.data if is_sparse(X) else X)
    codes, parts = _numbered(labels), []
    for start, distances in _blocks(X, metric, settings):
        block = dense(distances, "precomputed")
        block[np.arange(len(block)), start + np.arange(len(block))] = 0
        if np.isnan(block).any():
            row, other = np.argwhere(np.isnan(block))[0]
            raise ValueError(f"The distance between rows {start + row} and {other} is undefined. Remove one.")
        parts.append(_native.silhouettes_of_block(matrix(block, "precomputed"), start, codes))
    return np.concatenate(parts)


def silhouette_samples(
    X: Any, labels: ArrayLike, *, metric: Metric = "euclidean", **kwds: Any
) -> NDArray[Any]:
    """Each point's silhouette, in the precision of `X`. `kwds` go to the distance."""
    X, labels = _checked(X, labels, metric)
    return _silhouettes(X, labels, metric, kwds).astype(np.float32 if X.dtype == np.float32 else np.float64)


def silhouette_score(
    X: Any,
    labels: ArrayLike,
    *,
    metric: Metric = "euclidean",
    sample_size: int | None = None,
    random_state: int | np.random.RandomState | None = None,
    **kwds: Any,
) -> float:
    """The mean silhouette. With `sample_size`, that among the points that scikit-learn would draw."""
    X, labels = _checked(X, labels, metric)
    if sample_size is not None:
        positive = isinstance(sample_size, numbers.Integral) and sample_size > 0
        _checks.parameter("sample_size", sample_size, positive, "an int in the range [1, inf) or None")
        random: Any = np.random if random_state is None else random_state
        if isinstance(random, numbers.Integral):
            random = np.random.RandomState(int(random))
        drawn = random.permutation(len(labels))[:sample_size]
        X, labels = X[drawn][:, drawn] if metric == "precomputed" else X[drawn], labels[drawn]
    return float(np.mean(_silhouettes(X, labels, metric, kwds)))


def calinski_harabasz_score(X: Any, labels: ArrayLike) -> float:
    """The variance between clusters over that within them; 1 if all points coincide."""
    value = _rate(*_checked(X, labels), "calinski_harabasz")["calinski_harabasz"]
    return 1.0 if value is None else float(value)


def davies_bouldin_score(X: Any, labels: ArrayLike) -> float:
    """How much the average cluster overlaps the one most like it; infinity if two centroids coincide."""
    value = _rate(*_checked(X, labels), "davies_bouldin")["davies_bouldin"]
    return float("inf") if value is None else float(value)
