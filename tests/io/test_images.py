"""Images in, as cameras and editors save them."""

import io
import shutil
import struct
import subprocess
import zlib

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from PIL import Image, ImageOps
from probe import needs_tiff, read, read_all, real_data, refusal, values_of
from specimens import chunk, exif, luma_of, noise, png, pnm, saved, smooth, tiff, tiff_stack


def check_luma(contents, samples, maximum=255):
    luma = values_of("luma", contents)
    assert luma.dtype == ("u1" if maximum < 256 else "u2")
    assert_array_equal(luma, luma_of(samples, maximum))


def distance(a, b):
    return np.abs(np.asarray(a).astype(int) - np.asarray(b))


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize(
    ("channels", "bits"), [(1, 1), (1, 2), (1, 4)] + [(c, b) for c in (1, 2, 3, 4) for b in (8, 16)]
)
def test_png_of_every_type(channels, bits, interlaced):
    samples = noise(channels, 2**bits - 1)
    gamma = chunk(b"gAMA", struct.pack(">I", 45455))
    check_luma(png(samples, bits, interlaced=interlaced, before=gamma), samples, 2**bits - 1)


@pytest.mark.parametrize("bits", [1, 2, 4, 8])
def test_png_palette_with_transparency(bits):
    palette, indices = noise(3, width=2**bits)[0], noise(1, 2**bits - 1)
    contents = png(indices, bits, palette=palette, before=chunk(b"tRNS", b"\0\x80"))
    check_luma(contents, palette[indices[..., 0]])
    assert_array_equal(read("rgb", contents).rgb, palette[indices[..., 0]])


def test_png_with_more_than_its_pixels_in_the_stream():
    samples = noise(1)
    check_luma(png(samples, edit=lambda data: zlib.compress(zlib.decompress(data) + b"1")), samples)


@pytest.mark.parametrize(
    "edit",
    [
        lambda data: data[:-1] + bytes([data[-1] ^ 1]),
        lambda data: zlib.compress(b"\5" + zlib.decompress(data)[1:]),
        lambda data: zlib.compress(zlib.decompress(data)[:-1]),
        lambda data: b"\x88\x1c" + data[2:],
    ],
    ids=["checksum", "filter", "short", "window"],
)
def test_png_damage_within_sound_chunks_is_refused(edit):
    assert "cannot decode this PNG" in refusal("luma", png(noise(3), edit=edit))


@pytest.mark.parametrize("name", [b"1234", b"ab d"])
def test_png_with_a_misnamed_chunk_after_its_pixels_is_refused(name):
    assert "cannot decode this PNG" in refusal("luma", png(noise(3), after=chunk(name, b"")))


def test_png_damage_to_pixels_is_refused_and_to_text_is_not():
    samples = noise(3)
    contents = png(samples, before=chunk(b"tEXt", b"Title\0text"))
    check_luma(contents.replace(b"\0text", b"\0test"), samples)
    for place in (20, len(contents) // 2, len(contents) - 14):
        damaged = contents[:place] + bytes([contents[place] ^ 1]) + contents[place + 1 :]
        assert "cannot decode this PNG" in refusal("luma", damaged)
    assert "cannot decode this PNG" in refusal("luma", png(samples, edit=lambda data: data[:-99]))


@pytest.mark.parametrize("bits", [8, 16])
def test_luma_is_opencvs(bits):
    cv2 = pytest.importorskip("cv2", reason="needs the optional OpenCV")
    samples = noise(3, 2**bits - 1, 300, 200)
    expected = cv2.cvtColor(samples.astype(f"u{bits // 8}"), cv2.COLOR_RGB2GRAY)
    assert_array_equal(values_of("luma", png(samples, bits)), expected)


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("maximum", [1, 100, 255, 256, 4095, 65535])
def test_pnm(maximum, channels, plain):
    samples = noise(channels, maximum)
    check_luma(pnm(samples, maximum, plain=plain), samples, maximum)


@pytest.mark.parametrize("separator", [b" ", b"\r", b"\r\n", b"# 5 5\n"])
@pytest.mark.parametrize("first", [ord("\n"), ord("#"), ord(" ")])
def test_pnm_header_ends_where_it_should(separator, first):
    samples = noise(1)
    samples[0, 0] = first
    check_luma(pnm(samples, separator=separator), samples)


def test_pbm():
    bits = noise(1, 1)
    check_luma(saved(Image.fromarray(bits[..., 0] > 0), "PPM"), bits, 1)
    assert values_of("luma", b"P1\n3 2\n01 1\n# row\n100").tolist() == [[255, 0, 0], [0, 255, 255]]


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"subsampling": 0}])
def test_jpeg_luma_is_the_same_with_colour(options):
    contents = saved(smooth(), "JPEG", quality=95, **options)
    luma, rgb = read("rgb", contents)
    assert_array_equal(luma, values_of("luma", contents))
    assert distance(luma, smooth().convert("L")).max() <= 4
    assert distance(rgb, Image.open(io.BytesIO(contents))).max() <= 3


def test_jpeg_cmyk():
    inks = smooth().convert("CMYK")
    inks.putdata([(*pixel[:3], 60) for pixel in inks.getdata()])
    expected = np.asarray(smooth().convert("L")) * (195 / 255)
    assert distance(values_of("luma", saved(inks, "JPEG", quality=98)), expected).max() <= 3


def test_jpeg_with_harmless_faults():
    contents = saved(smooth(), "JPEG")
    padded = contents.replace(b"\xff\xda", b"\0\0\xff\xda", 1)
    for faulty in (contents[:-2], contents + b"trailer", padded):
        assert_array_equal(values_of("luma", faulty), values_of("luma", contents))


def test_jpeg_with_lost_data_or_endless_scans():
    assert "truncated" in refusal("luma", saved(smooth(), "JPEG")[:-60] + b"\xff\xd9")
    contents = saved(smooth().convert("L"), "JPEG", progressive=True)
    # Without successive approximation, a scan may be repeated with no warning.
    start = contents.index(b"\xff\xda")
    end = contents.index(b"\xff\xc4", start)
    scan = contents[start : start + 9] + b"\0" + contents[start + 10 : end]
    assert "200 scans" in refusal("luma", contents[:start] + 300 * scan + b"\xff\xd9")


@needs_tiff
def test_a_jpeg_strip_with_lost_data():
    contents = saved(smooth().convert("L"), "TIFF", compression="jpeg")
    assert read("luma", contents).values.shape == smooth().size[::-1]
    middle = contents.index(b"\xff\xda") + 40
    damaged = contents[:middle] + b"\xff\xd9" + contents[middle + 2 :]
    assert "premature end" in refusal("luma", damaged)


@needs_tiff
@pytest.mark.parametrize("layout", [{}, {"tiled": True}, {"planar": True, "order": ">"}])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("bits", [4, 8, 10, 12, 16])
def test_tiff(bits, channels, layout):
    samples = noise(channels, 2**bits - 1, 37, 19)
    check_luma(tiff(samples, bits, **layout), samples, 2**bits - 1)


@needs_tiff
@pytest.mark.parametrize("bits", [1, 8, 16])
def test_tiff_where_zero_is_white(bits):
    maximum = 2**bits - 1
    check_luma(tiff(noise(1, maximum), bits, tags={262: 0}), maximum - noise(1, maximum), maximum)


@needs_tiff
@pytest.mark.parametrize(
    ("mode", "compression", "tolerance"),
    [("RGB", "tiff_lzw", 0), ("P", "packbits", 0), ("CMYK", "raw", 0), ("YCbCr", "jpeg", 8)],
)
def test_tiff_compressions_and_colour_spaces(mode, compression, tolerance):
    image = smooth().convert(mode)
    luma = values_of("luma", saved(image, "TIFF", compression=compression))
    assert distance(luma, luma_of(np.asarray(image.convert("RGB")))).max() <= tolerance


def upright(samples, orientation):
    image = Image.fromarray(samples.astype("u1"))
    image.getexif()[274] = orientation
    return np.asarray(ImageOps.exif_transpose(image))


def check_upright(contents, stored, orientation):
    expected = upright(stored, orientation)
    assert_array_equal(read("rgb", contents).rgb, expected)


@pytest.mark.parametrize("orientation", range(10))
def test_orientation(orientation):
    samples = noise(3, width=70)
    check_upright(png(samples, before=chunk(b"eXIf", exif(orientation))), samples, orientation)
    wide = png(samples[..., :1] * 257, 16, after=chunk(b"eXIf", exif(orientation, ">")))
    assert_array_equal(values_of("luma", wide) // 257, upright(samples[..., 0], orientation))

    tags = Image.Exif()
    tags[274] = orientation
    stored, turned = saved(smooth(), "JPEG"), saved(smooth(), "JPEG", exif=tags.tobytes())
    check_upright(turned, read("rgb", stored).rgb, orientation)
    assert_array_equal(values_of("luma", turned), upright(values_of("luma", stored), orientation))


@needs_tiff
@pytest.mark.parametrize("orientation", range(1, 9))
def test_tiff_orientation(orientation):
    samples = noise(3)
    check_upright(tiff(samples, tags={274: orientation}), samples, orientation)
    inks = np.dstack([255 - samples, 0 * samples[..., 0]])
    check_upright(tiff(inks, tags={262: 5, 274: orientation}), samples, orientation)


@pytest.mark.parametrize("bits", [10, 12, 16])
def test_colours_are_as_bright_from_the_low_bits(bits):
    samples = noise(3, 2**bits - 1)
    luma, rgb = read("rgb", png(samples, 16))
    assert_array_equal(luma, luma_of(samples, 65535))
    assert_array_equal(rgb, samples >> (bits - 8))


def test_masks():
    assert values_of("mask", png(np.array([[[0], [1], [255]]]), 16)).tolist() == [[0, 1, 255]]
    assert values_of("mask", png(np.array([[[0], [1], [65535]]]), 16)).tolist() == [[0, 1, 255]]
    labels = np.array([[[0, 0, 0], [0, 0, 1], [255, 255, 255]]])
    assert values_of("mask", png(labels)).tolist() == [[0, 1, 255]]


def test_one_image_serves_files_of_any_kind(tmp_path):
    files = [png(noise(3)), b"junk", pnm(noise(1, 999, 50, 40), 999), png(noise(4, width=3))]
    for index, contents in enumerate(files):
        (tmp_path / f"{index}.jpg").write_bytes(contents)
    first, junk, grey, last = read_all("rgb", sorted(tmp_path.iterdir()))
    assert_array_equal(first.rgb, noise(3))
    assert junk.startswith(f"{tmp_path}/1.jpg: not a PNG")
    assert grey.rgb is None
    assert_array_equal(grey.values, luma_of(noise(1, 999, 50, 40), 999))
    assert_array_equal(last.rgb, noise(4, width=3)[..., :3])


def test_paths_that_are_not_files(tmp_path):
    paths = [tmp_path / "%s", tmp_path, "/dev/stdin"]
    large = noise(3, width=400, height=300)
    missing, folder, piped = read_all("luma", paths, pnm(large))
    assert missing == f"{tmp_path}/%s: cannot open: No such file or directory"
    assert folder == f"{tmp_path}: cannot read: Is a directory"
    assert_array_equal(piped.values, luma_of(large))


def png_that_claims(width, height):
    contents = png(noise(1))
    return (
        contents[:8]
        + chunk(b"IHDR", struct.pack(">II", width, height) + contents[24:29])
        + contents[33:]
    )


def jpeg_that_claims(bits, width, height):
    contents = saved(smooth(), "JPEG")
    at = contents.index(b"\xff\xc0") + 4
    return contents[:at] + struct.pack(">BHH", bits, height, width) + contents[at + 5 :]


REFUSALS = {
    "is empty": b"",
    "a Canon raw image, which bmatch does not read; convert it": b"II*\0\20\0\0\0CR\2\0",
    "a BMP image, which": saved(smooth(), "BMP")[:20],
    "a GIF image, which": saved(smooth(), "GIF")[:20],
    "a Y4M video": b"YUV4MPEG2 W2 H2\n",
    "git lfs pull": b"version https://git-lfs.github.com/spec/v1\n",
    "2000000x1 is past the limit": png_that_claims(2_000_000, 1),
    "20000x20000 is past the limit": png_that_claims(20000, 20000),
    "30000x30000 is past the limit": jpeg_that_claims(8, 30000, 30000),
    "32769x1 is past the limit": b"P5 32769 1 255 ",
    "a 12-bit JPEG": jpeg_that_claims(12, 48, 32),
    "truncated": b"P5 16000 16000 255 0",
    "no pixels": b"P5 0 4 255 ",
    "the width is not a valid number": b"P5 99999999999999999999999 1 255 ",
    "the height is not a valid number": b"P5 1 -1 255 ",
    "the maxval is 0": b"P5 1 1 0 0",
    "exceeds the maxval": b"P2 1 1 9 10\n",
}


@pytest.mark.parametrize("words", REFUSALS)
def test_refusals(words):
    assert words in refusal("luma", REFUSALS[words])


@needs_tiff
@pytest.mark.parametrize("bits", [32, 64])
@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_float_tiff(bits, order, channels):
    samples = noise(channels) / 8 - 5
    samples[2, 3, 0] = np.nan
    luma = samples[..., :3] @ [9798, 19235, 3735] / 32768 if channels > 2 else samples[..., 0]
    for layout in ({}, {"tiled": True}, {"planar": True}):
        values, rgb = read("rgb", tiff(samples, bits, order=order, **layout))
        assert np.array_equal(values, luma.astype("f4"), equal_nan=True) and rgb is None


@needs_tiff
def test_float_tiff_compressed_turned_and_inverted():
    samples = (noise(1) / 7).astype("f4")
    plane = samples[..., 0]
    packed = saved(Image.fromarray(plane), "TIFF", compression="tiff_lzw", tiffinfo={317: 3})
    assert np.array_equal(values_of("luma", packed), plane)
    assert np.array_equal(values_of("luma", tiff(samples, 32, tags={274: 6})), np.rot90(plane, -1))
    assert np.array_equal(values_of("luma", tiff(samples, 32, tags={262: 0})), -plane)


@needs_tiff
@pytest.mark.parametrize("bits", [32, 64])
@pytest.mark.parametrize("declared", ["-9999", "0", "-99.9", "nan", "", "none"])
def test_what_counts_as_no_data(bits, declared):
    row = [-9999, 0, -99.9, 1, np.nan, np.inf, -np.inf, -3.4e38, 9.97e36]
    contents = tiff(np.array(row).reshape(1, -1, 1), bits, tags={42113: declared})
    gaps = [str(value) == declared for value in row[:4]] + [True] * 5
    assert np.isnan(values_of("luma", contents)[0]).tolist() == gaps


@needs_tiff
def test_float_mask():
    contents = tiff(np.array([[[0], [1], [0.01], [np.nan]]]), 32)
    assert values_of("mask", contents).tolist() == [[0, 255, 255, 0]]


@needs_tiff
def test_a_reduced_image_is_read_only_where_there_is_no_other():
    page = noise(1)[..., 0]
    small = page[::2, ::2]
    assert np.array_equal(values_of("luma", tiff_stack([small, page], [1, 0])), page)
    assert np.array_equal(values_of("luma", tiff_stack([page, small], [1, 1])), page)


@needs_tiff
def test_raw_files_are_refused():
    for kind in (0, 1):
        assert "DNG raw" in refusal("luma", tiff(noise(3), tags={254: kind, 50706: b"\1\4\0\0"}))
    assert "raw file" in refusal("luma", tiff(noise(3), tags={254: 1, 330: 8}))


@needs_tiff
def test_tiff_refusals():
    assert "neither unsigned" in refusal("luma", saved(smooth().convert("I"), "TIFF"))
    assert "neither unsigned" in refusal("luma", tiff(noise(1).astype("f2"), 16))
    assert "past the limit" in refusal("luma", tiff(noise(1), tags={256: 40000}))


def pngsuite():
    paths = sorted(real_data("formats/pngsuite").glob("*.png"))
    assert len(paths) == 161
    return zip(paths, read_all("luma", paths), strict=True)


def test_pngsuite_against_pillow():
    """Pillow has its own decoder. Of 16 bits in several channels it keeps only the high byte."""
    for path, (luma, _) in pngsuite():
        image = ImageOps.exif_transpose(Image.open(path))
        if image.mode.startswith("I"):
            assert_array_equal(luma, image, path.name)
            continue
        expected = luma_of(np.asarray(image.convert("RGBA")))
        wide = path.stem.endswith("16")
        assert distance(luma >> 8 if wide else luma, expected).max() <= wide, path.name


def test_pngsuite_at_full_depth_against_opencv():
    cv2 = pytest.importorskip("cv2", reason="needs the optional OpenCV")
    for path, (luma, _) in pngsuite():
        if path.stem.endswith("16"):
            rgb = cv2.imread(str(path), cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH)[..., ::-1]
            assert_array_equal(luma, luma_of(rgb, 65535), path.name)


def real_jpegs():
    paths = sorted(real_data("formats/jpeg").glob("*.jpg"))
    answers = dict(zip(paths, read_all("luma", paths), strict=True))
    assert "12-bit" in answers.pop(paths[0].with_name("turbo-monkey12.jpg"))
    assert answers
    return answers.items()


def test_real_jpegs_against_pillow():
    for path, (luma, _) in real_jpegs():
        image = Image.open(path)
        image.draft("L", None)
        assert distance(luma, image.convert("L")).max() <= 1, path.name


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs the optional ffmpeg")
def test_real_jpegs_against_ffmpeg():
    """FFmpeg has its own decoder, without arithmetic coding or the rarest subsamplings."""
    compared = 0
    for path, (luma, _) in real_jpegs():
        if path.name == "go-video-001.rgb.jpg":  # subsampled RGB, which FFmpeg takes for YCbCr
            continue
        command = ["ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", "gray", "-"]
        run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if run.returncode == 0 and not run.stderr:
            assert distance(luma.ravel(), np.frombuffer(run.stdout, "u1")).mean() < 1, path.name
            compared += 1
    assert compared >= 12
