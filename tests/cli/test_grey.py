"""--grey: disparity as an 8-bit picture."""

import os
from pathlib import Path

import numpy as np
import pytest
from helpers import files_in, load, needs_tool, noise, records, run, save, save_pair, terraces

VIEWS = ["left.png", "right.png"]
FOLDERS = ["left/", "right/"]


def save_terraces(shifts, names=VIEWS):
    for name, view in zip(names, terraces(shifts)):
        save(name, view)


def save_sequence(count=4):
    """The middle terrace comes nearer with each frame, and in the last passes the nearest."""
    for i in range(count):
        save_terraces([4, 6 + 4 * i, 16], [f"{folder}f{i + 1}.png" for folder in FOLDERS])


def scale_of(disparity):
    return np.nanpercentile(disparity, [1, 99], method="nearest")


def assert_shaded(picture, disparity, scale):
    known = ~np.isnan(disparity)
    assert picture.dtype == np.uint8 and picture.shape == disparity.shape
    assert np.array_equal(picture > 0, known)
    assert np.abs(picture[known] - np.interp(disparity[known], scale, [1, 255])).max() < 0.51


@pytest.mark.parametrize("shifts", [[3, 9, 20], [-12, -2, 7], [-20, -15, -4]])
@pytest.mark.parametrize("options", [[], ["--no-fill"], ["--raw"], ["--view=right"]])
def test_the_percentiles_run_from_1_to_255_and_unknown_is_0(shifts, options):
    save_terraces(shifts)
    run(*VIEWS, "--range=-24:24", *options, "-o", "d.npy", "--grey", "g.png")
    disparity, picture = np.load("d.npy"), load("g.png")
    assert_shaded(picture, disparity, scale_of(disparity))
    assert picture[16, 80] < picture[48, 80] < picture[80, 80]
    assert np.isnan(disparity).any() or "--no-fill" not in options


def test_a_few_near_pixels_do_not_flatten_the_rest():
    left, right = terraces([4, 6, 8], rows=64, width=320)
    right[10:23, 70:83] = left[10:23, 100:113] = noise(13, 13, seed=9)
    views = [save(name, view) for name, view in zip(VIEWS, (left, right))]
    in_both_views = np.full_like(left, 255)
    in_both_views[:, :16] = 0
    options = ["--raw", "--method=block", "--range=0:31", "--mask", save("m.png", in_both_views)]
    run(*views, *options, "-o", "d.npy", "--grey=g.png")
    assert np.load("d.npy")[16, 106] == 30
    picture = load("g.png")
    assert [picture[16, 106], *picture[32::64, 200]] == [255, 1, 128, 255]


def test_a_flat_scene_is_middle_grey_and_a_masked_one_black():
    save_pair()
    run(*VIEWS, "--raw", "--range=5:5", "--grey=flat.png")
    assert (load("flat.png")[:, 5:] == 128).all()
    run(*VIEWS, "--mask", save("mask.png", np.zeros((48, 96), np.uint8)), "--grey=none.png")
    assert not load("none.png").any()


def test_each_format_holds_the_same_picture_and_eval_refuses_it():
    save_terraces([3, 9, 20])
    names = ["g.png", "g.pgm", "g.jpg", "g.y4m"]
    (record,) = records(*VIEWS, "-o", "d.pfm", *(f"--grey={name}" for name in names))
    assert record["outputs"] == ["d.pfm", *names]
    picture = load("g.png")
    assert np.array_equal(load("g.pgm"), picture)
    assert np.abs(np.int16(load("g.jpg")) - picture).mean() < 1
    assert Path("g.y4m").read_bytes().endswith(b"XCOLORRANGE=FULL\nFRAME\n" + picture.tobytes())
    assert run(*VIEWS, "--grey=-", "--format=pgm").stdout == Path("g.pgm").read_bytes()
    for name in names:
        for operands in [name, "d.pfm"], ["d.pfm", name]:
            assert f"{name}: this is a picture" in run("eval", *operands, status=1).stderr


def test_a_sequence_takes_the_scale_of_its_first_pair():
    save_sequence()
    run(*FOLDERS, "-j3", "-o", "%d.npy", "--grey", "%d.png", "--grey", "all.y4m")
    pictures = [load(f"{i}.png") for i in range(4)]
    for i, picture in enumerate(pictures):
        assert_shaded(picture, np.load(f"{i}.npy"), scale_of(np.load("0.npy")))
    frames = b"".join(b"FRAME\n" + picture.tobytes() for picture in pictures)
    assert Path("all.y4m").read_bytes().split(b"\n", 1)[1] == frames


def test_a_given_range_is_the_scale_of_a_sequence():
    save_sequence(2)
    run(*FOLDERS, "--range=-8:31", "-o", "%d.npy", "--grey", "%d.png")
    for i in range(2):
        assert_shaded(load(f"{i}.png"), np.load(f"{i}.npy"), [-8, 31])


def test_shards_lists_and_resumed_runs_give_the_same_pictures():
    save_sequence()
    run(*FOLDERS, "--grey=whole/{name}.png")
    expected = files_in("whole")
    assert len(set(expected.values())) == 4

    for shard in range(2):
        run(*FOLDERS, "--grey=parts/{name}.png", f"--shard={shard}/2")
    Path("pairs.txt").write_text("".join(f"left/f{i}.png right/f{i}.png\n" for i in range(1, 5)))
    run("--list=pairs.txt", "--grey=listed/{name}.png")
    os.remove("whole/f4.png")
    (record,) = records(*FOLDERS, "--grey=whole/{name}.png", "--skip-existing")
    assert record["outputs"] == ["whole/f4.png"]
    assert files_in("parts") == files_in("listed") == files_in("whole") == expected


def test_a_blank_first_frame_does_not_set_the_scale():
    save_sequence(2)
    run(*FOLDERS, "--grey=plain/{name}.png")
    for folder in FOLDERS:
        save(f"{folder}f0.png", np.zeros((96, 160), np.uint8))
    run(*FOLDERS, "--grey=late/{name}.png")
    assert files_in("plain").items() < files_in("late").items()


def test_the_pictures_of_a_batch_need_names_of_their_own():
    save_sequence(2)
    assert "collide" in run(*FOLDERS, "--grey=g.png", status=2).stderr
    assert "{shard}" in run(*FOLDERS, "--grey=g.y4m", "--shard=0/2", status=2).stderr


@needs_tool("ffmpeg")
def test_ffmpeg_sees_the_video_as_the_pictures():
    save_sequence(2)
    run(*FOLDERS, "--no-fill", "--grey=g.y4m", "--grey=%d.png")
    decoded = run("-i", "g.y4m", "-f", "rawvideo", "-pix_fmt", "gray", "-", program="ffmpeg").stdout
    assert decoded == load("0.png").tobytes() + load("1.png").tobytes()
