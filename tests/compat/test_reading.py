"""Today's program reads whole whatever 0.1.0 wrote and could read back."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import runs
from decode import decode, measurements
from program import OUTPUTS, records, run

NAMES = sorted(str(path.relative_to(OUTPUTS)) for path in OUTPUTS.glob("*/*"))


def is_result(name):
    if Path(name).suffix == ".npy":
        return np.load(OUTPUTS / name).dtype.kind == "f"
    if Path(name).suffix in (".png", ""):
        return decode(OUTPUTS / name).layout["kind"] in ("disparity", "flow")
    return name.endswith((".pfm", ".flo"))


RESULTS = list(filter(is_result, NAMES))
IMAGES = [
    name
    for name in NAMES
    if name.endswith((".png", ".pgm", ".ppm", ".jpg", ".jpeg", ".y4m")) and name not in RESULTS
]


@pytest.mark.parametrize("name", RESULTS)
def test_eval_finds_every_value(name):
    values = measurements(OUTPUTS / name)
    np.save("values.npy", values)
    known = np.isfinite(values.reshape(*values.shape[:2], -1)).all(-1).sum()
    for files in (OUTPUTS / name, "values.npy"), ("values.npy", OUTPUTS / name):
        (scores,) = records("eval", *files)
        assert scores["kind"] == ("flow" if values.ndim == 3 else "disparity")
        assert (scores["pixels"], scores["density"], scores["mean_error"]) == (known, 100, 0)


@pytest.mark.parametrize("name", IMAGES)
def test_an_image_or_video_is_read_as_its_luma(name):
    path = OUTPUTS / name
    luma = decode(path).values.astype(int)
    if path.suffix != ".y4m":
        luma = [(luma @ [9798, 19235, 3735] + 16384) >> 15 if luma.ndim == 3 else luma]
    run(f"{runs.STEREO} --range 0:0 {runs.RIG} --rectified-left seen/%d.npy", path, path)
    seen = np.array([np.load(frame) for frame in sorted(Path("seen").iterdir())], int)
    assert seen.shape == np.shape(luma)
    assert np.abs(seen - luma).max() <= (1 if path.suffix in (".jpg", ".jpeg") else 0)


def restore(name):
    """Puts a command's frozen files in the current folder, and returns their contents."""
    for path in (OUTPUTS / name).iterdir():
        shutil.copyfile(path, path.name)
    return {path.name: path.read_bytes() for path in (OUTPUTS / name).iterdir()}


def test_a_batch_is_resumed_and_its_log_added_to():
    frozen = restore("batch")
    run(f"{runs.CLIP} -o batch-%d.png --json=batch.jsonl --skip-existing")
    log = Path("batch.jsonl").read_bytes()
    assert log.startswith(frozen.pop("batch.jsonl"))
    assert [json.loads(line)["frame"] for line in log.splitlines()] == [0, 1, 2]
    assert {name: Path(name).read_bytes() for name in frozen} == frozen
    assert decode("batch-2.png").values.shape == (16, 44)


def test_a_csv_marked_incomplete_is_made_again():
    restore("gaps")
    shutil.copyfile("a.png", "c.png")
    run(f"{runs.BROKEN_OFF} --skip-existing")
    assert set(decode("gaps.csv").values[:, 0]) == {"0", "1"}
    assert not Path(".gaps.csv.incomplete").exists()
