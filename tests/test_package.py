"""The package as a citizen of a Python process."""

import doctest
import importlib
import multiprocessing
import os
import pkgutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import clusterscore as cs
import numpy as np
import pytest
from support import ROOT, noisy

MODULES = [
    found.name for found in pkgutil.walk_packages(cs.__path__, "clusterscore.") if "spark" not in found.name
]


def test_docstring_examples():
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    results = [
        doctest.testmod(importlib.import_module(name), optionflags=flags)
        for name in ["clusterscore", *MODULES]
    ]
    assert sum(result.failed for result in results) == 0
    assert sum(result.attempted for result in results) > 20


def test_the_stubs_match_the_native_module():
    done = subprocess.run(
        [sys.executable, "-m", "mypy.stubtest", "clusterscore._native"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout
    assert (ROOT / "python" / "clusterscore" / "py.typed").exists()


def test_numpy_is_the_only_dependency():
    code = (
        "import sys, clusterscore as cs; assert 'numpy' not in sys.modules; "
        "import clusterscore.sklearn as drop_in;"
        "cs.evaluate([0, 1], (1, 1)); drop_in.silhouette_score([[0], [1], [5]], [0, 0, 1]);"
        "assert not {'sklearn', 'scipy', 'pandas', 'pyarrow', 'typing_extensions'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def score(seed):
    return cs.evaluate(*noisy(seed, 400_000, 1000), threads=2)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_after_fork_and_from_threads():
    expected = [score(seed) for seed in range(4)]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(score, range(4)).get(60) == expected
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(score, range(4))) == expected


def test_ctrl_c_stops_long_work():
    # Left alone, this would take many minutes. The timer can fire only if the interpreter lock is released.
    points = np.random.default_rng(0).random((1_000_000, 16), dtype=np.float32)
    timer, started = threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)), time.monotonic()
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        cs.internal(points, np.arange(len(points)) % 3, distance="manhattan")
    assert time.monotonic() - started < 30
    assert cs.evaluate([0, 0], [1, 1])["ari"] == 1


def test_progress_shows_the_time_left(monkeypatch):
    class Terminal:
        shown = ""

        def isatty(self):
            return True

        def write(self, text):
            self.shown += text
            if "left" in self.shown:
                raise KeyboardInterrupt

        def flush(self):
            pass

    monkeypatch.setattr(sys, "stderr", Terminal())
    points = np.random.default_rng(0).random((500_000, 16), dtype=np.float32)
    with pytest.raises(KeyboardInterrupt):
        cs.internal(points, np.arange(len(points)) % 3, distance="manhattan")
    assert "Measuring distances [" in sys.stderr.shown
