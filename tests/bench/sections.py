"""The sections of the benchmark."""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import accuracy
import batches
import choice
import command
import flow_accuracy
import gpu
import growth
import limits
import motion_speed
import motion_trials
import python_calls
import release
import stereo_speed
import trials
from report import Report
from session import Missing, Session


def run_script(name: str, session: Session) -> int:
    """One of the measurements that also run on their own. Returns its exit status."""
    sys.stdout.flush()
    return subprocess.call([sys.executable, "-B", Path(__file__).with_name(name), session.program])


def flatness(session: Session, report: Report) -> None:
    session.data("rigs/euroc")
    report.table("Flat surfaces in the EuRoC cloud")
    print(report.verdict("all", run_script("flatness.py", session) == 0))


def robustness(session: Session, report: Report) -> None:
    session.data("stereo")
    if session.quick:
        raise Missing("it has no quick form")
    report.table("Stereo on degraded pairs")
    if run_script("robustness.py", session):
        raise RuntimeError("robustness.py failed")


SECTIONS: dict[str, Callable[[Session, Report], None]] = {
    "stereo-accuracy": accuracy.stereo,
    "flow-accuracy": flow_accuracy.errors,
    "flow-status": flow_accuracy.status,
    "degraded": trials.degraded,
    "flicker": trials.flicker,
    "honesty": trials.honesty,
    "near": trials.near,
    "handheld": trials.handheld,
    "movers": motion_trials.movers,
    "exposure": motion_trials.exposure,
    "release-errors": release.errors,
    "release-time": release.time,
    "release-memory": release.memory,
    "release-blocks": release.blocks,
    "command": command.whole,
    "default": stereo_speed.default,
    "block": stereo_speed.block,
    "options": stereo_speed.options,
    "threads": stereo_speed.threads,
    "scaling": stereo_speed.scaling,
    "mestimate": motion_speed.blocks,
    "x264": motion_speed.x264,
    "searches": motion_speed.searches,
    "flow": motion_speed.flow,
    "metres": python_calls.metres,
    "overhead": python_calls.overhead,
    "colour": python_calls.colour,
    "calls": python_calls.calls,
    "memory": growth.memory,
    "pixels": growth.pixels,
    "frames": growth.frames,
    "files": batches.files,
    "crowd": batches.crowd,
    "rectification": batches.rectification,
    "streams": batches.streams,
    "limits": limits.limits,
    "flatness": flatness,
    "robustness": robustness,
    "gpu": gpu.times,
    "gpu-identity": gpu.identity,
    "auto": choice.auto,
}
