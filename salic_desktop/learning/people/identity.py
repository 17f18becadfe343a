"""Which faces a name means. A keyword says who is in a photo but not where, so only answers can settle it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from salic_desktop.learning.evidence import NO_LABELS, NO_ROWS, Labels
from salic_desktop.learning.people.faces import Appearance, Faces
from salic_desktop.learning.tagging import policy
from salic_desktop.learning.tagging.vouching import yeses_needed

MOST_EXAMPLES, MOST_SEEDS = 300, 24  # these bound the work


@dataclass(frozen=True, eq=False)
class Candidate:
    """An appearance that may be the person's."""

    appearance: Appearance
    chance: float  # before any answer on it
    is_telling: np.ndarray  # for each of its photos: would a yes there mean this face, and no other?
    yeses: float
    noes: int
    needed: float  # yeses

    @property
    def is_confirmed(self) -> bool:
        return self.yeses >= self.needed

    @property
    def is_refused(self) -> bool:
        """One no may be a slip, if the keywords speak for the face."""
        return self.noes - self.yeses >= 1 + (self.chance > 0.5)


@dataclass(frozen=True, eq=False)
class Identity:
    faces: Faces
    carries: np.ndarray  # for each photo: has it the name?
    keyworded: np.ndarray  # the same, for any keyword
    days: np.ndarray
    answers: Labels = NO_LABELS
    marked: np.ndarray = field(default_factory=lambda: NO_ROWS)  # the faces that a region or a drawn box gives the name

    @cached_property
    def shows(self) -> np.ndarray:
        """For each photo: has the owner said that the person is in it?"""
        shows = self.carries.copy()
        shows[self.answers.rows] = self.answers.values
        return shows

    @cached_property
    def _is_judged(self) -> np.ndarray:
        judged = self.keyworded | self.carries
        judged[self.answers.rows] = True
        return judged

    def agreement(self, appearance: Appearance) -> float:
        """The share that has the name, of its photos that have any keyword or answer."""
        return float((self.shows[appearance.rows].sum() + 0.5) / (self._is_judged[appearance.rows].sum() + 1.5))

    @cached_property
    def _on_named_photos(self) -> list[Appearance]:
        rows = np.flatnonzero(self.shows)
        rows = np.union1d(rows[:: 1 + len(rows) // MOST_EXAMPLES], self.answers.rows[self.answers.values])
        return self.faces.appearances(self.faces.vectors[self.faces.leaders(self._possible(rows), MOST_SEEDS)])

    def _possible(self, rows: np.ndarray) -> np.ndarray:
        """Where one face of a photo is marked with the name, the others are not the person."""
        faces = self.faces.within(rows)
        return faces[np.isin(faces, self.marked) | ~np.isin(self.faces.rows[faces], self.faces.rows[self.marked])]

    @cached_property
    def explaining(self) -> list[Candidate]:
        """As few appearances as account for the named photos. The partner's is left with none to account for."""
        unexplained, left, chosen = self.shows.copy(), list(self._on_named_photos), list[Candidate]()
        while left:
            merits = [unexplained[one.rows].sum() * self.agreement(one) for one in left]
            if not max(merits):
                break
            appearance = left.pop(int(np.argmax(merits)))
            best = max((one.chance for one in chosen), default=0)
            chance = self.agreement(appearance)
            candidate = self._candidate(appearance, chance, left, chosen)
            # A name on the wrong photo points at someone whose other photos all lack it.
            is_stray = chance < policy.STRAY_NAME * best and not candidate.yeses
            if not (candidate.is_refused or is_stray or self._is_companion(appearance, chosen)):
                chosen.append(candidate)
                unexplained[appearance.rows] = False
        return chosen

    def _is_companion(self, appearance: Appearance, chosen: list[Candidate]) -> bool:
        """Nobody is twice in a photo. The partner is also on the named photos where the person's own face is hidden."""
        if np.isin(appearance.faces, self.marked).any():
            return False
        others = np.concatenate([NO_ROWS, *(one.appearance.faces for one in chosen)])
        together = np.isin(appearance.rows, self.faces.rows[np.setdiff1d(others, appearance.faces)])
        return bool(together.sum() >= max(2, policy.OFTEN_TOGETHER * len(together)))

    def _candidate(
        self, appearance: Appearance, chance: float, others: list[Appearance], earlier: list[Candidate]
    ) -> Candidate:
        rows, named = appearance.rows, appearance.rows[self.carries[appearance.rows]]
        rivals = [one for one in others if self.carries[one.rows].sum() * 2 >= max(len(named), 1)]
        company = np.concatenate([NO_ROWS, *(one.rows for one in [*rivals, *(one.appearance for one in earlier)])])
        is_marked = np.isin(appearance.faces, self.marked)
        is_telling = is_marked | ~np.isin(rows, company)
        if not is_telling.any():  # they are never apart, so either face finds the same photos
            is_telling = ~np.isin(rows, np.concatenate([NO_ROWS, *(one.appearance.rows for one in earlier)]))
        said_yes, said_no = (np.isin(rows, self.answers.rows[self.answers.values == side]) for side in (True, False))
        noes = int((said_no & (appearance.likeness >= policy.CLOSE_FACE)).sum())
        # The owner's regions say which face is meant. Only answers say how far its likeness reaches.
        yeses = (said_yes & is_telling).sum() + min((is_marked & ~said_yes).sum(), 1)
        lacking = (self.keyworded[rows] & ~self.shows[rows]).sum()
        is_doubtful = lacking >= policy.FEWEST_OMISSIONS and chance < policy.USUAL_AGREEMENT
        is_doubtful |= len(rows) > 1 and appearance.is_loose
        needed = yeses_needed(policy.YESES_FOR_A_FACE * (1 + is_doubtful), noes)
        return Candidate(appearance, chance, is_telling, float(yeses), noes, needed)

    @cached_property
    def _with_linked(self) -> list[Candidate]:
        """Those, and what the person may have looked like before and after."""
        chosen = list(self.explaining)
        known = [one.appearance for one in chosen if one.is_confirmed]
        kindred = [
            one for one in self._on_named_photos if any(one.centre @ it.centre >= policy.KINDRED for it in known)
        ]
        linked = [(one, policy.NEXT_AGE) for one in (*kindred, *self._next_ages(known))]
        linked += [(one, policy.OTHER_AGE) for one in self._other_ages(known)]
        for appearance, chance in linked:
            is_known = any(appearance.is_same_as(one.appearance) for one in chosen)
            if not is_known and not self._is_companion(appearance, [one for one in chosen if one.is_confirmed]):
                chosen.append(self._candidate(appearance, chance, [], chosen))
        return chosen

    @cached_property
    def candidates(self) -> list[Candidate]:
        return [one for one in self._with_linked if not one.is_refused]

    @cached_property
    def look_alikes(self) -> list[Appearance]:
        """Those that were considered, and are taken for someone else's."""
        considered = [*self._on_named_photos, *(one.appearance for one in self._with_linked if one.is_refused)]
        return [one for one in considered if not any(one.is_same_as(it.appearance) for it in self.candidates)]

    def _next_ages(self, known: list[Appearance]) -> list[Appearance]:
        """A child's earliest and latest known faces lead on to those that are unlike the mean of all."""
        seeds = []
        for appearance in known:
            dated = appearance.faces[~np.isnan(self.days[appearance.rows])]
            in_order = dated[np.argsort(self.days[self.faces.rows[dated]], kind="stable")]
            if len(in_order) > policy.FACES_OF_AN_AGE:
                ends = in_order[: policy.FACES_OF_AN_AGE], in_order[-policy.FACES_OF_AN_AGE :]
                seeds += [self.faces.vectors[end].sum(axis=0) for end in ends]
        return self.faces.appearances(np.array([seed / np.linalg.norm(seed) for seed in seeds]))

    def _other_ages(self, known: list[Appearance]) -> list[Appearance]:
        """A face with no keywords to say who it is, whose photos all come before the person's or after them."""
        days = self.days[np.concatenate([NO_ROWS, *(one.rows for one in known)])]
        if not np.isfinite(days).any():
            return []
        first, last = np.nanquantile(days, [0.05, 0.95])

        def is_apart(other: Appearance) -> bool:
            its_days = self.days[other.rows][np.isfinite(self.days[other.rows])]
            return len(its_days) > 0 and max((its_days < first).mean(), (its_days > last).mean()) >= 0.9

        unknown = (one for one in self.faces.recurring if self.agreement(one) >= policy.OTHER_AGE)
        return list(filter(is_apart, unknown))[: policy.MOST_OTHER_AGES]

    @property
    def confirmed(self) -> list[Appearance]:
        return [one.appearance for one in self.candidates if one.is_confirmed]
