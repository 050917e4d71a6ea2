"""Scoring a Dask DataFrame. Install it with the extra ``clusterscore[dask]``."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from . import _engines
from ._engines import COUNT, KIND, MAX_CELLS, SIDES, SUMS, Counts, Fate, Spellings
from ._options import Scoring
from ._results import Scores

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["evaluate"]


def _plain(column: Any) -> Any:
    """A type that every partition hashes alike, and that stays exact when a join adds missing values."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.astype(object).where(column.notna(), None)
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biu":
        return column.astype("UInt64" if column.dtype == np.uint64 else "Int64")
    # Adding 0 makes -0.0 hash as 0.0 does.
    return column + 0.0 if column.dtype.kind == "f" else column


def _renamed(part: Any, names: dict[str, str]) -> Any:
    return pd.DataFrame({alias: _plain(part[name]) for alias, name in names.items()}).reset_index(drop=True)


def _select(frame: Any, names: dict[str, str | None]) -> Any:
    wanted = {alias: name for alias, name in names.items() if name is not None}
    for name in wanted.values():
        if name not in frame.columns:
            raise _engines.no_column(name, frame.columns)
    return frame[list(dict.fromkeys(wanted.values()))].map_partitions(_renamed, wanted, clear_divisions=True)


def _first(frame: Any, rows: int) -> Any:
    return frame.map_partitions(lambda part: part.head(rows), meta=frame._meta).compute().head(rows)


def _by_id(rows: Any, side: int) -> Any:
    rows = rows.shuffle("id")
    odd = _first(rows.map_partitions(lambda part: part[part["id"].isna() | part["id"].duplicated()]), 1)["id"]
    if len(odd):
        raise _engines.bad_ids(side, None if odd.isna().any() else odd.tolist()[0])
    return rows


def _id_text(value: Any) -> str:
    """A whole number is an integer, whatever its type."""
    if not isinstance(value, float | Decimal):
        return str(value)
    if math.isfinite(value) and value == int(value):
        return str(int(value))
    return str(value).rstrip("0") if isinstance(value, Decimal) and "E" not in str(value) else str(value)


def _with_text_ids(part: Any) -> Any:
    ids = part["id"]
    if ids.dtype.kind not in "iu" and not isinstance(ids.dtype, pd.StringDtype):
        ids = ids.astype(object).map(_id_text, na_action="ignore")
    return part.assign(id=ids.astype("string"))


def _joined(truth: Any, pred: Any) -> Any:
    if truth["id"].dtype != pred["id"].dtype:
        truth, pred = (rows.map_partitions(_with_text_ids) for rows in (truth, pred))
    rows = _by_id(truth, 0).assign(in_truth=1).merge(_by_id(pred, 1).assign(in_pred=1), on="id", how="outer")
    return rows.assign(joined=(rows["in_truth"].notnull() & rows["in_pred"].notnull()).astype("int64"))


def _grouped(part: Any) -> Any:
    sums = part.assign(**{name: 1 for name in (COUNT, "joined") if name not in part})
    # Dask learns the types by calling this on made-up rows, which have missing counts.
    sums = sums.assign(**{COUNT: pd.to_numeric(sums[COUNT], errors="coerce").fillna(0).astype("int64")})
    return sums.groupby(list(SIDES), dropna=False, sort=False)[[COUNT, "joined"]].sum().reset_index()


def _unsound_counts(part: Any) -> Any:
    counts = pd.to_numeric(part[COUNT], errors="coerce").astype("float64")
    return part[~((counts >= 0) & (counts % 1 == 0) & (counts <= 2**53))]


def _is(labels: Any, spellings: Spellings) -> Any:
    """Whether each label is one of these."""
    if labels.dtype.kind in "iuf":
        return labels.isin(spellings.numbers).to_numpy(dtype=bool)
    pattern = re.compile(spellings.pattern)
    if isinstance(labels.dtype, pd.StringDtype):
        return labels.str.fullmatch(f"(?:{pattern.pattern})", na=False).to_numpy(dtype=bool)
    texts = [label for label in labels.unique() if isinstance(label, str) and pattern.fullmatch(label)]
    return labels.isin([*spellings.numbers, *texts] if labels.dtype == object else texts).to_numpy(dtype=bool)


def _least_integer(labels: Any) -> int:
    """The least label that is a whole number below -1; 0 if there is none."""
    if labels.dtype == object:
        labels = pd.Series([label for label in labels.unique() if isinstance(label, Real)], dtype="float64")
    if labels.dtype.kind not in "if":
        return 0
    low = labels[(labels < -1).fillna(False) & (labels % 1 == 0).fillna(False)]
    return int(max(low.min(), -(2**63))) if len(low) else 0


def _census(part: Any, tests: Sequence[Sequence[Spellings]]) -> Any:
    items = part[COUNT].to_numpy()
    conditions = [
        condition
        for side, its in zip(SIDES, tests, strict=True)
        for condition in (items > 0, part[side].isna(), *(_is(part[side], test) for test in its))
    ]
    sums = [items[condition].sum() for condition in conditions]
    return pd.DataFrame(
        [[_least_integer(part[SIDES[1]]), len(part), part["joined"].sum(), *sums]], dtype="int64"
    )


def _with_rules(part: Any, fates: Sequence[Fate], spellings: Sequence[Spellings]) -> Any:
    def has_fate(side: int, fate: str) -> Any:
        labels, (missing, noise) = part[SIDES[side]], fates[side]
        return (labels.isna().to_numpy() & (missing == fate)) | (
            _is(labels, spellings[side]) & (noise == fate)
        )

    loose, items = [has_fate(side, "singletons") for side in range(2)], part[COUNT].to_numpy()
    either = loose[0] | loose[1]
    part = part.assign(count=np.where(either, 1, items), cells=np.where(either, items, 1))
    part = part.assign(truth_loose=loose[0], pred_loose=loose[1])
    return part[(items > 0) & ~has_fate(0, "drop") & ~has_fate(1, "drop")]


def _with_sizes(part: Any, side: str) -> Any:
    part = part.sort_values("count", ascending=False)
    loose, groups = part[f"{side}_loose"], part.groupby(side, dropna=False, sort=False)
    size = np.where(loose, 1, groups[COUNT].transform("sum"))
    majority = np.where(loose, part[COUNT], np.where(groups.cumcount() == 0, part["count"], 0))
    return part.assign(**{f"{side}_size": size.astype("int64"), f"{side}_majority": majority.astype("int64")})


def _histogram(part: Any) -> Any:
    return part.groupby(list(KIND), sort=False)[list(SUMS)].sum().reset_index()


class _Cells:
    def __init__(self, rows: Any) -> None:
        self._rows = rows
        if COUNT in rows.columns:
            unsound = _first(rows.map_partitions(_unsound_counts), 1)[COUNT]
            if len(unsound):
                raise _engines.bad_count(unsound.tolist()[0])
        # Each class ends up in one partition, which `kinds` relies on.
        self._cells = rows.map_partitions(_grouped).shuffle(SIDES[0]).map_partitions(_grouped).persist()

    def census(self, tests: Sequence[Sequence[Spellings]]) -> Counts:
        parts = self._cells.map_partitions(partial(_census, tests=tests), clear_divisions=True).compute()
        cells, joined, *items = parts.iloc[:, 1:].sum().tolist()
        if cells and not joined:
            raise _engines.no_common_id()
        return Counts.of(cells, parts[0].min() or None, items, tests)

    def unlabelled(self, side: int) -> list[Any]:
        if "id" not in self._rows.columns:
            return []
        return list(_first(self._rows[self._rows[SIDES[side]].isna()], 3)["id"].tolist())

    def collect(self) -> tuple[Any, Any, Any]:
        cells = self._cells.compute()
        return cells[SIDES[0]], cells[SIDES[1]], cells[COUNT]

    def kinds(self, fates: Sequence[Fate], noise: Sequence[Spellings]) -> list[list[int]]:
        cells = self._cells.map_partitions(partial(_with_rules, fates=fates, spellings=noise)).map_partitions(
            _with_sizes, SIDES[0]
        )
        cells = cells.shuffle(SIDES[1]).map_partitions(_with_sizes, SIDES[1]).map_partitions(_histogram)
        summed = cells.groupby(list(KIND))[list(SUMS)].sum(split_out=1).reset_index().compute()
        return list(summed[[*KIND, *SUMS]].to_numpy().tolist())


def evaluate(
    frame: Any,
    truth: str = "truth",
    pred: str = "pred",
    *,
    pred_frame: Any = None,
    id_column: str | None = None,
    count_column: str | None = None,
    max_cells: int = MAX_CELLS,
    **scoring: Unpack[Scoring],
) -> Scores:
    """Score the column `pred` against the column `truth`. The arguments are those of `spark.evaluate`.

    >>> import dask.dataframe
    >>> rows = pd.DataFrame({"person": ["ann", "ann", "bob", "bob"], "cluster": [1, 1, 1, 2]})
    >>> evaluate(dask.dataframe.from_pandas(rows, npartitions=2), "person", "cluster")["pairwise_f"]
    0.4
    """
    _engines.check_frames(pred_frame, id_column, count_column)
    if pred_frame is not None:
        both = ((frame, SIDES[0], truth), (pred_frame, SIDES[1], pred))
        rows = _joined(*(_select(source, {side: label, "id": id_column}) for source, side, label in both))
    else:
        rows = _select(frame, {SIDES[0]: truth, SIDES[1]: pred, "id": id_column, COUNT: count_column})
        if id_column is not None:
            _by_id(rows[["id"]], 0)
    return _engines.evaluate(_Cells(rows), max_cells, scoring)
