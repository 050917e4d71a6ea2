"""Sweeps, and the neighbour graph."""

import clusterscore as cs
import faiss
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import minimum_spanning_tree
from timing import command, fastest, group, megabytes, row
from workloads import SMALL_FACES, classes, embeddings, neighbour_lists


@group
def sweep(folder):
    """`sweep`, 584k items with 80 neighbours each."""
    truth = classes(*SMALL_FACES)
    ids, scores = neighbour_lists(truth, 80)
    graph = sparse.csr_matrix((1 - scores.ravel(), ids.ravel(), np.arange(len(truth) + 1) * 80))
    peer, theirs = "SciPy's spanning tree alone", fastest(lambda: minimum_spanning_tree(graph))
    row("Python, neighbour lists", lambda: cs.sweep(truth, (ids, scores)), peer, theirs, 5)
    row("Python, sparse graph", lambda: cs.sweep(truth, graph, scores="distance"), peer, theirs, 5)
    np.save(folder / "truth.npy", truth)
    np.savez(folder / "knn.npz", data=np.stack([ids.astype(np.float32), scores], axis=1))
    words, size = (
        ("sweep", folder / "truth.npy", "--edges", folder / "knn.npz"),
        (ids.nbytes + scores.nbytes) / 1e6,
    )
    row("The command, from .npz", command(*words), peer, theirs, 5, megabytes(*words), 2 * size)
    row("The same, writing the curve as CSV", command(*words, "-o", folder / "curve.csv"), peer, theirs)
    row("The same, as JSON", command(*words, "-o", folder / "curve.json"), peer, theirs)
    points, labels = embeddings(60_000, 900, 256)

    def flat_index():
        index = faiss.IndexFlatIP(256)
        index.add(points)
        return index.search(points, 81)

    row(
        "Graph and sweep, embeddings 60k x 256",
        lambda: cs.sweep(labels, features=points, knn=80),
        "faiss's flat index alone",
        flat_index,
        1,
    )
