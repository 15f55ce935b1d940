"""Warnings and errors: their kinds, and words that are true for Python."""

import re
import subprocess
import sys
import warnings
from pathlib import Path

import bmatch
import pytest
import rigs
from bmatch._messages import reword
from helpers import SOURCE_DIR, noise_pair
from samples import load_rig, numbers_of, save_texts

LEFT, RIGHT = noise_pair(96, 200, 20)


def test_a_warning_is_in_the_result_and_points_at_the_callers_line():
    with pytest.warns(bmatch.InputWarning, match="the two views are identical") as caught:
        result = bmatch.Stereo().match(LEFT, LEFT)
        bmatch.disparity(LEFT, LEFT)
    assert [warning.filename for warning in caught] == [__file__] * 2
    assert (result.warnings, result.warning_codes) == ([str(caught[0].message)], ["identical"])


def test_a_matcher_outlives_a_warning_that_is_an_error():
    stereo = bmatch.Stereo(range=(0, 30))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with pytest.raises(bmatch.InputWarning):
            stereo.match(LEFT, LEFT)
        assert stereo.match(LEFT, RIGHT).warnings == []


def test_a_warning_names_the_keyword():
    with pytest.warns(bmatch.InputWarning, match="; widen range, or leave it out"):
        bmatch.disparity(LEFT, RIGHT, range=(0, 7))
    with pytest.warns(bmatch.InputWarning, match="^baseline is in metres"):
        bmatch.disparity(LEFT, RIGHT, rig=bmatch.Rig.rectified(300, 120))


def test_no_text_of_the_library_keeps_an_option_of_the_program():
    sources = set((SOURCE_DIR / "src").rglob("*.[ch]"))
    for folder in ("cli", "io", "bench"):
        sources -= set((SOURCE_DIR / "src" / folder).rglob("*"))
    texts = []
    for source in sources:
        code = re.sub(r"/\*.*?\*/|'\\?.'", "", source.read_text("utf-8"), flags=re.S)
        texts += re.findall(r'"((?:[^"\\\n]|\\.)*)"', re.sub(r'"[\s\\]*\n\s*"', "", code))
    of_the_program = re.compile(r"--(?!once)[a-z]|'bmatch ")  # --once is ROS's
    texts = [text for text in texts if of_the_program.search(text)]
    assert len(texts) > 15
    assert [text for text in texts if of_the_program.search(reword(text.encode(), ()))] == []


def test_file_names_stay_as_they_are():
    name = "my --calib --swap <file 1> é\udcff.txt"
    Path(name).write_text("")
    with pytest.raises(ValueError) as caught:
        bmatch.Rig.load(name)
    assert str(caught.value) == f"{name}: the file is empty"
    Path(name).write_text(rigs.middlebury(rigs.rectified_rig())[0])
    with pytest.raises(ValueError) as caught:
        bmatch.disparity(LEFT, RIGHT, rig=bmatch.Rig.load(name))
    assert f"is 200x96, but {name} is for 320x120" in str(caught.value)


def test_advice_on_calibrations():
    with pytest.raises(ValueError, match="add swap=True, and still match the left view first"):
        bmatch.Rig(**numbers_of(rigs.exchanged(rigs.raw_rig())))
    with pytest.raises(ValueError, match='say it with unit="m", "cm" or "mm"'):
        load_rig(*save_texts(rigs.opencv_yaml(rigs.raw_rig(baseline=12))))
    with pytest.raises(ValueError, match="in another file, give Rig.load that too"):
        load_rig(save_texts(rigs.opencv_two_files(rigs.raw_rig()))[0])


def test_what_the_machine_lacks_is_an_error():
    with pytest.raises(bmatch.Error, match="CUDA|GPU"):
        bmatch.disparity(LEFT, RIGHT, backend="cuda", device=1000)


@pytest.mark.skipif(sys.platform != "linux", reason="needs the optional RLIMIT_AS")
def test_no_memory_is_a_memory_error():
    script = """if True:
        import resource, bmatch, numpy
        image = numpy.zeros((6000, 6000), "u1")
        motion = bmatch.Motion(threads=1, backend="cpu")
        used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + 20_000_000,) * 2)
        for flow in (False, True):  # the library's memory, and then numpy's
            try:
                motion.match(image, image, flow=flow)
            except MemoryError:
                print("refused")
        print(motion.match(image[:32, :48], image[:32, :48]).vectors.shape)
    """
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("refused\nrefused\n(2, 3, 2)\n", "")
