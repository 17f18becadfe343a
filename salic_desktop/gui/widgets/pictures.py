"""One photo as large as its place allows, and a strip of a few small ones."""

from collections.abc import Sequence

from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from salic_desktop.gui import theme
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.widgets.cards import draw_filling, draw_picture
from salic_desktop.learning.pointing import Box
from salic_desktop.store.history import Changes
from salic_desktop.wording import tr

GAP = 3


class PictureView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.photo: int | None = None
        self._box: Box | None = None
        self.setAccessibleName(tr("The current photo"))
        self.setMinimumSize(120, 120)
        session.thumbnails.arrived.connect(self._sharpen)
        session.changed.connect(self._follow)

    def _follow(self, changes: Changes) -> None:
        if changes.files:
            self.update()

    def show_photo(self, photo: int | None, box: Box | None = None) -> None:
        if (photo, box) != (self.photo, self._box):
            self.photo, self._box = photo, box
            self.update()

    def prepare(self, photo: int) -> None:
        self._session.thumbnails.fitting(photo, self)

    def _sharpen(self, photo: int) -> None:
        if photo == self.photo:
            self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours().surface))
            if self.photo is not None:
                draw_picture(painter, self.rect(), self._session.thumbnails.fitting(self.photo, self), self._box)


class Strip(QWidget):
    def __init__(self, session: Session, name: str, count: int, height: int) -> None:
        super().__init__()
        self._thumbnails, self._count = session.thumbnails, count
        self.photos: Sequence[int] = ()
        self._boxes: Sequence[Box] = ()
        self.setAccessibleName(name)
        self.setFixedHeight(height)
        self.setMinimumWidth(count * height * 2 // 3)
        session.thumbnails.arrived.connect(self._sharpen)

    def show_photos(self, photos: Sequence[int], boxes: Sequence[Box] = ()) -> None:
        self.photos, self._boxes = photos[: self._count], boxes
        self.update()

    def _sharpen(self, photo: int) -> None:
        if photo in self.photos:
            self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        width, thumbnails = (self.width() + GAP) // self._count, self._thumbnails
        side = round(1.5 * max(width, self.height()) * self.devicePixelRatioF())
        with QPainter(self) as painter:
            for place, photo in enumerate(self.photos):
                pixmap = (
                    thumbnails.part(photo, self._boxes[place], side) if self._boxes else thumbnails.get(photo, side)
                )
                draw_filling(painter, QRect(place * width, 0, width - GAP, self.height()), pixmap)
