"""Whichever allocation or thread is denied, the program says so or does its work in full."""

import itertools
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import rigs
from helpers import BUILD_DIR, EMULATED, files_in, pan, run, save, save_pair, y4m

LINES = [
    "l.png r.jpg -o out/d.png -o out/d.npy --preview out/p.jpg --status out/s.png --mask l.png",
    "l.png r.jpg --method block -o out/d.pfm --preview out/p.png --verify -j2",
    "l.png r.jpg --calib calib.txt --depth out/z.png --cloud out/c.ply --grey out/g.y4m",
    "--list pairs.csv -o out/{name}.png",
    "frames frames -o out/%d.pfm --skip-existing",
    "motion clip.y4m -o out/v.csv -o out/%d.flo --preview out/p.y4m --predicted out/a.y4m -j2",
    "motion frames/%d.pgm -o out/{name}.png --preview-style wheel --preview out/p%d.png",
    "eval truth.png truth.pfm --mask l.png",
]


@pytest.fixture(autouse=True)
def inputs(in_scratch_folder):
    rig = rigs.rectified_rig()
    save_pair(height=rigs.HEIGHT // 4, width=rigs.WIDTH // 4, names=("l.png", "r.jpg"))
    Path("calib.txt").write_text(*rigs.middlebury(rig))
    shutil.copy("l.png", "a b,c.png")
    Path("pairs.csv").write_text("left;right\na b,c.png;r.jpg\nl.png;r.jpg;out/named.pfm\n")
    frames = pan(3, 16, 24)
    Path("clip.y4m").write_bytes(y4m(frames))
    for number, frame in enumerate(frames):
        save(f"frames/{number}.pgm", frame)
    run("l.png", "r.jpg", "-o", "truth.png", "-o", "truth.pfm")


# An emulator has time for the shortest only.
@pytest.mark.parametrize("line", LINES[-1:] if EMULATED else LINES)
def test_every_failure_in_turn(line):
    printed = run(*line.split()).stdout.decode()
    expected = files_in("out")
    for allocation in itertools.count():
        shutil.rmtree("out", ignore_errors=True)
        done = subprocess.run(
            [BUILD_DIR / "tests/cli/bmatch-starved", *line.split()],
            env={**os.environ, "STARVE_AFTER": str(allocation)},
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        found = files_in("out")
        if done.returncode == 0:
            assert (found, done.stdout.replace("starved\n", "")) == (expected, printed), allocation
        else:
            assert done.returncode == 1, (allocation, done.stderr)
            assert "memory" in done.stderr or "thread" in done.stderr, (allocation, done.stderr)
            assert all(text.startswith("bmatch: ") for text in done.stderr.splitlines())
            for name, contents in found.items():
                marked = name.endswith(".incomplete") or f".{name}.incomplete" in found
                assert marked or contents == expected[name], (allocation, name)
        if "starved" not in done.stdout:
            assert done.returncode == 0 and allocation > 3
            break
