"""Both schedulers give one thread's bytes on many. CI also runs this under ThreadSanitizer."""

from pathlib import Path

import pytest
from helpers import files_in, pan, run, save, save_pair, y4m

FRAMES = 14


def check_same_as_alone(line, threads, status=0):
    results = []
    for count in (1, threads):
        words = line.replace("OUT", f"out{count}").split()
        done = run(*words, "--backend=cpu", "-q", f"-j{count}", status=status)
        results.append((files_in(f"out{count}"), done.stderr))
    assert results[0][0] and results[0] == results[1]


@pytest.mark.parametrize(
    "line",
    [
        "l.pgm r.pgm -o OUT/d.pfm --confidence OUT/c.png --preview OUT/p.png",
        "l.pgm r.pgm -o OUT/d.pfm --method block --range 0:15",
        "motion l.pgm r.pgm -o OUT/f.flo -o OUT/v.csv --predicted OUT/p.png",
        "motion l.pgm r.pgm -o OUT/v.csv --search full --radius 6",
    ],
)
def test_a_team_shares_the_tiles_of_one_pair(line):
    save_pair(height=200, width=320, names=("l.pgm", "r.pgm"))
    check_same_as_alone(line, 4)


def test_threads_share_the_strips_and_bands_of_a_png():
    save_pair(height=700, width=800)
    line = "left.png right.png -o OUT/d.png --preview OUT/p.png --method block --range 0:7"
    check_same_as_alone(line, 5)


@pytest.fixture
def frames():
    pictures = pan(FRAMES, 72, 96, dy=0)
    Path("clip.y4m").write_bytes(y4m(pictures))
    return [save(f"in/{i}.png", picture) for i, picture in enumerate(pictures)]


@pytest.mark.parametrize(
    ("line", "threads"),
    [
        ("in in --mask in/0.png -o OUT/%d.png --preview OUT/p.y4m", 3),
        ("motion in -o OUT/%d.flo -o OUT/v.csv", 4),
        ("motion clip.y4m -o OUT/v.csv --predicted OUT/p.y4m", 4),
        # More threads than pairs: each worker leads a team.
        ("--split sbs clip.y4m --frames 0:2 -o OUT/%d.pfm", 6),
    ],
)
def test_workers_share_the_pairs_of_a_batch(frames, line, threads):
    check_same_as_alone(line, threads)


def test_workers_report_bad_frames_in_order(frames):
    for name in frames[3::5]:
        Path(name).write_bytes(Path(name).read_bytes()[:100])
    check_same_as_alone("motion in -o OUT/%d.flo", 4, status=1)


def test_binding_by_openmp_leaves_the_program_all_its_cores(monkeypatch):
    unbound = run("info").stdout
    monkeypatch.setenv("OMP_PROC_BIND", "true")
    assert run("info").stdout == unbound
