"""Whole calls on a GPU, with all planes in its memory. gpu-times.c times and checks each."""

from pathlib import Path

import scenes
from report import Report, Target
from session import Missing, Session, find_tool, run

RUNS = 201
GIVEN = "range=0:127 align=off"
WINDOWS = range(3, 32, 2)


def require_gpu(session: Session) -> str:
    for line in run(session.program, "info").splitlines():
        if line.startswith("GPU 0"):
            return " ".join(line.split())
    raise Missing("there is no GPU")


def median_ms(session: Session, job: str, files: list[Path], options: str, runs: int) -> float:
    """Fails unless the result is the CPU's."""
    program = find_tool(f"{session.build}/tests/bench/gpu-times")
    return float(run(program, runs, job, *files, *options.split()).split()[1])


def times(session: Session, report: Report) -> None:
    print(f"\n{require_gpu(session)}")
    views = {
        "KITTI": scenes.kitti(session).views,
        "1080p": scenes.motorcycle(session).views,
        "street": tuple(scenes.street_frames(session, 2)),
    }
    files = {
        name: scenes.write_views(session.scratch / name, (first, second), "pgm")
        for name, (first, second) in views.items()
    }

    def time(job: str, scene: str, options: str) -> float:
        return median_ms(session, job, files[scene], options, session.count(RUNS))

    def row(label: str, job: str, scene: str, options: str, most: float = 0) -> None:
        report.row(label, [time(job, scene, options)], Target("<=", most) if most else None)

    report.table("Default stereo on the GPU", "ms")
    row("no options, KITTI", "stereo", "KITTI", "", 0.6)
    row("no options, 1080p", "stereo", "1080p", "", 1.3)
    row("0:127 unaligned, KITTI", "stereo", "KITTI", GIVEN)
    row("0:127 unaligned, 1080p", "stereo", "1080p", GIVEN)

    report.table("The block method on the GPU, 1080p, 0:127, unaligned", "ms")
    block = f"{GIVEN} method=block"
    row("window 9", "stereo", "1080p", block, 0.6)
    row("window 9, --raw", "stereo", "1080p", f"{block} raw=on", 0.25)
    for cost in "sad", "ssd":
        windows = WINDOWS[-1:] if session.quick else WINDOWS
        slowest = max(time("stereo", "1080p", f"{block} cost={cost} window={n}") for n in windows)
        report.row(f"slowest of 3 to 31, {cost}", [slowest], Target("<=", 0.7))

    report.table("Motion on the GPU, 1080p", "ms")
    row("full, ssd, radius 32", "motion", "street", "search=full raw=on cost=ssd radius=32", 0.22)
    row("full, sad, radius 16", "motion", "street", "search=full raw=on")
    row("fast", "motion", "street", "")
    for detail in "fine", "coarse":
        row(f"flow, {detail}", "flow", "street", f"detail={detail}", 2 if detail == "fine" else 0)
        row(f"with status, {detail}", "status", "street", f"detail={detail}")


def differs(session: Session, job: list[object], outputs: list[str]) -> bool:
    """Whether any file of these options depends on the back end."""
    files = {}
    for backend in "cpu", "cuda":
        names = {option: session.scratch / f"{backend}-{option}.npy" for option in outputs}
        run(*session.bmatch(*job, *(f"--{o}={n}" for o, n in names.items()), backend=backend))
        files[backend] = [name.read_bytes() for name in names.values()]
    return files["cpu"] != files["cuda"]


def identity(session: Session, report: Report) -> None:
    require_gpu(session)
    report.table("Real pairs on which a GPU's file is not the CPU's", "pairs", "differ")

    def row(label: str, group: str, inputs: str, outputs: str, *words: str) -> None:
        folders = sorted(session.data(group).glob("*/*"))[: 1 if session.quick else None]
        differing = sum(
            differs(session, [*words, *(folder / n for n in inputs.split())], outputs.split())
            for folder in folders
        )
        report.row(label, [len(folders), differing], Target("<=", 0))

    row("stereo", "stereo", "left.png right.png", "output", "stereo")
    for detail in "fine", "coarse":
        outputs = "output status backward"
        row(f"flow, {detail}", "flow", "a.png b.png", outputs, "motion", f"--detail={detail}")
