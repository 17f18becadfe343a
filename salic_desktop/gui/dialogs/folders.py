"""The library's folders, and the files that were skipped or are missing."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from salic_desktop.gui.basics import STRETCH, Table, ask, button, column, label, row
from salic_desktop.gui.dialogs.dialog import Dialog
from salic_desktop.gui.state.session import Session
from salic_desktop.task import Task
from salic_desktop.workflows.ingest import folders, importing

MOST_LISTED = 500


class FoldersDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Folders and skipped files")
        self._session, catalogue = session, session.library.catalogue
        self._folders = catalogue.folders()
        self.folders, self.problems = (
            Table("Folders", ["State", "Folder"]),
            Table("Problems", ["File", "State", "Reason"]),
        )
        self.folders.set_rows([("found" if one.path.is_dir() else "not found", one.path) for one in self._folders])
        self.folders.selectRow(0)
        files = catalogue.files_with_problems()
        self.problems.set_rows([(file.name, file.state, file.problem) for file in files[:MOST_LISTED]])
        more = f" The first {MOST_LISTED} are listed; “salic photos” lists all." if len(files) > MOST_LISTED else ""
        summary = (
            f"{len(files):,} files have a problem. Missing photos keep their labels.{more}"
            if files
            else "Every file was read."
        )
        relink = button("This folder has moved…", self._relink)
        self.remove = button("Remove it from the library", self._remove, hint="No photo is touched")
        for control in relink, self.remove:
            control.setEnabled(bool(self._folders) and not session.importing.busy)
        read = "".join(f"\nIt reads the catalogue {path}" for path in session.library.meta.catalogues)
        where = label(f"The library is {session.library.path}{read}", "muted", wrap=True)
        parts = (
            where,
            (self.folders, 1),
            row(relink, self.remove, STRETCH),
            label(summary, wrap=True),
            (self.problems, 3),
        )
        self.setLayout(column(*parts, row(STRETCH, button("Close", self.accept)), margin=14))
        self.resize(820, 540)

    def _remove(self) -> None:
        session, folder = self._session, self._folders[self.folders.currentRow()]

        def remove() -> None:
            session.change(lambda: folders.remove(session.library, folder))
            self.accept()

        text = (
            f"Remove {folder.path} from the library?\n\nNo photo is touched. Importing it again brings its labels back."
        )
        ask(self, text, {"Remove": remove})

    def _relink(self) -> None:
        if chosen := QFileDialog.getExistingDirectory(self, "Where the folder is now"):
            session, library = self._session, self._session.library
            folder = self._folders[self.folders.currentRow()]

            def relink(task: Task) -> importing.ImportReport:
                folders.relink(library, folder, Path(chosen))
                return importing.rescan(library, task)

            session.run(relink, session.announce, session.importing)
            self.accept()
