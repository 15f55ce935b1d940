"""The constants of a job's fitted.h, and a build of the library in which they are variables."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
LINE = re.compile(r"(\w+) = (-?\d+)(,? +/\* (-?\d+) to (-?\d+) \*/)")
ARRAY = "bmatch_fitted"  # of fit-replay.c


@dataclass
class Constant:
    name: str
    value: int
    least: int
    most: int


def header_of(job: str) -> Path:
    return SOURCE / "src" / job / "fitted.h"


def read_constants(job: str) -> list[Constant]:
    found = LINE.findall(header_of(job).read_text())
    return [Constant(name, int(value), int(low), int(high)) for name, value, _, low, high in found]


def write_constants(job: str, values: dict[str, int]) -> None:
    header = header_of(job)
    header.write_text(LINE.sub(lambda m: f"{m[1]} = {values[m[1]]}{m[3]}", header.read_text()))


def write_variables(job: str, folder: Path) -> None:
    """A header that stands in for fitted.h, where `folder` is searched first."""
    constants = read_constants(job)
    lines = [f"extern int {ARRAY}[];"]
    lines += [f"#define {constant.name} {ARRAY}[{i}]" for i, constant in enumerate(constants)]
    (folder / job).mkdir(parents=True, exist_ok=True)
    (folder / job / "fitted.h").write_text("\n".join(lines) + "\n")


def build_library(job: str, folder: Path) -> Path:
    write_variables(job, folder)
    options = ["--quiet", "--disable-cuda", "CPPFLAGS=-iquote ."]
    subprocess.run([SOURCE / "configure", *options], cwd=folder, check=True)
    target = "tests/bench/libfit.la"
    subprocess.run(["make", "-s", f"-j{os.cpu_count()}", target], cwd=folder, check=True)
    return folder / "tests/bench/.libs/libfit.so"
