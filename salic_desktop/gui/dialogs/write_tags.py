"""Choosing how right the tags must be, seeing the photos that would get them, and writing their sidecars."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QSlider, QStackedWidget, QWidget

from salic_desktop.errors import describe
from salic_desktop.gui.basics import STRETCH, button, column, label, literal_title, row, tell
from salic_desktop.gui.dialogs.dialog import Dialog
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.widgets.cards import Card, named_card
from salic_desktop.gui.widgets.photo_grid import PhotoGrid
from salic_desktop.gui.widgets.side_panel import PictureView
from salic_desktop.learning.measure.promise import DEFAULT_PROMISE, ONLY_CONFIRMED
from salic_desktop.photos.tags import marked_keyword
from salic_desktop.store.answers import Purpose
from salic_desktop.store.history import Changes
from salic_desktop.task import Task
from salic_desktop.wording import counted
from salic_desktop.workflows.publish import planning, proposing, write_back
from salic_desktop.workflows.publish.exporting import DEFAULT_THRESHOLD
from salic_desktop.workflows.teach import concepts

PROMISES = 0.8, 0.85, 0.9, 0.95, 0.99
KEYS = "The least sure come first. N leaves one out, Space enlarges it, and Ctrl+Z takes an answer back."


class WriteTagsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        assert session.concept is not None
        super().__init__(parent, f"Write “{literal_title(session.concept.name)}” to sidecars")
        self._session, self._concept, self._parent = session, session.concept, parent
        self._plan: planning.Plan | None = None
        self._chosen: set[int] = set()
        self._answers = 0  # given here, and so to be taken back from here
        self.summary, self.files, self._value = (
            label(look="heading", wrap=True),
            label(look="muted", wrap=True),
            label(),
        )
        for words in self.summary, self.files:
            words.setFixedHeight(2 * words.fontMetrics().lineSpacing() + 2)
        self.promise, self.threshold = self._promise_choice(), self._threshold_slider()
        self.grid = PhotoGrid(session, "Photos that would be tagged", self._card)
        self.grid.answered.connect(lambda photo, value: self._record([photo], value))
        self.grid.doubleClicked.connect(self._enlarge)
        self.picture, self._views = PictureView(session), QStackedWidget()
        self._views.addWidget(self.grid)
        self._views.addWidget(self.picture)
        keys = {"Y": lambda: self._answer(True), "N": lambda: self._answer(False)}
        for key, act in (keys | {"Space": self._enlarge, "Ctrl+Z": self._undo}).items():
            QShortcut(QKeySequence(key), self, act)
        self.write = button("Write the sidecars", self._write, "primary")
        QShortcut(QKeySequence("Ctrl+Return"), self, self.write.click)
        self.write.setToolTip("Ctrl+Enter")
        rule = row(self.promise, (self.threshold, 3), self._value, STRETCH)
        buttons = row((self.files, 1), button("Cancel", self.reject), self.write)
        self.setLayout(column(self.summary, rule, label(KEYS, "muted"), (self._views, 1), buttons, margin=14))
        self.resize(parent.window().size() * 0.85)
        self.grid.setFocus()
        session.changed.connect(self._follow)
        self._preview(afresh=True)

    def _promise_choice(self) -> QComboBox:
        choice, own = QComboBox(), self._concept.promise or DEFAULT_PROMISE
        choice.setAccessibleName("How right the tags must be")
        for promise in sorted({*PROMISES, own, ONLY_CONFIRMED}):
            text = f"At least {promise:.0%} right" if promise < ONLY_CONFIRMED else "Only photos that I confirmed"
            choice.addItem(text, promise)
        choice.addItem("A threshold of my own", None)
        choice.setCurrentIndex(choice.count() - 1 if self._concept.threshold else choice.findData(own))
        choice.currentIndexChanged.connect(lambda _: self._preview(afresh=True))
        return choice

    def _threshold_slider(self) -> QSlider:
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setRange(5, 99)
        slider.setAccessibleName("Threshold")
        slider.setValue(round(100 * (self._concept.threshold or DEFAULT_THRESHOLD)))
        slider.valueChanged.connect(lambda _: self._preview(afresh=True))
        return slider

    def _card(self, photo: int) -> Card:
        card = named_card(self._session, photo)
        if photo in self._chosen:
            return card
        return replace(card, dimmed=True) if card.badge else Card("Left out", "muted", True, caption=card.caption)

    def _answer(self, value: bool) -> None:
        self._record(self.grid.selected(), value)
        if (place := self.grid.currentIndex().row() + 1) < len(self.grid.photos):
            self.grid.go_to(place)
        self.picture.show_photo(self.grid.current)

    def _record(self, photos: list[int], value: bool) -> None:
        labels = self._session.labels.copy(), self._session.checks
        self._session.answer(dict.fromkeys(photos, value), Purpose.CONFIRM)
        self._answers += labels != (self._session.labels, self._session.checks)

    def _undo(self) -> None:
        if self._answers:
            self._answers -= 1
            for photo in self._session.travel(forward=False)[:1]:
                if photo in self.grid.photos:
                    self.grid.go_to(self.grid.photos.index(photo))
            self.picture.show_photo(self.grid.current)

    def _enlarge(self) -> None:
        self.picture.show_photo(self.grid.current)
        self._views.setCurrentIndex(self.grid.current is not None and not self._views.currentIndex())
        (self.picture if self._views.currentIndex() else self.grid).setFocus()

    def _follow(self, changes: Changes) -> None:
        if not changes.results:
            self._preview(afresh=False)

    def _preview(self, afresh: bool) -> None:
        """After an answer every photo keeps its place: one that drops out is dimmed, and a new one goes last."""
        library, concept, promise = self._session.library, self._concept, self.promise.currentData()
        threshold = None if promise else self.threshold.value() / 100
        self.threshold.setVisible(not promise)
        self._value.setText(f"at least {threshold:.0%} likely" if threshold else "")
        self.files.setText("Reading the sidecars…")
        self.write.setEnabled(False)

        def show(choice: proposing.Choice) -> None:
            self.summary.setText(f"{choice} {library.how_much_is_read()}".strip())
            self.grid.empty_text = "No photo would be tagged yet. Close this, and press Continue."
            self._chosen, kept = set(choice.photos), [] if afresh else self.grid.photos
            self.grid.set_photos(list(dict.fromkeys(kept + choice.photos)), keep_place=True)
            if self.grid.photos and self.grid.current is None:
                self.grid.go_to(0)
            self._session.aside.start(
                lambda task: planning.plan(library, {concept: choice}, task), self._show_plan, self._fail
            )

        self._session.aside.start(
            lambda task: proposing.choose(library, concept, task, threshold, promise), show, self._fail
        )

    def _fail(self, error: Exception) -> None:
        self.files.setText(describe(error))

    def _show_plan(self, plan: planning.Plan) -> None:
        self._plan, actions = plan, [change.action for change in plan.changes]
        counts = {
            ("new sidecar", "new sidecars"): actions.count("create"),
            ("existing one gains the tag", "existing ones gain the tag"): actions.count("add"),
            ("loses it", "lose it"): actions.count("remove"),
            ("cannot be written", "cannot be written"): len(plan.problems) + plan.missing,
        }
        summary = ", ".join(counted(count, *words) for words, count in counts.items() if count)
        summary = summary or "No sidecar needs a change"
        tag = marked_keyword(self._concept.name)
        self.files.setText(f"{summary}. The tag is “{tag}”. Copies each get a sidecar. Export can undo this.")
        self.write.setEnabled(bool(plan.changes))
        if self._chosen and not plan.changes and not plan.problems:
            self.summary.setText(f"All {len(self._chosen):,} photos already have the tag.")

    def _write(self) -> None:
        session, plan, parent = self._session, self._plan, self._parent
        assert plan is not None
        if promise := self.promise.currentData():
            concepts.set_promise(session.library, self._concept, promise)
        else:
            concepts.set_threshold(session.library, self._concept, self.threshold.value() / 100)
        self.accept()

        def write(task: Task) -> tuple[int, list[str]]:
            return write_back.write(session.library, plan, task)

        session.run(write, lambda outcome: report_sidecars(parent, "Wrote", *outcome))

    def done(self, result: int) -> None:
        self._session.aside.drop()
        self._session.changed.disconnect(self._follow)
        super().done(result)


def report_sidecars(parent: QWidget, verb: str, count: int, problems: list[str]) -> None:
    tell(parent, f"{verb} {count:,} sidecars." + (f" {len(problems):,} were left alone." if problems else ""), problems)
