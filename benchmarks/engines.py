"""Spark and Dask."""

import importlib.util
import shutil
from unittest import mock

import clusterscore.dask
import dask.dataframe
import polars as pl
from clusterscore import _native
from timing import fastest, group, row
from workloads import faces


@group
def engines(folder):
    """Spark and Dask in local mode, on Parquet: 25M rows in 20M cells."""
    truth, pred = faces(25_000_000, 400_000, shuffled=True)
    pred = pred * 1000 + pl.int_range(len(pred), eager=True).shuffle(0).to_numpy() % 170
    path = folder / "table.parquet"
    pl.DataFrame({"truth": truth, "pred": pred}).write_parquet(path, row_group_size=1 << 20)
    cells = pl.scan_parquet(path).unique().select(pl.len()).collect().item()

    def timed(name, evaluate, frame, bare):
        theirs = fastest(bare, 20)
        with mock.patch.object(_native, "evaluate_summary", wraps=_native.evaluate_summary) as summary:
            time = fastest(lambda: evaluate(frame))
        rows = len(summary.call_args.args[1])
        remark = f"{cells / 1e6:.1f}M cells; the driver gets {rows:,} rows, {rows * 48 / 1e3:,.0f} kB"
        row(name, time, "its bare group-by", theirs, remark=remark)

    frame = dask.dataframe.read_parquet(path, split_row_groups=4)
    timed(
        "Dask",
        clusterscore.dask.evaluate,
        frame,
        lambda: len(frame.groupby(["truth", "pred"]).size(split_out=6)),
    )
    if shutil.which("java") and importlib.util.find_spec("pyspark"):
        from clusterscore.spark import evaluate
        from pyspark.sql import SparkSession

        settings = {
            "driver.memory": "8g",
            "driver.host": "127.0.0.1",
            "ui.enabled": "false",
            "ui.showConsoleProgress": "false",
        }
        builder = SparkSession.builder.config(map={f"spark.{key}": value for key, value in settings.items()})
        with builder.master("local[*]").getOrCreate() as spark:
            table = spark.read.parquet(str(path))
            timed("Spark", evaluate, table, lambda: table.groupBy("truth", "pred").count().count())
