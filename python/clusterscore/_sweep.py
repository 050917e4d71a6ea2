"""Scoring a similarity graph at every threshold."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._analysis import framed
from ._graphs import graph
from ._inputs import TRUTH, Labels, Path, has_ids, in_one_order, sides
from ._options import Distance, Metrics, Missing, Noise, Top, how_many, options, whole
from ._points import matrix
from ._results import Result, Shown, data_frame

if TYPE_CHECKING:
    import pandas


class Sweep(Result):
    """The scores at every threshold: `best`, `at_precision`, `ceiling`, `bridges` and `curve`.

    The curve is a dict of arrays, strictest threshold first.
    """

    def __init__(
        self, shown: Shown, page: str, curve: dict[str, Any], merges: NDArray[np.float64], nodes: int
    ) -> None:
        super().__init__(shown)
        self._data["curve"] = curve
        #: The curve and the bridges as a self-contained page.
        self.html = page
        self._merges, self._nodes = merges, nodes

    def labels_at(self, threshold: float) -> NDArray[np.int64]:
        """Each item's cluster at `threshold`."""
        if math.isnan(threshold):
            raise ValueError("the threshold is NaN. Give a number.")
        return _native.components_at(self._nodes, self._merges, self["scores"], threshold)

    def to_frame(self) -> pandas.DataFrame:
        """The curve."""
        return data_frame(self["curve"])

    def save(self, path: Path) -> None:
        """Write the page to a file."""
        _native.save(path, self.html)

    def _repr_html_(self) -> str:
        return framed(self.html)


def sweep(
    truth: Labels,
    edges: Any = None,
    *,
    scores: Literal["similarity", "distance"] | None = None,
    features: Any = None,
    knn: int | None = None,
    distance: Distance = "cosine",
    mutual: bool = False,
    min_precision: float = 0.99,
    top: Top = 10,
    metrics: Metrics = None,
    beta: float = 1.0,
    truth_noise: Noise = "singletons",
    missing: Missing = "error",
    bits: bool = False,
    threads: int | None = None,
) -> Sweep:
    """Score the connected components of a graph at every threshold where they change.

    Args:
        edges: (neighbours, scores) as faiss gives them, in either order; (source, target, score) as columns;
            a table or rows of those; a SciPy sparse graph; a SciPy linkage matrix; or the path of a file.
            Items are rows of the truth. In a table or columns they are its ids, if it is a dict or a Series.
        scores: What the edges' scores are, where their order or their column's name does not tell.
        features, knn, distance: Build the exact graph of each point's `knn` nearest, in place of `edges`.
        mutual: Keep only pairs that list each other.
        min_precision: Report the best recall at this precision.
        top: How many bridges to list, or "all".

    >>> edges = [(0, 1, 0.9), (2, 3, 0.8), (1, 2, 0.4)]
    >>> result = sweep(["ann", "ann", "bob", "bob"], edges, scores="similarity")
    >>> result.best["pairwise_f"]["threshold"], result.bridges[0]["false_pairs"]
    (0.8, 4)
    >>> result.labels_at(0.8).tolist()
    [0, 0, 1, 1]
    """
    if (edges is None) == (features is None) or (features is None) != (knn is None):
        raise TypeError("give either `edges`, or `features` and `knn`.")
    notes: list[str] = []
    parts: Any
    if knn is not None:
        (truth, features), notes = in_one_order([(TRUTH, truth), ("the points", features)])
        form, parts = (
            "features",
            (matrix(features, distance, has_ids(truth), notes), distance, whole("knn", knn)),
        )
    else:
        form, parts = graph(edges, None if has_ids(truth) else len(truth))
    described = sides([(TRUTH, truth)], notes, with_names=form != "features")
    if form == "table":
        described = described._replace(reader=parts[2])
    parsed = options(metrics, beta, truth_noise=truth_noise, missing=missing, bits=bits, threads=threads)
    return Sweep(
        *_native.sweep(described, (form, parts), scores, parsed, (mutual, min_precision, how_many(top)))
    )
