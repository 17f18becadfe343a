"""The owner's vocabulary as it stands, and the merges that would tidy it."""

from collections import Counter
from typing import NamedTuple

from salic_desktop.learning.keywords.doubles import MOST_COMPARED, RULES, Why, doubles
from salic_desktop.learning.keywords.kinds import Kind
from salic_desktop.library import kinds
from salic_desktop.library.handle import Library
from salic_desktop.library.spellings import spellings_of
from salic_desktop.photos.keyword_paths import is_flat, leaf_of
from salic_desktop.photos.text import fold
from salic_desktop.task import Task


class Merge(NamedTuple):
    keyword: str
    into: str
    why: Why
    photos: int
    into_photos: int


def suggested_merges(library: Library, task: Task) -> list[Merge]:
    """The surest first, and without those that the curator has turned down."""
    revision, stored = library.meta.merges
    if revision != (now := f"{library.meta.revision} by {RULES}"):
        stored = _merges(library, task)
        if library.db.writable:
            library.meta.merges = [now, stored]
    refused = set(map(tuple, library.meta.refused_merges))
    found = (Merge(keyword, into, Why(why), *counts) for keyword, into, why, *counts in stored)
    return [one for one in found if _pair(one) not in refused]


def _merges(library: Library, task: Task) -> list[Merge]:
    spellings, pool = spellings_of(library), library.loaded(task).pool
    paths, counts = {fold(leaf_of(path)): path for path in spellings.by_word.values()}, Counter[str]()
    for path, count in spellings.photos.items():
        counts[fold(leaf_of(path))] += count
    in_pool = set(pool.words)
    words = [word for word, _ in counts.most_common() if word in in_pool and not spellings.above_others[word]]
    others = {word for word, _ in kinds.not_things(library, spellings, task)}
    others |= {one.word for one in library.concepts.all() if one.kind not in ("", Kind.THING)}
    found = [
        Merge(paths[one.rarer], paths[one.commoner], one.why, counts[one.rarer], counts[one.commoner])
        for one in doubles(pool, words[:MOST_COMPARED], [word not in others for word in words[:MOST_COMPARED]])
    ]
    placed = {fold(leaf_of(path)): path for path in spellings.paths if not is_flat(path)}
    bare = ((path, count) for path, count in spellings.photos.items() if is_flat(path) and fold(path) in placed)
    found += [Merge(path, placed[fold(path)], Why.PLACE, count, counts[fold(path)] - count) for path, count in bare]
    return sorted(found, key=lambda one: (list(Why).index(one.why), -one.photos))


def refuse(library: Library, merge: Merge) -> None:
    library.meta.refused_merges = [*library.meta.refused_merges, _pair(merge)]


def _pair(merge: Merge) -> tuple[str, ...]:
    return tuple(sorted(map(fold, merge[:2])))
