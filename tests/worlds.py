"""Made-up libraries whose true labels are known."""

import numpy as np
from scipy import sparse

from salic_desktop.learning.evidence import Labels, Topic
from salic_desktop.learning.learner import HandsFree, Learner
from salic_desktop.learning.model.picture_model import labels_only
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.scores import average_precision
from salic_desktop.learning.tuning import DEFAULT

THINGS = ["dog", "cat", "beach", "car", "tree", "boat", "cake", "snow"]
FILLERS = [f"word{number}" for number in range(40)]


class World:
    """Each photo shows some of eight things. Its vector hints at them, and its tags name a few."""

    def __init__(
        self, size=3000, tag_rate=0.3, tagged_share=0.8, share=0.12, seed=0, width=96, signal=2.6, shuffle=False
    ):
        random = self.random = np.random.default_rng(seed)
        self.shows = random.random((size, len(THINGS))) < [share] + [0.15] * (len(THINGS) - 1)
        directions = np.linalg.qr(random.normal(size=(width, len(THINGS))))[0].T
        self.vectors = (signal * self.shows @ directions + random.normal(size=(size, width))).astype(np.float32)
        named = random.random(self.shows.shape) < np.where(self.shows, tag_rate, 0.002)
        self.tags = np.hstack([named, random.random((size, len(FILLERS))) < 0.06])
        self.tags &= (random.random(size) < tagged_share)[:, None]
        if shuffle:
            self.tags = random.permutation(self.tags)
        self.truth, self.words = self.shows[:, 0], THINGS + FILLERS
        self.direction, self.groupings = directions[0], []

    def pool(self):
        tags = sparse.csr_array(self.tags.astype(np.float32))
        return Pool(self.vectors.copy(), tags, self.words, groupings=self.groupings)

    def seed(self, per_side=10):
        rows = np.concatenate([np.flatnonzero(self.truth == side)[:per_side] for side in (True, False)])
        return Labels.of(rows, self.truth[rows])

    def learner(self, name="dog", labels=None, tuning=DEFAULT, **topic):
        pool = self.pool()
        return Learner(pool, Topic.of(pool, name, **topic), self.seed() if labels is None else labels, tuning)

    def ap(self, scores):
        return average_precision(self.truth, scores)

    def seed_only_ap(self, learner):
        return self.ap(labels_only(learner.pool, learner.labels.seed)(learner.pool.features))

    def answer(self, learner, rounds=5):
        for number in range(1, rounds + 1):
            rows = learner.suggest(20).rows
            learner = learner.plus(Labels.of(rows, self.truth[rows], rounds=number))
        return learner


def run_hands_free(learner):
    run = HandsFree(learner)
    return run, list(run)
