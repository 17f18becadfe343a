"""Choosing what to bring back: a backup, or a deleted concept."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from salic_desktop.gui.basics import STRETCH, Table, button, column, label, row
from salic_desktop.gui.dialogs.dialog import Dialog, FormDialog
from salic_desktop.gui.state.session import Session
from salic_desktop.messages.backups import kind_of
from salic_desktop.wording import tr
from salic_desktop.workflows import safekeeping
from salic_desktop.workflows.teach import concepts

COPIES = tr("Libraries and backups (*.salic *.backup);;All files (*)")


class BackupsDialog(Dialog):
    def __init__(
        self, parent: QWidget, library: Path, restore: Callable[[Path], object], merge: Callable[[Path], object]
    ) -> None:
        super().__init__(parent, tr("Restore a backup"))
        backups = safekeeping.automatic(library)
        self._paths = [backup.path for backup in backups]
        self._rows: list[tuple[object, ...]] = [
            (one.time, one.concepts, f"{one.answers:,}", kind_of(one)) for one in backups
        ]
        self.table = Table(tr("Backups"), [tr("Time"), tr("Keywords"), tr("Answers"), tr("Kind")])
        self.merge = button(tr("Add its answers"), lambda: self._use(merge), "primary")
        self.restore = button(tr("Go back to it"), lambda: self._use(restore))
        note = tr(
            "Your answers are backed up as you give them. “Add its answers” keeps yours and adds those that "
            "the library lacks. “Go back to it” makes the library as it was then, and keeps what it replaces."
        )
        controls = row(button(tr("Choose a copy…"), self._choose_copy), STRETCH, button(tr("Cancel"), self.reject))
        self.setLayout(
            column(label(note, wrap=True), self.table, row((controls, 1), self.restore, self.merge), margin=14)
        )
        self.resize(720, 400)
        self._list()

    def _list(self) -> None:
        self.table.set_rows(list(self._rows))
        self.table.selectRow(0)
        for control in self.merge, self.restore:
            control.setEnabled(bool(self._paths))

    def _choose_copy(self) -> None:
        if name := QFileDialog.getOpenFileName(self, tr("A copy of the library"), "", COPIES)[0]:
            self._paths.insert(0, Path(name))
            self._rows.insert(0, ("", "", "", name))
            self._list()

    def _use(self, work: Callable[[Path], object]) -> None:
        chosen = self._paths[self.table.currentRow()]
        self.accept()
        work(chosen)


class DeletedConceptsDialog(FormDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Restore a keyword that was stopped"), tr("Restore"))
        self._session, store = session, session.library.concepts
        self._concepts = store.deleted()
        self.table = Table(tr("Stopped keywords"), [tr("Keyword"), tr("Yes"), tr("No")])
        self.table.set_rows([(concept.name, *store.label_counts(concept.id)[:2]) for concept in self._concepts])
        self.table.selectRow(0)
        self.table.doubleClicked.connect(self.accept)
        self.form.addRow(self.table)

    def submit(self) -> None:
        session, concept = self._session, self._concepts[self.table.currentRow()]
        self.save(session, lambda: concepts.restore(session.library, concept).id, session.select)
