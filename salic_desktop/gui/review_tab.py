"""Review: the suggested positives and negatives of the current round."""

import random

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QStackedLayout

from salic_desktop.gui.actions import Actions
from salic_desktop.gui.cards import card_for
from salic_desktop.gui.session import Session
from salic_desktop.gui.tab import Tab
from salic_desktop.gui.widgets import STRETCH, action_button, button, column, label, panel, row, show_text
from salic_desktop.store.concepts import HANDS_FREE, Suggestion
from salic_desktop.workflows import browsing

SEED_GOAL = 10
KEY = "P(S|V): how much it teaches.   P(S|T): how sure the tags (the oracle) are of that side.   P(S|V,T): priority."


class ReviewTab(Tab):
    title = "Review"
    idea_chosen = Signal(str)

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
        self._key = label(KEY, "muted", wrap=True)
        self._more = action_button(actions["more_examples"])
        buttons = [action_button(actions[name]) for name in ("accept_rest", "hands_free")]
        page = column(
            row((self.heading, 1), self._more, *buttons, action_button(actions["next_round"], look="primary")),
            self.guidance,
            self.notice,
            (row(*((side, 1) for side in self._sides)), 1),
            self._key,
            margin=8,
        )

        self._ideas_lane, self._ideas, self._ideas_note = session.lane(), QGridLayout(), label(look="muted")
        invitation = column(
            label("What should it learn?", "title"),
            label("A concept is anything you can see in a photo: dog, sunset, Grandma's garden.", "muted"),
            row(action_button(actions["new_concept"], "New concept…", "primary"), STRETCH),
            self._ideas_note,
            self._ideas,
        )
        self._pages = QStackedLayout(self)
        self._pages.addWidget(panel(page))
        self._pages.addWidget(panel(column(STRETCH, row(STRETCH, invitation, STRETCH), STRETCH, STRETCH)))
        session.insight_changed.connect(self._show_words)

    def suggestion(self, photo: int) -> Suggestion | None:
        return self._by_photo.get(photo)

    def is_settled(self, photo: int) -> bool:
        given = self.session.labels.get(photo)
        item = self.suggestion(photo)
        return (given is not None and given.seen) or item is None or item.skipped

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
        self._more.setVisible(session.is_seeding)
        self._key.setVisible(not session.is_seeding)
        for grid, photos in zip(self.grids, sides, strict=True):
            grid.set_look(lines=0 if session.is_seeding else 3)
            grid.set_photos(photos)
        if is_new_page:
            self.move_on(from_start=True)
        self._show_words()
        if session.concept is None and session.library.pictures.count():
            self._ideas_lane.start(lambda task: browsing.concept_ideas(session.library, task), self._show_ideas)

    def _show_words(self) -> None:
        session = self.session
        if session.concept is None:
            return
        name, left = session.concept.name, self.undecided
        empty = "Nothing on this side. Press Next round for more."
        if session.round is None or session.is_seeding:
            heading, empty = "First examples", "Press More examples, or search under Photos and press Y or N there."
            given = [one.value for one in session.labels.values() if one.seen]
            ready = min(sum(given), len(given) - sum(given)) >= SEED_GOAL
            advice = "That is enough: press Next round." if ready else "About ten of each make a good start."
            guidance = (
                f"Y if it shows “{name}”, N if not. So far {sum(given)} yes and {len(given) - sum(given)} no. {advice}"
            )
        elif session.round.kind == HANDS_FREE:
            heading = f"Round {session.round.number}, hands-free"
            guidance = "The tags labelled these. Y or N overrides one; Training set has the earlier rounds."
        else:
            heading = f"Round {session.round.number}"
            keys = "S skips" if session.page_is_blind else "Enter accepts the suggested side, S skips"
            guidance = (
                f"{left} to go. Y if it shows “{name}”, N if not. {keys}."
                if left
                else "All decided. Press R for the next round."
            )
        self.heading.setText(heading)
        self.guidance.setText("Finding the next photos…" if session.turning_page else guidance)
        first = f"Does it show {name}? (blind)" if session.page_is_blind else f"Probably {name}"
        for caption, grid, text in zip(self._captions, self.grids, (first, f"Probably not {name}"), strict=True):
            caption.setText(f"{text}  ·  {len(grid.photos)}")
            grid.empty_text = empty
        notes = (
            session.notice or (session.round.note if session.round else ""),
            session.insight.advice if session.insight else "",
        )
        show_text(self.notice, " ".join(filter(None, notes)))

    def _show_ideas(self, ideas: list[tuple[str, int]]) -> None:
        while item := self._ideas.takeAt(0):
            if widget := item.widget():
                widget.deleteLater()
        self._ideas_note.setText("\nOr start from a tag whose photos look alike:" if ideas else "")
        for index, (word, count) in enumerate(ideas):
            choose = button(f"{word[:24]}  ({count:,})", lambda word=word: self.idea_chosen.emit(word))  # type: ignore[misc]
            self._ideas.addWidget(choose, *divmod(index, 4))
