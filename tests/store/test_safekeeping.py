"""Answers survive whatever copies, replaces, deletes or damages the library's file."""

import json
import os
import shutil
import sqlite3
import time
from contextlib import closing

import pytest
from crashes import killed_at
from samples import by_file, labelled, photo_ids

from salic_desktop.cli.main import main
from salic_desktop.errors import LibraryOverwritten, SalicError
from salic_desktop.library.handle import Library
from salic_desktop.messages.backups import kind_of
from salic_desktop.photos import colour
from salic_desktop.store import backups, fingerprints, keeper
from salic_desktop.system import IS_WINDOWS
from salic_desktop.workflows import safekeeping
from salic_desktop.workflows.ingest import importing
from salic_desktop.workflows.teach import concepts, deciding, editing

where_open_files_can_go = pytest.mark.skipif(
    IS_WINDOWS, reason="Windows lets nothing delete or replace an open library"
)


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(keeper, "STILL_SECONDS", 0)


@pytest.fixture
def path(library, dog):
    library.close()
    return library.path


def say(library, *numbers, value=True):
    ids = photo_ids(library)
    deciding.answer(library, concepts.named(library, "dog"), {ids[f"{number}.jpg"]: value for number in numbers})


def answered(path):
    with Library(path, writable=False) as library:
        assert library.db.value("PRAGMA integrity_check") == "ok"
        return "".join(name[0] for name in labelled(library, concepts.named(library, "dog")))


def test_a_copy_of_the_open_file_has_every_answer(library, dog, tmp_path):
    say(library, 2)
    assert answered(shutil.copy(library.path, tmp_path / "copy.salic")) == "12"


@where_open_files_can_go
def test_an_open_file_that_is_deleted_is_put_back(path):
    with Library(path, tell=(told := []).append) as library:
        say(library, 2)
        path.unlink()
        say(library, 3)
        assert answered(path) == "123" and "put back" in str(told[0].fact)
        path.unlink()
    assert answered(path) == "123"


@where_open_files_can_go
def test_an_open_file_that_is_replaced_keeps_both_sides_answers(path, tmp_path):
    with Library(other := shutil.copy(path, tmp_path / "synced")) as library:
        say(library, 5)
        say(library, 2, value=False)
    with Library(path, tell=(told := []).append) as library:
        say(library, 2)
        other.replace(path)
        say(library, 3)
        assert all(label.value for label in library.concepts.labels(1).values())  # the later answer wins
    assert answered(path) == "1235" and "1 answer that only it had" in str(told[0].fact)
    assert answered(next(tmp_path.glob("*set aside*"))) == "125"


@where_open_files_can_go
def test_a_file_that_is_only_written_again_as_it_was_is_no_news(path, tmp_path):
    with Library(path, tell=(told := []).append) as library:
        shutil.copy(path, tmp_path / "synced").replace(path)
        say(library, 2)
    assert answered(path) == "12" and not told and not list(tmp_path.glob("*set aside*"))


@pytest.mark.parametrize("content", ["an older copy", "rubbish"])
def test_an_open_file_that_is_written_over_gets_its_answers_back(path, task, content):
    older = path.read_bytes()
    with Library(path) as library:
        say(library, 2, 3)
        deciding.clear(library, concepts.named(library, "dog"), [photo_ids(library)["1.jpg"]])
        path.write_bytes(older if content == "an older copy" else b"rubbish")
        for _ in range(2):  # its ids may now mean other photos
            with pytest.raises(LibraryOverwritten, match="put back"):
                say(library, 4)
    assert answered(path) == "23"


@pytest.mark.parametrize("then", ["nothing", "a copy is restored", "it is made anew"])
def test_a_crashs_journal_is_replayed_only_into_its_own_file(tmp_path, demo_path, then):
    older = demo_path.read_bytes()
    (tmp_path / "books").mkdir()
    (path := tmp_path / "books" / "a.salic").write_bytes(older)
    library = Library(path)
    animal = concepts.named(library, "animal")
    for photo in range(1, 9):
        deciding.answer(library, animal, {photo: True})
    before = library.concepts.labels(animal.id)
    with killed_at(library, 3000, path.parent):
        deciding.answer(library, animal, dict.fromkeys(range(1, 700), False))
    assert path.with_name("a.salic-journal").stat().st_size > 10_000
    if then == "a copy is restored":
        path.write_bytes(older)
    elif then == "it is made anew":
        path.unlink()
    with Library.open_or_create(path) as library:
        assert library.db.value("PRAGMA integrity_check") == "ok"
        labels = library.concepts.labels(animal.id)
        assert labels == before if then == "nothing" else len(labels) == (12 if then == "a copy is restored" else 0)


def test_a_log_that_format_1_left_is_not_replayed_into_another_file(path, tmp_path):
    with closing(sqlite3.connect(other := shutil.copy(path, tmp_path / "other"))) as db:
        db.executescript("PRAGMA journal_mode = WAL; UPDATE labels SET photo = 6")
        shutil.copy(f"{other}-wal", f"{path}-wal")
    assert answered(path) == "1"


@pytest.mark.parametrize("fate", ["damaged", "deleted"])
def test_a_lost_library_comes_back_from_its_automatic_backup(path, capsys, fate, task):
    with Library(path) as library:
        say(library, 4)
        before = by_file(library)
    path.write_bytes(b"rubbish") if fate == "damaged" else path.unlink()
    assert main(["concepts", str(path)]) == 1 and "has 2 answers; `salic restore" in capsys.readouterr().err
    assert main(["restore", str(path)]) == main(["rescan", str(path)]) == 0
    with Library(path) as library:
        assert by_file(library) == before  # with the tags that came from a CSV
    assert answered(path) == "14"
    assert [aside.read_bytes() for aside in path.parent.glob("*set aside*")] == [b"rubbish"] * (fate == "damaged")


def test_a_library_made_anew_is_offered_the_old_ones_answers(path, photos, task):
    path.unlink()
    (photos / "1.jpg").rename(photos / "9.jpg")
    with Library.open_or_create(path, "dinov2", tell=(told := []).append) as library:
        importing.import_folder(library, photos, task)
        assert "lacks 1 answer" in str(told[0].fact) and not library.concepts.all()
        safekeeping.bring_back(library, told[0].backup)
        importing.rescan(library, task)
        assert by_file(library)["9.jpg"]["tags"] == ["rex"]
    assert answered(path) == "9"


@pytest.fixture
def update_decoder(monkeypatch):
    """As Pillow 13.1 did to large pictures: the same files give pixels that differ by a rounding."""
    to_srgb = colour.to_srgb
    return lambda: monkeypatch.setattr(colour, "to_srgb", lambda *given: to_srgb(*given).point(lambda level: level | 1))


@pytest.mark.parametrize("way", ["restored", "brought into a new library", "brought in before its import"])
def test_nothing_is_lost_where_a_decoder_has_changed_since_the_backup(path, photos, task, update_decoder, way):
    (tags := photos.with_name("more.csv")).write_text("file,tags\n1.jpg,rex\n2.jpg,sea")
    with Library(path) as library:
        importing.import_folder(library, photos, task, tags)
        editing.edit(library, [photo_ids(library)["3.jpg"]], add=["Ostsee"])
        before, pixels = by_file(library), {file.pixels for file in library.catalogue.files()}
    path.unlink()
    update_decoder()
    if way == "restored":
        assert main(["restore", str(path)]) == 0
    with Library.open_or_create(path, "dinov2", tell=(told := []).append) as library:
        if way == "brought into a new library":
            importing.import_folder(library, photos, task)
        if way != "restored":
            safekeeping.bring_back(library, told[0].backup)
        assert not importing.rescan(library, task).in_doubt and by_file(library) == before
        assert pixels.isdisjoint(file.pixels for file in library.catalogue.files())
        assert not library.meta.waiting_csv_tags and not library.db.meta(fingerprints.WAITING)
    assert answered(path) == "1"


def test_older_csv_tags_do_not_replace_newer_ones_where_a_decoder_has_changed(path, photos, task, update_decoder):
    path.unlink()
    update_decoder()
    (tags := photos.with_name("more.csv")).write_text("file,tags\n1.jpg,max")
    with Library.open_or_create(path, "dinov2", tell=(told := []).append) as library:
        importing.import_folder(library, photos, task, tags)
        safekeeping.bring_back(library, told[0].backup)
        importing.rescan(library, task)
        assert by_file(library)["1.jpg"]["tags"] == ["max"]


def test_a_whole_copy_is_put_back_exactly_and_later_answers_can_be_added(path, tmp_path, capsys):
    copy = tmp_path / "copy.salic"
    with Library(path) as library:
        assert main(["backup", str(path), str(copy)]) == main(["backup", str(path), str(copy)]) == 0
        say(library, 2)
    assert main(["restore", str(path), str(copy)]) == 0 and answered(path) == "1"
    assert "lacks 1 answer" in capsys.readouterr().err
    main(["backups", str(path), "--json"])
    kept = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    apart = next(one["backup"] for one in kept if one["answers"] == 2)
    assert main(["restore", str(path), apart, "--merge"]) == 0 and answered(path) == "12"


def test_a_backup_or_a_restore_never_replaces_a_photo_or_uses_a_damaged_copy(path, photos, tmp_path, task):
    worked_in = shutil.copy(path, tmp_path / "other.bak")
    (broken := tmp_path / "broken").write_bytes(path.read_bytes()[:40_000])
    with Library(path, writable=False) as library:
        for target in path, photos / "1.jpg", worked_in:
            with pytest.raises(SalicError, match="not be replaced"):
                safekeeping.back_up(library, target, task)
    for library, backup in (photos / "1.jpg", worked_in), (path, photos / "1.jpg"), (path, broken), (path, path):
        with pytest.raises(SalicError):
            safekeeping.restore(library, backup, task)
    assert answered(path) == "1" and len(list(photos.iterdir())) == 6 and not list(tmp_path.glob("*set aside*"))


def test_a_wrong_labels_file_can_be_taken_back_after_any_later_work(path, task):
    with Library(path) as library:
        say(library, 2, 3, 4, 5)
        say(library, 1, 2, 3, 4, 5, value=False)
        library.history.forget()
    backup = next(one.path for one in safekeeping.automatic(path) if "changed or removed" in kind_of(one))
    safekeeping.restore(path, backup, task)
    with Library(path) as library:
        assert [label.value for label in library.concepts.labels(1).values()] == [True] * 5
        assert library.pictures.count() == 6


def test_backups_rotate_and_hold_no_pictures(demo, animal, monkeypatch):
    monkeypatch.setattr(backups, "HOUR", 0)
    latest = backups.folder_of(demo.path) / "latest.backup"
    for photo in range(1, 41):
        then = time.time() - (40 - photo) * 6 * 3600
        os.utime(latest, (then, then))
        deciding.answer(demo, animal, {photo: True})
    kept = safekeeping.automatic(demo.path)
    assert len(kept) == 1 + 2 * backups.KEPT and (kept[0].time - kept[-1].time).days >= 1
    assert kept[0].answers == len(demo.answers.in_force()) > kept[-1].answers
    assert latest.stat().st_size < demo.path.stat().st_size / 8


def test_a_backup_that_fails_is_told_once_and_costs_no_answer(path, own_home):
    shutil.rmtree(own_home / "data" / "backups")
    (own_home / "data" / "backups").touch()
    with Library(path, tell=(told := []).append) as library:
        say(library, 2)
        say(library, 3)
    assert answered(path) == "123" and ["backup could not be made" in str(one.fact) for one in told] == [True]


def test_answers_lost_to_a_held_undo_key_can_all_be_added_again(path):
    with Library(path) as library:
        for number in range(2, 7):
            say(library, number)
        for _ in range(6):
            library.history.undo()
        concepts.delete(library, concepts.named(library, "dog"))
        backup = next(one.path for one in safekeeping.automatic(path) if "changed or removed" in kind_of(one))
        assert "6 answers" in str(safekeeping.bring_back(library, backup))
    assert answered(path) == "123456"


def test_going_back_to_a_backup_brings_its_csv_tags(path, photos, task):
    older = path.read_bytes()
    (tags := photos.with_name("more.csv")).write_text("file,tags\n1.jpg,max\n2.jpg,sea")
    with Library(path) as library:
        importing.import_folder(library, photos, task, tags)
        before = by_file(library)
    path.write_bytes(older)
    Library(path).close()
    safekeeping.restore(path, next(one.path for one in safekeeping.automatic(path) if "replaced" in kind_of(one)), task)
    with Library(path) as library:
        importing.rescan(library, task)
        assert by_file(library) == before
