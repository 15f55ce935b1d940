"""Each exit status and warning code of 0.1.0 still arises. gpu-fallback.c has the last code."""

import os
import signal
from pathlib import Path

import numpy as np
import pytest
import runs
from PIL import Image
from program import BMATCH, SAMPLES, records, run

STATUSES = [
    (0, f"{runs.MASKED} -o d.png --verify"),
    (0, "left.png left.png -o d.png"),  # a warning is no failure
    (1, "left.png missing.png -o d.png"),
    (1, "left.png a.png -o d.png"),
    (1, f"{runs.MASKED} -o d.png --png-scale 30000"),
    (1, "eval truth.png calib.txt"),
    (2, "left.png right.png -o d.png --no-such-option"),
    (2, "left.png right.png -o d.png --window 4"),
    (2, "left.png right.png --depth z.png"),
    (2, "motion"),
    (2, "eval truth.png"),
]

# Each is far from the borderline, so that a better diagnosis still gives the code.
WARNINGS = {
    "swapped": "whole-right.png whole-left.png",
    "not-rectified": "whole-left.png lower.png",
    "unrelated": "blotches-1.png blotches-2.png",
    "identical": "whole-left.png whole-left.png",
    "blank": "whole-left.png grey.png",
    "range-too-small": "whole-left.png whole-right.png --range 0:12",
    "png-scale": f"{runs.PAIR} --range 300:310 -o d.png",
    "calibration": f"{runs.MASKED} --calib off-centre.txt --depth z.pfm",
    "depth-too-far": f"{runs.MASKED} --focal 1000 --baseline 2 --doffs 1 --depth z.png",
    "empty-cloud": f"{runs.MASKED} {runs.RIG} --doffs -100 --cloud c.ply",
}


@pytest.mark.parametrize(("status", "line"), STATUSES)
def test_exit_status(status, line):
    assert run(line, status=status).stderr or status == 0


def test_one_bad_pair_fails_a_batch_and_the_rest_are_done():
    Path("c.png").write_text("not an image")
    assert [record["frame"] for record in records(runs.BROKEN_OFF, status=1)] == [0]


def test_a_difference_from_the_float_path_is_status_3():
    spoilt = Path(
        os.environ.get("BMATCH_BUILD_DIR", Path(BMATCH).parent), "tests/cli/bmatch-spoilt"
    )
    (record,) = records(f"{runs.PAIR} --range 0:15 --verify", program=spoilt, status=3)
    assert record["verify"]["differences"] == 1


def test_a_reader_that_goes_away_ends_the_program_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        done = run(f"{runs.MASKED} --format pfm -o -", stdout=pipe, status=-signal.SIGPIPE)
    assert b"bmatch" not in done.stderr


def blotches(seed):
    """A strong texture that cannot pass for a sensor's noise."""
    coarse = np.random.RandomState(seed).randint(0, 256, (80, 160), np.uint8)
    return np.array(Image.fromarray(coarse).resize((480, 240), Image.BICUBIC))


def save_doubtful_inputs():
    left, right = (Image.open(SAMPLES / f"{view}.png").convert("L") for view in ("left", "right"))
    images = {
        "whole-left": np.array(left),
        "whole-right": np.array(right),
        "lower": np.roll(right, 48, 0),  # well past a tenth of the height
        "grey": np.full_like(right, 128),
        "blotches-1": blotches(1),
        "blotches-2": blotches(2),
    }
    for name, pixels in images.items():
        Image.fromarray(pixels).save(f"{name}.png", compress_level=0)
    Path("off-centre.txt").write_text("cam0=[128 0 90; 0 128 60; 0 0 1]\ndoffs=1\nbaseline=80\n")


@pytest.mark.parametrize("code", WARNINGS)
def test_warning_code(code):
    save_doubtful_inputs()
    (record,) = records(WARNINGS[code])
    assert code in record["warning_codes"]
    assert len(record["warnings"]) == len(record["warning_codes"])


def test_a_sound_pair_gets_no_warning():
    (record,) = records("-o d.png", SAMPLES / "left.png", SAMPLES / "right.png")
    assert record["warning_codes"] == []
