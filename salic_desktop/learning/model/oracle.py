"""The oracle: what a photo's company says about it, with no sight of the photo itself.

Its company is its own words, the keywords and answers of its folder, event and place, and its other concepts' yeses.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.model import context
from salic_desktop.learning.model.linear import logistic
from salic_desktop.learning.model.picture_model import VAGUE
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.scores import sigmoid
from salic_desktop.learning.tuning import Tuning

PSEUDO_PHOTOS = 3  # ordinary ones that each word's photos are averaged with, so that a rare word says little
MOST_DEVIATIONS = 3  # that the other words can count for


class Naming(NamedTuple):
    """How the library's words name a concept, as far as they are trusted."""

    matches: np.ndarray  # for each photo, from 0 to 1
    against: np.ndarray | float = 0  # the same, for the words that count against it
    words: np.ndarray | float = 0  # for each word, from −1 to 1


@dataclass(frozen=True)
class Oracle:
    log_odds: np.ndarray  # for a photo on the classifier's boundary; 0 where it has nothing to say
    word_pulls: np.ndarray  # roughly each word's effect on them

    @property
    def p_positive(self) -> np.ndarray:
        return sigmoid(self.log_odds)


def teach_oracle(
    pool: Pool,
    naming: Naming,
    verdicts: np.ndarray,
    answers: Labels,
    near_boundary: Labels,
    tuning: Tuning,
    other_yeses: sparse.csr_array | None = None,
) -> Oracle:
    """Its log odds are a sum: for the concept's word or the lack of it, for the other words, and for the group.

    The classifier's `verdicts` on the other photos give what to expect of each, and answers correct that.
    """
    tagged = pool.tagged & (pool.tagged.sum() > 1)
    bag, word_scores = _bag_scores(pool.bag, pool.tags, verdicts)
    has_words = tagged
    if other_yeses is not None and other_yeses.nnz:
        bag = bag + _bag_scores(other_yeses, other_yeses, verdicts, is_whole_library=True)[0]
        has_words = tagged | (np.diff(other_yeses.indptr) > 0)
    # Suggestions lie near the boundary, so that is where the scores are centred and scaled.
    nearness = verdicts * (1 - verdicts) * has_words + 1e-12
    bag = (bag - np.average(bag, weights=nearness)) * has_words
    deviation = max(float(np.sqrt(np.average(bag**2, weights=nearness))), 1e-6)
    bag = np.tanh(bag / deviation / MOST_DEVIATIONS) * MOST_DEVIATIONS
    word = (naming.matches - naming.against) * tagged
    features = np.column_stack([word, bag, group_scores(pool, naming.matches, answers, tuning), tagged])

    lacking = np.log1p(-context.diligence(verdicts, naming.matches, tagged))
    expected = np.array([tuning.word_odds - lacking, tuning.bag_odds, tuning.group_weight, lacking])
    doubt = np.array([tuning.word_odds / 2, tuning.bag_odds, tuning.group_weight / 2, VAGUE / 2])
    slopes = logistic(features[near_boundary.rows], near_boundary.values, np.ones(len(near_boundary)), expected, doubt)
    return Oracle(features @ slopes, slopes[0] * naming.words + slopes[1] * word_scores / deviation / 2)


def _bag_scores(
    bag: sparse.csr_array, words: sparse.csr_array, verdicts: np.ndarray, is_whole_library: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """For each photo, and for each word: how far the mean verdict on a word's other photos lies from the usual one."""
    compared = verdicts if is_whole_library else verdicts[np.diff(words.indptr) > 0]
    surprise = verdicts - compared.sum() / max(len(compared), 1)
    counts = np.bincount(words.indices, words.data, words.shape[1])
    weights = ((counts > 1) / (counts + PSEUDO_PHOTOS)).astype(np.float32)
    word_scores = (surprise @ words) * weights
    own_part = surprise * (bag.multiply(words) @ weights)
    return bag @ word_scores - own_part, word_scores


def group_scores(pool: Pool, matches: np.ndarray, answers: Labels, tuning: Tuning) -> np.ndarray:
    """From the photos that have keywords or answers. The others' pictures say nothing here."""
    known, is_known = matches.astype(np.float32), pool.tagged.copy()
    known[answers.rows], is_known[answers.rows] = answers.values, True
    if not pool.groupings or not known.any():
        return np.zeros(pool.size, np.float32)
    return context.from_groups(pool, known, pool.burst_shares(tuning.near_duplicate) * is_known)
