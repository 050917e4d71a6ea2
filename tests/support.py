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
# The metrics that the oracle has, by which results give them.
PAIRS = ["pairwise_precision", "pairwise_recall", "pairwise_f", "rand", "ari", "fmi"]
BCUBED = ["bcubed_precision", "bcubed_recall", "bcubed_f"]
SWEPT = [*PAIRS, *BCUBED, "nmi", "homogeneity", "completeness", "v_measure"]
DEFAULT = [*SWEPT, "ami", "purity"]
ON_REQUEST = ["mi", "vi", "gk_tau_truth_given_pred", "gk_tau_pred_given_truth"]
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


def exact(truth, pred, metrics=DEFAULT):
    """The oracle's values of some metrics, where they are not 0/0."""
    values = oracle.external(oracle.contingency(truth, pred))
    return {metric: float(values[metric]) for metric in metrics if values[metric] is not None}


def only(values, metrics):
    return {metric: values[metric] for metric in metrics}


def assert_close(found, expected, tolerance=1e-12):
    """Every expected metric must be found, with its value."""
    assert expected
    for metric, value in expected.items():
        allowed = 1e-10 if "ami" in metric else tolerance
        assert found[metric] == pytest.approx(value, abs=allowed), metric


def noisy(seed, items=200, classes=20):
    """Classes, and a prediction with merges, strays and noise."""
    random = np.random.default_rng(seed)
    truth = (classes * random.random(items) ** 2).astype(int)
    pred = np.where(random.random(classes) < 0.2, random.integers(classes, size=classes), np.arange(classes))[
        truth
    ]
    pred = np.where(random.random(items) < 0.15, random.integers(2 * classes, size=items), pred)
    return truth, np.where(random.random(items) < 0.05, -1, pred)
