"""Choosing a concept to bring from another library."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QWidget

from salic_desktop.errors import SalicError
from salic_desktop.gui.dialogs.dialog import FormDialog
from salic_desktop.gui.state.session import Session
from salic_desktop.store.concepts import Concept
from salic_desktop.wording import tr
from salic_desktop.workflows import carrying


class CarryDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session, source: Path, carried: Callable[[], object]) -> None:
        if not (names := carrying.on_offer(source)):
            raise SalicError(tr("{name} has learnt no keyword.", name=source.name))
        super().__init__(parent, tr("Bring a keyword"), tr("Bring it"))
        self._session, self._source, self._carried = session, source, carried
        self.names = QComboBox()
        self.names.setAccessibleName(tr("Keyword"))
        self.names.addItems(names)
        self.form.addRow(tr("Keyword"), self.names)
        self.add_note(tr("What it has learnt comes with it. It tags nothing here until your answers have checked it."))

    def submit(self) -> None:
        session, source, name, carried = self._session, self._source, self.names.currentText(), self._carried

        def done(concept: Concept) -> None:
            session.select(concept.id)
            carried()

        session.run(lambda task: carrying.carry(session.library, source, name, task), done)
