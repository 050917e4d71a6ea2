"""Indices without truth, through Python and the command."""

import csv

import clusterscore as cs
import numpy as np
import oracle
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn import metrics
from support import apart, as_json, noisy, refused

LABELS = noisy(0, 45, 5)[1]
# Small whole numbers, which every type holds exactly.
POINTS = (
    np.random.default_rng(0).integers(4, size=(45, 5)) + 2 * (LABELS[:, None] % 5 == np.arange(5))
).astype(float)
CLUSTERED = LABELS >= 0
EXPECTED = {
    name: float(getattr(oracle, name)(POINTS[CLUSTERED].tolist(), LABELS[CLUSTERED].tolist()))
    for name in ("silhouette", "calinski_harabasz", "davies_bouldin")
}
# Noise scores 0.
EXPECTED["silhouette_clustered"] = EXPECTED["silhouette"]
EXPECTED["silhouette"] *= CLUSTERED.mean()
CONTAINERS = {
    **{kind: lambda x, kind=kind: x.astype(kind) for kind in ["f2", "f4", ">f8", "i8", "u1", "O"]},
    "Fortran": np.asfortranarray,
    "strided": lambda x: np.repeat(x, 2, axis=1)[:, ::2],
    "lists": np.ndarray.tolist,
    "pandas": pd.DataFrame,
    "nullable": lambda x: pd.DataFrame(x).astype("Int32"),
    "series of rows": lambda x: pd.Series(list(x)),
    "polars": pl.DataFrame,
    "csr": sparse.csr_matrix,
    "coo of integers": lambda x: sparse.coo_array(x.astype(int)),
    "translated": lambda x: x + 1.7e12,
    "nanoseconds": lambda x: x.astype("i8") + 1_700_000_000_000_000_000,
    "tiny": lambda x: x * 2.0**-600,
    "huge": lambda x: x * 2.0**600,
}


def silhouettes(distance="euclidean"):
    values = np.zeros(45)
    values[CLUSTERED] = oracle.silhouette_samples(
        POINTS[CLUSTERED].tolist(), LABELS[CLUSTERED].tolist(), distance
    )
    return values


@pytest.mark.parametrize("kind", CONTAINERS)
def test_every_container_gives_the_exact_values(kind):
    tolerance = 1e-6 if kind in ("f2", "f4") else 1e-9
    assert cs.internal(CONTAINERS[kind](POINTS), LABELS).to_dict() == pytest.approx(
        EXPECTED, abs=tolerance, rel=tolerance
    )


@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize("distance", ["euclidean", "sqeuclidean", "cosine", "manhattan"])
def test_every_distance_and_any_row_order(distance, convert):
    expected = silhouettes(distance)
    as_singletons = np.array(oracle.silhouette_samples(POINTS.tolist(), apart(LABELS), distance), dtype=float)
    found = cs.silhouette_samples(convert(POINTS), LABELS, distance=distance, noise="singletons")
    np.testing.assert_allclose(found, as_singletons, atol=1e-9)
    order = np.random.default_rng(0).permutation(45)
    found = cs.silhouette_samples(convert(POINTS[order]), LABELS[order], distance=distance)
    np.testing.assert_allclose(found, expected[order], atol=1e-9)
    distances = np.maximum(cdist(POINTS, POINTS, distance.replace("manhattan", "cityblock")), 0)
    np.testing.assert_allclose(
        cs.silhouette_samples(distances, LABELS, distance="precomputed"), expected, atol=1e-9
    )
    together = np.array([[a == b for a in apart(LABELS)] for b in apart(LABELS)])
    dunn = cs.internal(convert(POINTS), LABELS, distance=distance, metrics="dunn")["dunn"]
    assert dunn == pytest.approx(distances[~together].min() / distances[together].max(), abs=1e-9)


@pytest.mark.parametrize("distance", ["euclidean", "cosine"])
@pytest.mark.parametrize("singletons", [0, 0.4])
def test_pruned_embeddings_against_scikit_learn(distance, singletons):
    random = np.random.default_rng(1)
    labels = noisy(1, 6000, 150)[0]
    points = (random.standard_normal((150, 64))[labels] + 0.8 * random.standard_normal((6000, 64))).astype(
        "f4"
    )
    labels = np.where(random.random(6000) < singletons, 1000 + np.arange(6000), labels)
    found = cs.silhouette_samples(points, labels, distance=distance, threads=1)
    np.testing.assert_allclose(
        found, metrics.silhouette_samples(points.astype(float), labels, metric=distance), atol=1e-5
    )
    assert (found == cs.silhouette_samples(points, labels, distance=distance, threads=3)).all()


def test_a_wide_sparse_matrix_is_not_densified():
    rows = sparse.csr_matrix(POINTS)
    wide = sparse.csr_matrix((rows.data, rows.indices * 400_000_000, rows.indptr), shape=(45, 2_000_000_000))
    assert cs.internal(wide, LABELS).to_dict() == pytest.approx(EXPECTED, abs=1e-9)


def test_clusters_come_worst_first():
    found = cs.internal([[0], [1], [4], [9], [20], [21]], list("aabbcc"))
    assert [(row["cluster"], row["size"], row["radius"], row["nearest"]) for row in found.per_cluster] == [
        ("b", 2, 2.5, "a"),
        ("a", 2, 0.5, "b"),
        ("c", 2, 0.5, "b"),
    ]
    assert found.per_cluster[0]["silhouette"] == pytest.approx(((3.5 - 5) / 5 + (8.5 - 5) / 8.5) / 2)


def test_a_sample_is_scored_against_all_the_data():
    whole, found = cs.silhouette_samples(POINTS, LABELS), cs.internal(POINTS, LABELS, sample=20, seed=3)
    drawn = ~np.isnan(found.samples)
    assert drawn.sum() == 20
    error = whole[drawn].std(ddof=1) * np.sqrt((1 - 20 / CLUSTERED.sum()) / 20)
    for metric, share in [("silhouette_clustered", 1), ("silhouette", CLUSTERED.mean())]:
        assert found[metric] == pytest.approx(share * whole[drawn].mean())
        assert found.standard_errors[metric] == pytest.approx(share * error)


def test_dropped_noise_and_a_shuffled_index():
    kept, found = LABELS >= 0, cs.silhouette_samples(POINTS, LABELS, noise="drop")
    assert np.isnan(found[~kept]).all()
    np.testing.assert_allclose(found[kept], metrics.silhouette_samples(POINTS[kept], LABELS[kept]), atol=1e-7)
    shuffled = pd.Series(LABELS).sample(frac=1, random_state=0)
    assert cs.internal(pd.DataFrame(POINTS), shuffled).to_dict() == pytest.approx(EXPECTED)
    assert cs.internal(
        pd.DataFrame(POINTS).loc[shuffled.index], shuffled.to_dict()
    ).to_dict() == pytest.approx(EXPECTED)


FRAME = pd.DataFrame(POINTS).add_prefix("x")
FILES = {
    "a.npy": lambda path: np.save(path, np.asfortranarray(POINTS)),
    "a.npz": lambda path: np.savez_compressed(path, features=POINTS, other=LABELS),
    "sparse.npz": lambda path: sparse.save_npz(path, sparse.csr_matrix(POINTS)),
    "a.bin": POINTS.astype("<f4").tofile,
    "a.txt": lambda path: np.savetxt(path, POINTS),
    "indexed.csv": FRAME.to_csv,
    "numbered.csv": lambda path: pd.DataFrame(POINTS).to_csv(path, index=False),
    "decimal_commas.csv": lambda path: (FRAME / 4).to_csv(path, index=False, sep=";", decimal=","),
    "remarks.csv": FRAME.assign(remarks="checked").to_csv,
    "headerless_index.csv": lambda path: FRAME.to_csv(path, header=False),
    "numbered_commas.csv": lambda path: pd.DataFrame(POINTS / 4).to_csv(
        path, index=False, sep=";", decimal=","
    ),
    "a.parquet": FRAME.to_parquet,
    "lists.parquet": pd.DataFrame({"embedding": list(POINTS.astype("f4"))}).to_parquet,
}


@pytest.mark.parametrize("name", FILES)
def test_feature_files(name, write, tmp_path):
    FILES[name](tmp_path / name)
    found = as_json("internal", tmp_path / name, write("labels.txt", LABELS))
    assert found["metrics"] == pytest.approx(EXPECTED, rel=1e-6, abs=1e-6)
    assert (found["items"], found["noise"]) == (45, np.sum(~CLUSTERED))
    assert found["clusters"] == len(set(LABELS[CLUSTERED]))


def test_ids_several_labelings_and_the_export(write, tmp_path):
    frame = FRAME.assign(id=[f"p{at}" for at in range(45)])
    labels = write("labels.csv", frame[["id"]].assign(label=LABELS)[::-1].to_csv(index=False))
    other = write("other.csv", frame[["id"]].assign(label=LABELS % 2).to_csv(index=False))
    runs = as_json(
        "internal",
        write("points.csv", frame.to_csv(index=False)),
        labels,
        other,
        "--per-item",
        tmp_path / "out.csv",
    )["runs"]
    assert runs[0]["metrics"] == pytest.approx(EXPECTED)
    assert runs[1]["metrics"]["silhouette"] == pytest.approx(metrics.silhouette_score(POINTS, LABELS % 2))
    with (tmp_path / "out.csv").open() as file:
        rows = {row["item"]: float(row["silhouette"]) for row in list(csv.DictReader(file))[:45]}
    assert rows == pytest.approx(
        dict(
            zip(
                frame["id"],
                silhouettes(),
                strict=True,
            )
        )
    )


def test_ids_and_labels_beside_the_points(write, tmp_path):
    ids = [f"p{at}" for at in range(45)]
    labels = write("labels.csv", pd.DataFrame({"id": ids, "label": LABELS})[::-1].to_csv(index=False))
    np.savez(tmp_path / "points.npz", embeddings=POINTS, paths=ids)
    for points in (
        tmp_path / "points.npz",
        FRAME.set_axis(ids),
        FRAME.assign(id=ids),
        pl.from_pandas(FRAME.assign(id=ids)),
    ):
        assert cs.internal(points, labels).to_dict() == pytest.approx(EXPECTED)
    found = cs.internal(FRAME.assign(cluster=LABELS, **{"Unnamed: 0": range(45)}), LABELS)
    assert found.to_dict() == pytest.approx(EXPECTED)
    assert "'cluster'" in " ".join(found.notes)
    assert "Coordinate 5" in " ".join(cs.internal(np.c_[FRAME, LABELS], LABELS).notes)


def test_bad_points(write):
    labels = write("labels.txt", [0, 0, 1])
    assert "`--dim 2` would fit" in refused("internal", write("a.bin", bytes(24)), labels, "--dim", 3)
    assert "line 2: ragged row" in refused("internal", write("a.csv", "1,2\n3\n5,6\n"), labels)
    assert "line 3: non-finite" in refused("internal", write("a.csv", "1,2\n3,4\n5,nan\n"), labels)
    for points, distance, message in [
        ([[1, 2], [3], [5, 6]], "euclidean", "row 1: ragged"),
        ([[1], [0], [5]], "cosine", "row 1: zero vector"),
        ([[0, 1, 1], [1, 0, -1], [1, 1, 0]], "precomputed", "row 1: negative distance"),
        ([[1], [2]], "euclidean", "lengths differ"),
    ]:
        with pytest.raises(ValueError, match=message):
            cs.internal(points, [0, 0, 1], distance=distance)
    with pytest.raises(TypeError, match="real numbers"):
        cs.internal([["a"], ["b"], ["c"]], [0, 0, 1])


def test_a_coordinate_that_swamps_all_others_is_refused():
    points = np.array([[0.0], [1.0], [10.0], [11.0], [1e12]])
    assert cs.internal(points, [0, 0, 1, 1, 2])["silhouette"] == pytest.approx(
        2 * (9.5 / 10.5 + 8.5 / 9.5) / 5
    )
    points[4] = 1e308
    with pytest.raises(ValueError, match="row 4: a coordinate of size 1e308"):
        cs.internal(points, [0, 0, 1, 1, 2])
