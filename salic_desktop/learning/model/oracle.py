"""The default tag oracle: taught by the pictures, calibrated by the person's answers. It reads tags alone."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from salic_desktop.learning.evidence import Labels, Source
from salic_desktop.learning.model.linear import logistic
from salic_desktop.learning.model.picture_model import Fit
from salic_desktop.learning.model.tag_prior import ramp
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.scores import platt, sigmoid

BAG_PENALTY, BAG_STEPS = 3.0, 12
SATURATION = 5.0
# The coefficients of the bag's score, the word match and a constant: what to expect before any answer.
EXPECTED, UNCERTAINTY = np.array([0.4, 1.6, -0.5]), np.array([0.15, 1.0, 0.2])
RELIABLE_CORRELATION = 0.2
NEAR_BOUNDARY, NEXT_IN_LINE = 2.0, 20
STEEPNESS, STEEPNESS_PER_AGREEMENT = 0.7, 0.33


@dataclass(frozen=True)
class Oracle:
    p_positive: np.ndarray  # 0.5 for a photo with no tags
    word_pulls: np.ndarray  # roughly each word's effect on the log odds
    reliability: float  # 0 when the tags say nothing about the pictures, 1 when they clearly do


def teach_oracle(pool: Pool, fit: Fit, labels: Labels) -> Oracle:
    tagged = pool.tagged
    if tagged.sum() < 2:
        return Oracle(np.full(pool.size, 0.5), np.zeros(len(pool.words)), 0.0)
    verdicts = sigmoid(fit.scores)
    targets = (verdicts - verdicts[tagged].mean()) * tagged
    reliability = _reliability(pool, targets)
    word_weights = _bag_ridge(pool.bag, targets)
    bag_scores = pool.bag @ word_weights

    # Suggestions lie near the boundary, so that is where the scores are centred and scaled.
    nearness = np.exp(-0.5 * np.minimum(fit.scores**2, 50)) * tagged
    centred = bag_scores - np.average(bag_scores, weights=nearness)
    deviation = max(float(np.sqrt(np.average(centred**2, weights=nearness))), 1e-6)
    bag_feature = SATURATION * np.tanh(centred / (deviation * SATURATION))
    strongest = float(np.abs(fit.prior.word_scores).max(initial=0)) or 1.0
    match_scale = max(fit.prior.trust, float(fit.prior.word_scores.min(initial=0) < 0)) / strongest**0.5
    features = np.column_stack([bag_feature, fit.prior.photo_scores * match_scale, np.ones(pool.size, np.float32)])

    answers = _verdicts_on_tags(labels[tagged[labels.rows]])
    belief = np.array([reliability, 1, reliability])
    alike = np.ones(len(answers))
    slopes = logistic(features[answers.rows], answers.values, alike, EXPECTED * belief, UNCERTAINTY * belief)
    margins = features @ slopes
    near = tagged & (np.abs(fit.scores) < NEAR_BOUNDARY)
    near[labels.rows] = False
    steepness = np.where(margins > 0, *(_steepness(side * margins[near], side * fit.scores[near]) for side in (1, -1)))
    p_positive = platt(margins * steepness, -1, 0)
    pulls = slopes[0] * word_weights / (2 * deviation) + slopes[1] * match_scale * fit.prior.word_scores
    return Oracle(np.where(tagged, p_positive, 0.5), pulls, reliability)


def _verdicts_on_tags(labels: Labels) -> Labels:
    """All that was seen in the rounds where a person answered at least once.

    Someone who corrects the mistakes and accepts the rest would otherwise show the oracle nothing but its mistakes.
    A page accepted whole may not have been looked at.
    """
    seen = labels.seen
    answered = seen.rounds[(seen.sources == Source.PERSON) & (seen.rounds > 0)]
    return seen[np.isin(seen.rounds, answered)]


def _steepness(tag_margins: np.ndarray, picture_scores: np.ndarray) -> float:
    """Platt's slope for one side, which falls as that side runs out of photos that the pictures also favour."""
    surest = np.argsort(-tag_margins)[:NEXT_IN_LINE]
    agreement = float(picture_scores[surest].mean()) if len(surest) else 0.0
    return max(STEEPNESS + STEEPNESS_PER_AGREEMENT * agreement, 0.1)


def _reliability(pool: Pool, targets: np.ndarray) -> float:
    """How well the other photos with a photo's tags predict its verdict."""
    tags, damping = pool.tags, 1 / (pool.word_counts + 4).astype(np.float32)
    predicted = (tags @ ((targets @ tags) * damping) - targets * (tags.power(2) @ damping))[pool.tagged]
    actual = targets[pool.tagged]
    correlation = float(predicted @ actual) / max(float(np.linalg.norm(predicted) * np.linalg.norm(actual)), 1e-12)
    chance = 3 / np.sqrt(len(actual))
    return ramp(correlation, chance, chance + RELIABLE_CORRELATION)


def _bag_ridge(bag: sparse.csr_array, targets: np.ndarray) -> np.ndarray:
    # Imported here because it is slow to load, and training alone does not need it.
    from scipy.sparse.linalg import lsqr

    return np.asarray(lsqr(bag, targets, damp=BAG_PENALTY**0.5, iter_lim=BAG_STEPS)[0], np.float32)
