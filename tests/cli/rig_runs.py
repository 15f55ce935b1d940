"""Runs the program on a rig's pictures and files, in the test's scratch folder."""

from pathlib import Path

import numpy as np
import pytest
import rigs
from helpers import BUILD_DIR, load, records, run, save

DISTANCE = 1.6
VIEWS = ("left.png", "right.png")


def shoot(rig, distance=DISTANCE, views=VIEWS):
    for side, name in enumerate(views):
        save(name, rigs.photograph(rig, side, distance))


def skip_unless_readable(text):
    library = "EXPAT" if text.lstrip().startswith("<") else "LIBYAML"
    by_lines = any(key in text for key in ("doffs=", "P_rect_03: ", "P_rect_02: ", "\nTr"))
    if not by_lines and f"#define HAVE_{library} " not in (BUILD_DIR / "config.h").read_text():
        pytest.skip(f"needs the optional {library.lower()}")


def inputs(texts, views=VIEWS, encode=str.encode):
    """Saves the texts as calib0, calib1 and so on, and gives the arguments for the rig."""
    for index, text in enumerate(texts):
        skip_unless_readable(text)
        Path(f"calib{index}").write_bytes(encode(text))
    return [*views, "-j1", *(f"--calib=calib{index}" for index in range(len(texts)))]


def figures_of(texts, *options, **more):
    """The rig as the program read it; the match is the cheapest there is."""
    cheap = ("--raw", "--method=block", "--range=0:0", "-o", "map.npy")
    return records(*inputs(texts, **more), *cheap, *options)[0]["rig"]


def refusal_of(texts, *options):
    message = run(*inputs(texts), "--depth=refused.npy", *options, status=1).stderr
    assert not Path("refused.npy").exists()
    return message


def depth_of(texts, *options):
    run(*inputs(texts), "--depth=depth.npy", *options)
    return np.load("depth.npy")


def cloud_of(texts, *options):
    run(*inputs(texts), "--cloud=cloud.ply", *options)
    body = Path("cloud.ply").read_bytes().split(b"end_header\n", 1)[1]
    return np.frombuffer(body, [("xyz", "<f4", 3), ("rgb", "u1", 3)])


def pixels_of(path):
    return load(path).astype(float)
