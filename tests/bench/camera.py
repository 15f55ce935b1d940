"""Made-up surfaces, and what a camera does to a picture. The same on every run."""

import cv2
import numpy as np
from library import Image
from robustness import as_bytes, through_jpeg
from session import Size

Views = tuple[Image, Image]

GRAINS = 0.8, 2.0, 5.0  # the blurs of a surface's layers, in pixels
MEAN, CONTRAST = 128, 40


def noisy(views: Views, sigma: float, chance: np.random.Generator) -> Views:
    """Bytes, with fresh Gaussian noise in each view."""
    left, right = (as_bytes(chance.normal(view, sigma)) for view in views)
    return left, right


def compressed(views: Views) -> Views:
    return through_jpeg(views[0], 0), through_jpeg(views[1], 1)


class Camera:
    def __init__(self) -> None:
        self.chance = np.random.default_rng(0)

    def surface(self, size: Size) -> Image:
        """Luma as floats, with about as much contrast at each grain."""
        luma = np.zeros(size[::-1])
        for grain in GRAINS:
            layer = self.chance.standard_normal((size[1], size[0]))
            luma += grain * cv2.GaussianBlur(layer, (0, 0), grain)
        luma -= luma.mean()
        return MEAN + luma * (CONTRAST / luma.std())

    def wall(self, size: Size, disparity: int) -> Views:
        luma = self.surface((size[0] + disparity, size[1]))
        return luma[:, :-disparity].copy(), luma[:, disparity:].copy()

    def shoot(self, views: Views, sigma: float) -> Views:
        return noisy(views, sigma, self.chance)

    def between(self, least: int, most: int) -> int:
        return int(self.chance.integers(least, most, endpoint=True))
