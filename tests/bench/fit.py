#!/usr/bin/env python3
"""Fits the constants of src/stereo/fitted.h, on the library itself, and rewrites that file.

The match is in integers, so slopes come from differences, and BFGS follows them. The constants are
fitted in three parts: SGM's tuning; the facets; and the trust, which changes no disparity, needs
only the stages from RATE on, and has a loss of its own.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from fit_constants import build_library, read_constants, write_constants
from fit_examples import all_examples
from fit_losses import Scorer, cross_entropy, soft_bad_share
from library import Image

PARTS = ["tuning", "facets", "trust"]
DECAY = 2e-6  # of a squared cue's constant, so that one that does not matter goes to 0

CONSTANTS = read_constants("stereo")
LEAST, MOST = np.array([(constant.least, constant.most) for constant in CONSTANTS]).T
PROBE_SIZE = np.clip((MOST - LEAST) // 20, 1, 24)


def part_of(name: str) -> str:
    if name.startswith(("BM_COARSE", "BM_CLEAN", "BM_NOIS", "BM_FULL_TAP")):
        return "tuning"
    return "trust" if name.startswith("BM_TRUST") else "facets"


def minimise(loss: Callable[[Image], float], values: Image, free: Image, steps: int) -> Image:
    """Moves are in probe sizes. The first curvatures come from the same differences."""
    axes = np.diag(PROBE_SIZE)[free]
    here, move, last_slope = loss(values), None, None
    for _ in range(steps):
        up, down = (
            np.array([loss(np.clip(values + way * axis, LEAST, MOST)) for axis in axes])
            for way in (1, -1)
        )
        held = (values == LEAST)[free] & (up > here) | (values == MOST)[free] & (down > here)
        slope = np.where(held, 0, (up - down) / 2)
        if move is None:
            inverse = np.diag(1 / np.maximum(up + down - 2 * here, np.abs(slope) / 3 + 1e-3))
        elif (bend := move @ (slope - last_slope)) > 0:
            turn = np.eye(len(axes)) - np.outer(move, slope - last_slope) / bend
            inverse = turn @ inverse @ turn.T + np.outer(move, move) / bend
        way = np.where(held, 0, -inverse @ slope) @ axes
        trials = [np.clip(values + size * way, LEAST, MOST).round() for size in 2.0 ** np.r_[-3:2]]
        losses = [*map(loss, trials), *up, *down]  # where the loss is rough, a probe may be best
        trials += list(np.clip(values + np.r_[axes, -axes], LEAST, MOST))
        if min(losses) >= here:
            break
        best = trials[int(np.argmin(losses))]
        here, move, last_slope = min(losses), ((best - values) / PROBE_SIZE)[free], slope
        values = best
        print(f"  loss {here:.3f}", flush=True)
    return values


def fit_part(scorer: Scorer, values: Image, part: str, steps: int) -> Image:
    def loss(tried: Image) -> float:
        kind = cross_entropy if part == "trust" else soft_bad_share
        percents = scorer.percents(tried, kind, only_cells=part == "trust")
        return float(percents @ scorer.worths + DECAY * np.sum(tried[LEAST == -MOST] ** 2))

    free = np.array([part_of(c.name) == part and c.least < c.most for c in CONSTANTS])
    return minimise(loss, values, free, steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the real data; see bmatch-performance(7)")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="in turn")
    parser.add_argument("--steps", type=int, default=10, help="each takes about a minute of CPU")
    parser.add_argument("--library", type=Path, help="one that fit_constants.py has built")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        library = arguments.library or build_library("stereo", Path(folder))
        scorer = Scorer(library.resolve(), all_examples(arguments.data))
    values = np.array([constant.value for constant in CONSTANTS], float)
    print(scorer.report(values), flush=True)
    for part in arguments.parts:
        values = fit_part(scorer, values, part, arguments.steps)
        print(f"{part}: {scorer.report(values)}", flush=True)
        write_constants("stereo", {c.name: round(v) for c, v in zip(CONSTANTS, values)})


if __name__ == "__main__":
    main()
