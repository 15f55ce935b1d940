"""Small stereo inputs on which matchers commonly fail, each with its right result."""

import resource

import numpy as np
import pytest
from helpers import (
    EMULATED,
    SOURCE_DIR,
    load,
    match,
    noise,
    noise_pair,
    only_if,
    real_data,
    records,
    run,
    save,
)
from PIL import Image

METHODS = ("sgm", "block")
MATCHED, OCCLUDED, OUT_OF_VIEW, MASKED = 0, 1, 2, 5


def share_near(values, truth, tolerance=0.5):
    return np.mean(np.abs(values - truth) <= tolerance)


def bands(shifts, height=40, width=256):
    pairs = [noise_pair(height, width, shift, seed) for seed, shift in enumerate(shifts)]
    return [np.vstack(views) for views in zip(*pairs)]


def with_object(size, place, shift, image=(240, 400), background=10):
    """A textured rectangle of `size` with its top left at `place` in the left view."""
    left, right = (view.copy() for view in noise_pair(*image, background))
    (height, width), (y, x) = size, place
    left[y : y + height, x : x + width] = noise(height, width, 7)
    right[y : y + height, x - shift : x - shift + width] = noise(height, width, 7)
    return left, right


def smooth_scene(height, width, seed=0):
    """Noise with features a few pixels large, which can be resampled without loss."""
    coarse = Image.fromarray(noise(height // 3 + 2, width // 3 + 2, seed))
    return np.array(coarse.resize((width, height), Image.BICUBIC), float)


def sample_pair():
    views = (Image.open(SOURCE_DIR / "data" / name) for name in ("left.png", "right.png"))
    return [np.array(view.convert("L")) for view in views]


def png_disparities(path):
    run("eval", path, path)
    with Image.open(path) as image:
        text = " ".join(image.text.values())
        fields = dict(word.split("=") for word in text.split() if "=" in word)
        return np.array(image) / float(fields["scale"]) + float(fields["offset"])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("shift", [300, 301, 302])
def test_a_large_shift_needs_no_option_and_fits_the_png(method, shift):
    values, record = match(*noise_pair(64, 1024, shift), "-o", "d.png", "--method", method)
    assert share_near(values[:, shift + 4 :], shift) > 0.999
    assert np.abs(png_disparities("d.png") - values).max() < 0.02
    assert not {"unrelated", "swapped", "not-rectified"} & set(record["warning_codes"])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("least", "most"), [(9, 9), (1, 17), (-100, 156), (-300, 399)])
def test_any_length_of_range_works(method, least, most):
    options = ("--range", f"{least}:{most}", "--method", method, "--verify")
    values, record = match(*noise_pair(24, 160, 9), *options)
    assert record["range"] == [least, most]
    assert share_near(values[:, 16:], 9) > 0.99


@pytest.mark.parametrize("width", [256, 640])
def test_negative_zero_and_positive_disparities_survive_every_format(width):
    values, record = match(*bands((-10, 0, 10), width=width), "-o", "d.png", "-o", "d.npy")
    for stored in (values, np.load("d.npy"), png_disparities("d.png")):
        for band, shift in enumerate((-10, 0, 10)):
            assert share_near(stored[40 * band + 6 : 40 * band + 34, 12:-12], shift) == 1
    assert load("d.png").min() > 0
    assert "swapped" not in record["warning_codes"]


@pytest.mark.parametrize("period", [7, 16, 24])
@pytest.mark.parametrize("size", [(120, 320), (480, 640)])
def test_stripes_do_not_widen_the_range(period, size):
    height, width = size
    scene = noise(height, width + 10)
    stripes = np.where(np.arange(width // 2) % period < period / 2, 40, 220)
    scene[height // 4 : 3 * height // 4, width // 4 : width // 4 + width // 2] = stripes
    values, record = match(scene[:, :width], scene[:, 10:])
    assert 0 <= record["range"][0] < 10 < record["range"][1] <= 20
    assert share_near(values[:, 12:], 10, 1) > 0.99


@pytest.mark.parametrize(
    ("size", "place", "shift", "image"),
    [
        ((24, 24), (203, 405), 101, (480, 640)),
        ((16, 16), (100, 203), 60, (240, 400)),
        ((200, 8), (20, 203), 70, (240, 400)),
        ((200, 6), (20, 200), 71, (240, 400)),
        ((400, 12), (40, 701), 90, (480, 1280)),
        ((10, 200), (101, 150), 45, (240, 400)),
    ],
)
def test_small_and_thin_near_objects_are_found(size, place, shift, image):
    values, _ = match(*with_object(size, place, shift, image))
    (height, width), (y, x) = size, place
    assert share_near(values[y + 2 : y + height - 2, x + 2 : x + width - 2], shift, 1) > 0.85


def test_swapped_views_get_a_warning_and_negative_disparities():
    values, record = match(*noise_pair(96, 320, 12)[::-1])
    assert record["warning_codes"] == ["swapped"]
    assert share_near(values[:, :-14], -12) > 0.999


@pytest.mark.parametrize("size", [(96, 256), (480, 640)])
@pytest.mark.parametrize("rows", [1, 2, 5, -3])
def test_a_lowered_view_is_corrected_and_reported(rows, size):
    left, right = noise_pair(*size, 11)
    values, record = match(left, np.roll(right, rows, 0))
    assert record["vertical_offset"] == pytest.approx(rows, abs=0.05)
    assert record["warning_codes"] == []
    assert share_near(values[8:-8, 14:], 11) > 0.999
    values, record = match(left, np.roll(right, rows, 0), "--align", "off", "--no-fill")
    assert record["vertical_correction"] == 0
    if rows == 1:  # can pass for noise, and then be matched rightly
        assert np.mean(np.isfinite(values) & (np.abs(values - 11) > 1)) < 0.05
    else:
        assert record["matched_share"] < 0.8


def test_a_turned_view_is_corrected():
    scene = smooth_scene(300, 420).astype(np.uint8)
    turned = np.array(Image.fromarray(scene[:, 20:]).rotate(0.6, Image.BICUBIC))
    _, record = match(scene[:, :400], turned)
    assert record["vertical_correction"] == pytest.approx(200 * np.radians(0.6), abs=0.25)
    assert record["matched_share"] > 0.9


def test_an_aligned_pair_is_left_untouched():
    values, record = match(*sample_pair(), "--range", "0:63")
    assert record["vertical_correction"] == 0
    assert np.array_equal(values, match(*sample_pair(), "--range", "0:63", "--align", "off")[0])


@pytest.mark.parametrize("rows", [22, 30])
def test_an_offset_too_large_to_correct_gets_a_warning(rows):
    left, right = noise_pair(200, 320, 11)
    _, record = match(left, np.roll(right, rows, 0))
    assert record["warning_codes"] == ["not-rectified"]
    assert record["vertical_correction"] == 0


def test_unrelated_and_identical_views_get_a_warning():
    assert match(noise(120, 320, 1), noise(120, 320, 2))[1]["warning_codes"] == ["unrelated"]
    left, right = sample_pair()
    assert match(left, right[::-1])[1]["warning_codes"] in (["unrelated"], ["not-rectified"])
    values, record = match(left, left)
    assert record["warning_codes"] == ["identical"]
    assert share_near(values, 0) > 0.999


@pytest.mark.parametrize("shade", [0, 255])
def test_a_blank_view_gets_a_warning(shade):
    scene = noise(120, 320, 1)
    blank = np.full_like(scene, shade)
    for views in (blank, scene), (scene, blank), (blank, np.full_like(scene, 90)):
        assert match(*views)[1]["warning_codes"] == ["blank"]


def test_a_small_object_on_a_blank_ground_gets_no_warning():
    left = np.zeros((120, 320), np.uint8)
    left[80:, 240:280] = noise(40, 40, 1)
    assert match(left, np.roll(left, -5, 1))[1]["warning_codes"] == []


@pytest.mark.parametrize("shifts", [(40, 40, 40), (8, 8, 41)])
def test_a_range_that_cuts_the_scene_off_gets_a_warning(shifts):
    _, record = match(*bands(shifts, width=640), "--range", "0:20")
    assert record["warning_codes"] == ["range-too-small"]
    assert "--range" in record["warnings"][0]


def test_no_real_pair_gets_a_warning_or_an_unusual_png():
    folders = sorted(real_data("stereo").glob("*/*"))
    assert folders
    for folder in folders:
        (record,) = records(folder / "left.png", folder / "right.png", "-o", "d.png")
        assert record["warnings"] == [], folder


@pytest.mark.parametrize(("scene", "nearest"), [("Adirondack", 139), ("Playtable", 146)])
def test_two_like_edges_far_apart_do_not_widen_the_range(scene, nearest):
    views = [Image.open(real_data(f"stereo/middlebury/{scene}/{v}.png")) for v in ("left", "right")]
    size = tuple(int(2.2 * side) for side in views[0].size)
    _, record = match(*(np.array(view.convert("L").resize(size, Image.BICUBIC)) for view in views))
    assert nearest <= record["range"][1] <= 1.5 * nearest


@pytest.mark.parametrize("method", METHODS)
def test_nothing_is_matched_in_or_into_masked_wedges(method):
    y, x = np.mgrid[:120, :320]
    masks = [x + y > 70, (319 - x) + y > 110]
    views = noise_pair(120, 320, 14)
    options = ["--method", method, "--status", "s.png", "--no-fill"]
    for option, name, mask in zip(("--mask", "--right-mask"), ("lm.png", "rm.png"), masks):
        options += [option, save(name, mask.astype(np.uint8) * 255)]
    values, _ = match(*(view * mask for view, mask in zip(views, masks)), *options)
    known = np.isfinite(values)
    assert np.array_equal(load("s.png") == MASKED, ~masks[0])
    assert not known[~masks[0]].any()
    assert masks[1][y[known], (x[known] - np.floor(values[known] + 0.5)).astype(int)].all()
    assert share_near(values[known], 14, 1) > 0.995
    assert np.array_equal(values, match(*views, *options)[0]), "masked pixels took part"


@pytest.mark.parametrize("method", METHODS)
def test_pixels_are_known_up_to_both_edges(method):
    values, _ = match(*noise_pair(64, 256, 40), "--range", "32:95", "--no-fill", "--method", method)
    assert share_near(values[:, 40:], 40) > 0.995
    assert share_near(values[:, 41], 40) > 0.9
    assert share_near(values[:, -1], 40) > 0.9
    assert np.isfinite(values[:, :36]).mean() < 0.05


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("size", "options"),
    [((8, 22), ("--range", "1:16", "--window", "11")), ((1, 1), ()), ((3, 1000), ())],
)
def test_tiny_pairs_give_one_dense_answer(method, size, options):
    views = noise_pair(*size, 3)
    values, _ = match(*views, "--method", method, "--verify", *options)
    assert np.isfinite(values).all()
    assert np.array_equal(values, match(*views, "--method", method, "-j1", "--isa=c", *options)[0])
    assert size == (1, 1) or np.median(values) == pytest.approx(3, abs=0.25)


@pytest.mark.parametrize("cost", ["sad", "ssd"])
@pytest.mark.parametrize("window", [11, 47, 255])
def test_black_and_white_noise_overflows_nothing(cost, window):
    left = (noise(6, 20) > 127).astype(np.uint8) * 255
    options = ("--method=block", "--prefilter=none", "--raw", "--range=-2:2", "--verify")
    _, record = match(left, 255 - left, *options, "--cost", cost, "--window", window)
    assert record["verify"]["differences"] == 0


@pytest.mark.parametrize("prefilter", ["texture", "sobel"])
def test_the_largest_step_at_the_highest_gain_keeps_its_sign(prefilter):
    """The gain is measured on rows that happen to be blank."""
    views = [(view > 127).astype(np.uint8) * 255 for view in noise_pair(128, 64, 3)]
    for view in views:
        view[1::4] = 0
    options = ("--method=block", "--raw", "--range=0:7", "--verify", "--prefilter", prefilter)
    assert match(*views, *options)[1]["verify"]["differences"] == 0


@pytest.mark.parametrize("method", METHODS)
def test_a_slanted_plane_has_no_terraces(method):
    right = smooth_scene(96, 512)
    x = np.arange(512)
    truth = 10 + x / 512
    left = np.array([np.interp(x - truth, x, row) for row in right])
    values, _ = match(
        *(np.round(view).astype(np.uint8) for view in (left, right)), "--method", method
    )
    assert np.abs(values - truth)[:, 16:].mean() < 0.06
    shares = np.histogram(values[:, 16:] % 1, 8, (0, 1))[0] / values[:, 16:].size
    assert 0.06 < shares.min() < shares.max() < 0.19


def test_opencv_reads_the_pfm_the_right_way_up():
    cv2 = pytest.importorskip("cv2", reason="needs the optional OpenCV")
    match(*bands((4, 8)))
    values = cv2.imread("d.pfm", cv2.IMREAD_UNCHANGED)
    assert share_near(values[:32, 10:], 4) == share_near(values[48:, 10:], 8) == 1


@pytest.mark.parametrize(("view", "x"), [("left", 200), ("right", 170)])
def test_a_floating_square_lies_where_the_view_sees_it(view, x):
    views = with_object((60, 60), (90, 200), 30)
    values, _ = match(*views, "--view", view, "--status", "s.png", "--verify")
    rows, columns = np.nonzero(values > 20)
    assert (rows.mean(), columns.mean()) == pytest.approx((119.5, x + 29.5), abs=1.5)
    assert len(rows) == pytest.approx(3600, rel=0.1)
    hidden = np.s_[95:145, 183:197] if view == "left" else np.s_[95:145, 233:247]
    assert np.mean(load("s.png")[hidden] != MATCHED) > 0.85
    assert share_near(values[hidden], 10, 1) > 0.85


def test_a_preview_is_refused_as_a_result():
    match(*noise_pair(48, 96, 5), "--preview", "p.png")
    assert "picture" in run("eval", "p.png", "d.pfm", status=1).stderr


def test_deep_input_is_used_at_its_full_depth():
    """All the texture lies below the eighth bit."""
    views = [(view // 4).astype(np.uint16) + 0x8000 for view in noise_pair(64, 256, 9)]
    assert share_near(match(*views)[0][:, 12:], 9) > 0.999


def test_exposure_and_gamma_hardly_matter():
    left, right = sample_pair()
    values, _ = match(left, right)
    changed = np.round(150 * (right / 255) ** 0.6).astype(np.uint8)
    assert share_near(match(left, changed)[0], values, 1) > 0.95


@only_if(not EMULATED)  # too slow there, and the memory would be the emulator's
def test_a_huge_job_finishes_in_bounded_memory():
    views = noise_pair(4000, 6000, 333)
    names = [save(name, view) for name, view in zip(("l.pgm", "r.pgm"), views)]
    (record,) = records(*names, "--range", "0:511", "--backend", "cpu", "-j2", "-o", "d.npy")
    assert record["warning_codes"] == []
    assert share_near(np.load("d.npy")[:, 340:], 333) > 0.999
    assert resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss < 1.5e6


@pytest.mark.parametrize(("option", "most"), [("--method=block", 127), ("--raw", 127), ("-q", 255)])
def test_an_exhaustive_match_guesses_a_short_range(option, most):
    views = [save(f"{seed}.pgm", noise(48, 1100, seed)) for seed in (1, 2)]
    assert records(*views, "-o", "d.pfm", option)[0]["range"] == [0, most]
