"""Actions that take results out."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from salic_desktop.gui.app.actions.action import Menu, has_idle_concept, is_idle
from salic_desktop.gui.app.actions.concept import check_new_photos
from salic_desktop.gui.app.workspace import Workspace
from salic_desktop.gui.dialogs.write_tags import WriteTagsDialog
from salic_desktop.gui.dialogs.written import export_keywords, report_sidecars
from salic_desktop.gui.state.session import Scope
from salic_desktop.library.handle import Library
from salic_desktop.store.concepts import Concept
from salic_desktop.task import Task
from salic_desktop.wording import tr
from salic_desktop.workflows.publish import exporting, write_back

MENU = Menu()


def can_preview(space: Workspace) -> bool:
    """The proposals would give away the classifier's side on an open blind round."""
    return is_idle(space) and not space.session.is_hiding_page


@MENU.action(tr("Write tags to sidecars…"), "Ctrl+T", when=can_preview)
def write_tags(space: Workspace) -> None:
    session = space.session
    if session.concept and space.tab is not space.keywords and session.scope is Scope.CONCEPT:
        WriteTagsDialog(space, session, [session.concept]).open()
    else:
        write_all(space)


@MENU.action(tr("Write tags for all keywords…"), "Ctrl+Shift+T", when=can_preview)
def write_all(space: Workspace) -> None:
    WriteTagsDialog(space, space.session, space.session.library.concepts.all()).open()


@MENU.action(tr("New since last time…"), hint=tr("What the new photos would get"), when=can_preview)
def new_photos(space: Workspace) -> None:
    library = space.session.library
    dialog = WriteTagsDialog(space, space.session, library.concepts.all(), library.meta.seen_up_to)
    dialog.look_wanted.connect(lambda: check_new_photos(space))
    dialog.open()


@MENU.action(
    tr("Keywords for ExifTool or Apple Photos…"), hint=tr("For a photo manager that ignores sidecars"), when=is_idle
)
def hand_over(space: Workspace) -> None:
    export_keywords(space, space.session, space.session.library.concepts.all())


@MENU.action(
    tr("Undo the last write to sidecars"),
    when=lambda space: is_idle(space) and space.session.library.sidecar_journal.latest_batch(),
)
def unwrite_tags(space: Workspace) -> None:
    space.session.run(
        lambda task: write_back.undo(space.session.library, task),
        lambda outcome: report_sidecars(space, outcome[0], outcome[1], is_undo=True),
    )


def _export(space: Workspace, export: Callable[[Library, Concept, Path, Task], None], name: str) -> None:
    if concept := space.session.concept:
        _export_library(space, lambda library, path, task: export(library, concept, path, task), name)


@MENU.action(tr("Labels as CSV…"), when=has_idle_concept, starts_group=True)
def export_labels(space: Workspace) -> None:
    _export(space, exporting.export_labels, QFileDialog.getSaveFileName(space, tr("Labels"), "labels.csv")[0])


@MENU.action(tr("Scores as CSV…"), when=has_idle_concept)
def export_scores(space: Workspace) -> None:
    _export(space, exporting.export_scores, QFileDialog.getSaveFileName(space, tr("Scores"), "scores.csv")[0])


@MENU.action(tr("Training set as folders…"), when=has_idle_concept)
def export_training_set(space: Workspace) -> None:
    _export(space, exporting.export_training_set, QFileDialog.getExistingDirectory(space, tr("An empty folder")))


@MENU.action(tr("Model…"), when=has_idle_concept)
def export_model(space: Workspace) -> None:
    _export(space, exporting.export_model, QFileDialog.getSaveFileName(space, tr("Model"), "model.json")[0])


def _export_library(space: Workspace, export: Callable[[Library, Path, Task], None], name: str) -> None:
    if name:
        session = space.session
        session.run(
            lambda task: export(session.library, Path(name), task),
            lambda _: session.said.emit(tr("Exported to {name}", name=name)),
        )


@MENU.action(tr("Every answer as CSV…"), when=has_idle_concept, starts_group=True)
def export_answers(space: Workspace) -> None:
    _export_library(
        space, exporting.export_answers, QFileDialog.getSaveFileName(space, tr("Answers"), "answers.csv")[0]
    )


@MENU.action(
    tr("Report on the oracles…"),
    hint=tr("One HTML file with the comparisons and their settings"),
    when=has_idle_concept,
)
def export_report(space: Workspace) -> None:
    from salic_desktop import report  # its charts are slow to load

    _export_library(space, report.export, QFileDialog.getSaveFileName(space, tr("Report"), "report.html")[0])
