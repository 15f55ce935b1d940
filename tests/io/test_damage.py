"""Truncated and mutated files give an error or the right result, and never a crash."""

import shutil
import subprocess

import numpy as np
import pytest
from probe import BUILD, Pixels, needs_tiff, read_all
from specimens import (
    chunk,
    exif,
    flo,
    mpo,
    noise,
    npy,
    pfm,
    png,
    pnm,
    saved,
    smooth,
    tiff,
    tiff_stack,
)

SMALL = {"width": 5, "height": 4}
PICTURE = smooth(24, 16)


def rewritten_jpeg(*options):
    if not shutil.which("jpegtran"):
        pytest.skip("needs the optional jpegtran")
    source = saved(PICTURE, "JPEG")
    return subprocess.run(
        ["jpegtran", *options], input=source, capture_output=True, check=True
    ).stdout


def small_jpeg(**options):
    return saved(PICTURE.convert("L"), "JPEG", optimize=True, **options)


IMAGES = {
    "png": lambda: png(noise(3, **SMALL), after=chunk(b"eXIf", exif(3))),
    "interlaced png": lambda: png(noise(1, 65535, **SMALL), 16, interlaced=True),
    "jpeg": lambda: saved(PICTURE, "JPEG", optimize=True, exif=b"Exif\0\0" + exif(6)),
    "progressive jpeg": lambda: saved(PICTURE, "JPEG", progressive=True),
    "arithmetic jpeg": lambda: rewritten_jpeg("-arithmetic"),
    "jpeg with restarts": lambda: rewritten_jpeg("-optimize", "-restart", "1B"),
    "mpo": lambda: mpo([small_jpeg(exif=b"Exif\0\0" + exif(6)), small_jpeg()]),
    "mpo, unmarked": lambda: mpo([small_jpeg()] * 3, [0x030000, 0x010001, 0], ">"),
    "mjpeg": lambda: small_jpeg() + bytes(3) + small_jpeg(progressive=True),
    "pgm": lambda: pnm(noise(1, 1000, **SMALL), 1000),
    "pgm in crlf": lambda: pnm(noise(1, **SMALL), separator=b"\r\n"),
    "plain ppm": lambda: pnm(noise(3, 99, **SMALL) + 100, plain=True),
    "pbm": lambda: b"P4\n# bits\n9 2\n\x12\x80\x56\x00",
    "plain pbm": lambda: b"P1 3 2 010 110",
}
TIFFS = {
    "tiff": lambda: tiff(noise(3, 4095, 4, 7), 12, planar=True, tags={274: 2}),
    "tiled tiff": lambda: tiff(noise(1, **SMALL), tiled=True),
    "palette tiff": lambda: saved(smooth(5, 4).convert("P"), "TIFF", compression="tiff_lzw"),
    "tiff, pixels last": lambda: saved(smooth(5, 4), "TIFF"),
    "float tiff": lambda: tiff(noise(1, 9, **SMALL) - 1.0, 32, tags={42113: "-1.0"}),
    "rgb tiff of doubles": lambda: tiff(noise(3, **SMALL) / 3, 64, order=">", planar=True),
    "tiff stack": lambda: tiff_stack([noise(1, **SMALL)[..., 0]] * 4, [1, 2, 4, 2]),
    "bigtiff stack": lambda: tiff_stack([noise(1, **SMALL)[..., 0]] * 2, order=">", big=True),
    "float tiff stack": lambda: tiff_stack([np.where(np.eye(4), np.nan, np.arange(4))] * 2),
}
RESULTS = {
    "pfm": lambda: pfm(noise(1, **SMALL)[..., 0]),
    "npy": lambda: npy(noise(2, **SMALL).astype("f2")),
    "flo": lambda: flo(noise(2, **SMALL)),
    "scaled png": lambda: png(
        noise(1, **SMALL) + 1, 16, after=chunk(b"tEXt", b"bmatch\0disparity scale=8 offset=-3")
    ),
}
FILES = IMAGES | TIFFS | RESULTS
NAMES = [*IMAGES, *(pytest.param(name, marks=needs_tiff) for name in TIFFS), *RESULTS]


@pytest.mark.parametrize("name", NAMES)
def test_truncation_anywhere(tmp_path, name):
    contents = FILES[name]()
    paths = [tmp_path / str(size) for size in range(len(contents) + 1)]
    for size, path in enumerate(paths):
        path.write_bytes(contents[:size])
    *cut, whole = read_all("result" if name in RESULTS else "luma", paths)
    assert isinstance(whole, Pixels), whole
    for path, answer in zip(paths, cut):
        if isinstance(answer, str):
            assert answer.startswith(f"{path}: ")
        else:
            assert np.array_equal(answer.values, whole.values, equal_nan=True), path.name


def mutate(target, seed):
    run = subprocess.run(
        [BUILD / "tests/fuzz" / target], input=seed, capture_output=True, check=False
    )
    assert (run.returncode, run.stderr) == (0, b"")


@pytest.mark.parametrize("name", NAMES)
def test_mutations(name):
    mutate("result" if name in RESULTS else "image", FILES[name]())


@pytest.mark.parametrize("name", ["jpeg", "mpo", "mpo, unmarked"])
def test_photo_mutations(name):
    mutate("photo", FILES[name]())


STACKS = [pytest.param(name, marks=needs_tiff) for name in TIFFS if "stack" in name]


@pytest.mark.parametrize("name", ["mjpeg", "mpo", *STACKS])
def test_pages_mutations(name):
    mutate("pages", FILES[name]())


@pytest.mark.parametrize("order", "<>")
def test_exif_mutations(order):
    mutate("exif", b"Exif\0\0" + exif(6, order))
