from dataclasses import replace

import numpy as np
import pytest
from worlds import World

from salic_desktop.learning.evidence import Labels, Source
from salic_desktop.learning.measure.promise import ONLY_CONFIRMED, Evidence, Outlook
from salic_desktop.learning.path import Path
from salic_desktop.learning.route import Stage
from salic_desktop.learning.scores import sigmoid


def sampled_outlook(seed, shift, slope, answers=60):
    """Scores whose real meaning the outlook does not know, and a random sample of the better ones."""
    random = np.random.default_rng(seed)
    scores = np.sort(random.normal(-2, 3, 3000))[::-1]
    truth = random.random(len(scores)) < sigmoid(slope * scores + shift)
    asked = random.choice(900, answers, replace=False)
    evidence = Evidence(scores[asked], truth[asked], np.ones(answers))
    return Outlook(np.delete(scores, asked), evidence, int(truth[asked].sum())), np.delete(truth, asked)


@pytest.mark.parametrize(("shift", "slope"), [(0, 1), (-1.5, 1), (1, 1), (-0.5, 0.6)])
def test_the_promise_and_the_lower_bound_hold_even_if_the_scores_are_off(shift, slope):
    kept, bounded, errors = [], [], []
    for seed in range(30):
        outlook, truth = sampled_outlook(seed, shift, slope)
        count = outlook.count_for(0.9)
        precision = (outlook.confirmed + truth[:count].sum()) / (outlook.confirmed + count)
        figures = outlook.figures(count)
        kept.append(precision >= 0.88)
        bounded.append(precision >= figures.precision_low)
        errors.append(abs(precision - figures.precision))
    assert np.mean(kept) >= 0.85 and np.mean(bounded) >= 0.8 and np.mean(errors) < 0.05


def test_a_stricter_promise_proposes_fewer_and_none_that_is_probably_wrong():
    outlook, _ = sampled_outlook(0, 0, 1, answers=200)
    counts = [outlook.count_for(promise) for promise in (0.8, 0.9, 0.95, ONLY_CONFIRMED)]
    assert counts[0] > counts[1] > counts[2] > counts[3] == 0
    generous = replace(outlook, confirmed=10**6)
    assert generous.chances[generous.count_for(0.8) - 1] >= 0.5


def test_answers_from_elsewhere_vouch_for_nothing():
    scores = np.linspace(12, -12, 1000)
    below = Evidence(np.full(200, -3.0), np.zeros(200, bool), np.ones(200))
    one_burst = Evidence(np.full(50, 12.0), np.ones(50, bool), np.full(50, 1 / 50))
    assert [Outlook(scores, evidence, 0).count_for(0.9) for evidence in (below, one_burst)] == [0, 0]


def walk(world, looks):
    """Yields the path before each page, and at the end."""
    path = Path(world.learner(labels=Labels.of([], [])))
    for number in range(looks // 20):
        yield path
        if path.stage == Stage.DONE:
            return
        rows = path.examples(20, 0) if path.stage == Stage.EXAMPLES else path.sheet(20, 0)
        asked = np.intersect1d(rows, path.answers.rows)
        learner = path.learner.plus(Labels.of(rows, world.truth[rows], rounds=number, proposed=True))
        path = Path(learner, asked_twice=np.append(path.asked_twice, asked), pages_since_round=0)
    yield path


def tagged_by(path):
    return np.append(path.confirmed, path.unseen[: path.count])


def test_a_common_concept_is_sampled_and_may_be_written_at_any_moment():
    precisions, recalls = [], []
    for seed in range(8):
        world = World(seed=seed, share=0.3, signal=3.2)
        paths = list(walk(world, 120))
        assert paths[0].count == paths[1].count == 0
        precisions += [world.truth[tagged_by(path)].mean() for path in paths[2:]]
        recalls.append(world.truth[tagged_by(paths[-1])].sum() / (world.truth & ~world.tags[:, 0]).sum())
    assert np.quantile(precisions, 0.1) > 0.88 and min(precisions) > 0.8 and np.mean(recalls) > 0.6


def test_a_rare_concept_is_confirmed_photo_by_photo_and_then_done():
    world = World(share=0.008, signal=5.5, tag_rate=0.4)
    *_, last = walk(world, 400)
    missing = (world.truth & ~world.tags[:, 0]).sum()
    assert last.stage == Stage.DONE and len(last.answers) <= 200 and len(last.confirmed) >= 0.85 * missing
    assert last.outlook.figures(last.count).missing_high >= missing - len(last.confirmed)


def test_pages_accepted_in_bulk_vouch_for_nothing():
    learner = (world := World(share=0.3, signal=4)).learner(labels=Labels.of([], []))
    for number in range(1, 5):
        rows = Path(learner).unseen[20 * number :][:20]
        sources = [Source.PERSON] + [Source.BULK] * 19
        learner = learner.plus(Labels.of(rows, world.truth[rows], rounds=number, sources=sources))
    assert Path(learner).count == 0 and len(Path(learner).confirmed) <= 4


def test_an_unlikely_yes_is_asked_about_once_more():
    world = World(signal=4)
    *_, path = walk(world, 60)
    slip = path.unseen[-1]
    path = replace(path, learner=path.learner.plus(Labels.of([slip], [True], rounds=9)))
    assert slip in path.sheet(20, 0) and slip not in replace(path, asked_twice=np.array([slip])).sheet(20, 0)


def test_rounds_come_while_much_is_out_of_reach():
    *_, hard = walk(World(share=0.4, signal=1.5), 40)
    *_, easy = walk(World(share=0.02, signal=5), 40)
    assert [replace(path, pages_since_round=3).stage for path in (hard, easy)] == [Stage.ROUND, Stage.CONFIRM]
