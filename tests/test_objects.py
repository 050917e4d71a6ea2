"""Objects of other libraries as labels, points, graphs and turns. Each is read or refused at once."""

import anndata
import clusterscore as cs
import clusterscore.sklearn
import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from pyannote.core import Annotation, Segment, Timeline
from sklearn.metrics import silhouette_score

POINTS = np.random.default_rng(0).normal(size=(12, 2))
LABELS = np.arange(12) % 3
SILHOUETTE = pytest.approx(silhouette_score(POINTS, LABELS))
FRAME = pd.DataFrame(POINTS, columns=["x", "y"])
IDS = np.arange(12) * 7 + 100
TRUTH = [0, 0, 1, 1]
EDGES = pd.DataFrame({"source": [0, 2, 1], "target": [1, 3, 2], "similarity": [0.9, 0.8, 0.4]})

EAGER = {"pandas": pd.DataFrame, "polars": pl.from_pandas, "arrow": pa.Table.from_pandas}
LAZY = {"lazy": lambda frame: pl.from_pandas(frame).lazy(), "duckdb": duckdb.from_df}


@pytest.fixture(params=[*EAGER, *LAZY])
def table(request):
    """Turns a pandas frame into a table of some library."""
    return {**EAGER, **LAZY}[request.param]


class Endless:
    """Like a lazy table, it answers any index with another of its kind."""

    def __len__(self):
        return 12

    def __getitem__(self, index):
        return Endless()


class Tensor:
    """Like torch's scalars, it is hashed by its identity."""

    ndim = 0

    def __init__(self, value):
        self.item = lambda: value


class OnDevice:
    """Like the arrays of array_api_strict, it gives its values only on the default device."""

    def __init__(self, values, device="cpu"):
        self.values = np.asarray(values)
        self.device = device

    asarray = classmethod(lambda cls, values: cls(values))

    def __array_namespace__(self):
        return OnDevice

    def to_device(self, device):
        return OnDevice(self.values, device)

    def __array__(self, dtype=None, copy=None):
        if self.device != "cpu":
            raise RuntimeError("it is on another device")
        return self.values


def test_a_table_of_labels_points_or_edges(table):
    assert cs.evaluate(TRUTH, table(pd.DataFrame({"cluster": [5, 5, 6, 6]})))["ari"] == 1
    assert cs.internal(table(FRAME), table(pd.DataFrame({"cluster": LABELS})))["silhouette"] == SILHOUETTE
    assert cs.sweep(TRUTH, table(EDGES)).best["pairwise_f"]["threshold"] == 0.8


@pytest.mark.parametrize("labels", [LABELS, LABELS.tolist(), LABELS.astype(str), pd.Series(LABELS)])
def test_labels_and_times_are_no_coordinates(table, labels):
    frame = FRAME.assign(kmeans=labels, seen=pd.date_range("2020", periods=12))
    rating = cs.internal(table(frame), labels)
    assert rating["silhouette"] == SILHOUETTE
    assert "'seen'" in rating.notes[0]
    assert '"kmeans" holds the labels' in rating.notes[1]


def test_a_column_of_lists_holds_the_points(table):
    frame = pd.DataFrame({"id": IDS, "embedding": POINTS.tolist(), "year": IDS % 5})[::-1].reset_index(
        drop=True
    )
    assert cs.internal(table(frame), dict(zip(IDS, LABELS, strict=True)))["silhouette"] == SILHOUETTE
    with pytest.raises(ValueError, match="several columns of lists"):
        cs.internal(table(frame.assign(other=frame["embedding"])), LABELS)


@pytest.mark.parametrize("index", [pd.Index(IDS, name="customer"), pd.RangeIndex(100, 184, 7)])
def test_a_pandas_index_in_parquet_holds_the_ids(tmp_path, index):
    FRAME.set_axis(index).to_parquet(tmp_path / "x.parquet")
    labels = dict(zip(IDS, LABELS, strict=True))
    shuffled = {item: labels[item] for item in np.random.default_rng(0).permutation(IDS)}
    assert cs.internal(tmp_path / "x.parquet", shuffled)["silhouette"] == SILHOUETTE


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_matrix])
def test_anndata(form):
    data = anndata.AnnData(form(POINTS), obs=pd.DataFrame({"leiden": LABELS}, index=IDS.astype(str)))
    rating = cs.internal(data, data.obs["leiden"].sample(frac=1, random_state=0))
    assert rating["silhouette"] == SILHOUETTE
    assert "obsm" in rating.notes[-1]
    with pytest.raises(ValueError, match="obsm"):
        cs.internal(anndata.AnnData(obs=data.obs), LABELS)


@pytest.mark.parametrize(
    "call",
    [
        lambda odd: cs.evaluate(LABELS, odd),
        lambda odd: cs.internal(odd, LABELS),
        lambda odd: cs.internal([odd] * 12, LABELS),
        lambda odd: cs.sweep(LABELS, odd),
        lambda odd: cs.sweep(LABELS, (odd, odd)),
        lambda odd: cs.diarization(odd, odd),
        lambda odd: clusterscore.sklearn.silhouette_score(odd, LABELS),
        lambda odd: clusterscore.sklearn.rand_score(odd, LABELS),
    ],
)
def test_an_endless_object_is_refused(call):
    with pytest.raises((TypeError, ValueError)):
        call(Endless())


def test_tuples_of_tensors_are_equal_by_value():
    assert cs.evaluate(TRUTH, [(Tensor(label), ("a", Tensor(1))) for label in TRUTH])["ari"] == 1
    with pytest.raises(ValueError, match="not one-dimensional"):
        cs.evaluate(TRUTH, [(np.zeros(2), label) for label in TRUTH])


def test_an_array_on_another_device_is_copied():
    points, labels = OnDevice(POINTS, "other"), OnDevice(LABELS, "other")
    assert clusterscore.sklearn.silhouette_score(points, labels) == SILHOUETTE
    assert clusterscore.sklearn.adjusted_rand_score(labels, labels) == 1


@pytest.mark.parametrize("kind", [np.int32, np.int64])
def test_whole_distances_are_not_taken_for_neighbours(kind):
    ids = np.array([[0, 1, 2], [1, 0, 2], [2, 3, 1], [3, 2, 1]])
    distances = np.array([[0, 1, 3], [0, 1, 2], [0, 1, 2], [0, 1, 3]], dtype=kind)
    for graph in ((distances, ids), (ids, distances)):
        best = cs.sweep(TRUTH, graph).best["pairwise_f"]
        assert (best["threshold"], best["value"]) == (1, 1)


def test_a_sparse_graph_is_read_as_scipy_reads_it():
    graph = scipy.sparse.coo_matrix(([0.25, 0.5, 0.375, 0.25], ([0, 2, 1, 0], [1, 3, 2, 1])), shape=(4, 4))
    best = cs.sweep(TRUTH, graph, scores="similarity").best["pairwise_f"]
    assert (best["threshold"], best["value"]) == (0.5, 1)
    with pytest.raises(ValueError, match="a row and a column for each item"):
        cs.sweep(dict(enumerate(LABELS)), graph, scores="similarity")


def annotation(uri, *turns):
    found = Annotation(uri=uri)
    for track, (speaker, start, end) in enumerate(turns):
        found[Segment(start, end), track] = speaker
    return found


def test_pyannote():
    reference = annotation("call", ("ann", 0, 6), ("bob", 6, 10))
    system = annotation("call", (1, 0, 8))
    # Of ten seconds, two are missed and two are confused.
    for pair in (
        (reference, system),
        ([reference], {"call": system}),
        (reference, annotation(None, (1, 0, 8))),
    ):
        assert cs.diarization(*pair).recordings["call"]["der"] == 40
    uem = Timeline([Segment(0, 5), Segment(4, 8)])
    assert cs.diarization(reference, system, uem=uem).overall["der"] == 25
    with pytest.raises(ValueError, match="the same `uri`"):
        cs.diarization([reference, reference], system)
    with pytest.raises(TypeError, match="Turns are an Annotation"):
        cs.diarization(reference, uem)
