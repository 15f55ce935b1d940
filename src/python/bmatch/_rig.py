"""Calibrated cameras, and what they make of images of one size."""

from __future__ import annotations

import ctypes
import dataclasses
import functools
import operator
import os
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from . import _library as lib
from ._messages import file_label, reword
from ._planes import check_size

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

_Numbers = tuple[float, ...]
_LENSES = {"radial-tangential": lib.RADIAL_TANGENTIAL, "equidistant": lib.EQUIDISTANT}


@dataclasses.dataclass(frozen=True, eq=False)
class Geometry:
    """What a rig makes of images of one size. Lengths in pixels are the rectified views'.

    raw_size, size: (width, height) of the images, and of the rectified views and every output;
        None where the calibration has no size and none was given. Whatever depends on the
        size is then NaN
    rectifies: False where the images are rectified already, and are used as they are
    scale: the images' width over the calibration's
    focal, focal_y, cx, cy: of the left view, in pixels
    doffs: the right view's cx minus the left one's
    baseline: in metres
    rotation: 3x3, from the raw left camera's frame to the rectified one's
    q: 4x4, as OpenCV's Q: (x, y, disparity, 1) of the left view to a point in metres
    format, unit: of the calibration, and of its lengths
    unit_assumed: True where the unit was inferred from the baseline's length
    note, warning: a sentence on a choice made for you, and one on what looks wrong; or None
    """

    raw_size: tuple[int, int] | None
    size: tuple[int, int] | None
    rectifies: bool
    scale: float
    focal: float
    focal_y: float
    cx: float
    cy: float
    doffs: float
    baseline: float
    rotation: NDArray[np.float64]
    q: NDArray[np.float64]
    format: str
    unit: str
    unit_assumed: bool
    note: str | None
    warning: str | None

    def __str__(self) -> str:
        focal = "" if np.isnan(self.focal) else f"focal {self.focal:g} px, "
        facts = [f"{focal}baseline {self.baseline:g} m", self.note, self.warning]
        if self.unit_assumed:
            facts.insert(1, f"the calibration's lengths are assumed to be in {self.unit}")
        return "; ".join(filter(None, facts))


def _read_geometry(figures: lib.Geometry, file_names: tuple[str, ...]) -> Geometry:
    values = {name: getattr(figures, name, None) for name in Geometry.__dataclass_fields__}
    if figures.width:
        values["raw_size"] = figures.raw_width, figures.raw_height
        values["size"] = figures.width, figures.height
    for name in ("rectifies", "unit_assumed"):
        values[name] = bool(values[name])
    for name in ("format", "unit", "note", "warning"):
        values[name] = reword(getattr(figures, name), file_names) if values[name] else None
    for name, side in (("rotation", 3), ("q", 4)):
        # Read-only, as every result of this size shares them.
        values[name] = np.frombuffer(bytes(getattr(figures, name))).reshape(side, side)
    return Geometry(**values)  # type: ignore[arg-type]


def _doubles(values: _Numbers, length: int) -> Any:
    return (ctypes.c_double * length)(*values)


class RigHandle:
    """Owns a bmatch_rig, and pickles as the plain values that it was made from."""

    _release = lib.release_rig  # at exit, the module's names may go before the last rig

    def __init__(self, source: str, *values: Any) -> None:
        self.handle = ctypes.c_void_p()
        self.file_names: tuple[str, ...] = values[0] if source == "files" else ()
        self._recipe = source, *values
        self._geometries: dict[tuple[int, int], Geometry] = {}
        context = lib.Context(self.file_names)
        context.check(getattr(self, f"_from_{source}")(context.handle, *values))

    def __del__(self) -> None:
        self._release(self.handle)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle_handle, self._recipe

    def _from_cameras(self, context: int, cameras: Any, r: Any, t: Any, *rest: int) -> Any:
        pair = [lib.Camera(_doubles(k, 9), _doubles(d, 12), lens) for k, d, lens in cameras]
        pose = _doubles(r, 9), _doubles(t, 3)
        return lib.rig_from_cameras(context, (lib.Camera * 2)(*pair), *pose, *rest, self.handle)

    def _from_focal(self, context: int, lengths: _Numbers, centre: _Numbers | None) -> Any:
        return lib.rig_from_focal(context, *lengths, centre and _doubles(centre, 2), self.handle)

    def _from_files(self, context: int, _: object, contents: tuple[bytes, ...], *rest: Any) -> Any:
        files = [lib.File(file_label(i), data, len(data)) for i, data in enumerate(contents)]
        array = (lib.File * len(files))(*files)
        return lib.rig_from_files(context, array, len(files), *rest, self.handle)

    def geometry(self, width: int, height: int) -> Geometry:
        geometry = self._geometries.get((width, height))
        if geometry is None:
            context, figures = lib.Context(self.file_names), ctypes.POINTER(lib.Geometry)()
            context.check(lib.rig_geometry(context.handle, self.handle, width, height, figures))
            geometry = _read_geometry(figures.contents, self.file_names)
            self._geometries[width, height] = geometry
        return geometry


@functools.lru_cache(maxsize=4)
def _unpickle_handle(*recipe: Any) -> RigHandle:
    """A worker process gets its rig anew with each task, but computes the maps only once."""
    return RigHandle(*recipe)


def _numbers(name: str, value: ArrayLike, *shapes: tuple[int, ...]) -> _Numbers:
    """By rows. A vector may also be a row or a column, as OpenCV returns them."""
    try:
        array = np.asarray(value).astype(np.float64, casting="same_kind").squeeze()
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be made of numbers, not {value!r}") from None
    if array.shape not in shapes:
        wanted = " or ".join("x".join(map(str, shape)) or "1" for shape in shapes)
        raise ValueError(f"{name} has the shape {np.shape(value)}, but needs {wanted} values")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite")
    return tuple(array.ravel().tolist())


def _distortion(name: str, value: ArrayLike, lens: str) -> _Numbers:
    lengths = (4,) if lens == "equidistant" else (4, 5, 8, 12, 14)
    coefficients = _numbers(name, value, *((length,) for length in lengths))
    if any(coefficients[12:]):
        raise ValueError(f"{name} has a tilted sensor; calibrate without CALIB_TILTED_MODEL")
    return coefficients[:12]


def _size(size: tuple[int, int]) -> tuple[int, int]:
    try:
        width, height = map(operator.index, size)
    except (TypeError, ValueError):
        raise TypeError(f"size takes (width, height) as ints, not {size!r}") from None
    check_size("size", width, height)
    return width, height


def _read_file(name: str) -> bytes:
    with open(name, "rb") as file:
        if os.fstat(file.fileno()).st_size <= lib.MAX_FILE_SIZE:
            contents = file.read(lib.MAX_FILE_SIZE + 1)  # a pipe tells no size
            if len(contents) <= lib.MAX_FILE_SIZE:
                return contents
    raise ValueError(f"{name}: a calibration file has at most {lib.MAX_FILE_SIZE >> 20} MiB")


class Rig:
    """Two calibrated cameras, with which Stereo takes raw images and gives depth.

    Rig(...) takes what cv2.stereoCalibrate returns; see also Rig.load and Rig.rectified. A point p
    of the first camera's frame is R p + T in the second one's.

    K1, K2: the 3x3 camera matrices
    D1, D2: OpenCV's 4, 5, 8, 12 or 14 coefficients, without a tilt; 4 for "equidistant"
    R, T: the 3x3 rotation, and the translation in metres
    size: (width, height) of the images that were calibrated
    lens: "radial-tangential", or "equidistant" for cv2.fisheye's
    swap: accept a calibration whose first camera is the right one; the left view still comes first

    A rig has the attributes of its Geometry at the calibrated size: size, rotation, q, baseline,
    note and the rest. For a calibration without a size, see geometry(). Any number of matchers and
    threads may share a rig.
    """

    size: tuple[int, int] | None
    rotation: NDArray[np.float64]
    q: NDArray[np.float64]

    def __init__(
        self,
        *,
        K1: ArrayLike,
        D1: ArrayLike,
        K2: ArrayLike,
        D2: ArrayLike,
        R: ArrayLike,
        T: ArrayLike,
        size: tuple[int, int],
        lens: Literal["radial-tangential", "equidistant"] = "radial-tangential",
        swap: bool = False,
    ) -> None:
        if lens not in _LENSES:
            raise ValueError(f'lens takes "radial-tangential" or "equidistant", not {lens!r}')
        cameras = tuple(
            (_numbers(f"K{n}", k, (3, 3)), _distortion(f"D{n}", d, lens), _LENSES[lens])
            for n, k, d in ((1, K1, D1), (2, K2, D2))
        )
        pose = _numbers("R", R, (3, 3)), _numbers("T", T, (3,))
        choices = lib.SWAP_CAMERAS if swap else 0
        self._handle = RigHandle("cameras", cameras, *pose, *_size(size), choices)

    @classmethod
    def load(
        cls,
        *paths: str | os.PathLike[str],
        unit: Literal["m", "cm", "mm"] | None = None,
        swap: bool = False,
        kitti_grey: bool = False,
    ) -> Rig:
        """Reads Middlebury, KITTI, OpenCV, ROS, EuRoC or Kalibr files: see bmatch-calibration(5).

        paths: one file or several; with a file for each camera, the left one's first
        unit: of the lengths in them; by default the format's, or what the baseline suggests
        swap: accept a calibration whose first camera is the right one
        kitti_grey: take KITTI's grey cameras (0 and 1), not its colour ones (2 and 3)
        """
        if not 1 <= len(paths) <= lib.MAX_FILES:
            raise ValueError(f"a rig takes 1 to {lib.MAX_FILES} files, not {len(paths)}")
        if unit not in (None, "m", "cm", "mm"):
            raise ValueError(f'unit takes "m", "cm" or "mm", not {unit!r}')
        names = tuple(map(os.fsdecode, paths))
        contents = tuple(map(_read_file, names))
        choices = (lib.SWAP_CAMERAS if swap else 0) | (lib.KITTI_GREY if kitti_grey else 0)
        return cls._around(RigHandle("files", names, contents, unit and unit.encode(), choices))

    @classmethod
    def rectified(
        cls,
        focal: float,
        baseline: float,
        doffs: float = 0.0,
        centre: tuple[float, float] | None = None,
    ) -> Rig:
        """A rig for rectified images of any size: depth = focal * baseline / (disparity + doffs).

        The baseline is in metres, and the rest in pixels. `centre` is the left view's principal
        point (cx, cy), by default the middle of the image.
        """
        lengths = {"focal": focal, "baseline": baseline, "doffs": doffs}
        numbers = tuple(_numbers(name, value, ())[0] for name, value in lengths.items())
        point = None if centre is None else _numbers("centre", centre, (2,))
        return cls._around(RigHandle("focal", numbers, point))

    @classmethod
    def _around(cls, handle: RigHandle) -> Rig:
        rig = cls.__new__(cls)
        rig._handle = handle
        return rig

    def geometry(self, size: tuple[int, int] | None = None) -> Geometry:
        """What the rig makes of images of this (width, height), by default the calibrated one."""
        return self._handle.geometry(*((0, 0) if size is None else _size(size)))

    def __getattr__(self, name: str) -> Any:
        if name not in Geometry.__dataclass_fields__:
            raise AttributeError(f"'Rig' object has no attribute {name!r}")
        value = getattr(self.geometry(), name)
        if isinstance(value, (float, np.ndarray)) and np.isnan(value).any():
            raise ValueError(
                f"this rig's {name} depends on the images' size, which its calibration lacks; see "
                "rig.geometry((width, height)), or a result's rig"
            )
        return value

    def __repr__(self) -> str:
        try:
            summary = str(self.geometry())
        except ValueError as error:  # such as a rectification that leaves nothing
            summary = str(error)
        return f"<bmatch.Rig: {summary}>"


def handle_of(rig: Rig | None) -> RigHandle | None:
    if rig is not None and not isinstance(rig, Rig):
        raise TypeError(f"rig takes a bmatch.Rig, such as Rig.load(path) gives, not {rig!r}")
    return None if rig is None else rig._handle
