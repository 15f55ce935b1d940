"""How near the exhaustive kernels come to the machine's limits, which rates.c measures.

The counts are the vector operations of each inner loop, without loads and stores. The time is the
whole call's, so prefilter, aprons, transposes and output all count against the share."""

import json
import math
from typing import NamedTuple

import scenes
from motion_speed import EXHAUSTIVE
from package import Motion, Stereo
from report import Report
from session import Session, find_tool, run

DISPARITIES = 128

# Per vector of 16-bit keys. stereo/cpu/block_keys.c: 7 for a column of bytes, which makes two such
# vectors; scale and add; the least, and the second best.
BLOCK_OPERATIONS = 7 / 2 + 2 + 2
# Per vector of bytes. sgm_costs.c, once for each of two sweeps: 10 for four nibbles and 8 for
# the window. sgm_paths.h: 7 a path, and 3 to add four up. sgm_winners.c: 10.
SGM_OPERATIONS = 2 * (10 + 8) + (4 * 7 + 3) + 10
# Per vector of 16-bit bounds. motion/cpu/sieve.c: subtract and abs for each of 4 coarse cells,
# their sum and a comparison. The candidates that survive are bounded again and matched besides.
BOUND_OPERATIONS = 4 * 2 + 3 + 1


class Kernel(NamedTuple):
    match: Stereo | Motion
    rate: str  # the kind of operation that limits it
    lane_bytes: float  # operations in all, times the bytes of a vector
    traffic: int  # the bytes of its inputs and its output


def kernels(session: Session, isa: str) -> dict[str, Kernel]:
    views = scenes.motorcycle(session).views
    a, b = scenes.street_frames(session, 2)
    raw = {"isa": isa, "raw": True, "range": (0, DISPARITIES - 1)}
    block, sgm = (Stereo(session, views, method=m, **raw) for m in ("block", "sgm"))
    full = Motion(session, (a, b), isa=isa, **EXHAUSTIVE)
    costs, candidates = views[0].size * DISPARITIES, math.prod(full().vectors.shape[:2]) * 33 * 33
    return {
        "block": Kernel(block, "simple", costs * 2 * BLOCK_OPERATIONS, 6 * views[0].size),
        "sgm": Kernel(sgm, "simple", costs * SGM_OPERATIONS, 6 * views[0].size),
        "full, bounds": Kernel(full, "simple", candidates * 2 * BOUND_OPERATIONS, 2 * a.size),
        # Over 100 % where the bounds beat any search that matches every candidate.
        "full, all SADs": Kernel(full, "sad", candidates * 16 * 16, 2 * a.size),
    }


def limits(session: Session, report: Report) -> None:
    rates = {
        isa: json.loads(run(find_tool(f"{session.build}/tests/bench/rates-{isa}")))
        for isa in session.library.isas
    }
    report.table(
        "One core's limits: 10^9 vector operations a second, and GB/s", "simple", "sad", "copy"
    )
    for isa, rate in rates.items():
        report.row(isa, [rate[kind] / 1e9 for kind in ("simple", "sad", "copy")])
    report.table("Share of those limits, --raw at 1080p", "ms", "least", "% ops", "% copy")
    for isa, rate in rates.items():
        jobs = kernels(session, isa)
        times = session.medians([kernel.match for kernel in jobs.values()], 5)
        for (name, kernel), ms in zip(jobs.items(), times):
            computing = 1e3 * kernel.lane_bytes / rate["vector_bytes"] / rate[kernel.rate]
            copying = 1e3 * kernel.traffic / rate["copy"]
            report.row(f"{name}, {isa}", [ms, computing, 100 * computing / ms, 100 * copying / ms])
