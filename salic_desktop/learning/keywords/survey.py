"""For every keyword at once: the chance that the owner would have written it on each photo."""

from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.keywords.regression import Regression, Scores
from salic_desktop.learning.model.linear import logistic
from salic_desktop.learning.model.view import View
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.scores import sigmoid
from salic_desktop.learning.tagging import policy

FLOOR = 0.08  # a photo with a lower score is no candidate, and is only counted
KNOTS = np.array([0.2, 0.45, 0.75], np.float32)  # where the curve from a score to log odds may bend
MOST_CALIBRATED = 60_000
FEWEST_PHOTOS, MOST_KEYWORDS = 5, 600
CAREFUL = 0.78  # the diligence from which an owner's keywords are a better guide than a few answers
LEARNABLE_FROM, LIFT = 0.15, 1.5  # how well a keyword must be predicted: this, and so many times what chance gives


class Company(IntEnum):
    """Where a photo that lacks a keyword stands. The owner's keywords speak for each kind differently."""

    IN_COMPANY = 0  # it has no keywords, but others of its folder or event have
    ALONE = 1
    KEYWORDED = 2  # it has other keywords


class Candidates(NamedTuple):
    """The photos that may show one keyword's subject."""

    rows: np.ndarray
    scores: np.ndarray  # log odds


class Quality(NamedTuple):
    photos: int  # that carry it
    predicted: float  # the share of as many best-scored keyworded photos that do
    diligence: float  # the share of even the surest that do
    lacking: float  # roughly how many others show it
    learnable: bool


class _Found(NamedTuple):
    rows: np.ndarray
    keywords: np.ndarray
    outside: np.ndarray
    inside: np.ndarray
    company: np.ndarray


def _candidates(rows: np.ndarray, scores: Scores) -> _Found:
    places, keywords = np.nonzero(np.maximum(scores.outside, scores.inside) > FLOOR)
    outside, inside = scores.outside[places, keywords], scores.inside[places, keywords]
    return _Found(rows[places], keywords.astype(np.int16), outside, inside, scores.company[places].astype(np.float32))


class Survey:
    def __init__(self, pool: Pool, each: Callable[[Callable[[int], Any], range], Iterable[Any]] = map) -> None:
        """`each` maps the work over the blocks, in order, and may do so on several cores."""
        counts = np.bincount(pool.tags.indices[pool.tags.data == 1], minlength=len(pool.words))
        words = [word for word in np.argsort(-counts, kind="stable")[:MOST_KEYWORDS] if counts[word] >= FEWEST_PHOTOS]
        self.numbers = {pool.words[word]: number for number, word in enumerate(words)}  # by which it knows them
        self.pool, self.keyworded = pool, pool.keyworded
        carried = (pool.tags[:, words] == 1).astype(np.float32)
        self._carriers = carried.tocsc()
        self._regression = regression = Regression(pool, carried, self.keyworded)
        self._counts = np.diff(self._carriers.indptr)
        self._rarity = np.log((self._counts + 1) / (self.keyworded.sum() + 1)).astype(np.float32)
        self.companies = np.full(pool.size, Company.KEYWORDED, np.int8)
        parts = list(each(self._survey_block, range(len(regression.blocks))))
        self.companies[self.keyworded] = Company.KEYWORDED
        found = _Found(*map(np.concatenate, zip(*parts, strict=True)))

        tests = np.flatnonzero(self.keyworded[found.rows])
        tested = _Found(*(column[tests] for column in found))
        values = carried[tested.rows, tested.keywords] > 0 if len(tests) else np.zeros(0, bool)
        # How well a keyword's own photos are recognised says how far its other scores can be believed.
        recognised = np.bincount(tested.keywords, tested.inside.clip(0, 1) * values, len(words))
        self._clarity = ((recognised + 2) / (self._counts + 5)).astype(np.float32)
        is_kept, weights = _thinned(tested)
        tested, values = _Found(*(column[is_kept] for column in tested)), values[is_kept]
        as_if_alone = tested._replace(inside=tested.outside, company=0 * values)
        self._in_company = _calibration(self._terms(tested), values, weights)
        self._alone = _calibration(self._terms(as_if_alone), values, weights)
        order = np.argsort(found.keywords, kind="stable")
        self._found = Candidates(found.rows[order], self._log_odds(found)[order])
        self._starts = np.searchsorted(found.keywords[order], np.arange(len(words) + 1))

    def _survey_block(self, number: int) -> _Found:
        rows, scores = self._regression.blocks[number], self._regression.scores(number)
        self.companies[rows] = np.where(scores.company > 0, Company.IN_COMPANY, Company.ALONE)
        return _candidates(rows, scores)

    def _terms(self, found: _Found) -> list[np.ndarray]:
        inside, few = found.inside.clip(0, 1.1), 3 / (3 + found.company)
        bends = [np.maximum(inside - knot, 0) for knot in KNOTS]
        rarity, clarity = self._rarity[found.keywords], self._clarity[found.keywords] - 0.5
        others = [found.outside.clip(0, 1), rarity, few, few * inside, clarity, clarity * inside]
        return [np.ones_like(inside), inside, *bends, *others]

    def _log_odds(self, found: _Found) -> np.ndarray:
        terms = self._terms(found)
        in_company, alone = (
            sum(np.float32(slope) * term for slope, term in zip(slopes, terms, strict=True))
            for slopes in (self._in_company, self._alone)
        )
        return np.where(found.company > 0, in_company, alone)

    def carriers(self, keyword: int) -> np.ndarray:
        """The rows that have it."""
        return self._carriers.indices[self._carriers.indptr[keyword] : self._carriers.indptr[keyword + 1]]

    def carries(self, keyword: int) -> np.ndarray:
        mask = np.zeros(self.pool.size, bool)
        mask[self.carriers(keyword)] = True
        return mask

    def candidates(self, keyword: int, answers: Labels | None = None) -> Candidates:
        """An answer teaches the photos of its block, but leaves its own score as it would be without it."""
        found = Candidates(*(column[self._starts[keyword] : self._starts[keyword + 1]] for column in self._found))
        if not answers:
            return found
        said, block_of = np.full(self.pool.size, np.nan, np.float32), self._regression.block_of
        said[answers.rows] = answers.values
        blocks = np.unique(block_of[answers.rows])
        is_kept = ~np.isin(block_of[found.rows], blocks)
        parts = [Candidates(found.rows[is_kept], found.scores[is_kept])]
        for block in blocks:
            rows, scores = self._rescored(block, keyword, said)
            if (said[self._regression.blocks[block]] == 0).any():
                # A first answer also moves a block to another calibration, by which a no must not raise anything.
                most = np.full(self.pool.size, -np.inf, np.float32)
                has_yes = (said[self._regression.blocks[block]] == 1).any()
                by_yeses = self._rescored(block, keyword, np.where(said == 1, said, np.nan)) if has_yes else found
                most[by_yeses.rows] = by_yeses.scores
                is_candidate = np.isfinite(most[rows])
                rows, scores = rows[is_candidate], np.minimum(scores, most[rows])[is_candidate]
            parts.append(Candidates(rows, scores))
        return Candidates(*map(np.concatenate, zip(*parts, strict=True)))

    def _rescored(self, block: int, keyword: int, said: np.ndarray) -> Candidates:
        rows = self._regression.blocks[block]
        again = _candidates(rows, self._regression.scores(block, slice(keyword, keyword + 1), said[rows]))
        return Candidates(again.rows, self._log_odds(again._replace(keywords=again.keywords + keyword)))

    def overlooked(self, keyword: int) -> float:
        """How many photos with no keywords would have it although they are no candidates."""
        rows = self.candidates(keyword).rows
        tested = int(self.keyworded[rows].sum())
        missed = self._counts[keyword] - self.carries(keyword)[rows].sum()
        others = int(self.keyworded.sum()) - tested
        return float(missed / max(others, 1) * (self.pool.size - len(rows) - others))

    @cached_property
    def qualities(self) -> list[Quality]:
        return [self._quality(keyword) for keyword in self.numbers.values()]

    def fitting_meaning(self, keyword: int) -> np.ndarray | None:
        """The word's direction among the pictures, if the photos that have it bear that out."""
        pool = self.pool
        if not pool.regions or (meanings := pool.meanings_of([list(self.numbers)[keyword]])) is None:
            return None
        meaning = meanings[0]
        fit = pool.features[self.carriers(keyword)[: policy.MOST_OWNED]] @ View(pool).standardised(meaning)
        return meaning if fit.mean() >= policy.WORD_FITS else None

    def is_predictable(self, keyword: int) -> bool:
        """A casual owner seldom writes “people”, which the word itself finds all the same."""
        return self.qualities[keyword].learnable or self.fitting_meaning(keyword) is not None

    def is_careful_with(self, keyword: int) -> bool:
        """With this keyword, or with their keywords as a whole."""
        return max(self.qualities[keyword].diligence, self._diligence) >= CAREFUL

    @cached_property
    def _diligence(self) -> float:
        learnable = [quality for quality in self.qualities if quality.learnable]
        return sum(one.diligence * one.photos for one in learnable) / max(sum(one.photos for one in learnable), 1)

    def _quality(self, keyword: int) -> Quality:
        rows, scores = self.candidates(keyword)
        count, is_test, has_it = int(self._counts[keyword]), self.keyworded[rows], self.carries(keyword)[rows]
        best = has_it[is_test][np.argsort(-scores[is_test], kind="stable")]
        predicted, share = float(best[:count].sum() / max(count, 1)), count / max(int(self.keyworded.sum()), 1)
        # Even the surest photos carry it only as often as the owner bothers to write it.
        surest = max(count // 3, FEWEST_PHOTOS)
        diligence = (best[:surest].sum() + 2) / (surest + 2)
        written = sigmoid(scores[~has_it])
        shows = np.minimum(written / diligence, 1)
        unwritten = shows * (1 - diligence) / np.maximum(1 - shows * diligence, 1e-6)
        lacking = float(np.where(is_test[~has_it], unwritten, shows).sum())
        is_clear = predicted >= min(LEARNABLE_FROM + LIFT * share, (1 + share) / 2) and best[:count].sum() >= 3
        return Quality(count, predicted, float(diligence), lacking, bool(is_clear and share < 1))


def _thinned(tested: _Found) -> tuple[np.ndarray, np.ndarray]:
    """Which to calibrate on, and for how many each then stands.

    Low scores go first. Each has its own fixed draw, so that new photos do not move the scores of the old.
    """
    interest = np.maximum(tested.outside, tested.inside).clip(FLOOR, 0.6) ** 2
    chances = np.minimum(interest * MOST_CALIBRATED / max(interest.sum(), 1e-9), 1)
    is_kept = (tested.rows * np.sqrt(2) + tested.keywords * np.sqrt(3)) % 1 < chances
    return is_kept, 1 / chances[is_kept]


def _calibration(terms: list[np.ndarray], values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """With few photos to go by, it stays near a line on which a score of 0.6 is a toss-up."""
    expected = np.pad([-3.6, 6.0], (0, len(terms) - 2))
    return logistic(np.column_stack(terms), values, weights, expected, np.full(len(terms), 3.0))
