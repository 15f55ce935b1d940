"""The library's contexts, each lent to one call at a time."""

from __future__ import annotations

import functools
import warnings
from typing import Any

from . import _library as lib
from ._memory import Host, Memory
from ._messages import InputWarning, reword
from ._options import Texts, set_options
from ._planes import Output
from ._rig import RigHandle

RESULT = -1  # in place of a bmatch_extra: the output that a job always writes


class Context(lib.Context):
    """A context with a job's options and rig set."""

    def __init__(self, job: int, texts: Texts, rig: RigHandle | None) -> None:
        super().__init__(rig.file_names if rig else ())
        set_options(self, job, texts)
        if rig:
            self.check(lib.set_rig(self.handle, rig.handle))
        self._match = lib.stereo if job == lib.STEREO else lib.motion
        self._own_device = self._device = int(self.option(b"device"))
        self._outputs: dict[int, Output] = {}
        self._attached: set[int] = set()

    def option(self, name: bytes) -> str:
        return str(lib.get_option(self.handle, name), "ascii")

    def figure(self, figure: int) -> float:
        return lib.get_figure(self.handle, figure)  # type: ignore[no-any-return]

    def match(
        self,
        memory: Memory,
        images: tuple[lib.Plane, lib.Plane],
        masks: dict[int, lib.Plane],
        forms: dict[int, tuple[int, int, int]],
    ) -> dict[int, Any]:
        """Gives a new array for each output in `forms`: its format, width and height."""
        planes, arrays = dict(masks), {}
        for extra, form in forms.items():
            output = self._outputs.get(extra)
            if output is None or output.form != form:
                output = self._outputs[extra] = Output(*form)
            planes[extra], arrays[extra] = output.take(memory)
        result = planes.pop(RESULT)
        self._attach(planes)
        if isinstance(memory, Host):
            self._move_to(self._own_device)
            self.check(self._match(self.handle, *images, result))
            return arrays
        self._move_to(memory.device)
        self.check(lib.set_stream(self.handle, memory.stream()))
        try:
            self.check(self._match(self.handle, *images, result))
        finally:
            lib.set_stream(self.handle, None)  # the caller may destroy it
        return arrays

    def warn(self) -> tuple[list[str], list[str]]:
        """Issues the last match's warnings, and gives their texts and codes."""
        texts: list[str] = []
        codes: list[str] = []
        while code := lib.warning_code(self.handle, len(codes)):
            texts.append(reword(lib.warning_text(self.handle, len(codes)), self.file_names))
            codes.append(code.decode())
            warnings.warn(texts[-1], InputWarning, stacklevel=4)  # _match, match, the user's line
        return texts, codes

    def _attach(self, planes: dict[int, lib.Plane]) -> None:
        """Also detaches those of earlier calls, whose arrays are their callers' or gone."""
        self._attached.update(planes)
        for extra in self._attached:
            self.check(lib.attach(self.handle, extra, planes.get(extra)))

    def _move_to(self, device: int) -> None:
        if device != self._device:
            self.check(lib.set_option(self.handle, b"device", b"%d" % device))
            self._device = device


class Pool:
    """Idle contexts with the same settings. A call that finds none makes one.

    Threads therefore match side by side. A list's pop and append are atomic, so there is no lock
    that a fork could leave held.
    """

    def __init__(self, job: int, texts: Texts, rig: RigHandle | None) -> None:
        self._settings = job, texts, rig
        self.rig = rig
        self._idle = [Context(job, texts, rig)]  # refuses a bad value at once

    def __reduce__(self) -> tuple[Any, ...]:
        return shared_pool, self._settings

    def take(self) -> Context:
        try:
            return self._idle.pop()
        except IndexError:
            return Context(*self._settings)

    def give_back(self, context: Context) -> None:
        self._idle.append(context)


@functools.lru_cache(maxsize=4)
def shared_pool(job: int, texts: Texts, rig: RigHandle | None) -> Pool:
    """Keeps threads and memory from frame to frame for callers that keep no matcher: the plain
    functions, and a worker process that unpickles its matcher anew for each task."""
    return Pool(job, texts, rig)
