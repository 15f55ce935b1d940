"""The fast search's block vectors: fast movers, changes of exposure and stuck pixels."""

import numpy as np
import pytest
from helpers import noise, read_csv, records, save
from test_gpu import real_gpu, stand_in
from test_motion_cases import blocks_within, clouds, panned, vectors


def search(a, b, *options, env=None):
    """The CSV's columns."""
    records("motion", save("a.png", a), save("b.png", b), "-o", "v.csv", *options, env=env)
    return read_csv("v.csv")


def noisy(frame, sigma, seed):
    grain = np.random.default_rng(seed).normal(0, sigma, frame.shape)
    return (frame + grain).round().clip(0, 255).astype(np.uint8)


def exposed(frame, gain, offset):
    return (frame * np.float64(gain) + offset).round().clip(0, 255).astype(np.uint8)


def share_moved(before, after):
    return np.mean(np.hypot(before["dx"] - after["dx"], before["dy"] - after["dy"]) > 2)


def with_mover(thing, left, top, dx, dy, pan=(0, 0)):
    a, b = (frame.copy() for frame in panned(400, 720, *pan))
    side = len(thing)
    a[top : top + side, left : left + side] = thing
    b[top + dy : top + dy + side, left + dx : left + dx + side] = thing
    return noisy(a, 1, 1), noisy(b, 1, 2)


def long_vectors(table):
    return table[np.hypot(table["dx"], table["dy"]) > 100]


@pytest.mark.parametrize("pan", [(0, 0), (21, -9)])
@pytest.mark.parametrize("paint", [clouds, noise])
@pytest.mark.parametrize(
    ("side", "block", "dx", "dy"),
    [(32, 16, 450, 30), (32, 8, -198, 121), (64, 32, 301, -90), (128, 16, 170, 102)],
)
def test_a_fast_mover_is_found(side, block, dx, dy, paint, pan):
    left, top = 219, 137
    frames = with_mover(paint(side, side, 5), left, top, dx, dy, pan)
    table = search(*frames, "--block", block, "--radius", 480, "--subpixel", 1)
    assert vectors(blocks_within(table, left, top, left + side, top + side)) == {(dx, dy)}
    far = long_vectors(table)
    assert far["x"].min() > left - block
    assert far["x"].max() < left + side


@pytest.mark.parametrize("options", ["--cost=ssd", "--prefilter=sobel", "--prefilter=texture"])
def test_a_mover_is_found_in_changed_light_with_any_cost(options):
    a, b = with_mover(clouds(48, 48, 5), 400, 96, -160, 150)
    table = search(a, exposed(b, 0.85, 0), options, "--subpixel", 1)
    assert vectors(blocks_within(table, 400, 96, 448, 144)) == {(-160, 150)}


@pytest.mark.parametrize(("radius", "longest"), [(200, 200), (190, 0)])
def test_a_mover_is_sought_up_to_the_radius(radius, longest):
    table = search(*with_mover(noise(32, 32), 208, 144, 200, -144), "--radius", radius)
    assert long_vectors(table)["dx"].max(initial=0) == longest


def test_an_object_that_is_replaced_by_another_has_not_moved():
    a, b = (frame.copy() for frame in panned(400, 720, 0, 0))
    a[100:164, 200:264] = clouds(64, 64, 5)
    b[200:264, 350:414] = clouds(64, 64, 6)
    assert not len(long_vectors(search(noisy(a, 1, 1), noisy(b, 1, 2))))


def test_an_object_with_two_copies_has_no_far_vector():
    thing = noise(32, 32)
    a, b = with_mover(thing, 208, 144, 160, 0)
    b[304:336, 48:80] = noisy(thing, 1, 3)
    assert not len(long_vectors(search(a, b)))


def test_heavy_noise_gives_no_far_vector():
    a, b = panned(400, 720, 3, 2)
    assert not len(long_vectors(search(noisy(a, 20, 1), noisy(b, 20, 2))))


def gentle_slopes():
    """A pan over shading so smooth that a change of brightness looks like motion."""
    y, x = np.mgrid[:272, :480]
    scene = 110 + 60 * np.sin(x / 50) * np.cos(y / 70) + (clouds(272, 480) - 125.0) / 8
    return [scene[dy:, dx:][:256, :464].round().astype(np.uint8) for dx, dy in ((5, 3), (0, 0))]


@pytest.mark.parametrize(
    ("gain", "offset"),
    [(1, 1), (1, 3), (1, -3), (1, 10), (1, -30), (1.04, 0), (0.8, 0), (1.2, -20)],
)
def test_vectors_hold_when_the_exposure_changes(gain, offset):
    a, b = gentle_slopes()
    assert share_moved(search(a, b), search(a, exposed(b, gain, offset))) <= 0.02


def test_vectors_hold_when_the_light_changes_unevenly():
    a, b = gentle_slopes()
    lit = exposed(b, 1, np.linspace(-30, 30, b.shape[1]))
    assert share_moved(search(a, b), search(a, lit)) <= 0.1


def test_the_cost_is_the_plain_sum_in_changed_light():
    a, b = panned(96, 160, -7, 4)
    table = blocks_within(search(a, b + 9, "--verify"), 7, 0, 160, 92)
    assert vectors(table) == {(-7, 4)}
    assert set(table["cost"]) == {9 * 256}


def deep_frames(gain, floor):
    return [frame.astype(np.uint16) * gain + floor for frame in panned(128, 160, 5, -2)]


@pytest.mark.parametrize("method", ["fast", "full"])
@pytest.mark.parametrize("count", [1, 50])
@pytest.mark.parametrize(
    ("gain", "floor", "stuck"),
    [(1, 2000, [65535]), (1, 30000, [0]), (2, 9000, [0, 65535]), (4, 0, [4095]), (64, 0, [65535])],
)
def test_stuck_pixels_do_not_change_the_narrowing(gain, floor, stuck, count, method):
    a, b = deep_frames(gain, floor)
    clean = search(a, b, "--search", method)
    random = np.random.default_rng(count)
    where = random.integers(0, 32, count), random.integers(0, 160, count)
    a[where] = b[where] = random.choice(stuck, count)
    spoilt = search(a, b, "--search", method, "--verify")
    assert share_moved(clean, spoilt) == 0
    below = clean["y"] >= 48
    assert (spoilt[below] == clean[below]).all()


def test_a_flickering_cluster_and_a_glitch_in_one_frame_are_stuck_pixels():
    a, b = deep_frames(1, 2000)
    clean = search(a, b)
    a[8:10, 8:10], b[8:10, 8:10], b[3, 90] = 50000, 51000, 65535
    below = clean["y"] >= 48
    assert (search(a, b, "--verify")[below] == clean[below]).all()


@pytest.mark.parametrize(("stars", "dx"), [(1, 3), (30, 3), (600, 3), (600, 0)])
def test_stars_on_a_dark_sky_are_no_stuck_pixels(stars, dx):
    a, b = (noise(128, 160, seed).astype(np.uint16) for seed in (1, 2))
    random = np.random.default_rng(stars)
    y, x = random.integers(0, 128, stars), 2 * random.integers(0, 76, stars)
    a[y, x] = b[y, x + dx] = random.integers(33000, 65536, stars)
    narrowed = search(*((frame >> 8).astype(np.uint8) for frame in (a, b)))
    assert (search(a, b, "--verify") == narrowed).all()


@pytest.mark.parametrize("driver", [stand_in, real_gpu])
def test_the_gpu_agrees_on_movers_exposure_and_stuck_pixels(driver):
    env = driver()
    a, b = with_mover(noise(48, 48), 40, 32, 150, 64, pan=(2, 1))
    a, b = (frame[:176, :272].astype(np.uint16) + 2000 for frame in (a, exposed(b, 0.9, 3)))
    a[5, 7] = b[5, 7] = 65535
    cpu, gpu = (search(a, b, "--radius=200", "--backend", x, env=env) for x in ("cpu", "cuda"))
    assert vectors(blocks_within(cpu, 40, 32, 88, 80)) == {(150, 64)}
    assert (gpu == cpu).all()
