"""A JPEG XL file's picture, and its size, turn and metadata, which the decoder gives only with the whole picture."""

import io
import re
from pathlib import Path
from typing import NamedTuple

import brotli
import pillow_jxl
from PIL import Image

from salic_desktop.photos.formats import boxes

BARE, BOXED = b"\xff\x0a", b"\0\0\0\x0cJXL "
HEADER_BYTES = 32
SIDE_BITS = 9, 13, 18, 30
ASPECTS = (1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1)


class Header(NamedTuple):
    width: int
    height: int
    orientation: int  # which the decoder applies


class _Bits:
    def __init__(self, content: bytes) -> None:
        self._left = int.from_bytes(content, "little")

    def take(self, count: int) -> int:
        self._left, taken = divmod(self._left, 1 << count)
        return taken


def header(path: Path) -> Header | None:
    """None for a file of another format. The layout is that of ISO/IEC 18181-1."""
    with path.open("rb") as file:
        start = file.read(HEADER_BYTES)
    if start.startswith(BOXED):
        parts = boxes.contents(path, (b"jxlc", b"jxlp"), HEADER_BYTES)
        start = b"".join(part[4:] if kind == b"jxlp" else part for kind, part in parts)
    if not start.startswith(BARE):
        return None
    bits = _Bits(start[len(BARE) :])
    is_small = bits.take(1)

    def side() -> int:
        return 8 * (bits.take(5) + 1) if is_small else bits.take(SIDE_BITS[bits.take(2)]) + 1

    height, aspect = side(), bits.take(3)
    width = height * ASPECTS[aspect - 1][0] // ASPECTS[aspect - 1][1] if aspect else side()
    has_extras = not bits.take(1) and bits.take(1)
    return Header(width, height, bits.take(3) + 1 if has_extras else 1)


def picture(path: Path) -> Image.Image:
    """From the decoder itself, since its plugin for Pillow fails on Pillow 13.1."""
    was_jpeg, info, content, profile, *_ = pillow_jxl.Decoder()(path.read_bytes())
    if was_jpeg:
        image = Image.open(io.BytesIO(content), formats=["JPEG"]).copy()
    else:
        mode = "F" if info.mode == "F;16" else info.mode  # half floats come in 32 bits
        image = Image.frombytes(mode, (info.width, info.height), content)
    image.info.setdefault("icc_profile", profile)
    return image


def metadata(path: Path) -> tuple[bytes, bytes]:
    """Its XMP and its EXIF. Either may be empty."""
    found = {}
    for kind, content in boxes.contents(path, (b"xml ", b"Exif", b"brob")):
        if kind == b"brob":
            kind, content = content[:4], brotli.Decompressor().process(content[4:], output_buffer_limit=boxes.MAX_BYTES)
        found[kind] = content
    # Writers differ in what they put before the TIFF header.
    exif = re.search(rb"(II\*\0|MM\0\*).*", found.get(b"Exif", b""), re.DOTALL)
    return found.get(b"xml ", b""), exif[0] if exif else b""
