"""A batch does not fail over the few pixels that KITTI's PNG cannot hold."""

from pathlib import Path

import numpy as np
from helpers import files_in, load, noise, noise_pair, read_flo, read_pfm, records, run, save

RANGE = "--range=-12:12"
BATCH = ["left/", "right/", RANGE]


def save_scene(number, side):
    """A wall at disparity 5, with a square at -8."""
    views = [view.copy() for view in noise_pair(160, 240, 5, number)]
    for folder, view, x in zip(BATCH, views, [100, 108]):
        view[40 : 40 + side, x : x + side] = noise(side, side, 99)
        save(f"{folder}{number}.png", view)


def test_strays_are_unknown_and_counted():
    save_scene(0, 20)
    save_scene(1, 0)
    first, second = records(*BATCH, "-o", "%d.png", "-o", "%d.pfm")
    exact = read_pfm("0.pfm")
    strays = exact < -1
    assert np.array_equal(load("0.png"), np.where(strays, 0, np.maximum(exact * 256 + 0.5, 1) // 1))
    assert (first["warning_codes"], second["warning_codes"]) == (["png-scale"], [])
    assert first["warnings"][0].startswith(f"{strays.sum()} pixels") and strays.sum() > 200


def test_the_other_rules_stay():
    save_scene(0, 20)
    save_scene(1, 40)
    assert "1 of 2 pairs failed" in run(*BATCH, "-o", "out/%d.png", status=1).stderr
    assert "2 of 2" in run(*BATCH, "-o", "out/%d.png", "--png-scale=256", status=1).stderr
    assert "d = value" in run("left/0.png", "right/0.png", RANGE, "-o", "lone.png").stderr
    assert load("lone.png").all()


def test_shards_resuming_and_order_play_no_part():
    for number, side in enumerate([20, 0, 22, 18]):
        save_scene(number, side)
    run(*BATCH, "-o", "whole/{name}.png")
    for shard in range(4):
        run(*BATCH, "-o", "shards/{name}.png", "--shard", f"{shard}/4")
    run(*BATCH, "-o", "resumed/{name}.png", "--frames=1")
    run(*BATCH, "-o", "resumed/{name}.png", "--skip-existing")
    Path("list").write_text("".join(f"left/{i}.png right/{i}.png\n" for i in [1, 3, 2, 0]))
    run("--list", "list", RANGE, "-o", "listed/{name}.png")
    assert files_in("whole") == files_in("shards") == files_in("resumed") == files_in("listed")


def test_a_flow_may_have_strays_too():
    a, b = noise(16, 1024), noise(16, 1024)
    a[:, :16] = b[:, 600:616]
    motion = ["motion", save("in/a.png", a), save("in/b.png", b)]
    search = ["--search=full", "--radius=600", "--raw"]
    assert "512" in run(*motion, *search, "-o", "lone.png", status=1).stderr
    (record,) = records("motion", "in", *search, "-o", "%d.png", "-o", "%d.flo")
    assert (read_flo("0.flo")[..., 0] > 512).sum() == 256
    assert record["warning_codes"] == ["png-scale"] and "256 pixels" in record["warnings"][0]
