from households import install_face_models, save_people, save_trips
from PySide6.QtWidgets import QApplication
from samples import photo_ids

from salic_desktop.gui.dialogs.naming import NamingDialog
from salic_desktop.gui.dialogs.occasion import OccasionDialog
from salic_desktop.library.handle import Library
from salic_desktop.workflows.ingest import importing


def open_imported(driver, photos, task):
    with Library.open_or_create(path := photos.parent / "family.salic", "dinov2") as library:
        importing.import_folder(library, photos, task)
    driver.open(path)
    driver.settle()


def test_an_occasion_is_opened_to_strike_even_the_photo_of_its_card(driver, photos, task):
    save_trips(photos)
    open_imported(driver, photos, task)
    driver.press("A")
    driver.settle()
    driver.press("C")
    driver.settle()
    grid = driver.space.review.positives
    (photo,) = grid.photos
    assert (
        grid.card(photo).lines == ("10 – 11 Jul 2016", "12 photos in 2016/Ostsee") and len(grid.card(photo).beside) == 3
    )
    driver.press("Space")
    dialog = driver.dialog()
    assert isinstance(dialog, OccasionDialog) and len(dialog.grid.photos) == 12
    dialog.grid.go_to(dialog.grid.photos.index(photo))
    driver.press("X", "Return")
    driver.settle()
    proposed = driver.session.scores.proposed.photos
    assert driver.session.value_of(photo) is False and len(proposed) == 7 and photo not in proposed
    driver.press("Ctrl+Z")
    driver.settle()
    assert grid.photos == [photo] and not driver.session.labels


def test_faces_are_found_after_an_explanation_and_then_named_and_forgotten(driver, shared, models, photos, task):
    install_face_models(shared, models)
    save_people(shared, photos)
    open_imported(driver, photos, task)
    library, home = driver.session.library, driver.space.keywords
    assert not library.meta.finds_faces
    home.find_faces.click()
    assert "never go into a sidecar" in driver.dialog().text() and not library.meta.finds_faces
    driver.press("Return")
    driver.qtbot.waitUntil(home.name_faces.isVisible, timeout=60_000)
    driver.settle()
    home.name_faces.click()
    dialog = driver.dialog()
    assert isinstance(dialog, NamingDialog)
    dialog.fields[1][1].setText("Ben")
    dialog.accept()
    driver.settle()
    driver.press("C")
    driver.settle()
    cards = [grid.card(photo) for grid in driver.space.review.grids for photo in grid.photos]
    assert driver.session.concept.name == "Ben" and cards and all(card.box and len(card.scores) == 3 for card in cards)
    driver.window.command_actions["forget_faces"].trigger()
    driver.press("Return")
    driver.qtbot.waitUntil(lambda: not library.meta.finds_faces and bool(QApplication.activeModalWidget()))
    assert "deleted" in driver.dismiss() and not library.faces.of(photo_ids(library)["a1.jpg"])[0].size
    driver.settle()
