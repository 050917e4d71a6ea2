"""Scoring without truth."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypedDict, overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._inputs import Labels, Path, has_ids, in_one_order, sides
from ._options import Distance, Metrics, Missing, Noise, options, whole
from ._points import matrix
from ._results import Result, Shown, data_frame

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack


class Rating(Result):
    """A read-only mapping from index id to value, which is None where undefined.

    It has `notes`, `n_items`, `clusters`, `singleton_share`, `standard_errors` and `per_cluster`.
    """

    _part = "metrics"

    def __init__(self, shown: Shown, samples: NDArray[np.float64], nearest: NDArray[np.int64]) -> None:
        super().__init__(shown)
        #: Each point's silhouette; NaN for a point that was left out.
        self.samples = samples
        #: For each point, the row of a point in its nearest other cluster; -1 for a singleton.
        self.nearest = nearest

    def to_frame(self) -> pandas.DataFrame:
        """A row for each cluster of two or more, worst first."""
        return data_frame(self.per_cluster)


class Ratings(Result):
    """A read-only mapping from each labeling's name to its `Rating`."""

    def __init__(self, shown: Shown, ratings: dict[Any, Rating]) -> None:
        super().__init__(shown)
        self._ratings = ratings

    def _entries(self) -> dict[Any, Any]:
        return self._ratings

    def to_frame(self) -> pandas.DataFrame:
        """A row for each labeling."""
        rows = [{**run, "clusters": run.clusters, "singletons": run.singletons} for run in self.values()]
        return data_frame(rows, index=list(self))


class _Settings(TypedDict, total=False):
    distance: Distance
    metrics: Metrics
    noise: Noise
    missing: Missing
    sample: int | None
    seed: int
    threads: int | None


def _is_labeling(value: object) -> bool:
    return isinstance(value, list) or getattr(value, "ndim", 0) > 0 or hasattr(value, "__arrow_c_stream__")


def _several(labels: Any) -> dict[Any, Labels] | None:
    named = (
        labels if isinstance(labels, Mapping) else dict(enumerate(labels[:1])) if type(labels) is list else {}
    )
    if not _is_labeling(next(iter(named.values()), None)):
        return None
    return dict(labels) if named is labels else dict(enumerate(labels))


def rate(
    points: Any,
    named: list[tuple[str, Labels]],
    distance: str,
    parsed: _native.Options,
    sample: tuple[int | None, int] = (None, 0),
    top: int | None = None,
) -> tuple[list[Rating], Shown | None]:
    (points, *labelings), notes = in_one_order([("the points", points), *named])
    described = [sides([(name, labels)]) for (name, _), labels in zip(named, labelings, strict=True)]
    together = described[0]._replace(described=[side.described[0] for side in described], notes=notes)
    points = matrix(points, distance, any(map(has_ids, labelings)), notes)
    each, shown = _native.internal(points, together, distance, parsed, sample, top)
    return [Rating(*run) for run in each], shown


@overload
def internal(points: Any, labels: Mapping[Any, Labels], **settings: Unpack[_Settings]) -> Ratings: ...
@overload
def internal(points: Any, labels: Iterable[Any] | Path, **settings: Unpack[_Settings]) -> Rating | Any: ...
def internal(
    points: Any,
    labels: Any,
    *,
    distance: Distance = "euclidean",
    metrics: Metrics = None,
    noise: Noise = "singletons",
    missing: Missing = "error",
    sample: int | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Rating | Ratings:
    """Silhouette, Calinski-Harabasz and Davies-Bouldin, exactly; and Dunn, if `metrics` names it.

    Args:
        points: A row for each item: an array, data frame, tensor, SciPy sparse matrix, or the path of a file.
        labels: A label for each row. A dict of several labelings gives `Ratings`, for choosing among them.
        sample, seed: Estimate the silhouette from this many points, each scored against all the data.

    >>> points = [[0.0], [1.0], [10.0], [11.0]]
    >>> internal(points, [0, 0, 1, 1])["calinski_harabasz"]
    200.0
    >>> runs = internal(points, {2: [0, 0, 1, 1], 3: [0, 0, 1, 2]})
    >>> max(runs, key=lambda k: runs[k]["silhouette"])
    2
    """
    parsed = options(metrics, noise=noise, missing=missing, threads=threads)
    drawn = (None if sample is None else whole("sample", sample), whole("seed", seed))
    several = _several(labels)
    if several is None:
        return rate(points, [("the labels", labels)], distance, parsed, drawn)[0][0]
    each, shown = rate(points, [(str(name), run) for name, run in several.items()], distance, parsed, drawn)
    only = each[0]
    return Ratings(shown or (only._data, only._text, only._html), dict(zip(several, each, strict=True)))


def silhouette_samples(
    points: Any,
    labels: Labels,
    *,
    distance: Distance = "euclidean",
    noise: Noise = "singletons",
    missing: Missing = "error",
    threads: int | None = None,
) -> NDArray[np.float64]:
    """Each point's silhouette; NaN for a point that `noise` or `missing` leaves out.

    >>> silhouette_samples([[0.0], [1.0], [5.0]], ["a", "a", "b"]).tolist()
    [0.8, 0.75, 0.0]
    """
    parsed = options("silhouette", noise=noise, missing=missing, threads=threads)
    return rate(points, [("the labels", labels)], distance, parsed, top=0)[0][0].samples
