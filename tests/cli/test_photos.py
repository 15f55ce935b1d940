"""3D photos: MPO and JPS, alone or by the folder."""

from pathlib import Path

import numpy as np
import pytest
from helpers import files_in, load, noise, noise_pair, read_pfm, records, run, save, terraces
from image_files import jpeg, specimens, write
from PIL import Image

mpo, PRIMARY, STEREO_VIEW = specimens.mpo, specimens.PRIMARY, specimens.STEREO_VIEW
THUMBNAIL, UNDEFINED = specimens.THUMBNAIL, specimens.UNDEFINED
LEFT, RIGHT = noise_pair(48, 96, 5)
RIG = ["--focal", 100, "--baseline", 0.1]
VIEWS = [*RIG, "--rectified-left", "l.png", "--rectified-right", "r.png"]


def photo(shift=5):
    return mpo([jpeg(view) for view in noise_pair(48, 96, shift)])


def disparity(*arguments, **options):
    assert run(*arguments, "-o", "d.pfm", **options).stderr == ""
    return read_pfm("d.pfm")


def shift_in(values):
    return round(float(np.median(values)))


def assert_views_are_pillows(name, frames=(0, 1)):
    run(name, *VIEWS)
    with Image.open(name) as image:
        for frame, view in zip(frames, ["l.png", "r.png"]):
            image.seek(frame)
            assert np.array_equal(load(view), np.array(image))


@pytest.mark.parametrize("name", ["photo.mpo", "PHOTO.MPO", "photo.jpg", "photo"])
@pytest.mark.parametrize("order", "<>")
def test_an_mpo_equals_its_two_jpegs(name, order):
    views = [jpeg(np.dstack([view, view // 2, 255 - view])) for view in (LEFT, RIGHT)]
    expected = disparity(write("a.jpg", views[0]), write("b.jpg", views[1]))
    assert shift_in(expected) == 5
    assert np.array_equal(disparity(write(name, mpo(views, order=order))), expected)
    assert np.array_equal(disparity("-", input=Path(name).read_bytes()), expected)
    assert_views_are_pillows(name)


def test_an_mpo_that_pillow_wrote():
    left, right = map(Image.fromarray, (LEFT, RIGHT))
    left.save("photo.mpo", save_all=True, append_images=[right])
    assert_views_are_pillows("photo.mpo")
    assert shift_in(disparity("photo.mpo")) == 5


def test_near_is_white_in_both_formats():
    left, right = terraces([2, 9])
    write("p.mpo", mpo([jpeg(left), jpeg(right)]))
    write("p.JPS", jpeg(np.hstack([right, left])))
    for name in ("p.mpo", "p.JPS"):
        assert run(name, "--grey", "depth.png").stderr == ""
        assert np.median(load("depth.png")[:32]) < 40 < 215 < np.median(load("depth.png")[32:])


def test_split_and_swap_mean_what_they_meant():
    write("p.jps", jpeg(np.hstack([RIGHT, LEFT])))
    assert np.array_equal(disparity("p.jps", "--split", "sbs", "--swap"), disparity("p.jps"))
    for arguments in (["p.jps", "--split", "sbs"], ["p.jps", "--swap"]):
        assert shift_in(disparity(*arguments, "-q")) == -5
    assert shift_in(disparity(write("p.mpo", photo()), "--swap", "-q", *RIG)) == -5
    assert disparity("p.mpo", "--split", "sbs", "-q").shape == (48, 48)
    assert shift_in(disparity("p.mpo", write("right.jpg", jpeg(RIGHT)))) == 5


@pytest.mark.parametrize(("split", "axis"), [("sbs", 1), ("tb", 0)])
def test_an_odd_middle_line_is_dropped(split, axis):
    views = [np.dstack([view, view // 2, view // 3]) for view in (LEFT, RIGHT)]
    line = np.full_like(views[0].take([0], axis), 255)
    save("odd.png", np.concatenate([views[0], line, views[1]], axis))
    run("odd.png", "--split", split, *VIEWS)
    assert np.array_equal(load("l.png"), views[0]) and np.array_equal(load("r.png"), views[1])
    save("line.png", line)
    assert "too small" in run("line.png", "--split", split, "--json", status=1).stderr


@pytest.mark.parametrize("second_tag", [None, 1])
@pytest.mark.parametrize(("orientation", "turns"), [(3, 2), (6, 1), (8, -1)])
def test_the_first_views_orientation_turns_both(orientation, turns, second_tag):
    views = jpeg(np.rot90(LEFT, turns), orientation), jpeg(np.rot90(RIGHT, turns), second_tag)
    (record,) = records(write("p.mpo", mpo(views)), "-o", "d.pfm")
    assert shift_in(read_pfm("d.pfm")) == 5
    assert record["warning_codes"] == ([] if orientation == 3 else ["photo"])
    write("p.jps", jpeg(np.rot90(np.hstack([RIGHT, LEFT]), turns), orientation))
    assert shift_in(disparity("p.jps")) == 5


def test_thumbnails_are_passed_over_and_further_views_get_a_warning():
    images = [jpeg(LEFT), jpeg(LEFT[::2, ::2]), jpeg(RIGHT), jpeg(noise(48, 96))]
    types = [STEREO_VIEW, THUMBNAIL, STEREO_VIEW, STEREO_VIEW]
    assert shift_in(disparity(write("two.mpo", mpo(images[:3], types[:3])))) == 5
    (record,) = records(write("three.mpo", mpo(images, types)))
    assert record["warning_codes"] == ["photo"] and "3 views" in record["warnings"][0]
    assert_views_are_pillows("three.mpo", (0, 2))


@pytest.mark.parametrize("extension", [".jpg", ""])
@pytest.mark.parametrize("kind", [THUMBNAIL, UNDEFINED])
def test_a_phones_jpeg_stays_one_image(kind, extension):
    names = [
        write(name + extension, mpo([jpeg(view), jpeg(255 - view)], [PRIMARY, kind]))
        for name, view in [("a", LEFT), ("b", RIGHT)]
    ]
    assert "needs a second view" in run(names[0], "--json", status=2).stderr
    assert run(*names, "-o", "out/%d.pfm").stderr == ""
    assert list(files_in("out")) == ["0.pfm"] and shift_in(read_pfm("out/0.pfm")) == 5


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        (b"", "empty"),
        (photo()[:-500], "truncated"),
        (photo()[: len(photo()) // 2], "truncated"),
        (photo().replace(bytes(6) + b"\xff\xd8", bytes(9) + b"\xff\xd8"), "index"),
        (jpeg(LEFT), "no second view"),
        (mpo([jpeg(LEFT), jpeg(LEFT[::2])], [PRIMARY, THUMBNAIL]), "no second view"),
        (mpo([jpeg(LEFT), jpeg(LEFT[::2])], [PRIMARY, UNDEFINED]), "96x48 and 96x24"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_mpo_is_named_with_the_cause(contents, words):
    message = run(write("p.mpo", contents), "-o", "d.pfm", status=1).stderr
    assert message.startswith("bmatch: p.mpo: ") and words in message


def test_a_cameras_card():
    for number in (1, 2):
        write(f"card/DSCF{number}.MPO", photo(number))
        write(f"card/DSCF{number}.JPG", jpeg(LEFT))
    write("card/DSCF3.jps", jpeg(np.hstack([RIGHT, LEFT])))
    write("card/DSCF4.jpg", photo(7))
    assert run("card", "-o", "out/{name}.pfm").stderr == ""
    shifts = {name: shift_in(read_pfm(f"out/{name}")) for name in files_in("out")}
    assert shifts == {"DSCF1.pfm": 1, "DSCF2.pfm": 2, "DSCF3.pfm": 5, "DSCF4.pfm": 7}
    write("card/DSCF0.JPG", jpeg(LEFT))
    write("card/DSCF1.MPO", photo()[:-500])
    message = run("card", "-o", "again/{name}.pfm", status=1).stderr
    assert "1 image, such as card/DSCF0.JPG" in message and "DSCF1.MPO: " in message
    assert len(files_in("again")) == 3


def test_a_pattern_keeps_its_numbers_and_plain_images_alone_are_refused():
    for number in (3, 7):
        write(f"p{number}.mpo", photo())
        write(f"plain/{number}.jpg", jpeg(LEFT))
    assert [record["frame"] for record in records("p%d.mpo")] == [3, 7]
    assert "needs a second view" in run("plain", "--json", status=2).stderr


def test_a_missing_lone_operand_is_a_misuse_unless_it_names_a_photo():
    assert "cannot open" in run("missing.png", "-o", "d.png", status=2).stderr
    assert "cannot open" in run("missing.mpo", "-o", "d.png", status=1).stderr
