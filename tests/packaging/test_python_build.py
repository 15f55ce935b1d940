"""pip's back end on a project in miniature, and make's part in installing and testing."""

import base64
import email
import hashlib
import os
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

SOURCE = Path(os.environ["BMATCH_SOURCE_DIR"])
sys.path.insert(0, str(SOURCE / "src" / "python"))
import build_backend  # noqa: E402
from build_backend import autotools  # noqa: E402

# Debian's package of each command.
TOOLS = {"gcc": "gcc", "make": "make", "strip": "binutils", "pkg-config": "pkg-config"}
AUTOTOOLS = {"autoreconf": "autoconf", "automake": "automake", "libtoolize": "libtool"}

# Stages its arguments and a list of the sources as the package.
CONFIGURE = """
mkdir -p python/bmatch
printf '%s\\n' "$CFLAGS" "$@" >python/bmatch/arguments
find src -type f >python/bmatch/sources
echo library >python/bmatch/libbmatch.so
printf '#define HAVE_%s 1\\n' ${FOUND:-LIBYAML EXPAT} >config.h
"""


@pytest.fixture
def tools(tmp_path, monkeypatch):
    """A release as the current folder. Returns the folder on PATH, whose tools do nothing."""
    project, folder = tmp_path / "the project", tmp_path / "bin"
    for path in (project / "src", folder):
        path.mkdir(parents=True)
    monkeypatch.chdir(project)
    for name in autotools.SOURCES + autotools.GENERATED:
        Path(name).touch()
    for name in ("pyproject.toml", "COPYING", "README"):
        shutil.copyfile(SOURCE / name, name)
    Path("configure.ac").write_text("AC_INIT([bmatch], [7.8.9])\n")
    Path("configure").write_text(CONFIGURE)
    Path("src/kernel.c").touch()

    for name in ("sh", "mkdir", "find"):
        (folder / name).symlink_to(shutil.which(name))
    for name in TOOLS | AUTOTOOLS:
        (folder / name).write_text("#!/bin/sh\n")
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(folder))
    for variable, _ in (autotools.BUILD_TOOLS | autotools.CHECKOUT_TOOLS).values():
        monkeypatch.delenv(variable, raising=False)
    return folder


def wheel(settings=None):
    with zipfile.ZipFile(Path("..", build_backend.build_wheel("..", settings))) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.parametrize("hook", [build_backend.build_wheel, build_backend.build_sdist])
@pytest.mark.parametrize(("command", "package"), (TOOLS | AUTOTOOLS).items())
def test_a_missing_tool_is_named_before_any_work(tools, capfd, hook, command, package):
    Path("configure").unlink()
    (tools / command).unlink()
    with pytest.raises(SystemExit, match=f"without: {package}\n"):
        hook("..")
    assert capfd.readouterr().out == ""


def test_a_release_needs_no_autotools_but_a_checkout_with_a_configure_does(tools):
    for command in AUTOTOOLS:
        (tools / command).unlink()
    assert "bmatch/libbmatch.so" in wheel()
    Path(".gitignore").touch()
    with pytest.raises(SystemExit, match="without: autoconf, automake, libtool\n"):
        wheel()


def test_a_compiler_that_the_user_names_is_the_one_looked_for(tools, monkeypatch):
    monkeypatch.setenv("CC", "gcc-99 -m64")
    with pytest.raises(SystemExit, match=r"gcc-99 \(named by CC\)"):
        wheel()
    assert wheel({"configure": "CC=gcc"})


def test_a_step_that_fails_is_named(tools):
    (tools / "make").write_text("#!/bin/sh\nexit 2\n")
    with pytest.raises(SystemExit, match="this failed: make"):
        wheel()


def test_an_editable_install_says_what_to_do_instead():
    with pytest.raises(SystemExit, match="build/python on PYTHONPATH"):
        build_backend.build_editable("..")


@pytest.mark.parametrize("given", ["--with-expat 'X=a b'", ["--with-expat", "'X=a b'"]])
def test_the_users_settings_come_last(tools, monkeypatch, given):
    monkeypatch.setenv("CFLAGS", "-g")
    flags, *arguments = wheel({"configure": given})["bmatch/arguments"].splitlines()
    assert flags == "-O2 -g"
    assert "--disable-program" in arguments and arguments[-2:] == ["--with-expat", "X=a b"]


@pytest.mark.parametrize(("found", "wanted"), [("EXPAT", "libyaml"), ("LIBYAML", "libexpat1")])
def test_a_missing_calibration_library_gets_a_warning(tools, monkeypatch, found, wanted):
    monkeypatch.setenv("FOUND", found)
    with pytest.warns(UserWarning, match=f"install {wanted}-dev") as warnings:
        wheel()
    assert len(warnings) == 1


def test_the_tree_is_left_alone_and_its_objects_are_not_used(tools):
    for name in ("kernel.o", "kernel.lo", "kernel.gpu"):
        Path("src", name).touch()
    before = {path: path.stat().st_mtime_ns for path in Path().rglob("*")}
    assert wheel()["bmatch/sources"] == "src/kernel.c\n"
    assert {path: path.stat().st_mtime_ns for path in Path().rglob("*")} == before


def test_the_wheel_records_its_files_and_has_the_version_of_configure(tools):
    files, info = wheel(), "bmatch-7.8.9.dist-info"
    assert build_backend.prepare_metadata_for_build_wheel("..") == info
    assert Path("..", info, "METADATA").read_text() == files[f"{info}/METADATA"]
    assert email.message_from_string(files[f"{info}/METADATA"])["Version"] == "7.8.9"
    assert "\nTag: py3-none-" in files[f"{info}/WHEEL"] and "-any" not in files[f"{info}/WHEEL"]
    assert files[f"{info}/licenses/COPYING"] == Path("COPYING").read_text()

    *rows, last = (line.split(",") for line in files.pop(f"{info}/RECORD").splitlines())
    assert last == [f"{info}/RECORD", "", ""] and [row[0] for row in rows] == list(files)
    for name, digest, size in rows:
        content = files[name].encode()
        decoded = base64.urlsafe_b64decode(digest.removeprefix("sha256=") + "=")
        assert (decoded, int(size)) == (hashlib.sha256(content).digest(), len(content))


def test_make_installs_where_python_searches_or_knows_that_it_does_not(tmp_path):
    venv.create(tmp_path / "env", symlinks=True)
    python = tmp_path / "env" / "bin" / "python"

    def site_folder(prefix):
        command = [python, SOURCE / "src" / "python" / "site_folder.py", prefix]
        done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
        return done.returncode, prefix / done.stdout.strip()

    status, folder = site_folder(tmp_path / "env")
    (folder / "installed.py").touch()
    assert status == 0 and subprocess.call([python, "-c", "import installed"]) == 0
    status, folder = site_folder(tmp_path)
    assert status == 3 and folder.is_relative_to(tmp_path / "lib")


@pytest.mark.parametrize(
    ("suite", "lack", "compiler", "reason"),
    [
        ("python", "", "gcc", None),
        ("python", "shared library", "gcc -fsanitize=thread", "shared library"),
        ("python", "", "gcc -fsanitize=address", "unsanitized library"),
        ("cli", "program", "gcc -fsanitize=address", None),
    ],
)
def test_only_the_packages_tests_skip_where_it_cannot_load(tmp_path, suite, lack, compiler, reason):
    test = tmp_path / "tests" / suite / "test_some.py"
    test.parent.mkdir(parents=True)
    test.write_text("def test(): pass")
    variables = os.environ | {"PYTHON_TESTS_LACK": lack, "TEST_CC": compiler}
    command = ["sh", SOURCE / "tests" / "run-pytest", test]
    done = subprocess.run(command, env=variables, stdout=subprocess.PIPE, text=True)
    if reason:
        assert (done.returncode, done.stdout) == (77, f"skipped: needs the optional {reason}\n")
    else:
        assert done.returncode == 0 and "1 passed" in done.stdout
