"""What the constants are fitted on: the real pairs, spoilt in several ways, and rendered ones that
are clean, curved and finely detailed, which the real ones seldom are."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from camera import Views, compressed, noisy
from library import Image
from scenes import Pair


@dataclass
class Example:
    group: str
    worth: float  # of a point of error in its group
    views: Views
    truth: Image
    tolerance: Image  # an error beyond it is a bad pixel
    detail: str = "fine"
    second_take: Views | None = None  # if given, the error is the change between the takes


def smooth_noise(shape: tuple[int, int], scale: float, random: np.random.Generator) -> Image:
    """Of variance 1, with grains of about `scale` pixels."""
    small = random.normal(size=[int(side / scale) + 3 for side in shape]).astype(np.float32)
    grains: Image = cv2.resize(small, shape[::-1], interpolation=cv2.INTER_CUBIC)
    return grains / grains.std()


def rendered_pair(random: np.random.Generator) -> tuple[Views, Image]:
    """Domes, tubes and ripples before a wavy wall. Each is painted as the left view sees it."""
    shape = (400, 640)
    y, x = np.indices(shape, np.float32)
    nearest = np.full((2, *shape), -1, np.float32)
    views = np.zeros((2, *shape), np.float32)
    for index in range(18):
        centre_x, centre_y = random.uniform((60, 0), shape[::-1])
        width, height = np.exp(random.uniform(np.log(5), np.log(160), 2))
        turn = random.uniform(0, np.pi)
        u = ((x - centre_x) * np.cos(turn) + (y - centre_y) * np.sin(turn)) / width
        v = ((y - centre_y) * np.cos(turn) - (x - centre_x) * np.sin(turn)) / height
        inside = (1 - u * u - v * v if index else np.ones(shape)).astype(np.float32)
        dome = 0.2 * min(width, height) * np.sqrt(np.maximum(inside, 0) + 0.1)
        wave = np.exp(random.uniform(np.log(16), np.log(120)))
        ripples = random.uniform(0, 0.04) * wave * smooth_noise(shape, wave, random)
        tilt = random.uniform(-0.03, 0.08) * (y - centre_y)
        base = random.uniform(22, 50) if index else 16
        disparity = np.maximum(base + bool(index) * dome + ripples + tilt, 1).astype(np.float32)
        grain = sum(smooth_noise(shape, scale, random) for scale in (2, 4, 9, 24))
        paint = random.uniform(60, 190) + np.exp(random.uniform(0, 2.7)) * grain
        seen = x + base  # the right view's pixel x shows the column c with c - disparity(c) = x
        for _ in range(8):
            seen = x + cv2.remap(disparity, seen, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        for view, columns in enumerate((x, seen)):
            covers, depth, luma = (
                cv2.remap(layer, columns, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
                for layer in (inside, disparity, np.asarray(paint, np.float32))
            )
            front = (covers > 0) & (depth > nearest[view])
            nearest[view][front], views[view][front] = depth[front], luma[front]
    partner = cv2.remap(nearest[1], x - nearest[0], y, cv2.INTER_NEAREST)
    truth = np.where(np.abs(partner - nearest[0]) < 1, nearest[0], np.float32(np.nan))
    left, right = (cv2.GaussianBlur(view, (3, 3), 0.5) for view in views)
    return noisy((left, right), 0.7, random), truth


def real_examples(folder: Path, random: np.random.Generator) -> list[Example]:
    name = folder.parent.name
    pair = Pair.load(folder)
    views, truth = pair.views, pair.truth
    tolerance = np.fmax(3, 0.05 * truth) if name == "kitti" else np.ones_like(truth)
    worth = {"middlebury": 4, "kitti": 2, "eth3d": 0.5}[name]
    examples = [
        Example(name, worth, views, truth, tolerance),
        Example(f"{name}, coarse", worth / 5, views, truth, tolerance, "coarse"),
    ]
    if name != "eth3d":
        examples += [
            Example(f"{name}, noise", worth / 2, noisy(views, 4, random), truth, tolerance),
            Example(f"{name}, JPEG", worth / 3, compressed(views), truth, tolerance),
        ]
    if name != "kitti":
        first, second = noisy(views, 2, random), noisy(views, 2, random)
        examples.append(
            Example(f"{name}, flicker", worth / 2, first, truth, tolerance, "fine", second)
        )
    return examples


def all_examples(data: Path) -> list[Example]:
    random = np.random.default_rng(2)
    folders = sorted(path.parent for path in data.glob("stereo/*/*/left.png"))
    examples = [example for folder in folders for example in real_examples(folder, random)]
    for _ in range(4):
        views, truth = rendered_pair(random)
        examples.append(Example("rendered", 2, views, truth, np.ones_like(truth)))
    return examples
