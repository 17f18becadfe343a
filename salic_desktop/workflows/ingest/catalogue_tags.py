"""Tags from photo managers' catalogues, matched to the library's files although the drive or the root has changed."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from salic_desktop.errors import SalicError, cause_of
from salic_desktop.facts import Doing, Fact, Note, Problem, together
from salic_desktop.library import stored_tags
from salic_desktop.library.handle import Library
from salic_desktop.photos import catalogues
from salic_desktop.photos.capture import moment, same_moment
from salic_desktop.photos.catalogues import Entry
from salic_desktop.photos.names import caseless, has_photo_suffix
from salic_desktop.photos.tags import Tag, tidied
from salic_desktop.photos.text import fold, searchable
from salic_desktop.store.catalogue import File
from salic_desktop.task import Task
from salic_desktop.workflows.ingest import file_tags

Parts = tuple[str, ...]


class _Move(NamedTuple):
    """Where a tree of folders was for the catalogue, and where it is now."""

    was: Parts
    now: Parts


class _Pair(NamedTuple):
    entry: int
    file: File
    move: _Move


def add(library: Library, path: Path) -> None:
    library.meta.catalogues = library.meta.catalogues | {str(path.resolve()): ""}
    library.catalogue.update_backups()


def forget(library: Library, path: Path, task: Task) -> None:
    known = library.meta.catalogues
    if known.pop(str(path.resolve()), None) is None:
        raise SalicError(Problem.NO_SUCH_CATALOGUE(path=path, known=list(known)))
    library.meta.catalogues = known
    library.catalogue.update_backups()
    read_all(library, task, again=True)


def read_all(library: Library, task: Task, again: bool) -> list[Fact]:
    """Those that have changed, or all of them `again`. Returns notes for the curator."""
    known, notes, tags = library.meta.catalogues, [], defaultdict[File, list[Tag]](list)
    stamps = {}
    for name in known:
        try:
            stamps[name] = catalogues.stamp(Path(name))
        except OSError as error:
            notes.append(Note.CATALOGUE_UNREAD(cause=cause_of(error)))
    if not again and stamps.items() <= known.items():
        return notes
    synonyms = defaultdict[str, list[str]](list)
    for name in list(stamps):
        task.report(Doing.READING_CATALOGUE(name=Path(name).name))
        try:
            notes.append(_collect(library, Path(name), tags))
            for synonym, keyword in catalogues.read(Path(name)).synonyms:
                synonyms[searchable(synonym)].append(fold(keyword))
        except (SalicError, OSError) as error:
            notes.append(Note.CATALOGUE_UNREAD(cause=cause_of(error)))
            del stamps[name]
    had = library.tags.files_with(file_tags.OF_CATALOGUES)
    edited = set(tags) if any(known[name] not in ("", stamps[name]) for name in stamps) else set()
    for file in (file for file in library.catalogue.files() if file.id in had) if had else ():
        earlier = (tag for tag in stored_tags.of(library, file) if tag.source in file_tags.OF_CATALOGUES)
        tags[file] += earlier if len(stamps) < len(known) else []
    file_tags.replace(library, file_tags.OF_CATALOGUES, tags, task, edited)
    library.meta.synonyms = (library.meta.synonyms if len(stamps) < len(known) else {}) | synonyms
    library.meta.catalogues = known | stamps
    return notes


def _collect(library: Library, path: Path, tags: dict[File, list[Tag]]) -> Fact:
    entries = [entry for entry in catalogues.read(path).entries if has_photo_suffix(entry.path)]
    matched, tagged = _match(library, entries), set()
    for place, file in matched.items():
        tags[file] += (found := tidied(entries[place].tags))
        tagged.update([file] if found else [])
    strays = list(dict.fromkeys(one.path.strip("/") for place, one in enumerate(entries) if place not in matched))
    counted = Note.CATALOGUE_TAGGED(n=len(tagged), name=path.name)
    return together(counted, strays and Note.CATALOGUE_STRAYS(n=len(strays), names=strays))


def _parts(path: str) -> Parts:
    return tuple(part for part in caseless(path).replace("\\", "/").split("/") if part not in ("", "."))


def _shared_ending(first: Parts, second: Parts) -> int:
    pairs = zip(reversed(first), reversed(second), strict=False)
    return len(list(itertools.takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _match(library: Library, entries: list[Entry]) -> dict[int, File]:
    """By each entry's place. The move that explains most photos wins, and none is used where another fits as well."""
    pairs = list(_pairs(library, entries))
    votes = Counter(pair.move for pair in pairs)

    def rank(pair: _Pair) -> tuple[bool, int, int, bool]:
        is_exact = entries[pair.entry].path.endswith(pair.file.path.rpartition("/")[2])
        return pair.move.was == pair.move.now, _shared_ending(*pair.move), votes[pair.move], is_exact

    def best_for(keys: Iterable[object], other: Iterable[object]) -> set[tuple[object, object]]:
        ranked: dict[object, dict[tuple[bool, int, int, bool], set[object]]] = defaultdict(lambda: defaultdict(set))
        for pair, key, rival in zip(pairs, keys, other, strict=True):
            ranked[key][rank(pair)].add(rival)
        best = {key: by_rank[max(by_rank)] for key, by_rank in ranked.items()}
        return {(key, next(iter(rivals))) for key, rivals in best.items() if len(rivals) == 1}

    # Virtual copies and duplicates are several entries with one path.
    paths, files = [entries[pair.entry][:2] for pair in pairs], [pair.file.id for pair in pairs]
    for_path, for_file = best_for(paths, files), best_for(files, paths)
    agreed = zip(pairs, paths, files, strict=True)
    return {
        pair.entry: pair.file for pair, path, file in agreed if (path, file) in for_path and (file, path) in for_file
    }


def _pairs(library: Library, entries: list[Entry]) -> Iterator[_Pair]:
    """Each entry and file whose paths end alike, all the way up to the catalogue's root or the library's."""
    roots = {folder: _parts(root.as_posix()) for folder, root in library.catalogue.roots().items()}
    by_name = defaultdict(list)
    for file in (file for file in library.catalogue.files() if file.photo):
        below = _parts(file.path)
        by_name[below[-1]].append((file, roots[file.folder] + below, len(below)))
    for place, entry in enumerate(entries):
        below = _parts(entry.path)
        whole = _parts(entry.root) + below
        for file, path, depth in by_name.get(whole[-1], []):
            shared, needed = _shared_ending(whole, path), min(len(below), depth)
            # Every camera has its IMG_0001, so a name alone is not enough against the clock.
            is_refuted = shared == 1 and same_moment(file.taken, moment(str(entry.taken))) is False
            if shared >= needed and not is_refuted:
                yield _Pair(place, file, _Move(whole[:-needed], path[:-needed]))
