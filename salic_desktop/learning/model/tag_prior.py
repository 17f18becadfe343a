"""The first direction for a concept, read from the whole library's tags and vetted by the person's labels."""

from dataclasses import dataclass

import numpy as np

from salic_desktop.learning.evidence import Labels, Topic
from salic_desktop.learning.model.linear import Classifier
from salic_desktop.learning.pool import Pool

FULL_AGREEMENT = 2.0  # in deviations of the picture score
DOUBT_PHOTOS = 2  # a word's agreement is averaged with this many that show none
AGAINST_SHARE = 0.15  # a tag named against cancels a match, but the concept is not its opposite
CHANCE_LEVEL, CERTAIN_LEVEL = 3.0, 5.0  # in standard errors
UNLIKE, ALIKE = 0.28, 0.5  # the correlation of the tags' direction with the labels'
OUTDONE, COMPARABLE = 0.35, 0.65
ATYPICAL, TYPICAL = 0.5, 0.75
BLURRED, SEPARATED = 0.3, 0.9  # how far apart that direction puts the seed's two sides, in deviations


@dataclass(frozen=True)
class TagPrior:
    word_scores: np.ndarray  # -1 to 1
    photo_scores: np.ndarray
    direction: np.ndarray  # standardised
    trust: float  # 0 to 1


def ramp(value: float, low: float, high: float) -> float:
    return float(np.clip((value - low) / (high - low), 0, 1))


def tag_prior(pool: Pool, topic: Topic, seen: Labels, plain: np.ndarray | None) -> TagPrior:
    """`plain` is the standardised direction of the person's labels alone; None before there is a positive.

    A word counts only as far as its photos look like the concept. That drops "outdoor" for "indoor",
    which a language model finds alike, and every word of a library whose tags are shuffled.
    """
    word_scores, trust = topic.relevance, float(topic.relevance.any())
    if plain is not None:
        unseen = Classifier(plain, 0)(pool.features)
        unseen[seen.rows] = 0
        agreement = (unseen @ pool.tags) / (pool.word_counts + DOUBT_PHOTOS)
        word_scores = word_scores * (agreement / FULL_AGREEMENT).clip(0, 1)
    matches = pool.strongest(word_scores)
    if plain is not None:
        standard_error = max(float(np.linalg.norm(np.delete(matches, seen.rows))), 1e-9)
        trust = ramp(float(matches @ unseen) / standard_error, CHANCE_LEVEL, CERTAIN_LEVEL)
    strength = float(word_scores.max(initial=0)) or 1.0
    against = pool.strongest(topic.against) if topic.against.any() else np.zeros_like(matches)
    matches *= 1 - against
    direction = np.zeros(pool.features.shape[1])
    if trust:
        direction = pool.standardised(_regress(pool, matches - AGAINST_SHARE * strength * against, seen.rows))
    if plain is not None:
        trust *= ramp(pool.correlation(plain, direction), UNLIKE, ALIKE)
    if (seed := seen.seed).has_both_sides:
        trust *= _separates_seed(pool, direction, seed, matches)
    return TagPrior(word_scores - strength * topic.against, matches - strength * against, direction, trust)


def _separates_seed(pool: Pool, direction: np.ndarray, seed: Labels, matches: np.ndarray) -> float:
    """From 0 to 1: does the direction part the seed's sides, and nearly as well as the seed itself could?"""
    sides = pool.features[seed.rows[seed.values]], pool.features[seed.rows[~seed.values]]
    difference = sides[0].mean(axis=0) - sides[1].mean(axis=0)
    gap = float(difference @ direction)
    # Part of the difference's own gap is only the noise in the two means, and would not recur on other photos.
    noise = sum(side.var(axis=0).sum() / max(len(side) - 1, 1) for side in sides)
    own = pool.standardised(difference)
    recurring = 1 - noise / max(difference @ difference, 1e-12)
    own_gap, positives_score = recurring * float(difference @ own), recurring * float(sides[0].mean(axis=0) @ own)
    rows = np.setdiff1d(np.flatnonzero(matches), seed.rows)
    rows = rows[:: 1 + len(rows) // 2000]
    matches_score = float(np.average(pool.features[rows] @ own, weights=matches[rows])) if len(rows) else 0
    return (
        ramp(gap, BLURRED, SEPARATED)
        * ramp(gap / max(own_gap, BLURRED), OUTDONE, COMPARABLE)
        * ramp(matches_score / max(positives_score, BLURRED), ATYPICAL, TYPICAL)
    )


def _regress(pool: Pool, scores: np.ndarray, left_out: np.ndarray) -> np.ndarray:
    """Ridge regression of the tag scores on the pictures of the tagged photos.

    The labelled photos are left out. A seed picked for its tags would otherwise vouch for itself.
    """
    mean = float(scores[pool.tagged].mean())
    matching = np.flatnonzero(scores)
    sparse_enough = len(matching) < pool.size // 16
    total = scores[matching] @ pool.features[matching] if sparse_enough else scores @ pool.features
    weights = pool.prior_inverse @ (total - scores.sum() * pool.tagged_centre) * pool.row_weight
    rows = left_out[pool.tagged[left_out]][: pool.features.shape[1]]
    centred = pool.features[rows] - pool.tagged_centre
    pulls = centred @ pool.prior_inverse
    leverage = pulls @ centred.T - np.eye(len(rows)) / pool.row_weight
    return weights + np.linalg.solve(leverage, scores[rows] - mean - centred @ weights) @ pulls
