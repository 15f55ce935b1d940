"""Disparity, depth and points."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from . import _library as lib
from ._contexts import RESULT, Pool, shared_pool
from ._memory import memory_of
from ._options import StereoOptions, Texts, with_options, write_options
from ._planes import Channels, check_channels, image_plane, mask_plane
from ._rig import Geometry, Rig, RigHandle, handle_of

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack


@dataclass(eq=False)
class StereoResult:
    """The outputs of Stereo.match. One that was not asked for is None.

    disparity: float32 (H, W); pixel (x, y) of the left view lies at (x - d, y) in the right one.
        NaN is unknown, here and below
    depth: float32 (H, W), metres along the optical axis
    points: float32 (H, W, 3), metres from the rectified left camera: x right, y down, z forward;
        known only where the status is 0
    confidence: uint8 (H, W), from 0 where not matched up to 255
    status: uint8 (H, W): 0 matched, 1 occluded, 2 out of view, 3 ambiguous, 4 speckle, 5 masked
    rectified: the left and the right view, each with its image's dtype and channels
    range: the disparities searched, inclusive
    matched_share: 0 to 1, the pixels that passed every check
    vertical_offset, vertical_correction: the rows by which the right view lies lower, and the
        largest shift applied; NaN where that was not measured
    rig: the rig's Geometry for these images, or None
    backend, match_ms: "cpu" or "cuda", and the time that it took
    warnings, warning_codes: what looks wrong with the pair, as sentences and as bmatch(1)'s codes
    """

    disparity: NDArray[np.float32]
    depth: NDArray[np.float32] | None
    points: NDArray[np.float32] | None
    confidence: NDArray[np.uint8] | None
    status: NDArray[np.uint8] | None
    rectified: tuple[NDArray[Any], NDArray[Any]] | None
    range: tuple[int, int]
    matched_share: float
    vertical_offset: float
    vertical_correction: float
    rig: Geometry | None
    backend: str
    match_ms: float
    warnings: list[str]
    warning_codes: list[str]


def _refuse_without_rig(keyword: str) -> ValueError:
    return ValueError(
        f"{keyword} needs a rig: give Stereo rig=bmatch.Rig.load(path), or for rectified images "
        "rig=bmatch.Rig.rectified(focal, baseline)"
    )


def _settings(rig: Rig | None, options: Mapping[str, object]) -> tuple[Texts, RigHandle | None]:
    texts = write_options(lib.STEREO, options)
    if rig is None and options.get("depth_range") is not None:
        raise _refuse_without_rig("depth_range")
    return texts, handle_of(rig)


def _match(
    pool: Pool,
    left: object,
    right: object,
    channels: Channels,
    depth: bool = False,
    points: bool = False,
    confidence: bool = False,
    status: bool = False,
    rectified: bool = False,
    left_mask: object = None,
    right_mask: object = None,
) -> StereoResult:
    if pool.rig is None and (depth or points or rectified):
        raise _refuse_without_rig("depth" if depth else "points" if points else "rectified")
    memory = memory_of(left)
    first = image_plane(left, "left", memory, channels, reverse=not rectified)
    second = image_plane(right, "right", memory, channels, reverse=not rectified)
    masks = {}
    if left_mask is not None:
        masks[lib.LEFT_MASK] = mask_plane(left_mask, "left_mask", memory, first)
    if right_mask is not None:
        masks[lib.RIGHT_MASK] = mask_plane(right_mask, "right_mask", memory, second)

    geometry = pool.rig.geometry(first.width, first.height) if pool.rig else None
    width, height = geometry and geometry.size or (first.width, first.height)
    outputs = (
        (True, RESULT, lib.F32),
        (depth, lib.DEPTH, lib.F32),
        (points, lib.POINTS, lib.F32X3),
        (confidence, lib.CONFIDENCE, lib.U8),
        (status, lib.PIXEL_STATE, lib.U8),
        (rectified, lib.RECTIFIED_LEFT, first.format),
        (rectified, lib.RECTIFIED_RIGHT, second.format),
    )
    forms = {extra: (format, width, height) for wanted, extra, format in outputs if wanted}
    context = pool.take()
    try:
        arrays = context.match(memory, (first, second), masks, forms)
        figure = context.figure
        texts, codes = context.warn()
        views = (arrays[lib.RECTIFIED_LEFT], arrays[lib.RECTIFIED_RIGHT]) if rectified else None
        return StereoResult(
            disparity=arrays[RESULT],
            depth=arrays.get(lib.DEPTH),
            points=arrays.get(lib.POINTS),
            confidence=arrays.get(lib.CONFIDENCE),
            status=arrays.get(lib.PIXEL_STATE),
            rectified=views,
            range=(int(figure(lib.RANGE_MIN)), int(figure(lib.RANGE_MAX))),
            matched_share=figure(lib.MATCHED_SHARE),
            vertical_offset=figure(lib.VERTICAL_OFFSET),
            vertical_correction=figure(lib.VERTICAL_CORRECTION),
            rig=geometry,
            backend=context.option(b"backend"),
            match_ms=figure(lib.MATCH_MS),
            warnings=texts,
            warning_codes=codes,
        )
    finally:
        pool.give_back(context)


class Stereo:
    """Matches stereo pairs, and keeps its threads and memory from one to the next.

    Threads may share it, and it pickles.

    rig: a Rig, with which the images may be raw, and depth and points can be asked for
    channels: the order of colours: "bgr" as OpenCV loads them, or "rgb". A PIL image tells its own
    """

    __doc__ = with_options(__doc__, lib.STEREO)

    def __init__(
        self,
        rig: Rig | None = None,
        *,
        channels: Channels = "bgr",
        **options: Unpack[StereoOptions],
    ) -> None:
        self._channels = check_channels(channels)
        self._pool = Pool(lib.STEREO, *_settings(rig, options))

    def match(
        self,
        left: object,
        right: object,
        *,
        depth: bool = False,
        points: bool = False,
        confidence: bool = False,
        status: bool = False,
        rectified: bool = False,
        left_mask: object = None,
        right_mask: object = None,
        channels: Channels | None = None,
    ) -> StereoResult:
        """Gives the disparity, and each output that is set to True: see StereoResult.

        left, right: arrays of uint8 or uint16, (H, W) or (H, W, 3 or 4)
        left_mask, right_mask: bool or uint8 (H, W); pixels that are 0 take no part
        channels: for this pair, in place of the matcher's
        """
        order = self._channels if channels is None else check_channels(channels)
        outputs = depth, points, confidence, status, rectified
        return _match(self._pool, left, right, order, *outputs, left_mask, right_mask)


def disparity(
    left: object,
    right: object,
    *,
    rig: Rig | None = None,
    channels: Channels = "bgr",
    **options: Unpack[StereoOptions],
) -> NDArray[np.float32]:
    """The disparity of a pair in pixels, as float32 (H, W) with NaN where it is unknown.

    Pixel (x, y) of the left view lies at (x - d, y) in the right one. The keywords are Stereo's.
    """
    pool = shared_pool(lib.STEREO, *_settings(rig, options))
    return _match(pool, left, right, check_channels(channels)).disparity
