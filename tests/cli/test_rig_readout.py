"""ROS's roi and binning: the images are part of the sensor, or coarser than it."""

from dataclasses import replace

import numpy as np
import pytest
import rigs
from helpers import save
from rig_runs import DISTANCE, VIEWS, depth_of, figures_of, refusal_of, shoot

SIZE = (640, 240)
IDEAL = rigs.Rig(*[[rigs.camera_matrix(500, 500, 320, 120)] * 2] * 2, baseline=0.1, size=SIZE)
RAW = replace(
    rigs.raw_rig(),
    matrices=[rigs.camera_matrix(502, 500, 314, 124), rigs.camera_matrix(494, 496, 328, 114)],
    views=IDEAL.views,
    baseline=0.1,
    size=SIZE,
)
# It has the sensor's proportions, so that only the file can tell it from a resize.
MIDDLE, WHOLE = (160, 60, 320, 120), (0, 0, 0, 0)


def read_out(rig, rois, binning=(1, 1)):
    """Saves what the cameras deliver, and gives their files."""
    for side, (x, y, width, height) in enumerate(rois):
        crop = rigs.photograph(rig, side, DISTANCE)[y:, x:][: height or None, : width or None]
        bins = crop.reshape(len(crop) // binning[1], binning[1], -1, binning[0])
        save(VIEWS[side], bins.mean((1, 3)).round().astype(np.uint8))
    return rigs.ros_echo(rig, rois, binning)


@pytest.mark.parametrize("rig", [IDEAL, RAW], ids=["rectified", "raw"])
@pytest.mark.parametrize(
    ("rois", "binning"),
    [
        ([MIDDLE, MIDDLE], (1, 1)),
        ([(40, 10, 400, 160), (30, 18, 400, 160)], (1, 1)),
        ([(200, 40, 440, 200)] * 2, (2, 2)),
        ([WHOLE, WHOLE], (2, 2)),
        ([WHOLE, WHOLE], (1, 2)),
    ],
)
def test_the_wall_keeps_its_distance(rig, rois, binning):
    texts = read_out(rig, rois, binning)
    depth = depth_of(texts, "--align=off")
    assert np.mean(np.abs(depth / DISTANCE - 1) < 0.02) > 0.7
    figures = figures_of(texts)
    assert figures["focal"] == 500 / binning[0]
    assert figures["cx"] == (320 - rois[0][0] + 0.5) / binning[0] - 0.5
    assert "roi and binning were applied" in figures["note"]


def test_both_cameras_in_one_file():
    texts = read_out(IDEAL, [MIDDLE, (150, 60, 320, 120)])
    messages = [text.split("---")[0] for text in texts]
    figures = figures_of([rigs.under("left", messages[0]) + rigs.under("right", messages[1])])
    assert (figures["focal"], figures["cx"], figures["doffs"]) == (500, 160, 10)


def test_a_crop_may_be_resized():
    shoot(replace(IDEAL, size=(160, 60)))
    assert figures_of(rigs.ros_echo(IDEAL, [MIDDLE] * 2))["focal"] == 250


def test_images_of_the_full_sensor_are_not_taken_for_an_enlarged_crop():
    shoot(IDEAL)
    figures = figures_of(rigs.ros_echo(IDEAL, [MIDDLE] * 2))
    assert (figures["focal"], figures["cx"]) == (500, 320)
    assert "roi and binning were ignored" in figures["note"]


def test_opencvs_valid_region_is_no_crop():
    shoot(IDEAL)
    valid = "roi:\n  x: 8\n  y: 4\n  width: 320\n  height: 120\n"
    assert figures_of([text + valid for text in rigs.ros(IDEAL)]) == figures_of(rigs.ros(IDEAL))


@pytest.mark.parametrize(
    ("rois", "binning", "message"),
    [
        ([(400, 60, 320, 120)] * 2, (0, 0), "320x120 at 400,60, reaches outside"),
        ([MIDDLE, WHOLE], (0, 0), "the cameras differ in the size of their roi"),
        ([(0, 0, 320, 0)] * 2, (0, 0), "roi.width needs the roi's other side"),
        ([(-8, 0, 320, 120)] * 2, (0, 0), "roi.x_offset holds -8"),
        ([MIDDLE] * 2, (1.5, 1), "binning_x holds 1.5"),
        ([MIDDLE] * 2, (1, 121), "binning_y is 121"),
        ([(0, 0, 200, 200)] * 2, (0, 0), "the image is 320x120, but calib0 is for 200x200"),
    ],
)
def test_a_fault_is_named(rois, binning, message):
    shoot(rigs.rectified_rig())
    assert message in refusal_of(rigs.ros_echo(IDEAL, rois, binning))
