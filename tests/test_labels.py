"""`evaluate` and `Contingency` against definitions and peers, over every kind of input."""

import datetime
import enum
import itertools
import math
import pickle
from collections import Counter
from decimal import Decimal

import clusterscore as cs
import numpy as np
import oracle
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from sklearn import metrics
from support import DEFAULT, ON_REQUEST, PLAIN, apart, assert_close, exact, noisy

labelings = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 9)), min_size=1, max_size=40).map(
    lambda rows: tuple(map(list, zip(*rows, strict=True)))
)


class Tensor:
    """The part of torch's interface that matters here."""

    def __init__(self, values):
        self.values, self.dtype = np.array(values), "torch.int64"

    def detach(self):
        return self

    cpu = detach

    def numpy(self):
        return self.values

    def __array__(self, *_, **__):
        raise RuntimeError("call detach first")


class Opaque:
    def __init__(self, value):
        self.value = value

    def __eq__(self, other):
        return self.value == other.value

    def __hash__(self):
        return hash(self.value)

    def __repr__(self):
        return "the same for all"


def texts(labels):
    return [f"{'a long label, ' * (label % 2)}é{label}" for label in labels]


def unaligned(labels):
    records = np.zeros(len(labels), dtype=[("pad", "u1"), ("label", "i8")])
    records["label"] = labels
    return records["label"]


Colour = enum.Enum("Colour", list("abcdefghij"), start=0)
CONTAINERS = {
    **{
        kind: lambda x, kind=kind: np.array(x).astype(kind)
        for kind in [
            "i1",
            "i2",
            "i4",
            "u1",
            "u2",
            "u4",
            "u8",
            "f2",
            "f4",
            "f8",
            "g",
            "c16",
            ">i4",
            ">f8",
            "O",
            "U",
            "S",
            ">U3",
            "M8[s]",
            "m8[D]",
            "T",
        ]
    },
    "tuple": tuple,
    "iterator": iter,
    "strings": texts,
    "bytes": lambda x: [text.encode() for text in texts(x)],
    "tuples": lambda x: [(label % 2, str(label)) for label in x],
    "numpy scalars": lambda x: list(np.array(x)),
    "numpy strings": lambda x: list(np.array(texts(x))),
    "equal numbers of many types": lambda x: [
        (int, float, Decimal, np.float32)[at % 4](v) for at, v in enumerate(x)
    ],
    "huge integers": lambda x: [2**70 + label for label in x],
    "wide integers": lambda x: np.array(x, dtype="u8") + np.uint64(2**63),
    "look-alikes": lambda x: [
        [1, "1", b"1", (1,), 1.5, "1.0", "\ud800", "\ud801", "", b""][label] for label in x
    ],
    "objects that print alike": lambda x: [Opaque(label) for label in x],
    "enums": lambda x: [Colour(label) for label in x],
    "dates": lambda x: [datetime.date(2020, 1, 1 + label) for label in x],
    "strided": lambda x: np.repeat(x, 3)[::3],
    "reversed": lambda x: np.array(x[::-1])[::-1],
    "strided objects": lambda x: np.repeat(np.array(texts(x), dtype=object), 2)[::2],
    "strided strings": lambda x: np.repeat(texts(x), 2)[::2],
    "unaligned": unaligned,
    "structured": lambda x: np.array([(label, 1.0) for label in x], dtype="i4,f4"),
    "column": lambda x: np.array(x)[:, None],
    "masked": lambda x: np.ma.array(x),
    "tensor": Tensor,
    **{
        f"pandas {kind}": lambda x, kind=kind: pd.Series(x).astype(kind)
        for kind in [
            "int64",
            "Int32",
            "Float64",
            "category",
            "string[python]",
            "string[pyarrow]",
            "int64[pyarrow]",
            "object",
            "Sparse[int]",
        ]
    },
    "pandas dates": lambda x: pd.Series(pd.to_datetime(x, unit="D", utc=True)),
    "pandas index": pd.Index,
    "pandas frame": lambda x: pd.DataFrame({"label": x}),
    "polars": pl.Series,
    "polars strings": lambda x: pl.Series(texts(x)),
    "polars categories": lambda x: pl.Series(texts(x), dtype=pl.Categorical),
    "polars frame": lambda x: pl.DataFrame({"label": x}),
    "arrow slice": lambda x: pa.array(["skipped", *texts(x)])[1:],
    "arrow chunks": lambda x: pa.chunked_array([x[:3], [], x[3:]], pa.int16()),
    "arrow dictionaries": lambda x: pa.chunked_array(
        [pa.array(part, pa.string()).dictionary_encode() for part in (texts(x[:3]), texts(x[3:]))]
    ),
    "arrow table": lambda x: pa.table({"label": x}),
}


@pytest.mark.parametrize("kind", CONTAINERS)
def test_every_container_gives_the_exact_values(kind):
    for seed, items in enumerate([1, 7, 90]):
        truth, pred = np.random.default_rng(seed).integers(10, size=(2, items)).tolist()
        expected, convert = exact(truth, pred), CONTAINERS[kind]
        assert_close(cs.evaluate(convert(truth), convert(pred), metrics="all"), expected)
        assert_close(cs.explain(convert(truth), pred).metrics, expected)
        assert_close(cs.Contingency().update(truth, convert(pred)).evaluate(), expected)


@pytest.mark.parametrize(
    "pred",
    [
        [1, None, 2],
        [1, float("nan"), 2],
        ["a", pd.NA, "b"],
        ["a", pd.NaT, "b"],
        [1, np.float32("nan"), 2],
        np.array([1, np.nan, 2]),
        np.array([1, "NaT", 2], dtype="M8[s]"),
        np.ma.array([1, 1, 2], mask=[0, 1, 0]),
        *(
            pd.Series([1, None, 2], dtype=kind)
            for kind in ("Int64", "Float64", "category", "string", "object")
        ),
        pl.Series(["a", None, "b"]),
        pl.Series([1.0, float("nan"), 2.0]),
        pa.array([1, None, 2]),
    ],
    ids=repr,
)
def test_missing_labels(pred):
    with pytest.raises(ValueError, match=r'missing label.*position 1.*missing="drop"'):
        cs.evaluate([0, 0, 1], pred)
    assert cs.evaluate([0, 0, 1], pred, missing="drop").n_items == 2
    assert cs.evaluate([0, 0, 1], pred, missing="singletons").pred_clusters == 3


@given(labelings, st.sampled_from([0.5, 1, 3]))
def test_against_the_oracle_and_scikit_learn(sides, beta):
    found = cs.evaluate(*sides, metrics="all")
    assert_close(found, exact(*sides, DEFAULT + ON_REQUEST))
    truth_entropy, pred_entropy = (float(oracle.entropy(Counter(side))) for side in sides)
    shared = float(oracle.mutual_information(oracle.contingency(*sides)))
    entropies = {
        "entropy_truth": truth_entropy,
        "entropy_pred": pred_entropy,
        "entropy_truth_given_pred": truth_entropy - shared,
        "entropy_pred_given_truth": pred_entropy - shared,
    }
    assert_close(found, entropies)
    weighted = cs.evaluate(*sides, beta=beta)
    precision, recall = found["bcubed_precision"], found["bcubed_recall"]
    assert weighted["bcubed_f"] == pytest.approx((1 + beta**2) / (1 / precision + beta**2 / recall))
    assert weighted["v_measure"] == pytest.approx(metrics.v_measure_score(*sides, beta=beta), abs=1e-12)
    if all(1 < len(set(side)) < len(side) - 1 for side in sides):
        for mean in ("geometric", "min", "max"):
            peers = {"nmi": metrics.normalized_mutual_info_score, "ami": metrics.adjusted_mutual_info_score}
            assert_close(
                found, {f"{name}_{mean}": peer(*sides, average_method=mean) for name, peer in peers.items()}
            )


@pytest.mark.parametrize("seed", range(25))
def test_matching_metrics_against_dense_definitions(seed):
    truth, pred = noisy(seed, 40 + 40 * seed, 3 + 5 * seed)
    pred = np.random.default_rng(seed).permutation(pred) if seed % 3 == 0 else pred
    table = metrics.cluster.contingency_matrix(truth, [str(label) for label in apart(pred)])
    shares = table / table.sum(axis=1, keepdims=True)
    best = [matrix[linear_sum_assignment(matrix, maximize=True)].sum() for matrix in (table, shares)]
    identities = ((shares > 0.5) & (table / table.sum(axis=0) > 0.5)).sum()
    expected = {
        "accuracy": best[0] / len(truth),
        "normalized_accuracy": (best[1] - 1) / (len(table) - 1),
        "inverse_purity": table.max(axis=1).sum() / len(truth),
        "identity_f": 2 * identities / sum(table.shape),
        "fragments_per_class": (table > 0).sum() / len(table),
    }
    assert_close(cs.evaluate(truth, pred, metrics="matching"), expected)


def test_accuracy_with_100000_clusters_a_side():
    # Each class has 3 items in its own cluster and 2 in the next one, all round a ring.
    truth = np.repeat(np.arange(100_000), 5)
    pred = (truth + np.tile([0, 0, 0, 1, 1], 100_000)) % 100_000
    assert cs.evaluate(truth, pred, metrics="accuracy")["accuracy"] == 0.6


@pytest.mark.parametrize("spell", [int, float, str])
@pytest.mark.parametrize("seed", range(3))
def test_noise_rules(seed, spell):
    pred, truth = noisy(seed)[1], noisy(seed + 9)[1]
    given_truth, given_pred = ([spell(label) for label in side] for side in (truth, pred))
    found = cs.evaluate(given_truth, given_pred)
    assert_close(found, exact(apart(truth), apart(pred)))
    assert f"marks {(pred == -1).sum()} items in the prediction" in " ".join(found.notes)
    assert_close(cs.explain(given_truth, given_pred).metrics, found)
    assert_close(cs.evaluate(given_truth, given_pred, **PLAIN), exact(truth, pred))
    assert_close(
        cs.evaluate(given_truth, given_pred, noise="drop"), exact(apart(truth[pred >= 0]), pred[pred >= 0])
    )
    assert cs.evaluate([spell(label) for label in (-1, -1, 1, 1)], [0, 0, 1, 1])["ari"] == 1


def test_dicts_and_indexes_are_joined():
    truth, pred = noisy(1)
    ids, order, expected = (
        [f"item {at}" for at in range(200)],
        np.random.default_rng(0).permutation(200),
        exact(truth, apart(pred)),
    )
    ours, theirs = pd.Series(truth, ids), pd.Series(pred, ids).iloc[order]
    for sides in [(ours, theirs), (ours.to_dict(), theirs.to_dict()), (ours, theirs.to_dict())]:
        assert_close(cs.evaluate(*sides), expected)
    assert_close(cs.Contingency().update(ours, theirs).evaluate(), expected)
    assert_close(cs.Contingency().update(ours.to_dict(), theirs.to_dict()).evaluate(), expected)
    assert any("aligned" in note for note in cs.evaluate(ours, theirs).notes)
    with pytest.raises(ValueError, match="ambiguous"):
        cs.evaluate(ours, theirs.reset_index(drop=True))
    with pytest.raises(ValueError, match=r'missing label.*"item 0"'):
        cs.evaluate(ours.to_dict(), theirs.drop("item 0").to_dict())
    with pytest.raises(ValueError, match="has no ids"):
        cs.evaluate(ours.to_dict(), pred)


memberships = st.sets(st.integers(0, 4), min_size=1, max_size=3)


@given(st.lists(st.tuples(memberships, memberships), min_size=1, max_size=25))
def test_extended_bcubed_against_its_definition(rows):
    def mean(own, other):
        def of_item(item):
            shared = [
                (len(item[own] & row[own]), len(item[other] & row[other]))
                for row in rows
                if item[own] & row[own]
            ]
            return np.mean([min(pair) / pair[0] for pair in shared])

        return np.mean([of_item(item) for item in rows])

    truth, pred = map(list, zip(*rows, strict=True))
    clusters = cs.from_clusters(
        [[at for at, labels in enumerate(pred) if label in labels] for label in range(5)]
    )
    forms = [(dict(enumerate(truth)), dict(enumerate(pred))), (dict(enumerate(truth)), clusters)]
    # A list of disjoint sets would be the members of each cluster.
    if sum(map(len, truth)) > len(set().union(*truth)):
        forms += [(truth, pred), (truth, clusters)]
    for sides in forms:
        assert cs.bcubed(*sides)[:2] == pytest.approx((mean(1, 0), mean(0, 1)), abs=1e-12)


def test_metrics_that_need_a_partition_say_so():
    with pytest.raises(ValueError, match="ari needs a partition"):
        cs.evaluate([{1, 2}, {1}], [0, 0], metrics="ari")


@given(
    labelings,
    st.sampled_from(["i8", "strings", "tuples", "wide integers", "objects that print alike"]),
    st.randoms(),
)
def test_any_split_merged_in_any_order_gives_the_same_table(sides, kind, random):
    convert, cuts = CONTAINERS.get(kind, list), sorted(random.choices(range(len(sides[0]) + 1), k=3))
    ends = list(itertools.pairwise([0, *cuts, len(sides[0])]))
    parts = [cs.Contingency().update(*(convert(side[start:end]) for side in sides)) for start, end in ends]
    random.shuffle(parts)
    table = cs.Contingency()
    for part in parts:
        table.merge(pickle.loads(pickle.dumps(part)))
    assert table.evaluate(metrics="all") == cs.evaluate(*sides, metrics="all")
    assert {cell[:2]: cell[2] for cell in table.cells()} == Counter(zip(*map(convert, sides), strict=True))
    assert table.pair_counts() == oracle.pair_counts(oracle.contingency(*sides))


def test_equal_labels_of_different_types_meet_across_batches():
    day = np.array(["2020-01-01"], dtype="M8[D]")
    for batches in [
        ([b"a"], [b"a", 1], np.array([b"a"])),
        (day, day.astype("M8[s]")),
        (pd.Series(day), list(pd.Series(day))),
    ]:
        table = cs.Contingency()
        for batch in batches:
            table.update([0] * len(batch), batch)
        assert max(count for *_, count in table.cells()) == len(batches)


def test_a_failed_update_changes_nothing():
    table = cs.Contingency().update([0, 1], [0, 1])
    with pytest.raises(ValueError, match="lengths differ"):
        table.update([0], [0, 1])
    assert table.n_items == 2


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_large_inputs_against_numpy(threads):
    random = np.random.default_rng(threads)
    truth, pred = noisy(threads, 300_000, 5000)
    shapes = [
        (truth, pred),
        random.integers(3000, size=(2, 300_000)),
        (truth * 10**12, random.permutation(300_000)),
    ]
    shapes.append((np.where(np.arange(300_000) == 200_000, 2**60, truth), pred))
    for truth, pred in shapes:
        together = [
            np.unique(side, return_counts=True, axis=0)[1] for side in (np.c_[truth, pred], truth, pred)
        ]
        both, in_truth, in_pred = (sum(math.comb(size, 2) for size in sizes.tolist()) for sizes in together)
        for convert in (np.asarray, lambda side: pl.Series(side).cast(pl.String)):
            found = cs.evaluate(convert(truth), convert(pred), threads=threads, metrics="all", **PLAIN)
            assert found["pairwise_f"] == pytest.approx(2 * both / (in_truth + in_pred), abs=1e-15)
            assert found == cs.evaluate(truth, pred, threads=3, metrics="all", **PLAIN)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: cs.evaluate([0, [1]], [0, 0]), ValueError, "position 1: labels not one-dimensional"),
        (lambda: cs.evaluate(np.zeros((2, 2)), [0, 0]), ValueError, "labels not one-dimensional"),
        (lambda: cs.evaluate(pl.Series([[0], [1]]), [0, 0]), TypeError, "labels not one-dimensional"),
        (lambda: cs.evaluate([0, (1, [2])], [0, 0]), TypeError, "position 1: the label is not hashable"),
        (lambda: cs.evaluate(None, [0]), TypeError, "the truth has the type NoneType"),
        (lambda: cs.evaluate([0, 1], {0, 1}), TypeError, "the prediction has the type set"),
        (lambda: cs.evaluate([0], [0], metrics="arii"), ValueError, "Did you mean ari"),
        (lambda: cs.evaluate([0], [0], noise="skip"), ValueError, "singletons, cluster, drop"),
        (lambda: cs.evaluate([0], [0], beta=-1), ValueError, "beta is -1"),
        (lambda: cs.evaluate([0], [0], ci=95), ValueError, "such as 0.95"),
        (lambda: cs.evaluate([0], [0], threads=-5), ValueError, "threads is -5"),
        (
            lambda: cs.Contingency.from_counts([0, 1], [0, 1], [1, -2]),
            ValueError,
            "position 1: count is negative",
        ),
        (lambda: cs.Contingency.from_counts([0, 1], [0, 1], [2**63, 2**63]), ValueError, "the limit"),
        (lambda: cs.Contingency().evaluate(), ValueError, "no items"),
    ],
)
def test_bad_input(call, error, words):
    with pytest.raises(error, match=words):
        call()
