"""Results out, judged by readers that are not ours, and results back in."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from probe import BYTE_ORDER, real_data, refusal, try_write, values_of, write
from specimens import chunk, flo, noise, npy, pfm, png, saved, smooth

NAN = np.nan


def row(*values):
    return np.array([values], "f4")


def disparities():
    values = (noise(1, 4000, 141, 9)[..., 0] / 16 + 1).astype("f4")
    values[2, 3] = NAN
    return values


def vectors():
    values = (noise(2, 4000) / 8 - 250).astype("f4")
    values[2, 3] = NAN
    return values


def stored(path):
    return np.asarray(Image.open(path)).tolist()


def read_back(path):
    return values_of("result", path.read_bytes())


def failure(content, path, values, option=""):
    run = try_write(content, path, values, option)
    assert run.returncode == 1
    assert not list(path.parent.iterdir())
    return run.stderr.decode()


def test_kitti_encoding(tmp_path):
    path = tmp_path / "d.PNG"
    write("disparity", path, row(NAN, -1, -0.5, 0, 1, 10.002, 255.999, np.inf))
    assert stored(path) == [[0, 1, 1, 1, 256, 2561, 65535, 0]]
    assert Image.open(path).text == {"bmatch": "disparity scale=256 offset=0"}


@pytest.mark.parametrize(
    ("values", "scale", "offset"),
    [
        ((0.5, 255), 256, 0),
        ((1, 256), 128, 0),
        ((-10, 0, 10), 256, -11),
        ((-900.5, 3000), 16, -901),
    ],
)
def test_a_fitted_scale_keeps_every_value(tmp_path, values, scale, offset):
    path = tmp_path / "d.png"
    write("disparity", path, row(NAN, *values), "fit")
    assert Image.open(path).text["bmatch"] == f"disparity scale={scale} offset={offset}"
    assert stored(path) == [[0, *((value - offset) * scale for value in values)]]
    assert_array_equal(read_back(path), row(NAN, *values))


@pytest.mark.parametrize(
    ("values", "option"), [((256,), ""), ((-1.01, 3), ""), ((70,), "1000"), ((-20.5, 3), "64:-20")]
)
def test_what_does_not_fit_fails_with_a_scale_that_does(tmp_path, values, option):
    path = tmp_path / "d.png"
    advice = re.search(r"--png-scale (\S+),", failure("disparity", path, row(*values), option))
    write("disparity", path, row(*values), advice[1])
    assert_allclose(read_back(path), row(*values), atol=1 / 256)


@pytest.mark.parametrize("stray", [-1.01, -40, 256, 1e6])
def test_under_two_per_cent_may_be_strays(tmp_path, stray):
    path = tmp_path / "d.png"
    values = row(stray, stray, stray, -1, 255.999, NAN, np.inf, *[7] * 143)
    assert "--png-scale" in failure("disparity", path, values, "strays")
    values = np.hstack([values, row(7)])
    assert "--png-scale" in failure("disparity", path, values)
    write("disparity", path, values, "strays")
    assert stored(path) == [[0, 0, 0, 1, 65535, 0, 0, *[7 * 256] * 144]]


def test_a_stray_vector_counts_once_and_is_unknown(tmp_path):
    path = tmp_path / "f.png"
    values = row((512, 0), (1, -513), (600, 600), (-512, 511), (NAN, NAN), *[(1, 2)] * 146)
    assert ".flo" in failure("flow", path, values[:, :150], "strays")
    write("flow", path, values, "strays")
    values[0, :3] = NAN
    assert_array_equal(read_back(path), values)


def test_a_map_with_nothing_known(tmp_path):
    write("disparity", tmp_path / "d.png", row(NAN, NAN), "fit")
    assert stored(tmp_path / "d.png") == [[0, 0]]


@pytest.mark.parametrize("name", ["d.png", "d.pfm", "d.npy", "f.png", "f.flo", "f.npy"])
def test_round_trip(tmp_path, name):
    content, values = ("disparity", disparities()) if name[0] == "d" else ("flow", vectors())
    write(content, tmp_path / name, values)
    assert_array_equal(read_back(tmp_path / name), values)


def test_a_png_of_several_chunks(tmp_path):
    values = noise(1, 65535, 900, 700)[..., 0].astype("u2")
    write("grey16", tmp_path / "g.png", values)
    assert_array_equal(Image.open(tmp_path / "g.png"), values)


def test_a_png_of_few_shades_is_small(tmp_path):
    values = np.kron(noise(1, 3, 30, 20)[..., 0], np.ones((40, 40))).astype("u2")
    write("grey16", tmp_path / "g.png", values)
    assert_array_equal(Image.open(tmp_path / "g.png"), values)
    assert (tmp_path / "g.png").stat().st_size < values.nbytes / 250


def test_opencv_reads_pfm_flo_and_kitti_flow(tmp_path):
    cv2 = pytest.importorskip("cv2", reason="needs the optional OpenCV")
    write("disparity", tmp_path / "d.pfm", disparities())
    found = cv2.imread(str(tmp_path / "d.pfm"), cv2.IMREAD_UNCHANGED)
    assert_array_equal(found, np.nan_to_num(disparities(), nan=np.inf))
    write("flow", tmp_path / "f.flo", vectors())
    found = cv2.readOpticalFlow(str(tmp_path / "f.flo"))
    assert_array_equal(found, np.nan_to_num(vectors(), nan=1e10))
    write("flow", tmp_path / "f.png", np.array([[[3, -2], [NAN, 1], [-512, 511.999]]], "f4"))
    found = cv2.imread(str(tmp_path / "f.png"), cv2.IMREAD_UNCHANGED)[..., ::-1]
    assert found.tolist() == [[[32960, 32640, 1], [0, 0, 0], [0, 65535, 1]]]


@pytest.mark.parametrize(("option", "kind"), [("", "<f4"), ("half", "<f2")])
def test_npy_is_what_numpy_writes(tmp_path, option, kind):
    for content, values in (("disparity", disparities()), ("flow", vectors())):
        write(content, tmp_path / "a.npy", values, option)
        assert (tmp_path / "a.npy").read_bytes() == npy(values.astype(kind))


def test_nothing_is_clipped_in_silence(tmp_path):
    assert ".flo" in failure("flow", tmp_path / "f.png", np.array([[[0, 512]]], "f4"))
    assert "513" in failure("flow", tmp_path / "f.png", np.array([[[-513, 0]]], "f4"))
    assert "--half" in failure("disparity", tmp_path / "d.npy", row(70000), "half")
    assert ".png, .pfm or .npy" in failure("disparity", tmp_path / "d.jpg", row(1))


def test_depth(tmp_path):
    depths = row(NAN, 0.0001, 1.2344, 65.535, 65.536, 1e6)
    assert write("depth", tmp_path / "z.png", depths) == "2"
    assert stored(tmp_path / "z.png") == [[0, 1, 1234, 65535, 0, 0]]
    assert "a depth map" in refusal("result", (tmp_path / "z.png").read_bytes())
    assert write("depth", tmp_path / "z.npy", depths) == "0"
    assert_array_equal(np.load(tmp_path / "z.npy"), depths)
    assert write("depth", tmp_path / "z.npy", depths, "half") == "1"


@pytest.mark.parametrize("extension", ["png", "pgm", "npy"])
@pytest.mark.parametrize("bits", [8, 16])
def test_grey_images(tmp_path, bits, extension):
    values, path = (
        noise(1, 2**bits - 1)[..., 0].astype(f"u{bits // 8}"),
        tmp_path / f"g.{extension}",
    )
    write(f"grey{bits}", path, values)
    assert_array_equal(np.load(path) if extension == "npy" else Image.open(path), values)


@pytest.mark.parametrize(("content", "kind", "gain"), [("grey8", "u1", 1), ("grey16", "u2", 16)])
def test_grey_jpeg(tmp_path, content, kind, gain):
    values = np.asarray(smooth(400, 300).convert("L"))
    write(content, tmp_path / "g.jpeg", values.astype(kind) * gain)
    assert_allclose(np.asarray(Image.open(tmp_path / "g.jpeg"), float), values, atol=4)


@pytest.mark.parametrize("count", [1, 512, 1300])
def test_cloud(tmp_path, count):
    points = np.random.default_rng(3).normal(size=(count, 3)).astype("f4")
    write("cloud", tmp_path / "c.ply", points)
    header, body = (tmp_path / "c.ply").read_bytes().split(b"end_header\n", 1)
    assert header.startswith(b"ply\nformat binary_little_endian 1.0\n")
    assert b"\nelement vertex %d\nproperty float x\n" % count in header
    found = np.frombuffer(body, [("xyz", "<f4", 3), ("rgb", "u1", 3)])
    assert_array_equal(found["xyz"], points)
    assert found["rgb"].tobytes() == points.astype(f"{BYTE_ORDER}f4").tobytes()[: 3 * count]


@pytest.mark.parametrize("kind", ["<f2", "<f4", ">f4", "<f8", ">f8"])
@pytest.mark.parametrize("order", "CF")
def test_any_array_of_floats_is_read(kind, order):
    for values, version in ((disparities(), (1, 0)), (vectors(), (2, 0))):
        array = values.astype(kind, order=order)
        assert_array_equal(values_of("result", npy(array, version)), array)


def test_results_of_other_programs():
    infinite = np.nan_to_num(disparities(), nan=np.inf)
    assert_array_equal(values_of("result", pfm(infinite, ">")), disparities())
    assert_array_equal(values_of("result", pfm(infinite, scale=0.003922)), disparities())
    assert_array_equal(values_of("result", npy(infinite[..., None])), disparities())
    assert_array_equal(values_of("result", flo(np.nan_to_num(vectors(), nan=2e9))), vectors())
    three = np.pad(vectors(), [(0, 0), (0, 0), (0, 1)])
    assert_array_equal(values_of("result", pfm(three)), vectors())
    assert_array_equal(values_of("result", png(np.array([[[0], [640]]]), 16)), row(NAN, 2.5))


REFUSALS = [
    ("a picture", png(noise(3))),
    ("a picture", png(noise(1))),
    ("a picture", png(noise(3, 65535), 16)),
    ("a picture", saved(smooth(), "JPEG")),
    ("a picture", pfm(noise(3))),
    (
        "no valid scale",
        png(noise(1), 16, before=chunk(b"tEXt", b"bmatch\0disparity scale=0 offset=0")),
    ),
    ("does not hold floats", npy(np.zeros((2, 2), "i2"))),
    ("does not hold floats", npy(np.array([[None]]))),
    ("shape", npy(np.zeros((2, 5, 4)))),
    ("shape", npy(np.zeros(4))),
    ("shape", npy(np.zeros((1, 2, 2, 2)))),
    ("no pixels", npy(np.zeros((0, 3)))),
    ("past the limit", b"PIEH\xff\xff\xff\xff\xff\xff\xff\xff"),
    ("byte order", b"Pf\n1 1\n0\n0000"),
    ("unknown format", b"frame,x,y\n"),
]


@pytest.mark.parametrize("index", range(len(REFUSALS)))
def test_refusals(index):
    words, contents = REFUSALS[index]
    assert words in refusal("result", contents)


def test_published_truth_against_opencv():
    cv2 = pytest.importorskip("cv2", reason="needs the optional OpenCV")
    path = real_data("stereo") / "kitti/000001/truth.png"
    values = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
    assert_array_equal(read_back(path), np.where(values > 0, values / 256, NAN))

    path = real_data("flow") / "large/kitti/truth.png"
    values = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
    assert_array_equal(
        read_back(path), np.where(values[..., :1], values[..., :0:-1] / 64 - 512, NAN)
    )

    path = real_data("flow") / "middlebury/RubberWhale/truth.flo"
    values = cv2.readOpticalFlow(str(path))
    assert_array_equal(read_back(path), np.where(values < 1e9, values, NAN))

    path = real_data("stereo") / "middlebury/ArtL/truth.pfm"
    values = cv2.imread(str(path), cv2.IMREAD_UNCHANGED) * 0.003922  # OpenCV divides by the scale
    assert_allclose(read_back(path), np.where(np.isfinite(values), values, NAN), rtol=1e-5)
