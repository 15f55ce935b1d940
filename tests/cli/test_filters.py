"""What --depth-range, --min-confidence and a pixel's status keep out of the outputs."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import load, noise_pair, records, run, save, terraces

VIEWS = ["left.png", "right.png"]
RIG = ["--focal=200", "--baseline=0.06"]
SHIFTS = [4, 10, 24]  # 3, 1.2 and 0.5 metres
MAPS = ["-o", "d.npy", "--depth=z.npy", "--status=s.npy", "--confidence=c.npy", "--grey=g.png"]


def match(views, *options):
    names = [save(name, view) for name, view in zip(VIEWS, views)]
    (record,) = records(*names, *RIG, *MAPS, "--cloud=c.ply", *options)
    body = Path("c.ply").read_bytes().split(b"end_header\n", 1)[1]
    return SimpleNamespace(
        record=record,
        disparity=np.load("d.npy"),
        depth=np.load("z.npy"),
        status=np.load("s.npy"),
        confidence=np.load("c.npy"),
        grey=load("g.png"),
        cloud=np.frombuffer(body, [("xyz", "<f4", 3), ("rgb", "u1", 3)]),
    )


def assert_kept_only(kept, result, whole):
    """The depth and the cloud are those of the whole, less what is not `kept`."""
    assert np.array_equal(result.depth, np.where(kept, whole.depth, np.nan), equal_nan=True)
    in_cloud = (whole.status == 0) & ~np.isnan(whole.depth)
    assert np.array_equal(result.cloud, whole.cloud[kept[in_cloud]])
    assert np.array_equal(result.status, whole.status)
    assert result.record["matched_share"] == whole.record["matched_share"]


@pytest.mark.parametrize("view", ["left", "right"])
@pytest.mark.parametrize(
    ("text", "ends"), [("0.75:2", [0.75, 2]), ("1:", [1, None]), (":2.5", [None, 2.5])]
)
def test_a_depth_range_filters_depth_and_cloud_and_nothing_else(text, ends, view):
    whole = match(terraces(SHIFTS), f"--view={view}")
    result = match(terraces(SHIFTS), f"--view={view}", "--depth-range", text)
    kept = (whole.depth >= (ends[0] or 0)) & (whole.depth <= (ends[1] or np.inf))
    assert 0.25 < kept.mean() < 0.75
    assert_kept_only(kept, result, whole)
    assert np.array_equal(result.disparity, whole.disparity)
    assert np.array_equal(result.grey, whole.grey)
    assert result.record["range"] == whole.record["range"]
    assert (whole.record["depth_range"], result.record["depth_range"]) == ([None, None], ends)


def test_a_depth_range_includes_its_ends():
    result = match(terraces(SHIFTS), "--raw", "--range=0:31", "--depth-range=1.2:1.2")
    assert (result.depth[36:60, 16:] == np.float32(1.2)).all()
    assert np.array_equal(~np.isnan(result.depth), result.disparity == 10)


def test_what_a_depth_range_leaves_out_is_not_too_far():
    views = [save(name, view) for name, view in zip(VIEWS, terraces(SHIFTS))]
    far = [*views, "--focal=200", "--baseline=1.5", "--depth=z.png"]
    assert records(*far)[0]["warning_codes"] == ["depth-too-far"]
    assert records(*far, "--depth-range=:60")[0]["warning_codes"] == []


def test_an_empty_cloud_names_the_depth_range():
    result = match(terraces(SHIFTS), "--depth-range=300:3000")
    assert len(result.cloud) == 0
    assert result.record["warning_codes"] == ["empty-cloud"]
    assert "--depth-range, which is in metres" in result.record["warnings"][0]


def noisy_terraces():
    generator = np.random.default_rng(3)
    spoilt = (view / 2 + generator.normal(64, 12, view.shape) for view in terraces(SHIFTS))
    return [view.clip(0, 255).astype(np.uint8) for view in spoilt]


@pytest.mark.parametrize("option", ["--method=sgm", "--method=block", "--detail=coarse"])
def test_a_pixel_under_the_least_confidence_is_unknown_everywhere(option):
    whole = match(noisy_terraces(), option)
    least = int(np.median(whole.confidence[whole.status == 0]))
    result = match(noisy_terraces(), option, "--min-confidence", least)
    kept = whole.confidence >= least
    assert (~kept & (whole.status == 0)).any()
    assert np.array_equal(result.disparity, np.where(kept, whole.disparity, np.nan), equal_nan=True)
    assert_kept_only(kept, result, whole)
    assert np.array_equal(result.grey > 0, kept)
    assert np.array_equal(result.confidence, whole.confidence)
    assert (whole.record["min_confidence"], result.record["min_confidence"]) == (0, least)


def test_the_least_confidence_needs_no_confidence_map():
    expected = match(noisy_terraces(), "--min-confidence=1").disparity
    run(*VIEWS, "--min-confidence=1", "-o", "alone.npy", "--verify")
    assert np.isnan(expected).any()
    assert np.array_equal(np.load("alone.npy"), expected, equal_nan=True)


def test_a_white_sky_stays_out_of_the_cloud():
    views = [view // 2 for view in noise_pair(96, 160, 8)]
    for view in views:
        view[:40] = 255
    result = match(views)
    assert np.mean(result.status[:32, 16:] == 3) > 0.95
    assert len(result.cloud) == np.sum((result.status == 0) & ~np.isnan(result.depth)) > 5000
    assert np.sum(result.cloud["rgb"][:, 0] == 255) < 0.25 * 40 * 160
