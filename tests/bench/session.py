"""What all sections of the benchmark share: the build under test, the data and the effort."""

import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from library import Library

Work = Callable[[], object]
Size = tuple[int, int]

RELEASE = "0.1.0"


class Missing(Exception):
    """A section cannot run here. The text says what it lacks."""


def find_tool(name: str) -> str:
    path = shutil.which(name)
    if not path:
        raise Missing(f"there is no program '{name}'")
    return path


def run(*command: object) -> str:
    """The standard output of a command that must succeed."""
    return subprocess.check_output(list(map(str, command)), stdin=subprocess.DEVNULL, text=True)


def on_cores(count: int, command: list[str]) -> list[str]:
    """The command, confined to that many of this process's cores."""
    cores = sorted(os.sched_getaffinity(0))[:count]
    return [find_tool("taskset"), "--cpu-list", ",".join(map(str, cores)), *command]


def elapsed_ms(work: Work) -> float:
    start = time.perf_counter()
    work()
    return 1e3 * (time.perf_counter() - start)


class Release(NamedTuple):
    build: Path
    library: Library


@dataclass
class Session:
    build: Path
    package: ModuleType
    library: Library
    release: Release | None
    data_folder: Path | None
    ffmpeg: str
    x264: str
    backend: str
    quick: bool
    scratch: Path

    @property
    def program(self) -> str:
        return find_tool(str(self.build / "bmatch"))

    def bmatch(self, *arguments: object, backend: str = "cpu") -> list[str]:
        return [self.program, *map(str, arguments), "--quiet", f"--backend={backend}"]

    def of_release(self) -> "Session":
        if not self.release:
            raise Missing(f"there is no build of {RELEASE}; give --release")
        return replace(self, build=self.release.build, library=self.release.library)

    def data(self, name: str) -> Path:
        if not self.data_folder:
            raise Missing("BMATCH_TEST_DATA is not set")
        if not (self.data_folder / name).exists():
            raise Missing(f"there is no {self.data_folder / name}")
        return self.data_folder / name

    def require_cores(self, least: int) -> None:
        if self.library.cores < least:
            raise Missing(f"it takes {least} cores")

    def scenes(self, group: str) -> list[Path]:
        return sorted(self.data(group).iterdir())[: 1 if self.quick else None]

    def size(self, size: Size) -> Size:
        return (size[0] // 4, size[1] // 4) if self.quick else size

    def count(self, count: int) -> int:
        return max(count // 10, 2) if self.quick else count

    def medians(self, works: Sequence[Work], rounds: int, warm_up: bool = True) -> list[float]:
        """Milliseconds. The works take turns, so that a busy moment slows them all alike."""
        if warm_up and not self.quick:
            for work in works:
                work()
        times = [[elapsed_ms(work) for work in works] for _ in range(1 if self.quick else rounds)]
        return [statistics.median(column) for column in zip(*times)]
