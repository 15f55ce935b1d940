"""Errors on the real data. To renew floors.txt:

    BMATCH=PROGRAM BMATCH_TEST_DATA=FOLDER python3 floors.py

A line is a scene and the most error allowed there: for stereo the percentage of bad pixels, and
for flow the mean end-point error in pixels.
"""

import os
import tempfile
from pathlib import Path

import numpy as np
from decode import measurements
from PIL import Image
from program import HERE, run

FLOORS = HERE / "floors.txt"
DATA = Path(os.environ.get("BMATCH_TEST_DATA", "")).absolute()
SLACK = 1.03


def truth_of(folder: Path) -> np.ndarray:
    """NaN where nothing is scored."""
    truth = measurements(next(folder.glob("truth.*")))
    if (folder / "mask.png").exists():
        truth[np.array(Image.open(folder / "mask.png").convert("L")) != 255] = np.nan
    return truth


def bad_share(disparity: np.ndarray, truth: np.ndarray, kitti: bool) -> float:
    """Unknown, or off by over a pixel; for KITTI, by over both 3 pixels and 5 per cent."""
    limit = np.maximum(3, 0.05 * truth) if kitti else 1
    good = np.abs(disparity - truth) <= limit
    return 100 * float(np.mean(~good[np.isfinite(truth)]))


def end_point_error(flow: np.ndarray, truth: np.ndarray) -> float:
    """Unknown counts as no motion."""
    return float(np.nanmean(np.linalg.norm(np.nan_to_num(flow) - truth, axis=-1)))


def error_on(scene: str) -> float:
    folder = DATA / scene
    with tempfile.TemporaryDirectory() as scratch:
        result = Path(scratch, "result.npy")
        if scene.startswith("flow/"):
            run("motion", folder / "a.png", folder / "b.png", "-o", result)
            return end_point_error(measurements(result), truth_of(folder))
        run("stereo", folder / "left.png", folder / "right.png", "-o", result)
        return bad_share(measurements(result), truth_of(folder), "/kitti/" in scene)


def scenes() -> list[str]:
    folders = [*DATA.glob("stereo/*/*/"), *DATA.glob("flow/*/*/")]
    return sorted(str(folder.relative_to(DATA)) for folder in folders)


def floors() -> dict[str, float]:
    return {scene: float(most) for scene, most in map(str.split, FLOORS.read_text().splitlines())}


if __name__ == "__main__":
    if not scenes():
        raise SystemExit(__doc__)
    FLOORS.write_text("".join(f"{scene:32}{SLACK * error_on(scene):7.3f}\n" for scene in scenes()))
