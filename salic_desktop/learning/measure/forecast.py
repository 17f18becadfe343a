"""Predicted gain: what can be told about a concept from its seed alone, and a regression on past runs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from salic_desktop.learning.learner import Learner
from salic_desktop.learning.measure.checks import Interval
from salic_desktop.learning.model.linear import Classifier, ridge
from salic_desktop.learning.model.picture_model import labels_only
from salic_desktop.learning.paper.svm import FOLDS, PICTURE_C, TAG_C, binary_bag, cross_validated
from salic_desktop.learning.scores import average_precision, logit, sigmoid

PAPER_FEATURES = ["maturity", "reliability"]
FEATURES = [*PAPER_FEATURES, "log_size", "prior_ap", "likeness", "trust", "rarity", "own_gain", "own_ap", "shift"]
ANSWER_COUNTS = 0, 20, 60, 100, 180  # 0 stands for hands-free
FEWEST_PER_SIDE = FOLDS
PENALTY = 300.0  # high, because runs of one concept are far from independent
EMPHASIS = np.array([20.0 if name == "own_gain" else 1.0 for name in FEATURES])
SPREAD_FLOOR = 0.06  # errors grow with the predicted gain plus this
COVERAGE = 0.9


def seed_features(learner: Learner) -> dict[str, float]:
    """`learner` holds the seed labels and nothing else. With too few on either side, three features are left out."""
    pool, seed, fit = learner.pool, learner.labels, learner.fit
    plain = labels_only(pool, seed)
    step = max(1, pool.size // 20_000)
    verdicts, plain_scores = sigmoid(fit.picture_scores[::step]), plain(pool.features[::step])
    own_ap = average_precision(verdicts, plain_scores)
    pictures, bag = pool.features[seed.rows], binary_bag(pool)[seed.rows]
    rarer_side, tested = min(seed.values.sum(), (~seed.values).sum()), {}
    if rarer_side >= FEWEST_PER_SIDE:
        tested = {
            "maturity": _tie_blind_ap(seed.values, cross_validated(pictures, seed.values, PICTURE_C)),
            "reliability": _tie_blind_ap(seed.values, cross_validated(bag, seed.values, TAG_C)),
            "prior_ap": _tie_blind_ap(seed.values, Classifier(fit.tag_direction, 0)(pictures)),
        }
    return tested | {
        "log_size": float(np.log(2 * max(rarer_side, 1))),
        "likeness": _correlation(plain_scores, pool.features[::step] @ fit.tag_direction.astype(np.float32)),
        "trust": fit.tag_trust,
        "rarity": -logit(fit.prevalence),
        # What the gain would be if the improved classifier's own verdicts were the truth.
        "own_gain": average_precision(verdicts, fit.picture_scores[::step]) - own_ap,
        "own_ap": own_ap,
        "shift": 1 - _correlation(plain_scores, fit.picture_scores[::step]),
    }


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    """0 where either says nothing."""
    return float(np.corrcoef(first, second)[0, 1]) if first.std() and second.std() else 0.0


def _tie_blind_ap(values: np.ndarray, scores: np.ndarray) -> float:
    """Untagged photos tie, and the order in which they were labelled must not decide."""
    return (average_precision(values, scores) + average_precision(values[::-1], scores[::-1])) / 2


@dataclass(frozen=True)
class Runs:
    """Past runs, one a row."""

    concepts: np.ndarray
    features: np.ndarray  # in the order of FEATURES
    gains: np.ndarray
    collections: np.ndarray

    @classmethod
    def of(cls, records: Sequence[Mapping[str, object]], answers: int) -> "Runs":
        """A feature that a run lacks, as when its seed had few of one side, counts as usual."""
        column = f"gain_{answers}"
        records = [record for record in records if column in record]
        cells = np.array([[record.get(name, "") for name in FEATURES] for record in records], object)
        features = np.where(cells == "", np.nan, cells).astype(float)
        features = np.where(np.isnan(features), np.nanmean(features, axis=0), features)
        concepts, gains = ([record[name] for record in records] for name in ("concept", column))
        collections = [record.get("collection", "") for record in records]
        return cls(np.array(concepts), features, np.array(gains, float), np.array(collections))

    def __getitem__(self, chosen: np.ndarray) -> "Runs":
        return Runs(self.concepts[chosen], self.features[chosen], self.gains[chosen], self.collections[chosen])


def predict(runs: Runs, features: np.ndarray) -> np.ndarray:
    """The default model: ridge regression on the standardised features, held to the range that it has seen."""
    mean, deviation = runs.features.mean(axis=0), np.maximum(runs.features.std(axis=0), 1e-6) / EMPHASIS
    weights = np.full(len(runs.gains), 1 / PENALTY)
    slopes = ridge((runs.features - mean) / deviation, runs.gains - runs.gains.mean(), weights)
    inside = np.clip(features, runs.features.min(axis=0), runs.features.max(axis=0))
    return (inside - mean) / deviation @ slopes + runs.gains.mean()


def predict_as_paper(runs: Runs, features: np.ndarray) -> np.ndarray:
    """An RBF ε-SVR on maturity and reliability."""
    from sklearn.svm import SVR

    columns = slice(len(PAPER_FEATURES))
    model = SVR(kernel="rbf", C=0.05, epsilon=0.01).fit(runs.features[:, columns], runs.gains)
    return np.asarray(model.predict(features[:, columns]))


def left_out(runs: Runs, groups: np.ndarray, as_paper: bool = False) -> np.ndarray:
    """Each run's gain, as predicted from the runs of the other groups: concepts, or collections."""
    predicted, model = np.empty(len(runs.gains)), predict_as_paper if as_paper else predict
    for group in np.unique(groups):
        predicted[groups == group] = model(runs[groups != group], runs.features[groups == group])
    return predicted


def intervals(runs: Runs, features: np.ndarray) -> np.ndarray:
    """Rows of value, low and high. They hold 90% of the errors made on collections that were left out."""
    values = predict(runs, features)
    held_out = left_out(runs, runs.collections if len(set(runs.collections)) > 1 else runs.concepts)
    errors = np.abs(runs.gains - held_out) / (np.abs(held_out) + SPREAD_FLOOR)
    reach = np.quantile(errors, COVERAGE) * (np.abs(values) + SPREAD_FLOOR)
    return np.column_stack([values, values - reach, values + reach])


def forecast(runs: Runs, features: Mapping[str, float]) -> Interval:
    """A feature that is lacking counts as usual. No gain can take AP past 1."""
    row = [features.get(name, usual) for name, usual in zip(FEATURES, runs.features.mean(axis=0), strict=True)]
    return Interval(*np.minimum(intervals(runs, np.array([row]))[0], 1 - features["own_ap"]).tolist())


def cumulative_gain(predicted: np.ndarray, actual: np.ndarray) -> dict[str, np.ndarray]:
    """The second paper's Eq. 3 for the top 0, 1, 2… concepts, beside its three baselines."""
    orders = {
        "predicted": actual[np.argsort(-predicted, kind="stable")],
        "best": np.sort(actual)[::-1],
        "random": np.full(len(actual), actual.mean()),
        "worst": np.sort(actual),
    }
    return {name: np.concatenate([[0], np.cumsum(gains)]) for name, gains in orders.items()}
