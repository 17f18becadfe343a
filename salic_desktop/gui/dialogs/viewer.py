"""The current photo at full size, from its original. The answer keys go on working."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QKeySequence, QPainter, QPixmap, QResizeEvent, QShortcut
from PySide6.QtWidgets import QGraphicsScene, QGraphicsView

from salic_desktop.gui.basics import Actions, action_button, button, column, label, likelihood, literal_title, row
from salic_desktop.gui.dialogs.dialog import Dialog
from salic_desktop.gui.state import thumbnails
from salic_desktop.gui.tabs.tab import Tab
from salic_desktop.gui.widgets.cards import card_for

LARGEST_SIDE = 6000
LEAST_ZOOM = 2  # times the fitted size, for a photo with few pixels


class Viewer(Dialog):
    def __init__(self, tab: Tab, actions: Actions) -> None:
        super().__init__(tab, "Photo")
        self._tab, self._session = tab, tab.session
        self._shown: int | None = None
        self._zoomed, self._has_original = False, True
        self._scene = QGraphicsScene(self)
        self.picture = self._scene.addPixmap(QPixmap())
        self.picture.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
        self._view = QGraphicsView(self._scene, dragMode=QGraphicsView.DragMode.ScrollHandDrag)
        self._view.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self._view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._view.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._view.setAccessibleName("The photo")
        self.caption = label(wrap=True)
        self.addActions([actions[name] for name in ("yes", "no", "skip", "undo", "redo")])
        keys = {"Space": self.accept, "Z": self._zoom, "Left": self._back, "Right": self._forward}
        for key, move in (keys | dict.fromkeys(("Return", "Enter"), actions["accept"].trigger)).items():
            QShortcut(QKeySequence(key), self, move)
        answers = (
            action_button(actions[name], f"{name.capitalize()} ({name[0].upper()})") for name in ("yes", "no", "skip")
        )
        moves = button("←", self._back), button("→", self._forward), button("Zoom (Z)", self._zoom)
        self.setLayout(
            column(
                (self._view, 1),
                row((self.caption, 1), *answers, *moves, button("Close (Space)", self.accept)),
                margin=8,
            )
        )
        self.resize(tab.window().size() * 0.94)
        tab.focus_moved.connect(self._follow)
        self._session.changed.connect(self._follow)
        self._session.thumbnails.arrived.connect(self._sharpen)
        self._follow()

    def _follow(self) -> None:
        photo, session = self._tab.current, self._session
        if photo is None:
            self.accept()
            return
        self.setWindowTitle("Photo" if session.hides(photo) else literal_title(session.file_name(photo)))
        if photo != self._shown:
            self._shown, self._zoomed, self._has_original = photo, False, session.library.original(photo) is not None
            self._load()
        chance = session.probability(photo)
        parts = (
            f"Does it show “{session.concept.name}”?" if session.concept else "",
            card_for(session, photo, self._tab.suggestion(photo)).badge,
            "" if chance is None else f"{likelihood(chance)} likely.",
            "" if self._has_original else "The original is missing or has changed, so this is its thumbnail.",
        )
        self.caption.setText("    ".join(filter(None, parts)))

    def _load(self) -> None:
        """Only as many pixels as the view can show, until it is zoomed."""
        session, photo = self._session, self._shown
        if photo is None:
            return
        if self._zoomed:
            session.aside.start(lambda _: thumbnails.picture(session.library, photo, LARGEST_SIDE), self._take_image)
            return
        session.aside.drop()
        if upcoming := self._tab.upcoming:  # asked for first, since the latest request is served first
            session.thumbnails.fitting(upcoming, self)
        self._sharpen(photo)

    def _sharpen(self, photo: int) -> None:
        if photo == self._shown and not self._zoomed:
            self._take(self._session.thumbnails.fitting(photo, self) or QPixmap())

    def _take_image(self, image: QImage) -> None:
        self._take(QPixmap.fromImage(image))

    def _take(self, pixmap: QPixmap) -> None:
        self.picture.setPixmap(pixmap)
        self._scene.setSceneRect(self.picture.boundingRect())
        self._fit()

    def _fit(self) -> None:
        self._view.resetTransform()
        self._view.fitInView(self.picture, Qt.AspectRatioMode.KeepAspectRatio)
        if self._zoomed:
            closer = max(1 / self.devicePixelRatioF() / self._view.transform().m11(), LEAST_ZOOM)
            self._view.scale(closer, closer)
            self._view.centerOn(self.picture)

    def _zoom(self) -> None:
        self._zoomed = not self._zoomed
        self._load()

    def _back(self) -> None:
        self._tab.step(-1)

    def _forward(self) -> None:
        self._tab.step(1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if not self._zoomed:
            self._load()

    def done(self, result: int) -> None:
        self._session.aside.drop()
        self._tab.focus_moved.disconnect(self._follow)
        self._session.changed.disconnect(self._follow)
        self._session.thumbnails.arrived.disconnect(self._sharpen)
        super().done(result)
