"""What the window does when its library is damaged, gone, written over, or behind its backup."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QWidget

from salic_desktop.errors import LibraryLost, SalicError
from salic_desktop.gui import failures
from salic_desktop.gui.app.opener import Opener
from salic_desktop.gui.app.workspace import Workspace
from salic_desktop.gui.basics import WaitingBox, ask, tell
from salic_desktop.gui.dialogs.restore import BackupsDialog
from salic_desktop.gui.state.jobs import Done, Lane, Work
from salic_desktop.gui.state.session import EVERYTHING
from salic_desktop.store.keeper import Notice
from salic_desktop.wording import tr, trn
from salic_desktop.workflows import safekeeping

WATCH_INTERVAL = 2000  # ms between looks at the library's file


class Shell(Protocol):
    workspace: Workspace | None
    opener: Opener

    def open_path(self, path: Path) -> None: ...

    def close_library(self) -> None: ...


class Rescue(QObject):
    noticed = Signal(object)  # a Notice, from any thread

    def __init__(self, window: QWidget, shell: Shell) -> None:
        super().__init__(window)
        self._window, self._shell, self.lane = window, shell, Lane(self, before=shell.opener.catch_up)
        self._dealing_with: Path | None = None
        # Queued, since they may come in the middle of a key press or of painting.
        self.noticed.connect(self._tell, Qt.ConnectionType.QueuedConnection)
        failures.troubles.with_library.connect(self._deal_with, Qt.ConnectionType.QueuedConnection)
        watch = QTimer(self, interval=WATCH_INTERVAL)
        watch.timeout.connect(self._look)
        watch.start()

    @property
    def _open_path(self) -> Path | None:
        return self._shell.workspace.session.library.path if self._shell.workspace else None

    def _look(self) -> None:
        if (
            (space := self._shell.workspace)
            and (keeper := space.session.library.keeper)
            and not space.session.is_saving
        ):
            space.session.write(keeper.check)

    def _tell(self, notice: Notice) -> None:
        if backup := notice.backup:
            text = tr("{text}\n\nThey also stay under File → Restore a backup.", text=notice.fact)
            ask(self._window, text, {tr("Bring them back"): lambda: self._merge(backup)})
            return
        if space := self._shell.workspace:
            space.session.show(EVERYTHING)
        tell(self._window, notice.fact)

    def _deal_with(self, error: SalicError) -> None:
        if not isinstance(error, LibraryLost):
            if (path := self._open_path) and self._is_overwritten():
                self._shell.close_library()
                self._shell.open_path(path)
                tell(self._window, str(error))
        elif error.path != self._dealing_with:  # several jobs may meet the same damage
            self._offer_backup(error)

    def _is_overwritten(self) -> bool:
        keeper = self._shell.workspace.session.library.keeper if self._shell.workspace else None
        return keeper is not None and keeper.is_overwritten

    def _offer_backup(self, error: LibraryLost) -> None:
        path = self._dealing_with = error.path
        if path == self._open_path:
            self._shell.close_library()
        self._shell.opener.run(lambda: safekeeping.automatic(path), lambda backups: self._offer_latest(error, backups))

    def _offer_latest(self, error: LibraryLost, backups: list[safekeeping.Backup]) -> None:
        path = error.path
        if backups:
            latest, cause = backups[0], str(error) if path.exists() else tr("{path} is gone.", path=path)
            has = trn(
                latest.answers,
                "Its backup of {time} has 1 answer.",
                "Its backup of {time} has {n:,} answers.",
                time=latest.time,
            )
            text = f"{cause}\n\n{has}"
            box = ask(self._window, text, {tr("Restore it"): lambda: self._restore(path, latest.path)})
        else:
            box = tell(self._window, str(error))
        box.finished.connect(lambda: setattr(self, "_dealing_with", None))

    def choose_backup(self, space: Workspace) -> None:
        path = space.session.library.path
        BackupsDialog(self._window, path, lambda backup: self._restore(path, backup), self._merge).open()

    def _merge(self, backup: Path) -> None:
        if space := self._shell.workspace:
            session = space.session
            session.run(lambda _: safekeeping.bring_back(session.library, backup), session.announce, session.importing)

    def _restore(self, library: Path, backup: Path) -> None:
        was_open = library == self._open_path
        if was_open:
            self._shell.close_library()

        def done(outcome: str) -> None:
            self._shell.open_path(library)
            tell(self._window, outcome)

        def failed(error: Exception) -> None:
            if was_open:
                self._shell.open_path(library)
            failures.report(error)

        self.wait_for(tr("Restoring…"), lambda task: safekeeping.restore(library, backup, task), done, failed)

    def wait_for(self, text: str, work: Work, done: Done, failed: Callable[[Exception], object]) -> None:
        """Work that no open library owns."""
        box = WaitingBox(self._window, text, self.lane.cancel)
        self.lane.start(work, box.then(done), box.then(failed))
