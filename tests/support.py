"""What several test files share."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import oracle
import pytest

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
COMMAND = [sys.executable, "-m", "clusterscore"]
# -1 is an ordinary label, as in the oracle and scikit-learn.
PLAIN = {"noise": "cluster", "truth_noise": "cluster"}
HOSTILE = [
    "=1+1",
    "<b>x</b>",
    "a|b",
    "50%_x",
    "\x1b[31mred",
    "<script>alert(1)</script>",
    '"><img src=x>',
    "$\\x{",
]


def run(*words, status=0, **settings):
    done = subprocess.run([*COMMAND, *map(str, words)], capture_output=True, timeout=120, **settings)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert done.returncode == status, done.stderr
    assert "panicked" not in done.stderr
    return done


def as_json(*words, **settings):
    return json.loads(run(*words, "--format", "json", **settings).stdout)


def scored(*words, **settings):
    """The first run of `eval`."""
    return as_json("eval", *words, **settings)["runs"][0]


def refused(*words, **settings):
    done = run(*words, status=2, **settings)
    assert not done.stdout
    return done.stderr


def apart(labels):
    """The labels, with one of its own for each item in no cluster."""
    return [-2 - at if label == -1 else label for at, label in enumerate(labels)]


def exact(truth, pred):
    """The oracle's values, where they are not 0/0."""
    values = oracle.external(oracle.contingency(truth, pred))
    return {metric: float(value) for metric, value in values.items() if value is not None}


def assert_close(found, expected, tolerance=1e-12):
    """Compares the metrics that both have."""
    shared = [metric for metric in expected if metric in found]
    assert shared
    for metric in shared:
        assert found[metric] == pytest.approx(
            expected[metric], abs=1e-10 if "ami" in metric else tolerance
        ), metric


def noisy(seed, items=200, classes=20):
    """Classes, and a prediction with merges, strays and noise."""
    random = np.random.default_rng(seed)
    truth = (classes * random.random(items) ** 2).astype(int)
    pred = np.where(random.random(classes) < 0.2, random.integers(classes, size=classes), np.arange(classes))[
        truth
    ]
    pred = np.where(random.random(items) < 0.15, random.integers(2 * classes, size=items), pred)
    return truth, np.where(random.random(items) < 0.05, -1, pred)
