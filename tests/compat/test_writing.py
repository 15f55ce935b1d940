"""Today's program writes each format as 0.1.0 did."""

from pathlib import Path

import numpy as np
import pytest
import runs
from decode import decode
from PIL import Image
from PIL.PngImagePlugin import PngInfo
from program import OUTPUTS, run


def frozen_and_todays(name, line):
    """Runs a command, and pairs the files that 0.1.0 wrote for it with today's."""
    before = set(Path().iterdir())
    run(line)
    frozen = sorted((OUTPUTS / name).iterdir())
    assert set(Path().iterdir()) - before == {Path(path.name) for path in frozen}
    return [(path, Path(path.name)) for path in frozen if path.suffix != ".jsonl"]


def decode_alike(frozen, todays):
    """The values of both, if today's layout is the frozen one or adds to it."""
    old, new = decode(frozen), decode(todays)
    assert {key: new.layout.get(key) for key in old.layout} == old.layout, todays
    if frozen.suffix == ".csv":
        return old.values, new.values[:, : len(old.layout)]
    return old.values, new.values


def check_same(frozen, todays):
    np.testing.assert_array_equal(*decode_alike(frozen, todays), err_msg=str(todays))


@pytest.mark.parametrize("name", runs.EXACT)
def test_exact_modes_give_the_frozen_values(name):
    for frozen, todays in frozen_and_todays(name, runs.EXACT[name]):
        check_same(frozen, todays)


@pytest.mark.parametrize("name", runs.SIZED)
def test_other_results_keep_their_layout_and_size(name):
    for frozen, todays in frozen_and_todays(name, runs.SIZED[name]):
        old, new = decode_alike(frozen, todays)
        assert old.shape == new.shape
        if frozen.suffix in (".jpg", ".jpeg"):
            assert np.abs(old - new.astype(int)).mean() < 4


@pytest.mark.parametrize("name", runs.PICTURES)
def test_previews_keep_their_layout(name):
    for frozen, todays in frozen_and_todays(name, runs.PICTURES[name]):
        old, new = decode_alike(frozen, todays)
        assert frozen.suffix != ".y4m" or len(old) == len(new)
        assert new.min() < new.max()


def test_standard_output_takes_a_file():
    Path("piped.pfm").write_bytes(run(f"{runs.MASKED} --format pfm -o -").stdout)
    check_same(OUTPUTS / "disparity/disparity.pfm", Path("piped.pfm"))


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("vectors/vectors.csv", b"dx,dy", b"dy,dx"),
        ("vectors/vectors.csv", b"0,0,0,8,8", b"0,0,0,8.0,8"),
        ("disparity/disparity.pfm", b"\0\0\x80\x7f", b"\0\0\xc0\x7f"),
        ("disparity/disparity.npy", b"<f4", b">f4"),
        ("cloud/cloud.ply", b"uchar red", b"uchar r"),
        ("video/video-status.y4m", b"FULL", b"LIMITED"),
    ],
)
def test_the_comparison_notices_a_change(name, old, new):
    changed = Path(Path(name).name)
    changed.write_bytes((OUTPUTS / name).read_bytes().replace(old, new, 1))
    with pytest.raises(AssertionError):
        check_same(OUTPUTS / name, changed)


def test_the_comparison_allows_a_new_column_and_another_encoder():
    frozen = OUTPUTS / "vectors/vectors.csv"
    Path("wider.csv").write_text(frozen.read_text().replace("\n", ",more\n"))
    check_same(frozen, Path("wider.csv"))
    frozen = OUTPUTS / "status/status.png"
    with Image.open(frozen) as image:
        note = PngInfo()
        note.add_text("bmatch", image.info["bmatch"])
        image.save("stored.png", compress_level=0, pnginfo=note)
    check_same(frozen, Path("stored.png"))
