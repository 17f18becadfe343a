"""The catalogues of digiKam, darktable and Lightroom Classic: each photo's keywords, people and captions."""

import contextlib
import functools
import shutil
import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from salic_desktop.errors import SalicError, cause_of
from salic_desktop.facts import Problem
from salic_desktop.photos.tags import CATALOGUE, CATALOGUE_CAPTION, Tag, plain_keyword

SQLITE_MAGIC = b"SQLite format 3\0"
USUAL_NAMES = "digikam4.db", "library.db", "*.lrcat"
DARKTABLE_PAIR = "library.db", "data.db"
JOURNALS = "", "-wal", "-journal"
TRIES = 4
DEEPEST = 100  # levels of a hierarchy; more is a loop
SYNONYMS = {
    "film_rolls": "SELECT synonyms, name FROM tags WHERE synonyms != ''",
    "AgLibraryRootFolder": """SELECT synonym.name, AgLibraryKeyword.name FROM AgLibraryKeywordSynonym AS synonym
                              JOIN AgLibraryKeyword ON keyword = AgLibraryKeyword.id_local""",
}


class Entry(NamedTuple):
    root: str  # the folder that the catalogue counts from, as it was on its machine
    path: str  # below that
    taken: str | None
    tags: list[Tag]


class Contents(NamedTuple):
    entries: list[Entry]
    synonyms: list[tuple[str, str]]  # each with its keyword


def is_catalogue(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(SQLITE_MAGIC)) == SQLITE_MAGIC


def near(folder: Path) -> list[Path]:
    """Those in or beside a folder of photos, the latest first. Lightroom keeps its own in a folder there."""
    patterns = [*USUAL_NAMES, "*/*.lrcat", "[Dd]arktable/library.db"]
    found = set()
    for place in folder, folder.parent:
        with contextlib.suppress(OSError):
            found |= {path for pattern in patterns for path in place.glob(pattern) if path.is_file()}
    found = {path for path in found if path.name != DARKTABLE_PAIR[0] or path.with_name(DARKTABLE_PAIR[1]).exists()}
    return sorted(found, key=lambda path: (not path.is_relative_to(folder), -path.stat().st_mtime))


def _files(path: Path) -> list[Path]:
    """darktable keeps its tags' names in a second database. Either may be given."""
    library = path.with_name(DARKTABLE_PAIR[0]) if path.name == DARKTABLE_PAIR[1] else path
    databases = [library, *([path.with_name(DARKTABLE_PAIR[1])] if library.suffix == ".db" else [])]
    with_journals = (one.with_name(one.name + ending) for one in databases for ending in JOURNALS)
    return [library, *(one for one in with_journals if one != library and one.is_file())]


def stamp(path: Path) -> str:
    return ";".join(f"{status.st_size}:{status.st_mtime_ns}" for status in map(Path.stat, _files(path)))


def read(path: Path) -> Contents:
    """An import asks several times, so it is kept until it changes, or until `forget`."""
    return _read(path.resolve(), stamp(path))


def forget() -> None:
    _read.cache_clear()


@functools.cache
def _read(path: Path, _stamp: str) -> Contents:
    """From a copy, so that its own program may have it open, and no lock or journal of ours ever touches it."""
    for _ in range(TRIES):
        with tempfile.TemporaryDirectory(prefix="salic-") as scratch:
            before = stamp(path)
            copies = [Path(shutil.copyfile(one, Path(scratch) / one.name)) for one in _files(path)]
            if stamp(path) == before:
                return _read_copy(copies[0])
    raise SalicError(Problem.CATALOGUE_BUSY(name=path.name))


def _read_copy(path: Path) -> Contents:
    try:
        with contextlib.closing(sqlite3.connect(path)) as db:
            db.text_factory = lambda content: content.decode(errors="replace")
            tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
            for table, entries in READERS.items():
                if table in tables:
                    return Contents(list(entries(db, path)), _synonyms(db, table))
    except sqlite3.Error as error:
        raise SalicError(Problem.CATALOGUE_DAMAGED(name=path.name, cause=cause_of(error))) from error
    raise SalicError(Problem.NOT_A_CATALOGUE(name=path.name))


def _synonyms(db: sqlite3.Connection, kind: str) -> list[tuple[str, str]]:
    with contextlib.suppress(sqlite3.OperationalError, KeyError):  # not every program and version has them
        rows = db.execute(SYNONYMS[kind])
        return [(one, str(name).rpartition("|")[2]) for texts, name in rows for one in str(texts).split(",")]
    return []


def _hierarchy(rows: sqlite3.Cursor) -> dict[int, str]:
    """From each keyword's id, parent and name. A root with no name is no level."""
    nodes, paths = {id: (parent, name) for id, parent, name in rows}, {}
    for id in nodes:
        levels, node = list[str](), id
        while node in nodes and len(levels) < DEEPEST:
            node, name = nodes[node]
            levels.append(plain_keyword(str(name or "")))
        paths[id] = "|".join(filter(None, reversed(levels)))
    return paths


def _by_image(db: sqlite3.Connection, names: dict[int, str], keywords: str, captions: str) -> dict[int, list[Tag]]:
    tags: dict[int, list[Tag]] = defaultdict(list)
    for image, keyword in db.execute(keywords):
        tags[image] += [Tag(names[keyword], CATALOGUE)] if names.get(keyword) else []
    for image, text in db.execute(captions):
        tags[image] += [Tag(str(text), CATALOGUE_CAPTION)] if text else []
    return tags


def _digikam(db: sqlite3.Connection, _path: Path) -> Iterator[Entry]:
    names = _hierarchy(db.execute("SELECT id, pid, name FROM Tags"))
    own = "'internalTag', 'unknownPerson', 'unconfirmedPerson', 'ignoredPerson'"
    for (internal,) in db.execute(f"SELECT tagid FROM TagProperties WHERE property IN ({own})"):
        names.pop(internal, None)
    keywords = """SELECT imageid, tagid FROM ImageTags
                  UNION SELECT imageid, tagid FROM ImageTagProperties WHERE property = 'tagRegion'"""
    tags = _by_image(db, names, keywords, "SELECT imageid, comment FROM ImageComments")
    sql = """SELECT Images.id, specificPath, relativePath || '/' || name, creationDate FROM Images
             JOIN Albums ON album = Albums.id JOIN AlbumRoots ON albumRoot = AlbumRoots.id
             LEFT JOIN ImageInformation ON imageid = Images.id WHERE Images.status IN (1, 2)"""
    return (Entry(root or "", path, taken, tags[image]) for image, root, path, taken in db.execute(sql))


def _darktable(db: sqlite3.Connection, path: Path) -> Iterator[Entry]:
    if (data := path.with_name(DARKTABLE_PAIR[1])).exists():
        db.execute("ATTACH ? AS data", [str(data)])
    elif not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'tags'").fetchone():
        raise SalicError(Problem.NO_DARKTABLE_DATA(data=data.name, name=path.name))
    names = dict(db.execute("SELECT id, name FROM tags"))
    captions = "SELECT id, value FROM meta_data WHERE key IN (2, 3)"  # the title and the description
    tags = _by_image(db, names, "SELECT imgid, tagid FROM tagged_images", captions)
    # Since version 4 a time is in microseconds from the year 1.
    taken = """iif(typeof(datetime_taken) = 'integer',
               datetime(nullif(datetime_taken, 0) / 1000000 - 62135596800, 'unixepoch'), datetime_taken)"""
    sql = f"SELECT images.id, folder, filename, {taken} FROM images JOIN film_rolls ON film_id = film_rolls.id"
    for image, folder, name, when in db.execute(sql):
        roll = PurePosixPath(folder.replace("\\", "/"))
        yield Entry(str(roll.parent), f"{roll.name}/{name}", when, tags[image])


def _lightroom(db: sqlite3.Connection, _path: Path) -> Iterator[Entry]:
    names = _hierarchy(db.execute("SELECT id_local, parent, name FROM AgLibraryKeyword"))
    keywords = "SELECT image, tag FROM AgLibraryKeywordImage"
    if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'AgLibraryKeywordFace'").fetchone():
        keywords += """ UNION SELECT image, tag FROM AgLibraryKeywordFace
                        JOIN AgLibraryFace ON face = AgLibraryFace.id_local WHERE userPick = 1"""
    tags = _by_image(db, names, keywords, "SELECT image, caption FROM AgLibraryIPTC")
    sql = """SELECT image.id_local, absolutePath, pathFromRoot || baseName || '.' || extension, captureTime
             FROM Adobe_images AS image JOIN AgLibraryFile AS file ON rootFile = file.id_local
             JOIN AgLibraryFolder AS place ON file.folder = place.id_local
             JOIN AgLibraryRootFolder AS root ON rootFolder = root.id_local"""
    return (Entry(root, path, taken, tags[image]) for image, root, path, taken in db.execute(sql))


READERS: dict[str, Callable[[sqlite3.Connection, Path], Iterator[Entry]]] = {
    "AlbumRoots": _digikam,
    "film_rolls": _darktable,
    "AgLibraryRootFolder": _lightroom,
}
