"""bmatch eval, bench and info."""

import re

import numpy as np
import pytest
from helpers import records, run, save, save_pair


def save_arrays(result, truth):
    np.save("result.npy", np.float32([result]))
    np.save("truth.npy", np.float32([truth]))
    return ["eval", "result.npy", "truth.npy"]


def test_eval_scores_disparity_and_counts_unknown_as_bad():
    truth = [10, 10, 10, 10, 10, 10, 100, 10, np.nan]
    command = save_arrays([10, 10.5, 11, 8, 13.5, 15, 104, np.nan, 7], truth)
    assert records(*command) == [
        {"kind": "disparity", "pixels": 8, "density": 87.5, "outliers": 37.5}
        | {"bad_0_5": 75, "bad_1": 62.5, "bad_2": 50, "bad_4": 25}
        | {"mean_error": pytest.approx(16 / 7)}
    ]
    table = run(*command).stdout.decode()
    assert re.search(r"^bad 1 +62\.50 %$", table, re.MULTILINE)
    assert re.search(r"^mean error +2\.286 px$", table, re.MULTILINE)


def test_eval_scores_flow_by_end_points():
    truth = [[0, 0], [120, 160], [1, 1], [np.nan, np.nan]]
    (score,) = records(*save_arrays([[3, 4], [123, 164], [1, 1], [9, 9]], truth))
    assert (score["kind"], score["pixels"]) == ("flow", 3)
    assert score["mean_error"] == pytest.approx(10 / 3)
    assert score["outliers"] == pytest.approx(100 / 3, abs=1e-3)


def test_eval_takes_only_what_the_mask_has_at_255():
    command = save_arrays([1, 5, 9], [2, 2, 2])
    (score,) = records(*command, "--mask", save("mask.png", np.uint8([[255, 128, 0]])))
    assert (score["pixels"], score["mean_error"]) == (1, 1)
    save("mask.png", np.uint8([[1, 1, 0]]))
    assert "nothing to score" in run(*command, "--mask", "mask.png", status=1).stderr


def test_eval_refuses_what_cannot_be_compared():
    assert "2x1 but truth.npy is 3x1" in run(*save_arrays([1, 2], [1, 2, 3]), status=1).stderr
    assert "is a flow" in run(*save_arrays([[1, 2], [3, 4]], [1, 2]), status=1).stderr


@pytest.mark.parametrize("job", [["stereo", "--range", "0:15"], ["motion", "--radius", "4"]])
def test_bench_times_and_compares_each_form(job):
    command = ["bench", *job, *save_pair(), "--backend", "cpu"]
    rows = records(*command)
    assert (rows[0]["form"], rows[0]["speed_up"]) == ("naive float", 1)
    assert {"tiled float", "unpacked bytes", "packed"} <= {row["form"] for row in rows}
    assert all(row["differing_share"] == 0 for row in rows if row["form"] == "packed")
    table = run(*command).stdout.decode().splitlines()
    assert table[0].startswith(f"{job[0]}, 96x48") and len(table) == 3 + len(rows)


def test_bench_makes_its_own_pair():
    rows = records("bench", "motion", "--radius", "1", "--backend", "cpu")
    assert (rows[0]["width"], rows[0]["height"]) == (960, 540)


def test_info_follows_the_environment():
    (machine,) = records("info")
    assert machine["instruction_sets"][0] == "c"
    assert machine["isa"] == machine["instruction_sets"][-1]
    table = run("info", env={"BMATCH_ISA": "c", "OMP_NUM_THREADS": "1"}).stdout.decode()
    assert re.search(r"^in use +c\nthreads +1\nGPU ", table, re.MULTILINE)
