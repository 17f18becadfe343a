"""A file to an upright sRGB picture, judged by its content and not its name."""

import contextlib
import hashlib
import io
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from PIL import Image

from salic_desktop.errors import cause_of
from salic_desktop.facts import Cause
from salic_desktop.photos import colour
from salic_desktop.photos.formats import jpeg_xl, mending
from salic_desktop.photos.metadata import Metadata
from salic_desktop.photos.names import is_raw
from salic_desktop.photos.opening import Opened, Unreadable, opened
from salic_desktop.photos.scan import file_digest

Result = TypeVar("Result")
HUGE_PIXELS = 30_000_000  # pictures that decode to more than this take turns
THUMBNAIL_SIDE, THUMBNAIL_QUALITY = 320, 72
MIN_SHORT_SIDE = 224  # the largest input of any encoder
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
TURNS_BACK = {6: 8, 8: 6}  # each of the others is its own opposite
_huge_turn = threading.Lock()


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


def decode(path: Path, side: int = THUMBNAIL_SIDE, orientation: int | None = None, roughly: bool = False) -> Decoded:
    """The photo, shrunk towards `side` pixels on its long edge. A sidecar's `orientation` outranks its own.

    If `roughly` will do, it may be up to twice that, which spares a JPEG any resizing.
    """
    return inspect(path, lambda photo: _decode(photo, side, orientation, roughly))


def inspect(path: Path, look: Callable[[Opened], Result]) -> Result:
    """Raises Unreadable, once a second try at a mended copy has failed too."""
    try:
        with opened(path) as photo:
            return look(photo)
    except Exception as error:  # each codec has its own ways to fail on a damaged file
        if isinstance(error, OSError) and error.strerror:
            raise Unreadable(Cause.UNREADABLE(reason=error.strerror)) from error
        with contextlib.suppress(Exception), opened(path, mend=True) as photo:
            return look(photo)
        if isinstance(error, Unreadable):
            raise
        raise Unreadable(Cause.DAMAGED(cause=cause_of(error))) from error


def read_metadata(path: Path) -> Metadata:
    return inspect(path, Opened.metadata)


def peek(path: Path) -> tuple[tuple[int, int] | None, Metadata]:
    """The upright size and the metadata, if they are quick to come by. Decoding has the last word on both."""
    with contextlib.suppress(Unreadable):
        if not is_raw(path.name):
            return inspect(path, lambda photo: (_turned_size(photo.size, [photo.orientation]), photo.metadata()))
    return None, Metadata()


def thumbnail(picture: Image.Image) -> bytes:
    small, content = picture.copy(), io.BytesIO()
    small.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE), Image.Resampling.LANCZOS)
    small.save(content, "JPEG", quality=THUMBNAIL_QUALITY, optimize=True)
    return content.getvalue()


def from_thumbnail(content: bytes) -> Image.Image:
    return Image.open(io.BytesIO(content)).convert("RGB")


def _decode(photo: Opened, side: int, orientation: int | None, roughly: bool) -> Decoded:
    metadata = photo.metadata()  # first, since Pillow forgets a TIFF's as it loads it
    image = photo.image or _developed(photo)
    picture, unseen = _shrunk(image, side, roughly)
    if photo.is_mended and mending.lacks_much(picture):
        raise Unreadable(Cause.TRUNCATED())
    if not photo.raw and image.format in MANY_FRAMES and (frames := getattr(image, "n_frames", 1)) > 1:
        unseen = file_digest(photo.path).encode()
        if colour.is_blank(picture):  # as when it fades in
            image.seek(frames // 2)
            picture = _shrunk(image, side)[0]
    turns = [TURNS_BACK.get(photo.turned, photo.turned), orientation] if orientation else [photo.orientation]
    for turn in filter(EXIF_TURNS.__contains__, turns):
        picture = picture.transpose(EXIF_TURNS[turn])
    return Decoded(picture, *_turned_size(photo.size, turns), metadata, b"" if photo.raw else unseen)


def _turned_size(size: tuple[int, int], turns: list[int]) -> tuple[int, int]:
    return size[::-1] if sum(5 <= turn <= 8 for turn in turns) % 2 else size


def _developed(photo: Opened) -> Image.Image:
    with _huge_turn:
        if photo.raw:
            return Image.fromarray(photo.raw.postprocess(half_size=True, use_camera_wb=True, user_flip=0))
        return jpeg_xl.picture(photo.path)


def _shrunk(image: Image.Image, side: int, roughly: bool = False) -> tuple[Image.Image, bytes]:
    """The picture, and its transparency if it has any."""
    scale = min(1, max(side / max(image.size), MIN_SHORT_SIDE / min(image.size)), 8 * side / max(image.size))
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    # A progressive JPEG needs memory for all its coefficients, however small the draft.
    full_pixels = image.width * image.height
    image.draft(None, size)
    size = image.size if roughly and image.width < 2 * size[0] else size
    pixels = full_pixels if image.info.get("progressive") else image.width * image.height
    with _huge_turn if pixels > HUGE_PIXELS else contextlib.nullcontext():
        image.load()
        small = colour.resizable(image).resize(size, Image.Resampling.BICUBIC, reducing_gap=2)
    alpha = small.getchannel("A").tobytes() if small.mode in ("RGBA", "LA") else b""
    return colour.to_srgb(small, image.info.get("icc_profile")), alpha if alpha.strip(b"\xff") else b""
