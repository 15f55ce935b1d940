"""A video is judged by its frames, and not by what ffmpeg prints."""

import shutil
from pathlib import Path

import pytest
from helpers import needs_tool, real_data, run

pytestmark = needs_tool("ffmpeg")

TS_PACKET = 188
FRAMES = 30


def ffmpeg(arguments):
    return run("-v", "error", "-y", *arguments.split(), program="ffmpeg")


def film(name, options, size="160x120", frames=FRAMES):
    if "libx264" in options and b"libx264" not in ffmpeg("-encoders").stdout:
        pytest.skip("needs the optional libx264 in ffmpeg")
    source = f"-f lavfi -i testsrc2={size}:30:d={frames / 30}"
    ffmpeg(f"{source} {options} -pix_fmt yuv420p -strict -1 -threads 1 {name}")
    return Path(name).read_bytes()


def motion(name, *options, status=0, **more):
    """The number of frames that were matched, and the messages."""
    done = run("motion", name, "--json", *options, status=status, **more)
    return done.stdout.count(b'"global_motion"') + 1, done.stderr


def without_frames(stream, first, count):
    """A transport stream that lost all packets of some frames."""
    starts = [at for at in range(0, len(stream), TS_PACKET) if stream[at + 1 : at + 3] == b"\x41\0"]
    end = starts[first + count]
    lost = [at for at in range(starts[first], end, TS_PACKET) if stream[at + 1] & 0x1F == 1]
    # The counter of packets has four bits, and would hide a loss of 16.
    return stream[: starts[first]] + stream[end:] if len(lost) % 16 else None


def lose_packets(name):
    stream = film(name, "-c:v libx264 -bf 0")
    Path(name).write_bytes(without_frames(stream, 12, 3) or without_frames(stream, 12, 2))


@pytest.mark.parametrize("env", [{}, {"AV_LOG_FORCE_COLOR": "1"}])
def test_lost_packets_fail_and_name_the_frame(env):
    lose_packets("clip.ts")
    frames, messages = motion("clip.ts", status=1, env=env)
    assert FRAMES - 3 <= frames < FRAMES
    assert "clip.ts: ffmpeg found the video damaged" in messages and "frame 12 " in messages
    assert "warning" not in messages


def test_a_run_that_stops_early_warns_only_of_damage_that_it_reached():
    lose_packets("clip.ts")
    assert "found the video damaged" not in motion("clip.ts", "--frames=0:5")[1]
    assert "warning: clip.ts: ffmpeg found" in motion("clip.ts", "--frames=0:20")[1]
    assert "damaged" in motion("clip.ts", "--shard=1/2", status=1)[1]


CODED = {
    "h264.mp4": "-c:v libx264 -movflags faststart",
    "mpeg4.avi": "-c:v mpeg4",
    "mjpeg.avi": "-c:v mjpeg",
    "ffv1.mkv": "-c:v ffv1 -level 3",
}


@pytest.mark.parametrize("name", CODED)
def test_truncated_and_overwritten_files_fail(name):
    whole = film(name, CODED[name])
    assert motion(name) == (FRAMES, "")
    at = len(whole) * 2 // 3
    for damaged in [whole[:at], whole[:at] + b"\x55" * 2000 + whole[at + 2000 :]]:
        Path(name).write_bytes(damaged)
        assert "ffmpeg found the video damaged" in motion(name, status=1)[1]


def test_a_cluster_that_matroska_skips_fails():
    whole = film("clip.mkv", "-c:v mjpeg -cluster_time_limit 100")
    at = whole.index(b"\x1f\x43\xb6\x75", len(whole) // 2)
    Path("clip.mkv").write_bytes(whole[:at] + bytes(8) + whole[at + 8 :])
    frames, messages = motion("clip.mkv", status=1)
    assert frames < FRAMES and "time stamps jump" in messages


def test_a_cut_at_an_open_gop_is_sound():
    film("whole.mp4", "-c:v libx264 -x264-params open-gop=1:keyint=24:b-adapt=0", frames=90)
    ffmpeg("-ss 1.2 -i whole.mp4 -c copy clip.mp4")
    assert "mmco" in ffmpeg("-i clip.mp4 -f null -").stderr
    assert motion("clip.mp4") == (54, "")


def test_bad_audio_is_no_damage():
    film("clip.mkv", "-f lavfi -i sine=d=1 -c:v mpeg4 -c:a mp2 -bsf:a noise=2")
    assert ffmpeg("-i clip.mkv -map 0:v -f null -").stderr
    assert motion("clip.mkv") == (FRAMES, "")


def test_a_webcams_short_app_segment_is_no_damage_even_at_an_uneven_rate():
    frames = film("plain.mjpeg", "-c:v mjpeg")
    Path("webcam.mjpeg").write_bytes(frames.replace(b"\xff\xd8", b"\xff\xd8\xff\xe0\0\4\0\0"))
    ffmpeg("-r 30 -i webcam.mjpeg -c copy -bsf:v setts=ts=TS+floor(TS/12)*2 clip.avi")
    assert motion("clip.avi") == (FRAMES, "")


@pytest.mark.parametrize("name", ["clip.mkv", "clip.mp4", "clip.ts"])
def test_a_variable_frame_rate_is_sound(name):
    film("even.mkv", "-c:v libx264 -bf 0")
    # Steps of 5 ms, which are less than a frame, and of 205.
    ffmpeg("-i even.mkv -c copy -bsf:v setts=ts=N*5+floor(N/4)*200 uneven.mkv")
    ffmpeg(f"-i uneven.mkv -c copy {name}")
    assert motion(name) == (FRAMES, "")


def test_names_and_tags_are_not_taken_for_complaints():
    film("clip.mkv", "-c:v mpeg4 -metadata title=overread -metadata:s:v title=overread")
    name = shutil.copy("clip.mkv", "partial file: corrupt decoded frame.mkv")
    assert motion(name) == (FRAMES, "")


def test_a_change_of_size_is_a_warning_that_names_the_frame():
    small = film("small.ts", "-c:v libx264")
    large = film("large.ts", "-c:v libx264 -output_ts_offset 1.1", size="320x180")
    Path("clip.ts").write_bytes(small + large)
    frames, messages = motion("clip.ts")
    (warning,) = messages.splitlines()
    assert frames == 2 * FRAMES
    assert f"warning: clip.ts: the size changes to 320x180 at frame {FRAMES};" in warning
    assert "size" not in motion("clip.ts", f"--frames=0:{FRAMES - 2}")[1]
    assert motion("clip.ts", "--shard=1/2")[1] == messages


def test_joined_recordings_of_one_size_do_not_fail():
    first = film("first.ts", "-c:v libx264")
    Path("clip.ts").write_bytes(first + film("second.ts", "-c:v libx264 -output_ts_offset 2"))
    assert motion("clip.ts")[0] == 2 * FRAMES


@pytest.mark.parametrize("name", ["bikes_640x272.mp4", "foreman_cif.264"])
def test_real_clips_are_sound(name):
    assert motion(real_data(f"video/{name}"))[1] == ""
