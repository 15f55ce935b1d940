"""Stereo's errors against ground truth, beside OpenCV's. Only the peers are told a range."""

from pathlib import Path

import numpy as np
import peers
from library import Image
from package import Stereo
from report import Report, Target
from scenes import Pair, whole_vectors
from session import Session

MOST_BAD_PERCENT = {"middlebury": 11.8, "kitti": 3.35, "eth3d": 5.5}
MOST_COARSE_BAD_PERCENT = {"kitti": 3.7, "eth3d": 7}  # elsewhere, fewer than StereoSGBM
MOST_SSD_LOSS = 1.5


def bad_percent(disparity: Image, truth: Image, data_set: str) -> float:
    """Off by over 1 pixel or, on KITTI, by over both 3 pixels and 5 %. Unknown is bad."""
    tolerance = np.fmax(0.05 * truth, 3) if data_set == "kitti" else 1
    good = np.count_nonzero(np.abs(disparity - truth) <= tolerance)
    return float(100 - 100 * good / np.count_nonzero(~np.isnan(truth)))


def score_stereo(session: Session, scene: Path) -> list[float]:
    pair = Pair.load(scene)
    disparities = whole_vectors(pair.disparities)
    maps = [
        peers.dense_disparity(peers.stereo_bm(disparities), pair.views),
        peers.dense_disparity(peers.stereo_sgbm(disparities), pair.views),
        Stereo(session, pair.views, method="block")(),
        Stereo(session, pair.views, cost="ssd")(),
        Stereo(session, pair.views, detail="coarse")(),
        Stereo(session, pair.views)(),
    ]
    return [bad_percent(disparity, pair.truth, scene.parent.name) for disparity in maps]


def stereo(session: Session, report: Report) -> None:
    means = {}
    for name in MOST_BAD_PERCENT:
        scores = [score_stereo(session, scene) for scene in session.scenes(f"stereo/{name}")]
        means[name] = np.mean(scores, axis=0).tolist()
    report.table("Bad pixels, %", "BM", "SGBM", "block", "ssd", "coarse", "sgm")
    for name, row in means.items():
        report.row(name, row, Target("<=", MOST_BAD_PERCENT[name]))
    report.table("Bad pixels with --detail coarse, %", "SGBM", "coarse")
    for name, (_, sgbm, _, _, coarse, _) in means.items():
        most = MOST_COARSE_BAD_PERCENT.get(name)
        target = Target("<=", most) if most else Target("<", round(sgbm, 2))
        report.row(name, [sgbm, coarse], target)
    report.table("Bad pixels, points more", "points")
    for name in "middlebury", "kitti":
        bm, _, block, ssd, _, default = means[name]
        report.row(f"{name}: block - BM", [block - bm], Target("<", 0))
        report.row(f"{name}: ssd - sad", [ssd - default], Target("<=", MOST_SSD_LOSS))
