"""The default classifier: the labels correct the tag prior, and the unlabelled photos sharpen the result."""

from dataclasses import dataclass

import numpy as np

from salic_desktop.errors import NothingToLearnFrom
from salic_desktop.learning.evidence import Labels, Topic
from salic_desktop.learning.model.linear import (
    LARGEST_DIRECT,
    Classifier,
    in_working_precision,
    logistic,
    solve_iteratively,
)
from salic_desktop.learning.model.tag_prior import TagPrior, ramp, tag_prior
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.scores import logit, sigmoid

WEIGHT_VARIANCE, BIAS_DEVIATION = 9.0, 3.0
PRIOR_MEAN, PRIOR_DEVIATION = 1.3, 1.2  # of the tag direction's coefficient
DESCRIPTION_MEAN = 0.6
SPREAD_STEPS, SPREAD_SHARE, SHARPENING = 2, 0.7, 1.3
ANCHOR_BASE, ANCHOR_PER_WEIGHT = 3.0, 5.0  # how many unlabelled photos a label outweighs while spreading
SPREAD_TOLERANCE = 1e-4
PROPOSED_SEED_SHARE = 0.55
ENOUGH_LABELS = 30, 100
PREVALENCE_HALF_LIFE = 60  # answers
TAG_LED_ODDS, TAG_LED_CAUTION, BROAD = 0.7, 0.3, 0.2


@dataclass(frozen=True)
class Fit:
    classifier: Classifier  # its scores are log odds
    scores: np.ndarray  # of the pool
    prior: TagPrior
    prevalence: float


def labels_only(pool: Pool, labels: Labels, variance: float = 1.0) -> Classifier:
    """Plain logistic regression. On the seed, this is the classifier that gain is measured from."""
    return _fit(pool, labels, variance, [])


def learn(pool: Pool, topic: Topic, labels: Labels) -> Fit:
    seen = labels.seen
    plain = pool.standardised(labels_only(pool, seen).weights) if seen.values.any() else None
    prior = tag_prior(pool, topic, seen, plain)
    hints = [(prior.direction, prior.trust * PRIOR_MEAN, prior.trust * PRIOR_DEVIATION)]
    if topic.description is not None:
        description = pool.standardised(topic.description)
        # A name that means nothing to the encoder still has a direction, so the labels must bear it out.
        belief = 1.0 if plain is None else ramp(pool.correlation(plain, description), 0.1, 0.4)
        hints.append((description, belief * DESCRIPTION_MEAN, belief * DESCRIPTION_MEAN))
    if plain is None and not any(mean for _, mean, _ in hints):
        raise NothingToLearnFrom

    # A looser fit and spreading both amplify mistakes, so they wait for trustworthy tags or enough labels.
    support = max(prior.trust, ramp(len(seen), *ENOUGH_LABELS))
    first = _fit(pool, labels, 1 + support * (WEIGHT_VARIANCE - 1), hints)
    scores = first(pool.features)
    tag_led = _tag_led(pool, topic, seen)
    prevalence = max(_prevalence(scores, seen, tag_led), min(seen.values.sum() / pool.size, 0.99))
    spread = float(scores.std()) * SHARPENING
    anchor = direction = pool.standardised(first.weights)
    scores = scores * SHARPENING
    share = SPREAD_SHARE * support
    for step in range(SPREAD_STEPS):
        verdicts = sigmoid(scores + _offset_for(scores, prevalence))
        direction = share * _spread(pool, verdicts, labels) + (1 - share) * anchor
        if plain is not None and step == SPREAD_STEPS - 1:
            direction = pool.standardised(direction) + TAG_LED_CAUTION * tag_led * plain
        direction = pool.standardised(direction) * spread
        scores = Classifier(direction, 0)(pool.features)
    bias = _offset_for(scores, prevalence)
    return Fit(Classifier(direction, bias), scores + bias, prior, prevalence)


def _fit(pool: Pool, labels: Labels, variance: float, hints: list[tuple[np.ndarray, float, float]]) -> Classifier:
    """Each hint is a direction, with the mean and deviation of the coefficient expected for it."""
    features, values, weights = in_working_precision(pool.features[labels.rows]), labels.values, labels.weights
    width = features.shape[1]
    if len(labels.seen) and not labels.seen.has_both_sides:  # the library's average photo stands in for the other side
        features, values = np.pad(features, [(0, 1), (0, 0)]), np.append(values, not labels.seen.values[0])
        weights = np.append(weights, weights.sum())
    directions = np.array([direction for direction, _, _ in hints]).reshape(-1, width)
    along_hints = features @ directions.T.astype(features.dtype)
    features = np.column_stack([features, along_hints, np.ones(len(features), features.dtype)])
    coefficients = logistic(
        features,
        values,
        weights,
        mean=np.array([0.0] * width + [mean for _, mean, _ in hints] + [0.0]),
        deviation=np.array([variance**0.5] * width + [deviation for _, _, deviation in hints] + [BIAS_DEVIATION]),
    )
    return Classifier(coefficients[:width] + coefficients[width:-1] @ directions, float(coefficients[-1]))


def _tag_led(pool: Pool, topic: Topic, seen: Labels) -> float:
    """Near 1 while the positives are mostly photos that carry the concept's word, and so are its easy cases."""
    seed = seen.seed
    if not seed.values.any():
        return 0.0
    carries_word = pool.tags[seed.rows[seed.values]] @ (topic.relevance > 0.9) > 0
    return ramp(float(carries_word.mean()), 0.5, 1) * len(seed) / len(seen)


def _prevalence(scores: np.ndarray, seen: Labels, tag_led: float) -> float:
    """The share of the pool that shows the concept.

    A seed's balance says nothing about it, so it is found by expectation-maximisation over the pool.
    Answers near the boundary do place the boundary, and take over as they accumulate.
    So do answers on a seed page, whose photos were picked before their side was known.
    """
    seed, sample = seen.seed, scores[:: max(1, len(scores) // 10_000)].astype(float)
    balance = logit((seed.values.sum() + 1) / (len(seed) + 2)) if seed.has_both_sides else 0
    odds, share = np.exp((sample - balance).clip(-30, 30)), 0.3
    for _ in range(25):
        share = float(np.clip(np.mean(share * odds / (share * odds + 1 - share)), 0.002, 0.9))
    share = float(sigmoid(logit(share) + TAG_LED_ODDS * tag_led * min(1, share / BROAD)))
    from_seed = PREVALENCE_HALF_LIFE / (PREVALENCE_HALF_LIFE + len(seen) - len(seed))
    from_seed *= 1 - PROPOSED_SEED_SHARE * seed.proposed.sum() / max(len(seed), 1)
    return from_seed * share + (1 - from_seed) * float(sigmoid(SHARPENING * sample).mean().clip(0.001, 0.999))


def _offset_for(scores: np.ndarray, prevalence: float) -> float:
    """What to add to log odds so that their mean probability is `prevalence`."""
    sample, low, high = scores[:: max(1, len(scores) // 10_000)], -60.0, 60.0
    while high - low > 0.005:
        middle = (low + high) / 2
        low, high = (low, middle) if sigmoid(sample + middle).mean() > prevalence else (middle, high)
    return low


def _spread(pool: Pool, verdicts: np.ndarray, labels: Labels) -> np.ndarray:
    """Ridge regression of the verdicts on every picture, in which labelled photos weigh more.

    This turns the boundary into the gap between the library's own clusters.
    """
    verdicts[labels.rows] = labels.values
    targets = verdicts - verdicts.mean()
    weights = pool.spread_inverse @ (targets @ pool.features) * pool.row_weight
    features = in_working_precision(pool.features[labels.rows])
    extra = ANCHOR_BASE + ANCHOR_PER_WEIGHT * labels.weights
    errors = targets[labels.rows] - Classifier(weights, 0)(features)

    def pull(amounts: np.ndarray) -> np.ndarray:
        return pool.spread_inverse @ (amounts.astype(features.dtype) @ features)

    if len(labels) <= LARGEST_DIRECT:
        amounts = np.linalg.solve(features @ pool.spread_inverse @ features.T + np.diag(1 / extra), errors)
    else:
        amounts = solve_iteratively(lambda x: Classifier(pull(x), 0)(features) + x / extra, errors, SPREAD_TOLERANCE)
    return pool.standardised(weights + pull(amounts))
