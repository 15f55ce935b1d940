"""Directories, patterns, output names, and the choice of pairs."""

import io
import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import (
    BMATCH,
    files_in,
    load,
    needs_tool,
    noise,
    pan,
    read_csv,
    read_pfm,
    records,
    run,
    save,
    save_pair,
    started,
    y4m,
)

FOLDERS = ["left/", "right/"]


def save_folders(lefts, rights=None):
    """Pair i has the disparity 3 + i."""
    for i, (left, right) in enumerate(zip(lefts, rights or lefts)):
        save_pair(3 + i, seed=i, names=(f"left/{left}", f"right/{right}"))


def numbered(count, first=0):
    return [f"f{i:02d}.png" for i in range(first, first + count)]


def shift_in(path):
    return round(float(np.median(read_pfm(path))))


def test_directories_run_in_natural_order_without_other_files():
    save_folders(["f2.png", "F9.PNG", "f10.pgm"])
    for name in ["left/.f1.png", "left/notes.txt", "right/f2.png.bak"]:
        shutil.copy("left/f2.png", name)
    os.mkdir("right/more.png")
    done = run(*FOLDERS, "-o", "a/b/%d-{name}.pfm")
    assert done.stderr == ""
    assert {name: shift_in(f"a/b/{name}") for name in files_in("a/b")} == {
        "0-f2.pfm": 3,
        "1-F9.pfm": 4,
        "2-f10.pfm": 5,
    }


def test_content_decides_where_no_name_has_an_extension():
    save_folders(numbered(2))
    for path in Path().glob("*/*.png"):
        path.rename(path.with_suffix(""))
    Path("left/README").write_text("frames")
    assert [record["left"] for record in records(*FOLDERS)] == ["left/f00", "left/f01"]


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_a_pair_has_the_same_bytes_alone_as_in_a_batch(threads):
    save_folders(numbered(7))
    outputs = ["-o", "{name}.pfm", "--confidence", "{name}-c.png", "--status", "{name}-s.png"]
    os.mkdir("batch")
    lines = records("../left", "../right", *outputs, "-j", threads, cwd="batch")
    assert [line["frame"] for line in lines] == list(range(7))
    os.mkdir("alone")
    for name in numbered(7):
        run(f"../left/{name}", f"../right/{name}", *outputs, cwd="alone")
    assert files_in("batch") == files_in("alone")


def test_standard_output_takes_the_results_in_order():
    save_folders(numbered(6))
    stream = io.BytesIO(run(*FOLDERS, "-o", "-", "--format", "npy", "-j4").stdout)
    assert [round(np.median(np.load(stream))) for _ in range(6)] == [3, 4, 5, 6, 7, 8]
    assert stream.read() == b""


def test_a_named_pipe_stays_open_between_results():
    save_folders(numbered(3))
    os.mkfifo("pipe.npy")
    with started("cat", "pipe.npy", stdout=subprocess.PIPE) as reader:
        run(*FOLDERS, "-o", "pipe.npy", "--half")
        assert reader.stdout.read() == run(*FOLDERS, "-o-", "--format=npy", "--half").stdout


@pytest.mark.parametrize(
    ("lefts", "rights"),
    [
        ("l_09 l_10 l_11", "r_09 r_10 r_11"),
        ("1_cam0 2_cam0", "0001_cam1 0002_cam1"),
        ("im0", "im1"),
    ],
)
def test_names_correspond_apart_from_what_a_directory_shares(lefts, rights):
    save_folders(*([f"{stem}.png" for stem in names.split()] for names in (lefts, rights)))
    assert run(*FOLDERS, "--json").stderr == ""


@pytest.mark.parametrize(
    ("lefts", "rights", "orphan"),
    [
        ("0 1 2", "1 2 3", "left/0.png"),
        ("0 1 2", "0 2", "left/1.png"),
        ("l1 l2 l4 l5", "r1 r3 r4 r5", "left/l2.png"),
        ("ant ape", "ape bee", "left/ant.png"),
        ("a b", "c d e", "2 and 3 frames"),
    ],
)
def test_directories_that_do_not_pair_up_are_refused(lefts, rights, orphan):
    for folder, stems in zip(FOLDERS, (lefts, rights)):
        for stem in stems.split():
            save(f"{folder}{stem}.png", noise(4, 4))
    message = run(*FOLDERS, "-o", "out/%d.png", status=1).stderr
    assert "do not pair up" in message and orphan in message
    assert not Path("out").exists()


def test_unrelated_names_pair_up_by_order_with_a_warning():
    save_folders(["IMG_0001.png", "IMG_0002.png"], ["DSC_5001.png", "DSC_5002.png"])
    assert "by order" in run(*FOLDERS, "-o", "%d.pfm").stderr
    assert shift_in("1.pfm") == 4


def test_patterns_keep_their_numbers():
    save_folders(["f08.png", "f09.png", "f100.png"])
    shutil.copy("left/f08.png", "left/f7.png")
    run("left/f%02d.png", "right/f%02d.png", "-o", "out/%04d.pfm", "--frames", "9:")
    assert {name: shift_in(f"out/{name}") for name in files_in("out")} == {
        "0009.pfm": 4,
        "0100.pfm": 5,
    }
    os.remove("right/f09.png")
    assert "f09.png" in run("left/f%02d.png", "right/f%02d.png", "--json", status=1).stderr
    assert "no file matches" in run("motion", "left/g%d.png", "--json", status=1).stderr


def test_a_pattern_may_number_folders():
    for i in (1, 2):
        save_pair(3 + i, names=(f"scene{i}/im0.png", f"scene{i}/im1.png"))
    run("scene%d/im0.png", "scene%d/im1.png", "-o", "scene%d/d.pfm")
    assert [shift_in(f"scene{i}/d.pfm") for i in (1, 2)] == [4, 5]


def test_motion_takes_any_sequence_alike():
    frames = pan(5)
    names = [save(f"frames/{name}", frame) for name, frame in zip(numbered(5), frames)]
    Path("clip.y4m").write_bytes(y4m(frames))
    Path("pairs.txt").write_text("".join(f"{a} {b}\n" for a, b in zip(names, names[1:])))
    sources = [["frames"], ["frames/f%02d.png"], names, ["clip.y4m"], ["--list=pairs.txt"]]
    tables = {run("motion", *source, "-o-", "--format=csv", "-j3").stdout for source in sources}
    assert len(tables) == 1
    rows = read_csv(io.BytesIO(tables.pop()))
    assert rows["frame"].tolist() == sorted([0, 1, 2, 3] * 12)
    assert (np.median(rows["dx"]), np.median(rows["dy"])) == (2, -1)
    os.remove(names[3])
    assert "missing between" in run("motion", "frames/f%02d.png", "--json").stderr


def test_each_frame_is_read_once():
    """A named pipe gives its image once; a second reading would wait for ever."""
    names = [save(name, frame) for name, frame in zip(numbered(3), pan(3))]
    os.mkfifo("middle.png")
    with started("cp", names[1], "middle.png"):
        assert len(records("motion", names[0], "middle.png", names[2])) == 2


def test_masks_may_be_a_sequence():
    save_folders(numbered(2))
    for i, name in enumerate(numbered(2)):
        save(f"masks/{name}", np.uint8(np.arange(48)[:, None] // 24 != i) * np.ones(96, np.uint8))
    run(*FOLDERS, "--mask", "masks", "-o", "%d.npy")
    assert [np.isnan(np.load(f"{i}.npy")[[0, -1], 50]).tolist() for i in range(2)] == [
        [True, False],
        [False, True],
    ]


def test_names_are_never_formats_and_stay_text_in_json():
    stems = ["%s%n%04d", "{name}{{", 'a "b",\\ \t\n', "é 猫\u2028", "-x", os.fsdecode(b"\xff")]
    save_folders([f"{stem}.png" for stem in stems])
    done = run(*FOLDERS, "-o", "100%%{{x}/{name}.pfm", "--json")
    assert sorted(files_in("100%{x}")) == sorted(f"{stem}.pfm" for stem in stems)
    lefts = {json.loads(line)["left"] for line in done.stdout.decode().splitlines()}
    assert lefts == {f"left/{stem}.png" for stem in [*stems[:-1], "\ufffd"]}
    run("left/%s%n%04d.png", "right/%s%n%04d.png", "-o", "50%.pfm")
    assert shift_in("50%.pfm") == 3


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("-o out/d.png", "put %04d or {name}"),
        ("-o out/{name}.png", "left/a.pgm and left/a.png would collide"),
        ("-o out/{name}.png --shard 2/3", "would collide"),
        ("-o out/%d.png --preview out/x/../2.png --frames 2:2", "--output and --preview"),
        ("-o out/%d.png --preview out/p.y4m --shard 0/2", "{shard}"),
        ("-o out/%d.png --json=out/log --shard 0/2", "{shard}"),
        ("-o right/{name}.png --frames 1:", "also the input"),
        ("-o out/../right/{name}.png --frames 1:", "also the input"),
    ],
)
def test_collisions_are_refused_before_any_work(options, words):
    save_folders(["a.pgm", "a.png", "b.png"])
    assert words in run(*FOLDERS, *options.split(), status=2).stderr
    assert not Path("out").exists()


def test_a_bad_frame_is_reported_and_the_rest_go_on():
    save_folders(numbered(5))
    Path("left/f00.png").write_bytes(b"")
    save("right/f03.png", noise(8, 8))
    done = run(*FOLDERS, "-o", "out/%d.pfm", "--json", "-q", status=1)
    first, second, last = done.stderr.splitlines()
    assert "left/f00.png" in first and "right/f03.png" in second
    assert last == "bmatch: 2 of 5 pairs failed"
    assert [json.loads(line)["frame"] for line in done.stdout.splitlines()] == [1, 2, 4]
    assert [shift_in(f"out/{name}") for name in sorted(files_in("out"))] == [4, 5, 7]


def test_a_bad_frame_costs_motion_two_pairs_and_one_message():
    for name, frame in zip(numbered(6), pan(6)):
        save(f"frames/{name}", frame)
    Path("frames/f02.png").write_text("not a picture")
    lines = run("motion", "frames", "-o", "v.csv", status=1).stderr.splitlines()
    assert len(lines) == 2 and "f02.png" in lines[0] and "2 of 5" in lines[1]
    assert set(read_csv("v.csv")["frame"]) == {0, 3, 4}


@pytest.mark.parametrize("output", ["--output=out/v.csv", "--preview=out/p.y4m", "--json=out/log"])
def test_a_file_with_gaps_is_made_again_on_resuming(output):
    def motion(*options, **expected):
        run("motion", "frames", output, *options, **expected)
        return {name: data.count(b"\n") for name, data in files_in("out").items()}

    names = [save(f"frames/{name}", frame) for name, frame in zip(numbered(5), pan(5))]
    whole, good = motion(), Path(names[2]).read_bytes()
    Path(names[2]).write_bytes(good[:100])
    assert motion(status=1) != whole
    Path(names[2]).write_bytes(good)
    assert motion("--skip-existing") == whole


def test_a_folder_that_exists_holds_no_field():
    save_folders(numbered(2))
    os.mkdir("100%done {name}")
    run(*FOLDERS, "-o", "100%done {name}/%d/{name}.pfm")
    assert sorted(files_in("100%done {name}")) == ["0/f00.pfm", "1/f01.pfm"]


def test_a_blank_first_frame_does_not_set_the_previews_scale():
    save_folders(numbered(3, first=1))
    run(*FOLDERS, "--preview", "plain/{name}.png")
    for folder in FOLDERS:
        save(f"{folder}f00.png", np.zeros((48, 96), np.uint8))
    for shard in range(2):
        run(*FOLDERS, "--preview", "late/{name}.png", "--shard", f"{shard}/2", "-j3")
    assert files_in("plain").items() < files_in("late").items()


def test_a_batch_never_changes_its_png_scale():
    save_folders(numbered(2))
    save_pair(-6, names=("left/f01.png", "right/f01.png"))
    assert "--png-scale" in run(*FOLDERS, "-o", "out/%d.png", status=1).stderr
    assert list(files_in("out")) == ["0.png"]


def test_a_sequences_preview_keeps_one_scale():
    save_folders(numbered(5))
    run(*FOLDERS, "--preview", "%d.png")
    first, last = load("0.png"), load("4.png")
    assert np.array_equal(first[48:], last[48:])
    assert not np.array_equal(first[24, 48], last[24, 48])


def test_a_video_refuses_a_frame_of_another_size():
    save_folders(numbered(3))
    save_pair(height=40, names=("left/f01.png", "right/f01.png"))
    assert "size" in run(*FOLDERS, "--preview", "p.y4m", status=1).stderr
    assert len(records("motion", "p.y4m")) == 1


def test_frames_that_do_not_exist_are_an_error():
    save_folders(numbered(3))
    assert "numbers 0 to 2" in run(*FOLDERS, "--json", "--frames", "3:9", status=1).stderr


@pytest.mark.parametrize("shards", [2, 3, 9])
def test_shards_together_give_the_unsharded_outputs(shards):
    scene = noise(48, 64)
    Path("clip.y4m").write_bytes(y4m([np.roll(scene, i * i // 2, 1) for i in range(8)]))

    def motion(folder, *options):
        outputs = ["-o", f"{folder}/%d.flo", "--preview", f"{folder}/%d.png"]
        run(
            "motion", "clip.y4m", "--frames", "1:", *outputs, "-o", folder + "{shard}.csv", *options
        )

    motion("whole")
    for shard in range(shards):
        motion("parts", "--shard", f"{shard}/{shards}")
    assert files_in("parts") == files_in("whole") and len(files_in("whole")) == 12
    header, *rows = Path("whole0.csv").read_text().splitlines()
    parts = [Path(f"parts{shard}.csv").read_text().splitlines() for shard in range(shards)]
    assert {part[0] for part in parts} == {header}
    assert [row for part in parts for row in part[1:]] == rows


@needs_tool("parallel")
def test_shards_under_gnu_parallel(tmp_path):
    save_folders(numbered(11))
    run(*FOLDERS, "-o", "whole/{name}.png")
    line = """seq 0 7 | parallel "$0" left/ right/ -o 'disp/{name}.png'"""
    line += " -j1 --shard {}/8 --skip-existing"
    run("-c", line, BMATCH, program="sh", env={"PARALLEL_HOME": str(tmp_path)})
    assert files_in("disp") == files_in("whole")


def test_skip_existing_makes_only_what_is_missing():
    save_folders(numbered(4))
    command = [*FOLDERS, "-o", "out/%d.pfm", "--preview", "out/%d.png", "--json=log"]
    run(*command)
    expected = files_in("out") | {"2.pfm": b"mine"}
    Path("out/2.pfm").write_bytes(b"mine")
    os.remove("out/2.png")
    for _ in range(2):
        run(*command, "--skip-existing")
        assert files_in("out") == expected
        log = [json.loads(line) for line in Path("log").read_text().splitlines()]
        assert [line["frame"] for line in log] == [0, 1, 2, 3, 2]


def test_skip_existing_gives_a_missing_table_every_pair():
    clip = y4m(pan(4))
    command = ["motion", "-", "-o", "out/%d.flo", "-o", "out/v.csv", "--skip-existing"]
    run(*command, input=clip)
    expected = files_in("out")
    for lost in ["out/v.csv", "out/1.flo"]:
        os.remove(lost)
        run(*command, input=clip)
        assert files_in("out") == expected
    run("motion", "-", "-o", "out/v.csv", "--skip-existing", input=clip)
    assert files_in("out") == expected
