"""Review: the current page, be it first examples, a round or a confirm sheet."""

import math
import random
import time

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedLayout

from salic_desktop.gui.basics import STRETCH, Actions, action_button, column, label, panel, row, show_text
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.tabs.tab import Tab
from salic_desktop.gui.widgets.cards import card_for
from salic_desktop.gui.widgets.path_bar import PathBar
from salic_desktop.store.concepts import BULK, HANDS_FREE, PERSON, Suggestion
from salic_desktop.store.history import Changes

GLANCE = 0.12  # seconds that even the quickest look at a photo takes
FEWEST_COLUMNS = 2  # of a side
AROUND_CARDS = 64  # pixels of margins and scroll bars
KEY = "P(S|V): how much it teaches.   P(S|T): how sure the tags (the oracle) are of that side.   P(S|V,T): priority."


class ReviewTab(Tab):
    title = "Review"

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__(session)
        self._by_photo: dict[int, Suggestion] = {}
        self.heading, self.guidance = label(look="title", wrap=True), label(look="muted", wrap=True)
        self.notice = label(look="notice", wrap=True)
        self.positives, self.negatives = (
            self.add_grid(f"Suggested {side}", lambda photo: card_for(session, photo, self.suggestion(photo)), 3)
            for side in ("positives", "negatives")
        )
        self._captions = [label(look="heading", wrap=True) for _ in self.grids]
        self._sides = [panel(column(*pair)) for pair in zip(self._captions, self.grids, strict=True)]
        self._side_by_side = row(*((side, 1) for side in self._sides))
        self._key = label(KEY, "muted", wrap=True)
        self.path = PathBar(session, actions)
        self._shown_at = 0.0
        self.positives.struck.connect(self._strike)
        self._more = action_button(actions["more_examples"])
        self._accept_rest, *buttons = (
            action_button(actions[one]) for one in ("accept_rest", "hands_free", "next_round")
        )
        page = column(
            self.path,
            row((self.heading, 1), self._more, self._accept_rest, *buttons),
            self.guidance,
            self.notice,
            (self._side_by_side, 1),
            self._key,
            margin=8,
        )

        invitation = column(
            label("There is no concept yet", "title"),
            label("Name one, or adopt your own keywords under Keywords.", "muted"),
            row(action_button(actions["new_concept"], "New concept…", "primary"), STRETCH),
        )
        self._pages = QStackedLayout(self)
        self._pages.addWidget(panel(page))
        self._pages.addWidget(panel(column(STRETCH, row(STRETCH, invitation, STRETCH), STRETCH, STRETCH)))

    def follow(self, changes: Changes) -> None:
        super().follow(changes)
        if changes.results:
            self._show_words()

    def suggestion(self, photo: int) -> Suggestion | None:
        return self._by_photo.get(photo)

    def is_settled(self, photo: int) -> bool:
        return photo not in self.session.undecided

    @property
    def has_side_panel(self) -> bool:  # type: ignore[override]
        return not self.session.is_confirming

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
        elif session.is_confirming:
            sides = [list(self._by_photo), []]
        is_new_page |= sides[0] != self.positives.photos
        has_scores = not session.is_seeding and not session.is_confirming
        self._sides[1].setVisible(not session.page_is_blind and not session.is_confirming)
        self._more.setVisible(session.is_seeding)
        self._key.setVisible(has_scores and not (session.page_is_blind and session.undecided))
        for part in self._accept_rest, self._captions[0]:
            part.setVisible(not session.is_confirming)
        self.positives.is_sheet = session.is_confirming
        for grid, photos in zip(self.grids, sides, strict=True):
            grid.set_photos(photos)
            grid.set_look(lines=3 * has_scores)
        if is_new_page:
            self._shown_at = time.monotonic()
            self._share_width()
            self.move_on(from_start=True)
        self._show_words()

    def resize_cards(self, width: int) -> None:
        super().resize_cards(width)
        self._share_width()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_width()

    def _share_width(self) -> None:
        """The fuller side gets more columns, so that the page needs as little scrolling as it can."""
        across = round((self.width() - AROUND_CARDS) / self.positives.card_width)
        first, second = (len(grid.photos) for grid in self.grids)
        splits = [(columns, across - columns) for columns in range(FEWEST_COLUMNS, across - FEWEST_COLUMNS + 1)]

        def rows_then_imbalance(split: tuple[int, int]) -> tuple[int, int]:
            return max(math.ceil(first / split[0]), math.ceil(second / split[1])), abs(split[0] - split[1])

        for place, columns in enumerate(min(splits, key=rows_then_imbalance, default=(1, 1))):
            self._side_by_side.setStretch(place, columns)

    def _show_words(self) -> None:
        session = self.session
        if session.concept is None:
            return
        name, left = session.concept.name, self.undecided
        empty = "Nothing on this side. Press Next round for more."
        if session.round is None and session.concept.adopted:
            heading, guidance, empty = f"Complete “{name}”", "Press C for its first page.", ""
        elif session.is_seeding or session.round is None:
            heading, empty = "First examples", "Press More examples, or search under Photos and press Y or N there."
            given = [one.value for one in session.labels.values() if one.source == PERSON]
            in_bulk = sum(one.source == BULK for one in session.labels.values())
            if any(given) and not all(given):
                empty = "Press Continue (C), or More examples to add to the first ones."
            so_far = f"{sum(given)} yes, {len(given) - sum(given)} no" + (f", {in_bulk} in bulk" if in_bulk else "")
            guidance = f"Y if it shows “{name}”, N if not. Continue takes the rest as they are sorted. So far {so_far}."
        elif session.is_confirming and left:
            many, does = ("Most", "does NOT") if session.page[0].positive else ("Few", "DOES")
            heading = f"{many} of these show “{name}”. Click any that {does}."
            rest = "yes" if session.page[0].positive else "no"
            guidance = f"Then press Enter, which says {rest} to the others. Space enlarges; Y, N and Ctrl+Z work too."
        elif session.is_confirming:
            heading = "All answered"
            guidance = (
                "More looks would find little. Press C to write the tags."
                if session.is_done
                else "Press C to continue."
            )
        elif session.round.kind == HANDS_FREE and left:
            heading = f"Round {session.round.number}, hands-free"
            guidance = "The tags labelled these. Y or N overrides one; Training set has the earlier rounds."
        else:
            heading = f"Round {session.round.number}"
            keys = "S skips" if session.page_is_blind else "Enter accepts the suggested side, S skips"
            guidance = (
                f"{left} to go. Y if it shows “{name}”, N if not. {keys}."
                if left
                else "All decided. Press C to continue, or R for another round."
            )
        self.heading.setText(heading)
        self.guidance.setText("Finding the next photos…" if session.turning_page else guidance)
        first = f"Does it show {name}? (blind)" if session.page_is_blind else f"Probably {name}"
        if session.is_seeding and self.positives.photos:
            first += ", and some near misses"
        for caption, grid, text in zip(self._captions, self.grids, (first, f"Probably not {name}"), strict=True):
            caption.setText(f"{text}  ·  {len(grid.photos)}")
            grid.empty_text = empty
        show_text(self.notice, session.notice or (session.round.note if session.round else ""))
        self.path.refresh()
