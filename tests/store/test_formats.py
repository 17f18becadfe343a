"""Libraries of earlier formats open whole. Each format-N-worked.zip has one, its photos, and what it listed."""

import json
import os
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from curating import Curator
from samples import by_file, digests, exiftool, labelled, packet, photo_ids, retag, save_clip

from salic_desktop.library.handle import Library
from salic_desktop.library.tagging import proposals_for
from salic_desktop.store import concepts as tables
from salic_desktop.store import formats
from salic_desktop.workflows import safekeeping
from salic_desktop.workflows.browse import listing
from salic_desktop.workflows.ingest import following, importing
from salic_desktop.workflows.measure import overview
from salic_desktop.workflows.publish import exporting, model_file, planning, write_back
from salic_desktop.workflows.teach import concepts, deciding, paper_rounds, proposing

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def released(tmp_path):
    return Path(shutil.copy(FIXTURES / "format-1.salic", tmp_path / "old.salic"))


every_format = pytest.mark.parametrize("worked", [1, 2], indirect=True)


@pytest.fixture
def worked(tmp_path, request):
    version = getattr(request, "param", 1)
    with zipfile.ZipFile(FIXTURES / f"format-{version}-worked.zip") as archive:
        archive.extractall(tmp_path)
    with closing(sqlite3.connect(tmp_path / "old.salic")) as db, db:
        for table in ["folders", "sidecar_writes", "sidecar_tags"][: version + 1]:
            db.execute(f"UPDATE {table} SET path = ? || path", [f"{tmp_path.resolve()}{os.sep}"])
    return tmp_path / "old.salic", json.loads((tmp_path / "expected.json").read_bytes())


def state(library):
    store = library.concepts
    return {
        concept.name: {
            "for": list(concept.tags_for),
            "labels": sorted(
                [one.photo, one.value, one.source, one.round] for one in store.labels(concept.id).values()
            ),
            "checks": [[check.photo, check.value] for check in store.checks(concept.id)],
            "skipped": store.skipped(concept.id),
            "rounds": len(store.rounds(concept.id)),
        }
        for concept in store.all()
    }


def test_a_library_and_a_model_of_format_1_open_whole(released, tmp_path, task):
    with Library(released) as library:
        concept = concepts.named(library, "animal")
        assert len(by_file(library)) == 40 and sum(bool(one["tags"]) for one in by_file(library).values()) > 20
        assert {label["source"] for label in listing.labels(library, concept)} == {"person", "bulk"}
        assert len(library.concepts.checks(concept.id)) == 10 and library.results.prediction(concept.id)
        model = model_file.Model.load(FIXTURES / "format-1.json")
        scores = {one["file"]: one["score"] for one in model_file.apply(library, model)}
        given = [label for label in listing.labels(library, concept) if label["source"] == "person"]
        yes, no = ([scores[label["file"]] for label in given if label["label"] == word] for word in ("yes", "no"))
        assert min(yes) > max(no)
        exporting.export_model(library, concept, tmp_path / "again.json", task)
        assert library.history.undo().concept == concept.id


@every_format
def test_it_keeps_its_listing_its_forecast_its_checks_and_every_step_of_undo(worked, task):
    path, expected = worked
    with Library(path) as library:
        listed = by_file(library)
        for old in (one for one in expected["photos"] if one.get("reason") == "another picture was saved over it"):
            old["reason"] = "Another picture was saved over it."  # the one reason that is not stored
        assert all(old.items() <= listed[old["file"]].items() for old in expected["photos"])
        assert len(listed) == len(expected["photos"]) and not library.db.rows("PRAGMA foreign_key_check")
        overview.update(library, overview.standings(library)[0].concept, task)
        standing = overview.standings(library)[0]
        assert standing.predicted and not standing.actual  # its dozen check answers are too few to tell
        assert len(proposals_for(library, standing.concept, task).checks) == 12
        library.history.redo()
        for earlier in reversed(expected["states"]):
            assert state(library) == earlier
            for label in (
                one for concept in library.concepts.all() for one in library.concepts.labels(concept.id).values()
            ):
                answer = library.answers.get(label.answer)
                assert (answer.photo, answer.value, answer.source) == (label.photo, label.value, label.source)
            library.history.undo()
        for later in expected["states"][1:]:
            library.history.redo()
            assert state(library) == later


@every_format
def test_sidecars_that_it_wrote_are_undone(worked, task):
    pictures = worked[0].with_name("pictures")
    with Library(worked[0]) as library:
        count = len(list(pictures.glob("*.xmp")))
        assert count > 4 and write_back.undo(library, task) == (count, [])
    assert {path.name: path.read_bytes() for path in pictures.glob("*.xmp")} == {"2.jpg.xmp": packet(["kept"])}


@every_format
def test_the_next_write_replaces_the_marked_tags(worked, task):
    pictures = worked[0].with_name("pictures")
    with Library(worked[0]) as library:
        importing.rescan(library, task)
        dog, before = concepts.named(library, "dog"), digests(pictures)
        plan = planning.plan(library, {dog: proposing.choose(library, dog, task, 0.99)}, task)
        assert not write_back.write(library, plan, task)[1]
        assert not any(b"(SALIC)" in path.read_bytes() for path in pictures.glob("*.xmp"))
        listed = by_file(library)["2.jpg"]
        assert (listed["written"], sorted(listed["tags"])) == (["dog"], ["kept", "park"])
        assert not write_back.undo(library, task)[1] and digests(pictures) == before


def test_a_rescan_adds_times_without_encoding_and_parts_what_format_1_lumped(worked, task, encoded):
    with Library(worked[0]) as library:
        dog = concepts.named(library, "dog")
        before = labelled(library, dog)
        importing.rescan(library, task)
        assert by_file(library)["7.jpg"]["taken"] == "2019-07-14T10:07:00" and len(encoded) == 1
        assert labelled(library, dog) == [name for name in before if name != "square.png"] != before
        assert [question.new.path for question in following.questions(library)] == ["square.png"]
        assert importing.rescan(library, task).read == 0


def test_a_migration_is_preceded_by_a_backup(released):
    with Library(released, writable=False) as library:
        assert library.db.value("PRAGMA user_version") == len(formats.MIGRATIONS) and len(by_file(library)) == 40
    with closing(sqlite3.connect(next(released.parent.glob("*.format-1.backup")))) as backup:
        assert backup.execute("PRAGMA user_version").fetchone() == (1,)
        assert backup.execute("SELECT count(*) FROM labels").fetchone()[0] > 0


def test_a_failed_migration_changes_nothing(released, monkeypatch):
    with monkeypatch.context() as patch:
        failing = [*formats.MIGRATIONS, lambda db: db.run_script("DELETE FROM labels; SELECT nonsense;")]
        patch.setattr(formats, "MIGRATIONS", failing)
        with pytest.raises(sqlite3.OperationalError):
            Library(released)
    with Library(released) as library:
        assert library.concepts.labels(concepts.named(library, "animal").id)


def test_a_read_only_library_of_format_1_can_still_be_read(released, monkeypatch):
    before = digests(released.parent)
    monkeypatch.setattr(os, "access", lambda *_: False)  # as root, permissions alone would not bite
    with Library(released, writable=False) as library:
        assert len(by_file(library)) == 40 and labelled(library, concepts.named(library, "animal"))
    assert digests(released.parent) == before


def test_the_log_of_a_format_1_library_that_crashed_is_kept(released, tmp_path):
    (crashed := tmp_path / "crashed").mkdir()
    with closing(sqlite3.connect(released)) as db:
        db.executescript("PRAGMA journal_mode = WAL; UPDATE concepts SET name = 'last words'")
        for path in tmp_path.glob("old.salic*"):
            shutil.copy(path, crashed)
    with Library(crashed / "old.salic") as library:
        assert concepts.find(library, "last words")


def test_a_column_added_to_every_table_breaks_nothing(library, dog, photos, task):
    for (table,) in library.db.rows("SELECT name FROM sqlite_schema WHERE type = 'table'"):
        library.db.write(f"ALTER TABLE {table} ADD COLUMN extra TEXT")
    save_clip(photos / "7.jpg", 7, ["new"])
    importing.rescan(library, task)
    deciding.answer(library, dog, {paper_rounds.next_round(library, dog, task)[0].photo: False})
    overview.update(library, dog, task)
    plan = planning.plan(library, {dog: proposing.choose(library, dog, task, 0.99)}, task)
    assert write_back.write(library, plan, task) == write_back.undo(library, task) == (1, [])
    assert library.history.undo().photos and by_file(library)["7.jpg"]["tags"] == ["new"]


def test_a_renamed_column_does_not_break_undo(library, dog, monkeypatch):
    photo = photo_ids(library)["1.jpg"]
    deciding.answer(library, dog, {photo: False})
    library.keeper.close()
    library.db.watch = library.db.after_commit = None  # the backup has the old column
    library.db.write("ALTER TABLE labels RENAME COLUMN proposed TO offered")
    monkeypatch.setitem(tables.LABELS.columns, "proposed", "offered")
    library.history.undo()
    assert library.concepts.labels(dog.id)[photo].value


@every_format
def test_the_backup_of_an_upgraded_library_has_its_csv_tags(worked, task):
    Library(path := worked[0]).close()
    path.unlink()
    safekeeping.restore(path, safekeeping.automatic(path)[0].path, task)
    with Library(path) as library:
        importing.rescan(library, task)
        assert by_file(library)["27.jpg"]["tags"] == ["rex"]


format_3 = pytest.mark.parametrize("worked", [3], indirect=True)


@format_3
def test_format_3_opens_whole_and_its_invented_noes_are_set_aside(worked, task):
    """Its one true no from a photo manager is on removed.jpg."""
    (path, expected), told = worked, []
    invented = dict.fromkeys(["overwritten.jpg", "refiled.jpg", "interrupted.jpg"], True)
    assert not any(expected["answers"][name] for name in invented)
    with Library(path, tell=told.append) as library:
        curator = Curator(library, path.with_name("pictures"), task)
        assert {name: one["tags"] for name, one in by_file(library).items()} == {
            one["file"]: one["tags"] for one in expected["photos"]
        }
        assert curator.answers() == expected["answers"] | invented and "3 missing tags for your no" in str(told[0].fact)
        assert not library.db.rows("PRAGMA foreign_key_check") and len(library.sidecars_seen.written(1)) == 4
        library.history.undo()
        assert curator.answers() == expected["answers"]
        library.history.redo()
        curator.rescan()
        assert not curator.write()[1] and curator.answers() == expected["answers"] | invented
        tagged = {name for name, one in by_file(library).items() if one["written"]}
        assert tagged == {f"{stem}.jpg" for stem in ("made", "embedded", "owners", "overwritten", "interrupted")}
    Library(path, tell=told.append).close()
    assert len(told) == 1


@format_3
def test_sidecars_of_format_3_are_refreshed_heard_and_undone(worked, task):
    pictures = worked[0].with_name("pictures")
    with Library(worked[0]) as library:
        (curator := Curator(library, pictures, task)).rescan()
        assert [one.file.path for one in curator.plan().changes if one.action == "refresh"] == ["embedded.jpg"]
        retag(pictures / "embedded.jpg", "-xmp:description=")
        retag(pictures / "made.jpg.xmp", "-subject-=Dog")
        curator.rescan()
        curator.write()
        refreshed = exiftool(pictures / "embedded.jpg.xmp")
        assert refreshed["CreateDate"].endswith("+08:00") and "Description" not in refreshed
        assert curator.answers()["made.jpg"] is False and not curator.plan().changes
        while library.sidecar_journal.batches():
            assert not curator.undo()[1]
    left = {path.name: exiftool(path).get("Subject") for path in pictures.glob("*.xmp")}
    kept = {"owners": ["kept"], "interrupted": ["kept"], "overwritten": ["trip"], "refiled": ["Rex"]}
    assert left == {f"{stem}.jpg.xmp": keywords for stem, keywords in kept.items()}
