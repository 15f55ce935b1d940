"""The dense flow against ground truth, beside OpenCV's DIS; and how its status finds errors."""

from pathlib import Path

import cv2
import numpy as np
import peers
from library import MATCHED, Image
from package import Flow
from report import Report, Target
from scenes import FLOW_GROUPS, flow_name, read_frames, read_image, read_true_flow
from session import Session

MOST_ERROR = {"middlebury": 0.26, "large": 6.5, "sintel": 12.5, "kitti": 3.8}
MOST_COARSE_RATIO = {"kitti": 1.1}  # to DIS's error; elsewhere 1
MOST_PAIR_RATIO = 1.05
WRONG_PIXELS = 3


def end_point_errors(flow: Image, truth: Image) -> Image:
    """NaN where nothing is scored. An unknown vector counts as no motion."""
    errors: Image = np.linalg.norm(np.nan_to_num(flow) - truth, axis=2)
    return errors


def mean_errors(session: Session, scene: Path) -> list[float]:
    """Of DIS medium, of coarse detail and of no options."""
    a, b = (read_image(scene / name, cv2.IMREAD_GRAYSCALE) for name in ("a.png", "b.png"))
    flows = [peers.dense_flow(peers.dis_medium(), (a, b))]
    for detail in "coarse", "fine":
        flows.append(Flow(session, read_frames(scene), detail=detail)().flow)
    truth = read_true_flow(scene)
    return [float(np.nanmean(end_point_errors(flow, truth))) for flow in flows]


def errors(session: Session, report: Report) -> None:
    pairs: dict[str, list[float]] = {}
    means = {}
    for group in FLOW_GROUPS:
        rows = {flow_name(s): mean_errors(session, s) for s in session.scenes(f"flow/{group}")}
        pairs |= rows
        means[group] = np.mean(list(rows.values()), axis=0).tolist()

    report.table("Mean end-point error of the flow, px", "DIS", "coarse", "bmatch")
    for group, row in means.items():
        report.row(group, row, Target("<=", MOST_ERROR[group]))
    report.table("The same with --detail coarse, px", "DIS", "coarse", "ratio")
    for group, (peer, coarse, _) in means.items():
        report.ratio(group, peer, coarse, Target("<=", MOST_COARSE_RATIO.get(group, 1)))
    report.table("The same by pair, px", "DIS", "bmatch", "ratio")
    for name, (peer, _, fine) in pairs.items():
        report.ratio(name, peer, fine)
    peer, _, fine = max(pairs.values(), key=lambda row: row[2] / row[0])
    report.ratio("the worst pair", peer, fine, Target("<=", MOST_PAIR_RATIO))


def flagged_percent(session: Session, detail: str) -> list[float]:
    """Of all pairs' wrong pixels together, and of their other scored ones."""
    wrong, right = [], []
    for group in FLOW_GROUPS:
        for scene in session.scenes(f"flow/{group}"):
            found = Flow(session, read_frames(scene), detail=detail).match(flow=True, status=True)
            error = end_point_errors(found.flow, read_true_flow(scene))
            wrong.append(found.status[error > WRONG_PIXELS])
            right.append(found.status[error <= WRONG_PIXELS])
    return [100 * float(np.mean(np.concatenate(part) != MATCHED)) for part in (wrong, right)]


def status(session: Session, report: Report) -> None:
    wrong, right = zip(*(flagged_percent(session, detail) for detail in ("coarse", "fine")))
    report.table("Pixels of the flow whose status is not 0, %", "coarse", "bmatch")
    report.row(f"off by over {WRONG_PIXELS} px", wrong, Target(">=", 65))
    report.row("the rest", right, Target("<=", 8))
