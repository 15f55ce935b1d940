"""A calibration that does not fit its images gives wrong depths, and must not do so in silence."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import rigs
from helpers import real_data, records, run, save
from rig_runs import VIEWS, inputs

DISTANCE = 2.0
SIZE = {"image_width": 480, "image_height": 300}
RIG = rigs.Rig(
    [rigs.camera_matrix(402, 400, 237, 153), rigs.camera_matrix(396, 397, 246, 146)],
    [rigs.camera_matrix(380, 380, 240, 150)] * 2,
    [rigs.rotation([0.004, -0.006, 0.005]), rigs.rotation([-0.004, 0.007, -0.004])],
    [[-0.2, 0.06, 0.001, -0.001, 0], [-0.19, 0.05, -0.001, 0.001, 0]],
    baseline=0.12,
    size=tuple(SIZE.values()),
)
IDEAL = rigs.Rig(RIG.views, RIG.views, baseline=RIG.baseline, size=RIG.size)


def scaled(rig, factor):
    """The same cameras, with `factor` times as many pixels each way."""
    scale = rigs.camera_matrix(factor, factor, (factor - 1) / 2, (factor - 1) / 2)
    return replace(
        rig,
        matrices=[scale @ matrix for matrix in rig.matrices],
        views=[scale @ view for view in rig.views],
        size=tuple(round(factor * side) for side in rig.size),
    )


CAMERAS = {"raw": RIG, "rectified": IDEAL, "resized": scaled(RIG, 0.8)}


@cache
def pictures(cameras):
    return [rigs.photograph(CAMERAS[cameras], side, DISTANCE) for side in (0, 1)]


def calibration(rig=RIG, size=SIZE, **changes):
    return [rigs.storage(size | rigs.intrinsics(rig) | rigs.extrinsics(rig) | changes)]


# The pictures, their calibration, and the words that name the cause.
MISTAKES = {
    "transposed": ("raw", calibration(R=RIG.rotation.T), "R is transposed"),
    "binned": ("raw", calibration(scaled(RIG, 0.5)), "binned"),
    "rectified": ("rectified", calibration(), "rectified already"),
    "resized": ("resized", calibration(size={}), "resized"),
}


def warnings_of(views, texts, *options):
    for name, view in zip(VIEWS, views):
        save(name, view)
    (record,) = records(*inputs(texts), "--depth=z.npy", *options)
    return dict(zip(record["warning_codes"], record["warnings"]))


def lowered(views, rows):
    return [views[0], np.roll(views[1], rows, 0)]


@pytest.mark.parametrize("align", ["auto", "off"])
def test_the_right_calibration_gets_no_warning(align):
    assert warnings_of(pictures("raw"), calibration(), f"--align={align}") == {}
    assert np.nanmedian(np.load("z.npy")) == pytest.approx(DISTANCE, rel=0.01)


@pytest.mark.parametrize("option", ["--align=auto", "--align=off", "--view=right"])
@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_named(mistake, option):
    cameras, texts, cause = MISTAKES[mistake]
    warnings = warnings_of(pictures(cameras), texts, option)
    assert cause in warnings["calibration"]
    assert "--calib" not in str(warnings)


@pytest.mark.parametrize("align", ["auto", "off"])
@pytest.mark.parametrize(("rows", "warned"), [(1, False), (-1, False), (3, True), (-3, True)])
def test_a_row_or_two_are_let_pass(rows, warned, align):
    views = lowered(pictures("rectified"), rows)
    warnings = warnings_of(views, rigs.middlebury(IDEAL), f"--align={align}")
    assert list(warnings) == ["calibration"] * warned
    assert not warned or "is for rectified images" in warnings["calibration"]


def test_without_a_rig_a_few_rows_are_no_warning():
    views = lowered(pictures("rectified"), 4)
    assert "--focal" in warnings_of(views, [], "--focal=380", "--baseline=0.12")["calibration"]
    assert records(*VIEWS)[0]["warnings"] == []


def test_rows_too_far_apart_get_advice_that_can_be_followed():
    warnings = warnings_of(lowered(pictures("rectified"), 40), rigs.middlebury(IDEAL))
    assert list(warnings) == ["not-rectified", "calibration"]
    assert "--calib" not in str(warnings)
    assert "--calib" in records(*VIEWS)[0]["warnings"][0]


def test_views_with_nothing_in_common_may_be_the_calibrations_fault():
    views = [np.random.default_rng(seed).integers(0, 256, (100, 160), np.uint8) for seed in (1, 2)]
    warnings = warnings_of([view.repeat(3, 0).repeat(3, 1) for view in views], calibration())
    assert list(warnings) == ["unrelated", "calibration"]
    assert "rectified pair" not in warnings["unrelated"]


def test_a_batch_says_it_once_even_if_the_first_pair_shows_nothing():
    for folder, view in zip(["left", "right"], pictures("raw")):
        for number, frame in enumerate([np.zeros_like(view), view, view]):
            save(f"{folder}/{number}.png", frame)
    batch = inputs(MISTAKES["transposed"][1], views=["left", "right"])
    lines = run(*batch, "--depth=%d.npy").stderr.splitlines()
    (line,) = (line for line in lines if "transposed" in line)
    assert "left/1.png" in line
    assert ["calibration" in r["warning_codes"] for r in records(*batch)] == [False, True, True]


@pytest.mark.parametrize("align", ["auto", "off"])
@pytest.mark.parametrize(
    ("folder", "names"),
    [
        ("rigs/euroc", "cam0.yaml cam1.yaml"),
        ("rigs/euroc", "intrinsics.yml extrinsics.yml"),
        ("rigs/euroc", "ros-left.yaml ros-right.yaml"),
        ("rigs/euroc", "stereo.xml"),
        ("rigs/fisheye", "left.yaml right.yaml"),
        ("stereo/kitti/000001", "../../../rigs/kitti/calib_cam_to_cam.txt"),
        ("stereo/middlebury/Playtable", "calib.txt"),
    ],
)
def test_real_rigs_get_no_warning(folder, names, align):
    texts = [real_data(f"{folder}/{name}").read_text() for name in names.split()]
    views = [real_data(f"{folder}/{name}") for name in VIEWS]
    assert records(*inputs(texts, views), f"--align={align}")[0]["warnings"] == []
