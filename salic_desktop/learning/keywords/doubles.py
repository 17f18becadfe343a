"""Pairs of keywords that may be one: plurals, misspellings, translations, and those whose photos look alike."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from salic_desktop.learning.evidence import joined_forms, singular_and_plural
from salic_desktop.learning.pool import Pool

RULES = 1  # raise it when they change, so that stored suggestions are worked out again
MOST_COMPARED = 2000  # the commonest keywords
OTHER_PLURALS = "e", "n", "en", "er", "x"  # these also make other words, so the photos or the meaning must agree
SHORTEST_MISSPELT, RARER = 5, 0.5  # letters; and how much rarer a misspelling is, at least
AGREES, SAME_MEANING = 0.3, 0.55  # cosines: of mean pictures or meanings that do not speak against a spelling; of words
LOOKS_THE_SAME, FEWEST_TO_LOOK_ALIKE = 0.93, 5  # the cosine of mean pictures; photos
SAME_PHOTOS = 0.87  # nine in ten keywords, split in two at random, reach this with themselves
USUALLY_WITHIN = 0.7  # stands in for a keyword with one photo, and is high so that one photo proves little
MOST_TOGETHER = 0.2  # of the rarer one's photos. An owner who often writes both means two things


class Why(StrEnum):
    PLACE = "place"  # one word, with and without a hierarchy
    PLURAL = "plural"
    SPELLING = "spelling"
    MEANING = "meaning"
    PHOTOS = "photos"


class Double(NamedTuple):
    rarer: str
    commoner: str
    why: Why


def doubles(pool: Pool, words: Sequence[str], are_things: Sequence[bool]) -> Iterator[Double]:
    """`words` are the pool's, the commonest first. Two people or trips may well be spelt or look alike."""
    columns = {word: column for column, word in enumerate(pool.words)}
    carried = (pool.tags[:, [columns[word] for word in words]] == 1).astype(np.float32)
    counts, together = carried.sum(axis=0), (carried.T @ carried).toarray()
    sums = carried.multiply(1 / pool.lengths[:, None]).T @ pool.features
    looks, same, meanings = _cosines(sums), _sameness(sums, counts), _meanings(pool, words)
    places, misspelt = {word: place for place, word in enumerate(words)}, _one_letter_apart(words)
    for place, word in enumerate(words):
        is_apart = together[place, :place] <= MOST_TOGETHER * counts[place]
        agrees = np.maximum(looks[place], meanings[place]) >= AGREES
        found = [(places.get(form), Why.SPELLING) for form in sorted(joined_forms(word))]
        if are_things[place]:
            found += [(places.get(form), Why.PLURAL) for form in sorted(singular_and_plural(word))]
            forms = [form for end in OTHER_PLURALS for form in (word + end, word.removesuffix(end))]
            others = [places[form] for form in forms if form in places]
            found += [
                (other, Why.PLURAL) for other in others if min(looks[place, other], meanings[place, other]) >= AGREES
            ]
        slips = (other for other in misspelt[place] if counts[place] <= RARER * counts[other] and agrees[other])
        found += [(other, Why.SPELLING) for other in slips if are_things[place] and looks[place, other] >= AGREES]
        if are_things[place] and place:
            is_free = is_apart & np.array(are_things[:place])
            is_same = is_free & (meanings[place, :place] >= SAME_MEANING) & (same[place, :place] >= SAME_PHOTOS)
            found += [(int((meanings[place, :place] * is_same).argmax()), Why.MEANING)] * bool(is_same.any())
            is_alike = is_free & (looks[place, :place] >= LOOKS_THE_SAME) & (counts[place] >= FEWEST_TO_LOOK_ALIKE)
            found += [(int((looks[place, :place] * is_alike).argmax()), Why.PHOTOS)] * bool(is_alike.any())
        for other, why in [(other, why) for other, why in found if other is not None and other < place][:1]:
            yield Double(word, words[other], why)


def _sameness(sums: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """How alike two keywords' photos are, as a share of how alike each one's own are. A wolf is not quite a fox."""
    products, pairs = sums @ sums.T, counts * (counts - 1)
    within = np.where(pairs > 0, (products.diagonal() - counts) / np.maximum(pairs, 1), USUALLY_WITHIN).clip(0.02)
    scale = np.maximum(counts, 1) * np.sqrt(within)
    return products / np.outer(scale, scale)


def _cosines(vectors: np.ndarray) -> np.ndarray:
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
    return units @ units.T


def _meanings(pool: Pool, words: Sequence[str]) -> np.ndarray:
    meanings = pool.meanings_of(words)
    return np.zeros((len(words), len(words))) if meanings is None else _cosines(meanings)


def _one_letter_apart(words: Sequence[str]) -> list[list[int]]:
    """For each word, those that are the same once each has lost at most a letter. Numbers are never slips."""
    by_form: dict[str, set[int]] = {}
    forms = [
        {word, *(word[:cut] + word[cut + 1 :] for cut in range(1, len(word)))}
        if len(word) >= SHORTEST_MISSPELT - 1 and not any(map(str.isdigit, word))
        else set()
        for word in words
    ]
    for place, its_forms in enumerate(forms):
        for form in its_forms:
            by_form.setdefault(form, set()).add(place)
    return [
        sorted(
            {other for form in its for other in by_form[form] if max(len(words[other]), len(word)) >= SHORTEST_MISSPELT}
        )
        for word, its in zip(words, forms, strict=True)
    ]
