"""Where the progress bar is drawn."""

import contextlib
import sys


def show(text: str) -> None:
    """Write to standard error, if a person is watching it."""
    # A closed or absent stream must not stop the work.
    with contextlib.suppress(AttributeError, OSError, ValueError):
        if sys.stderr.isatty() or type(sys.stderr).__module__.startswith("ipykernel"):
            sys.stderr.write(text)
            sys.stderr.flush()
