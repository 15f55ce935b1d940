"""A run changes no file but its outputs, and none of its inputs."""

import os
from pathlib import Path

import pytest
from helpers import files_in, pan, read_csv, run, save, save_pair, y4m

PAIR = "left/0.png right/0.png"
RIG = "cam0=[100 0 48; 0 100 24; 0 0 1]\ndoffs=0\nbaseline=100\nwidth=96\nheight=48\n"


@pytest.fixture(autouse=True)
def inputs(in_scratch_folder):
    for i in range(3):
        left, _ = save_pair(names=(f"left/{i}.png", f"right/{i}.png"))
        Path("masks").mkdir(exist_ok=True)
        Path(f"masks/{i}.png").write_bytes(Path(left).read_bytes())
    Path("calib.txt").write_text(RIG)
    Path("pairs.csv").write_text("left/0.png,right/0.png\nleft/1.png,right/1.png\n")
    Path("clip1.y4m").write_bytes(y4m(pan(3)))
    os.symlink("left", "linked")
    os.symlink("left/0.png", "soft.png")
    os.link("right/0.png", "hard.png")


@pytest.mark.parametrize("resumed", [[], ["--skip-existing"]])
@pytest.mark.parametrize(
    "line",
    [
        f"{PAIR} -o soft.png",
        f"{PAIR} -o hard.png",
        f"{PAIR} -o new/../left/0.png",
        f"{PAIR} --calib calib.txt -o d.png --json=calib.txt",
        f"{PAIR} --right-mask masks/1.png --status masks/1.png",
        "left right -o linked/{name}.png",
        "left right --frames 0 --preview left/2.png",
        "left right --shard 0/3 -o right/%d.png",
        "left right --mask masks --confidence masks/%d.png",
        "left/%d.png right/%d.png -o out/%d.png --json=right/2.png",
        "motion --list pairs.csv -o pairs.csv",
        "motion --list pairs.csv --preview right/{name}.png",
        "motion clip1.y4m --shard 1/2 --preview clip{shard}.y4m",
        "motion clip1.y4m --frames 0 --predicted {name}.y4m",
    ],
)
def test_an_output_that_leads_to_an_input_is_refused(line, resumed):
    before = files_in(".")
    assert "also the input" in run(*line.split(), *resumed, status=2).stderr
    assert files_in(".") == before


@pytest.mark.parametrize("line", ["- right/0.png -o left/0.png", "eval - hard.png --json=soft.png"])
def test_standard_input_counts_as_its_file(line):
    before = files_in(".")
    with open("left/0.png", "rb") as file:
        assert "also the input" in run(*line.split(), stdin=file, status=2).stderr
    assert files_in(".") == before


def test_a_late_frame_of_a_video_spares_the_mask():
    frames = pan(200, 8, 16)
    mask = Path(save("out/150.png", frames[0][:, :8]))
    before = mask.read_bytes()
    command = ["-", "--split=sbs", "--raw", "--range=0:1", "--mask", mask, "-o", "out/%d.png"]
    message = run(*command, input=y4m(frames), status=1).stderr
    assert "out/150.png: this output is also an input" in message
    assert mask.read_bytes() == before and len(files_in("out")) == 200


@pytest.mark.parametrize("linked", [False, True])
def test_a_file_with_the_name_of_a_mark_is_left_alone(linked):
    mark = Path(".v.csv.incomplete")
    if linked:
        mark.symlink_to("notes")
    mark.write_text("mine")
    Path("left/3.png").touch()
    run("motion", "left", "-o", "v.csv", status=1)
    assert mark.read_text() == "mine"
    save_pair(names=("left/3.png", "right/3.png"))
    run("motion", "left", "-o", "v.csv", "--skip-existing")
    assert mark.read_text() == "mine" and set(read_csv("v.csv")["frame"]) == {0, 1, 2}


def test_an_inputs_name_does_not_lead_out_of_the_outputs_folder():
    os.rename("left/0.png", "...png")
    Path("d.pfm").write_text("mine")
    run("...png", "right/0.png", "-o", "out/{name}/d.pfm")
    assert Path("d.pfm").read_text() == "mine" and list(files_in("out")) == ["...png/d.pfm"]


def test_outputs_among_the_frames_get_a_warning_and_are_not_overwritten():
    assert run("motion", "left", "-o", "left/%d.flo", "--preview", "left/p/%d.png").stderr == ""
    command = ["motion", "left", "--preview", "linked/{name}-p.png"]
    assert "take this output for a frame" in run(*command).stderr
    before = files_in(".")
    run(*command, status=2)
    assert files_in(".") == before
