"""The Python examples of bmatch-formats(5), run on what the writers write."""

import os
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from probe import write

PAGE = Path(os.environ.get("BMATCH_SOURCE_DIR", ".")) / "man/bmatch-formats.5"
MAP = np.array([[-3.5, 2, 300], [0, 1.25, 7]], "f4")
METRES = np.array([[1.5, np.nan, 60]], "f4")


@pytest.mark.parametrize(
    ("content", "name", "values", "expression"),
    [
        ("disparity", "disparity.png", MAP, "d"),
        ("disparity", "disparity.pfm", MAP, "d"),
        ("disparity", "disparity.npy", MAP, "d"),
        ("depth", "depth.png", METRES, "z"),
        ("cloud", "scene.ply", MAP, "points['xyz']"),
        ("flow", "flow.flo", np.dstack([MAP, -MAP]), "flow"),
    ],
)
def test_example(tmp_path, monkeypatch, content, name, values, expression):
    imports, *examples = re.findall(r"^\.Bd .*?\n(.*?)^\.Ed", PAGE.read_text(), re.S | re.M)
    (example,) = (text.replace("\\e", "\\") for text in examples if f'"{name}"' in text)
    write(content, tmp_path / name, values, "fit")
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(imports + example, names)
    assert_array_equal(eval(expression, names), values)
