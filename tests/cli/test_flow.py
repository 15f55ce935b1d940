"""The dense flow and its status, on scenes whose motion is known."""

import numpy as np
import pytest
from helpers import load, noise, read_csv, read_flo, records, run, save
from PIL import Image
from test_camera_motion import filmed, texture

MATCHED, HIDDEN, LEAVES, AMBIGUOUS = range(4)
HEIGHT, WIDTH, MARGIN = 240, 320, 64
Y, X = np.mgrid[:HEIGHT, :WIDTH]

either_detail = pytest.mark.parametrize("detail", ["--detail=fine", "--detail=coarse"])


def surface(seed=0, height=HEIGHT + 2 * MARGIN, width=WIDTH + 2 * MARGIN):
    """Detail at three scales."""
    grains = enumerate([0.8, 2, 5], 3 * seed)
    return sum(texture(grain, i, height, width) - 128 for i, grain in grains) * 0.6 + 128


def view(scene, dx=0, dy=0):
    return scene[MARGIN - dy :, MARGIN - dx :][:HEIGHT, :WIDTH].copy()


def box(left, top, width, height):
    return np.s_[top : top + height, left : left + width]


def estimate(frames, *options, deviation=1):
    """The flow and the status."""
    names = [
        save(name, frame) for name, frame in zip(["a.png", "b.png"], filmed(frames, deviation))
    ]
    run("motion", *names, "-o", "f.flo", "--status", "s.png", *options)
    flow, status = read_flo("f.flo"), load("s.png")
    assert np.abs(flow).max() < 1e9 and status.max() <= AMBIGUOUS
    return flow, status


def errors(flow, truth):
    return np.linalg.norm(flow - truth, axis=-1)


def projected(homography):
    """Frames in which that matrix takes A's points, from its centre, to B's; and the true flow."""

    def shift(dx, dy):
        return np.array([[1, 0, dx], [0, 1, dy], [0, 0, 1]])

    onward = shift(WIDTH / 2, HEIGHT / 2) @ homography @ shift(-WIDTH / 2, -HEIGHT / 2)
    back = shift(MARGIN, MARGIN) @ np.linalg.inv(onward)
    scene = surface()
    b = Image.fromarray(scene.astype(np.float32)).transform(
        (WIDTH, HEIGHT), Image.PERSPECTIVE, (back / back[2, 2]).flat[:8], Image.BICUBIC
    )
    centres = np.dstack([X + 0.5, Y + 0.5, np.ones(X.shape)])
    moved = centres @ onward.T
    return [view(scene), np.array(b)], moved[..., :2] / moved[..., 2:] - centres[..., :2]


def stays_inside(truth, by=0):
    """The pixels that land at least so far inside the frame."""
    x, y = X + truth[..., 0], Y + truth[..., 1]
    return (x >= by) & (y >= by) & (x < WIDTH - by) & (y < HEIGHT - by)


def with_object(where, dx, dy):
    """A still background, and an object that starts at (left, top, width, height)."""
    left, top, width, height = where
    a, b = view(surface()), view(surface())
    a[box(*where)] = b[box(left + dx, top + dy, width, height)] = surface(1, height, width)
    return [a, b]


@either_detail
def test_what_an_object_covers_is_hidden(detail):
    flow, status = estimate(with_object((80, 64, 96, 112), 24, 0), detail)
    inside, covered = box(88, 72, 80, 96), box(180, 72, 16, 96)
    around = np.ones(X.shape, bool)
    around[box(64, 48, 152, 144)] = False
    assert np.mean(status[covered] == HIDDEN) > 0.7
    assert np.mean(status[covered] != MATCHED) > 0.9
    for part, motion in (inside, (24, 0)), (around, (0, 0)):
        assert np.mean(status[part] == MATCHED) > 0.98
        assert np.mean(errors(flow[part], motion) < 0.5) > 0.98


@either_detail
@pytest.mark.parametrize("motion", [(20, -12), (-33, 9)])
def test_what_a_pan_pushes_out_leaves_the_frame(motion, detail):
    scene = surface()
    flow, status = estimate([view(scene), view(scene, *motion)], detail)
    truth = np.array(motion)
    assert np.mean(status[stays_inside(truth, 2)] == MATCHED) > 0.98
    assert np.mean(status[~stays_inside(truth, -2)] == LEAVES) > 0.95
    assert np.mean(errors(flow, truth) < 1) > 0.98


@either_detail
@pytest.mark.parametrize("motion", [(0, 0), (6, 0), (-11, 3)])
@pytest.mark.parametrize("deviation", [1, 3])
def test_a_noisy_sky_is_ambiguous_and_follows_the_camera(deviation, motion, detail):
    scene = surface()
    scene[: MARGIN + 110] = 190
    flow, status = estimate([view(scene), view(scene, *motion)], detail, deviation=deviation)
    sky, ground = np.s_[:90], np.s_[125:-8, 16:-16]
    assert np.mean(status[sky] == AMBIGUOUS) > 0.95
    assert np.mean(errors(flow[sky], motion) < 1) > 0.95
    assert np.mean(status[ground] == MATCHED) > 0.95


@either_detail
@pytest.mark.parametrize("motion", [(5, -3), (-21, 14)])
def test_the_black_around_a_cut_out_is_ambiguous_and_follows_the_camera(motion, detail):
    scene = np.zeros_like(surface())
    scene[box(MARGIN + 112, MARGIN + 72, 96, 96)] = surface(1, 96, 96)
    flow, status = estimate([view(scene), view(scene, *motion)], detail, deviation=0)
    (record,) = records("motion", "a.png", "b.png")
    camera = record["camera_motion"]["dx"], record["camera_motion"]["dy"]
    black = np.ones(X.shape, bool)
    black[box(96, 56, 128, 128)] = False
    assert camera == pytest.approx(motion, abs=0.1)
    assert np.mean(status[black] == AMBIGUOUS) > 0.98
    assert errors(flow[black], camera).max() < 1.5
    assert np.mean(status[box(120, 80, 80, 80)] == MATCHED) > 0.98


# The road is the plane under a car: the lower a point, the nearer it is and the more it grows.
ZOOM, ROAD = np.diag([1.2, 1.2, 1]), np.array([[1, 0, 0], [0, 1.12, 7.2], [0, -0.001, 0.88]])


@pytest.mark.parametrize(("detail", "most"), [("fine", 0.4), ("coarse", 0.6)])
@pytest.mark.parametrize("homography", [ZOOM, np.linalg.inv(ZOOM), ROAD], ids=["in", "out", "road"])
def test_a_picture_that_zooms(homography, detail, most):
    frames, truth = projected(homography)
    flow, status = estimate(frames, "--detail", detail)
    seen = stays_inside(truth, 2)
    assert errors(flow, truth)[seen].mean() < most
    assert np.mean(status[seen] == MATCHED) > 0.95


@either_detail
@pytest.mark.parametrize("motion", [(70, 0), (-45, 52), (30, -64)])
def test_a_small_fast_object(motion, detail):
    flow, _ = estimate(with_object((141, 101, 32, 32), *motion), detail)
    assert np.mean(errors(flow[box(141, 101, 32, 32)], motion) < 2) > 0.5
    assert np.mean(errors(flow, (0, 0)) < 1) > 0.95


@either_detail
@pytest.mark.parametrize(("gain", "offset"), [(1, 3), (1, 30), (0.6, 0), (1.3, -40)])
def test_exposure_does_not_move_the_flow(gain, offset, detail):
    (a, b), truth = projected(np.array([[1.02, 0.01, 5], [-0.01, 1.02, -3], [0, 0, 1]]))
    steady, _ = estimate([a, b], detail)
    flow, status = estimate([a, b * gain + offset], detail)
    seen = stays_inside(truth, 2)
    assert errors(flow, steady)[seen].mean() < 0.15
    assert np.mean(status[seen] == MATCHED) > 0.98


def test_coarse_is_another_flow_of_the_same_size_and_units():
    frames, truth = projected(np.array([[1.03, 0, 9.4], [0, 1.03, -5.3], [0, 0, 1]]))
    odd = np.s_[:-1, :-3]
    frames = [frame[odd] for frame in frames]
    fine, _ = estimate(frames)
    coarse, status = estimate(frames, "--detail=coarse")
    assert coarse.shape == (HEIGHT - 1, WIDTH - 3, 2) and status.shape == coarse.shape[:2]
    assert errors(coarse, truth[odd])[stays_inside(truth, 4)[odd]].mean() < 0.2
    assert not np.array_equal(coarse, fine)
    assert records("motion", "a.png", "b.png")[0]["detail"] == "fine"
    assert records("motion", "a.png", "b.png", "--detail=coarse")[0]["detail"] == "coarse"


@pytest.mark.parametrize("options", [[], ["--search=full"], ["--raw"]])
def test_detail_changes_neither_the_blocks_nor_a_raw_flow(options):
    frames = filmed(projected(ROAD)[0], 1)
    names = save("a.png", frames[0]), save("b.png", frames[1])
    for detail in "fine", "coarse":
        outputs = "-o", f"{detail}.csv", "-o", f"{detail}.flo"
        run("motion", *names, *outputs, "--detail", detail, *options)
    assert np.array_equal(read_csv("fine.csv"), read_csv("coarse.csv"))
    assert np.array_equal(read_flo("fine.flo"), read_flo("coarse.flo")) == ("--raw" in options)


@either_detail
@pytest.mark.parametrize("radius", [0, 1, 7, 13])
@pytest.mark.parametrize("related", [True, False])
def test_the_flow_stays_within_the_radius(related, radius, detail):
    frames = projected(ROAD)[0] if related else [noise(90, 130, seed) for seed in (1, 2)]
    flow, _ = estimate(frames, detail, "--radius", radius, "--backward", "back.flo")
    assert max(np.abs(flow).max(), np.abs(read_flo("back.flo")).max()) == radius
