"""What each constant of the default learner earns: the figures with it switched off, or moved."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from salic_desktop.facts import Doing
from salic_desktop.learning.scores import average_precision, sigmoid
from salic_desktop.learning.tuning import DEFAULT, Tuning
from salic_desktop.studies.collection import Collection
from salic_desktop.studies.result import Record, Result
from salic_desktop.studies.trials import ANSWERS_A_ROUND, Protocol, Trial
from salic_desktop.task import Task

AS_SHIPPED, ROUNDS, PER_SIDE = "as shipped", 5, 10
# The value that switches a mechanism off, where there is one. Otherwise a value well away from the tuned one.
OTHER_VALUES: dict[str, float] = {
    "weight_variance": 3,
    "tag_weight": 0,
    "name_weight": 0,
    "hint_doubt": 0,
    "hint_prior": 1,
    "synonym_floor": 1,
    "ridge": 1000,
    "spread_share": 0,
    "label_anchor": 0,
    "region_weight": 0,
    "sharpness": 1,
    "group_weight": 0,
    "keyword_weight": 0,
    "word_odds": 1,
    "bag_odds": 0,
    "margin": 3,
    "smallest_side": 0,
    "near_duplicate": 1.1,
    "sure_enough": 0.5,
}


def _figures(trial: Trial) -> Record:
    """In points. AP is on the test photos, except within the pool, where it is over those that lack the word."""
    collection, learner = trial.collection, trial.learner
    lacking = ~learner.carries_name
    lacking[trial.seed.rows] = False
    within_pool = average_precision(trial.truth[lacking], learner.fit.scores[lacking])
    surprises = []
    for number in range(1, ROUNDS + 1):
        batch = learner.suggest(ANSWERS_A_ROUND)
        surprises += (((batch.positive == trial.truth[batch.rows]) - batch.p_t) ** 2).tolist()
        learner = learner.plus(trial.answers(batch.rows, number))
    beliefs = sigmoid(collection.test_scores(learner.fit.classifier))
    likely = np.argsort(-beliefs)[: max(10, (beliefs > 0.5).sum())]
    figures = {
        "hands_free": collection.test_ap(trial.concept, trial.hands_free().fit.classifier),
        "assisted": collection.test_ap(trial.concept, learner.fit.classifier),
        "within_pool": within_pool,
        "oracle_brier": np.mean(surprises),
        "probability_error": abs(beliefs[likely].mean() - collection.test_truth[trial.concept][likely].mean()),
    }
    return {name: 100 * float(value) for name, value in figures.items()}


def _mean_figures(collection: Collection, protocol: Protocol, tuning: Tuning) -> Record:
    protocol = replace(protocol, large_oracle=False)
    rows = [
        _figures(Trial(collection, name, protocol, PER_SIDE, tuning=tuning)) for name in protocol.chosen(collection)
    ]
    return {key: round(float(np.mean([row[key] for row in rows])), 2) for key in rows[0]}


def ablation(collections: Mapping[str, Collection], protocol: Protocol, task: Task) -> Result:
    tunings = {AS_SHIPPED: DEFAULT}
    tunings |= {f"{name} = {value}": replace(DEFAULT, **{name: value}) for name, value in OTHER_VALUES.items()}
    records: list[Record] = [
        {"series": change, "collection": name, **_mean_figures(collection, protocol, tunings[change])}
        for change in task.each(Doing.RUNNING_TRIALS(), list(tunings))
        for name, collection in collections.items()
    ]
    return Result("The learner with each constant changed", "hands_free", "assisted", records, lines=False)
