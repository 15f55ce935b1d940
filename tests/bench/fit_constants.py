"""The constants of src/stereo/fitted.h, and a build of the library in which they are variables."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
HEADER = SOURCE / "src/stereo/fitted.h"
LINE = re.compile(r"(\w+) = (-?\d+)(,? +/\* (-?\d+) to (-?\d+) \*/)")
ARRAY = "bmatch_fitted"  # of fit-replay.c


@dataclass
class Constant:
    name: str
    value: int
    least: int
    most: int


def read_constants() -> list[Constant]:
    found = LINE.findall(HEADER.read_text())
    return [Constant(name, int(value), int(low), int(high)) for name, value, _, low, high in found]


def write_constants(values: dict[str, int]) -> None:
    HEADER.write_text(LINE.sub(lambda m: f"{m[1]} = {values[m[1]]}{m[3]}", HEADER.read_text()))


def write_variables(folder: Path) -> None:
    """A header that stands in for fitted.h, where `folder` is searched first."""
    constants = read_constants()
    lines = [f"extern int {ARRAY}[];"]
    lines += [f"#define {constant.name} {ARRAY}[{i}]" for i, constant in enumerate(constants)]
    (folder / "stereo").mkdir(parents=True, exist_ok=True)
    (folder / "stereo/fitted.h").write_text("\n".join(lines) + "\n")


def build_library(folder: Path) -> Path:
    write_variables(folder)
    options = ["--quiet", "--disable-program", "--disable-cuda", "CPPFLAGS=-iquote ."]
    subprocess.run([SOURCE / "configure", *options], cwd=folder, check=True)
    target = "tests/bench/libfit.la"
    subprocess.run(["make", "-s", f"-j{os.cpu_count()}", target], cwd=folder, check=True)
    return folder / "tests/bench/.libs/libfit.so"
