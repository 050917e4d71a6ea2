"""Spark in local mode and Dask with worker processes, against `evaluate`."""

import functools
import importlib.util
import os
import shutil
import sys

import clusterscore as cs
import clusterscore.dask
import dask.dataframe
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from dask.distributed import Client
from support import assert_close, noisy

TRUTH, PRED = noisy(1, 400, 30)[1], noisy(1, 400, 30)[0] + noisy(2, 400, 3)[1].clip(max=1) * 40
PRED = np.where(PRED < 0, -1, PRED)
FRAME = pd.DataFrame({"id": np.arange(400), "truth": TRUTH, "pred": PRED})
SUMMARY_METRICS = (
    "pairs,bcubed,information,association,"
    "purity,inverse_purity,identity_f,element_centric,fragments_per_class"
)


@pytest.fixture(scope="module")
def spark():
    if not (shutil.which("java") and importlib.util.find_spec("pyspark")):
        pytest.skip("Spark needs Java 17 and pyspark")
    from pyspark.sql import SparkSession

    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    settings = {"driver.host": "127.0.0.1", "ui.enabled": "false", "sql.shuffle.partitions": "3"}
    builder = SparkSession.builder.config(map={f"spark.{key}": value for key, value in settings.items()})
    # Each task gets two attempts.
    with builder.master("local[2,2]").getOrCreate() as session:
        yield session


@pytest.fixture(scope="module")
def client():
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        yield client


@pytest.fixture(params=["spark", "dask"])
def evaluate(request, tmp_path):
    """Scores pandas frames on an engine."""
    if request.param == "spark":
        session = request.getfixturevalue("spark")
        from clusterscore.spark import evaluate

        def convert(frame):
            path = tmp_path / f"{len(list(tmp_path.iterdir()))}.parquet"
            frame.to_parquet(path, index=False)
            return session.read.parquet(str(path)).repartition(3)
    else:
        request.getfixturevalue("client")
        evaluate, convert = (
            clusterscore.dask.evaluate,
            functools.partial(dask.dataframe.from_pandas, npartitions=3),
        )

    def on_engine(frame, *columns, pred_frame=None, **settings):
        return evaluate(
            convert(frame),
            *columns,
            pred_frame=None if pred_frame is None else convert(pred_frame),
            **settings,
        )

    return on_engine


def assert_same(found, expected):
    assert found == expected
    assert (found.notes, found.n_items, found.pred_clusters) == (
        expected.notes,
        expected.n_items,
        expected.pred_clusters,
    )


@pytest.mark.parametrize(
    ("kind", "rules"),
    [
        ("Int64", {"missing": "singletons"}),
        ("float64", {"missing": "drop", "noise": "cluster"}),
        ("string", {"missing": "singletons", "noise": "drop", "truth_noise": "cluster"}),
        ("category", {"missing": "drop", "truth_noise": "drop"}),
    ],
)
def test_rules_and_types(evaluate, kind, rules):
    frame = FRAME.astype({"truth": kind, "pred": kind})
    frame.loc[::17, "truth"] = frame.loc[::23, "pred"] = None
    expected = cs.evaluate(frame["truth"], frame["pred"], metrics=SUMMARY_METRICS, **rules)
    assert_same(evaluate(frame, metrics=SUMMARY_METRICS, max_cells=0, **rules), expected)


def test_every_spelling_of_noise_is_seen(evaluate):
    frame = pd.DataFrame({"truth": [0] * 6, "pred": ["-1", "-1.0", "-1.00", "-1.00", "-10", "-10"]})
    assert evaluate(frame, max_cells=0).pred_clusters == 5


def test_odd_names_signs_and_counts(evaluate):
    frame = pd.DataFrame({"a.b": [-1, -1, 1, 1], "the `pred`": [0, 1, 1, 2], "count": [3, 2, 4, 0]})
    expected = cs.evaluate([-1] * 5 + [1] * 4, [0] * 3 + [1] * 6)
    assert_same(evaluate(frame, "a.b", "the `pred`", count_column="count"), expected)
    with pytest.raises(ValueError, match="count is not a whole number"):
        evaluate(frame.assign(count=0.5), "a.b", "the `pred`", count_column="count")
    with pytest.raises(ValueError, match="no column 'truth'"):
        evaluate(frame)


def test_the_cells_are_collected_only_under_the_limit(evaluate):
    assert_same(evaluate(FRAME, metrics="all"), cs.evaluate(TRUTH, PRED, metrics="all"))
    with pytest.raises(ValueError, match="above the limit of 10"):
        evaluate(FRAME, metrics="accuracy", max_cells=10)


@pytest.mark.parametrize("kind", ["float64", pd.ArrowDtype(pa.decimal128(24, 2))])
def test_whole_ids_join_whatever_their_type(evaluate, kind):
    frame = FRAME.assign(id=FRAME["id"] * 10**6)
    pred = frame[["id", "pred"]].astype({"id": kind})[::-1]
    assert_same(evaluate(frame[["id", "truth"]], pred_frame=pred, id_column="id"), cs.evaluate(TRUTH, PRED))


def test_two_frames_joined_by_id(evaluate):
    truth, pred = (
        FRAME[["id", "truth"]],
        FRAME[["id", "pred"]].assign(pred=np.where(PRED < 0, -1, PRED + 2**60))[::-1],
    )

    def joined(pred, **settings):
        return evaluate(truth, pred_frame=pred, id_column="id", **settings)

    assert_close(joined(pred[1:], missing="drop"), cs.evaluate(TRUTH[:-1], PRED[:-1]), 0)
    with pytest.raises(ValueError, match=r"missing label in the prediction for 1 of 400 .*399"):
        joined(pred[1:])
    with pytest.raises(ValueError, match="the prediction: duplicate id 399"):
        joined(pd.concat([pred, pred[:1]], ignore_index=True))
    with pytest.raises(ValueError, match="no id in common"):
        joined(pred.assign(id="0" + pred["id"].astype(str)), missing="singletons")


def test_no_rows(evaluate):
    with pytest.raises(ValueError, match="no items"):
        evaluate(FRAME[:0])


def test_a_retried_spark_task_counts_nothing_twice(spark, tmp_path):
    from clusterscore.spark import evaluate
    from pyspark import TaskContext

    def failing_once(rows):
        yield from rows
        if TaskContext.get().attemptNumber() == 0:
            (tmp_path / "failed").touch()
            raise RuntimeError("the first attempt fails")

    rows = spark.sparkContext.parallelize(list(zip(TRUTH.tolist(), PRED.tolist(), strict=True)), 2)
    assert_same(
        evaluate(rows.mapPartitions(failing_once).toDF("truth long, pred long")), cs.evaluate(TRUTH, PRED)
    )
    assert (tmp_path / "failed").exists()


def test_a_retried_dask_task_counts_nothing_twice(client, tmp_path):
    def dying_once(part):
        if part.index[0] > 0 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        return part

    frame = dask.dataframe.from_pandas(FRAME, npartitions=2).map_partitions(dying_once, meta=FRAME[:0])
    assert_same(clusterscore.dask.evaluate(frame), cs.evaluate(TRUTH, PRED))
    assert (tmp_path / "died").exists()


@pytest.mark.parametrize(
    ("pred", "settings"),
    [
        ([1, 1, -1, -2, -2], {}),
        ([1, 1, 0, 0, 0], {"noise_label": 0}),
        (["1", "1", "?", "n.a.", "-1"], {"noise_label": ["?", "n.a.", "."]}),
    ],
)
def test_other_labels_for_noise(evaluate, pred, settings):
    frame = pd.DataFrame({"truth": [5, 5, 6, 6, 6], "pred": pred})
    found = evaluate(frame, **settings)
    # Only the first two items stay together: one of the four true pairs.
    assert (found["pairwise_precision"], found["pairwise_recall"]) == (1, 0.25)
    assert found.notes == cs.evaluate(frame["truth"], frame["pred"], **settings).notes


def test_noise_is_counted_apart_and_the_other_items_are_scored_too(evaluate):
    found = evaluate(FRAME, metrics=SUMMARY_METRICS)
    is_clustered = PRED >= 0
    assert (found.noise, found.real_clusters) == (np.sum(~is_clustered), len(set(PRED[is_clustered])))
    assert_close(
        found.clustered, cs.evaluate(TRUTH[is_clustered], PRED[is_clustered], metrics=SUMMARY_METRICS)
    )

    all_noise = evaluate(FRAME.assign(pred=-1), metrics="nmi")
    assert (all_noise.noise, all_noise.real_clusters, all_noise.clustered) == (400, 0, {"nmi": None})
