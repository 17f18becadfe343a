"""Every way of choosing photos in the SALIC paper, and the usual baselines, behind one interface."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol

import numpy as np

from salic_desktop.errors import NeedsTrueLabels
from salic_desktop.learning.evidence import NO_ROWS, Batch, Labels, Source, Topic, reliability
from salic_desktop.learning.learner import Learner
from salic_desktop.learning.model.linear import Classifier
from salic_desktop.learning.paper.svm import bag_of_words_oracle, train_svm
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.scores import MAX_P_T, MAX_P_V, confidence, fuse, informativeness, sigmoid

BOOTSTRAP_SAMPLE = 10  # negative bootstrapping ranks a random sample this many times the batch


@dataclass(frozen=True)
class Setting:
    """All that a strategy may know."""

    pool: Pool
    topic: Topic
    oracle_training: Labels  # what the paper's oracle learns from: the seed, or a large labelled set
    truth: np.ndarray | None = None  # 1, 0 or NaN for each photo; only error-free strategies read it
    barred: np.ndarray = field(default_factory=lambda: NO_ROWS)
    vocabulary: Collection[str] | None = None
    components: int | None = None
    seed: int = 0

    @cached_property
    def p_positive(self) -> np.ndarray:
        return bag_of_words_oracle(self.pool, self.oracle_training, self.vocabulary, self.components)

    def open_to(self, labels: Labels) -> np.ndarray:
        allowed = np.ones(self.pool.size, bool)
        allowed[self.barred] = allowed[labels.rows] = False
        return allowed


class Strategy(Protocol):
    @property
    def needs_truth(self) -> bool: ...

    @property
    def source(self) -> Source:
        """Whose labels those that it adds count as."""

    def train(self, setting: Setting, labels: Labels) -> Classifier: ...

    def query(self, setting: Setting, labels: Labels, count: int) -> Batch:
        """At most `count` unlabelled photos, each with the side that it would be labelled as."""


@dataclass(frozen=True)
class Candidates:
    """One side's view of the pool."""

    margin: np.ndarray  # positive where the classifier agrees with the side
    p_v: np.ndarray
    p_t: np.ndarray
    luck: np.ndarray


Merit = Callable[[Candidates], np.ndarray]  # a photo with no merit above 0 is never picked


def _by_fusion(photos: Candidates) -> np.ndarray:
    return fuse(photos.p_v, photos.p_t)


def _by_nearness(photos: Candidates) -> np.ndarray:
    """The two-step rule: the oracle sorts the photos into sides, and the hyperplane ranks each side."""
    return (photos.p_t > 0.5) / (1 + np.abs(photos.margin))


@dataclass(frozen=True)
class PaperStrategy:
    merit: Merit = _by_fusion
    sides: tuple[bool, ...] = (True, False)
    aggregated: bool = False  # Eq. 10
    one_shot: bool = False  # ranks with the seed classifier only
    needs_truth: bool = False
    balanced: bool = True  # each side gets an equal part of the batch
    reads_tags: bool = True
    sampled: bool = False
    source: Source = Source.PERSON

    def train(self, setting: Setting, labels: Labels) -> Classifier:
        parts = [labels]
        if self.aggregated and labels.rounds.any():
            other_side = labels.seed[labels.seed.values != self.sides[0]]
            parts = [labels[labels.rounds == number] + other_side for number in np.unique(labels.rounds) if number]
        weak = [train_svm(setting.pool.features[part.rows], part.values) for part in parts]
        return Classifier(np.mean([one.weights for one in weak], axis=0), float(np.mean([one.bias for one in weak])))

    def query(self, setting: Setting, labels: Labels, count: int) -> Batch:
        margin = self.train(setting, labels.seed if self.one_shot else labels)(setting.pool.features).astype(float)
        p_v, allowed = np.minimum(informativeness(margin), MAX_P_V), setting.open_to(labels)
        luck = np.random.default_rng([setting.seed, len(labels)]).random(len(margin))
        if self.needs_truth:
            p_positive = _truth(setting)
            allowed &= ~np.isnan(p_positive)
        else:
            p_positive = setting.p_positive if self.reads_tags else np.full(len(margin), 0.5)
            allowed &= setting.pool.tagged | (not self.reads_tags)
        merits = np.zeros((2, len(margin)))
        for side in self.sides:
            p_t = np.minimum(confidence(p_positive, side), MAX_P_T)
            merits[int(side)] = np.where(
                allowed, self.merit(Candidates(margin if side else -margin, p_v, p_t, luck)), 0
            )
            if self.sampled:
                merits[int(side), np.argsort(-luck * (merits[int(side)] > 0))[BOOTSTRAP_SAMPLE * count :]] = 0
        rows, positive = self._pick(merits, count)
        p_t = np.minimum(confidence(p_positive[rows], positive), MAX_P_T)
        return Batch(rows, positive, p_v[rows], p_t, fuse(p_v[rows], p_t))

    def _pick(self, merits: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
        if not self.balanced:
            rows = _best(merits.max(axis=0), count)
            return rows, merits[1, rows] > 0
        picks = []
        for side, share in zip(self.sides, np.array_split(np.arange(count), len(self.sides)), strict=True):
            picks.append(_best(merits[int(side)], len(share)))
            merits[:, picks[-1]] = 0
        return np.concatenate(picks), np.repeat(self.sides, list(map(len, picks)))


def _best(merit: np.ndarray, count: int) -> np.ndarray:
    rows = np.argsort(-merit, kind="stable")[:count]
    return rows[merit[rows] > 0]


def _truth(setting: Setting) -> np.ndarray:
    if setting.truth is None:
        raise NeedsTrueLabels
    return setting.truth


@dataclass(frozen=True)
class DefaultStrategy:
    """What a curator's own concepts use: hands-free, or with every suggestion answered truthfully."""

    needs_truth: bool = False
    source: Source = Source.ORACLE

    def train(self, setting: Setting, labels: Labels) -> Classifier:
        return Learner(setting.pool, setting.topic, labels).fit.classifier

    def query(self, setting: Setting, labels: Labels, count: int) -> Batch:
        learner = Learner(setting.pool, setting.topic, labels)
        if not self.needs_truth:
            return learner.oracle_batch(count // 2, setting.barred)
        truth = _truth(setting)
        batch = learner.suggest(count, np.append(setting.barred, np.flatnonzero(np.isnan(truth))))
        return batch.on_side(truth == 1)


@dataclass(frozen=True)
class RobustTags:
    """Robust logistic regression (the paper's reference 7) on fixed features: it adds no labels.

    A true tag is supplied only with some probability, and a false one rarely; both are learnt by EM.
    """

    needs_truth: bool = False
    source: Source = Source.PERSON

    def train(self, setting: Setting, labels: Labels) -> Classifier:
        from sklearn.linear_model import LogisticRegression

        pool = setting.pool
        rows = np.flatnonzero(pool.tagged & setting.open_to(labels))
        rows = rows[:: 1 + len(rows) // 20_000]
        has_tag = pool.strongest(setting.topic.named)[rows] > 0
        features = pool.features[np.concatenate([rows, rows, labels.rows])]
        values = np.concatenate([np.ones(len(rows), bool), np.zeros(len(rows), bool), labels.values])
        model, belief = LogisticRegression(C=3, warm_start=True, max_iter=200, tol=1e-3), has_tag.astype(float)
        supplied, mistaken = 0.3, 0.002
        for _ in range(6):
            model.fit(features, values, sample_weight=np.concatenate([belief, 1 - belief, labels.weights]))
            p = sigmoid(features[: len(rows)] @ model.coef_[0] + model.intercept_[0])
            true, false = p * confidence(supplied, has_tag), (1 - p) * confidence(mistaken, has_tag)
            belief = true / (true + false)
            supplied = float((belief @ has_tag + 0.3) / (belief.sum() + 1))
            mistaken = float(((1 - belief) @ has_tag + 0.002) / ((1 - belief).sum() + 1))
        return Classifier(model.coef_[0], float(model.intercept_[0]))

    def query(self, setting: Setting, labels: Labels, count: int) -> Batch:
        return Batch(NO_ROWS, np.zeros(0, bool), *np.zeros((3, 0)))


_ERROR_FREE = PaperStrategy(_by_nearness, needs_truth=True)
STRATEGIES: dict[str, Strategy] = {
    "default": DefaultStrategy(),
    "default, error-free": DefaultStrategy(needs_truth=True, source=Source.PERSON),
    "paper SALIC": PaperStrategy(),
    "text only": PaperStrategy(lambda photos: photos.p_t),
    "self-learning": PaperStrategy(lambda photos: photos.margin, reads_tags=False),
    "arithmetic mean": PaperStrategy(lambda photos: (photos.p_v + photos.p_t) / 2),
    "geometric mean": PaperStrategy(lambda photos: np.sqrt(photos.p_v * photos.p_t)),
    "two-step": PaperStrategy(_by_nearness),
    "positives only": PaperStrategy(sides=(True,)),
    "positives only, aggregated": PaperStrategy(sides=(True,), aggregated=True),
    "negatives only": PaperStrategy(sides=(False,)),
    "negatives only, aggregated": PaperStrategy(sides=(False,), aggregated=True),
    "negative bootstrapping": PaperStrategy(
        lambda photos: (photos.p_t > 0.5) * sigmoid(-photos.margin), sides=(False,), aggregated=True, sampled=True
    ),
    "one-shot batch": PaperStrategy(one_shot=True),
    "error-free oracle": _ERROR_FREE,
    "robust logistic regression": RobustTags(),
    "random": replace(_ERROR_FREE, merit=lambda photos: (photos.p_t > 0.5) * photos.luck, balanced=False),
    "uncertainty": replace(_ERROR_FREE, balanced=False),
}


def simulate(
    strategy: Strategy, setting: Setting, labels: Labels, rounds: int, count: int
) -> Iterator[tuple[Labels, Classifier]]:
    """The labels and the classifier at the start and after each round, until a batch comes up empty."""
    yield labels, strategy.train(setting, labels)
    for number in range(1, rounds + 1):
        batch = strategy.query(setting, labels, count)
        if not len(batch):
            return
        weights = reliability(batch.p_t) if strategy.source == Source.ORACLE else 1
        labels += Labels.of(batch.rows, batch.positive, weights, number, sources=strategy.source)
        yield labels, strategy.train(setting, labels)
