"""Rigs from files and from numbers, and what they tell."""

import os
import pickle
import re
from pathlib import Path

import bmatch
import numpy as np
import pytest
import rigs
from samples import DATA, DISTANCE, load_rig, numbers_of, raw_rig, raw_views, same, save_texts

pytestmark = pytest.mark.filterwarnings("error::bmatch.InputWarning")

NUMBERS = numbers_of(rigs.raw_rig())


def depth_with(rig, model="plumb_bob"):
    return bmatch.Stereo(rig=rig).match(*raw_views(model), depth=True).depth


@pytest.mark.parametrize("model", ["plumb_bob", "rational_polynomial", "equidistant"])
def test_numbers_give_the_walls_distance_as_their_file_does(model):
    cameras = rigs.raw_rig(model)
    lens = "equidistant" if model == "equidistant" else "radial-tangential"
    rig = bmatch.Rig(**numbers_of(cameras), lens=lens)
    assert np.nanmedian(depth_with(rig, model)) == pytest.approx(DISTANCE, rel=0.01)
    loaded = load_rig(*map(Path, save_texts(rigs.kalibr(cameras))))
    assert rig.q == pytest.approx(loaded.q) and rig.rotation == pytest.approx(loaded.rotation)


@pytest.mark.parametrize("length", [8, 12, 14])
def test_numbers_in_other_shapes(length):
    longer = {name: [*NUMBERS[name][0], *[0] * (length - 5)] for name in ("D1", "D2")}
    others = dict(T=NUMBERS["T"].ravel(), K1=NUMBERS["K1"].astype(int), size=np.array([320, 120]))
    assert same(depth_with(bmatch.Rig(**NUMBERS | longer | others)), depth_with(raw_rig()))


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        (dict(D1=[0] * 6), ValueError, "D1 has the shape (6,), but needs 4 or 5 or 8"),
        (dict(D2=[0] * 13 + [0.1]), ValueError, "D2 has a tilted sensor"),
        (dict(lens="equidistant"), ValueError, "D1 has the shape (1, 5), but needs 4 values"),
        (dict(lens="fisheye"), ValueError, "\"equidistant\", not 'fisheye'"),
        (dict(K2=np.eye(4)), ValueError, "K2 has the shape (4, 4), but needs 3x3"),
        (dict(K1=None), TypeError, "K1 must be made of numbers"),
        (dict(T=[np.nan, 0, 0]), ValueError, "T must be finite"),
        (dict(T=[0, 0, 0]), ValueError, "baseline of zero"),
        (dict(R=np.ones((3, 3))), ValueError, "rotation"),
        (dict(size=(320.0, 120)), TypeError, "size takes (width, height) as ints"),
        (dict(size=(2**32 + 320, 120)), ValueError, "the limits"),
    ],
)
def test_refused_numbers(changes, error, message):
    with pytest.raises(error, match=re.escape(message)):
        bmatch.Rig(**NUMBERS | changes)


def test_swap_exchanges_the_cameras_and_not_the_views():
    cameras = rigs.exchanged(rigs.raw_rig())
    for make in (
        lambda: bmatch.Rig(**numbers_of(cameras), swap=True),
        lambda: load_rig(*save_texts(rigs.kalibr(cameras)), swap=True),
    ):
        rig = make()
        assert np.nanmedian(depth_with(rig)) == pytest.approx(DISTANCE, rel=0.01)
        assert "first camera is the right one" in rig.note and rig.note in repr(rig)


def test_units():
    names = save_texts(rigs.opencv_yaml(rigs.raw_rig(baseline=60)))
    assumed, told = load_rig(*names), load_rig(*names, unit="cm")
    assert (assumed.unit, assumed.unit_assumed, told.unit_assumed) == ("mm", True, False)
    assert (assumed.baseline, told.baseline) == pytest.approx((0.06, 0.6))
    assert "assumed to be in mm" in repr(assumed) and "assumed" not in repr(told)
    with pytest.raises(ValueError, match='unit takes "m", "cm" or "mm", not \'inch\''):
        load_rig(*names, unit="inch")


def test_a_result_tells_of_a_calibration_that_has_no_size():
    rig = load_rig(*save_texts(rigs.opencv_json(rigs.raw_rig(baseline=200))))
    assert "baseline 0.2 m" in repr(rig) and rig.size is None and rig.rotation.shape == (3, 3)
    with pytest.raises(ValueError, match="focal depends on the images' size"):
        _ = rig.focal
    summary = str(bmatch.Stereo(rig=rig).match(*raw_views()).rig)
    assert summary.endswith("baseline 0.2 m; the calibration's lengths are assumed to be in mm")


def test_kittis_pairs():
    rows = (
        f"P{n}: 700 0 600 {-700 * x} 0 700 180 0 0 0 1 0\n" for n, x in enumerate([0, 0.5, 1, 1.4])
    )
    [name] = save_texts(["".join(rows)])
    assert load_rig(name).baseline == pytest.approx(0.4)
    assert load_rig(name, kitti_grey=True).baseline == pytest.approx(0.5)


def test_geometry():
    rig = raw_rig()
    assert rig.size == rig.raw_size == (320, 120) and rig.rectifies is True and rig.note is None
    assert rig.rotation @ rig.rotation.T == pytest.approx(np.eye(3))
    assert not rig.q.flags.writeable and not hasattr(rig, "Q")
    result = bmatch.Stereo(rig=rig).match(*raw_views(), points=True)
    *point, weight = rig.q @ [200, 60, result.disparity[60, 200], 1]
    assert np.divide(point, weight) == pytest.approx(result.points[60, 200], abs=1e-5)
    half = rig.geometry((160, 60))
    assert (half.size, half.scale) == ((160, 60), 0.5) and "scaled to 160x60" in half.note
    with pytest.raises(ValueError, match="is 300x120, but the rig is for 320x120"):
        rig.geometry((300, 120))


def test_a_rectified_rig_has_no_size():
    rig = bmatch.Rig.rectified(np.float32(500), 0.1, doffs=2, centre=(30, 40))
    assert (rig.size, rig.focal, rig.doffs, rig.cx, rig.cy) == (None, 500, 2, 30, 40)
    centred = bmatch.Rig.rectified(500, 0.1)
    assert centred.baseline == 0.1 and centred.geometry((101, 51)).cx == 50
    with pytest.raises(ValueError, match=re.escape("see rig.geometry((width, height))")):
        print(centred.q)
    with pytest.raises(ValueError, match="^focal and baseline must be positive"):
        bmatch.Rig.rectified(500, -0.1)
    with pytest.raises(TypeError, match="focal must be made of numbers"):
        bmatch.Rig.rectified("500", 0.1)


def test_a_pickle_holds_the_files_and_the_choices():
    [name] = save_texts(rigs.kitti_raw(rigs.raw_rig()))
    for rig in (load_rig(name, unit="cm"), raw_rig(), bmatch.Rig.rectified(9, 1, 2, (3, 4))):
        stored = pickle.dumps(rig)
        Path(name).unlink(missing_ok=True)
        assert same(pickle.loads(stored).q, rig.q)


def test_files_that_are_refused():
    with pytest.raises(FileNotFoundError):
        bmatch.Rig.load("missing.yaml")
    for count in (0, 5):
        with pytest.raises(ValueError, match=f"1 to 4 files, not {count}"):
            bmatch.Rig.load(*[DATA / "calib.txt"] * count)
    with pytest.raises(TypeError):
        bmatch.Rig.load(0)
    with pytest.raises(ValueError, match="left.png"):
        bmatch.Rig.load(DATA / "left.png")
    Path("recording.bag").touch()
    os.truncate("recording.bag", 1 << 36)
    with pytest.raises(ValueError, match="recording.bag: .* at most 128 MiB"):
        bmatch.Rig.load("recording.bag")
