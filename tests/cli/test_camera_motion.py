"""The camera's motion, scene cuts, and the blank blocks that follow the camera."""

import os
import re
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import (
    BMATCH,
    SOURCE_DIR,
    load,
    needs_tool,
    noise,
    read_csv,
    real_data,
    records,
    run,
    save,
    y4m,
)
from image_files import needs_tiff
from PIL import Image
from test_gpu import real_gpu, stand_in

HEIGHT, WIDTH = 240, 320
MARGIN = 32


def texture(grain, seed=0, height=HEIGHT + 2 * MARGIN, width=WIDTH + 2 * MARGIN):
    """Floats around 128, with a deviation of 30 and detail of about `grain` pixels."""
    y, x = np.meshgrid(np.fft.fftfreq(height), np.fft.fftfreq(width), indexing="ij")
    blur = np.exp(-2 * (np.pi * grain) ** 2 * (x * x + y * y))
    white = np.random.default_rng(seed).normal(size=(height, width))
    field = np.fft.ifft2(np.fft.fft2(white) * blur).real
    return 128 + 30 * field / field.std()


def view(scene, dx=0.0, dy=0.0, angle=0.0, scale=1.0, resample=Image.BICUBIC):
    """The scene after that motion about its centre, without its margin."""
    centre = complex(*scene.shape[::-1]) / 2
    back = 1 / (scale * np.exp(1j * np.radians(angle)))
    origin = centre - back * (centre + complex(dx, dy))
    matrix = back.real, -back.imag, origin.real, back.imag, back.real, origin.imag
    image = Image.fromarray(scene.astype(np.float32))
    moved = np.array(image.transform(image.size, Image.AFFINE, matrix, resample))
    return moved[MARGIN:-MARGIN, MARGIN:-MARGIN]


def filmed(frames, deviation=0):
    rng = np.random.default_rng(1)
    noisy = (frame + rng.normal(0, deviation, frame.shape) for frame in frames)
    return [frame.round().clip(0, 255).astype(np.uint8) for frame in noisy]


def match(frames, *options, **how):
    Path("clip.y4m").write_bytes(y4m(frames))
    return records("motion", "clip.y4m", "-o", "v.csv", *options, **how)


def check_camera(record, dx, dy, angle=0, scale=1):
    camera = record["camera_motion"]
    assert np.hypot(camera["dx"] - dx, camera["dy"] - dy) < 0.05
    assert camera["angle"] == pytest.approx(angle, abs=0.02)
    assert camera["scale"] == pytest.approx(scale, abs=0.0005)


def share_near(table, dx, dy, tolerance):
    return np.mean(np.hypot(table["dx"] - dx, table["dy"] - dy) <= tolerance)


@pytest.mark.parametrize("resample", [Image.BILINEAR, Image.BICUBIC])
@pytest.mark.parametrize(("grain", "deviation"), [(0, 0), (1, 2), (4, 3)])
def test_a_slow_pan_adds_up(grain, deviation, resample):
    scene = texture(grain)
    frames = filmed([view(scene, i / 10, resample=resample) for i in range(41)], deviation)
    steps = [(r["camera_motion"]["dx"], r["camera_motion"]["dy"]) for r in match(frames)]
    assert np.sum(steps, axis=0) == pytest.approx((4, 0), abs=0.3)


@pytest.mark.parametrize("mover", [None, (7, -4), (1, 0)])
@pytest.mark.parametrize(("angle", "scale"), [(1, 1), (0, 1.02), (-3, 0.97)])
@pytest.mark.parametrize("grain", [1, 3])
def test_roll_and_zoom(grain, angle, scale, mover):
    scene = texture(grain) / 2 + 50
    a, b = view(scene), view(scene, 2.3, -1.4, angle, scale) * 0.9 + 5
    if mover:
        a[20:140, 30:190] = texture(1, 5, 120, 160)
        b[20 + mover[1] :, 30 + mover[0] :][:120, :160] = a[20:140, 30:190]
    (record,) = match(filmed([a, b], 1))
    check_camera(record, 2.3, -1.4, angle, scale)


@pytest.mark.parametrize(
    "options",
    [
        "--raw",
        "--subpixel=1",
        "--search=full --radius=8 --raw",
        "--cost=ssd --block=8",
        "--block=4",
        "--block=64",
        "--prefilter=sobel",
        "--prefilter=texture --block=23",
        "--csv-style=ffmpeg",
    ],
)
def test_no_option_rounds_the_camera(options):
    scene = texture(1.5)
    (record,) = match(filmed([view(scene), view(scene, -1.4, 0.3, 0.5)]), *options.split())
    check_camera(record, -1.4, 0.3, 0.5)


def test_deep_frames():
    scene = texture(1.5)
    frames = view(scene), view(scene, 0.3, 1.6, 1)
    deep = [save(f"{i}.png", (f * 4 + 20000).astype(np.uint16)) for i, f in enumerate(frames)]
    check_camera(*records("motion", *deep), 0.3, 1.6, 1)


@needs_tiff
def test_floats_with_gaps():
    scene = texture(1.5)
    frames = view(scene), view(scene, 0.3, 1.6, 1)
    for i, frame in enumerate(frames):
        frame[:50] = frame[:, :70] = frame[120:160, 200:260] = np.nan
        save(f"{i}.tif", frame)
    check_camera(*records("motion", "0.tif", "1.tif"), 0.3, 1.6, 1)


def test_inliers_are_the_blocks_within_a_pixel():
    scene = texture(1)
    a, b = view(scene), view(scene, 1, 0, 2)
    a[:96, :128] = b[:96, :128] = texture(1, 5, 96, 128)
    (record,) = match(filmed([a, b]))
    camera, table = record["camera_motion"], read_csv("v.csv")
    place = table["x"] + (table["w"] - WIDTH) / 2 + 1j * (table["y"] + (table["h"] - HEIGHT) / 2)
    motion = (camera["scale"] * np.exp(1j * np.radians(camera["angle"])) - 1) * place
    within = share_near(table, motion.real + camera["dx"], motion.imag + camera["dy"], 1)
    assert 0.7 < within < 0.85
    assert camera["inliers"] == pytest.approx(within, abs=0.004)


@pytest.mark.parametrize("size", [(1, 1), (3, 500), (20, 20), (100, 100)])
def test_blank_frames_stand_still(size):
    (record,) = match([np.full(size, 90, np.uint8)] * 2)
    assert record["camera_motion"] == {"dx": 0, "dy": 0, "angle": 0, "scale": 1, "inliers": 1}


@pytest.mark.parametrize("search", ["fast", "full"])
@pytest.mark.parametrize("grain", [0, 0.7, 1.5])
def test_faint_noise_alone_stands_still(grain, search):
    frames = filmed([texture(grain, seed) / 15 + 80 for seed in range(4)])
    for record in match(frames, "--search", search):
        check_camera(record, 0, 0)


def test_a_tiny_frame_moves_by_the_median():
    scene = noise(20, 60)
    (record,) = match([scene[:, 2:], scene[:, :-2]], "--block=4", "--search=full")
    check_camera(record, 2, 0)


def particles(count, replaced, flow):
    rng = np.random.default_rng(count)
    first, fresh = rng.uniform(-8, WIDTH + 8, (2, count, 2))
    second = np.where(rng.random((count, 1)) < replaced, fresh, first + flow(first))

    def spots(places, length):
        return np.exp(-((np.arange(length) - places[:, None]) ** 2) / 1.5)

    return filmed([160 * spots(p[:, 1], HEIGHT).T @ spots(p[:, 0], WIDTH) for p in (first, second)])


@pytest.mark.parametrize("search", ["fast", "full"])
@pytest.mark.parametrize("count", [3000, 10000])
def test_replaced_particles_are_no_cut(count, search):
    options = "--search", search, "--radius=8"
    (record,) = match(particles(count, 0.4, lambda _: (3.3, -1.6)), *options)
    assert share_near(read_csv("v.csv"), 3.3, -1.6, 1) > 0.5
    assert not record["scene_cut"]
    assert record["camera_motion"]["dx"] == pytest.approx(3.3, abs=0.15)
    (record,) = match(particles(count, 0.4, lambda p: 4 * np.sin(p[:, ::-1] / 50)), *options)
    assert not record["scene_cut"]
    (record,) = match(particles(count, 1, lambda _: 0), *options)
    assert record["scene_cut"]


@pytest.mark.parametrize("options", ["--search=fast", "--radius=0", "--search=full --radius=1"])
@pytest.mark.parametrize("second", [texture(2, 1), texture(2) * 0, texture(2, 1) / 4])
def test_a_cut_behind_a_letterbox_and_a_logo_has_no_camera(second, options):
    frames = filmed([view(texture(2)), view(second)])
    for frame in frames:
        frame[:32] = frame[-32:] = 16
        frame[40:70, 240:300] = noise(30, 60)
    (record,) = match(frames, *options.split())
    assert record["scene_cut"]
    assert record["camera_motion"] is None


@needs_tool("ffmpeg")
def test_the_cuts_of_a_real_clip():
    lines = records("motion", real_data("video/bikes_640x272.mp4"))
    assert [line["frame"] for line in lines if line["scene_cut"]] == [29, 75, 136, 186, 241]


def under_a_sky(dx, dy, deviation, brighter=0):
    scene = texture(1.5)
    scene[: MARGIN + 120] = 150 + np.arange(MARGIN + 120)[:, None] / 10
    return filmed([view(scene), view(scene, dx, dy) + brighter], deviation)


def sky_blocks():
    table = read_csv("v.csv")
    return table[table["y"] + table["h"] <= 112]


@pytest.mark.parametrize("options", ["--block=16", "--block=8 --cost=ssd", "--prefilter=sobel"])
@pytest.mark.parametrize("deviation", [1, 4])
@pytest.mark.parametrize(("dx", "dy", "brighter"), [(0, 0, 0), (5.25, -2, 0), (-3, 1, 8)])
def test_a_noisy_sky_follows_the_camera(dx, dy, brighter, deviation, options):
    (record,) = match(under_a_sky(dx, dy, deviation, brighter), "--verify", *options.split())
    assert share_near(sky_blocks(), dx, dy, 0) > 0.97
    assert record["verify"]["differences"] == 0


@pytest.mark.parametrize("option", ["--raw", "--search=full"])
def test_the_plain_searches_keep_their_minimum_in_the_sky(option):
    match(under_a_sky(0, 0, 2), option)
    assert share_near(sky_blocks(), 0, 0, 0) < 0.7


def test_the_sky_follows_only_within_the_radius_and_on_the_grid():
    match(under_a_sky(2.4, 0.7, 2), "--radius=2", "--subpixel=1")
    assert share_near(sky_blocks(), 2, 1, 0) > 0.97


def test_black_follows_a_cut_out():
    a, b = np.zeros((2, HEIGHT, WIDTH))
    a[80:150, 100:160] = b[77:147, 107:167] = texture(1.5, 0, 70, 60)
    (record,) = match(filmed([a, b]))
    check_camera(record, 7, -3)
    assert share_near(read_csv("v.csv"), 7, -3, 0) == 1


def test_faint_detail_keeps_its_own_motion():
    a, b = view(texture(1.5)), view(texture(1.5))
    a[64:160, 96:192] = b[64:160, 99:195] = texture(1, 5, 96, 96) / 12 + 100
    match(filmed([a, b], 1))
    table = read_csv("v.csv").reshape(HEIGHT // 16, -1)
    assert share_near(table[4:10, 6:12], 3, 0, 0.75) > 0.95


def test_a_flat_object_does_not_follow_the_camera_onto_another_shade():
    a, b = view(texture(1.5)), view(texture(1.5))
    a[48:192, 64:256] = b[48:192, 64:256] = 60
    a[96:144, 128:160] = b[96:144, 148:180] = 200
    match(filmed([a, b], 1))
    table = read_csv("v.csv").reshape(HEIGHT // 16, -1)
    assert table[6:9, 8]["cost"].max() < 2 * 16 * 16


@pytest.mark.parametrize("driver", [stand_in, real_gpu])
@pytest.mark.parametrize("prefilter", ["none", "sobel"])
def test_the_gpu_gives_the_same(driver, prefilter):
    scene = texture(1.5)
    frames = [*under_a_sky(1.3, 0.4, 3), *filmed([view(scene), view(scene, 1, 2, 1, 1.01)], 2)]
    frames = [f[60:190, :150] for f in (*frames, *particles(10000, 0.4, lambda _: (2, 1)))]
    results = []
    for backend in ("cpu", "cuda"):
        lines = match(frames, "--backend", backend, "--prefilter", prefilter, env=driver())
        assert lines[-1]["backend"] == backend
        results.append([Path("v.csv").read_text(), *(line["camera_motion"] for line in lines)])
    assert results[0] == results[1]


@needs_tool("ffmpeg")
def test_the_manuals_example_steadies_a_clip():
    manual = (SOURCE_DIR / "man/bmatch.1").read_text().replace("\\e", "\\")
    examples = re.findall(r"^\.Bd .*?\n(.*?)^\.Ed", manual, re.MULTILINE | re.DOTALL)
    (example,) = (text for text in examples if "camera_motion" in text)
    shakes = np.random.default_rng(0).uniform(-1, 1, (12, 4)) * (5, 5, 1.5, 0.02) + (0, 0, 0, 1)
    scenes = [texture(3)] * 8 + [texture(3, 1)] * 4
    shaky = filmed([view(scene, *shake) for scene, shake in zip(scenes, shakes)])
    run("-i", "-", "-c:v", "mpeg4", "-q:v", 2, "clip.mp4", program="ffmpeg", input=y4m(shaky))
    os.mkdir("bin")
    os.symlink(BMATCH, "bin/bmatch")
    path = f"{Path.cwd()}/bin:{Path(sys.executable).parent}:{os.environ['PATH']}"
    run("-ec", example, program="sh", env={"PATH": path})
    run("-i", "steady.mp4", "-pix_fmt", "gray", "%02d.png", program="ffmpeg")
    steady = [load(name) for name in sorted(Path().glob("*.png"))]

    def changes(frames):
        middles = np.array(frames, float)[:, MARGIN:-MARGIN, MARGIN:-MARGIN]
        return np.delete(np.abs(np.diff(middles, axis=0)).mean((1, 2)), 7)

    assert len(steady) == len(shaky)
    assert changes(steady).max() < changes(shaky).mean() / 6
