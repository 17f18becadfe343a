"""Keywords and captions inside a photo: XMP, IPTC and EXIF."""

from collections.abc import Iterator

from PIL import ExifTags, Image, TiffImagePlugin

from salic_desktop.errors import describe
from salic_desktop.photos import xmp
from salic_desktop.photos.tags import CAPTION, EMBEDDED, Tag
from salic_desktop.photos.text import decode_text

IPTC_SOURCES = {b"\x02\x19": EMBEDDED, b"\x02\x78": CAPTION}
PHOTOSHOP_IPTC = 0x0404


def embedded_tags(image: Image.Image) -> tuple[list[Tag], list[str]]:
    """The tags, and what could not be read: one damaged block hides neither the others nor the picture."""
    tags: list[Tag] = []
    problems = []
    for kind, read in ("XMP", _xmp_tags), ("IPTC", _iptc_tags), ("EXIF", _exif_tags):
        try:
            tags += read(image)
        except Exception as error:  # Pillow raises many kinds for damaged metadata
            problems.append(f"its embedded {kind} was not read: {describe(error)}")
    return tags, problems


def _xmp_tags(image: Image.Image) -> list[Tag]:
    packet = image.info.get("xmp") or _png_profile(image, "xmp")
    packet = packet.encode() if isinstance(packet, str) else bytes(packet)
    return xmp.read_tags(packet.strip(b"\0 \n"), EMBEDDED) if packet else []


def _iptc_tags(image: Image.Image) -> Iterator[Tag]:
    """Pillow's own IPTC reader knows only JPEG and TIFF; PNG holds the same records."""
    blocks = [image.info.get("photoshop", {}).get(PHOTOSHOP_IPTC, b""), _png_profile(image, "iptc")]
    if isinstance(image, TiffImagePlugin.TiffImageFile):
        # Photoshop declares the block as integers, so the decoded tag is not the stored bytes.
        blocks.append(image.tag_v2._tagdata.get(TiffImagePlugin.IPTC_NAA_CHUNK, b""))
    for block in blocks:
        start = block.find(b"\x1c\x02")
        while start >= 0 and block[start : start + 1] == b"\x1c":
            end = start + 5 + int.from_bytes(block[start + 3 : start + 5])
            if source := IPTC_SOURCES.get(block[start + 1 : start + 3]):
                yield Tag(decode_text(block[start + 5 : end]), source)
            start = end


def _png_profile(image: Image.Image, kind: str) -> bytes:
    """ImageMagick's text chunk: a name, a length, then hexadecimal lines."""
    return bytes.fromhex("".join(image.info.get(f"Raw profile type {kind}", "").split()[2:]))


def _exif_tags(image: Image.Image) -> Iterator[Tag]:
    exif = image.getexif()
    for text in bytes(exif.get(ExifTags.Base.XPKeywords, b"")).decode("utf-16-le").split(";"):
        yield Tag(text, EMBEDDED)
    if isinstance(caption := exif.get(ExifTags.Base.ImageDescription), str):
        yield Tag(decode_text(caption.encode("latin-1")), CAPTION)
