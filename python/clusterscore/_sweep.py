"""Scoring a similarity graph at every threshold."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._graphs import EdgeTable, Graph, NearestNeighbours, TreeEdges, graph
from ._inputs import TRUTH, Labels, Path, clusterings, has_ids, is_path, repeatable
from ._options import Distance, Metrics, Missing, Noise, NoiseLabels, Sampling, Top, how_many, options, whole
from ._originals import Originals
from ._points import in_order_of, matrix
from ._results import Entry, OfInputs, data_frame, framed
from ._tables import Column, Reading, read_options, refuse_side
from .types import Best, Bridge, OperatingPoint, Values

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack

ScoreKind = Literal["similarity", "distance"]
# The keywords about reading that a table of edges takes too.
_EDGE_KEYWORDS = ("source_column", "target_column", "header", "delimiter")
_SweepKey = Literal[
    "items", "scores", "best", "at_precision", "ceiling", "bridges", "notes", "inputs", "curve"
]


class _Settings(NamedTuple):
    scores: str | None
    mutual: bool
    min_precision: float
    bridges: int


class Sweep(OfInputs[_SweepKey, Any]):
    """The scores of a graph at every threshold."""

    _RENDERED = ("_text", "html")

    #: The items scored.
    n_items = Entry[int]("items")
    #: What the thresholds are.
    scores = Entry[ScoreKind]()
    #: Each metric's best threshold.
    best = Entry[dict[str, Best]]()
    #: By the id of a recall, its best value at the required precision; None if no threshold reaches that.
    at_precision = Entry[dict[str, OperatingPoint | None]]()
    #: The scores with exactly the edges that stay within a class; empty for a tree.
    ceiling = Entry[Values]()
    #: The edges that add the most false pairs; none for a tree.
    bridges = Entry[list[Bridge]]()
    #: An array for "threshold", for "clusters" and for each metric, strictest threshold first.
    curve = Entry[dict[str, NDArray[Any]]]()

    def __init__(self, outcome: _native.SweepOutcome) -> None:
        super().__init__(outcome["data"], outcome["view"])
        self._data["curve"] = outcome["curve"]
        self._merges = outcome["merges"]
        self._nodes = outcome["nodes"]

    @cached_property
    def html(self) -> str:
        """The curve and the bridges as a self-contained page."""
        return self._view.page()

    def labels_at(self, threshold: float) -> NDArray[np.int64]:
        """Each item's cluster at `threshold`."""
        return _native.components_at(self._nodes, self._merges, self.scores, threshold)

    def to_frame(self) -> pandas.DataFrame:
        """The curve."""
        return data_frame(self.curve)

    def save(self, path: Path) -> None:
        """Write the page to a file."""
        _native.save(path, self.html)

    def _repr_html_(self) -> str:
        return framed(self.html)


def _restore(bridge: Bridge, classes: Originals, ids: Originals) -> None:
    bridge["source"] = ids(bridge["source"])
    bridge["target"] = ids(bridge["target"])
    bridge["source_class"] = classes(bridge["source_class"])
    bridge["target_class"] = classes(bridge["target_class"])
    for cluster in bridge["clusters"]:
        cluster["largest_class"] = classes(cluster["largest_class"])


def sweep(
    truth: Labels,
    edges: Any = None,
    *,
    scores: ScoreKind | None = None,
    score_column: Column | None = None,
    features: Any = None,
    knn: int | None = None,
    distance: Distance = "cosine",
    mutual: bool = False,
    min_precision: float = 0.99,
    top: Top = 10,
    metrics: Metrics = None,
    beta: float = 1.0,
    truth_noise: Noise = "unassigned",
    noise_label: NoiseLabels = None,
    missing: Missing = "error",
    sampled_truth: Sampling | None = None,
    population: float | None = None,
    bits: bool = False,
    threads: int | None = None,
    **reading: Unpack[Reading],
) -> Sweep:
    """Score the connected components of a graph at every threshold where they change.

    Args:
        edges: (neighbours, scores) as faiss gives them, in either order; (source, target, score) as columns;
            a table or rows of those; a SciPy sparse graph; a SciPy linkage matrix; or the path of a file.
            Items are rows of the truth. In a table or columns they are its ids, if it is a dict or a Series.
        scores: What the edges' scores are, where their order or their column's name does not tell.
        score_column: The column of the scores in a table of edges.
        features, knn, distance: Build the exact graph of each point's `knn` nearest, in place of `edges`.
        mutual: Keep only pairs that list each other.
        min_precision: Report the best recall at this precision.
        top: How many bridges to list, or "all".
        sampled_truth, population: As in `evaluate`. The scores are then estimates for all the items.
        reading: How to read tables, such as `truth_column`, `id_column`, `source_column` and `target_column`.

    >>> edges = [(0, 1, 0.9), (2, 3, 0.8), (1, 2, 0.4)]
    >>> result = sweep(["ann", "ann", "bob", "bob"], edges, scores="similarity")
    >>> result.best["pairwise_f"]["threshold"], result.bridges[0]["false_pairs"]
    (0.8, 4)
    >>> result.labels_at(0.8).tolist()
    [0, 0, 1, 1]
    """
    if (edges is None) == (features is None) or (features is None) != (knn is None):
        raise TypeError("give either `edges`, or `features` and `knn`.")
    refuse_side(reading, "pred")
    truth = repeatable(truth)
    notes: list[str] = []
    source: Graph
    if knn is None:
        source = graph(edges, None if has_ids(truth) else len(truth))
    else:
        features, notes = in_order_of(truth, features)
        points = matrix(features, distance, has_ids(truth), notes)
        source = NearestNeighbours(points, distance, whole("knn", knn))
    if isinstance(source, TreeEdges) and (mutual or scores == "similarity"):
        raise ValueError(
            "a linkage holds one distance for each merge, so `mutual` and `scores` do not apply."
        )
    of_truth: Any = dict(reading)
    if isinstance(source, EdgeTable) or is_path(source):
        for keyword in _EDGE_KEYWORDS:
            of_truth.pop(keyword, None)
    elif score_column is not None:
        raise TypeError("`score_column` says how to read a table of edges, and there is none here.")
    described = clusterings([(TRUTH, truth)], notes, with_names=knn is None, reading=of_truth)
    described = described._replace(reading=read_options(reading, score_column))
    # Ids that are objects, such as tuples, must get the same names on both sides of the join.
    if isinstance(source, EdgeTable):
        described = described._replace(reader=source.reader)
    elif isinstance(source, NearestNeighbours):
        described = described._replace(reader=source.points.reader)

    parsed = options(
        metrics,
        beta,
        truth_noise=truth_noise,
        noise_label=noise_label,
        missing=missing,
        sampled_truth=sampled_truth,
        population=population,
        bits=bits,
        threads=threads,
    )
    result = Sweep(
        _native.sweep(described, source, parsed, _Settings(scores, mutual, min_precision, how_many(top)))
    )
    classes = described.labels_of(0)
    ids = described.ids()
    for bridge in result.bridges:
        _restore(bridge, classes, ids)
    return result
