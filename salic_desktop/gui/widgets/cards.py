"""What a photo's card says, and how it is painted."""

from dataclasses import dataclass
from typing import NamedTuple

from PySide6.QtCore import QDate, QLocale, QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen, QPixmap

from salic_desktop.gui.basics import likelihood
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.theme import Colours
from salic_desktop.learning.pointing import Box
from salic_desktop.store.answers import Purpose
from salic_desktop.store.concepts import BULK, ORACLE, Suggestion
from salic_desktop.wording import tr, trn
from salic_desktop.workflows.browse.subjects import Subject

SCORES = {
    "P(S|V)": tr("How much the photo would teach: most at the boundary, beyond which photos are not tagged unseen."),
    "P(S|T)": tr("How often this side proves right for a photo with such tags and neighbours. With none, it is 0.5."),
    "P(S|V,T)": tr("The two combined. The photos that are there to teach are ranked by this."),
}
SHORT_NAMES = "V", "T", "VT"
PURPOSES: dict[str, str] = {Purpose.MEASURE: tr("sample"), Purpose.AGAIN: tr("again")}
GAP, PADDING = 3, 5
PICTURE_SHAPE = 0.76
WIDEST_SCORES = 220
SELECTED_TINT = 0.2
INSET = 0.4  # the size of the whole picture, beside a part of it


@dataclass(frozen=True)
class Card:
    badge: str = ""
    tone: str = "line"  # the name of a theme colour
    dimmed: bool = False
    tentative: bool = False
    scores: tuple[float, ...] = ()
    caption: str = ""
    box: Box | None = None  # the part to show enlarged
    beside: tuple[int, ...] = ()  # other photos of its occasion
    has_numbers: bool = False  # for its scores, in place of bars
    lines: tuple[str, ...] = ()  # below the scores


class Pictures(NamedTuple):
    """A card's, as far as they have been loaded."""

    whole: QPixmap | None
    part: QPixmap | None = None
    beside: tuple[QPixmap | None, ...] = ()


def box_of(session: Session, suggestion: Suggestion | None) -> Box | None:
    """A face is part of the question. Any other part is the classifier's opinion, and so is hidden when that is."""
    if suggestion and (subject := session.subjects.get(suggestion.photo)) and subject.box:
        return Box(*subject.box)
    return Box(*suggestion.box) if suggestion and suggestion.box and not session.hides(suggestion.photo) else None


def occasion_lines(subject: Subject) -> tuple[str, str]:
    first, last = (QDate.fromString(day, Qt.DateFormat.ISODate) for day in (subject.first, subject.last))
    start = "d" if first.month() == last.month() else "d MMM"
    dates = QLocale().toString(last, "d MMM yyyy") or tr("No date")
    if first != last:
        dates = f"{QLocale().toString(first, start if first.year() == last.year() else 'd MMM yyyy')} – {dates}"
    return dates, trn(len(subject.photos), "1 photo in {folder}", "{n:,} photos in {folder}", folder=subject.folder)


def card_for(session: Session, photo: int, suggestion: Suggestion | None = None, caption: str = "") -> Card:
    label = session.labels.get(photo)
    shown = suggestion and suggestion.has_scores and not session.hides(photo)
    scores = (suggestion.p_v, suggestion.p_t, suggestion.p_vt) if suggestion and shown else ()
    if suggestion and suggestion.purpose and photo in session.undecided:  # a second look must be a fresh one
        return Card(
            PURPOSES.get(suggestion.purpose, "") if shown else "",
            "muted" if shown and suggestion.purpose in PURPOSES else "line",
            scores=scores,
        )
    if (checked := session.checks.get(photo)) is not None:
        return Card(_word(checked), "yes" if checked else "no", caption=caption)
    if label is None:
        skipped = suggestion is not None and suggestion.skipped
        return Card(tr("↷ Skipped") * skipped, "muted" if skipped else "line", skipped, skipped, scores, caption)
    tone = "yes" if label.value else "no"
    if label.source == ORACLE:
        return Card(
            tr("{answer} · oracle", answer=_word(label.value)), tone, tentative=True, scores=scores, caption=caption
        )
    if session.hides(photo):  # whether the oracle agreed would teach the rater what it thinks
        return Card(_word(label.value), tone, caption=caption)
    if suggestion and suggestion.positive != label.value:
        return Card(
            tr("{answer} · overridden", answer=_word(label.value)), "overridden", scores=scores, caption=caption
        )
    how = tr("in bulk") if label.source == BULK else tr("accepted") if suggestion else ""
    return Card(" · ".join(filter(None, (_word(label.value), how))), tone, scores=scores, caption=caption)


def named_card(session: Session, photo: int) -> Card:
    """With the file's name, and how likely it is to show the concept."""
    name, probability = session.file_name(photo), session.probability(photo)
    return card_for(session, photo, caption=name if probability is None else f"{likelihood(probability)}  {name}")


def _word(value: bool) -> str:
    return tr("✓ Yes") if value else tr("✕ No")


def small_font(font: QFont) -> QFont:
    small = QFont(font)
    small.setPointSizeF(font.pointSizeF() * 0.88)
    return small


def card_height(width: int, lines: int, font: QFont) -> int:
    return round(width * PICTURE_SHAPE) + lines * QFontMetrics(small_font(font)).height() + (PADDING if lines else 0)


def picture_area(cell: QRect) -> QRect:
    inset = GAP + PADDING
    return QRect(cell.x(), cell.y(), cell.width(), round(cell.width() * PICTURE_SHAPE)).adjusted(
        inset, inset, -inset, -inset + 2
    )


def answer_buttons(cell: QRect) -> dict[bool, QRect]:
    area = picture_area(cell)
    width = min(52, area.width() // 2 - 2)
    return {
        True: QRect(area.center().x() - width - 1, area.bottom() - 23, width, 22),
        False: QRect(area.center().x() + 3, area.bottom() - 23, width, 22),
    }


def hint_at(place: QPoint, cell: QRect, card: Card, font: QFont) -> str:
    """For the line of text under the mouse. The picture has none, which would cover its buttons and neighbours."""
    line = (place.y() - picture_area(cell).bottom() - 3) // QFontMetrics(small_font(font)).height()
    if line or not card.scores:
        return card.lines[line - 1] if 0 < line <= len(card.lines) else "" if line else card.caption
    column = min(max(len(SCORES) * (place.x() - cell.x()) // cell.width(), 0), len(SCORES) - 1)
    name, meaning = list(SCORES.items())[column]
    return tr("{name} is {score:.2f}. {meaning}", name=name, score=card.scores[column], meaning=meaning)


def _part(whole: QRectF, box: Box) -> QRectF:
    corners = ((box.left, box.top), (box.right, box.bottom))
    return QRectF(*(whole.topLeft() + QPointF(x * whole.width(), y * whole.height()) for x, y in corners))


def draw_outline(painter: QPainter, picture: QRectF, box: Box) -> None:
    """White on black, to show on any photo."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in (Qt.GlobalColor.black, 3), (Qt.GlobalColor.white, 1):
        (pen := QPen(colour, width)).setCosmetic(True)
        painter.setPen(pen)
        painter.drawRect(_part(picture, box))


def _fitted(pixmap: QPixmap, area: QRect) -> QRect:
    target = QRect(area.topLeft(), pixmap.size().scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
    target.moveCenter(area.center())
    return target


def draw_picture(painter: QPainter, area: QRect, pixmap: QPixmap | None, outlined: Box | None = None) -> None:
    if pixmap and not pixmap.isNull():
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawPixmap(target := _fitted(pixmap, area), pixmap)
        if outlined:
            draw_outline(painter, QRectF(target), outlined)


def draw_filling(painter: QPainter, area: QRect, pixmap: QPixmap | None) -> None:
    """The middle of the picture, cut to the area's shape."""
    if pixmap and not pixmap.isNull():
        part = QRect(pixmap.rect().topLeft(), area.size().scaled(pixmap.size(), Qt.AspectRatioMode.KeepAspectRatio))
        part.moveCenter(pixmap.rect().center())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawPixmap(area, pixmap, part)


def _draw_four(painter: QPainter, area: QRect, pixmaps: tuple[QPixmap | None, ...]) -> None:
    width, height = area.width() // 2, area.height() // 2
    for place, pixmap in enumerate(pixmaps):
        corner = area.topLeft() + QPoint(place % 2 * (width + 1), place // 2 * (height + 1))
        draw_filling(painter, QRect(corner.x(), corner.y(), width - 1, height - 1), pixmap)


def _draw_part(painter: QPainter, area: QRect, pixmap: QPixmap, part: QPixmap | None, box: Box) -> None:
    """With the whole picture small in a corner, beside it as far as there is room."""
    target, whole = _fitted(pixmap, area), _fitted(pixmap, QRect(area.topLeft(), area.size() * INSET))
    target.moveTopLeft(area.topLeft())
    whole.moveBottomRight(area.bottomRight())
    draw_picture(painter, target, part)
    painter.fillRect(whole.adjusted(-1, -1, 1, 1), Qt.GlobalColor.white)
    draw_picture(painter, whole, pixmap, box)


def paint_card(
    painter: QPainter, cell: QRect, card: Card, pictures: Pictures, c: Colours, ring: float, hovered: bool
) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setFont(small_font(painter.font()))
    if ring:  # the selection's, fainter while the keys go elsewhere
        painter.setOpacity(ring)
        _pill(painter, cell, "", c.accent, c.accent, radius=8)
        painter.setOpacity(1)
    tone, frame = getattr(c, card.tone), QRectF(cell).adjusted(GAP + 1, GAP + 1, -GAP - 1, -GAP - 1)
    style = Qt.PenStyle.DashLine if card.tentative else Qt.PenStyle.SolidLine
    painter.setPen(QPen(QColor(tone), 2.2 if card.badge else 1, style))
    painter.setBrush(QColor(c.card))
    painter.drawRoundedRect(frame, 5, 5)
    if ring:  # beside a coloured frame, the ring alone is easy to miss
        painter.setOpacity(SELECTED_TINT * ring)
        painter.fillRect(frame.adjusted(1, 1, -1, -1), QColor(c.accent))

    area, line = picture_area(cell), painter.fontMetrics().height()
    painter.setOpacity(0.3 if card.dimmed else 1)
    if card.box and pictures.whole and not pictures.whole.isNull():
        _draw_part(painter, area, pictures.whole, pictures.part, card.box)
    elif card.beside:
        _draw_four(painter, area, (pictures.whole, *pictures.beside))
    else:
        draw_picture(painter, area, pictures.whole)
    below = QRect(area.x() + 1, area.bottom() + 3, area.width() - 2, line)
    if card.scores:
        (_numbers if card.has_numbers else _bars)(painter, below, card.scores, c)
    for number, text in enumerate((card.caption, *card.lines)):
        painter.setPen(QColor(c.text if number else c.muted))
        text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, below.width())
        painter.drawText(below.translated(0, number * line), text)
    painter.setOpacity(1)
    if card.badge:
        badge = badge_within(card.badge, area.width() + 2, painter.fontMetrics())
        width = min(painter.fontMetrics().horizontalAdvance(badge) + 10, area.width() + 6)
        _pill(painter, QRect(area.x() - 3, area.y() - 3, width, line + 3), badge, tone, c.on_accent)
    if hovered:
        for value, place in answer_buttons(cell).items():
            _pill(painter, place, _word(value), c.yes if value else c.no, c.on_accent)


def badge_within(badge: str, width: int, metrics: QFontMetrics) -> str:
    """Where “✕ No · overridden” does not fit, “✕ overridden” says the same."""
    how = badge.partition(" · ")[2]
    return f"{badge[0]} {how}" if how and metrics.horizontalAdvance(badge) > width else badge


def _pill(painter: QPainter, place: QRect, text: str, fill: str, ink: str, radius: int = 4) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(place, radius, radius)
    painter.setPen(QColor(ink))
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, place.width() - 4)
    painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)


def _bars(painter: QPainter, place: QRect, scores: tuple[float, ...], c: Colours) -> None:
    """Hovering gives each one's number and meaning."""
    width, metrics = min(place.width(), WIDEST_SCORES) / len(scores), painter.fontMetrics()
    for number, (name, score) in enumerate(zip(SHORT_NAMES, scores, strict=True)):
        left, indent = place.x() + number * place.width() / len(scores), metrics.horizontalAdvance(name) + 3
        painter.setPen(QColor(c.muted))
        painter.drawText(QRectF(left, place.y(), width, place.height()), name)
        track = QRectF(left + indent, place.center().y(), width - metrics.horizontalAdvance(SHORT_NAMES[-1]) - 5, 3)
        painter.fillRect(track, QColor(c.line))
        painter.fillRect(track.adjusted(0, 0, (score - 1) * track.width(), 0), QColor(c.muted))


def _numbers(painter: QPainter, place: QRect, scores: tuple[float, ...], c: Colours) -> None:
    """In one quiet line, with their names if there is room."""
    values = [f"{min(value, 0.99):.2f}".removeprefix("0") for value in scores]
    named = [f"{name} {value}" for name, value in zip(SHORT_NAMES, values, strict=True)]
    has_room = painter.fontMetrics().horizontalAdvance("   ".join(named)) < place.width()
    sides = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight
    painter.setPen(QColor(c.muted))
    for text, side in zip(named if has_room else values, sides, strict=True):
        shift = painter.fontMetrics().horizontalAdvance("T") // 2 * (has_room and side == sides[1])
        painter.drawText(place.translated(-shift, 0), side, text)
