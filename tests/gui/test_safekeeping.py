"""The window when the library, or its photos, change behind its back."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox
from samples import clip, labelled, save_clip

from salic_desktop.store import keeper


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(keeper, "STILL_SECONDS", 0)


def choose(driver, title):
    box = driver.dialog()
    assert isinstance(box, QMessageBox)
    text = box.text()
    next(button for button in box.buttons() if button.text() == title).click()
    return text


def test_a_renamed_folder_is_offered_its_old_library(driver, qtbot, photos):
    for number in range(1, 5):
        save_clip(photos / f"{number}.jpg", number)
    driver.open(photos, with_options=False)
    driver.settle()
    first = driver.session.library.path
    for asks in True, False:
        driver.close_library()
        if asks:
            photos.rename(renamed := photos.with_name("Summer"))
        driver.open(renamed, with_options=False)
        if asks:
            assert str(photos) in choose(driver, "Go on with that library")
        qtbot.waitUntil(lambda: driver.space is not None)
        driver.settle()
        assert driver.session.library.path == first and [*driver.session.library.catalogue.roots().values()] == [
            renamed
        ]


def test_a_damaged_library_is_offered_its_backup(app, qtbot, demo_path):
    app.press("Y")
    app.close_library()
    demo_path.write_bytes(b"rubbish")
    app.open(demo_path)
    assert "backup of" in choose(app, "Restore it")
    qtbot.waitUntil(lambda: app.space is not None, timeout=60_000)
    assert "kept as" in app.dismiss() and len(app.session.labels) == 13 and app.space.banners.unread.isVisible()


@pytest.mark.parametrize("how", ["deleted", "written over"])
def test_tampering_is_noticed_with_no_key_pressed(app, demo_path, how):
    older = demo_path.read_bytes()
    app.press("Y", "N")
    app.settle()
    demo_path.unlink() if how == "deleted" else demo_path.write_bytes(older)
    assert "put back" in app.dismiss() and len(app.session.labels) == 14
    app.press("Y")
    assert len(app.session.labels) == 15


def test_an_old_copy_is_offered_the_later_answers(app, qtbot, demo_path, tmp_path):
    older = shutil.copy(demo_path, tmp_path / "older")
    app.press("Y", "N")
    app.close_library()
    older.replace(demo_path)
    app.open(demo_path)
    assert "lacks 2 answers" in choose(app, "Bring them back")
    qtbot.waitUntil(lambda: len(app.session.labels) == 14, timeout=60_000)


def test_a_photo_in_doubt_is_asked_about(driver, library, dog, photos):
    library.close()
    (retouched := clip(1)).paste("purple", (60, 60, 140, 140))
    retouched.save(photos / "1.jpg")
    driver.open(library.path)
    driver.press("F5")
    driver.settle()
    assert driver.space.banners.in_doubt.isVisible()
    driver.window.command_actions["changed_photos"].trigger()
    driver.press("Y")
    assert labelled(driver.session.library, dog) == ["1.jpg"] and not driver.space.banners.in_doubt.isVisible()


def test_a_deleted_concept_comes_back_from_the_menu(app):
    concept, labels = app.session.concept, app.session.labels
    for name in "delete_concept", "next_round":
        app.window.command_actions[name].trigger()
    app.finish_job()
    app.window.command_actions["restore_concept"].trigger()
    table = app.dialog().table
    table.setCurrentItem(table.findItems(concept.name, Qt.MatchFlag.MatchExactly)[0])
    app.press("Return")
    assert (app.session.concept, app.session.labels) == (concept, labels)


def test_an_old_library_is_upgraded_and_offered_the_default_encoder_once(driver, qtbot, tmp_path):
    path = shutil.copy(Path(__file__).parents[1] / "fixtures" / "format-1.salic", tmp_path / "old.salic")
    for is_offered in True, False:
        driver.open(path)
        qtbot.waitUntil(lambda: driver.space is not None, timeout=60_000)
        assert driver.space.banners.offer.isVisible() == is_offered and driver.session.library.encoder == "dinov2@1"
        driver.close_library()
