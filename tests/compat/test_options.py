"""Every option of 0.1.0 is still taken, and acts. test_writing.py runs those that shape a file."""

import os
import re
from pathlib import Path

import numpy as np
import pytest
import runs
from decode import decode
from PIL import Image
from program import OUTPUTS, RELEASE, SAMPLES, records, run

JOBS = {"stereo": "stereo left.png right.png -o m.npy", "motion": "motion a.png b.png -o m.csv"}

# Options that change the result, and how --json reports them.
CHANGES = [
    ("stereo", "--method block", {"method": "block", "window": 9, "prefilter": "sobel"}),
    ("stereo", "--window 7", {"window": 7}),
    ("stereo", "--smoothness 0.25", {"smoothness": 0.25}),
    ("stereo", "--range -2:3", {"range": [-2, 3]}),
    ("stereo", "--no-fill", {"no_fill": True}),
    ("stereo", "--view right", {"view": "right"}),
    ("stereo", "--cost ssd", {"cost": "ssd"}),
    ("stereo", "--prefilter sobel", {"prefilter": "sobel"}),
    ("stereo", "--prefilter none", {"prefilter": "none"}),
    ("stereo", "--raw", {"raw": True}),
    ("motion", "--block 4", {"block": 4}),
    ("motion", "--radius 0", {"radius": 0}),
    ("motion", "--subpixel 1", {"subpixel": 1}),
    ("motion", "--subpixel 2", {"subpixel": 2}),
    ("motion", "--subpixel 8", {"subpixel": 8}),
    ("motion", "--cost ssd", {"cost": "ssd"}),
    ("motion", "--prefilter texture", {"prefilter": "texture"}),
    ("motion", "--prefilter sobel", {"prefilter": "sobel"}),
    ("motion", "--raw", {"raw": True}),
]

# Options that leave it as it is: the defaults, and the choice of hardware.
NO_CHANGES = [
    (
        "stereo",
        "--method sgm --window 3 --smoothness 1 --range auto --align auto --view left "
        "--cost sad --prefilter texture",
        {"method": "sgm", "align": "auto", "view": "left", "cost": "sad", "prefilter": "texture"},
    ),
    (
        "motion",
        "--search fast --block 16 --subpixel 4 --cost sad --prefilter none --csv-style plain",
        {"search": "fast", "block": 16, "subpixel": 4, "cost": "sad", "prefilter": "none"},
    ),
    *((job, "--backend cpu --isa c -j 1", {"backend": "cpu", "isa": "c"}) for job in JOBS),
    *((job, "--backend auto --isa auto --threads=1", {"threads": 1}) for job in JOBS),
    *((job, "--backend cpu --device 3", {"device": 3}) for job in JOBS),
]


def changes_the_result(job, options, reported):
    run(JOBS[job])
    usual = decode(JOBS[job].split()[-1]).values
    (record,) = records(f"{JOBS[job]} {options}")
    assert {key: record[key] for key in reported} == reported
    return not np.array_equal(usual, decode(JOBS[job].split()[-1]).values)


@pytest.mark.parametrize(("job", "options", "reported"), CHANGES)
def test_an_option_changes_the_result(job, options, reported):
    assert changes_the_result(job, options, reported)


@pytest.mark.parametrize(("job", "options", "reported"), NO_CHANGES)
def test_an_option_keeps_the_result(job, options, reported):
    assert not changes_the_result(job, options, reported)


def test_the_full_search_reaches_16_pixels_and_the_fast_one_further():
    frame = np.array(Image.open(SAMPLES / "a.png"))
    Image.fromarray(np.roll(frame, 24, 1)).save("far.png")
    for search, reaches in ("fast", True), ("full", False):
        (record,) = records(f"motion --search {search}", SAMPLES / "a.png", "far.png")
        assert (record["search"], record["global_motion"] == [24, 0]) == (search, reaches)
    assert record["radius"] == 16


def offered(help_text):
    """Each letter, name and choice in a help, as "-o", "--cost" and "--cost sad"."""
    found = set()
    pattern = r"^  (?:(-\w), |    )(--[\w-]+)(?: (\S+\|\S+))?"
    for letter, name, choices in re.findall(pattern, help_text, re.MULTILINE):
        found |= {letter, name, *(f"{name} {choice}" for choice in choices.split("|") if choice)}
    return found - {""}


@pytest.mark.parametrize("command", runs.COMMANDS)
@pytest.mark.parametrize("option", ["-h", "--help"])
def test_the_help_still_offers_every_option(command, option):
    old = offered((RELEASE / "help" / f"{command}.txt").read_text())
    assert "--help" in old
    assert old - offered(run(f"{command} {option}").stdout.decode()) == set()


@pytest.mark.parametrize("command", ["", *runs.COMMANDS])
def test_version(command):
    assert re.match(rb"bmatch \d+\.\d+\.\d+\b", run(f"{command} --version").stdout)


@pytest.mark.parametrize("option", ["-q", "--quiet"])
def test_quiet_silences_warnings(option):
    assert run("left.png left.png -o m.npy").stderr
    assert not run(f"left.png left.png -o m.npy {option}").stderr


def test_align_off_leaves_the_rows_alone():
    Image.fromarray(np.roll(Image.open(SAMPLES / "right.png"), 3, 0)).save("lower.png")
    for choice, rows in ("auto", 3), ("off", 0):
        (record,) = records(f"--align {choice}", SAMPLES / "left.png", "lower.png")
        assert record["vertical_correction"] == pytest.approx(rows, abs=0.5)
        assert choice == "off" or record["vertical_offset"] == pytest.approx(rows, abs=0.5)


@pytest.mark.parametrize("isa", ["c", "sse2", "avx2", "avx512", "neon"])
def test_an_instruction_set_is_used_or_found_missing(isa):
    line = f"{JOBS['motion']} --backend cpu"
    if isa in records("info")[0]["instruction_sets"]:
        assert records(f"{line} --isa {isa}")[0]["isa"] == isa
        assert records(line, env={**os.environ, "BMATCH_ISA": isa})[0]["isa"] == isa
    else:
        run(f"{line} --isa {isa}", status=1)


def test_cuda_is_used_or_found_missing():
    if records("info")[0]["gpus"]:
        assert records(f"{JOBS['motion']} --backend cuda")[0]["backend"] == "cuda"
    else:
        run(f"{JOBS['motion']} --backend cuda", status=1)


@pytest.mark.parametrize(("unit", "metres"), [("m", 80), ("cm", 0.8), ("mm", 0.08)])
def test_calib_unit(unit, metres):
    (record,) = records(f"{runs.MASKED} --calib calib.txt --calib-unit {unit}")
    assert (record["rig"]["unit"], record["rig"]["baseline"]) == (unit, metres)


def test_preview_style():
    for name in "arrows", "wheel":
        run(runs.PICTURES[name])
    run(f"motion a.png b.png {runs.MOTION} --preview usual.png")
    assert np.array_equal(decode("usual.png").values, decode("arrows.png").values)
    assert not np.array_equal(decode("usual.png").values, decode("wheel.png").values)


@pytest.mark.parametrize(
    ("options", "frames"),
    [("--frames 1:", [1, 2]), ("--frames :0", [0]), ("--frames 2", [2]), ("--shard 2/3", [2])],
)
def test_motion_takes_part_of_a_list(options, frames):
    Path("pairs.txt").write_text("a.png b.png\n" * 3)
    assert [record["frame"] for record in records(f"motion --list pairs.txt {options}")] == frames


def test_bench_takes_the_options_of_motion():
    options = "--block 8 --radius 2 --cost ssd --backend cpu --device 0 --isa c -j 1"
    assert {row["job"] for row in records(f"bench motion a.png b.png {options}")} == {"motion"}


def test_options_stand_anywhere_until_two_dashes():
    Path("left.png").rename("-l.png")
    run(f"--range=0:15 {runs.STEREO} --output=m.pfm right.png --swap --mask mask.png -- -l.png")
    assert np.array_equal(
        decode("m.pfm").values, decode(OUTPUTS / "disparity/disparity.pfm").values
    )


def test_a_dash_is_standard_input():
    run(f"motion - {runs.MOTION} -o m.csv", input=Path("clip.y4m").read_bytes())
    frozen = decode(OUTPUTS / "vectors/vectors.csv").values
    assert np.array_equal(decode("m.csv").values[:, :8], frozen)
