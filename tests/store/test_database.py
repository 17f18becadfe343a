import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from samples import by_file, digests

from salic_desktop.errors import SalicError
from salic_desktop.library.handle import Library
from salic_desktop.store import schema
from salic_desktop.workflows.browse import listing
from salic_desktop.workflows.publish import exporting, model_file
from salic_desktop.workflows.teach import concepts, deciding

FIXTURES = Path(__file__).parents[1] / "fixtures"


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


@pytest.fixture
def released(tmp_path):
    return Path(shutil.copy(FIXTURES / "format-1.salic", tmp_path / "old.salic"))


def test_a_library_and_a_model_of_format_1_open_whole(released, tmp_path, task):
    with Library(released) as library:
        concept = concepts.named(library, "animal")
        assert len(by_file(library)) == 40 and sum(bool(one["tags"]) for one in by_file(library).values()) > 20
        assert {label["source"] for label in listing.labels(library, concept)} == {"person", "bulk"}
        assert len(library.concepts.checks(concept.id)) == 10 and library.concepts.prediction(concept.id)
        scores = {
            one["file"]: one["score"]
            for one in model_file.apply(library, model_file.Model.load(FIXTURES / "format-1.json"))
        }
        given = [label for label in listing.labels(library, concept) if label["source"] == "person"]
        yes, no = ([scores[label["file"]] for label in given if label["label"] == word] for word in ("yes", "no"))
        assert min(yes) > max(no)
        exporting.export_model(library, concept, tmp_path / "again.json", task)
        assert library.history.undo()


@pytest.mark.parametrize(
    ("script", "message"),
    [("PRAGMA user_version = 99", "newer"), ("PRAGMA application_id = 7; PRAGMA journal_mode = WAL", "not a SALIC")],
)
def test_a_newer_or_foreign_file_is_refused_untouched(released, script, message):
    run_sql(released, script)
    before = digests(released.parent)
    with pytest.raises(SalicError, match=message):
        Library.open_or_create(released)
    assert digests(released.parent) == before


@pytest.mark.parametrize(
    "damage", [lambda data: b"hello", lambda data: data[:20_000], lambda data: data[:100] + bytes(len(data) - 100)]
)
def test_a_damaged_library_is_named_and_left_alone(released, damage):
    released.write_bytes(content := damage(released.read_bytes()))
    with pytest.raises(SalicError, match="damaged"), Library.open_or_create(released) as library:
        by_file(library)
    assert released.read_bytes() == content


def test_a_migration_is_preceded_by_a_backup(released, monkeypatch):
    monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "ALTER TABLE photos ADD COLUMN extra TEXT;"])
    with Library(released, writable=False) as library:
        assert library.db.value("PRAGMA user_version") == len(schema.MIGRATIONS) and len(by_file(library)) == 40
    with closing(sqlite3.connect(next(released.parent.glob("*.format-1.backup")))) as backup:
        assert backup.execute("PRAGMA user_version").fetchone() == (1,)
        assert backup.execute("SELECT count(*) FROM labels").fetchone()[0] > 0


def test_a_failed_migration_changes_nothing(released, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, "DELETE FROM labels; SELECT nonsense;"])
        with pytest.raises(SalicError):
            Library(released)
    with Library(released) as library:
        assert library.concepts.labels(concepts.named(library, "animal").id)


def test_a_second_writer_is_refused_a_reader_is_not_and_closed_it_is_one_file(released):
    with Library(released) as first:
        concepts.create(first, "new")
        with pytest.raises(SalicError, match="in use by another window"):
            Library(released)
        with Library(released, writable=False) as reader:
            assert concepts.find(reader, "new")
    assert [path.name for path in released.parent.iterdir()] == ["old.salic"]


def test_a_read_only_library_can_be_read_but_not_taught(released, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # as root, permissions alone would not bite
    with pytest.raises(SalicError, match="read-only"):
        Library(released)
    with Library(released, writable=False) as library:
        assert len(by_file(library)) == 40


def test_a_full_disk_loses_nothing(demo, animal):
    before = demo.concepts.labels(animal.id)
    demo.db.write("VACUUM")
    demo.db.rows("PRAGMA max_page_count = 1")  # SQLite then reports a full disk
    with pytest.raises(SalicError, match="disk is full"):
        deciding.answer(demo, animal, dict.fromkeys(range(1, 700), True))
    assert demo.concepts.labels(animal.id) == before and demo.db.value("PRAGMA integrity_check") == "ok"
