"""Review: the current round, with each photo on the side that the app believes."""

import math
import random
import time
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedLayout

from salic_desktop.gui.basics import STRETCH, Actions, action_button, column, label, panel, row, show_text
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.tabs.tab import Tab
from salic_desktop.gui.widgets.cards import Card, box_of, card_for, card_height, occasion_lines
from salic_desktop.gui.widgets.photo_grid import usual_card_width
from salic_desktop.gui.widgets.progress_line import ProgressLine
from salic_desktop.store.concepts import HANDS_FREE, Suggestion
from salic_desktop.store.history import Changes
from salic_desktop.wording import tr

GLANCE = 0.12  # seconds that even the quickest look at a photo takes
AROUND_SIDE = 22  # pixels of a side's frame and scroll bar
EMPTY_SIDE = 110  # pixels, for its heading
NARROWEST_CARD, WIDEST_CARD = 100, 340
KEY = tr("Under each photo: how much it would teach (V), how safe this side is, given its tags (T), and both (VT).")


class ReviewTab(Tab):
    title = tr("Review")

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session)
        self._by_photo: dict[int, Suggestion] = {}
        self._shown_at, self._wanted_width = 0.0, 0
        self.shows_whole = False  # pictures, and not the parts that the app points at
        self.heading, self.guidance = label(look="title"), label(look="muted", wrap=True)
        self.guidance.setFixedHeight(2 * self.guidance.fontMetrics().lineSpacing() + 2)  # so that no photo ever moves
        self.notice = label(look="notice", wrap=True)
        self.positives = self.add_grid(tr("Suggested positives"), self._card)
        self.negatives = self.add_grid(tr("Suggested negatives"), self._card)
        for grid in self.grids:
            grid.struck.connect(self._strike)
        self._captions = [label(look="heading") for _ in self.grids]
        for caption in self._captions:
            caption.setMinimumWidth(1)
        self._sides = [panel(column(*pair)) for pair in zip(self._captions, self.grids, strict=True)]
        self._side_by_side = row(*((side, 1) for side in self._sides))
        self._key = label(KEY, "muted", wrap=True)
        self.progress = ProgressLine(session, actions)
        page = column(
            self.progress,
            row(self.heading, (self.guidance, 1)),
            self.notice,
            (self._side_by_side, 1),
            self._key,
            margin=8,
        )

        invitation = column(
            label(tr("There is nothing to review yet"), "title"),
            label(tr("Press Continue under Keywords, or name something new to learn."), "muted"),
            row(action_button(actions["new_concept"], tr("Learn a new keyword…"), "primary"), STRETCH),
        )
        self._pages = QStackedLayout(self)
        self._pages.addWidget(panel(page))
        self._pages.addWidget(panel(column(STRETCH, row(STRETCH, invitation, STRETCH), STRETCH, STRETCH)))

    def _card(self, photo: int) -> Card:
        session, item = self.session, self.suggestion(photo)
        card = replace(card_for(session, photo, item), has_numbers=session.shows_numbers)
        if (subject := session.subjects.get(photo)) and subject.photos:
            others = [one for one in subject.photos if one != photo]
            beside = others[len(others) // 6 :: max(len(others) // 3, 1)][:3]
            return replace(card, beside=tuple(beside), lines=occasion_lines(subject))
        return replace(card, box=None if self.shows_whole else box_of(session, item))

    @property
    def _has_occasions(self) -> bool:
        return any(subject.photos for subject in self.session.subjects.values())

    def toggle_whole(self) -> None:
        self.shows_whole = not self.shows_whole
        for grid in self.grids:
            grid.refresh_cards()

    def follow(self, changes: Changes) -> None:
        super().follow(changes)
        if changes.results:
            self._show_words()

    def suggestion(self, photo: int) -> Suggestion | None:
        return self._by_photo.get(photo)

    def is_settled(self, photo: int) -> bool:
        return photo not in self.session.undecided

    @property
    def looked_at(self) -> set[int]:
        """The undecided photos that have been in sight, if there was time to look at them."""
        shown = self.session.undecided & set().union(*(grid.shown for grid in self.grids))
        is_untouched = self.undecided == len(self._by_photo)  # nothing shows that anyone looked
        needed = GLANCE * len(shown) * (2 if is_untouched else 1)
        return shown if time.monotonic() - self._shown_at >= needed else set()

    def _strike(self, photo: int) -> None:
        session, item = self.session, self._by_photo[photo]
        said = item.positive if photo in session.undecided else session.value_of(photo)
        self.answer({photo: not said})

    @property
    def undecided(self) -> int:
        return sum(not self.is_settled(photo) for photo in self._by_photo)

    def refresh(self) -> None:
        session = self.session
        self._pages.setCurrentIndex(session.concept is None)
        is_new_page = [item.photo for item in session.page] != list(self._by_photo)
        self._by_photo = {item.photo: item for item in session.page}
        sides = [[item.photo for item in session.page if item.positive == side] for side in (True, False)]
        if session.page_is_blind:  # even the order would give the side away
            sides = [random.Random(0).sample(sorted(self._by_photo), len(self._by_photo)), []]
        is_new_page |= sides[0] != self.positives.photos
        self._sides[1].setVisible(not session.page_is_blind)
        self._key.setVisible(not session.page_is_blind)
        for grid, photos in zip(self.grids, sides, strict=True):
            grid.clicks_answer = not session.page_is_blind
            grid.set_photos(photos)
        self._show_words()
        if is_new_page:
            self._shown_at = time.monotonic()
            self._fit()
            QTimer.singleShot(0, self, self._fit)  # once any notice has taken its room
            self.move_on(from_start=True)

    def resize_cards(self, width: int) -> None:
        self._wanted_width = width
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        QTimer.singleShot(0, self, self._fit)  # once the grids have their own sizes

    def _fit(self) -> None:
        """The largest cards at which the whole round is in sight, unless larger ones have been asked for."""
        counts = [len(grid.photos) for grid in self.grids[: 1 if self.session.page_is_blind else 2]]
        room = max(self._side_by_side.geometry().width(), self.width() - AROUND_SIDE) - AROUND_SIDE * len(counts)
        room -= EMPTY_SIDE * (any(counts) and not all(counts))
        narrowest = self._wanted_width if self._wanted_width > usual_card_width(self) else NARROWEST_CARD
        fewest = max(len(counts), math.ceil(room / max(WIDEST_CARD, narrowest)))
        lines = 3 if self._has_occasions else 1
        for across in range(fewest, max(fewest, room // narrowest) + 1):
            rows, columns = _share_columns(counts, across)
            if rows * card_height(room // across, lines, self.positives.font()) <= self.positives.height() - 4:
                break
        for place, (grid, its_columns) in enumerate(zip(self.grids, columns, strict=False)):
            self._side_by_side.setStretch(place, (its_columns * (room // across) or EMPTY_SIDE) + AROUND_SIDE)
            grid.set_look(room // across, lines)

    def _show_words(self) -> None:
        session = self.session
        if session.concept is None:
            return
        name, shown = session.concept.name, session.round
        self.heading.setText(
            tr("Round {number}", number=shown.number) if shown and shown.number else tr("Warm-up round")
        )
        self.guidance.setText(tr("Finding the next photos…") if session.turning_page else self._guidance(name))
        first = (
            tr("Does it show {name}? (blind)", name=name) if session.page_is_blind else tr("Probably {name}", name=name)
        )
        for caption, grid, text in zip(self._captions, self.grids, (first, tr("Probably not")), strict=True):
            caption.setText(text)
            grid.empty_text = tr("None") if session.page else ""
        show_text(self.notice, session.notice or str((shown and shown.remark) or ""))
        self.progress.refresh()

    def _guidance(self, name: str) -> str:
        session = self.session
        if session.scores and session.scores.proposed.needs_faces:
            return tr("You can still say yes to their photos yourself, under Photos.")
        if session.is_done:
            return tr("More looks would find little. Press C to write the tags.")
        if not self.undecided or session.round is None:
            return (
                tr("All answered. Press C for the next round.") if session.page else tr("Press C for the first round.")
            )
        if session.round.kind == HANDS_FREE:
            return tr("The tags labelled these, hands-free. Click any on the wrong side. Photos lists the rest.")
        if session.page_is_blind:
            return tr(
                "{undecided} to go. Y if it shows “{name}”, N if not. S skips.", undecided=self.undecided, name=name
            )
        if self._has_occasions:
            return tr("Each card is a whole occasion. Click any on the wrong side, then press Enter. Space opens one.")
        has_parts = session.subjects or any(item.box for item in session.page)
        keys = tr("Space enlarges, and W shows them whole.") if has_parts else tr("Space enlarges.")
        return tr(
            "Click any photo that is on the wrong side for “{name}”, then press Enter. {keys}", name=name, keys=keys
        )


def _share_columns(counts: list[int], across: int) -> tuple[int, list[int]]:
    """The fewest rows that the sides can have with so many columns between them, and each one's columns."""
    if sum(map(bool, counts)) == 1:
        return math.ceil(sum(counts) / across), [across * bool(count) for count in counts]
    splits = [[first, across - first] for first in range(1, across)] if len(counts) > 1 else [[across]]

    def rows(split: list[int]) -> list[float]:
        return sorted((count / columns for count, columns in zip(counts, split, strict=True)), reverse=True)

    best = min(splits, key=rows)
    return math.ceil(rows(best)[0]), best
