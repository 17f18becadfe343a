"""Opening a picture file by its content, and what can be told without decoding it."""

import contextlib
import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pillow_heif
import rawpy
from PIL import ExifTags, Image, PngImagePlugin

from salic_desktop.errors import SalicError
from salic_desktop.facts import Cause
from salic_desktop.photos.capture import Capture
from salic_desktop.photos.embedded import Embedded
from salic_desktop.photos.formats import boxes, jpeg_xl, mending
from salic_desktop.photos.metadata import Metadata

MAX_PIXELS = 300_000_000
FORMATS = ["JPEG", "PNG", "TIFF", "WEBP", "AVIF", "HEIF", "GIF", "BMP", "JPEG2000", "PSD", "PPM", "QOI", "PCX", "TGA"]
XMP_UNSEEN_BY_PILLOW = "GIF", "JPEG2000", "PSD"
LIBRAW_TO_EXIF = {1: 2, 2: 4, 3: 3, 4: 5, 5: 8, 6: 6, 7: 7}
# LibRaw has no preview, or one in a format that rawpy lacks, such as a CR3's H.265.
NO_PREVIEW = rawpy.LibRawNoThumbnailError, rawpy.LibRawUnsupportedThumbnailError, NotImplementedError

Image.MAX_IMAGE_PIXELS = None  # MAX_PIXELS takes its place, checked before anything is decoded
PngImagePlugin.MAX_TEXT_CHUNK = boxes.MAX_BYTES  # Photoshop's history alone can pass Pillow's 1 MB
pillow_heif.register_heif_opener(depth_images=False, aux_images=False)


class Unreadable(SalicError):
    """Its fact is the reason shown beside the skipped file."""


@dataclass(frozen=True)
class Opened:
    path: Path
    image: Image.Image | None  # None where it has yet to be developed from `raw`, or decoded as JPEG XL
    embedded: Embedded
    size: tuple[int, int]  # as its decoder gives it
    orientation: int = 1  # the turn that is still to be made, as EXIF numbers them
    turned: int = 1  # the one that its decoder makes
    raw: rawpy.RawPy | None = None
    is_mended: bool = False

    def metadata(self) -> Metadata:
        found = self.embedded.read()
        if self.raw and self.raw.other.timestamp.year > 1970:  # some formats keep their EXIF where Pillow does not look
            found += Metadata(capture=Capture(self.raw.other.timestamp.isoformat()))
        if self.is_mended and self.image and self.image.format == "PNG":
            found += Metadata(problems=[Cause.METADATA_DAMAGED()])
        return found


@contextlib.contextmanager
def opened(path: Path, mend: bool = False) -> Iterator[Opened]:
    if not path.stat().st_size:
        raise Unreadable(Cause.EMPTY())
    with contextlib.ExitStack() as stack:
        if header := jpeg_xl.header(path):
            found = _jpeg_xl(path, header)
        else:
            image = None
            with contextlib.suppress(Image.UnidentifiedImageError):
                image = stack.enter_context((mend and mending.mended(path)) or Image.open(path, formats=FORMATS))
            # Many RAW formats are TIFFs whose first picture is a tiny thumbnail.
            raw = _raw(path, image, stack) if image is None or image.format == "TIFF" else None
            found = raw or _ordinary(path, image, mend)
        yield found


def _refuse_if_too_large(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Unreadable(Cause.TOO_MANY_PIXELS(most=MAX_PIXELS // 1_000_000))


def _exif_orientation(embedded: Embedded) -> int:
    with contextlib.suppress(Exception):  # damaged EXIF is reported with the tags
        return int(embedded.exif.get(ExifTags.Base.Orientation, 1))
    return 1


def _ordinary(path: Path, image: Image.Image | None, is_mended: bool) -> Opened:
    if image is None:
        raise Unreadable(Cause.UNKNOWN_FORMAT())
    _refuse_if_too_large(*image.size)
    embedded = Embedded(path, image, search=image.format in XMP_UNSEEN_BY_PILLOW)
    orientation = image.info.get("original_orientation") or _exif_orientation(embedded)
    is_turned = image.format == "TIFF"
    if image.format == "HEIF":  # libheif applies the container's rotation, which some files leave to EXIF alone
        is_turned = any(b"irot" in index or b"imir" in index for _, index in boxes.contents(path, [b"meta"]))
    to_turn, turned = (1, orientation) if is_turned else (orientation, 1)
    return Opened(path, image, embedded, image.size, to_turn, turned, is_mended=is_mended)


def _jpeg_xl(path: Path, header: jpeg_xl.Header) -> Opened:
    _refuse_if_too_large(header.width, header.height)
    embedded, size = Embedded(path, None), (header.width, header.height)
    # One that was packed from a JPEG is decoded as that JPEG, which is not turned.
    if header.orientation == 1 or any(boxes.contents(path, [b"jbrd"], 1)):
        return Opened(path, None, embedded, size, _exif_orientation(embedded))
    return Opened(path, None, embedded, size[::-1] if header.orientation >= 5 else size, turned=header.orientation)


def _raw(path: Path, container: Image.Image | None, stack: contextlib.ExitStack) -> Opened | None:
    raw, preview = stack.enter_context(rawpy.RawPy()), None
    try:
        with path.open("rb") as file:
            raw.open_buffer(file)
    except (rawpy.LibRawFileUnsupportedError, rawpy.LibRawIOError):
        return None
    sizes = raw.sizes
    if container and container.mode != "RGB" and sorted(container.size) == sorted((sizes.raw_width, sizes.raw_height)):
        return None  # LibRaw takes a 16-bit grey scan for a sensor's mosaic, and would wash it out
    _refuse_if_too_large(sizes.width, sizes.height)
    with contextlib.suppress(*NO_PREVIEW, Image.UnidentifiedImageError):
        data = raw.extract_thumb().data
        preview = Image.open(io.BytesIO(data)) if isinstance(data, bytes) else Image.fromarray(data)
    embedded = Embedded(path, container or preview, search=not (container and container.info.get("xmp")))
    return Opened(path, preview, embedded, (sizes.width, sizes.height), LIBRAW_TO_EXIF.get(sizes.flip, 1), raw=raw)
