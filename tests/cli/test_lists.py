"""--list files, as people and their programs save them."""

import os
from pathlib import Path

import numpy as np
import pytest
from helpers import files_in, mutate, noise, noise_pair, records, run, save

NAMES = ["a.png", "b.png", "c d.png", "é,f.png"]
PLAIN = "a.png\tb.png\nc d.png\té,f.png\n"


def pairs_in(content, names=NAMES):
    for name in names:
        save(f"data/{name}", noise(4, 4))
    Path("data/list").write_bytes(content.encode() if isinstance(content, str) else content)
    lines = records("motion", "--list", "data/list")
    return [os.path.relpath(line[key], "data") for line in lines for key in "ab"]


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.rstrip(),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\t", ";"),
        PLAIN.replace("\t", " ; "),
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        PLAIN.encode("utf-16-le"),
        ("\ufeff" + PLAIN).encode("utf-16-be"),
        PLAIN.encode("utf-16-be"),
        PLAIN.encode("utf-16") + b"\n",
        b"".join(line.encode("utf-16") for line in PLAIN.splitlines(keepends=True)),
        ("# half a pair: \ud83d\n" + PLAIN).encode("utf-16", "surrogatepass"),
        pytest.param(("# 猫😀\n" * 3000 + PLAIN).encode("utf-16"), id="long UTF-16"),
        "Caméra 2\n# été\n".encode("cp1252") + PLAIN.encode(),
        b"left;right;note\na.png;b.png;\xe9t\xe9\n" + "c d.png;é,f.png\n".encode(),
        'a.png,b.png\nc d.png,"é,f.png"\n',
        '"a.png","b.png",""\n"c d.png", "é,f.png",\n,,\n',
        "  a.png    b.png  \n'c d.png' é,f.png\n",
        "a.png b.png\nc\\ d.png\té,f.png\n",
        "a.png b.png\n“c d.png” “é,f.png”\n",
        "# pairs\n\na.png b.png # first\n#a.png a.png\n \nc d.png;é,f.png  # second\n",
        "first\tsecond\n" + PLAIN,
        "sep=;\nOur left and right cameras, day 2\n\nLeft;Right\n" + PLAIN.replace("\t", ";"),
        ',right,note,left\n0,b.png,x,a.png\n1,"é,f.png",y,c d.png\n',
        'left,right,note\na.png,b.png,"blurred,\nb.png,a.png"\nc d.png,"é,f.png",\n',
        'note;left;right\r\n"a ""b""\r\n\r\n# c";a.png;b.png\r\n"\n";c d.png;é,f.png\r\n',
        '"right\nimage","left\nimage"\nb.png,a.png\n"é,f.png",c d.png\n',
        'left,right,note\na.png,b.png,"open\nc d.png,"é,f.png",5"\n',
        '# say "cheese\na.png b.png # or "this\nc d.png;é,f.png # 5"\n',
        "right.path,left.path\nb.png,a.png\né,f.png;c d.png\n",
        "brightness,imgRight,leftover,LEFTIMAGE\n1,b.png,2,a.png\n3;é,f.png;4;c d.png\n",
        "v1.0 3.5mm\n12/03/2024 1/2\n" + PLAIN,
        ".\\a.png\t.\\b.png\nc d.png\té,f.png\n",
    ],
)
def test_every_form_gives_the_same_pairs(content):
    assert pairs_in(content) == NAMES


def test_odd_names_stay_as_they_are():
    names = ['say "hi".png', "take #2.png", "it's 5%d.png", "back\\slash😀.png"]
    content = '"say ""hi"".png",take #2.png\nit\'s 5%d.png,back\\slash😀.png\n'
    assert pairs_in(content.encode("utf-16"), names) == names


@pytest.mark.parametrize("line", ["é.png b.png", "b.png é.png", ".\\a.png b.png é.flo"])
def test_a_name_in_windows_1252_gets_a_message(line):
    pairs_in(PLAIN, [*NAMES, "é.png"])
    Path("data/list").write_text(f"a.png b.png\n{line}\n", "cp1252")
    message = run("motion", "--list", "data/list", "-o", "out/%d.flo", status=1).stderr
    assert "data/list: line 2" in message and "save the list as UTF-8" in message
    assert not Path("out").exists()


def test_a_name_that_is_not_utf8_may_be_a_files_own():
    content = b"\xe9.png .\\\xe9.png \xe9.flo\n"
    assert pairs_in(content, [os.fsdecode(b"\xe9.png")]) == ["\ufffd.png"] * 2
    assert os.path.exists(b"data/\xe9.flo")


@pytest.mark.parametrize(
    "stem",
    [
        b"\x80",
        b"\xc0\xaf",
        b"\xe2\x82",
        b"\xed\xa0\x80",
        b"\xf4\x90\x80\x80",
        b"\xf8\x88\x80\x80\x80",
    ],
)
def test_each_byte_of_a_malformed_character_is_replaced_in_json(stem):
    name = "é".encode() + stem + "\U0010ffff.png".encode()
    expected = "é" + "\ufffd" * len(stem) + "\U0010ffff.png"
    assert pairs_in(name + b" " + name, [os.fsdecode(name)]) == [expected] * 2


def test_a_heading_may_name_a_folder():
    names = ["left/0.png", "right/0.png"]
    assert pairs_in("left right\nleft/0.png right/0.png\n", names) == names


def test_a_list_from_a_pipe_is_relative_to_the_working_folder():
    save("a.png", noise(4, 4))
    content = f"a.png\t{Path('a.png').resolve()}\n".encode()
    for name in ["-", "/dev/stdin"]:
        assert len(records("motion", "--list", name, input=content)) == 1


def test_the_third_field_takes_the_place_of_the_first_output():
    pairs_in(PLAIN)
    Path("data/list").write_text("a.png,b.png,out/%d{name}.csv\nb.png,a.png\n")
    run("motion", "--list", "data/list", "-o", "out/%d.flo", "-o", "out/%d.npy")
    assert list(files_in("data/out")) == ["%d{name}.csv"]
    assert sorted(files_in("out")) == ["0.npy", "1.flo", "1.npy"]
    assert "line 2 names no output" in run("motion", "--list", "data/list", status=2).stderr


@pytest.mark.parametrize(
    ("heading", "written"),
    [(word, True) for word in ["", "Output", "flow", "out_file", "outfile", "FlowOutput2"]]
    + [(word, False) for word in ["truth", "flow_gt", "GTFlow", "expected output", "overflow"]]
    + [(word, False) for word in ["pedestrians", "layout", "cutout", "route", "display"]],
)
def test_a_header_says_whether_the_third_column_is_the_output(heading, written):
    assert pairs_in(f"left,right,{heading}\na.png,b.png,x.flo\n") == NAMES[:2]
    assert Path("data/x.flo").exists() == written


@pytest.mark.parametrize(
    "header",
    ["a,b,truth", "left,right,left_truth", "left,right,disparity", "a,b,flow", "left,right,depth"],
)
def test_ground_truth_is_never_replaced(header):
    pairs_in(PLAIN)
    Path("data/gt.flo").write_text("mine")
    Path("data/list").write_text(f"{header}\na.png,b.png,gt.flo\n")
    run("motion", "--list", "data/list", "-o", "out/%d.flo")
    assert list(files_in("out")) == ["0.flo"]
    assert "'output'" in run("motion", "--list", "data/list", status=2).stderr
    assert Path("data/gt.flo").read_text() == "mine"


def test_ground_truth_is_not_replaced_by_way_of_a_new_folder():
    pairs_in(PLAIN)
    Path("data/gt.flo").write_text("mine")
    Path("data/list").write_text("a,b,flow\na.png,b.png,new/../gt.flo\n")
    assert "'output'" in run("motion", "--list", "data/list", status=2).stderr
    run("motion", "--list", "data/list", "--skip-existing")
    assert Path("data/gt.flo").read_text() == "mine"


def test_a_row_without_an_output_is_still_matched_for_its_json():
    assert pairs_in(PLAIN.replace("b.png", "b.png\tx.flo")) == NAMES


def test_a_doubtful_column_may_have_blanks():
    pairs_in(PLAIN)
    Path("data/list").write_text("a,b,flow\na.png,b.png,x.flo\nb.png,a.png,\n")
    run("motion", "--list", "data/list", "--preview", "out/%d.png")
    assert Path("data/x.flo").exists()


def test_the_output_may_come_first_and_exist():
    for _ in range(2):
        assert pairs_in("output left right\no.png a.png b.png\n") == NAMES[:2]
    assert Path("data/o.png").exists()


@pytest.mark.parametrize(
    ("content", "written"),
    [
        ("a,b,output,note\na.png,b.png,x.flo,dark\n", True),
        ("a,b,note,result\na.png,b.png,dark,x.flo\n", True),
        ("Output,a,b\nx.flo,a.png,b.png\n", True),
        ("a,b,truth,note\na.png,b.png,x.flo,\n", False),
        ("Day 2, rain, rig A, run 3\na.png,b.png,x.flo\n", True),
        ("Output of Monday\na.png,b.png\n", False),
    ],
)
def test_inputs_without_a_known_heading_come_first(content, written):
    assert pairs_in(content) == NAMES[:2]
    assert Path("data/x.flo").exists() == written


def test_a_list_is_not_taken_for_a_video():
    Path("pairs.txt").write_text(PLAIN * 500)
    assert "--list" in run("motion", "pairs.txt", "-o", "v.csv", status=1).stderr


def test_with_split_a_line_names_one_image():
    save("both.png", np.hstack(noise_pair(32, 64, 4)))
    Path("list").write_text("both.png d.npy\n")
    run("--list", "list", "--split", "sbs")
    assert round(np.median(np.load("d.npy"))) == 4


@pytest.mark.parametrize(
    ("content", "status", "words"),
    [
        ("", 1, "names no images"),
        ("left,right\n", 1, "names no images"),
        ("a.png b.png\n\na.png\n", 1, "line 3"),
        ('left,right,note\r\na.png,b.png,"1\r\n2\n3"\r\na.png\r\n', 1, "line 5"),
        ('left,right,note\na.png,b.png,"' + "x\n" * 9000 + '"\n', 1, "line 2 is longer"),
        ("a.png b.png c.flo d.flo\n", 1, "line 1"),
        ("a.png b.png\n" + "x" * 20000, 1, "line 2 is longer"),
        ("PK\3\4\0\0", 1, "not a text file"),
        ("lost.png gone.png\na.png b.png\n", 1, "1 of 2 pairs failed"),
        ("a.png b.png x.flo\nb.png a.png ./x.flo\n", 2, "collide"),
        ("a.png b.png b.png\n", 2, "also the input"),
        ("a.png b.png x.txt\n", 2, "x.txt"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_list_gets_a_message(content, status, words):
    pairs_in(PLAIN)
    Path("data/list").write_text(content)
    assert words in run("motion", "--list", "data/list", "--json", status=status).stderr


@pytest.mark.parametrize("top", ["", "Day 2\nleft,right\n"])
@pytest.mark.parametrize(
    "row", ["a.pgn b.pgn", "a.pgn,b.png", "left.pn;right.pn", "left/0 right/0", "c d.pngg\tb.jgp"]
)
def test_a_mistyped_first_row_is_no_title(top, row):
    pairs_in(PLAIN, [*NAMES, "left/0.png", "right/0.png"])
    Path("data/list").write_text(f"{top}{row}\na.png b.png\n")
    message = run("motion", "--list", "data/list", "-o", "out/%d.flo", status=1).stderr
    assert f"data/list: line {3 if top else 1}: data/{row[:4]}" in message
    assert list(files_in("out")) == ["1.flo"]


def test_a_mistyped_first_row_of_split_images_is_no_title():
    save("both.png", np.hstack(noise_pair(32, 64, 4)))
    Path("list").write_text("pairs.csv\nboth.pgn\nboth.png\n")
    message = run("--list", "list", "--split", "sbs", "--json", status=1).stderr
    assert "list: line 2: both.pgn" in message and "1 of 2 pairs failed" in message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_mutations(encoding):
    rows = 'Right;Left;Output\r\n# 😀\r\n\r\n"é;""a"".png";x\\b.png;c.pfm\r\nd.png\te.jpg\n'
    rows += '"f\r\n""g.png",h.pgn # "i\n'
    mutate("list", rows.encode(encoding, "replace"))
