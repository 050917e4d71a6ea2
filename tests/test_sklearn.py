"""The drop-in for scikit-learn."""

import inspect
import os
import re
import subprocess
import sys

import clusterscore.sklearn as ours
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics import cluster as theirs
from sklearn.neighbors import kneighbors_graph
from support import ROOT

SUPERVISED = [
    name for name in ours.__all__ if "labels_true" in inspect.signature(getattr(ours, name)).parameters
]
RANDOM = np.random.default_rng(0)
POINTS, LABELS = RANDOM.random((60, 4)), RANDOM.integers(-1, 3, size=60)


def test_their_own_suite_passes(tmp_path):
    words = [
        "-q",
        "-p",
        "sklearn_suite",
        "-p",
        "no:cacheprovider",
        "-rf",
        "--pyargs",
        "sklearn.metrics.cluster.tests",
    ]
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "tests" / "cases")}
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *words],
        capture_output=True,
        text=True,
        env=environment,
        cwd=tmp_path,
    )
    # That one demands the best score, 0, for coincident centroids, where we give infinity.
    assert re.findall(r"^FAILED \S*::(\S+)", done.stdout, re.MULTILINE) == ["test_davies_bouldin_score"], (
        done.stdout[-6000:]
    )
    assert int(re.search(r"(\d+) passed", done.stdout)[1]) > 150


def test_names_and_signatures():
    assert set(ours.__all__) == set(theirs.__all__) - {"consensus_score", "entropy"}
    for name in ours.__all__:
        parameters = [
            inspect.signature(getattr(module, name)).parameters.values() for module in (ours, theirs)
        ]
        assert [(p.name, p.kind, p.default) for p in parameters[0]] == [
            (p.name, p.kind, p.default) for p in parameters[1]
        ]


@given(st.lists(st.tuples(st.integers(-1, 3), st.sampled_from("abcd")), min_size=8, max_size=40))
def test_label_functions_agree(rows):
    truth, pred = map(np.array, zip(*rows, strict=True))
    for name in SUPERVISED:
        found, expected = (getattr(module, name)(truth, pred) for module in (ours, theirs))
        assert type(found) is type(expected)
        if name != "adjusted_mutual_info_score" or len(set(truth)) * len(set(pred)) > 1:
            np.testing.assert_allclose(found, expected, atol=1e-10, err_msg=name)
    table = theirs.contingency_matrix(truth, pred, sparse=True)
    assert (ours.contingency_matrix(truth, pred, sparse=True) != table).nnz == 0
    assert ours.expected_mutual_information(table, len(rows)) == pytest.approx(
        theirs.expected_mutual_information(table, len(rows)), abs=1e-10
    )


def test_their_conventions_hold():
    assert ours.adjusted_rand_score([-1, -1, 0, 0], [1, 1, 2, 2]) == 1
    assert ours.adjusted_rand_score(pd.Series([0, 0, 1, 1]), pd.Series([5, 5, 6, 6], index=[0, 2, 1, 3])) == 1
    assert (
        ours.v_measure_score([], [])
        == ours.rand_score([], [])
        == ours.normalized_mutual_info_score([], [])
        == 1
    )
    with pytest.warns(UserWarning, match="expects discrete values"):
        ours.rand_score([0.5, 0.25], [0, 1])
    with pytest.raises(ValueError, match="average_method"):
        ours.normalized_mutual_info_score([0], [0], average_method="median")


def test_their_wrong_values_do_not():
    assert ours.adjusted_rand_score([1, 1, "1", "1"], [0, 0, 1, 1]) == 1
    assert ours.fowlkes_mallows_score([0, 1, 2], [5, 6, 7]) == 1
    seconds = 1.7e9 + np.array([[0.0], [1.0], [10.0], [11.0]])
    assert ours.silhouette_score(seconds, [0, 0, 1, 1]) == pytest.approx(
        (9.5 / 10.5 + 8.5 / 9.5) / 2, abs=1e-12
    )
    assert ours.davies_bouldin_score([[-1], [1], [-2], [2]], [0, 0, 1, 1]) == np.inf


@pytest.mark.filterwarnings("ignore:Data was converted")
@pytest.mark.parametrize(
    "metric",
    [
        *[
            "euclidean",
            "l1",
            "l2",
            "cityblock",
            "cosine",
            "sqeuclidean",
            "braycurtis",
            "canberra",
            "chebyshev",
            "correlation",
            "hamming",
        ],
        *["jaccard", "dice", "mahalanobis", "minkowski", "seuclidean", "haversine", "nan_euclidean"],
        lambda a, b: abs(a - b).max(),
    ],
)
def test_every_distance(metric, monkeypatch):
    monkeypatch.setattr(ours._points, "_BLOCK", 500)
    points = POINTS[:, :2] if metric == "haversine" else POINTS.copy()
    if metric in ("jaccard", "dice", "hamming"):
        points = np.c_[points > 0.5, np.ones(60)]
    if metric == "nan_euclidean":
        points[::7, 1] = np.nan
        expected = theirs.silhouette_samples(
            theirs._unsupervised.pairwise_distances(points, metric=metric), LABELS, metric="precomputed"
        )
    else:
        points[3] *= metric != "cosine"
        settings = {"p": 3} if metric == "minkowski" else {}
        expected = theirs.silhouette_samples(points, LABELS, metric=metric, **settings)
    found = ours.silhouette_samples(
        points, LABELS, metric=metric, **({"p": 3} if metric == "minkowski" else {})
    )
    np.testing.assert_allclose(found, expected, atol=1e-7)


@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_matrix, pd.DataFrame])
def test_the_same_sample_is_drawn(convert):
    found, expected = (
        module.silhouette_score(convert(POINTS), LABELS, sample_size=30, random_state=4)
        for module in (ours, theirs)
    )
    assert found == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("metric", ["euclidean", "nan_euclidean"])
def test_settings_reach_the_distance(metric):
    found, expected = (
        module.silhouette_score(POINTS, LABELS, metric=metric, squared=True) for module in (ours, theirs)
    )
    assert found == pytest.approx(expected, abs=1e-9)


def test_sparse_distances_must_be_complete_but_for_duplicates():
    points = np.random.default_rng(0).random((30, 2))[np.arange(40) % 30]
    labels = np.arange(40) % 3
    complete = sparse.csr_matrix(np.linalg.norm(points[:, None] - points, axis=2))
    assert ours.silhouette_score(complete, labels, metric="precomputed") == pytest.approx(
        theirs.silhouette_score(points, labels)
    )
    with pytest.raises(ValueError, match="lacks some pairs"):
        ours.silhouette_score(kneighbors_graph(points, 10, mode="distance"), labels, metric="precomputed")
