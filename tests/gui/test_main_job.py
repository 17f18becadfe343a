"""The curator's six steps, from a folder to a gain chart and back in after quitting."""

import shutil

from PySide6.QtCore import QMimeData, QPointF, Qt, QThread, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog
from samples import csv_rows, photo_ids, save_clip

from salic_desktop.encoders.registry import BEST, LIGHT
from salic_desktop.learning import learner


def test_from_a_folder_to_a_gain_chart(driver, qtbot, demo_path, photos, monkeypatch):
    source = demo_path.parent
    # All of them: among a few hundred, one random first page in fourteen has under four yeses.
    rows = csv_rows(source / "true-labels.csv")
    for row in rows:
        shutil.copy(source / "pictures" / row["file"], photos)
    (photos / "broken.jpg").write_text("not a picture")

    # 1. Import, cancel, resume.
    (dropped := QMimeData()).setUrls([QUrl.fromLocalFile(photos)])
    nothing = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    driver.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, *nothing))
    qtbot.keyClicks(driver.dialog().tags.edit, str(source / "tags.csv"))
    choice = driver.dialog().encoder
    qtbot.waitUntil(lambda: "on this machine" in choice.costs[LIGHT].text(), timeout=60_000)
    assert choice.chosen == BEST.id
    choice.buttons[LIGHT].click()
    driver.press("Return")
    qtbot.waitUntil(lambda: driver.space is not None)
    bar = driver.space.job_bars[0]
    # Photos are listed before any is read, and on a slow machine that stage shows a time too.
    qtbot.waitUntil(lambda: driver.session.library.pictures.has_at_least(1), timeout=60_000)
    qtbot.waitUntil(lambda: "left" in bar.text.text() and len(driver.space.photos.grid.photos) > 0, timeout=60_000)
    bar.cancel.click()
    driver.finish_job()
    assert 0 < driver.session.library.pictures.count() < len(rows) and driver.space.banners.unread.isVisible()
    driver.press("F5")
    driver.finish_job()
    assert "broken.jpg: It is damaged" in driver.dismiss() and not driver.space.banners.unread.isVisible()
    ids = photo_ids(driver.session.library)
    truth = {ids[row["file"]]: row["food"] == "1" for row in rows}

    def answer(count):
        for _ in range(count):
            driver.press("Y" if truth[driver.space.review.current] else "N")

    # 2. Name a concept and confirm its first examples.
    driver.press("Ctrl+N")
    dialog = driver.dialog()
    qtbot.waitUntil(lambda: "food" in dialog.vocabulary.stringList())
    dialog.name.setText("food")
    driver.press("Return")
    driver.finish_job()
    answer(12)
    assert sum(label.value for label in driver.session.labels.values()) >= 4 and len(driver.session.labels) == 12

    # 3. A round trains off the window's thread.
    threads, real = set(), learner.learn
    monkeypatch.setattr(learner, "learn", lambda *given: threads.add(QThread.isMainThread()) or real(*given))
    driver.press("R")
    driver.finish_job()
    review = driver.space.review
    assert threads == {False} and all(len(grid.card(grid.photos[0]).scores) == 3 for grid in review.grids)

    # 4. Accept, override, undo, accept the rest, and run hands-free.
    first, second = review.positives.photos[:2]
    driver.press("Y", "N")
    assert [review.positives.card(photo).badge for photo in (first, second)] == [
        "✓ Yes · accepted",
        "✕ No · overridden",
    ]
    driver.press("Ctrl+Z")
    assert second not in driver.session.labels and review.current == second
    answer(12)
    driver.press("Ctrl+Return")
    assert sum(label.source == "bulk" for label in driver.session.labels.values()) == 7
    driver.press("Ctrl+Shift+R")
    driver.finish_job()
    assert "Stopped because" in review.notice.text()

    # 5. Check photos, and the chart.
    driver.press("Ctrl+3")
    driver.settle()
    assert [series.name for series in driver.space.gain.by_round.series if series.in_legend] == ["Predicted"]
    assert driver.space.gain.headline.text().startswith("It is too early to tell")
    driver.press("Ctrl+K")
    checks = driver.dialog()
    for _ in range(60):
        driver.press("Y" if truth[checks.picture.photo] else "N")
    driver.settle()
    headline = driver.space.gain.headline.text()
    assert headline.startswith("Your answers have gained ") and driver.space.gain.by_round.series[1].name == "Actual"

    # 6. Quit and come back.
    before = driver.session.labels, driver.session.page, driver.session.checks
    driver.quit()
    driver.start()
    driver.window.reopen_last()
    driver.settle()
    assert (driver.session.labels, driver.session.page, driver.session.checks) == before
    assert driver.space.gain.headline.text() == headline and driver.window.command_actions["undo"].isEnabled()


def test_a_library_with_no_tags_offers_to_add_some_and_an_import_does_not_interrupt_browsing(driver, photos):
    for number in range(1, 13):
        save_clip(photos / "pets" / f"{number}.jpg", number)
    driver.open(photos, with_options=False)
    driver.settle()
    ideas = driver.space.keywords
    assert ideas.isVisible() and "no tags" in ideas.note.text() and ideas.add_tags.isVisible()

    driver.press("Ctrl+2")
    driver.settle()
    driver.press("Right", "F5")
    driver.settle()
    assert driver.space.tab is driver.space.photos and "Ctrl+0" in driver.space.status.text()

    driver.press("Ctrl+0")
    driver.settle()
    ideas.add_tags.click()
    driver.dialog().folder_tags.setChecked(True)
    driver.press("Return")
    driver.settle()
    assert driver.session.library.tags.word_counts() == [("pets", 12)]


def test_a_folder_is_passed_over_and_read_again_from_the_folders_dialog(driver, library, dog, photos, monkeypatch):
    save_clip(photos / "old" / "9.jpg", 9)
    (photos / "film.mp4").touch()
    library.close()
    driver.open(library.path)
    driver.settle()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(photos / "old"))
    for row, control, count in (0, "exclude", 6), (1, "include", 7):
        driver.window.command_actions["show_folders"].trigger()
        driver.dialog().folders.selectRow(row)
        getattr(driver.dialog(), control).click()
        driver.settle()
        assert driver.session.library.catalogue.count_readable() == count and "1 video" in driver.session.notice
