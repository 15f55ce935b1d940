"""Which of a folder's files are its frames."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import noise_pair, pan, run, save


def save_frames(*names):
    for name, frame in zip(names, pan(len(names))):
        save(f"in/{name}", frame)


def matched(*arguments, status=0):
    """The names that the records hold, in order of first mention, and the messages."""
    done = run(*arguments, "--json", status=status)
    values = [value for line in done.stdout.splitlines() for value in json.loads(line).values()]
    names = [value[3:] for value in values if str(value).startswith("in/") and " " not in value]
    return list(dict.fromkeys(names)), done.stderr


def test_an_image_of_another_format_is_skipped_with_a_warning():
    save_frames("f2.png", "f3.bmp", "f4.png", "f10.tga")
    names, messages = matched("motion", "in")
    assert names == ["f2.png", "f4.png"]
    assert "warning: in/f3.bmp: skipped" in messages and "2 skipped in all" in messages


def test_copies_of_frames_and_other_files_are_skipped_in_silence():
    save_frames("f1.png", "f2.png", "f2.bmp", ".f3.bmp")
    Path("in/notes.txt").write_text("no image")
    assert matched("motion", "in") == (["f1.png", "f2.png"], "")


@pytest.mark.parametrize("source", ["in", "in/f%d.png"])
def test_a_fifo_is_no_frame(source):
    save_frames("f1.png", "f3.png")
    os.mkfifo("in/f2.png")
    os.mkfifo("in/pipe")
    assert matched("motion", source) == (["f1.png", "f3.png"], "")


def test_a_broken_link_keeps_its_place():
    save_frames("f1.png", "f3.png")
    os.symlink("gone", "in/f2.png")
    assert "in/f2.png" in matched("motion", "in", status=1)[1]


def test_3d_photos_do_not_displace_the_jpegs_beside_them():
    for name in ["1", "2"]:
        shutil.copy(save(f"in/{name}.jpg", np.hstack(noise_pair(32, 64, -3))), f"in/{name}.jps")
    for arguments in [["motion", "in"], ["in", "in"], ["in", "--split=sbs"]]:
        names, messages = matched(*arguments)
        assert names == ["1.jpg", "2.jpg"] and "skipped" not in messages


def test_a_damaged_3d_photo_keeps_its_place():
    for name in ["1.mpo", "3.JPS"]:
        os.rename(save("in/view.jpg", pan(1)[0]), f"in/{name}")
    Path("in/2.mpo").touch()
    assert "in/2.mpo" in matched("motion", "in", status=1)[1]
