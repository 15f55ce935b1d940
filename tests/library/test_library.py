"""The shared library and libbmatch(3) keep to bmatch.h, and the manual's examples run."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(os.environ["BMATCH_SOURCE_DIR"])
LIBRARY = Path(os.environ["BMATCH_BUILD_DIR"]) / ".libs" / "libbmatch.so"
HEADER = (SOURCE / "src" / "bmatch.h").read_text()
MANUAL = (SOURCE / "man" / "libbmatch.3").read_text()
FUNCTIONS = set(re.findall(r"^BMATCH_API [^(]*?(bmatch_\w+)\(", HEADER, re.MULTILINE))

# Programs link against these. One may be added, but none may go while the soname stays.
EXPORTS = {
    f"bmatch_{name}"
    for name in """
        attach bench create default_threads describe_gpu describe_option destroy expect_pairs
        get_figure get_option isa_name message motion set_option stereo verify_motion verify_stereo
        version warning_code warning_text
    """.split()
}

needs_library = pytest.mark.skipif(not LIBRARY.exists(), reason="needs the optional shared library")


def output_of(*command):
    environment = {**os.environ, "LD_LIBRARY_PATH": str(LIBRARY.parent)}
    return subprocess.check_output(command, env=environment, text=True)


def package_flags():
    """What pkg-config makes of bmatch.pc, pointed at the build in place of an installation."""
    places = {"includedir": SOURCE / "src", "libdir": LIBRARY.parent}
    definitions = [f"--define-variable={name}={path}" for name, path in places.items()]
    package = LIBRARY.parents[1] / "src" / "bmatch.pc"
    return shlex.split(output_of("pkg-config", *definitions, "--cflags", "--libs", package))


def example(start):
    blocks = re.findall(r"^\.Bd -literal.*?\n(.*?)^\.Ed", MANUAL, re.MULTILINE | re.DOTALL)
    (block,) = (block for block in blocks if block.startswith(start))
    return block.replace("\\e", "\\")


@needs_library
def test_the_exports_are_the_headers_functions():
    lines = output_of(*shlex.split(os.environ["TEST_NM"]), "-D", "--defined-only", LIBRARY)
    assert {line.split()[-1] for line in lines.splitlines()} == FUNCTIONS == EXPORTS
    assert b"\0libbmatch.so.0\0" in LIBRARY.read_bytes()


def test_the_manual_declares_and_describes_every_function():
    synopsis, description = MANUAL.split(".Sh DESCRIPTION")
    for part in (synopsis, description):
        assert set(re.findall(r"^\.Fn (\w+)", part, re.MULTILINE)) == FUNCTIONS


def test_the_manual_names_every_constant():
    pattern = r"\bBMATCH_[A-Z0-9_]+"
    constants = set(re.findall(pattern, HEADER)) - {"BMATCH_H", "BMATCH_API"}
    assert set(re.findall(pattern, MANUAL)) - {"BMATCH_ISA"} == constants


def test_the_manuals_prototypes_are_the_headers():
    header = re.sub(r"\s", "", HEADER)
    for result, name, parameters in re.findall(
        r"^\.Ft (.*)\n\.Fn (\w+) (.*)", MANUAL, re.MULTILINE
    ):
        prototype = f"{shlex.split(result)[0]} {name}({','.join(shlex.split(parameters))});"
        assert prototype.replace(" ", "") in header


@needs_library
@pytest.mark.parametrize(
    ("compiler", "standard", "name"),
    [("TEST_CC", "c99", "example.c"), ("TEST_CXX", "c++11", "example.cc")],
)
def test_the_c_example_runs(tmp_path, compiler, standard, name):
    command = shlex.split(os.environ[compiler])
    if compiler == "TEST_CXX" and not shutil.which(command[0]):
        pytest.skip("needs the optional C++ compiler")
    (tmp_path / name).write_text(example("#include"))
    flags = [f"-std={standard}", "-pedantic-errors", *package_flags()]
    output_of(*command, tmp_path / name, *flags, "-o", tmp_path / "example")
    assert output_of(tmp_path / "example") == "disparity 12, 5 m\n"
