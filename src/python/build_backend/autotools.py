"""Runs the Autotools on a temporary copy of the current folder, which itself is only read."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

SOURCES = [
    *("configure.ac", "Makefile.am", "pyproject.toml", "quickstart"),
    *("COPYING", "HACKING", "NEWS", "README"),
    *("data", "m4", "man", "src", "tests"),
]
# What autoreconf makes, and a release brings along.
GENERATED = ["aclocal.m4", "build-aux", "config.h.in", "configure", "Makefile.in"]
# What a build in the tree leaves among the sources, and make would take as up to date.
LEFTOVERS = shutil.ignore_patterns(".*", "*.o", "*.lo", "*.la", "*.gpu", "*.gpu.*", "__pycache__")

# By Debian's package: the variable that names the tool, and else the commands that may be it.
BUILD_TOOLS = {
    "gcc": ("CC", ["gcc", "cc", "clang"]),
    "make": ("MAKE", ["gmake", "make"]),
    "binutils": ("STRIP", ["strip"]),
    "pkg-config": ("PKG_CONFIG", ["pkg-config"]),
}
CHECKOUT_TOOLS = {
    "autoconf": ("AUTORECONF", ["autoreconf"]),
    "automake": ("AUTOMAKE", ["automake"]),
    "libtool": ("LIBTOOLIZE", ["libtoolize", "glibtoolize"]),
}

# By config.h's macro: what cannot be read without it, and Debian's package.
CALIBRATION_LIBRARIES = {
    "HAVE_LIBYAML": ("YAML or JSON", "libyaml-dev"),
    "HAVE_EXPAT": ("XML", "libexpat1-dev"),
}


def is_release() -> bool:
    """A checkout may have a configure too, but one that is older than its sources."""
    return Path("configure").exists() and not Path(".gitignore").exists()


def find_tools(arguments: list[str]) -> dict[str, list[str]]:
    """The command for each tool's variable. Exits with the names of all that are missing."""
    variables = {**os.environ, **dict(word.split("=", 1) for word in arguments if "=" in word)}
    needed = BUILD_TOOLS if is_release() else BUILD_TOOLS | CHECKOUT_TOOLS
    tools, missing = {}, []
    for package, (variable, usual) in needed.items():
        named = shlex.split(variables.get(variable, ""))
        commands = [named] if named else [[name] for name in usual]
        if found := [command for command in commands if shutil.which(command[0])]:
            tools[variable] = found[0]
        else:
            missing.append(f"{named[0]} (named by {variable})" if named else package)
    if missing:
        sys.exit(
            f"bmatch cannot be built without: {', '.join(missing)}\n"
            "These are Debian's names. Install them, or your system's equivalents, and try again."
        )
    return tools


def copy_sources(tree: Path) -> None:
    for name in SOURCES + GENERATED if is_release() else SOURCES:
        if Path(name).is_dir():
            shutil.copytree(name, tree / name, ignore=LEFTOVERS)
        else:
            shutil.copy(name, tree)
    # One date for all, in whichever order they were unpacked, so that make asks for no autoconf.
    now = time.time()
    for path in tree.rglob("*"):
        path.chmod(path.stat().st_mode | 0o200)
        os.utime(path, (now, now))


def run(tree: Path, *command: str) -> None:
    # As pip's other back ends do, add the user's CFLAGS to the optimisation. A make that runs pip
    # must not hand down its own variables.
    variables = {"CFLAGS": f"-O2 {os.environ.get('CFLAGS', '')}", "MAKEFLAGS": ""}
    print(shlex.join(command), flush=True)
    if subprocess.run(command, cwd=tree, env=os.environ | variables).returncode != 0:
        sys.exit(f"bmatch was not built, as this failed: {shlex.join(command)}")


@contextmanager
def configured(arguments: list[str]) -> Iterator[tuple[Path, dict[str, list[str]]]]:
    """A configured copy of the sources, and the tools."""
    tools = find_tools(arguments)
    with tempfile.TemporaryDirectory(prefix="bmatch-") as folder:
        tree = Path(folder)
        copy_sources(tree)
        if not is_release():
            run(tree, *tools["AUTORECONF"], "--install", "--force")
        run(tree, "sh", "configure", "--disable-dependency-tracking", *arguments)
        yield tree, tools


def warn_of_missing_libraries(config_header: str) -> None:
    for macro, (syntax, package) in CALIBRATION_LIBRARIES.items():
        if f"#define {macro} " not in config_header:
            warnings.warn(
                f"this build of bmatch cannot read calibration files in {syntax}; "
                f"for those, install {package} (Debian's name) and build again",
                stacklevel=1,
            )


def build_package(arguments: list[str]) -> dict[str, bytes]:
    """The files of the import package, with a stripped library, by their paths in a wheel."""
    with configured(["--disable-program", "--without-python", *arguments]) as (tree, tools):
        # The affinity holds a container's limit.
        cpus = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        run(tree, *tools["MAKE"], f"-j{cpus or 1}", "python/staged")
        package = tree / "python" / "bmatch"
        unneeded = "-x" if sys.platform == "darwin" else "--strip-unneeded"
        run(tree, *tools["STRIP"], unneeded, str((package / "libbmatch.so").resolve()))
        warn_of_missing_libraries((tree / "config.h").read_text("utf-8"))
        return {f"bmatch/{path.name}": path.read_bytes() for path in sorted(package.iterdir())}


@contextmanager
def release_tree(name: str) -> Iterator[Path]:
    """The folder that `make dist` packs."""
    # A release holds the program too. As nothing is compiled, its libraries need not be there.
    assumed = ["LIBPNG_CFLAGS= ", "LIBPNG_LIBS= ", "LIBJPEG_CFLAGS= ", "LIBJPEG_LIBS= "]
    with configured(["--disable-cuda", *assumed]) as (tree, tools):
        run(tree, *tools["MAKE"], "-s", "distdir")
        yield tree / name
