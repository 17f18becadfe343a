import shutil
import sqlite3
from contextlib import closing

import pytest
from samples import by_file, digests, import_in_darktable, packet, photo_ids, save_clip, taken_at

from salic_desktop.errors import SalicError
from salic_desktop.messages.importing import about
from salic_desktop.messages.importing import about as about_import
from salic_desktop.workflows.browse import searching
from salic_desktop.workflows.ingest import catalogue_tags, importing
from salic_desktop.workflows.publish import planning, write_back
from salic_desktop.workflows.teach import concepts, deciding, proposing

DIGIKAM_PHOTOS = "Calvados_Drouin/20210806_165143.jpg", "Deauville/IMG39991.JPG"


def tags_of(library):
    return {name: set(one["tags"]) for name, one in by_file(library).items()}


def change(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


@pytest.fixture
def digikam(shared, tmp_path, photos):
    for number, name in enumerate(DIGIKAM_PHOTOS, 1):
        save_clip(photos / name, number)
    return shutil.copyfile(shared / "catalogues" / "digikam4.db", tmp_path / "digikam4.db")


def test_digikam_is_offered_read_while_open_and_read_again(library, photos, task, digikam):
    assert "digikam4.db is a photo manager's catalogue" in about_import(importing.import_folder(library, photos, task))
    with closing(sqlite3.connect(digikam)) as db:
        db.executescript("""PRAGMA journal_mode = WAL; PRAGMA locking_mode = EXCLUSIVE;
            UPDATE Tags SET pid = 21 WHERE name = 'Marina';
            INSERT INTO ImageComments (imageid, type, comment) VALUES (3, 1, 'Low tide');
            BEGIN; DELETE FROM ImageTags;""")
        before = digests(digikam.parent)
        report = about_import(importing.import_folder(library, photos, task, digikam))
        assert {
            path: digest for path, digest in digests(digikam.parent).items() if "digikam" in path.name
        }.items() <= before.items()
    assert "tagged 2 files. 1 of its photos matches no file" in report and "tide" in dict(library.tags.word_counts())
    assert list(tags_of(library).values()) == [
        {"France", "Normandy", "Calvados"},
        {"People|Marina", "Marina", "France", "Normandy"},
    ]
    change(digikam, "DELETE FROM ImageTags WHERE imageid = 1")
    importing.rescan(library, task)
    assert not tags_of(library)[DIGIKAM_PHOTOS[0]]
    digikam.rename(away := digikam.with_name("away"))
    assert "earlier tags are kept" in about_import(importing.rescan(library, task, everything=True))
    assert "France" in tags_of(library)[DIGIKAM_PHOTOS[1]] and away.exists()
    catalogue_tags.forget(library, digikam, task)
    assert not any(tags_of(library).values())


def test_a_written_keyword_does_not_come_back_through_the_catalogue(library, photos, task, digikam):
    importing.import_folder(library, photos, task, digikam)
    concept, photo = concepts.create(library, "Marina"), photo_ids(library)[DIGIKAM_PHOTOS[0]]
    for value in True, False:
        deciding.answer(library, concept, {photo: value})
        write_back.write(
            library,
            plan := planning.plan(library, proposing.for_writing(library, [concept], task, promise=1), task),
            task,
        )
        change(digikam, "INSERT OR IGNORE INTO ImageTags VALUES (1, 20)")
        importing.rescan(library, task)
        assert "Marina" not in tags_of(library)[DIGIKAM_PHOTOS[0]]
    assert "in the photo manager's catalogue" in str(plan.out_of_reach[0])


def test_lightroom_from_another_drive(shared, library, photos, task, tmp_path):
    for number, name in enumerate(["2018/IMG_1.JPG", "2019/IMG_1.JPG"], 1):
        save_clip(photos / "From the old laptop" / name, number)
    change(
        catalogue := shutil.copyfile(shared / "catalogues" / "lightroom-5-empty.lrcat", tmp_path / "Old.lrcat"),
        """INSERT INTO AgLibraryRootFolder (id_local, id_global, absolutePath) VALUES (1, 'r', 'D:/Pictures/');
        INSERT INTO AgLibraryFolder (id_local, id_global, pathFromRoot, rootFolder)
        VALUES (1, 'a', '2019/', 1), (2, 'b', '2020/', 1);
        INSERT INTO AgLibraryFile (id_local, id_global, baseName, extension, folder)
        VALUES (1, 'c', 'IMG_1', 'jpg', 1), (2, 'd', 'IMG_1', 'jpg', 2);
        INSERT INTO Adobe_images (id_local, id_global, rootFile) VALUES (1, 'e', 1), (2, 'f', 2), (3, 'copy', 1);
        INSERT INTO AgLibraryKeyword (id_local, id_global, name, parent)
        VALUES (1, 'g', NULL, NULL), (2, 'h', 'Birds', 1), (3, 'i', 'Heron', 2), (4, 'j', 'Otter', 1);
        INSERT INTO AgLibraryKeywordImage (image, tag) VALUES (1, 3), (2, 2), (3, 4);""",
    )
    assert "1 of its photos matches no file: 2020/IMG_1.jpg" in about(
        importing.import_folder(library, photos, task, catalogue)
    )
    assert list(tags_of(library).values()) == [set(), {"Birds|Heron", "Heron", "Otter"}]


def test_darktable_after_a_move_and_not_by_a_name_alone(library, photos, task, tmp_path):
    for number in 1, 2:
        save_clip(tmp_path / "card" / f"{number}.jpg", number, exif=taken_at(number))
        (tmp_path / "card" / f"{number}.jpg.xmp").write_bytes(packet(["Heron"], ["Birds|Heron"]))
    catalogue = import_in_darktable(tmp_path / "card", tmp_path / "darktable")
    shutil.copy(tmp_path / "card" / "1.jpg", photos)
    save_clip(photos / "2.jpg", 3, exif=taken_at(30))
    importing.import_folder(library, photos, task, catalogue.with_name("data.db"))
    assert tags_of(library) == {"1.jpg": {"Birds|Heron", "Heron"}, "2.jpg": set()}


def test_another_database_is_refused_and_no_tags_mention_catalogues(library, photos, task, tmp_path):
    change(tmp_path / "notes.db", "CREATE TABLE notes (text)")
    save_clip(photos / "1.jpg", 1)
    with pytest.raises(SalicError, match="no catalogue of digiKam"):
        importing.import_folder(library, photos, task, tmp_path / "notes.db")
    assert "keep theirs in a catalogue" in about_import(importing.import_folder(library, photos, task))


def test_a_keyword_is_found_by_its_synonyms_and_a_catalogue_is_copied_once(
    library, photos, task, tmp_path, monkeypatch
):
    save_clip(photos / "1.jpg", 1)
    (photos / "1.jpg.xmp").write_bytes(packet(["Ardea"], ["Birds|Ardea"]))
    catalogue = import_in_darktable(photos, tmp_path / "darktable")
    change(catalogue.with_name("data.db"), "UPDATE tags SET synonyms = 'Graureiher, héron' WHERE name = 'Birds|Ardea'")
    copied, real = [], shutil.copyfile
    monkeypatch.setattr(shutil, "copyfile", lambda source, target: copied.append(source) or real(source, target))
    importing.import_folder(library, photos, task, catalogue)
    assert searching.find(library, "tag:heron", task).photos == [1] and copied.count(catalogue) == 1
    assert tags_of(library) == {"1.jpg": {"Birds|Ardea", "Ardea"}}
