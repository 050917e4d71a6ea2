"""Frames, pairs and communities in Python, against the same clusterings as plain lists."""

import clusterscore as cs
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import apart, assert_close, exact, noisy, only

TRUTH, PRED = noisy(3, 60, 8)
PRED = np.array(apart(PRED)) + 100
EXPECTED = exact(TRUTH, PRED)
ORDER = np.random.default_rng(0).permutation(60)
ITEMS = pd.DataFrame({"site": np.arange(60) % 2, "record": np.arange(60) // 2, "kind": TRUTH, "run": PRED})
FRAMES = {
    "pandas": lambda frame: frame,
    "polars": pl.from_pandas,
    "lazy": lambda frame: pl.from_pandas(frame).lazy(),
    "arrow": lambda frame: pa.Table.from_pandas(frame, preserve_index=False),
}


def links(labels):
    return [(a, b) for b in range(len(labels)) for a in range(b) if labels[a] == labels[b]]


@pytest.mark.parametrize("kind", FRAMES)
def test_a_frame_is_read_as_its_file(kind, tmp_path):
    convert = FRAMES[kind]
    truth = ITEMS[["site", "record", "kind"]]
    pred = ITEMS[["run", "record", "site"]].iloc[ORDER]
    pred.to_csv(tmp_path / "pred.csv", index=False)
    for other in (convert(pred), tmp_path / "pred.csv"):
        assert_close(cs.evaluate(convert(truth), other), EXPECTED)
        assert_close(cs.explain(convert(truth), other, id_column=["site", "record"]).metrics, EXPECTED)
    assert_close(
        cs.evaluate(convert(ITEMS), truth_column="kind", pred_column="run", by_position=True), EXPECTED
    )


def test_an_index_holds_the_ids_of_a_frame():
    named = ITEMS.set_axis([f"item {row}" for row in range(60)])
    assert_close(
        cs.evaluate(named[["site", "kind"]], named["run"].iloc[ORDER], truth_column="kind"), EXPECTED
    )


def test_keywords_about_reading_are_never_ignored():
    with pytest.raises(TypeError, match="`pred_column` says how to read"):
        cs.evaluate(ITEMS, PRED, truth_column="kind", pred_column="run")
    with pytest.raises(TypeError, match="no keyword argument 'truth_colum'"):
        cs.evaluate(ITEMS, truth_colum="kind")
    with pytest.raises(ValueError, match="`pred_column`"):
        cs.evaluate(ITEMS)


@pytest.mark.parametrize("convert", [list, np.array, pd.DataFrame, pd.MultiIndex.from_tuples, iter])
def test_pairs_stand_for_their_components(convert):
    assert_close(cs.evaluate(TRUTH, cs.from_pairs(convert(links(PRED)))), EXPECTED)
    assert_close(cs.evaluate(cs.from_pairs(convert(links(TRUTH))), dict(enumerate(PRED))), EXPECTED)


def test_pairs_on_both_sides_give_only_what_they_can():
    both = cs.from_pairs(links(TRUTH)), cs.from_pairs(links(PRED))
    found = cs.evaluate(*both)
    pairwise = ["pairwise_precision", "pairwise_recall", "pairwise_f", "fmi"]
    assert list(found) == [*pairwise, "link_precision", "link_recall", "link_f"]
    assert_close(only(found, pairwise), only(EXPECTED, pairwise))
    # Every pair within a cluster is listed.
    assert found["link_f"] == found["pairwise_f"]
    with pytest.raises(ValueError, match="items that match nothing"):
        cs.evaluate(*both, metrics="ari")
    with pytest.raises(ValueError, match="items that match nothing"):
        cs.explain(*both)


def test_a_list_of_communities_is_their_members():
    truth, pred = (
        [set(np.flatnonzero(side == label).tolist()) for label in set(side)] for side in (TRUTH, PRED)
    )
    assert_close(cs.evaluate(truth, pred), EXPECTED)
    assert_close(cs.evaluate(TRUTH, pred), EXPECTED)
    assert cs.evaluate([{0, 1}, {2, 3}], [{0, 2}, {1, 3}])["pairwise_f"] == 0


@pytest.mark.parametrize("kind", [*FRAMES, "parquet"])
def test_a_row_for_each_cluster_is_not_taken_for_an_item(kind, tmp_path):
    def given(frame):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.parquet"
        frame.to_parquet(path, index=False)
        return FRAMES[kind](frame) if kind in FRAMES else path

    truth = pd.DataFrame({"cluster": [0, 1], "members": [["a", "b"], ["c"]]})
    pred = pd.DataFrame({"cluster": [0, 1], "members": [["a"], ["b", "c"]]})
    assert cs.evaluate(given(truth), given(pred))["pairwise_f"] == 0
    assert cs.evaluate(given(truth), {"c": 5, "b": 6, "a": 6})["pairwise_f"] == 1


def test_a_table_of_labels_lends_no_coordinate_to_the_points(tmp_path):
    frame = pd.DataFrame({"id": list("abcd"), "x": [0.0, 1.0, 10.0, 11.0], "leiden": [0, 0, 50, 50]})
    frame.to_csv(tmp_path / "points.csv", index=False)
    frame[["id", "leiden"]][::-1].to_csv(tmp_path / "labels.csv", index=False)
    for points in (frame, frame.assign(kind=list("ppqq")), tmp_path / "points.csv"):
        for labels in (frame, frame[["id", "leiden"]][::-1], tmp_path / "labels.csv"):
            assert cs.internal(points, labels, pred_column="leiden")["calinski_harabasz"] == 200
    assert cs.internal(frame, frame["leiden"])["calinski_harabasz"] == 200
    assert cs.internal(frame[["id", "x"]], frame[["id", "leiden"]][::-1])["calinski_harabasz"] == 200


def test_series_that_share_some_items_are_joined_as_dicts_are():
    truth = pd.Series(TRUTH).iloc[10:]
    pred = pd.Series(PRED).iloc[:50].iloc[::-1]
    assert_close(cs.evaluate(truth, pred, missing="drop"), exact(TRUTH[10:50], PRED[10:50]))
    assert_close(cs.explain(truth, pred, missing="drop").metrics, exact(TRUTH[10:50], PRED[10:50]))
    with pytest.raises(ValueError, match="`missing`"):
        cs.evaluate(truth, pred)


def test_links_between_two_frames_that_both_count_from_zero():
    truth = pd.MultiIndex.from_tuples([(0, 1), (1, 2), (2, 0)])
    found = pd.MultiIndex.from_tuples([(0, 1), (1, 0)])
    with pytest.raises(ValueError, match='`tables="left,right"`'):
        cs.evaluate(cs.from_pairs(truth), cs.from_pairs(found))
    scores = cs.evaluate(cs.from_pairs(truth), cs.from_pairs(found), tables=("left", "right"))
    assert (scores["link_precision"], scores["link_recall"]) == (1 / 2, 1 / 3)


def test_a_truth_of_pairs_serves_a_sweep_and_points():
    edges = pd.DataFrame({"one": list("axc"), "other": list("byd"), "p": [0.9, 0.8, 0.7], "rank": [1, 2, 3]})
    result = cs.sweep(
        cs.from_pairs([("a", "b"), ("c", "d")]),
        edges,
        scores="similarity",
        source_column="one",
        target_column="other",
        score_column="p",
    )
    assert result.curve["pairwise_f"].tolist() == [2 / 3, 2 / 4, 4 / 5]
    assert "bcubed_f" not in result.curve

    points = [[0.0], [1.0], [10.0], [11.0]]
    pairs = cs.from_pairs([(0, 1), (3, 2)])
    assert cs.internal(points, pairs)["calinski_harabasz"] == 200
    assert cs.sweep(pairs, features=points, knn=1, distance="euclidean").best["bcubed_f"]["value"] == 1
    with pytest.raises(ValueError, match="items that match nothing"):
        cs.sweep(pairs, (np.array([[1], [0], [3], [2]]), np.ones((4, 1))), scores="distance")
