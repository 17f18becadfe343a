"""From labels to probabilities: the picture classifier, the library's context, and their calibration."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from salic_desktop.errors import NothingToLearnFrom
from salic_desktop.learning.evidence import Labels, Source, Topic
from salic_desktop.learning.model import context, hints, picture_model
from salic_desktop.learning.model.focus import focus_for
from salic_desktop.learning.model.linear import Classifier, logistic
from salic_desktop.learning.model.view import Scan, View
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.scores import sigmoid
from salic_desktop.learning.tuning import Tuning

FOLDS, MOST_HELD_OUT = 4, 300
SLOPE_DOUBT, SHIFT_DOUBT = 0.25, 1.0  # the deviations of a calibration's priors


class HeldOut(NamedTuple):
    """Answers on photos that the learner picked, each scored by a classifier that was trained without it."""

    labels: Labels
    scores: np.ndarray
    picture_scores: np.ndarray

    @property
    def impartial_scores(self) -> np.ndarray:
        """All the answers also shift the calibration a little. One Newton step takes each one's own part back."""
        chances, weights = sigmoid(self.scores), self.labels.weights
        curvatures = weights * chances * (1 - chances)
        precision = curvatures.sum() - curvatures + 1 / (2 * SHIFT_DOUBT**2)  # two calibrations each add a shift
        return self.scores - weights * (self.labels.values - chances) / precision


@dataclass(frozen=True)
class Fit:
    classifier: Classifier  # log odds from the picture alone
    without_regions: Classifier  # the nearest to it that needs only the whole picture
    picture_scores: np.ndarray  # the first's scores of the pool
    scores: np.ndarray  # log odds that also draw on each photo's group and other keywords
    matches: np.ndarray  # how nearly each photo's tags name the concept
    tag_direction: np.ndarray
    tag_trust: float
    held_out: HeldOut

    @property
    def prevalence(self) -> float:
        return float(sigmoid(self.scores).mean().clip(1e-3, 1 - 1e-3))


def learn(pool: Pool, topic: Topic, labels: Labels, tuning: Tuning) -> Fit:
    labels = _weighed(pool, labels, tuning)
    trusted = labels.trusted
    matches = hints.word_matches(pool, topic, tuning)
    whole = View(pool)
    offered = [hints.from_tags(whole, topic, matches, tuning), hints.from_name(whole, topic, tuning)]
    offered.append(hints.from_boxes(whole, topic, tuning))
    if not trusted.values.any() and not any(hint.weight for hint in offered):
        raise NothingToLearnFrom
    tag_trust, *_ = trust = picture_model.trust_in(whole, trusted, offered, tuning)
    believed = [hint._replace(weight=hint.weight * share) for hint, share in zip(offered, trust, strict=True)]

    written = np.float32(tag_trust) * matches
    # A label that nobody saw is worth no more than the tags that gave it.
    worth = np.where(labels.sources == Source.ORACLE, believed[0].weight / max(tuning.tag_weight, 1e-9), 1)
    labels = replace(labels, weights=labels.weights * worth)
    labels = labels[labels.weights > 0]

    view = View(pool, focus_for(pool, labels, believed, tuning), tuning.region_weight)
    in_view = [hint._replace(direction=view.standardised(hint.direction)) for hint in believed]
    first = picture_model.train(view, labels, in_view, written, tuning)
    scan = Scan(view, first)

    def score_without(others: Labels, rows: np.ndarray) -> np.ndarray:
        classifier = picture_model.train(view, others, in_view, written, tuning)
        return scan.by_another(classifier, focus_for(pool, others, believed, tuning), rows)

    unboxed = trusted[~np.isin(trusted.rows, topic.boxed_rows)]  # a box raises its own photo's score
    tested, unseen = _held_out(pool, labels, unboxed, score_without, tuning)
    slope, shift = _calibration(unseen[:, None], tested, [1])
    picture_scores = np.float32(slope) * scan.scores + np.float32(shift)

    verdicts = sigmoid(picture_scores)
    verdicts[tested.rows] = sigmoid(slope * unseen + shift)
    known = context.with_own_words(verdicts, written, pool.tagged)
    known[trusted.rows] = trusted.values
    groups = context.from_groups(pool, known, pool.burst_shares(tuning.near_duplicate))
    extras = tuning.group_weight * groups + tuning.keyword_weight * context.from_keywords(
        verdicts, written, pool.tagged
    )
    # The context moves photos up and down, but says nothing new about how many there are.
    extras += picture_model.bias_for((picture_scores + extras)[pool.sample_rows], float(verdicts.mean()))
    tested_parts = np.column_stack([slope * unseen + shift, extras[tested.rows]])
    on_picture, on_extras, lift = _calibration(tested_parts, tested, [1, 1]) if extras.std() else (1, 0, 0)
    calibrated = Classifier(slope * first.weights, slope * first.bias + shift)
    return Fit(
        view.with_regions(calibrated),
        view.without_regions(calibrated),
        picture_scores,
        (on_picture * picture_scores + on_extras * extras + lift).astype(np.float32),
        matches,
        offered[0].direction,
        float(tag_trust),
        HeldOut(tested, tested_parts @ [on_picture, on_extras] + lift, tested_parts[:, 0]),
    )


def _weighed(pool: Pool, labels: Labels, tuning: Tuning) -> Labels:
    """What was accepted while a person was looking counts in full. The frames of a burst share one label's weight."""
    is_looked_over = (labels.sources == Source.BULK) & np.isin(labels.rows, labels.trusted.rows)
    bursts = pool.bursts(tuning.near_duplicate)[labels.rows]
    _, burst, counts = np.unique(bursts, return_inverse=True, return_counts=True)
    weights = np.where(is_looked_over, 1, labels.weights) / counts[burst]
    is_unseen = (labels.sources == Source.BULK) & ~is_looked_over
    return replace(labels, weights=weights, sources=np.where(is_unseen, Source.ORACLE, labels.sources))


def _held_out(
    pool: Pool,
    labels: Labels,
    trusted: Labels,
    score_without: Callable[[Labels, np.ndarray], np.ndarray],
    tuning: Tuning,
) -> tuple[Labels, np.ndarray]:
    tested = trusted[trusted.proposed]
    tested = tested[np.argsort(tested.rounds, kind="stable")[-MOST_HELD_OUT:]]
    # With many labels, leaving all these out at once changes the classifier no more than leaving out a fold does.
    folds = 1 if len(labels) >= FOLDS * len(tested) else FOLDS
    bursts, scores = pool.bursts(tuning.near_duplicate), np.zeros(len(tested))
    _, firsts, burst = np.unique(bursts[tested.rows], return_index=True, return_inverse=True)
    fold = np.empty(len(firsts), int)
    fold[np.argsort(tested.values[firsts], kind="stable")] = np.arange(len(firsts)) % folds
    fold = fold[burst]  # a frame must not be judged by a classifier that knows its twin
    for held in (fold == number for number in np.unique(fold)):
        others = labels[~np.isin(bursts[labels.rows], bursts[tested.rows[held]])]
        scores[held] = score_without(others, tested.rows[held])
    return tested, scores


def _calibration(scores: np.ndarray, tested: Labels, expected: list[float]) -> np.ndarray:
    """A slope for each column, and a shift."""
    features = np.column_stack([scores, np.ones(len(scores))])
    mean, deviation = np.array([*expected, 0.0]), np.array([*(SLOPE_DOUBT for _ in expected), SHIFT_DOUBT])
    *slopes, shift = logistic(features, tested.values, tested.weights, mean, deviation)
    return np.array([*np.maximum(slopes, 0.1), shift])
