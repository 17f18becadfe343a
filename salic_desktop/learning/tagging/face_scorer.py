"""A person's faces as a scorer. No face is tagged unseen until answers have said that it is the one meant."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from salic_desktop.learning.evidence import NO_ROWS, Labels
from salic_desktop.learning.keywords.kinds import Kind
from salic_desktop.learning.people.faces import Appearance
from salic_desktop.learning.people.identity import Candidate, Identity
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.scores import log_odds, sigmoid
from salic_desktop.learning.tagging import policy
from salic_desktop.learning.tagging.scorers import NO_CHANCE, Questions, Sample, Scorer, Subject


class _Matches(NamedTuple):
    """For each photo that has a face at all like the person's: the likeliest."""

    faces: np.ndarray
    rows: np.ndarray
    odds: np.ndarray  # that it belongs to its candidate
    candidates: np.ndarray


class FaceScorer(Scorer):
    kind, prior = Kind.PERSON, policy.FACE_PRIOR

    def __init__(self, pool: Pool, labels: Labels, identity: Identity, others: Sequence[Appearance]) -> None:
        """`others` are those of the library's other people."""
        self.pool, self.labels, self._identity, self._faces = pool, labels, identity, identity.faces
        self._others = others

    @cached_property
    def _candidates(self) -> list[Candidate]:
        """A face that is known to be another's is asked about only if the keywords point to nobody else."""
        return [
            one
            for place, one in enumerate(self._identity.candidates)
            if not place or one.is_confirmed or not any(map(one.appearance.is_same_as, self._others))
        ]

    @property
    def carries(self) -> np.ndarray:
        return self._identity.carries

    @property
    def held_out(self) -> Labels:
        """An answer on a face that is not confirmed says whose it is, and not how far a likeness reaches."""
        picked = self.labels.answered[self.labels.answered.proposed]
        return picked[(self.scores[picked.rows] > NO_CHANCE) & ~self._waits[picked.rows]]

    def _likeness(self, appearances: Sequence[Appearance], faces: np.ndarray) -> np.ndarray:
        """Appearances × faces. No face is helped by being part of the mean."""
        cosines = np.array([one.centre for one in appearances]) @ self._faces.vectors[faces].T
        for its_cosines, one in zip(cosines, appearances, strict=True):
            _, places, own = np.intersect1d(faces, one.faces, assume_unique=True, return_indices=True)
            its_cosines[places] = one.likeness[own] if len(one.faces) > 1 else its_cosines[places]
        return cosines

    @cached_property
    def _matches(self) -> _Matches:
        faces, candidates = self._faces, self._candidates
        if not candidates:
            return _Matches(NO_ROWS, NO_ROWS, np.zeros(0), NO_ROWS)
        appearances = [one.appearance for one in candidates]
        nearest = (np.array([one.centre for one in appearances]) @ faces.vectors.T).max(axis=0)
        near = faces.within(faces.rows[nearest >= policy.UNLIKE_FACE])
        likeness = self._likeness(appearances, near)
        bar = np.maximum(policy.EVEN_FACE, np.maximum(self._as_others(near), self._as_refused(near, nearest)))
        odds = np.minimum(policy.FACE_SLOPE * (likeness.max(axis=0) - bar), policy.SUREST_FACE)
        owners = likeness.argmax(axis=0)
        best = faces.best_of_each_photo(near, sigmoid(odds) * self._chances[owners])
        return _Matches(near[best], faces.rows[near[best]], odds[best], owners[best])

    @cached_property
    def _chances(self) -> np.ndarray:
        """That each candidate is the person."""
        return np.array([_chance(one) for one in self._candidates])

    def _as_others(self, near: np.ndarray) -> np.ndarray:
        """One face is one person. A face that answers have given two names is one person with two keywords."""
        others = [one for one in self._others if not any(map(one.is_same_as, self._identity.confirmed))]
        others += self._identity.look_alikes
        claims = np.zeros(len(near))
        for cosines in self._likeness(others, near) if others else ():
            best = self._faces.best_of_each_photo(near, cosines)
            claims[best] = np.maximum(claims[best], cosines[best] + policy.LEAD_OVER_OTHERS)
        return claims

    def _as_refused(self, near: np.ndarray, nearest: np.ndarray) -> np.ndarray:
        """The likeness of each to the look-alikes that were answered no, such as a sister's."""
        answers, faces = self._identity.answers, self._faces
        refused = faces.within(answers.rows[~answers.values])
        refused = refused[nearest[refused] >= policy.UNLIKE_FACE]
        cosines = faces.vectors[refused] @ faces.vectors[near].T
        cosines[faces.rows[refused, None] == faces.rows[near]] = 0
        return cosines.max(axis=0, initial=0)

    @cached_property
    def scores(self) -> np.ndarray:
        scores, matches = np.full(self.pool.size, NO_CHANCE, np.float32), self._matches
        if len(matches.rows):
            scores[matches.rows] = log_odds(sigmoid(matches.odds) * self._chances[matches.candidates])
        return scores

    @cached_property
    def _waits(self) -> np.ndarray:
        waits, matches = np.zeros(self.pool.size, bool), self._matches
        is_open = np.array([not one.is_confirmed for one in self._candidates], bool)
        waits[matches.rows] = is_open[matches.candidates]
        return waits

    def must_wait(self, likely: np.ndarray, sample: Sample) -> np.ndarray:
        return self._waits[likely]

    @property
    def overlooked(self) -> float:
        """As many as the owner's own photos suggest have no face to go by."""
        missed = (self.scores[self.carries] < 0).sum() + 0.5
        found = (self.scores[~self.carries] > 0).sum()
        return float(missed / (self.carries.sum() + 1 - missed) * found)

    def questions(
        self, is_open: np.ndarray, is_proposed: np.ndarray, probabilities: Callable[[], np.ndarray]
    ) -> Questions:
        matches, asked, chances = self._matches, Questions.of(NO_ROWS, 0), probabilities()
        for number, candidate in enumerate(self._candidates):
            its_own = (matches.candidates == number) & is_open[matches.rows]
            if not candidate.is_confirmed:
                asked += self._which_face(candidate, its_own & (matches.odds > 0))
        doubtful = np.flatnonzero(is_open & ~is_proposed & (chances >= policy.PRETESTED_LEAST_CHANCE))
        doubtful = doubtful[~self._waits[doubtful]]
        return asked + Questions.of(doubtful, chances[doubtful])

    def _which_face(self, candidate: Candidate, is_wanted: np.ndarray) -> Questions:
        """From a typical face down to a faint one, so that the answers also test how far the likeness reaches."""
        matches, telling = self._matches, candidate.appearance.rows[candidate.is_telling]
        places = np.flatnonzero(is_wanted & np.isin(matches.rows, telling))
        places = places if len(places) else np.flatnonzero(is_wanted)
        likeness = self._faces.vectors[matches.faces[places]] @ candidate.appearance.centre
        rows, chance = matches.rows[places[np.argsort(-likeness, kind="stable")]], _chance(candidate)
        missing = int(np.ceil(candidate.needed - candidate.yeses))
        count = min(missing if chance > policy.OTHER_AGE else 1, len(rows))
        spread = np.linspace(*policy.FACES_ASKED, count) * (len(rows) - 1) if len(rows) > 2 * count else range(count)
        chosen = rows[np.unique(np.round(spread).astype(int))]
        return Questions.of(chosen, chance * max(is_wanted.sum() / (1 + chance * (missing - 1)), 1), is_sample=True)

    def subjects(self, rows: np.ndarray) -> list[Subject]:
        faces = dict(zip(self._matches.rows.tolist(), self._matches.faces.tolist(), strict=True))
        return [Subject(self._faces.portrait(faces[row])) if row in faces else Subject() for row in rows.tolist()]


def _chance(candidate: Candidate) -> float:
    if candidate.is_confirmed:
        return 1
    lead = np.clip(candidate.yeses - candidate.noes, -1, 1)
    return min(float(sigmoid(log_odds(candidate.chance) + policy.ANSWER_ODDS * lead)), policy.UNCONFIRMED_FACE)
