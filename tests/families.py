"""Made-up families: faces as vectors, and occasions as times and places. The truth is known."""

import numpy as np
from scipy import sparse

from salic_desktop.face_format import FACE, WIDTH
from salic_desktop.learning.evidence import NO_LABELS, Labels
from salic_desktop.learning.occasions.occasions import Whereabouts
from salic_desktop.learning.people.faces import Faces
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.tagging import next_round
from salic_desktop.learning.tagging.proposals import Proposals

HOME, UNKNOWN = (52.4, 9.7), (np.nan, np.nan)


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def pool_of(keyworded, random, vectors=None):
    vectors = random.normal(size=(len(keyworded), 64)) if vectors is None else vectors
    return Pool(vectors.astype(np.float32), sparse.csr_array(keyworded[:, None].astype(np.float32)), ["any"])


def faces_like(people_by_photo, random, noise=1.0):
    """Each person is a vector. With the usual noise, a face has SFace's usual likeness of 0.7 to it."""
    rows = np.repeat(range(len(people_by_photo)), list(map(len, people_by_photo)))
    people = np.array([person for photo in people_by_photo for person in photo])
    packed = np.zeros(len(rows), FACE)
    packed["vector"] = unit(people + noise * unit(random.normal(size=people.shape)))
    packed["box"], packed["pixels"] = (0.4, 0.4, 0.5, 0.55), 80
    return Faces(rows, packed, {}, len(people_by_photo))


def someone(random):
    return unit(random.normal(size=WIDTH))


class Diary:
    """Sixty ordinary days at home, and whatever is added."""

    def __init__(self, home=HOME):
        self.random, self.photos, self.names = np.random.default_rng(0), [], []
        for day in range(20, 3000, 50):
            self.add("", day, where=home)

    def add(self, name, start, days=1, where=UNKNOWN, folder=0, camera=0, each_day=8):
        for day in range(days):
            for hour in np.linspace(9, 18, each_day):
                self.photos.append(
                    (folder, camera, start + day + hour / 24, *(where + self.random.normal(0, 0.001, 2)))
                )
                self.names.append(name)

    def of(self, *names):
        return np.isin(self.names, names)

    def some_of(self, name, every=3):
        return self.of(name) & (np.arange(len(self.names)) % every == 0)

    @property
    def whereabouts(self):
        folders, cameras, *rest = np.array(self.photos).T
        return Whereabouts(folders.astype(int), cameras.astype(int), *rest)


def work_through(scorer_with, truth, slips=0.0, seed=0, labels=NO_LABELS):
    """Answers every round. Returns the last proposals, the rows that would be tagged, and the pages."""
    random, pages, twice = np.random.default_rng(seed), [], []
    for number in range(1, 60):
        proposals = Proposals(scorer_with(labels), asked_twice=np.array(twice, int))
        if next_round.stage(proposals) == next_round.Stage.DONE:
            return proposals, np.append(proposals.unseen[: proposals.count], proposals.confirmed), pages
        pages.append(cards := next_round.next_round(proposals, np.zeros(len(truth)), None, seed).cards)
        twice += np.intersect1d(cards.rows, labels.rows).tolist()
        said = truth[cards.rows] != (random.random(len(cards)) < slips)
        labels = labels[~np.isin(labels.rows, cards.rows)] + Labels.of(cards.rows, said, rounds=number)
    raise AssertionError("it never said that it was done")
