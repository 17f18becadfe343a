"""Giving names to the faces that recur."""

from PySide6.QtCore import QStringListModel
from PySide6.QtWidgets import QLineEdit, QScrollArea, QWidget

from salic_desktop.gui.basics import STRETCH, column, complete_from, label, panel, row
from salic_desktop.gui.dialogs.dialog import FormDialog
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.widgets.pictures import Strip
from salic_desktop.learning.pointing import Box
from salic_desktop.wording import tr, trn
from salic_desktop.workflows.teach import naming

SIDE = 84


class NamingDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Faces with no name"), tr("Name them"))
        self._session, results = session, session.library.results
        self.fields = {face.number: (face, QLineEdit()) for face in results.unnamed_faces()}
        known = [keyword.spelling for keyword in results.keywords() if keyword.kind == "person"]
        rows = []
        for face, field in self.fields.values():
            field.setPlaceholderText(tr("A name, or nothing to leave it"))
            field.setAccessibleName(tr("The name of face {number}", number=face.number))
            complete_from(field, QStringListModel(known, field))
            portraits = Strip(session, tr("Face {number}", number=face.number), naming.EXAMPLES, SIDE)
            portraits.setFixedWidth(naming.EXAMPLES * SIDE)
            portraits.show_photos(face.examples, [Box(*box) for box in face.boxes])
            count = label(trn(face.photos, "In 1 photo", "In about {n:,} photos"), "muted")
            rows.append(row(portraits, (column(STRETCH, field, count, STRETCH), 1)))
        scrolled = QScrollArea(widgetResizable=True)
        scrolled.setWidget(panel(column(*rows, STRETCH, margin=6)))
        scrolled.setMinimumSize(660, min(len(rows), 5) * (SIDE + 7) + 12)
        self.add_note(tr("A name that you already use adds this face to that person, as for a child who has grown."))
        self.form.addRow(scrolled)

    def submit(self) -> None:
        session = self._session
        names = [(face, field.text()) for face, field in self.fields.values() if field.text().strip()]
        if names:
            session.run(
                lambda task: naming.give_names(session.library, names, task),
                lambda _: session.said.emit(tr("Press C to confirm their other photos.")),
            )
