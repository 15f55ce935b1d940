"""TIFFs of floats: one scale for both images, and no data masked."""

import numpy as np
import pytest
from helpers import files_in, load, noise_pair, pan, read_csv, read_flo, read_pfm, run, save
from image_files import needs_tiff, specimens, write

pytestmark = needs_tiff
MASKED = 5
HOLE = np.s_[16:32, 32:64]
RIG = ["--focal", 100, "--baseline", 0.1]


def raster(name, values, tags=None):
    return write(name, specimens.tiff(values[..., None], 32, tags=tags))


def views(gain=1e-3, offset=-0.1):
    return [view * gain + offset for view in noise_pair(64, 128, 5)]


def match(left, right, *options, tags=None):
    """The disparity and the status."""
    names = raster("l.tif", left, tags), raster("r.tif", right, tags)
    run(*names, "-o", "d.pfm", "--status", "s.png", *options)
    return read_pfm("d.pfm"), load("s.png")


def scaled(left, right):
    match(left, right, *RIG, "--rectified-left", "l.npy", "--rectified-right", "r.npy")
    return np.load("l.npy").astype(int), np.load("r.npy").astype(int)


@pytest.mark.parametrize(("gain", "offset"), [(1e-20, 0), (0.01, 280), (1e20, -1e22)])
def test_the_unit_does_not_matter(gain, offset):
    disparity, _ = match(*views(gain, offset), "--prefilter", "none")
    assert np.mean(abs(disparity - 5) < 0.5) > 0.95


@pytest.mark.parametrize(("gap", "tags"), [(np.nan, {}), (np.inf, {}), (-9999, {42113: "-9999"})])
def test_no_data_is_masked_in_both_views(gap, tags):
    left, right = views()
    left[HOLE] = left[:2] = left[50] = right[40:48, 20:60] = gap
    disparity, status = match(left, right, "--verify", tags=tags)
    gaps = np.isnan(left) | (left == gap)
    assert np.array_equal(status == MASKED, gaps) and np.array_equal(np.isinf(disparity), gaps)
    assert not (status[42:46, 30:60] == 0).any()
    assert np.mean(abs(disparity[~gaps] - 5) < 0.5) > 0.95


def test_gaps_add_to_the_users_mask():
    left, right = views()
    left[HOLE] = np.nan
    mask = np.ones(left.shape, "u1")
    mask[:, 100:] = 0
    _, status = match(left, right, "--mask", save("mask.png", mask))
    assert np.array_equal(status == MASKED, np.isnan(left) | (mask == 0))


def test_equal_values_stay_equal_whatever_else_a_view_holds():
    left, _ = views()
    right = left.copy()
    right[HOLE] *= 3
    first, second = scaled(left, right)
    assert np.array_equal(first[left == right], second[left == right])
    assert np.ptp(first) > 65535 // 4


def test_outliers_and_an_undeclared_fill_leave_the_scene_its_levels():
    left, right = views()
    left[:, :40] = right[:, :35] = -9999
    left[3, 50:60] = 10.0 ** np.arange(3, 13)
    first, _ = scaled(left, right)
    assert np.ptp(first[4:, 40:]) > 65535 // 3
    assert (first[3, 50:60] >= 65534).all() and not first[:, :40].any()


@pytest.mark.parametrize("value", [np.nan, 0.5])
def test_a_raster_that_shows_nothing(value):
    _, status = match(*[np.full((32, 48), value)] * 2)
    assert (status == MASKED).all() if np.isnan(value) else status.all()


def test_floats_do_not_pair_with_integers():
    names = raster("l.tif", views()[0]), save("r.png", noise_pair(64, 128, 5)[1])
    assert "floats and the other integers" in run(*names, "--json", status=1).stderr


def test_bench_refuses_floats():
    name = raster("l.tif", views()[0])
    assert "floats" in run("bench", name, name, status=1).stderr


def test_motion_is_unknown_without_data_and_is_not_held_back_by_gaps():
    frames = [frame / 255 + 20 for frame in pan(2, 64, 128)]
    gaps = np.random.default_rng(1).random(frames[0].shape) < 0.05
    gaps[HOLE] = True
    names = [raster(f"{i}.tif", np.where(gaps, np.nan, frame)) for i, frame in enumerate(frames)]
    run("motion", *names, "-o", "f.flo", "-o", "v.csv", "--preview", "p.png", "--verify")
    flow, blocks = read_flo("f.flo"), read_csv("v.csv")
    assert np.array_equal(flow[..., 0] > 1e9, gaps)
    assert np.mean(abs(flow[~gaps] - (2, -1)).max(axis=1) < 0.5) > 0.9
    assert len(blocks) == 4 * 8 - 2 and not ((blocks["y"] == 16) & (blocks["x"] == 32)).any()
    assert np.mean(np.hypot(blocks["dx"] - 2, blocks["dy"] + 1) < 0.5) > 0.9


def test_a_pair_does_not_depend_on_threads_shards_or_other_frames():
    frames = [frame * (1 + i / 10) for i, frame in enumerate(pan(6))]
    frames[2][HOLE] = np.nan
    write("stack.tif", specimens.tiff_stack(frames))

    def outputs(folder):
        return ["-o", f"{folder}/%d.flo", "--predicted", f"{folder}/%d.npy"]

    run("motion", "stack.tif", *outputs("one"), "-j", 1)
    for shard in range(3):
        run("motion", "stack.tif", *outputs("shards"), "-j", 4, "--shard", f"{shard}/3")
    assert files_in("shards") == files_in("one") and len(files_in("one")) == 10
    run("motion", raster("a.tif", frames[3]), raster("b.tif", frames[4]), *outputs("alone"))
    assert files_in("alone")["0.npy"] == files_in("one")["3.npy"]
