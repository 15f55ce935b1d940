"""A resumed run equals an unbroken one, whenever it was stopped and whoever else is at work."""

import json
import os
import random
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from helpers import BMATCH, files_in, mutate, needs_tool, pan, run, save, save_pair, started, y4m

PATIENCE = 120  # seconds; only a hang takes that long
WHOLE_FILES = ["--output=out/v.csv", "--preview=out/p.y4m", "--json=out/all.jsonl"]
LOGGED = ["-o", "out/%d.flo", "--json=out/log.jsonl"]


def save_frames(count):
    for i, frame in enumerate(pan(count, 24, 32)):
        save(f"frames/f{i:02d}.png", frame)


def untimed(text):
    return [json.loads(line) | {"ms": None} for line in text.splitlines()]


def results():
    """All files in out/, with the times taken out of their JSON."""
    return {
        name: untimed(data) if name.endswith(".jsonl") else data
        for name, data in files_in("out").items()
    }


def unbroken(*command, **options):
    """The results of a run from nothing, which are then removed."""
    shutil.rmtree("out", ignore_errors=True)
    run(*command, **options)
    expected = results()
    shutil.rmtree("out")
    return expected


def stamps():
    return {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in Path("out").iterdir()}


def logged_frames():
    return [line["frame"] for line in results()["log.jsonl"]]


def heed_interrupts():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def kill_after(command, files, delay, number):
    """Sends the signal once out/ has so many files, unless the run ends first."""
    with started(BMATCH, *command, stderr=subprocess.PIPE, preexec_fn=heed_interrupts) as process:
        while process.poll() is None and len(list(Path().glob("out/*"))) < files:
            time.sleep(0.0002)
        time.sleep(delay)
        process.send_signal(number)
        assert process.wait(PATIENCE) in (0, -number)
        assert process.stderr.read() == b""


def has_unnamed_files():
    try:
        os.close(os.open(".", os.O_TMPFILE | os.O_WRONLY))
    except (AttributeError, OSError):
        return False
    return True


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize(
    "line",
    [
        "motion frames -o out/%d.flo --preview out/%d.png --json=out/log.jsonl -j3",
        "motion frames -o out/%d.flo -o out/v.csv --preview out/p.y4m --json=out/log.jsonl -j2",
        "frames frames --swap -o out/{name}.png --json=out/{name}.jsonl --grey out/%d.pgm -qj2",
    ],
)
def test_kills_at_random_moments(line, number):
    save_frames(16)
    command = line.split()
    expected = unbroken(*command)
    chance = random.Random(f"{line} {number}")
    for _ in range(5):
        for attempt, files in enumerate(sorted(chance.choices(range(len(expected)), k=3))):
            options = ["--skip-existing"] if attempt else []
            kill_after(command + options, files, chance.uniform(0, 0.002), number)
        run(*command, "--skip-existing")
        if number == signal.SIGKILL and not has_unnamed_files():
            for path in Path("out").glob(".bmatch-*"):
                path.unlink()
        assert results() == expected
        shutil.rmtree("out")


@pytest.mark.parametrize("source", ["frames", "frames/f%02d.png", "clip.y4m", "--list=pairs"])
def test_a_log_cut_anywhere_is_completed_and_the_files_stay(source):
    save_frames(4)
    Path("clip.y4m").write_bytes(y4m(pan(4, 24, 32)))
    Path("pairs").write_text("frames/f00.png frames/f01.png\n" * 3)
    command = ["motion", source, *LOGGED, "-o", "out/v.csv"]
    run(*command)
    expected, log = results(), Path("out/log.jsonl")
    files, text = stamps().items() - {(log, stamps()[log])}, log.read_bytes()
    for size in [0, 5, text.index(b"\n"), text.index(b"\n") + 1, len(text) - 1, len(text)]:
        log.write_bytes(text[:size])
        run(*command, "--skip-existing")
        assert results() == expected and files <= stamps().items()


def test_a_line_made_later_has_the_warnings_of_its_files():
    command = [*save_pair(-6), "-o", "out/d.png", "--json=out/log.jsonl", "--skip-existing"]
    run(*command)
    expected = results()
    assert "png-scale" in expected["log.jsonl"][0]["warning_codes"]
    os.remove("out/log.jsonl")
    run(*command)
    assert results() == expected


def test_lone_pairs_share_a_log_whatever_their_names():
    rights = ["r.png", 'x", "outputs": [.png', "é\n.png"]
    for _ in range(2):
        for i, right in enumerate(rights):
            names = save_pair(names=("l.png", right))
            run(*names, "-o", f"out/{i}.pfm", "--json=out/log.jsonl", "--skip-existing")
    assert [line["right"] for line in results()["log.jsonl"]] == rights


def test_a_pair_is_known_by_its_inputs_or_by_its_outputs():
    save_frames(3)
    for frames, flow in [
        ("frames", "out/%d.flo"),
        ("./frames", "out/%d.flo"),
        ("frames", "./out/%d.flo"),
    ]:
        run("motion", frames, "-o", flow, "--json=out/log.jsonl", "--skip-existing")
        assert logged_frames() == [0, 1]


def test_a_long_foreign_line_stays_in_a_log():
    save_frames(3)
    run("motion", "frames", *LOGGED, "--frames=0")
    log = Path("out/log.jsonl")
    log.write_text(json.dumps({"frame": None, "note": "x" * 200_000}) + "\n" + log.read_text())
    run("motion", "frames", *LOGGED, "--skip-existing")
    assert logged_frames() == [None, 0, 1]


def side_by_side(*commands):
    with ExitStack() as stack:
        processes = [stack.enter_context(started(BMATCH, *command)) for command in commands]
        assert [process.wait(PATIENCE) for process in processes] == [0] * len(commands)


@pytest.mark.parametrize("parts", [[":", ":", ":"], [":9", "10:"], [":14", "5:"]])
def test_resumed_runs_at_once_log_every_pair_once(parts):
    save_frames(24)
    command = ["motion", "frames", *LOGGED, "-j2", "--skip-existing"]
    expected = unbroken(*command)
    for _ in range(6):
        side_by_side(*([*command, "--frames", part] for part in parts))
        found = results()
        found["log.jsonl"].sort(key=lambda line: line["frame"])
        assert found == expected
        shutil.rmtree("out")


@pytest.mark.parametrize("resumed", [[], ["--skip-existing"]])
@pytest.mark.parametrize("lines_before", [0, 2])
def test_a_run_that_starts_and_ends_within_another_loses_no_line(resumed, lines_before):
    clip = y4m(pan(6, 24, 32))
    ends = [len(clip) - (5 - pairs) * (6 + 24 * 32) for pairs in range(6)]
    save_frames(4)
    if not resumed:
        run("motion", "frames", "-o", "old.csv", "--json=out/log.jsonl")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    # The folder of the last output shows that the first run has opened its log.
    more = ["--json", "-o", "ready/v.csv", *resumed]
    with started(BMATCH, "motion", "-", *LOGGED, *more, **pipes) as first:
        first.stdin.write(clip[: ends[lines_before]])
        while not Path("ready").exists():
            assert first.poll() is None
            time.sleep(0.001)
        for _ in range(lines_before):
            first.stdout.readline()
        run("motion", "frames", "-o", "other/%d.flo", "--json=out/log.jsonl", *resumed)
        first.communicate(clip[ends[lines_before] :], PATIENCE)
        assert first.returncode == 0
    assert sorted(line["outputs"][0] for line in results()["log.jsonl"]) == [
        *(f"other/{i}.flo" for i in range(3)),
        *(f"out/{i}.flo" for i in range(5)),
    ]


def test_a_new_run_replaces_a_log_only_with_its_first_line():
    save_frames(4)
    run("motion", "frames", *LOGGED)
    os.link("out/log.jsonl", "backup")
    Path("empty.png").touch()
    run("motion", "empty.png", "empty.png", *LOGGED, status=1)
    assert logged_frames() == [0, 1, 2]
    run("motion", "frames", *LOGGED, "--frames=1")
    assert logged_frames() == [1] and len(untimed(Path("backup").read_text())) == 3


def test_json_alone_may_go_to_two_places():
    save_frames(3)
    assert untimed(run("motion", "frames", "--json=out/log.jsonl", "--json").stdout)
    assert logged_frames() == [0, 1]


@pytest.mark.parametrize("output", [*WHOLE_FILES, "--output=out/v.csv --csv-style=ffmpeg"])
@pytest.mark.parametrize("source", ["frames", "frames/f%02d.png", "-"])
def test_a_file_of_some_pairs_is_made_again_and_one_of_all_is_kept(source, output):
    save_frames(6)
    os.remove("frames/f00.png")
    command, clip = ["motion", source, *output.split()], y4m(pan(5, 24, 32))
    expected = unbroken(*command, input=clip)
    for part in ["1:1", ":2", "2:"]:
        run(*command, "--frames", part, input=clip)
        run(*command, "--skip-existing", input=clip)
        assert results() == expected
        before = stamps()
        for frames in [":99", part]:
            run(*command, "--skip-existing", "--frames", frames, input=clip)
            assert stamps() == before


@needs_tool("ffmpeg")
def test_a_compressed_video_is_counted_to_tell_whether_a_file_is_short():
    Path("clip.y4m").write_bytes(y4m(pan(5, 24, 32)))
    run("-v", "error", "-i", "clip.y4m", "-c:v", "ffv1", "clip.mkv", program="ffmpeg")
    command = ["motion", "clip.mkv", *WHOLE_FILES[:2]]
    expected = unbroken(*command)
    run(*command, "--frames=0:0")
    run(*command, "--skip-existing")
    assert results() == expected
    assert run(*command, "--skip-existing", "--json").stdout == b""


@pytest.mark.parametrize("output", WHOLE_FILES)
@pytest.mark.parametrize("late", ["f02.png", "f04.png"])
def test_a_frame_that_came_later_has_the_file_made_again(output, late):
    save_frames(5)
    command = ["motion", "frames/f%02d.png", output, "--skip-existing"]
    expected = unbroken(*command)
    os.rename(f"frames/{late}", late)
    run(*command)
    os.rename(late, f"frames/{late}")
    run(*command)
    assert results() == expected


@pytest.mark.parametrize("output", WHOLE_FILES)
def test_a_shard_keeps_only_a_file_of_its_own_pairs(output):
    save_frames(7)
    command = ["motion", "frames", output.replace("/", "/{shard}"), "--skip-existing"]
    expected = unbroken(*command, "--shard=0/3")
    for count in (2, 6):
        run(*command, f"--shard=0/{count}")
        run(*command, "--shard=0/3")
        assert results() == expected
    before = stamps()
    run(*command, "--shard=0/3")
    assert stamps() == before


@pytest.mark.parametrize("output", WHOLE_FILES)
def test_a_file_cut_short_is_made_again_and_a_foreign_one_kept(output):
    save_frames(4)
    command = ["motion", "frames", output, "--skip-existing"]
    run(*command)
    expected, path = results(), Path(output.split("=")[1])
    whole = path.read_bytes()
    for size in [0, 4, len(whole) // 2, len(whole) - 1]:
        path.write_bytes(whole[:size])
        run(*command)
        assert results() == expected
    path.write_text("mine")
    run(*command)
    assert path.read_text() == "mine"


def test_an_empty_output_is_made_again():
    save_frames(4)
    command = ["motion", "frames", *LOGGED, "--preview", "out/%d.png", "--skip-existing"]
    run(*command)
    expected = results()
    for name in ["out/1.flo", "out/2.png"]:
        Path(name).write_bytes(b"")
    run(*command)
    assert results() == expected


@pytest.mark.parametrize("output", WHOLE_FILES)
def test_mutations_of_what_a_run_left(output):
    for i, frame in enumerate(pan(4, 4, 4)):
        save(f"frames/{i}.png", frame)
    run("motion", "frames", output.replace("preview", "predicted"))
    mutate("resume", *files_in("out").values())
