"""As much of CuPy and PyTorch as the package uses, over the stand-in driver's device memory.

That memory faults when the host touches it, so a plane that is wrongly described ends the process.
"""

import ctypes
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np

driver = ctypes.CDLL("libcuda.so.1")
driver.stand_in_allocate.restype = ctypes.c_void_p
driver.stand_in_allocate.argtypes = [ctypes.c_size_t]

STREAMS = [0x1000, 0x2000]  # each device's current one
current_devices = [0]


@contextmanager
def exposed():
    driver.stand_in_expose(True)
    yield
    driver.stand_in_expose(False)


class Array:
    """`pixels` is a numpy array at a device's address."""

    def __init__(self, pixels, index):
        self.pixels, self.index, self.shape = pixels, index, pixels.shape

    @classmethod
    def empty(cls, shape, dtype, index):
        size = int(np.prod(shape)) * np.dtype(dtype).itemsize
        memory = (ctypes.c_char * size).from_address(driver.stand_in_allocate(size))
        return cls(np.ndarray(shape, dtype, memory), index)

    @classmethod
    def put(cls, pixels, index):
        array = cls.empty(pixels.shape, pixels.dtype, index)
        with exposed():
            array.pixels[...] = pixels
        return array

    def get(self):
        with exposed():
            return self.pixels.copy()

    def __getitem__(self, key):
        return type(self)(self.pixels[key], self.index)


class Device:
    def __init__(self, index):
        self.id = self.index = index

    def __enter__(self):
        current_devices.append(self.id)

    def __exit__(self, *error):
        current_devices.pop()


class CuPyArray(Array):
    device = property(lambda self: Device(self.index))
    dtype = property(lambda self: self.pixels.dtype)
    strides = property(lambda self: self.pixels.strides)
    data = property(lambda self: SimpleNamespace(ptr=self.pixels.ctypes.data))

    def copy(self, order):
        assert current_devices[-1] == self.index
        return self.put(self.pixels, self.index)


class Tensor(Array):
    is_cuda = True
    device = property(lambda self: Device(self.index))
    dtype = property(lambda self: f"torch.{self.pixels.dtype}")

    def element_size(self):
        return self.pixels.itemsize

    def stride(self):
        return tuple(step // self.pixels.itemsize for step in self.pixels.strides)

    def data_ptr(self):
        return self.pixels.ctypes.data

    def contiguous(self):
        return self.put(self.pixels, self.index)


sys.modules["cupy"] = SimpleNamespace(
    ndarray=CuPyArray,
    empty=lambda shape, dtype: CuPyArray.empty(shape, dtype, current_devices[-1]),
    cuda=SimpleNamespace(
        get_current_stream=lambda: SimpleNamespace(ptr=STREAMS[current_devices[-1]])
    ),
)
sys.modules["torch"] = SimpleNamespace(
    Tensor=Tensor,
    empty=lambda shape, dtype, device: Tensor.empty(shape, dtype, device.index),
    cuda=SimpleNamespace(
        current_stream=lambda device: SimpleNamespace(cuda_stream=STREAMS[device.index])
    ),
    **{name: name for name in ("uint8", "uint16", "int32", "float32")},
)
