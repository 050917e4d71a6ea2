"""The command's options, outputs and manners."""

import csv
import io
import json
import os
import pty
import re
import signal
import stat
import subprocess

import clusterscore as cs
import numpy as np
import pytest
from support import COMMAND, EXAMPLES, HOSTILE, as_json, refused, run, scored

FILES = [EXAMPLES / name for name in ("truth.txt", "old.txt", "new.txt")]


@pytest.fixture
def small(write):
    """Pairwise F is 0.4 for the first prediction and 1 for the second."""
    return (
        write("truth.txt", "aabb".replace("", "\n").lstrip()),
        write("a.txt", [0, 0, 0, 1]),
        write("b.txt", [0, 0, 1, 1]),
    )


def test_formats_mark_the_best(small):
    def text(*flags):
        return run("eval", *small, "--metrics", "pairwise_f", *flags).stdout

    assert re.search(r"Pairwise F +0\.4000 +1\.0000\*", text())
    assert "| 40.0 | 2 | 1 |" in text("--format", "markdown", "--percent", "--digits", 1)
    assert "| **1.0000** |" in text("--format", "markdown")
    assert r"& \textbf{100.00} &" in text("--format", "latex", "--percent")
    assert [row["pairwise_f"] for row in csv.DictReader(io.StringIO(text("--format", "csv")))] == [
        "0.4",
        "1.0",
    ]
    assert "4 items in 2 classes, 0 of them singletons" in text()


@pytest.mark.parametrize("start", [[], ["eval"]])
@pytest.mark.parametrize(("metric", "count"), [("pairwise", 3), ("bcubed", 3), ("nmi", 1)])
def test_learn_to_clusters_flags(small, start, metric, count):
    found = as_json(*start, "--gt_labels", small[0], "--pred_labels", small[2], "--metric", metric)["runs"][
        0
    ]["metrics"]
    assert list(found.values()) == [1] * count
    assert all(name.startswith(metric) for name in found)


def test_ci_takes_an_optional_level():
    default, narrow = (
        scored(*flags, *FILES[:2])["intervals"]["bcubed_f"] for flags in (["--ci"], ["--ci", "0.5"])
    )
    assert default[0] < narrow[0] < narrow[1] < default[1]
    assert scored(*FILES[:2], "--ci=0.95", "--threads", 3)["intervals"]["bcubed_f"] == default
    assert scored(*FILES[:2], "--ci", "--seed", 1)["intervals"]["bcubed_f"] != default


def test_output_files(small, tmp_path):
    target, link = tmp_path / "out.json", tmp_path / "link.json"
    assert not run("eval", *small, "-o", target, umask=0o022).stdout
    assert stat.S_IMODE(target.stat().st_mode) == 0o644
    target.chmod(0o640)
    link.symlink_to(target)
    run("eval", *small[:2], "-o", link)
    assert len(json.loads(target.read_text())["runs"]) == 1
    assert link.is_symlink()
    assert stat.S_IMODE(target.stat().st_mode) == 0o640
    assert "would be overwritten" in refused("eval", *small, "-o", small[1])
    assert "cannot write" in refused("eval", *small, "-o", tmp_path / "absent" / "out.txt")
    assert "Pairwise F" in run("eval", *small, "-o", "/dev/stdout").stdout
    assert len(list(tmp_path.iterdir())) == 5


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("eval", *FILES, "--metrics", "bcubd_f"), "Did you mean bcubed_f"),
        (("eval", *FILES, "--metrics", "silhouette"), "Use `internal`"),
        (("eval", *FILES, "--beta", "-1"), "beta is -1"),
        (("eval", FILES[0], "absent.txt"), "cannot open absent.txt"),
        (("eval",), "Usage"),
        (("compare", *FILES[:2]), "2 predictions"),
        (("explain", *FILES), "1 prediction"),
        (("report", *FILES), "-o report.html"),
        (("sweep", FILES[0]), "--edges"),
        (("metrics", "arii"), "Did you mean ari"),
    ],
)
def test_bad_usage(words, message):
    assert message in refused(*words)


def test_a_closed_pipe_is_quiet():
    read, written = os.pipe()
    os.close(read)
    done = subprocess.run(
        [*COMMAND, "explain", *FILES[:2], "--top", "all"], stdout=written, stderr=subprocess.PIPE
    )
    os.close(written)
    assert (done.returncode, done.stderr) == (0, b"")


def test_progress_on_a_terminal_and_ctrl_c(tmp_path):
    np.save(tmp_path / "points.npy", np.random.default_rng(0).random((500_000, 16), dtype=np.float32))
    np.save(tmp_path / "labels.npy", np.arange(500_000) % 3)
    (screen, terminal), shown = pty.openpty(), b""
    words = ["internal", "points.npy", "labels.npy", "--distance", "manhattan", "-o", "out.txt"]
    with subprocess.Popen(
        [*COMMAND, *words], stderr=terminal, cwd=tmp_path, env={**os.environ, "TERM": "xterm"}
    ) as process:
        os.close(terminal)
        while b" left" not in shown:
            shown += os.read(screen, 1024)
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == -signal.SIGINT
    os.close(screen)
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_completions(shell):
    assert "truth-noise" in run("completions", shell).stdout


def test_the_catalogue_describes_every_metric():
    described = as_json("metrics")["metrics"]
    assert all(metric[key] for metric in described for key in ("meaning", "formula", "misleads", "source"))
    internal = cs.internal([[0], [1], [5]], [0, 0, 1], metrics="all")
    assert [metric["id"] for metric in described] == [
        *cs.evaluate([0, 0], cs.from_pairs([(0, 1)]), metrics="all"),
        *internal,
    ]
    assert "Vinh" in run("metrics", "ami").stdout


def test_hostile_labels_stay_text(write, tmp_path):
    truth = write("truth.json", json.dumps({f"{label}{copy}": label for label in HOSTILE for copy in "ab"}))
    pred = write(
        "=pred|<i>.json",
        json.dumps(
            {
                f"{label}{copy}": HOSTILE[at - (copy == "a")]
                for at, label in enumerate(HOSTILE)
                for copy in "ab"
            }
        ),
    )
    text = {
        name: run("explain", truth, pred, "--format", name, "--per-item", tmp_path / "items.csv").stdout
        for name in ("table", "json", "csv", "markdown", "latex", "html")
    }
    assert not any("\x1b" in output for output in text.values())
    assert {row["class"] for row in json.loads(text["json"])["split"]} == set(HOSTILE)
    for table in (text["csv"], (tmp_path / "items.csv").read_text()):
        cells = [cell for row in csv.reader(io.StringIO(table)) for cell in row]
        assert "'=1+1" in cells
        assert not any(cell.startswith("=") for cell in cells)
    assert r"a\|b" in text["markdown"]
    assert not re.search("<(b|i|img|script)", text["markdown"])
    assert r"50\%\_x" in text["latex"]
    assert r"\$\textbackslash{}x\{" in text["latex"]
    assert not re.search("<b>x|<i>|<img|<script>alert", text["html"])
