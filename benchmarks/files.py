"""The command on files of labels. Our time is the whole process; a peer's excludes its start-up."""

import gzip
import json

import clusterscore as cs
import duckdb
import numpy as np
import polars as pl
import pyarrow.parquet as pq
import zstandard
from labels import named
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components
from timing import command, fastest, group, megabytes, row
from workloads import LARGE_FACES, faces, generator


def lines(folder, sides):
    paths = [folder / f"{number}.txt" for number in range(len(sides))]
    for path, labels in zip(paths, sides, strict=True):
        pl.DataFrame({"label": labels}).write_csv(path, include_header=False)
    return paths


def polars_lines(paths):
    def grouped():
        sides = [pl.read_csv(path, has_header=False, new_columns=[path.name]) for path in paths]
        return sides[0].hstack(sides[1]).group_by(pl.all()).len()

    return grouped


@group
def text(folder):
    """`eval` on two files of 5.2M lines."""
    (truth, pred), random = faces(*LARGE_FACES, shuffled=True), generator(5)
    hashes = random.integers(2**63, size=len(pred))
    for name, sides, target in [
        ("Faces, sorted", faces(*LARGE_FACES), 2),
        ("Faces, shuffled", (truth, pred), 2),
        ("Independent, 100,000 x 100,000", random.integers(100_000, size=(2, len(pred))), None),
        ("One giant cluster", (truth, np.zeros_like(pred)), None),
        ("64-bit hashes", (hashes[truth], hashes[pred]), None),
        ("Strings", (named(truth, "person_"), named(pred, "cluster_")), None),
        ("100 lines", (truth[:100], pred[:100]), None),
    ]:
        paths = lines(folder, sides)
        memory, peer = megabytes("eval", *paths), polars_lines(paths)
        row(name, command("eval", *paths), "polars reads and groups", peer, target, memory, target and 200)


@group
def formats(folder):
    """`eval` on other formats, faces 5.2M, shuffled."""
    truth, pred = faces(*LARGE_FACES, shuffled=True)
    plain, peer = lines(folder, (truth, pred)), "polars reads and groups"
    for name, ending, compress in [
        ("gzip", ".gz", lambda data: gzip.compress(data, 4)),
        ("zstd", ".zst", zstandard.compress),
    ]:
        paths = [path.with_suffix(ending) for path in plain]
        for path, source in zip(paths, plain, strict=True):
            path.write_bytes(compress(source.read_bytes()))
        row(name, command("eval", *paths), peer, polars_lines(paths))
    frame = pl.DataFrame({"truth": truth, "pred": pred})
    for name, kind in [("One CSV table", "csv"), ("Parquet", "parquet"), ("JSON Lines", "ndjson")]:
        path, scan = folder / f"table.{kind}", getattr(pl, f"scan_{kind}")
        getattr(frame, f"write_{kind}")(path)
        row(
            name,
            command("eval", path),
            peer,
            lambda path=path, scan=scan: scan(path).group_by(pl.all()).len().collect(),
        )

    def grouped(read, paths):
        return lambda: pl.DataFrame({path.stem: read(path) for path in paths}).group_by(pl.all()).len()

    for name, loader, write, read in [
        ("npy", "NumPy", np.save, np.load),
        (
            "json",
            "json.loads",
            lambda path, labels: path.write_text(json.dumps(labels.tolist())),
            lambda path: json.loads(path.read_bytes()),
        ),
    ]:
        paths = [path.with_suffix(f".{name}") for path in plain]
        for path, labels in zip(paths, (truth, pred), strict=True):
            write(path, labels)
        row(
            f"Two .{name} files",
            command("eval", *paths),
            f"{loader}, polars",
            grouped(read, paths),
        )
    np.savez(folder / "both.npz", truth=truth, pred=pred)
    row(
        "npz",
        command("eval", folder / "both.npz"),
        "NumPy, polars",
        lambda: pl.DataFrame({**np.load(folder / "both.npz")}).group_by(pl.all()).len(),
    )


@group
def join(folder):
    """`eval` joining by id."""
    truth, pred = faces(5_000_000, 75_000)
    paths, order = [folder / "truth.csv", folder / "pred.csv"], generator(6).permutation(len(truth))
    for name, prefix in [("short", "img_"), ("long", "photos/2024/holiday/img_")]:
        ids = named(generator(7).permutation(len(truth)), prefix)
        pl.DataFrame({"id": ids, "label": truth}).write_csv(paths[0])
        pl.DataFrame({"id": ids, "label": pred})[order].write_csv(paths[1])

        def joined():
            return (
                pl.scan_csv(paths[0])
                .join(pl.scan_csv(paths[1]), on="id")
                .group_by("label", "label_right")
                .len()
                .collect()
            )

        memory = megabytes("eval", *paths)
        row(
            f"Two CSV files, 5M {name} string ids",
            command("eval", *paths),
            "polars reads, joins and groups",
            joined,
            2,
            memory,
        )


@group
def pairs(folder):
    """`eval` with a truth of matching pairs."""
    truth, pred = faces(5_000_000, 75_000)
    random = generator(8)
    # The rows are sorted by class, so each class is a range of them.
    sources = random.integers(len(truth), size=10_000_000)
    starts, ends = (np.searchsorted(truth, truth[sources], side) for side in ("left", "right"))
    ids = generator(7).permutation(len(truth))
    paths = [folder / "pairs.csv", folder / "pred.csv"]
    pl.DataFrame({"id_l": ids[sources], "id_r": ids[random.integers(starts, ends)]}).write_csv(paths[0])
    pl.DataFrame({"id": ids, "label": pred}).write_csv(paths[1])

    def components():
        links = pl.read_csv(paths[0])
        pl.read_csv(paths[1])
        entries = (np.ones(len(links), dtype=bool), (links["id_l"].to_numpy(), links["id_r"].to_numpy()))
        return connected_components(coo_matrix(entries, shape=(len(ids), len(ids))), directed=False)

    peer = "polars reads, and SciPy finds the components"
    row("10M pairs of 5M items", command("eval", *paths), peer, components, 2, megabytes("eval", *paths))
    row(
        "The same pairs as the prediction, with link metrics", command("eval", *paths[::-1]), peer, components
    )


@group
def layouts(folder):
    """Other layouts, 5M faces with ids."""
    truth, pred = faces(5_000_000, 75_000, shuffled=True)
    numbers = generator(7).permutation(len(truth))
    path = folder / "table.csv"

    def checked_and_grouped():
        table = pl.scan_csv(path)
        return pl.collect_all([table.group_by("truth", "pred").len(), table.select(pl.col("id").n_unique())])

    for kind, ids in [("whole numbers", numbers), ("strings", named(numbers, "img_"))]:
        pl.DataFrame({"id": ids, "truth": truth, "pred": pred}).write_csv(path)
        peer = "polars groups, and counts the ids"
        memory = megabytes("eval", path)
        row(
            f"One CSV table whose ids are {kind}",
            command("eval", path),
            peer,
            checked_and_grouped,
            memory=memory,
        )

    labels = pl.DataFrame({"id": numbers, "label": truth})
    clusters = pl.DataFrame({"id": numbers, "cluster": pred}).group_by("cluster").agg(members="id")
    paths = [folder / "truth.parquet", folder / "clusters.parquet", folder / "clusters.txt"]
    labels.write_parquet(paths[0])
    clusters.write_parquet(paths[1])
    members = pl.col("members").cast(pl.List(pl.String)).list.join(" ")
    clusters.select(members).write_csv(paths[2], include_header=False)

    def joined(truth, pred):
        return truth.join(pred, on="id").group_by("label", "cluster").len().collect()

    def of_lists(lists):
        return lambda: joined(pl.scan_parquet(paths[0]), lists.explode("members").rename({"members": "id"}))

    peer = "polars reads, joins and groups"
    row("A Parquet column of members", command("eval", *paths[:2]), peer, of_lists(pl.scan_parquet(paths[1])))
    text = pl.scan_csv(paths[2], has_header=False, new_columns=["members"], infer_schema=False)
    split = text.select(pl.col("members").str.split(" ").cast(pl.List(pl.Int64))).with_row_index("cluster")
    by_line = command("eval", paths[0], paths[2], "--pred-layout", "clusters")
    row("A line of members for each cluster", by_line, peer, of_lists(split))
    run = pl.DataFrame({"id": numbers, "cluster": pred})[generator(6).permutation(len(truth))]
    row(
        "Two polars frames in Python",
        lambda: cs.evaluate(labels, run),
        "polars joins and groups",
        lambda: joined(labels.lazy(), run.lazy()),
    )


@group
def analysis(folder):
    """Explaining and comparing, faces 5.2M. The peer is our own `eval`, so 0.5x is twice its time."""
    for order in ("sorted", "shuffled"):
        truth, a = faces(*LARGE_FACES, shuffled=order == "shuffled")
        b = faces(*LARGE_FACES, shuffled=order == "shuffled", run=1)[1]
        paths, page = lines(folder, (truth, a, b)), folder / "report.html"
        base = fastest(command("eval", *paths[:2]))
        row(f"`eval --ci`, {order}", command("eval", *paths[:2], "--ci"), "`eval`", base, 0.2)
        row(f"`explain`, {order}", command("explain", *paths[:2]), "`eval`", base, 0.5)
        row(f"`compare`, {order}", command("compare", *paths), "`eval`", base, 0.1)
        time = fastest(command("report", *paths, "-o", page))
        row(
            f"`report` of two runs, {order}",
            time,
            "`eval`",
            base,
            0.1,
            remark=f"{page.stat().st_size / 1e3:.0f} kB page",
        )
    row("`explain --per-item`", command("explain", *paths[:2], "--per-item", folder / "items.csv"))
    base = fastest(lambda: cs.evaluate(truth, a))
    row("Python `evaluate` with intervals", lambda: cs.evaluate(truth, a, ci=0.95), "`evaluate`", base, 0.2)
    row("Python `explain`", lambda: cs.explain(truth, a), "`evaluate`", base)
    row("Python `compare`", lambda: cs.compare(truth, a, b), "`evaluate`", base)


@group
def parquet(folder):
    """Streaming Parquet: faces 5.2M, repeated, so that the cells stay the same."""
    for order in ("sorted", "shuffled"):
        truth, pred = faces(*LARGE_FACES, shuffled=order == "shuffled")
        path, table = folder / "table.parquet", pl.DataFrame({"truth": truth, "pred": pred}).to_arrow()
        with pq.ParquetWriter(path, table.schema) as writer:
            for _ in range(10):
                writer.write_table(table)
        query = f"SELECT count(*) FROM (SELECT truth, pred, count(*) FROM '{path}' GROUP BY ALL)"
        theirs = fastest(lambda query=query: duckdb.sql(query).fetchall())
        row(
            f"52M rows, {order}",
            command("eval", path),
            "DuckDB's bare GROUP BY",
            theirs,
            2,
            megabytes("eval", path),
            300,
        )
    (folder / "parts").mkdir()
    for part in range(20):
        (folder / "parts" / f"part.{part}.parquet").hardlink_to(path)
    row(
        "1.04 billion rows, shuffled",
        command("eval", folder / "parts"),
        memory=megabytes("eval", folder / "parts"),
        limit=300,
    )
