"""Whole processes, with their files: a lone pair, batches and streams."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np
import peers
import scenes
from library import Image
from report import Report, Target
from session import Session, elapsed_ms, run

PROCESSES = 4


@contextmanager
def opencv_on_all_cores(session: Session) -> Iterator[None]:
    cv2.setNumThreads(session.library.cores)
    try:
        yield
    finally:
        cv2.setNumThreads(1)


def views_in(scene: Path) -> list[Path]:
    return [scene.resolve() / "left.png", scene.resolve() / "right.png"]


def link_batch(folder: Path, sources: list[Path], count: int) -> list[Path]:
    """Two directories of `count` views, taken from the source scenes in turn."""
    sides = [folder / "left", folder / "right"]
    for side in sides:
        side.mkdir(parents=True)
    for number, scene in enumerate(islice(cycle(sources), count)):
        for side, view in zip(sides, views_in(scene)):
            (side / f"{number:04}.png").symlink_to(view)
    return sides


def busy_percent(session: Session, command: list[str]) -> float:
    before = os.times()
    seconds = elapsed_ms(partial(run, *command)) / 1e3
    after = os.times()
    used = sum(after[2:4]) - sum(before[2:4])  # the children's user and system time
    return 100 * used / seconds / session.library.cores


def files(session: Session, report: Report) -> None:
    matcher, output = peers.stereo_sgbm(scenes.KITTI_DISPARITIES), session.scratch / "out.png"
    left, right = views_in(session.data(scenes.KITTI))
    sides = link_batch(session.scratch, session.scenes("stereo/kitti"), session.count(36))
    pairs = list(zip(*(sorted(side.iterdir()) for side in sides)))
    batch = session.bmatch(*sides, "-o", session.scratch / "out/{name}.png")

    def python_loop() -> None:
        for first, second in pairs:
            peers.match_files(matcher, first, second, session.scratch / first.name)

    title = "KITTI files against imread, 3WAY and imwrite, all cores, ms a pair"
    report.race_table(title, ["bmatch"])
    with opencv_on_all_cores(session):
        lone = partial(run, *session.bmatch(left, right, "-o", output))
        peer, ours = session.medians(
            [partial(peers.match_files, matcher, left, right, output), lone], 21
        )
        report.race("a process for one pair", peer, [ours], 2.5)
        peer, ours = session.medians([python_loop, partial(run, *batch)], 3, warm_up=False)
        report.race("a batch", peer / len(pairs), [ours / len(pairs)], 3)
    report.table("Share of the cores that a batch keeps busy", "%")
    report.row("KITTI", [busy_percent(session, batch)], Target(">", 90))


def run_in_turn(commands: list[list[str]]) -> None:
    for command in commands:
        run(*command)


def run_at_once(commands: list[list[str]]) -> None:
    processes = [subprocess.Popen(command) for command in commands]
    if any([process.wait() for process in processes]):
        raise RuntimeError(f"one of these failed: {commands}")


def crowd(session: Session, report: Report) -> None:
    jobs = {
        "a pair each": (views_in(session.data(scenes.KITTI)), 11),
        "a batch each": (
            link_batch(session.scratch, session.scenes("stereo/kitti"), session.count(12)),
            3,
        ),
    }
    report.table(f"{PROCESSES} processes in turn and at once, ms", "turn", "once", "ratio")
    for label, (inputs, rounds) in jobs.items():
        outputs = [session.scratch / f"{i}/{{name}}.png" for i in range(PROCESSES)]
        commands = [session.bmatch(*inputs, "-o", output) for output in outputs]
        works = [partial(manner, commands) for manner in (run_in_turn, run_at_once)]
        in_turn, at_once = session.medians(works, rounds)
        report.ratio(label, in_turn, at_once, Target("<=", 1.15))


def rectification(session: Session, report: Report) -> None:
    """Both batches are encoded alike, so that decoding takes the same share of each."""
    rig, count = session.data("rigs/euroc"), session.count(40)
    calibration = [f"--calib={rig}/cam{i}.yaml" for i in range(2)]
    works = []
    for suffix, options in ("-rectified", []), ("", calibration):
        folder = session.scratch / f"views{suffix}"
        left, right = (scenes.read_luma(rig / f"{side}{suffix}.png") for side in ("left", "right"))
        scenes.write_views(folder, (left, right), "png")
        sides = link_batch(folder, [folder], count)
        command = session.bmatch(*sides, *options, "-j1", "-o", folder / "out/{name}.png")
        works.append(partial(run, *command))
    ready, raw = session.medians(works, 5)
    report.table("Rectification in a batch, ms a pair", "ready", "raw", "ratio")
    report.ratio("EuRoC", ready / count, raw / count, Target("<=", 1.2))


def frames_per_second(session: Session, frames: list[Image], *arguments: str) -> float:
    """Of a stream that repeats the frames, from a pipe to /dev/null, with the program's start."""
    header, body = session.scratch / "header", session.scratch / "frames"
    header.write_bytes(scenes.y4m_header(frames[0]))
    body.write_bytes(scenes.y4m_frames(frames))
    repeats = session.count(10 * session.library.cores) // 2
    command = session.bmatch(*arguments, "-", "-o", os.devnull, backend=session.backend)

    def stream() -> None:
        with subprocess.Popen(["cat", header, *[body] * repeats], stdout=subprocess.PIPE) as source:
            subprocess.run(command, stdin=source.stdout, check=True)

    return 1e3 * repeats * len(frames) / session.medians([stream], 3, warm_up=False)[0]


def streams(session: Session, report: Report) -> None:
    both = [np.hstack(scenes.playtable(session, scenes.FULL_HD).views)] * session.count(10)
    report.table(f"1080p Y4M through a pipe, --backend {session.backend}, all cores", "fps")
    for method in "sgm", "block":
        options = "--split=sbs", f"--method={method}", "--format=pfm"
        report.row(f"stereo, {method}", [frames_per_second(session, both, *options)])
    frames = scenes.street_frames(session, session.count(11))
    there_and_back = frames + frames[-2:0:-1]
    for label, extension in ("blocks", "csv"), ("flow", "flo"):
        rate = frames_per_second(session, there_and_back, "motion", f"--format={extension}")
        report.row(f"motion, {label}", [rate])
