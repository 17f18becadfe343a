"""Pictures for the window, decoded off its thread."""

import contextlib
import threading
from collections import OrderedDict

from PySide6.QtCore import QObject, Qt, QThread, Signal
from PySide6.QtGui import QImage, QPixmap

from salic_desktop.errors import SalicError
from salic_desktop.photos import decode
from salic_desktop.workflows.library import Library

CACHE_BYTES = 80_000_000
MOST_WAITING = 300
Key = tuple[int, int]  # a photo, and the longest side wanted


def picture(library: Library, photo: int, side: int) -> QImage:
    """From the original when the stored thumbnail is too small and the original is at hand."""
    with contextlib.suppress(SalicError):
        if side > decode.THUMBNAIL_SIDE and (original := library.original(photo)):
            decoded = decode.decode(original, side).picture
            return QImage(decoded.tobytes(), *decoded.size, 3 * decoded.width, QImage.Format.Format_RGB888).copy()
        return QImage.fromData(library.pictures.thumbnail(photo))
    return QImage()


class _Loader(QThread):
    loaded = Signal(int, int, QImage)

    def __init__(self, library: Library) -> None:
        super().__init__()
        self._library, self._wanted = library, threading.Condition()
        self._waiting: dict[Key, None] = {}
        self._stopping = False
        self.working = False

    def request(self, key: Key) -> None:
        with self._wanted:
            self._waiting.pop(key, None)
            self._waiting[key] = None
            if len(self._waiting) > MOST_WAITING:  # long since scrolled away
                del self._waiting[next(iter(self._waiting))]
            self.working = True
            self._wanted.notify()

    def stop(self) -> None:
        with self._wanted:
            self._stopping = True
            self._wanted.notify()
        self.wait()

    def run(self) -> None:
        while True:
            with self._wanted:
                self.working = bool(self._waiting)
                self._wanted.wait_for(lambda: self._waiting or self._stopping)
                if self._stopping:
                    break
                (photo, side), _ = self._waiting.popitem()
            image = picture(self._library, photo, side)
            if max(image.width(), image.height()) > side:
                smooth = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
                image = image.scaled(side, side, *smooth)
            self.loaded.emit(photo, side, image)
        self._library.db.release_thread()


class Thumbnails(QObject):
    arrived = Signal()

    def __init__(self, parent: QObject, library: Library) -> None:
        super().__init__(parent)
        self._cache: OrderedDict[Key, QPixmap] = OrderedDict()
        self._bytes = 0
        # Originals are slow, and must not hold up the stored thumbnails.
        self._stored, self._originals = _Loader(library), _Loader(library)
        for loader in self._stored, self._originals:
            loader.loaded.connect(self._keep)
            loader.start()

    @property
    def busy(self) -> bool:
        return self._stored.working or self._originals.working

    def get(self, photo: int, side: int) -> QPixmap | None:
        """The sharpest picture at hand; `arrived` fires when there is a better one."""
        side = -(-side // 32) * 32
        if (photo, side) in self._cache:
            self._cache.move_to_end((photo, side))
            return self._cache[photo, side]
        if side <= decode.THUMBNAIL_SIDE:
            self._stored.request((photo, side))
            return None
        self._originals.request((photo, side))
        return self.get(photo, decode.THUMBNAIL_SIDE)

    def clear(self) -> None:
        self._cache.clear()
        self._bytes = 0
        self.arrived.emit()

    def close(self) -> None:
        self._stored.stop()
        self._originals.stop()

    def _keep(self, photo: int, side: int, image: QImage) -> None:
        if (photo, side) in self._cache:
            return
        self._cache[photo, side] = QPixmap.fromImage(image)
        self._bytes += 4 * image.width() * image.height()
        while self._bytes > CACHE_BYTES and len(self._cache) > 1:
            oldest = self._cache.popitem(last=False)[1]
            self._bytes -= 4 * oldest.width() * oldest.height()
        self.arrived.emit()
