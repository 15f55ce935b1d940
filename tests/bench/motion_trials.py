"""Motion under what real video does: small fast objects, changes of exposure and stuck pixels."""

import cmath
from collections.abc import Callable
from typing import Any

import cv2
import library
import numpy as np
import scenes
from camera import Camera
from library import Image
from package import Flow
from report import Report, Target
from scenes import Frames
from session import RELEASE, Session
from trials import Rows, percent

Matcher = Callable[[Frames], Any]  # its result has the vectors and the flow
Trial = Callable[[Session, Camera, Matcher], Rows]

BLOCK = 16
MOVERS = (32, 30), (64, 64), (128, 120)  # side and speed, in pixels
TOLERANCE = 2  # pixels


def section(title: str, trial: Trial) -> Callable[[Session, Report], None]:
    """A table with a column for the release if it is there, and one for this build."""

    def run(session: Session, report: Report) -> None:
        matchers: dict[str, Matcher] = {}
        if release := session.release:
            matchers[RELEASE] = lambda frames: library.Flow(release.library, frames)()
        matchers["bmatch"] = lambda frames: Flow(session, frames)()
        columns = {name: trial(session, Camera(), match) for name, match in matchers.items()}
        report.columns(title, columns)

    return run


def share_apart(vectors: Image, others: Image) -> float:
    return float(np.mean(np.linalg.norm(vectors - others, axis=2) > TOLERANCE))


def finds_mover(camera: Camera, match: Matcher, street: Image, side: int, speed: int) -> list[bool]:
    """By the blocks, and by the flow: a third of the object's vectors must be its motion."""
    step = cmath.rect(speed, camera.chance.uniform(0, 2 * np.pi))
    dx, dy = round(step.real), round(step.imag)
    margin = speed // BLOCK + 1
    row, column = (camera.between(margin, (n - side) // BLOCK - margin) for n in street.shape)
    top, left = BLOCK * row, BLOCK * column
    frames, surface = (street.astype(float), street.astype(float)), camera.surface((side, side))
    for frame, x, y in zip(frames, (left, left + dx), (top, top + dy)):
        frame[y : y + side, x : x + side] = surface
    result = match(camera.shoot(frames, 1))
    blocks = result.vectors[row:, column:][: side // BLOCK, : side // BLOCK]
    pixels = result.flow[top:, left:][:side, :side]
    return [share_apart(found, np.array([dx, dy])) < 2 / 3 for found in (blocks, pixels)]


def mover_rows(session: Session, camera: Camera, match: Matcher) -> Rows:
    (street,) = scenes.clip_frames(session, scenes.STREET, 1)
    for side, speed in MOVERS:
        tries = [finds_mover(camera, match, street, side, speed) for _ in range(session.count(12))]
        for output, found in zip(("blocks", "flow"), zip(*tries)):
            yield f"{side} moving {speed}, {output}", percent(found), Target(">=", 80)


def share_moved(match: Matcher, clean: Frames, harmed: Frames) -> float:
    return share_apart(match(clean).vectors, match(harmed).vectors)


def exposure_rows(session: Session, camera: Camera, match: Matcher) -> Rows:
    hardly_any = Target("<=", 2)
    frames = scenes.clip_frames(session, scenes.BIKES, session.count(100))
    pairs = list(zip(frames[2::12], frames[3::12]))
    for levels in 3, 10:
        moved = [
            share_moved(match, (a, b), (a, cv2.add(b, np.full_like(b, levels)))) for a, b in pairs
        ]
        yield f"{levels} levels brighter", percent(moved), hardly_any

    scene = (camera.surface((325, 322)) + 2000).astype(np.uint16)
    clean = scene[2:, 5:], scene[:-2, :-5]
    stuck = clean[0].copy(), clean[1].copy()
    for frame in stuck:
        frame[100, 100] = 65535
    yield "a stuck pixel", percent(share_moved(match, clean, stuck)), hardly_any


movers = section("Fast objects found, %", mover_rows)
exposure = section("Block vectors that move by over 2 px, %", exposure_rows)
