"""The program among other processes: pipes, signals, full disks and terminals."""

import json
import os
import re
import resource
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import BMATCH, files_in, only_if, pan, run, save_pair, started, y4m

PATIENCE = 120  # seconds; only a hang takes that long
CLIP = y4m(pan(8))
FRAME_SIZE = len(b"FRAME\n") + 48 * 64
THREE_FRAMES = len(CLIP) - 5 * FRAME_SIZE


def outputs_in(folder):
    return ["-o", f"{folder}/%d.flo", "-o", f"{folder}/v.csv", "--preview", f"{folder}/p.y4m"]


def motion_on_a_pipe(*options, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    command = [BMATCH, "motion", "-", "-j3", *options]
    return started(*command, stdin=subprocess.PIPE, bufsize=0, **streams)


def read_until(descriptor, pattern):
    text = b""
    while not re.search(pattern, text):
        assert select.select([descriptor], [], [], PATIENCE)[0], text
        byte = os.read(descriptor, 1)
        assert byte, text
        text += byte
    return text


def next_frame_number(process):
    return json.loads(read_until(process.stdout.fileno(), rb"\n$"))["frame"]


def test_a_pipe_gets_each_result_before_the_next_frame_comes():
    with motion_on_a_pipe("--json") as process:
        process.stdin.write(CLIP[: -7 * FRAME_SIZE])
        for number in range(7):
            process.stdin.write(CLIP[(number - 7) * FRAME_SIZE :][:FRAME_SIZE])
            assert next_frame_number(process) == number
        process.stdin.close()
        assert process.wait(PATIENCE) == 0


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_after_a_signal_skip_existing_finishes_the_job(number):
    run("motion", "-", *outputs_in("whole"), input=CLIP)
    heed_interrupts = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with motion_on_a_pipe(*outputs_in("out"), "--json", **heed_interrupts) as process:
        process.stdin.write(CLIP[: THREE_FRAMES + 100])
        assert [next_frame_number(process) for _ in range(2)] == [0, 1]
        process.send_signal(number)
        assert process.wait(PATIENCE) == -number
        assert process.stderr.read() == b""
    # Where a file system has no unnamed files, SIGKILL leaves hidden ones behind.
    for path in Path("out").glob(".*") if number == signal.SIGKILL else []:
        path.unlink()
    assert sorted(files_in("out")) == ["0.flo", "1.flo"]
    run("motion", "-", *outputs_in("out"), "--skip-existing", input=CLIP)
    assert files_in("out") == files_in("whole")


def test_a_log_keeps_up_with_the_files_and_survives_a_kill():
    outputs = ["-o", "out/%d.flo", "--json=log"]
    with motion_on_a_pipe(*outputs, "--json") as process:
        process.stdin.write(CLIP[: THREE_FRAMES + 100])
        assert [next_frame_number(process) for _ in range(2)] == [0, 1]
    with open("log", "a") as log:
        log.write('{"frame": 2, "cut short')
    run("motion", "-", *outputs, "--skip-existing", input=CLIP)
    frames = [json.loads(line)["frame"] for line in Path("log").read_text().splitlines()]
    assert frames == list(range(len(list(Path("out").glob("*.flo")))))


def test_a_full_disk_stops_the_run_and_skip_existing_finishes_it():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    clip = y4m(pan(80))
    run("motion", "-", *outputs_in("whole"), input=clip)
    done = run("motion", "-", *outputs_in("out"), input=clip, preexec_fn=limit, status=1)
    assert re.fullmatch(r"bmatch: out/p.y4m: cannot write.*\n.*--skip-existing.*\n", done.stderr)
    partial = files_in("out")
    assert 0 < len(partial) < 79 and partial.items() <= files_in("whole").items()
    run("motion", "-", *outputs_in("out"), "--skip-existing", input=clip)
    assert files_in("out") == files_in("whole")


@only_if(sys.platform == "linux")  # for /dev/full
@pytest.mark.parametrize(
    "line", ["motion - --json", "motion - -o - --format flo", "info", "--help"]
)
def test_a_full_standard_output_is_a_failure(line):
    with open("/dev/full", "wb") as full:
        done = run(*line.split(), input=CLIP, stdout=full, status=1)
    assert re.fullmatch(r"bmatch: standard output: cannot write.*\n", done.stderr)


@pytest.mark.parametrize("inherited", [signal.SIG_DFL, signal.SIG_IGN])
def test_a_closed_pipe_ends_the_run_quietly(inherited):
    inherit = {"preexec_fn": lambda: signal.signal(signal.SIGPIPE, inherited)}
    with motion_on_a_pipe("--json", "-o", "v.csv", **inherit) as process:
        process.stdout.close()
        process.stdin.write(CLIP[:THREE_FRAMES])
        assert process.wait(PATIENCE) == -signal.SIGPIPE
        assert process.stderr.read() == b""
    assert files_in(".") == {}


@only_if(sys.platform == "linux")  # for /proc
def test_memory_stays_flat_over_ten_thousand_frames():
    header, frame = y4m(pan(1, 16, 16)).split(b"\n", 1)
    # ASan would itself keep freed blocks, and the stacks of all allocations.
    forgetful = ":quarantine_size_mb=0:thread_local_quarantine_size_kb=0:malloc_context_size=0"
    environment = os.environ | {"ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + forgetful}
    options = ["-o", "v.csv", "--predicted", "p.y4m", "--json", "--search=full", "--radius=1"]
    resident = []
    with motion_on_a_pipe(*options, env=environment) as process:
        process.stdin.write(header + b"\n" + frame)
        for _ in range(100):
            process.stdin.write(frame * 100)
            lines = 0
            while lines < 100:
                part = process.stdout.read(1 << 16)
                assert part
                lines += part.count(b"\n")
            pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
            resident.append(pages * resource.getpagesize())
    assert resident[-1] - resident[20] < 1 << 20


@pytest.fixture
def terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, device = os.openpty()
    yield screen, device
    os.close(screen)
    os.close(device)


def test_a_terminal_gets_progress_and_a_summary(terminal):
    screen, device = terminal
    with motion_on_a_pipe("-o", "v.csv", "--frames", "0:6", stderr=device) as process:
        process.stdin.write(CLIP[:THREE_FRAMES])
        read_until(screen, rb"\rbmatch: 2 of 7 pairs \(28%\), [\d.]+/s, [\d.:]+( m?s)? left")
        process.stdin.write(CLIP[THREE_FRAMES:])
        summary = read_until(screen, rb"\n$").split(b"\033[K")[-1]
    assert re.match(rb"bmatch: 7 pairs, 64x48, range -\d+:\d+, PSNR .*/s\), c", summary)


def test_a_lone_pair_gets_a_summary_unless_quiet(terminal):
    screen, device = terminal
    command = [BMATCH, *save_pair(), "-o", "d.png", "--range", "0:15", "--backend", "cpu"]
    for more in [["-q", "--range", "0:9"], []]:
        subprocess.run(command + more, stderr=device, check=True)
    summary = read_until(screen, rb"\n$").split(b"\033[K")[-1]
    assert re.match(rb"bmatch: 96x48, range 0:15, [\d.]+% matched, [\d.]+ m?s, cpu", summary)


def test_a_terminal_neither_takes_nor_gives_binary_data(terminal):
    _, device = terminal
    for name in ["-", "/dev/stdout", os.ttyname(device)]:
        done = run(*save_pair(), "-o", name, "--format", "png", stdout=device, status=2)
        assert "terminal" in done.stderr
    assert "terminal" in run("motion", "-", "--json", stdin=device, status=1).stderr
