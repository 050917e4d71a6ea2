"""Diarization."""

import os
from collections import defaultdict
from pathlib import Path

import clusterscore as cs
import spyder
from pyannote.core import Annotation, Segment, Timeline
from pyannote.metrics.diarization import DiarizationErrorRate
from timing import command, fastest, group, row
from workloads import meetings


def parsed(path):
    turns = defaultdict(list)
    for fields in map(str.split, path.read_text().splitlines()):
        onset = float(fields[3])
        turns[fields[1]].append((fields[7], onset, onset + float(fields[4])))
    return dict(turns)


def pyannote_der(reference, system):
    metric = DiarizationErrorRate()
    for recording in reference:
        sides = [Annotation(), Annotation()]
        for side, turns in zip(sides, (reference[recording], system[recording]), strict=True):
            for track, (speaker, start, end) in enumerate(turns):
                side[Segment(start, end), track] = speaker
        metric(*sides, uem=Timeline([Segment(0, 1e6)]))
    return abs(metric)


@group
def diarization(folder):
    """Diarization. Ours is the whole table, with parsing; a peer's is DER alone, without."""

    def written(*shape):
        paths = [folder / "ref.rttm", folder / "sys.rttm"]
        for path, text in zip(paths, meetings(*shape), strict=True):
            path.write_text(text)
        return paths

    ami = Path(os.environ.get("CLUSTERSCORE_TEST_DATA", "-")) / "diarization" / "ami_vbx"
    name, paths = "16 AMI meetings", [ami / "ref.rttm", ami / "sys.rttm"]
    if not ami.exists():
        name, paths = "16 synthetic meetings", written(16, 2000, 4)
    turns = [parsed(path) for path in paths]
    theirs = fastest(lambda: spyder.DER(*turns))
    time = row(f"Python, {name}", lambda: cs.diarization(*paths), "spy-der", theirs, 5)
    row("The same", time, "pyannote.metrics", lambda: pyannote_der(*turns))
    row(
        "The same, the whole command",
        command("diarization", "-r", paths[0], "-s", paths[1]),
        "spy-der",
        theirs,
        5,
    )
    row("The same, turns in memory", lambda: cs.diarization(*turns), "spy-der", theirs)
    for name, shape in [
        ("1,000 hours", (1000, 3600, 4)),
        ("500 speakers in one recording of 10 hours", (1, 36_000, 500)),
    ]:
        paths = written(*shape)
        turns = [parsed(path) for path in paths]
        row(
            name,
            lambda paths=paths: cs.diarization(*paths),
            "spy-der",
            lambda turns=turns: spyder.DER(*turns),
        )
