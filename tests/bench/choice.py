"""--backend auto against both back ends: whole processes, with the GPU's start and exit."""

import os
import subprocess
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import scenes
from gpu import require_gpu
from library import Image
from report import Report, Target
from session import Session, on_cores, run

BACKENDS = "cpu", "cuda", "auto"
JOBS = {
    "stereo": ["stereo", "--split=sbs", "--format=pfm"],
    "blocks": ["motion", "--format=csv"],
    "flow": ["motion", "--format=flo"],
}
KITTI_SIZE, PHOTO = (1242, 375), (6000, 4000)

# Name, size, pairs, and whether they come through a pipe, which does not tell their number.
RUNS = [
    ("KITTI", KITTI_SIZE, 1, False),
    ("1080p", scenes.FULL_HD, 1, False),
    ("24MP", PHOTO, 1, False),
    *(("1080p", scenes.FULL_HD, n, piped) for n in (5, 30, 300) for piped in (False, True)),
]


class Case(NamedTuple):
    label: str
    job: str
    clip: Path
    piped: bool


def frames_for(session: Session, job: str, size: tuple[int, int]) -> list[Image]:
    """Frames that can be repeated without a cut."""
    if job == "stereo":
        return [np.hstack(scenes.motorcycle(session, size).views)]
    frames = scenes.clip_frames(session, scenes.STREET, 2 if size == PHOTO else 4)
    frames = [cv2.resize(frame, session.size(size)) for frame in frames]
    return frames + frames[-2:0:-1]


def cases(session: Session) -> Iterator[Case]:
    """Each overwrites the clip of the one before."""
    clip = session.scratch / "clip.y4m"
    for job in JOBS:
        for name, size, pairs, piped in RUNS:
            count = min(pairs, session.count(pairs)) + (job != "stereo")
            frames = frames_for(session, job, size)
            with clip.open("wb") as file:
                file.write(scenes.y4m_header(frames[0]))
                file.writelines(islice(cycle(scenes.y4m_frames([f]) for f in frames), count))
            yield Case(f"{job} {pairs}x{name}{' pipe' * piped}", job, clip, piped)


def process(session: Session, case: Case, cores: int, backend: str) -> None:
    arguments = *JOBS[case.job], "-" if case.piped else case.clip, "-o", os.devnull
    command = on_cores(cores, session.bmatch(*arguments, backend=backend))
    if case.piped:
        with subprocess.Popen(["cat", case.clip], stdout=subprocess.PIPE) as writer:
            subprocess.run(command, stdin=writer.stdout, check=True)
    else:
        run(*command)


def auto(session: Session, report: Report) -> None:
    print(f"\n{require_gpu(session)}")
    for cores in sorted({min(count, session.library.cores) for count in (2, 16)}):
        report.table(f"--backend auto against the faster, {cores} cores, ms", *BACKENDS, "ratio")
        for case in cases(session):
            works = [partial(process, session, case, cores, backend) for backend in BACKENDS]
            cpu, cuda, chosen = session.medians(works, 3, warm_up=False)
            report.row(case.label, [cpu, cuda, chosen, chosen / min(cpu, cuda)], Target("<=", 1.2))
