"""Includes point one way, and what belongs to one folder stays there."""

import os
import re
from pathlib import Path

import pytest

SOURCE = Path(os.environ["BMATCH_SOURCE_DIR"]) / "src"
# A build in the tree writes modules.c there.
FILES = {
    str(path.relative_to(SOURCE)): path.read_text()
    for path in sorted(SOURCE.glob("*/**/*"))
    if path.suffix in (".c", ".h", ".cu") and path.name != "modules.c"
}

# What each folder may include, besides its own headers and bmatch.h. Lower ones come first.
BELOW = {
    "base": [],
    "simd": ["base"],
    "kernels": ["base", "simd"],
    "cuda": ["base", "kernels"],
    "reference": ["base", "kernels"],
    "stereo": ["base", "kernels", "cuda", "reference"],
    "motion": ["base", "kernels", "cuda", "reference"],
    "bench": ["base", "kernels", "cuda"],
    "io": ["base"],
    "camera": ["base", "io"],
    "cli": ["base", "io", "camera"],
}
PROGRAM = ["io", "camera", "cli"]
UTILITIES = {f"base/{name}.h" for name in ["arithmetic", "clock", "half", "limits", "plane"]}


def folder_of(name):
    return name.split("/")[0]


def includes_of(name):
    return [found for found in re.findall(r'#include "(.*)"', FILES[name]) if "/" in found]


def test_the_layers_are_all_the_folders_and_in_order():
    assert set(BELOW) == set(map(folder_of, FILES))
    for position, below in enumerate(BELOW.values()):
        assert set(below) <= set(list(BELOW)[:position])


@pytest.mark.parametrize("folder", BELOW)
def test_includes_point_down(folder):
    allowed = [folder, *BELOW[folder]]
    own = [name for name in FILES if folder_of(name) == folder]
    assert [(a, b) for a in own for b in includes_of(a) if folder_of(b) not in allowed] == []


def test_no_header_includes_itself_through_others():
    left = set(FILES)
    while leaves := {name for name in left if left.isdisjoint(includes_of(name))}:
        left -= leaves
    assert left == set()


def test_the_program_matches_only_through_the_public_header():
    used = {found for name in FILES if folder_of(name) in PROGRAM for found in includes_of(name)}
    assert {found for found in used if folder_of(found) == "base"} <= UTILITIES


@pytest.mark.parametrize(
    ("pattern", "places"),
    [
        (r"intrin\.h|arm_neon\.h|cpuid\.h|\b_mm\d*_|__(SSE|AVX|ARM_NEON)|BM_SIMD_", ("simd/",)),
        (r"#pragma omp|<omp\.h>", ("base/tiles.c",)),
        (r"<(png|jpeglib|tiffio|libdeflate)\.h>", ("io/",)),
        (r"<(yaml|expat)\.h>", ("camera/files/",)),
        (r"\b(stderr|stdout)\b|\b(printf|puts|exit|abort)\((?!printf)", ("cli/", "io/")),
    ],
)
def test_each_dependency_has_its_place(pattern, places):
    users = [name for name, text in FILES.items() if re.search(pattern, text)]
    assert users and [name for name in users if not name.startswith(places)] == []
