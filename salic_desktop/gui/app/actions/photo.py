"""Actions on the selected photos."""

import functools
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication

from salic_desktop.errors import SalicError
from salic_desktop.gui.app.actions import concept
from salic_desktop.gui.app.actions.action import Menu
from salic_desktop.gui.app.workspace import Workspace
from salic_desktop.gui.dialogs.concept import ConceptDialog
from salic_desktop.gui.dialogs.occasion import OccasionDialog
from salic_desktop.gui.dialogs.viewer import Viewer
from salic_desktop.learning.pointing import Box
from salic_desktop.store.concepts import HANDS_FREE
from salic_desktop.wording import tr
from salic_desktop.workflows.teach import deciding

MOST_AT_ONCE = 5000
MENU = Menu()


def has_photo(space: Workspace) -> bool:
    return space.tab.current is not None


def can_answer(space: Workspace) -> bool:
    is_turning = space.session.turning_page and space.tab is space.review
    return space.session.concept is not None and not is_turning and has_photo(space)


def can_accept(space: Workspace) -> bool:
    photo = space.tab.current
    is_suggested = photo is not None and space.tab.suggestion(photo) is not None
    return is_suggested and can_answer(space) and not space.session.page_is_blind


def _decide(space: Workspace, decide: Callable[[list[int]], object]) -> None:
    tab = space.tab
    if len(photos := tab.selected()) > MOST_AT_ONCE:
        raise SalicError(
            tr("Select at most {most_at_once:,} photos at once, or import a CSV of labels.", most_at_once=MOST_AT_ONCE)
        )
    if photos:
        before = tab.current
        decide(photos)
        if tab.current == before:
            tab.move_on()


def _answer(space: Workspace, value_of: Callable[[int], bool]) -> None:
    _decide(space, lambda photos: space.tab.answer({photo: value_of(photo) for photo in photos}))


@MENU.action(tr("Yes, it has the keyword"), "Y", when=can_answer)
def yes(space: Workspace) -> None:
    _answer(space, lambda _: True)


@MENU.action(tr("No, it does not"), "N", when=can_answer)
def no(space: Workspace) -> None:
    _answer(space, lambda _: False)


def _skip(space: Workspace, photos: list[int]) -> None:
    space.session.decide(dict.fromkeys(photos), lambda library, concept: deciding.skip(library, concept, photos))


@MENU.action(tr("Skip"), "S", hint=tr("Leave it without a label, and do not suggest it again"), when=can_answer)
def skip(space: Workspace) -> None:
    if space.tab is space.review:
        _decide(space, lambda photos: _skip(space, photos))
    else:
        space.tab.step(1)


@MENU.action(
    tr("Accept its side"), "Return Enter", hint=tr("In a round, of all the rest"), when=can_accept, only_in_grids=True
)
def accept(space: Workspace) -> None:
    is_enlarged = bool(QApplication.activeModalWidget())  # only one photo is in sight then
    if space.tab is space.review and space.session.round and space.session.round.kind != HANDS_FREE and not is_enlarged:
        space.actions_by_name["carry_on"].trigger()
    else:
        _answer(space, lambda photo: bool((item := space.tab.suggestion(photo)) and item.positive))


@MENU.action(tr("Clear its label"), "Delete", when=can_answer, only_in_grids=True)
def clear(space: Workspace) -> None:
    _decide(space, lambda photos: space.session.do(deciding.clear, photos))


@MENU.action(tr("Enlarge"), "Space", when=has_photo, starts_group=True, only_in_grids=True)
def enlarge(space: Workspace) -> None:
    if (photo := space.tab.current) is not None:
        space.tab.reveal([photo])  # selects it alone: an answer must go only to the photo that is shown
        if space.tab is space.review and (subject := space.session.subjects.get(photo)) and len(subject.photos) > 1:
            OccasionDialog(space, space.session, photo).open()
            return
        start, find = (functools.partial(use, space) for use in (_start_from, _more_like_part))
        Viewer(space.tab, space.actions_by_name, start, find).open()


def _start_from(space: Workspace, photo: int, box: Box) -> None:
    def created() -> None:
        space.session.do(deciding.point_at, photo, box)
        concept.begin(space)

    ConceptDialog(space, space.session, None, created).open()


def _more_like_part(space: Workspace, photo: int, box: Box) -> None:
    space.show_tab(space.photos)
    space.photos.more_like([photo], box)


@MENU.action(
    tr("Open or close its stack"), "B", when=lambda space: space.tab is space.photos and space.photos.current_stack
)
def toggle_stack(space: Workspace) -> None:
    space.photos.toggle_stack()


@MENU.action(tr("Show in folder"), "Ctrl+L", when=has_photo)
def show_in_folder(space: Workspace) -> None:
    library = space.session.library
    folders = (library.locate(file).parent for file in library.catalogue.files_of(space.tab.current or 0))
    if (folder := next(filter(Path.is_dir, folders), None)) is None:
        raise SalicError(tr("That photo's folder is not there just now."))
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder))


@MENU.action(tr("More like these"), "M", hint=tr("Photos like the selected ones"), when=has_photo)
def more_like_this(space: Workspace) -> None:
    if photos := space.tab.selected():
        space.show_tab(space.photos)
        space.photos.more_like(photos)
