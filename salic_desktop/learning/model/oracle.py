"""The tag oracle: how likely a photo on the classifier's boundary is to show the concept, from its tags alone."""

from dataclasses import dataclass

import numpy as np

from salic_desktop.learning.evidence import Topic
from salic_desktop.learning.model.context import diligence
from salic_desktop.learning.model.fitting import Fit
from salic_desktop.learning.model.linear import logistic
from salic_desktop.learning.model.picture_model import VAGUE
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.scores import sigmoid
from salic_desktop.learning.tuning import Tuning


@dataclass(frozen=True)
class Oracle:
    p_positive: np.ndarray  # 0.5 for a photo with no tags
    word_pulls: np.ndarray  # roughly each word's effect on the log odds


def teach_oracle(pool: Pool, topic: Topic, fit: Fit, tuning: Tuning) -> Oracle:
    """Its log odds are a sum: for the concept's word or the lack of it, and for what the other words go with.

    The library gives what to expect of each, and the person's answers near the boundary correct that.
    """
    tagged = pool.tagged
    if tagged.sum() < 2:
        return Oracle(np.full(pool.size, 0.5), np.zeros(len(pool.words)))
    verdicts = sigmoid(fit.picture_scores)
    word_scores = _word_scores(pool, verdicts)
    bag = pool.bag @ word_scores
    # Suggestions lie near the boundary, so that is where the scores are centred and scaled.
    nearness = (verdicts * (1 - verdicts) + 1e-9) * tagged
    bag -= np.average(bag, weights=nearness)
    deviation = max(float(np.sqrt(np.average(bag**2, weights=nearness))), 1e-6)
    against = pool.strongest(topic.against) if topic.against.any() else 0
    word = fit.tag_trust * fit.matches - against
    features = np.column_stack([word, np.tanh(bag / deviation / 3) * 3, np.ones(pool.size, np.float32)])

    lacking = np.log1p(-diligence(verdicts, fit.tag_trust * fit.matches, tagged))
    expected = np.array([tuning.word_odds - lacking, tuning.bag_odds, lacking])
    answers, scores = fit.held_out
    answers = answers[(answers.rounds > 0) & tagged[answers.rows] & (np.abs(scores) < VAGUE)]
    doubt = np.array([tuning.word_odds / 2, tuning.bag_odds, VAGUE / 2])
    slopes = logistic(features[answers.rows], answers.values, np.ones(len(answers)), expected, doubt)
    pulls = slopes[0] * (fit.tag_trust * topic.relevance(tuning.synonym_floor) - topic.against)
    return Oracle(np.where(tagged, sigmoid(features @ slopes), 0.5), pulls + slopes[1] * word_scores / deviation / 2)


def _word_scores(pool: Pool, verdicts: np.ndarray) -> np.ndarray:
    """How far the mean verdict on each word's photos lies from that on all tagged ones. A rare word's counts little."""
    surprise = (verdicts - verdicts[pool.tagged].mean()) @ pool.tags
    counts = pool.word_counts
    return (surprise * (counts > 1) / (counts + 3)).astype(np.float32)
