"""Converting whatever holds points into the forms that the native module reads in place."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._frames import point_columns
from ._inputs import TRUTH, Path, in_one_order, index_ids, is_path
from ._reader import Reader, collected, column_names, from_tensor, is_array_like, is_pandas, is_table
from ._tables import is_anndata


class Dense(NamedTuple):
    array: NDArray[Any]
    dim: int


class Sparse(NamedTuple):
    """The parts of a CSR matrix."""

    starts: NDArray[Any]
    columns: NDArray[Any]
    values: NDArray[Any]
    dim: int


class Matrix(NamedTuple):
    """Points as the native module takes them."""

    values: Dense | Sparse | Path
    ids: Any
    # The names of the coordinates, if they are the columns of a frame.
    names: list[str]
    reader: Reader


def is_sparse(values: object) -> bool:
    return hasattr(values, "tocsr")


def _refuse_ragged(rows: Any) -> None:
    lengths = [len(row) if hasattr(row, "__len__") else 1 for row in rows]
    for at, length in enumerate(lengths):
        if length != lengths[0]:
            raise ValueError(
                f"the points, row {at}: ragged row: its length is {length} where the first has {lengths[0]}. "
                "Give every point the same length."
            )


def dense(points: Any, distance: str = "euclidean") -> NDArray[Any]:
    """A row-major array of float32 or float64. Points that are one already are not copied."""
    if is_pandas(points, "DataFrame") and not all(isinstance(kind, np.dtype) for kind in points.dtypes):
        points = points.to_numpy(dtype=object, na_value=np.nan)
    if isinstance(points, np.ma.MaskedArray):
        points = np.where(np.ma.getmaskarray(points), np.nan, points.data)
    if not is_array_like(points):
        raise TypeError(
            f"the points have the type {type(points).__name__}. Give an array, a data frame, a tensor, "
            "a sparse matrix or a path."
        )
    if isinstance(points, list | tuple):
        _refuse_ragged(points)
    array = np.asarray(from_tensor(points))
    if array.dtype == object and array.ndim == 1 and len(array) and np.ndim(array[0]) == 1:
        return dense(list(array), distance)
    if array.ndim == 1:
        array = array[:, None]
    if array.ndim != 2:
        raise ValueError(
            f"the points have the shape {array.shape}. Give one row of coordinates for each item."
        )
    if (
        array.dtype.kind in "iu"
        and array.itemsize == 8
        and array.size
        and distance not in ("cosine", "precomputed")
    ):
        # Nanosecond timestamps lose digits as floats, unless they are first moved to the origin.
        array = array.astype(np.uint64) - array.min(axis=0).astype(np.uint64)
    refusal = "the points must be real numbers{}. Leave out any column of ids, labels or text."
    if array.dtype.kind not in "biufO":
        raise TypeError(refusal.format(f", not {array.dtype}"))
    single = array.dtype.kind == "f" and array.itemsize <= 4
    try:
        return np.require(array, np.float32 if single else np.float64, ["C", "A"])
    except (TypeError, ValueError) as error:
        raise TypeError(refusal.format(f" ({error})")) from None


def _values(points: Any, distance: str) -> Dense | Sparse | Path:
    if is_path(points):
        return points
    if not is_sparse(points):
        array = dense(points, distance)
        return Dense(array, array.shape[1])
    rows = points.tocsr()
    return Sparse(rows.indptr, rows.indices, dense(rows.data, "cosine"), rows.shape[1])


def _of_anndata(data: Any, notes: list[str]) -> Any:
    advice = "For an embedding pass `adata.obsm[name]`, such as `adata.obsm['X_pca']`."
    if data.X is None:
        raise ValueError(f"the points are an AnnData with no `X`. {advice}")
    notes.append(f"The points are the `X` of the AnnData. {advice}")
    # A sparse matrix that is backed by a file has no other way to be read.
    return data.X.to_memory() if hasattr(data.X, "to_memory") else data.X


def row_index(points: Any) -> Any:
    """What `in_one_order` can align with the labels: for an AnnData, a frame of its `obs_names`."""
    return points.obs[[]] if is_anndata(points) else points


def in_order_of(truth: Any, points: Any) -> tuple[Any, list[str]]:
    """The points in the order of the truth's pandas index, if both have one, and notes on that."""
    index = row_index(points)
    (_, ordered), notes = in_one_order([(TRUTH, truth), ("the points", index)])
    if index is points:
        return ordered, notes
    return points if ordered is index else points[ordered.index], notes


def matrix(
    points: Any,
    distance: str,
    by_id: bool = False,
    notes: list[str] | None = None,
) -> Matrix:
    """With `by_id`, a frame's ids go with its points."""
    notes = [] if notes is None else notes
    points = collected(points)
    ids = index_ids(row_index(points))
    names: list[str] = []
    if is_anndata(points):
        points = _of_anndata(points, notes)
    elif is_table(points) and distance != "precomputed":
        points, id_column, unused = point_columns(points)
        names = list(map(str, column_names(points)))
        if id_column is not None:
            ids = id_column
        if unused:
            notes.append(f"These columns are not taken as coordinates: {', '.join(map(repr, unused))}.")
    return Matrix(_values(points, distance), ids if by_id else None, names, Reader())
