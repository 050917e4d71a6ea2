"""Scoring without truth."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, cast, overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._inputs import Clusterings, Labels, Path, clusterings, has_ids, in_one_order, repeatable
from ._options import Distance, Metrics, Missing, Noise, NoiseLabels, options, whole
from ._points import matrix, row_index
from ._reader import is_instance
from ._results import Entry, OfInputs, ReadOnlyDict, Result, data_frame, labelled_frame
from ._tables import Reading, read_options, refuse_side
from .types import ClusterRating, RatingData, Values

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack


class Rating(OfInputs[str, float | None]):
    """A read-only mapping from index id to value, which is None where undefined."""

    #: The labeling's name.
    name = Entry[str]()
    #: The points scored.
    n_items = Entry[int]("items")
    #: The number of clusters.
    clusters = Entry[int]()
    #: The clusters of one point.
    singletons = Entry[int]()
    #: Their share of all clusters.
    singleton_share = Entry[float]()
    #: The clusters, without any singletons that the rules make of noise.
    real_clusters = Entry[int]()
    #: The points that are in no cluster.
    noise = Entry[int]()
    #: Their share of all points.
    noise_share = Entry[float]()
    #: The values, by index id.
    metrics = Entry[Values]()
    #: The standard error of a silhouette that is estimated from a sample.
    standard_errors = Entry[dict[str, float]]()
    #: Each cluster of two or more, worst first.
    per_cluster = Entry[list[ClusterRating]]()

    def __init__(self, outcome: _native.RatingOutcome) -> None:
        super().__init__(outcome["data"], outcome["view"])
        #: Each point's silhouette; NaN for a point that was left out.
        self.samples: NDArray[np.float64] = outcome["samples"]
        #: For each point, the row of a point in its nearest other cluster; -1 for a singleton or noise.
        self.nearest: NDArray[np.int64] = outcome["nearest"]

    def _entries(self) -> dict[Any, Any]:
        return self.metrics

    def to_frame(self) -> pandas.DataFrame:
        """A row for each cluster of two or more, worst first."""
        return labelled_frame(self.per_cluster, "cluster", "nearest")


class Ratings(Result[Any, Rating]):
    """A read-only mapping from each labeling's name to its `Rating`."""

    #: The command says here how it read each file. In Python it is empty.
    inputs = Entry[list[str]]()

    def __init__(self, ratings: dict[Any, Rating], view: _native.View) -> None:
        super().__init__({"inputs": []}, view)
        self._ratings = ratings

    def _entries(self) -> dict[Any, Any]:
        return self._ratings

    @property
    def runs(self) -> list[RatingData]:
        """Each labeling's data, as in the command's JSON."""
        return [cast(RatingData, rating._data) for rating in self.values()]

    def to_frame(self) -> pandas.DataFrame:
        """A row for each labeling."""
        counts = ["clusters", "singletons", *(["noise"] if any(run.noise for run in self.values()) else [])]
        rows = [{**run, **{count: getattr(run, count) for count in counts}} for run in self.values()]
        return data_frame(rows, index=list(self))


class _AsDict(Result[Any, Any]):
    """Fills a result that is a real dict too. The public classes are none, so that every old pickle opens."""

    def __init__(self, *parts: Any) -> None:
        super().__init__(*parts)
        self._fill()

    def _fill(self) -> None:
        dict.update(cast(dict[Any, Any], self), self._entries())

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (type(self), self.__getstate__())


def _restored(kind: type[_AsDict], state: dict[str, Any]) -> _AsDict:
    result = kind.__new__(kind)
    vars(result).update(state)
    result._fill()
    return result


class RatingDict(_AsDict, Rating, ReadOnlyDict[str, float | None]):
    """A `Rating`. Stored pickles name this class."""


class RatingsDict(_AsDict, Ratings, ReadOnlyDict[Any, Rating]):
    """A `Ratings`. Stored pickles name this class."""


class _Settings(Reading, total=False):
    distance: Distance
    metrics: Metrics
    noise: Noise
    noise_label: NoiseLabels
    missing: Missing
    sample: int | None
    seed: int
    threads: int | None


def _is_labeling(value: object) -> bool:
    if (
        isinstance(value, list)
        or hasattr(value, "__arrow_c_stream__")
        or is_instance(value, "polars", "LazyFrame")
    ):
        return True
    return getattr(value, "ndim", 0) > 0


def _several(labels: Any) -> dict[Any, Labels] | None:
    """The labelings by name, if `labels` is a dict or a list of them."""
    if isinstance(labels, Mapping) and _is_labeling(next(iter(labels.values()), None)):
        return dict(labels)
    if type(labels) is list and labels and _is_labeling(labels[0]):
        return dict(enumerate(labels))
    return None


def rate(
    points: Any,
    named: list[tuple[str, Labels]],
    distance: str,
    parsed: _native.Options,
    sample: tuple[int | None, int] = (None, 0),
    top: int | None = None,
    reading: Reading | None = None,
) -> tuple[list[Rating], _native.View]:
    """The rating of each labeling, and the view of them all."""
    named = [(name, repeatable(labels)) for name, labels in named]
    (_, *labelings), notes = in_one_order([("the points", row_index(points)), *named])
    # Each labeling is joined to the points, and not to the others.
    each = [
        clusterings([(name, labels)], reading=reading).described[0]
        for (name, _), labels in zip(named, labelings, strict=True)
    ]
    by_id = bool(reading) or any(map(has_ids, labelings))
    described_points = matrix(points, distance, by_id, notes)
    described = Clusterings(
        each, None, notes, described_points.reader, read_options(reading) if reading else None
    )
    outcomes, view = _native.internal(described_points, described, distance, parsed, sample, top)

    ratings: list[Rating] = [RatingDict(outcome) for outcome in outcomes]
    for index, rating in enumerate(ratings):
        original = described.labels_of(index)
        for cluster in rating.per_cluster:
            cluster["cluster"] = original(cluster["cluster"])
            cluster["nearest"] = original(cluster["nearest"])
    return ratings, view


def rate_one(points: Any, labels: Labels, distance: str, parsed: _native.Options, **settings: Any) -> Rating:
    ratings, _ = rate(points, [("the labels", labels)], distance, parsed, **settings)
    return ratings[0]


@overload
def internal(points: Any, labels: Mapping[Any, Labels], **settings: Unpack[_Settings]) -> Ratings: ...
@overload
def internal(points: Any, labels: Iterable[Any] | Path, **settings: Unpack[_Settings]) -> Rating: ...
def internal(
    points: Any,
    labels: Any,
    *,
    distance: Distance = "euclidean",
    metrics: Metrics = None,
    noise: Noise = "unassigned",
    noise_label: NoiseLabels = None,
    missing: Missing = "error",
    sample: int | None = None,
    seed: int = 0,
    threads: int | None = None,
    **reading: Unpack[Reading],
) -> Rating | Ratings:
    """Silhouette, Calinski-Harabasz and Davies-Bouldin, exactly; and Dunn, if `metrics` names it.

    Args:
        points: A row for each item: an array, data frame, tensor, SciPy sparse matrix, AnnData (its `X`), or
            the path of a file.
        labels: A label for each row. A dict of several labelings gives `Ratings`, for choosing among them.
        noise: What -1 means. An unassigned point has the silhouette 0 and is nobody's neighbour, and the
            other indices leave it out.
        sample, seed: Estimate the silhouette from this many points, each scored against all the data.
        reading: How to read labels that are a table, such as `pred_column` and `id_column`.

    >>> points = [[0.0], [1.0], [10.0], [11.0]]
    >>> internal(points, [0, 0, 1, 1])["calinski_harabasz"]
    200.0
    >>> runs = internal(points, {2: [0, 0, 1, 1], 3: [0, 0, 1, 2]})
    >>> max(runs, key=lambda k: runs[k]["silhouette"])
    2
    """
    parsed = options(metrics, noise=noise, noise_label=noise_label, missing=missing, threads=threads)
    drawn = (None if sample is None else whole("sample", sample), whole("seed", seed))
    refuse_side(reading, "truth")
    several = _several(labels)
    if several is None:
        return rate_one(points, labels, distance, parsed, sample=drawn, reading=reading)
    ratings, view = rate(
        points, [(str(name), run) for name, run in several.items()], distance, parsed, drawn, reading=reading
    )
    return RatingsDict(dict(zip(several, ratings, strict=True)), view)


def silhouette_samples(
    points: Any,
    labels: Labels,
    *,
    distance: Distance = "euclidean",
    noise: Noise = "unassigned",
    noise_label: NoiseLabels = None,
    missing: Missing = "error",
    threads: int | None = None,
) -> NDArray[np.float64]:
    """Each point's silhouette; NaN for a point that `noise` or `missing` leaves out.

    >>> silhouette_samples([[0.0], [1.0], [5.0]], ["a", "a", "b"]).tolist()
    [0.8, 0.75, 0.0]
    """
    parsed = options("silhouette", noise=noise, noise_label=noise_label, missing=missing, threads=threads)
    return rate_one(points, labels, distance, parsed, top=0).samples
