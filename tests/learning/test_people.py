import numpy as np
import pytest
from families import faces_like, pool_of, someone, unit, work_through

from salic_desktop.learning.evidence import NO_LABELS, NO_ROWS, Labels
from salic_desktop.learning.people.faces import Appearance
from salic_desktop.learning.people.identity import Identity
from salic_desktop.learning.tagging.face_scorer import FaceScorer
from salic_desktop.learning.tagging.proposals import Proposals


class Album:
    """The photos given, and 300 of strangers."""

    def __init__(self, photos, named, random, others_keyworded=(), noise=1.0):
        photos = [*photos, *([someone(random)] for _ in range(300))]
        self.faces, self.size = faces_like(photos, random, noise), len(photos)
        self.carries = np.isin(range(self.size), named)
        self.pool = pool_of(self.carries | np.isin(range(self.size), others_keyworded), random)

    def scorer(self, labels, others=(), **more):
        days = np.arange(self.size) * 30.0
        identity = Identity(self.faces, self.carries, self.pool.keyworded, days, labels.answered, **more)
        return FaceScorer(self.pool, labels, identity, others)

    def first(self, count):
        return np.arange(self.size) < count


def test_no_name_is_proposed_before_an_answer_however_alike_the_faces():
    anna = someone(random := np.random.default_rng(0))
    album = Album([[anna]] * 60, range(20), random, noise=0.3)
    assert Proposals(album.scorer(NO_LABELS)).count == 0
    _, tagged, pages = work_through(album.scorer, album.first(60))
    assert sorted(tagged) == list(range(20, 60)) and sum(map(len, pages)) == 3


@pytest.mark.parametrize("seed", range(20))
def test_the_partner_who_is_in_every_named_photo_is_not_taken_for_her_even_with_slips(seed):
    random = np.random.default_rng(seed)
    anna, partner = someone(random), someone(random)
    album = Album([[partner, anna]] * 25 + [[anna]] * 25 + [[partner]] * 50, range(3), random)
    _, tagged, _ = work_through(album.scorer, album.first(50), slips=0.03, seed=seed)
    assert (tagged < 50).sum() >= 44 and (tagged >= 50).sum() <= 1


def test_a_name_on_someone_elses_photo_tags_none_of_their_others():
    random = np.random.default_rng(0)
    album = Album([[someone(random)]] * 40 + [[someone(random)]] * 40, [0, 1, 2, 3, 50], random)
    assert sorted(work_through(album.scorer, album.first(40))[1]) == list(range(4, 40))


def test_a_child_is_followed_through_time_to_faces_that_are_nothing_like_the_named_ones():
    random = np.random.default_rng(0)
    baby, teenager = someone(random), someone(random)
    ages = [[np.cos(angle) * baby + np.sin(angle) * teenager] for angle in np.linspace(0, 2.2, 150)]
    album = Album(ages, range(4), random)
    _, tagged, pages = work_through(album.scorer, album.first(150))
    assert (tagged < 150).all() and len(tagged) >= 135 and sum(map(len, pages)) <= 40


def test_a_sister_who_looks_alike_costs_looks_but_not_the_promise():
    precisions = []
    for seed in range(20):
        anna = someone(random := np.random.default_rng(seed))
        sister = unit(0.7 * anna + 0.7 * someone(random))
        album = Album([[anna]] * 70 + [[sister]] * 50, range(8), random, others_keyworded=range(70, 76))
        tagged = work_through(album.scorer, album.first(70), seed=seed)[1]
        assert (tagged < 70).sum() >= 55
        precisions.append((tagged < 70).mean())
    assert np.sum(np.array(precisions) < 0.9) <= 1


def test_one_face_is_not_proposed_for_two_people():
    anna = someone(random := np.random.default_rng(0))
    sister = unit(0.7 * anna + 0.7 * someone(random))
    album = Album([[anna]] * 40 + [[sister]] * 5, range(8), random, noise=0.8)
    hers = Appearance(sister.astype(np.float32), NO_ROWS, NO_ROWS, np.zeros(0))
    labels = Labels.of([10, 11, 12], [True] * 3, rounds=1)
    alone, beside_her = (Proposals(album.scorer(labels, others)).probabilities() for others in ([], [hers]))
    assert (alone[40:45] > 0.5).all() and (beside_her[40:45] < 0.5).all() and (beside_her[8:40] > 0.5).all()


def test_a_face_that_a_file_marks_is_the_one_asked_about():
    random = np.random.default_rng(0)
    anna, partner = someone(random), someone(random)
    album = Album([[partner, anna]] * 3 + [[anna]] * 20 + [[partner]] * 40, range(3), random)
    pages = work_through(lambda labels: album.scorer(labels, marked=np.array([1, 3, 5])), album.first(23))[2]
    assert len(pages[0]) == 2 and (pages[0].rows < 23).all()


def test_a_name_on_eight_different_people_has_nothing_ticked():
    album = Album([], range(8), np.random.default_rng(0))
    proposals, tagged, _ = work_through(album.scorer, album.first(8))
    assert not len(tagged) and proposals.probabilities(proposals.candidates).max(initial=0) < 0.5


def test_faces_that_are_only_loosely_alike_are_not_offered_for_naming():
    random = np.random.default_rng(0)
    for noise, offered in (1.0, 1), (1.4, 0):
        faces = faces_like([[someone(random)]] * 300, random, noise)
        assert faces.recurring and len(faces.worth_naming) == offered


def test_a_face_that_is_mostly_tiny_is_not_offered_for_naming():
    random = np.random.default_rng(0)
    faces = faces_like([[someone(random)]] * 300, random, 1.0)
    faces.pixels[100:] = 20
    assert faces.recurring and not faces.worth_naming


def test_faces_that_recur_are_found_and_strangers_are_not():
    random = np.random.default_rng(0)
    album = Album([[someone(random)]] * 12 + [[someone(random)]] * 30, [], random)
    assert [sorted(one.rows) for one in album.faces.recurring] == [list(range(12, 42)), list(range(12))]
