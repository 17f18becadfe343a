"""Giving names to the faces that recur."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QScrollArea, QWidget

from salic_desktop.gui.basics import STRETCH, column, label, panel, row
from salic_desktop.gui.dialogs.dialog import FormDialog
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.widgets.cards import draw_filling
from salic_desktop.learning.pointing import Box
from salic_desktop.store.results import UnnamedFace
from salic_desktop.wording import counted
from salic_desktop.workflows.teach import naming

SIDE = 84


class _Portraits(QWidget):
    def __init__(self, session: Session, face: UnnamedFace) -> None:
        super().__init__()
        self._thumbnails, self._face = session.thumbnails, face
        self.setFixedSize(naming.EXAMPLES * (SIDE + 3), SIDE)
        self.setAccessibleName(f"Face {face.number}")
        session.thumbnails.arrived.connect(self._repaint)

    def _repaint(self) -> None:
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for place, (photo, box) in enumerate(zip(self._face.examples, self._face.boxes, strict=True)):
                pixmap = self._thumbnails.part(photo, Box(*box), round(2 * SIDE * self.devicePixelRatioF()))
                draw_filling(painter, QRect(place * (SIDE + 3), 0, SIDE, SIDE), pixmap)


class NamingDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Faces with no name", "Name them")
        self._session, results = session, session.library.results
        self.fields = {face.number: (face, QLineEdit()) for face in results.unnamed_faces()}
        known = [keyword.spelling for keyword in results.keywords() if keyword.kind == "person"]
        rows = []
        for face, field in self.fields.values():
            field.setPlaceholderText("A name, or nothing to leave it")
            field.setAccessibleName(f"The name of face {face.number}")
            field.setCompleter(completer := QCompleter(known, field))
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            count = label(f"In about {counted(face.photos, 'photo')}", "muted")
            rows.append(row(_Portraits(session, face), (column(STRETCH, field, count, STRETCH), 1)))
        scrolled = QScrollArea(widgetResizable=True)
        scrolled.setWidget(panel(column(*rows, STRETCH, margin=6)))
        scrolled.setMinimumSize(660, min(len(rows), 5) * (SIDE + 7) + 12)
        self.add_note("A name that you already use adds this face to that person, as for a child who has grown.")
        self.form.addRow(scrolled)

    def submit(self) -> None:
        session = self._session
        names = [(face, field.text()) for face, field in self.fields.values() if field.text().strip()]
        if names:
            session.run(
                lambda task: naming.give_names(session.library, names, task),
                lambda _: session.said.emit("Press C to confirm their other photos."),
            )
