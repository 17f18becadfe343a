"""Keywords as home, one write for all, new photos, and several annotators, in the window."""

from samples import save_clip, taken_at

from salic_desktop.gui.tabs import review as review_tab
from salic_desktop.learning import learner
from salic_desktop.workflows.ingest import importing
from salic_desktop.workflows.measure.keyword_rows import Next


def test_adopt_continue_and_write_them_all(app, monkeypatch, demo_path):
    monkeypatch.setattr(review_tab, "GLANCE", 0)
    app.press("Ctrl+0")
    app.settle()
    home, before = app.space.keywords, len(app.session.library.concepts.all())
    count = len(home.to_adopt)
    assert count > 3 and f"all {count}" in home.adopt.text() and not app.space.concepts.isVisible()
    app.press("A")
    app.settle()
    assert len(app.session.library.concepts.all()) == before + count and not home.to_adopt
    assert Next.WORKING not in {row.next for row in home.table.rows}
    app.press("C")
    asked = set()
    for _ in range(4):
        app.settle()
        asked.add(app.session.concept.name)
        while app.space.review.undecided:
            app.press("Y" if app.space.review.suggestion(app.space.review.current).positive else "N")
        app.press("C")
    app.settle()
    app.press("Ctrl+3")
    app.settle()
    assert len(asked) > 1 and [series.name for series in app.space.gain.tags.series] == ["Predicted", "Actual"]
    app.press("Ctrl+0")
    app.settle()

    came_from = app.session.concept.id
    app.press("Ctrl+T")
    dialog = app.dialog()
    app.settle()
    first = app.session.concept
    app.press("PgDown")
    doubted = dialog.grid.current
    app.press("N")
    app.settle()
    assert app.session.concept != first and app.session.value_of(doubted) is False
    dialog.options.manager.setCurrentText("darktable")
    app.settle()
    app.press("Ctrl+Return")
    assert "look for updated XMP files" in app.dismiss() and app.session.library.meta.manager == "darktable"
    assert len(app.session.library.sidecar_journal.batches()) == 1 and app.session.concept.id == came_from

    app.press("Ctrl+0")
    app.settle()
    app.close_library()
    monkeypatch.setattr(learner, "learn", None)
    monkeypatch.setattr("salic_desktop.library.loaded.read_into_memory", None)
    app.open(demo_path)
    app.settle()
    assert app.space.keywords.isVisible() and app.space.keywords.headline.text().startswith("Found ")


def test_opening_a_library_finds_its_new_photos(driver, library, dog, photos):
    library.close()
    save_clip(photos / "new.jpg", 9)
    driver.open(library.path)
    driver.settle()
    assert driver.space.banners.new.text.text() == "1 photo is new since last time."
    driver.session.answer({7: True})
    driver.window.command_actions["new_photos"].trigger()
    driver.settle()
    assert driver.dialog().grid.photos == [7]
    driver.press("Ctrl+Return")
    driver.settle()
    assert "Wrote 1 sidecar." in driver.dismiss() and not driver.space.banners.new.isVisible()


def test_a_second_annotator_sees_none_of_the_firsts_answers_and_differences_are_settled(app):
    app.settle()
    page = [item.photo for item in app.session.page]
    app.session.answer(dict.fromkeys(page, True))
    assert not app.space.banners.annotator.isVisible()
    app.window.command_actions["answer_as"].trigger()
    app.dialog().name.setCurrentText("second")
    app.dialog().repeats.setChecked(True)
    app.press("Return")
    while [item.photo for item in app.session.page] != page:
        app.session.answer(
            {
                photo: app.session.library.concepts.verdict(app.session.concept.id, photo).value
                for photo in app.session.undecided
            }
        )
        app.press("C")
        app.settle()
    assert app.session.undecided == set(page) and not app.window.command_actions["next_round"].isEnabled()
    differing = app.space.review.current
    app.press("N", "Y")
    app.window.command_actions["answer_as"].trigger()
    app.dialog().name.setCurrentText("curator")
    app.dialog().repeats.setChecked(False)
    app.press("Return", "Ctrl+6")
    tab = app.space.compare
    tab.pair.second.setCurrentText("second")
    tab.pair.changed.emit()
    app.settle()
    assert tab.differing.photos == [differing] and "s a label" in tab.pair.worth.text()
    assert "differ on 1 photo" in app.space.banners.annotator.text.text()
    app.window.command_actions["settle"].trigger()
    assert app.dialog().said.text() == "curator: yes   ·   second: no"
    app.press("N")
    assert app.session.value_of(differing) is False and not app.space.banners.annotator.isVisible()


def test_a_blind_round_gives_nothing_away_until_it_ends(app):
    app.press("Ctrl+B", "R")
    app.settle()
    grid = app.space.review.positives
    sides = {item.photo: item.positive for item in app.session.page}
    for _ in range(len(sides)):
        assert all(card.badge in ("", "✓ Yes", "✕ No") and not card.scores for card in map(grid.card, grid.photos))
        assert not app.space.side.scatter.isVisible() and "hidden" in app.space.side.why.text()
        app.press("N" if sides[app.space.review.current] else "Y")
    assert all("overridden" in card.badge for card in map(grid.card, grid.photos))


def test_photos_are_searched_by_folder_and_answered_together(driver, library, dog, photos, task):
    for number in 7, 8, 9:
        save_clip(photos / "<b>park" / f"{number}.jpg", number, exif=taken_at(1 + (number == 9)))
    importing.rescan(library, task)
    library.close()
    driver.open(library.path)
    driver.press("Ctrl+2")
    driver.settle()
    tab = driver.space.photos
    tab.groups.tree.setCurrentItem(tab.groups.tree.topLevelItem(1))
    driver.settle()
    assert (
        tab.grid.photos == [7, 9]
        and tab.grid.card(7).caption.startswith("▤ 2")
        and "2019-07-14" in driver.space.side.name.text()
    )
    driver.press("B", "Ctrl+A", "Y")
    assert all(map(driver.session.value_of, (7, 8, 9)))
