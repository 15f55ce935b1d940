"""Still images that are read through ffmpeg."""

import os
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
from helpers import files_in, needs_tool, noise, noise_pair, pan, records, run, save, save_pair
from PIL import Image

needs_ffmpeg = needs_tool("ffmpeg")


def results(*inputs, **more):
    """The map, and the pixels as the program read them: luma, and colour where there is any."""
    outputs = ["-o", "out/d.pfm", "--rectified-left", "out/l.png", "--rectified-right", "out/r.npy"]
    run(*inputs, "--focal=100", "--baseline=1", *outputs, **more)
    return files_in("out")


def views(channels, kind):
    """A pair of odd width, in which every bit of every channel counts."""
    scene = np.random.default_rng(0).integers(0, np.iinfo(kind).max + 1, (37, 70, channels), kind)
    return scene[:, :65], scene[:, 5:]


@needs_ffmpeg
@pytest.mark.parametrize(
    ("extension", "channels"),
    [("bmp", 1), ("bmp", 3), ("gif", 1), ("tga", 1), ("tga", 4), ("webp", 3), ("webp", 4)],
)
def test_a_lossless_image_gives_what_a_png_gives(extension, channels):
    # A name that ffmpeg would take for a pattern, and one for a protocol.
    names = [f"l%d.{extension}", f"pipe:r.{extension}"]
    for name, png, view in zip(names, ["l.png", "r.png"], views(channels, np.uint8)):
        save(png, view.squeeze())
        Image.fromarray(view.squeeze()).save(name, lossless=True, exact=True)
    assert results(*names) == results("l.png", "r.png")


@needs_ffmpeg
@pytest.mark.parametrize(("layout", "channels"), [("gray16be", 1), ("rgb48be", 3)])
@pytest.mark.parametrize("extension", ["pam", "sgi"])
def test_sixteen_bits_are_kept(extension, layout, channels):
    for side, view in zip("lr", views(channels, np.uint16)):
        source = ["-f", "rawvideo", "-pix_fmt", layout, "-s", "65x37", "-i", "-"]
        pixels = view.astype(">u2").tobytes()
        run(*source, f"{side}.png", f"{side}.{extension}", program="ffmpeg", input=pixels)
    assert results(f"l.{extension}", f"r.{extension}") == results("l.png", "r.png")


@needs_ffmpeg
def test_content_decides_in_a_pipe_and_under_a_wrong_name():
    left, right = save_pair(names=("l.bmp", "r.bmp"))
    piped = results("-", shutil.copy(right, "r.jpg"), input=Path(left).read_bytes())
    assert piped == results(*save_pair())


@needs_ffmpeg
@pytest.mark.parametrize("extension", ["bmp", "tga"])
def test_folders_and_lists_on_several_threads(extension):
    for i in range(6):
        for side, view in zip("lr", noise_pair(32, 64, 2 + i)):
            save(f"{side}/{i}.{extension}", view)
    Path("l/notes.txt").write_text("no image")
    Path("list").write_text("".join(f"l/{i}.{extension} r/{i}.{extension}\n" for i in range(6)))
    for inputs in [["l", "r"], ["--list", "list"]]:
        assert "warning" not in run(*inputs, "-j4", "-o", "%d.npy").stderr
        assert [round(np.median(np.load(f"{i}.npy"))) for i in range(6)] == [2, 3, 4, 5, 6, 7]


@needs_ffmpeg
@pytest.mark.parametrize(("name", "words"), [("a.bmp", "a BMP image"), ("a.webp", "a WebP image")])
def test_a_truncated_image_is_an_error_that_names_its_format(name, words):
    whole = Path(save(name, noise(48, 64))).read_bytes()
    Path(name).write_bytes(whole[: len(whole) // 2])
    message = run(name, name, "--json", status=1).stderr
    assert f"{name}: {words}, which ffmpeg cannot read" in message and "convert" in message


@needs_ffmpeg
def test_an_image_past_the_limit_is_refused():
    save("wide.bmp", noise(1, 32769))
    assert "past the limit" in run("wide.bmp", "wide.bmp", "--json", status=1).stderr
    whole = Path("wide.bmp").read_bytes()
    Path("huge.bmp").write_bytes(whole[:18] + struct.pack("<ii", 20000, 20000) + whole[26:])
    assert "20000x20000" in run("huge.bmp", "huge.bmp", "--json", status=1).stderr


@needs_ffmpeg
def test_an_animation_is_a_video_for_motion_and_no_still():
    first, *rest = map(Image.fromarray, pan(3))
    first.save("a.gif", save_all=True, append_images=rest, duration=40)
    assert len(records("motion", "a.gif")) == 2
    assert "it is an animation" in run("a.gif", "a.gif", "--json", status=1).stderr


def test_without_ffmpeg_the_format_and_the_way_out_are_named():
    names = save_pair(names=("l.bmp", "r.bmp"))
    message = run(*names, "--json", env={"PATH": os.getcwd()}, status=1).stderr
    assert "l.bmp: a BMP image, which needs ffmpeg" in message and "PNG" in message
