"""What calling from Python costs, and the way from raw cameras to metres against OpenCV's."""

import resource
import statistics
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import library
import numpy as np
import peers
import scenes
from library import Image
from package import Flow, Images, Motion, Stereo
from report import Report, Target
from session import Missing, Session, Work, elapsed_ms

TINY = 64, 48
MOST_OVERHEAD = Target("<=", 0.1)


def ms_outside(call: Callable[[], float]) -> float:
    """Of a call that returns the ms which the library itself reports."""
    inside: list[float] = []
    return elapsed_ms(lambda: inside.append(call())) - inside[0]


def match_ms(match: Stereo | Flow) -> float:
    return float((match() if isinstance(match, Flow) else match.match()).match_ms)


def twins(session: Session, images: Images) -> list[tuple[str, library.Match, Stereo | Flow]]:
    """Each job as a bare call of the library on planes that it has already, and in the package."""
    return [
        ("stereo", library.Stereo(session.library, images), Stereo(session, images)),
        ("flow", library.Flow(session.library, images), Flow(session, images)),
    ]


def overhead(session: Session, report: Report) -> None:
    """A large match varies by more than the difference sought, so it is timed from within."""
    tiny = scenes.motorcycle(session).resized(TINY).views
    report.table(f"A call on {TINY[0]}x{TINY[1]} pixels, ms", "bare", "bmatch", "more")
    for label, bare, ours in twins(session, tiny):
        least, ms = session.medians([bare, ours], 1001)
        report.row(label, [least, ms, ms - least], MOST_OVERHEAD)

    views = scenes.motorcycle(session).views
    report.table("A call at 1080p, outside the match, ms", "bare", "bmatch", "more")
    for label, bare, ours in twins(session, views):
        times = [
            (ms_outside(bare.match_ms), ms_outside(partial(match_ms, ours)))
            for _ in range(session.count(41))
        ]
        least, ms = (statistics.median(column) for column in zip(*times))
        report.row(label, [least, ms, ms - least], MOST_OVERHEAD)


def in_colour(images: Images) -> Images:
    """With the same luma, so that the match itself does the same work."""
    a, b = (cv2.cvtColor(image, cv2.COLOR_GRAY2BGR) for image in images)
    return a, b


def colour(session: Session, report: Report) -> None:
    views = scenes.motorcycle(session).views
    a, b = scenes.street_frames(session, 2)
    report.table("Colour input at 1080p, ms", "grey", "BGR", "ratio")
    for label, job, images in (
        ("stereo", Stereo, views),
        ("flow", Flow, (a, b)),
        ("blocks", Motion, (a, b)),
    ):
        grey, bgr = session.medians([job(session, images), job(session, in_colour(images))], 21)
        report.ratio(label, grey, bgr, Target("<=", 1.05))


def opencv_to_points(folder: Path, views: Images) -> Work:
    """With the maps made beforehand, in the fixed point that remap is fastest with."""
    files = [cv2.FileStorage(str(folder / f"{name}trinsics.yml"), 0) for name in ("in", "ex")]
    maps = []
    for side in 1, 2:
        m, d, r, p = (files[key in "RP"].getNode(f"{key}{side}").mat() for key in "MDRP")
        maps.append(cv2.initUndistortRectifyMap(m, d, r, p, views[0].shape[::-1], cv2.CV_16SC2))
    matcher, q = peers.stereo_sgbm(64), files[1].getNode("Q").mat()

    def work() -> Image:
        left, right = (
            cv2.remap(view, whole, fractions, cv2.INTER_LINEAR)
            for view, (whole, fractions) in zip(views, maps)
        )
        disparity = np.multiply(matcher.compute(left, right), 1 / 16, dtype=np.float32)
        return cv2.reprojectImageTo3D(disparity, q)

    return work


def metres(session: Session, report: Report) -> None:
    peers.require_opencv_5()
    folder = session.data("rigs/euroc")
    views = scenes.read_luma(folder / "left.png"), scenes.read_luma(folder / "right.png")
    rig = session.package.Rig.load(folder / "intrinsics.yml", folder / "extrinsics.yml")
    matches = [Stereo(session, views, rig=rig, isa=isa) for isa in session.library.isas]
    report.race_table("From the raw EuRoC pair, against OpenCV, ms", session.library.isas)
    for output, least in ("depth", 4), ("points", 0):
        works = [partial(match.match, **{output: True}) for match in matches]
        theirs, *ours = session.medians([opencv_to_points(folder, views), *works], 21)
        report.race(f"to {output}", theirs, ours, least)


def resident_megabytes() -> float:
    figures = Path("/proc/self/statm")
    if not figures.exists():
        raise Missing(f"there is no {figures}")
    return int(figures.read_text().split()[1]) * resource.getpagesize() / 1e6


def calls(session: Session, report: Report) -> None:
    folder = session.data("rigs/euroc")
    left, right = (
        cv2.resize(scenes.read_luma(folder / name), (188, 120), interpolation=cv2.INTER_AREA)
        for name in ("left.png", "right.png")
    )
    images = in_colour((left, right))
    rig = session.package.Rig.load(folder / "cam0.yaml", folder / "cam1.yaml")
    stereo, motion = Stereo(session, images, rig=rig), Motion(session, images)
    works = {
        "stereo": partial(stereo.match, depth=True, points=True, status=True, rectified=True),
        "motion": partial(motion.match, flow=True, costs=True, predicted=True),
    }
    counts = session.count(100), session.count(10000)
    report.table("Memory by the number of calls, MB", *map(str, counts), "more")
    for label, work in works.items():
        sizes = []
        for count in counts[0], counts[1] - counts[0]:
            for _ in range(count):
                work()
            sizes.append(resident_megabytes())
        report.row(label, [*sizes, sizes[1] - sizes[0]], Target("<=", 0.5))
