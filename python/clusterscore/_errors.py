"""The exceptions that are more particular than ``ValueError``."""

from typing import Any


class MissingFileError(FileNotFoundError, ValueError):
    """A file or a folder does not exist. It is a ``ValueError`` too, as all bad input is."""

    def __str__(self) -> str:
        return str(self.strerror)


class ZeroVectorError(ValueError):
    """A point has no direction, so it has no cosine distance."""


class GateError(AssertionError):
    """A result fails `fail_under`, `fail_over` or `fail_if_worse`. The message has a line for each reason."""

    def __init__(self, reasons: list[str], result: Any) -> None:
        super().__init__(reasons, result)
        #: Why it fails.
        self.reasons = reasons
        #: What the call would have returned.
        self.result = result

    def __str__(self) -> str:
        return "\n".join(self.reasons)
