"""The peak memory of the program, and how time and memory grow with the input."""

import numpy as np
import scenes
from package import Stereo
from report import Report, Target
from session import Session, find_tool, run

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


def pixels(session: Session, report: Report) -> None:
    """The default finds a range that grows with the scene; the block method keeps its range."""
    pairs = [scenes.motorcycle(session, size) for size in ((1214, 683), scenes.ULTRA_HD)]
    report.table("Ten times the pixels: 1214x683 and 3840x2160", "small", "large", "ratio")
    for method, disparities in ("block", (0, 127)), ("sgm", None):
        text = "{}:{}".format(*disparities) if disparities else "auto"
        matches = [Stereo(session, p.views, method=method, range=disparities) for p in pairs]
        small, large = session.medians(matches, 7)
        report.ratio(f"{method}, {text}, ms", small, large, Target("<=", 12))
        options = f"--method={method}", f"--range={text}"
        small, large = (stereo_peak(session, pair, *options) for pair in pairs)
        report.ratio(f"{method}, {text}, MB", small, large, Target("<=", 12))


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
