from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QPushButton
from pytest import approx


def drag(app, start, end):
    """In the viewer, between shares of the picture."""
    app.press("Space")
    viewer = app.dialog()
    app.settle()
    whole, view = viewer.picture.boundingRect(), viewer.view
    first, last = (view.mapFromScene(QPointF(x * whole.width(), y * whole.height())) for x, y in (start, end))
    app.qtbot.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=first)
    app.qtbot.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=last)
    return viewer


def offered(viewer, words):
    return next((one for one in viewer.findChildren(QPushButton) if words in one.text() and one.isVisible()), None)


def test_cards_show_a_part_unless_asked_for_the_whole_or_blind(app):
    app.settle()
    review = app.space.review

    def boxes():
        return [grid.card(photo).box for grid in review.grids for photo in grid.photos if grid.card(photo).box]

    assert sorted(boxes()) == sorted(item.box for item in app.session.page if item.box) != []
    app.press("W")
    assert not boxes()
    app.press("W")
    assert boxes()
    app.press("Ctrl+B")
    assert not boxes()


def test_a_dragged_box_teaches_and_is_undone(app):
    app.settle()
    photo, viewer = app.space.review.current, drag(app, (0.8, 0.6), (0.2, 0.1))
    offered(viewer, "This is “animal”").click()
    app.save()
    assert list(app.session.concept.boxes.values()) == [approx([0.2, 0.1, 0.8, 0.6], abs=0.02)]
    assert app.session.value_of(photo) is True
    app.press("Space", "Ctrl+Z")
    assert not app.session.concept.boxes and app.session.value_of(photo) is None


def test_a_click_is_no_box(app):
    app.settle()
    viewer = drag(app, (0.5, 0.5), (0.5, 0.5))
    assert not offered(viewer, "This is")
    viewer.accept()


def test_a_dragged_box_starts_a_concept_or_a_search(app):
    app.settle()
    photo = app.space.review.current
    offered(drag(app, (0.1, 0.1), (0.9, 0.9)), "more like").click()
    app.settle()
    assert app.space.photos.order.currentText() == "Most like the chosen part"
    assert photo in app.space.photos.grid.photos[:3]

    photo = app.space.photos.current
    offered(drag(app, (0.1, 0.1), (0.9, 0.9)), "Learn a new keyword").click()
    app.dialog().name.setText("Bello")
    app.press("Return")
    app.settle()
    assert app.session.concept.name == "Bello" and app.session.concept.boxes and app.session.value_of(photo)
    assert app.space.tab is app.space.review and app.session.page
