"""Timing a piece of work beside its peer, and printing the row."""

import os
import subprocess
import sys
import time
from pathlib import Path

RELEASE = Path(os.environ.get("CARGO_TARGET_DIR", Path(__file__).parent.parent / "target")) / "release"
COMMAND = RELEASE / "clusterscore"
GROUPS = {}
MISSED = []


def group(function):
    """Registers a function that prints rows. It is given a scratch folder."""
    GROUPS[function.__name__] = function
    return function


def fastest(work, budget=1.5):
    """The least time of the runs that fit in the budget."""
    started, least, repeats = time.perf_counter(), float("inf"), 1
    while time.perf_counter() - started < budget:
        start = time.perf_counter()
        for _ in range(repeats):
            work()
        least = min(least, (time.perf_counter() - start) / repeats)
        repeats = max(1, int(1e-3 / least))
    return least


def process(*words):
    return lambda: subprocess.run(list(map(str, words)), check=True, stdout=subprocess.DEVNULL)


def command(*words):
    return process(COMMAND, *words)


def python(code):
    return process(sys.executable, "-c", code)


def megabytes(*words):
    """The command's peak memory. A child starts with its parent's peak, so a small parent runs it."""
    launcher = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = subprocess.check_output([sys.executable, "-S", "-c", launcher, COMMAND, *map(str, words)])
    return int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6


def rust(folder, job, *arrays):
    """The seconds that the library takes from Rust."""
    paths = [folder / f"{number}.raw" for number in range(len(arrays))]
    for path, array in zip(paths, arrays, strict=True):
        array.tofile(path)
    return float(subprocess.check_output([RELEASE / "examples" / "timing", job, *paths]))


def duration(seconds):
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e-3) if seconds >= 1e-3 else ("µs", 1e-6)
    if seconds >= 600:
        unit, scale = "min", 60
    return f"{seconds / scale:.3g} {unit}"


def row(name, ours, peer="", theirs=None, target=None, memory=None, limit=None, remark=""):
    """`ours` and `theirs` are seconds, or work to time. `target` is a ratio, and `limit` is in MB."""
    ours, theirs = (fastest(work) if callable(work) else work for work in (ours, theirs))
    ratio = theirs and theirs / ours
    missed = (target and ratio < target) or (limit and memory > limit)
    if missed:
        MISSED.append(name)
    remarks = [f"{memory:,.0f} MB" + (f" (limit {limit:,.0f})" if limit else "") if memory else "", remark]
    cells = [
        name,
        duration(ours),
        peer,
        duration(theirs) if theirs else "",
        ""
        if not ratio
        else f"{ratio:,.0f}x"
        if ratio >= 20
        else f"{ratio:.2g}x"
        if ratio < 1
        else f"{ratio:.1f}x",
        f"{target:,g}x" if target else "",
        "; ".join(filter(None, ["**missed**" if missed else "", *remarks])),
    ]
    print("| " + " | ".join(cells) + " |", flush=True)
    return ours
