"""The library's folders, and the files that were skipped or are missing."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from salic_desktop.gui.basics import STRETCH, Table, ask, button, column, label, row, tell
from salic_desktop.gui.dialogs.dialog import Dialog
from salic_desktop.gui.state.session import Session
from salic_desktop.library.handle import Library
from salic_desktop.messages.importing import about, about_passed_over
from salic_desktop.store.catalogue import MISSING, OK, SKIPPED
from salic_desktop.task import Task
from salic_desktop.wording import sentences, tr, trn
from salic_desktop.workflows.ingest import folders, importing

STATES = {OK: tr("read"), MISSING: tr("missing"), SKIPPED: tr("skipped")}
MOST_LISTED = 500


class FoldersDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Folders and skipped files"))
        self._session, catalogue = session, session.library.catalogue
        self._folders, self._excluded = catalogue.folders(), folders.choice_of(session.library).excluded
        self.folders, self.problems = (
            Table(tr("Folders"), [tr("State"), tr("Folder")]),
            Table(tr("Problems"), [tr("File"), tr("State"), tr("Reason")]),
        )
        self.folders.set_rows(
            [(tr("found") if one.path.is_dir() else tr("not found"), one.path) for one in self._folders]
            + [(tr("passed over"), pattern) for pattern in self._excluded]
        )
        self.folders.selectRow(0)
        files = catalogue.files_with_problems()
        self.problems.set_rows(
            [(file.name, STATES[file.state], str(file.problem or "")) for file in files[:MOST_LISTED]]
        )
        passed = importing.passed_over(session.library, self._folders)
        summary = sentences(
            trn(len(files), "1 file has a problem.", "{n:,} files have a problem.")
            if files
            else not passed.in_cloud and tr("Every photo was read."),
            about_passed_over(passed),
            files and tr("Missing photos keep their labels."),
            files[MOST_LISTED:] and tr("The first {count} are listed; “salic photos” lists all.", count=MOST_LISTED),
        )
        self.relink = button(tr("This folder has moved…"), self._relink)
        self.remove = button(tr("Remove it from the library"), self._remove, hint=tr("No photo is touched"))
        self.exclude = button(tr("Pass over a folder in it…"), self._exclude, hint=tr("No answer is lost"))
        self.include = button(tr("Read it again"), self._include)
        self.folders.itemSelectionChanged.connect(self._show_buttons)
        self._show_buttons()
        read = "".join(
            "\n" + tr("It reads the catalogue {path}", path=path) for path in session.library.meta.catalogues
        )
        where = label(tr("The library is {path}{read}", path=session.library.path, read=read), "muted", wrap=True)
        parts = (
            where,
            (self.folders, 1),
            row(self.exclude, self.include, self.relink, self.remove, STRETCH),
            label(summary, wrap=True),
            (self.problems, 3),
        )
        self.setLayout(column(*parts, row(STRETCH, button(tr("Close"), self.accept)), margin=14))
        self.resize(820, 540)

    def _show_buttons(self) -> None:
        place, is_idle = self.folders.currentRow(), not self._session.importing.busy
        for control in self.relink, self.remove, self.exclude:
            control.setEnabled(is_idle and 0 <= place < len(self._folders))
        self.include.setEnabled(is_idle and place >= len(self._folders))

    def _exclude(self) -> None:
        root = self._folders[self.folders.currentRow()].path
        if chosen := QFileDialog.getExistingDirectory(self, tr("The folder to pass over"), str(root)):
            if root in Path(chosen).parents:
                pattern = Path(chosen).relative_to(root.parent).as_posix()  # which still holds on another drive
                self._rescan(lambda library: folders.choose(library, exclude=[pattern]))
            else:
                tell(self, tr("Choose a folder inside {root}.", root=root))

    def _include(self) -> None:
        pattern = self._excluded[self.folders.currentRow() - len(self._folders)]
        self._rescan(lambda library: folders.choose(library, include=[pattern]))

    def _rescan(self, change: Callable[[Library], object]) -> None:
        session = self._session

        def work(task: Task) -> str:
            change(session.library)
            return about(importing.rescan(session.library, task))

        session.run(work, session.announce, session.importing)
        self.accept()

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
            folder = self._folders[self.folders.currentRow()]
            self._rescan(lambda library: folders.relink(library, folder, Path(chosen)))
