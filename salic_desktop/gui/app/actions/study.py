"""Actions for several annotators."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from salic_desktop.gui.app.actions.action import Menu, is_idle
from salic_desktop.gui.app.workspace import Workspace
from salic_desktop.gui.basics import tell
from salic_desktop.gui.dialogs.annotators import AnnotatorDialog, SettleDialog
from salic_desktop.gui.dialogs.restore import COPIES
from salic_desktop.store.history import Changes
from salic_desktop.workflows import safekeeping
from salic_desktop.workflows.teach import annotators

MENU = Menu()


@MENU.action("Answer as…", hint="For a study with several annotators", when=is_idle)
def answer_as(space: Workspace) -> None:
    AnnotatorDialog(space, space.session).open()


@MENU.action("Merge a copy's answers…", hint="From a copy on which another annotator has worked", when=is_idle)
def merge_copy(space: Workspace) -> None:
    if name := QFileDialog.getOpenFileName(space, "A copy of this library", "", COPIES)[0]:
        space.session.run(
            lambda _: safekeeping.bring_back(space.session.library, Path(name)), lambda text: tell(space, text)
        )


@MENU.action("Settle disagreements…", when=is_idle)
def settle(space: Workspace) -> None:
    if not annotators.count_disagreements(space.session.library):
        tell(space, "There is no disagreement to settle.")
        return
    dialog = SettleDialog(space, space.session)
    dialog.finished.connect(lambda: space.session.show(Changes(concepts=True)))
    dialog.open()
