"""The library's single values."""

import json
import zlib
from typing import Any, Generic, TypeVar

from salic_desktop.store.database import Database

Value = TypeVar("Value")


class _Entry(Generic[Value]):
    def __init__(self, default: Value) -> None:
        self._default = default

    def __set_name__(self, _owner: type, name: str) -> None:
        self._key = name

    def __get__(self, meta: "Meta", _owner: type) -> Value:
        stored: Any = meta.db.meta(self._key)
        return self._default if stored is None else stored

    def __set__(self, meta: "Meta", value: Value) -> None:
        if meta.db.meta(self._key) != value:
            meta.db.set_meta(self._key, value)


class _Json(_Entry[Value]):
    def __get__(self, meta: "Meta", _owner: type) -> Value:
        stored: Value = json.loads(meta.db.meta(self._key) or json.dumps(self._default))
        return stored

    def __set__(self, meta: "Meta", value: Value) -> None:
        if meta.db.meta(self._key) != (text := json.dumps(value)):
            meta.db.set_meta(self._key, text)


class _TagsByPixels:
    """Compressed, since it may cover a million photos."""

    def __set_name__(self, _owner: type, name: str) -> None:
        self._key = name

    def __get__(self, meta: "Meta", _owner: type) -> dict[str, list[str]]:
        stored = meta.db.meta(self._key)
        return dict(json.loads(zlib.decompress(stored))) if stored else {}

    def __set__(self, meta: "Meta", tags: dict[str, list[str]]) -> None:
        meta.db.set_meta(self._key, zlib.compress(json.dumps(tags).encode()) if tags else None)


class Meta:
    def __init__(self, db: Database) -> None:
        self.db = db

    @property
    def files_revision(self) -> int:
        """Grows as `revision` does, but not with the owner's edits."""
        sql = (
            "SELECT total(iif(key = 'revision', value, -value)) FROM meta WHERE key IN ('revision', 'edited_revisions')"
        )
        return int(self.db.value(sql))

    encoder = _Entry("")
    next_encoder = _Entry("")  # while a change of encoder is unfinished
    best_was_offered = _Entry(0)  # the latest version of the default encoder that its owner has been offered
    seed = _Entry(0)
    uid = _Entry(0)  # the same in every copy, and in the record of each sidecar that it writes
    manager = _Entry("")  # the curator's photo manager, once they have said
    marked_style = _Entry(0)
    unfinished_write = _Entry(0)  # the batch of a write to sidecars that was interrupted
    edits_written = _Json[list[tuple[int, int]]]([])  # each write with no failure, and the latest edit before it
    exports = _Json[list[int]]([])  # when each file for ExifTool was made, in milliseconds since 1970
    finds_faces = _Entry(0)  # the owner has asked for it
    has_unused_faces = _Entry(0)  # some were found since the last revision
    news = _Entry("")  # what an upgrade changed, until the curator has been told

    revision = _Entry(0)  # grows whenever photos, tags or vectors change
    edited_revisions = _Entry(0)  # how many of those changed only tags, by the owner's edits
    mark = _Entry(0)  # new at every commit
    given_mark = _Entry(0)  # new whenever what the backups hold changes
    copied_at_mark = _Entry(-1)  # in a whole copy: its mark when it was made
    is_automatic_backup = _Entry(0)
    backed_up_mark = _Entry(-1)  # in an automatic backup: the `given_mark` that it matches

    import_unfinished = _Entry(0)
    followed_up_to = _Entry(0)  # later photos may yet turn out to be edits of earlier ones
    followed_up_to_file = _Entry(0)
    catalogues = _Json[dict[str, str]]({})  # each one's path, and its stamp when it was last read
    synonyms = _Json[dict[str, list[str]]]({})  # from the catalogues: the keywords that each stands for
    folder_patterns = _Json[list[list[str]]]([[], []])  # those excluded, and those included
    passed_over = _Json[dict[str, Any]]({})  # by the last scan of each folder
    held_csv = _Json[list[Any]]([])  # the rows of tags files, until their photos are in
    csv_tags = _TagsByPixels()  # every tag from a tags file, for the backups
    waiting_csv_tags = _TagsByPixels()  # those that came from a backup, until a rescan finds their photos

    replaced_vectors = _Entry(0)  # new whenever a photo's vector changes
    surveyed_revision = _Entry(-1)  # that the list of keywords is for
    imports = _Json[list[tuple[int, float]]]([])  # after the first: each one's first photo, and its time
    seen_up_to = _Entry(0)  # later photos are new since last time

    merges = _Json[list[Any]]([-1, []])  # a revision, and the merges to suggest for it
    refused_merges = _Json[list[tuple[str, ...]]]([])
    blind = _Entry(0)
    current_concept = _Entry(0)
    current_tab = _Entry(0)
