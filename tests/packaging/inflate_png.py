"""Replaces each PNG named by its other chunks and then its inflated pixel data."""

import struct
import sys
import zlib
from pathlib import Path

for path in map(Path, sys.argv[1:]):
    contents, at, others, pixels = path.read_bytes(), 8, b"", b""
    while at < len(contents):
        size, kind = struct.unpack_from(">I4s", contents, at)
        if kind == b"IDAT":
            pixels += contents[at + 8 : at + 8 + size]
        else:
            others += contents[at : at + 12 + size]
        at += 12 + size
    path.write_bytes(others + zlib.decompress(pixels))
