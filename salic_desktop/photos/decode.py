"""A file to an upright sRGB picture, judged by its content and not its name."""

import contextlib
import hashlib
import io
import threading
from dataclasses import dataclass
from pathlib import Path

import pillow_heif
import rawpy
from PIL import ExifTags, Image

from salic_desktop.errors import SalicError, describe
from salic_desktop.photos import colour
from salic_desktop.photos.capture import Capture
from salic_desktop.photos.embedded import read_embedded
from salic_desktop.photos.metadata import Metadata
from salic_desktop.photos.scan import file_digest, is_raw

MAX_PIXELS = 300_000_000
HUGE_PIXELS = 30_000_000  # pictures that decode to more than this take turns
THUMBNAIL_SIDE, THUMBNAIL_QUALITY = 320, 72
MIN_SHORT_SIDE = 224  # the largest input of any encoder
FORMATS = ["JPEG", "PNG", "TIFF", "WEBP", "AVIF", "HEIF", "GIF", "BMP"]
MANY_FRAMES = "GIF", "PNG", "WEBP", "AVIF", "TIFF"  # a JPEG's or a HEIC's others are only previews and depth
Turn = Image.Transpose
EXIF_TURNS = {
    2: Turn.FLIP_LEFT_RIGHT,
    3: Turn.ROTATE_180,
    4: Turn.FLIP_TOP_BOTTOM,
    5: Turn.TRANSPOSE,
    6: Turn.ROTATE_270,
    7: Turn.TRANSVERSE,
    8: Turn.ROTATE_90,
}
LIBRAW_TO_EXIF = {1: 2, 2: 4, 3: 3, 4: 5, 5: 8, 6: 6, 7: 7}

Image.MAX_IMAGE_PIXELS = None  # MAX_PIXELS takes its place, checked before anything is decoded
pillow_heif.register_heif_opener(depth_images=False, aux_images=False)
_huge_turn = threading.Lock()


class Unreadable(SalicError):
    """The message is the reason shown beside the skipped file."""


@dataclass(frozen=True)
class Decoded:
    picture: Image.Image
    width: int  # of the upright original
    height: int
    metadata: Metadata
    unseen: bytes = b""  # stands for what `picture` leaves out: transparency, and other frames

    @property
    def pixels(self) -> str:
        """A digest that survives a change of metadata."""
        content = f"{self.width, self.height}".encode() + self.picture.tobytes() + self.unseen
        return hashlib.sha256(content).hexdigest()[:32]


def decode(path: Path, side: int = THUMBNAIL_SIDE) -> Decoded:
    """The photo, shrunk towards `side` pixels on its long edge."""
    try:
        return _decode(path, side)
    except Unreadable:
        raise
    except Exception as error:  # each codec has its own ways to fail on a damaged file
        if isinstance(error, OSError) and error.strerror:
            raise Unreadable(f"it cannot be read: {error.strerror}") from error
        raise Unreadable(f"it is truncated or damaged: {describe(error)}") from error


def peek(path: Path) -> tuple[tuple[int, int] | None, Metadata]:
    """The upright size and the metadata, from the header alone. Decoding has the last word on both."""
    with contextlib.suppress(Exception), Image.open(path, formats=FORMATS) as image:
        size = image.size[::-1] if 5 <= _orientation(image, path) <= 8 else image.size
        return None if is_raw(path.name) else size, read_embedded(image)
    return None, Metadata()


def thumbnail(picture: Image.Image) -> bytes:
    small, content = picture.copy(), io.BytesIO()
    small.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE), Image.Resampling.LANCZOS)
    small.save(content, "JPEG", quality=THUMBNAIL_QUALITY, optimize=True)
    return content.getvalue()


def from_thumbnail(content: bytes) -> Image.Image:
    return Image.open(io.BytesIO(content)).convert("RGB")


def _decode(path: Path, side: int) -> Decoded:
    if not path.stat().st_size:
        raise Unreadable("it is empty")
    with contextlib.ExitStack() as opened:
        image = None
        with contextlib.suppress(Image.UnidentifiedImageError):
            image = opened.enter_context(Image.open(path, formats=FORMATS))
        # Many RAW formats are TIFFs whose first picture is a tiny thumbnail.
        if image is None or image.format == "TIFF":
            with contextlib.suppress(rawpy.LibRawFileUnsupportedError, rawpy.LibRawIOError):
                return _decode_raw(path, image, side)
        if image is None:
            raise Unreadable("it is damaged, or not a JPEG, PNG, TIFF, WebP, AVIF, HEIC, GIF, BMP or RAW picture")
        size = image.size
        # Pillow turns a TIFF upright as it loads it, and forgets its metadata's bytes.
        early = read_embedded(image) if image.format == "TIFF" else None
        picture, unseen = _shrunk(image, side)
        orientation, metadata = _orientation(image, path), early or read_embedded(image)
        if image.format in MANY_FRAMES and (frames := getattr(image, "n_frames", 1)) > 1:
            unseen = file_digest(path).encode()
            if colour.is_blank(picture):  # as when it fades in
                image.seek(frames // 2)
                picture = _shrunk(image, side)[0]
        return _upright(picture, size, orientation, metadata, unseen)


def _decode_raw(path: Path, container: Image.Image | None, side: int) -> Decoded:
    with path.open("rb") as file, rawpy.RawPy() as raw:
        raw.open_buffer(file)
        sizes = raw.sizes
        _refuse_if_too_large(sizes.width, sizes.height)
        try:
            data = raw.extract_thumb().data
            preview = Image.open(io.BytesIO(data)) if isinstance(data, bytes) else Image.fromarray(data)
        except (rawpy.LibRawNoThumbnailError, rawpy.LibRawUnsupportedThumbnailError):
            with _huge_turn:
                preview = Image.fromarray(raw.postprocess(half_size=True, use_camera_wb=True, user_flip=0))
        # Some formats keep their EXIF where Pillow does not look.
        taken = raw.other.timestamp.isoformat() if raw.other.timestamp.year > 1970 else None
    metadata = read_embedded(container or preview) + Metadata(capture=Capture(taken))
    picture, size = _shrunk(preview, side)[0], (sizes.width, sizes.height)
    return _upright(picture, size, LIBRAW_TO_EXIF.get(sizes.flip, 1), metadata)


def _refuse_if_too_large(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Unreadable(f"it is over the limit of {MAX_PIXELS // 1_000_000} megapixels")


def _shrunk(image: Image.Image, side: int) -> tuple[Image.Image, bytes]:
    """The picture, and its transparency if it has any."""
    _refuse_if_too_large(*image.size)
    scale = min(1, max(side / max(image.size), MIN_SHORT_SIDE / min(image.size)), 8 * side / max(image.size))
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    # A progressive JPEG needs memory for all its coefficients, however small the draft.
    full_pixels = image.width * image.height
    image.draft(None, size)
    pixels = full_pixels if image.info.get("progressive") else image.width * image.height
    with _huge_turn if pixels > HUGE_PIXELS else contextlib.nullcontext():
        image.load()
        small = colour.resizable(image).resize(size, Image.Resampling.BICUBIC, reducing_gap=2)
    alpha = small.getchannel("A").tobytes() if small.mode in ("RGBA", "LA") else b""
    return colour.to_srgb(small, image.info.get("icc_profile")), alpha if alpha.strip(b"\xff") else b""


def _orientation(image: Image.Image, path: Path) -> int:
    if image.format == "TIFF":
        return 1
    if image.format == "HEIF":
        # libheif applies the container's rotation, which some files leave to EXIF alone.
        with path.open("rb") as file:
            header = file.read(1 << 16)
        return 1 if b"irot" in header or b"imir" in header else image.info.get("original_orientation") or 1
    with contextlib.suppress(Exception):  # damaged EXIF is reported with the tags
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    return 1


def _upright(
    picture: Image.Image, size: tuple[int, int], orientation: int, metadata: Metadata, unseen: bytes = b""
) -> Decoded:
    if orientation in EXIF_TURNS:
        picture = picture.transpose(EXIF_TURNS[orientation])
    width, height = size[::-1] if 5 <= orientation <= 8 else size
    return Decoded(picture, width, height, metadata, unseen)
