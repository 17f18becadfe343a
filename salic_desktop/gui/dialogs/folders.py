"""The library's folders, and the files that were skipped or are missing."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from salic_desktop.gui.basics import STRETCH, Table, ask, button, column, label, row
from salic_desktop.gui.dialogs.dialog import Dialog
from salic_desktop.gui.state.session import Session
from salic_desktop.messages.importing import about
from salic_desktop.task import Task
from salic_desktop.wording import sentences, tr, trn
from salic_desktop.workflows.ingest import folders, importing

MOST_LISTED = 500


class FoldersDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Folders and skipped files"))
        self._session, catalogue = session, session.library.catalogue
        self._folders = catalogue.folders()
        self.folders, self.problems = (
            Table(tr("Folders"), [tr("State"), tr("Folder")]),
            Table(tr("Problems"), [tr("File"), tr("State"), tr("Reason")]),
        )
        self.folders.set_rows(
            [(tr("found") if one.path.is_dir() else tr("not found"), one.path) for one in self._folders]
        )
        self.folders.selectRow(0)
        files = catalogue.files_with_problems()
        self.problems.set_rows([(file.name, file.state, file.problem) for file in files[:MOST_LISTED]])
        summary = sentences(
            trn(len(files), "1 file has a problem.", "{n:,} files have a problem.")
            if files
            else tr("Every photo was read."),
            files and tr("Missing photos keep their labels."),
            files[MOST_LISTED:] and tr("The first {count} are listed; “salic photos” lists all.", count=MOST_LISTED),
        )
        relink = button(tr("This folder has moved…"), self._relink)
        self.remove = button(tr("Remove it from the library"), self._remove, hint=tr("No photo is touched"))
        for control in relink, self.remove:
            control.setEnabled(bool(self._folders) and not session.importing.busy)
        read = "".join(
            "\n" + tr("It reads the catalogue {path}", path=path) for path in session.library.meta.catalogues
        )
        where = label(tr("The library is {path}{read}", path=session.library.path, read=read), "muted", wrap=True)
        parts = (
            where,
            (self.folders, 1),
            row(relink, self.remove, STRETCH),
            label(summary, wrap=True),
            (self.problems, 3),
        )
        self.setLayout(column(*parts, row(STRETCH, button(tr("Close"), self.accept)), margin=14))
        self.resize(820, 540)

    def _remove(self) -> None:
        session, folder = self._session, self._folders[self.folders.currentRow()]

        def remove() -> None:
            session.change(lambda: folders.remove(session.library, folder))
            self.accept()

        text = tr(
            "Remove {path} from the library?\n\nNo photo is touched. Importing it again brings its labels back.",
            path=folder.path,
        )
        ask(self, text, {tr("Remove"): remove})

    def _relink(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(self, tr("Where the folder is now")):
            session, library = self._session, self._session.library
            folder = self._folders[self.folders.currentRow()]

            def relink(task: Task) -> str:
                folders.relink(library, folder, Path(chosen))
                return about(importing.rescan(library, task))

            session.run(relink, session.announce, session.importing)
            self.accept()
