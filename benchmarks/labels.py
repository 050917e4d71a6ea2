"""Labels in memory."""

import bcubed
import clusterscore as cs
import clusterscore.sklearn as ours
import genieclust
import numpy as np
import pandas as pd
import polars as pl
from sklearn import metrics
from timing import fastest, group, python, row, rust
from workloads import LARGE_FACES, SMALL_FACES, faces, generator


def numpy_table(truth, pred):
    return lambda: np.unique(truth * (pred.max() + 1) + pred, return_counts=True)


def polars_table(truth, pred):
    frame = pl.DataFrame({"t": truth, "p": pred})
    return lambda: frame.group_by("t", "p").len()


def evaluate(truth, pred, **options):
    return lambda: cs.evaluate(truth, pred, **options)


def named(labels, prefix):
    return prefix + pl.Series(labels).cast(pl.String)


def three_calls(truth, pred):
    scores = (
        metrics.adjusted_rand_score,
        metrics.normalized_mutual_info_score,
        metrics.fowlkes_mallows_score,
    )
    return lambda: [score(truth, pred) for score in scores]


@group
def arrays(folder):
    """Labels in memory."""
    for order in ("sorted", "shuffled"):
        truth, pred = faces(*LARGE_FACES, shuffled=order == "shuffled")
        name, table = f"default set, faces 5.2M, {order}", fastest(numpy_table(truth, pred))
        time, scan = fastest(evaluate(truth, pred)), fastest(truth.max) + fastest(pred.max)
        remark = f"one thread takes {scan * 1e3:.1f} ms only to read the input"
        row(f"Python, {name}", time, "NumPy's bare table", table, 2, remark=remark)
        row("The same", time, "scikit-learn ARI + NMI + FMI", three_calls(truth, pred), 100)
        row("The same from Rust", rust(folder, "evaluate", truth, pred), "NumPy's bare table", table, 2)
        texts = named(truth, "person_"), named(pred, "cluster_")
        row("The same as polars strings", evaluate(*texts), "polars' bare table", polars_table(*texts), 2)
    truth, pred = generator(1).integers(100, size=(2, 10_000_000))
    peer = genieclust.compare_partitions.adjusted_rand_score
    row(
        "ARI, 10M items, 100 x 100",
        evaluate(truth, pred, metrics="ari"),
        "genieclust",
        lambda: peer(truth, pred),
        4,
    )
    truth, pred = faces(*SMALL_FACES)
    theirs = fastest(lambda: metrics.adjusted_mutual_info_score(truth, pred))
    row(
        "Exact AMI, faces 584k",
        lambda: ours.adjusted_mutual_info_score(truth, pred),
        "scikit-learn",
        theirs,
        5000,
    )


@group
def tiny(folder):
    """Small inputs and start-up."""
    truth, pred = generator(2).integers(10, size=(2, 100))
    theirs = fastest(lambda: metrics.adjusted_rand_score(truth, pred))
    row("ARI, 100 items, drop-in", lambda: ours.adjusted_rand_score(truth, pred), "scikit-learn", theirs, 100)
    row("ARI, 100 items, `evaluate`", evaluate(truth, pred, metrics=["ari"]), "scikit-learn", theirs, 100)
    three = fastest(three_calls(truth, pred))
    row("Default set, 100 items", evaluate(truth, pred), "scikit-learn ARI + NMI + FMI", three)
    row("The same from Rust", rust(folder, "evaluate", truth, pred), "scikit-learn ARI + NMI + FMI", three)
    points = generator(3).random((100, 8))
    theirs = fastest(lambda: metrics.silhouette_score(points, truth))
    row("Silhouette, 100 points", lambda: ours.silhouette_score(points, truth), "scikit-learn", theirs)
    row(
        "Start Python, import, one ARI",
        python("import clusterscore.sklearn as m; m.adjusted_rand_score([0, 1], [0, 0])"),
        "scikit-learn",
        python("import sklearn.metrics as m; m.adjusted_rand_score([0, 1], [0, 0])"),
    )


@group
def shapes(_):
    """Other shapes of labels, 5.2M items."""
    (truth, pred), random = faces(*LARGE_FACES, shuffled=True), generator(4)
    n, hashes = len(truth), random.integers(2**63, size=len(pred))
    unrelated = random.integers(100_000, size=(2, n))
    for name, sides in {
        "Independent, 100,000 x 100,000": unrelated,
        "One giant cluster": (truth, np.zeros_like(pred)),
        "All singletons": (truth, random.permutation(n)),
        "64-bit hashes": (hashes[truth], hashes[pred]),
        "Floats": (truth.astype(float), pred.astype(float)),
        "Long strings": (
            named(truth, "/data/faces/identities/person_"),
            named(pred, "/runs/2/clusters/number_"),
        ),
    }.items():
        row(name, evaluate(*sides), "polars' bare table", polars_table(*sides))
    row("`all`, faces", evaluate(truth, pred, metrics="all"), "polars' bare table", polars_table(truth, pred))
    row(
        "`all`, independent",
        evaluate(*unrelated, metrics="all"),
        "polars' bare table",
        polars_table(*unrelated),
    )
    truth, pred = faces(10 * LARGE_FACES[0], 10 * LARGE_FACES[1], shuffled=True)
    row(
        "Ten times: faces 52M, shuffled",
        evaluate(truth, pred),
        "NumPy's bare table",
        numpy_table(truth, pred),
    )


@group
def containers(_):
    """Python containers, faces 5.2M, shuffled."""
    numbers = faces(*LARGE_FACES, shuffled=True)
    texts = [named(labels, "label_").to_list() for labels in numbers]
    for name, convert, sides in [
        ("Lists of integers", np.ndarray.tolist, numbers),
        ("Lists of strings", list, texts),
        ("Object arrays of strings", lambda side: np.array(side, dtype=object), texts),
        ("NumPy strings", np.array, texts),
        ("pandas strings", pd.Series, texts),
        ("pandas categories", lambda side: pd.Series(side, dtype="category"), texts),
        ("pandas nullable integers", lambda side: pd.Series(side, dtype="Int64"), numbers),
    ]:
        truth, pred = map(convert, sides)

        def grouped(truth=truth, pred=pred):
            return pd.DataFrame({"t": truth, "p": pred}).groupby(["t", "p"], sort=False, observed=True).size()

        row(name, evaluate(truth, pred), "pandas' bare table", grouped)


def overlapping(n):
    random, sides = generator(n), faces(n, n // 60)
    extra = [np.where(random.random(n) < 0.1, random.integers(side.max(), size=n), side) for side in sides]
    return [
        dict(enumerate(map(set, zip(a.tolist(), b.tolist(), strict=True))))
        for a, b in zip(sides, extra, strict=True)
    ]


@group
def overlaps(_):
    """Overlapping clusterings."""
    truth, pred = overlapping(10_000)
    theirs = fastest(lambda: (bcubed.precision(pred, truth), bcubed.recall(pred, truth)))
    row("Extended BCubed, 10,000 items", evaluate(truth, pred), "bcubed", theirs, 1000)
    row("Extended BCubed, 1M items", evaluate(*overlapping(1_000_000)))
