"""The examples of bmatch-python(7) and the README run, and the page names what there is."""

import dataclasses
import importlib.util
import os
import re
import shutil
import sys
import textwrap
from pathlib import Path

import bmatch
import pytest
from helpers import SOURCE_DIR, needs_tool, run
from samples import DATA

PAGE = SOURCE_DIR / "man/bmatch-python.7"
EXAMPLES = re.findall(r"^\.Bd .*?\n(.*?)^\.Ed", PAGE.read_text(), re.S | re.M)
PLAIN = "".join(text for text in EXAMPLES if not re.search("dask|torch", text))

# The examples use OpenCV only to read images, so Pillow can stand in for it.
IMREAD = """
import numpy, PIL.Image
def imread(name):
    return numpy.array(PIL.Image.open(name).convert("RGB"))[..., ::-1].copy()
"""


def run_script(text):
    for name in ("left.png", "right.png", "a.png", "b.png", "calib.txt"):
        shutil.copy(DATA / name, name)
    if not importlib.util.find_spec("cv2"):
        Path("cv2.py").write_text(IMREAD)
    Path("example.py").write_text(text)
    done = run("example.py", program=sys.executable)
    assert "InputWarning" not in done.stderr
    return done.stdout.decode()


def example_with(word):
    [text] = (text for text in EXAMPLES if word in text)
    return text


def test_the_plain_examples():
    checks = "assert len(raw_frame) > 50000 and len(trusted) > 50000 and fixed.min() == -16"
    printed = run_script(PLAIN + checks)
    assert "% matched" in printed and "baseline 0.08 m" in printed and "degrees" in printed


def test_the_dask_example():
    pytest.importorskip("distributed", reason="needs the optional dask")
    for side in ("left", "right"):
        os.mkdir(side)
        for name in ("0", "1"):
            shutil.copy(DATA / f"{side}.png", f"{side}/{name}.png")
    small = 'Client(n_workers=2, host="127.0.0.1", dashboard_address=None) as'
    run_script(PLAIN + example_with("dask").replace("Client() as", small))
    assert Path("0.npy").read_bytes() == Path("1.npy").read_bytes()


def test_the_gpu_example():
    if not pytest.importorskip("torch", reason="needs a GPU: with PyTorch").cuda.is_available():
        pytest.skip("needs a GPU")
    run_script(PLAIN + example_with("torch") + "assert depth.is_cuda")


def test_the_readmes_example():
    [text] = re.findall(
        r"^    import bmatch.*?\n\n", (SOURCE_DIR / "README").read_text(), re.S | re.M
    )
    run_script(textwrap.dedent(text) + "assert metres.shape == left.shape[:2]")


def test_the_page_names_every_field_of_the_results():
    words = set(re.findall(r"\w+", PAGE.read_text()))
    for result in (bmatch.StereoResult, bmatch.MotionResult, bmatch.Geometry):
        names = {field.name for field in dataclasses.fields(result)}
        assert names <= set(re.findall(r"\w+", result.__doc__))
        assert names <= words or result is bmatch.Geometry


@needs_tool("mandoc")
def test_the_page_passes_mandoc():
    assert run("-Tlint", "-Wwarning", PAGE, program="mandoc").stdout == b""
