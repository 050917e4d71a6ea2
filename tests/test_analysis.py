"""`explain`, `compare` and a sampled truth, against rescoring and definitions."""

import csv
import itertools

import clusterscore as cs
import numpy as np
import pandas as pd
import pytest
from support import SWEPT, apart, as_json, assert_close, exact, noisy, only, run

IF_FIXED = ["pairwise_f", "bcubed_f"]


def item_scores(truth, pred):
    """Each item's false pairs, missed pairs, precision and recall, by looking at every pair."""
    same_class, same_cluster = (
        np.array([[a == b for b in side] for a in side]) for side in (truth, apart(pred))
    )
    both, in_class, in_cluster = (
        (same_class & same_cluster).sum(axis=1),
        same_class.sum(axis=1),
        same_cluster.sum(axis=1),
    )
    return in_cluster - both, in_class - both, both / in_cluster, both / in_class


@pytest.mark.parametrize("seed", range(6))
def test_the_parts_sum_to_the_loss_and_each_fix_equals_a_rescoring(seed):
    truth, pred = noisy(seed, 120, 14)
    found = cs.explain(truth, pred, top="all")
    false, missed, precision, recall = item_scores(truth, pred)
    for row in found.merged:
        members = pred == row["cluster"]
        assert (row["size"], 2 * row["false_pairs"]) == (members.sum(), false[members].sum())
        assert row["bcubed_precision_loss"] == pytest.approx((1 - precision[members]).sum() / 120)
        assert_close(row["if_fixed"], exact(truth, apart(np.where(members, 1000 + truth, pred)), IF_FIXED))
        for part in row["parts"]:
            assert all(members[item] and truth[item] == part["class"] for item in part["examples"])
    for row in found.split:
        members = truth == row["class"]
        assert row["fragments"] == len(
            {label for label, member in zip(apart(pred), members, strict=True) if member}
        )
        assert_close(row["if_fixed"], exact(truth, apart(np.where(members, 1000, pred)), IF_FIXED))
    for rows, pairs, loss, wrong, kept in [
        (found.merged, "false_pairs", "bcubed_precision_loss", false, precision),
        (found.split, "missed_pairs", "bcubed_recall_loss", missed, recall),
    ]:
        assert 2 * sum(row[pairs] for row in rows) == wrong.sum()
        assert sum(row[loss] for row in rows) == pytest.approx(1 - kept.mean(), abs=1e-12)
        assert sum(row["pair_share"] for row in rows) == pytest.approx(1)
        assert [row[pairs] for row in rows] == sorted((row[pairs] for row in rows), reverse=True)
    losses = [row["bcubed_recall_loss"] for row in cs.explain(truth, pred, rank="bcubed", top=4).split]
    assert losses == sorted((row["bcubed_recall_loss"] for row in found.split), reverse=True)[:4]


def test_items_and_slices_are_judged_against_the_whole(write, tmp_path):
    (truth, pred), camera = noisy(3), np.array(["day", "night", "day", "dusk"] * 50)
    expected = dict(
        zip(
            ["false_pairs", "missed_pairs", "bcubed_precision", "bcubed_recall"],
            item_scores(truth, pred),
            strict=True,
        )
    )
    found = cs.explain(truth, pred, by=camera, per_item=True)
    table = write("truth.csv", pd.DataFrame({"label": truth, "camera": camera}).to_csv(index=False))
    shown = as_json(
        "explain", table, write("pred.txt", pred), "--by", "camera", "--per-item", tmp_path / "items.csv"
    )
    assert shown["by"] == found.by
    with (tmp_path / "items.csv").open() as file:
        exported = list(csv.DictReader(file))
    for name, values in expected.items():
        np.testing.assert_allclose(found.per_item[name], values)
        np.testing.assert_allclose([float(row[name]) for row in exported], values)
    sizes = np.bincount(truth)[truth]
    slices = [(row, camera == row["value"]) for row in found.by]
    for row in found.by_size:
        ends = [int(end) for end in row["sizes"].split("-")]
        slices.append((row, (ends[0] <= sizes) & (sizes <= ends[-1])))
    assert sum(row["items"] for row, _ in slices) == 400
    for row, members in slices:
        means = {name: expected[name][members].mean() for name in ("bcubed_precision", "bcubed_recall")}
        assert_close(row["metrics"], means)


def test_a_pandas_index_names_the_examples():
    truth, pred = pd.Series(["ann", "ann", "bob"], ["x", "y", "z"]), pd.Series([1, 1, 1], ["z", "y", "x"])
    assert [part["examples"] for part in cs.explain(truth, pred).merged[0]["parts"]] == [["x", "y"], ["z"]]


def test_baselines_equal_their_definitions():
    truth, pred = [0, 0, 0, 1, 1, 2], [0, 0, 1, 1, 1, 1]
    baselines = cs.explain(truth, pred).baselines
    assert_close(baselines["singletons"], exact(truth, range(6), [*SWEPT, "ami"]))
    assert_close(baselines["one_cluster"], exact(truth, [0] * 6, [*SWEPT, "ami"]))
    shuffles = [exact(truth, order) for order in set(itertools.permutations(pred))]
    linear = [
        "pairwise_precision",
        "pairwise_recall",
        "rand",
        "ari",
        "bcubed_precision",
        "bcubed_recall",
        "nmi",
        "ami",
    ]
    assert_close(
        baselines["chance"], {metric: np.mean([values[metric] for values in shuffles]) for metric in linear}
    )


def test_misaligned_rows_get_a_note():
    truth, pred = noisy(0, 5000, 100)
    assert not any("chance" in note for note in cs.evaluate(truth, pred).notes)
    assert any(
        "chance" in note for note in cs.evaluate(truth, np.random.default_rng(0).permutation(pred)).notes
    )


def test_lfw(data):
    files = data / "lfw" / "truth.meta", data / "lfw" / "pred_labels.txt"
    found = as_json("explain", *files, "--top", "all", "--ci")
    assert sum(row["false_pairs"] for row in found["merged"]) == 2633
    assert sum(row["missed_pairs"] for row in found["split"]) == 39365
    assert found["baselines"]["singletons"]["nmi"] == pytest.approx(0.90, abs=5e-3)
    assert "58%" in " ".join(found["notes"])
    assert all(low < found["metrics"][metric] < high for metric, (low, high) in found["intervals"].items())
    truth, pred = (np.loadtxt(file, dtype=int) for file in files)
    for row in found["merged"]:
        fixed = np.where(pred == int(row["cluster"]), 10_000 + truth, pred)
        assert_close(row["if_fixed"], only(cs.evaluate(truth, fixed), IF_FIXED))
    for row in found["split"]:
        fixed = np.where(truth == int(row["class"]), 10_000, pred)
        assert_close(row["if_fixed"], only(cs.evaluate(truth, fixed), IF_FIXED))


def test_verdicts(write):
    truth = np.arange(4000) // 4
    halves = np.arange(4000) // 2
    assert cs.compare(truth, halves, truth).verdict == "b_better"
    assert cs.compare(truth, truth, halves).verdict == "a_better"
    assert cs.compare(truth, halves, halves).verdict == "no_clear_difference"
    first, second = (np.where(truth % 10 == damaged, 5000 + halves, truth) for damaged in (0, 1))
    found = cs.compare(truth, first, second)
    assert found.verdict == "no_clear_difference"
    assert found.classes == {"improved": 100, "harmed": 100, "fixed": 100, "broken": 100}
    assert {int(row["class"]) % 10 for row in found.improved} == {0}
    # A splits the few large classes, which hold the pairs; B the many small ones, which hold the items.
    truth = np.r_[np.arange(6000) // 2, 3000 + np.arange(3000) // 30]
    a, b = (
        np.where(split, 10_000 + 2 * truth + np.arange(9000) % 2, truth)
        for split in (truth >= 3000, truth < 3000)
    )
    found = as_json("compare", write("truth.txt", truth), write("a.txt", a), write("b.txt", b))
    assert found["verdict"] == "metrics_disagree"
    difference = found["metrics"]["pairwise_f"]
    assert difference["difference"] == pytest.approx(
        exact(truth, b)["pairwise_f"] - exact(truth, a)["pairwise_f"]
    )
    assert 0 < difference["low"] < difference["difference"] < difference["high"]
    assert (
        "The metrics disagree"
        in run("compare", write("truth.txt", truth), write("a.txt", a), write("b.txt", b)).stdout
    )


@pytest.mark.parametrize("design", ["by-size", "uniform"])
def test_estimates_from_a_sampled_truth_are_unbiased(design):
    random = np.random.default_rng(1)
    truth = np.repeat(np.arange(6000), random.integers(1, 12, 6000))
    pred = np.where(random.random(len(truth)) < 0.1, random.integers(6000, size=len(truth)), truth)
    whole, estimates = cs.evaluate(truth, pred), []
    for _ in range(60):
        drawn = random.choice(truth if design == "by-size" else 6000, 200)
        estimates.append(
            cs.evaluate(np.where(np.isin(truth, drawn), truth, np.nan), pred, sampled_truth=design)
        )
    for metric in estimates[0]:
        values = np.array([estimate[metric] for estimate in estimates])
        assert abs(values.mean() - whole[metric]) < 4 * values.std() / np.sqrt(len(values))
        assert np.mean([estimate.standard_errors[metric] for estimate in estimates]) == pytest.approx(
            values.std(), rel=0.3
        )
