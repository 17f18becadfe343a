"""The loop, in made-up libraries whose truth is known."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from worlds import World

from salic_desktop.learning.evidence import NO_LABELS, Labels, Source
from salic_desktop.learning.measure.audit import doubtful_tags
from salic_desktop.learning.measure.hindsight import Hindsight
from salic_desktop.learning.model.fitting import HeldOut
from salic_desktop.learning.model.linear import logistic
from salic_desktop.learning.model.oracle import Naming, teach_oracle
from salic_desktop.learning.model.picture_model import labels_only
from salic_desktop.learning.scores import average_precision, fuse, sigmoid
from salic_desktop.learning.tagging import next_round
from salic_desktop.learning.tagging.calibration import NO_EVIDENCE, Calibration, Evidence
from salic_desktop.learning.tagging.cards import Cards
from salic_desktop.learning.tagging.learner_scorer import LearnerScorer
from salic_desktop.learning.tagging.next_round import Reason, Stage
from salic_desktop.learning.tagging.policy import ONLY_CONFIRMED
from salic_desktop.learning.tagging.proposals import Proposals
from salic_desktop.learning.tagging.scorers import Scorer
from salic_desktop.learning.tuning import DEFAULT


def answers(scores, values, weights=1.0, leads=1):
    return Evidence(*np.broadcast_arrays(scores, values, weights, leads))


def sampled(seed, shift=0, slope=1, count=60, slips=0):
    """Scores whose real meaning is not known, and answers on a random sample of the better ones."""
    random = np.random.default_rng(seed)
    scores = np.sort(random.normal(-2, 3, 3000))[::-1]
    truth = random.random(len(scores)) < sigmoid(slope * scores + shift)
    asked = random.choice(900, count, replace=False)
    said = answers(scores[asked], truth[asked] != (random.random(count) < slips))
    return Calibration(np.delete(scores, asked), said, said), np.delete(truth, asked), truth[asked][said.values], truth


@pytest.mark.parametrize(
    ("shift", "slope", "slips"), [(0, 1, 0), (-1.5, 1, 0), (1, 1, 0), (-0.5, 0.6, 0), (0, 1, 0.03)]
)
def test_the_promise_and_both_bounds_hold_even_if_the_scores_are_off(shift, slope, slips):
    """Each should in 95% of runs, and 60 runs can tell that from 88%."""
    held, errors = [], []
    for seed in range(60):
        calibration, unseen, confirmed, truth = sampled(seed, shift, slope, slips=slips)
        count = calibration.count_for(0.9)
        right, figures = confirmed.sum() + unseen[:count].sum(), calibration.figures(count)
        precision = right / (len(confirmed) + count)
        held.append(
            [
                not count or precision >= 0.9,
                precision >= figures.precision_low,
                right / truth.sum() >= figures.recall_low,
            ]
        )
        errors.append(abs(precision - figures.precision))
    # With so flat a curve, most of what is missing lies far below any answer.
    assert np.mean(held, axis=0)[: 3 if slope == 1 else 2].min() >= 0.9 and np.mean(errors) < 0.04


def test_a_stricter_promise_proposes_fewer_and_none_that_is_probably_wrong():
    calibration = sampled(0, count=200)[0]
    counts = [calibration.count_for(promise) for promise in (0.8, 0.9, 0.95, ONLY_CONFIRMED)]
    assert counts[0] > counts[1] > counts[2] > counts[3] == 0
    generous = replace(calibration, answered=answers(np.array([9.0]), True, 10**6))
    assert generous.chances[generous.count_for(0.8) - 1] >= 0.5


def test_answers_from_elsewhere_vouch_for_nothing():
    scores = np.linspace(12, -12, 1000)
    below, one_burst = answers(np.full(200, -3.0), False), answers(np.full(50, 12.0), True, 1 / 50)
    assert [Calibration(scores, evidence, NO_EVIDENCE).count_for(0.9) for evidence in (below, one_burst)] == [0, 0]


def test_the_surest_half_cannot_speak_for_the_other():
    scores, at_the_top = np.linspace(12, -12, 1000), answers(np.linspace(12, 11, 40), True)
    assert Calibration(scores, at_the_top, NO_EVIDENCE).count_for(0.9) < 80
    assert Calibration(scores, at_the_top + answers(np.full(3, 4.0), True), NO_EVIDENCE).count_for(0.9) > 300


def test_confirmed_photos_count_as_far_as_a_yes_can_be_trusted():
    scores, tested = np.linspace(-3, -9, 500), answers(np.full(100, -4.0), np.arange(100) < 5)

    def bound(yeses):
        return Calibration(scores, tested, yeses).figures(0).precision_low

    likely, unlikely = answers(np.full(30, 3.0), True), answers(np.full(30, -1.5), True)
    assert bound(unlikely) + 0.2 < bound(unlikely._replace(leads=np.full(30, 2))) and bound(likely) > 0.95


def test_no_more_photos_are_said_to_be_missing_than_there_are():
    scores, yeses = np.linspace(4, 0, 500), answers(np.linspace(-2, 2, 24), True)
    unbounded = Calibration(scores, yeses, yeses)
    assert unbounded.figures(100).missing_high > 400 == replace(unbounded, lacking=524).figures(100).missing_high


def test_yeses_on_the_surest_photos_prove_nothing_missing_far_below_them():
    scores, yeses = np.linspace(6, -2, 10_000), answers(np.linspace(6, 5, 24), True)
    figures = Calibration(scores, yeses, yeses).figures(0)
    assert 300 < figures.missing_low < (scores >= 5).sum() and figures.missing_high > 8000


def test_an_answer_does_not_sway_its_own_impartial_score():
    random = np.random.default_rng(0)
    raw, values = random.normal(size=20), random.random(20) < 0.5

    def first_scores(value):
        said = Labels.of(np.arange(20), np.append(value, values[1:]))
        shift = logistic(
            np.column_stack([raw, np.ones(20)]), said.values, said.weights, np.array([1, 0]), np.array([1e-6, 2**0.5])
        )[1]
        return raw[0] + shift, HeldOut(said, raw + shift, raw).impartial_scores[0]

    swayed, impartial = np.subtract(first_scores(True), first_scores(False))
    assert swayed > 0.15 and abs(impartial) < 0.01


def page_of(proposals, count=20):
    return next_round.next_round(proposals, proposals.oracle().log_odds, count, 0)


def walk(world, looks):
    """Yields the proposals before each page, and at the end."""
    proposals = Proposals(LearnerScorer(world.learner(labels=NO_LABELS)))
    for number in range(looks // 20):
        yield proposals
        if next_round.stage(proposals) == Stage.DONE:
            return
        rows = page_of(proposals).cards.rows
        learner = proposals.scorer.learner.plus(Labels.of(rows, world.truth[rows], rounds=number, proposed=True))
        asked = np.intersect1d(rows, proposals.answers.rows)
        proposals = Proposals(LearnerScorer(learner), asked_twice=np.append(proposals.asked_twice, asked))
    yield proposals


def tagged_by(proposals):
    return np.append(proposals.confirmed, proposals.unseen[: proposals.count])


def test_every_page_is_a_round_whose_teaching_photos_eq_4_has_ranked():
    world, reasons, right, stated = World(share=0.3, signal=2.6), set(), [], []
    for proposals in walk(world, 160):
        cards, why = page_of(proposals)
        assert len(set(cards.rows)) == len(why) == (12 if why[0] == Reason.EXAMPLE else 20)
        assert cards.p_vt == pytest.approx(fuse(cards.p_v, cards.p_t))
        assert np.array_equal(cards.positive, proposals.probabilities(cards.rows) >= 0.5)
        assert np.array_equal(cards.p_t == 0.5, ~proposals.scorer.pool.tagged[cards.rows])
        assert (np.diff(cards.p_vt[np.array(why) == Reason.TEACH]) <= 0).all()
        reasons.update(why)
        right += (cards.positive == world.truth[cards.rows])[cards.p_t != 0.5].tolist()
        stated += cards.p_t[cards.p_t != 0.5].tolist()
    assert reasons >= {Reason.EXAMPLE, Reason.TEACH, Reason.MEASURE} and abs(np.mean(stated) - np.mean(right)) < 0.1


def test_check_photos_do_not_flatter_the_oracle():
    *_, proposals = walk(world := World(share=0.1), 40)
    plain, oracle, rows = proposals.unseen[-200:], proposals.oracle().log_odds, proposals.unseen[:400]
    checked = replace(proposals, checks=Labels.of(plain, world.truth[plain], rounds=-1))
    before, after = (Cards(one, oracle, 0, 2).of(rows) for one in (proposals, checked))
    assert abs(after.p_t[~after.positive].mean() - before.p_t[~before.positive].mean()) < 0.03


def test_the_oracle_changes_which_photos_teach():
    world = World(share=0.3, signal=2.6)
    world.groupings = [np.where(world.truth, 0, 10) + world.random.integers(0, 20, len(world.truth))]
    *_, proposals = walk(world, 60)
    oracle = proposals.oracle().log_odds
    pages = [next_round.next_round(proposals, odds, 20, 0) for odds in (oracle, -oracle)]
    first, second = (set(page.cards.rows[np.array(page.reasons) == Reason.TEACH]) for page in pages)
    assert len(first - second) >= 3


def test_the_oracle_knows_a_photos_company_and_never_its_picture():
    world = World(tagged_share=0.3)
    world.groupings = [np.where(world.truth, 0, 20) + world.random.integers(0, 20, len(world.truth))]
    pool, verdicts = world.pool(), np.where(world.truth, 0.9, 0.05)
    naming, bare = Naming(world.tags[:, 0].astype(float)), ~pool.tagged

    def odds(verdicts=verdicts, **others):
        return teach_oracle(pool, naming, verdicts, NO_LABELS, NO_LABELS, DEFAULT, **others).log_odds

    assert odds()[bare & world.truth].mean() > 0.5 > 0 > odds()[bare & ~world.truth].mean()
    row = np.flatnonzero(pool.tagged & ~world.truth)[0]
    assert odds(np.where(np.arange(pool.size) == row, 0.9, verdicts))[row] == pytest.approx(odds()[row], abs=0.03)
    pool.groupings = []
    puppies = world.truth & (world.random.random(pool.size) < 0.3)
    assert (
        not odds()[bare].any() and odds(other_yeses=sparse.csr_array(puppies[:, None] * 1.0))[bare & puppies].min() > 0
    )


def test_the_look_alikes_of_another_album_are_not_tagged_unseen():
    world = World(share=0.1, signal=4, tag_rate=0.5)
    albums = world.random.integers(2, 30, len(world.truth))
    albums[world.truth] = world.random.random(world.truth.sum()) < 0.35
    world.truth, world.groupings = albums == 0, [albums]
    world.tags[albums == 1, 0] = False
    for proposals in walk(world, 60):
        assert (albums[proposals.unseen[: proposals.count]] == 1).sum() <= 2
    assert np.isin(np.flatnonzero(albums == 1), proposals.withheld).sum() >= 10


def test_a_new_scorer_needs_only_scores_and_answers():
    class Noisy(Scorer):
        def __init__(self, labels):
            self.pool, self.labels = pool, labels

        carries = np.zeros(3000, bool)
        scores = property(lambda _: scores)
        held_out = property(lambda self: self.labels)

    world = World(share=0.2)
    pool, scores, labels = world.pool(), 6 * world.truth - 4 + 1.5 * world.random.normal(size=3000), NO_LABELS
    for number in range(5):
        rows = page_of(Proposals(Noisy(labels))).cards.rows
        labels = labels[~np.isin(labels.rows, rows)] + Labels.of(rows, world.truth[rows], rounds=number, proposed=True)
    right = world.truth[tagged_by(Proposals(Noisy(labels)))]
    assert right.mean() >= 0.9 and right.sum() > 0.8 * world.truth.sum()


def test_a_common_concept_is_sampled_and_may_be_written_at_any_moment():
    precisions, recalls = [], []
    for seed in range(8):
        world = World(seed=seed, share=0.3, signal=3.2)
        steps = list(walk(world, 120))
        assert steps[0].count == steps[1].count == 0
        precisions += [world.truth[tagged_by(proposals)].mean() for proposals in steps[2:]]
        recalls.append(world.truth[tagged_by(steps[-1])].sum() / (world.truth & ~world.tags[:, 0]).sum())
    assert np.mean(np.array(precisions) >= 0.9) >= 0.9 and min(precisions) > 0.85 and np.mean(recalls) > 0.6


def test_a_rare_concept_is_confirmed_photo_by_photo_and_then_done():
    world = World(share=0.008, signal=5.5, tag_rate=0.4)
    *_, last = walk(world, 400)
    missing = (world.truth & ~world.tags[:, 0]).sum()
    assert next_round.stage(last) == Stage.DONE and len(last.answers) <= 200 and len(last.confirmed) >= 0.85 * missing
    assert last.calibration.figures(last.count).missing_high >= missing - len(last.confirmed)


def test_pages_accepted_in_bulk_vouch_for_nothing():
    learner = (world := World(share=0.3, signal=4)).learner(labels=NO_LABELS)
    for number in range(1, 5):
        rows = Proposals(LearnerScorer(learner)).unseen[20 * number :][:20]
        sources = [Source.PERSON] + [Source.BULK] * 19
        learner = learner.plus(Labels.of(rows, world.truth[rows], rounds=number, sources=sources))
    proposals = Proposals(LearnerScorer(learner))
    assert proposals.count == 0 and len(proposals.confirmed) <= 4


def test_an_unlikely_yes_is_asked_about_once_more():
    *_, proposals = walk(World(signal=4), 60)
    slip = proposals.unseen[-1]
    proposals = replace(
        proposals, scorer=LearnerScorer(proposals.scorer.learner.plus(Labels.of([slip], [True], rounds=9)))
    )
    cards, reasons = page_of(proposals)
    assert reasons[cards.rows.tolist().index(slip)] == Reason.AGAIN
    assert slip not in page_of(replace(proposals, asked_twice=np.array([slip]))).cards.rows


def test_gain_in_hindsight_is_that_on_new_photos():
    errors, covered = [], []
    for seed in range(6):
        world = World(size=6000, seed=seed)
        new, truth = world.vectors[3000:], world.truth[3000:]
        world.vectors, world.tags, world.truth = world.vectors[:3000], world.tags[:3000], world.truth[:3000]
        steps = list(walk(world, 160))
        learner, first = steps[-1].scorer.learner, steps[1].scorer.labels
        start, end = (
            one(learner.pool.project(new)) for one in (labels_only(learner.pool, first), learner.fit.classifier)
        )
        true = average_precision(truth, end) - average_precision(truth, start)
        gain = Hindsight(steps[-1], first, NO_LABELS).gain(LearnerScorer(learner).new_photo_scores)
        errors.append(abs(gain.value - true)), covered.append(gain.low <= true <= gain.high)
        assert not Hindsight(steps[1], first, NO_LABELS).has_enough and gain.high - gain.low < 0.35
    assert np.mean(errors) < 0.06 and sum(covered) >= 5


def test_the_audit_doubts_tags_only_where_some_are_wrong():
    def doubted(world):
        return doubtful_tags(Proposals(LearnerScorer(world.learner())), 50)[1]

    careful, careless = World(signal=3), World(signal=3)
    careful.tags[:, 0] &= careful.truth
    careless.tags[:, 0] |= careless.random.random(3000) < 0.01
    assert (
        not len(doubted(careful)) and len(doubted(careless)) > 10 and (~careless.truth[doubted(careless)]).mean() > 0.5
    )
