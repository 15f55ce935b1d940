"""Writes the frozen files: BMATCH=PROGRAM python3 freeze.py NEW-FOLDER

This is the record of how 0.1.0/ was made, but for bmatch.h, which is a copy.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import checksums
import numpy as np
import runs
from PIL import Image
from program import SAMPLES, records, run

VIEW = (44, 36, 84, 60)  # of the stereo samples at a quarter of their size
FRAME = (64, 48, 100, 70)  # of the motion samples at half their size

CALIBRATION = """\
cam0=[128 0 19.5; 0 128 11.5; 0 0 1]
cam1=[128 0 20.5; 0 128 11.5; 0 0 1]
doffs=1
baseline=80
width=40
height=24
"""


def sample(name: str, factor: int, box: tuple[int, int, int, int]) -> np.ndarray:
    return np.array(Image.open(SAMPLES / name).reduce(factor).crop(box))


def small_clip() -> bytes:
    """The luma of the sample clip's first three frames, at a quarter of their size."""
    frames = (SAMPLES / "clip.y4m").read_bytes().split(b"FRAME\n")[1:4]
    images = [Image.frombytes("L", (352, 110), frame).reduce(4) for frame in frames]
    planes = [b"FRAME\n" + image.crop((0, 8, 88, 24)).tobytes() for image in images]
    return b"YUV4MPEG2 W88 H16 F5:1 Ip A1:1 Cmono\n" + b"".join(planes)


def write_inputs(folder: Path) -> None:
    left, right = sample("left.png", 4, VIEW), sample("right.png", 4, VIEW)
    truth = np.array(Image.open(SAMPLES / "true-disparity.png"))[::4, ::4] // 4
    mask = np.full(left.shape[:2], 255, np.uint8)
    mask[3:9, 20:31] = 0
    images = {
        "left.png": left,
        "right.png": right,
        "stacked.png": np.vstack([left, right])[..., 1].copy(),
        "deep.png": left[..., 1].astype(np.uint16) * 256 + left[..., 0],
        "mask.png": mask,
        "truth.png": truth[VIEW[1] : VIEW[3], VIEW[0] : VIEW[2]].astype(np.uint16),
        "a.png": sample("a.png", 2, FRAME),
        "b.png": sample("b.png", 2, FRAME),
    }
    folder.mkdir(parents=True)
    for name, pixels in images.items():
        Image.fromarray(pixels).save(folder / name)
    (folder / "clip.y4m").write_bytes(small_clip())
    (folder / "calib.txt").write_text(CALIBRATION)
    (folder / "list.txt").write_text("left,right\nleft.png,right.png\na.png,b.png\n")


def write_outputs(release: Path, name: str, line: str, status: int = 0) -> None:
    inputs = release / "inputs"
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(inputs, scratch, dirs_exist_ok=True)
        Path(scratch, "c.png").write_text("not an image")
        run(line, cwd=scratch, status=status)
        unwanted = shutil.ignore_patterns("c.png", "report.*", *(p.name for p in inputs.iterdir()))
        shutil.copytree(scratch, release / "outputs" / name, ignore=unwanted, dirs_exist_ok=True)


def main(release: Path) -> None:
    if records("info")[0]["version"] != "0.1.0":
        sys.exit("BMATCH must be version 0.1.0")
    write_inputs(release / "inputs")
    for name, line in (runs.EXACT | runs.SIZED | runs.PICTURES).items():
        write_outputs(release, name, line)
    for name, line in runs.REPORTS.items():
        write_outputs(release, "reports", f"{line} --json={name}.jsonl")
    write_outputs(release, "gaps", runs.BROKEN_OFF, status=1)
    (release / "help").mkdir()
    for command in runs.COMMANDS:
        (release / "help" / f"{command}.txt").write_bytes(run(f"{command} --help").stdout)
    checksums.write(release / "exact.txt", checksums.exact_modes())


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
