#!/usr/bin/env python3
"""Fits the constants of src/flow/fitted.h, on the library itself, and rewrites that file.

Large motion is found or missed by chance, so the loss is too rough for slopes. An evolution
strategy follows it instead, and each generation sees the examples cropped and mirrored anew.
"""

import argparse
import ctypes
import multiprocessing
import tempfile
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from camera import Views, noisy
from fit_constants import ARRAY, build_library, read_constants, write_constants
from fit_examples import smooth_noise
from library import Flow, Image, Library
from scenes import Pair, read_luma, read_true_flow

CONSTANTS = read_constants("flow")
LEAST, MOST = np.array([(constant.least, constant.most) for constant in CONSTANTS]).T

# Of a pair's log error. That of small motion moves least, so it counts most.
WORTHS = {"middlebury": 4, "large": 1.4, "kitti": 1, "sintel": 1, "stereo": 0.4, "noisy": 0.25}
LEAST_ERROR = 0.05  # pixels; keeps the logarithm from rewarding what nobody can see
POPULATION, PARENTS = 48, 16


@dataclass
class Example:
    group: str
    frames: Views
    truth: Image

    def varied(self, random: np.random.Generator) -> "Example":
        """Cropped and mirrored, and one time in four with more noise."""
        top, left = random.integers(24, size=2)
        down, across = random.choice([1, -1], 2)
        sigma = 1.5 * (random.random() < 0.25)
        a, b, truth = (
            np.ascontiguousarray(image[top:, left:][::down, ::across])
            for image in (*self.frames, self.truth)
        )
        return Example(self.group, noisy((a, b), sigma, random), truth * (across, down))


def panned(scene: Image, shift: int, sigma: float, random: np.random.Generator) -> Example:
    a, b = noisy((scene[:, shift:], scene[:, :-shift]), sigma, random)
    return Example("noisy", (a, b), np.broadcast_to([shift, 0], (*a.shape, 2)))


def all_examples(data: Path) -> list[Example]:
    examples = []
    for folder in sorted(data.glob("flow/*/*")):
        frames = read_luma(folder / "a.png"), read_luma(folder / "b.png")
        examples.append(Example(folder.parent.name, frames, read_true_flow(folder)))
    for pair in map(Pair.load, sorted(data.glob("stereo/*/*"))[::3]):
        examples.append(Example("stereo", pair.views, np.dstack([-pair.truth, 0 * pair.truth])))

    random = np.random.default_rng(1)
    photograph = examples[0].frames[0]
    ground = 128 + 40 * smooth_noise((400, 560), 4, random)
    under_sky = np.vstack([np.full((200, 560), 180), ground[200:]])
    scenes = [(photograph, 3), (photograph, 6), (cv2.GaussianBlur(photograph, (0, 0), 4), 1)]
    scenes += [(under_sky, 2), (under_sky, 4), (np.pad(ground[:100, :100], 120), 0)]
    return examples + [panned(scene, 5, sigma, random) for scene, sigma in scenes]


def to_values(position: Image) -> Image:
    """A position goes from 0 to 1 over each constant's range."""
    values: Image = np.round(LEAST + (MOST - LEAST) * position.clip(0, 1)).astype(int)
    return values


# Set before the workers fork.
library: Library
examples: list[Example]


def loss(position: Image, generation: int) -> float:
    (ctypes.c_int * len(CONSTANTS)).in_dll(library.calls, ARRAY)[:] = to_values(position).tolist()
    random, total = np.random.default_rng(generation), 0.0
    for example in (example.varied(random) for example in examples):
        match = Flow(library, example.frames)
        match()
        error = np.nanmean(np.linalg.norm(match.flow - example.truth, axis=2))
        total += WORTHS[example.group] * np.log(LEAST_ERROR + error)
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the real data; see bmatch-performance(7)")
    parser.add_argument("--generations", type=int, default=80, help="each takes a minute of CPU")
    arguments = parser.parse_args()
    global library, examples
    examples = all_examples(arguments.data)
    with tempfile.TemporaryDirectory() as folder:
        library = Library(build_library("flow", Path(folder)))

    random = np.random.default_rng(1)
    positions = [(np.array([constant.value for constant in CONSTANTS]) - LEAST) / (MOST - LEAST)]
    spreads = np.full(len(CONSTANTS), 0.08)
    shares = np.log((PARENTS + 0.5) / np.arange(1, PARENTS + 1))
    shares /= shares.sum()
    with multiprocessing.get_context("fork").Pool() as pool:
        for generation in range(arguments.generations):
            moves = random.normal(size=(POPULATION // 2, len(CONSTANTS)))
            moves = np.vstack([moves, -moves])
            tried = [(positions[-1] + spreads * move, generation) for move in moves]
            losses = pool.starmap(loss, tried)
            best = moves[np.argsort(losses)[:PARENTS]]
            positions.append((positions[-1] + spreads * (shares @ best)).clip(0, 1))
            spreads = (spreads * np.exp(0.06 * (shares @ best**2 - 1))).clip(0.03, 0.25)
            print(f"generation {generation}: median loss {np.median(losses):.3f}", flush=True)

    # The mean of the last fifth evens out the chance in each generation.
    values = to_values(np.mean(positions[-1 - len(positions) // 5 :], axis=0))
    write_constants("flow", {constant.name: int(v) for constant, v in zip(CONSTANTS, values)})


if __name__ == "__main__":
    main()
