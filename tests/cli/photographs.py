"""Made-up surfaces, as a camera would show them."""

import numpy as np
from helpers import noise
from PIL import Image


def texture(height, width, seed=0):
    """Blotches of three sizes around mid-grey, as floats."""
    coarse = (Image.fromarray(noise(height // n + 2, width // n + 2, seed + n)) for n in (2, 5, 12))
    return np.mean([np.array(layer.resize((width, height), Image.BICUBIC)) for layer in coarse], 0)


def photographed(views, sigma=1.0):
    """In 8 bits, each view with its own noise."""
    random = np.random.default_rng(1)
    return [random.normal(view, sigma).round().clip(0, 255).astype(np.uint8) for view in views]
