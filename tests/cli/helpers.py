"""What the tests of the command line share: running the program, and making and reading files."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

BMATCH = os.environ["BMATCH"]
SOURCE_DIR = Path(os.environ.get("BMATCH_SOURCE_DIR", Path(__file__).parents[2]))
BUILD_DIR = Path(os.environ.get("BMATCH_BUILD_DIR", Path(BMATCH).parent))
EMULATED = "TEST_EMULATED" in os.environ


def needs_tool(name):
    return pytest.mark.skipif(not shutil.which(name), reason=f"needs the optional {name}")


def only_if(condition):
    """Leaves a test out of a build in which it has no meaning. Say why beside it."""
    return lambda test: test if condition else None


def run(*arguments, status=0, program=BMATCH, env=None, **options):
    """Runs the program and checks its exit status. `stdout` is bytes and `stderr` is text."""
    options.setdefault("stdout", subprocess.PIPE)
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run(
        [program, *map(str, arguments)],
        stderr=subprocess.PIPE,
        env={**os.environ, **(env or {})},
        timeout=300,
        check=False,
        **options,
    )
    done.stderr = done.stderr.decode(errors="replace")
    assert done.returncode == status, done.stderr
    return done


@contextmanager
def started(*command, **options):
    """A process beside the test, which ends with it even if the test fails."""
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def records(*arguments, **options):
    """The objects that --json prints, one per pair."""
    return [json.loads(line) for line in run(*arguments, "--json", **options).stdout.splitlines()]


def real_data(name):
    """A path under BMATCH_TEST_DATA; skips the test without it."""
    folder = os.environ.get("BMATCH_TEST_DATA")
    if not folder or not (Path(folder) / name).exists():
        pytest.skip(f"needs the real data: BMATCH_TEST_DATA has no {name}")
    return Path(folder) / name


def noise(height, width, seed=0):
    return np.random.default_rng(seed).integers(0, 256, (height, width), dtype=np.uint8)


def noise_pair(height, width, shift, seed=0):
    """Left and right views whose disparity is `shift` everywhere."""
    scene = noise(height, width + abs(shift), seed)
    first, second = scene[:, :width], scene[:, abs(shift) :]
    return (first, second) if shift >= 0 else (second, first)


def terraces(shifts, rows=32, width=160):
    """Left and right views with a band of `rows` rows at each disparity, from the top down."""
    bands = [noise_pair(rows, width, shift, seed) for seed, shift in enumerate(shifts)]
    return [np.vstack(views) for views in zip(*bands)]


def pan(count, height=48, width=64, dx=2, dy=-1, seed=0):
    """Frames whose content moves by (dx, dy) from each to the next."""
    scene = noise(height, width, seed)
    return [np.roll(scene, (i * dy, i * dx), (0, 1)) for i in range(count)]


def save(path, pixels):
    """Writes an image, and its folder, in the format of the name's extension."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.ascontiguousarray(pixels)).save(path)
    return path


def load(path):
    with Image.open(path) as image:
        return np.array(image)


def save_pair(shift=5, height=48, width=96, seed=0, names=("left.png", "right.png")):
    views = noise_pair(height, width, shift, seed)
    return [save(name, view) for name, view in zip(names, views)]


def y4m(frames, tags="Cmono", marker=b"FRAME\n", chroma=b""):
    """A Y4M stream of these luma planes, each followed by `chroma`."""
    height, width = frames[0].shape
    header = f"YUV4MPEG2 W{width} H{height} F30:1 {tags}".strip().encode() + b"\n"
    planes = (frame.astype(frame.dtype.newbyteorder("<")).tobytes() for frame in frames)
    return header + b"".join(marker + plane + chroma for plane in planes)


def read_pfm(path):
    _, size, scale, pixels = Path(path).read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    return np.frombuffer(pixels, "<f4" if float(scale) < 0 else ">f4").reshape(height, width)[::-1]


def read_flo(path):
    data = Path(path).read_bytes()
    width, height = np.frombuffer(data, "<i4", 2, 4)
    return np.frombuffer(data, "<f4", offset=12).reshape(height, width, 2)


def read_csv(path):
    """The columns, by name."""
    return np.atleast_1d(np.genfromtxt(path, delimiter=",", names=True))


def files_in(folder):
    """The contents of every file below a folder, hidden ones too, by relative name."""
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def mutate(target, seed):
    """Runs a fuzz target on every beginning of the seed, and on seeded mutations of it."""
    run(program=BUILD_DIR / "tests/fuzz" / target, input=seed)


def match(left, right, *options):
    """The map and the JSON record."""
    (record,) = records(save("l.png", left), save("r.png", right), "-o", "d.pfm", *options)
    return read_pfm("d.pfm"), record
