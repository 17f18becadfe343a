"""The owner's tree of keywords, with how far each has come. It is read from what is stored, and trains nothing."""

from collections import Counter, defaultdict
from enum import Enum, auto
from typing import NamedTuple

from salic_desktop.learning.keywords.kinds import Kind
from salic_desktop.learning.keywords.survey import FEWEST_PHOTOS
from salic_desktop.learning.tagging.next_round import Stage
from salic_desktop.library.handle import Library
from salic_desktop.library.spellings import Spellings, spellings_of
from salic_desktop.photos.keyword_paths import leaf_of
from salic_desktop.photos.tags import EMBEDDED, REMOVED, SIDECAR
from salic_desktop.photos.text import fold
from salic_desktop.store.concepts import Concept
from salic_desktop.store.results import Keyword
from salic_desktop.workflows.teach import proposing
from salic_desktop.workflows.teach.adopting import EXAMPLES

MOST_ILLUSTRATED = 300  # rows that the survey has no photos for


class Next(Enum):
    """What to do next about a keyword."""

    REVIEW = auto()
    WRITE = auto()
    ADOPT = auto()
    IDEA = auto()  # no photo has it, but the pictures show it
    FIND_FACES = auto()
    WORKING = auto()
    DONE = auto()
    PARENT = auto()
    UNPREDICTABLE = auto()
    TOO_FEW = auto()
    ELSEWHERE = auto()  # its word is commoner in another place, and is learnt there


class Row(NamedTuple):
    key: str  # tells it from every other row
    path: str  # in the owner's spelling
    next: Next
    photos: int = 0  # that have it, or one below it
    lacking: float = 0
    examples: tuple[int, ...] = ()
    concept: Concept | None = None
    written: int = 0
    pending: int = 0
    right: float | None = None  # a lower bound
    kind: str = Kind.THING
    predicted: float | None = None
    is_branch: bool = False

    @property
    def found(self) -> int:
        return self.written + self.pending

    @property
    def can_be_adopted(self) -> bool:
        return self.next in (Next.ADOPT, Next.IDEA)


def rows(library: Library) -> list[Row]:
    """Every level of every keyword, and every concept, in no order."""
    spellings, surveyed = spellings_of(library), {keyword.word: keyword for keyword in library.results.keywords()}
    concepts = {concept: spellings.owners_keyword(concept) for concept in library.concepts.all()}
    ideas = [keyword.spelling for keyword in surveyed.values() if not keyword.photos]
    counts, spelt = defaultdict[str, int](int), dict[str, str]()
    for path, count in *spellings.owned.most_common(), *((path, 0) for path in (*concepts.values(), *ideas)):
        parts = path.split("|")
        for depth in range(1, len(parts) + 1):
            spelt.setdefault(key := fold(branch := "|".join(parts[:depth])), branch)
            counts[key] += count
    branches = {key.rpartition("|")[0] for key in spelt}
    places = Counter(map(leaf_of, spelt))
    for key in (key for key in branches if places[leaf_of(key)] == 1):  # one photo may have several keywords below it
        counts[key] = spellings.having(leaf_of(key))
    listed = {
        key: _of_keyword(key, path, counts[key], key in branches, surveyed, spellings) for key, path in spelt.items()
    }
    # The survey goes by words, so its photos may be another branch's.
    listed |= {key: row._replace(examples=()) for key, row in listed.items() if places[leaf_of(key)] > 1}
    for concept, path in concepts.items():
        row = listed[key := fold(path)]
        key = f"{key} #{concept.id}" if row.concept else key  # two concepts may write one keyword
        listed[key] = _of_concept(library, concept, row._replace(key=key))
    bare = sorted((row for row in listed.values() if row.photos and not row.examples), key=lambda row: -row.photos)
    for row in bare[:MOST_ILLUSTRATED]:
        examples = library.tags.some_photos_with(leaf_of(row.key), EXAMPLES, None if row.is_branch else row.path)
        listed[row.key] = row._replace(examples=tuple(examples))
    return list(listed.values())


def _of_keyword(
    key: str, path: str, photos: int, is_branch: bool, surveyed: dict[str, Keyword], spellings: Spellings
) -> Row:
    keyword = surveyed.get(word := leaf_of(key))
    is_known = word in spellings.by_word
    if keyword is None or (is_known and fold(spellings.by_word[word]) != key and key not in spellings.namesakes):
        step = Next.ELSEWHERE if keyword else Next.TOO_FEW if photos < FEWEST_PHOTOS else Next.WORKING
        return Row(key, path, Next.PARENT if is_branch else step, photos, is_branch=is_branch)
    if keyword.is_parent:
        step = Next.PARENT
    elif keyword.learnable:
        step = Next.ADOPT if keyword.photos else Next.IDEA
    else:
        step = Next.FIND_FACES if keyword.kind == Kind.PERSON else Next.UNPREDICTABLE
    row = Row(key, path, step, photos, proposing.roughly(keyword.lacking) * keyword.learnable, keyword.examples)
    return row._replace(kind=keyword.kind, predicted=keyword.predicted, is_branch=is_branch)


def _of_concept(library: Library, concept: Concept, row: Row) -> Row:
    if not (summary := library.results.latest_proposals(concept.id)):
        return row._replace(concept=concept, next=Next.WORKING)
    written, photos = library.sidecars_seen.written(concept.id), library.results.proposed_photos(concept.id)[0]
    pending, figures, low = (
        len(set(photos) - written),
        proposing.figures_of(summary),
        proposing.precision_of(summary)[1],
    )
    if proposing.needs_faces(library, summary.kind):
        step = Next.FIND_FACES
    elif summary.stage != Stage.DONE:
        step = Next.REVIEW if summary.looks else Next.UNPREDICTABLE
    else:
        step = Next.WRITE if pending else Next.DONE
    return row._replace(
        concept=concept,
        next=step,
        kind=summary.kind,
        written=len(written),
        pending=pending,
        lacking=proposing.roughly(figures.missing) if figures else max(row.lacking - len(photos), 0),
        examples=row.examples or tuple(photos[-EXAMPLES:]),
        right=None if low is None else proposing.whole_percent(low) / 100,
    )


def edited_photos(library: Library) -> int:
    """How many wait for a write. It goes by stored tags, since planning that write would open every sidecar.

    A keyword that only the photo had needs hiding, unless a sidecar's list hides it.
    """
    last_write = max((time for _, time in library.meta.edits_written), default=0)
    edited = library.keyword_edits.pixels_edited_since(last_write)
    others = library.pictures.with_any_of(pixels for pixels, is_for_sidecar in edited.items() if not is_for_sidecar)
    sources = ((photo, {source for _, source in its}) for (photo, _), its in library.tags.of_photos(others).items())
    to_hide = {photo for photo, its in sources if REMOVED + EMBEDDED in its and SIDECAR not in its}
    return sum(edited.values()) + len(to_hide)
