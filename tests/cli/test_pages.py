"""TIFFs of many pages and MJPEG streams: a sequence, or their first image with a warning."""

from pathlib import Path

import numpy as np
import pytest
from helpers import files_in, noise_pair, pan, read_pfm, records, run, save
from image_files import jpeg, needs_tiff, specimens, write
from PIL import Image

SHIFTS = [2, 5, 3, 7]
LEFTS, RIGHTS = zip(*(noise_pair(48, 96, shift, seed) for seed, shift in enumerate(SHIFTS)))
BOTH_KINDS = pytest.mark.parametrize("kind", [pytest.param("tif", marks=needs_tiff), "mjpeg"])


def stack(name, frames):
    if name.endswith("tif"):
        first, *rest = (Image.fromarray(np.ascontiguousarray(frame)) for frame in frames)
        first.save(name, save_all=True, append_images=rest, compression="tiff_lzw")
        return name
    with_thumbnail = b"Exif\0\0" + jpeg(frames[0][:8, :8])
    return write(name, bytes(5).join(jpeg(frame, exif=with_thumbnail) for frame in frames))


def stacks(kind):
    return stack(f"l.{kind}", LEFTS), stack(f"r.{kind}", RIGHTS)


def shifts_in(folder):
    return [round(float(np.median(read_pfm(path)))) for path in sorted(Path(folder).iterdir())]


@BOTH_KINDS
def test_a_numbered_output_takes_all(kind):
    left, right = stacks(kind)
    assert run(left, right, "-o", "out/%02d.pfm", "-j", 3).stderr == ""
    assert shifts_in("out") == SHIFTS
    for shard in ("0/2", "1/2"):
        run(left, right, "-o", "shards/%02d.pfm", "--shard", shard)
    run("-", right, "-o", "piped/%02d.pfm", input=Path(left).read_bytes())
    assert files_in("shards") == files_in("piped") == files_in("out")
    run(stack(f"both.{kind}", np.dstack([LEFTS, RIGHTS])), "--split", "sbs", "-o", "split/%d.pfm")
    assert shifts_in("split") == SHIFTS
    assert "all frames" in run(left, right, "-o", "%d.pfm", "--grey", "g.png", status=2).stderr


@BOTH_KINDS
def test_otherwise_the_first_is_taken_with_a_warning(kind):
    left, right = stacks(kind)
    Path("100%done").mkdir()
    message = run(left, right, "-o", "100%done/d.pfm").stderr
    assert message.count("only the first") == 2 and "%04d" in message
    message = run(left, save("one.png", RIGHTS[0]), "-o", "one/%d.pfm").stderr
    assert f"{left} holds several images" in message
    assert shifts_in("100%done") == shifts_in("one") == SHIFTS[:1]
    assert "only the first" in run("one.png", "one.png", "--mask", left, "--json").stderr


@BOTH_KINDS
def test_beside_a_folder_pages_pair_up_with_its_files(kind):
    for number, view in enumerate(RIGHTS):
        save(f"right/{number}.png", view)
    assert len(records(stack(f"l.{kind}", LEFTS), "right")) == len(SHIFTS)
    message = run(stack(f"short.{kind}", LEFTS[:3]), "right", "--json", status=1).stderr
    assert "3 and 4 frames" in message


@BOTH_KINDS
def test_a_file_cut_short_loses_only_its_last_pair(kind):
    left, right = stacks(kind)
    write(left, Path(left).read_bytes()[:-1000])
    assert f"{left}, frame 3: " in run(left, right, "-o", "out/%d.pfm", status=1).stderr
    assert shifts_in("out") == SHIFTS[:3]


@needs_tiff
@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("big", [False, True])
def test_either_byte_order_and_bigtiff(order, big):
    write("stack.tif", specimens.tiff_stack(pan(3), order=order, big=big))
    assert [record["global_motion"] for record in records("motion", "stack.tif")] == [[2, -1]] * 2


@needs_tiff
def test_motion_alone_takes_all_pages_but_no_reduced_images():
    pages = [image for frame in pan(4) for image in (frame[::2, ::2], frame)]
    write("stack.tif", specimens.tiff_stack(pages, [1, 2] * 4))
    assert [record["global_motion"] for record in records("motion", "stack.tif")] == [[2, -1]] * 3


@needs_tiff
def test_overviews_and_transparency_masks_are_no_pages():
    for name, view in [("l.tif", LEFTS[0]), ("r.tif", RIGHTS[0])]:
        write(name, specimens.tiff_stack([view, view, view[::2, ::2]], [0, 4, 1]))
    assert run("l.tif", "r.tif", "-o", "out/%d.pfm").stderr == ""
    assert shifts_in("out") == SHIFTS[:1]


@needs_tiff
def test_in_a_list_or_a_folder_a_tiff_is_its_first_page():
    for folder, views in [("l", LEFTS), ("r", RIGHTS)]:
        Path(folder).mkdir()
        stack(f"{folder}/a.tif", views)
    Path("pairs.txt").write_text("l/a.tif r/a.tif\n")
    assert run("l", "r", "-o", "folders/%d.pfm").stderr == ""
    assert run("--list", "pairs.txt", "-o", "list/%d.pfm").stderr == ""
    assert shifts_in("folders") == shifts_in("list") == SHIFTS[:1]


def test_what_follows_the_picture_in_a_jpg_is_no_frame():
    assert run(*stacks("jpg"), "-o", "out/%d.pfm").stderr == ""
    assert shifts_in("out") == SHIFTS[:1]


def test_the_limit_on_images_in_a_file():
    write("long.mjpeg", jpeg(LEFTS[0]) + b"\xff\xd8\xff\xd9" * 1_000_000)
    message = run("long.mjpeg", "long.mjpeg", "-o", "%d.pfm", status=1).stderr
    assert "long.mjpeg: past the limit of 1000000" in message
    run("long.mjpeg", "long.mjpeg", "-o", "first.pfm")
