"""libbmatch through bare ctypes, where the package will not do: for 0.1.0, which has none, for the
fits' own builds, and to tell what the package adds."""

import ctypes
import weakref
from ctypes import POINTER, c_char_p, c_double, c_int, c_int32, c_ssize_t, c_void_p
from itertools import count, takewhile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]

# From bmatch.h.
U8, U16, F32, F32X2 = 1, 2, 4, 5
PIXEL_STATE, FLOW = 3, 5
MATCHED = 0
MATCH_MS, PSNR = 0, 8


class Plane(ctypes.Structure):
    _fields_ = [
        ("data", c_void_p),
        ("stride", c_ssize_t),
        *((name, c_int32) for name in ("width", "height", "format", "memory")),
    ]


def plane_of(image: Image) -> Plane:
    layout = (
        F32X2 if image.ndim == 3 else {"uint8": U8, "uint16": U16, "float32": F32}[image.dtype.name]
    )
    return Plane(image.ctypes.data, image.strides[0], image.shape[1], image.shape[0], layout, 0)


PLANES = [POINTER(Plane)] * 3
SIGNATURES: dict[str, tuple[Any, list[Any]]] = {
    "version": (c_char_p, []),
    "isa_name": (c_char_p, [c_int]),
    "create": (c_void_p, []),
    "destroy": (None, [c_void_p]),
    "message": (c_char_p, [c_void_p]),
    "set_option": (c_int, [c_void_p, c_char_p, c_char_p]),
    "get_option": (c_char_p, [c_void_p, c_char_p]),
    "attach": (c_int, [c_void_p, c_int, POINTER(Plane)]),
    "stereo": (c_int, [c_void_p, *PLANES]),
    "motion": (c_int, [c_void_p, *PLANES]),
    "get_figure": (c_double, [c_void_p, c_int]),
}


class Library:
    def __init__(self, path: Path) -> None:
        self.calls = ctypes.CDLL(str(path))
        for name, signature in SIGNATURES.items():
            function = getattr(self.calls, f"bmatch_{name}")
            function.restype, function.argtypes = signature
        self.version: str = self.calls.bmatch_version().decode()
        self.cores: int = self.calls.bmatch_default_threads()
        names = [
            name.decode() for name in takewhile(bool, map(self.calls.bmatch_isa_name, count()))
        ]
        # The sets to record. Targets are for the last.
        self.isas: list[str] = names[-2:] if names[-1] == "avx512" else names[-1:]


class Match:
    """A context with its images. Calling it matches them, by default on one CPU thread."""

    def __init__(self, library: Library, images: tuple[Image, Image], **options: object) -> None:
        self.calls, self.images = library.calls, images
        self.context = self.calls.bmatch_create()
        if not self.context:
            raise MemoryError
        weakref.finalize(self, self.calls.bmatch_destroy, self.context)
        defaults: dict[str, object] = {"backend": "cpu", "threads": 1, "isa": library.isas[-1]}
        for name, value in (defaults | options).items():
            self.check(
                self.calls.bmatch_set_option(self.context, name.encode(), f"{value}".encode())
            )

    def __call__(self) -> object:
        raise NotImplementedError

    def match_ms(self) -> float:
        """Matches, and gives the time that the library reports."""
        self()
        return float(self.calls.bmatch_get_figure(self.context, MATCH_MS))

    def check(self, status: int) -> None:
        if status:
            raise RuntimeError(self.calls.bmatch_message(self.context).decode())


class Stereo(Match):
    def __init__(self, library: Library, images: tuple[Image, Image], **options: object) -> None:
        super().__init__(library, images, **options)
        self.disparity = np.empty(images[0].shape, np.float32)
        self.planes = [*map(plane_of, (*images, self.disparity))]

    def __call__(self) -> Image:
        self.check(self.calls.bmatch_stereo(self.context, *self.planes))
        return self.disparity

    def attach_states(self) -> Image:
        """The array into which later matches write each pixel's status."""
        self.states = np.empty(self.disparity.shape, np.uint8)
        self.check(self.calls.bmatch_attach(self.context, PIXEL_STATE, plane_of(self.states)))
        return self.states


class Motion(Match):
    def __init__(self, library: Library, images: tuple[Image, Image], **options: object) -> None:
        super().__init__(library, images, **options)
        block = int(self.calls.bmatch_get_option(self.context, b"block"))
        self.vectors = np.empty([-(-side // block) for side in images[0].shape] + [2], np.float32)
        self.planes = [*map(plane_of, (*images, self.vectors))]

    def psnr(self, images: tuple[Image, Image]) -> float:
        """Matches two frames of the context's size, and rates the prediction."""
        self.check(self.calls.bmatch_motion(self.context, *map(plane_of, (*images, self.vectors))))
        return float(self.calls.bmatch_get_figure(self.context, PSNR))

    def __call__(self) -> "Motion":
        self.check(self.calls.bmatch_motion(self.context, *self.planes))
        return self


class Flow(Motion):
    def __init__(self, library: Library, images: tuple[Image, Image], **options: object) -> None:
        super().__init__(library, images, **options)
        self.flow = np.empty((*images[0].shape, 2), np.float32)
        self.check(self.calls.bmatch_attach(self.context, FLOW, plane_of(self.flow)))
