"""Y4M in and out, and other video through ffmpeg."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import (
    files_in,
    load,
    mutate,
    needs_tool,
    noise,
    noise_pair,
    pan,
    read_csv,
    records,
    run,
    y4m,
)

needs_ffmpeg = needs_tool("ffmpeg")

# Colour space, bits, and the samples that follow a 35x19 luma plane.
LAYOUTS = [
    ("", 8, 2 * 18 * 10),
    *((f"C420{siting}", 8, 2 * 18 * 10) for siting in ["", "jpeg", "mpeg2", "paldv"]),
    ("C411", 8, 2 * 9 * 19),
    ("C422", 8, 2 * 18 * 19),
    ("C444", 8, 2 * 35 * 19),
    ("C444alpha", 8, 3 * 35 * 19),
    ("Cmono", 8, 0),
    ("C420p9", 9, 2 * 18 * 10),
    ("C422p12", 12, 2 * 18 * 19),
    ("C444p16", 16, 2 * 35 * 19),
    ("Cmono10", 10, 0),
    ("Cmono16", 16, 0),
]


def views_in(clip, *options, **more):
    """The left views, as the program reads them."""
    rig = ["--focal", 1, "--baseline", 1, "--range", "0:0"]
    run(clip, *options, *rig, "--rectified-left", "views/%d.npy", "-q", **more)
    return [np.load(f"views/{name}") for name in sorted(files_in("views"))]


def ffmpeg(*arguments):
    return run("-v", "error", *arguments, program="ffmpeg").stdout


@pytest.mark.parametrize(("tag", "bits", "rest"), LAYOUTS)
def test_every_y4m_layout(tag, bits, rest):
    kind = np.uint8 if bits == 8 else np.uint16
    frames = np.random.default_rng(0).integers(0, 1 << bits, (3, 19, 35), dtype=kind)
    clip = y4m(frames, tag, chroma=b"\1" * rest * frames.itemsize)
    Path("clip").write_bytes(clip)
    expected = np.round(frames / ((1 << bits) - 1) * np.iinfo(kind).max)
    assert np.array_equal(views_in("clip", "-", input=clip), expected)
    assert len(records("motion", "-", input=clip)) == 2


def test_a_long_header_frame_parameters_and_ten_bits():
    frames = [np.uint16(frame) * 4 for frame in pan(3, 18, 34, dx=1, dy=0)]
    tags = "Ip A1:1 X" + "long" * 70 + " C420p10 XYSCSS=420P10"
    clip = y4m(frames, tags, marker=b"FRAME Ip Xnote=FRAME\n", chroma=b"\0\2" * 2 * 17 * 9)
    Path("clip.y4m").write_bytes(clip)
    assert [line["global_motion"] for line in records("motion", "clip.y4m")] == [[1, 0]] * 2


@pytest.mark.parametrize(("tags", "rgb"), [("", (254, 0, 0)), ("XCOLORRANGE=FULL", (238, 14, 14))])
def test_colours_follow_the_range(tags, rgb):
    red = y4m([np.full((4, 4), 81, np.uint8)], tags, chroma=bytes([90] * 4 + [240] * 4))
    rig = ["--focal", 1, "--baseline", 1]
    run("-", "--split", "sbs", *rig, "--rectified-left", "%d.png", input=red)
    assert np.abs(load("0.png") - rgb).max() <= 1
    assert b"tEXtbmatch\0image" in Path("0.png").read_bytes()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"YUV4MPEG2 W8 H8", "truncated"),
        (b"YUV4MPEG2 W8\n", "height"),
        (b"YUV4MPEG2 W-8 H8\n", "W-8"),
        (b"YUV4MPEG2 W8 H8 C420p99\n", "C420p99"),
        (b"YUV4MPEG2 W32768 H32768\nFRAME\n", "limit"),
        (b"YUV4MPEG2 W8 H8\n", "frames"),
        (b"YUV4MPEG2 W1 H1 Cmono\nFRAME\n1", "frame"),
        (b"YUV4MPEG2 W1 H1 Cmono\nFRAME\n12FRAME\n1", "frame 1 does not start"),
        (b"Yes, some text", "not a Y4M"),
    ],
)
def test_bad_y4m_gets_a_message_and_no_output(content, words):
    Path("clip.y4m").write_bytes(content)
    for source in ["clip.y4m", "-"]:
        assert words in run("motion", source, "-o", "v.csv", input=content, status=1).stderr
    assert not Path("v.csv").exists()


@pytest.mark.parametrize("lost", [1, 1600, 48 * 64 * 3 // 2 + 3])
def test_a_truncated_video_keeps_its_whole_frames_and_fails(lost):
    clip = y4m(pan(4), "C420", chroma=b"\x80" * 1536)[:-lost]
    Path("clip.y4m").write_bytes(clip)
    for source in ["clip.y4m", "-"]:
        done = run("motion", source, "-o", "v.csv", input=clip, status=1)
        assert "truncated in frame 3" in done.stderr
        assert set(read_csv("v.csv")["frame"]) == {0, 1}
        os.remove("v.csv")


def test_two_videos_are_stereo_and_must_end_together():
    lefts, rights = zip(*(noise_pair(32, 64, 3 + i) for i in range(3)))
    Path("left.y4m").write_bytes(y4m(lefts))
    run("left.y4m", "-", "-o", "%d.npy", input=y4m(rights))
    assert [round(np.median(np.load(f"{i}.npy"))) for i in range(3)] == [3, 4, 5]
    for frames, words in [(rights[:2], "input: has no frame 2"), (rights * 2, "has no frame 3")]:
        assert words in run("left.y4m", "-", "--json", input=y4m(frames), status=1).stderr
    assert "two videos" in run("motion", "left.y4m", "left.y4m", "--json", status=2).stderr


def test_a_pipe_needs_frames_to_be_sharded_and_a_number_in_its_outputs():
    clip = y4m(pan(6))
    assert "--frames" in run("motion", "-", "--json", "--shard=1/2", input=clip, status=2).stderr
    lines = records("motion", "-", "--shard=1/2", "--frames=1:4", input=clip)
    assert [line["frame"] for line in lines] == [3, 4]
    assert "%04d" in run("motion", "-", "-o", "{name}.flo", input=clip, status=2).stderr


def test_a_predicted_video_keeps_the_rate_and_the_pixels():
    frame = noise(19, 35)
    run("motion", "-", "--predicted", "p.y4m", input=y4m([frame] * 3))
    assert Path("p.y4m").read_bytes() == y4m([frame] * 2, "Ip A1:1 Cmono XCOLORRANGE=LIMITED")


@needs_ffmpeg
def test_ffmpeg_sees_the_preview_video_as_the_pictures():
    clip = y4m([np.hstack(noise_pair(47, 95, 3 + i)) for i in range(3)])
    run("-", "--split=sbs", "--range=0:8", "--preview=p.y4m", "--preview=%d.png", input=clip)
    pictures = np.array([load(f"{i}.png") for i in range(3)])
    decoded = ffmpeg("-i", "p.y4m", "-f", "rawvideo", "-pix_fmt", "rgb24", "-")
    decoded = np.frombuffer(decoded, np.uint8).reshape(pictures.shape)
    assert np.abs(np.int16(decoded) - pictures)[:, 10:40, 20:80].mean() < 3


@needs_ffmpeg
def test_other_video_gives_each_frame_once_whatever_its_name():
    Path("clip.y4m").write_bytes(y4m(pan(6), "C420", chroma=b"\x80" * 1536))
    ffmpeg("-i", "clip.y4m", "-vf", "setpts=N*N/TB", "-c:v", "ffv1", "clip.mkv")
    table = ["motion", "-o-", "--format=csv"]
    expected = run(*table, "clip.y4m").stdout
    for name in ["-y.mkv", "concat:a|b.mkv", "$(touch x) %d;'.mkv"]:
        shutil.copy("clip.mkv", name)
        assert run(*table, "--", name).stdout == expected
    shards = [records("motion", "clip.mkv", f"--shard={k}/2") for k in range(2)]
    assert [[line["frame"] for line in lines] for lines in shards] == [[0, 1, 2], [3, 4]]


@needs_ffmpeg
def test_deep_video_of_odd_width_keeps_its_bits():
    frames = np.random.default_rng(0).integers(0, 1024, (2, 18, 35), dtype=np.uint16)
    Path("clip.y4m").write_bytes(y4m(frames, "C420p10", chroma=b"\0\2" * 2 * 18 * 9))
    ffmpeg("-i", "clip.y4m", "-c:v", "ffv1", "clip.mkv")
    # Some versions of ffmpeg hand the ten bits over at the top of sixteen.
    assert np.array_equal(np.array(views_in("clip.mkv", "--split=tb")) >> 6, frames[:, :9])


@needs_ffmpeg
def test_what_ffmpeg_cannot_decode_is_an_error():
    Path("text.mp4").write_text("no video here")
    assert (
        "text.mp4: not an image, and ffmpeg" in run("motion", "text.mp4", "--json", status=1).stderr
    )
    Path("clip.y4m").write_bytes(y4m(pan(20)))
    whole = ffmpeg("-i", "clip.y4m", "-c:v", "ffv1", "-f", "matroska", "-")
    Path("cut.mkv").write_bytes(whole[: len(whole) // 2])
    assert (
        "cut.mkv: ffmpeg found the video damaged"
        in run("motion", "cut.mkv", "--json", status=1).stderr
    )


def with_stand_in(script, status):
    """Runs motion on a video with this script as the only ffmpeg, or with none."""
    Path("clip.mp4").write_text("left to ffmpeg")
    Path("clip.y4m").write_bytes(y4m(pan(3)))
    if script:
        Path("ffmpeg").write_text(f"#!/bin/sh\nPATH={os.defpath}\n{script}\n")
        os.chmod("ffmpeg", 0o755)
    return run("motion", "clip.mp4", "--json", env={"PATH": os.getcwd()}, status=status)


def test_a_missing_ffmpeg_is_named():
    assert "needs ffmpeg" in with_stand_in(None, 1).stderr


def test_an_ffmpeg_that_fails_midway_is_reported():
    done = with_stand_in("cat clip.y4m; echo '[h264 @ 0x1] gave up' >&2; exit 1", 1)
    assert "ffmpeg failed before the end of the video: gave up" in done.stderr
    assert len(done.stdout.splitlines()) == 2


def test_an_error_that_no_frame_bears_out_is_a_warning():
    log = "[info] Input #0, avi, from\n[info] Stream mapping:\n[codec @ 0x1] [error] odd bits"
    done = with_stand_in(f"echo '{log}' >&2; cat clip.y4m", 0)
    assert "warning: clip.mp4: " in done.stderr and "odd bits" in done.stderr


def test_an_older_ffmpeg_gets_the_option_that_it_knows():
    refusal = "echo \"Unrecognized option 'fps_mode'.\" >&2; exit 1"
    done = with_stand_in(f'case "$*" in *-vsync*) cat clip.y4m ;; *) {refusal} ;; esac', 0)
    assert len(done.stdout.splitlines()) == 2


def test_log_mutations():
    mutate(
        "ffmpeg_log",
        b"""[mpegts @ 0x1] [warning] Packet corrupt (stream = 0, dts = 9).
[info] Input #0, mpegts, from 'file:a.ts':
[info]   Duration: 00:00:03.03, start: 1.4
[info] Stream mapping:
[info]   Stream #0:0 -> #0:0 (h264 (native) -> wrapped_avframe (native))
[Parsed_showinfo_1 @ 0x2] [info] n: 0 pts: 0 pts_time:0 s:16x12 iskey:1
[Parsed_showinfo_1 @ 0x2] [info] n: 1 pts: 3 pts_time:0 s:16x12 iskey:0
[Parsed_showinfo_1 @ 0x2] [info] n: 2 pts: 9 pts_time:0 s:32x18 iskey:0
\033[0;35m[in#0/mpegts @ 0x3] \033[0m[h264 @ 0x4] [error] no frame!
[warning] file:a.ts: corrupt decoded frame in stream 0
""",
    )


@pytest.mark.parametrize(
    "tags, chroma", [("Cmono", 0), ("Ip A1:1 C420p10 XCOLORRANGE=FULL", 16), ("C444alpha", 27)]
)
def test_mutations(tags, chroma):
    frame = noise(3, 3).astype(np.uint16 if "p10" in tags else np.uint8)
    mutate("y4m", y4m([frame] * 2, tags, b"FRAME Ip\n", bytes(chroma)))
