"""The whole command on a colour PNG pair, from the files to the file, against 0.1.0's."""

import json
from functools import partial
from pathlib import Path
from statistics import median

import scenes
from report import Report, Target
from session import RELEASE, Missing, Session, on_cores, run

LEAST_GAIN_BY_CORES = {2: 1.3, 16: 2.2}
STEPS = "read", "match", "write"


def colour_pair(session: Session) -> list[Path]:
    """Saved by Pillow, as OpenCV's PNGs are hardly compressed."""
    try:
        from PIL import Image
    except ModuleNotFoundError:
        raise Missing("this Python lacks Pillow") from None
    paths = [session.scratch / name for name in ("left.png", "right.png")]
    for path in paths:
        view = Image.open(session.data(scenes.MOTORCYCLE) / path.name).convert("RGB")
        view.resize(session.size(scenes.FULL_HD), Image.Resampling.BICUBIC).save(path)
    return paths


def split(commands: list[list[str]], rounds: int) -> list[list[float]]:
    """For each command, the median milliseconds of each step, as it reports them."""
    records = [[json.loads(run(*c, "--json"))["ms"] for c in commands] for _ in range(rounds)]
    return [[median(ms[step] for ms in column) for step in STEPS] for column in zip(*records)]


def whole(session: Session, report: Report) -> None:
    session.require_cores(2)
    builds, views = (session.of_release(), session), colour_pair(session)
    outputs = [session.scratch / name for name in ("old.png", "new.png")]
    for cores, least in LEAST_GAIN_BY_CORES.items():
        if cores > session.library.cores:
            continue
        commands = [on_cores(cores, b.bmatch(*views, "-o", o)) for b, o in zip(builds, outputs)]
        old, new = session.medians([partial(run, *command) for command in commands], 21)
        title = f"The command on a 1080p colour PNG pair, {cores} cores, ms"
        report.table(title, RELEASE, "bmatch", "times")
        report.race("whole", old, [new], least)
        for step, before, after in zip(STEPS, *split(commands, session.count(11))):
            report.race(step, before, [after])
    report.table("The size of its PNG, kB", RELEASE, "bmatch", "ratio")
    old, new = (output.stat().st_size / 1e3 for output in outputs)
    report.ratio("1080p", old, new, Target("<=", 1.2))
