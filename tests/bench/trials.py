"""Stereo under what real cameras do: noise, blank areas, small near objects and slipped rows."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

import cv2
import library
import numpy as np
import scenes
from accuracy import bad_percent
from camera import Camera, Views, compressed
from library import MATCHED, Image
from package import Stereo
from report import Report, Target
from scenes import Pair
from session import RELEASE, Session, Size

Matcher = Callable[[Views], tuple[Image, Image]]  # gives the disparities, and where they matched
Rows = Iterator[tuple[str, float, Target]]
Trial = Callable[[Session, Camera, Matcher], Rows]
Variants = Mapping[str, Mapping[str, str]]

COARSE: Variants = {"coarse": {"detail": "coarse"}}


def match_with(session: Session, options: Mapping[str, str], views: Views) -> tuple[Image, Image]:
    found = Stereo(session, views, **options).match(status=True)
    return found.disparity, found.status == MATCHED


def match_with_release(release: library.Library, views: Views) -> tuple[Image, Image]:
    stereo = library.Stereo(release, views)
    states = stereo.attach_states()
    return stereo(), states == MATCHED


def section(title: str, trial: Trial, variants: Variants) -> Callable[[Session, Report], None]:
    """A table with a column for the release if it is there, for each variant, and for no options.
    All columns get the same pictures."""

    def run(session: Session, report: Report) -> None:
        matchers: dict[str, Matcher] = {}
        if session.release:
            matchers[RELEASE] = partial(match_with_release, session.release.library)
        for name, options in {**variants, "bmatch": {}}.items():
            matchers[name] = partial(match_with, session, options)
        columns = {name: trial(session, Camera(), match) for name, match in matchers.items()}
        report.columns(title, columns)

    return run


def pairs_of(session: Session, data_set: str) -> list[Pair]:
    return [Pair.load(folder) for folder in session.scenes(f"stereo/{data_set}")]


def percent(shares: object) -> float:
    return 100 * float(np.mean(np.asarray(shares)))


def degraded_rows(session: Session, camera: Camera, match: Matcher) -> Rows:
    harms: dict[str, Callable[[Views], Views]] = {
        "noise": partial(camera.shoot, sigma=4),
        "JPEG": compressed,
    }
    for data_set, bounds in ("middlebury", (24, 21)), ("kitti", (4.6, 4.1)):
        pairs = pairs_of(session, data_set)
        for (name, harm), most in zip(harms.items(), bounds):
            scores = [bad_percent(match(harm(p.views))[0], p.truth, data_set) for p in pairs]
            yield f"{data_set}, {name}", float(np.mean(scores)), Target("<=", most)


def flicker_rows(session: Session, camera: Camera, match: Matcher) -> Rows:
    for data_set in "middlebury", "eth3d":
        moved = []
        for pair in pairs_of(session, data_set):
            first, _ = match(camera.shoot(pair.views, 2))
            second, _ = match(camera.shoot(pair.views, 2))
            moved.append(np.mean(np.abs(second - first) > 1))
        yield data_set, percent(moved), Target("<=", 10)


def matched_in_white_sky(session: Session, match: Matcher) -> float:
    """Pixels in KITTI's top rows with nothing but white for 7 pixels around."""
    rows, around = 150, np.ones((15, 15), np.uint8)
    claimed = white = 0
    for folder in sorted(session.data("stereo/kitti").iterdir()):
        views = Pair.load(folder).views
        sky = cv2.erode(views[0], around) == 255
        sky[rows:] = False
        claimed += int(np.count_nonzero(match(views)[1] & sky))
        white += int(np.count_nonzero(sky))
    return 100 * claimed / white


def honesty_rows(session: Session, camera: Camera, match: Matcher) -> Rows:
    hardly_any = Target("<=", 5)
    yield "white sky", matched_in_white_sky(session, match), hardly_any

    wall = camera.wall((640, 480), 20)
    views = camera.shoot(wall, 1.5)
    views[1][:, 400:] = 0
    yield "partner blacked out", percent(match(views)[1][:, 430:]), hardly_any

    for view in wall:
        view[:240] = 180
    yield "noise alone", percent(match(camera.shoot(wall, 1.5))[1][:220]), hardly_any

    for data_set, least_matched, most_bad in ("middlebury", 82, 6.8), ("eth3d", 70, 3.2):
        shares, scores = [], []
        for pair in pairs_of(session, data_set):
            disparity, matched = match(pair.views)
            shares.append(matched[~np.isnan(pair.truth)].mean())
            scores.append(bad_percent(disparity, np.where(matched, pair.truth, np.nan), data_set))
        yield f"{data_set}, matched", percent(shares), Target(">=", least_matched)
        yield f"{data_set}, wrong", float(np.mean(scores)), Target("<=", most_bad)


def finds_object(camera: Camera, match: Matcher, scene: Views, size: Size, nearest: int) -> bool:
    """Puts a surface somewhere before the scene. A third of it must get its disparity."""
    (width, height), (rows, columns) = size, scene[0].shape
    disparity = camera.between(nearest - 11, nearest)
    top, left = camera.between(20, rows - height - 20), camera.between(200, columns - 60)
    views, surface = (scene[0].astype(float), scene[1].astype(float)), camera.surface(size)
    for view, x in zip(views, (left, left - disparity)):
        view[top : top + height, x : x + width] = surface
    found, _ = match(camera.shoot(views, 1))
    errors = np.abs(found[top : top + height, left : left + width] - disparity)
    return bool(3 * np.count_nonzero(errors < 1.5) > errors.size)


def near_rows(session: Session, camera: Camera, match: Matcher) -> Rows:
    objects = {"box of 16": (16, 16), "box of 32": (32, 32), "pole of 6": (6, 200)}
    streets = [pair.views for pair in pairs_of(session, "kitti")]
    places = {"wall": ([camera.wall(scenes.FULL_HD, 10)], 70), "street": (streets, 150)}
    for place, (backdrops, nearest) in places.items():
        for name, size in objects.items():
            found = [
                finds_object(camera, match, backdrops[i % len(backdrops)], size, nearest)
                for i in range(session.count(12))
            ]
            yield f"{place}, {name}", percent(found), Target(">=", 80)


def loss_by_slip(match: Matcher, pair: Pair, slip_percent: int) -> float:
    """The rows that leave the right view, and four more, are not scored."""
    left, right = pair.views
    rows = round(len(right) * slip_percent / 100)
    truth = pair.truth.copy()
    truth[len(truth) - rows - 4 :] = np.nan
    slipped = right[np.maximum(np.arange(len(right)) - rows, 0)]
    level, lower = (bad_percent(match((left, r))[0], truth, "middlebury") for r in (right, slipped))
    return lower - level


def handheld_rows(session: Session, _camera: Camera, match: Matcher) -> Rows:
    pairs = pairs_of(session, "middlebury")
    for slip in 2, 8:
        losses = [loss_by_slip(match, pair, slip) for pair in pairs]
        yield f"{slip} % of the height", float(np.mean(losses)), Target("<=", 2)


degraded = section("Bad pixels on degraded pairs, %", degraded_rows, COARSE)
flicker = section("Pixels that move between two takes, %", flicker_rows, COARSE)
honesty = section("Pixels with status 0, %", honesty_rows, COARSE)
near = section("Small near objects found, %", near_rows, {**COARSE, "block": {"method": "block"}})
handheld = section("Bad pixels when the right view slips, points more", handheld_rows, COARSE)
