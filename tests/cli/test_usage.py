"""The command line's conventions, and what it refuses."""

import os
import re
import subprocess
from pathlib import Path

import pytest
from helpers import SOURCE_DIR, files_in, mutate, records, run, save_pair

COMMANDS = ["stereo", "motion", "eval", "bench", "info"]


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_that_fits_a_terminal(command):
    done = run(command, "--help")
    assert command in done.stdout.decode().splitlines()[0]
    assert max(map(len, done.stdout.splitlines())) <= 80
    assert done.stderr == ""


def test_help_shows_only_the_commands_own_options():
    stereo, motion = run("--help").stdout, run("motion", "--help").stdout
    assert b"--window" in stereo and b"--radius" not in stereo
    assert b"--radius" in motion and b"--window" not in motion


def test_version():
    assert re.fullmatch(rb"bmatch \d+\.\d+\.\d+\n", run("--version").stdout)


def test_options_stand_anywhere_and_in_either_form():
    save_pair()
    (record,) = records("--cost=ssd", "-qj1", "stereo", "left.png", "--range", "-3:9", "right.png")
    assert (record["cost"], record["range"], record["threads"]) == ("ssd", [-3, 9], 1)


def test_two_dashes_end_options_and_commands():
    save_pair(names=("-l.png", "right.png"))
    run("-oa.pfm", "--", "-l.png", "right.png")
    os.rename("-l.png", "motion")
    run("-ob.pfm", "--", "motion", "right.png")
    assert Path("a.pfm").read_bytes() == Path("b.pfm").read_bytes()


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "usage"),
        ("L R", "nothing to write"),
        ("L -o d.png", "second view"),
        ("L R d.png", "'d.png' is one too many"),
        ("motoin L R -o d.flo", "did you mean 'motion'"),
        ("L R -o d.png --widnow 5", "did you mean --window"),
        ("L R -o d.png --nofill", "did you mean --no-fill"),
        ("L R -o d.png --rang=0:9", "did you mean --range"),
        ("L R -output d.png", "did you mean --output"),
        ("L R -o d.png --zzz", "unknown option '--zzz'; see"),
        ("L R -o", "needs a value"),
        ("L R -o d.png --raw=yes", "takes no value"),
        ("L R --json log.json", "--json=log.json"),
        ("L R -o d.png --window 4", "odd"),
        ("L R -o d.png --range 9:1", "MIN:MAX"),
        ("L R -o d.png -j 0", "from 1"),
        ("L R -o d.png --block 8", "option of 'bmatch motion'"),
        ("motion L R -o d.flo --window 5", "option of 'bmatch stereo'"),
        ("motion L R -o d.flo --depth z.png", "option of 'bmatch stereo'"),
        ("motion L -o d.flo", "one image"),
        ("motion L R -o d.pfm", ".flo"),
        ("motion L R -o d.csv --raw --subpixel 4", "whole pixels"),
        ("motion L R -o d.flo --csv-style ffmpeg", "--csv-style"),
        ("motion L R -o d.flo --preview-style wheel", "needs --preview"),
        ("L R -o d.png --method block --smoothness 2", "--smoothness"),
        ("L R -o d.jpg", "--preview"),
        ("L R -o d.pgm", "--grey"),
        ("L R --grey g.npy", "--grey writes .y4m, .png, .jpg or .pgm"),
        ("L R --gray g.png", "did you mean --grey"),
        ("L R -o d.png --grey d.png", "collide"),
        ("L R --grey left.png", "also the input"),
        ("motion L R --grey g.png", "option of 'bmatch stereo'"),
        ("L R -o d.png --detail medium", "fine|coarse"),
        ("L R -o d.png --min-confidence 256", "from 0 to 255"),
        ("L R -o d.png --min-confidence 0.5", "whole number"),
        ("motion L R -o d.flo --min-confidence 9", "option of 'bmatch stereo'"),
        ("L R -o d.png --depth-range 1:5", "--depth-range needs the rig"),
        ("L R --depth z.png --focal 500 --baseline 1 --depth-range 5:1", "MIN <= MAX"),
        ("L R --depth z.png --focal 500 --baseline 1 --depth-range 5", "MIN: or :MAX"),
        ("motion L R -o d.flo --depth-range 1:5", "option of 'bmatch stereo'"),
        ("L R -o d", ".pfm"),
        ("L R -o -", "--format"),
        ("L R -o - --format pfm --json", "standard output"),
        ("L R -o d.png --format pfm", "--format"),
        ("L R -o d.png --half", ".npy"),
        ("L R -o d.pfm --png-scale 64", "--png-scale"),
        ("L R -o d.png --png-scale 0", "above 0"),
        ("L R --depth z.png", "needs the rig"),
        ("L R --depth z.png --focal 500", "needs --baseline"),
        ("L R --depth z.png --focal 500 --baseline 1 --calib c.txt", "give one"),
        ("L R --depth z.png --focal nan --baseline 1", "above 0"),
        ("L R --split sbs -o d.png", "one input"),
        ("L --split lr -o d.png", "sbs|tb"),
        ("L . -o d.png", "two of a kind"),
        ("L R --list p.txt -o d.png", "--list"),
        ("- - -o d.png", "standard input"),
        ("L R -o d.png --shard 2/2", "K from 0"),
        ("L R -o d.png --frames 5:2", "FIRST <= LAST"),
        ("L R -o d.png --preview ./d.png", "collide"),
        ("L R -o ./left.png", "also the input"),
        ("L R -o d.png --json=right.png", "also the input"),
        ("eval L", "RESULT and TRUTH"),
        ("eval L R --json=left.png", "also the input"),
        ("bench L", "two images or none"),
        ("bench --method sgm", "not of 'bench'"),
        ("info L", "takes no"),
    ],
)
def test_bad_usage_gets_one_line_and_changes_nothing(line, words):
    save_pair(height=8, width=8)
    before = files_in(".")
    arguments = [{"L": "left.png", "R": "right.png"}.get(word, word) for word in line.split()]
    done = run(*arguments, status=2)
    assert re.fullmatch(r"bmatch: [^\n]+\n", done.stderr) and words in done.stderr
    assert done.stdout == b"" and files_in(".") == before


def test_an_input_is_recognised_through_a_link():
    save_pair()
    os.symlink("left.png", "link.png")
    assert "also the input" in run("left.png", "right.png", "-o", "link.png", status=2).stderr


def complete(*words):
    script = '. "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _bmatch'
    script += '; echo "${COMPREPLY[@]}"'
    completion = SOURCE_DIR / "src/cli/completion/bmatch"
    command = ["bash", "-c", script, "bash", completion, os.environ["BMATCH"], *words]
    return subprocess.check_output(command, text=True).split()


def test_bash_completes_commands_options_and_values():
    assert complete("mo") == ["motion"]
    assert complete("--ra") == ["--range", "--raw"]
    assert complete("motion", "--ra") == ["--radius", "--raw"]
    assert complete("--cost", "") == ["sad", "ssd"]
    assert complete("motion", "--search", "=", "fu") == ["full"]
    assert complete("--mask", "") == []
    assert complete("--dep") == ["--depth", "--depth-range"]
    assert complete("--min") == ["--min-confidence"]
    assert complete("--detail", "") == ["fine", "coarse"]


@pytest.mark.parametrize(
    "line",
    [
        "l r -o d/%04d{name}.png --range=-4:60 --window 5 --smoothness 0.5 --png-scale 64:-8 -qj2",
        "--split sbs v.y4m --focal 700 --baseline .1 --depth {shard}.npy --shard 1/4 --frames 2:9",
        "l r --calib c --depth-range 0.25:12.5 --min-confidence 40 --detail coarse --grey g.y4m",
        "motion a b --search full --block 8 --radius 9 --subpixel 2 --json=j -o - --format csv --",
    ],
)
def test_mutations(line):
    mutate("options", line.replace(" ", "\n").encode())


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("help", 2, "--help"),
        ("left.png right.png -o x.flo", 2, "bmatch motion"),
        ("d.pfm d.pfm -o x.png", 1, "d.pfm: a PFM map"),
        ("left.png right.png --focal 99 --baseline 80 --depth z.pfm", 0, "give 0.08"),
        ("left.png right.png --focal 99 --baseline 1 --doffs -99 --cloud c.ply", 0, "no points"),
    ],
)
def test_a_likely_slip_is_named(line, status, words):
    run(*save_pair(), "-o", "d.pfm")
    assert words in run(*line.split(), status=status).stderr
