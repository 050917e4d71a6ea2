"""Converting whatever holds scored edges into the forms that the native module reads."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._inputs import Path, is_path
from ._points import Matrix, is_sparse
from ._reader import Reader, collected, column_names, from_tensor, is_array, is_array_like, is_table
from ._tables import Table


class NeighbourLists(NamedTuple):
    """N x k ids and scores; or without scores, an N x 2 x k array of both."""

    ids: NDArray[Any]
    scores: NDArray[Any] | None
    k: int


class TreeEdges(NamedTuple):
    """For each merge of a tree, a row of the truth on each side, and its height."""

    sources: NDArray[Any]
    targets: NDArray[Any]
    scores: NDArray[Any]


class SparseGraph(NamedTuple):
    """The entries of a sparse matrix, which may repeat."""

    rows: NDArray[Any]
    columns: NDArray[Any]
    values: NDArray[Any]
    shape: tuple[int, ...]


class EdgeTable(NamedTuple):
    """Columns, among which the native module picks as it would in a file."""

    table: Table
    reader: Reader


class NearestNeighbours(NamedTuple):
    """A graph that is yet to be built."""

    points: Matrix
    distance: str
    k: int


Graph = NeighbourLists | TreeEdges | SparseGraph | EdgeTable | NearestNeighbours | Path

_FORMS = (
    "Give (neighbours, scores) as two N x k arrays, (source, target, score) as three columns, a table or "
    "rows of those, a SciPy sparse graph or a linkage matrix."
)


def _table(columns: Any, names: Any = ()) -> Graph:
    return EdgeTable(Table(list(names), list(columns)), Reader())


def _wrong_type(values: object) -> TypeError:
    return TypeError(f"the graph has the type {type(values).__name__}. {_FORMS}")


def _array(values: Any) -> NDArray[Any]:
    if not is_array_like(values):
        raise _wrong_type(values)
    try:
        array = np.asarray(from_tensor(values))
    except ValueError:
        row = next(at for at, row in enumerate(values) if np.shape(row) != np.shape(values[0]))
        raise ValueError(
            f"the graph, row {row}: ragged row. Pad short lists of neighbours with -1."
        ) from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"the graph holds {array.dtype} where numbers are needed. {_FORMS}")
    if array.dtype.str[1:] not in ("i4", "i8", "u8", "f4", "f8"):
        array = array.astype(np.float64 if array.dtype.kind == "f" else np.int64)
    return np.ascontiguousarray(array)


def _is_matrix(values: Any) -> bool:
    if is_array(values):
        return len(np.shape(values)) == 2
    return is_array_like(values) and len(values) > 0 and np.ndim(values[0]) == 1


class _Fit(NamedTuple):
    """What speaks for one array as the neighbours and another as their scores, the strongest first."""

    are_whole: bool
    are_integers: bool
    are_rows: bool
    scores_are_sorted: bool
    are_distinct: bool
    # faiss gives int64 neighbours, and from a binary index int32 distances.
    are_wider: bool


def _fit(ids: NDArray[Any], scores: NDArray[Any]) -> _Fit:
    items = len(ids)
    sample = slice(None, None, items // 1000 + 1)
    ids = ids[sample]
    scores = scores[sample]
    is_padding = ids[:, 1:] == -1
    rising = (scores[:, 1:] >= scores[:, :-1]) | is_padding
    falling = (scores[:, 1:] <= scores[:, :-1]) | is_padding
    sorted_ids = np.sort(ids)
    return _Fit(
        are_whole=bool((ids == np.round(ids)).all()),
        are_integers=ids.dtype.kind != "f",
        are_rows=bool(((ids >= -1) & (ids < items)).all()),
        scores_are_sorted=bool(rising.all() or falling.all()),
        are_distinct=not ((sorted_ids[:, 1:] == sorted_ids[:, :-1]) & (sorted_ids[:, 1:] != -1)).any(),
        are_wider=ids.itemsize > scores.itemsize,
    )


def _lists(first: Any, second: Any) -> Graph:
    ids, scores = _array(first), _array(second)
    if ids.ndim != 2 or ids.shape != scores.shape:
        raise ValueError(
            f"the neighbours and their scores have the shapes {ids.shape} and {scores.shape}. {_FORMS}"
        )
    # faiss and scikit-learn return the scores first.
    if _fit(scores, ids) > _fit(ids, scores):
        ids, scores = scores, ids
    return NeighbourLists(ids, scores, ids.shape[1])


def _linkage(merges: NDArray[Any], items: int | None) -> Graph:
    """An edge between a leaf of each side of every merge."""
    leaves = len(merges) + 1
    children = np.nan_to_num(merges[:, :2], nan=-1).astype(np.int64)
    unsound = (
        (children != merges[:, :2]) | (children < 0) | (children >= leaves + np.arange(len(merges))[:, None])
    )
    if unsound.any():
        raise ValueError(
            f"the graph, row {unsound.any(axis=1).argmax()}: this is no row of a linkage matrix. {_FORMS}"
        )
    if items not in (None, leaves):
        raise ValueError(f"lengths differ: the linkage has {leaves:,} items and the truth has {items:,}.")
    leaf = np.concatenate([np.arange(leaves), children[:, 0]])
    while leaf.max() >= leaves:
        leaf = leaf[leaf]
    heights = merges[:, 2]
    if (np.diff(heights) < 0).any():
        # A merge cannot come before those below it, as in SciPy's fcluster.
        highest = [-np.inf] * leaves
        for (left, right), height in zip(children.tolist(), heights.tolist(), strict=True):
            highest.append(max(height, highest[left], highest[right]))
        heights = np.array(highest[leaves:])
    return TreeEdges(leaf[children[:, 0]], leaf[children[:, 1]], _array(heights))


def graph(edges: Any, items: int | None) -> Graph:
    """`items` is the length of the truth, where that is known before it is read."""
    if is_path(edges):
        return edges
    if is_sparse(edges):
        entries = edges.tocoo(copy=False)
        return SparseGraph(_array(entries.row), _array(entries.col), _array(entries.data), edges.shape)
    edges = collected(edges)
    if is_table(edges):
        names = column_names(edges)
        return _table([edges[name] for name in names], map(str, names) if isinstance(names[0], str) else ())
    if isinstance(edges, tuple | list) and len(edges) == 2 and _is_matrix(edges[0]):
        return _lists(*edges)
    if isinstance(edges, tuple) and len(edges) == 3 and not isinstance(edges[0], tuple):
        return _table(edges)
    if not is_array(edges):
        if not isinstance(edges, Iterable):
            raise _wrong_type(edges)
        rows = list(edges)
        if not rows or len(rows[0]) == 3 or len(rows[0]) not in (2, 4):
            odd = next((at for at, row in enumerate(rows) if len(row) != 3), None)
            if odd is not None:
                raise ValueError(f"the edges, row {odd}: ragged row. Give a source, a target and a score.")
            return _table([row[column] for row in rows] for column in range(3))
        edges = rows
    array = _array(edges)
    if array.ndim == 3 and array.shape[1] == 2:
        return NeighbourLists(array, None, array.shape[2])
    if array.shape[1:] == (4,):
        return _linkage(array, items)
    if array.shape[1:] == (3,):
        return _table(array.T)
    raise ValueError(f"the graph has the shape {array.shape}. {_FORMS}")
