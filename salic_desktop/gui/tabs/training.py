"""Training set: every label with its source and round, and the rounds to roll back to."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QComboBox

from salic_desktop.gui.basics import Table, button, column, label, leave_keys_with_photos, row
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.tabs.tab import Tab
from salic_desktop.gui.widgets.cards import Card, card_for
from salic_desktop.store.answers import Purpose
from salic_desktop.store.concepts import BULK, ORACLE, PERSON, SEED
from salic_desktop.store.history import Changes
from salic_desktop.workflows.teach import deciding

SOURCES = {PERSON: "you", BULK: "in bulk", ORACLE: "oracle"}
REGROUP_DELAY = 250  # ms in which a corrected photo shows its new label, before it moves to the other side


class TrainingTab(Tab):
    title = "Training set"
    purpose = Purpose.CORRECTION

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._numbers: list[int] = []
        self._soon = QTimer(self, singleShot=True, interval=REGROUP_DELAY)
        self._soon.timeout.connect(self._regroup_if_shown)
        self.source = QComboBox()
        self.source.setAccessibleName("Whose labels to show")
        leave_keys_with_photos(self.source)
        choices = {"": "All labels", PERSON: "Given by you", BULK: "Accepted in bulk", ORACLE: "Given by the oracle"}
        for source, text in choices.items():
            self.source.addItem(text, source)
        self.source.currentIndexChanged.connect(lambda: self._regroup())
        self.yes, self.no = (self.add_grid(f"Labelled {word}", self._card) for word in ("yes", "no"))
        self._captions = [label(look="heading") for _ in self.grids]
        self.rounds = Table("Rounds", ["Round", "Kind", "By you", "In bulk", "By the oracle"])
        self.rounds.setFixedHeight(6 * self.rounds.verticalHeader().defaultSectionSize())
        self.roll_back = button("Roll back to this round", self._roll_back)
        self.rounds.itemSelectionChanged.connect(self._enable)
        about = label("Rolling back drops the oracle's later labels. Yours always stay.", "muted", wrap=True)
        sides = ((column(*pair), 1) for pair in zip(self._captions, self.grids, strict=True))
        history = row((self.rounds, 2), (column(self.roll_back, about, None), 1))
        self.setLayout(
            column(row((label("Training set", "title"), 1), self.source), (row(*sides), 1), history, margin=8)
        )

    def _card(self, photo: int) -> Card:
        given = self.session.labels.get(photo)
        when = "" if given is None else f"Round {given.round}" if given.round else "Seed"
        return card_for(self.session, photo, caption=f"{when} · {SOURCES[given.source]}" if given else "")

    def arrive(self) -> None:
        self._regroup()

    def follow(self, changes: Changes) -> None:
        if changes.concepts:
            self._regroup_if_shown()
        else:
            super().follow(changes)

    def refresh(self) -> None:
        for grid in self.grids:
            grid.refresh_cards()
        self._soon.start()

    def reveal(self, photos: Sequence[int]) -> None:
        self._regroup_if_shown()
        super().reveal(photos)

    def _regroup_if_shown(self) -> None:
        if self.isVisible():
            self._regroup()

    def _regroup(self) -> None:
        self._soon.stop()
        session, source = self.session, self.source.currentData()
        labels = sorted(session.labels.values(), key=lambda one: (-one.round, one.photo))
        active, place = self.active, self.active.currentIndex().row() if self.active else -1
        for grid, caption, value in zip(self.grids, self._captions, (True, False), strict=True):
            grid.empty_text = "No such labels yet. Answer some photos under Review."
            grid.set_photos([one.photo for one in labels if one.value == value and source in ("", one.source)], True)
            caption.setText(f"{'Yes' if value else 'No'}  ·  {len(grid.photos):,}")
        if active and active.photos and active.current is None and place >= 0:  # its photo has moved to the other side
            active.go_to(min(place, len(active.photos) - 1))
        rounds = session.library.concepts.rounds(session.concept.id) if session.concept else []
        kinds = ({0: SEED} if session.concept else {}) | {one.number: one.kind for one in rounds}
        counts = Counter((one.round, one.source) for one in labels)
        self._numbers = list(kinds)
        self.rounds.set_rows([(number, kind, *(counts[number, s] for s in SOURCES)) for number, kind in kinds.items()])
        self._enable()

    def _enable(self) -> None:
        self.roll_back.setEnabled(
            bool(self.rounds.selectedItems()) and self.rounds.currentRow() < len(self._numbers) - 1
        )

    def _roll_back(self) -> None:
        number = self._numbers[self.rounds.currentRow()]
        self.session.notice = ""
        self.session.do(deciding.roll_back, number)
