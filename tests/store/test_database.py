import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from samples import by_file, digests

from salic_desktop.errors import SalicError
from salic_desktop.library.handle import Library
from salic_desktop.workflows.teach import concepts, deciding

FIXTURES = Path(__file__).parents[1] / "fixtures"


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


@pytest.fixture
def released(tmp_path):
    return Path(shutil.copy(FIXTURES / "format-1.salic", tmp_path / "old.salic"))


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


def test_a_second_writer_is_refused_a_reader_is_not_and_closed_it_is_one_file(tmp_path, monkeypatch):
    with Library.open_or_create(released := tmp_path / "old.salic") as first:
        concepts.create(first, "new")
        assert first.db.value("PRAGMA journal_mode") == "delete"  # a write-ahead log is not safe on a share
        monkeypatch.setenv("SALIC_HOME", str(tmp_path.with_name("another user")))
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


def test_a_mistake_in_the_apps_own_sql_is_a_bug_and_not_a_message(library):
    with pytest.raises(sqlite3.OperationalError):
        library.db.rows("SELECT nonsense FROM files")


def test_a_full_disk_loses_nothing(demo, animal):
    before = demo.concepts.labels(animal.id)
    demo.db.rows("VACUUM")
    demo.db.rows("PRAGMA max_page_count = 1")  # SQLite then reports a full disk
    with pytest.raises(SalicError, match="disk is full"):
        deciding.answer(demo, animal, dict.fromkeys(range(1, 700), True))
    assert demo.concepts.labels(animal.id) == before and demo.db.value("PRAGMA integrity_check") == "ok"
