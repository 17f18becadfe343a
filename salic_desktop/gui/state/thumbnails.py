"""Pictures for the window, decoded off its thread."""

import contextlib
import threading
from collections import OrderedDict
from typing import NamedTuple

from PIL import Image
from PySide6.QtCore import QObject, QSize, Qt, QThread, Signal
from PySide6.QtGui import QGuiApplication, QImage, QPixmap
from PySide6.QtWidgets import QWidget

from salic_desktop.errors import SalicError
from salic_desktop.learning.pointing import Box
from salic_desktop.library.handle import Library
from salic_desktop.photos import decode

SCREENS_KEPT = 4  # the cache holds this many screenfuls of pixels
FULL_HD = 1920 * 1080
SIDE_STEP = 32
HEAD_START = 0.04  # seconds in which the window paints a key's result, before an original takes a core
FEWEST_WAITING = 3  # the viewer's photo, its next, and the side panel's
LARGEST_FOR_A_PART = 2400


class Key(NamedTuple):
    photo: int
    side: int  # the longest that is wanted
    part: Box | None = None


def picture(library: Library, photo: int, side: int, part: Box | None = None) -> QImage:
    """From the original when the stored thumbnail is too small or not made yet, and the original is at hand."""
    stored, needed = b"", min(round(side / (part.right - part.left)), LARGEST_FOR_A_PART) if part else side
    with contextlib.suppress(SalicError):
        stored = library.pictures.thumbnail(photo)
        if (needed > decode.THUMBNAIL_SIDE or not stored) and (original := library.decoded(photo, needed)):
            return _fitted(original, side, part)
    with contextlib.suppress(OSError):
        # Pillow lets other threads run while it decodes and shrinks. QImage would hold up the window's.
        return _fitted(decode.from_thumbnail(stored), side, part)
    return QImage()


def _fitted(picture: Image.Image, side: int, part: Box | None) -> QImage:
    if part:
        left, top, right, bottom = (edge * size for edge, size in zip(part, picture.size * 2, strict=True))
        picture = picture.crop((int(left), int(top), int(right) + (right - left < 1), int(bottom) + (bottom - top < 1)))
    picture.thumbnail((side, side))
    return QImage(picture.tobytes(), *picture.size, 3 * picture.width, QImage.Format.Format_RGB888).copy()


class _Loader(QThread):
    loaded = Signal(object, QImage)

    def __init__(self, library: Library, head_start: float = 0) -> None:
        super().__init__()
        self._head_start = head_start
        self._library, self._wanted = library, threading.Condition()
        self._waiting: dict[Key, None] = {}
        self._waiting_pixels = 0
        self._on_its_way: set[Key] = set()
        self._stopping = False
        self.loaded.connect(self._deliver)

    @property
    def working(self) -> bool:
        with self._wanted:
            return bool(self._waiting or self._on_its_way)

    def request(self, key: Key, most_pixels: int) -> None:
        """The latest request is served first, and the earliest are dropped: they have long left the screen."""
        with self._wanted:
            if key in self._on_its_way:
                return
            if key in self._waiting:
                self._withdraw(key)
            self._waiting[key] = None
            self._waiting_pixels += key.side**2
            while self._waiting_pixels > most_pixels and len(self._waiting) > FEWEST_WAITING:
                self._withdraw(next(iter(self._waiting)))
            self._wanted.notify()

    def _withdraw(self, key: Key) -> Key:
        del self._waiting[key]
        self._waiting_pixels -= key.side**2
        return key

    def _deliver(self, key: Key) -> None:
        with self._wanted:
            self._on_its_way.discard(key)

    def stop(self) -> None:
        with self._wanted:
            self._stopping = True
            self._wanted.notify()

    def run(self) -> None:
        while True:
            with self._wanted:
                if not self._waiting:
                    self._wanted.wait_for(lambda: self._waiting or self._stopping)
                    self._wanted.wait_for(lambda: self._stopping, self._head_start)
                if self._stopping:
                    break
                self._on_its_way.add(key := self._withdraw(next(reversed(self._waiting))))
            self.loaded.emit(key, picture(self._library, *key))


class Thumbnails(QObject):
    arrived = Signal(int)

    def __init__(self, parent: QObject, library: Library) -> None:
        super().__init__(parent)
        self._catalogue = library.catalogue
        self._cache: OrderedDict[Key, QPixmap] = OrderedDict()
        self._pixels = 0
        # Originals are slow, and must not hold up the stored thumbnails.
        self._stored, self._originals = _Loader(library), _Loader(library, HEAD_START)
        for loader in self._stored, self._originals:
            loader.loaded.connect(self._keep)
            loader.start()

    @property
    def busy(self) -> bool:
        return self._stored.working or self._originals.working

    def get(self, photo: int, side: int) -> QPixmap | None:
        """The sharpest picture at hand; `arrived` fires when there is a better one."""
        key = Key(photo, -(-side // SIDE_STEP) * SIDE_STEP)
        if key.side > decode.THUMBNAIL_SIDE:
            sharp = self._fetch(key, self._originals)
            return self.get(photo, decode.THUMBNAIL_SIDE) if sharp is None else sharp
        if (pixmap := self._fetch(key, self._stored)) is not None:
            return pixmap
        others = (Key(photo, other) for other in range(decode.THUMBNAIL_SIDE, 0, -SIDE_STEP))
        return next((self._cache[other] for other in others if other in self._cache), None)

    def part(self, photo: int, box: Box, side: int) -> QPixmap | None:
        """Only the part is kept: a page of small faces would otherwise need a page of whole originals."""
        if (sharp := self._fetch(Key(photo, -(-side // SIDE_STEP) * SIDE_STEP, box), self._originals)) is not None:
            return sharp
        if whole := self.get(photo, decode.THUMBNAIL_SIDE):
            left, top, right, bottom = (
                round(edge * size) for edge, size in zip(box, [whole.width(), whole.height()] * 2, strict=True)
            )
            return whole.copy(left, top, right - left, bottom - top)
        return None

    def _fetch(self, key: Key, loader: _Loader) -> QPixmap | None:
        if key in self._cache:
            self._cache.move_to_end(key)
        else:
            loader.request(key, _room() // 2)  # more would push what is on screen out of the cache
        return self._cache.get(key)

    def fitting(self, photo: int, view: QWidget) -> QPixmap | None:
        """With as many pixels as the view can show of it."""
        files, room = self._catalogue.files_of(photo), view.size() * view.devicePixelRatioF()
        shape = QSize(files[0].width or 1, files[0].height or 1) if files else room
        fitted = shape.scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        return self.get(photo, max(fitted.width(), fitted.height(), 1))

    def clear(self) -> None:
        self._cache.clear()
        self._pixels = 0

    def close(self) -> None:
        for loader in self._stored, self._originals:
            loader.stop()
            loader.wait()

    def _keep(self, key: Key, image: QImage) -> None:
        if key in self._cache:
            return
        self._cache[key] = QPixmap.fromImage(image)
        self._pixels += image.width() * image.height()
        room = _room()
        while self._pixels > room and len(self._cache) > 1:
            oldest = self._cache.popitem(last=False)[1]
            self._pixels -= oldest.width() * oldest.height()
        self.arrived.emit(key.photo)


def _room() -> int:
    """The cache's, in pixels."""
    sizes = (screen.size() * screen.devicePixelRatio() for screen in QGuiApplication.screens())
    return SCREENS_KEPT * max([FULL_HD, *(size.width() * size.height() for size in sizes)])
