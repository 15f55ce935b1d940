#!/usr/bin/env python3
"""How flat the mattress and the floor come out in the cloud of the raw EuRoC pair."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

TARGET = 0.01
CALIBRATIONS = [("cam0.yaml", "cam1.yaml"), ("intrinsics.yml", "extrinsics.yml")]
# Convex outlines, clockwise, as (x / z, y / z): these hold for any rectified focal length.
SURFACES = {
    "mattress": [(-0.33, -0.35), (0.39, -0.34), (0.36, 0.01), (-0.35, -0.07)],
    "floor": [(-0.65, 0.03), (-0.30, 0.0), (0.45, 0.10), (0.78, 0.48), (-0.65, 0.48)],
}


def make_cloud(program: str, rig: Path, names: tuple[str, str]) -> tuple[Points, float]:
    """The points, and the focal length."""
    with tempfile.TemporaryDirectory() as folder:
        cloud = Path(folder) / "cloud.ply"
        command = [program, str(rig / "left.png"), str(rig / "right.png"), f"--cloud={cloud}"]
        command += ["--json", *(f"--calib={rig / name}" for name in names)]
        report = json.loads(subprocess.check_output(command))
        body = cloud.read_bytes().split(b"end_header\n", 1)[1]
    points = np.frombuffer(body, [("xyz", "<f4", 3), ("rgb", "u1", 3)])["xyz"]
    return points.astype(np.float64), report["rig"]["focal"]


def within(points: Points, outline: list[tuple[float, float]]) -> tuple[Points, float]:
    """The points inside the outline, and its area."""
    x, y = points[:, 0] / points[:, 2], points[:, 1] / points[:, 2]
    inside, area = np.ones(len(points), bool), 0.0
    for (x0, y0), (x1, y1) in zip(outline, outline[1:] + outline[:1]):
        inside &= (x1 - x0) * (y - y0) >= (y1 - y0) * (x - x0)
        area += (x0 * y1 - x1 * y0) / 2
    return points[inside], area


def roughness(points: Points) -> float:
    """The median over all points of distance from the plane over depth. The plane n . p = 1 is
    fitted in inverse depth, where matching errs evenly, and then to the nearest nine tenths."""
    rays, nearness = points / points[:, 2:], 1 / points[:, 2]
    fitted = np.ones(len(points), bool)
    for _ in range(5):
        normal = np.linalg.lstsq(rays[fitted], nearness[fitted], rcond=None)[0]
        distances = np.abs(rays @ normal - nearness) / np.linalg.norm(normal)
        fitted = distances <= np.quantile(distances, 0.9)
    return float(np.median(distances))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bmatch", help="the program")
    parser.add_argument("--data", default=os.environ.get("BMATCH_TEST_DATA"), type=Path)
    arguments = parser.parse_args()
    if not arguments.data:
        parser.error("give --data or set BMATCH_TEST_DATA")
    worst = 0.0
    print(f"{'calibration':16}{'surface':10}{'covered':>8}{'depth':>8}{'off plane':>11}")
    for names in CALIBRATIONS:
        cloud, focal = make_cloud(arguments.bmatch, arguments.data / "rigs" / "euroc", names)
        for surface, outline in SURFACES.items():
            points, area = within(cloud, outline)
            covered, share = len(points) / (area * focal**2), roughness(points)
            depth = np.median(points[:, 2])
            print(f"{names[0]:16}{surface:10}{covered:8.0%}{depth:6.2f} m{share:11.2%}")
            worst = max(worst, share)
    print(f"target: under {TARGET:.0%} of the depth")
    return int(worst >= TARGET)


if __name__ == "__main__":
    sys.exit(main())
