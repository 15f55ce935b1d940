"""Results are the caller's, and a steady loop neither grows nor faults pages in."""

import json
import pickle
import subprocess
import sys

import bmatch
import numpy as np
import pytest
from helpers import noise_pair
from samples import same


def test_no_later_call_overwrites_a_result_or_a_view_of_one():
    stereo = bmatch.Stereo(range=(0, 15))
    for hold in (lambda d: d, lambda d: d[5:].T[::2], memoryview, lambda d: d.view("u4")):
        first = stereo.match(*noise_pair(48, 96, 3), confidence=True)
        held, confidence = hold(first.disparity), first.confidence
        copies = np.array(held), confidence.copy()
        del first
        for shift in range(4, 9):
            stereo.match(*noise_pair(48, 96, shift, seed=shift), confidence=shift > 6)
        assert same(np.asarray(held), copies[0]) and same(confidence, copies[1])


def test_results_are_ordinary_arrays_that_outlive_their_matcher():
    result = bmatch.Motion().match(*noise_pair(48, 96, 3), flow=True)
    flow = result.flow
    assert type(flow) is np.ndarray and flow.flags.c_contiguous and flow.flags.aligned
    flow += 1
    assert np.median(flow[..., 0]) == pytest.approx(-2, abs=0.1)
    assert same(pickle.loads(pickle.dumps(result)).flow, flow)


def test_a_matcher_takes_one_size_after_another():
    stereo = bmatch.Stereo(range=(0, 15))
    for height, width in [(48, 96), (96, 48), (60, 200), (48, 96)]:
        pair = noise_pair(height, width, 3)
        fresh = bmatch.Stereo(range=(0, 15)).match(*pair)
        assert same(stereo.match(*pair).disparity, fresh.disparity)


def faults_of(call, height, width, count):
    """The pages that `count` calls touch anew, in a process of their own and after a few others."""
    script = f"""if True:
        import resource, bmatch, numpy
        scene = numpy.random.default_rng(0).integers(0, 256, ({height}, {width} + 2), "u1")
        pair = scene[:, :-2], scene[:, 2:]
        cheap = dict(method="block", raw=True, range=(0, 3), threads=1, backend="cpu")
        stereo = bmatch.Stereo(rig=bmatch.Rig.rectified(2000, 0.1), **cheap)
        for count in (4, {count}):
            before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
            for _ in range(count):
                {call}
        print(resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before)
    """
    return json.loads(subprocess.check_output([sys.executable, "-c", script]))


@pytest.mark.parametrize(
    "call",
    [
        "r = stereo.match(*pair, depth=True, points=True)",
        "stereo.match(*pair, depth=True, points=True)",
        "d = bmatch.disparity(*pair, **cheap)",
    ],
)
def test_a_steady_loop_at_1080p_touches_no_new_pages(call):
    assert faults_of(call, 1080, 1920, 6) < 30


def test_memory_is_flat_over_ten_thousand_calls():
    assert faults_of("r = stereo.match(*pair, depth=True)", 8, 16, 10_000) < 30


def test_matchers_and_rigs_are_freed():
    call = "bmatch.Stereo(rig=bmatch.Rig.rectified(20, 1), **cheap).match(*pair, depth=True)"
    assert faults_of(call, 8, 16, 1000) < 100
