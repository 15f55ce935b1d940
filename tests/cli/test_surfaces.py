"""Surfaces under noise and in blank patches, and what the status and the confidence say of them."""

import numpy as np
import pytest
from helpers import records, save
from photographs import photographed, texture

HEIGHT, WIDTH = 240, 400
Y, X = np.indices((HEIGHT, WIDTH))
SEEN = np.s_[8:-8, 70:-8]  # by both views
MATCHED, AMBIGUOUS = 0, 3
DETAILS = ("fine", "coarse")


def views_of(paint, disparity):
    """Of a surface that hides nothing, both given as the left view sees them."""
    columns = np.arange(WIDTH)
    right = [np.interp(columns, columns - d, row) for d, row in zip(disparity, paint)]
    return paint.copy(), np.array(right)


def match(views, sigma, *options):
    """The map, the status and the confidence."""
    left, right = photographed(views, sigma)
    outputs = "-o", "d.npy", "--status", "s.npy", "--confidence", "c.npy"
    records(save("l.png", left), save("r.png", right), *outputs, *options)
    return [np.load(name) for name in outputs[1::2]]


@pytest.mark.parametrize("detail", DETAILS)
def test_a_faint_slanted_wall_is_not_mottled(detail):
    truth = 12 + 0.03 * X + 0.05 * Y
    views = views_of(100 + texture(HEIGHT, WIDTH) / 8, truth)
    errors = np.abs(match(views, 4, "--detail", detail)[0] - truth)[SEEN]
    assert np.mean(errors > 1) < 0.01 and np.median(errors) < 0.25


def test_a_blank_patch_is_filled_along_the_slant():
    truth = 10 + 0.06 * X + 0.04 * Y
    paint = texture(HEIGHT, WIDTH)
    paint[80:160, 180:280] = 128
    values, status, _ = match(views_of(paint, truth), 1)
    patch = np.s_[88:152, 188:272]
    assert np.mean(np.abs(values - truth)[patch] < 1) > 0.95
    assert np.mean(status[patch] == MATCHED) < 0.05


def test_ripples_are_not_flattened():
    ripples = 2 * np.sin(X / 8) * np.sin(Y / 8)
    values = match(views_of(texture(HEIGHT, WIDTH), 20 + ripples), 1)[0] - 20
    assert np.sum((values * ripples)[SEEN]) / np.sum(ripples[SEEN] ** 2) > 0.85
    assert np.mean(np.abs(values - ripples)[SEEN] > 1) < 0.001


@pytest.mark.parametrize(
    ("slope", "options"), [(0.2, ()), (-0.2, ()), (0.35, ()), (0.45, ("--range", "0:120"))]
)
def test_a_steep_floor_is_followed(slope, options):
    truth = slope * (Y - (HEIGHT if slope < 0 else 0)) + 2.0
    values = match(views_of(texture(HEIGHT, WIDTH), truth), 1, *options)[0]
    assert np.mean(np.abs(values - truth)[8:-8, 120:-8] < 1) > 0.98


@pytest.mark.parametrize("options", [(), ("--detail", "coarse"), ("--method", "block")])
@pytest.mark.parametrize("nothing", ["clipped", "noise alone", "black partner"])
def test_what_shows_nothing_is_not_matched(nothing, options):
    views = views_of(texture(HEIGHT, WIDTH), np.full(X.shape, 20))
    shades = {"clipped": (300, 300), "noise alone": (180, 180), "black partner": (None, -50)}
    for view, shade in zip(views, shades[nothing]):
        view[:120] = shade or view[:120]
    _, status, confidence = match(views, 1.5, *options)
    assert np.mean(status[:110] == MATCHED) < 0.05
    assert np.mean(status[130:, 30:] == MATCHED) > 0.95
    assert np.array_equal(confidence > 0, status == MATCHED)
    if "block" not in options:
        assert np.mean(status[:110, 70:] == AMBIGUOUS) > 0.8


def test_confidence_ranks_the_final_values():
    truth = 20 + 2 * np.sin(X / 10) * np.sin(Y / 10)
    fading = 128 + (texture(HEIGHT, WIDTH) - 128) * np.geomspace(1, 0.05, HEIGHT)[:, None]
    values, status, confidence = (plane[SEEN] for plane in match(views_of(fading, truth), 2))
    matched = status == MATCHED
    errors = np.abs(values - truth[SEEN])[matched][np.argsort(confidence[matched], kind="stable")]
    unsure, middling, sure = (third.mean() for third in np.array_split(errors, 3))
    assert unsure > middling > sure
