"""CuPy arrays and PyTorch tensors on a real GPU. This needs neither the program nor the sources."""

import importlib

import bmatch
import numpy as np
import pytest

pytestmark = pytest.mark.filterwarnings("ignore::bmatch.InputWarning")

CYCLES = 400_000_000  # a kernel this long outlasts a match many times over
STEREO_OUTPUTS = ["depth", "points", "confidence", "status", "rectified"]
MOTION_OUTPUTS = ["flow", "costs", "status", "backward", "predicted"]


class CuPy:
    def __init__(self):
        self.module = importlib.import_module("cupy")
        self.count = self.module.cuda.runtime.getDeviceCount()

    def put(self, array, device=0):
        with self.module.cuda.Device(device):
            return self.module.asarray(array)

    def get(self, array, device=0):
        assert isinstance(array, self.module.ndarray) and array.device.id == device
        return array.get()

    def streams(self):
        stream = self.module.cuda.Stream
        return {"default": stream.null, "side": stream(non_blocking=True), "thread": stream.ptds}

    def stall(self):
        source = """extern "C" __global__ void stall(long long cycles)
            { for (long long start = clock64(); clock64() - start < cycles;); }"""
        self.module.RawKernel(source, "stall")((1,), (1,), (np.int64(CYCLES),))

    def synchronize(self):
        self.module.cuda.runtime.deviceSynchronize()


class Torch:
    def __init__(self):
        self.module = importlib.import_module("torch")
        self.count = self.module.cuda.device_count()

    def put(self, array, device=0):
        return self.module.from_numpy(np.ascontiguousarray(array)).to(f"cuda:{device}")

    def get(self, array, device=0):
        assert array.is_cuda and array.device.index == device
        return array.cpu().numpy()

    def streams(self):
        cuda = self.module.cuda
        return {"default": cuda.stream(cuda.default_stream()), "side": cuda.stream(cuda.Stream())}

    def stall(self):
        self.module.cuda._sleep(CYCLES)

    def synchronize(self):
        self.module.cuda.synchronize()


@pytest.fixture(params=[CuPy, Torch])
def gpu(request):
    try:
        framework = request.param()
    except (ImportError, RuntimeError):
        framework = None
    if not framework or not framework.count:
        pytest.skip(f"needs a GPU: with {request.param.__name__}")
    return framework


def pair(*channels, dtype=np.uint8):
    shape, top = (120, 166, *channels), np.iinfo(dtype).max
    scene = np.random.default_rng(1).integers(0, top, shape, dtype, endpoint=True)
    return [scene[:, :-6].copy(), scene[:, 6:].copy()]


def rig():
    k, d = [[150, 0, 80], [0, 150, 60], [0, 0, 1]], [-0.05, 0.01, 0, 0]
    return bmatch.Rig(K1=k, D1=d, K2=k, D2=d, R=np.eye(3), T=[-0.1, 0, 0], size=(160, 120))


def check(gpu, result, expected, names, device=0):
    assert result.backend == "cuda"
    for name in names:
        arrays, wanted = getattr(result, name), getattr(expected, name)
        for array, values in zip(arrays, wanted) if name == "rectified" else [(arrays, wanted)]:
            np.testing.assert_array_equal(gpu.get(array, device), values, name)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [(), (3,), (4,)])
def test_every_output_is_the_cpus(gpu, channels, dtype):
    images, mask = pair(*channels, dtype=dtype), np.ones((120, 160), bool)
    mask[30:50, 40:90] = False
    arrays = [gpu.put(image) for image in images]
    wanted = dict.fromkeys(STEREO_OUTPUTS, True)
    expected = bmatch.Stereo(rig=rig(), backend="cpu").match(*images, left_mask=mask, **wanted)
    result = bmatch.Stereo(rig=rig()).match(*arrays, left_mask=gpu.put(mask), **wanted)
    check(gpu, result, expected, ["disparity", *wanted])
    wanted = dict.fromkeys(MOTION_OUTPUTS, True)
    expected = bmatch.Motion(backend="cpu").match(*images, **wanted)
    result = bmatch.Motion().match(*arrays, **wanted)
    check(gpu, result, expected, ["vectors", *wanted])
    assert result.camera_motion == expected.camera_motion


def test_strides(gpu):
    views = [lambda x: x[3:-4, 5:-2], lambda x: x[::2, ::2], lambda x: x.swapaxes(0, 1)]
    views += [lambda x: x[..., 1]]
    if isinstance(gpu, CuPy):  # PyTorch has no negative strides
        views += [lambda x: x[..., ::-1], lambda x: x[::-1]]
    for view in views:
        result = bmatch.disparity(*(view(gpu.put(image)) for image in pair(3)))
        expected = bmatch.disparity(*map(view, pair(3)), backend="cpu")
        np.testing.assert_array_equal(gpu.get(result), expected)


@pytest.mark.parametrize("step", [1, 2], ids=["in place", "copied"])
@pytest.mark.parametrize("job", ["surveyed", "unsurveyed", "rig", "motion"])
def test_a_match_waits_for_the_current_stream(gpu, job, step):
    make, output = {
        "surveyed": (bmatch.Stereo, "disparity"),
        "unsurveyed": (lambda **o: bmatch.Stereo(range=(0, 15), align="off", **o), "disparity"),
        "rig": (lambda **o: bmatch.Stereo(rig=rig(), **o), "disparity"),
        "motion": (bmatch.Motion, "vectors"),
    }[job]
    expected, matcher = make(backend="cpu").match(*pair()), make()
    sources = [gpu.put(image) for image in pair()]
    inputs = [gpu.put(np.zeros((120, 160 * step), np.uint8))[:, ::step] for _ in sources]
    for stream in gpu.streams().values():
        # The first round loads kernels and allocates, which may wait for the whole device.
        for _ in range(2):
            for array in inputs:
                array[...] = 0
            gpu.synchronize()
            result = None
            with stream:
                gpu.stall()
                for array, source in zip(inputs, sources):
                    array[...] = source
                result = matcher.match(*inputs)
            check(gpu, result, expected, [output])


def test_one_matcher_on_the_host_and_on_each_gpu(gpu):
    stereo = bmatch.Stereo()
    expected = stereo.match(*pair())
    for device in reversed(range(gpu.count)):
        result = stereo.match(*(gpu.put(image, device) for image in pair()))
        stereo.match(*(gpu.put(image[::-1].copy(), device) for image in pair()))
        check(gpu, result, expected, ["disparity"], device)
    np.testing.assert_array_equal(stereo.match(*pair()).disparity, expected.disparity)


def test_refusals(gpu):
    left, right = pair()
    with pytest.raises(ValueError, match="right is on the host, but the first image is a"):
        bmatch.disparity(gpu.put(left), right)
    with pytest.raises(TypeError, match="left is float32"):
        bmatch.disparity(gpu.put(left.astype(np.float32)), gpu.put(right))
    with pytest.raises(ValueError, match="cpu"):
        bmatch.disparity(gpu.put(left), gpu.put(right), backend="cpu")
