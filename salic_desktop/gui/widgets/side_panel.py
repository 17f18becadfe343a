"""The right-hand panel: the current photo, why it was suggested, and where the batch sits in the pool."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QSizePolicy, QWidget

from salic_desktop.gui import theme
from salic_desktop.gui.basics import Actions, action_button, column, label, likelihood, row, show_text, tip
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.widgets.cards import SCORES, box_of, draw_picture
from salic_desktop.gui.widgets.chart import Chart, Series
from salic_desktop.learning.pointing import Box
from salic_desktop.library import stored_tags
from salic_desktop.photos.keyword_paths import leaf_of
from salic_desktop.photos.tags import words, written
from salic_desktop.store.answers import Purpose
from salic_desktop.store.concepts import Suggestion
from salic_desktop.store.history import Changes
from salic_desktop.workflows.browse.subjects import Subject

NOTABLE_PULL = 0.05
REASONS: dict[str, str] = {
    Purpose.EXAMPLE: "It helps to find where the boundary lies.",
    Purpose.TEACH: "P(S|V,T) ranked it among those that teach most.",
    Purpose.MEASURE: "It was drawn at random, to test how right the tags are.",
    Purpose.AGAIN: "Your first answer was a surprise, so it is asked once more.",
}
FOR_OCCASION = "Your answer settles its whole occasion. Open the card to strike exceptions."
FOR_FACE = "Your answer tells the app whether this is the face that you mean."
SIDES = {"Suggested yes": True, "Suggested no": False}
SCATTER_HINT = "The ring is this photo, and curves join equal P(S|V,T). Click a marker to go to its photo."


def tag_pulls(session: Session, photo: int) -> list[tuple[str, float]]:
    """The photo's words, from the strongest pull for the concept to the strongest against."""
    catalogue, pulls = session.library.catalogue, session.scores.pulls if session.scores else {}
    found = words(tag for file in catalogue.files_of(photo) for tag in stored_tags.of(session.library, file))
    return sorted(((word, weight * pulls.get(word, 0)) for word, weight in found.items()), key=lambda pair: -pair[1])


def _why_suggested(item: Suggestion, subject: Subject | None) -> str:
    company = "It has no tags or keyworded neighbours to go by."
    if view := item.oracles_view:
        company = f"Its company {'agrees' if view[0] == item.positive else 'leans the other way'}."
    elif not (item.purpose or item.round):
        company = ""
    chance = "" if item.probability is None else f"It is {likelihood(item.probability)} likely. "
    if subject and item.purpose != Purpose.AGAIN:
        return chance + (FOR_OCCASION if subject.photos else FOR_FACE)
    return f"{chance}{company} {REASONS.get(item.purpose, REASONS[Purpose.TEACH])}"


class PictureView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.photo: int | None = None
        self._box: Box | None = None
        self.setAccessibleName("The current photo")
        self.setMinimumSize(120, 120)
        session.thumbnails.arrived.connect(self._sharpen)
        session.changed.connect(self._follow)

    def _follow(self, changes: Changes) -> None:
        if changes.files:
            self.update()

    def show_photo(self, photo: int | None, box: Box | None = None) -> None:
        if (photo, box) != (self.photo, self._box):
            self.photo, self._box = photo, box
            self.update()

    def prepare(self, photo: int) -> None:
        self._session.thumbnails.fitting(photo, self)

    def _sharpen(self, photo: int) -> None:
        if photo == self.photo:
            self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours().surface))
            if self.photo is not None:
                draw_picture(painter, self.rect(), self._session.thumbnails.fitting(self.photo, self), self._box)


class SidePanel(QWidget):
    photo_clicked = Signal(list)

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self._plotted: object = None
        self.picture, self.name = PictureView(session), label(look="muted", wrap=True)
        self.name.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.why, self.several = label(wrap=True), label(look="notice", wrap=True)
        self.why.setToolTip("<br>".join(tip(f"{name}: {meaning}") for name, meaning in SCORES.items()))
        self.tags = QListWidget()
        self.tags.setViewMode(QListWidget.ViewMode.IconMode)
        self.tags.setMovement(QListWidget.Movement.Static)
        self.tags.setSpacing(2)
        self.tags.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.tags.setAccessibleName("Tags, with each one's pull")
        self.tags.setToolTip(tip("▲ pulls for the concept and ▼ against it, in log odds. ✎ marks what this app wrote."))
        self.tags.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tags.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.tags.setMinimumHeight(48)
        self.tags.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.scatter = Chart("This round: ▲ yes, ▼ no", "P(S|V)", "P(S|T)", compact=True)
        self.scatter.setToolTip(tip(SCATTER_HINT))
        self.scatter.clicked.connect(self._pick)
        answers = (action_button(actions[name], name.capitalize()) for name in ("yes", "no", "skip"))
        words = column(self.several, self.why, (self.tags, 1))  # the tags give way, so that nothing else moves
        self.setLayout(column((self.picture, 8), self.name, row(*answers), (words, 4), (self.scatter, 7), margin=8))
        self.setMinimumWidth(240)

    def show_photo(self, photo: int | None, suggestion: Suggestion | None, selected: int, with_scatter: bool) -> None:
        session, c = self._session, theme.colours()
        self.picture.show_photo(photo, box_of(session, suggestion))
        files = session.library.catalogue.files_of(photo) if photo else []
        hidden = photo is not None and session.hides(photo)
        copies = f" (and {len(files) - 1} more)" if len(files) > 1 else ""
        name = f"{files[0].name}{copies}  ·  {files[0].width}×{files[0].height}" if files and not hidden else ""
        name += "  ·  missing" if name and files[0].status != "ok" else ""
        capture = ((files[0].taken or "")[:16].replace("T", " "), files[0].camera) if name else ()
        self.name.setText("\n".join(filter(None, (name, "  ·  ".join(filter(None, capture))))))
        show_text(self.several, f"An answer goes to all {selected:,} selected photos." if selected > 1 else "")
        pulls = tag_pulls(session, photo) if photo and not hidden else []
        show_text(self.why, self._explanation(photo, suggestion))
        self.tags.clear()
        for word, pull in pulls:
            notable = abs(pull) >= NOTABLE_PULL
            item = QListWidgetItem(f"{'▲' if pull > 0 else '▼'} {word} {abs(pull):.1f}" if notable else word)
            item.setForeground(QColor(c.muted if not notable else c.yes if pull > 0 else c.overridden))
            self.tags.addItem(item)
        added = {one for file in files if not hidden for one in written(stored_tags.of(session.library, file))}
        self.tags.addItems([f"✎ {leaf_of(keyword)}" for keyword in sorted(added)])
        if photo and not (pulls or added or hidden):
            self.tags.addItem("No tags")
        shown = with_scatter and bool(session.page) and not any(session.hides(item.photo) for item in session.page)
        self.scatter.setVisible(shown)
        batch = [(item.photo, item.positive, item.p_v, item.p_t) for item in session.page]
        if shown and self._plotted != (session.scores, batch):
            self._plotted = session.scores, batch
            self._plot()
        self.scatter.mark((suggestion.p_v, suggestion.p_t) if shown and suggestion else None)

    def _explanation(self, photo: int | None, suggestion: Suggestion | None) -> str:
        session = self._session
        if photo is None:
            return "Select a photo to see its tags and scores."
        if session.hides(photo):
            return "Its tags and scores stay hidden until you have answered."
        if suggestion and suggestion.has_scores:
            return _why_suggested(suggestion, session.subjects.get(photo)).replace(
                "|", "|\N{WORD JOINER}"
            )  # or a line could break inside a name
        if session.concept and (chance := session.probability(photo)) is not None:
            return f"It is {likelihood(chance)} likely to show “{session.concept.name}”."
        return ""

    def _plot(self) -> None:
        scores, v = self._session.scores, np.linspace(0.005, 0.995, 80)
        series = []
        for level in 0.25, 0.5, 0.75, 0.9:  # Eq. 4, solved for P(S|T)
            t = level * (1 - v) / (level * (1 - v) + (1 - level) * v)
            series.append(Series("", v, t, colour=-1, dashed=True, size=0, in_legend=False))
        p_v, p_t = (scores.p_v, scores.p_t) if scores else (np.zeros(0), np.zeros(0))
        series.append(Series("Pool", p_v, p_t, colour=-1, line=False, size=3, in_legend=False))
        for (name, side), colour, symbol in zip(SIDES.items(), (2, 1), ("t1", "t"), strict=True):
            items = [item for item in self._session.page if item.positive == side]
            x, y = [item.p_v for item in items], [item.p_t for item in items]
            series.append(Series(name, x, y, colour=colour, line=False, size=9, symbol=symbol))
        self.scatter.show_series(series)
        self.scatter.plot.setRange(xRange=(0, 1), yRange=(0, 1), padding=0.03)

    def _pick(self, name: str, index: int) -> None:
        self.photo_clicked.emit([[item.photo for item in self._session.page if item.positive == SIDES[name]][index]])
