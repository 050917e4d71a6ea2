"""Converting whatever holds points into the forms that the native module reads in place."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._inputs import Path, index_ids, is_path
from ._reader import Reader, from_tensor, is_pandas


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
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    return Sparse(rows.indptr, rows.indices, dense(rows.data, "cosine"), rows.shape[1])


def matrix(points: Any, distance: str, by_id: bool = False, notes: list[str] | None = None) -> Matrix:
    """With `by_id`, a frame's ids go with its points.

    As in a file, columns that are named like ids, labels or an index are not coordinates.
    """
    ids = index_ids(points) if by_id else None
    names = (
        () if distance == "precomputed" else getattr(points, "column_names", getattr(points, "columns", ()))
    )
    unused = [
        name for name in dict.fromkeys(names) if isinstance(name, str) and not _native.names_coordinate(name)
    ]
    if unused:
        if by_id:
            ids = next((points[name] for name in unused if _native.names_point_ids(name)), ids)
        points = points.drop(columns=unused) if is_pandas(points, "DataFrame") else points.drop(unused)
        if notes is not None:
            notes.append(f"These columns are not taken as coordinates: {', '.join(map(repr, unused))}.")
    return Matrix(_values(points, distance), ids, Reader())
