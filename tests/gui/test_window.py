import math
import os
import subprocess
import sys

import pytest
from lxml import etree
from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QLabel, QLineEdit, QSlider
from samples import csv_rows, digests

from salic_desktop.gui import failures, theme
from salic_desktop.gui.basics import points, tell
from salic_desktop.gui.widgets import cards
from salic_desktop.library.handle import Library
from salic_desktop.photos import scan
from salic_desktop.task import Task
from salic_desktop.workflows.measure import gains
from salic_desktop.workflows.teach import concepts, paper_rounds

LEFT = Qt.MouseButton.LeftButton


def launch(*arguments, **environment):
    kept = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    code = "import sys; from salic_desktop.gui.app.launch import main; sys.exit(main())"
    return subprocess.run(
        [sys.executable, "-c", code, *arguments], env=kept | environment, capture_output=True, text=True
    )


def test_the_self_test_passes_with_no_model(tmp_path):
    done = launch("--self-test", SALIC_MODELS=str(tmp_path), HF_HUB_OFFLINE="1")
    assert done.returncode == 0 and "passed" in done.stderr and not any(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize("environment", [{}, {"QT_QPA_PLATFORM": "absent"}])
def test_with_no_display_it_says_so(environment):
    done = launch(**environment)
    assert done.returncode == 1 and "`salic` command" in done.stderr


def test_no_key_is_taken_twice_and_only_the_windows_own_actions_work_with_no_library(driver):
    actions = driver.window.command_actions
    keys = [key.toString() for action in actions.values() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))
    usable = {name for name, action in actions.items() if action.isEnabled()}
    assert usable == {"open_folder", "open_library", "open_demo", "settings", "quit", "shortcuts", "about"}


def test_the_mouse_answers_and_several_photos_can_be_answered_at_once(app, qtbot):
    app.press("Ctrl+2")
    app.settle()
    grid = app.space.photos.grid
    cell = grid.visualRect(grid.model().index(0))
    yes = cards.answer_buttons(cell)[True].center()
    qtbot.mouseClick(grid.viewport(), LEFT, pos=yes)
    assert grid.photos[0] not in app.session.labels  # the buttons are not showing yet
    QTest.mouseMove(app.window.windowHandle(), grid.viewport().mapTo(app.window, yes))
    qtbot.waitUntil(lambda: grid.row_with_buttons == 0)
    qtbot.mouseClick(grid.viewport(), LEFT, pos=yes)
    assert app.session.labels[grid.photos[0]].value
    app.press("Ctrl+1")
    grid = app.space.review.negatives
    app.space.review.reveal(grid.photos[1:2])
    app.press("Shift+Right", "N", "S")
    assert [grid.card(photo).badge for photo in grid.photos[1:4]] == ["✕ No · accepted"] * 2 + ["↷ Skipped"]


def test_searching_for_a_concept_makes_the_keys_answer_it(app):
    app.press("Ctrl+F")
    app.space.photos.search.setText("Bird")
    app.settle()
    assert app.session.concept.name == "bird" and "“bird”" in app.space.photos.keys.text()


def test_keys_typed_ahead_of_a_round_answer_nothing(app):
    app.press("R", "Y", "Y", "Ctrl+Return")
    app.finish_job()
    assert len(app.session.labels) == 12
    app.press("Y")
    assert len(app.session.labels) == 13


def test_a_click_on_the_scatter_selects_its_photo(app, qtbot):
    app.window.command_actions["numbers"].trigger()
    app.settle()
    chart = app.space.side.scatter
    positives, negatives = (list(zip(one.x, one.y, strict=True)) for one in chart.series[-2:])
    apart = max(negatives, key=lambda point: min(math.dist(point, other) for other in positives))
    place = chart.plot.mapFromScene(chart.plot.getViewBox().mapViewToScene(QPointF(*apart)))
    qtbot.mouseClick(chart.plot.viewport(), LEFT, pos=place)
    assert app.space.review.active is app.space.review.negatives and "likely" in app.space.side.why.text()
    chosen = app.space.review.suggestion(app.space.review.current)
    assert chart.ring.isVisible() and chart.ring.pos() == QPointF(chosen.p_v, chosen.p_t)


def test_blind_mode_gives_nothing_away(app):
    app.press("Ctrl+B", "R")
    app.finish_job()
    app.press("Return", "Ctrl+Return")
    review, side, before = app.space.review, app.space.side, len(app.session.labels)
    photo = review.current
    assert len(review.positives.photos) == 20 and not review.negatives.isVisible() and not side.scatter.isVisible()
    assert not review.positives.card(photo).scores and not side.company.text() and before == 12
    app.press("Y")
    assert not review.positives.card(photo).scores
    app.press("Ctrl+B", "Y")
    assert [item.photo for item in app.session.page if item.blind] == [photo]


def test_photos_can_be_searched_labelled_and_followed_by_likeness(app, qtbot):
    tab = app.space.photos
    app.press("Ctrl+F")
    qtbot.keyClicks(tab.search, "bird mynsr")  # the answer keys are only letters here
    app.settle()
    assert tab.search.text() == "bird mynsr" and len(app.session.labels) == 12
    tab.search.setText("clip-01")
    app.settle()
    app.press("Return", "Y", "M")
    chosen = tab.grid.photos[1]
    assert len(tab.grid.photos) == 10 and tab.grid.card(tab.grid.photos[0]).badge.startswith("✓ Yes")
    app.settle()
    assert tab.grid.photos[0] == chosen and len(tab.grid.photos) > 700


def test_the_viewer_keeps_the_answer_keys(app):
    first = app.space.review.current
    app.press("Space")
    viewer = app.dialog()
    app.press("N", "Z")
    app.settle()
    assert (
        not app.session.labels[first].value
        and app.space.review.current != first
        and not viewer.picture.pixmap().isNull()
    )
    app.press("Space")


def test_the_viewer_reads_every_pixel_of_the_original_only_when_zoomed(app):
    photo = app.space.review.current
    library = app.session.library
    Image.new("RGB", (4000, 3000), "teal").save(original := library.original(photo), "JPEG")
    library.catalogue.save_file(library.catalogue.files_of(photo)[0]._replace(stamp=scan.file_stamp(original)))
    app.session.thumbnails.clear()
    app.press("Space")
    viewer = app.dialog()
    app.settle()
    assert 320 < viewer.picture.pixmap().width() <= viewer.width() + 32
    app.press("Z")
    app.settle()
    assert viewer.picture.pixmap().width() == 4000
    app.press("Space")


def filtered(app, kind):
    app.press("Ctrl+2")
    tab = app.space.photos
    tab.filter.setCurrentIndex(tab.filter.findData(kind))
    app.settle()
    tab.take_focus()
    return tab


def roll_back_to_the_start(app):
    app.window.command_actions["rounds"].trigger()
    app.dialog().table.selectRow(0)
    app.press("Return")


def test_the_audit_and_the_training_set_take_the_same_keys(app):
    photo = filtered(app, "lacking").current
    app.press("Y", "Ctrl+Shift+R")
    app.finish_job()
    tab = filtered(app, "yes")
    tab.reveal([photo])
    app.press("N")
    assert tab.grid.card(photo).badge == "✕ No"
    assert photo in filtered(app, "no").grid.photos
    assert any(label.source == "oracle" for label in app.session.labels.values())
    roll_back_to_the_start(app)
    assert len(app.session.labels) == 13 and "Roll" in app.window.command_actions["undo"].text()


@pytest.mark.parametrize("name", ["<b>x</b>", "R&D"])
def test_names_show_as_typed(app, name, tmp_path):
    app.press("F2")
    app.dialog().name.setText(name)
    app.press("Return", "Y")
    for number in "03612":
        app.press(f"Ctrl+{number}")
        app.settle()
    showing = [label for label in app.window.findChildren(QLabel) if name in label.text()]
    assert len(showing) > 3 and all(label.textFormat() == Qt.TextFormat.PlainText for label in showing)
    assert name.replace("&", "&&") in app.window.command_actions["undo"].text()
    assert app.space.concepts.currentText() == name
    app.press("Ctrl+3")
    app.space.gain.of_all.setChecked(True)
    app.settle()
    app.space.gain.scatter.export(tmp_path / "chart.svg")
    assert name in set(map(str.strip, etree.parse(tmp_path / "chart.svg").getroot().itertext()))


def test_charts_export_and_explain_their_points(app, tmp_path):
    app.press("Ctrl+3")
    app.space.gain.of_all.setChecked(True)
    app.settle()
    chart = app.space.gain.scatter
    for suffix in "png", "csv":
        chart.export(tmp_path / f"chart.{suffix}")
    assert Image.open(tmp_path / "chart.png").width > 200
    assert {row["point"] for row in csv_rows(tmp_path / "chart.csv")} >= {"animal", "fruit"}
    series = chart.series[-1]
    point = chart.point_at(chart.plot.getViewBox().mapViewToScene(QPointF(series.x[0], series.y[0])))
    assert chart.describe(*point).startswith(f"{series.notes[0]}. Predicted gain: ")


def with_a_side(app):
    """Each on the oracle's own side."""
    return [item._replace(positive=item.oracles_view[0]) for item in app.session.page if item.oracles_view]


def test_a_strategy_can_be_added_to_the_comparison(app):
    first, second = with_a_side(app)[:2]
    app.session.answer({first.photo: first.positive, second.photo: not second.positive})
    app.press("Ctrl+6")
    tab = app.space.compare
    app.settle()
    assert app.space.tabs.tabRect(0).left() >= 0  # Keywords stays in sight
    tab.strategies.activated.emit(tab.strategies.findData("two-step"))
    app.settle()
    assert [series.name for series in tab.curves.series][-1] == "two-step" and "1 of 2" in tab.summary.text()


def test_overridden_photos_can_be_corrected_one_after_another(app):
    items = with_a_side(app)[:3]
    app.session.answer({item.photo: not item.positive for item in items})
    app.press("Ctrl+6")
    app.settle()
    tab = app.space.compare
    photos = list(tab.differing.photos)
    tab.reveal(mine := [photo for photo in photos if photo in {item.photo for item in items}][:1])
    sides = {item.photo: item.positive for item in items}
    app.press("Y" if sides[mine[0]] else "N")
    app.settle()
    assert (
        tab.differing.photos == photos
        and tab.current == photos[photos.index(mine[0]) + 1]
        and "1 of 3" in tab.summary.text()
    )


def test_answers_show_without_reading_everything_again(app, qtbot):
    app.settle()
    grid, reloads = app.space.review.positives, []
    app.session.changed.connect(lambda changes: changes.concepts and reloads.append(1))
    app.press("Y", "N", "S", "Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+Return", "Right", "Delete")
    app.settle()
    assert not reloads and app.session.labels == app.session.library.concepts.labels(app.session.concept.id)
    assert sorted(label.value for label in app.session.labels.values()) == [False] * 7 + [True] * 7
    qtbot.waitUntil(lambda: all(card == grid.card(grid.photos[row]) for row, card in grid.painted.items()))
    assert grid.painted[1].badge == "✕ No · overridden"


def test_tags_are_shown_before_they_are_written_and_can_be_taken_back(app, demo_path):
    before = digests(pictures := demo_path.with_name("pictures"))
    app.press("Ctrl+T")
    dialog = app.dialog()
    app.settle()
    doubted = dialog.grid.current
    app.press("N")
    app.settle()
    assert dialog.grid.card(doubted).dimmed
    count = sum(not dialog.grid.card(photo).dimmed for photo in dialog.grid.photos)
    assert f"Found {count} more photos" in dialog.summary.text() and digests(pictures) == before
    dialog.write.click()
    message = app.dismiss()
    assert len(list(pictures.glob("*.xmp"))) >= count > 0  # copies of a photo each get one
    assert f"Wrote {(count := len(list(pictures.glob('*.xmp'))))}" in message
    app.window.command_actions["unwrite_tags"].trigger()
    assert f"Restored {count}" in app.dismiss() and digests(pictures) == before


def test_settings_change_the_batch_and_the_theme(app):
    app.press("Ctrl+,")
    dialog = app.dialog()
    dialog.numbers["batch_size"].setValue(8)
    dialog.look.setCurrentText(theme.DARK)
    app.press("Return", "R")
    app.finish_job()
    assert len(app.session.page) == 8 and app.window.palette().window().color().lightness() < 60
    theme.preferences().clear()
    theme.apply()


def test_deleting_every_concept_leaves_keywords_and_is_undone(app):
    for _ in range(5):
        app.window.command_actions["delete_concept"].trigger()
        app.save()
    for number in "23610":
        app.press(f"Ctrl+{number}")
        app.settle()
    assert app.session.concept is None
    app.press("Down", "Return")
    app.settle()
    assert app.space.review.positives.photos
    app.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert app.session.labels


def test_the_layout_fits_a_small_laptop_and_controls_have_names(app):
    for number in "01236":
        app.press(f"Ctrl+{number}")
        assert app.window.minimumSizeHint().width() <= 1090 and app.window.minimumSizeHint().height() <= 600
    controls = [
        one for kind in (QAbstractItemView, QComboBox, QLineEdit, QSlider) for one in app.space.findChildren(kind)
    ]
    assert all(
        one.accessibleName() for one in controls if one.window() is app.window and not one.inherits("QHeaderView")
    )


def test_a_long_message_is_shown_whole(app):
    box = tell(app.window, "A message of some length. " * 12)
    text = box.findChild(QLabel, "qt_msgbox_label")
    assert text.wordWrap() and text.height() >= text.heightForWidth(text.width())
    app.dismiss()


def test_the_stated_gain_follows_the_answers(app):
    app.press("Ctrl+3")
    app.settle()
    before = app.space.gain.headline.text()
    app.press("Ctrl+1", "Ctrl+A", "N", "Ctrl+3")
    app.settle()
    gain = gains.measure(app.session.library, app.session.concept, Task()).points[-1].gain
    after = app.space.gain.headline.text()
    assert before != after and f"({points(gain.low)} to {points(gain.high)})" in after


def test_rolling_back_takes_away_the_hands_free_report(app):
    app.press("Ctrl+Shift+R")
    app.settle()
    assert "oracle labels" in app.space.review.notice.text()
    app.press("N")
    roll_back_to_the_start(app)
    assert "oracle labels" not in app.space.review.notice.text() and "tags" not in app.space.review.guidance.text()


def test_an_unexpected_error_is_shown_plainly_and_logged(app, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(failures.log, "handlers", [])
    monkeypatch.setattr(paper_rounds, "next_round", lambda *_, **__: 1 / 0)
    failures.catch_unexpected_errors()
    app.press("R")
    assert "Something went wrong" in app.dismiss() and "ZeroDivisionError" in failures.log_path().read_text()
    failures.log.handlers[0].close()


@pytest.mark.parametrize("keys", ["Ctrl+Shift+R", "F5", "Ctrl+3", "Ctrl+6", "Ctrl+T", "Space", "Ctrl+N"])
def test_closing_during_any_job_is_clean(app, qtbot, demo_path, keys):
    app.press("Y", keys)
    qtbot.wait(130)
    app.close_library()
    qtbot.wait(50)
    with Library(demo_path) as library:
        assert len(library.concepts.labels(concepts.named(library, "animal").id)) >= 13


def test_a_library_asked_for_twice_opens_once_and_one_asked_for_at_quitting_is_let_go(driver, demo_path):
    driver.window.open_path(demo_path)
    driver.open(demo_path)
    assert driver.session.library.path == demo_path
    driver.window.close_library()
    driver.window.open_path(demo_path)
    driver.quit()
    Library(demo_path).close()  # which its lock would forbid
    driver.start()


def test_a_library_in_use_is_refused_with_a_message(driver, demo):
    driver.open(demo.path)
    assert "in use" in driver.dismiss() and driver.space is None
