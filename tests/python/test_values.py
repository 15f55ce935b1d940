"""Every output and figure is the program's."""

from pathlib import Path

import bmatch
import helpers
import numpy as np
import pytest
import rigs
from helpers import noise, read_csv, real_data, records, run, save
from samples import DATA, load_rig, motion_pair, raw_views, same, save_texts, stereo_pair, tinted

pytestmark = pytest.mark.filterwarnings("ignore::bmatch.InputWarning")


def load(path):
    pixels = helpers.load(path)
    return pixels.astype(np.uint16) if pixels.dtype == np.int32 else pixels  # from an older Pillow


def read_cloud(path):
    body = Path(path).read_bytes().split(b"end_header\n", 1)[1]
    return np.frombuffer(body, [("xyz", "<f4", 3), ("rgb", "u1", 3)])["xyz"]


def check_figures(result, record, names):
    for name in names:
        assert getattr(result, name) == pytest.approx(record[name], abs=1e-3), name
    assert (result.backend, result.warning_codes) == (record["backend"], record["warning_codes"])
    assert result.range == tuple(record["range"]) and result.match_ms > 0


def check_stereo(files, flags=(), masks=(), rig=None, **options):
    outputs = ["-o", "d.npy", "--confidence=c.png", "--status=s.png"]
    if rig:
        outputs += ["--depth=z.npy", "--cloud=p.ply"]
        outputs += ["--rectified-left=rl.png", "--rectified-right=rr.png"]
    flags = [*flags, *map("{}={}".format, ["--mask", "--right-mask"], masks)]
    [record] = records(*files, *outputs, *flags)
    wanted = dict(zip(["left_mask", "right_mask"], map(load, masks)))
    wanted |= dict.fromkeys(["depth", "points", "rectified"], bool(rig))
    stereo = bmatch.Stereo(rig=rig, channels="rgb", **options)
    result = stereo.match(*map(load, files), confidence=True, status=True, **wanted)
    assert same(result.disparity, np.load("d.npy"))
    assert same(result.confidence, load("c.png")) and same(result.status, load("s.png"))
    check_figures(result, record, ["matched_share"])
    for name in ("vertical_offset", "vertical_correction"):
        expected = np.nan if record[name] is None else record[name]
        assert getattr(result, name) == pytest.approx(expected, abs=1e-3, nan_ok=True)
    if rig:
        assert same(result.depth, np.load("z.npy"))
        cloud = result.points[~np.isnan(result.points[..., 2])]
        assert len(cloud) > 100 and same(cloud, read_cloud("p.ply"))
        assert all(map(same, result.rectified, [load("rl.png"), load("rr.png")]))
        for name, value in record["rig"].items():
            own = getattr(result.rig, name)
            if isinstance(own, (float, np.ndarray)):
                assert np.ravel(own) == pytest.approx(np.ravel(value), abs=1e-6), name
            else:
                assert own == value, name


def check_motion(files, flags=(), **options):
    outputs = ["-o", "v.csv", "-o", "f.npy", "--backward=b.npy", "--status=s.png"]
    [record] = records("motion", *files, *outputs, "--predicted=p.png", *flags)
    wanted = dict.fromkeys(["flow", "costs", "status", "backward", "predicted"], True)
    result = bmatch.Motion(channels="rgb", **options).match(*map(load, files), **wanted)
    blocks = read_csv("v.csv")
    assert np.array_equal(result.vectors.reshape(-1, 2), np.c_[blocks["dx"], blocks["dy"]])
    assert result.costs.dtype == np.uint32 and np.array_equal(result.costs.ravel(), blocks["cost"])
    assert same(result.flow, np.load("f.npy")) and same(result.backward, np.load("b.npy"))
    assert same(result.status, load("s.png")) and same(result.predicted, load("p.png"))
    check_figures(result, record, ["global_motion", "psnr", "scene_cut"])
    camera = result.camera_motion and pytest.approx(result.camera_motion._asdict(), abs=1e-4)
    assert record["camera_motion"] == camera
    return result


def saved(images):
    return [save(f"in{index}.png", image) for index, image in enumerate(images)]


def deep(image):
    return image.astype(np.uint16) * 16 + noise(*image.shape) % 16


KINDS = {
    "grey": lambda a, b: (a, b),
    "colour": lambda a, b: (tinted(a), tinted(b)),
    "alpha": lambda a, b: (np.dstack([tinted(a), b]), np.dstack([tinted(b), a])),
    "deep": lambda a, b: (deep(a), deep(b)),
    "grey and colour": lambda a, b: (a, np.dstack([b, b, b // 2])),
    "8 and 16 bits": lambda a, b: (a, deep(b)),
}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_image(kind):
    check_stereo(saved(KINDS[kind](*stereo_pair())))
    check_motion(saved(KINDS[kind](*motion_pair())))


def test_colour_of_16_bits():
    views = [np.dstack([deep(view), deep(view // 2), deep(~view)]) for view in stereo_pair()]
    for name, view in zip(["l.ppm", "r.ppm"], views):
        Path(name).write_bytes(b"P6 160 96 65535\n" + view.astype(">u2").tobytes())
    run("l.ppm", "r.ppm", "-o", "d.npy")
    assert same(bmatch.disparity(*views, channels="rgb"), np.load("d.npy"))
    bgra = [np.dstack([view[..., ::-1], view[..., 0]]) for view in views]
    assert same(bmatch.disparity(*bgra), np.load("d.npy"))


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--range=-4:47 --no-fill", dict(range=(-4, 47), no_fill=True)),
        ("--method=block --window=7 --cost=ssd", dict(method="block", window=7, cost="ssd")),
        ("--smoothness=0.25 --view=right", dict(smoothness=0.25, view="right")),
        ("--detail=coarse --min-confidence=90", dict(detail="coarse", min_confidence=90)),
        ("--raw --range=0:40", dict(raw=True, range=(0, 40))),
    ],
)
def test_stereo_options(flags, options):
    check_stereo(saved(stereo_pair()), flags.split(), **options)
    assert same(bmatch.disparity(*stereo_pair(), **options), np.load("d.npy"))


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("--block=7 --subpixel=8 --detail=coarse", dict(block=7, subpixel=8, detail="coarse")),
        ("--search=full --radius=5", dict(search="full", radius=5)),
    ],
)
def test_motion_options(flags, options):
    check_motion(saved(motion_pair()), flags.split(), **options)
    assert same(bmatch.flow(*motion_pair(), **options), np.load("f.npy"))


def test_a_cut_has_no_camera_motion():
    result = check_motion(saved([motion_pair()[0], noise(96, 160)]))
    assert result.scene_cut and result.camera_motion is None


def test_a_rectified_rig():
    rig, flags = bmatch.Rig.load(DATA / "calib.txt"), [f"--calib={DATA}/calib.txt"]
    files = [DATA / "left.png", DATA / "right.png"]
    check_stereo(files, [*flags, "--depth-range=2:5"], rig=rig, depth_range=(2, 5))
    flags = ["--focal=300", "--baseline=0.1", "--doffs=2.5"]
    check_stereo(saved(stereo_pair()), flags, rig=bmatch.Rig.rectified(300, 0.1, doffs=2.5))


@pytest.mark.parametrize("kind", ["grey", "colour", "deep"])
def test_a_raw_rig_with_masks_and_another_rectified_size(kind):
    [name] = save_texts(rigs.kitti_raw(rigs.raw_rig()))
    masks = [np.full((rigs.HEIGHT, rigs.WIDTH), 255, np.uint8) for _ in range(2)]
    masks[0][30:50, 100:140] = masks[1][70:90, 200:220] = 0
    paths = [save(f"mask{side}.png", mask) for side, mask in enumerate(masks)]
    check_stereo(saved(KINDS[kind](*raw_views())), [f"--calib={name}"], paths, load_rig(name))
    assert np.load("d.npy").shape == (rigs.HEIGHT - 20, rigs.WIDTH - 20)


def test_an_output_that_is_not_asked_for_is_none():
    stereo, motion = bmatch.Stereo(rig=bmatch.Rig.rectified(300, 0.1)), bmatch.Motion()
    for matcher, images, names in [
        (stereo, stereo_pair(), ["depth", "points", "confidence", "status", "rectified"]),
        (motion, motion_pair(), ["flow", "costs", "status", "backward", "predicted"]),
    ]:
        everything = matcher.match(*images, **dict.fromkeys(names, True))
        for name in names:
            result = matcher.match(*images, **{name: True})
            assert [other for other in names if getattr(result, other) is not None] == [name]
            assert same(np.array(getattr(result, name)), np.array(getattr(everything, name)))


@pytest.mark.parametrize(
    ("folder", "names"),
    [
        ("euroc", ["cam0.yaml", "cam1.yaml"]),
        ("euroc", ["stereo.xml"]),
        ("fisheye", ["left.yaml", "right.yaml"]),
    ],
)
def test_real_rigs(folder, names):
    folder = real_data(f"rigs/{folder}")
    rig, flags = load_rig(*(folder / n for n in names)), [f"--calib={folder / n}" for n in names]
    check_stereo([folder / "left.png", folder / "right.png"], flags, rig=rig)


def test_real_scenes():
    folder = real_data("stereo/middlebury/Motorcycle")
    rig, flags = bmatch.Rig.load(folder / "calib.txt"), [f"--calib={folder}/calib.txt"]
    check_stereo([folder / "left.png", folder / "right.png"], flags, rig=rig)
    folder = real_data("flow/middlebury/RubberWhale")
    check_motion([folder / "a.png", folder / "b.png"])
