"""Inputs that the package's tests share, and exact comparison."""

import functools
from pathlib import Path

import bmatch
import numpy as np
import pytest
import rigs
from helpers import SOURCE_DIR, load

DATA = SOURCE_DIR / "data"
DISTANCE = 1.6


def same(first, second):
    """Bit for bit, but for which NaN it is."""
    if first.dtype != second.dtype or first.shape != second.shape:
        return False
    return np.array_equal(first, second, equal_nan=first.dtype.kind == "f")


def tinted(grey):
    """RGB whose channels all differ, so that their order shows in the luma."""
    return np.dstack([grey, grey // 2 + 60, 255 - grey])


def grey_sample(name):
    """A part of one of the project's images."""
    pixels = load(DATA / name)[100:196, 150:310]
    return np.ascontiguousarray(pixels[..., 1] if pixels.ndim == 3 else pixels)


def stereo_pair():
    return [grey_sample("left.png"), grey_sample("right.png")]


def motion_pair():
    return [grey_sample("a.png"), grey_sample("b.png")]


@functools.cache
def raw_views(model="plumb_bob"):
    return [rigs.photograph(rigs.raw_rig(model), side, DISTANCE) for side in (0, 1)]


def numbers_of(rig):
    """The keywords of bmatch.Rig, in the shapes that cv2.stereoCalibrate returns."""
    (k1, k2), (d1, d2) = rig.matrices, np.array(rig.distortions)[:, None]
    translation = rig.translation.reshape(3, 1)
    return dict(K1=k1, D1=d1, K2=k2, D2=d2, R=rig.rotation, T=translation, size=rig.size)


def raw_rig():
    return bmatch.Rig(**numbers_of(rigs.raw_rig()))


def save_texts(texts):
    names = [f"calib{index}" for index in range(len(texts))]
    for name, text in zip(names, texts):
        Path(name).write_text(text)
    return names


def load_rig(*paths, **choices):
    try:
        return bmatch.Rig.load(*paths, **choices)
    except bmatch.Error as error:
        if "this build cannot read" not in str(error):
            raise
        pytest.skip(f"needs the optional {'expat' if 'expat' in str(error) else 'libyaml'}")
