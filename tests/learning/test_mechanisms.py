"""Each mechanism of the default learner, in a library where it matters, against the same learner without it."""

from dataclasses import fields, replace

import numpy as np
import pytest
from worlds import World, run_hands_free

from salic_desktop.learning import groups
from salic_desktop.learning.evidence import Labels, Source, reliability
from salic_desktop.learning.learner import Learner
from salic_desktop.learning.model.selection import margin_of
from salic_desktop.learning.scores import average_precision, informativeness, sigmoid
from salic_desktop.learning.tuning import DEFAULT, Tuning
from salic_desktop.studies.ablation import OTHER_VALUES


def without(name):
    return replace(DEFAULT, **{name: OTHER_VALUES[name]})


def gain_from(name, make, judge=lambda world, learner: world.ap(learner.fit.scores), worlds=3):
    """`make` gives a world and its learner for a seed."""
    pairs = [make(seed) for seed in range(worlds)]
    return np.mean([judge(world, one) - judge(world, replace(one, tuning=without(name))) for world, one in pairs])


def plain(seed, **options):
    world = World(seed=seed, **options)
    return world, world.learner(labels=world.seed(4))


def among_those_that_lack_the_word(world, learner):
    return average_precision(world.truth[~world.tags[:, 0]], learner.fit.scores[~world.tags[:, 0]])


def test_there_are_few_constants_and_the_study_moves_each():
    assert [field.name for field in fields(Tuning)] == list(OTHER_VALUES) and len(OTHER_VALUES) <= 20


def test_the_tags_teach():
    assert gain_from("tag_weight", plain) > 0.1


def test_the_name_teaches():
    def make(seed):
        world = World(seed=seed, tagged_share=0)
        return world, world.learner(labels=world.seed(4), description=world.direction)

    assert gain_from("name_weight", make) > 0.1


def test_labels_overrule_a_misleading_name():
    def make(seed):
        world = World(seed=seed, tagged_share=0, signal=4)
        return world, world.learner(description=np.roll(world.direction, 1))

    assert gain_from("hint_prior", make) > 0.01


def test_a_word_of_like_meaning_counts():
    def make(seed):
        world = World(seed=seed)
        learner = world.learner("hound", world.seed(4))
        return world, replace(learner, topic=replace(learner.topic, likeness=0.9 * (np.arange(len(world.words)) == 0)))

    assert gain_from("synonym_floor", make) > 0.1


def test_the_unlabelled_photos_sharpen_the_boundary():
    assert gain_from("spread_share", lambda seed: plain(seed, tagged_share=0, signal=4, share=0.3)) > 0.01


def test_labels_hold_the_boundary_while_it_spreads():
    def fit_to_labels(world, learner):
        return average_precision(learner.labels.values, learner.fit.picture_scores[learner.labels.rows])

    def make(seed):
        world = World(seed=seed, tagged_share=0, signal=1.5)
        return world, world.answer(world.learner(), 3)

    assert gain_from("label_anchor", make, fit_to_labels) > 0


def test_a_careful_owners_other_keywords_mark_negatives():
    def make(seed):
        return plain(seed, tag_rate=0.95, tagged_share=0.5, signal=2)

    assert gain_from("keyword_weight", make, among_those_that_lack_the_word) > 0.03


def in_albums(seed, shuffled=False):
    world = World(seed=seed, signal=2)
    order = np.argsort(world.truth + world.random.normal(0, 0.35, len(world.truth)))
    albums = np.argsort(order) // 30
    world.groupings = [world.random.permutation(albums) if shuffled else albums]
    return world, world.learner()


def test_albums_help_and_shuffled_ones_cost_nothing():
    assert gain_from("group_weight", in_albums, among_those_that_lack_the_word) > 0.05
    assert gain_from("group_weight", lambda seed: in_albums(seed, shuffled=True)) == pytest.approx(0, abs=0.002)


def test_an_exported_classifier_owes_nothing_to_albums():
    world, learner = in_albums(0)
    world.groupings = []
    assert world.learner().fit.classifier.weights == pytest.approx(learner.fit.classifier.weights)


def test_events_are_runs_of_capture_times_and_places_are_cells():
    assert groups.events(np.array([10.6, np.nan, 10.5, 30.0, 10.7, 11.5])).tolist() == [0, -1, 0, 2, 0, 1]
    assert groups.events(np.full(2, np.nan)).tolist() == [-1, -1]
    near, far, nowhere = (48.8581, 2.2945), (-33.85, 151.21), (np.nan, np.nan)
    assert groups.places(*np.array([near, far, nowhere, near]).T).tolist() == [1, 0, -1, 1]


def test_a_burst_of_labels_counts_as_about_one():
    world = World(tagged_share=0)
    odd, burst = np.flatnonzero(~world.truth)[500], np.arange(2950, 3000)
    world.vectors[burst] = world.vectors[odd] + world.random.normal(0, 0.05, (len(burst), 96))
    one, all_ = (world.learner(labels=world.seed() + Labels.of(rows, True)) for rows in (burst[:1], burst))
    assert np.corrcoef(one.fit.scores, all_.fit.scores)[0, 1] > 0.98


@pytest.mark.parametrize("name", ["word_odds", "bag_odds"])
def test_the_oracle_hears_the_word_and_its_company(name):
    def make(seed):
        world = World(seed=seed, tag_rate=0.4)
        world.tags[:, -1] = world.truth & (world.random.random(len(world.truth)) < 0.6)
        return world, world.learner()

    def sureness(world, learner):
        return learner.oracle.p_positive[world.tags[:, 0 if name == "word_odds" else -1]].mean()

    assert gain_from(name, make, sureness) > 0.02


def test_p_v_is_eq_6_of_the_classifiers_score():
    learner = World().learner()
    batch = learner.suggest(200)
    margins = learner.fit.picture_scores[batch.rows] / margin_of(learner.fit, DEFAULT)
    assert batch.p_v == pytest.approx(np.minimum(informativeness(margins), 0.99), abs=1e-6)


def test_a_round_has_both_sides_and_untagged_photos():
    learner = World(tag_rate=0.9, signal=1.5, tagged_share=0.7).learner()
    batch, unshared = learner.suggest(20), replace(learner, tuning=without("smallest_side")).suggest(20)
    assert min(batch.positive.sum(), (~batch.positive).sum()) >= 6 and (~learner.pool.tagged[batch.rows]).sum() >= 6
    assert batch.rows.tolist() != unshared.rows.tolist()


def test_hands_free_labels_are_those_that_the_tags_are_sure_of_and_count_as_far():
    run, batches = run_hands_free(World().learner())
    sureness, added = np.concatenate([batch.p_t for batch in batches]), run.learner.labels
    assert sureness.min() >= DEFAULT.sure_enough
    assert added.weights[added.sources == Source.ORACLE] == pytest.approx(2 * sureness - 1)


def test_hands_free_labels_of_one_side_do_not_make_a_concept_common():
    world = World(share=0.04, tag_rate=0.15)
    learner = world.learner()
    rows = np.setdiff1d(np.flatnonzero(world.tags[:, 0]), learner.labels.rows)
    after = learner.plus(Labels.of(rows, True, 0.8, 1, sources=Source.ORACLE))
    assert after.fit.prevalence < 2 * world.truth.mean()


@pytest.mark.parametrize("options", [{"tagged_share": 0}, {"shuffle": True}])
def test_rounds_accepted_unseen_change_nothing_where_tags_say_nothing(options):
    learner = first = World(**options).learner()
    for number in range(1, 6):
        batch = learner.suggest(20)
        learner = learner.plus(
            Labels.of(batch.rows, batch.positive, reliability(batch.p_t), number, sources=Source.BULK)
        )
    assert learner.fit.scores == pytest.approx(first.fit.scores)


@pytest.mark.parametrize("share", [0.05, 0.4])
def test_probabilities_add_up_to_about_the_true_count(share):
    world = World(share=share, signal=3.5)
    learner: Learner = world.answer(world.learner())
    assert sigmoid(learner.fit.scores).sum() == pytest.approx(world.truth.sum(), rel=0.5)
