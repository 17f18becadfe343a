"""An open library as the window sees it: the current concept, its jobs, and one signal when anything changes."""

import functools
from collections.abc import Callable, Collection, Mapping

from PySide6.QtCore import QObject, QTimer, Signal

from salic_desktop.errors import Cancelled, SalicError
from salic_desktop.gui import failures
from salic_desktop.gui.state.jobs import Done, Lane, Work
from salic_desktop.gui.state.thumbnails import Thumbnails
from salic_desktop.library.handle import Library
from salic_desktop.store.concepts import REVIEW, SEED, Concept, Label, Round, Suggestion
from salic_desktop.task import Task
from salic_desktop.workflows.browse import browsing
from salic_desktop.workflows.measure import checking, forecasting
from salic_desktop.workflows.teach import deciding

PAGE_TURN = 300  # ms in which a new page takes no answers: nobody has seen it yet
INSIGHT_DELAY = 700  # ms after the last decision
NAMES_KEPT = 2000


class Session(QObject):
    changed = Signal()  # labels, rounds, concepts or the current concept
    reloaded = Signal()  # comes first, when more changed than some photos' labels
    photos_changed = Signal()
    measured = Signal()  # the current concept's actual gain
    insight_changed = Signal()
    said = Signal(str)

    def __init__(self, parent: QObject, library: Library) -> None:
        super().__init__(parent)
        self.library = library
        self.thumbnails = Thumbnails(self, library)
        self._lanes: list[Lane] = []
        self.importing, self.working, self._training = self.lane(), self.lane(), self.lane(INSIGHT_DELAY)
        self.aside = self.lane()  # for whichever dialog is open
        self.concept: Concept | None = None
        self.labels: dict[int, Label] = {}
        self.checks: dict[int, bool | None] = {}
        self.round: Round | None = None
        self.page: list[Suggestion] = []
        self.insight: browsing.Insight | None = None
        self.notice = ""
        self.undo_name: str | None = None
        self.redo_name: str | None = None
        self.turning_page = False
        self.checking = False  # check photos are being answered
        self._turned = QTimer(self, singleShot=True, interval=PAGE_TURN)
        self._turned.timeout.connect(self._end_turn)
        self.blind = bool(library.db.meta("blind"))
        self._wanted = library.db.meta("current_concept")
        self.file_name = functools.lru_cache(NAMES_KEPT)(self._file_name)

    def lane(self, delay: int = 0) -> Lane:
        self._lanes.append(lane := Lane(self, self.library.db.release_thread, delay))
        return lane

    @property
    def busy(self) -> bool:
        return any(lane.busy for lane in self._lanes) or self.thumbnails.busy or self.turning_page

    def refresh(self, *, only: Collection[int] | None = None) -> None:
        """Read the current concept again, and tell every view. `only` names the photos whose labels may differ."""
        store, before = self.library.concepts, self.concept
        concept = self.concept = store.get(self._wanted) or next(iter(store.all()), None)
        self.checks = {check.photo: check.value for check in store.checks(concept.id)} if concept else {}
        self.round = store.latest_round(concept.id) if concept else None
        self.page = deciding.page(self.library, concept) if concept else []
        self.undo_name, self.redo_name = self.library.history.names()
        if before != concept:
            only = None
            self.insight, self.notice = None, ""
            self.said.emit("")
        self._read_labels(only)
        self._training.drop()
        if concept and not self.working.busy and not self.turning_page:  # a round is about to train the same thing
            self._training.start(lambda task: self._train(concept, task), self._take_insight, _unless_expected)
        if only is None:
            self.reloaded.emit()
        self.changed.emit()

    def _read_labels(self, only: Collection[int] | None) -> None:
        if only is None or self.concept is None:
            self.labels = self.library.concepts.labels(self.concept.id) if self.concept else {}
            return
        photos = {*only, *(item.photo for item in self.page)}  # a running job may have labelled the page
        for photo in photos:
            self.labels.pop(photo, None)
        self.labels |= self.library.concepts.labels(self.concept.id, only=photos)

    def _file_name(self, photo: int) -> str:
        files = self.library.catalogue.files_of(photo)
        return files[0].path.rpartition("/")[2] + ("" if files[0].status == "ok" else " (missing)") if files else ""

    def _train(self, concept: Concept, task: Task) -> browsing.Insight | None:
        insight = browsing.insight(self.library, concept, task)
        forecasting.ensure_prediction(self.library, concept, task)
        return insight

    def _take_insight(self, insight: browsing.Insight | None) -> None:
        self.insight = insight
        self.insight_changed.emit()
        if (concept := self.concept) and self.checks and not self.checking:
            measure = functools.partial(checking.measure, self.library, concept, by_round=False)
            self._training.start(measure, lambda _: self.measured.emit(), _unless_expected)

    def select(self, concept: int, only: Collection[int] | None = None) -> None:
        if concept != self._wanted:
            self._wanted = concept
            self.library.db.set_meta("current_concept", concept)
        self.refresh(only=only)

    def set_blind(self, blind: bool) -> None:
        self.blind = blind
        deciding.set_blind(self.library, blind)
        self.refresh(only=())

    @property
    def page_is_blind(self) -> bool:
        return self.blind and self.round is not None and self.round.kind == REVIEW

    @property
    def is_seeding(self) -> bool:
        return self.round is None or self.round.kind == SEED

    def hides(self, photo: int) -> bool:
        """Whether anything that the oracle or the classifier thinks of this photo must stay out of sight."""
        if photo in self.checks:
            return self.checks[photo] is None
        return self.page_is_blind and photo not in self.labels and any(item.photo == photo for item in self.page)

    def probability(self, photo: int) -> float | None:
        """That the photo shows the concept, if it is known and may be shown."""
        return self.insight.probability_of(photo) if self.insight and not self.hides(photo) else None

    def do(self, operation: Callable[..., object], *photos: Collection[int]) -> None:
        """A quick change to the current concept, on the window's own thread."""
        if self.concept:
            self.said.emit("")
            try:
                operation(self.library, self.concept, *photos)
            except SalicError as error:
                failures.report(error)
            self.refresh(only=photos[0] if photos else () if operation is deciding.accept_rest else None)

    def answer(self, values: Mapping[int, bool]) -> None:
        self.do(deciding.answer, values)

    def travel(self, forward: bool) -> list[int]:
        """Undo or redo, and return the photos that it touched."""
        name = self.redo_name if forward else self.undo_name
        touched = self.library.history.redo() if forward else self.library.history.undo()
        photos = [row["photo"] for row in touched if "photo" in row]
        if touched:
            self.notice = ""
            self.select(touched[0].get("concept") or touched[0]["id"], photos if len(photos) == len(touched) else None)
            self.said.emit(f"{'Redone' if forward else 'Undone'}: {name}")
        return photos

    def run(self, work: Work, done: Done = lambda _: None, lane: Lane | None = None) -> None:
        """Long work that changes the library. The views refresh however it ends."""
        lane = lane or self.working

        def ended() -> None:
            if lane is self.importing:
                self.file_name.cache_clear()
                self.thumbnails.clear()
                self.photos_changed.emit()
            elif self.turning_page:
                self._turned.start()
            self.refresh()

        def succeeded(result: object) -> None:
            ended()
            done(result)

        def failed(error: Exception) -> None:
            ended()
            if isinstance(error, Cancelled):
                self.said.emit(str(error))
            failures.report(error)

        if not lane.busy:
            self.notice = ""
            lane.start(work, succeeded, failed)

    def begin_turn(self) -> None:
        """The job about to run replaces the page. Keys typed ahead must not answer photos unseen."""
        self._turned.stop()
        self.turning_page = True
        self.changed.emit()

    def _end_turn(self) -> None:
        self.turning_page = False
        self.refresh(only=())

    def announce(self, text: object) -> None:
        self.notice = str(text)
        self.said.emit(self.notice)
        self.changed.emit()

    def close(self) -> None:
        self._turned.stop()
        for lane in self._lanes:
            lane.drop()
        for lane in self._lanes:
            lane.close()
        self.thumbnails.close()
        self.library.close()


def _unless_expected(error: Exception) -> None:
    """Background work that cannot be done yet is no news: the action that needs it will say why."""
    if not isinstance(error, SalicError):
        failures.report(error)
