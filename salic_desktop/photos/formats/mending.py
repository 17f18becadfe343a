"""Second tries at files that viewers show and Pillow refuses."""

import io
import re
from pathlib import Path

from PIL import Image

END_OF_JPEG = b"\xff\xd9"
MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
FILLER = 128  # the grey that stands for data that a JPEG lacks
MOST_LOST = 0.1  # of its height
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
PNG_PICTURE_CHUNKS = b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"IEND"


def mended(path: Path) -> Image.Image | None:
    with path.open("rb") as file:
        start = file.read(len(PNG_SIGNATURE))
    if start.startswith(b"\xff\xd8"):
        return _ended_jpeg(path.read_bytes())
    return _bare_png(path.read_bytes()) if start == PNG_SIGNATURE else None


def _ended_jpeg(content: bytes) -> Image.Image:
    """Phones end a panorama without its end marker, and often put data of their own there."""
    header = Image.open(source := io.BytesIO(content), formats=["JPEG"])
    end = None if header.info.get("progressive") else MARKER.search(content, source.tell())
    return Image.open(io.BytesIO(content[: end.start() if end else None] + END_OF_JPEG), formats=["JPEG"])


def _bare_png(content: bytes) -> Image.Image:
    """Without the chunks of metadata, one of which may be damaged or past all reason."""
    kept, start = [PNG_SIGNATURE], len(PNG_SIGNATURE)
    while start < len(content):
        end = start + 12 + int.from_bytes(content[start : start + 4])
        if content[start + 4 : start + 8] in PNG_PICTURE_CHUNKS:
            kept.append(content[start:end])
        start = end
    return Image.open(io.BytesIO(b"".join(kept)), formats=["PNG"])


def lacks_much(picture: Image.Image) -> bool:
    foot = picture.crop((0, int(picture.height * (1 - MOST_LOST)), picture.width, picture.height))
    return foot.convert("L").getextrema() == (FILLER, FILLER)
