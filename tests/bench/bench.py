#!/usr/bin/env python3
"""bmatch beside OpenCV, FFmpeg and x264 on real input: see bmatch-performance(7)."""

import argparse
import importlib
import os
import platform
import re
import sys
import tempfile
import warnings
from pathlib import Path
from types import ModuleType

try:
    import cv2
    from library import Library
    from report import Report
    from sections import SECTIONS
    from session import RELEASE, Missing, Release, Session
except ModuleNotFoundError as error:
    sys.exit(
        f"{sys.executable} lacks {error.name}: set BENCH_PYTHON to one with numpy and OpenCV 5"
    )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help=f"by default all of: {', '.join(SECTIONS)}")
    add("--build", type=Path, default=".", help="the folder with bmatch, libbmatch.so and python/")
    add("--release", type=Path, help=f"the same for {RELEASE}, to compare with")
    add("--backend", choices=["cpu", "cuda", "auto"], default="cpu", help="for the streams")
    add("--quick", action="store_true", help="small inputs, once: only shows that it all runs")
    arguments = parser.parse_intermixed_args()
    for name in arguments.sections:
        if name not in SECTIONS:
            parser.error(f"there is no section '{name}'; there are: {', '.join(SECTIONS)}")
    return arguments


def open_library(build: Path, option: str) -> Library:
    for folder in build / ".libs", build:
        for path in sorted(folder.glob("libbmatch.so*")):
            return Library(path)
    sys.exit(f"there is no libbmatch.so in {build}: give {option}")


def open_package(build: Path) -> ModuleType:
    if not (build / "python/bmatch").is_dir():
        sys.exit(f"there is no python/bmatch in {build}: give --build")
    sys.path.insert(0, str(build / "python"))
    package = importlib.import_module("bmatch")
    warnings.simplefilter("ignore", package.InputWarning)  # the trials are meant to be hard
    return package


def open_release(build: Path) -> Release:
    library = open_library(build, "--release")
    if library.version != RELEASE:
        sys.exit(f"{build} holds bmatch {library.version}: --release takes a build of {RELEASE}")
    return Release(build, library)


def processor() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(
        r"^model name\s*: (.*)", info.read_text() if info.exists() else "", re.MULTILINE
    )
    return model[1] if model else platform.machine()


def main() -> None:
    arguments = parse_arguments()
    build = arguments.build.resolve()
    library, report = open_library(build, "--build"), Report(judging=not arguments.quick)
    package = open_package(build)
    release = open_release(arguments.release.resolve()) if arguments.release else None
    data, ffmpeg = os.environ.get("BMATCH_TEST_DATA"), os.environ.get("BENCH_FFMPEG") or "ffmpeg"
    cv2.setNumThreads(1)
    print(f"bmatch {library.version}, OpenCV {cv2.__version__}, {processor()}")
    print(f"{library.cores} cores; one thread and {library.isas[-1]} unless a table says otherwise")
    for name in arguments.sections or SECTIONS:
        with tempfile.TemporaryDirectory(prefix="bmatch-bench-") as scratch:
            session = Session(
                build=build,
                package=package,
                library=library,
                release=release,
                data_folder=Path(data) if data else None,
                ffmpeg=ffmpeg,
                x264=os.environ.get("BENCH_X264") or "x264",
                backend=arguments.backend,
                quick=arguments.quick,
                scratch=Path(scratch),
            )
            try:
                SECTIONS[name](session, report)
            except Missing as reason:
                report.skip(name, str(reason))
    report.conclude()


if __name__ == "__main__":
    main()
