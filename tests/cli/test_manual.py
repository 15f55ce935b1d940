"""bmatch(1), the README and the example script agree with the program."""

import os
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import BMATCH, SOURCE_DIR, files_in, needs_tool, read_csv, records, run

MANUAL = (SOURCE_DIR / "man/bmatch.1").read_text()
DATA = SOURCE_DIR / "data"


def test_the_manual_has_exactly_the_programs_options():
    commands = ["stereo", "motion", "eval", "bench", "info"]
    helps = "".join(run(command, "--help").stdout.decode() for command in commands)
    offered = set(re.findall(r"^  (?:-., |    )--([a-z-]+)", helps, re.MULTILINE))
    entries = "\n".join(line for line in MANUAL.splitlines() if line.startswith(".It"))
    assert len(offered) > 40
    assert set(re.findall(r"Fl -([a-z-]+)", entries)) == offered


def keys_of(record):
    nested = (keys_of(value) for value in record.values() if isinstance(value, dict))
    return set(record).union(*nested)


def test_the_manuals_name_every_json_key():
    pair = [DATA / "clip.y4m", "--frames=0:0", "--verify"]
    stereo = records(*pair, "--split=sbs", "--range=0:3", "--focal=100", "--baseline=1")
    motion = records("motion", *pair, "--radius=2")
    score = records("eval", DATA / "true-flow.png", DATA / "true-flow.png")
    pages = MANUAL + (SOURCE_DIR / "man/bmatch-formats.5").read_text()
    words = set(re.findall(r"\w+", pages.replace("no-fill", "no_fill")))
    assert all(keys_of(lines[0]) <= words for lines in (stereo, motion, score))


@needs_tool("mandoc")
def test_the_manual_passes_mandoc():
    assert run("-Tlint", "-Wwarning", SOURCE_DIR / "man/bmatch.1", program="mandoc").stdout == b""


def run_the_manuals_examples(environment):
    section = MANUAL[MANUAL.index(".Sh EXAMPLES") :].replace("\\e", "\\")
    *examples, joining = re.findall(r"^\.Bd .*?\n(.*?)^\.Ed", section, re.MULTILINE | re.DOTALL)
    for example in examples:
        for task in range(8 if "#SBATCH" in example else 1):
            run("-ec", example, program="sh", env=environment | {"SLURM_ARRAY_TASK_ID": str(task)})
    unsharded = Path("vectors.csv").read_bytes()
    run("-ec", joining, program="sh")
    assert Path("vectors.csv").read_bytes() == unsharded


def run_the_readmes_examples(environment):
    section = (SOURCE_DIR / "README").read_text().split("\nExamples\n")[1].split("\nFigures\n")[0]
    commands = re.findall(r"^    (bmatch .*)", section, re.MULTILINE)
    assert len(commands) > 5
    run("-ec", "\n".join(commands), program="sh", env=environment)


@needs_tool("ffmpeg")
@needs_tool("parallel")
@pytest.mark.parametrize("check", [run_the_manuals_examples, run_the_readmes_examples])
def test_the_examples_run(tmp_path, check):
    for name in ["left.png", "right.png", "true-disparity.png", "calib.txt", "a.png", "b.png"]:
        shutil.copy(DATA / name, name)
    for view in ["left", "right"]:
        os.mkdir(view)
        shutil.copy(f"{view}.png", f"{view}/0.png")
    Path("pairs.txt").write_text("left.png right.png\n")
    run("-i", DATA / "clip.y4m", "-c:v", "mpeg4", "-q:v", 2, "clip.mp4", program="ffmpeg")
    shutil.copy("clip.mp4", "rig.mp4")
    os.mkdir("bin")
    os.symlink(BMATCH, "bin/bmatch")
    path = f"{tmp_path}/bin:{Path(sys.executable).parent}:{os.environ['PATH']}"
    environment = {"PATH": path, "PARALLEL_HOME": str(tmp_path)}
    check(environment)


def test_the_example_script_runs_where_it_is_installed():
    for source, folder in [("batch-example", "share/doc/bmatch"), ("clip.y4m", "share/bmatch")]:
        os.makedirs(folder)
        shutil.copy(DATA / source, folder)
    run("share/doc/bmatch/batch-example", "my 5%d {name}", program="sh")
    results = files_in("my 5%d {name}")
    assert {f"disparity/{i:04d}.png" for i in range(5)} <= set(results)
    assert np.unique(read_csv("my 5%d {name}/vectors.csv")["frame"]).tolist() == [0, 1, 2, 3]
    run(DATA / "batch-example", "my 5%d {name}", program="sh")
    assert files_in("my 5%d {name}") == results
