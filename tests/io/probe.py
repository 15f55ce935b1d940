"""Reading and writing through src/io, by the program in probe.c."""

import io
import os
import subprocess
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

BUILD = Path(os.environ.get("BMATCH_BUILD_DIR", "."))
PROBE = BUILD / "tests/io/probe"
BYTE_ORDER = subprocess.check_output([PROBE, "order"], text=True)
PIXEL_TYPES = {1: "u1", 2: "u2", 4: "f4", 5: "2f4"}

needs_tiff = pytest.mark.skipif(
    "#define HAVE_LIBTIFF" not in (BUILD / "config.h").read_text(),
    reason="needs the optional libtiff",
)


class Pixels(NamedTuple):
    values: np.ndarray
    rgb: np.ndarray | None


def take(stream, pixel_type, height, width):
    kind = np.dtype(pixel_type)
    values = np.frombuffer(stream.read(kind.itemsize * width * height), kind)
    values = values.view(values.dtype.newbyteorder(BYTE_ORDER)).astype(values.dtype)
    return values.reshape(height, width, *kind.shape)


def next_answer(stream):
    line = stream.readline().decode(errors="replace")
    if line.startswith("error "):
        return line.removeprefix("error ").strip()
    width, height, pixel_format, has_rgb = map(int, line.split())
    values = take(stream, PIXEL_TYPES[pixel_format], height, width)
    return Pixels(values, take(stream, "3u1", height, width) if has_rgb else None)


def read_all(mode, paths, stdin=b""):
    """For each file its Pixels, or the message that refused it."""
    run = subprocess.run([PROBE, mode, *paths], input=stdin, capture_output=True, check=False)
    assert (run.returncode, run.stderr) == (0, b"")
    stream = io.BytesIO(run.stdout)
    return [next_answer(stream) for _ in paths]


def read(mode, contents):
    """As read_all, for the bytes of one file, which arrive through a pipe."""
    return read_all(mode, ["-"], contents)[0]


def values_of(mode, contents):
    answer = read(mode, contents)
    assert isinstance(answer, Pixels), answer
    return answer.values


def refusal(mode, contents):
    answer = read(mode, contents)
    assert isinstance(answer, str)
    assert answer.startswith("standard input: ")
    return answer


def try_write(content, path, values, option=""):
    """The rows are handed over with a gap after each."""
    height, width = values.shape[:2]
    rows = values if content == "cloud" else np.concatenate([values, values[:, :1]], axis=1)
    command = [PROBE, content, path, str(width), str(height), option]
    rows = rows.astype(rows.dtype.newbyteorder(BYTE_ORDER))
    return subprocess.run(command, input=rows.tobytes(), capture_output=True, check=False)


def write(content, path, values, option=""):
    """Returns what the probe printed."""
    run = try_write(content, path, values, option)
    assert (run.returncode, run.stderr) == (0, b"")
    return run.stdout.decode().strip()


def real_data(folder):
    root = os.environ.get("BMATCH_TEST_DATA")
    if not root or not (Path(root) / folder).is_dir():
        pytest.skip(f"needs the real data: BMATCH_TEST_DATA has no {folder}")
    return Path(root) / folder
