"""Calibration files as people edit them read the same, and faulty ones are named."""

import gzip
import io
import pickle
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import rigs
from helpers import BUILD_DIR, mutate, run
from rig_runs import figures_of, inputs, refusal_of, shoot, skip_unless_readable

RECTIFIED, RAW = rigs.rectified_rig(), rigs.raw_rig()


@pytest.fixture(autouse=True)
def pictures(in_scratch_folder):
    shoot(RECTIFIED)


def files_of(form):
    return form(RAW if form in rigs.RAW_FORMS else RECTIFIED)


def edited(texts, pattern, replacement):
    """Edits the last file in which the pattern occurs."""
    index = max(i for i, text in enumerate(texts) if re.search(pattern, text))
    return [re.sub(pattern, replacement, t) if i == index else t for i, t in enumerate(texts)]


def keys_reversed(text):
    return "".join(reversed(re.findall(r"^[^% ].*\n(?: .*\n)*", text, re.MULTILINE)))


ENCODINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "big-endian utf-16": lambda text: text.encode("utf-16-be"),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "  \n\n").rstrip()).encode(),
    "typeset signs": lambda text: re.sub(r" -(?=\d)", "\u00a0\u2212", text).encode(),
    "8-bit signs": lambda text: re.sub(r" -(?=\d)", "\u00a0\u2013", text).encode("cp1252"),
}
EDITS = {
    "comments": lambda text: ("# f\xfcr 5\xb0\n" + text.replace("\n", " # 1 2\n")).encode(
        "latin-1"
    ),
    "spaces": lambda text: re.sub(r"(=|: |,)", r" \1  ", text).encode(),
    "upper case": lambda text: text.upper().replace("!!OPENCV-MATRIX", "").encode(),
    "lower case": lambda text: text.lower().encode(),
    "key order": lambda text: keys_reversed(text).encode(),
    "a tab": lambda text: text.replace("\n  rows", "\n\trows").replace(" 0 ", "\t0\t").encode(),
    "fenced": lambda text: f"```yaml\n{text}```\n".encode(),
}


@pytest.mark.parametrize(
    "form",
    [*rigs.TEXT_FORMS[:3], rigs.opencv_two_files, rigs.opencv_xml, rigs.ros, rigs.euroc],
)
def test_edited_files_read_the_same(form):
    texts = files_of(form)
    expected = figures_of(texts)
    for name, encode in (ENCODINGS | ({} if form is rigs.opencv_xml else EDITS)).items():
        assert figures_of(texts, encode=encode) == expected, name


@pytest.mark.parametrize(
    ("matrix", "distortion"),
    [
        ("K1 K2", "D1 D2"),
        ("K0 K1", "D0 D1"),
        ("mtxL mtxR", "distL distR"),
        ("camera_matrix_left camera_matrix_right", "dist_coeffs_left dist_coeffs_right"),
        ("LEFT.K RIGHT.K", "LEFT.D RIGHT.D"),
    ],
)
def test_opencv_names(matrix, distortion):
    keys = rigs.intrinsics(RAW, matrix.split(), distortion.split()) | rigs.extrinsics(RAW)
    assert figures_of([rigs.storage(keys)]) == figures_of(rigs.opencv_yaml(RAW))


def test_a_rotation_vector():
    vector = np.array([0.02, -0.04, 0.03])
    figures = [
        figures_of([rigs.storage(rigs.intrinsics(RAW) | rigs.extrinsics(RAW) | {"R": rotation})])
        for rotation in (vector, rigs.rotation(vector))
    ]
    assert figures[0] == figures[1]


def test_an_empty_list_is_no_distortion():
    texts = [text.replace("[0, 0, 0, 0, 0]", "[]") for text in rigs.ros(RECTIFIED)]
    assert figures_of(texts) == figures_of(rigs.ros(RECTIFIED))


def test_four_coefficients_of_no_stated_model_get_a_warning():
    texts = rigs.opencv_yaml(rigs.raw_rig("equidistant"))
    assert "fisheye" not in run(*inputs(texts), "-o", "map.npy").stderr
    assert (
        "fisheye" in run(*inputs(edited(texts, "distortion_model.*", "")), "-o", "map.npy").stderr
    )


FAULTS = [
    (rigs.middlebury, "baseline=.*\n", "", "baseline is missing"),
    (rigs.middlebury, "cam0=.*\n", "", "cam0 is missing"),
    (rigs.middlebury, "height=.*\n", "", "height is missing"),
    (rigs.middlebury, "baseline=200", "baseline=NaN", 'line 4: baseline holds "NaN"'),
    (rigs.middlebury, "baseline=200", "baseline=200,5", "baseline .* not a comma"),
    (rigs.middlebury, "baseline=200", "baseline=0", "baseline gives a baseline of zero"),
    (rigs.middlebury, "baseline=200", "baseline=-200", "baseline gives a negative .* sign"),
    (rigs.middlebury, "baseline=200", "baseline=0.2", "--calib-unit"),
    (rigs.middlebury, "ndisp=2", "baseline=210", "baseline has another value in line 4"),
    (rigs.middlebury, r"cam0=\[400", "cam0=[0", "cam0 has a focal length of 0"),
    (rigs.kitti_raw, "P_rect_03.*\n", "", "P_rect_03 is missing"),
    (rigs.kitti_odometry, "P2: 400 ", "P2: ", "P2 has 11 numbers, but needs 12"),
    (rigs.kitti_odometry, "P3: 400 ", "P3: inf ", 'P3 holds "inf"'),
    (rigs.opencv_yaml, r"\nT:", "\nX:", "T is missing"),
    (rigs.opencv_yaml, r"\nD2:", "\nX:", r"\(D2\) is missing"),
    (rigs.opencv_yaml, r"\[251,", "[.Nan,", 'M1 holds ".Nan"'),
    (rigs.opencv_yaml, r"\[251, .*", "[251, 0, 0, 0, 250, 0, 157, 62, 1]", "M1 .* transposed"),
    (rigs.opencv_yaml, r"\[0\.99", "[0.5", "R does not hold a rotation"),
    (rigs.opencv_yaml, r"\[-0\.19.*", "[0.2, 0, 0]", "T gives a negative baseline"),
    (rigs.opencv_yaml, r"\[-0\.19.*", "[0, -0.2, 0]", "T puts one camera above"),
    (rigs.opencv_yaml, r"\[-0\.19.*", "[-0.2, 0", "not valid YAML at T"),
    (rigs.opencv_two_files, r"\[-0\.19.*", "[0, 0, 0]", "T gives a baseline of zero"),
    (rigs.opencv_two_files, r"\[-0\.19.*", "[-200, 0, 0]", "T gives .* 200, but P2 gives 0.2"),
    (rigs.opencv_xml, "cameraMatrix2", "other", r"\(cameraMatrix2\) is missing"),
    (rigs.opencv_xml, "</R>", "", "not valid XML"),
    (rigs.base64_yaml, "(T: .*\n.*\n.*\n).*", r"\1      MWQ*", "T holds base64 that is damaged"),
    (rigs.base64_xml, ".{4}\n</data></T>", "</data></T>", "T holds base64 that is damaged"),
    (rigs.base64_json, r'\$MWQ.*"\n.*\n}', f'${rigs.in_base64([1], "s")}"}}}}', "T .* d, f or i"),
    (rigs.base64_json, r'\$MWQ.*"\n.*\n}', f'${rigs.in_base64([np.nan])}"}}}}', "T .* not finite"),
    (rigs.base64_json, r'\$MWQ.*"\n.*\n}', f'${rigs.in_base64([1] * 999)}"}}}}', "T has 160 num"),
    (rigs.ros, "projection_matrix", "other", "projection_matrix is missing"),
    (rigs.ros, "camera_matrix", "other", "camera_matrix is missing"),
    (rigs.ros, "-46,", "0,", "projection_matrix gives a baseline of zero"),
    (rigs.ros, "plumb_bob", "double_sphere", 'distortion_model is "double_sphere"'),
    (rigs.ros, "image_width: 320", "image_width: 640", "320x120 .* 640x120"),
    (rigs.kalibr, "  camera_model", "\t\tcamera_model", "indent with spaces, not tabs"),
    (rigs.euroc, "T_BS", "other", "T_BS is missing"),
    (rigs.euroc, "intrinsics.*", "", "intrinsics is missing"),
    (rigs.euroc, "pinhole", "omni", 'camera_model is "omni"'),
]


@pytest.mark.parametrize(("form", "pattern", "replacement", "message"), FAULTS)
def test_a_fault_is_named(form, pattern, replacement, message):
    texts = files_of(form)
    faulty = edited(texts, pattern, replacement)
    index = next(i for i, text in enumerate(texts) if text != faulty[i])
    assert re.search(f"calib{index}: .*{message}", refusal_of(faulty))


@pytest.mark.parametrize("form", [rigs.ros, rigs.euroc, rigs.opencv_two_files])
def test_one_file_of_two(form):
    for text in form(RAW):
        assert re.search("calib0: .*give --calib for", refusal_of([text]))


def test_files_that_are_no_calibration():
    assert "calib0: the file is empty" in refusal_of(["\n"])
    assert "calib0: no calibration found" in refusal_of(["name: value\n"])
    assert "left.png: not a text file" in refusal_of([], "--calib", "left.png")
    assert "different kinds" in refusal_of(rigs.middlebury(RECTIFIED) + rigs.opencv_yaml(RAW))


def saved_by(save):
    stream = io.BytesIO()
    save(stream, RAW.rotation)
    return stream.getvalue()


ZED = "[LEFT_CAM_HD]\nfx=700\np1=0\np2=0\n\n[RIGHT_CAM_HD]\nfx=701\n\n[STEREO]\nBaseline=120\n"
OST = "# oST version 5.0 parameters\n\n[image]\n\nwidth\n320\n\n[narrow_stereo/left]\n"
FOREIGN = {
    "ZED .conf.*--focal": ZED.encode(),
    "ZED": ZED.replace("\n", "\r\n").encode("utf-16"),
    "ost.txt.*left.yaml": OST.encode(),
    r"\.npz.*as JSON": saved_by(np.savez),
    r"\.npy.*as JSON": saved_by(np.save),
    "pickle.*as JSON": pickle.dumps({"R": [1]}),
    "gzip.*unpack": gzip.compress(b"%YAML:1.0\n", mtime=0),
    "MATLAB.*stereoParametersToOpenCV": b"MATLAB 5.0 MAT-file, Platform: GLNXA64\0",
    "ROS bag.*rostopic echo": b"#ROSBAG V2.0\n\0",
    "CSV.*rostopic echo -n1": b"%time,field.header.seq,field.K0\n1,2,3\n",
    "Kalibr's report.*camchain": b"Calibration results \n====\ncam0 (/left):\n type: <class>\n",
    "ORB-SLAM.*--baseline": b"%YAML:1.0\nCamera.fx: 400\nCamera.bf: 80\n",
    "DepthAI.*cm": b'{"cameraData": [[1, {"intrinsicMatrix": [1, 0, 0]}]]}',
    "Git LFS.*git lfs pull": b"version https://git-lfs.github.com/spec/v1\n",
}


@pytest.mark.parametrize("message", FOREIGN)
def test_a_format_that_is_not_read_is_named(message):
    Path("foreign").write_bytes(FOREIGN[message])
    assert re.search(f"foreign: this is .*{message}", refusal_of([], "--calib=foreign"))


def test_naming_another_format_does_not_make_a_file_one():
    (text,) = rigs.opencv_yaml(RAW)
    assert figures_of([text + 'source: "[LEFT_CAM_HD]"\n']) == figures_of([text])
    assert "not valid YAML" in refusal_of(["# from [LEFT_CAM_HD]\nname: [\n"])


def make_comma_locales():
    """In both byte orders, as the program may be another machine's. Needs no locale's sources."""
    if not shutil.which("localedef"):
        pytest.skip("needs the optional localedef")
    codes = "".join(f"<U{code:04X}> \\x{code:02x}\n" for code in range(128))
    Path("charmap").write_text(f"<code_set_name> ASCII\nCHARMAP\n{codes}END CHARMAP\n")
    numeric = 'decimal_point ","\nthousands_sep "."\ngrouping 3'
    Path("source").write_text(f"LC_NUMERIC\n{numeric}\nEND LC_NUMERIC\n")
    for order in ("little", "big"):
        # Its status complains of the other categories.
        options = ["-c", "--quiet", f"--{order}-endian", "-f", "./charmap", "-i", "./source"]
        subprocess.run(["localedef", *options, f"./{order}"], check=False)
    return "little", "big"


@pytest.mark.parametrize("form", [rigs.middlebury, rigs.opencv_yaml, rigs.opencv_xml])
def test_a_locale_with_a_decimal_comma(form):
    (text,) = files_of(form)
    skip_unless_readable(text)
    probe, locales = BUILD_DIR / "tests/unit/rig-in-locale", make_comma_locales()
    run(text, *locales, program=probe, env={"LOCPATH": str(Path.cwd())})


@pytest.mark.parametrize(
    "form",
    [
        *(rigs.middlebury, rigs.kitti_odometry, *rigs.RAW_FORMS[1::2]),
        *(rigs.base64_yaml, rigs.base64_xml, rigs.base64_json),
    ],
)
def test_mutations(form):
    mutate("calibration", "\f".join(files_of(form)).encode())


def test_mutations_of_a_crop_under_a_parent_key():
    texts = rigs.ros_echo(RAW, [(8, 4, 32, 12)] * 2, (2, 2))
    texts = [rigs.under("info", text.split("---")[0]) for text in texts]
    mutate("calibration", "\f".join(texts).encode())
