"""Checksums of results on the samples. To renew results.txt: BMATCH=PROGRAM python3 checksums.py

A line is a checksum and a command, whose last word is its output.
"""

import hashlib
import itertools
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from decode import decode
from program import HERE, SAMPLES, run

RESULTS = HERE / "results.txt"


def checksum(command: str) -> str:
    """Of the decoded values, so that it depends on neither the encoder nor the machine."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "data").symlink_to(SAMPLES)
        Path(scratch, "raw-rig.txt").symlink_to(HERE / "raw-rig.txt")
        run(command, cwd=scratch)
        output = Path(scratch, command.split()[-1])
        values = decode(output).values
    if output.suffix == ".csv":
        values = values[:, :8]  # later versions may add columns
    numbers = values.astype(float)
    numbers = np.where(np.isfinite(numbers), numbers + 0.0, np.inf).astype("<f8")
    return hashlib.sha256(str(numbers.shape).encode() + numbers.tobytes()).hexdigest()[:16]


def read(path: Path) -> dict[str, str]:
    """The checksums, by command."""
    lines = (line.split(maxsplit=1) for line in path.read_text().splitlines())
    return {command: digest for digest, command in lines}


def write(path: Path, commands: Iterable[str]) -> None:
    path.write_text("".join(f"{checksum(command)} {command}\n" for command in commands))


def exact_modes() -> Iterable[str]:
    """Each cost, with windows, ranges, blocks and radii that take different paths."""
    stereo = "data/left.png data/right.png --method block"
    motion = "motion data/a.png data/b.png --search full"
    jobs = [
        (f"{stereo} --range 0:63", "d.pfm"),
        (f"{stereo} --range 0:63 --view right", "d.pfm"),
        (f"{stereo} --range 5:21 --window 1", "d.pfm"),
        (f"{stereo} --range=-20:50 --window 3", "d.pfm"),
        (f"{stereo} --range 0:299 --window 17", "d.pfm"),
        (f"{stereo} --range 8:40 --window 255", "d.pfm"),
        (motion, "v.csv"),
        (f"{motion} --block 4 --radius 3", "v.csv"),
        (f"{motion} --block 13 --radius 9", "v.csv"),
        (f"{motion} --block 64 --radius 40", "v.csv"),
        (f"{motion} --block 8 --radius 0", "v.csv"),
    ]
    for (job, output), cost in itertools.product(jobs, ["sad", "ssd"]):
        yield f"{job} --raw --prefilter none --cost {cost} -o {output}"


if __name__ == "__main__":
    write(RESULTS, read(RESULTS))
