"""--detail, as the program shows it."""

import numpy as np
import pytest
from helpers import records, save, terraces

SHIFTS = [5, 12, 23]


def match(*options):
    """The record, and the disparity, status and confidence of a pair with odd sides."""
    views = [view[:-1, :-1] for view in terraces(SHIFTS, rows=48, width=240)]
    names = [save(name, view) for name, view in zip(["left.png", "right.png"], views)]
    (record,) = records(*names, "-o", "d.npy", "--status=s.npy", "--confidence=c.npy", *options)
    return record, [np.load(f"{name}.npy") for name in "dsc"]


def test_fine_is_the_default():
    assert match()[0]["detail"] == "fine"


@pytest.mark.parametrize("options", [[], ["--range=0:31"], ["--view=right"]])
def test_coarse_is_another_match_of_the_same_size_and_units(options):
    _, fine = match(*options)
    record, coarse = match("--detail=coarse", "--verify", *options)
    assert (record["detail"], record["width"], record["height"]) == ("coarse", 239, 143)
    assert [plane.shape for plane in coarse] == [(143, 239)] * 3
    assert record["range"][0] <= min(SHIFTS) and record["range"][1] >= max(SHIFTS)
    for band, shift in enumerate(SHIFTS):
        inside = coarse[0][48 * band + 8 : 48 * band + 40, 32:-32]
        assert np.mean(np.abs(inside - shift) <= 1) > 0.95
    assert not np.array_equal(coarse[0], fine[0])


@pytest.mark.parametrize("option", ["--method=block", "--raw"])
def test_detail_has_no_effect_on_the_exact_methods(option):
    assert np.array_equal(match(option, "--detail=coarse")[1], match(option)[1], equal_nan=True)
