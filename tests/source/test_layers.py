"""Includes point one way, and what belongs to one folder stays there."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(os.environ["BMATCH_SOURCE_DIR"]) / "src"
# A build in the tree writes modules.c there.
FILES = {
    str(path.relative_to(SOURCE)): path.read_text()
    for path in sorted(SOURCE.glob("*/**/*"))
    if path.suffix in (".c", ".h", ".cu") and path.name != "modules.c"
}

JOBS = ["stereo", "flow", "motion"]
# A job's public functions choose the back end, so they see all of it.
ENTRIES = {
    "stereo/stereo.c",
    "stereo/ends.c",
    "stereo/ends.h",
    "stereo/verify.c",
    "motion/motion.c",
    "motion/verify.c",
    "rig/rectify.c",
    "bench/bench.c",
}

# What each room may include, besides its own headers and bmatch.h. Lower ones come first.
BELOW = {"base": [], "simd": ["base"], "gpu": ["base"]}
BELOW |= {
    "convert": ["base"],
    "convert/cpu": ["base", "convert", "simd"],
    "convert/cuda": ["base", "convert", "gpu"],
    "dispatch": ["base", "simd", "gpu", "convert", "convert/cpu", "convert/cuda"],
    "rig": ["base", "convert"],
    "rig entries": ["base", "dispatch", "rig"],
}
BACK_ENDS = {"cpu": ["simd"], "cuda": ["gpu"], "reference": []}
# The parts that a job shares with others. Each of its rooms sees the same room of those.
SHARED = {"stereo": ["facets"], "flow": ["facets"], "motion": ["flow"]}
for part in ["facets", *JOBS]:
    shared = SHARED.get(part, [])
    BELOW[part] = ["base", *shared]  # the definition
    for back_end, tools in BACK_ENDS.items():
        same_rooms = [f"{other}/{back_end}" for other in shared]
        BELOW[f"{part}/{back_end}"] = [*BELOW[part], part, *tools, *same_rooms]
for job, parts in {"stereo": ["stereo"], "motion": ["flow", "motion"]}.items():
    rooms = [room for room in BELOW if room.split("/")[0] in parts]
    BELOW[f"{job} entries"] = ["base", "dispatch", "rig", *rooms]
BELOW |= {
    "bench": ["base", "motion"],
    "bench/cpu": ["base", "bench", "simd"],
    "bench/cuda": ["base", "bench", "gpu", "motion/cuda"],
    "bench entries": ["base", "dispatch", "bench", "bench/cpu", "bench/cuda"],
    "io": ["base", "simd"],
    "cli": ["base", "io"],
}
PROGRAM = ["io", "cli"]
UTILITIES = {f"base/{name}.h" for name in ["arithmetic", "clock", "half", "limits", "plane"]}
UTILITIES |= {"base/arc_tangent.h", "base/luma.h", "base/unicode.h"}

# The float path does not have these motion stages. It checks the cost of any search's vectors.
WITHOUT_REFERENCE = {"pyramid", "seeds", "fast_search", "predict", "raw_flow"}
WITHOUT_REFERENCE |= {"exposure", "mismatch", "shortlist", "far_search", "adopt"}
WITHOUT_REFERENCE |= {"patches", "camera", "follow"}


def room_of(name):
    top, *rest = name.split("/")
    if name in ENTRIES:
        return f"{top} entries"
    return f"{top}/{rest[0]}" if rest[0] in ("cpu", "cuda", "reference") else top


def includes_of(name):
    return [found for found in re.findall(r'#include "(.*)"', FILES[name]) if "/" in found]


def included_by(room):
    return [(name, found) for name in FILES if room_of(name) == room for found in includes_of(name)]


def stages_of(header, enumeration):
    (body,) = re.findall(rf"enum {enumeration} {{(.*?)}};", FILES[header], re.DOTALL)
    *stages, count = re.findall(r"^ +BM_[A-Z]+_(\w+)", body, re.MULTILINE)
    assert stages and count == "STAGES"
    return [stage.lower() for stage in stages]


def test_the_rooms_are_all_the_folders_and_in_order():
    assert set(BELOW) == set(map(room_of, FILES))
    for position, below in enumerate(BELOW.values()):
        assert set(below) <= set(list(BELOW)[:position])


@pytest.mark.parametrize("room", BELOW)
def test_includes_point_down(room):
    allowed = [room, *BELOW[room]]
    assert [pair for pair in included_by(room) if room_of(pair[1]) not in allowed] == []


@pytest.mark.parametrize("job", ["facets", *JOBS])
def test_the_float_path_takes_only_constants_and_types(job):
    taken = {found for _, found in included_by(f"{job}/reference") if room_of(found) == job}
    split_rules = {"facets/rules.h", *(f"stereo/{p}_rules.h" for p in ("sgm", "cell", "pull"))}
    split_rules |= {name for name in FILES if re.fullmatch(r"flow/\w*rules\.h", name)}
    split_rules |= {"base/lucas_kanade.h", "base/sampling.h"}
    # The flow's float path is a back end of its pipeline, which gives the order of the steps.
    others = {"flow/fitted.h", "flow/pipeline.h"}
    assert taken <= {f"{job}/job.h", f"{job}/rules.h", *split_rules, *others}
    rules = re.findall(r"\nBM_SHARED.*?(bm_\w+)\(", "".join(FILES[name] for name in split_rules))
    code = "".join(text for name, text in FILES.items() if room_of(name) == f"{job}/reference")
    assert {"bm_rate_cell", "bm_linearise", "bm_claim"} <= set(rules)
    assert [rule for rule in rules if f"{rule}(" in code] == []


@pytest.mark.parametrize("job", JOBS)
def test_a_stage_has_a_file_of_its_name_in_each_back_end(job):
    stages = stages_of(f"{job}/job.h", f"bm_{job}_stage")
    missing = {
        name
        for stage in stages
        for name in (f"cpu/{stage}.c", f"cuda/{stage}.cu", f"reference/{stage}.c")
        if f"{job}/{name}" not in FILES and stage not in SHARED.get(job, [])
    }
    assert missing == {f"reference/{stage}.c" for stage in WITHOUT_REFERENCE if job == "motion"}


def test_a_conversion_has_a_file_of_its_name_in_both_back_ends():
    stages = stages_of("convert/job.h", "bm_convert_stage")
    names = {name for stage in stages for name in (f"cpu/{stage}.c", f"cuda/{stage}.cu")}
    assert {name for name in names if f"convert/{name}" not in FILES} == {"cuda/copy.cu"}


def test_a_stage_of_the_set_up_has_a_file_of_its_name():
    stages = stages_of("stereo/setup/job.h", "bm_setup_stage")
    assert [stage for stage in stages if f"stereo/cpu/{stage}.c" not in FILES] == []
    # The match has stages of these names too, whose kernels take another layout.
    modules = [f"setup_{stage}" if stage in ("describe", "probe") else stage for stage in stages]
    assert [name for name in modules if f"stereo/cuda/{name}.cu" not in FILES] == ["alignment"]


def test_every_kernel_waits_for_the_one_ahead_of_it():
    """The library lets kernels start early, so one with an entry of its own would race."""
    pattern = r"(?:__global__|\(\(global\b).*\n.*\n.*"
    (entry,) = [found for text in FILES.values() for found in re.findall(pattern, text)]
    assert "wait_for_previous_kernel();" in entry


def test_the_headers_of_all_definitions_compile_together():
    headers = [name for name in FILES if room_of(name) in JOBS and name.endswith(".h")]
    assert {"stereo/rules.h", "flow/rules.h", "motion/rules.h"} <= set(headers)
    # What the searches ask of a back end.
    text = """#include "motion/seed_window.h"
        typedef struct bm_window bm_window;
        uint32_t bm_window_cost(const bm_window *, bm_vector);
        bm_diamond bm_window_diamond(const bm_window *, bm_vector);
        void bm_window_compensate(bm_window *, bm_exposure);
        bm_block_sums bm_window_sums(const bm_window *, bm_vector);
        bm_gradient_sums bm_window_gradients(const bm_window *, bm_vector);
        void bm_window_open(bm_window *, const bmatch_plane *, bm_area, int);
        enum { BM_LANES = 1 };
        int bm_lane(void);
        int bm_add_lanes(int);
    """ + "".join(f'#include "{name}"\n' for name in headers)
    flags = ["-std=c11", "-Werror", "-fsyntax-only", f"-I{SOURCE}", "-xc", "-"]
    compiler = [word for word in shlex.split(os.environ["TEST_CC"]) if not word.startswith("-Wl,")]
    subprocess.run([*compiler, *flags], input=text, text=True, check=True)


def test_no_header_includes_itself_through_others():
    left = set(FILES)
    while leaves := {name for name in left if left.isdisjoint(includes_of(name))}:
        left -= leaves
    assert left == set()


def test_the_program_matches_only_through_the_public_header():
    used = {found for name in FILES if room_of(name) in PROGRAM for found in includes_of(name)}
    assert {found for found in used if room_of(found) == "base"} <= UTILITIES


@pytest.mark.parametrize(
    ("pattern", "places"),
    [
        (r"intrin\.h|arm_neon\.h|cpuid\.h|\b_mm\d*_|__(SSE|AVX|ARM_NEON)|BM_SIMD_", ("simd/",)),
        (r"#pragma omp", ("base/tiles.c",)),
        (r"<omp\.h>", ("base/tiles.c", "base/limits.c")),
        (r"<(png|jpeglib|tiffio|zlib|isa-l/\w+)\.h>", ("io/",)),
        (r"<(yaml|expat)\.h>", ("rig/files/",)),
        (r"\b(stderr|stdout)\b|\b(printf|puts|exit|abort)\((?!printf)", ("cli/", "io/")),
    ],
)
def test_each_dependency_has_its_place(pattern, places):
    users = [name for name, text in FILES.items() if re.search(pattern, text)]
    assert users and [name for name in users if not name.startswith(places)] == []
