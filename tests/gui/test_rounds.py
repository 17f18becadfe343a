"""One button from a name to sidecars."""

import pytest
from PySide6.QtCore import Qt

from salic_desktop.gui.tabs import review as review_tab
from salic_desktop.workflows.ingest import demo
from salic_desktop.workflows.teach import label_files


@pytest.fixture
def truth(app, monkeypatch):
    """“drink” has been named, and its first examples are up."""
    monkeypatch.setattr(review_tab, "GLANCE", 0)
    library = app.session.library
    app.press("Ctrl+N")
    app.dialog().name.setText("drink")
    app.press("Return")
    app.settle()
    return label_files.read_labels(library, library.path.with_name(demo.TRUE_LABELS), "drink")[0]


def click(app, photo):
    grid = next(grid for grid in app.space.review.grids if photo in grid.photos)
    place = grid.visualRect(grid.model().index(grid.photos.index(photo))).center()
    app.qtbot.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=place)


def answer_page(app, truth):
    review = app.space.review
    app.qtbot.waitUntil(lambda: all(grid.shown >= set(grid.photos) for grid in review.grids))
    for item in list(app.session.page):
        if item.positive != truth[item.photo]:
            click(app, item.photo)
    app.press("Return")
    app.settle()


def test_continue_leads_to_sidecars(app, truth, demo_path):
    for _ in range(12):
        if not app.session.is_done:
            answer_page(app, truth)
    assert app.space.review.progress.headline.text().startswith("Done. Found ")
    assert all(label.value == truth[photo] and label.source == "person" for photo, label in app.session.labels.items())
    app.press("C")
    dialog = app.dialog()
    app.qtbot.waitUntil(dialog.write.isEnabled)
    count = len(dialog.grid.photos)
    app.press("Ctrl+Return")
    app.settle()
    assert f"Wrote {count} sidecars" in app.dismiss() and len(list(demo_path.parent.rglob("*.xmp"))) == count


def test_a_round_holds_still_and_takes_no_answer_unseen(app, truth, monkeypatch):
    answer_page(app, truth)
    review, given = app.space.review, dict(app.session.labels)
    order, place = list(review.positives.photos), review.positives.geometry()
    for item in app.session.page:
        grid = review.positives if item.probability >= 0.5 else review.negatives
        assert item.photo in grid.photos and grid.card(item.photo).scores == (item.p_v, item.p_t, item.p_vt)

    monkeypatch.setattr(review_tab, "GLANCE", 3600)
    app.press("Return", "Ctrl+Return")
    assert app.session.labels == given and "Look at each" in app.space.status.text()

    for grid, flipped, restored in (review.positives, "No", "Yes"), (review.negatives, "Yes", "No"):
        for word in (flipped, restored) if grid.photos else ():
            click(app, grid.photos[0])
            assert word in grid.card(grid.photos[0]).badge
        app.press(*["Ctrl+Z"] * 2 * bool(grid.photos))
    app.settle()
    assert review.undecided == len(app.session.page) and (review.positives.photos, review.positives.geometry()) == (
        order,
        place,
    )


def test_the_write_dialog_holds_still_and_takes_an_answer_back(app):
    app.press("Ctrl+T")
    dialog = app.dialog()
    app.qtbot.waitUntil(dialog.write.isEnabled)
    order = list(dialog.grid.photos)
    app.press("N")
    app.qtbot.waitUntil(dialog.write.isEnabled)
    assert dialog.grid.photos[: len(order)] == order and dialog.grid.current == order[1]
    assert dialog.grid.card(order[0]).dimmed
    app.press("Ctrl+Z", "Space")
    app.qtbot.waitUntil(dialog.write.isEnabled)
    assert order[0] not in app.session.labels and dialog.picture.isVisible() and dialog.picture.photo == order[0]
    dialog.reject()


def test_a_second_preview_shows_and_marks_only_what_changes(app):
    def preview():
        app.press("Ctrl+T")
        app.qtbot.waitUntil((dialog := app.dialog()).write.isEnabled)
        return dialog

    rejected = preview().grid.photos[-1]
    app.press("Ctrl+Return")
    app.settle()
    assert "Wrote" in app.dismiss()
    app.session.answer({rejected: False})
    app.settle()
    dialog = preview()
    badges = [dialog.grid.card(photo).badge for photo in dialog.grid.photos]
    assert dialog.grid.card(rejected).badge == "− Remove" and badges.count("− Remove") == 1 and len(badges) < 20
    assert dialog.options.withdraw.isVisible() == ("? In doubt, stays" in badges)
    dialog.reject()
