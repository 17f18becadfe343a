"""Completing keywords, in made-up libraries of albums whose truth is known."""

import numpy as np
import pytest
from scipy import sparse

from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.keywords import regression, survey
from salic_desktop.learning.keywords.survey import Survey
from salic_desktop.learning.keywords.trust import Trust
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.scores import sigmoid
from salic_desktop.learning.tagging import newcomers, next_round
from salic_desktop.learning.tagging.proposals import Proposals
from salic_desktop.learning.tagging.survey_scorer import SurveyScorer

THINGS, ALBUMS, ALBUM_SIZE, WIDTH = 8, 30, 80, 48
WORDS = [*(f"thing{number}" for number in range(THINGS)), "favourite", "anything"]
NO_LABELS, BORNE_OUT = Labels.of([], []), Trust(np.array([0, 0, -3.0]), True)


class World:
    def __init__(self, seed, diligence=1.0, bare_albums=0):
        random = np.random.default_rng(seed)
        self.albums = np.arange(ALBUMS).repeat(ALBUM_SIZE)
        self.truth = random.random((len(self.albums), THINGS)) < random.beta(0.4, 2, (ALBUMS, THINGS))[self.albums]
        vectors = 0.6 * self.truth @ random.normal(size=(THINGS, WIDTH)) + random.normal(size=(len(self.albums), WIDTH))
        self.vectors = (vectors + 0.3 * random.normal(size=(ALBUMS, WIDTH))[self.albums]).astype(np.float32)
        self.keyworded = (random.random(len(self.albums)) < 0.4) & (self.albums >= bare_albums)
        written = self.truth & (random.random(self.truth.shape) < diligence)
        columns = written, random.random(len(self.albums)) < 0.1, np.ones(len(self.albums))
        self.tags = np.column_stack(columns).astype(np.float32) * self.keyworded[:, None]
        self.pool = Pool(self.vectors.copy(), sparse.csr_array(self.tags), WORDS, groupings=[self.albums])
        self.survey = Survey(self.pool)

    def proposals(self, thing, labels=NO_LABELS, trust=BORNE_OUT):
        return Proposals(SurveyScorer(self.survey, self.survey.numbers[WORDS[thing]], labels, trust))

    def answers(self, thing, rows):
        return Labels.of(rows, self.truth[rows, thing], rounds=1)


def test_no_score_owes_anything_to_the_photos_own_keywords():
    world = World(0)
    row = np.flatnonzero(world.keyworded)[5]
    flipped = world.tags.copy()
    flipped[row] = 1 - flipped[row]
    fits = [
        regression.Regression(world.pool, sparse.csr_array(tags), world.keyworded) for tags in (world.tags, flipped)
    ]
    block = fits[0].block_of[row]
    first, second = (fit.scores(block) for fit in fits)
    place = list(fits[0].blocks[block]).index(row)
    assert first.inside[place] == pytest.approx(second.inside[place], abs=1e-3)
    assert first.outside == pytest.approx(second.outside, abs=1e-3) and not np.allclose(first.inside, second.inside)


def test_calibrating_on_a_sample_hardly_moves_the_likely_scores(monkeypatch):
    world = World(2)
    monkeypatch.setattr(survey, "MOST_CALIBRATED", 2000)
    whole, sampled = (
        sigmoid(one.candidates(one.numbers["thing0"]).scores) for one in (world.survey, Survey(world.pool))
    )
    assert not np.array_equal(whole, sampled) and sampled[whole > 0.8] == pytest.approx(whole[whole > 0.8], abs=0.05)


def test_what_cannot_be_learnt_is_told_apart_and_what_is_lacking_is_counted():
    world = World(1)
    qualities = {word: world.survey.qualities[number] for word, number in world.survey.numbers.items()}
    assert [word for word in WORDS if not qualities[word].learnable] == ["favourite", "anything"]
    lacking = sum(qualities[word].lacking for word in WORDS[:THINGS])
    assert lacking == pytest.approx(world.truth[~world.keyworded].sum(), rel=0.15)


def test_the_promise_holds_once_answers_have_borne_the_keywords_out():
    shares, found, missing = [], 0, 0
    for world in map(World, range(4)):
        for thing in range(THINGS):
            assert world.proposals(thing, trust=Trust(np.zeros(3))).count == 0
            proposals = world.proposals(thing)
            right = world.truth[proposals.unseen[: proposals.count], thing]
            shares += [right.mean()] if proposals.count else []
            found, missing = found + right.sum(), missing + world.truth[~world.keyworded, thing].sum()
    assert np.mean(np.array(shares) >= 0.9) >= 0.9 and found > 0.6 * missing


def test_albums_with_no_keywords_wait_for_the_keywords_own_answers():
    world = World(2, bare_albums=10)
    before = world.proposals(0)
    assert (world.albums[before.unseen[: before.count]] >= 10).all() and len(before.to_check) > 20
    asked = next_round.next_round(before, before.oracle().log_odds, 12, 0).cards.rows
    after = world.proposals(0, world.answers(0, asked))
    assert (world.albums[after.unseen[: after.count]] < 10).sum() > 20
    refused = world.proposals(0, Labels.of(asked, False, rounds=1))
    assert (world.albums[refused.unseen[: refused.count]] >= 10).all()


def test_answers_lower_the_trust_but_never_raise_it():
    keywords, scores, settings = np.arange(6).repeat(10), np.full(60, 2.0), np.zeros(60, int)
    pleased, let_down = (Trust.of(keywords, scores, settings, np.arange(60) % 10 < yes) for yes in (10, 4))
    assert pleased.is_borne_out and pleased.shifts[0] == 0 and let_down.shifts[0] <= -1
    assert not Trust.of(0 * keywords, scores, settings, scores > 0).is_borne_out  # one keyword speaks for no other


def test_a_careless_owner_is_no_guide():
    world = World(3, diligence=0.35)
    assert not any(world.survey.is_careful_with(world.survey.numbers[word]) for word in WORDS[:THINGS])
    assert world.proposals(0, world.answers(0, world.proposals(0).unseen[:24])).scorer.is_outgrown


def test_an_import_must_look_like_what_was_vouched_for_or_be_sampled():
    world = World(4)
    dogs, new = np.flatnonzero(world.truth[:, 0]), range(2000, len(world.albums))
    strange = world.vectors.copy()
    strange[new] = np.random.default_rng(0).normal(size=(len(new), WIDTH))
    pools = world.pool, Pool(strange, sparse.csr_array(world.tags), WORDS)
    likely, known, is_new = dogs[::2], dogs[1::2], dogs[::2] >= new.start

    def waiting(pool, yes=0, no=0):
        sample = Labels.of(np.arange(yes + no) + new.start, np.arange(yes + no) < yes)
        waits = newcomers.unchecked(pool, [new], likely, known, sample, 0.9)
        assert not waits[~is_new].any()
        return waits[is_new].mean()

    assert waiting(pools[0]) < 0.3 and waiting(pools[0], yes=4, no=4) == 1
    assert waiting(pools[1]) == 1 and waiting(pools[1], yes=8) == 0


def test_a_no_never_raises_another_photos_score():
    world = World(2, bare_albums=10)
    before = world.proposals(0).scores
    for row in np.flatnonzero(world.albums < 10)[::97]:
        assert (world.proposals(0, Labels.of([row], False, rounds=1)).scores <= before + 1e-4).all()
