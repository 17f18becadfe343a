import re
from pathlib import Path

import numpy as np
import pytest
from worlds import World, run_hands_free

from salic_desktop.errors import NothingToLearnFrom
from salic_desktop.learning.evidence import Labels, Source
from salic_desktop.learning.learner import Stop, Tags
from salic_desktop.learning.measure.audit import doubtful_tags
from salic_desktop.learning.model import linear, picture_model
from salic_desktop.learning.model.picture_model import labels_only
from salic_desktop.learning.scores import average_precision, fuse
from salic_desktop.learning.tagging.learner_scorer import LearnerScorer
from salic_desktop.learning.tagging.proposals import Proposals

NO_LABELS = Labels.of([], [])


def test_hands_free_beats_the_seed_and_says_why_it_stopped():
    world = World()
    run, batches = run_hands_free(learner := world.learner())
    assert world.ap(run.learner.fit.scores) > world.seed_only_ap(learner) + 0.15
    assert batches and run.reason
    rows, sides = (np.concatenate([getattr(batch, name) for batch in batches]) for name in ("rows", "positive"))
    assert learner.pool.tagged[rows].all()
    assert (world.truth[rows] == sides).mean() > 0.8


def test_suggestions_are_ranked_by_eq_4_of_the_scores_shown():
    batch = (learner := World().learner()).suggest(20)
    assert len(set(batch.rows) - set(learner.labels.rows)) == 20
    assert batch.p_vt == pytest.approx(fuse(batch.p_v, batch.p_t))
    assert (np.diff(batch.p_vt) <= 1e-6).all() and (batch.p_t >= 0.5).all()
    assert 6 <= batch.positive.sum() <= 14


def test_p_t_depends_on_the_tags_alone():
    world = World()
    world.tags[100:140] = world.tags[np.argmax(world.tags[:, 0])]
    learner = world.learner()
    assert np.ptp(learner.oracle.p_positive[100:140]) < 0.002  # each learns from all the photos but itself
    assert (learner.scored.p_t[~learner.pool.tagged] == 0.5).all()


def test_correcting_mistakes_and_accepting_the_rest_does_not_discredit_the_tags():
    world = World()

    def sureness(source_when_right):
        learner = world.learner()
        for number in 1, 2, 3:
            batch = learner.suggest(20)
            sources = np.where(world.truth[batch.rows] == batch.positive, source_when_right, Source.PERSON)
            learner = learner.plus(Labels.of(batch.rows, world.truth[batch.rows], rounds=number, sources=sources))
        return learner.suggest(20).p_t.mean()

    assert sureness(Source.BULK) == pytest.approx(sureness(Source.PERSON), abs=0.05)


def test_a_name_that_means_nothing_learns_as_well():
    world = World()
    expected = world.learner().fit.scores
    world.words = ["zorblik", *world.words[1:]]
    assert world.learner("zorblik").fit.scores == pytest.approx(expected)
    assert world.learner("šuo", tags_for=["zorblik"]).fit.scores == pytest.approx(expected)


def test_a_tag_named_against_pulls_against():
    world = World()
    cats = world.shows[:, 1] & ~world.truth
    plain, against = world.learner(), world.learner(tags_against=["cat"])
    assert against.oracle.word_pulls[1] < plain.oracle.word_pulls[1] - 0.3
    assert against.fit.scores[cats].mean() < plain.fit.scores[cats].mean()


@pytest.mark.parametrize("count", [310, 1500])
def test_many_labels_give_the_classifier_that_a_direct_solve_would(monkeypatch, count):
    world = World(width=400)
    labels = Labels.of(np.arange(count), world.truth[:count], rounds=np.arange(count) // 20)
    iterated = world.learner(labels=labels).fit.scores
    for module in linear, picture_model:
        monkeypatch.setattr(module, "LARGEST_DIRECT", 10_000)
    assert iterated == pytest.approx(world.learner(labels=labels).fit.scores, abs=0.01)


def uncertainty_ap(world, learner):
    pool, labels = learner.pool, learner.labels
    for _ in range(5):
        distance = np.abs(labels_only(pool, labels, 3)(pool.features))
        distance[labels.rows] = np.inf
        labels += Labels.of(rows := np.argsort(distance)[:20], world.truth[rows])
    return world.ap(labels_only(pool, labels, 3)(pool.features))


@pytest.mark.parametrize(
    ("options", "name"),
    [({"tagged_share": 0}, "dog"), ({"tagged_share": 0.02}, "dog"), ({}, "unheard of"), ({"shuffle": True}, "dog")],
)
def test_without_useful_tags_it_is_no_worse_than_uncertainty_sampling(options, name):
    differences = []
    for seed in range(6):
        learner = (world := World(seed=seed, **options)).learner(name)
        differences.append(world.ap(world.answer(learner).fit.scores) - uncertainty_ap(world, learner))
    assert np.mean(differences) > -0.02


@pytest.mark.parametrize(("shuffle", "name"), [(True, "dog"), (False, "cake")], ids=["shuffled", "misleading"])
def test_bad_tags_are_nearly_always_noticed_and_do_no_harm_on_average(shuffle, name):
    noticed, gains = [], []
    for seed in range(10):
        run, batches = run_hands_free(learner := (world := World(shuffle=shuffle, seed=seed)).learner(name))
        noticed.append(learner.tags == Tags.MISLEADING and not batches and run.reason == Stop.UNRELIABLE_TAGS)
        gains.append(world.ap(run.learner.fit.scores) - world.seed_only_ap(learner))
    assert sum(noticed) >= 9 and np.mean(gains) > -0.01


def test_with_no_tags_nothing_is_labelled_hands_free():
    learner = World(tagged_share=0).learner()
    assert learner.tags == Tags.NONE
    assert run_hands_free(learner)[1] == []
    batch = learner.suggest(20)
    assert (batch.p_t == 0.5).all() and (batch.positive == (learner.fit.scores[batch.rows] > 0)).all()


def test_zero_labels_start_from_the_tags_or_say_what_to_do():
    world = World()
    assert world.ap(world.learner(labels=NO_LABELS).fit.scores) > 0.6
    clueless = world.learner("unheard of", NO_LABELS)
    with pytest.raises(NothingToLearnFrom, match="Label a few"):
        clueless.suggest(20)
    assert len(clueless.propose_seed(28, 0)) == 28


def test_the_seed_page_includes_positives_that_lack_the_word():
    world = World()
    page = world.learner(labels=NO_LABELS).propose_seed(28, 0)
    likely = page.rows[page.positive]
    assert (world.truth[likely] & ~world.tags[likely, 0]).sum() >= 3
    assert world.truth[page.rows[~page.positive]].mean() < 0.2


@pytest.mark.parametrize("name", ["dog", "unheard of"])
def test_only_positives(name):
    world = World()
    learner = world.learner(name, world.seed()[:10])
    assert world.ap(learner.fit.scores) > 3 * world.truth.mean()
    assert len(learner.suggest(20)) == 20


def test_a_concept_with_15_photos_in_9000():
    world = World(9000, share=15 / 9000, signal=6, tag_rate=0.5, seed=2)
    learner = world.learner(labels=world.seed(5))
    assert world.ap(run_hands_free(learner)[0].learner.fit.scores) > world.seed_only_ap(learner) - 0.02
    assert world.ap(world.answer(learner, 3).fit.scores) > 0.85


def test_a_30_photo_library_is_used_up_without_repeats():
    world = World(30, share=0.4)
    learner = world.answer(world.learner(labels=world.seed(3)), 2)
    assert sorted(learner.labels.rows) == list(range(30))
    assert len(learner.suggest(20)) == 0
    assert run_hands_free(learner)[1] == []


def test_a_burst_gives_one_suggestion_and_none_if_it_is_a_check_photo():
    world = World()
    first = world.learner().suggest(20).rows[0]
    burst = np.append(np.arange(2700, 3000), first)
    world.vectors[burst] = world.vectors[first] + world.random.normal(0, 0.05, (len(burst), 96))
    world.tags[burst] = world.tags[first]
    learner = world.learner()
    batch = learner.suggest(200)
    assert len(batch) == 200 and np.isin(batch.rows, burst).sum() <= 1
    assert not np.isin(learner.suggest(400, checks=burst[:1]).rows, burst).any()


def test_the_same_answers_give_the_same_suggestions():
    first, second = (World().answer(World().learner(), 2).suggest(20) for _ in range(2))
    assert first.rows.tolist() == second.rows.tolist() and first.p_vt.tolist() == second.p_vt.tolist()


def test_wide_vectors_are_solved_in_the_dual_and_export_in_their_own_space():
    world = World(300, width=2500, signal=9, share=0.2)
    learner = world.learner()
    assert learner.pool.features.shape[1] <= 300
    assert learner.pool.portable(learner.fit.classifier)(world.vectors) == pytest.approx(
        learner.fit.picture_scores, abs=0.01
    )
    assert world.ap(learner.fit.scores) > 0.8


def test_the_audit_finds_missing_and_wrong_tags():
    world = World(signal=4)
    world.tags[np.flatnonzero(~world.truth)[-20:], 0] = True
    missing, wrong = doubtful_tags(Proposals(LearnerScorer(world.learner())), 50)
    assert world.truth[missing].mean() > 0.9 and not world.tags[missing, 0].any()
    assert len(wrong) >= 15 and world.truth[wrong[:15]].mean() < 0.2


def test_the_manuals_example_learns():
    manual = (Path(__file__).parents[2] / "docs" / "python.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", manual, re.S)[1], names := {})
    assert average_precision(names["is_dog"], names["log_odds"]) > 0.8


@pytest.mark.parametrize(("name", "word"), [("beach", "beaches"), ("puppies", "puppy"), ("leaf", "leaves")])
def test_another_number_of_the_name_is_evidence_but_not_its_keyword(name, word):
    world = World()
    expected = world.learner().fit.scores
    world.words = [word, *(f"other {number}" for number in range(1, len(world.words)))]
    assert world.learner(name).fit.scores == pytest.approx(expected) and not world.learner(name).carries_name.any()
