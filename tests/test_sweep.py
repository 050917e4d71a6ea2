"""`sweep`, against scoring the connected components at each threshold."""

import io

import clusterscore as cs
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.sparse.csgraph import connected_components
from sklearn.neighbors import NearestNeighbors
from support import ON_REQUEST, SWEPT, apart, as_json, assert_close, exact, noisy, only, refused, run


def components(items, edges):
    sources, targets = ([edge[end] for edge in edges] for end in (0, 1))
    return connected_components(
        sparse.coo_matrix((np.ones(len(edges)), (sources, targets)), shape=(items, items))
    )[1]


def points_of(curve):
    return pd.DataFrame(curve).to_dict("records")


item = st.integers(0, 11)


@given(
    st.lists(st.sampled_from([-1, 0, 2, 3]), min_size=12, max_size=12),
    st.lists(st.tuples(item, item, st.integers(-2, 6)), max_size=30),
    st.sampled_from([1, -1]),
)
def test_every_point_equals_a_scoring_of_the_components(truth, edges, sign):
    edges = [*edges, (0, 1, 0)]
    signed = [(source, target, sign * score) for source, target, score in edges]
    found = cs.sweep(truth, signed, scores="similarity" if sign > 0 else "distance", metrics="all", top="all")
    expected, clusters = [], 12
    for threshold in sorted({edge[2] for edge in edges}, reverse=True):
        labels = components(12, [edge for edge in edges if edge[2] >= threshold])
        if len(set(labels)) < clusters:
            clusters = len(set(labels))
            values = exact(apart(truth), labels, SWEPT + ON_REQUEST)
            expected.append({"threshold": sign * threshold, "clusters": clusters, **values})
            assert (found.labels_at(sign * threshold) == labels).all()
    for point, values in zip(points_of(found.curve), expected, strict=True):
        assert_close(point, values)
    assert found.best["bcubed_f"]["value"] == pytest.approx(max(values["bcubed_f"] for values in expected))
    assert (
        sum(bridge["false_pairs"] for bridge in found.bridges)
        == cs.Contingency().update(truth, labels).pair_counts().false_positives
    )
    true_edges = [edge for edge in edges if truth[edge[0]] == truth[edge[1]] != -1]
    assert_close(found.ceiling, exact(apart(truth), components(12, true_edges), SWEPT + ON_REQUEST))


def test_no_drift_after_two_million_merges():
    random, items = np.random.default_rng(0), 2_000_000
    truth = np.arange(items) // 50
    scores = random.random(items - 1) + 0.9 * (truth[1:] == truth[:-1])
    found = cs.sweep(truth, (np.arange(items - 1), np.arange(1, items), scores), scores="similarity")
    for at in (items // 2, -30_000, -2, -1):
        labels = np.r_[0, np.cumsum(scores < found.curve["threshold"][at])]
        point = {metric: values[at] for metric, values in found.curve.items()}
        assert_close(point, only(cs.evaluate(truth, labels), SWEPT))


def test_landmarks():
    edges = [("a", "b", 0.9), ("b", "c", 0.8), ("d", "e", 0.7), ("c", "d", 0.65)]
    found = cs.sweep(dict(zip("abcde", "xxxyy", strict=True)), edges, scores="similarity")
    best = found.best["pairwise_f"]
    assert (best["threshold"], best["value"], best["within_1_percent"]) == (0.7, 1, [0.7, 0.7])
    assert best["cliff"] == pytest.approx({"threshold": 0.65, "distance": 0.05, "value": 8 / 14})
    assert found.at_precision["pairwise_recall"]["threshold"] == 0.7
    assert [found.bridges[0][key] for key in ("source", "target", "score", "false_pairs")] == [
        "c",
        "d",
        0.65,
        6,
    ]


TRUTH = noisy(0, 90, 8)[0]
POINTS = np.random.default_rng(0).standard_normal((8, 6))[TRUTH] + 0.6 * np.random.default_rng(
    1
).standard_normal((90, 6))
DISTANCES, NEIGHBOURS = NearestNeighbors(n_neighbors=4, metric="cosine").fit(POINTS).kneighbors()
TABLE = pd.DataFrame(
    {"source": np.repeat(np.arange(90), 4), "target": NEIGHBOURS.ravel(), "distance": DISTANCES.ravel()}
)


def curve_of(edges):
    """Pairwise F wherever the components change, from strict to loose."""
    edges = sorted(edges, key=lambda edge: edge[2])
    partitions = {tuple(components(90, edges[:count])): None for count in range(1, len(edges) + 1)}
    return [cs.pairwise(TRUTH, list(labels)).f for labels in partitions]


EXPECTED = curve_of(TABLE.itertuples(index=False))
PADDED = np.c_[NEIGHBOURS, np.full(90, -1)], np.c_[DISTANCES, np.full(90, np.inf)]


@pytest.mark.parametrize(
    "settings",
    [
        {"edges": (NEIGHBOURS, DISTANCES)},
        {"edges": (1 - PADDED[1].astype("f4"), PADDED[0])},
        {"edges": np.stack([NEIGHBOURS, DISTANCES], axis=1)},
        {"edges": TABLE},
        {"edges": TABLE.to_numpy(), "scores": "distance"},
        {
            "edges": sparse.coo_matrix((TABLE["distance"], (TABLE["source"], TABLE["target"]))),
            "scores": "distance",
        },
        {"features": POINTS, "knn": 4},
    ],
    ids=lambda settings: type(next(iter(settings.values()))).__name__,
)
def test_graphs_in_python(settings):
    np.testing.assert_allclose(cs.sweep(TRUTH, **settings).curve["pairwise_f"], EXPECTED)


def test_a_dict_is_joined_with_the_features():
    line = [[0.0], [1], [10], [11]]
    for truth, features in [
        ({"a": 0, "c": 1, "b": 0, "d": 1}, pd.DataFrame(line, list("abcd"))),
        ({0: 0, 2: 1, 1: 0, 3: 1}, line),
    ]:
        assert (
            cs.sweep(truth, features=features, knn=1, distance="euclidean").best["pairwise_f"]["value"] == 1
        )


def test_mutual_neighbours():
    pairs = set(zip(TABLE["source"], TABLE["target"], strict=True))
    expected = curve_of(edge for edge in TABLE.itertuples(index=False) if (edge[1], edge[0]) in pairs)
    np.testing.assert_allclose(
        cs.sweep(TRUTH, features=POINTS, knn=4, mutual=True).curve["pairwise_f"], expected
    )


@pytest.mark.parametrize("method", ["average", "centroid"])
def test_a_linkage_is_cut_as_scipy_cuts_it(method):
    merges = hierarchy.linkage(POINTS, method)
    for point in points_of(cs.sweep(pd.Series(TRUTH, np.arange(90)[::-1]), merges).curve):
        labels = hierarchy.fcluster(merges, point["threshold"], "distance")
        assert_close(point, only(cs.evaluate(TRUTH, labels), SWEPT))


FILES = {
    "learn_to_cluster.npz": lambda path: np.savez(path, data=np.stack(PADDED, axis=1).astype("f4")),
    "facemap.npz": lambda path: np.savez_compressed(path, data=np.stack([NEIGHBOURS, 1 - DISTANCES], axis=1)),
    "cdp.npz": lambda path: np.savez(path, idx=NEIGHBOURS, dist=DISTANCES),
    "edges.csv": TABLE.to_csv,
    "splink.csv": pd.DataFrame(
        {
            "match_weight": 1.5,
            "match_probability": 1 - TABLE["distance"],
            "unique_id_l": TABLE["source"],
            "unique_id_r": TABLE["target"],
            "name_l": "a",
            "name_r": "b",
        }
    ).to_csv,
    "edges.parquet": TABLE.to_parquet,
    "edges.jsonl": lambda path: TABLE.to_json(path, orient="records", lines=True),
}


@pytest.mark.parametrize("name", FILES)
def test_graph_files(name, write, tmp_path):
    FILES[name](tmp_path / name)
    found = as_json("sweep", write("truth.txt", TRUTH), "--edges", tmp_path / name)
    np.testing.assert_allclose([point["pairwise_f"] for point in found["curve"]], EXPECTED)


@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
def test_saved_sparse_graphs(form, write, tmp_path):
    graph = sparse.coo_matrix((TABLE["distance"], (TABLE["source"], TABLE["target"]))).asformat(form)
    sparse.save_npz(tmp_path / "graph.npz", graph)
    found = cs.sweep(TRUTH, tmp_path / "graph.npz", scores="distance")
    np.testing.assert_allclose(found.curve["pairwise_f"], EXPECTED)


def test_edges_by_id_and_written_labels(write, tmp_path):
    truth = write(
        "truth.csv",
        pd.DataFrame({"id": [f"f{at}" for at in range(90)], "label": TRUTH})[::-1].to_csv(index=False),
    )
    edges = write(
        "edges.txt",
        (f"f{source} f{target} {score}" for source, target, score in TABLE.itertuples(index=False)),
    )
    assert "--scores" in refused("sweep", truth, "--edges", edges)
    words = (
        "sweep",
        truth,
        "--edges",
        edges,
        "--scores",
        "distance",
        "--write-labels",
        tmp_path / "best.csv",
    )
    curve = pd.read_csv(io.StringIO(run(*words, "--format", "csv").stdout))
    np.testing.assert_allclose(curve["pairwise_f"], EXPECTED)
    assert as_json("eval", truth, tmp_path / "best.csv")["runs"][0]["metrics"]["pairwise_f"] == max(EXPECTED)
    assert "* is the best" in run(*words, "--threshold", -1).stdout
    assert as_json("eval", truth, tmp_path / "best.csv")["runs"][0]["pred_clusters"] == 90


def test_bad_edges(write):
    truth = write("truth.txt", [0, 0, 1])
    for row, message in [
        ("1,2,nan", "line 3: the score is NaN"),
        ("1,3,0.5", "line 3: item 3 is out of range"),
        ("1,2", "line 3: ragged"),
    ]:
        assert message in refused(
            "sweep", truth, "--edges", write("edges.csv", ["source,target,similarity", "0,1,0.5", row])
        )
    for edges, message in [
        ([("a", "z", 1)], 'row 0: the id "z" is absent'),
        (([[1], [0, 1]], [[1.0], [1.0]]), "row 1: ragged"),
        ((np.array([[1], [0]]), np.array([[1], [np.nan]])), "row 1: the score is NaN"),
    ]:
        with pytest.raises(ValueError, match=message):
            cs.sweep({"a": 0, "b": 0}, edges, scores="distance")


def test_a_tree_has_no_ceiling_and_no_bridges():
    result = cs.sweep([0, 0, 1, 1], [[0, 1, 1.0, 2], [2, 3, 1.5, 2], [4, 5, 9.0, 4]])
    assert (result.best["ari"]["value"], result.ceiling, result.bridges) == (1, {}, [])
    assert "eiling" not in repr(result)


def test_a_sampled_truth_sees_false_pairs_with_unlabelled_items():
    truth = {"a": 0, "b": 0, "c": 1, "d": 1, "e": None}
    edges = [("a", "b", 0.9), ("c", "d", 0.8), ("a", "e", 0.7)]
    result = cs.sweep(truth, edges, scores="similarity", sampled_truth="uniform")
    # Each of a and b has one true partner and one false, and each of c and d one true.
    assert result.curve["pairwise_precision"].tolist() == pytest.approx([1, 1, 4 / 6])
    assert result.bridges[0]["false_pairs"] == 2
    assert "sampled_truth" in cs.sweep(truth, edges, scores="similarity", missing="drop").notes[0]
