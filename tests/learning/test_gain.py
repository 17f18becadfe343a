import numpy as np
import pytest
from worlds import World

from salic_desktop.learning.measure import forecast
from salic_desktop.learning.measure.checks import Measurement, Rankings, draw_checks
from salic_desktop.learning.model.picture_model import labels_only

NONE = np.zeros(0, int)


def rankings_of(world):
    learner = world.learner(labels=world.seed(5))
    seed_scores = labels_only(learner.pool, learner.labels)(learner.pool.features)
    return Rankings(seed_scores, learner.fit.scores, learner.fit.prevalence)


@pytest.mark.parametrize("swapped", [False, True], ids=["gain", "loss"])
def test_sixty_checks_estimate_the_gain_and_their_interval_covers_it(swapped):
    world = World(seed=1)
    rankings = rankings_of(world)
    if swapped:
        rankings = Rankings(rankings.now, rankings.seed, rankings.prevalence)
    actual, found = world.ap(rankings.now) - world.ap(rankings.seed), []
    for seed in range(100):
        rows, chances = draw_checks(rankings, NONE, 60, seed)
        found.append(Measurement(rankings, rows, world.truth[rows], chances).gain(rankings.now))
    values, lows, highs = np.array(found).T
    assert values.mean() == pytest.approx(actual, abs=0.05)
    assert ((lows <= actual) & (actual <= highs)).mean() > 0.8


def test_the_stated_chances_are_the_real_ones():
    rankings = rankings_of(World(400))
    sizes = [np.sum(1 / (60 * draw_checks(rankings, NONE, 60, seed)[1])) for seed in range(300)]
    assert np.mean(sizes) == pytest.approx(400, rel=0.05)


def test_checking_every_photo_gives_the_exact_gain_even_in_two_draws():
    world = World(120, share=0.3)
    rankings = rankings_of(world)
    first = draw_checks(rankings, NONE, 50, 0)
    rows, chances = map(np.concatenate, zip(first, draw_checks(rankings, first[0], 500, 0), strict=True))
    assert sorted(rows) == list(range(120))
    measurement = Measurement(rankings, rows, world.truth[rows], chances)
    assert measurement.gain(rankings.now) == pytest.approx([world.ap(rankings.now) - world.ap(rankings.seed)] * 3)


def made_up_runs():
    random = np.random.default_rng(0)
    features = random.random((200, len(forecast.FEATURES)))
    gains = 0.3 * features[:, forecast.FEATURES.index("own_gain")] + random.normal(0, 0.02, 200)
    return forecast.Runs(np.arange(200) % 10, features, gains, np.arange(200) % 2)


def test_a_concept_left_out_cannot_inform_its_own_prediction():
    runs = made_up_runs()
    altered = forecast.Runs(runs.concepts, runs.features, runs.gains + (runs.concepts == 3), runs.collections)
    for as_paper in False, True:
        before, after = (forecast.left_out(one, one.concepts, as_paper)[runs.concepts == 3] for one in (runs, altered))
        assert before == pytest.approx(after)


def test_a_forecast_follows_the_runs():
    value, low, high = forecast.forecast(made_up_runs(), dict.fromkeys(forecast.FEATURES, 0.5) | {"own_gain": 0.8})
    assert low < 0.24 < high and value == pytest.approx(0.24, abs=0.01)


def test_cumulative_gain_by_hand():
    curves = forecast.cumulative_gain(np.array([1, 3, 2]), np.array([6.0, 3, 0]))
    expected = {"predicted": [0, 3, 3, 9], "best": [0, 6, 9, 9], "random": [0, 3, 6, 9], "worst": [0, 0, 3, 9]}
    assert {name: curve.tolist() for name, curve in curves.items()} == expected
