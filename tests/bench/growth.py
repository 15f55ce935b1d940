"""The peak memory of the program, and how time and memory grow with the input."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scenes
from library import Image
from package import Flow, Images, Motion, Stereo
from report import Report, Target
from session import Session, Size, Work, find_tool, run

MOST_FULL_HD_MEGABYTES = 110


def peak_megabytes(session: Session, *arguments: object) -> float:
    """Through GNU time: a child of this process would start with this process's own peak."""
    figure = session.scratch / "peak"
    run(find_tool("time"), "--format=%M", f"--output={figure}", *session.bmatch(*arguments))
    return int(figure.read_text()) * 1024 / 1e6


def stereo_peak(session: Session, pair: scenes.Pair, *options: str) -> float:
    files = scenes.write_views(session.scratch, pair.views, "png")
    return peak_megabytes(session, *files, "-o", session.scratch / "out.png", *options)


def memory(session: Session, report: Report) -> None:
    jobs = [
        ("block", scenes.FULL_HD, 128, Target("<", 64)),
        ("sgm", scenes.FULL_HD, 128, Target("<=", MOST_FULL_HD_MEGABYTES)),
        ("block", (6000, 4000), 512, Target("<", 1500)),
        ("sgm", (6000, 4000), 512, Target("<", 1500)),
    ]
    report.table("Peak memory of the process, all cores", "MB")
    for method, size, disparities, target in jobs:
        options = f"--method={method}", f"--range=0:{disparities - 1}"
        peak = stereo_peak(session, scenes.motorcycle(session, size), *options)
        report.row(f"{method}, {size[0]}x{size[1]}x{disparities}", [peak], target)


class Job(NamedTuple):
    matcher: Callable[..., Work]
    options: dict[str, object]
    arguments: str  # the same for the program
    output: str


JOBS = {
    "sgm": Job(Stereo, {}, "stereo", "out.png"),
    "block": Job(Stereo, {"method": "block"}, "stereo --method=block", "out.png"),
    "fast": Job(Motion, {}, "motion", "out.csv"),
    "full": Job(Motion, {"search": "full"}, "motion --search=full", "out.csv"),
    "flow": Job(Flow, {}, "motion", "out.flo"),
}


# A real scene's range grows with its size, and the block method's time with that.
BLOCK_IN_GIVEN_RANGE = Job(
    Stereo, {"method": "block", "range": (0, 127)}, "stereo --method=block --range=0:127", "out.png"
)
# The survey of the first pair of sizes is at full size in both; of the second, only in the smaller.
TENFOLD_SIZES = [((506, 285), (1600, 900)), ((1214, 683), scenes.ULTRA_HD)]


def noise(size: Size) -> Images:
    """Two that have nothing in common, so that no search can end early."""
    first, second = np.random.default_rng(1).integers(0, 256, (2, size[1], size[0]), np.uint8)
    return first, second


def flat(size: Size) -> Images:
    """Every candidate ties, and not at 0."""
    return np.full(size[::-1], 128, np.uint8), np.full(size[::-1], 131, np.uint8)


def periodic(size: Size) -> Images:
    """A pattern that repeats every 16 pixels both ways, and moves by 5."""
    tile: Image = noise((16, 16))[0]
    y, x = np.ogrid[: size[1], : size[0]]
    return tile[y % 16, x % 16], tile[y % 16, (x + 5) % 16]


def tenfold(session: Session, report: Report, sizes: tuple[Size, Size]) -> None:
    contents = {"Motorcycle": [scenes.motorcycle(session, size).views for size in sizes]}
    for draw in noise, flat, periodic:
        contents[draw.__name__] = [draw(session.size(size)) for size in sizes]
    for content, pairs in contents.items():
        names = " and ".join(f"{width}x{height}" for width, height in sizes)
        report.table(f"Ten times the pixels, {content}: {names}", "small", "large", "ratio")
        files = [
            scenes.write_views(session.scratch / str(i), p, "png") for i, p in enumerate(pairs)
        ]
        jobs = {**JOBS, "block": BLOCK_IN_GIVEN_RANGE} if content == "Motorcycle" else JOBS
        for name, job in jobs.items():
            small, large = session.medians(
                [job.matcher(session, p, **job.options) for p in pairs], 7
            )
            report.ratio(f"{name}, ms", small, large, Target("<=", 12))
            arguments = *job.arguments.split(), "-o", session.scratch / job.output
            small, large = (peak_megabytes(session, *arguments, *views) for views in files)
            report.ratio(f"{name}, MB", small, large, Target("<=", 12))


def pixels(session: Session, report: Report) -> None:
    for sizes in TENFOLD_SIZES:
        tenfold(session, report, sizes)


def frames(session: Session, report: Report) -> None:
    frame = np.hstack(scenes.kitti(session).resized((128, 40)).views)
    jobs = {
        "stereo": ["--split=sbs", "-o", session.scratch / "frames/%05d.png"],
        "motion": ["-o", session.scratch / "vectors.csv"],
    }
    counts = session.count(1000), session.count(10000)
    clips = [scenes.write_y4m(session.scratch / f"{n}.y4m", [frame] * n) for n in counts]
    report.table("Peak memory by the number of small frames, MB", *map(str, counts), "ratio")
    for job, options in jobs.items():
        few, many = (peak_megabytes(session, job, clip, *options) for clip in clips)
        report.ratio(job, few, many, Target("<=", 1.1))
