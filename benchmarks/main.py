"""Prints the benchmarks as Markdown. Arguments name the groups to run; by default all do."""

import sys
import tempfile
from pathlib import Path

import engines
import files
import graphs
import growth
import labels
import points
import speech
from timing import GROUPS, MISSED

MODULES = (labels, files, points, graphs, speech, growth, engines)


def main(names):
    order = [
        name for module in MODULES for name, work in GROUPS.items() if work.__module__ == module.__name__
    ]
    if not set(names) <= set(order):
        sys.exit(f"The groups are: {' '.join(order)}")
    for name in names or order:
        print(f"\n### {GROUPS[name].__doc__.rstrip('.')} (`{name}`)\n")
        print(
            "| Work | Ours | Peer | Peer's time | Ratio | Target | Remarks |\n|:--|--:|:--|--:|--:|--:|:--|"
        )
        with tempfile.TemporaryDirectory() as folder:
            GROUPS[name](Path(folder))
    print("\nMissed: " + "; ".join(MISSED) if MISSED else "\nEvery target holds.", file=sys.stderr)


if __name__ == "__main__":
    main(sys.argv[1:])
