"""From the caller's images and masks to the library's planes, without a copy where that can be."""

from __future__ import annotations

import os
from typing import Any, Literal

import numpy as np

from . import _library as lib
from ._memory import HOST, Layout, Memory, Shape, Spares, is_instance, memory_of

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
    if image is None:
        raise TypeError(f"{name} is None, which cv2.imread gives for a file that it cannot read")
    own = memory_of(image)
    if own.name != memory.name:
        raise ValueError(f"{name} is {own.name}, but the first image is {memory.name}; move one")
    if memory is not HOST or type(image) is np.ndarray:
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


def _describe(array: Any, layout: Layout, order: str, memory: Memory, reverse: bool) -> lib.Plane:
    height, width, count = (*array.shape, 1)[:3]
    size = _SAMPLE_BYTES[layout.dtype]
    row, pixel, sample = (*layout.strides, size)[:3]
    packed_row = width * count * size
    row = row if height > 1 else packed_row  # the stride of an axis of length 1 means nothing
    address = layout.address
    in_rows = (width == 1 or pixel == count * size) and row >= packed_row
    usable = in_rows and layout.native and address % size == 0 and row % size == 0
    if usable and reverse and count == 3 and sample == -size:
        address, order = address - 2 * size, order[::-1]  # image[..., ::-1] has the other format
    elif not usable or (count > 1 and sample != size):
        array = memory.copy(array)
        address, row = memory.layout(array).address, packed_row
    format = _FORMAT_OF[size, count, order if count > 1 else ""]
    plane = lib.Plane(address, row, width, height, format, memory.kind)
    plane.array = array
    return plane


def image_plane(
    image: object, name: str, memory: Memory, channels: Channels, reverse: bool = True
) -> lib.Plane:
    """Without `reverse`, the plane's colours are in the order in which the array shows them."""
    array = _as_array(image, name, memory)
    layout, shape = memory.layout(array), tuple(array.shape)
    if layout.dtype not in ("uint8", "uint16"):
        raise _refuse_dtype(name, layout.dtype)
    if len(shape) < 2 or shape[2:] not in ((), (1,), (3,), (4,)):
        raise _refuse_shape(name, shape)
    check_size(name, shape[1], shape[0])
    if array is not image and is_instance(image, "PIL.Image", "Image"):
        channels = "rgb"
    return _describe(array, layout, channels, memory, reverse)


def mask_plane(mask: object, name: str, memory: Memory, view: lib.Plane) -> lib.Plane:
    array = _as_array(mask, name, memory)
    layout, shape, wanted = memory.layout(array), tuple(array.shape), (view.height, view.width)
    if layout.dtype not in ("bool", "uint8"):
        raise TypeError(f"{name} is {layout.dtype}, but must be bool or uint8; use {name} != 0")
    if shape not in (wanted, (*wanted, 1)):
        raise ValueError(f"{name} has the shape {shape}, but must have its view's, {wanted}")
    return _describe(array, layout, "", memory, False)


def luma_format(plane: lib.Plane) -> int:
    return _FORMAT_OF[_FORMATS[plane.format][1], 1, ""]


class Output:
    """Makes a new plane of one format and size for each call."""

    def __init__(self, format: int, width: int, height: int) -> None:
        dtype, size, count, _ = _FORMATS[format]
        self.form = format, width, height
        self._row = width * count * size
        self._spares = Spares((height, width, count) if count > 1 else (height, width), dtype)

    def new_plane(self, memory: Memory) -> lib.Plane:
        format, width, height = self.form
        array, address = memory.empty(self._spares)
        plane = lib.Plane(address, self._row, width, height, format, memory.kind)
        plane.array = array
        return plane
