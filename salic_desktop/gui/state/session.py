"""An open library as the window sees it: the current concept, its jobs, and one signal when anything changes."""

import dataclasses
import functools
from collections.abc import Callable, Mapping
from enum import Enum, auto
from typing import Any, Concatenate, ParamSpec

from PySide6.QtCore import QObject, QTimer, Signal

from salic_desktop.errors import Cancelled, LibraryLost, LibraryOverwritten, SalicError
from salic_desktop.facts import Fact
from salic_desktop.gui import failures, theme
from salic_desktop.gui.state.jobs import Done, Failed, Lane, Work
from salic_desktop.gui.state.reading import Reading, read
from salic_desktop.gui.state.thumbnails import Thumbnails
from salic_desktop.gui.state.writer import Write, Writer
from salic_desktop.learning.tagging.next_round import Stage
from salic_desktop.library.handle import Library
from salic_desktop.store.answers import Purpose
from salic_desktop.store.concepts import HANDS_FREE, PERSON, REVIEW, SEED, Concept, Label, Round, Suggestion
from salic_desktop.store.history import Changes
from salic_desktop.task import Task
from salic_desktop.wording import tr
from salic_desktop.workflows.browse import browsing
from salic_desktop.workflows.browse.subjects import Subject
from salic_desktop.workflows.measure import gains
from salic_desktop.workflows.teach import deciding, refreshing

PAGE_TURN = 300  # ms in which a new page takes no answers: nobody has seen it yet
TRAINING_DELAY = 700  # ms after the last decision
UPDATE_SECONDS = 0.5  # between the rows that appear as concepts are worked out
NAMES_KEPT = 2000
EVERYTHING = Changes(concepts=True, files=True)
Arguments = ParamSpec("Arguments")
Decision = tuple[int, Mapping[int, bool | None]]  # a concept, and what was said of some photos


class Scope(Enum):
    """What Continue chooses among."""

    CONCEPT = auto()
    LIBRARY = auto()
    NEW_PHOTOS = auto()


class Session(QObject):
    changed = Signal(object)  # with the Changes
    said = Signal(str)

    def __init__(self, parent: QObject, library: Library) -> None:
        super().__init__(parent)
        self.library, self._writer = library, Writer()
        library.db.never_keep_this_thread_waiting()
        self._foreseen: list[Decision] = []  # that are shown, and still on their way to the library
        self.thumbnails = Thumbnails(self, library)
        self._lanes: list[Lane] = []
        self.importing, self.working, self._training = self.lane(), self.lane(), self.lane(TRAINING_DELAY)
        self.aside = self.lane()  # for whichever dialog is open
        self.concept: Concept | None = None
        self.labels: dict[int, Label] = {}
        self.checks: dict[int, bool | None] = {}
        self.round: Round | None = None
        self.page: list[Suggestion] = []
        self.subjects: dict[int, Subject] = {}  # of the page's cards, by photo
        self.undecided: set[int] = set()  # of the page
        self.scores: browsing.ConceptScores | None = None
        self.notice = ""
        self.undo_name: Fact | None = None
        self.redo_name: Fact | None = None
        self.turning_page = False
        self.shows_numbers = bool(theme.preferences().value("scores as numbers", False, bool))
        self.checking = False  # check photos are being answered
        self.is_at_home = False  # where no concept's scores are on show, so none is trained for them
        self.scope = Scope.CONCEPT
        self._turned = QTimer(self, singleShot=True, interval=PAGE_TURN)
        self._turned.timeout.connect(self._end_turn)
        self.blind = bool(library.meta.blind)
        self._wanted = library.meta.current_concept
        self.file_name = functools.lru_cache(NAMES_KEPT)(self._file_name)

    def lane(self, delay: int = 0) -> Lane:
        self._lanes.append(lane := Lane(self, delay, self._writer.catch_up))
        return lane

    @property
    def busy(self) -> bool:
        return any(lane.busy for lane in self._lanes) or self.thumbnails.busy or self.turning_page or self.is_saving

    @property
    def is_saving(self) -> bool:
        return bool(self._writer.waiting)

    @property
    def concept_name(self) -> str:
        return self.concept.name if self.concept else ""

    def show(self, changes: Changes, reading: Reading | None = None) -> None:
        """The one way in which the views learn of a change: read how things stand, and tell them all."""
        if changes.files:
            self.file_name.cache_clear()
            self.thumbnails.clear()
        if not changes.results:
            before = self.concept
            self._take(reading if reading and reading.wanted == self._wanted else read(self.library, self._wanted))
            if before != self.concept:
                changes = dataclasses.replace(changes, concepts=True)
                self.scores, self.notice = None, ""
                self.said.emit("")
            self._train_soon()
        self.changed.emit(changes)

    def show_results(self, changes: Changes) -> None:
        if changes.results:
            self.show(changes)

    def _take(self, reading: Reading) -> None:
        self.concept, self.labels, self.checks = reading.concept, reading.labels, reading.checks
        self.round, self.page, self.subjects = reading.round, reading.page, reading.subjects
        self.undecided, (self.undo_name, self.redo_name) = reading.undecided, reading.undo_names
        for concept, values in self._foreseen:
            self._foresee(concept, values)

    def _foresee(self, concept: int, values: Mapping[int, bool | None]) -> None:
        """Show decisions at once, as they will be stored. None is a skip."""
        for photo, value in values.items() if self.concept and self.concept.id == concept else ():
            self.undecided.discard(photo)
            if value is not None and photo in self.checks:
                self.checks[photo] = value
            elif value is not None:
                self.labels[photo] = Label(concept, photo, value, PERSON, self.round.number if self.round else 0)

    def _file_name(self, photo: int) -> str:
        if not (files := self.library.catalogue.files_of(photo)):
            return ""
        name = files[0].path.rpartition("/")[2]
        return name if files[0].status == "ok" else tr("{name} (missing)", name=name)

    def _train_soon(self) -> None:
        self._training.drop()
        # A round is about to train the same thing.
        if not self.working.busy and not self.turning_page:
            self._train(at_once=False)

    def _train(self, at_once: bool) -> None:
        if self.is_at_home:
            self._update(at_once)
        elif concept := self.concept:
            work = functools.partial(browsing.concept_scores, self.library, concept)
            self._training.start(work, self._take_scores, _unless_expected, at_once=at_once)

    def _take_scores(self, scores: browsing.ConceptScores | None) -> None:
        self.scores = scores
        self.show(Changes(results=True))
        self._update(at_once=True)

    def _update(self, at_once: bool) -> None:
        """Bring the concepts' stored results up to date, a few at a time, while nothing else happens."""
        library, current = self.library, self.concept

        def work(task: Task) -> Changes:
            waiting = sorted(refreshing.outdated(library), key=lambda concept: concept != current)
            return refreshing.refresh(library, waiting, task, UPDATE_SECONDS)

        def done(changes: Changes) -> None:
            if changes.results:
                self.show(changes)
                self._update(at_once=True)
            elif current and not self.is_at_home:
                measure = functools.partial(gains.update, library, [current])
                self._training.start(measure, self.show_results, _unless_expected, at_once=True)

        if not self.checking and not self.importing.busy:  # a running total would sway the answers
            self._training.start(work, done, _unless_expected, at_once=at_once)

    def move_home(self, is_at_home: bool) -> None:
        if self.is_at_home != is_at_home:
            self.is_at_home = is_at_home
            self._train_soon()

    def select(self, concept: int, changes: Changes | None = None) -> None:
        self.library.sitting.start_clock()
        self._wanted = concept
        self.write(lambda: setattr(self.library.meta, "current_concept", concept))
        self.show(changes or Changes(concepts=True))

    def set_blind(self, blind: bool) -> None:
        self.blind = blind
        self.change(lambda: deciding.set_blind(self.library, blind))
        self.changed.emit(Changes())

    def show_numbers(self, wanted: bool) -> None:
        self.shows_numbers = wanted
        theme.preferences().setValue("scores as numbers", wanted)
        self.changed.emit(Changes())

    @property
    def page_is_blind(self) -> bool:
        return self.blind and self.round is not None and self.round.kind == REVIEW

    @property
    def is_seeding(self) -> bool:
        return self.round is None or self.round.kind == SEED

    @property
    def is_done(self) -> bool:
        is_done = self.scores is not None and self.scores.proposed.stage == Stage.DONE and not self.awaits_answers
        return is_done and self.scope is Scope.CONCEPT and not self.library.sitting.repeats

    @property
    def awaits_answers(self) -> bool:
        return bool(self.undecided) and self.round is not None and self.round.kind != HANDS_FREE

    def value_of(self, photo: int) -> bool | None:
        """Its label, or its answer as a check photo."""
        label = self.labels.get(photo)
        return label.value if label else self.checks.get(photo)

    def is_answered(self, photo: int) -> bool:
        """By a person, one by one."""
        return self.checks.get(photo) is not None or (photo in self.labels and self.labels[photo].source == PERSON)

    def hides(self, photo: int) -> bool:
        """Whether anything that the oracle or the classifier thinks of this photo must stay out of sight."""
        if photo in self.checks:
            return self.checks[photo] is None
        return self.is_hiding_page and any(item.photo == photo for item in self.page)

    @property
    def is_hiding_page(self) -> bool:
        return self.page_is_blind and bool(self.undecided)

    @property
    def hides_any(self) -> bool:
        return self.is_hiding_page or None in self.checks.values()

    def probability(self, photo: int) -> float | None:
        """That the photo shows the concept, if it is known and may be shown."""
        return self.scores.probability_of(photo) if self.scores and not self.hides(photo) else None

    def write(self, work: Callable[[], Any], done: Done = lambda _: None, failed: Failed = failures.report) -> None:
        """A quick change that no view shows. It is made off the window's thread, after those before it."""
        self._writer.put(Write(work, done, failed))

    def change(
        self,
        work: Callable[[], Changes],
        done: Done = lambda _: None,
        failed: Failed = failures.report,
        foreseen: Decision | None = None,
    ) -> None:
        """The same, for one that the views show."""

        def work_and_read() -> tuple[Changes, Reading]:
            return work(), read(self.library, self._wanted)

        def succeeded(outcome: tuple[Changes, Reading]) -> None:
            self._foreseen = [one for one in self._foreseen if one is not foreseen]
            self.show(*outcome)
            done(outcome[0])

        def ended_badly(error: Exception) -> None:
            self._foreseen = [one for one in self._foreseen if one is not foreseen]
            if not isinstance(error, LibraryLost | LibraryOverwritten):
                self.show(Changes(concepts=True))
            failed(error)

        self.write(work_and_read, succeeded, ended_badly)

    def do(
        self,
        operation: Callable[Concatenate[Library, Concept, Arguments], Changes],
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> None:
        """A quick change to the current concept."""
        if concept := self.concept:
            self.said.emit("")
            self.change(
                lambda: operation(self.library, self.library.concepts.get(concept.id) or concept, *arguments, **options)
            )

    def decide(self, values: Mapping[int, bool | None], store: Callable[[Library, Concept], Changes]) -> None:
        """The same for decisions on photos, which show at once. None is a skip."""
        if concept := self.concept:
            self._foreseen.append(decision := (concept.id, values))
            self.change(lambda: store(self.library, concept), foreseen=decision)
            self._foresee(*decision)
            self._training.drop()
            self.said.emit("")
            self.changed.emit(Changes(concept.id, tuple(values)))

    def answer(self, values: Mapping[int, bool], purpose: Purpose = Purpose.BROWSE) -> None:
        shown = {photo: self.probability(photo) for photo in values}
        self.decide(values, lambda library, concept: deciding.answer(library, concept, values, purpose, shown))

    def tell_last_step(self) -> None:
        if self.undo_name:
            self.said.emit(tr("{step}: done. Undo takes it back.", step=self.undo_name))

    def travel(self, forward: bool, then: Callable[[tuple[int, ...]], object]) -> None:
        """Undo or redo. `then` gets the photos that it touched."""
        history = self.library.history

        def work() -> tuple[Fact | None, Changes]:
            return history.names()[forward], history.redo() if forward else history.undo()

        def done(outcome: tuple[Fact | None, Changes]) -> None:
            name, changes = outcome
            self.notice = ""
            self.select(changes.concept or self._wanted, changes)
            if name:
                self.said.emit(tr("Redone: {step}", step=name) if forward else tr("Undone: {step}", step=name))
            then(changes.photos)

        self.write(work, done)

    def run(self, work: Work, done: Done = lambda _: None, lane: Lane | None = None) -> None:
        """Long work that changes the library. It may stop anywhere, so the views read all that it could touch."""
        lane = lane or self.working

        def ended() -> None:
            if self.turning_page and lane is self.working:
                self._turned.start()
            self.show(EVERYTHING if lane is self.importing else Changes(concepts=True))

        def succeeded(result: object) -> None:
            ended()
            done(result)

        def failed(error: Exception) -> None:
            failures.report(error)
            if not isinstance(error, LibraryLost | LibraryOverwritten):
                ended()
            if isinstance(error, Cancelled):
                self.said.emit(str(error))

        if not lane.busy:
            self.notice = ""
            lane.start(work, succeeded, failed)

    def begin_turn(self) -> None:
        """The job about to run replaces the page. Keys typed ahead must not answer photos unseen."""
        self._turned.stop()
        self.turning_page = True
        self.show(Changes())

    def _end_turn(self) -> None:
        self.turning_page = False
        self.library.sitting.start_clock()
        self.show(Changes())
        self._train(at_once=True)

    def announce(self, text: object) -> None:
        self.notice = str(text)
        self.said.emit(self.notice)
        self.changed.emit(Changes())

    def stop(self) -> None:
        """On the window's thread, which then hears no more from it."""
        self._turned.stop()
        for lane in self._lanes:
            lane.stop()
        self._writer.stop()
        self.library.db.close_own_connection()

    def close(self) -> None:
        """On any thread, once it is stopped. It waits for the jobs to end."""
        for lane in self._lanes:
            lane.wait()
        self.thumbnails.close()
        self._writer.wait()
        self.library.close()


def _unless_expected(error: Exception) -> None:
    """Background work that cannot be done yet is no news: the action that needs it will say why."""
    if isinstance(error, LibraryLost | LibraryOverwritten) or not isinstance(error, SalicError):
        failures.report(error)
