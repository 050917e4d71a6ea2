"""Working out how clusterings name their items, and so how they pair up."""

from __future__ import annotations

import os
from collections.abc import (
    Collection,
    Hashable,
    Iterable,
    Iterator,
    KeysView,
    Mapping,
    Sequence,
    Set,
    ValuesView,
)
from typing import Any, NamedTuple, TypeGuard

import numpy as np

from . import _native
from ._originals import Originals
from ._reader import Reader, collected, is_pandas, is_table
from ._tables import Reading, Table, as_table, is_wide, read_options

Path = str | os.PathLike[str]
TRUTH = "the truth"
PREDICTION = "the prediction"


class Clusters(NamedTuple):
    """A clustering as one row for each membership. `from_clusters` makes it."""

    ids: list[Hashable]
    labels: list[Hashable]


class Indexed(NamedTuple):
    """A Series that is joined by its index."""

    ids: Any
    labels: Any


# A sequence of labels or of sets of labels, a mapping from item to either, `Clusters`, `Pairs`, or a table.
Labels = Any


def from_clusters(clusters: Iterable[Iterable[Hashable]] | Mapping[Any, Iterable[Hashable]]) -> Clusters:
    """A clustering from lists of each cluster's items, which may overlap.

    Against a sequence of labels, the items are positions in it.

    >>> import clusterscore as cs
    >>> cs.evaluate(["a", "a", "b"], cs.from_clusters([[2], [1, 0]]))["ari"]
    1.0
    """
    found = Clusters([], [])
    for label, members in clusters.items() if isinstance(clusters, Mapping) else enumerate(clusters):
        if isinstance(members, str | bytes) or not isinstance(members, Iterable):
            raise TypeError(f"cluster {label!r} is {members!r}. Give a list of items for each cluster.")
        found.ids.extend(members.tolist() if isinstance(members, np.ndarray) else members)
        found.labels.extend([label] * (len(found.ids) - len(found.labels)))
    return found


class Pairs(NamedTuple):
    """Pairs of items that match, or that are judged. `from_pairs` makes it."""

    sources: Any
    targets: Any
    same: Any = None


def from_pairs(pairs: Any, same: Any = None) -> Pairs:
    """A clustering from pairs of items that match: their connected components.

    `pairs` is any rows of two items, such as a list of tuples, an array, a table or a pandas MultiIndex.
    An item in no pair is a singleton. Against a sequence of labels, the items are positions in it.
    With `same`, an answer for each pair, they are judged pairs, and only those are scored.

    >>> import clusterscore as cs
    >>> cs.evaluate(cs.from_pairs([(0, 1), (1, 2)]), ["a", "a", "a", "b"])["ari"]
    1.0
    >>> judged = cs.from_pairs([(0, 1), (1, 2)], same=[True, False])
    >>> cs.evaluate(judged, ["a", "a", "a", "b"])["pairwise_precision"]
    0.5
    """
    pairs = collected(pairs)
    if is_pandas(pairs, "DataFrame"):
        pairs = pairs.reset_index(drop=True)
    if is_table(pairs):
        ends = as_table(pairs).columns
    elif isinstance(pairs, np.ndarray) and pairs.ndim == 2:
        ends = list(pairs.T)
    else:
        rows = list(pairs)
        for position, row in enumerate(rows):
            if isinstance(row, str | bytes) or not isinstance(row, Collection) or len(row) != 2:
                raise ValueError(f"the pairs, position {position}: {row!r} is not two items.")
        ends = [[source for source, _ in rows], [target for _, target in rows]]
    if len(ends) != 2:
        raise ValueError(f"the pairs have {len(ends)} columns. Give the two that hold the items.")
    return Pairs(ends[0], ends[1], same)


class Described(NamedTuple):
    """One clustering: a file, a table, pairs, or labels with any ids."""

    name: str
    path: Path | None = None
    labels: Any = None
    ids: Any = None
    ordered: bool = True
    table: Table | None = None
    is_pairs: bool = False


class Clusterings(NamedTuple):
    """Clusterings of the same items, as the native module takes them."""

    described: list[Described]
    # Names for the items, where all sides are paired by position.
    names: Any
    notes: list[str]
    reader: Reader
    reading: _native.ReadOptions | None = None

    def labels_of(self, index: int) -> Originals:
        """What gives back the labels of one clustering."""
        # A lone table holds both sides.
        return Originals([one.labels for one in self.described[index : index + 1]], self.reader)

    def ids(self) -> Originals:
        """What gives back the item ids."""
        ends = [end for one in self.described if one.is_pairs and one.table for end in one.table.columns[:2]]
        return Originals([*(one.ids for one in self.described), *ends, self.names], self.reader)


def is_path(value: object) -> TypeGuard[Path]:
    return isinstance(value, str | os.PathLike)


def has_ids(labels: Labels) -> bool:
    """Whether pairing needs more than position."""
    return isinstance(labels, Mapping | Clusters | Indexed | Pairs) or is_path(labels) or is_wide(labels)


def repeatable(values: Any) -> Any:
    """The values in a form that can be read twice and by row, as an iterator or a view of a dict cannot."""
    values = collected(values)
    if is_wide(values):
        return as_table(values)
    return list(values) if isinstance(values, Iterator | KeysView | ValuesView) else values


def has_index(values: object) -> bool:
    return is_pandas(values, "Series", "DataFrame")


def index_ids(values: Any) -> Any:
    """A pandas index, unless it only counts the rows."""
    if not has_index(values):
        return None
    index = values.index
    return None if is_pandas(index, "RangeIndex") and index.start == 0 and index.step == 1 else index


def in_one_order(named: Sequence[tuple[str, Any]]) -> tuple[list[Any], list[str]]:
    """Puts pandas objects in the order of the first one's index, and notes where that was needed."""
    values = [value for _, value in named]
    notes = []
    indexed = [at for at, value in enumerate(values) if has_index(value)]
    for at in indexed[1:]:
        first, ours = named[indexed[0]]
        name, theirs = named[at]
        if ours.index.equals(theirs.index):
            continue
        if (
            len(ours) != len(theirs)
            and is_pandas(ours.index, "RangeIndex")
            and is_pandas(theirs.index, "RangeIndex")
        ):
            raise ValueError(
                f"lengths differ: {first} has {len(ours):,} items and {name} has {len(theirs):,}. Give one "
                "label for every item, or join by index with `.to_dict()`."
            )
        unique = len(ours) == len(theirs) and ours.index.is_unique and theirs.index.is_unique
        rows = theirs.index.get_indexer(ours.index) if unique else np.array([-1])
        if (rows < 0).any():
            raise ValueError(
                f"{first} and {name} have different indexes, so it is ambiguous how their rows pair up. "
                "Pass `.to_numpy()` to pair them by position. To join them by index, pass `.to_dict()`, or "
                "say with `missing` what becomes of the items that only one has."
            )
        values[at] = theirs.iloc[rows]
        notes.append(
            f"The index of {name} is in another order than that of {first}, so they are aligned by it."
        )
    return values, notes


def by_index(values: Sequence[Labels]) -> list[Labels]:
    """Joins Series as dicts are joined, if their indexes name different items."""
    series = [one for one in values if is_pandas(one, "Series")]
    # Two indexes that only count the rows may have been reset, and so name nothing.
    if all(index_ids(one) is None for one in series) or not all(one.index.is_unique for one in series):
        return list(values)
    first = series[0].index
    if all(len(one) == len(first) and one.index.isin(first).all() for one in series[1:]):
        return list(values)
    return [Indexed(one.index, one) if is_pandas(one, "Series") else one for one in values]


def _has_sets(labels: Any) -> bool:
    holds_objects = isinstance(labels, list | tuple) or getattr(labels, "dtype", None) == np.dtype(object)
    return holds_objects and any(issubclass(kind, Set) for kind in set(map(type, labels)))


def _memberships(ids: Iterable[Any], labels: Iterable[Any]) -> tuple[list[Any], list[Any]]:
    """A row for each label of each item. An item with an empty set has no label."""
    all_ids: list[Any] = []
    all_labels: list[Any] = []
    for item, label in zip(ids, labels, strict=True):
        several: Collection[Any] = (label or (None,)) if isinstance(label, Set) else (label,)
        all_labels.extend(several)
        all_ids.extend([item] * len(several))
    return all_ids, all_labels


def _describe(name: str, labels: Labels, index: Any) -> Described:
    """`index` holds the ids of a pandas object that is joined by them."""
    if is_path(labels):
        return Described(name, path=labels)
    if isinstance(labels, Table):
        return Described(name, table=labels)
    if isinstance(labels, Pairs):
        columns = [column for column in labels if column is not None]
        return Described(name, table=Table([], columns), is_pairs=True)
    if isinstance(labels, Clusters | Indexed):
        return Described(name, None, labels.labels, labels.ids, False)
    ids = index
    ordered = True
    if isinstance(labels, Mapping):
        ids = list(labels)
        labels = list(labels.values())
        ordered = False
    elif index is not None and not index.is_unique:
        raise ValueError(f"the index of {name} has a duplicate id, so it cannot be joined. Make it unique.")
    if not is_pandas(labels, "DataFrame") and _has_sets(labels):
        ids, labels = _memberships(range(len(labels)) if ids is None else ids, labels)
        ordered = False
    return Described(name, None, labels, ids, ordered)


def _check_lengths(named: Sequence[tuple[str, Labels]]) -> None:
    """Sets of labels are joined by row number, which would take a short list for missing labels."""
    sized = [
        (name, len(labels)) for name, labels in named if hasattr(labels, "__len__") and not has_ids(labels)
    ]
    for name, items in sized[1:]:
        if items != sized[0][1]:
            raise ValueError(
                f"lengths differ: {sized[0][0]} has {sized[0][1]:,} items and {name} has {items:,}. "
                "Give a label, or a set of labels, for every item. For lists of each cluster's items use "
                "`clusterscore.from_clusters`."
            )


def _is_communities(labels: Labels) -> bool:
    """Whether it is a list of disjoint sets. As sets of labels, they would put no two items together."""
    if not (isinstance(labels, list | tuple) and labels and all(isinstance(one, Set) for one in labels)):
        return False
    return len(labels) < sum(map(len, labels)) == len(set().union(*labels))


def _with_communities(named: Sequence[tuple[str, Labels]]) -> list[tuple[str, Labels]]:
    """Reads lists of disjoint sets as clusters, unless they pair up with another side's labels one to one."""
    others = [labels for _, labels in named if not (has_ids(labels) or _is_communities(labels))]
    lengths = {len(labels) for labels in others if hasattr(labels, "__len__")}
    return [
        (name, from_clusters(labels) if _is_communities(labels) and len(labels) not in lengths else labels)
        for name, labels in named
    ]


def _with_tables(named: Sequence[tuple[str, Labels]], reading: Iterable[str]) -> list[tuple[str, Labels]]:
    """With keywords about reading, even a frame of one column is a table."""
    named = [(name, as_table(labels) if is_table(labels) else labels) for name, labels in named]
    sides = {"truth": named[:1], "pred": named[1:] or named}
    for keyword in reading:
        concerned = sides.get(keyword.partition("_")[0], named)
        kinds = (Table, Pairs) if keyword == "tables" else Table
        if not any(is_path(labels) or isinstance(labels, kinds) for _, labels in concerned):
            raise TypeError(f"`{keyword}` says how to read a file or a table, and applies to none here.")
    return named


def sides(truth: Labels, pred: Labels | None) -> list[tuple[str, Labels]]:
    """The two sides, or the one table that holds both."""
    if pred is not None:
        return [(TRUTH, truth), (PREDICTION, pred)]
    if not (is_path(truth) or is_wide(truth)):
        raise TypeError("there is no prediction. Give one after the truth, or a table that holds both.")
    return [("the table", truth)]


def clusterings(
    named: Sequence[tuple[str, Labels]],
    notes: Sequence[str] = (),
    with_names: bool = False,
    reading: Reading | None = None,
    may_differ: bool = False,
) -> Clusterings:
    """Describes clusterings of the same items. `with_names` takes the items' names from a pandas index.

    With `may_differ`, Series need not list the same items.
    """
    if may_differ:
        joined = by_index([labels for _, labels in named])
        named = [(name, labels) for (name, _), labels in zip(named, joined, strict=True)]
    named = _with_communities([(name, repeatable(labels)) for name, labels in named])
    options = None
    if reading:
        options = read_options(reading)
        named = _with_tables(named, reading)
    values, order_notes = in_one_order(named)
    _check_lengths(named)
    any_keyed = any(isinstance(labels, Mapping | Clusters | Indexed | Pairs) for labels in values)
    joined_by_id = any(map(has_ids, values))
    # Against a dict, even an index that only counts the rows holds ids.
    indexes = [labels.index if any_keyed and has_index(labels) else index_ids(labels) for labels in values]
    described = [
        _describe(name, labels, index if joined_by_id else None)
        for (name, _), labels, index in zip(named, values, indexes, strict=True)
    ]
    names = None
    if with_names and not joined_by_id:
        names = next((ids for ids in indexes if ids is not None and ids.is_unique and None not in ids), None)
    return Clusterings(described, names, [*notes, *order_notes], Reader(), options)
