"""Stereo disparity, depth and motion, with the same result on the CPU and on a CUDA GPU.

    d = bmatch.disparity(left, right)    # float32 (H, W); NaN is unknown
    f = bmatch.flow(a, b)                # float32 (H, W, 2)

    stereo = bmatch.Stereo(rig=bmatch.Rig.load("cam0.yaml", "cam1.yaml"))
    metres = stereo.match(left, right, depth=True).depth

Images are arrays of uint8 or uint16, (H, W) or (H, W, 3 or 4), with any strides. Colours are in
OpenCV's order unless channels="rgb". CuPy arrays and PyTorch tensors on a GPU give results of their
own kind there. help(bmatch.Stereo) and help(bmatch.Motion) list the options, and bmatch-python(7)
is the manual.
"""

from ._library import VERSION
from ._messages import Error, InputWarning
from ._motion import CameraMotion, Motion, MotionResult, flow
from ._rig import Geometry, Rig
from ._stereo import Stereo, StereoResult, disparity

__version__ = VERSION
__all__ = [
    "CameraMotion",
    "Error",
    "Geometry",
    "InputWarning",
    "Motion",
    "MotionResult",
    "Rig",
    "Stereo",
    "StereoResult",
    "disparity",
    "flow",
]

Error.__module__ = InputWarning.__module__ = __name__  # as tracebacks then show them
