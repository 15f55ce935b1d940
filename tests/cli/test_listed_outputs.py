"""A list's third field may be ground truth, which is never lost."""

import os
from pathlib import Path

import numpy as np
import pytest
from helpers import files_in, noise, run, save, save_pair

UNMARKED = [("stereo", "pfm"), ("stereo", "npy"), ("motion", "flo"), ("motion", "csv")]


@pytest.fixture(autouse=True)
def pair(in_scratch_folder):
    save_pair(height=96, width=160)


def write_list(*thirds, header=""):
    Path("list").write_text(header + "".join(f"left.png right.png {name}\n" for name in thirds))


def save_truth():
    save("truth.png", noise(96, 160).astype(np.uint16) * 9)


@pytest.mark.parametrize("header", ["", "left right\n", "# a b gt\n", "left,right,cut-out\n"])
@pytest.mark.parametrize("options", ["", "-o out/%d.png", "--skip-existing", "--shard 0/2"])
def test_a_foreign_png_is_refused_before_any_work(header, options):
    save_truth()
    write_list("new.png", "truth.png", header=header)
    before = files_in(".")
    message = run("--list", "list", *options.split(), status=2).stderr
    assert f"list: line {3 if header else 2}: truth.png" in message and "ground truth" in message
    assert files_in(".") == before


@pytest.mark.parametrize("name", ["link.png", "new/../truth.png", "preview.png", "text.PNG"])
def test_it_is_refused_by_any_way_and_whatever_it_holds(name):
    save_truth()
    os.symlink("truth.png", "link.png")
    run("left.png", "right.png", "--preview", "preview.png")
    Path("text.PNG").write_text("mine")
    write_list(name)
    assert "ground truth" in run("--list", "list", status=2).stderr


def test_the_refusals_advice_works():
    save_truth()
    truth = Path("truth.png").read_bytes()
    write_list("truth.png", header="left right truth\n")
    run("--list", "list", "-o", "out/%d.png")
    assert Path("truth.png").read_bytes() == truth
    write_list("truth.png", header="left right output\n")
    run("--list", "list")
    assert Path("truth.png").read_bytes() == Path("out/0.png").read_bytes()


@pytest.mark.parametrize("job", ["stereo", "motion"])
def test_its_own_png_is_replaced_in_silence(job):
    run(job, "left.png", "left.png", "-o", "own.png")
    run(job, "left.png", "right.png", "-o", "expected.png")
    write_list("own.png")
    assert run(job, "--list", "list").stderr == ""
    assert Path("own.png").read_bytes() == Path("expected.png").read_bytes()
    assert not Path("own.png~").exists()


@pytest.mark.parametrize(("job", "extension"), UNMARKED)
def test_a_file_that_differs_is_kept_once(job, extension):
    name, backup = Path(f"x.{extension}"), Path(f"x.{extension}~")
    write_list(name)
    for _ in range(2):
        assert run(job, "--list", "list").stderr == "" and not backup.exists()
    result = name.read_bytes()
    for truth in [result[:-1], result + b"\0", result[:-1] + b"?"]:
        backup.unlink(missing_ok=True)
        name.write_bytes(truth)
        message = run(job, "--list", "list").stderr
        assert "warning" in message and backup.name in message
        assert (name.read_bytes(), backup.read_bytes()) == (result, truth)
    assert "earlier" in run(job, "--list", "list", "--prefilter=sobel", "--raw").stderr
    assert name.read_bytes() != result and backup.read_bytes() == truth


def test_a_link_is_followed_to_the_file_that_is_kept():
    Path("truth.pfm").write_text("mine")
    os.symlink("truth.pfm", "link.pfm")
    write_list("link.pfm")
    assert "truth.pfm~" in run("--list", "list").stderr
    assert Path("truth.pfm~").read_text() == "mine" and Path("link.pfm").is_symlink()


def test_a_file_that_cannot_be_kept_is_not_replaced():
    name = "x" * (os.pathconf(".", "PC_NAME_MAX") - 4) + ".pfm"
    Path(name).write_text("mine")
    write_list(name)
    assert "cannot keep" in run("--list", "list", status=1).stderr
    assert Path(name).read_text() == "mine"


def test_nothing_else_is_kept():
    for name in ["headed.pfm", "0.npy", "skipped.pfm"]:
        Path(name).write_text("old")
    for name in ["empty.png", "empty.pfm"]:
        Path(name).touch()
    write_list("headed.pfm", header="left right output\n")
    run("--list", "list")
    write_list("empty.png", "empty.pfm")
    run("--list", "list", "-o", "%d.pfm", "-o", "%d.npy")
    write_list("skipped.pfm")
    run("--list", "list", "--skip-existing")
    files = files_in(".")
    assert all(files.values()) and not any(name.endswith("~") for name in files)
    assert [name for name in files if files[name] == b"old"] == ["skipped.pfm"]
