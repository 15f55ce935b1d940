"""Block vectors, dense flow and the camera's motion."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from . import _library as lib
from ._contexts import RESULT, Pool, shared_pool
from ._memory import memory_of
from ._options import MotionOptions, with_options, write_options
from ._planes import Channels, check_channels, image_plane, luma_format

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack

_CAMERA = lib.CAMERA_DX, lib.CAMERA_DY, lib.CAMERA_ANGLE, lib.CAMERA_SCALE, lib.CAMERA_INLIERS


class CameraMotion(NamedTuple):
    """A point p of A lies in B at c + scale * rotation(angle) * (p - c) + (dx, dy).

    c is the frame's centre, and the angle is in degrees, clockwise on screen. `inliers` is the
    share of blocks within a pixel of that.
    """

    dx: float
    dy: float
    angle: float
    scale: float
    inliers: float


@dataclass(eq=False)
class MotionResult:
    """The outputs of Motion.match. One that was not asked for is None.

    vectors: float32 (ceil(H / block), ceil(W / block), 2): (dx, dy) of each block of A
    costs: uint32, the cost of each block's vector
    flow: float32 (H, W, 2); what lies at (x, y) in A lies at (x + dx, y + dy) in B
    status: uint8 (H, W), of the flow: 0 matched, 1 hidden in B, 2 leaves the frame, 3 ambiguous
    backward: float32 (H, W, 2), the flow from B to A
    predicted: (H, W), A's luma as the block vectors rebuild it from B
    camera_motion: a CameraMotion, or None at a cut
    global_motion: (dx, dy) of the frame as a whole
    scene_cut: True where the frames show different scenes
    psnr: of the prediction, in dB; infinite where it is exact
    range: minus and plus the radius searched
    backend, match_ms: "cpu" or "cuda", and the time that it took
    warnings, warning_codes: what looks wrong, as sentences and as bmatch(1)'s codes
    """

    vectors: NDArray[np.float32]
    costs: NDArray[np.uint32] | None
    flow: NDArray[np.float32] | None
    status: NDArray[np.uint8] | None
    backward: NDArray[np.float32] | None
    predicted: NDArray[Any] | None
    camera_motion: CameraMotion | None
    global_motion: tuple[float, float]
    scene_cut: bool
    psnr: float
    range: tuple[int, int]
    backend: str
    match_ms: float
    warnings: list[str]
    warning_codes: list[str]


def _match(
    pool: Pool,
    a: object,
    b: object,
    channels: Channels,
    flow: bool = False,
    costs: bool = False,
    status: bool = False,
    backward: bool = False,
    predicted: bool = False,
) -> MotionResult:
    memory = memory_of(a)
    first, second = image_plane(a, "a", memory, channels), image_plane(b, "b", memory, channels)
    context = pool.take()
    try:
        block = int(context.option(b"block"))
        pixels = first.width, first.height
        blocks = math.ceil(first.width / block), math.ceil(first.height / block)
        outputs = (
            (True, RESULT, lib.F32X2, blocks),
            (costs, lib.BLOCK_COSTS, lib.U32, blocks),
            (flow, lib.FLOW, lib.F32X2, pixels),
            (status, lib.FLOW_STATUS, lib.U8, pixels),
            (backward, lib.BACKWARD_FLOW, lib.F32X2, pixels),
            (predicted, lib.PREDICTED, luma_format(first), pixels),
        )
        forms = {extra: (format, *size) for wanted, extra, format, size in outputs if wanted}
        arrays = context.match(memory, (first, second), {}, forms)
        figure = context.figure
        texts, codes = context.warn()
        camera = CameraMotion(*map(figure, _CAMERA))
        return MotionResult(
            vectors=arrays[RESULT],
            costs=arrays.get(lib.BLOCK_COSTS),
            flow=arrays.get(lib.FLOW),
            status=arrays.get(lib.FLOW_STATUS),
            backward=arrays.get(lib.BACKWARD_FLOW),
            predicted=arrays.get(lib.PREDICTED),
            camera_motion=None if math.isnan(camera.dx) else camera,
            global_motion=(figure(lib.GLOBAL_DX), figure(lib.GLOBAL_DY)),
            scene_cut=figure(lib.SCENE_CUT) > 0,
            psnr=figure(lib.PSNR),
            range=(int(figure(lib.RANGE_MIN)), int(figure(lib.RANGE_MAX))),
            backend=context.option(b"backend"),
            match_ms=figure(lib.MATCH_MS),
            warnings=texts,
            warning_codes=codes,
        )
    finally:
        pool.give_back(context)


class Motion:
    """Matches frames, and keeps its threads and memory from one pair to the next.

    Threads may share it, and it pickles.

    channels: the order of colours: "bgr" as OpenCV loads them, or "rgb". A PIL image tells its own
    """

    __doc__ = with_options(__doc__, lib.MOTION)

    def __init__(self, *, channels: Channels = "bgr", **options: Unpack[MotionOptions]) -> None:
        self._channels = check_channels(channels)
        self._pool = Pool(lib.MOTION, write_options(lib.MOTION, options), None)

    def match(
        self,
        a: object,
        b: object,
        *,
        flow: bool = False,
        costs: bool = False,
        status: bool = False,
        backward: bool = False,
        predicted: bool = False,
        channels: Channels | None = None,
    ) -> MotionResult:
        """Gives a vector for each block, and each output that is set to True: see MotionResult.

        a, b: arrays of uint8 or uint16, (H, W) or (H, W, 3 or 4)
        channels: for this pair, in place of the matcher's
        """
        order = self._channels if channels is None else check_channels(channels)
        return _match(self._pool, a, b, order, flow, costs, status, backward, predicted)


def flow(
    a: object, b: object, *, channels: Channels = "bgr", **options: Unpack[MotionOptions]
) -> NDArray[np.float32]:
    """The dense flow from frame A to frame B in pixels, as float32 (H, W, 2).

    What lies at (x, y) in A lies at (x + dx, y + dy) in B. The keywords are Motion's.
    """
    pool = shared_pool(lib.MOTION, write_options(lib.MOTION, options), None)
    dense = _match(pool, a, b, check_channels(channels), flow=True).flow
    assert dense is not None
    return dense
