"""Indices without truth."""

import clusterscore as cs
import genieclust
import numpy as np
import polars as pl
from sklearn import metrics
from timing import command, fastest, group, megabytes, row, rust
from workloads import SMALL_FACES, blobs, embeddings, generator


def internal(points, labels, index="silhouette", **options):
    return lambda: cs.internal(points, labels, metrics=index, **options)


def sklearn_silhouette(points, labels, metric="euclidean"):
    return fastest(lambda: metrics.silhouette_score(points, labels, metric=metric))


def matrix_speed(dtype):
    """The machine's arithmetic limit as BLAS reaches it, in operations a second."""
    square = generator(8).random((4096, 4096)).astype(dtype)
    other = square.copy()
    return 2 * 4096**3 / fastest(lambda: square @ other)


@group
def kernel(folder):
    """Silhouette where bounds prune little."""
    for dtype, target in [(np.float32, 8), (np.float64, 3.5)]:
        points, labels = blobs(20_000, 10, 256, dtype)
        time, theirs = fastest(internal(points, labels), 3), sklearn_silhouette(points, labels)
        speed, limit = len(points) ** 2 * 256 / time, matrix_speed(dtype)
        remark = f"{speed / 1e9:.0f} GFLOP/s, {speed / limit:.0%} of OpenBLAS"
        row(
            f"Euclidean, blobs 20k x 256, {dtype.__name__}",
            time,
            "scikit-learn",
            theirs,
            target,
            remark=remark,
        )
        if dtype is np.float32:
            row(
                "The same from Rust",
                rust(folder, "silhouette", points, labels),
                "scikit-learn",
                theirs,
                target,
            )
    points, labels = blobs(20_000, 10, 2, np.float64)
    theirs = fastest(lambda: genieclust.cluster_validity.silhouette_index(points, labels))
    row("Euclidean, blobs 20k x 2", internal(points, labels), "genieclust", theirs, 5)
    points, labels = blobs(8_000, 10, 256)
    theirs = sklearn_silhouette(points, labels, "manhattan")
    row(
        "Manhattan, blobs 8k x 256",
        internal(points, labels, distance="manhattan"),
        "scikit-learn",
        theirs,
        30,
    )
    theirs = fastest(
        lambda: genieclust.cluster_validity.generalised_dunn_index(points.astype(float), labels, 1, 1)
    )
    row("Dunn, blobs 8k x 256", internal(points, labels, "dunn"), "genieclust", theirs)
    points, labels = embeddings(20_000, 300, 256)
    labels = generator(9).permutation(labels)
    row(
        "Wrong labels on embeddings 20k x 256",
        internal(points, labels),
        "scikit-learn",
        sklearn_silhouette(points, labels),
    )
    path = folder / "points.csv"
    pl.DataFrame(points).write_csv(path)
    np.save(folder / "labels.npy", labels)
    ours = command("internal", path, folder / "labels.npy", "--metrics", "calinski_harabasz")
    row(
        "Calinski-Harabasz from a CSV of 20k x 256",
        ours,
        "polars only reads it",
        lambda: pl.read_csv(path).to_numpy(),
    )


@group
def silhouette(folder):
    """Embeddings 584k x 256, 8,573 clusters. scikit-learn's silhouette is timed at 20k, scaled by n²."""
    (points, labels), sample = embeddings(*SMALL_FACES, 256), embeddings(20_000, 294, 256)
    scale, paths = (len(points) / 20_000) ** 2, [folder / "points.npy", folder / "labels.npy"]
    for path, array in zip(paths, (points, labels), strict=True):
        np.save(path, array)
    theirs = {distance: scale * sklearn_silhouette(*sample, distance) for distance in ("euclidean", "cosine")}
    for distance, target in [("euclidean", 100), ("cosine", 200)]:
        row(
            f"Silhouette, {distance}",
            internal(points, labels, distance=distance),
            "scikit-learn",
            theirs[distance],
            target,
        )
    memory, limit = megabytes("internal", *paths), points.nbytes / 1e6 + 1000
    row(
        "The command, three indices",
        command("internal", *paths),
        "scikit-learn",
        theirs["euclidean"],
        100,
        memory,
        limit,
    )
    for name, index in [("Calinski-Harabasz", "calinski_harabasz"), ("Davies-Bouldin", "davies_bouldin")]:
        score = getattr(metrics, f"{index}_score")
        row(
            name,
            internal(points, labels, index),
            "scikit-learn",
            lambda score=score: score(points, labels),
            20,
        )
    alone = generator(10).permutation(len(labels))[: 250_000 - SMALL_FACES[1]]
    labels[alone] = SMALL_FACES[1] + np.arange(len(alone))
    row(
        "Silhouette, 250,000 mostly singleton clusters",
        internal(points, labels),
        "scikit-learn",
        theirs["euclidean"],
    )
