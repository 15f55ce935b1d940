"""Where arrays live: with numpy on the host, or with CuPy or PyTorch on a GPU.

Neither framework is imported here: whoever holds one of its arrays has done that.
"""

from __future__ import annotations

import sys
from collections import deque
from typing import Any, NamedTuple, Union

import numpy as np

from . import _library as lib

Shape = tuple[int, ...]


class Layout(NamedTuple):
    dtype: str  # "uint8", "bool", ...
    address: int
    strides: Shape  # in bytes
    native: bool = True  # in the machine's byte order


class Spares:
    """The memory of one output's earlier arrays, once nothing refers to them any more.

    malloc gives large blocks back to the system, and faulting their pages in again would cost
    milliseconds for each frame. `r = matcher.match(...)` in a loop alternates between two blocks.
    """

    def __init__(self, shape: Shape, dtype: str) -> None:
        self.shape, self.dtype = shape, dtype
        self.blocks: deque[tuple[Any, dict[str, Any]]] = deque(maxlen=2)


class _Loan:
    """The base of an output array, and so alive for as long as any view of that."""

    def __init__(self, spares: Spares) -> None:
        if spares.blocks:
            self._block = spares.blocks.pop()
        else:
            owner = np.empty(spares.shape, spares.dtype)
            self._block = owner, owner.__array_interface__
        self.__array_interface__ = self._block[1]
        self._blocks = spares.blocks

    def __del__(self) -> None:
        if hasattr(self, "_blocks"):  # not after a MemoryError
            self._blocks.append(self._block)


class Host:
    kind = lib.HOST
    device = None
    name = "on the host"

    def layout(self, array: Any) -> Layout:
        dtype = array.dtype
        address = array.__array_interface__["data"][0]
        return Layout(dtype.type.__name__.rstrip("_"), address, array.strides, dtype.isnative)

    def copy(self, array: Any) -> Any:
        return array.astype(array.dtype.newbyteorder("="), order="C")

    def empty(self, spares: Spares) -> tuple[Any, int]:
        """An array, and its address."""
        loan = _Loan(spares)
        return np.asarray(loan), loan.__array_interface__["data"][0]


class CuPy:
    """CuPy allocates, copies and names streams on the current device, so each makes it current."""

    kind = lib.DEVICE

    def __init__(self, array: Any) -> None:
        self._cupy, self._device = sys.modules["cupy"], array.device
        self.device: int = array.device.id
        self.name = f"a CuPy array on GPU {self.device}"

    def layout(self, array: Any) -> Layout:
        return Layout(array.dtype.name, array.data.ptr, array.strides)

    def copy(self, array: Any) -> Any:
        with self._device:
            return array.copy(order="C")

    def empty(self, spares: Spares) -> tuple[Any, int]:
        with self._device:
            array = self._cupy.empty(spares.shape, spares.dtype)
        return array, array.data.ptr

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
        return Layout(str(array.dtype).removeprefix("torch."), array.data_ptr(), strides)

    def copy(self, array: Any) -> Any:
        return array.contiguous()

    def empty(self, spares: Spares) -> tuple[Any, int]:
        # PyTorch has few operations on uint32, and a block's cost is under 2^31.
        dtype = getattr(self._torch, "int32" if spares.dtype == "uint32" else spares.dtype)
        tensor = self._torch.empty(spares.shape, dtype=dtype, device=self._device)
        return tensor, tensor.data_ptr()

    def stream(self) -> int:
        return int(self._torch.cuda.current_stream(self._device).cuda_stream)


Memory = Union[Host, CuPy, Torch]
HOST = Host()


def is_instance(value: object, module: str, name: str) -> bool:
    """isinstance, for a class of a module that may not be imported."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def memory_of(array: Any) -> Memory:
    if isinstance(array, np.ndarray):
        return HOST
    if is_instance(array, "cupy", "ndarray"):
        return CuPy(array)
    return Torch(array) if is_instance(array, "torch", "Tensor") and array.is_cuda else HOST
