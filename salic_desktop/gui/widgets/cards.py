"""What a photo's card says, and how it is painted."""

from dataclasses import dataclass

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen, QPixmap

from salic_desktop.gui.basics import likelihood
from salic_desktop.gui.state.session import Session
from salic_desktop.gui.theme import Colours
from salic_desktop.store.concepts import BULK, ORACLE, Suggestion

SCORES = {
    "P(S|V)": "How much the photo would teach the classifier: highest on its boundary, and 0 beyond its margin.",
    "P(S|T)": "How sure the photo's tags are of the suggested side.",
    "P(S|V,T)": "The two combined. Suggestions are ranked by this.",
}
GAP, PADDING = 3, 5
PICTURE_SHAPE = 0.76
SELECTED_TINT = 0.2


@dataclass(frozen=True)
class Card:
    badge: str = ""
    tone: str = "line"  # the name of a theme colour
    dimmed: bool = False
    tentative: bool = False
    scores: tuple[float, ...] = ()
    caption: str = ""


def card_for(session: Session, photo: int, suggestion: Suggestion | None = None, caption: str = "") -> Card:
    if suggestion and suggestion.purpose:
        return _sheet_card(session, suggestion)
    label = session.labels.get(photo)
    shown = suggestion and suggestion.round > 0 and not session.hides(photo)
    scores = (suggestion.p_v, suggestion.p_t, suggestion.p_vt) if suggestion and shown else ()
    if (checked := session.checks.get(photo)) is not None:
        return Card(f"{_word(checked)} · check", "yes" if checked else "no", caption=caption)
    if label is None:
        skipped = suggestion is not None and suggestion.skipped
        return Card("↷ Skipped" * skipped, "muted" if skipped else "line", skipped, skipped, scores, caption)
    tone = "yes" if label.value else "no"
    if label.source == ORACLE:
        return Card(f"{_word(label.value)} · oracle", tone, tentative=True, scores=scores, caption=caption)
    if session.hides(photo):  # whether the oracle agreed would teach the rater what it thinks
        return Card(_word(label.value), tone, caption=caption)
    if suggestion and suggestion.positive != label.value:
        return Card(f"{_word(label.value)} · overridden", "overridden", scores=scores, caption=caption)
    how = " · in bulk" if label.source == BULK else " · accepted" if suggestion else ""
    return Card(_word(label.value) + how, tone, scores=scores, caption=caption)


def _sheet_card(session: Session, item: Suggestion) -> Card:
    """No scores, and no earlier answer: a second look must be a fresh one. The sheet's side shows on every card."""
    value = session.value_of(item.photo)
    if item.skipped:
        return Card("↷ Skipped", "muted", dimmed=True, tentative=True)
    if item.photo in session.undecided or value is None:
        return Card(f"{_word(item.positive)}?", "yes" if item.positive else "no", tentative=True)
    tone = "yes" if value else "overridden" if item.positive else "no"
    return Card(_word(value), tone, dimmed=item.positive and not value)


def named_card(session: Session, photo: int) -> Card:
    """With the file's name, and how likely it is to show the concept."""
    name, probability = session.file_name(photo), session.probability(photo)
    return card_for(session, photo, caption=name if probability is None else f"{likelihood(probability)}  {name}")


def _word(value: bool) -> str:
    return "✓ Yes" if value else "✕ No"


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
    hints = [f"{name}: {meaning}" for name, meaning in SCORES.items()] if card.scores else [card.caption]
    return hints[line] if 0 <= line < len(hints) else ""


def draw_picture(painter: QPainter, area: QRect, pixmap: QPixmap | None) -> None:
    if pixmap and not pixmap.isNull():
        target = QRect(area.topLeft(), pixmap.size().scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
        target.moveCenter(area.center())
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawPixmap(target, pixmap)


def paint_card(
    painter: QPainter, cell: QRect, card: Card, pixmap: QPixmap | None, c: Colours, ring: float, hovered: bool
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
    draw_picture(painter, area, pixmap)
    below = QRect(area.x() + 1, area.bottom() + 3, area.width() - 2, line)
    for index, (name, value) in enumerate(zip(SCORES, card.scores, strict=False)):
        _score(painter, below.translated(0, index * line), name, value, c, strong=index == 2)
    if card.caption:
        painter.setPen(QColor(c.muted))
        painter.drawText(
            below, painter.fontMetrics().elidedText(card.caption, Qt.TextElideMode.ElideRight, below.width())
        )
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


def _score(painter: QPainter, place: QRect, name: str, value: float, c: Colours, strong: bool) -> None:
    metrics = painter.fontMetrics()
    painter.setPen(QColor(c.text if strong else c.muted))
    painter.drawText(place, Qt.AlignmentFlag.AlignLeft, name)
    painter.setPen(QColor(c.text))
    painter.drawText(place, Qt.AlignmentFlag.AlignRight, f"{value:.2f}")
    left, right = metrics.horizontalAdvance("P(S|V,T) "), metrics.horizontalAdvance(" 0.00")
    bar = QRectF(place.x() + left, place.center().y() - 1, max(place.width() - left - right, 0), 4)
    painter.fillRect(bar, QColor(c.line))
    painter.fillRect(QRectF(bar.x(), bar.y(), bar.width() * value, 4), QColor(c.accent if strong else c.muted))
