"""Errors and warnings. The library words its advice for the program, so it is reworded here."""

from __future__ import annotations

import re
from collections.abc import Sequence


class Error(RuntimeError):
    """The machine or the build lacks what was asked for, or the GPU's driver failed."""


class InputWarning(UserWarning):
    """The images or their calibration look wrong, so the result may be."""


# Applied in order, so whole phrases come before the options in them.
_PHRASES = [
    ("give its image first and add --swap", "add swap=True, and still match the left view first"),
    ("the left one's --calib first", "the left one's first"),
    ("give --calib for each", "give Rig.load a file for each"),
    ("give --calib for", "give Rig.load"),
    ("raw ones with their --calib", "raw ones with a rig made from their calibration"),
    ("--calib-unit m, cm or mm", 'unit="m", "cm" or "mm"'),
    ("--calib-unit cm", 'unit="cm"'),
    ("--calib-unit", "unit="),
    ("--calib", "Rig.load"),
    ("by --focal and --baseline", "by Rig.rectified"),
    ("only --focal and --baseline", "only Rig.rectified"),
    ("--focal and --baseline are for", "Rig.rectified is for"),
    ("as --focal", "as Rig.rectified's focal"),
    ("--align off", 'align="off"'),
    ("--backend cpu", 'backend="cpu"'),
    ("--raw", "raw=True"),
    (
        "run ./quickstart on this machine, or configure with --with-cuda-arch=native and",
        "build bmatch again with",
    ),
    ("; 'bmatch info' lists them", ""),
]
_OPTION = re.compile(r"(?<![\w-])--(focal|baseline|doffs|range|isa)\b")
_FILE_LABEL = re.compile(r"<file (\d)>")


def file_label(index: int) -> bytes:
    """The library gets this for a file's name, which rewording therefore cannot touch."""
    return b"<file %d>" % index


def reword(message: bytes, file_names: Sequence[str]) -> str:
    text = message.decode(errors="replace")
    for program, python in _PHRASES:
        text = text.replace(program, python)
    names = {str(index): name for index, name in enumerate(file_names)}
    return _FILE_LABEL.sub(lambda label: names.get(label[1], label[0]), _OPTION.sub(r"\1", text))
