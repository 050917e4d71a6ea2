"""Scoring who spoke when."""

from __future__ import annotations

import contextlib
from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from . import _native
from ._inputs import Path, is_path
from ._options import thread_count
from ._originals import built_in
from ._reader import collected, column_names, is_instance, is_table
from ._results import Entry, Result, data_frame
from .types import DiarizationRow, Label, RecordingRow

if TYPE_CHECKING:
    import pandas

_ONLY_RECORDING = "recording"
_UEM = "the UEM"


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


def _is_pyannote(value: object) -> bool:
    return is_instance(value, "pyannote.core", "Annotation", "Timeline")


def _rows(values: Any, name: str) -> list[Any]:
    """The rows of a table or a list, or those of pyannote's objects without their recording."""
    if _is_pyannote(values) and (name == _UEM) != is_instance(values, "pyannote.core", "Timeline"):
        raise TypeError(
            f"{name} has the type {type(values).__name__}. Turns are an Annotation, and a UEM a Timeline."
        )
    if is_instance(values, "pyannote.core", "Annotation"):
        return [(speaker, turn.start, turn.end) for turn, _, speaker in values.itertracks(yield_label=True)]
    if is_instance(values, "pyannote.core", "Timeline"):
        # pyannote scores the union of the regions of a UEM, which may overlap.
        return [(region.start, region.end) for region in values.support()]
    values = collected(values)
    if hasattr(values, "itertuples"):
        return list(values.itertuples(index=False))
    if is_table(values):
        return list(
            zip(*(np.asarray(values[column]).tolist() for column in column_names(values)), strict=True)
        )
    if not isinstance(values, Iterable):
        raise TypeError(
            f"{name} has the type {type(values).__name__}. Give paths, rows or pyannote's objects."
        )
    return list(values)


def _by_uri(objects: list[Any], name: str) -> dict[Any, Any]:
    """pyannote's objects by their recording."""
    by_uri = {_ONLY_RECORDING if one.uri is None else one.uri: one for one in objects}
    if len(by_uri) < len(objects):
        raise ValueError(f"{name}: two recordings have the same `uri`, or none. Name each, or give a dict.")
    return by_uri


def _all_rows(values: Any, name: str) -> list[Any]:
    """The paths or the rows of all recordings."""
    if not isinstance(values, Mapping):
        rows = [values] if is_path(values) or _is_pyannote(values) else _rows(values, name)
        if not rows or not all(map(_is_pyannote, rows)):
            return rows
        values = _by_uri(rows, name)
    return [(recording, *row) for recording, rows in values.items() for row in _rows(rows, name)]


def _with_one_uri(inputs: list[Any]) -> list[Any]:
    """A lone object with no `uri`, as a pipeline may give, is about the recording that the others name."""
    uris = {one.uri for one in inputs if _is_pyannote(one)} - {None}
    if len(uris) != 1:
        return inputs
    (uri,) = uris
    return [{uri: one} if _is_pyannote(one) else one for one in inputs]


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
    rows = _all_rows(values, name)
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
            (recording, speaker, start, end); a pyannote `Annotation` or a list of them; or a dict from
            recording to turns or to an `Annotation`.
        uem: The regions to score: a path, rows as above without the speaker, or `Timeline` for `Annotation`.
        collar: Seconds that DER skips on each side of a reference boundary.
        ignore_overlaps: DER skips the time with two or more reference speakers.
        step: The length of a frame in seconds.
        jer_min_ref_dur: JER skips reference speakers who speak for less than this.

    >>> result = diarization([("ann", 0, 6), ("bob", 6, 10)], [(1, 0, 8)])
    >>> result.overall["der"], result.overall["miss"], result.overall["confusion"]
    (40.0, 2.0, 2.0)
    """
    reference, system, uem = _with_one_uri([reference, system, uem])
    scope = None if uem is None else _split(uem, _UEM)
    reference = _split(reference, "the reference", "speaker")
    system = _split(system, "the system output", "speaker")
    settings = _Settings(collar, ignore_overlaps, step, jer_min_ref_dur)
    data, view = _native.diarization(reference, system, scope, settings, thread_count(threads))
    data["recordings"] = _restored(data["recordings"], reference, system)
    return Diarization(data, view)
