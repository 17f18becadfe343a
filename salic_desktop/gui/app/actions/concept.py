"""Actions that make, teach and measure a concept."""

import functools
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from salic_desktop.facts import Fact
from salic_desktop.gui.app.actions.action import ConceptWork, Menu, has_idle_concept, is_idle, run_on_concept
from salic_desktop.gui.app.workspace import Workspace
from salic_desktop.gui.basics import tell
from salic_desktop.gui.dialogs.carry import CarryDialog
from salic_desktop.gui.dialogs.concept import ConceptDialog
from salic_desktop.gui.dialogs.import_photos import CSV_FILES
from salic_desktop.gui.dialogs.restore import DeletedConceptsDialog
from salic_desktop.gui.state.jobs import Done
from salic_desktop.gui.state.session import Scope
from salic_desktop.library.handle import Library
from salic_desktop.store.concepts import Concept
from salic_desktop.task import Task
from salic_desktop.wording import tr, trn
from salic_desktop.workflows.measure import keyword_rows
from salic_desktop.workflows.teach import adopting, concepts, deciding, label_files, paper_rounds, rounds, scheduling

MENU = Menu()


def turn_page(space: Workspace, work: ConceptWork, done: Done = lambda _: None) -> None:
    space.show_tab(space.review)
    if is_idle(space):
        space.session.begin_turn()
        run_on_concept(space, work, done)


def _next_page(space: Workspace) -> None:
    session = space.session
    if session.scope is Scope.CONCEPT:
        turn_page(space, functools.partial(rounds.next_page, blind=session.blind), lambda _: _tell_if_repeated(space))
        return
    is_for_new = session.scope is Scope.NEW_PHOTOS

    def show(concept: Concept | None) -> None:
        if concept:
            session.select(concept.id)
            return
        session.scope = Scope.LIBRARY
        space.show_tab(space.keywords)
        session.said.emit(tr("Nothing more needs a look."))
        if not session.library.sitting.repeats:
            space.actions_by_name["new_photos" if is_for_new else "write_all"].trigger()

    def choose(library: Library, _current: Concept, task: Task) -> Concept | None:
        return scheduling.next_page(library, task, blind=session.blind, only_new=is_for_new)

    turn_page(space, choose, show)


def _tell_if_repeated(space: Workspace) -> None:
    if space.session.library.sitting.repeats and not space.session.awaits_answers:
        space.session.announce(tr("You have answered every page that the others have."))


def check_new_photos(space: Workspace) -> None:
    space.session.scope = Scope.NEW_PHOTOS
    _next_page(space)


def open_row(space: Workspace, row: keyword_rows.Row) -> None:
    """A keyword is adopted first."""

    def begin(concept: Concept) -> None:
        space.session.scope = Scope.CONCEPT
        space.session.select(concept.id)
        space.show_tab(space.review)
        if space.session.round is None:
            _next_page(space)

    if row.concept:
        begin(row.concept)
    elif row.next == keyword_rows.Next.FIND_FACES:
        space.actions_by_name["find_faces"].trigger()
    elif row.next == keyword_rows.Next.PARENT:
        space.actions_by_name["show_photos"].trigger()
    else:
        space.session.run(
            lambda task: adopting.adopt(space.session.library, [row.path], task), lambda made: begin(made[0])
        )


def can_teach(space: Workspace) -> bool:
    """An annotator who repeats the others' pages makes none."""
    return has_idle_concept(space) and not space.session.library.sitting.repeats and space.tab is not space.keywords


def can_carry_on(space: Workspace) -> bool:
    can_begin = space.tab is space.keywords and bool(space.keywords.adoptable) and is_idle(space)
    return (has_idle_concept(space) or can_begin) and not space.session.turning_page


@MENU.action(tr("Continue"), "C", hint=tr("Do whatever helps most"), when=can_carry_on)
def carry_on(space: Workspace) -> None:
    session = space.session
    if session.concept is None:
        words, session.scope = space.keywords.adoptable, Scope.LIBRARY
        session.run(lambda task: adopting.adopt(session.library, words, task), lambda _: _next_page(space))
    elif space.tab is space.keywords:
        session.scope = Scope.LIBRARY
        _next_page(space)
    elif session.is_done:
        space.actions_by_name["write_tags"].trigger()
    elif session.awaits_answers and space.tab is not space.review:
        space.show_tab(space.review)
    elif session.awaits_answers and session.page_is_blind:
        session.said.emit(tr("A blind round has no sides to accept. Press Y, N or S on each photo."))
    elif session.awaits_answers:
        _confirm_the_rest(space)
    else:
        _next_page(space)


def _confirm_the_rest(space: Workspace) -> None:
    session = space.session
    if not (looked_at := space.review.looked_at):
        session.said.emit(tr("Look at each photo first: these answers become tags."))
        return
    sides = {item.photo: item.positive for item in session.page if item.photo in looked_at}
    session.decide(sides, lambda library, concept: deciding.confirm(library, concept, looked_at))
    if session.awaits_answers:
        space.review.move_on(from_start=True)
        session.said.emit(tr("Some photos were out of sight. Look at these too, and continue."))
    else:
        _next_page(space)


@MENU.action(tr("Learn a new keyword…"), "Ctrl+N", when=is_idle, starts_group=True)
def new_concept(space: Workspace) -> None:
    ConceptDialog(space, space.session, None, lambda: begin(space)).open()


def begin(space: Workspace) -> None:
    space.session.scope = Scope.CONCEPT
    _next_page(space)


@MENU.action(
    tr("Learn your keywords"),
    "A",
    hint=tr("The selected ones, or all that can be learnt"),
    when=lambda space: is_idle(space) and space.tab is space.keywords and space.keywords.to_adopt,
)
def adopt(space: Workspace) -> None:
    session, words = space.session, space.keywords.to_adopt
    session.run(
        lambda task: adopting.adopt(session.library, words, task),
        lambda made: session.said.emit(
            trn(
                len(made),
                "It will learn 1 keyword. Press C to continue.",
                "It will learn {n:,} keywords. Press C to continue.",
            )
        ),
    )


@MENU.action(
    tr("Bring one from another library…"), hint=tr("Or from an exported model, to teach it further"), when=is_idle
)
def carry_concept(space: Workspace) -> None:
    kinds = tr("Libraries and models (*.salic *.json);;All files (*)")
    if name := QFileDialog.getOpenFileName(space, tr("A library or a model"), "", kinds)[0]:
        CarryDialog(space, space.session, Path(name), lambda: begin(space)).open()


def _meant(space: Workspace) -> Concept | None:
    """Under Keywords it is the current row's, since no other is named there."""
    if space.tab is not space.keywords:
        return space.session.concept
    return row.concept if (row := space.keywords.table.current) else None


def _has_meant(space: Workspace) -> bool:
    return is_idle(space) and _meant(space) is not None


@MENU.action(
    tr("How it is learnt…"), "Shift+F2", hint=tr("Its name, kind, and the tags that count for it"), when=_has_meant
)
def edit_concept(space: Workspace) -> None:
    ConceptDialog(space, space.session, _meant(space), lambda: more_examples(space)).open()


@MENU.action(
    tr("Stop learning it"), hint=tr("Your photos keep the keyword, and your answers can be restored"), when=_has_meant
)
def delete_concept(space: Workspace) -> None:
    if concept := _meant(space):
        session = space.session
        session.change(lambda: concepts.delete(session.library, concept), lambda _: session.tell_last_step())


@MENU.action(tr("Restore one that was stopped…"), when=is_idle)
def restore_concept(space: Workspace) -> None:
    if space.session.library.concepts.deleted():
        DeletedConceptsDialog(space, space.session).open()
    else:
        tell(space, tr("No keyword has been stopped."))


@MENU.action(
    tr("More examples"),
    "Ctrl+E",
    hint=tr("Propose other likely photos"),
    when=lambda space: can_teach(space) and space.session.is_seeding,
    starts_group=True,
)
def more_examples(space: Workspace) -> None:
    turn_page(space, paper_rounds.propose_seed)


@MENU.action(tr("Cancel the running job"), "Esc", when=lambda space: not is_idle(space))
def cancel(space: Workspace) -> None:
    space.session.working.cancel()


def read_csv(space: Workspace, title: str, read: Callable[[Library, Concept, Path, Task], Fact]) -> None:
    if name := QFileDialog.getOpenFileName(space, title, "", CSV_FILES)[0]:
        run_on_concept(
            space,
            lambda library, concept, task: read(library, concept, Path(name), task),
            lambda text: tell(space, text),
        )


@MENU.action(tr("Import my labels…"), when=has_idle_concept, starts_group=True)
def import_labels(space: Workspace) -> None:
    def read(library: Library, concept: Concept, path: Path, _task: Task) -> Fact:
        return label_files.answer_from_csv(library, concept.name, path)

    read_csv(space, tr("Your labels (file, label)"), read)
