"""The exceptions that are more particular than ``ValueError``."""


class MissingFileError(FileNotFoundError, ValueError):
    """A file or a folder does not exist. It is a ``ValueError`` too, as all bad input is."""

    def __str__(self) -> str:
        return str(self.strerror)


class ZeroVectorError(ValueError):
    """A point has no direction, so it has no cosine distance."""
