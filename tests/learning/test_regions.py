from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from salic_desktop import region_format
from salic_desktop.learning import pool as pools
from salic_desktop.learning.evidence import NO_LABELS, Labels, Topic
from salic_desktop.learning.learner import Learner
from salic_desktop.learning.model import view
from salic_desktop.learning.pointing import Box, point, vector_within
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.scores import average_precision
from salic_desktop.learning.tuning import DEFAULT
from salic_desktop.region_format import PACKED, REGIONS, WIDTH

WHOLE_ONLY = replace(DEFAULT, region_weight=0)
# Twenty-four tiles, in four rows of six.
TILES = np.arange(14)[:, None] * 4 // 14 * 6 + np.arange(14) * 6 // 14


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


class SmallThings:
    """Each photo is a scene with 24 things in it. One photo in eight has the thing that is sought, in one tile."""

    def __init__(self, size=1200):
        random = np.random.default_rng(0)
        things, scenes = (unit(random.normal(size=(count, WIDTH))) for count in (200, 40))
        self.direction, self.truth = things[0].astype(np.float32), random.random(size) < 1 / 8
        shown, self.tiles = random.integers(1, len(things), (size, REGIONS)), random.integers(REGIONS, size=size)
        shown[self.truth, self.tiles[self.truth]] = 0
        regions = unit(things[shown] + 0.7 * scenes[random.integers(len(scenes), size=size), None])
        self.vectors = unit(regions.mean(axis=1) + 0.02 * random.normal(size=(size, WIDTH))).astype(np.float32)
        self.packed = np.frombuffer(b"".join(region_format.pack(one, TILES) for one in regions), PACKED)
        self.read = []

    def read_regions(self, rows):
        self.read += rows.tolist()
        return self.packed[rows]

    def learner(self, labels=NO_LABELS, tuning=DEFAULT, **topic):
        pool = Pool(self.vectors.copy(), sparse.csr_array((len(self.truth), 0)), [], read_regions=self.read_regions)
        return Learner(pool, replace(Topic.of(pool, "thing"), **topic), labels, tuning)

    def labels(self, per_side, **options):
        rows = np.concatenate([np.flatnonzero(self.truth == side)[:per_side] for side in (True, False)])
        return Labels.of(rows, self.truth[rows], **options)

    def ap(self, learner):
        unseen = np.setdiff1d(np.arange(len(self.truth)), learner.labels.rows)
        return average_precision(self.truth[unseen], learner.fit.scores[unseen])

    def box(self, row):
        down, across = divmod(self.tiles[row], 6)
        return Box(across / 6, down / 4, (across + 1) / 6, (down + 1) / 4)


@pytest.fixture(scope="module")
def world():
    return SmallThings()


def test_a_name_finds_a_thing_that_the_whole_picture_hides(world):
    close, whole = (world.ap(world.learner(tuning=one, description=world.direction)) for one in (DEFAULT, WHOLE_ONLY))
    assert close > 0.9 and close > whole + 0.3


def test_labels_choose_the_regions_where_the_name_means_nothing(world):
    close, whole = (world.ap(world.learner(world.labels(40), one)) for one in (DEFAULT, WHOLE_ONLY))
    assert close > whole + 0.3


def test_one_box_teaches_more_than_its_yes(world):
    plain = world.learner(labels := world.labels(1))
    boxed = plain.pool.regions.direction_of({labels.rows[0]: world.box(labels.rows[0])})
    assert world.ap(world.learner(labels, boxed=boxed)) > world.ap(plain) + 0.3


def test_an_answers_held_out_score_owes_nothing_to_the_regions_that_it_chose(world):
    gaps = []
    for seed in range(5):
        values = np.random.default_rng(seed).random(80) < 0.5
        tested, scores, _ = world.learner(Labels.of(np.arange(80), values, rounds=1)).fit.held_out
        gaps.append((scores[tested.values].mean() - scores[~tested.values].mean()) / scores.std())
    assert np.mean(gaps) < 0.25


def test_the_portable_classifier_scores_as_the_library_does(world):
    learner = world.learner(world.labels(10), description=world.direction)
    portable = learner.pool.portable(learner.fit.classifier)
    assert portable(world.vectors, world.packed) == pytest.approx(learner.fit.picture_scores, abs=0.01)
    with pytest.raises(ValueError, match="regions"):
        portable(world.vectors)


def test_a_large_library_has_only_a_sample_and_a_shortlist_read(world, monkeypatch):
    monkeypatch.setattr(pools, "SAMPLE", 300)
    monkeypatch.setattr(view, "SHORTLIST", 300)
    world.read.clear()
    close = world.ap(world.learner(world.labels(10), description=world.direction))
    assert len(set(world.read)) <= 620
    assert close > world.ap(world.learner(world.labels(10), WHOLE_ONLY, description=world.direction)) + 0.1


def test_it_points_at_the_thing(world):
    rows = np.flatnonzero(world.truth)
    for row, box in zip(rows, point(world.packed[rows], world.direction), strict=True):
        left, top, right, bottom = world.box(row)
        assert box.left < (left + right) / 2 < box.right and box.top < (top + bottom) / 2 < box.bottom
        assert 0 <= box.left < box.right <= min(box.left + 0.65, 1)
        assert vector_within(world.packed[row], world.box(row)) @ world.direction > 0.5


@pytest.mark.parametrize("tiles", [[], [0, 5, 18, 23], range(12)], ids=["nowhere", "scattered", "large"])
def test_it_does_not_pretend_to_know_the_place(world, tiles):
    regions = np.tile(unit(np.ones(WIDTH)), (REGIONS, 1))
    regions[list(tiles)] = world.direction
    assert point(np.frombuffer(region_format.pack(regions, TILES), PACKED), world.direction) == [None]
