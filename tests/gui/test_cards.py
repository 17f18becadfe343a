"""Cards, their pictures, and how a page of them is laid out."""

from PySide6.QtCore import QPoint
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

from salic_desktop.gui.state import thumbnails
from salic_desktop.gui.widgets import cards


def test_a_score_explains_itself_and_no_tooltip_covers_the_picture(app, monkeypatch):
    shown = []
    monkeypatch.setattr(QToolTip, "showText", lambda _place, text, _widget: shown.append(text))
    grid = app.space.review.positives
    cell = grid.visualRect(grid.model().index(0))
    for y in range(cell.top(), cell.bottom()):
        place = QPoint(cell.center().x(), y)
        QApplication.sendEvent(grid.viewport(), QHelpEvent(QHelpEvent.Type.ToolTip, place, place))
    assert not any(shown[: cards.picture_area(cell).bottom() - cell.top()])
    line = cards.picture_area(cell).bottom() + 6
    hints = (
        cards.hint_at(QPoint(x, line), cell, grid.card(grid.photos[0]), grid.font())
        for x in range(cell.left(), cell.right())
    )
    assert any(shown) and [hint.partition(" ")[0] for hint in dict.fromkeys(hints)] == list(cards.SCORES)


def test_a_small_card_shortens_its_badge_to_whole_words(app):
    metrics, badge = app.window.fontMetrics(), "✕ No · overridden"
    needed = metrics.horizontalAdvance(badge)
    assert cards.badge_within(badge, needed, metrics) == badge
    assert cards.badge_within(badge, needed - 1, metrics) == "✕ overridden"


def test_the_fuller_side_of_a_round_gets_more_columns(app, qtbot):
    review = app.space.review
    review.positives.set_photos(range(1, 15))
    review.negatives.set_photos(range(15, 21))
    app.space.card_size.setValue(120)
    qtbot.waitUntil(lambda: review.positives.width() > 1.5 * review.negatives.width())
    assert abs(review.positives.gridSize().width() - review.negatives.gridSize().width()) < 10


def test_originals_that_were_stepped_past_are_not_decoded(app, monkeypatch):
    app.settle()
    decoded, real = [], thumbnails.picture
    monkeypatch.setattr(thumbnails, "picture", lambda *wanted: decoded.append(wanted[1:]) or real(*wanted))
    pictures = app.session.thumbnails
    with pictures._originals._wanted:  # as while a slow original is being read
        for photo in range(1, 41):
            pictures.get(photo, 1600)
    app.settle()
    assert [photo for photo, side, _ in decoded if side == 1600] == [40, 39, 38]


def test_an_answer_paints_only_the_cards_that_it_changes(app, qtbot, monkeypatch):
    app.settle()
    qtbot.wait(50)
    painted, real = [], cards.paint_card
    monkeypatch.setattr(
        cards, "paint_card", lambda painter, cell, *rest: painted.append(cell.getRect()) or real(painter, cell, *rest)
    )
    app.press("Y")
    app.settle()
    assert len(set(painted)) == 2
