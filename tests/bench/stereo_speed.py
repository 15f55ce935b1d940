"""The time of a stereo match: against OpenCV, and against bmatch with other options."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import peers
import scenes
from package import Stereo
from report import Report, Target
from session import Session

GIVEN = 0, 127
Options = Mapping[str, object]

# How many times as fast as the peer each must be.
LEAST_DEFAULT_GAIN = {"KITTI": 7, "1080p": 10, "2160p": 10}
LEAST_COARSE_GAIN = {"KITTI": 15, "1080p": 20}
LEAST_BLOCK_GAIN = {"KITTI": 4.5, "1080p": 5.5, "2160p": 4}


def on_each_isa(session: Session, pair: scenes.Pair, **options: object) -> list[Stereo]:
    return [Stereo(session, pair.views, isa=isa, **options) for isa in session.library.isas]


def usual_pairs(session: Session) -> dict[str, scenes.Pair]:
    return {"KITTI": scenes.kitti(session), "1080p": scenes.motorcycle(session)}


def race_default(session: Session, report: Report, name: str, pair: scenes.Pair, told: int) -> None:
    """bmatch has no options. The peer is told a usual range, and then the tightest."""
    first, count = pair.tightest_range()
    matchers = peers.stereo_sgbm(told), peers.stereo_sgbm(count, first)
    works = [peers.matching(matcher, pair.views) for matcher in matchers]
    rounds = 3 if name == "2160p" else 7
    usual, tight, *ours = session.medians([*works, *on_each_isa(session, pair)], rounds)
    report.race(f"{name}, peer 0:{told - 1}", usual, ours, LEAST_DEFAULT_GAIN[name])
    report.race(f"{name}, peer {first}:{first + count - 1}", tight, ours)


def default(session: Session, report: Report) -> None:
    peers.require_opencv_5()
    pairs, large = usual_pairs(session), scenes.playtable(session)
    report.race_table("Default stereo against StereoSGBM 3WAY, ms", session.library.isas)
    for name, pair in pairs.items():
        race_default(session, report, name, pair, 128)
    race_default(session, report, "2160p", large, scenes.whole_vectors(large.disparities))
    for name, pair in pairs.items():
        peer = peers.matching(peers.stereo_sgbm(128), pair.views)
        theirs, *ours = session.medians([peer, *on_each_isa(session, pair, range=GIVEN)], 7)
        report.race(f"{name}, both 0:{GIVEN[1]}", theirs, ours, 3)
        theirs, *ours = session.medians([peer, *on_each_isa(session, pair, detail="coarse")], 7)
        report.race(f"{name}, --detail coarse", theirs, ours, LEAST_COARSE_GAIN[name])


def block(session: Session, report: Report) -> None:
    peers.require_opencv_5()
    pairs = usual_pairs(session) | {"2160p": scenes.playtable(session)}
    report.race_table("--method block against StereoBM, ms", session.library.isas)
    for name, pair in pairs.items():
        told, rounds = (scenes.whole_vectors(pair.disparities), 3) if name == "2160p" else (128, 11)
        peer = peers.matching(peers.stereo_bm(told), pair.views)
        matches = on_each_isa(session, pair, method="block", range=(0, told - 1))
        theirs, *ours = session.medians([peer, *matches], rounds)
        report.race(f"{name}, both 0:{told - 1}", theirs, ours, LEAST_BLOCK_GAIN[name])


def time_variants(session: Session, pair: scenes.Pair, *variants: Options) -> list[float]:
    return session.medians([Stereo(session, pair.views, **v) for v in variants], 9)


def options(session: Session, report: Report) -> None:
    pairs = usual_pairs(session)
    report.table(f"SSD against SAD, 1080p, 0:{GIVEN[1]}, ms", "sad", "ssd", "ratio")
    for method in "block", "sgm":
        costs = [dict(method=method, range=GIVEN, cost=c) for c in ("sad", "ssd")]
        sad, ssd = time_variants(session, pairs["1080p"], *costs)
        report.ratio(method, sad, ssd, Target("<=", 2))

    windows = 3, 9, 21, 45, 101
    report.table(f"Time by --window, KITTI, 0:{GIVEN[1]}, ms", *map(str, windows))
    for method in "block", "sgm":
        sizes = [dict(method=method, range=GIVEN, window=w) for w in windows]
        report.row(method, time_variants(session, pairs["KITTI"], *sizes))

    report.table("Finding range and alignment, ms", "given", "found", "ratio")
    for name, pair in pairs.items():
        search = Stereo(session, pair.views)
        given = Stereo(session, pair.views, range=search.match().range, align="off")
        without, found = session.medians([given, search], 15)
        report.ratio(name, without, found, Target("<=", 1.25))


def threads(session: Session, report: Report) -> None:
    session.require_cores(2)
    pairs = usual_pairs(session)
    report.table(f"Two threads against one, 0:{GIVEN[1]}, ms", "two", "one", "times")
    for method in "block", "sgm":
        for name, pair in pairs.items():
            counts = [dict(method=method, range=GIVEN, threads=n) for n in (2, 1)]
            two, one = time_variants(session, pair, *counts)
            report.ratio(
                f"{method}, {name}", two, one, Target(">=", 1.7) if method == "block" else None
            )


def run_together(pool: ThreadPoolExecutor, matches: list[Stereo]) -> None:
    for future in [pool.submit(match) for match in matches]:
        future.result()


def scaling(session: Session, report: Report) -> None:
    """The machine's own limit is what as many separate matches gain, each on one thread."""
    session.require_cores(2)
    pair, cores = scenes.playtable(session), session.library.cores
    counts = sorted({cores, *(1 << power for power in range(cores.bit_length()))})
    times = time_variants(session, pair, *({"threads": count} for count in counts))
    matches = [Stereo(session, pair.views) for _ in range(cores)]
    report.table("Default stereo at 2160p, by threads", "ms", "limit", "times")
    for count, ms in zip(counts, times):
        with ThreadPoolExecutor(count) as pool:
            (apart,) = session.medians([partial(run_together, pool, matches[:count])], 3)
        figures = [ms, count * times[0] / apart, times[0] / ms]
        report.row(str(count), figures, Target(">=", 11) if count == 16 else None)
