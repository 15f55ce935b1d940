"""Against the release 0.1.0, with no options: stereo's errors, time and memory; block motion."""

from functools import partial

import library
import scenes
from accuracy import MOST_BAD_PERCENT, bad_percent
from growth import MOST_FULL_HD_MEGABYTES, stereo_peak
from motion_speed import mean_psnr
from package import Motion, Stereo
from report import Report, Target
from session import RELEASE, Session
from stereo_speed import usual_pairs

MOST_POINTS_WORSE = 1
MOST_TIME = {"fine": 1.15, "coarse": 0.5}


def errors(session: Session, report: Report) -> None:
    release = session.of_release().library
    for data_set in MOST_BAD_PERCENT:
        folders = session.scenes(f"stereo/{data_set}")
        report.table(f"Bad pixels by scene, {data_set}, %", RELEASE, "bmatch", "rise")
        for folder in folders:
            pair = scenes.Pair.load(folder)
            maps = library.Stereo(release, pair.views)(), Stereo(session, pair.views)()
            old, new = (bad_percent(disparity, pair.truth, data_set) for disparity in maps)
            report.row(folder.name, [old, new, new - old], Target("<", MOST_POINTS_WORSE))


def time(session: Session, report: Report) -> None:
    release, pairs = session.of_release().library, usual_pairs(session)
    report.table(f"Time against {RELEASE}, ms", RELEASE, "bmatch", "ratio")
    for name, pair in pairs.items():
        ours = [Stereo(session, pair.views, detail=detail) for detail in MOST_TIME]
        old, *times = session.medians([library.Stereo(release, pair.views), *ours], 15)
        for (detail, most), new in zip(MOST_TIME.items(), times):
            report.ratio(f"{name}, {detail}", old, new, Target("<=", most))


def memory(session: Session, report: Report) -> None:
    pair = scenes.motorcycle(session)
    old = stereo_peak(session.of_release(), pair)
    report.table(f"Peak memory against {RELEASE}, all cores, MB", RELEASE, "bmatch")
    for detail in "fine", "coarse":
        new = stereo_peak(session, pair, f"--detail={detail}")
        report.row(f"1080p, {detail}", [old, new], Target("<=", MOST_FULL_HD_MEGABYTES))


def blocks(session: Session, report: Report) -> None:
    release = session.of_release().library
    frames = scenes.street_frames(session, session.count(30))
    pairs = list(zip(frames, frames[1:]))
    matches = library.Motion(release, pairs[0]), Motion(session, pairs[0])
    works = [partial(mean_psnr, match, pairs) for match in matches]
    old, new = (ms / len(pairs) for ms in session.medians(works, 7))
    report.table(f"Block motion against {RELEASE}, 1080p, ms", RELEASE, "bmatch", "ratio")
    report.ratio("street", old, new, Target("<=", 1.2))
    old, new = (work() for work in works)
    report.table(f"PSNR of the prediction against {RELEASE}, dB", RELEASE, "bmatch", "gain")
    report.row("street", [old, new, new - old], Target(">=", -0.3))
