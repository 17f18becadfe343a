"""Keywords, captions, time and place inside a photo: XMP, IPTC and EXIF."""

from collections.abc import Iterator

from PIL import ExifTags, Image, TiffImagePlugin

from salic_desktop.errors import describe
from salic_desktop.photos import capture
from salic_desktop.photos.metadata import Metadata, from_xmp
from salic_desktop.photos.tags import CAPTION, EMBEDDED, Tag
from salic_desktop.photos.text import decode_text, read_text

IPTC_SOURCES = {b"\x02\x19": EMBEDDED, b"\x02\x78": CAPTION}
PHOTOSHOP_IPTC = 0x0404


def read_embedded(image: Image.Image) -> Metadata:
    """One damaged block hides neither the others nor the picture."""
    found = Metadata()
    for kind, read in ("XMP", _xmp), ("IPTC", _iptc), ("EXIF", _exif):
        try:
            found += read(image)
        except Exception as error:  # Pillow raises many kinds for damaged metadata
            found += Metadata(problems=[f"its embedded {kind} was not read: {describe(error)}"])
    return found


def _xmp(image: Image.Image) -> Metadata:
    packet = image.info.get("xmp") or _png_profile(image, "xmp")
    packet = packet.encode() if isinstance(packet, str) else bytes(packet)
    return from_xmp(packet.strip(b"\0 \n"), EMBEDDED) if packet else Metadata()


def _iptc(image: Image.Image) -> Metadata:
    texts = [(read_text(content), source) for content, source in _iptc_records(image)]
    guesses = sorted({text.guess for text, source in texts if text.guess and source == EMBEDDED})
    problems = [f"its IPTC keywords name no encoding, and were read as {guess}" for guess in guesses]
    return Metadata([Tag(text.text, source) for text, source in texts], problems=problems)


def _iptc_records(image: Image.Image) -> Iterator[tuple[bytes, str]]:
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
                yield block[start + 5 : end], source
            start = end


def _png_profile(image: Image.Image, kind: str) -> bytes:
    """ImageMagick's text chunk: a name, a length, then hexadecimal lines."""
    return bytes.fromhex("".join(image.info.get(f"Raw profile type {kind}", "").split()[2:]))


def _exif(image: Image.Image) -> Metadata:
    exif = image.getexif()
    keywords = bytes(exif.get(ExifTags.Base.XPKeywords, b"")).decode("utf-16-le").split(";")
    tags = [Tag(text, EMBEDDED) for text in keywords]
    if isinstance(caption := exif.get(ExifTags.Base.ImageDescription), str):
        tags.append(Tag(decode_text(caption.encode("latin-1")), CAPTION))
    return Metadata(tags, capture.from_exif(exif))
