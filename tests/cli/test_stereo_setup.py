"""What is measured before the match: the range, the rows, the shift of deep luma, the warnings."""

import numpy as np
import pytest
from helpers import match, noise_pair, real_data, records
from photographs import photographed, texture
from PIL import Image

METHODS = ("sgm", "block")


def share_near(values, truth):
    return np.mean(np.abs(values - truth) <= 1)


def rows_at(disparities, width=640):
    """A textured scene with these disparities, one for each row."""
    scene = texture(len(disparities), width + 400)
    x = np.arange(scene.shape[1])
    right = np.array([np.interp(x + d, x, row) for d, row in zip(disparities, scene)])
    return scene[:, 200:-200].copy(), right[:, 200:-200].copy()


def put(views, thing, y, x, disparity):
    height, width = thing.shape
    for view, left in zip(views, (x, x - disparity)):
        view[y : y + height, left : left + width] = thing
    return np.s_[y : y + height, x : x + width]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("size", "width", "wall", "disparity"),
    [
        ((16, 16), 1242, 10, 205),
        ((16, 16), 1920, 10, 67),
        ((100, 6), 1242, 10, 151),
        ((100, 6), 1920, 10, 63),
        ((100, 6), 640, 70, 139),
    ],
)
def test_a_small_near_object_is_in_range(method, size, width, wall, disparity):
    views = rows_at([wall] * 160, width)
    place = put(views, 2 * texture(*size, seed=40) - 128, 37, 413, disparity)
    values, record = match(*photographed(views), "--method", method)
    assert disparity < record["range"][1] < 1.5 * disparity
    if method == "sgm" or min(size) > 9:  # the block's window is wider than the pole
        assert share_near(values[place], disparity) > 1 / 3


def test_a_bare_post_is_in_range():
    """It shows nothing but its two edges."""
    views = rows_at([10] * 240, 1242)
    put(views, np.full((120, 8), 30), 37, 413, 151)
    assert match(*photographed(views))[1]["range"][1] > 151


def test_two_like_edges_are_no_near_object():
    """Each view sees a straight edge that the other does not. They share 24 rows."""
    left, right = views = rows_at([10] * 240, 1242)
    put(views, np.full((120, 400), 128), 20, 200, 10)
    left[28:86, 453:456] = right[62:130, 302:305] = 30
    assert match(*photographed(views))[1]["range"][1] < 40


@pytest.mark.parametrize("method", METHODS)
def test_a_slope_at_the_edge_is_in_range(method):
    """It is too steep to get votes, and ends a quarter nearer than the wall."""
    views = rows_at([80] * 216 + list(np.linspace(80, 100, 24)))
    _, record = match(*photographed(views), "--method", method)
    assert 100 <= record["range"][1] <= 120


def test_a_background_lost_in_noise_is_in_range():
    views = rows_at([10] * 80 + [55] * 80 + [120] * 80)
    for view in views:
        view[:80] = 30 + view[:80] / 20
    assert match(*photographed(views, 4))[1]["range"][0] < 10


@pytest.mark.parametrize("method", METHODS)
def test_flare_beyond_infinity_stays_out_of_range(method):
    views = rows_at(np.linspace(2, 16, 240))
    put(views, 2 * texture(40, 32, seed=40) - 128, 28, 300, -29)
    values, record = match(*photographed(views), "--method", method)
    assert record["range"][0] == -1 <= values.min()
    assert record["warning_codes"] == []


def test_real_flare_stays_out_of_range():
    folder = real_data("troubles/flare")
    (record,) = records(folder / "left.png", folder / "right.png", "-o", "d.pfm")
    assert -1 <= record["range"][0] < 2
    assert 16 < record["range"][1] < 48


@pytest.mark.parametrize(("rows", "degrees"), [(12, 0), (-24, 0), (30, 0), (15, 2)])
def test_a_hand_held_pair_is_aligned(rows, degrees):
    left, right = photographed(rows_at([30] * 300))
    right = Image.fromarray(right).rotate(degrees, Image.BICUBIC, translate=(0, rows))
    values, record = match(left, np.array(right))
    assert record["warning_codes"] == []
    assert record["vertical_offset"] == pytest.approx(rows, abs=0.3)
    truth = 30 - np.radians(degrees) * (np.arange(300)[:, None] - 150)
    assert share_near((values - truth)[45:-45, 50:-20], 0) > 0.98


def test_a_near_object_is_found_in_a_hand_held_pair():
    views = rows_at([10] * 240)
    place = put(views, 2 * texture(100, 6, seed=40) - 128, 37, 413, 91)
    left, right = photographed(views)
    assert share_near(match(left, np.roll(right, 19, 0))[0][place], 91) > 1 / 3


def test_a_hand_held_pair_that_is_not_aligned_gets_a_warning():
    left, right = photographed(rows_at([30] * 300))
    _, record = match(left, np.roll(right, 20, 0), "--align", "off")
    assert record["warning_codes"] == ["not-rectified"]
    assert "--align off" in record["warnings"][0]


@pytest.mark.parametrize("ground_rows", [60, 120])
def test_the_ground_tells_the_order_of_a_converged_pair(ground_rows):
    views = rows_at([-40] * (300 - ground_rows) + list(np.linspace(-40, -20, ground_rows)))
    put(views, texture(90, 70, seed=40), 110, 300, 15)
    left, right = photographed(views)
    _, record = match(left, right)
    assert record["warning_codes"] == []
    assert record["range"][0] < -40 < 15 < record["range"][1]
    _, record = match(right, left)
    assert record["warning_codes"] == ["swapped"]
    assert "converged" not in record["warnings"][0]


def test_a_warning_from_the_sign_alone_names_converged_pairs():
    _, record = match(*photographed(rows_at([-12] * 120)))
    assert record["warning_codes"] == ["swapped"]
    assert "converged" in record["warnings"][0]


def test_a_ceiling_is_not_taken_for_a_swap():
    assert match(*photographed(rows_at(np.linspace(40, 5, 200))))[1]["warning_codes"] == []


@pytest.mark.parametrize("options", [(), ("--range", "0:31")])
def test_a_dark_pair_is_not_unrelated(options):
    left, right = (view / 40 + 3 for view in rows_at([12] * 240))
    assert match(*photographed((left, right), 1.5), *options)[1]["warning_codes"] == []
    assert match(*photographed((left, right[::-1]), 1.5))[1]["warning_codes"] == ["unrelated"]


@pytest.mark.parametrize("options", [(), ("--range", "0:63")])
def test_a_small_object_on_white_is_not_unrelated(options):
    views = [np.full((360, 640), 255.0) for _ in range(2)]
    place = put(views, texture(56, 56), 150, 300, 37)
    values, record = match(*photographed(views), *options)
    assert record["warning_codes"] == []
    assert share_near(values[place], 37) > 0.8


def test_a_bright_band_between_the_sampled_rows_sets_the_shift():
    """Of 640 rows, every twentieth from the tenth on is sampled."""
    views = [view.astype(np.uint16) for view in noise_pair(640, 96, 7)]
    for view in views:
        view[312:327] = 4096 + 200 * view[312:327]
    values, _ = match(*views, "--prefilter", "none", "--range", "0:15")
    assert share_near(values[315:324, 12:], 7) > 0.99


def test_stuck_pixels_do_not_set_the_shift():
    views = [view.astype(np.uint16) for view in noise_pair(32, 96, 7)]
    views[0][::5, 50] = 65535
    values, _ = match(*views, "--prefilter", "none", "--range", "0:15")
    assert share_near(values[:, 12:], 7) > 0.99
