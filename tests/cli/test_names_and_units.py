"""Names and numbers that mean something else than they seem to."""

import random
from decimal import Decimal
from pathlib import Path

import pytest
from helpers import noise, records, run, save, save_pair


def save_frames(folder, stems):
    for stem in stems:
        save(f"{folder}/{stem}.png", noise(4, 4))


def order_of(*folders, key="a"):
    return [Path(record[key]).stem for record in records("motion", *folders)]


@pytest.mark.parametrize(
    "stems",
    [
        ["999999999.25", "999999999.5", "1305031102", "1305031102.05", "1305031102.5"],
        ["1305031102.85", "1305031102.9", "1305031102.95", "1305031103.0"],
        ["cam0_1305031102850.25_raw", "cam0_1305031102850.5_raw"],
        ["take1.9", "take1.10", "take2.1"],
        ["20240131.9", "20240131.10", "20240131120000.9", "20240131120000.10"],
    ],
)
def test_only_a_unix_time_has_a_fraction(stems):
    save_frames("in", stems)
    assert order_of("in", "in") == stems


def test_the_order_is_the_same_whatever_else_the_folder_holds():
    rng = random.Random(1)
    times = {f"{1305031102 + rng.randrange(2)}.{rng.randrange(2000)}1" for _ in range(60)}
    parts = ["1305031102", "0", "5", "50", "85", ".", ".", "_", "a"]
    others = {"1305031102" + "".join(rng.choices(parts, k=4)) + "x" for _ in range(120)}
    stems = sorted(times | others)
    save_frames("all", stems)
    whole = order_of("all", "all")
    assert [stem for stem in whole if stem in times] == sorted(times, key=Decimal)
    for folder in "abc":
        some = rng.sample(stems, 40)
        save_frames(folder, some)
        assert order_of(folder, folder) == [stem for stem in whole if stem in some]


@pytest.mark.parametrize(("left", "right"), [("{}", "{}0"), ("l_{}", "r_{}0"), ("{}_l", "{}_r")])
def test_two_folders_pair_up_by_time(left, right):
    times = ["1305031102.05", "1305031102.45", "1305031102.5", "1305031102.55"]
    save_frames("a", map(left.format, times))
    save_frames("b", map(right.format, times))
    assert run("motion", "a", "b", "--json").stderr == ""
    assert order_of("a", "b", key="b") == list(map(right.format, times))
    Path(f"b/{right.format(times[1])}.png").unlink()
    message = run("motion", "a", "b", "--json", status=1).stderr
    assert f"{left.format(times[1])}.png has no partner" in message


def test_a_percent_sign_that_reads_as_a_number_gets_a_note():
    pair = save_pair()
    message = run(*pair, "-o", "50%done.png").stderr
    assert "%%" in message and "500one.png" in message and Path("500one.png").exists()
    Path("9%dark").mkdir()
    for name in ["50%%done.png", "50%.png", "%d.png", "%04dleft.png", "9%dark/d.png"]:
        assert run(*pair, "-o", name).stderr == ""
    assert Path("50%done.png").exists()
    Path("list").write_text("left.png right.png\n")
    assert run("--list", "list", "-o", "%dleft.png").stderr == ""


def test_a_focal_length_in_millimetres_gets_one_warning():
    for name in "01":
        save_pair(width=640, names=(f"l/{name}.png", f"r/{name}.png"))
    batch = ["l", "r", "--baseline=0.1", "--depth=%d.pfm"]
    for focal in ["--focal=3.6", "--focal=50"]:
        assert run(*batch, focal).stderr.count("--focal is in pixels") == 1
        assert [line["warning_codes"] for line in records(*batch, focal)] == [["calibration"]] * 2
    assert run(*batch, "--focal=160").stderr == ""
