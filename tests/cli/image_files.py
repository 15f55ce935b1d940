"""The builders of tests/io/specimens.py, for tests of the command line."""

import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import BUILD_DIR, SOURCE_DIR
from PIL import Image

sys.path.append(str(SOURCE_DIR / "tests/io"))
import specimens

needs_tiff = pytest.mark.skipif(
    "#define HAVE_LIBTIFF" not in (BUILD_DIR / "config.h").read_text(),
    reason="needs the optional libtiff",
)


def jpeg(pixels, orientation=None, **options):
    if orientation:
        options["exif"] = b"Exif\0\0" + specimens.exif(orientation)
    image = Image.fromarray(np.ascontiguousarray(pixels))
    return specimens.saved(image, "JPEG", quality=95, **options)


def write(name, contents):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(contents)
    return name
