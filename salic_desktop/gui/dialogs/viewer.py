"""The current photo at full size, from its original. The answer keys go on working."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QKeySequence, QPixmap, QResizeEvent, QShortcut

from salic_desktop.encoders.registry import encoder_named
from salic_desktop.gui.basics import (
    STRETCH,
    Actions,
    action_button,
    button,
    column,
    label,
    likelihood,
    literal_title,
    panel,
    row,
)
from salic_desktop.gui.dialogs.dialog import Dialog
from salic_desktop.gui.state import thumbnails
from salic_desktop.gui.tabs.tab import Tab
from salic_desktop.gui.widgets.box_view import BoxView
from salic_desktop.gui.widgets.cards import box_of, card_for
from salic_desktop.learning.pointing import Box
from salic_desktop.wording import tr
from salic_desktop.workflows.teach import deciding

LARGEST_SIDE = 6000
LEAST_ZOOM = 2  # times the fitted size, for a photo with few pixels
BoxUse = Callable[[int, Box], object]


class Viewer(Dialog):
    def __init__(self, tab: Tab, actions: Actions, start: BoxUse, find: BoxUse) -> None:
        """A box that is dragged on the photo can `start` a concept, or `find` more like it."""
        super().__init__(tab, tr("Photo"))
        self._tab, self._session = tab, tab.session
        self._shown: int | None = None
        self._zoomed, self._has_original = False, True
        self._has_regions = encoder_named(self._session.library.encoder).has_regions
        self.view = BoxView()
        self.view.dragged.connect(self._offer)
        self.picture = self.view.picture
        self._teach = button("", lambda: self._use(self._point_at), "primary")
        self._for_box = panel(
            row(
                STRETCH,
                self._teach,
                button(tr("Learn a new keyword from this…"), lambda: self._use(start, then_close=True)),
                button(tr("Find more like this"), lambda: self._use(find, then_close=True)),
                STRETCH,
            )
        )
        self._for_box.hide()
        self.caption = label(wrap=True)
        self.addActions([actions[name] for name in ("yes", "no", "skip", "undo", "redo")])
        keys = {"Space": self.accept, "Z": self._zoom, "Left": self._back, "Right": self._forward}
        for key, move in (keys | dict.fromkeys(("Return", "Enter"), actions["accept"].trigger)).items():
            QShortcut(QKeySequence(key), self, move)
        answers = (
            action_button(actions["yes"], tr("Yes (Y)")),
            action_button(actions["no"], tr("No (N)")),
            action_button(actions["skip"], tr("Skip (S)")),
        )
        moves = button("←", self._back), button("→", self._forward), button(tr("Zoom (Z)"), self._zoom)
        self._layout = column(
            (self.view, 1),
            self._for_box,
            row((self.caption, 1), *answers, *moves, button(tr("Close (Space)"), self.accept)),
            margin=8,
        )
        self.setLayout(self._layout)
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
        self.setWindowTitle(tr("Photo") if session.hides(photo) else literal_title(session.file_name(photo)))
        if photo != self._shown:
            self._shown, self._zoomed, self._has_original = photo, False, session.library.original(photo) is not None
            self._for_box.hide()
            self.view.show_box(box_of(session, self._tab.suggestion(photo)))
            self._load()
        chance = session.probability(photo)
        parts = (
            tr("Does it show “{name}”?", name=session.concept.name) if session.concept else "",
            card_for(session, photo, self._tab.suggestion(photo)).badge,
            "" if chance is None else tr("{likelihood} likely.", likelihood=likelihood(chance)),
            tr("Drag a box to point at something.") if self._has_regions else "",
            "" if self._has_original else tr("The original is missing or has changed, so this is its thumbnail."),
        )
        self.caption.setText("    ".join(filter(None, parts)))

    def _offer(self) -> None:
        concept = self._session.concept
        self._teach.setText(tr("This is “{name}”", name=concept.name).replace("&", "&&") if concept else "")
        self._teach.setVisible(concept is not None)
        self._for_box.setVisible(self.view.box is not None)
        self._layout.activate()
        self._fit()

    def _use(self, use: BoxUse, then_close: bool = False) -> None:
        photo, box = self._shown, self.view.box
        self._for_box.hide()
        if then_close:
            self.accept()
        if photo is not None and box:
            use(photo, box)

    def _point_at(self, photo: int, box: Box) -> None:
        if not self._session.turning_page:
            self._session.do(deciding.point_at, photo, box)

    def _load(self) -> None:
        """Only as many pixels as the view can show, until it is zoomed."""
        session, photo = self._session, self._shown
        if photo is None:
            return
        self.view.take_boxes(self._has_regions and not self._zoomed)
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
        self.view.scene().setSceneRect(self.picture.boundingRect())
        self._fit()

    def _fit(self) -> None:
        self.view.resetTransform()
        self.view.fitInView(self.picture, Qt.AspectRatioMode.KeepAspectRatio)
        if self._zoomed:
            closer = max(1 / self.devicePixelRatioF() / self.view.transform().m11(), LEAST_ZOOM)
            self.view.scale(closer, closer)
            self.view.centerOn(self.picture)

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
