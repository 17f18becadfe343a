"""The right-hand panel: the current photo, with why it was proposed or with its keywords."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from salic_desktop.gui.basics import STRETCH, column, label, likelihood, panel, show_text, tip
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.widgets.cards import SCORES, box_of, occasion_lines
from salic_desktop.gui.widgets.keyword_panel import KeywordPanel
from salic_desktop.gui.widgets.pictures import PictureView, Strip
from salic_desktop.gui.widgets.round_plot import RoundPlot
from salic_desktop.library import stored_tags
from salic_desktop.photos.tags import words
from salic_desktop.store.answers import Purpose
from salic_desktop.store.concepts import Suggestion
from salic_desktop.wording import sentences, tr, trn
from salic_desktop.workflows.browse import keyword_panel
from salic_desktop.workflows.browse.subjects import Subject

NOTABLE_PULL, MOST_WORDS, NEAREST = 0.05, 4, 4
SETTLING = 80  # ms on one photo before its nearest are looked for
REASONS: dict[str, str] = {
    Purpose.EXAMPLE: tr("It helps to find where the line lies."),
    Purpose.TEACH: tr("It is among those that would teach most."),
    Purpose.MEASURE: tr("It was drawn at random, to test how right the tags are."),
    Purpose.AGAIN: tr("Your first answer was a surprise, so it is asked once more."),
}
FOR_OCCASION = tr("Your answer settles its whole occasion. Space opens it, to strike exceptions.")
FOR_FACE = tr("Your answer tells the app whether this is the face that you mean.")


def tag_pulls(session: Session, photo: int) -> list[tuple[str, float]]:
    """The photo's words, from the strongest pull for the concept to the strongest against."""
    catalogue, pulls = session.library.catalogue, session.scores.pulls if session.scores else {}
    found = words(tag for file in catalogue.files_of(photo) for tag in stored_tags.of(session.library, file))
    return sorted(((word, weight * pulls.get(word, 0)) for word, weight in found.items()), key=lambda pair: -pair[1])


def _why_suggested(item: Suggestion, subject: Subject | None, name: str) -> str:
    chance = item.probability is not None and tr(
        "It is {chance} likely to be “{name}”.", chance=likelihood(item.probability), name=name
    )
    if subject and item.purpose != Purpose.AGAIN:
        return sentences(chance, FOR_OCCASION if subject.photos else FOR_FACE)
    return sentences(chance, REASONS.get(item.purpose, REASONS[Purpose.TEACH]))


def _about_company(item: Suggestion, pulls: list[tuple[str, float]]) -> str:
    pro = ", ".join([word for word, pull in pulls if pull >= NOTABLE_PULL][:MOST_WORDS])
    contra = ", ".join([word for word, pull in pulls[::-1] if pull <= -NOTABLE_PULL][:MOST_WORDS])
    if not (view := item.oracles_view):
        company = tr("It has no tags, or tagged neighbours, to go by.") if item.purpose or item.round else ""
    elif view[0]:
        company = tr("Its tags and neighbours lean towards yes.")
    else:
        company = tr("Its tags and neighbours lean towards no.")
    lines = company, pro and tr("▲ For: {words}", words=pro), contra and tr("▼ Against: {words}", words=contra)
    return "\n".join(filter(None, lines))


class SidePanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._lane = session, session.lane(SETTLING)
        self._nearest_for: object = None
        self.picture, self.name = PictureView(session), label(look="muted", wrap=True)
        self.name.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.why, self.company, self.scores = label(wrap=True), label(wrap=True), label(look="muted", wrap=True)
        self.several = label(look="heading", wrap=True)
        self.scores.setToolTip("<br>".join(tip(f"{name}: {meaning}") for name, meaning in SCORES.items()))
        self._nearest_heading, self.nearest = (
            label(look="muted", wrap=True),
            Strip(session, tr("The nearest photos"), NEAREST, 56),
        )
        self.keywords, self.scatter = KeywordPanel(session), RoundPlot(session)
        self._reasons = panel(
            column(self.several, self.why, self.company, self._nearest_heading, self.nearest, self.scores, STRETCH)
        )
        for part in self._reasons, self.keywords:  # their words give way, so that the picture never moves
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        parts = (self.picture, 7), self.name, (self._reasons, 11), (self.keywords, 11), (self.scatter, 8)
        self.setLayout(column(*parts, margin=8))
        self.setMinimumWidth(240)

    def show_reasons(self, photo: int | None, suggestion: Suggestion | None, selected: int) -> None:
        session = self._session
        self._show_photo(photo, suggestion, self._reasons)
        several = trn(selected, "Y and N answer this photo.", "Y and N answer all {n:,} selected photos.")
        show_text(self.several, several if selected > 1 else "")
        is_open = photo is not None and suggestion is not None and suggestion.has_scores and not session.hides(photo)
        item, subject, name = suggestion if is_open else None, session.subjects.get(photo or 0), session.concept_name
        if item:
            self.why.setText(_why_suggested(item, subject, name))
        else:
            self.why.setText(tr("Its tags and scores stay hidden until the round is over.") if photo else "")
        about = _about_company(item, tag_pulls(session, item.photo)) if item else ""
        show_text(self.company, "\n".join([*occasion_lines(subject), about]) if subject and subject.photos else about)
        values = (item.p_v, item.p_t, item.p_vt) if item else ()
        scores = (
            f"{title}\N{NO-BREAK SPACE}{min(value, 0.99):.2f}" for title, value in zip(SCORES, values, strict=False)
        )
        show_text(
            self.scores, "   ".join(scores).replace("|", "|\N{WORD JOINER}")
        )  # or a line could break inside a name
        self._find_nearest(item.photo if item else None)
        is_plotted = session.shows_numbers and bool(session.page) and not session.is_hiding_page
        self.scatter.setVisible(is_plotted)
        if is_plotted:
            self.scatter.show_round(item)

    def show_keywords(self, photo: int | None, selected: list[int]) -> None:
        self._show_photo(photo, None, self.keywords)
        self.scatter.hide()
        self.keywords.show_photos(
            selected, set(filter(self._session.hides, selected)) if self._session.hides_any else set()
        )

    def _show_photo(self, photo: int | None, suggestion: Suggestion | None, below: QWidget) -> None:
        session = self._session
        for part in self._reasons, self.keywords:
            part.setVisible(part is below)
        self.picture.show_photo(photo, box_of(session, suggestion))
        files = session.library.catalogue.files_of(photo) if photo and not session.hides(photo) else []
        lines = []
        for file in files[:1]:
            name = tr("{name} and {others} more", name=file.name, others=len(files) - 1) if files[1:] else file.name
            facts = (file.taken or "")[:16].replace("T", " "), file.camera, f"{file.width}×{file.height}"
            lines = [name, "  ·  ".join(filter(None, (*facts, "" if file.status == "ok" else tr("missing"))))]
        width, metrics = self.name.width(), self.name.fontMetrics()
        self.name.setText("\n".join(metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, width) for line in lines))

    def _find_nearest(self, photo: int | None) -> None:
        library, concept = self._session.library, self._session.concept
        if self._nearest_for == (photo, concept):
            return
        self._nearest_for = photo, concept
        self._show_nearest([])
        if photo and concept:
            self._lane.start(
                lambda task: keyword_panel.nearest_with(library, photo, concept, NEAREST, task), self._show_nearest
            )
        else:
            self._lane.drop()

    def _show_nearest(self, photos: list[int]) -> None:
        heading = tr("The most similar photos with “{name}”:", name=self._session.concept_name)
        self._nearest_heading.setText(heading if photos else "")
        self.nearest.show_photos(photos)
