"""Scoring who spoke when."""

from __future__ import annotations

import contextlib
from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from . import _native
from ._inputs import Path, is_path
from ._options import thread_count
from ._originals import built_in
from ._results import Entry, Result, data_frame
from .types import DiarizationRow, Label, RecordingRow

if TYPE_CHECKING:
    import pandas

_ONLY_RECORDING = "recording"


class _Entries(NamedTuple):
    """Files, or rows in memory whose names have been turned into text."""

    paths: list[Path]
    rows: list[Any]
    # By its text, the value that each name went in as.
    recordings: dict[str, Any]
    speakers: dict[str, Any]


class _Settings(NamedTuple):
    collar: float
    ignore_overlaps: bool
    step: float
    jer_min_ref_dur: float


class Diarization(Result[Literal["recordings", "overall", "notes"], Any]):
    """The scores of who spoke when. DER and JER are in percent, and DER's parts in seconds."""

    #: Each recording's scores, by its id.
    recordings = Entry[dict[Label, RecordingRow]]()
    #: All recordings together.
    overall = Entry[DiarizationRow]()
    #: What a reader should know about the input and the values.
    notes = Entry[list[str]]()

    def to_frame(self) -> pandas.DataFrame:
        """A row for each recording, then the overall row."""
        rows = [*self.recordings.values(), self.overall]
        frame = data_frame(rows, index=[*self.recordings, "*** OVERALL ***"])
        return frame.drop(columns="mapping")


def _rows(values: Any) -> Any:
    return values.itertuples(index=False) if hasattr(values, "itertuples") else values


def _converted(rows: list[Any], fields: tuple[str, ...]) -> _Entries:
    """Tuples of a recording and `fields`, from rows that all have the same fields."""
    *names, onsets, offsets = zip(*rows, strict=True)
    if len(names) + 2 == len(fields):
        names.insert(0, (_ONLY_RECORDING,) * len(rows))
    if len(names) + 1 != len(fields):
        raise ValueError
    texts = [list(map(str, column)) for column in names]
    converted = list(zip(*texts, map(float, onsets), map(float, offsets), strict=True))
    return _Entries([], converted, _by_text(texts[0], names[0]), _by_text(texts[-1], names[-1]))


def _by_text(texts: Iterable[str], values: Iterable[Any]) -> dict[str, Any]:
    """Only a value that can be a key of the result is kept."""
    distinct = dict(zip(texts, values, strict=True))
    return {text: built_in(value) for text, value in distinct.items() if isinstance(value, Hashable)}


def _split(values: Any, name: str, *names: str) -> _Entries:
    """The paths among `values`, or else its rows."""
    if isinstance(values, Mapping):
        values = [(recording, *row) for recording, rows in values.items() for row in _rows(rows)]
    rows = [values] if is_path(values) else list(_rows(values))
    fields = (*names, "start", "end")
    if all(map(is_path, rows)):
        return _Entries(rows, [], {}, {})
    with contextlib.suppress(TypeError, ValueError):
        return _converted(rows, fields)
    form = ", ".join(fields)
    for position, row in enumerate(rows):
        try:
            _converted([rows[0], row], fields)
        except (TypeError, ValueError):
            name += f", position {position}"
            break
    raise ValueError(
        f"{name}: {row!r} is not ({form}) or (recording, {form}) in seconds, or is unlike the first."
    )


def _restored(recordings: dict[str, Any], reference: _Entries, system: _Entries) -> dict[Any, Any]:
    """The rows of the recordings, with each name as the value that went in."""
    ours = reference.speakers
    theirs = system.speakers
    for row in recordings.values():
        row["mapping"] = {
            ours.get(name, name): theirs.get(partner, partner) for name, partner in row["mapping"].items()
        }
    names = reference.recordings
    return {names.get(name, name): row for name, row in recordings.items()}


def diarization(
    reference: Any,
    system: Any,
    *,
    uem: Any = None,
    collar: float = 0.0,
    ignore_overlaps: bool = False,
    step: float = 0.01,
    jer_min_ref_dur: float = 0.0,
    threads: int | None = None,
) -> Diarization:
    """DER, JER and the frame-level clustering metrics, as dscore computes them.

    Args:
        reference, system: One or more RTTM paths; turns as (speaker, start, end) or
            (recording, speaker, start, end); or a dict from recording to turns.
        uem: The regions to score: a path, or rows as above without the speaker.
        collar: Seconds that DER skips on each side of a reference boundary.
        ignore_overlaps: DER skips the time with two or more reference speakers.
        step: The length of a frame in seconds.
        jer_min_ref_dur: JER skips reference speakers who speak for less than this.

    >>> result = diarization([("ann", 0, 6), ("bob", 6, 10)], [(1, 0, 8)])
    >>> result.overall["der"], result.overall["miss"], result.overall["confusion"]
    (40.0, 2.0, 2.0)
    """
    scope = None if uem is None else _split(uem, "the UEM")
    reference = _split(reference, "the reference", "speaker")
    system = _split(system, "the system output", "speaker")
    settings = _Settings(collar, ignore_overlaps, step, jer_min_ref_dur)
    data, view = _native.diarization(reference, system, scope, settings, thread_count(threads))
    data["recordings"] = _restored(data["recordings"], reference, system)
    return Diarization(data, view)
