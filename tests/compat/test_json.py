"""Every JSON key of 0.1.0 keeps its name and type."""

import json

import pytest
import runs
from program import OUTPUTS, records

# An int has no point, and a float is any number. A tuple offers types, and a list is an array.
OPTIONAL_NUMBER, OPTIONAL_TEXT = (float, type(None)), (str, type(None))
PAIR = {
    **dict.fromkeys(["frame", "width", "height", "device", "threads"], int),
    **dict.fromkeys(["cost", "prefilter", "backend", "isa"], str),
    **dict.fromkeys(["outputs", "warnings", "warning_codes"], [str]),
    "raw": bool,
    "range": [int, int],
    "ms": dict.fromkeys(["read", "match", "write"], float),
}
VERIFY = {"compared": int, "differences": int, "packed_ms": float, "float_ms": float}
STEREO = {
    **PAIR,
    **dict.fromkeys(["left", "right", "method", "align", "view"], str),
    **dict.fromkeys(["smoothness", "matched_share", "vertical_correction"], float),
    "window": int,
    "no_fill": bool,
    "vertical_offset": OPTIONAL_NUMBER,
    "rig": {
        **dict.fromkeys(["focal", "focal_y", "cx", "cy", "doffs", "baseline", "scale"], float),
        **dict.fromkeys(["format", "unit"], str),
        **dict.fromkeys(["unit_assumed", "rectifies"], bool),
        "note": OPTIONAL_TEXT,
    },
}
TYPES = {
    "stereo": {**STEREO, "verify": VERIFY},
    "warned": STEREO,
    "motion": {
        **PAIR,
        **dict.fromkeys(["a", "b", "search"], str),
        **dict.fromkeys(["block", "radius", "subpixel"], int),
        "global_motion": [float, float],
        "psnr": float,
        "scene_cut": bool,
        "verify": {**VERIFY, "cost_ratio": float},
    },
    "eval": {
        **dict.fromkeys(["bad_0_5", "bad_1", "bad_2", "bad_4"], float),
        **dict.fromkeys(["density", "outliers", "mean_error"], float),
        "kind": str,
        "pixels": int,
    },
    "info": {"version": str, "instruction_sets": [str], "isa": str, "threads": int, "gpus": [str]},
    "bench": {
        **dict.fromkeys(["job", "backend", "form", "variant"], str),
        **dict.fromkeys(["width", "height"], int),
        **dict.fromkeys(["ms", "speed_up", "differing_share"], float),
        "occupancy": OPTIONAL_NUMBER,
    },
}


def fits(value, wanted):
    if isinstance(wanted, dict):
        return isinstance(value, dict) and all(
            key in value and fits(value[key], wanted[key]) for key in wanted
        )
    if isinstance(wanted, list):
        return (
            isinstance(value, list)
            and len(wanted) in (1, len(value))
            and all(fits(item, wanted[0]) for item in value)
        )
    if isinstance(wanted, tuple):
        return any(fits(value, choice) for choice in wanted)
    return type(value) is wanted or (wanted is float and type(value) is int)


def misfits(record, name):
    return [key for key, wanted in TYPES[name].items() if not fits(record, {key: wanted})]


def flatten(record, prefix=""):
    flat = {}
    for key, value in record.items():
        flat |= flatten(value, f"{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat


def frozen(name):
    lines = (OUTPUTS / "reports" / f"{name}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


@pytest.mark.parametrize("name", runs.REPORTS)
def test_the_types_are_all_that_the_release_wrote(name):
    assert flatten(frozen(name)[0]).keys() == flatten(TYPES[name]).keys()
    assert misfits(frozen(name)[0], name) == []


@pytest.mark.parametrize("name", runs.REPORTS)
def test_keys_keep_their_types(name):
    todays = records(runs.REPORTS[name])
    assert todays
    for record in todays:
        assert misfits(record, name) == []


@pytest.mark.parametrize("name", ["stereo", "eval"])
def test_exact_reports_keep_their_values(name):
    (old,), (new,) = map(flatten, frozen(name)), map(flatten, records(runs.REPORTS[name]))
    of_the_machine = ("ms.", "verify.packed_ms", "verify.float_ms", "backend", "isa", "threads")
    exact = {key: value for key, value in old.items() if not key.startswith(of_the_machine)}
    assert {key: new[key] for key in exact} == exact


def test_bench_keeps_the_names_of_its_forms():
    forms = {row["form"] for row in records(runs.REPORTS["bench"])}
    assert forms >= {row["form"] for row in frozen("bench")} - {"half"}  # not on every CPU


@pytest.mark.parametrize(
    "change",
    [{"frame": 0.0}, {"raw": 0}, {"psnr": True}, {"psnr": None}, {"range": [0]}, {"ms": {}}],
)
def test_the_check_notices_a_change_and_allows_a_new_key(change):
    assert misfits({**frozen("motion")[0], "new": 1, **change}, "motion") == list(change)
