"""The Edit and View menus."""

from salic_desktop.facts import Fact
from salic_desktop.gui.app.actions.action import Action, Menu, is_idle
from salic_desktop.gui.app.workspace import PLACES, Workspace
from salic_desktop.wording import tr

SIZE_STEP = 1.35
EDIT, VIEW = Menu(), Menu()


def _undo_name(space: Workspace) -> Fact | None:
    return space.session.undo_name


def _redo_name(space: Workspace) -> Fact | None:
    return space.session.redo_name


@EDIT.action(
    tr("Undo"),
    "Ctrl+Z",
    when=lambda space: is_idle(space) and (_undo_name(space) or space.session.is_saving),
    detail=_undo_name,
)
def undo(space: Workspace) -> None:
    space.session.travel(False, space.tab.reveal)


@EDIT.action(
    tr("Redo"),
    "Ctrl+Shift+Z Ctrl+Y",
    when=lambda space: is_idle(space) and (_redo_name(space) or space.session.is_saving),
    detail=_redo_name,
)
def redo(space: Workspace) -> None:
    space.session.travel(True, space.tab.reveal)


@EDIT.action(tr("Search"), "Ctrl+F", hint=tr("The photos; or under Keywords, the keywords"), starts_group=True)
def find(space: Workspace) -> None:
    if space.tab is not space.keywords:
        space.show_tab(space.photos)
    field = space.keywords.filter if space.tab is space.keywords else space.photos.search
    field.setFocus()
    field.selectAll()


@EDIT.action(tr("Go to a keyword"), "Ctrl+G", when=lambda space: space.concepts.isVisible())
def pick_concept(space: Workspace) -> None:
    space.concepts.begin_typing()


def _tab_action(number: int, title: str) -> Action[Workspace]:
    return Action(f"tab_{number}", lambda space: space.tabs.setCurrentIndex(number), title, f"Ctrl+{number}")


VIEW.extend(_tab_action(number, tab.title) for number, tab in enumerate(PLACES))


@VIEW.action(tr("Larger thumbnails"), "Ctrl++ Ctrl+=", starts_group=True)
def larger(space: Workspace) -> None:
    space.card_size.setValue(round(space.card_size.value() * SIZE_STEP))


@VIEW.action(tr("Smaller thumbnails"), "Ctrl+-")
def smaller(space: Workspace) -> None:
    space.card_size.setValue(round(space.card_size.value() / SIZE_STEP))


@VIEW.action(
    tr("Whole pictures in a round"),
    "W",
    hint=tr("In place of the part that speaks most for the keyword"),
    when=lambda space: space.tab is space.review,
    checked=lambda space: space.review.shows_whole,
)
def whole_pictures(space: Workspace) -> None:
    space.review.toggle_whole()
