"""Keywords, captions, time and place inside a photo: XMP, IPTC and EXIF."""

import mmap
import re
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path

from PIL import ExifTags, Image, TiffImagePlugin

from salic_desktop.errors import cause_of
from salic_desktop.facts import Cause
from salic_desktop.photos import capture
from salic_desktop.photos.formats import jpeg_xl
from salic_desktop.photos.metadata import Metadata, from_xmp
from salic_desktop.photos.tags import CAPTION, EMBEDDED, Tag
from salic_desktop.photos.text import Text, decode_text, fold, read_text

IPTC_KEYWORDS, IPTC_CAPTIONS = 25, (5, 105, 120)  # the title, the headline and the caption
IPTC_DATE_AND_TIME = 55, 60
IPTC_KEYWORD_BYTES = 64
PHOTOSHOP_IPTC = 0x0404
WINDOWS_CAPTIONS = ExifTags.Base.XPTitle, ExifTags.Base.XPSubject, ExifTags.Base.XPComment
PACKET_START, PACKET_END = b"<x:xmpmeta", b"</x:xmpmeta>"
EXTENSION = b"http://ns.adobe.com/xmp/extension/\0"
MOST_EXTENSION_BYTES = 1_000_000  # a longer one is a phone's depth map
TIFF_STARTS = b"II*\0", b"MM\0*"


class Embedded:
    """A photo's blocks of metadata. Each is read when it is asked for, and may then turn out to be damaged."""

    def __init__(self, path: Path, image: Image.Image | None, search: bool = False) -> None:
        """`image` is the file as Pillow opens it, or its preview. `search` looks through its bytes for XMP as well."""
        self._path, self._image, self._search = path, image, search
        self._info = image.info if image else {}

    @cached_property
    def packets(self) -> list[bytes]:
        if self._image and self._image.format == "PNG" and "xmp" not in self._info:
            self._image.load()  # it may follow the picture
        if self._search and (found := _packets_in(self._path)):
            return found
        packet = self._info.get("xmp") or self._png_profile("xmp") or self._from_jpeg_xl[0]
        packet = packet.encode() if isinstance(packet, str) else bytes(packet)
        return list(filter(None, (packet.strip(b"\0 \n"), self._extension_of(packet))))

    def _extension_of(self, packet: bytes) -> bytes:
        """What does not fit in one JPEG segment. Each part has a digest that the packet names, a size and an offset."""
        segments = (content for _, content in getattr(self._image, "applist", ()) if content.startswith(EXTENSION))
        parts = (content.removeprefix(EXTENSION) for content in segments)
        whole = b"".join(part[40:] for part in sorted(part for part in parts if part[:32] in packet))
        return whole if len(whole) <= MOST_EXTENSION_BYTES else b""

    @cached_property
    def exif(self) -> Image.Exif:
        if content := self._from_jpeg_xl[1]:
            (exif := Image.Exif()).load(content)
            return exif
        return self._image.getexif() if self._image else Image.Exif()

    @cached_property
    def iptc(self) -> dict[int, list[Text]]:
        """By each field's number. Pillow's own reader knows only JPEG and TIFF."""
        fields = defaultdict(list)
        photoshop = self._info.get("photoshop", {}).get(PHOTOSHOP_IPTC, b"")
        for block in photoshop, self._png_profile("iptc"), _tiff_iptc(self._path):
            start = block.find(b"\x1c\x02")
            while start >= 0 and block[start : start + 1] == b"\x1c":
                end = start + 5 + int.from_bytes(block[start + 3 : start + 5])
                if block[start + 1] == 2 and 0 < block[start + 2] < 125:  # the others are binary
                    fields[block[start + 2]].append(read_text(block[start + 5 : end]))
                start = end
        return fields

    @cached_property
    def _from_jpeg_xl(self) -> tuple[bytes, bytes]:
        is_jpeg_xl = self._image is None and jpeg_xl.header(self._path)
        return jpeg_xl.metadata(self._path) if is_jpeg_xl else (b"", b"")

    def _png_profile(self, kind: str) -> bytes:
        """ImageMagick's text chunk: a name, a length, then hexadecimal lines."""
        return bytes.fromhex("".join(self._info.get(f"Raw profile type {kind}", "").split()[2:]))

    def exif_text(self, field: int) -> str:
        value = self.exif.get(field)
        if field in (ExifTags.Base.XPKeywords, ExifTags.Base.XPAuthor, *WINDOWS_CAPTIONS):
            return bytes(value or b"").decode("utf-16-le").strip("\0")
        return decode_text(value.encode("latin-1")).strip("\0 ") if isinstance(value, str) else ""

    def user_comment(self) -> str:
        """Its first eight bytes name its encoding. Cameras fill one that names none with data of their own."""
        comment = self.exif.get_ifd(ExifTags.IFD.Exif).get(ExifTags.Base.UserComment, b"")
        if not isinstance(comment, bytes) or not comment.startswith((b"ASCII", b"UNICODE")):
            return ""
        wide = "utf-16-be" if self.exif.endian == ">" else "utf-16-le"
        return comment[8:].decode(wide if comment.startswith(b"UNICODE") else "utf-8", "replace").strip("\0 ")

    def read(self) -> Metadata:
        """One damaged block hides neither the others nor the picture."""
        found = _guarded("XMP", self._from_xmp)
        in_xmp = [tag.text for tag in found.tags]
        found += Metadata(made=capture.made_in_png(str(self._info.get("Creation Time", ""))))
        return found + _guarded("IPTC", lambda: self._from_iptc(in_xmp)) + _guarded("EXIF", self._from_exif)

    def _from_xmp(self) -> Metadata:
        return sum((_guarded("XMP", partial(from_xmp, packet, EMBEDDED)) for packet in self.packets), Metadata())

    def iptc_keywords(self, in_xmp: list[str]) -> list[str]:
        """Without those that are only a poorer spelling of one in the XMP."""
        texts = [one.text for one in self.iptc[IPTC_KEYWORDS]]
        if len(texts) == 1 and texts[0] not in in_xmp and re.search(r";|,\S", texts[0]):  # but not “Curie, Marie”
            texts = [part.strip() for part in re.split("[,;]", texts[0])]
        return [text for text in texts if not any(_is_spoilt(text, whole) for whole in in_xmp)]

    def _from_iptc(self, in_xmp: list[str]) -> Metadata:
        guesses = sorted({text.guess for text in self.iptc[IPTC_KEYWORDS] if text.guess})
        problems = [Cause.IPTC_GUESSED(encoding=guess) for guess in guesses]
        captions = [Tag(one.text, CAPTION) for field in IPTC_CAPTIONS for one in self.iptc[field]]
        date, time = (self.iptc[field][0].text if self.iptc[field] else "" for field in IPTC_DATE_AND_TIME)
        keywords = [Tag(text, EMBEDDED) for text in self.iptc_keywords(in_xmp)]
        return Metadata(keywords + captions, problems=problems, made=capture.made_in_iptc(date, time))

    def _from_exif(self) -> Metadata:
        tags = [Tag(text, EMBEDDED) for text in self.exif_text(ExifTags.Base.XPKeywords).split(";")]
        # Many cameras sign every photo with their own name.
        camera = set(fold(f"{self.exif.get(ExifTags.Base.Make)} {self.exif.get(ExifTags.Base.Model)}").split())
        captions = map(self.exif_text, (ExifTags.Base.ImageDescription, *WINDOWS_CAPTIONS))
        tags += [Tag(text, CAPTION) for text in captions if not camera.issuperset(fold(text).split())]
        return Metadata(tags, capture.from_exif(self.exif), made=capture.made_in_exif(self.exif))


def _guarded(kind: str, read: Callable[[], Metadata]) -> Metadata:
    try:
        return read()
    except Exception as error:  # Pillow raises many kinds for damaged metadata
        return Metadata(problems=[Cause.EMBEDDED_UNREAD(block=kind, cause=cause_of(error))])


def _is_spoilt(text: str, whole: str) -> bool:
    """IPTC cuts a long keyword short, and has a question mark for each letter that its code page lacks.

    Some tools also encode it twice.
    """
    if text != whole and text in (whole.encode().decode(page, "replace") for page in ("cp1252", "latin-1")):
        return True
    if len(text) < len(whole):
        return len(text.encode()) >= IPTC_KEYWORD_BYTES - 3 and whole.startswith(text)
    pairs = zip(text, whole, strict=False)
    return len(text) == len(whole) and text != whole and all(a == b or (a == "?" and b > "\x7f") for a, b in pairs)


def _packets_in(path: Path) -> list[bytes]:
    """XMP is made to be found in a file whose format is not understood."""
    packets, end = [], 0
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        while (start := content.find(PACKET_START, end)) >= 0 and (end := content.find(PACKET_END, start)) >= 0:
            packets.append(content[start : end + len(PACKET_END)])
    return packets


def _tiff_iptc(path: Path) -> bytes:
    """Also of a RAW file that Pillow cannot open."""
    with path.open("rb") as file:
        if not (head := file.read(8)).startswith(TIFF_STARTS):
            return b""
        directory = TiffImagePlugin.ImageFileDirectory_v2(head)
        file.seek(directory.next or 0)
        directory.load(file)
    # Photoshop declares the block as integers, so the decoded tag is not the stored bytes.
    return directory._tagdata.get(TiffImagePlugin.IPTC_NAA_CHUNK, b"")
