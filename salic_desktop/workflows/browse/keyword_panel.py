"""All the keywords of a photo or a selection, and those that it probably should have."""

from collections import Counter
from collections.abc import Collection, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from salic_desktop.library import photo_keywords
from salic_desktop.library.handle import Library
from salic_desktop.library.spellings import Spellings, spellings_of
from salic_desktop.photos.keyword_paths import leaf_of, levels
from salic_desktop.photos.text import fold
from salic_desktop.store.concepts import Concept
from salic_desktop.task import Task
from salic_desktop.workflows.teach import deciding

NEIGHBOURS, MOST_LIKELY, MOST_CONSULTED = 15, 5, 50
LIKELY_FROM = 0.25  # of the keyworded photos that look most like it, or were taken with it


class State(StrEnum):
    OWNERS = "tags"
    WRITTEN = "written"
    PROPOSED = "proposed"


class Entry(NamedTuple):
    keyword: str
    state: State
    photos: int


def entries(library: Library, photos: Collection[int]) -> list[Entry]:
    """The owner's first. Proposals are the stored ones, without those that have been answered no since."""
    found, counts = photo_keywords.of(library, photos), Counter[tuple[str, State]]()
    for (owners, written), count in Counter((its.owners, its.written) for its in found.values()).items():
        counts.update(dict.fromkeys(((keyword, State.OWNERS) for keyword in owners), count))
        counts.update(dict.fromkeys(((keyword, State.WRITTEN) for keyword in written), count))
    for concept in library.concepts.all():
        if proposed := found.keys() & set(library.results.proposed_photos(concept.id)[0]):
            keyword = concept.keyword or Spellings(library, fold(concept.name)).owners_keyword(concept)
            labels = library.concepts.labels(concept.id, only=proposed)
            proposed -= {photo for photo, label in labels.items() if not label.value}
            proposed -= deciding.still_blind(library, concept) | library.sidecars_seen.written(concept.id)
            counts[keyword, State.PROPOSED] += sum(not found[photo].has(keyword) for photo in proposed)
    listed = (Entry(keyword, state, count) for (keyword, state), count in counts.items() if count)
    return sorted(listed, key=lambda one: (list(State).index(one.state), -one.photos, fold(one.keyword)))


def by_state(listed: Sequence[Entry]) -> dict[str, list[str]]:
    return {state.value: [one.keyword for one in listed if one.state == state] for state in State}


def likely(library: Library, photos: Sequence[int], present: Collection[str], task: Task) -> list[str]:
    """The keywords of the photos that look most like these, and of those taken with them. It trains nothing."""
    loaded = library.loaded(task)
    pool, rows = loaded.pool, loaded.rows(photos[:: 1 + len(photos) // MOST_CONSULTED])
    if not len(rows):
        return []
    is_other = pool.keyworded & ~np.isin(np.arange(pool.size), rows)
    likeness = np.where(is_other, pool.features @ pool.unit_rows(rows).mean(axis=0) / pool.lengths, -np.inf)
    alike = np.argsort(-likeness)[: min(NEIGHBOURS, int(is_other.sum()))]
    occasions = loaded.occasions.of
    beside = np.flatnonzero(is_other & np.isin(occasions, occasions[rows]))[:MOST_CONSULTED]
    shares = Counter[str]()
    for group in alike, beside:
        found = photo_keywords.of(library, loaded.photos[group].tolist()).values()
        counts = Counter(keyword for its in found for keyword in its.owners)
        shares |= Counter({keyword: 100 * count // len(group) for keyword, count in counts.items()})
    had = set(map(levels, present))
    wanted = (one for one, share in shares.most_common() if share >= 100 * LIKELY_FROM and levels(one) not in had)
    return list(wanted)[:MOST_LIKELY]


def vocabulary(library: Library) -> list[str]:
    """For completing as one types: the commonest first."""
    own = [keyword for keyword, _ in spellings_of(library).photos.most_common()]
    words = {fold(leaf_of(keyword)) for keyword in own}
    return own + [one.keyword or one.name for one in library.concepts.all() if fold(one.word) not in words]


def nearest_with(library: Library, photo: int, concept: Concept, count: int, task: Task) -> list[int]:
    """The photos most like it, of those that have the keyword or were answered yes."""
    loaded = library.loaded(task)
    yeses = (one for one, value in library.concepts.answered(concept.id).items() if value)
    rows, own = loaded.rows({*library.tags.photos_with([concept.word], 1), *yeses} - {photo}), loaded.rows([photo])
    if not (len(rows) and len(own)):
        return []
    likeness = loaded.pool.features[rows] @ loaded.pool.unit_rows(own)[0] / loaded.pool.lengths[rows]
    return list(loaded.photos[rows[np.argsort(-likeness)[:count]]].tolist())
