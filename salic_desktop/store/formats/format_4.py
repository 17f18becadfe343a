"""Library format 4: what was seen in each sidecar, a journal that knows what landed, regions, and one kind of round."""

import json
from collections import defaultdict
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from salic_desktop.facts import Note, Undoable
from salic_desktop.store.database import Database

SCRIPT = """
CREATE TABLE sidecar_journal (
    id INTEGER PRIMARY KEY,
    batch INTEGER NOT NULL,
    photo INTEGER NOT NULL REFERENCES photos,
    path TEXT NOT NULL,
    before BLOB,
    after_digest TEXT NOT NULL,
    edits TEXT NOT NULL,
    unsettled INTEGER NOT NULL,
    stuck INTEGER NOT NULL
) STRICT;
CREATE INDEX sidecar_journal_by_batch ON sidecar_journal (batch);
CREATE INDEX sidecar_journal_by_photo ON sidecar_journal (photo);
CREATE INDEX sidecar_journal_unsettled ON sidecar_journal (id) WHERE unsettled;

CREATE TABLE sidecars_seen (
    file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
    ending TEXT NOT NULL,
    seen TEXT NOT NULL,
    PRIMARY KEY (file, ending)
) STRICT, WITHOUT ROWID;
CREATE TABLE written (
    file INTEGER NOT NULL,
    ending TEXT NOT NULL,
    concept INTEGER NOT NULL REFERENCES concepts,
    PRIMARY KEY (file, ending, concept),
    FOREIGN KEY (file, ending) REFERENCES sidecars_seen ON DELETE CASCADE ON UPDATE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX written_by_concept ON written (concept);

CREATE TABLE removed_keywords (
    photo INTEGER NOT NULL REFERENCES photos,
    keyword TEXT NOT NULL,
    word TEXT NOT NULL,
    time REAL NOT NULL,
    PRIMARY KEY (photo, keyword)
) STRICT, WITHOUT ROWID;
CREATE INDEX removed_keywords_by_word ON removed_keywords (word);

CREATE TABLE regions (photo INTEGER PRIMARY KEY REFERENCES photos, packed BLOB NOT NULL) STRICT;
CREATE TABLE next_regions (photo INTEGER PRIMARY KEY REFERENCES photos, packed BLOB NOT NULL) STRICT;

ALTER TABLE concepts ADD COLUMN boxes TEXT NOT NULL DEFAULT '{}';
ALTER TABLE suggestions ADD COLUMN box TEXT NOT NULL DEFAULT '[]';
ALTER TABLE suggestions ADD COLUMN oracle REAL;
UPDATE rounds SET kind = 'review' WHERE kind = 'confirm';
UPDATE suggestions SET positive = probability >= 0.5 WHERE purpose != '' AND probability IS NOT NULL;
ALTER TABLE keywords ADD COLUMN is_parent INTEGER NOT NULL DEFAULT 0;
ALTER TABLE proposals RENAME COLUMN gain TO tags_per_look;
ALTER TABLE milestones RENAME COLUMN gain TO tags_per_look;
ALTER TABLE outcomes ADD COLUMN basis TEXT NOT NULL DEFAULT '';
DROP TABLE models;
-- These are worked out again.
DELETE FROM proposals;
DELETE FROM outcomes;
DELETE FROM meta WHERE key = 'surveyed_revision';
"""
APPS = "claimed", "restated", "unrecorded"

Row = dict[str, Any]


def migrate(db: Database) -> None:
    db.run_script(SCRIPT)
    standing = _carry_journal(db)
    _set_aside_invented_noes(db, standing)
    _note_what_was_seen(db, standing)
    db.run_script("DROP TABLE sidecar_tags; DROP TABLE sidecar_writes;")


def _carry_journal(db: Database) -> dict[int, list[Row]]:
    """Returns, by photo, the keywords that it says were written and not removed since."""
    library, edits = f"{db.meta('uid'):x}", defaultdict[tuple[int, str], list[Row]](list)
    for edit in db.records("SELECT sidecar_tags.*, uid FROM sidecar_tags JOIN concepts ON concept = id ORDER BY added"):
        signers = ["", ""] if edit["kind"] == "owners" else [library, f"{edit['uid']:x}"]
        edits[edit["batch"], edit["path"]].append(edit | {"claim": [*signers, edit["tag"], edit["kind"] == "restated"]})
    standing: dict[int, dict[tuple[int, str], Row]] = defaultdict(dict)
    digests = {}
    for write in db.records("SELECT batch, path, photo, after_digest FROM sidecar_writes ORDER BY batch"):
        its_edits = edits[write["batch"], write["path"]]
        stored = [
            [f"{one['uid']:x}", one["claim"], bool(one["added"]), one["kind"].replace("restated", "claimed")]
            for one in its_edits
        ]
        sql = """INSERT INTO sidecar_journal (batch, photo, path, before, after_digest, edits, unsettled, stuck)
                 SELECT batch, photo, path, before, after_digest, ?, 0, stuck FROM sidecar_writes
                 WHERE batch = ? AND path = ?"""
        db.write(sql, json.dumps(stored), write["batch"], write["path"])
        digests[write["path"]] = write["after_digest"]
        for edit in (edit for edit in its_edits if edit["kind"] in APPS):
            standing[write["photo"]].pop((edit["concept"], edit["tag"]), None)
            if edit["added"]:
                standing[write["photo"]][edit["concept"], edit["tag"]] = edit
    return {photo: [one | {"digest": digests[one["path"]]} for one in its.values()] for photo, its in standing.items()}


def _tags(db: Database, photo: int) -> list[tuple[str, str]]:
    sql = "SELECT text, source FROM files JOIN tags ON file = id WHERE photo = ?"
    return [(text.lower(), source) for text, source in db.rows(sql, photo)]


def _note_what_was_seen(db: Database, standing: dict[int, list[Row]]) -> None:
    """Without a keyword that the last scan did not find: its write may never have reached the file."""
    for photo, edits in standing.items():
        tags = _tags(db, photo)
        found = [one for one in edits if one["kind"] != "claimed" or (one["tag"].lower(), "written") in tags]
        found = [one for one in found if (one["tag"].lower(), "taken out") not in tags]
        for file, path in db.rows("SELECT id, path FROM files WHERE photo = ? AND status = 'ok'", photo):
            by_ending = defaultdict(list)
            for edit in found:
                is_long = len(PureWindowsPath(edit["path"]).stem) > len(stem := PurePosixPath(path).stem)
                by_ending[PurePosixPath(path).name[len(stem) :].lower() * is_long + ".xmp"].append(edit)
            for ending, its_edits in by_ending.items():
                seen = json.dumps([[[one["claim"], "held"] for one in its_edits], its_edits[-1]["digest"]])
                db.write("INSERT INTO sidecars_seen (file, ending, seen) VALUES (?, ?, ?)", file, ending, seen)
                sql = "INSERT OR IGNORE INTO written (file, ending, concept) VALUES (?, ?, ?)"
                db.write_many(sql, [(file, ending, one["concept"]) for one in its_edits])


def _set_aside_invented_noes(db: Database, standing: dict[int, list[Row]]) -> None:
    changes = []
    for table in "labels", "checks":
        sql = (
            f"SELECT {table}.* FROM {table} JOIN answers ON answer = id WHERE purpose = 'manager' AND NOT answers.value"
        )
        for verdict in db.records(sql):
            written = [one["tag"] for one in standing.get(verdict["photo"], []) if one["concept"] == verdict["concept"]]
            if written and _was_invented(db, verdict, written[-1]):
                changes.append((table, verdict, _put_back(db, table, verdict)))
    if changes:
        db.write("DELETE FROM history WHERE undone")
        name = Undoable.SET_ASIDE_NOES(n=len(changes)).stored
        db.write("INSERT INTO history (name, undone, changes) VALUES (?, 0, ?)", name, json.dumps(changes))
        db.set_meta("news", Note.NOES_SET_ASIDE(n=len(changes)).stored)
        db.note("inferred noes")
        db.note_photos_changed()


def _was_invented(db: Database, verdict: Row, keyword: str) -> bool:
    """A true removal leaves the app's record in the sidecar, and no finer keyword in its place."""
    tags, keyword = _tags(db, verdict["photo"]), keyword.lower()
    if any(source == "sidecar" and text.startswith(f"{keyword}|") for text, source in tags):
        return True
    sql = """SELECT 1 FROM sidecar_writes JOIN sidecar_tags USING (batch, path)
             WHERE photo = ? AND concept = ? AND kind = 'left over'"""
    was_tidied = db.value(sql, verdict["photo"], verdict["concept"])
    # A mark either way means that the record was there, or that no scan has looked since. Marked tags had no record.
    has_record = (keyword, "taken out") in tags or (keyword, "written") in tags
    return not (was_tidied or has_record or keyword.endswith("(salic)"))


def _put_back(db: Database, table: str, verdict: Row) -> Row | None:
    """The label as a person last gave it, or none."""
    key = verdict["concept"], verdict["photo"]
    sql = """SELECT id, value, source FROM answers WHERE concept = ? AND photo = ? AND purpose != 'manager'
             ORDER BY annotator != '', time DESC LIMIT 1"""
    answer, value, source = next(iter(db.rows(sql, *key)), (None, None, None))
    if value is None and table == "labels":
        db.write("DELETE FROM labels WHERE concept = ? AND photo = ?", *key)
        return None
    earlier = {"value": value, "answer": None if value is None else answer}
    earlier |= {"source": source} if table == "labels" else {}
    sql = f"UPDATE {table} SET {', '.join(f'{column} = ?' for column in earlier)} WHERE concept = ? AND photo = ?"
    db.write(sql, *earlier.values(), *key)
    return verdict | earlier
