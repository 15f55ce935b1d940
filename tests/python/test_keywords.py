"""The keywords are the library's options, in Python's types."""

import math
import pydoc
import re
import subprocess
import sys
from pathlib import Path

import bmatch
import numpy as np
import pytest
from bmatch import _library, _options
from helpers import SOURCE_DIR, run
from samples import same, stereo_pair

RIG = bmatch.Rig.rectified(300, 0.1)
JOBS = [
    (_library.STEREO, bmatch.Stereo, _options.StereoOptions),
    (_library.MOTION, bmatch.Motion, _options.MotionOptions),
]
TYPES = {
    "": "bool",
    "N": "int",
    "R": "int",
    "X": "float",
    "auto|MIN:MAX": "tuple[int, int] | Literal['auto']",
    "MIN:MAX": "tuple[float | None, float | None]",
}


def library_table(job):
    rows = ([_library.describe_option(job, i, field) for field in range(3)] for i in range(99))
    texts = ([text.decode() for text in row] for row in rows if row[0])
    return {name.replace("-", "_"): rest for name, *rest in texts}


@pytest.mark.parametrize(("job", "matcher", "typed"), JOBS)
def test_help_and_the_types_have_every_option(job, matcher, typed):
    table = library_table(job)
    page = " ".join(pydoc.plain(pydoc.render_doc(matcher)).replace("|", " ").split())
    assert len(table) > 10 and set(typed.__annotations__) == set(table)
    for keyword, (values, description) in table.items():
        assert f" {keyword}: " in page and " ".join(description.replace("|", " ").split()) in page
        choices = [int(word) if word.isdigit() else word for word in values.split("|")]
        expected = TYPES.get(values, f"Literal{choices}")
        assert typed.__annotations__[keyword].__forward_arg__ == f"{expected} | None"
        matcher(**{keyword: None})


def test_the_constants_are_the_headers():
    header = (SOURCE_DIR / "src/bmatch.h").read_text()
    values = dict(re.findall(r"\bBMATCH_(\w+)(?: = | )(\d+|\(1L << \d+\))", header))
    own = {name: value for name, value in vars(_library).items() if name.isupper()}
    own = {name: value for name, value in own.items() if isinstance(value, int)}
    assert len(own) > 50
    assert own == {name: eval(values[name].replace("L", "")) for name in own}
    for structure in (_library.Plane, _library.Camera, _library.File, _library.Geometry):
        body = re.search(rf"struct bmatch_{structure.__name__.lower()} {{(.*?)}}", header, re.S)[1]
        names = re.findall(r"(\w+)(?:\[\d+\])?[,;]", re.sub(r"/\*.*?\*/", "", body, flags=re.S))
        assert [field[0] for field in structure._fields_] == names


def test_the_version_is_the_programs():
    assert run("--version").stdout.split()[1].decode() == bmatch.__version__


def test_importing_needs_only_numpy():
    script = (
        "import sys, numpy; old = set(sys.modules); import bmatch; print(*{*sys.modules} - old)"
    )
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"torch", "cupy", "PIL", "cv2", "typing_extensions"} & set(modules)
    assert (Path(bmatch.__file__).parent / "py.typed").exists()


@pytest.mark.parametrize(
    ("keyword", "value", "text"),
    [
        ("range", [-3, 60], "-3:60"),
        ("range", np.array([0, 63], np.uint8), "0:63"),
        ("range", "auto", "auto"),
        ("window", np.int64(5), "5"),
        ("no_fill", np.True_, "on"),
        ("no_fill", False, "off"),
        ("smoothness", 2, "2"),
        ("smoothness", np.float32(0.3), "0.3"),
        ("smoothness", 1e-300, "0"),
        ("smoothness", -0.0, "0"),
        ("depth_range", (1e-7, 1e3), "0.0000001:1000"),
        ("depth_range", (None, 0.1 + 0.2), ":0.3"),
        ("depth_range", (np.int32(2), math.inf), "2:"),
        ("depth_range", np.array([-np.inf, np.inf]), ":"),
    ],
)
def test_values_reach_the_library(keyword, value, text):
    context = bmatch.Stereo(rig=RIG, **{keyword: value})._pool.take()
    assert context.option(keyword.replace("_", "-").encode()) == text


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        (dict(nofill=True), TypeError, "stereo has no option 'nofill'; did you mean no_fill?"),
        (dict(numDisparities=64), TypeError, "help(bmatch.Stereo) lists them"),
        (dict(depth=True), TypeError, "depth is no option, but a keyword of Stereo.match"),
        (dict(block=8), TypeError, "block is an option of motion, not of stereo"),
        (dict(no_fill="off"), TypeError, "no_fill takes True or False, not 'off'"),
        (dict(window=5.0), TypeError, "window takes an int, not 5.0"),
        (dict(window=True), TypeError, "window takes an int, not True"),
        (dict(align=False), TypeError, 'align takes "auto" or "off", not False'),
        (dict(range=64), TypeError, "range takes (MIN, MAX) as ints"),
        (dict(range="0:63"), TypeError, "range takes (MIN, MAX) as ints"),
        (dict(range=(0, None)), TypeError, "range takes (MIN, MAX) as ints"),
        (dict(rig="calib.txt"), TypeError, "rig takes a bmatch.Rig"),
        (dict(window=4), ValueError, "window takes an odd number from 1 to 255, not 4"),
        (dict(min_confidence=2**70), ValueError, "min_confidence takes a whole number from 0 to"),
        (dict(smoothness=math.nan), ValueError, "smoothness takes a number from 0 to 100, not nan"),
        (dict(cost="census"), ValueError, 'cost takes "sad" or "ssd", not "census"'),
        (dict(cost="sad\0"), ValueError, 'cost takes "sad" or "ssd"'),
        (dict(range=(5, 1)), ValueError, "disparities, not (5, 1)"),
        (dict(depth_range=(-1, None), rig=RIG), ValueError, "; 0 <= MIN <= MAX <= "),
        (dict(depth_range=(math.inf, None), rig=RIG), ValueError, "not (inf, None)"),
        (dict(depth_range=(0.3, 10)), ValueError, "depth_range needs a rig"),
    ],
)
def test_refusals(options, error, message):
    with pytest.raises(error, match=re.escape(message)):
        bmatch.Stereo(**options)
    with pytest.raises(error, match=re.escape(message)):
        bmatch.disparity(*stereo_pair(), **options)


def test_motions_refusals():
    with pytest.raises(TypeError, match="range is an option of stereo"):
        bmatch.flow(*stereo_pair(), range=(0, 9))
    with pytest.raises(ValueError, match="subpixel takes 1, 2, 4 or 8, not 3"):
        bmatch.Motion(subpixel=3)
    motion = bmatch.Motion(raw=True)
    with pytest.raises(ValueError, match="raw"):
        motion.match(*stereo_pair(), status=True)
    assert motion.match(*stereo_pair()).status is None


@pytest.mark.parametrize("output", ["depth", "points", "rectified"])
def test_outputs_that_need_a_rig(output):
    with pytest.raises(ValueError, match=f"^{output} needs a rig: .*Rig.load"):
        bmatch.Stereo().match(*stereo_pair(), **{output: True})


def test_the_functions_forget_an_earlier_calls_options():
    before, ends = bmatch.disparity(*stereo_pair()), [0, 63]
    assert not same(bmatch.disparity(*stereo_pair(), no_fill=True), before)
    assert same(bmatch.disparity(*stereo_pair()), before)
    assert np.nanmin(bmatch.disparity(*stereo_pair(), range=ends)) < 50
    ends[0] = 50
    with pytest.warns(bmatch.InputWarning):
        assert not (bmatch.disparity(*stereo_pair(), range=ends) < 49).any()
