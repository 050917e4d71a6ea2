"""A contingency table that is built up in batches."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native
from ._inputs import PREDICTION, TRUTH, Labels, in_one_order
from ._options import Missing, Noise, NoiseLabels, Scoring, options, thread_count
from ._reader import Reader
from ._results import Scores, data_frame

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack

_PICKLE_VERSION = 1


class PairCounts(NamedTuple):
    """Unordered pairs of items: together on both sides, in the prediction only, the truth only, or never."""

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int


class Contingency:
    """How many items have each class and cluster.

    Memory follows the cells that are not empty. Any split of the rows, merged in any order, gives the same
    scores, so labels must mean the same in every batch.

    >>> table = Contingency().update(["ann", "ann"], [1, 1])
    >>> table.merge(Contingency.from_counts(["ann", "bob"], [2, 2], [1, 1])).evaluate()["pairwise_precision"]
    0.5
    """

    def __init__(self) -> None:
        self._tally, self._reader = _native.Tally(None), Reader()

    @classmethod
    def from_counts(cls, truth: Labels, pred: Labels, counts: Any) -> Contingency:
        """A table in which `counts[i]` items have the class `truth[i]` and the cluster `pred[i]`."""
        return cls().update(truth, pred, counts=counts)

    def update(
        self, truth: Labels, pred: Labels, *, counts: Any = None, threads: int | None = None
    ) -> Contingency:
        """Add a batch of items, and return this table. After an error it is unchanged."""
        if isinstance(truth, Mapping) and isinstance(pred, Mapping):
            items = {**truth, **pred}
            truth, pred = ([side.get(item) for item in items] for side in (truth, pred))
        (truth, pred, counts), _ = in_one_order([(TRUTH, truth), (PREDICTION, pred), ("the counts", counts)])
        self._tally.update(truth, pred, counts, self._reader, thread_count(threads))
        return self

    def merge(self, other: Contingency) -> Contingency:
        """Add the items of `other`, and return this table."""
        if not isinstance(other, Contingency):
            raise TypeError(f"only a Contingency can be merged, not a {type(other).__name__}. Use `update`.")
        if other._reader and other.n_items:
            # Each table has its own names for labels that are Python objects.
            truth, pred, counts = zip(*other.cells(), strict=True)
            return self.update(truth, pred, counts=counts)
        self._tally.merge(other._tally)
        return self

    def evaluate(self, **scoring: Unpack[Scoring]) -> Scores:
        """Score the table. The keyword arguments are those of `clusterscore.evaluate`."""
        return Scores(self._tally.evaluate(options(**scoring)))

    def pair_counts(
        self,
        *,
        noise: Noise = "unassigned",
        truth_noise: Noise = "unassigned",
        noise_label: NoiseLabels = None,
        missing: Missing = "error",
    ) -> PairCounts:
        """The pairs on which the two sides agree and disagree.

        >>> Contingency().update([0, 0, 0, 1], [0, 0, 1, 1]).pair_counts()
        PairCounts(true_positives=1, false_positives=1, false_negatives=2, true_negatives=2)
        """
        return PairCounts(
            *self._tally.pair_counts(
                options(noise=noise, truth_noise=truth_noise, missing=missing, noise_label=noise_label)
            )
        )

    @property
    def n_items(self) -> int:
        """The items counted."""
        return self._tally.items()

    def cells(self) -> list[tuple[Hashable, Hashable, int]]:
        """Each class, cluster and number of items that is not 0."""
        cells, objects = self._tally.cells(), self._reader.objects()
        if not objects:
            return cells

        def value(label: Any) -> Hashable:
            return objects[label[0]] if isinstance(label, tuple) else label

        return [(value(truth), value(pred), count) for truth, pred, count in cells]

    def to_frame(self) -> pandas.DataFrame:
        """A row for each cell."""
        return data_frame(self.cells(), columns=["truth", "pred", "count"])

    def __repr__(self) -> str:
        return f"<Contingency of {self.n_items:,} items>"

    def __getstate__(self) -> dict[str, Any]:
        return {
            "version": _PICKLE_VERSION,
            "tally": self._tally.to_bytes(),
            "objects": self._reader.objects(),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] != _PICKLE_VERSION:
            raise ValueError(
                f"the stored table has format version {state['version']}, and this release reads "
                f"{_PICKLE_VERSION}. Upgrade clusterscore."
            )
        self._tally, self._reader = _native.Tally(state["tally"]), Reader.of_objects(state["objects"])
