"""From a rig's files and pictures to metres."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import rigs
from helpers import real_data, records, save
from rig_runs import (
    DISTANCE,
    VIEWS,
    cloud_of,
    depth_of,
    figures_of,
    inputs,
    pixels_of,
    refusal_of,
    shoot,
)

# At this distance the wall's disparity is 160 - 131.111 pixels.
RECTIFIED, NEAR = rigs.rectified_rig(), 0.5
RAW = rigs.raw_rig()
OUTPUTS = ("--rectified-left", "l.png", "--rectified-right", "r.png")


def assert_wall(depth, distance):
    assert np.mean(np.abs(depth / distance - 1) < 0.02) > 0.7
    assert np.nanmedian(depth) == pytest.approx(distance, rel=0.004)


@pytest.mark.parametrize("form", rigs.FORMS)
def test_the_offset_between_principal_points_counts_once(form):
    shoot(RECTIFIED, NEAR)
    assert_wall(depth_of(form(RECTIFIED)), NEAR)
    figures = figures_of(form(RECTIFIED))
    assert [figures[key] for key in ("focal", "baseline", "doffs")] == [400, 0.2, 131.111]
    assert not figures["rectifies"]


def test_a_rig_without_a_file():
    shoot(RECTIFIED, NEAR)
    assert_wall(depth_of([], "--focal=400", "--baseline=0.2", "--doffs=131.111"), NEAR)


@pytest.mark.parametrize(
    ("form", "model"),
    [
        *((form, "plumb_bob") for form in (*rigs.RAW_FORMS, rigs.kitti_raw)),
        *((form, "equidistant") for form in (rigs.opencv_xml, rigs.ros, rigs.euroc)),
        *((form, "rational_polynomial") for form in (rigs.opencv_yaml, rigs.ros)),
    ],
)
def test_raw_pictures_give_a_flat_wall(form, model):
    rig = rigs.raw_rig(model)
    shoot(rig)
    assert_wall(depth_of(form(rig), "--align=off"), DISTANCE)


@pytest.mark.parametrize("model", ["plumb_bob", "rational_polynomial", "equidistant"])
def test_rectified_views_are_what_the_ideal_cameras_see(model):
    rig = rigs.raw_rig(model)
    shoot(rig)
    figures_of(rigs.ros(rig), *OUTPUTS)
    for side, name in enumerate(("l.png", "r.png")):
        view, ideal = (
            pixels_of(name),
            rigs.photograph(rigs.Rig(rig.views, rig.views), side, DISTANCE),
        )
        assert np.mean(view > 0) > 0.8
        assert np.abs(view - ideal)[view > 0].mean() < 3


def test_what_lies_outside_a_view_or_its_mask_has_no_depth():
    shoot(RAW)
    mask = np.full((rigs.HEIGHT, rigs.WIDTH), 255, np.uint8)
    mask[40:80, 140:180] = 0
    save("mask.png", mask)
    for options in ((), ("--mask", "mask.png")):
        unknown, outside = (
            np.isnan(depth_of(rigs.ros(RAW), *OUTPUTS, *options)),
            pixels_of("l.png") == 0,
        )
        assert outside.any()
        assert unknown[outside].all()
        assert unknown[55:65, 150:165].all() if options else not unknown[~outside].any()


@pytest.mark.parametrize("view", ["left", "right"])
def test_the_cloud_lies_on_the_wall_and_has_its_colours(view):
    shoot(RECTIFIED, NEAR)
    for name in VIEWS:
        grey = pixels_of(name)
        save(name, np.dstack([grey, grey // 2, grey * 0]).astype(np.uint8))
    texts = rigs.middlebury(RECTIFIED)
    cloud = cloud_of(texts, "--view", view, "--status", "status.png")
    assert len(cloud) == np.sum(pixels_of("status.png") == 0) < 0.95 * rigs.WIDTH * rigs.HEIGHT
    x, y, z = cloud["xyz"].T
    assert_wall(z, NEAR)
    assert np.median(np.abs(cloud["rgb"][:, 0] - rigs.wall_texture(x / z, y / z, 360))) < 3
    assert np.array_equal(cloud["rgb"][:, 1], cloud["rgb"][:, 0] // 2)


def test_an_output_that_is_named_twice_is_the_same_twice():
    shoot(RAW)
    outputs = {"--cloud": "ply", "--depth": "pfm", "--rectified-left": "png"}
    options = [f"{option}={name}.{kind}" for option, kind in outputs.items() for name in "ab"]
    figures_of(rigs.kitti_raw(RAW), *options)
    for kind in outputs.values():
        assert Path(f"a.{kind}").read_bytes() == Path(f"b.{kind}").read_bytes()


@pytest.mark.parametrize("form", [rigs.ros, rigs.kitti_raw])
def test_the_rotation_is_the_calibrations_own(form):
    shoot(RAW)
    assert np.allclose(figures_of(form(RAW))["rotation"], RAW.turns[0], atol=1e-8)


def test_the_rotation_puts_the_right_camera_on_the_x_axis():
    shoot(RAW)
    right_camera = -RAW.rotation.T @ RAW.translation
    rotation = np.array(figures_of(rigs.euroc(RAW))["rotation"])
    assert np.allclose(rotation @ right_camera, [RAW.baseline, 0, 0], atol=1e-8)
    assert np.allclose(rotation @ rotation.T, np.eye(3), atol=1e-8)


def test_q_takes_the_map_to_the_depth():
    shoot(RECTIFIED, NEAR)
    q = np.array(figures_of(rigs.middlebury(RECTIFIED), "-o", "d.npy", "--depth", "z.npy")["q"])
    x, y = 200, 30
    point = q @ [x, y, np.load("d.npy")[y, x], 1]
    assert point[2] / point[3] == pytest.approx(np.load("z.npy")[y, x])
    assert RECTIFIED.views[0] @ point[:3] / point[2] == pytest.approx([x, y, 1])


def test_twelve_bit_pictures_give_the_same_cloud():
    shoot(RAW)
    expected = cloud_of(rigs.euroc(RAW))
    for name in VIEWS:
        save(name, (pixels_of(name) * 16).astype(np.uint16))
    cloud = cloud_of(rigs.euroc(RAW))
    assert_wall(cloud["xyz"][:, 2], DISTANCE)
    assert cloud["rgb"].mean() == pytest.approx(expected["rgb"].mean(), abs=1.5)


def test_units():
    shoot(RAW)

    def unit_of(form, baseline, *options):
        figures = figures_of(form(replace(RAW, baseline=baseline)), *options)
        assert figures["baseline"] == pytest.approx(0.2)
        return figures["unit"], figures["unit_assumed"]

    for form in (rigs.opencv_yaml, rigs.opencv_two_files):
        assert unit_of(form, 0.2) == ("m", True)
        assert unit_of(form, 200) == ("mm", True)
        assert unit_of(form, 20, "--calib-unit=cm") == ("cm", False)
        assert "--calib-unit" in refusal_of(form(replace(RAW, baseline=20)))
    assert unit_of(rigs.ros, 0.2) == ("m", False)
    assert unit_of(rigs.ros, 200, "--calib-unit=mm") == ("mm", False)
    assert "--calib-unit" in refusal_of(rigs.ros(replace(RAW, baseline=200)))


@pytest.mark.parametrize("form", [rigs.ros, rigs.euroc])
def test_the_cameras_files_in_the_wrong_order(form):
    shoot(RAW)
    assert "wrong order" in refusal_of(form(RAW)[::-1])


@pytest.mark.parametrize("form", rigs.FORMS)
def test_a_baseline_of_the_wrong_sign(form):
    shoot(RECTIFIED)
    assert "the sign is wrong" in refusal_of(form(rigs.rectified_rig(baseline=-0.2)))


@pytest.mark.parametrize("form", [*rigs.FORMS, rigs.ros_echo])
def test_swap_exchanges_the_cameras_only_where_the_right_one_is_first(form):
    rig = RAW if form in (*rigs.RAW_FORMS, rigs.kitti_raw) else RECTIFIED
    shoot(rig)
    expected = figures_of(form(rig), *OUTPUTS)
    views = [pixels_of(name) for name in ("l.png", "r.png")]
    assert figures_of(form(rig), "--swap", views=VIEWS[::-1]) == expected
    right_first = form(rigs.exchanged(rig))
    assert "give its image first and add --swap" in refusal_of(right_first)
    figures = figures_of(right_first, "--swap", *OUTPUTS, views=VIEWS[::-1])
    assert "first camera is the right one" in figures["note"]
    assert figures | {"note": None} == pytest.approx(expected | {"note": None})
    for name, view in zip(("l.png", "r.png"), views):
        assert np.abs(pixels_of(name) - view).max() <= 1


@pytest.mark.parametrize("form", [rigs.ros, rigs.euroc])
def test_swap_takes_the_cameras_files_in_the_order_of_their_images(form):
    shoot(RAW, views=VIEWS[::-1])
    assert_wall(depth_of(form(RAW)[::-1], "--swap", "--align=off"), DISTANCE)


def test_swap_does_not_hide_signs_that_disagree():
    shoot(RAW)
    for t, p in ((RAW, rigs.exchanged(RAW)), (rigs.exchanged(RAW), RAW)):
        texts = [rigs.storage(rigs.extrinsics(t) | rigs.projections(p))]
        assert "P2 and T put the cameras in opposite orders" in refusal_of(texts, "--swap")


def doubled(rig):
    scale = np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]])
    return replace(
        rig,
        matrices=[scale @ matrix for matrix in rig.matrices],
        views=[scale @ view for view in rig.views],
        size=(2 * rigs.WIDTH, 2 * rigs.HEIGHT),
    )


@pytest.mark.parametrize(
    ("form", "rig"), [(rigs.middlebury, RECTIFIED), (rigs.ros, RAW), (rigs.euroc, RAW)]
)
def test_halved_pictures_are_scaled_for(form, rig):
    shoot(rig)
    expected = figures_of(form(rig), *OUTPUTS)
    view = pixels_of("r.png")
    figures = figures_of(form(doubled(rig)), *OUTPUTS)
    assert "640x240" in figures["note"]
    assert figures | {"note": None} == expected | {"scale": 0.5}
    assert np.abs(pixels_of("r.png") - view).max() <= 1


@pytest.mark.parametrize("size", [(320, 240), (322, 121), (640, 250)])
def test_other_sizes_are_refused(size):
    shoot(RECTIFIED)
    message = refusal_of(rigs.middlebury(replace(RECTIFIED, size=size)))
    assert "320x120" in message
    assert "{}x{}".format(*size) in message


def test_halved_pictures_are_noticed_without_a_size_in_the_file():
    shoot(RAW)
    assert "image_width" in refusal_of(rigs.opencv_two_files(doubled(RAW)))


@pytest.mark.parametrize(("folder", "baseline"), [("0", 0.4), ("00", 0.4), ("02", 0.2), ("2", 0.2)])
def test_kittis_folder_picks_the_pair(folder, baseline):
    views = (f"image_{folder}/0.png", "right.png")
    shoot(RECTIFIED, views=views)
    assert figures_of(rigs.kitti_odometry(RECTIFIED), views=views)["baseline"] == baseline


# ---- Real rigs ----


def real_rig(pictures, rig, names):
    texts = [real_data(f"rigs/{rig}/{name}").read_text() for name in names.split()]
    return [real_data(f"{pictures}/{name}") for name in VIEWS], texts


@pytest.mark.parametrize("names", ["intrinsics.yml extrinsics.yml", "ros-left.yaml ros-right.yaml"])
def test_euroc_rectifies_as_in_opencv(names):
    views, texts = real_rig("rigs/euroc", "euroc", names)
    assert figures_of(texts, *OUTPUTS, views=views)["baseline"] == pytest.approx(0.110078, abs=1e-6)
    for name, raw in zip(("l.png", "r.png"), views):
        expected = pixels_of(raw.with_name(f"{raw.stem}-rectified.png"))
        assert np.abs(pixels_of(name) - expected).mean() < 0.1


@pytest.mark.parametrize(
    ("rig", "names", "baseline"),
    [
        ("euroc", "cam0.yaml cam1.yaml", 0.110078),
        ("euroc", "stereo.xml", 0.110078),
        ("fisheye", "left.yaml right.yaml", 0.120319),
    ],
)
def test_our_own_rectification_of_real_rigs(rig, names, baseline):
    views, texts = real_rig(f"rigs/{rig}", rig, names)
    (report,) = records(*inputs(texts, views), "--depth", "depth.npy")
    assert report["rig"]["baseline"] == pytest.approx(baseline, abs=1e-6)
    assert abs(report["vertical_offset"]) < 0.4
    assert report["matched_share"] > 0.5


def test_kittis_baseline():
    views, texts = real_rig("stereo/kitti/000001", "kitti", "calib_cam_to_cam.txt")
    figures = figures_of(texts, views=views)
    assert figures["baseline"] == pytest.approx(0.5327, abs=5e-5)
    assert not figures["rectifies"]
