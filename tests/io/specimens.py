"""Image files, built from their specifications or by Pillow, and the luma that they should give."""

import io
import struct
import zlib

import numpy as np
from PIL import Image

# x, y of the first pixel, then the steps.
ADAM7 = [(0, 0, 8, 8), (4, 0, 8, 8), (0, 4, 4, 8), (2, 0, 4, 4), (0, 2, 2, 4), (1, 0, 2, 2)]
ADAM7 += [(0, 1, 1, 2)]


def noise(channels, maximum=255, width=21, height=13):
    return np.random.default_rng(7).integers(0, maximum + 1, (height, width, channels))


def smooth(width=48, height=32):
    """Colours that survive JPEG."""
    y, x = np.mgrid[:height, :width]
    waves = [np.sin(x / 5 + y / 9), np.cos(x / 7 - y / 4), np.sin(x / 11 + 1) * np.cos(y / 6)]
    return Image.fromarray((128 + 100 * np.dstack(waves)).astype("u1"))


def luma_of(samples, maximum=255):
    white = 255 if maximum < 256 else 65535
    full = (np.atleast_3d(samples).astype("i8") * white + maximum // 2) // maximum
    if full.shape[2] < 3:
        return full[..., 0]
    return (full[..., :3] @ [9798, 19235, 3735] + 16384) >> 15


def packed_rows(samples, bits, order=">"):
    rows = samples.reshape(len(samples), -1)
    if samples.dtype.kind == "f":
        return [row.astype(f"{order}f{bits // 8}").tobytes() for row in rows]
    if bits == 16:
        return [row.astype(order + "u2").tobytes() for row in rows]
    digits = rows[..., None] >> np.arange(bits - 1, -1, -1) & 1
    return [np.packbits(row.ravel().astype("u1")).tobytes() for row in digits]


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(samples, bits=8, *, palette=None, interlaced=False, before=b"", after=b"", edit=bytes):
    """`edit` may change the compressed stream."""
    height, width, channels = samples.shape
    colour_type = {1: 0, 2: 4, 3: 2, 4: 6}[channels] if palette is None else 3
    passes = [samples[y::dy, x::dx] for x, y, dx, dy in ADAM7] if interlaced else [samples]
    rows = [b"\0" + row for part in passes if part.size for row in packed_rows(part, bits)]
    stream = edit(zlib.compress(b"".join(rows)))
    header = struct.pack(">IIBBBBB", width, height, bits, colour_type, 0, 0, interlaced)
    colours = b"" if palette is None else chunk(b"PLTE", palette.astype("u1").tobytes())
    pixels = chunk(b"IDAT", stream[:9]) + chunk(b"IDAT", stream[9:])
    body = chunk(b"IHDR", header) + colours + before + pixels + after + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + body


def pnm(samples, maximum=255, *, plain=False, separator=b"\n"):
    height, width, channels = samples.shape
    magic = b"P%d" % ((2 if channels == 1 else 3) + (0 if plain else 3))
    header = separator.join([magic, b"%d %d" % (width, height), b"%d" % maximum, b""])
    if plain:
        return header + b" ".join(b"%d" % value for value in samples.ravel()) + b"\n"
    return header + b"".join(packed_rows(samples, 8 if maximum < 256 else 16))


def tiff_directory(tags, order, start):
    """A value is text, bytes or LONGs; long ones follow the directory."""
    entries, lists = b"", b""
    for tag, value in sorted(tags.items()):
        if isinstance(value, str | bytes):
            kind, values = (2, value.encode() + b"\0") if isinstance(value, str) else (1, value)
            count = len(values)
        else:
            kind, values = 4, np.atleast_1d(value).astype(order + "u4").tobytes()
            count = len(values) // 4
        if len(values) > 4:
            place = start + 2 + 12 * len(tags) + 4 + len(lists)
            lists, values = lists + values, struct.pack(order + "I", place)
        entries += struct.pack(order + "HHI", tag, kind, count) + values.ljust(4, b"\0")
    return struct.pack(order + "H", len(tags)) + entries + bytes(4) + lists


def tiff_file(data, tags, order="<"):
    data += bytes(len(data) % 2)
    header = (b"II" if order == "<" else b"MM") + struct.pack(order + "HI", 42, 8 + len(data))
    return header + data + tiff_directory(tags, order, 8 + len(data))


def tiff(samples, bits=8, *, order="<", tiled=False, planar=False, tags=None):
    height, width, channels = samples.shape
    rows, columns = (16, 16) if tiled else (5, width)
    if tiled:
        samples = np.pad(samples, [(0, -height % 16), (0, -width % 16), (0, 0)])
    blocks = [
        b"".join(packed_rows(plane[y : y + rows, x : x + columns], bits, order))
        for plane in (np.dsplit(samples, channels) if planar else [samples])
        for y in range(0, height, rows)
        for x in range(0, width, columns)
    ]
    sizes = [len(block) for block in blocks]
    places = 8 + np.cumsum([0, *sizes[:-1]])
    layout = {322: columns, 323: rows, 324: places, 325: sizes}
    if not tiled:
        layout = {278: rows, 273: places, 279: sizes}
    basics = {256: width, 257: height, 258: [bits] * channels, 262: 2 if channels >= 3 else 1}
    basics |= {277: channels, 284: 2 if planar else 1}
    if samples.dtype.kind == "f":
        basics[339] = [3] * channels
    return tiff_file(b"".join(blocks), basics | layout | (tags or {}), order)


def tiff_stack(pages, types=None, *, order="<", big=False):
    """Grey pages of bytes or float32, with these values of NewSubfileType."""
    offset, count, entry = ("Q", "Q", "HHQI4x") if big else ("I", "H", "HHII")
    contents = b"II" if order == "<" else b"MM"
    contents += struct.pack(order + "3H", 43, 8, 0) if big else struct.pack(order + "H", 42)
    parts, size = [contents], len(contents)
    for page, kind in zip(pages, types or [0] * len(pages), strict=True):
        (height, width), floats = page.shape, page.dtype.kind == "f"
        data = page.astype(order + "f4" if floats else "u1").tobytes()
        start, padded = size + struct.calcsize(order + offset), data + bytes(len(data) % 2)
        tags = {254: kind, 256: width, 257: height, 258: 32 if floats else 8, 262: 1}
        tags |= {273: start, 279: len(data), 339: 3 if floats else 1}
        part = struct.pack(order + offset, start + len(padded)) + padded
        part += struct.pack(order + count, len(tags))
        part += b"".join(struct.pack(order + entry, tag, 4, 1, tags[tag]) for tag in tags)
        parts.append(part)
        size += len(part)
    return b"".join(parts) + struct.pack(order + offset, 0)


STEREO_VIEW, PRIMARY, THUMBNAIL, UNDEFINED = 0x020002, 0x030000, 0x010001, 0


def mpo(jpegs, types=None, order="<"):
    """The index goes right after the first JPEG's start marker. Images have padding between."""
    types = types or [STEREO_VIEW] * len(jpegs)
    header_at, index_at, padding = 10, 8 + 2 + 3 * 12 + 4, bytes(6)
    length = 2 + 4 + index_at + 16 * len(jpegs)
    sizes = [len(jpegs[0]) + 2 + length, *map(len, jpegs[1:])]
    index = b""
    for i, kind in enumerate(types):
        offset = i and sum(sizes[:i]) + i * len(padding) - header_at
        representative = 0 if i else 1 << 29
        index += struct.pack(order + "III4x", kind | representative, sizes[i], offset)
    directory = struct.pack(order + "HIHHHI4s", 42, 8, 3, 0xB000, 7, 4, b"0100")
    directory += struct.pack(order + "HHII", 0xB001, 4, 1, len(jpegs))
    directory += struct.pack(order + "HHII4x", 0xB002, 7, len(index), index_at)
    segment = b"\xff\xe2" + struct.pack(">H", length) + b"MPF\0"
    segment += (b"II" if order == "<" else b"MM") + directory + index
    return padding.join([jpegs[0][:2] + segment + jpegs[0][2:], *jpegs[1:]])


def exif(orientation, order="<"):
    return tiff_file(b"", {270: 0, 274: orientation}, order)


def saved(image, file_format, **options):
    stream = io.BytesIO()
    image.save(stream, file_format, **options)
    return stream.getvalue()


def npy(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


def pfm(array, order="<", scale=1.0):
    header = (b"Pf" if array.ndim == 2 else b"PF", *array.shape[1::-1])
    sign = -1 if order == "<" else 1
    return b"%s\n%d %d\n%g\n" % (*header, sign * scale) + array[::-1].astype(order + "f4").tobytes()


def flo(array):
    return b"PIEH" + struct.pack("<ii", *array.shape[1::-1]) + array.astype("<f4").tobytes()
