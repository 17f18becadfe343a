"""The owner's keywords: which can be learnt, and making concepts of them."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from salic_desktop.encoders.registry import encoder_named
from salic_desktop.encoders.subjects import common_subjects
from salic_desktop.errors import SalicError
from salic_desktop.facts import Problem, Undoable
from salic_desktop.learning.evidence import Topic
from salic_desktop.learning.keywords.doubles import SAME_MEANING
from salic_desktop.learning.keywords.ideas import clearly_shown
from salic_desktop.learning.keywords.kinds import Kind
from salic_desktop.learning.pool import Pool
from salic_desktop.library import kinds
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import kept_meaning
from salic_desktop.library.spellings import spellings_of
from salic_desktop.library.surveys import survey_for
from salic_desktop.library.tagging import proposals_with
from salic_desktop.photos.keyword_paths import are_namesakes, leaf_of
from salic_desktop.photos.text import fold
from salic_desktop.store.concepts import Concept
from salic_desktop.store.results import Keyword
from salic_desktop.task import Task
from salic_desktop.workflows.teach import naming
from salic_desktop.workflows.teach.concepts import MAX_NAME

EXAMPLES = 4
FEW_KEYWORDS = 5  # that can be learnt; a library with fewer is also given ideas
MOSTLY_ABOVE = 0.8  # the share of its photos with a finer keyword, from which a yes for that one does its job
MAKERS = r"canon|nikon|sony|fuji(film)?|olympus|panasonic|lumix|pentax|leica|ricoh|hasselblad|iphone|gopro|eos"
# Albums often predict these, but they say nothing about what a photo shows.
NOT_A_SUBJECT = re.compile(
    rf"({MAKERS})( ?\w*\d.*| ({MAKERS}).*)?|favou?rites?|(19|20)\d\d|[\d.-]+ ?mm|to ?(do|print|sort)"
)


def keywords(library: Library, task: Task) -> list[Keyword]:
    """From a survey of the photos as they are now, which is stored if the library can be written."""
    if library.meta.surveyed_revision == library.meta.revision:
        return library.results.keywords()
    loaded = library.loaded(task)
    surveyed = {keyword.word: keyword for keyword in _owners(library, task)}
    found = list((surveyed | {one.word: one for one in _people_and_occasions(library, task, surveyed)}).values())
    if sum(keyword.learnable for keyword in found) < FEW_KEYWORDS:
        found += [idea for idea in _ideas(library, task) if all(idea.word != other.word for other in found)]
    if library.db.writable:
        with library.transaction():
            library.results.save_keywords(found)
            library.results.save_unnamed_faces(naming.unnamed(library, task))
            library.meta.surveyed_revision = loaded.revision
    return found


def _owners(library: Library, task: Task) -> Iterator[Keyword]:
    loaded, survey, spellings = library.loaded(task), survey_for(library, task), spellings_of(library)
    cameras = [fold(camera) for camera in library.catalogue.cameras()]
    for word, number in survey.numbers.items():
        quality, (rows, scores) = survey.qualities[number], survey.candidates(number)
        typical = rows[np.argsort(-scores, kind="stable")]
        typical = np.append(typical[survey.carries(number)[typical]], survey.carriers(number)[:EXAMPLES])
        spaced = typical[:: max(1, len(typical) // (2 * EXAMPLES))]  # the very best are often one burst
        examples = tuple(dict.fromkeys(loaded.photos[spaced].tolist()))[:EXAMPLES]
        is_camera = any(word == camera or (word in camera and re.search(r"\d", word)) for camera in cameras)
        is_parent = spellings.above_others[word] >= MOSTLY_ABOVE * quality.photos
        learnable = quality.learnable and not is_camera and not is_parent and not NOT_A_SUBJECT.fullmatch(word)
        facts = quality.photos, quality.predicted, quality.lacking
        yield Keyword(word, spellings.by_word.get(word, word), *facts, learnable, examples, is_parent)


def _people_and_occasions(library: Library, task: Task, surveyed: dict[str, Keyword]) -> Iterator[Keyword]:
    """One photo can be enough to begin with, so these include some that the survey passes over."""
    loaded, spellings = library.loaded(task), spellings_of(library)
    for word, rows in kinds.not_things(library, spellings, task):
        path = spellings.by_word[word]
        if spellings.above_others[word] >= MOSTLY_ABOVE * len(rows) or NOT_A_SUBJECT.fullmatch(word):
            continue
        stand_in = Concept(0, leaf_of(path), keyword=path, kind=kinds.of_keyword(library, path, rows, task))
        proposals, photos = proposals_with(library, stand_in, task, []), loaded.photos[rows].tolist()
        lacking = float(proposals.probabilities(proposals.candidates).sum())
        examples = surveyed[word].examples if word in surveyed else tuple(photos[:EXAMPLES])
        learnable = stand_in.kind == Kind.OCCASION or bool(library.meta.finds_faces)
        yield Keyword(word, path, len(rows), None, lacking, learnable, examples, kind=stand_in.kind)


def _ideas(library: Library, task: Task) -> Iterator[Keyword]:
    if text := encoder_named(library.encoder).descriptions:
        names, vectors = common_subjects(text.name)
        loaded, owners = library.loaded(task), spellings_of(library).by_word
        is_owners = np.array([word in owners for word in loaded.pool.words], bool)
        for place, photos, rows in clearly_shown(loaded.pool, vectors):
            if not _doubles_any(library, loaded.pool, names[place], is_owners):
                examples = tuple(loaded.photos[rows[:EXAMPLES]].tolist())
                yield Keyword(names[place], names[place], 0, None, photos, True, examples)


def _doubles_any(library: Library, pool: Pool, idea: str, is_owners: np.ndarray) -> bool:
    """An owner who writes “flowers” or “Blume” has no use for “flower”. `is_owners` is for each of the pool's words."""
    if not is_owners.any():
        return False
    topic = Topic.of(pool, idea, kept_meaning(library, idea))
    return bool((topic.named | (topic.likeness >= SAME_MEANING))[is_owners & ~topic.own].any())


def adopt(library: Library, names: Sequence[str], task: Task) -> list[Concept]:
    """As one step of undo. With no names, every keyword that can be learnt and is no concept yet."""
    known, spellings = {keyword.word: keyword for keyword in keywords(library, task)}, spellings_of(library)
    taken = {word for one in library.concepts.all() for word in (one.word, one.name.lower())}
    if not names:
        names = [word for word, keyword in known.items() if keyword.learnable and word not in taken]
        people = {word for word in names if known[word].kind == Kind.PERSON}
        names += [path for path in spellings.namesakes if leaf_of(path) in people]  # two people with one name
    paths = {word: keyword.spelling for word, keyword in known.items()} | spellings.by_word
    if unknown := [f"“{name}”" for name in names if fold(leaf_of(name)) not in paths]:
        raise SalicError(Problem.NOTHING_ADOPTED(names=unknown))
    chosen = dict.fromkeys(spellings.namesakes.get(fold(name)) or paths[fold(leaf_of(name))] for name in names)
    # The survey goes by the word alone, so it cannot vouch for either meaning of one that has two.
    surveyed = spellings.by_word.keys() - {leaf_of(path) for path in spellings.namesakes}
    adopted, existing = list[Concept](), library.concepts.all()
    with library.history.step(Undoable.ADOPT(n=len(chosen))) as step:
        for path in chosen:
            concept, word = _concept_for(library, path, existing + adopted), fold(leaf_of(path))
            keyword = concept.keyword or (path if word in spellings.by_word else "")
            step.put(concept := concept._replace(deleted=False, adopted=word in surveyed, keyword=keyword))
            adopted.append(concept)
    return adopted


def _concept_for(library: Library, path: str, existing: list[Concept]) -> Concept:
    *above, leaf = path.split("|")
    alike = [one for one in existing if leaf.lower() in (one.word, one.name.lower())]
    same = next((one for one in alike if not are_namesakes(one.keyword, path)), None)
    return same or library.concepts.reserve((f"{leaf} ({', '.join(above)})" if alike else leaf)[:MAX_NAME])
