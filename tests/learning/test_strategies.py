"""The contract that every strategy keeps."""

from dataclasses import replace

import numpy as np
import pytest
from worlds import World

from salic_desktop.errors import SalicError
from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.paper.svm import bag_of_words_oracle, train_svm
from salic_desktop.learning.scores import fuse
from salic_desktop.learning.strategies import STRATEGIES, Setting, simulate

WORLD = World(900, tag_rate=0.6, share=0.25)
LEARNER = WORLD.learner()
TRAINING = Labels.of(np.arange(400), WORLD.truth[:400])
SETTING = Setting(LEARNER.pool, LEARNER.topic, TRAINING, WORLD.truth.astype(float), barred=np.arange(400))
every_strategy = pytest.mark.parametrize("strategy", STRATEGIES.values(), ids=STRATEGIES)


@every_strategy
def test_a_batch_is_new_distinct_bounded_and_repeatable(strategy):
    batch, again = (strategy.query(SETTING, LEARNER.labels, 11) for _ in range(2))
    assert len(set(batch.rows)) == len(batch) <= 11
    assert not set(batch.rows) & {*LEARNER.labels.rows, *SETTING.barred}
    assert batch.rows.tolist() == again.rows.tolist()
    assert batch.p_vt == pytest.approx(fuse(batch.p_v, batch.p_t))
    assert len(batch) or strategy is STRATEGIES["robust logistic regression"]


@every_strategy
def test_it_learns_something(strategy):
    *_, (_, classifier) = simulate(strategy, SETTING, LEARNER.labels, 2, 10)
    assert WORLD.ap(classifier(LEARNER.pool.features)) > 1.5 * WORLD.truth.mean()


@every_strategy
def test_an_exhausted_pool_gives_an_empty_batch(strategy):
    assert len(strategy.query(replace(SETTING, barred=np.arange(900)), LEARNER.labels, 10)) == 0


@every_strategy
def test_only_error_free_strategies_read_the_truth(strategy):
    batch, blind = strategy.query(SETTING, LEARNER.labels, 10), replace(SETTING, truth=None)
    if strategy.needs_truth:
        assert (batch.positive == WORLD.truth[batch.rows]).all()
        with pytest.raises(SalicError, match="true labels"):
            strategy.query(blind, LEARNER.labels, 10)
    else:
        assert strategy.query(blind, LEARNER.labels, 10).rows.tolist() == batch.rows.tolist()


def test_eq_10_averages_one_weak_classifier_a_round():
    *_, (labels, classifier) = simulate(STRATEGIES["negatives only, aggregated"], SETTING, LEARNER.labels, 2, 10)
    parts = [labels[(labels.rounds == number) | labels.values] for number in (1, 2)]
    weak = [train_svm(LEARNER.pool.features[part.rows], part.values).weights for part in parts]
    assert classifier.weights == pytest.approx(np.mean(weak, axis=0), abs=0.03)


def test_the_papers_oracle_takes_a_word_list_and_pca():
    pool = LEARNER.pool
    assert WORLD.ap(bag_of_words_oracle(pool, TRAINING, components=40)) > 0.55
    assert WORLD.ap(bag_of_words_oracle(pool, TRAINING, vocabulary=set(WORLD.words) - {"dog"})) < 0.4
