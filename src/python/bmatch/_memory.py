"""Where arrays live: with numpy on the host, or with CuPy or PyTorch on a GPU.

Neither framework is imported here: whoever holds one of its arrays has done that.
"""

from __future__ import annotations

import sys
from typing import Any, Union

import numpy as np

from . import _library as lib

Shape = tuple[int, ...]
Layout = tuple[Any, Shape, Shape]  # the framework's dtype, the shape, and the strides in bytes


class Host:
    kind = lib.HOST
    name = "on the host"

    def layout(self, array: Any) -> Layout:
        return array.dtype, array.shape, array.strides

    def address(self, array: Any) -> int:
        # Not __array_interface__, whose keys make Python rebuild its table of interned strings.
        return int(array.ctypes.data)

    def copy(self, array: Any) -> Any:
        return array.astype(array.dtype.newbyteorder("="), order="C")

    def empty(self, shape: Shape, dtype: str) -> Any:
        return np.empty(shape, dtype)


class CuPy:
    """CuPy allocates, copies and names streams on the current device, so each makes it current."""

    kind = lib.DEVICE

    def __init__(self, array: Any) -> None:
        self._cupy, self._device = sys.modules["cupy"], array.device
        self.device: int = array.device.id
        self.name = f"a CuPy array on GPU {self.device}"

    def layout(self, array: Any) -> Layout:
        return array.dtype, array.shape, array.strides

    def address(self, array: Any) -> int:
        return int(array.data.ptr)

    def copy(self, array: Any) -> Any:
        with self._device:
            return array.copy(order="C")

    def empty(self, shape: Shape, dtype: str) -> Any:
        with self._device:
            return self._cupy.empty(shape, dtype)

    def stream(self) -> int:
        with self._device:
            return int(self._cupy.cuda.get_current_stream().ptr)


class Torch:
    kind = lib.DEVICE

    def __init__(self, tensor: Any) -> None:
        self._torch, self._device = sys.modules["torch"], tensor.device
        self.device: int = tensor.device.index
        self.name = f"a PyTorch tensor on GPU {self.device}"

    def layout(self, array: Any) -> Layout:
        strides = tuple(step * array.element_size() for step in array.stride())
        return array.dtype, tuple(array.shape), strides

    def address(self, array: Any) -> int:
        return int(array.data_ptr())

    def copy(self, array: Any) -> Any:
        return array.contiguous()

    def empty(self, shape: Shape, dtype: str) -> Any:
        # PyTorch has few operations on uint32, and a block's cost is under 2^31.
        kind = getattr(self._torch, "int32" if dtype == "uint32" else dtype)
        return self._torch.empty(shape, dtype=kind, device=self._device)

    def stream(self) -> int:
        return int(self._torch.cuda.current_stream(self._device).cuda_stream)


Memory = Union[Host, CuPy, Torch]
HOST = Host()


def name_of(dtype: Any) -> str:
    """As numpy has it: "uint8", "bool", ..."""
    return dtype.name if isinstance(dtype, np.dtype) else str(dtype).removeprefix("torch.")


def is_instance(value: object, module: str, name: str) -> bool:
    """isinstance, for a class of a module that may not be imported."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def memory_of(array: Any) -> Memory:
    if isinstance(array, np.ndarray):
        return HOST
    if is_instance(array, "cupy", "ndarray"):
        return CuPy(array)
    return Torch(array) if is_instance(array, "torch", "Tensor") and array.is_cuda else HOST
