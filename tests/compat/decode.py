"""Reads bmatch's files as bmatch-formats(5) of 0.1.0 describes them, without bmatch's code."""

import csv
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image


class Decoded(NamedTuple):
    layout: dict[str, Any]  # what a reader must know; a later file may say more
    values: np.ndarray  # as stored, with rows from the top


def low_bytes(path: Path) -> np.ndarray:
    """Pillow keeps the high bytes of 16-bit colour; told that they are little-endian, the low."""
    with Image.open(path) as image:
        tile: Any = image.tile[0]
        fields = (*tile[:3], "RGB;16L")
        tile = tile._make(fields) if hasattr(tile, "_make") else fields  # named since Pillow 11
        image.tile = [tile]
        return np.array(image)


def png(path: Path) -> Decoded:
    """One without bmatch's text chunk is in KITTI's encoding."""
    data = path.read_bytes()
    with Image.open(path, formats=["PNG"]) as image:
        values = np.array(image)
        kittis = "flow" if values.ndim == 3 else "disparity scale=256 offset=0"
        kind, *encoding = image.info.get("bmatch", kittis).split()
        marked = "bmatch" in image.info
        if data[24:26] == b"\x10\x02":
            values = values.astype(np.uint16) << 8 | low_bytes(path)
    layout = {"kind": kind, "marked": marked, "bits, colour": data[24:26], "interlace": data[28]}
    return Decoded(layout | dict(word.split("=") for word in encoding), values)


def jpeg(path: Path) -> Decoded:
    """The values are the file's luma."""
    with Image.open(path, formats=["JPEG"]) as image:
        layout = {"mode": image.mode}
        image.draft("L", image.size)
        return Decoded(layout, np.array(image))


def netpbm(path: Path) -> Decoded:
    magic, size, white, data = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    shape = (height, width, 3) if magic == b"P6" else (height, width)
    values = np.frombuffer(data, "u1" if int(white) < 256 else ">u2").reshape(shape)
    return Decoded({"magic": magic, "white": white}, values)


def pfm(path: Path) -> Decoded:
    magic, size, scale, data = path.read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    values = np.frombuffer(data, "<f4" if float(scale) < 0 else ">f4").reshape(height, width)
    return Decoded({"magic": magic, "scale": scale}, values[::-1])


def npy(path: Path) -> Decoded:
    values = np.load(path)
    return Decoded({"type": values.dtype.str, "by rows": values.flags.c_contiguous}, values)


def flo(path: Path) -> Decoded:
    data = path.read_bytes()
    width, height = np.frombuffer(data, "<i4", 2, 4)
    values = np.frombuffer(data, "<f4", offset=12).reshape(height, width, 2)
    return Decoded({"magic": data[:4]}, values)


def ply(path: Path) -> Decoded:
    header, data = path.read_bytes().split(b"end_header\n", 1)
    lines = [line for line in header.splitlines() if not line.startswith(b"comment")]
    points = np.frombuffer(data, [("xyz", "<f4", 3), ("rgb", "u1", 3)])
    return Decoded({"header": lines}, np.hstack([points["xyz"], points["rgb"]]))


def y4m(path: Path) -> Decoded:
    """The values are each frame's luma."""
    header, data = path.read_bytes().split(b"\n", 1)
    magic, *words = header.decode().split()
    tags = {word[0]: word[1:] for word in words if word[0] != "X"}
    tags |= {word: "present" for word in words if word[0] == "X"}
    width, height = int(tags.pop("W")), int(tags.pop("H"))
    sample = np.dtype("<u2" if tags["C"].endswith("16") else "u1")
    chroma = {"mon": 0, "420": -(-width // 2) * -(-height // 2), "444": width * height}
    samples = width * height + 2 * chroma[tags["C"][:3]]
    frames = np.frombuffer(data, [("marker", "S6"), ("samples", sample, samples)])
    assert set(frames["marker"]) == {b"FRAME\n"}
    luma = frames["samples"][:, : width * height].reshape(-1, height, width)
    return Decoded({"magic": magic, **tags}, luma)


def table(path: Path) -> Decoded:
    """The values are text, so that 2 cannot become 2.0 unnoticed."""
    header, *rows = csv.reader(path.read_text().splitlines())
    return Decoded({f"column {i}": name for i, name in enumerate(header)}, np.array(rows))


DECODERS: dict[str, Callable[[Path], Decoded]] = {
    ".csv": table,
    ".flo": flo,
    ".jpeg": jpeg,
    ".jpg": jpeg,
    ".npy": npy,
    ".pfm": pfm,
    ".pgm": netpbm,
    ".ply": ply,
    ".png": png,
    ".ppm": netpbm,
    ".y4m": y4m,
}


def decode(path: str | Path) -> Decoded:
    """The one frozen file without an extension is a PNG."""
    return DECODERS[Path(path).suffix or ".png"](Path(path))


def measurements(path: str | Path) -> np.ndarray:
    """A disparity map or a flow in pixels, with NaN where it is unknown."""
    layout, stored = decode(path)
    values = stored.astype(float)
    if layout.get("kind") == "flow":
        return np.where(stored[..., 2:] == 1, (values[..., :2] - 32768) / 64, np.nan)
    if layout.get("kind") == "disparity":
        values = values / float(layout["scale"]) + float(layout["offset"])
        return np.where(stored > 0, values, np.nan)
    return np.where(np.abs(values) <= 1e9, values, np.nan)
