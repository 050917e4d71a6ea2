"""Diarization, against dscore's output and a scorer that looks at every frame."""

import codecs
import itertools
import json
import math

import clusterscore as cs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import BCUBED, as_json, assert_close, exact, refused, run

DSCORE_NAMES = {
    "bcubed_f1": "bcubed_f",
    "tau_ref_sys": "gk_tau_pred_given_truth",
    "tau_sys_ref": "gk_tau_truth_given_pred",
    "ce_ref_sys": "entropy_truth_given_pred",
    "ce_sys_ref": "entropy_pred_given_truth",
    "nmi": "nmi_geometric",
}


def rttm(*turns):
    return [
        f"SPEAKER {name} 1 {onset} {length} <NA> <NA> {who} <NA> <NA>" for name, who, onset, length in turns
    ]


def test_every_value_of_dscore(data):
    folder = data / "diarization"
    for case in json.loads((folder / "expected.json").read_text())["runs"]:
        for setting in case["der"]:
            words = [
                "-r",
                folder / case["ref"],
                "-s",
                folder / case["sys"],
                "--step",
                case["step"],
                "--collar",
                setting["collar"],
            ]
            words += ["-u", folder / case["uem"]] if case["uem"] else []
            words += ["--ignore_overlaps"] if setting["ignore_overlaps"] else []
            found = as_json("diarization", *words)
            rows = {**found["recordings"], "OVERALL": found["overall"]}
            assert rows.keys() == setting["rows"].keys()
            for name, row in rows.items():
                expected = {
                    DSCORE_NAMES.get(key, key): value for key, value in case["frame_metrics"][name].items()
                }
                expected |= setting["rows"][name]
                assert {key: row[key] for key in expected} == pytest.approx(expected, abs=1e-6, rel=0), (
                    case["name"],
                    name,
                )


def test_published_ami_figures(data):
    files = [data / "diarization" / "ami_vbx" / name for name in ("ref.rttm", "sys.rttm")]
    settings = [{}, {"collar": 0.25}, {"collar": 0.25, "ignore_overlaps": True}]
    assert [round(cs.diarization(*files, **setting).overall["der"], 2) for setting in settings] == [
        18.99,
        12.53,
        2.10,
    ]


def mappings(ours, theirs):
    return [
        dict(zip(ours, order, strict=True))
        for order in itertools.permutations([*theirs, *[None] * len(ours)], len(ours))
    ]


def boundaries(turns):
    """Those of each speaker's turns, once strictly overlapping ones are merged."""
    return {
        time
        for speaker, *ends in turns
        for time in ends
        if not any(who == speaker and start < time < end for who, start, end in turns)
    }


turns = st.lists(
    st.builds(
        lambda who, start, length: (who, start, start + length),
        st.sampled_from("abc"),
        st.integers(0, 25),
        st.integers(1, 9),
    ),
    min_size=1,
    max_size=7,
)


@given(turns, turns, st.sampled_from([0, 1]), st.booleans())
def test_against_a_frame_by_frame_scorer(reference, system, collar, ignore_overlaps):
    found = cs.diarization(reference, system, collar=collar, ignore_overlaps=ignore_overlaps, step=1).overall
    times = range(min(turn[1] for turn in reference + system), max(turn[2] for turn in reference + system))
    frames = [
        [frozenset(who for who, start, end in side if start <= time < end) for side in (reference, system)]
        for time in times
    ]
    candidates = mappings(sorted({turn[0] for turn in reference}), sorted({turn[0] for turn in system}))

    def agreed(mapping, frames):
        return sum(mapping[who] in theirs for ours, theirs in frames for who in ours)

    def jaccard_error(ours, theirs):
        return 1 - sum(ours in a and theirs in b for a, b in frames) / sum(
            ours in a or theirs in b for a, b in frames
        )

    kept = [
        frame
        for time, frame in zip(times, frames, strict=True)
        if not any(edge - collar <= time < edge + collar for edge in boundaries(reference))
        and not (ignore_overlaps and len(frame[0]) > 1)
    ]
    assert found["scored"] == sum(len(ours) for ours, _ in kept)
    assert found["miss"] == sum(max(len(ours) - len(theirs), 0) for ours, theirs in kept)
    assert found["false_alarm"] == sum(max(len(theirs) - len(ours), 0) for ours, theirs in kept)
    most, paired = (
        max(agreed(mapping, frames) for mapping in candidates),
        sum(min(map(len, frame)) for frame in kept),
    )
    assert found["confusion"] in {
        paired - agreed(mapping, kept) for mapping in candidates if agreed(mapping, frames) == most
    }
    jer = min(np.mean([jaccard_error(*pair) for pair in mapping.items()]) for mapping in candidates)
    assert found["jer"] == pytest.approx(100 * jer)
    metrics = [*BCUBED, "mi", "gk_tau_truth_given_pred", "gk_tau_pred_given_truth"]
    expected = exact(*zip(*frames, strict=True), metrics)
    assert_close(found, {**expected, "mi": expected["mi"] / math.log(2)})


@pytest.fixture
def score(write):
    def score(reference, system, *flags):
        return as_json(
            "diarization", "-r", write("ref.rttm", reference), "-s", write("sys.rttm", system), *flags
        )

    return score


@pytest.mark.parametrize("name", ["CALL_1", "ALL", "a.b.wav"])
def test_any_recording_id(score, name):
    found = score(rttm((name, "a", 0, 10), ("z", "a", 0, 10)), rttm((name, 1, 0, 8), ("z", 1, 0, 10)))
    assert (found["recordings"][name]["der"], found["overall"]["der"]) == (20, 10)
    assert found["recordings"][name]["mapping"] == {"a": "1"}


def test_more_than_64_speakers(score):
    found = score(
        rttm(*(("r", who, who, 1) for who in range(128))),
        rttm(*(("r", f"s{who}", who, 1) for who in range(128))),
        "--step",
        0.25,
    )
    assert (found["overall"]["der"], found["overall"]["mi"]) == pytest.approx((0, 7))


def test_comments_blank_lines_empty_turns_and_other_types(score):
    others = [
        "SPKR-INFO r 1 <NA> <NA> <NA> unknown a <NA> <NA>",
        "NON-SPEECH r 1 10 5 <NA> noise <NA> <NA> <NA>",
    ]
    found = score(
        [";; a comment", "", *rttm(("r", "a", 0, 10), ("r", "b", 3, 0)), *others], rttm(("r", 1, 0, 10))
    )
    assert (found["overall"]["der"], found["overall"]["jer"]) == (0, 0)
    assert "2 lines" in found["notes"][0]


def test_a_recording_with_no_reference_speech(score, write):
    reference, system = rttm(("r", "a", 0, 10)), rttm(("r", 1, 0, 10), ("quiet", 1, 0, 2))
    found = score(reference, system, "-u", write("all.uem", ["r 1 0 10", "quiet 1 0 10"]))
    assert (found["recordings"]["quiet"]["der"], found["overall"]["der"]) == (None, 20)
    found = score(reference, system)
    assert (list(found["recordings"]), found["overall"]["der"]) == (["r"], 0)
    assert '"quiet"' in found["notes"][0]


def test_tabs_crlf_and_a_byte_order_mark(score):
    text = "\r\n".join(rttm(("r", "a", 0, 6), ("r", "b", 6, 4))).replace(" ", "\t")
    assert score(codecs.BOM_UTF8 + text.encode(), rttm(("r", 1, 0, 10)))["overall"]["confusion"] == 4


def test_folders_and_names_with_spaces(write, tmp_path):
    (tmp_path / "system").mkdir()
    reference = write("ref.rttm", rttm(("r", "Speaker 1", 0, 5), ("r", "Speaker 2", 5, 5)))
    assert "no `.rttm` file" in refused("diarization", "-r", reference, "-s", tmp_path / "system")
    assert "is a folder" in refused(
        "diarization", "-r", reference, "-s", reference, "-u", tmp_path / "system"
    )
    write("system/a.rttm", rttm(("r", "a", 0, 5)))
    write("system/b.rttm", rttm(("r", "b", 5, 4)))
    assert cs.diarization(reference, tmp_path / "system").overall["der"] == 10


def test_the_table_is_dscores(write):
    reference, system = (
        write("ref.rttm", rttm(("r", "a", 0, 10))),
        write("sys.rttm", rttm(("r", 1, 0, 8), ("extra", 1, 0, 1))),
    )
    words = ("diarization", "-R", write("ref.scp", [reference]), "-S", write("sys.scp", [system]))
    done = run(*words, "--n_digits", 1, "--jer_min_ref_dur", 0)
    header, _, row, overall = done.stdout.splitlines()
    columns = (
        "File DER JER B3-Precision B3-Recall B3-F1 GKT(ref, sys) GKT(sys, ref) H(ref|sys) H(sys|ref) MI NMI"
    )
    assert header.split() == columns.split()
    assert row.split()[:3] == ["r", "20.0", "20.0"]
    assert overall.split()[:4] == ["***", "OVERALL", "***", "20.0"]
    assert "extra" in done.stderr
    assert run(*words, "--table_fmt", "tsv", "--breakdown").stdout.splitlines()[1].split("\t")[-4:] == [
        "10.00",
        "2.00",
        "0.00",
        "0.00",
    ]
    assert "Reference" in run(*words, "--mapping").stdout


@pytest.mark.parametrize(
    ("line", "flags", "message"),
    [
        ("SPEAKER r 1 0 1", (), "sys.rttm, line 2: too few fields"),
        (rttm(("r", 1, -1, 1))[0], (), "sys.rttm, line 2: the onset is negative"),
        (rttm(("r", 1, 0, "long"))[0], (), 'sys.rttm, line 2: the duration "long" is not a number'),
        (rttm(("r", 1, "nan", 1))[0], (), "sys.rttm, line 2: the onset"),
        ("", ("--collar", -1), "the collar is -1"),
        ("", ("--step", 0), "the step is 0"),
        (
            rttm(("other", 1, 0, 1))[0],
            (),
            'no recording in common: the reference has "r" and the system output has "other"',
        ),
    ],
)
def test_bad_input(write, line, flags, message):
    assert message in refused(
        "diarization",
        "-r",
        write("ref.rttm", rttm(("r", "a", 0, 1))),
        "-s",
        write("sys.rttm", ["", line]),
        *flags,
    )


def test_turns_in_memory():
    found = cs.diarization({"r": [("a", 0, 10)]}, [("r", 1, 0, 8)], uem={"r": [(5, 10)]})
    assert found.recordings["r"]["der"] == 40
    with pytest.raises(ValueError, match="position 1: the turn ends"):
        cs.diarization([("a", 0, 1), ("a", 5, 2)], [])
    with pytest.raises(ValueError, match=r"position 0: .* is not \(speaker, start, end\)"):
        cs.diarization([(0, 1)], [])
