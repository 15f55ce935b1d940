"""What the program does around the match of a lone pair."""

import io
import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import (
    BUILD_DIR,
    files_in,
    load,
    noise,
    noise_pair,
    pan,
    read_csv,
    read_pfm,
    records,
    run,
    save,
    save_pair,
)

SPOILT = BUILD_DIR / "tests/cli/bmatch-spoilt"
PAIR = ["left.png", "right.png"]


def save_frames(**options):
    return [save(name, frame) for name, frame in zip(["a.png", "b.png"], pan(2, **options))]


def test_a_clean_run_is_silent_and_writes_every_output():
    save_pair(shift=5)
    done = run(*PAIR, "-o", "new/d.PNG", "-o", "d.pfm", "-o", "d.npy", "--preview", "p.jpg")
    assert (done.stdout, done.stderr) == (b"", "")
    disparity = np.load("d.npy")
    assert np.median(disparity) == pytest.approx(5, abs=0.1)
    assert np.array_equal(read_pfm("d.pfm"), disparity)
    assert np.abs(load("new/d.PNG") / 256 - disparity).max() <= 1 / 512
    assert load("p.jpg").shape[2] == 3


def test_standard_output_and_input():
    save_pair()
    run(*PAIR, "-o", "d.npy", "--half")
    assert np.load("d.npy").dtype == np.float16
    for name in ["-", "/dev/stdin"]:
        left = Path("left.png").read_bytes()
        done = run(name, "right.png", "-o", "-", "--format", "npy", "--half", input=left)
        assert done.stdout == Path("d.npy").read_bytes()


def test_json_has_the_settings_as_resolved():
    save_pair(shift=5)
    (record,) = records(*PAIR, "--method", "block", "--isa", "c", "--backend", "cpu", "-o", "d.pfm")
    expected = {"frame": 0, "left": "left.png", "right": "right.png", "outputs": ["d.pfm"]}
    expected |= {"width": 96, "height": 48, "method": "block", "window": 9, "no_fill": False}
    expected |= {"backend": "cpu", "isa": "c", "warnings": [], "warning_codes": []}
    assert {key: record[key] for key in expected} == expected
    assert record["range"][0] <= 5 <= record["range"][1]
    assert 0.8 < record["matched_share"] <= 1
    assert sorted(record["ms"]) == ["match", "read", "write"]


def test_warnings_go_to_json_even_when_quiet():
    save_pair(shift=-8, width=160)
    assert "warning" in run(*PAIR, "-o", "d.png").stderr
    done = run(*PAIR, "-o", "d.png", "-q", "--json=log.json")
    record = json.loads(Path("log.json").read_text())
    assert done.stderr == "" and "png-scale" in record["warning_codes"]
    assert len(record["warnings"]) == len(record["warning_codes"])


@pytest.mark.parametrize(("split", "axis"), [("sbs", 1), ("tb", 0)])
@pytest.mark.parametrize("swap", [False, True])
def test_split_and_swap_equal_two_files(split, axis, swap):
    views = [np.dstack([view, view // 2, ~view]) for view in noise_pair(40, 90, 4)]
    for name, view in zip(PAIR, views):
        save(name, view)
    order = -1 if swap else 1
    save("both.png", np.concatenate(views[::order], axis))
    rig = ["--focal", 100, "--baseline", 0.1]
    for folder, inputs in [
        ("files", PAIR),
        ("ordered", PAIR[::order] + ["--swap"] * swap),
        ("split", ["both.png", "--split", split] + ["--swap"] * swap),
    ]:
        outputs = ["-o", f"{folder}/d.pfm", "--cloud", f"{folder}/c.ply"]
        run(*inputs, *rig, *outputs, "--rectified-right", f"{folder}/r.png")
    assert files_in("split") == files_in("ordered") == files_in("files")
    assert np.array_equal(load("split/r.png"), views[1])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.png", "right.png"], "missing.png: cannot open: No such file"),
        (["cut.png", "right.png"], "cut.png: "),
        (["left.png", "empty.png"], "empty.png: "),
        (["left.png", "odd.png"], "left.png is 96x48 but odd.png is 9x8"),
        ([*PAIR, "--mask", "odd.png"], "odd.png: the mask is 9x8"),
        ([*PAIR, "--preview", "left.png/p.png"], "left.png/p.png: cannot"),
        ([*PAIR, "--png-scale", "30000"], "--png-scale"),
        (["new\nline\033.png", "right.png"], "new\\x0aline\\x1b.png"),
    ],
)
def test_a_failure_gets_one_line_and_leaves_the_old_output(arguments, words):
    save_pair()
    save("odd.png", noise(8, 9))
    Path("cut.png").write_bytes(Path("left.png").read_bytes()[:2000])
    Path("empty.png").touch()
    Path("d.png").write_text("old")
    before = files_in(".")
    done = run(*arguments, "-o", "d.png", "--json=log.json", status=1)
    assert re.fullmatch(r"bmatch: [^\n]+\n", done.stderr) and words in done.stderr
    assert files_in(".") == before


def test_an_instruction_set_that_the_cpu_lacks_is_an_error():
    save_pair()
    (machine,) = records("info")
    lacking = "sse2" if "neon" in machine["instruction_sets"] else "neon"
    assert lacking in run(*PAIR, "--json", "--isa", lacking, status=1).stderr
    assert records(*PAIR, "--backend=cpu", env={"BMATCH_ISA": "c"})[0]["isa"] == "c"


def test_closed_standard_error_does_not_end_up_in_an_output():
    save_pair(shift=-8)
    run(*PAIR, "-o", "open/d.png", "--verify")
    run(*PAIR, "-o", "closed/d.png", "--verify", preexec_fn=lambda: os.close(2))
    assert files_in("closed") == files_in("open")


@pytest.mark.parametrize(
    "job", [["stereo"], ["motion"], ["motion", "--search", "full", "--radius", "6"]]
)
def test_verify_passes_the_right_result_and_notices_a_wrong_one(job):
    save_pair()
    done = run(*job, *PAIR, "--verify")
    assert re.search(r"0 of \d+ (pixels|blocks) differ.*packed [\d.]+ m?s, float", done.stderr)
    done = run(*job, *PAIR, "--verify", "-q", "--json", program=SPOILT, status=3)
    assert re.search(r" 1 of \d+ (pixels|blocks) differ", done.stderr)
    assert json.loads(done.stdout)["verify"]["differences"] == 1


def test_csv_covers_partial_blocks():
    run("motion", *save_frames(height=40, width=70), "-o", "v.csv", "--raw", "--search=full")
    assert Path("v.csv").read_text().startswith("frame,x,y,w,h,dx,dy,cost\n")
    rows = read_csv("v.csv")
    blocks = [
        (x, y, min(16, 70 - x), min(16, 40 - y)) for y in (0, 16, 32) for x in range(0, 70, 16)
    ]
    assert rows[["x", "y", "w", "h"]].tolist() == blocks
    assert rows[6].tolist() == (0, 16, 16, 16, 16, 2, -1, 0)


def test_csv_holds_fractions_exactly():
    x, y = np.meshgrid(np.arange(96), np.arange(96))
    for name, shift in [("a.png", 0), ("b.png", 0.625)]:
        waves = np.sin((x + shift) / 3) + np.sin((y - 2 * shift) / 3) + np.sin((x + y - shift) / 7)
        save(name, np.uint8(np.round(128 + 40 * waves)))
    done = run("motion", "a.png", "b.png", "--subpixel=8", "-o", "-", "--format=csv")
    rows = read_csv(io.BytesIO(done.stdout))
    assert (np.median(rows["dx"]), np.median(rows["dy"])) == (-0.625, 1.25)


def test_ffmpeg_style_points_back_from_the_later_frame():
    frames = save_frames(dx=3, dy=-2)
    run("motion", *frames, "-o", "alone.csv", "--csv-style", "ffmpeg")
    lines = Path("alone.csv").read_text().splitlines()
    assert lines[0] == (
        "framenum,source,blockw,blockh,srcx,srcy,dstx,dsty,flags,motion_x,motion_y,motion_scale"
    )
    assert lines[1 + 5] == "2,-1,16,16,21,26,24,24,0x0,-12,8,4"
    (record,) = records("motion", *frames, "-o", "v.csv", "-o", "f.npy", "--csv-style", "ffmpeg")
    assert Path("v.csv").read_text().splitlines() == lines
    assert record["global_motion"] == np.load("f.npy")[24, 24].tolist() == [3, -2]


def test_an_exact_prediction_has_a_psnr_that_json_can_hold():
    save("a.png", noise(32, 32))
    (record,) = records("motion", "a.png", "a.png", "--predicted", "p.png")
    assert (record["psnr"], record["scene_cut"]) == (100, False)
    assert np.array_equal(load("p.png"), load("a.png"))
