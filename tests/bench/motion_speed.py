"""The time of block motion against FFmpeg and x264, and of dense flow against OpenCV's DIS."""

from functools import partial
from statistics import mean

import library
import peers
import scenes
from library import Image
from package import Flow, Motion
from report import Report, Target
from scenes import Frames
from session import Session, Work

EXHAUSTIVE = {"search": "full", "block": 16, "radius": 16, "raw": True}
LEAST_FLOW_GAIN = {"fine": 2, "coarse": 5}
LEAST_MIDDLEBURY_GAIN = {"fine": 2.5, "coarse": 6}


def directions(frames: list[Image]) -> list[Frames]:
    """What mestimate searches: each frame but the last, against the one before and the one after.
    Before the first stands that frame itself, which is no work and does not count."""
    return [*zip(frames, frames[1:]), *zip(frames[1:-1], frames)]


def mean_psnr(match: Motion | library.Motion, pairs: list[Frames]) -> float:
    return mean(map(match.psnr, pairs))


def race_mestimate(
    session: Session, method: str, frames: list[Image], matches: list[Motion]
) -> list[float]:
    """Milliseconds per direction: the peer's, less those of reading the clip, and each match's."""
    clip, pairs = scenes.write_y4m(session.scratch / "clip.y4m", frames), directions(frames)

    def search() -> None:
        graph = f"mestimate=method={method}:mb_size=16:search_param=16"
        if 2 * peers.filter_clip(session, clip, graph) - 1 != len(pairs):
            raise RuntimeError("this mestimate searches other frames than the benchmark counts")

    for match in matches:
        match()
    ours = [partial(mean_psnr, match, pairs) for match in matches]
    works: list[Work] = [partial(peers.filter_clip, session, clip, "null"), search, *ours]
    reading, searching, *times = session.medians(works, 3, warm_up=False)
    return [ms / len(pairs) for ms in (searching - reading, *times)]


def blocks(session: Session, report: Report) -> None:
    version, isas = peers.ffmpeg_version(session), session.library.isas
    frames = scenes.street_frames(session, session.count(30))
    first = frames[0], frames[1]
    report.race_table(f"Block motion against FFmpeg {version}, 1080p, ms per direction", isas)
    matches = [Motion(session, first, isa=isa, **EXHAUSTIVE) for isa in isas]
    theirs, *ours = race_mestimate(session, "esa", frames[:4], matches)
    report.race("full, against esa", theirs, ours, 80)
    matches = [Motion(session, first, isa=isa) for isa in isas]
    theirs, *ours = race_mestimate(session, "epzs", frames, matches)
    report.race("fast, against epzs", theirs, ours, 2)


def x264(session: Session, report: Report) -> None:
    """The peer's exhaustive search takes what an encoding with it takes more than with diamonds."""
    version, isas = peers.x264_version(session), session.library.isas
    frames = scenes.street_frames(session, session.count(30))
    clip = scenes.write_y4m_420(session.scratch / "clip.y4m", frames)
    pairs = list(zip(frames[1:], frames))  # an encoder searches the frame before
    works: list[Work] = [partial(peers.encode_clip, session, clip, me) for me in ("dia", "esa")]
    for isa in isas:
        works.append(partial(mean_psnr, Motion(session, pairs[0], isa=isa, **EXHAUSTIVE), pairs))
    diamond, exhaustive, *ours = (ms / len(pairs) for ms in session.medians(works, 7))
    report.race_table(f"The full search against x264 {version}, 1080p, ms per frame", isas)
    report.race("full, against esa", exhaustive - diamond, ours, 1.5)


def searches(session: Session, report: Report) -> None:
    frames = scenes.street_frames(session, session.count(30))
    pairs = list(zip(frames, frames[1:]))
    full, squared = (Motion(session, pairs[0], cost=c, **EXHAUSTIVE) for c in ("sad", "ssd"))
    times = session.medians([partial(mean_psnr, match, pairs) for match in (full, squared)], 3)
    report.table("SSD against SAD in the full search, 1080p, ms", "sad", "ssd", "ratio")
    report.ratio("street", times[0] / len(pairs), times[1] / len(pairs), Target("<=", 2))

    report.table("PSNR of the prediction, dB", "full", "fast", "gain")
    exhaustive = mean_psnr(full, pairs)
    for label, steps, target in ("default", 4, Target(">=", -0.2)), ("--subpixel 1", 1, None):
        fast = mean_psnr(Motion(session, pairs[0], subpixel=steps), pairs)
        report.row(label, [exhaustive, fast, fast - exhaustive], target)


def flow(session: Session, report: Report) -> None:
    peers.require_opencv_5()
    isas, times = session.library.isas, {}
    for group in scenes.FLOW_GROUPS:
        for scene in session.scenes(f"flow/{group}"):
            frames = scenes.read_frames(scene)
            works: list[Work] = [partial(peers.dense_flow, peers.dis_medium(), frames)]
            for detail in LEAST_FLOW_GAIN:
                works += [Flow(session, frames, detail=detail, isa=isa) for isa in isas]
            times[scenes.flow_name(scene)] = session.medians(works, 9)
    for i, detail in enumerate(LEAST_FLOW_GAIN):
        report.race_table(f"Dense flow, --detail {detail}, against DIS medium, ms", isas)
        for name, (theirs, *ours) in times.items():
            least = LEAST_MIDDLEBURY_GAIN if name.startswith("middlebury/") else LEAST_FLOW_GAIN
            report.race(name, theirs, ours[i * len(isas) :][: len(isas)], least[detail])
