"""What lies past a stated limit is refused with little memory and little work."""

import os
import resource
import struct
import zlib
from pathlib import Path

import pytest
from helpers import EMULATED, files_in, noise, only_if, run, save, save_pair
from PIL import Image

MEMORY_CAP, CPU_SECONDS_CAP = 200 << 20, 10
# A sanitizer or an emulator reserves far more addresses for itself.
CAN_CAP_MEMORY = "-fsanitize" not in os.environ["TEST_CC"] and not EMULATED


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS_CAP, CPU_SECONDS_CAP))
    if CAN_CAP_MEMORY:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))


def refusal(line, status=1):
    return run(*line.split(), status=status, preexec_fn=cap).stderr


def png_that_claims(width, height):
    contents = Path(save("small.png", noise(4, 4))).read_bytes()
    header = b"IHDR" + struct.pack(">II", width, height) + contents[24:29]
    return contents[:12] + header + struct.pack(">I", zlib.crc32(header)) + contents[33:]


def jpeg_that_claims(width, height):
    contents = Path(save("small.jpg", noise(4, 4))).read_bytes()
    at = contents.index(b"\xff\xc0") + 5
    return contents[:at] + struct.pack(">HH", height, width) + contents[at + 4 :]


def npy_that_claims(width, height):
    header = b"{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d), }\n" % (height, width)
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header


CLAIMS = {
    "png": ("big big -o d.png", png_that_claims),
    "jpeg": ("big big -o d.png", jpeg_that_claims),
    "pgm": ("big big -o d.png", lambda *size: b"P5 %d %d 255\n\0" % size),
    "y4m": ("--split sbs big -o %d.png", lambda *size: b"YUV4MPEG2 W%d H%d\nFRAME\n\0" % size),
    "pfm": ("eval big big", lambda *size: b"Pf\n%d %d\n-1\n\0" % size),
    "npy": ("eval big big", npy_that_claims),
    "flo": ("eval big big", lambda *size: b"PIEH" + struct.pack("<ii", *size)),
}


@pytest.mark.parametrize("size", [(32769, 1), (1, 32769), (16385, 16384)])
@pytest.mark.parametrize("kind", CLAIMS)
def test_too_many_pixels(kind, size):
    line, claim = CLAIMS[kind]
    Path("big").write_bytes(claim(*size))
    message = refusal(line)
    assert message.startswith("bmatch: big: ") and "limit" in message


@pytest.mark.parametrize("kind", CLAIMS)
def test_a_small_file_that_claims_the_most_pixels(kind):
    line, claim = CLAIMS[kind]
    Path("big").write_bytes(claim(16384, 16384))
    assert refusal(line).startswith("bmatch: big: ")


@pytest.mark.parametrize(
    ("options", "limit"),
    [
        ("--range 0:16384", "16384"),
        ("--range 32760:32768", "32767"),
        ("--window 257", "255"),
        ("motion --radius 1025", "1024"),
        ("motion --block 65", "64"),
    ],
)
def test_options_past_their_limits(options, limit):
    save_pair()
    assert limit in refusal(f"{options} left.png right.png -o out.npy", status=2)


@pytest.mark.parametrize(
    ("line", "start", "words"),
    [
        ("--list long -o %d.png", b"a.png ", "16384"),
        ("motion long -o v.csv", b"YUV4MPEG2 X", "limit of 1048576 bytes"),
        ("--split sbs long -o %d.png", b"YUV4MPEG2 W2 H2\nFRAME X", "limit of 1048576 bytes"),
        ("left.png right.png --calib long --depth z.png", b"cam0=[", "long: "),
    ],
)
def test_a_line_of_megabytes(line, start, words):
    save_pair()
    Path("long").write_bytes(start + b"1" * (16 << 20))
    assert words in refusal(line)


def test_a_jpeg_of_endless_scans():
    Image.new("L", (512, 512)).save("flat.jpg", progressive=True)
    contents = Path("flat.jpg").read_bytes()
    start = contents.index(b"\xff\xda")
    # The first scan, at full precision, may come again and again.
    scan = contents[start : start + 9] + b"\0"
    scan += contents[start + 10 : contents.index(b"\xff\xc4", start)]
    Path("big").write_bytes(contents[:start] + 20000 * scan + b"\xff\xd9")
    assert "big: past the limit of 200 scans" in refusal("big big -o d.png")


@only_if(CAN_CAP_MEMORY)
def test_more_threads_than_memory_has_stacks_for():
    views = save_pair(height=200, width=300)
    run(*views, "-o", "free/d.pfm")
    run(*views, "-o", "capped/d.pfm", "-j64", preexec_fn=cap)
    assert files_in("capped") == files_in("free")
