"""From the caller's images and masks to the library's planes, without a copy where that can be."""

from __future__ import annotations

import functools
import os
import sys
from typing import Any, Literal, NamedTuple

import numpy as np

from . import _library as lib
from ._memory import HOST, Layout, Memory, Shape, is_instance, memory_of, name_of

Channels = Literal["bgr", "rgb"]

# A format's dtype, bytes in a sample, samples in a pixel, and order of colours.
_FORMATS = {
    lib.U8: ("uint8", 1, 1, ""),
    lib.U16: ("uint16", 2, 1, ""),
    lib.U32: ("uint32", 4, 1, ""),
    lib.F32: ("float32", 4, 1, ""),
    lib.F32X2: ("float32", 4, 2, ""),
    lib.F32X3: ("float32", 4, 3, ""),
    lib.RGB: ("uint8", 1, 3, "rgb"),
    lib.BGR: ("uint8", 1, 3, "bgr"),
    lib.RGBA: ("uint8", 1, 4, "rgb"),
    lib.BGRA: ("uint8", 1, 4, "bgr"),
    lib.RGB16: ("uint16", 2, 3, "rgb"),
    lib.BGR16: ("uint16", 2, 3, "bgr"),
    lib.RGBA16: ("uint16", 2, 4, "rgb"),
    lib.BGRA16: ("uint16", 2, 4, "bgr"),
}
_FORMAT_OF = {row[1:]: format for format, row in _FORMATS.items() if row[1] <= 2}  # for images
_SAMPLE_BYTES = {"bool": 1, "uint8": 1, "uint16": 2}
_PIL_MODES = ("1", "L", "I", "F", "RGB", "RGBA", "RGBX")  # those whose array holds what is seen


def check_channels(channels: Channels) -> Channels:
    if not isinstance(channels, str) or channels not in ("bgr", "rgb"):
        raise ValueError(f'channels takes "bgr" or "rgb", not {channels!r}')
    return channels


def check_size(name: str, width: int, height: int) -> None:
    sides_fit = 0 < width <= lib.MAX_SIDE and 0 < height <= lib.MAX_SIDE
    if not sides_fit or width * height > lib.MAX_PIXELS:
        raise ValueError(
            f"{name} is {width}x{height}; the limits are 1 to {lib.MAX_SIDE} pixels a side and "
            f"{lib.MAX_PIXELS} in all"
        )


def _from_pil(image: Any, name: str) -> Any:
    if image.mode.split(";")[0] not in _PIL_MODES:
        raise TypeError(f'{name} is a PIL image of mode {image.mode}; use {name}.convert("RGB")')
    array = np.asarray(image)
    # Older versions of Pillow open a 16-bit PNG as int32.
    return array.astype(np.uint16) if image.mode == "I" and not (array >> 16).any() else array


def _as_array(image: Any, name: str, memory: Memory) -> Any:
    if type(image) is np.ndarray and memory is HOST:
        return image
    if image is None:
        raise TypeError(f"{name} is None, which cv2.imread gives for a file that it cannot read")
    own = memory_of(image)
    if own.name != memory.name:
        raise ValueError(f"{name} is {own.name}, but the first image is {memory.name}; move one")
    if memory is not HOST:
        return image
    if isinstance(image, (str, os.PathLike)):
        raise TypeError(f"{name} is a file's name; read the image first, as with cv2.imread")
    if is_instance(image, "PIL.Image", "Image"):
        return _from_pil(image, name)
    try:
        array = np.asarray(image)
    except (TypeError, ValueError, RuntimeError) as error:
        raise TypeError(f"{name} cannot be read as an array: {error}") from error
    if array.ndim == 0:
        raise TypeError(f"{name} must be an array, not {type(image).__name__}")
    return array


def _refuse_dtype(name: str, dtype: str) -> TypeError:
    if "float" in dtype:
        advice = f"for values from 0 to 1, take ({name} * 255).round() as uint8"
    else:
        advice = "bring its values into the range of one, and convert it"
    return TypeError(
        f"{name} is {dtype}, but must be uint8 or uint16; {advice}, with .astype(numpy.uint8) or "
        "PyTorch's .byte(), and scale both images alike"
    )


def _refuse_shape(name: str, shape: Shape) -> ValueError:
    advice = ""
    if len(shape) == 3 and shape[0] in (1, 3, 4):
        advice = "; put the channels last, with .transpose(1, 2, 0) or PyTorch's .permute(1, 2, 0)"
    elif len(shape) == 4:
        advice = "; match a batch one pair at a time"
    return ValueError(f"{name} has the shape {shape}, not (H, W) or (H, W, 1, 3 or 4){advice}")


class _Placement(NamedTuple):
    """How the library reads an array of some layout."""

    format: int
    width: int
    height: int
    size: int  # of a sample
    row: int | None  # the stride, or None where the array must be copied
    offset: int  # from the array's address to its first sample in memory


def _place(layout: Layout, order: str, reverse: bool) -> _Placement:
    dtype, shape, strides = layout
    height, width, count = (*shape, 1)[:3]
    size = _SAMPLE_BYTES[name_of(dtype)]
    row, pixel, sample = (*strides, size)[:3]
    packed_row = width * count * size
    row = row if height > 1 else packed_row  # the stride of an axis of length 1 means nothing
    in_rows = (width == 1 or pixel == count * size) and row >= packed_row and row % size == 0
    usable = in_rows and getattr(dtype, "isnative", True)
    if usable and reverse and count == 3 and sample == -size:
        # image[..., ::-1] has the other format.
        return _Placement(_FORMAT_OF[size, 3, order[::-1]], width, height, size, row, -2 * size)
    format = _FORMAT_OF[size, count, order if count > 1 else ""]
    usable = usable and (count == 1 or sample == size)
    return _Placement(format, width, height, size, row if usable else None, 0)


@functools.lru_cache(maxsize=16)
def _place_image(layout: Layout, name: str, order: str, reverse: bool) -> _Placement:
    """Frame follows frame in one layout, which is therefore checked only once."""
    dtype, shape, _ = layout
    if name_of(dtype) not in ("uint8", "uint16"):
        raise _refuse_dtype(name, name_of(dtype))
    if len(shape) < 2 or shape[2:] not in ((), (1,), (3,), (4,)):
        raise _refuse_shape(name, shape)
    check_size(name, shape[1], shape[0])
    return _place(layout, order, reverse)


def _describe(array: Any, placement: _Placement, memory: Memory) -> lib.Plane:
    format, width, height, size, row, offset = placement
    address = memory.address(array) + offset
    if row is None or address % size:
        array = memory.copy(array[..., ::-1] if offset else array)
        address, row = memory.address(array), width * _FORMATS[format][2] * size
    plane = lib.Plane(address, row, width, height, format, memory.kind)
    plane.array = array
    return plane


def image_plane(
    image: object, name: str, memory: Memory, channels: Channels, reverse: bool = True
) -> lib.Plane:
    """Without `reverse`, the plane's colours are in the order in which the array shows them."""
    array = _as_array(image, name, memory)
    if array is not image and is_instance(image, "PIL.Image", "Image"):
        channels = "rgb"
    return _describe(array, _place_image(memory.layout(array), name, channels, reverse), memory)


def mask_plane(mask: object, name: str, memory: Memory, view: lib.Plane) -> lib.Plane:
    array = _as_array(mask, name, memory)
    layout, wanted = memory.layout(array), (view.height, view.width)
    dtype, shape = name_of(layout[0]), layout[1]
    if dtype not in ("bool", "uint8"):
        raise TypeError(f"{name} is {dtype}, but must be bool or uint8; use {name} != 0")
    if shape not in (wanted, (*wanted, 1)):
        raise ValueError(f"{name} has the shape {shape}, but must have its view's, {wanted}")
    return _describe(array, _place(layout, "", False), memory)


def luma_format(plane: lib.Plane) -> int:
    return _FORMAT_OF[_FORMATS[plane.format][1], 1, ""]


class Output:
    """Gives a plane of one format and size for each call, and an array of it for the caller.

    malloc gives large blocks back to the system, and faulting their pages in again would cost
    milliseconds for each frame. So a block on the host is used again once no array shows it: every
    view holds a reference to the array that owns the block. `r = matcher.match(...)` in a loop
    alternates between two.
    """

    def __init__(self, format: int, width: int, height: int) -> None:
        self.form = format, width, height
        self._latest: list[tuple[lib.Plane, int]] = []  # with the owner's count while it is free

    def take(self, memory: Memory) -> tuple[lib.Plane, Any]:
        if memory is not HOST:
            plane = self._new_plane(memory)
            return plane, plane.array
        for plane, when_free in self._latest:
            if sys.getrefcount(plane.array) == when_free:
                return plane, plane.array.view()
        plane = self._new_plane(memory)
        self._latest = [(plane, sys.getrefcount(plane.array)), *self._latest[:1]]
        return plane, plane.array.view()

    def _new_plane(self, memory: Memory) -> lib.Plane:
        format, width, height = self.form
        dtype, size, count, _ = _FORMATS[format]
        array = memory.empty((height, width, count) if count > 1 else (height, width), dtype)
        row = width * count * size
        plane = lib.Plane(memory.address(array), row, width, height, format, memory.kind)
        plane.array = array
        return plane
