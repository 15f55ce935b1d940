"""Motion's --status and --backward as outputs, and what --verify makes of dense ones."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from helpers import files_in, load, noise, pan, read_flo, records, run, save, y4m
from image_files import needs_tiff
from test_floats import MASKED, raster
from test_flow import LEAVES, MATCHED
from test_pairs import SPOILT

HEIGHT, WIDTH = 64, 96
PAIR = ["f/0.png", "f/1.png"]
FLOW, FLOW_STATUS, BACKWARD_FLOW = 5, 7, 8  # from bmatch.h


@pytest.fixture(autouse=True)
def frames(in_scratch_folder):
    """A pan, and a square that moves faster with each frame. They are saved in f/."""
    frames = pan(4, HEIGHT, WIDTH)
    for i, frame in enumerate(frames):
        frame[20:44, 30 - i * (i + 2) :][:, :24] = noise(24, 24, 1)
        save(f"f/{i}.png", frame)
    return frames


def contents(name):
    return Path(name).read_bytes()


@pytest.mark.parametrize("extension", ["flo", "npy", "png"])
@pytest.mark.parametrize(
    "options", ["", "--detail=coarse", "--search=full --block=8", "--raw", "--radius=3"]
)
def test_backward_is_the_flow_of_the_exchanged_frames(options, extension):
    run("motion", *PAIR[::-1], "-o", f"exchanged.{extension}", *options.split())
    for others in "", "-o f.flo", "-o v.csv --csv-style=ffmpeg":
        run("motion", *PAIR, f"--backward=back.{extension}", *others.split(), *options.split())
        assert contents(f"back.{extension}") == contents(f"exchanged.{extension}")


def test_no_output_depends_on_the_others():
    outputs = ["-o {}/f.flo", "--backward {}/b.npy", "--status {}/s.png", "--predicted {}/p.png"]
    for csv in "-o {}/v.csv", "-o {}/v.csv --csv-style=ffmpeg":
        run("motion", *PAIR, *" ".join([*outputs, csv]).replace("{}", "all").split())
        for output in [*outputs, csv]:
            run("motion", *PAIR, *output.format("each").split())
        assert files_in("all") == files_in("each")


def test_the_record_is_of_the_forward_match():
    (plain,), (both,) = (records("motion", *PAIR, *more) for more in ([], ["--backward=b.flo"]))
    assert both["outputs"] == ["b.flo"]
    assert all(both[key] == plain[key] for key in ("global_motion", "camera_motion", "psnr"))


def test_every_format_holds_the_same_status():
    run("motion", *PAIR, *(f"--status=s.{extension}" for extension in ("png", "pgm", "npy", "y4m")))
    status = np.load("s.npy")
    assert status.dtype == np.uint8 and {MATCHED, LEAVES} <= set(status.flat)
    assert np.array_equal(load("s.png"), status) and np.array_equal(load("s.pgm"), status)
    assert contents("s.y4m").endswith(b"FRAME\n" + status.tobytes())


def test_backward_takes_half_and_standard_output():
    run("motion", *PAIR, "--backward=b.flo")
    run("motion", *PAIR, "--backward=b.npy", "--half")
    assert np.array_equal(np.load("b.npy"), read_flo("b.flo").astype(np.float16))
    assert run("motion", *PAIR, "--backward", "-", "--format=flo").stdout == contents("b.flo")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--backward b.csv", "--backward writes .flo, .npy or .png; for blocks on B"),
        ("--backward b.pfm", "--backward writes .flo, .npy or .png"),
        ("--backward b.y4m", "--backward writes .flo, .npy or .png"),
        ("--backward -", "--format"),
        ("--status s.jpg", "--status writes .y4m, .png, .pgm or .npy"),
        ("--status s.png --raw", "--raw checks no vector"),
        ("--status f/0.png", "f/0.png"),
        ("--backward f/1.png", "f/1.png"),
        ("--backward same.flo -o same.flo", "same.flo"),
    ],
)
def test_what_is_refused_before_any_work(options, words):
    before = files_in(".")
    assert words in run("motion", *PAIR, *options.split(), status=2).stderr
    assert files_in(".") == before


def test_stereo_has_no_backward():
    assert "--backward" in run(*PAIR, "--backward=b.flo", status=2).stderr


def numbered(folder):
    return ["--status", f"{folder}/s%d.png", "--backward", f"{folder}/b%d.flo"]


@pytest.mark.parametrize("source", ["f", "f/%d.png", "clip.y4m", "--list=pairs.txt"])
def test_a_batch_writes_what_its_pairs_do(frames, source):
    Path("clip.y4m").write_bytes(y4m(frames))
    Path("pairs.txt").write_text("".join(f"f/{i}.png f/{i + 1}.png\n" for i in range(3)))
    for i in range(3):
        outputs = (word.replace("%d", str(i)) for word in numbered("lone"))
        run("motion", f"f/{i}.png", f"f/{i + 1}.png", *outputs)
    run("motion", source, *numbered("batch"), "-j2")
    assert files_in("batch") == files_in("lone")


def test_a_resumed_run_makes_just_what_is_missing():
    command = ["motion", "f", "-o", "out/f%d.flo", *numbered("out"), "--skip-existing"]
    run(*command)
    whole = files_in("out")
    for name in "s0.png", "b1.flo", "b2.flo", "f2.flo":
        os.remove(f"out/{name}")
    Path("out/b0.flo").write_bytes(b"kept")
    run(*command)
    assert files_in("out") == whole | {"b0.flo": b"kept"}


@needs_tiff
def test_pixels_without_data():
    a, b = (frame / 255 for frame in pan(2, HEIGHT, WIDTH))
    a[8:16, 8:24] = b[36:52, 50:80] = np.nan
    names = raster("a.tif", a), raster("b.tif", b)
    run("motion", *names, "-o", "f.npy", "--backward=b.npy", "--status=s.npy", "--verify")
    run("motion", *names[::-1], "-o", "exchanged.npy")
    run("motion", *names, "--backward=alone.npy")
    assert contents("b.npy") == contents("exchanged.npy") == contents("alone.npy")
    assert np.array_equal(np.isnan(np.load("b.npy")[..., 0]), np.isnan(b))
    assert np.array_equal(np.isnan(np.load("f.npy")[..., 0]), np.isnan(a))
    status = np.load("s.npy")
    assert np.array_equal(status == MASKED, np.isnan(a))
    assert np.mean(status[37:53, 48:78] == LEAVES) > 0.9


def verify(*options, **how):
    """The message, and the record's verdict."""
    done = run("motion", *PAIR, "--verify", "--json", *options, **how)
    return done.stderr, json.loads(done.stdout)["verify"]


@pytest.mark.parametrize(
    ("outputs", "matches"),
    [("", 1), ("--backward=b.flo", 1), ("--backward=b.flo -o v.csv --csv-style=ffmpeg", 2)],
)
def test_verify_counts_the_blocks_of_each_call_of_the_library(outputs, matches):
    assert verify(*outputs.split())[1]["compared"] == matches * 24


def test_verify_without_a_dense_output_names_only_blocks():
    message, verdict = verify("-o", "v.csv")
    assert "0 of 24 blocks differ" in message and "dense_pixels" not in verdict


@pytest.mark.parametrize("detail", ["--detail=fine", "--detail=coarse"])
@pytest.mark.parametrize(
    ("output", "extra"),
    [
        ("--output=f.flo", FLOW),
        ("--status=s.png", FLOW_STATUS),
        ("--backward=b.flo", BACKWARD_FLOW),
    ],
)
def test_verify_checks_dense_outputs(output, extra, detail):
    message, verdict = verify(output, detail)
    assert (verdict["compared"], verdict["differences"]) == (24, 0)
    assert verdict["dense_pixels"] >= HEIGHT * WIDTH
    assert f"0 of 24 blocks and {verdict['dense_pixels']} pixels of dense output differ" in message
    _, verdict = verify(output, detail, program=SPOILT, env={"SPOIL_EXTRA": str(extra)}, status=3)
    assert verdict["differences"] == 1
