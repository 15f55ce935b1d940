"""The way of GPU arrays through the package, with mock frameworks on the stand-in driver."""

import os
import sys

import bmatch
import numpy as np
import pytest
from bmatch import _library
from helpers import BUILD_DIR, run
from numpy.testing import assert_array_equal


@pytest.mark.parametrize("kind", ["CuPyArray", "Tensor"])
def test_outputs_device_and_stream(kind):
    folder = BUILD_DIR / "tests/cuda/.libs"
    if not (folder / "libcuda.so.1").exists():
        pytest.skip("needs the optional CUDA compiler: the stand-in driver was not built")
    if "without CUDA" in refusal_of_a_missing_gpu():
        pytest.skip("needs the optional CUDA compiler: the package was built without")
    # A process loads its driver once, so this takes a new one.
    paths = os.pathsep.join(sys.path)
    run(
        __file__, kind, program=sys.executable, env={"LD_LIBRARY_PATH": folder, "PYTHONPATH": paths}
    )


def refusal_of_a_missing_gpu():
    with pytest.raises(bmatch.Error) as caught:
        bmatch.flow(*np.zeros((2, 8, 8), np.uint8), backend="cuda", device=1000)
    return str(caught.value)


def spy_on(name, calls):
    function = getattr(_library, name)
    setattr(_library, name, lambda *values: calls.append(values[1:]) or function(*values))


def check(kind, streams):
    scene = np.random.default_rng(0).integers(0, 65536, (64, 53, 3), np.uint16)
    images = [scene[:, :-3], scene[:, 3:]]
    arrays = [kind.put(image, 1) for image in images]
    stereo, motion = bmatch.Stereo(rig=bmatch.Rig.rectified(50, 0.1)), bmatch.Motion()
    calls = []
    spy_on("set_stream", calls)
    spy_on("set_option", calls)
    for view in (np.s_[3:35, 2:], np.s_[::2, :, 1]):
        for matcher, names in [(stereo, ["depth", "points"]), (motion, ["flow", "costs"])]:
            wanted = dict.fromkeys(names, True)
            calls.clear()
            result = matcher.match(*(array[view] for array in arrays), **wanted)
            expected = matcher.match(*(image[view] for image in images), **wanted)
            assert calls == [(b"device", b"1"), (streams[1],), (None,), (b"device", b"0")]
            for name in names:
                output = getattr(result, name)
                assert type(output) is kind and output.index == 1
                assert_array_equal(output.get(), getattr(expected, name))
    with pytest.raises(ValueError, match="b is .* on GPU 0, but the first image is .* on GPU 1"):
        bmatch.flow(arrays[0], kind.put(images[1], 0))


if __name__ == "__main__":
    import mock_frameworks

    check(getattr(mock_frameworks, sys.argv[1]), mock_frameworks.STREAMS)
