"""After a write: what happened, and how the tags reach the photo manager."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from salic_desktop.facts import Fact
from salic_desktop.gui.basics import tell
from salic_desktop.gui.state.session import Session
from salic_desktop.messages import writing
from salic_desktop.messages.managers import after_writing
from salic_desktop.store.concepts import Concept
from salic_desktop.task import Task
from salic_desktop.wording import tr
from salic_desktop.workflows.publish import handing_over
from salic_desktop.workflows.publish.planning import Plan
from salic_desktop.workflows.sidecars import managers
from salic_desktop.workflows.teach import proposing


def report_sidecars(
    parent: QWidget, count: int, problems: list[Fact], steps: str = "", is_undo: bool = False
) -> QMessageBox:
    return tell(parent, f"{writing.outcome(count, len(problems), is_undo)}\n\n{steps}".strip(), problems)


def report_write(parent: QWidget, session: Session, plan: Plan, count: int, problems: list[Fact]) -> None:
    manager = plan.options.manager
    steps = after_writing(manager)
    if plan.ignored:
        unseen = tr(
            "{manager} will not see {count:,} of them until you apply an export.",
            manager=manager.name,
            count=plan.ignored,
        )
        steps = f"{unseen}\n\n{steps}"
    box = report_sidecars(parent, count, problems, steps if count else "")
    if plan.ignored or plan.still_embedded:
        export = box.addButton(
            tr("Export for it…") if plan.ignored else tr("Export for ExifTool…"), QMessageBox.ButtonRole.AcceptRole
        )
        export.clicked.connect(lambda: export_keywords(parent, session, list(plan.keywords)))


def export_keywords(parent: QWidget, session: Session, concepts: Sequence[Concept]) -> None:
    library = session.library
    manager = managers.of(library)
    usual = "keywords.csv" if manager.export == managers.OSXPHOTOS else "keywords.args"

    def export(task: Task) -> Fact:
        living = [concept for one in concepts if (concept := library.concepts.get(one.id))]
        return handing_over.export(library, proposing.for_writing(library, living, task), manager, Path(name), task)

    def show(command: str) -> None:
        tell(parent, command).setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    if name := QFileDialog.getSaveFileName(parent, tr("Export the keywords"), usual)[0]:
        session.run(export, show)
