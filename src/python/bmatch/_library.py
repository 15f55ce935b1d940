"""bmatch.h in ctypes, which releases the GIL for each call."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Sequence
from ctypes import POINTER, c_char_p, c_double, c_int, c_int32, c_size_t, c_ssize_t, c_void_p
from typing import Any

from ._messages import Error, reword

MAX_SIDE, MAX_PIXELS = 32768, 1 << 28
MAX_FILES, MAX_FILE_SIZE = 4, 1 << 27

OK, ERROR_ARGUMENT, ERROR_OPTION, ERROR_MEMORY = range(4)
STEREO, MOTION = 1, 2
U8, U16, U32, F32, F32X2, F32X3 = range(1, 7)
RGB, BGR, RGBA, BGRA, RGB16, BGR16, RGBA16, BGRA16 = range(7, 15)
HOST, DEVICE = range(2)
OPTION_NAME, OPTION_VALUES, OPTION_HELP = range(3)
RADIAL_TANGENTIAL, EQUIDISTANT = range(2)
SWAP_CAMERAS, KITTI_GREY = 1, 2

# bmatch_extra
LEFT_MASK, RIGHT_MASK, CONFIDENCE, PIXEL_STATE = range(4)
BLOCK_COSTS, FLOW, PREDICTED, FLOW_STATUS, BACKWARD_FLOW = range(4, 9)
DEPTH, POINTS, RECTIFIED_LEFT, RECTIFIED_RIGHT = range(9, 13)

# bmatch_figure
MATCH_MS, RANGE_MIN, RANGE_MAX, MATCHED_SHARE, VERTICAL_OFFSET, VERTICAL_CORRECTION = range(6)
GLOBAL_DX, GLOBAL_DY, PSNR, SCENE_CUT = range(6, 10)
CAMERA_DX, CAMERA_DY, CAMERA_ANGLE, CAMERA_SCALE, CAMERA_INLIERS = range(16, 21)


def _fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


class Plane(ctypes.Structure):
    _fields_ = [
        ("data", c_void_p),
        ("stride", c_ssize_t),
        *_fields(c_int32, "width height format memory"),
    ]
    array: Any  # keeps the pixels alive


class Camera(ctypes.Structure):
    _fields_ = [("matrix", c_double * 9), ("distortion", c_double * 12), ("lens", c_int32)]


class File(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("bytes", c_char_p), ("size", c_size_t)]


class Geometry(ctypes.Structure):
    _fields_ = [
        *_fields(c_int32, "raw_width raw_height width height rectifies unit_assumed"),
        *_fields(c_double, "scale focal focal_y cx cy doffs baseline"),
        ("rotation", c_double * 9),
        ("q", c_double * 16),
        *_fields(c_char_p, "format unit note warning"),
    ]


_library = ctypes.CDLL(os.path.join(os.path.dirname(os.path.abspath(__file__)), "libbmatch.so"))


def _declare(name: str, result: Any, *arguments: Any) -> Any:
    function = getattr(_library, f"bmatch_{name}")
    function.restype, function.argtypes = result, arguments
    return function


_context = _rig = c_void_p
_plane, _doubles, _new_rig = POINTER(Plane), POINTER(c_double), POINTER(_rig)

VERSION: str = _declare("version", c_char_p)().decode()
create = _declare("create", _context)
destroy = _declare("destroy", None, _context)
message = _declare("message", c_char_p, _context)
set_option = _declare("set_option", c_int, _context, c_char_p, c_char_p)
get_option = _declare("get_option", c_char_p, _context, c_char_p)
describe_option = _declare("describe_option", c_char_p, c_int, c_int, c_int)
set_stream = _declare("set_stream", c_int, _context, c_void_p)
rig_from_cameras = _declare(
    "rig_from_cameras", c_int, _context, POINTER(Camera), _doubles, _doubles, *[c_int] * 3, _new_rig
)
rig_from_focal = _declare("rig_from_focal", c_int, _context, *[c_double] * 3, _doubles, _new_rig)
rig_from_files = _declare(
    "rig_from_files", c_int, _context, POINTER(File), c_int, c_char_p, c_int, _new_rig
)
release_rig = _declare("release_rig", None, _rig)
rig_geometry = _declare(
    "rig_geometry", c_int, _context, _rig, c_int, c_int, POINTER(POINTER(Geometry))
)
set_rig = _declare("set_rig", c_int, _context, _rig)
attach = _declare("attach", c_int, _context, c_int, _plane)
stereo = _declare("stereo", c_int, _context, _plane, _plane, _plane)
motion = _declare("motion", c_int, _context, _plane, _plane, _plane)
get_figure = _declare("get_figure", c_double, _context, c_int)
warning_code = _declare("warning_code", c_char_p, _context, c_int)
warning_text = _declare("warning_text", c_char_p, _context, c_int)

_EXCEPTIONS = {ERROR_ARGUMENT: ValueError, ERROR_OPTION: ValueError, ERROR_MEMORY: MemoryError}


class Context:
    """Owns a bmatch_context. `file_names` are those of the rig that its messages may speak of."""

    _destroy = destroy  # at exit, the module's names may go before the last context

    def __init__(self, file_names: Sequence[str] = ()) -> None:
        self.file_names = file_names
        self.handle = create()
        if not self.handle:
            raise MemoryError

    def __del__(self) -> None:
        self._destroy(self.handle)

    def check(self, status: int) -> None:
        if status != OK:
            raise _EXCEPTIONS.get(status, Error)(reword(message(self.handle), self.file_names))
