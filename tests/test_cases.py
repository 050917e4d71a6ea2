"""Small inputs on which other tools have failed, and outside data with known scores."""

import json
import math

import clusterscore as cs
import numpy as np
import pytest
from support import PLAIN, ROOT, as_json, assert_close, refused, scored

CASES = json.loads((ROOT / "tests" / "cases" / "cases.json").read_text())
PLAIN_FLAGS = ("--noise", "cluster", "--truth-noise", "cluster", "--metrics", "all")


def points_of(case):
    return np.array(case["points"], dtype=float).astype(case["dtype"])


def check(case, found):
    for metric, value in case["expected"].items():
        tolerance = 1e-10 if metric == "ami" else 1e-12
        if "points" in case:
            tolerance = (1e-6 if case["dtype"] == "float32" else 1e-9) * max(1, abs(float(value)))
        assert float(found[metric]) == pytest.approx(float(value), abs=tolerance, rel=0), metric
    assert all(found[metric] is None for metric in case.get("undefined", []))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_python(case):
    def score():
        if "points" in case:
            return cs.internal(points_of(case), case["labels"], distance=case["metric"], noise="cluster")
        if "truth" in case:
            return cs.evaluate(case["truth"], case["pred"], metrics="all", **PLAIN)
        return cs.Contingency.from_counts(*zip(*case["contingency"], strict=True)).evaluate(
            metrics="all", **PLAIN
        )

    if "expected_error" in case:
        with pytest.raises(ValueError, match=case["expected_error"]):
            score()
        return
    found = score()
    check(case, found)
    if "silhouette_samples" in case:
        tolerance = 1e-5 if case["dtype"] == "float32" else 1e-9
        np.testing.assert_allclose(found.samples, case["silhouette_samples"], atol=tolerance, rtol=0)
    if "pairs" in case:
        columns = (
            zip(*case["contingency"], strict=True)
            if "contingency" in case
            else (case["truth"], case["pred"], None)
        )
        pairs = cs.Contingency.from_counts(*columns).pair_counts(**PLAIN)
        assert list(pairs) == [int(case["pairs"][key]) for key in ("tp", "fp", "fn", "tn")]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_command(case, write, tmp_path):
    if "points" in case:
        np.save(tmp_path / "points.npy", points_of(case))
        words = (
            "internal",
            tmp_path / "points.npy",
            write("labels.txt", case["labels"]),
            "--noise",
            "cluster",
        )
        words += ("--distance", case["metric"])
    elif "truth" in case:
        words = (
            "eval",
            *(write(f"{side}.json", json.dumps(case[side])) for side in ("truth", "pred")),
            *PLAIN_FLAGS,
        )
    else:
        table = write(
            "table.csv", ["truth,pred,n", *(",".join(map(str, cell)) for cell in case["contingency"])]
        )
        words = ("eval", table, "--count-column", "n", *PLAIN_FLAGS)
    if case["name"] == "labels_nested":
        # In JSON, a list of lists holds each cluster's items.
        assert as_json(*words[:3])["runs"][0]["items"] == 2
    elif "expected_error" in case:
        assert case["expected_error"] in refused(*words)
    else:
        found = as_json(*words)
        check(case, found.get("runs", [found])[0]["metrics"])


def test_renamed_clusters_and_small_exact_values():
    truth = [0, 0, 0, 1, 1, 1, 2, 2, 3, 3]
    first, second = [1, 2, 0, 2, 2, 2, 3, 3, 3, 0], [2, 3, 1, 3, 3, 3, 0, 0, 0, 1]
    assert cs.evaluate(truth, first, metrics="all") == cs.evaluate(truth, second, metrics="all")
    assert cs.evaluate([0, 0, 1, 1, 2, 2], [0, 0, 1, 1, 1, 2])["ari"] == 4 / 9
    assert cs.evaluate([0, 0, 0, 0], [0, 1, 2, 3])["fmi"] == 0


@pytest.mark.parametrize("pred", ["pred_labels.txt", "clusters.json"])
def test_lfw(data, pred):
    run = scored(data / "lfw" / "truth.meta", data / "lfw" / pred, "--metrics", "all")
    families = {"pairwise": (0.9872, 0.8375, 0.9062), "bcubed": (0.9573, 0.8338, 0.8913)}
    for family, values in families.items():
        names = (f"{family}_{part}" for part in ("precision", "recall", "f"))
        assert_close(run["metrics"], dict(zip(names, values, strict=True)), 5e-5)
    assert_close(run["metrics"], {"nmi": 0.97604, "nmi_geometric": 0.97616}, 5e-6)
    assert_close(run["metrics"], {"ari": 0.9059699793, "fmi": 0.9092732765, "identity_f": 0.7382392}, 5e-8)
    assert [run[key] for key in ("items", "truth_clusters", "pred_clusters", "pred_singletons")] == [
        13233,
        5749,
        6984,
        5657,
    ]


def test_lfw_with_singletons_written_as_noise(data):
    truth, pred = (np.loadtxt(data / "lfw" / name, dtype=int) for name in ("truth.meta", "pred_labels.txt"))
    assert cs.evaluate(truth, pred, metrics="identity_f", theta=0.9)["identity_f"] == pytest.approx(
        0.6761957, abs=5e-8
    )
    pred = np.where(np.bincount(pred)[pred] == 1, -1, pred)
    for noise, expected in [("singletons", 0.9062), ("cluster", 0.0249), ("drop", 0.9793)]:
        assert cs.evaluate(truth, pred, noise=noise)["pairwise_f"] == pytest.approx(expected, abs=5e-5)


def test_textbook_partitions(data):
    names = {"bcubed_p": "bcubed_precision", "bcubed_r": "bcubed_recall", "nmi_arithmetic": "nmi"}
    names |= {"pair_p": "pairwise_precision", "pair_r": "pairwise_recall", "f1": "pairwise_f"}
    for case in json.loads((data / "textbook" / "partitions.json").read_text()):
        if "recomputed" not in case:
            counts, published = np.array(case["published"]["contingency"]), case["published"]
            found = cs.Contingency.from_counts(*np.nonzero(counts), counts.ravel()).evaluate(
                metrics="all", bits=True
            )
            assert_close(
                found,
                {
                    "bcubed_f": published["bcubed_f"],
                    "entropy_truth_given_pred": published["h_ref_given_sys_bits"],
                },
                1e-4,
            )
            assert_close(
                found,
                {
                    "mi": published["mi_bits"],
                    "nmi_geometric": published["nmi_geometric"],
                    "gk_tau_pred_given_truth": published["gk_tau_ref_sys"],
                },
                1e-6,
            )
            continue
        expected = {names.get(name, name): value for name, value in case["recomputed"].items()}
        if "f5" in expected:
            assert_close(cs.evaluate(case["truth"], case["pred"], beta=5), {"pairwise_f": expected.pop("f5")})
        assert_close(cs.evaluate(case["truth"], case["pred"], metrics="all"), expected)


def test_textbook_overlaps(data):
    for case in json.loads((data / "textbook" / "overlapping.json").read_text()):
        found = cs.bcubed(*([set(labels) for labels in case[side]] for side in ("truth", "pred")))
        assert found[:2] == pytest.approx(
            (case["computed_bcubed_1_5"]["p"], case["computed_bcubed_1_5"]["r"]), abs=1e-12
        )


def test_faces9_indices(data):
    files = data / "faces9" / "features.bin", data / "faces9" / "labels.meta"
    expected = {"silhouette": 0.3263467030, "calinski_harabasz": 590.7432882, "davies_bouldin": 1.2804415278}
    assert as_json("internal", *files)["metrics"] == pytest.approx(expected, rel=1e-6)
    assert cs.internal(*files, distance="cosine")["silhouette"] == pytest.approx(0.5236815650, abs=1e-6)


def test_faces9_sweep(data):
    found = as_json(
        "sweep", data / "faces9" / "labels.meta", "--features", data / "faces9" / "features.bin", "--knn", 20
    )
    best = found["best"]["pairwise_f"]
    assert (best["value"], best["threshold"]) == pytest.approx((0.983669, 0.640768), abs=1e-6)
    after = next(point for point in found["curve"] if point["threshold"] < best["threshold"])
    assert (after["pairwise_f"], found["ceiling"]["pairwise_f"]) == pytest.approx((0.8995, 0.9995), abs=5e-5)
    assert best["cliff"]["threshold"] == after["threshold"]


def test_patentsview(data):
    words = (
        data / "patentsview" / "inventors.csv.gz",
        "--truth-column",
        "reference",
        "--pred-column",
        "pred_20211230",
    )
    assert "--sampled-truth" in refused("eval", *words)
    run = scored(*words, "--sampled-truth", "by-size", "--population", "1e9", "--missing", "drop")
    assert_close(run["metrics"], {"pairwise_precision": 0.9131787709880134, "pairwise_recall": 0.96221}, 1e-3)
    assert math.isclose(run["standard_errors"]["pairwise_precision"], 0.018619907220335144, abs_tol=1e-3)
    assert scored(*words, "--missing", "drop")["metrics"]["pairwise_precision"] == pytest.approx(1, abs=5e-5)
