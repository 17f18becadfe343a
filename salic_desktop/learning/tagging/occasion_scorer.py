"""Occasions as a scorer. One is tagged unseen only if a photo of its own has the keyword, or has been answered yes."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.keywords.kinds import Kind
from salic_desktop.learning.occasions.cues import chances_by_cues
from salic_desktop.learning.occasions.occasions import Occasions
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.scores import log_odds, logit, sigmoid
from salic_desktop.learning.tagging import policy
from salic_desktop.learning.tagging.scorers import Questions, Sample, Scorer, Subject
from salic_desktop.learning.tagging.vouching import yeses_needed


class OccasionScorer(Scorer):
    kind, prior = Kind.OCCASION, policy.OCCASION_PRIOR

    def __init__(self, pool: Pool, labels: Labels, occasions: Occasions, carries: np.ndarray) -> None:
        self.pool, self.labels, self._occasions, self._carries = pool, labels, occasions, carries

    @property
    def carries(self) -> np.ndarray:
        return self._carries

    @cached_property
    def held_out(self) -> Labels:
        return self.labels.answered[self.labels.answered.proposed]

    def _count(self, answers: Labels, value: bool) -> np.ndarray:
        return np.bincount(self._occasions.of[answers.rows[answers.values == value]], minlength=len(self._sizes))

    @property
    def _sizes(self) -> np.ndarray:
        return self._occasions.sizes

    @cached_property
    def _named(self) -> np.ndarray:
        """How many of each occasion's photos have the keyword. An example picked by hand counts as one."""
        answers, named = self.labels.answered, self._carries.copy()
        named[answers.rows] &= answers.values
        named[answers.rows[answers.values & ~answers.proposed]] = True
        return self._occasions.count(named)

    @cached_property
    def _by_keywords(self) -> np.ndarray:
        """Log odds. A photo that lacks it among other keywords counts as far as the owner usually writes it."""
        lacking, named = self._occasions.count(self.pool.keyworded & ~self._carries), self._named
        diligence = (named.sum() + 1) / (named.sum() + lacking[named > 0].sum() + 2)
        against = np.log1p(-min(diligence, policy.USUAL_AGREEMENT)) * lacking
        return np.clip(policy.KEYWORD_FOR_OCCASION * named + against, *policy.KEYWORDS_FOR_OCCASION)

    @cached_property
    def _by_answers(self) -> np.ndarray:
        """A card's answer speaks for its occasion. A no picked by hand is an exception, unless most are."""
        answers = self.labels.answered
        struck = self._count(answers[~answers.proposed], False)
        noes = self._count(self.held_out, False) + (2 * struck > self._sizes) + ((struck > 0) & (self._named == 0)) / 2
        return policy.ANSWER_ODDS * (self._count(self.held_out, True) - noes)

    @cached_property
    def _odds(self) -> np.ndarray:
        """That each occasion is the keyword's."""
        own = self._by_keywords + self._by_answers
        verdicts = np.where(own != 0, own > 0, np.nan)
        cued = log_odds(chances_by_cues(self._occasions, self.pool, verdicts))
        # The owner's keyword is news only of the occasion that it is on, so there no cue is needed.
        return own + np.where(own > 0, np.maximum(cued, logit(policy.LEAST_WITH_KEYWORD)), cued)

    @cached_property
    def scores(self) -> np.ndarray:
        odds, answers = self._odds[self._occasions.of], self.held_out
        odds[answers.rows] -= policy.ANSWER_ODDS * np.where(answers.values, 1, -1)
        return log_odds(sigmoid(odds) * policy.IN_ITS_OCCASION).astype(np.float32)

    @cached_property
    def _looks_needed(self) -> int:
        """Until answers show that the keyword goes for whole occasions, as “favourite” does not."""
        yeses, noes = (self._count(self.held_out, value) for value in (True, False))
        is_named = self._by_keywords > policy.KEYWORD_FOR_OCCASION
        occasions = int((self._odds > 0).sum())
        needed = yeses_needed(min(policy.YESES_FOR_OCCASIONS, max(occasions, 1)), int(noes[is_named].sum()))
        return max(int(needed - yeses[self._odds > 0].sum()), 0)

    @cached_property
    def _is_settled(self) -> np.ndarray:
        return self._odds >= logit(policy.SETTLED_OCCASION)

    def must_wait(self, likely: np.ndarray, sample: Sample) -> np.ndarray:
        return ~self._is_settled[self._occasions.of[likely]] | (self._looks_needed > 0)

    def questions(
        self, is_open: np.ndarray, is_proposed: np.ndarray, probabilities: Callable[[], np.ndarray]
    ) -> Questions:
        left, likelihood = self._occasions.count(is_open & ~is_proposed), sigmoid(self._odds)
        looks = np.where(self._odds + policy.ANSWER_ODDS >= logit(policy.SETTLED_OCCASION), 1, 1 + likelihood)
        worth = np.where(self._is_settled, 0, likelihood * left / looks)
        asked = np.flatnonzero((worth >= policy.PRETESTED_LEAST_CHANCE) & (likelihood >= policy.LEAST_OCCASION))
        unlikely = asked[likelihood[asked] < 0.5]  # a few answers test the cue behind all of them
        asked = np.setdiff1d(asked, unlikely[np.argsort(-worth[unlikely], kind="stable")][policy.MOST_UNLIKELY :])
        settled = np.flatnonzero(self._is_settled & (left > 0))
        answered = self._count(self.held_out, True)
        sampled = settled[np.lexsort((-left[settled], answered[settled]))]
        if self._looks_needed:
            sampled = sampled[: max(self._looks_needed - int((likelihood[asked] > 0.5).sum()), 1)]
            worth[sampled] = left[settled].sum() / self._looks_needed
        else:  # the promise still holds them back
            worth[sampled] = 1
        chosen = np.append(sampled, asked)
        chosen = chosen[np.argsort(-worth[chosen], kind="stable")[: policy.FULL_PAGE]]
        rows = np.array([self._representative(one, is_open & ~is_proposed) for one in chosen.tolist()], int)
        return Questions(rows, worth[chosen], self._is_settled[chosen])

    def _representative(self, occasion: int, is_open: np.ndarray) -> int:
        """Where it has the keyword, the photo least like those that do: if that belongs, the others should."""
        rows = self._occasions.rows(occasion)
        open_rows, named = rows[is_open[rows]], rows[self._carries[rows]]
        if not len(named):
            return int(open_rows[len(open_rows) // 2])
        return int(open_rows[(self.pool.unit_rows(open_rows) @ self.pool.unit_rows(named).mean(axis=0)).argmin()])

    def subjects(self, rows: np.ndarray) -> list[Subject]:
        return [Subject(rows=self._occasions.rows(occasion)) for occasion in self._occasions.of[rows]]
