"""How well the library matches the examples, with the constants given."""

import ctypes
import os
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from camera import Views
from fit_constants import ARRAY, read_constants
from fit_examples import Example
from library import PLANES, Image, Library, Stereo, plane_of

CONFIDENCE = 2  # from bmatch.h
STEPS_PER_NAT = 32  # of the confidence
LEAST_ODDS = 1.5  # that a pixel is right, at the least confidence of a matched one


class Replay(Stereo):
    """A match that fit-replay.c can run again."""

    def __init__(self, library: Library, views: Views, detail: str) -> None:
        super().__init__(library, views, detail=detail)
        self.confidence = np.empty(views[0].shape, np.uint8)
        self.check(self.calls.bmatch_attach(self.context, CONFIDENCE, plane_of(self.confidence)))
        self.handle = self.calls.bmatch_open_replay(self.context, *self.planes)
        self.check(not self.handle)

    def again(self, only_cells: bool) -> Image:
        self.calls.bmatch_replay(self.handle, only_cells)
        return self.disparity


class Case:
    def __init__(self, library: Library, example: Example) -> None:
        self.example = example
        takes = filter(None, (example.views, example.second_take))
        self.replays = [Replay(library, views, example.detail) for views in takes]
        self.scored = np.isfinite(example.truth) | bool(example.second_take)
        self.count = np.count_nonzero(self.scored)
        self.truth = np.nan_to_num(example.truth)
        self.per_tolerance = self.scored / np.nan_to_num(example.tolerance, nan=1)

    def errors(self, only_cells: bool) -> Image:
        """In tolerances; 0 where nothing is scored."""
        disparity, *others = (replay.again(only_cells) for replay in self.replays)
        errors = disparity - (others[0] if others else self.truth)
        errors *= self.per_tolerance
        return np.asarray(np.abs(errors, out=errors))


def bad_share(case: Case, errors: Image) -> float:
    return float(np.count_nonzero(errors > 1) / case.count)


def soft_bad_share(case: Case, errors: Image) -> float:
    """A ramp from 0.7 to 1.3 tolerances, and a little of the smaller errors too."""
    large, small = (np.minimum(errors, cap, out=errors).sum() for cap in (1.3, 0.7))
    return (float(large - small) / 0.6 + 0.3 * float(small)) / int(case.count)


def cross_entropy(case: Case, errors: Image) -> float:
    """Of the odds that the confidence stands for."""
    if case.example.second_take:
        return 0
    log_odds = np.log(LEAST_ODDS) + np.r_[-1, np.arange(255) / STEPS_PER_NAT]
    losses = np.logaddexp(0, np.r_[-log_odds, log_odds])
    return float(losses[(case.replays[0].confidence + 256 * (errors > 1))[case.scored]].mean())


Loss = Callable[[Case, Image], float]


class Scorer:
    def __init__(self, path: Path, examples: list[Example]) -> None:
        library = Library(path)
        calls = library.calls
        calls.bmatch_open_replay.restype = ctypes.c_void_p
        calls.bmatch_open_replay.argtypes = [ctypes.c_void_p, *PLANES]
        calls.bmatch_replay.argtypes = [ctypes.c_void_p, ctypes.c_bool]
        self.variables = (ctypes.c_int * len(read_constants("stereo"))).in_dll(calls, ARRAY)
        self.cases = [Case(library, example) for example in examples]
        self.groups = np.array([example.group for example in examples])
        sizes = Counter(self.groups)
        self.worths = np.array([example.worth / sizes[example.group] for example in examples])
        self.workers = ThreadPoolExecutor(os.cpu_count())

    def percents(self, values: Image, loss: Loss, only_cells: bool = False) -> Image:
        """By example. With `only_cells`, the stages before RATE stay as the last run left them."""
        self.variables[:] = [round(value) for value in values]
        losses = self.workers.map(lambda case: loss(case, case.errors(only_cells)), self.cases)
        return 100 * np.array(list(losses))

    def report(self, values: Image) -> str:
        bad = self.percents(values, bad_share)
        groups = dict.fromkeys(self.groups)
        return "; ".join(f"{group} {bad[self.groups == group].mean():.2f}" for group in groups)
