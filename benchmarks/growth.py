"""How time and memory grow."""

import numpy as np
from files import lines
from timing import command, fastest, group, megabytes, row
from workloads import classes, embeddings, faces, neighbour_lists


@group
def tenfold(folder):
    """Ten times the items and the classes. The peer is ten runs at the usual size, so 1x is linear."""

    def labelled(name):
        def prepare(scale):
            return name, *lines(folder, faces(scale * 5_000_000, scale * 75_000, shuffled=True))

        return prepare

    def points(scale):
        for name, array in zip("ab", embeddings(scale * 500_000, scale * 7500, 64), strict=True):
            np.save(folder / name, array)
        return "internal", folder / "a.npy", folder / "b.npy", "--metrics", "calinski_harabasz"

    def graph(scale):
        truth = classes(scale * 500_000, scale * 7500)
        ids, scores = neighbour_lists(truth, 12)
        np.save(folder / "truth", truth)
        np.savez(folder / "knn", idx=ids, sims=scores)
        return "sweep", folder / "truth.npy", "--edges", folder / "knn.npz"

    for name, prepare in [
        ("`eval`, 50M lines", labelled("eval")),
        ("`explain`, 50M lines", labelled("explain")),
        ("Calinski-Harabasz, 5M x 64", points),
        ("`sweep`, 5M x 12 edges", graph),
    ]:
        (usual, before), (time, memory) = (
            (fastest(command(*words)), megabytes(*words)) for words in map(prepare, (1, 10))
        )
        row(
            name,
            time,
            "a tenth, ten times",
            10 * usual,
            memory=memory,
            remark=f"a tenth takes {before:,.0f} MB",
        )
