#!/usr/bin/env python3
"""Bad pixels of the default stereo match on real pairs, degraded as real cameras degrade them.

Usage: robustness.py BMATCH [OPTION...], with the data's folder in BMATCH_TEST_DATA.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np

Image = Any
Degradation = Callable[[Image, int], Image]  # of a view's luma and its index


def as_bytes(luma: Image) -> Image:
    return np.clip(np.round(luma), 0, 255).astype(np.uint8)


def with_noise(luma: Image, view: int, sigma: float) -> Image:
    return luma + np.random.default_rng(view).normal(0, sigma, luma.shape)


def through_jpeg(luma: Image, _view: int) -> Image:
    return cv2.imdecode(cv2.imencode(".jpg", luma, [cv2.IMWRITE_JPEG_QUALITY, 75])[1], 0)


def lowered(luma: Image, view: int) -> Image:
    return luma[np.maximum(np.arange(len(luma)) - 3 * view, 0)]


DEGRADATIONS: dict[str, Degradation] = {
    "as published": lambda luma, _: luma,
    "right view at 60 %": lambda luma, view: as_bytes(luma * (1 - 0.4 * view)),
    "right view gamma 0.6": lambda luma, view: as_bytes(255 * (luma / 255) ** (1 - 0.4 * view)),
    "both at 1/8": lambda luma, _: as_bytes(luma / 8),
    "noise, sigma 4": lambda luma, view: as_bytes(with_noise(luma, view, 4)),
    "JPEG, quality 75": through_jpeg,
    "10 of 16 bits": lambda luma, _: luma.astype(np.uint16) * 4,
    "right view 3 rows down": lowered,
    "enlarged 4 times": lambda luma, _: cv2.resize(
        luma, None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC
    ),
}


def read_truth(folder: Path) -> Image:
    """In pixels; NaN where nothing is scored."""
    truth: Image
    if (folder / "truth.pfm").exists():
        _, size, scale, samples = (folder / "truth.pfm").read_bytes().split(b"\n", 3)
        shape = [int(side) for side in size.split()[::-1]]
        truth = np.frombuffer(samples, "<f4" if float(scale) < 0 else ">f4").reshape(shape)[::-1]
    else:
        truth = read_image(folder / "truth.png", cv2.IMREAD_UNCHANGED) / 256
    scored = np.isfinite(truth) & (truth > 0)
    if (folder / "mask.png").exists():
        scored &= read_image(folder / "mask.png", cv2.IMREAD_GRAYSCALE) == 255
    return np.where(scored, truth, np.nan)


def read_image(path: Path, mode: int) -> Image:
    return cv2.imread(str(path), mode)


def score(command: list[str], folder: Path, degrade: Degradation) -> tuple[float, float, int]:
    """Per cent bad of all pixels and of the surest four fifths; and the number of warnings."""
    with tempfile.TemporaryDirectory() as scratch:
        for view, name in enumerate(("left", "right")):
            luma = cv2.cvtColor(read_image(folder / f"{name}.png", 1), cv2.COLOR_BGR2GRAY)
            cv2.imwrite(f"{scratch}/{name}.pgm", degrade(luma, view))
        outputs = ["-o", "d.npy", "--confidence", "c.pgm", "--json", "-q"]
        done = subprocess.run(
            [*command, "left.pgm", "right.pgm", *outputs],
            cwd=scratch,
            stdout=subprocess.PIPE,
            check=True,
        )
        values = np.load(f"{scratch}/d.npy")
        confidence = read_image(Path(scratch) / "c.pgm", cv2.IMREAD_GRAYSCALE)
    truth = read_truth(folder)
    scale = len(values) // len(truth)
    scored = np.isfinite(truth)
    centres = np.s_[scale // 2 :: scale, scale // 2 :: scale]
    limit = np.maximum(3, 0.05 * truth[scored]) if folder.parent.name == "kitti" else 1
    bad = ~(np.abs(values[centres][scored] / scale - truth[scored]) <= limit)
    surest = np.argsort(confidence[centres][scored], kind="stable")[len(bad) // 5 :]
    return 100 * bad.mean(), 100 * bad[surest].mean(), len(json.loads(done.stdout)["warnings"])


def main() -> None:
    if len(sys.argv) < 2 or "BMATCH_TEST_DATA" not in os.environ:
        sys.exit(__doc__)
    command = [os.path.abspath(sys.argv[1]), *sys.argv[2:]]
    for group in sorted((Path(os.environ["BMATCH_TEST_DATA"]) / "stereo").iterdir()):
        print(f"\n{group.name:24} % bad  surest 4/5  worst rise  warnings")
        published = None
        for name, degrade in DEGRADATIONS.items():
            rows = np.array([score(command, scene, degrade) for scene in sorted(group.iterdir())])
            published = rows[:, 0] if published is None else published
            bad, of_surest, _ = rows.mean(0)
            rise = (rows[:, 0] - published).max()
            print(f"{name:24}{bad:6.2f}{of_surest:12.2f}{rise:12.2f}{rows[:, 2].sum():10.0f}")


if __name__ == "__main__":
    main()
