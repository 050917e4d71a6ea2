"""Results as Python objects: their types, their labels, their rendering and their pickles."""

import datetime
import json
import pickle
import re
import subprocess
import sys
from collections import Counter

import clusterscore as cs
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import ROOT, noisy


def results():
    """Each kind of result, by some words that it shows."""
    truth, pred = noisy(0)
    points = np.random.default_rng(0).random((200, 3))
    return {
        "Pairwise F": cs.evaluate(truth, pred, ci=0.9),
        "Merged clusters": cs.explain(truth, pred),
        "B improves": cs.compare(truth, pred, truth),
        "Radius": cs.internal(points, pred),
        "Davies-Bouldin": cs.internal(points, {"a": pred, "b": truth}),
        "Bridges": cs.sweep(truth, features=points, knn=3),
        "OVERALL": cs.diarization([("a", 0, 2)], [("b", 0, 1)]),
        "bcubed_f": cs.metrics(),
    }


def test_results_print_convert_and_pickle():
    for words, result in results().items():
        restored = pickle.loads(pickle.dumps(result))
        assert words in repr(result)
        assert words in result._repr_html_()
        assert repr(restored) == repr(result)
        assert restored._repr_html_() == result._repr_html_()
        assert list(restored.to_dict()) == list(result)
        assert restored.to_frame().equals(result.to_frame())
        assert len(result.to_frame())
        with pytest.raises(TypeError):
            result["new"] = 1


def test_every_key_is_an_attribute_that_editors_can_see():
    truth, pred = noisy(0)
    found = results()
    keyed = [found[words] for words in ("Merged clusters", "B improves", "Bridges", "OVERALL")]
    for result in [*keyed, cs.report(truth, pred)]:
        for key in result:
            name = "n_items" if key == "items" else key
            assert name in dir(type(result))
            assert getattr(result, name) is result[key]


def test_nothing_is_rendered_until_it_is_shown():
    for result in results().values():
        state = getattr(result, "__dict__", {})
        assert not {"_text", "_html", "html"} & set(state)


TYPOS = """
import clusterscore as cs

explanation = cs.explain([0], [0])
wrong_pairs: int = explanation.merged[0]["false_pairs"]
explanation.mergd  # typo
explanation["mergd"]  # typo
explanation.merged[0]["false_pair"]  # typo
comparison = cs.compare([0], [0], [0])
summary: str = comparison.summary
comparison.verdikt  # typo
print(comparison.verdict == "b_wins")  # typo
comparison.metrics["ari"]["diference"]  # typo
rating = cs.internal([[0.0]], [0])
size: int = rating.per_cluster[0]["size"]
rating.per_clusters  # typo
cs.internal([[0.0]], {"a": [0]})["a"].sample  # typo
sweep = cs.sweep([0], [])
threshold: float = sweep.best["ari"]["threshold"]
sweep.bridges[0]["sorce"]  # typo
cs.diarization([], []).overall["deer"]  # typo
cs.report([0], [0]).explanations[0]["splits"]  # typo
cs.evaluate([0], [0]).n_item  # typo
"""


def test_mypy_finds_every_typo_and_nothing_else(tmp_path):
    program = tmp_path / "program.py"
    program.write_text(TYPOS)
    mypy = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", tmp_path, "--follow-imports=silent"]
    done = subprocess.run([*mypy, program], capture_output=True, text=True, cwd=ROOT)
    faulted = {int(line) for line in re.findall(r"program\.py:(\d+): error", done.stdout)}
    typos = {number for number, line in enumerate(TYPOS.splitlines(), start=1) if line.endswith("# typo")}
    assert faulted == typos, done.stdout


# Three labels of each type, which `==` tells apart.
LABELS = {
    "integers": [5, -7, 2**40],
    "huge integers": [2**70, 2**63, 3],
    "floats": [1.0, 2.5, 1e300],
    "digits": ["5", "07", "8"],
    "text": ["ann", "é", "c d"],
    "bytes": [b"a", b"1", b"\xff"],
    "tuples": [(1, "a"), (1, "b"), (2,)],
    "dates": [datetime.date(2020, 1, day) for day in (1, 2, 3)],
    "mixed": [1, "1", b"1"],
}
POINTS = np.array([[0.0], [1.0], [10.0], [11.0], [30.0], [31.0]])


def assert_same_values(found, expected):
    assert Counter((type(value), value) for value in set(found)) == Counter(
        (type(value), value) for value in set(expected)
    )


@pytest.mark.parametrize("kind", LABELS)
def test_labels_come_back_as_they_went_in(kind):
    first, second, third = LABELS[kind]
    labels = [first, first, second, second, third, third]
    crossed = [0, 1, 1, 2, 2, 0]

    explained = cs.explain(labels, crossed, by=labels)
    assert_same_values([row["class"] for row in explained.split], labels)
    assert_same_values([part["class"] for row in explained.merged for part in row["parts"]], labels)
    assert_same_values([row["value"] for row in explained.by], labels)
    assert_same_values([row["cluster"] for row in cs.explain(crossed, labels).merged], labels)
    assert_same_values([row["class"] for row in cs.compare(labels, crossed, labels).improved], labels)
    assert_same_values([row["class"] for row in cs.report(labels, crossed).explanations[0]["split"]], labels)

    clusters = cs.internal(POINTS, labels).per_cluster
    assert_same_values([row["cluster"] for row in clusters], labels)
    assert_same_values([row["nearest"] for row in clusters], [first, second])

    (bridge,) = cs.sweep(labels, [(1, 2, 0.5)], scores="similarity").bridges
    assert_same_values([bridge["source_class"], bridge["target_class"]], [first, second])
    assert (bridge["source"], bridge["target"]) == (1, 2)


@pytest.mark.parametrize(
    "convert",
    [np.array, pd.Series, pl.Series, pa.array, iter, lambda labels: pd.Series(labels, dtype="category")],
)
@pytest.mark.parametrize("pair", [(5, 6), (1.0, 2.0), (True, False), ("5", "6")])
def test_a_label_selects_its_rows_in_any_container(convert, pair):
    labels = [pair[0]] * 2 + [pair[1]] * 4
    clusters = cs.internal(POINTS, convert(labels)).per_cluster
    assert_same_values([row["cluster"] for row in clusters], pair)
    for row in clusters:
        assert (np.array(labels) == row["cluster"]).sum() == row["size"]


@pytest.mark.parametrize("kind", [kind for kind in LABELS if kind != "mixed"])
def test_ids_come_back_as_they_went_in(kind):
    ids = LABELS[kind]
    truth = dict(zip(ids, "abc", strict=True))
    for pred in (dict.fromkeys(ids[::-1], 0), cs.from_clusters([ids])):
        (merged,) = cs.explain(truth, pred).merged
        assert_same_values([item for part in merged["parts"] for item in part["examples"]], ids)
    edges = ([ids[0]], [ids[2]], [0.5])
    (bridge,) = cs.sweep(truth, edges, scores="similarity").bridges
    assert_same_values([bridge["source"], bridge["target"]], [ids[0], ids[2]])


def test_rows_are_numbers():
    (merged,) = cs.explain(["a", "a", "b"], [0, 0, 0]).merged
    assert [part["examples"] for part in merged["parts"]] == [[0, 1], [2]]


def test_speakers_and_recordings_come_back_as_they_went_in():
    result = cs.diarization([(3, 1, 0, 5), (3, 2, 5, 9)], [(3, "1", 0, 5), (3, 7, 5, 9)])
    assert result.recordings[3]["mapping"] == {1: "1", 2: 7}


def test_turns_may_be_any_rows_and_name_speakers_in_any_way():
    rows = [row for _, row in pd.DataFrame({"speaker": ["x"], "start": [0], "end": [5]}).iterrows()]
    for turns, speaker in [(rows, "x"), ([iter((np.int64(1), 0, 5))], 1), ([([1], 0, 5)], "[1]")]:
        (row,) = cs.diarization([("a", 0, 5)], turns).recordings.values()
        assert_same_values(row["mapping"].values(), [speaker])


def test_copies_and_frames_keep_the_labels():
    first, second = object(), object()
    explanation = cs.explain([first, first, second], [0, 1, 1], by=[None, 2**60 + 1, 2**60 + 1])
    copied = explanation.to_dict()
    assert copied["split"][0]["class"] is first
    copied["split"].clear()
    assert explanation.split
    assert set(explanation.to_frame("by")["value"]) == {None, 2**60 + 1}


def test_a_number_and_its_digits_are_one_id_unless_a_dict_has_both():
    assert cs.evaluate({1: "a", "2": "a"}, {1: 0, 2: 0}).n_items == 2
    assert cs.evaluate({1: "a", "1": "b"}, {"1": 0, 1: 1}).n_items == 2


def test_an_id_in_a_file_joins_the_same_digits_as_a_key(write):
    truth = write("truth.csv", "id,label\n7,a\n8,a\n9,b\n")
    for keys in ([9, 8, 7], ["9", "8", "7"]):
        assert cs.evaluate(truth, dict(zip(keys, [1, 0, 0], strict=True)))["ari"] == 1


ABSENT = {
    "evaluate": lambda path: cs.evaluate(path, [0]),
    "explain": lambda path: cs.explain([0], path),
    "internal": lambda path: cs.internal(path, [0]),
    "sweep": lambda path: cs.sweep([0], path, scores="similarity"),
    "diarization": lambda path: cs.diarization(path, path),
}


@pytest.mark.parametrize("call", ABSENT)
def test_an_absent_file_is_both_kinds_of_error(call, tmp_path):
    path = tmp_path / "absent.csv"
    with pytest.raises(FileNotFoundError, match=r"absent\.csv") as caught:
        ABSENT[call](path)
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert isinstance(error, ValueError)
        assert error.filename == str(path)
        assert str(error) == str(caught.value)


def test_messages_name_keywords_and_no_flags(write):
    repeated = write("repeated.csv", "id,label\na,1\na,2\nb,1\n")
    unclear = write("unclear.csv", "x,y,z\n1,1,2\n1,2,2\n")
    refusals = {
        "`missing=": lambda: cs.evaluate([0, None], [0, 0]),
        "`scores=": lambda: cs.sweep([0, 0], [(0, 1, 0.5)]),
        "`distance=": lambda: cs.internal([[0.0], [1.0], [2.0]], [0, 0, 1], distance="cosine"),
        "duplicate id": lambda: cs.evaluate(repeated, repeated),
        "column": lambda: cs.evaluate(unclear, [0, 1]),
    }
    for words, call in refusals.items():
        with pytest.raises(ValueError, match=words) as caught:
            call()
        assert "--" not in str(caught.value)
    notes = " ".join(cs.evaluate([0, 0, 2], [0, 0, -1]).notes)
    assert "`noise=" in notes
    assert "--" not in notes


def stored(name):
    """Results that a release pickled."""
    return pickle.loads((ROOT / "tests" / "cases" / name).read_bytes())


def test_a_stored_table_opens_and_grows():
    table = stored("version_1.pickle")["table"]
    cells = [("ann", 1, 3), ("ann", -1, 2), (("b", 2), 2**63, 4), (2.5, None, 1)]
    assert Counter(table.cells()) == Counter(cells)
    assert table.update([("b", 2)], [2**63]).n_items == 11
    assert len(table.cells()) == 4


def test_stored_results_keep_their_values():
    found = stored("version_1.pickle") | stored("version_1_more.pickle")
    assert found["scores"]["ari"] == 4 / 9
    assert found["explanation"].totals["false_pairs"] == 2
    assert found["explanation"].per_item is None
    assert found["comparison"].metrics["ari"]["b"] == 1
    assert found["ratings"]["two"]["calinski_harabasz"] == 200
    assert found["sweep"].labels_at(0.8).tolist() == [0, 0, 1, 1]
    assert found["diarization"].overall["der"] == 20
    assert found["report"].html.startswith("<!doctype html>")
    assert found["catalogue"]["vi"]["better"] == "lower"
    assert found["rating"].samples[0] == pytest.approx(9.5 / 10.5)
    assert found["one of ratings"]["only"].n_items == 4
    assert found["per item"].per_item["false_pairs"].tolist() == [1, 1, 2, 0]
    assert found["intervals"].intervals["pairwise_recall"] == pytest.approx((1 / 3, 1 / 3), abs=0.05)
    assert found["pair counts"].false_positives == 2
    assert found["pairwise"].f == 0.4
    assert cs.pairwise([0, 0, 1, 1], found["clusters"]).f == 0.4


def test_stored_results_do_all_that_new_ones_do():
    for result in (stored("version_1.pickle") | stored("version_1_more.pickle")).values():
        again = pickle.loads(pickle.dumps(result))
        if not hasattr(result, "to_dict"):
            continue
        assert repr(again) == repr(result) != ""
        assert again._repr_html_() == result._repr_html_() != ""
        assert list(result.to_dict()) == list(result)
        if not isinstance(result, cs.Report):
            assert len(result.to_frame())
        for name in dir(type(result)):
            if not name.startswith("_"):
                getattr(result, name)


def test_a_pickle_from_a_later_release_is_refused():
    with pytest.raises(ValueError, match=r"version 2.*Upgrade"):
        cs.Contingency().__setstate__({"version": 2})


def test_scores_are_read_only_dicts_that_pandas_takes():
    scores = cs.evaluate([0, 0, 1, 1], [0, 0, 0, 1], metrics="pairwise_f")
    rating = cs.internal([[0.0], [1.0], [10.0], [11.0]], [0, 0, 1, 1], metrics="calinski_harabasz")
    for result, expected in [(scores, {"pairwise_f": 0.4}), (rating, {"calinski_harabasz": 200})]:
        for copy in [result, *(pickle.loads(pickle.dumps(result, protocol)) for protocol in (0, 5))]:
            assert pd.DataFrame({"run": copy})["run"].to_dict() == json.loads(json.dumps(copy)) == expected
            assert repr(copy) == repr(result)
            with pytest.raises(TypeError, match="read-only"):
                copy.update(other=1)


def test_scores_keep_their_noise_and_their_beta():
    scores = cs.evaluate([0, 0, 0, 1, 1], [4, 4, -1, 5, 5], metrics="pairwise_f", beta=2)
    again = pickle.loads(pickle.dumps(scores))
    assert (again.noise, again.real_clusters, again.clustered) == (1, 2, {"pairwise_f": 1})
    assert "Pairwise F2" in repr(again)
    assert "Clustered only" in repr(again)
    with pytest.raises(ValueError, match="differ in `beta`"):
        cs.table({"F2": scores, "F1": cs.evaluate([0, 0], [0, 0], metrics="pairwise_f")})


def test_several_ratings_make_a_frame():
    runs = cs.internal([[0.0], [1.0], [10.0], [11.0]], {"two": [0, 0, 1, 1], "noise": [-1] * 4})
    frame = pd.DataFrame(pickle.loads(pickle.dumps(runs)))
    assert frame["two"]["calinski_harabasz"] == 200
    assert frame["noise"].isna().all()
    assert runs.to_frame()["silhouette"].idxmax() == "two"


def test_a_failed_gate_raises_with_the_result():
    truth, pred = [0, 0, 1, 1], [0, 0, 0, 1]
    assert cs.evaluate(truth, pred, metrics="ari", fail_under={"pairwise_f": 0.4}).keys() == {
        "ari",
        "pairwise_f",
    }
    with pytest.raises(cs.GateError, match=r"pairwise_f is 0\.4, which is under 0\.5") as failure:
        cs.evaluate(truth, pred, fail_under={"pairwise_f": 0.5}, fail_over={"vi": 9})
    assert pickle.loads(pickle.dumps(failure.value)).result["pairwise_f"] == 0.4
    with pytest.raises(ValueError, match="fail_over"):
        cs.evaluate(truth, pred, fail_under={"vi": 0.5})

    items = np.arange(800)
    assert (
        cs.compare(items // 4, items // 4, items // 2, fail_if_worse=True, margin=0.6).verdict == "a_better"
    )
    with pytest.raises(cs.GateError, match="b is worse than a in pairwise_f"):
        cs.compare(items // 4, items // 4, items // 2, fail_if_worse=True)
