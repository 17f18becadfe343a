"""Actions on the owner's keywords: in the tree, and on the selected photos."""

from PySide6.QtWidgets import QApplication

from salic_desktop.gui.app.actions.action import Action, Menu, is_idle
from salic_desktop.gui.app.workspace import Workspace
from salic_desktop.gui.basics import ask
from salic_desktop.gui.dialogs import renaming
from salic_desktop.messages.keywords import shown
from salic_desktop.photos.keyword_paths import leaf_of
from salic_desktop.photos.text import fold
from salic_desktop.wording import tr, trn
from salic_desktop.workflows.browse import keyword_panel
from salic_desktop.workflows.measure.keyword_rows import Next, Row

MOST_PASTED = 100
HOW_TO_RENAME = tr("Type a new name, or Animals|Dog to move it, or another keyword to merge them. Dragging works too.")
TREE, PHOTOS = Menu(), Menu()


def has_row(space: Workspace) -> bool:
    row = space.keywords.table.current
    return space.tab is space.keywords and row is not None and row.next != Next.IDEA


@TREE.action(
    tr("Rename, move or merge"),
    "F2",
    hint=tr("Type its new path, with | between levels"),
    when=lambda space: has_row(space) or (space.tab is not space.keywords and space.session.concept),
)
def rename_keyword(space: Workspace) -> None:
    if space.tab is space.keywords:
        space.keywords.table.rename_current()
        space.session.said.emit(HOW_TO_RENAME)
    else:
        space.actions_by_name["edit_concept"].trigger()


def rename(space: Workspace, row: Row, path: str) -> None:
    renaming.confirm(
        space, space.session, row.path, path, lambda planned: space.keywords.reveal_keyword(fold(planned.new))
    )


def drop(space: Workspace, row: Row, target: Row) -> None:
    choices = {
        tr("Move it below"): lambda: rename(space, row, f"{target.path}|{leaf_of(row.path)}"),
        tr("Merge them"): lambda: rename(space, row, target.path),
    }
    question = tr("Move “{old}” below “{new}”, or merge the two?", old=shown(row.path), new=shown(target.path))
    ask(space, question, choices)


@TREE.action(tr("Show its photos"), "P", when=has_row)
def show_photos(space: Workspace) -> None:
    if row := space.keywords.table.current:
        space.show_tab(space.photos)
        space.photos.show_keyword(row.path)


@TREE.action(tr("Merge the doubles…"), when=lambda space: is_idle(space) and space.keywords.merges)
def suggest_merges(space: Workspace) -> None:
    dialog = renaming.MergesDialog(space, space.session, space.keywords.merges)
    dialog.finished.connect(lambda: space.keywords.show_merges([]))
    dialog.finished.connect(space.keywords.arrive)
    dialog.open()


def has_selection(space: Workspace) -> bool:
    return space.tab is space.photos and space.photos.current is not None


@PHOTOS.action(tr("Add a keyword"), "K", when=has_selection, starts_group=True)
def add_keyword(space: Workspace) -> None:
    space.side.keywords.field.setFocus()


@PHOTOS.action(
    tr("Remove a keyword"), "Shift+K", hint=tr("Choose one in the list, and press Delete"), when=has_selection
)
def remove_keyword(space: Workspace) -> None:
    space.side.keywords.go_to_list()


@PHOTOS.action(tr("Copy the keywords"), "Ctrl+C", when=has_selection, only_in_grids=True)
def copy_keywords(space: Workspace) -> None:
    """Without the proposals, which nobody has vouched for."""
    entries = keyword_panel.entries(space.session.library, [space.photos.current or 0])
    keywords = [one.keyword for one in entries if one.state != keyword_panel.State.PROPOSED]
    QApplication.clipboard().setText("\n".join(keywords))
    space.session.said.emit(trn(len(keywords), "Copied 1 keyword.", "Copied {n:,} keywords."))


@PHOTOS.action(tr("Paste keywords"), "Ctrl+V", when=has_selection, only_in_grids=True)
def paste_keywords(space: Workspace) -> None:
    keywords = [line for line in QApplication.clipboard().text().splitlines() if line.strip()]
    if 0 < len(keywords) <= MOST_PASTED:
        space.side.keywords.edit(add=keywords)
    else:
        space.session.said.emit(tr("Copy a photo's keywords first."))


def _likely_action(place: int) -> Action[Workspace]:
    return Action(
        f"add_likely_{place + 1}",
        lambda space: space.side.keywords.add_likely(place),
        tr("Add likely keyword {number}", number=place + 1),
        str(place + 1),
        when=has_selection,
        only_in_grids=True,
    )


LIKELY = list(map(_likely_action, range(keyword_panel.MOST_LIKELY)))
