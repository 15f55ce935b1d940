"""Previews: their colours, scales and sizes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from probe import refusal, write


@pytest.fixture
def draw(tmp_path):
    def picture(style, values, option="", name="p.png"):
        write(style, tmp_path / name, np.asarray(values, "f4"), option)
        return np.asarray(Image.open(tmp_path / name)).astype(int)

    return picture


def ramp():
    return np.tile(np.linspace(10, 50, 300), (100, 1))


def test_nearer_is_lighter_and_only_unknown_is_black(draw):
    values = ramp()
    values[1] = np.nan
    picture = draw("preview", values)
    assert (np.diff((picture[0] @ [0.299, 0.587, 0.114])[::10]) > 0).all()
    assert picture[0].max(axis=1).min() > 60
    assert not picture[1].any()


def test_stray_pixels_do_not_set_the_scale(tmp_path):
    values = ramp().astype("f4")
    values[::29, ::31] = 900
    assert write("preview", tmp_path / "p.png", values) == "10 50"
    assert write("preview", tmp_path / "p.png", 0 * values + 7) == "6 8"


def test_a_given_scale_keeps_colours_and_legend(draw):
    with_object = ramp()
    with_object[:50] = 200
    plain = draw("preview", ramp(), "10:50")
    assert_array_equal(draw("preview", with_object, "10:50")[50:], plain[50:])
    assert (draw("preview", ramp(), "10:90")[100:] != plain[100:]).any()


@pytest.mark.parametrize("size", [(1, 1), (3, 1001), (601, 2)])
@pytest.mark.parametrize("value", [np.nan, np.inf, 0, -32767])
def test_any_result_gets_even_sides_and_a_legend(draw, size, value):
    flow = np.full((*size, 2), value)
    for picture in (draw("preview", flow[..., 0]), draw("wheel", flow), draw("arrows", flow, "1")):
        height, width, _ = picture.shape
        assert height % 2 == width % 2 == 0
        assert width >= size[1]
        assert picture[size[0] :].max() > 200


def test_wheel_has_middleburys_colours(draw):
    flow = [[[4, 0], [0, 4], [-4, 0], [0, -4], [0, 0], [2, 0], [np.nan, 0]]]
    expected = [[255, 0, 0], [255, 229, 0], [0, 209, 255], [88, 0, 255], [255, 255, 255]]
    expected += [[255, 127, 127], [0, 0, 0]]
    assert_allclose(draw("wheel", flow)[0, :7], expected, atol=1)


def test_an_arrow_points_from_its_block_along_its_vector(draw):
    vectors = np.full((3, 3, 2), np.nan)
    vectors[1, 1] = (4, -3)
    frame = draw("arrows", vectors, "32")[:96, :96]
    y, x = np.nonzero((frame != frame[0, 0]).any(axis=2))
    assert_allclose([x.min(), y.max(), x.max(), y.min()], [48, 48, 48 + 25.6, 48 - 19.2], atol=2)


def test_formats_agree_and_none_passes_for_a_result(draw, tmp_path):
    exact = draw("preview", ramp())
    assert_array_equal(draw("preview", ramp(), name="p.ppm"), exact)
    assert np.abs(draw("preview", ramp(), name="p.jpg") - exact).mean() < 2
    for name in ("p.png", "p.ppm", "p.jpg"):
        assert "a picture" in refusal("result", (tmp_path / name).read_bytes())
