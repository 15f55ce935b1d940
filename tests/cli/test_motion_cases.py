"""Motion between two frames, on inputs whose answer is known."""

import numpy as np
import pytest
from helpers import load, noise, read_csv, read_flo, real_data, records, run, save
from PIL import Image

SEARCHES = ["fast", "full"]


def estimate(a, b, *options):
    """The JSON record, the CSV's columns and the dense flow."""
    frames = save("a.png", a), save("b.png", b)
    (record,) = records("motion", *frames, "-o", "v.csv", "-o", "v.flo", *options)
    return record, read_csv("v.csv"), read_flo("v.flo")


def clouds(height, width, seed=0):
    """Detail at several scales, from 30 to 220."""
    layers = (
        Image.fromarray(noise(height // size + 2, width // size + 2, seed + size))
        for size in (2, 5, 13, 40)
    )
    mean = np.mean([np.array(x.resize((width, height), Image.BICUBIC)) for x in layers], axis=0)
    return np.interp(mean, (mean.min(), mean.max()), (30, 220)).round().astype(np.uint8)


def panned(height, width, dx, dy):
    margin = max(abs(dx), abs(dy))
    scene = clouds(height + 2 * margin, width + 2 * margin)
    return [scene[margin - y :][:height, margin - x :][:, :width] for x, y in ((0, 0), (dx, dy))]


def with_square(background, left, top, side=48):
    frame = background.copy()
    frame[top : top + side, left : left + side] = noise(side, side, 9)
    return frame


def blocks_within(table, left, top, right, bottom):
    x, y = table["x"], table["y"]
    inside = (x >= left) & (y >= top) & (x + table["w"] <= right) & (y + table["h"] <= bottom)
    assert inside.any()
    return table[inside]


def vectors(table):
    return set(zip(table["dx"], table["dy"]))


@pytest.mark.parametrize("search", SEARCHES)
def test_a_moving_square(search):
    background = clouds(128, 160)
    frames = with_square(background, 48, 32), with_square(background, 51, 30)
    record, table, flow = estimate(*frames, "--search", search)
    assert vectors(blocks_within(table, 48, 32, 96, 80)) == {(3, -2)}
    assert vectors(blocks_within(table, 0, 96, 160, 128)) == {(0, 0)}
    assert np.abs(flow[34:78, 50:94] - (3, -2)).max() < 0.25
    # The left and bottom edges hide nothing, so the flow is sharp there.
    assert np.abs(flow[36:76, :45]).max() < 0.25
    assert np.abs(flow[83:, 52:92]).max() < 0.25
    assert record["global_motion"] == [0, 0]


def test_a_plain_square_on_a_plain_ground():
    a, b = np.full((2, 96, 96), 20, np.uint8)
    a[24:56, 24:56] = b[22:54, 27:59] = 230
    record, table, flow = estimate(a, b)
    assert vectors(blocks_within(table, 16, 16, 64, 64)) == {(3, -2)}
    assert np.abs(np.median(flow[24:56, 24:56], axis=(0, 1)) - (3, -2)).max() < 0.25
    assert not record["scene_cut"]


def test_ffmpeg_style_points_back_from_the_later_frame():
    background = clouds(128, 160)
    save("a.png", with_square(background, 48, 32))
    save("b.png", with_square(background, 51, 30))
    run("motion", "a.png", "b.png", "--csv-style", "ffmpeg", "-o", "v.csv")
    table = read_csv("v.csv")
    (row,) = table[(table["dstx"] == 72) & (table["dsty"] == 56)]
    assert (row["motion_x"] / row["motion_scale"], row["motion_y"] / row["motion_scale"]) == (-3, 2)
    assert (row["srcx"], row["srcy"]) == (72 - 3, 56 + 2)


@pytest.mark.parametrize(("height", "width"), [(120, 160), (360, 640)])
def test_a_pan_of_40_pixels_needs_no_options(height, width):
    record, table, flow = estimate(*panned(height, width, 40, 0))
    assert vectors(blocks_within(table, 0, 0, width - 40, height)) == {(40, 0)}
    assert np.abs(flow[:, : width - 40] - (40, 0)).max() < 0.5
    assert record["global_motion"] == [40, 0]
    assert not record["scene_cut"]


@pytest.mark.parametrize(("gain", "offset"), [(1, 30), (0.6, 0), (1.2, -25)])
def test_a_change_of_exposure(gain, offset):
    a, b = panned(160, 240, -7, 4)
    record, table, flow = estimate(a, (b * float(gain) + offset).round().astype(np.uint8))
    assert vectors(blocks_within(table, 7, 0, 240, 156)) == {(-7, 4)}
    assert np.abs(flow[:156, 7:] - (-7, 4)).mean() < 0.05
    assert not record["scene_cut"]


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize("steps", [2, 4, 8])
def test_fractions_of_a_pixel(search, steps):
    scene = np.array(Image.fromarray(clouds(100, 130)).resize((1040, 800), Image.BICUBIC))
    eighths = 8 + 8 // steps
    a, b = (
        scene[:768, left : left + 1024].reshape(96, 8, 128, 8).mean((1, 3)).round().astype(np.uint8)
        for left in (eighths, 0)
    )
    record, _, flow = estimate(a, b, "--search", search, "--subpixel", steps)
    assert record["global_motion"] == [eighths / 8, 0]
    assert np.abs(flow - (eighths / 8, 0)).mean() < 0.06


@pytest.mark.parametrize("search", SEARCHES)
@pytest.mark.parametrize(
    ("width", "height", "block"), [(1, 1, 16), (10, 10, 16), (1000, 3, 16), (154, 86, 32)]
)
def test_vectors_cover_every_pixel(search, width, height, block):
    frames = noise(height, width), noise(height, width, 1)
    _, table, flow = estimate(*frames, "--search", search, "--block", block, "--verify")
    covered = np.zeros((height, width), int)
    for x, y, w, h in zip(*(table[name].astype(int) for name in "xywh")):
        covered[y : y + h, x : x + w] += 1
    assert (covered == 1).all()
    assert (table["w"] * table["h"]).sum() == width * height
    assert flow.shape == (height, width, 2)
    assert np.isfinite(flow).all()


@pytest.mark.parametrize(("cost", "power"), [("sad", 1), ("ssd", 2)])
def test_the_raw_search_is_the_stated_minimum(cost, power):
    a, b = noise(21, 38) // 128 * 255, noise(21, 38, 1) // 128 * 255
    options = "--raw", "--search=full", "--prefilter=none", "--block=8", "--radius=5"
    _, table, flow = estimate(a, b, *options, "--cost", cost)
    padded = np.pad(b.astype(int), 5, "edge")
    for x, y, w, h, *found in zip(*(table[n].astype(int) for n in [*"xywh", "cost", "dy", "dx"])):
        block = a[y : y + h, x : x + w]
        least, _, dy, dx = min(
            (
                (np.abs(block - padded[y + dy + 5 :, x + dx + 5 :][:h, :w]) ** power).sum(),
                abs(dx) + abs(dy),
                dy,
                dx,
            )
            for dy in range(-5, 6)
            for dx in range(-5, 6)
        )
        assert found == [least, dy, dx]
        assert (flow[y : y + h, x : x + w] == (dx, dy)).all()


@pytest.mark.parametrize("search", SEARCHES)
def test_no_vector_exceeds_the_radius(search):
    _, table, flow = estimate(*panned(64, 96, 9, -9), "--search", search, "--radius", 3)
    assert max(np.abs(values).max() for values in (table["dx"], table["dy"], flow)) == 3


@pytest.mark.parametrize("search", SEARCHES)
def test_an_object_in_one_frame_leaves_the_background_still(search):
    background = clouds(128, 160)
    record, table, flow = estimate(with_square(background, 96, 64), background, "--search", search)
    assert vectors(blocks_within(table, 0, 0, 96, 128)) == {(0, 0)}
    assert np.abs(flow[:, :80]).max() < 0.25
    assert record["global_motion"] == [0, 0]
    assert not record["scene_cut"]


@pytest.mark.parametrize("search", SEARCHES)
def test_a_cut(search):
    record, _, _ = estimate(noise(128, 160), clouds(128, 160), "--search", search)
    assert record["scene_cut"]


def test_the_predicted_frame_has_the_reported_psnr():
    a, b = panned(70, 100, 5, 2)
    record, _, _ = estimate(a, b, "--predicted", "p.png")
    error = load("p.png").astype(float) - a
    assert not error[:64, :80].any()
    assert record["psnr"] == pytest.approx(10 * np.log10(255**2 / np.mean(error**2)), abs=0.01)


def test_frames_of_different_sizes():
    save("a.png", noise(20, 30))
    save("b.png", noise(21, 30))
    message = run("motion", "a.png", "b.png", "-o", "v.csv", status=1).stderr
    assert "30x20" in message
    assert "30x21" in message


def flow_error(folder):
    run("motion", folder / "a.png", folder / "b.png", "-o", "v.flo")
    (scores,) = records("eval", "v.flo", next(folder.glob("truth.*")))
    return scores["mean_error"]


def test_accuracy_on_middlebury():
    assert np.mean([flow_error(scene) for scene in real_data("flow/middlebury").iterdir()]) <= 0.26


@pytest.mark.parametrize(("scene", "dis_medium"), [("sintel-alley", 0.293), ("kitti", 23.7)])
def test_accuracy_on_large_motion(scene, dis_medium):
    assert flow_error(real_data(f"flow/large/{scene}")) < dis_medium
