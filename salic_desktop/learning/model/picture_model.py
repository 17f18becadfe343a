"""The picture classifier: labels weigh and correct the hints, and the unlabelled photos sharpen the result."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from salic_desktop.learning.evidence import Labels, Source
from salic_desktop.learning.model.context import with_own_words
from salic_desktop.learning.model.hints import Hint
from salic_desktop.learning.model.linear import (
    LARGEST_DIRECT,
    Classifier,
    in_working_precision,
    log_evidence,
    logistic,
    solve_iteratively,
)
from salic_desktop.learning.model.view import View
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.scores import logit, sigmoid
from salic_desktop.learning.tuning import Tuning

VAGUE = 3.0  # the deviation of a bias that nothing is known about
TYPICAL_SHARE = 0.1  # of a library that shows a concept, when nothing else is known
BIASES = 3
WEIGHED_LABELS = 100  # enough to judge a hint by; the fit itself uses all


class _Problem(NamedTuple):
    features: np.ndarray
    labels: np.ndarray
    weights: np.ndarray
    mean: np.ndarray
    deviation: np.ndarray


def _problem(features: np.ndarray, labels: Labels, variance: float, hints: Sequence[Hint], doubt: float) -> _Problem:
    """A logistic regression on the picture, its place along each hint, and three biases.

    Photos that were chosen for their side say nothing about how common the concept is. So the hand-picked ones
    have a bias of their own, and so have the oracle's.
    """
    features, values, weights = in_working_precision(features), labels.values, labels.weights
    width, unseen = features.shape[1], labels.sources == Source.ORACLE
    picked = ~labels.proposed & ~unseen
    # The library's average photo stands in for a side that is lacking, among all labels or among the hand-picked.
    lacking = labels[picked] if labels.has_both_sides else labels
    if len(lacking) and not lacking.has_both_sides:
        features, values = np.pad(features, [(0, 1), (0, 0)]), np.append(values, not lacking.values[0])
        weights, picked = np.append(weights, lacking.weights.sum()), np.append(picked, picked.any())
        unseen = np.append(unseen, unseen.all())
    directions = np.array([hint.direction for hint in hints], features.dtype).reshape(-1, width)
    columns = features, features @ directions.T, np.ones(len(features)), picked, unseen
    expected = [hint.weight for hint in hints]
    return _Problem(
        np.column_stack(columns).astype(features.dtype),
        values,
        weights,
        mean=np.array([0.0] * width + expected + [0.0] * BIASES),
        deviation=np.array([variance**0.5] * width + [doubt * weight for weight in expected] + [VAGUE] * BIASES),
    )


def labels_only(pool: Pool, labels: Labels, variance: float = 1.0) -> Classifier:
    """Plain logistic regression. On the seed, this is the classifier that gain is measured from."""
    *weights, bias, picked_bias, _ = logistic(*_problem(pool.features[labels.rows], labels, variance, [], 0))
    return Classifier(np.array(weights), bias + picked_bias * (not labels.proposed.any()))


def trust_in(view: View, labels: Labels, hints: Sequence[Hint], tuning: Tuning) -> np.ndarray:
    """For each hint, from 0 to 1, how far to use it, from how well the labels are foretold with it and without."""
    exists = np.array([hint.weight > 0 for hint in hints])
    if not labels.values.any():
        return exists.astype(float)
    labels = labels[np.argsort(labels.rounds, kind="stable")[:WEIGHED_LABELS]]
    # With the usual variance, a few labels could be fitted whichever way a hint pointed, and would test nothing.
    variance = min(tuning.weight_variance, (len(labels) / 20) ** 2)
    sharpened = [[hint._replace(weight=tuning.sharpness * hint.weight)] for hint in hints]
    features = view.of(labels.rows)
    without, *with_each = (
        log_evidence(*_problem(features, labels, variance, chosen, tuning.hint_doubt)) for chosen in ([], *sharpened)
    )
    chances = sigmoid(np.array(with_each) - without + logit(min(tuning.hint_prior, 1 - 1e-12)))
    # Even a little of a wrong hint outweighs a few labels, so an unlikely one counts for nothing.
    return np.interp(chances, [1 / 3, 3 / 4], [0, 1]) * exists


def _first_fit(
    features: np.ndarray, labels: Labels, hints: Sequence[Hint], tuning: Tuning
) -> tuple[np.ndarray, np.ndarray]:
    """Its weights, with the hints' among them, and its biases."""
    coefficients = logistic(*_problem(features, labels, tuning.weight_variance, hints, tuning.hint_doubt))
    weights, on_hints, biases = np.split(coefficients, [features.shape[1], -BIASES])
    return weights + sum(on * hint.direction for on, hint in zip(on_hints, hints, strict=True)), biases


def first_weights(features: np.ndarray, labels: Labels, hints: Sequence[Hint], tuning: Tuning) -> np.ndarray:
    """From the labels and the hints alone."""
    return _first_fit(features, labels, hints, tuning)[0]


def train(view: View, labels: Labels, hints: Sequence[Hint], written: np.ndarray, tuning: Tuning) -> Classifier:
    """Over the view's features. Its log odds are a first guess, which answers that it has not seen then correct."""
    pool, (first, biases) = view.pool, _first_fit(view.of(labels.rows), labels, hints, tuning)
    scores = Classifier(first, 0)(view.sample)
    matches, tagged = written[pool.sample_rows], pool.tagged[pool.sample_rows]
    if len(labels.seen):
        prevalence = _prevalence(scores, labels.seen, hints, *biases[:-1])
    else:
        prevalence = _prevalence_by_tags(scores[tagged], matches[tagged])
    verdicts = sigmoid(tuning.sharpness * scores + bias_for(tuning.sharpness * scores, prevalence))
    verdicts = with_own_words(verdicts, matches, tagged)
    spread = _spread(view, verdicts, labels, tuning)
    deviation = max(float(scores.std()), 1e-9)
    weights = view.standardised(tuning.spread_share * spread + (1 - tuning.spread_share) * first / deviation)
    weights *= tuning.sharpness * deviation
    return Classifier(weights, bias_for(Classifier(weights, 0)(view.sample), prevalence))


def _prevalence_by_tags(scores: np.ndarray, matches: np.ndarray) -> float:
    """The share of tagged photos that have the word, over the share of the likeliest ones that do."""
    if matches.sum() < 1:
        return TYPICAL_SHARE / 2
    likeliest = np.argsort(-scores)[: max(round(float(matches.sum())), 20)]
    return float(np.clip(matches.mean() / max(matches[likeliest].mean(), 0.05), 0.002, 0.9))


def _prevalence(scores: np.ndarray, labels: Labels, hints: Sequence[Hint], bias: float, picked_bias: float) -> float:
    """The share of the library that shows the concept.

    Answers on photos that the learner picked place the boundary. Without them it is the share that makes the scores
    likeliest, by expectation-maximisation (Saerens and others, 2002).
    """
    picked = labels[~labels.proposed]
    by_answers = float(sigmoid(scores + bias).mean().clip(0.001, 0.999))
    if not len(picked) and labels.has_both_sides:
        return by_answers
    balance = logit((picked.values.sum() + 1) / (len(picked) + 2)) if picked.has_both_sides else 0
    odds, share = np.exp((scores + bias + picked_bias - balance).clip(-30, 30)), 0.2
    for _ in range(25):
        share = float(np.mean(share * odds / (share * odds + 1 - share)).clip(0.002, 0.9))
    # Short of two hints, a few labels score their own photos far above any other, and every concept looks rare.
    doubt = max(1 - sum(hint.weight for hint in hints) / 1.5, 0) * 2 / 3
    share = float(sigmoid(np.array((1 - doubt) * logit(share) + doubt * logit(TYPICAL_SHARE))))
    placed = float(labels.weights @ labels.proposed)
    trust = placed / (placed + len(picked) + 1)
    return (1 - trust) * share + trust * by_answers


def bias_for(scores: np.ndarray, prevalence: float) -> float:
    """What to add to log odds so that their mean probability is `prevalence`."""
    low, high = -60.0, 60.0
    while high - low > 0.005:  # scipy.optimize would take longer to load than a whole round
        middle = (low + high) / 2
        low, high = (low, middle) if sigmoid(scores + np.float32(middle)).mean() > prevalence else (middle, high)
    return low


def _spread(view: View, verdicts: np.ndarray, labels: Labels, tuning: Tuning) -> np.ndarray:
    """Ridge regression of the verdicts on the library's pictures, in which the labelled ones weigh more.

    This turns the boundary into the gap between the library's own clusters.
    """
    inverse, mean = view.pool.inverse(tuning.ridge), verdicts.mean()
    weights = inverse @ ((verdicts - mean) @ view.sample)
    if not len(labels) or not tuning.label_anchor:
        return view.standardised(weights)
    features, slack = view.of(labels.rows), 1 / (tuning.label_anchor * np.maximum(labels.weights, 1e-6))
    errors = labels.values - mean - features @ weights
    if len(labels) <= LARGEST_DIRECT:
        amounts = np.linalg.solve(features @ inverse @ features.T + np.diag(slack), errors)
    else:
        amounts = solve_iteratively(
            lambda x: features @ (inverse @ (x.astype(np.float32) @ features)) + slack * x, errors, 1e-4
        )
    return view.standardised(weights + inverse @ (amounts.astype(np.float32) @ features))
