"""A calibration is known by its keys, however they are laid out, nested or encoded."""

import json
import re

import numpy as np
import pytest
import rigs
from rig_runs import figures_of, refusal_of, shoot

RECTIFIED, RAW = rigs.rectified_rig(), rigs.raw_rig()
SIZE = {"width": rigs.WIDTH, "height": rigs.HEIGHT}


@pytest.fixture(autouse=True)
def pictures(in_scratch_folder):
    shoot(RECTIFIED)


def as_json(keys, indent=None):
    return json.dumps(keys, indent=indent, default=np.ndarray.tolist)


def as_lists(keys):
    return "".join(f"{key}: {as_json(value)}\n" for key, value in keys.items())


def as_xml(keys):
    text = "".join(f"<{key}>{rigs.numbers(value, ' ')}</{key}>\n" for key, value in keys.items())
    return f"<storage>\n{text}</storage>\n"


LAYOUTS = {
    "json on one line": as_json,
    "indented json": lambda keys: as_json(keys, 2),
    "json under a parent": lambda keys: as_json({"name": "rig", "stereo0": keys}, 2),
    "lists": as_lists,
    "lists under a parent": lambda keys: rigs.under("stereo0", as_lists(keys)),
    "matrices": rigs.yaml_keys,
    "storage": rigs.storage,
    "storage without spaces": lambda keys: re.sub(": (?!!)", ":", rigs.storage(keys)),
    "xml": as_xml,
}


def numbered_from(first):
    keys = {}
    for side in (0, 1):
        values = (RAW.matrices[side], RAW.distortions[side], RAW.turns[side], RAW.projection(side))
        keys |= {f"{stem}{first + side}": np.array(value) for stem, value in zip("KDRP", values)}
    return keys


@pytest.mark.parametrize("layout", LAYOUTS)
def test_sides_0_and_1_are_not_kittis(layout):
    figures = figures_of([LAYOUTS[layout](numbered_from(0))])
    assert figures["rectifies"]
    assert figures == figures_of([rigs.storage(numbered_from(1))])


def test_a_missing_key_is_named_by_the_files_own_sides():
    keys = numbered_from(0)
    del keys["D1"]
    assert "(D1) is missing" in refusal_of([as_json(keys)])


def test_a_third_camera_does_not_make_a_file_kittis():
    keys = rigs.projections(RECTIFIED)
    third = {"P3": RECTIFIED.projection(1, -1)}
    assert figures_of([rigs.storage(keys | third)]) == figures_of([rigs.storage(keys)])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_kittis_and_middleburys_keys_in_any_syntax(layout):
    middlebury = {"cam0": RECTIFIED.views[0], "cam1": RECTIFIED.views[1], "baseline": 200} | SIZE
    kitti = {f"P{camera}": rigs.kitti_projection(RECTIFIED, camera) for camera in range(4)}
    for keys, form in ((middlebury, rigs.middlebury), (kitti, rigs.kitti_odometry)):
        assert figures_of([LAYOUTS[layout](keys)]) == figures_of(form(RECTIFIED))


def test_a_matchers_settings_do_not_make_a_file_middleburys():
    keys = numbered_from(1)
    assert figures_of([as_lists(keys | {"ndisp": 64})]) == figures_of([as_lists(keys)])


@pytest.mark.parametrize(
    "form", [rigs.opencv_yaml, rigs.opencv_two_files, rigs.ros, rigs.euroc, rigs.kalibr]
)
def test_a_parent_key(form):
    others = "window:\n  width: 800\n  height: 100\ncolour:\n  r: 1\n"
    expected = figures_of(form(RAW))
    texts = [others + rigs.under("stereo0", text) for text in form(RAW)]
    assert figures_of(texts) == expected
    texts = [rigs.under("/**", rigs.under("ros__parameters", text)) for text in texts]
    assert figures_of(texts) == expected


def test_a_fault_under_a_parent_has_its_whole_name():
    text = rigs.under("stereo0", as_lists(numbered_from(1) | {"K2": [1, 2]}))
    assert "line 6: stereo0.K2 has 2 numbers" in refusal_of([text])


def test_two_rigs_in_one_file():
    text = "".join(rigs.under(name, as_lists(numbered_from(1))) for name in ("front", "rear"))
    assert "under both front (line 2) and rear (line 11)" in refusal_of([text])


def test_comments_in_json():
    text = as_json({"url": 'file://a/*/\\"//'} | numbered_from(1), 2)
    expected = figures_of([text])
    assert figures_of(['// a "rig\n' + text.replace("\n", ' // K1: "0\n')]) == expected
    assert figures_of(["/* a\n rig */" + text.replace(",\n", "/* K1: 0,\n */,")]) == expected


@pytest.mark.parametrize("kind", "df")
@pytest.mark.parametrize("form", [rigs.base64_yaml, rigs.base64_xml, rigs.base64_json])
def test_base64(form, kind):
    found, expected = figures_of(form(RAW, kind)), figures_of(rigs.opencv_yaml(RAW))
    for key in "rotation", "q":
        assert np.allclose(found.pop(key), expected.pop(key), 1e-5, 1e-7)
    assert found == pytest.approx(expected, 1e-5)


def test_base64_that_is_not_needed_does_no_harm():
    (text,) = rigs.base64_yaml(RAW)
    more = f"logo: !!binary R0lGODlh\nmap: !!binary {rigs.in_base64(np.zeros(100000), 'f')}\n"
    assert figures_of([text + more]) == figures_of([text])


def test_what_ros_1_and_2_echo():
    def as_ros_2(match):
        return f"{match[1].lower()}:\n- " + match[2].replace(", ", "\n- ")

    texts = rigs.ros_echo(RAW)
    assert figures_of(texts) == figures_of(rigs.ros(RAW))
    assert figures_of([re.sub(r"(\w): \[(.*)]", as_ros_2, t) for t in texts]) == figures_of(texts)
