"""Actions for a study: the paper's own rounds, check photos, and several annotators."""

import functools
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QInputDialog

from salic_desktop.facts import Note
from salic_desktop.gui.app.actions.action import Menu, has_idle_concept, is_idle, run_on_concept
from salic_desktop.gui.app.actions.concept import can_teach, read_csv, turn_page
from salic_desktop.gui.app.workspace import Workspace
from salic_desktop.gui.basics import tell
from salic_desktop.gui.dialogs.annotators import AnnotatorDialog, SettleDialog
from salic_desktop.gui.dialogs.check import CheckDialog
from salic_desktop.gui.dialogs.restore import COPIES
from salic_desktop.gui.dialogs.rounds import RoundsDialog
from salic_desktop.store.concepts import Concept
from salic_desktop.store.history import Changes
from salic_desktop.wording import tr
from salic_desktop.workflows import safekeeping
from salic_desktop.workflows.measure import checking, overview
from salic_desktop.workflows.teach import (
    annotators,
    deciding,
    paper_rounds,
)

MENU = Menu()


def can_accept_rest(space: Workspace) -> bool:
    session = space.session
    is_open = not session.page_is_blind and not any(item.purpose for item in session.page) and not session.turning_page
    return space.tab is space.review and is_open and space.review.undecided > 0 and not session.library.sitting.repeats


@MENU.action(tr("Compare the oracles"), "Ctrl+6", hint=tr("You, the tags and other annotators, side by side"))
def compare(space: Workspace) -> None:
    space.show_tab(space.compare)


@MENU.action(
    tr("Blind mode"),
    "Ctrl+B",
    hint=tr("Hide the oracle's side and scores until you have answered"),
    checked=lambda space: space.session.blind,
)
def blind(space: Workspace) -> None:
    space.session.set_blind(not space.session.blind)


@MENU.action(
    tr("Scores as numbers"),
    hint=tr("On every card, with a plot of the round"),
    checked=lambda space: space.session.shows_numbers,
)
def numbers(space: Workspace) -> None:
    space.session.show_numbers(not space.session.shows_numbers)


@MENU.action(tr("Rounds, and rolling back…"), when=has_idle_concept)
def rounds(space: Workspace) -> None:
    RoundsDialog(space, space.session).open()


@MENU.action(
    tr("Accept the rest"),
    "Ctrl+Return Ctrl+Enter",
    hint=tr("In one of the paper's rounds, every undecided photo takes the oracle's side, unseen"),
    when=can_accept_rest,
    starts_group=True,
)
def accept_rest(space: Workspace) -> None:
    space.session.do(deciding.accept_rest)


@MENU.action(
    tr("A round as in the paper"), "R Ctrl+R", hint=tr("On the oracle's side, from the whole library"), when=can_teach
)
def next_round(space: Workspace) -> None:
    turn_page(space, functools.partial(paper_rounds.next_round, blind=space.session.blind))


@MENU.action(tr("Run hands-free"), "Ctrl+Shift+R", hint=tr("Let the tags answer a few rounds"), when=can_teach)
def hands_free(space: Workspace) -> None:
    turn_page(space, paper_rounds.run_hands_free, lambda run: space.session.announce(run.fact))


@MENU.action(
    tr("Enhance the top…"),
    hint=tr("Run the concepts with the highest predicted gain hands-free"),
    when=has_idle_concept,
)
def enhance(space: Workspace) -> None:
    library = space.session.library
    most = len(library.concepts.all())
    question = tr("Run hands-free on this many concepts, highest predicted gain first:")
    count, confirmed = QInputDialog.getInt(space, tr("Enhance the top concepts"), question, min(3, most), 1, most)

    def done(reports: list[tuple[Concept, paper_rounds.RunReport]]) -> None:
        tell(space, "\n\n".join(f"{concept.name}. {report.fact}" for concept, report in reports) or Note.NONE_WAITING())

    if confirmed:
        space.session.run(lambda task: overview.enhance_top(library, count, task), done)


@MENU.action(
    tr("Check photos…"),
    "Ctrl+K",
    hint=tr("Answer a fair sample, for the comparisons and a narrower gain"),
    when=has_idle_concept,
    starts_group=True,
)
def check(space: Workspace) -> None:
    session = space.session

    def ask(drawn: int = 0) -> None:
        if None in session.checks.values():
            dialog = CheckDialog(space, session)
            dialog.finished.connect(lambda: space.show_tab(space.gain))
            dialog.finished.connect(lambda: session.show(Changes()))
            dialog.open()
        else:
            space.show_tab(space.gain)
            tell(
                space,
                tr("{drawn} more check photos were drawn, and the imported true labels answered them.", drawn=drawn),
            )

    if None in session.checks.values():
        ask()
    else:
        run_on_concept(space, checking.draw, ask)


@MENU.action(
    tr("Import true labels…"),
    hint=tr("A CSV to draw check photos from. The learner never sees it"),
    when=has_idle_concept,
)
def import_truth(space: Workspace) -> None:
    read_csv(space, tr("True labels (file, label)"), checking.import_truth)


@MENU.action(tr("Answer as…"), hint=tr("For a study with several annotators"), when=is_idle, starts_group=True)
def answer_as(space: Workspace) -> None:
    AnnotatorDialog(space, space.session).open()


@MENU.action(tr("Merge a copy's answers…"), hint=tr("From a copy on which another annotator has worked"), when=is_idle)
def merge_copy(space: Workspace) -> None:
    if name := QFileDialog.getOpenFileName(space, tr("A copy of this library"), "", COPIES)[0]:
        space.session.run(
            lambda _: safekeeping.bring_back(space.session.library, Path(name)), lambda text: tell(space, text)
        )


@MENU.action(tr("Settle disagreements…"), when=is_idle)
def settle(space: Workspace) -> None:
    if not annotators.count_disagreements(space.session.library):
        tell(space, tr("There is no disagreement to settle."))
        return
    dialog = SettleDialog(space, space.session)
    dialog.finished.connect(lambda: space.session.show(Changes(concepts=True)))
    dialog.open()
