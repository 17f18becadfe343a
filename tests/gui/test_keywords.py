"""Editing keywords in the window: on photos, and in the tree."""

import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox
from samples import save_clip

from salic_desktop.facts import Undoable
from salic_desktop.library.handle import Library
from salic_desktop.store.concepts import Check
from salic_desktop.store.history import Changes
from salic_desktop.workflows.browse import keyword_panel
from salic_desktop.workflows.ingest import importing
from salic_desktop.workflows.teach import concepts, editing, renaming

KEYWORDS = {"Tiere|Hund": (1, 2, 3, 4), "Tiere|Katze": (5, 6), "beach": (1, 7, 8), "beaches": (9,), "Käse": (10,)}


@pytest.fixture
def desk(driver, library, photos, task):
    for number in range(1, 13):
        save_clip(photos / f"{number:02}.jpg", number)
    importing.import_folder(library, photos, task)
    for keyword, its in KEYWORDS.items():
        editing.edit(library, list(its), [keyword], [])
    library.close()
    driver.open(library.path)
    driver.settle()
    return driver


def keywords_of(desk, photo):
    desk.settle()
    return {one.keyword for one in keyword_panel.entries(desk.session.library, [photo])}


def type_in(desk, text):
    desk.qtbot.keyClicks(desk.window.focusWidget(), text)


def choose(desk, answer):
    box = desk.dialog()
    assert isinstance(box, QMessageBox)
    text = box.text()
    next(one for one in box.buttons() if one.text() == answer).click()
    desk.qtbot.wait(20)  # a choice runs once its box has closed
    desk.settle()
    return text


def browse(desk):
    desk.press("Ctrl+2")
    desk.settle()
    return desk.space.photos


def test_a_keyword_is_typed_for_a_selection_found_by_search_and_undone(desk):
    tab = browse(desk)
    desk.press("Shift+Right", "K")
    chosen = tab.selected()
    type_in(desk, "sunny day; Orte|Park")  # its letters are no commands
    desk.press("Return", "Return")
    assert all(keywords_of(desk, photo) >= {"sunny day", "Orte|Park"} for photo in chosen) and tab.grid.hasFocus()
    tab.search.setText("park")
    desk.settle()
    assert tab.grid.photos == chosen
    desk.press("Ctrl+Z")
    assert "sunny day" not in keywords_of(desk, chosen[0]) and not tab.grid.photos


def test_the_panels_keys_work_only_within_it(desk):
    tab = browse(desk)
    before = keywords_of(desk, photo := tab.current)
    desk.press("Shift+K", "Esc", "Backspace")
    assert keywords_of(desk, photo) == before and tab.grid.hasFocus()
    first, *_, last = (entry.keyword for entry in desk.space.side.keywords.entries)
    desk.press("Shift+K", "Delete")
    assert keywords_of(desk, photo) == before - {first} != before
    desk.press("Esc", "K", "Up", "Delete")
    assert keywords_of(desk, photo) == before - {first, last}


def test_keywords_are_copied_from_one_photo_to_others(desk):
    tab = browse(desk)
    tab.reveal([1])
    desk.press("Ctrl+C")
    tab.reveal([11])
    desk.press("Shift+Right", "Ctrl+V")
    assert keywords_of(desk, 11) == keywords_of(desk, 12) == {"Tiere|Hund", "beach"}


@pytest.mark.parametrize("key", ["Return", "Down"])
def test_the_tree_is_filtered_without_accents_and_shows_a_rows_photos(desk, key):
    desk.press("Ctrl+0", "Ctrl+F")
    type_in(desk, "kase")
    desk.press(key)
    assert [row.path for row in desk.space.keywords.table.in_sight] == ["Käse"]
    desk.press("P")
    desk.settle()
    assert desk.space.photos.grid.photos == [10]


def test_a_branch_is_moved_in_place_after_a_preview(desk):
    desk.press("Ctrl+0")
    desk.space.keywords.table.go_to("tiere")
    desk.press("F2")
    type_in(desk, "Natur|Tiere")
    desk.press("Return")
    assert "6 photos" in choose(desk, "Move") and keywords_of(desk, 5) == {"Natur|Tiere|Katze"}
    assert desk.space.keywords.table.current.path == "Natur|Tiere"
    desk.press("Ctrl+Z")
    assert keywords_of(desk, 5) == {"Tiere|Katze"}


def test_the_preview_of_a_move_shows_both_paths(desk):
    library = desk.session.library
    desk.press("Ctrl+0", "Ctrl+T")
    desk.qtbot.waitUntil(desk.dialog().write.isEnabled)
    desk.press("Ctrl+Return")
    desk.settle()
    desk.dismiss()
    desk.session.change(lambda: renaming.rename(library, renaming.preview(library, "Tiere", "Zoo")))
    desk.settle()
    desk.press("Ctrl+T")
    desk.qtbot.waitUntil((dialog := desk.dialog()).write.isEnabled)
    assert dialog.grid.card(5).lines == ("+ Zoo › Katze", "− Tiere › Katze")


def test_a_row_dropped_on_another_is_moved_or_merged(desk):
    desk.press("Ctrl+0")
    table = desk.space.keywords.table
    rows = {row.key: row for row in table.rows}
    table.dropped.emit(rows["käse"], rows["tiere"])
    choose(desk, "Move it below")
    choose(desk, "Move")
    assert keywords_of(desk, 10) == {"Tiere|Käse"}


@pytest.mark.parametrize(("key", "left"), [("Return", "beach"), ("N", "beaches")])
def test_a_suggested_merge_is_taken_or_refused_for_good(desk, key, left):
    desk.press("Ctrl+0")
    desk.settle()
    desk.window.command_actions["suggest_merges"].trigger()
    assert desk.dialog().question.text() == "Merge “beaches” into “beach”?"
    desk.press(key)
    assert keywords_of(desk, 9) == {left} and "beaches" not in {one.keyword for one in desk.space.keywords.merges}


@pytest.mark.parametrize("too_soon", ["Return", "X", "N", "Right", "Esc"])
def test_a_merge_is_made_once_though_another_write_holds_it_up(desk, too_soon):
    desk.press("Ctrl+0")
    desk.settle()
    desk.window.command_actions["suggest_merges"].trigger()
    desk.activate(dialog := desk.dialog())
    desk.session.write((may_end := threading.Event()).wait)
    for key in "Return", too_soon:
        desk.qtbot.keySequence(dialog.focusWidget(), key)
    still_shown = dialog.isVisible() and dialog.question.text()
    may_end.set()
    assert still_shown == "Merge “beaches” into “beach”?"
    assert keywords_of(desk, 9) == {"beach"} == keywords_of(desk, 7)


KILLED_AFTER_A_KEY = """
import os, sys, time
from pathlib import Path
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from salic_desktop.gui.app.window import MainWindow

app, window = QApplication([]), MainWindow()
window.show()
window.open_path(Path(sys.argv[1]))
while not window.workspace or window.workspace.session.busy:
    QTest.qWait(20)
print(window.workspace.session.concept.id, window.workspace.review.current, flush=True)
window.command_actions["yes"].trigger()
time.sleep(1)  # the window's thread gets no further turn
os._exit(9)
"""


def test_an_answer_outlives_a_kill_a_moment_after_its_key(demo_path):
    done = subprocess.run([sys.executable, "-c", KILLED_AFTER_A_KEY, demo_path], capture_output=True, text=True)
    concept, photo = map(int, done.stdout.split())
    with Library(demo_path) as library:
        assert done.returncode == 9 and library.concepts.labels(concept)[photo].value


def test_an_edit_reaches_the_check_photos_of_a_selection_without_showing_their_keywords(desk):
    library, panel = desk.session.library, desk.space.side.keywords

    def draw_check():
        concept = concepts.create(library, "cheese")
        with library.history.step(Undoable.DRAW_CHECKS(name="cheese")) as step:
            step.put(Check(concept.id, 10, 0, 1.0, None))
        return Changes(concept.id, concepts=True)

    desk.session.change(draw_check)
    browse(desk)
    desk.press("Ctrl+A")
    desk.settle()
    assert "Käse" not in [one.keyword for one in panel.entries] and panel.heading.text() == "Keywords of 12 photos"
    panel.edit(add=["2019"])
    assert keywords_of(desk, 10) == {"Käse", "2019"}


def test_enter_opens_a_folder_from_the_first_screen(driver, monkeypatch):
    asked = []
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: asked.append(True) or "")
    driver.press("Return")
    assert asked


def test_a_photo_that_stops_matching_the_search_stays_while_its_keywords_are_typed(desk):
    tab = browse(desk)
    tab.search.setText("untagged")
    desk.settle()
    tab.reveal([11])
    desk.press("K")
    for keyword in "monitor", "screen":
        type_in(desk, keyword)
        desk.press("Return")
        desk.settle()
    assert (keywords_of(desk, 11), keywords_of(desk, 12)) == ({"monitor", "screen"}, set())
    desk.press("Return")
    desk.settle()
    assert tab.grid.photos == [12] == tab.selected()


def test_when_several_photos_stop_matching_the_next_one_is_selected(desk):
    tab = browse(desk)
    tab.search.setText("-seen")
    desk.settle()
    tab.reveal(tab.grid.photos[1:2])
    after = tab.grid.photos[3]
    desk.press("Shift+Right", "K")
    type_in(desk, "seen")
    desk.press("Return", "Esc")
    desk.settle()
    assert tab.selected() == [after] == tab.grid.photos[1:2]


def test_undo_in_the_emptied_field_takes_the_keyword_back(desk):
    browse(desk).reveal([11])
    desk.press("K")
    type_in(desk, "oops")
    desk.press("Return", "Ctrl+Z")
    assert not keywords_of(desk, 11) and not desk.space.side.keywords.field.text()


def test_one_enter_merges_into_a_name_that_is_being_offered(desk):
    desk.press("Ctrl+0")
    desk.space.keywords.table.go_to("käse")
    desk.press("F2")
    type_in(desk, "beach")
    desk.qtbot.keyClick(QApplication.activePopupWidget(), Qt.Key.Key_Return)
    choose(desk, "Merge")
    assert keywords_of(desk, 10) == {"beach"}
