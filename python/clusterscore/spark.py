"""Scoring a PySpark DataFrame. Install it with the extra ``clusterscore[spark]``."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any

from pyspark.sql import Window, types
from pyspark.sql import functions as sql

from . import _engines
from ._engines import COUNT, KIND, MAX_CELLS, SIDES, SUMS, Counts, Fate, Spellings
from ._options import Scoring
from ._results import Scores

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["evaluate"]


def _column(frame: Any, name: str) -> Any:
    """A column by its literal name, with NaN as null."""
    if name not in frame.columns:
        raise _engines.no_column(name, frame.columns)
    column, kind = frame["`" + name.replace("`", "``") + "`"], frame.schema[name].dataType
    if isinstance(kind, types.ArrayType | types.MapType):
        raise ValueError(f"column {name!r}: labels not one-dimensional. Give one label for each item.")
    if isinstance(kind, types.FloatType | types.DoubleType):
        column = sql.when(~sql.isnan(column), column)
    return column


def _is(cells: Any, side: str, spellings: Spellings) -> Any:
    """Whether the label is one of these."""
    label, kind = sql.col(side), cells.schema[side].dataType
    if isinstance(kind, types.StringType):
        return sql.coalesce(label.rlike(rf"^(?:{spellings.pattern})\z"), sql.lit(False))
    if isinstance(kind, types.NumericType) and spellings.numbers:
        return sql.coalesce(label.isin(spellings.numbers), sql.lit(False))
    return sql.lit(False)


def _least_integer(cells: Any, side: str) -> Any:
    label = sql.col(side)
    if not isinstance(cells.schema[side].dataType, types.NumericType):
        return sql.min(sql.lit(None).cast("long"))
    return sql.min(sql.when((label < -1) & (label % 1 == 0), label))


def _by_id(frame: Any, side: int, label: str, id_column: str) -> Any:
    rows = frame.select(_column(frame, id_column).alias("id"), _column(frame, label).alias(SIDES[side]))
    odd = rows.groupBy("id").count().where(sql.col("id").isNull() | (sql.col("count") > 1)).take(1)
    if odd:
        raise _engines.bad_ids(side, odd[0]["id"])
    return rows


def _id_text(rows: Any) -> Any:
    """The ids as text, in which a whole number is an integer whatever its type."""
    ids = sql.col("id")
    kind = rows.schema["id"].dataType
    if isinstance(kind, types.DecimalType):
        fraction = sql.regexp_replace(ids.cast("string"), r"(\.\d*[1-9])0+$", "$1")
        return sql.when(ids % 1 == 0, ids.cast("decimal(38, 0)").cast("string")).otherwise(fraction)
    if isinstance(kind, types.FloatType | types.DoubleType):
        is_whole = (ids % 1 == 0) & (sql.abs(ids) < 2.0**63)
        return sql.when(is_whole, ids.cast("long").cast("string")).otherwise(
            ids.cast("double").cast("string")
        )
    return ids.cast("string")


def _joined(truth: Any, pred: Any) -> Any:
    if truth.schema["id"].dataType != pred.schema["id"].dataType:
        # Ids are text: Spark would compare "007" with 7 as numbers.
        truth, pred = (rows.withColumn("id", _id_text(rows)) for rows in (truth, pred))
    truth, pred = truth.withColumn("in_truth", sql.lit(1)), pred.withColumn("in_pred", sql.lit(1))
    return truth.join(pred, "id", "full").withColumn("joined", sql.col("in_truth") * sql.col("in_pred"))


class _Cells:
    def __init__(self, rows: Any) -> None:
        self._rows = rows
        sums = [sql.count("*").alias(COUNT)]
        if COUNT in rows.columns:
            count = sql.col(COUNT)
            sound = sql.coalesce((count >= 0) & (count % 1 == 0) & (count <= 2**53), sql.lit(False))
            whole = sql.sum(sql.when(sound, count).cast("long")).alias(COUNT)
            sums = [whole, sql.max(sql.when(~sound, sql.struct(count))).alias("unsound")]
        if "joined" in rows.columns:
            sums.append(sql.max("joined").alias("joined"))
        # Every later step reads these, and a lost task only computes its own part again.
        self.cells = rows.groupBy(*SIDES).agg(*sums).persist()

    def census(self, tests: Sequence[Sequence[Spellings]]) -> Counts:
        conditions = [
            [sql.lit(True), sql.col(side).isNull(), *(_is(self.cells, side, test) for test in its)]
            for side, its in zip(SIDES, tests, strict=True)
        ]
        sums = [sql.sum(sql.when(condition, sql.col(COUNT))) for side in conditions for condition in side]
        checks = [sql.max(name).alias(name) for name in ("unsound", "joined") if name in self.cells.columns]
        row = self.cells.agg(sql.count("*"), _least_integer(self.cells, SIDES[1]), *sums, *checks).first()
        found = row.asDict()
        if found.get("unsound") is not None:
            raise _engines.bad_count(found["unsound"][0])
        if row[0] and found.get("joined", 1) is None:
            raise _engines.no_common_id()
        return Counts.of(row[0], row[1], [count or 0 for count in row[2 : 2 + len(sums)]], tests)

    def unlabelled(self, side: int) -> list[Any]:
        if "id" not in self._rows.columns:
            return []
        return [row["id"] for row in self._rows.where(sql.col(SIDES[side]).isNull()).take(3)]

    def collect(self) -> tuple[Any, Any, Any]:
        rows = self.cells.select(*SIDES, COUNT).collect()
        truth, pred, counts = (
            [bytes(row[at]) if isinstance(row[at], bytearray) else row[at] for row in rows] for at in range(3)
        )
        return truth, pred, counts

    def kinds(self, fates: Sequence[Fate], noise: Sequence[Spellings]) -> list[list[int]]:
        def has_fate(side: int, fate: str) -> Any:
            tests = (sql.col(SIDES[side]).isNull(), _is(self.cells, SIDES[side], noise[side]))
            met = (test for test, its in zip(tests, fates[side], strict=True) if its == fate)
            return reduce(lambda any_so_far, test: any_so_far | test, met, sql.lit(False))

        items, loose = sql.col(COUNT), [has_fate(side, "singletons") for side in range(2)]
        cells = self.cells.where((items > 0) & ~has_fate(0, "drop") & ~has_fate(1, "drop")).withColumns(
            {
                "count": sql.when(loose[0] | loose[1], 1).otherwise(items),
                "cells": sql.when(loose[0] | loose[1], items).otherwise(1),
            }
        )
        for at, side in enumerate(SIDES):
            # Loose items are in no group, so they are spread over the tasks by their other label.
            group = Window.partitionBy(side, sql.when(loose[at], sql.col(SIDES[1 - at]))).orderBy(
                sql.desc("count")
            )
            size = sql.sum(items).over(
                group.rowsBetween(Window.unboundedPreceding, Window.unboundedFollowing)
            )
            majority = sql.when(loose[at], items).when(sql.row_number().over(group) == 1, sql.col("count"))
            cells = cells.withColumns(
                {
                    f"{side}_size": sql.when(loose[at], 1).otherwise(size),
                    f"{side}_majority": majority.otherwise(0),
                }
            )
        return [list(row) for row in cells.groupBy(*KIND).agg(*map(sql.sum, SUMS)).collect()]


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
    """Score the column `pred` against the column `truth`. Spark groups, and the driver gets only a histogram.

    Args:
        pred_frame: A second frame that holds `pred`, joined to the first by `id_column`.
        id_column: The item ids, which must be unique.
        count_column: How many items each row stands for.
        max_cells: The most cells to collect, for the metrics and options that need them all.
        scoring: The keyword arguments of `clusterscore.evaluate`.
    """
    _engines.check_frames(pred_frame, id_column, count_column)
    if pred_frame is not None and id_column is not None:
        rows = _joined(_by_id(frame, 0, truth, id_column), _by_id(pred_frame, 1, pred, id_column))
    else:
        if id_column is not None:
            _by_id(frame, 0, truth, id_column)
        names = {SIDES[0]: truth, SIDES[1]: pred, "id": id_column, COUNT: count_column}
        rows = frame.select(
            *(_column(frame, name).alias(alias) for alias, name in names.items() if name is not None)
        )
    cells = _Cells(rows)
    try:
        return _engines.evaluate(cells, max_cells, scoring)
    finally:
        cells.cells.unpersist()
