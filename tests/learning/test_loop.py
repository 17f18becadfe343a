from dataclasses import replace

import numpy as np
import pytest
from worlds import World

from salic_desktop.learning.evidence import Labels, Source
from salic_desktop.learning.scores import sigmoid
from salic_desktop.learning.tagging import next_round
from salic_desktop.learning.tagging.calibration import Calibration, Evidence
from salic_desktop.learning.tagging.learner_scorer import LearnerScorer
from salic_desktop.learning.tagging.next_round import Stage
from salic_desktop.learning.tagging.policy import ONLY_CONFIRMED
from salic_desktop.learning.tagging.proposals import Proposals


def sampled_calibration(seed, shift, slope, answers=60):
    """Scores whose real meaning the calibration does not know, and a random sample of the better ones."""
    random = np.random.default_rng(seed)
    scores = np.sort(random.normal(-2, 3, 3000))[::-1]
    truth = random.random(len(scores)) < sigmoid(slope * scores + shift)
    asked = random.choice(900, answers, replace=False)
    evidence = Evidence(scores[asked], truth[asked], np.ones(answers))
    return Calibration(np.delete(scores, asked), evidence, int(truth[asked].sum())), np.delete(truth, asked)


@pytest.mark.parametrize(("shift", "slope"), [(0, 1), (-1.5, 1), (1, 1), (-0.5, 0.6)])
def test_the_promise_and_the_lower_bound_hold_even_if_the_scores_are_off(shift, slope):
    kept, bounded, errors = [], [], []
    for seed in range(30):
        calibration, truth = sampled_calibration(seed, shift, slope)
        count = calibration.count_for(0.9)
        precision = (calibration.confirmed + truth[:count].sum()) / (calibration.confirmed + count)
        figures = calibration.figures(count)
        kept.append(precision >= 0.88)
        bounded.append(precision >= figures.precision_low)
        errors.append(abs(precision - figures.precision))
    assert np.mean(kept) >= 0.85 and np.mean(bounded) >= 0.8 and np.mean(errors) < 0.05


def test_a_stricter_promise_proposes_fewer_and_none_that_is_probably_wrong():
    calibration, _ = sampled_calibration(0, 0, 1, answers=200)
    counts = [calibration.count_for(promise) for promise in (0.8, 0.9, 0.95, ONLY_CONFIRMED)]
    assert counts[0] > counts[1] > counts[2] > counts[3] == 0
    generous = replace(calibration, confirmed=10**6)
    assert generous.chances[generous.count_for(0.8) - 1] >= 0.5


def test_answers_from_elsewhere_vouch_for_nothing():
    scores = np.linspace(12, -12, 1000)
    below = Evidence(np.full(200, -3.0), np.zeros(200, bool), np.ones(200))
    one_burst = Evidence(np.full(50, 12.0), np.ones(50, bool), np.full(50, 1 / 50))
    assert [Calibration(scores, evidence, 0).count_for(0.9) for evidence in (below, one_burst)] == [0, 0]


def walk(world, looks):
    """Yields the proposals before each page, and at the end."""
    proposals = Proposals(LearnerScorer(world.learner(labels=Labels.of([], []))))
    for number in range(looks // 20):
        yield proposals
        if next_round.stage(proposals) == Stage.DONE:
            return
        rows = (
            next_round.examples(proposals, 20, 0)
            if next_round.stage(proposals) == Stage.EXAMPLES
            else next_round.sheet(proposals, 20, 0)
        )
        asked = np.intersect1d(rows, proposals.answers.rows)
        learner = proposals.scorer.learner.plus(Labels.of(rows, world.truth[rows], rounds=number, proposed=True))
        proposals = Proposals(LearnerScorer(learner), asked_twice=np.append(proposals.asked_twice, asked))
    yield proposals


def tagged_by(proposals):
    return np.append(proposals.confirmed, proposals.unseen[: proposals.count])


def test_a_common_concept_is_sampled_and_may_be_written_at_any_moment():
    precisions, recalls = [], []
    for seed in range(8):
        world = World(seed=seed, share=0.3, signal=3.2)
        paths = list(walk(world, 120))
        assert paths[0].count == paths[1].count == 0
        precisions += [world.truth[tagged_by(proposals)].mean() for proposals in paths[2:]]
        recalls.append(world.truth[tagged_by(paths[-1])].sum() / (world.truth & ~world.tags[:, 0]).sum())
    assert np.quantile(precisions, 0.1) > 0.88 and min(precisions) > 0.8 and np.mean(recalls) > 0.6


def test_a_rare_concept_is_confirmed_photo_by_photo_and_then_done():
    world = World(share=0.008, signal=5.5, tag_rate=0.4)
    *_, last = walk(world, 400)
    missing = (world.truth & ~world.tags[:, 0]).sum()
    assert next_round.stage(last) == Stage.DONE and len(last.answers) <= 200 and len(last.confirmed) >= 0.85 * missing
    assert last.calibration.figures(last.count).missing_high >= missing - len(last.confirmed)


def test_pages_accepted_in_bulk_vouch_for_nothing():
    learner = (world := World(share=0.3, signal=4)).learner(labels=Labels.of([], []))
    for number in range(1, 5):
        rows = Proposals(LearnerScorer(learner)).unseen[20 * number :][:20]
        sources = [Source.PERSON] + [Source.BULK] * 19
        learner = learner.plus(Labels.of(rows, world.truth[rows], rounds=number, sources=sources))
    assert Proposals(LearnerScorer(learner)).count == 0 and len(Proposals(LearnerScorer(learner)).confirmed) <= 4


def test_an_unlikely_yes_is_asked_about_once_more():
    world = World(signal=4)
    *_, proposals = walk(world, 60)
    slip = proposals.unseen[-1]
    proposals = replace(
        proposals, scorer=LearnerScorer(proposals.scorer.learner.plus(Labels.of([slip], [True], rounds=9)))
    )
    assert slip in next_round.sheet(proposals, 20, 0) and slip not in next_round.sheet(
        replace(proposals, asked_twice=np.array([slip])), 20, 0
    )


def test_rounds_come_while_much_is_out_of_reach():
    *_, hard = walk(World(share=0.4, signal=1.5), 40)
    *_, easy = walk(World(share=0.02, signal=5), 40)
    assert [next_round.stage(proposals) for proposals in (hard, easy)] == [Stage.ROUND, Stage.CONFIRM]
