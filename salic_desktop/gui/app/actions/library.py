"""Actions on the library's folders and files."""

import functools
from collections.abc import Callable
from datetime import date
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from salic_desktop.encoders.registry import encoder_named
from salic_desktop.gui.app.actions.action import Menu, is_idle
from salic_desktop.gui.app.workspace import Workspace
from salic_desktop.gui.basics import ask, tell
from salic_desktop.gui.dialogs.changed_photos import ChangedPhotosDialog
from salic_desktop.gui.dialogs.encoder import EncoderDialog
from salic_desktop.gui.dialogs.folders import FoldersDialog
from salic_desktop.gui.dialogs.import_photos import ImportDialog, ImportRequest
from salic_desktop.gui.dialogs.naming import NamingDialog
from salic_desktop.messages import importing as import_words
from salic_desktop.task import Task
from salic_desktop.wording import sentences, tr
from salic_desktop.workflows import safekeeping
from salic_desktop.workflows.ingest import demo, finding_faces, folders, following, importing

MOST_PROBLEMS_SHOWN = 500
MENU = Menu()


def is_not_importing(space: Workspace) -> bool:
    return not space.session.importing.busy


def start_import(space: Workspace, request: ImportRequest) -> None:
    library = space.session.library

    def work(task: Task) -> importing.ImportReport:
        if request.encoder and library.pictures.is_empty():  # as after a download that failed
            library.pictures.set_encoder(encoder_named(request.encoder).id)
        folders.choose(library, request.exclude)
        return importing.import_folder(library, request.folder, task, request.tags, request.folder_tags)

    _import(space, work)
    if not library.pictures.latest():
        space.show_tab(space.photos)


def look_for_news(space: Workspace) -> None:
    """A library that has just been opened is rescanned in the background. An unplugged drive is no news."""
    library = space.session.library
    known = library.catalogue.folders()
    if known and all(folders.is_present(folder.path) for folder in known) and not demo.is_demo(library.path):
        _import(space, lambda task: importing.rescan(library, task), is_asked_for=False)


def _import(space: Workspace, work: Callable[[Task], importing.ImportReport], is_asked_for: bool = True) -> None:
    session = space.session

    def done(report: importing.ImportReport) -> None:
        if not is_asked_for:
            session.said.emit(import_words.about(report) if report.read or report.left or report.notes else "")
            return
        session.said.emit(import_words.about(report))
        if session.concept is None and space.photos.is_being_browsed:
            session.said.emit(
                sentences(import_words.about(report), tr("Go to Keywords (Ctrl+0) to choose what it should learn."))
            )
        elif session.concept is None:
            space.show_tab(space.keywords)
        if report.passed_over.in_cloud:
            ask(space, import_words.about(report), {tr("Download and read them"): lambda: download(space)})
        elif report.skipped or report.with_problems or report.notes:
            files = session.library.catalogue.files_with_problems()
            problems = [f"{file.path}: {file.problem}" for file in files if file.reason]
            tell(space, import_words.about(report), problems[:MOST_PROBLEMS_SHOWN])

    session.run(work, done, session.importing)


@MENU.action(tr("Add a folder, a tags file or a catalogue…"), when=is_not_importing, starts_group=True)
def add_folder(space: Workspace) -> None:
    known = space.session.library.catalogue.folders()
    ImportDialog(space, known[0].path if known else None, None, lambda request: start_import(space, request)).open()


@MENU.action(
    tr("Rescan the folders"),
    "F5",
    hint=tr("Read what has changed, or go on with a cancelled import"),
    when=is_not_importing,
)
def rescan(space: Workspace) -> None:
    _import(space, lambda task: importing.rescan(space.session.library, task))


@MENU.action(tr("Download the photos that are only in the cloud"), when=is_not_importing)
def download(space: Workspace) -> None:
    _import(space, lambda task: importing.rescan(space.session.library, task, download=True))


@MENU.action(tr("Read every file again"), hint=tr("Also those that look unchanged"), when=is_not_importing)
def rescan_all(space: Workspace) -> None:
    _import(space, lambda task: importing.rescan(space.session.library, task, everything=True))


@MENU.action(tr("Folders and skipped files…"))
def show_folders(space: Workspace) -> None:
    FoldersDialog(space, space.session).open()


@MENU.action(tr("Photos that changed…"), hint=tr("Say whether they keep their labels"), when=is_not_importing)
def changed_photos(space: Workspace) -> None:
    if questions := following.questions(space.session.library):
        ChangedPhotosDialog(space, space.session, questions).open()
    else:
        tell(space, tr("No photo is in doubt."))


@MENU.action(tr("Change the encoder…"), when=is_not_importing)
def change_encoder(space: Workspace) -> None:
    EncoderDialog(space, space.session).open()


def _has_faces(space: Workspace) -> bool:
    return bool(space.session.library.meta.finds_faces)


@MENU.action(tr("Find faces…"), hint=tr("To learn people's names"), when=is_not_importing, starts_group=True)
def find_faces(space: Workspace) -> None:
    session = space.session

    def begin() -> None:
        work = functools.partial(finding_faces.turn_on, session.library)
        session.run(work, lambda found: session.said.emit(import_words.about_faces(found)), session.importing)

    ask(space, import_words.BEFORE_FACES, {tr("Find faces"): begin})


@MENU.action(tr("Name the faces that recur…"), when=is_idle)
def name_faces(space: Workspace) -> None:
    if space.session.library.results.unnamed_faces():
        NamingDialog(space, space.session).open()
    else:
        tell(space, tr("Every face that recurs has a name.") if _has_faces(space) else tr("Choose Find faces first."))


@MENU.action(tr("Forget the faces…"), when=is_not_importing)
def forget_faces(space: Workspace) -> None:
    session = space.session

    def begin() -> None:
        session.run(
            lambda _: finding_faces.forget(session.library),
            lambda _: tell(space, import_words.FACES_FORGOTTEN),
            session.importing,
        )

    if _has_faces(space):
        ask(
            space,
            tr("Delete all that the app knows of faces? Your answers and tags are kept."),
            {tr("Delete them"): begin},
        )
    else:
        tell(space, tr("This library holds no faces."))


@MENU.action(tr("Back up the whole library…"), when=is_idle, starts_group=True)
def back_up(space: Workspace) -> None:
    session = space.session
    usual = f"{session.library.path.stem} {date.today()}.salic"
    if name := QFileDialog.getSaveFileName(space, tr("A copy of the library"), usual, tr("Libraries (*.salic)"))[0]:
        session.run(
            lambda task: safekeeping.back_up(session.library, Path(name), task),
            lambda _: session.said.emit(tr("Backed up to {name}", name=name)),
        )
