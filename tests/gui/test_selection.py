"""An answer goes to the photo and the concept that are on show."""

from PySide6.QtCore import Qt

from salic_desktop.workflows.teach import concepts


def click(app, grid, row, modifier=Qt.KeyboardModifier.NoModifier):
    place = grid.visualRect(grid.model().index(row)).center()
    app.qtbot.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, modifier, place)


def answered_by(app, *keys):
    before = set(app.session.labels)
    app.press(*keys)
    return set(app.session.labels) - before


def test_a_photo_that_was_deselected_is_no_longer_the_one_shown(app):
    grid = app.space.review.positives
    app.space.review.reveal(grid.photos[:1])
    for _ in range(2):
        click(app, grid, 1, Qt.KeyboardModifier.ControlModifier)
    assert {app.space.side.picture.photo} == answered_by(app, "Y") == {grid.photos[0]}


def test_ctrl_with_an_arrow_moves_the_selection_too(app):
    grid = app.space.review.positives
    app.press("Ctrl+Down")
    assert {app.space.side.picture.photo} == answered_by(app, "Y") != {grid.photos[0]}


def test_the_side_panel_counts_a_selection_and_the_viewer_answers_only_its_photo(app):
    (grid := app.space.review.negatives).setFocus()
    grid.go_to(0)
    app.press("Shift+Right", "Shift+Right")
    assert "all 3" in app.space.side.several.text()
    assert answered_by(app, "Space", "N") == {grid.photos[2]}
    app.press("Space")
    assert not app.space.side.several.isVisible()


def test_the_sort_order_and_the_current_concept_follow_each_other(app):
    app.press("Ctrl+2")
    photos, first = app.space.photos, app.session.concept
    building = concepts.named(app.session.library, "building")
    photos.order.setCurrentIndex(place := photos.order.findData(building.id))
    photos.order.activated.emit(place)
    app.settle()
    assert app.session.concept == building and app.session.scores.probability_of(photos.grid.photos[0]) > 0.9
    app.session.select(first.id)
    app.settle()
    assert photos.order.currentData() == first.id and app.session.scores.probability_of(photos.grid.photos[0]) > 0.9


def test_the_viewer_zooms_in_on_a_small_photo_and_says_when_its_original_is_gone(app):
    app.session.library.original(app.space.review.current).unlink()
    app.press("Space")
    viewer = app.dialog()
    app.settle()
    assert "missing" in viewer.caption.text() and "likely" in viewer.caption.text()
    view = viewer.picture.scene().views()[0]
    fitted = view.mapFromScene(viewer.picture.boundingRect()).boundingRect()
    app.press("Z")
    app.settle()
    zoomed = view.mapFromScene(viewer.picture.boundingRect()).boundingRect()
    assert zoomed.height() > 1.9 * fitted.height() and (zoomed.center() - fitted.center()).manhattanLength() < 10
    app.press("Space")
