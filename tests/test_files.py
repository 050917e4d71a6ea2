"""Every way to save a clustering gives the same scores, and every broken file a message."""

import codecs
import gzip
import io
import json
import pickle
import subprocess

import clusterscore as cs
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import zstandard
from support import COMMAND, apart, as_json, assert_close, exact, noisy, refused, scored


def lines(values, end="\n"):
    return "".join(f"{value}{end}" for value in values)


def saved(write, *values, **named):
    buffer = io.BytesIO()
    write(buffer, *values, **named)
    return buffer.getvalue()


def words(labels):
    return [
        -1 if label < 0 else ["张伟", "é", "Ann Lee", "e\u0301"][label % 4] + "x" * (label // 4)
        for label in labels
    ]


LISTS = {
    "plain.txt": lines,
    "crlf.txt": lambda x: lines(x, "\r\n"),
    "cr.txt": lambda x: lines(x, "\r"),
    "unended.txt": lambda x: lines(x).rstrip(),
    "blank_end.txt": lambda x: lines(x) + "\n\n \n",
    "bom.txt": lambda x: codecs.BOM_UTF8 + lines(x).encode(),
    "utf16.txt": lambda x: lines(words(x), "\r\n").encode("utf-16"),
    "padded.txt": lambda x: lines(f"  {label} " for label in x),
    "comments.txt": lambda x: "# run 7\n# seed 1\n" + lines(x),
    "header.csv": lambda x: lines(["label", *x]),
    "floats.txt": lambda x: lines(map(float, x)),
    "savetxt.txt": lambda x: saved(np.savetxt, x),
    "words.txt": lambda x: lines(words(x)),
    "latin1.txt": lambda x: b"".join(b"-1\n" if label < 0 else bytes([0xC0 + label, 10]) for label in x),
    "zeros.txt": lambda x: lines(-1 if label < 0 else "0" * label + "7" for label in x),
    "huge.txt": lambda x: lines(-1 if label < 0 else 2**70 + int(label) for label in x),
    "two_members.gz": lambda x: gzip.compress(lines(x[:9]).encode()) + gzip.compress(lines(x[9:]).encode()),
    "labels.zst": lambda x: zstandard.compress(lines(x).encode()),
    "list.json": lambda x: json.dumps(x.tolist()),
    "series.csv": lambda x: pd.Series(x).to_csv(),
    "named_series.csv": lambda x: pd.Series(x, name="cluster").to_csv(),
    "column.parquet": lambda x: pd.DataFrame({"x": x}).to_parquet(),
    "archive.npz": lambda x: saved(np.savez_compressed, x),
    "column.npy": lambda x: saved(np.save, x[:, None]),
    **{
        f"{at}.npy": lambda x, kind=kind: saved(np.save, x.astype(kind))
        for at, kind in enumerate(["i1", ">i2", "i4", "i8", "f2", ">f4", "f8", "U", "S"])
    },
}


@pytest.mark.parametrize("name", LISTS)
def test_lists_of_labels(name, write):
    for seed, items in enumerate([12, 150]):
        truth, pred = noisy(seed, items, 12)
        run = scored(write("truth.meta", truth), write(name, LISTS[name](pred)))
        assert run["items"] == items
        assert_close(run["metrics"], exact(truth, apart(pred)))


def csv(**settings):
    return lambda frame: frame.to_csv(**{"index": False, **settings})


def clusters(frame):
    return {str(label): list(group["id"]) for label, group in frame.groupby("label")}


TABLES = {
    **{
        f"{name}.csv": csv(sep=mark)
        for name, mark in [("comma", ","), ("semicolon", ";"), ("tab", "\t"), ("pipe", "|"), ("space", " ")]
    },
    "bare.txt": csv(sep=" ", header=False),
    "bare.csv": csv(header=False),
    "quoted.csv": csv(quoting=1),
    "indexed.csv": csv(index=True),
    "swapped.csv": lambda frame: csv()(frame[["label", "id"]]),
    "bare_swapped.csv": lambda frame: csv(header=False)(frame[["label", "id"]]),
    "shouting.csv": csv(header=[" ID ", " Label"]),
    "extra.csv": lambda frame: csv()(frame.assign(note='two\nlines, "quoted"', score=0.5)),
    "titled.csv": lambda frame: "Results of the run\n\n" + csv()(frame),
    "commented.csv": lambda frame: "# made today\n" + csv()(frame),
    "gappy.csv": lambda frame: csv()(frame).replace("\n", "\n,\n\n", 3),
    "excel.txt": lambda frame: csv(sep="\t", lineterminator="\r\n")(frame).encode("utf-16"),
    "r.csv": lambda frame: frame.set_axis(map(str, range(1, len(frame) + 1))).to_csv(quoting=2),
    "aligned.txt": lambda frame: frame.to_string(index=False),
    "table.csv.gz": lambda frame: gzip.compress(csv()(frame).encode()),
    "table.parquet": lambda frame: frame.to_parquet(),
    "categories.parquet": lambda frame: frame.astype({"label": "category"}).to_parquet(row_group_size=7),
    "lines.jsonl": lambda frame: frame.to_json(orient="records", lines=True),
    "records.json": lambda frame: frame.to_json(orient="records", indent=2),
    "mapping.json": lambda frame: frame.set_index("id")["label"].to_json(),
    "clusters.json": lambda frame: json.dumps(clusters(frame)),
    "lists.json": lambda frame: json.dumps(
        [
            ids
            for label, group in clusters(frame).items()
            for ids in ([[item] for item in group] if label == "-1" else [group])
        ]
    ),
    "arrays.npz": lambda frame: saved(
        np.savez, id=np.array(frame["id"].tolist()), label=frame["label"].to_numpy()
    ),
}


@pytest.mark.parametrize("name", TABLES)
def test_tables_are_joined_by_id(name, write):
    for seed, spell in enumerate([int, "img_{:03}.jpg".format]):
        truth, pred = noisy(seed, 80, 12)
        frame = pd.DataFrame({"id": [spell(100 + at) for at in range(80)], "label": truth})
        shuffled = frame.assign(label=pred).sample(frac=1, random_state=seed)
        found = as_json("eval", write("truth.tsv", csv(sep="\t")(frame)), write(name, TABLES[name](shuffled)))
        assert_close(found["runs"][0]["metrics"], exact(truth, apart(pred)))
        assert name in found["inputs"][1]


def test_both_sides_and_counts_in_one_table(write):
    (truth, a), b = noisy(0), noisy(1)[1]
    frame = pd.DataFrame({"person": truth, "a": a, "b": b})
    flags = ("--truth-column", "person", "--pred-column", "a")
    runs = as_json("eval", write("all.csv", frame.to_csv()), *flags, "--pred-column", "B")["runs"]
    assert [run["name"] for run in runs] == ["a", "b"]
    assert_close(runs[1]["metrics"], exact(truth, apart(b)))
    counted = write("counted.csv", frame.value_counts().reset_index().to_csv(index=False))
    assert_close(scored(counted, *flags, "--count-column", "count")["metrics"], exact(truth, apart(a)))
    assert '"person", "a", "b"' in refused("eval", write("all.csv", frame.to_csv(index=False)))


def test_missing_and_one_sided_ids(write):
    truth = write("truth.csv", '"","id","label"\n"1","a",1\n"2","b",1\n"3","c",NA\n"4","d",2\n')
    pred = write("pred.csv", "id,label\nd,5\nc,5\nb,4\na,4\nextra,4\n")
    message = refused("eval", truth, pred)
    assert all(part in message for part in ("2 of 5", '"extra"', "line 4", "--missing drop"))
    assert_close(scored(truth, pred, "--missing", "drop")["metrics"], exact([1, 1, 2], [4, 4, 5]))
    assert_close(
        scored(truth, pred, "--missing", "singletons")["metrics"], exact([1, 1, 7, 2, 8], [4, 4, 5, 5, 4])
    )


def test_ids_are_text(write):
    truth = write("truth.csv", "id,label\n7,a\n8,b\n")
    assert "floats" in refused("eval", truth, write("pred.csv", "id,label\n7.0,a\n8.0,b\n"))
    assert "no id in common" in refused("eval", truth, write("pred.csv", "id,label\n007,a\n008,b\n"))


def test_a_repeated_id_overlaps_only_on_request(write):
    truth, pred = (
        write("truth.csv", "id,label\na,1\nb,1\nc,2\n"),
        write("pred.csv", "id,label\na,1\nb,1\nb,2\nc,2\n"),
    )
    assert 'line 4: duplicate id "b", first seen at line 3' in refused("eval", truth, pred)
    # a and c see b, rightly and wrongly; b sees a, half of itself, and c wrongly.
    expected = {"bcubed_precision": (1 + 0.5 + 0.5) / 3, "bcubed_recall": 1}
    assert_close(scored(truth, pred, "--overlapping")["metrics"], expected)
    assert_close(scored(truth, write("pred.json", '[["a", "b"], ["b", "c"]]'))["metrics"], expected)


def test_a_word_among_numbers_gets_a_note(write):
    run = scored(write("truth.txt", range(6)), write("pred.txt", [1, 2, 3, 4, "noise", "noise"]))
    assert '"noise"' in run["notes"][0]


def test_what_pandas_leaves_in_a_file(write):
    truth, pred = pd.DataFrame({"id": list("abcd"), "label": [1, 1, 2, 2]}), [0, 0, 0, 1]
    expected, truth_file = exact(truth["label"], pred), write("truth.csv", csv()(truth))
    both = write("both.csv", csv()(truth.assign(kmeans=pred)))
    assert '"label" repeats the truth, and "kmeans"' in refused("eval", truth_file, both)
    assert_close(scored(truth_file, both, "--pred-column", "kmeans")["metrics"], expected)
    unnamed = write("unnamed.csv", csv()(pd.DataFrame(zip("abcd", pred, strict=True))))
    assert_close(scored(truth_file, unnamed)["metrics"], expected)
    assert_close(
        scored(write("words.csv", csv()(pd.Series(list("xxyy")))), write("pred.txt", pred))["metrics"],
        expected,
    )
    ranged = [pd.DataFrame({"label": list(labels)}, index=range(10, 14)) for labels in (truth["label"], pred)]
    for rows in (slice(None, None, -1), [0, 2, 3, 1]):
        files = (
            write("a.parquet", ranged[0].to_parquet()),
            write("b.parquet", ranged[1].iloc[rows].to_parquet()),
        )
        assert_close(scored(*files)["metrics"], expected)
    assert_close(cs.evaluate(truth_file, pd.Series(pred, list("abcd")).iloc[[0, 3, 1, 2]]), expected)


@pytest.mark.parametrize("key", ["y_pred", "speakers"])
def test_labels_under_any_json_key(write, key):
    truth, pred = (
        write("truth.json", '{"y_true": [0, 0, 1, 1]}'),
        write("pred.json", json.dumps({key: [0, 1, 0, 1]})),
    )
    assert scored(truth, pred)["metrics"]["ari"] == -0.5
    assert "listed twice" in refused("eval", truth, write("pred.json", "[[0, 1, 0, 1]]"))


def test_tokens_that_look_like_comments_or_quotes_are_rows(write):
    truth, pred, tokens = (
        [0, 0, 0, 1, 1, 0, 1],
        [0, 1, 1, 0, 1, 1, 1],
        ["a", "#", '"', "b", "# 1 hit", '"', "c"],
    )
    rows = ["\t".join(map(str, row)) for row in zip(tokens, truth, pred, strict=True)]
    run = scored(write("tokens.tsv", ["token\ttruth\tpred", *rows[:4], "# a real comment", *rows[4:]]))
    assert_close(run["metrics"], exact(truth, pred))


def test_repeated_ids_in_a_pipe_and_two_count_columns(write):
    table = lines(["id,truth,pred", *(f"item{row % 4000},1,1" for row in range(5000))])
    assert "duplicate id" in refused("eval", "-", input=table.encode())
    counted = write("counted.csv", "label,n\n1,2\n")
    assert "several files" in refused("eval", counted, counted, "--count-column", "n")


def test_no_input_is_overwritten(parts, write):
    assert "overwritten" in refused("eval", parts, "-o", parts / "part.1.parquet")
    with write("table.csv", "truth,pred\n1,1\n").open() as table:
        assert "overwritten" in refused("eval", "-", "-o", table.name, stdin=table)


def test_standard_input(write):
    truth, pred = noisy(0)
    for content in (
        lines(pred).encode(),
        gzip.compress(lines(pred).encode()),
        pd.DataFrame({"x": pred}).to_parquet(),
    ):
        assert_close(
            scored(write("truth.txt", truth), "-", input=content)["metrics"], exact(truth, apart(pred))
        )


@pytest.mark.parametrize("threads", [1, 3])
def test_long_files_stream_across_rounds(write, threads):
    truth, pred = noisy(threads, 700_000, 9000)
    pred = pred.astype(object)
    pred[650_000:650_005] = "late text"
    frame = pd.DataFrame({"truth": truth, "note": 'a "quoted",\nvalue', "pred": pred.astype(str)})
    expected = cs.evaluate(truth, pred).to_dict()
    tables = [
        [write("table.csv", frame.to_csv(index=False))],
        [write("table.parquet", frame.to_parquet(row_group_size=90_001))],
    ]
    for files in [*tables, [write("truth.txt", truth), write("pred.txt", lines(pred, "\r\n"))]]:
        assert scored(*files, "--threads", threads)["metrics"] == expected
    pred[699_000] = ""
    assert "line 699001" in refused(
        "eval", write("truth.txt", truth), write("pred.txt", pred), "--threads", threads
    )


@pytest.fixture
def parts(tmp_path):
    truth, pred = noisy(0, 120)
    for part in range(12):
        rows = slice(10 * part, 10 * part + 10)
        pq.write_table(
            pa.table({"truth": truth[rows], "pred": pred[rows]}), tmp_path / f"part.{part}.parquet"
        )
    (tmp_path / "_SUCCESS").touch()
    assert_close(scored(tmp_path)["metrics"], exact(truth, apart(pred)))
    return tmp_path


@pytest.mark.parametrize("fault", ["missing", "truncated", "empty", "corrupt", "schema"])
def test_a_bad_parquet_part_is_named(parts, fault):
    path = parts / "part.7.parquet"
    content = path.read_bytes()
    path.unlink()
    if fault == "schema":
        pq.write_table(pa.table({"truth": ["a"], "pred": [1]}), path)
    elif fault != "missing":
        path.write_bytes(
            {"truncated": content[:-9], "empty": b"", "corrupt": content[:4] + bytes(60) + content[64:]}[
                fault
            ]
        )
    assert "part.7.parquet" in refused("eval", parts)


ARRAY = saved(np.save, np.arange(3))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("short.txt", "1\n2\n", "lengths differ"),
        ("empty.txt", "", "is empty"),
        ("blank.txt", "1\n\n2\n", "line 2"),
        ("sheet.txt", "1\n#DIV/0!\n2\n", "missing label"),
        ("typed.txt", "1\nn/a\n2\n", "missing label"),
        ("commented.json", "// labels\n[1, 1, 2]\n", "not valid JSON"),
        ("ragged.csv", "id,label\n0,1\n1\n2,1\n", "line 3: ragged row"),
        ("open.csv", 'id,label\n0,1\n1,1\n2,"1\n', "line 4: a quote is opened"),
        ("cut.npy", ARRAY[:-3], "truncated"),
        ("claims.npy", ARRAY.replace(b"(3,), }          ", b"(99999999999,), }"), "truncated"),
        ("objects.npy", saved(np.save, np.array([1, "a", None])), "pickled"),
        ("matrix.npy", saved(np.save, np.zeros((3, 2))), "not one-dimensional"),
        ("labels.pkl", pickle.dumps([1, 2, 3]), "pickled"),
        ("cut.gz", gzip.compress(b"1\n2\n3\n")[:-6], "truncated"),
        ("cut.zst", zstandard.compress(b"1\n2\n3\n")[:-2], "truncated"),
        ("cut.npz", saved(np.savez, np.arange(3))[:-30], "truncated"),
        ("cut.json", "[1, 2, ", "line 1"),
        ("deep.json", "[" * 1_000_000, "nested"),
        ("broken.jsonl", '{"label": 1}\n{"label": 1}\n{"label"\n', "line 3"),
    ],
    ids=lambda value: value if isinstance(value, str) and "." in value else "",
)
def test_broken_files(write, name, content, message):
    output = write("out.json", "precious")
    found = refused("eval", write("truth.txt", [1, 1, 2]), write(name, content), "-o", output)
    assert name in found
    assert message in found
    assert output.read_text() == "precious"


def test_an_endless_line_is_refused(write):
    with subprocess.Popen(
        [*COMMAND, "eval", write("truth.txt", [1]), "-"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
    ) as process:
        with pytest.raises(BrokenPipeError):
            for _ in range(200):
                process.stdin.write(b"x" * (1 << 20))
        assert b"line 1" in process.stderr.read()
        assert process.wait() == 2
