"""What a concept with a personal name learns from one box, with the hint of that name and without it.

python tests/benchmarks/boxes.py DATA LIBRARY [SEED]

LIBRARY is an import of DATA/pool, and is not changed. Each box is where the app itself points for the true name.
"""

import shutil
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from generated import SCRATCH

from salic_desktop.learning import pointing
from salic_desktop.learning.model.fitting import learn
from salic_desktop.learning.scores import average_precision
from salic_desktop.learning.tuning import DEFAULT
from salic_desktop.library import learners
from salic_desktop.library.handle import Library
from salic_desktop.photos.tables import read_truth_table
from salic_desktop.store.concepts import PERSON, Label
from salic_desktop.task import Task

PERSONAL_NAMES = "Rocky", "Luna"  # one box for each
TRIED = 80  # matches, since the app does not point at a part of every photo


def precisions(library, true_name, truth, random):
    """For each box: the AP with the personal name's hint, and without it."""
    loaded = library.loaded(Task())
    pool, matches = loaded.pool, random.permutation(np.flatnonzero(truth))[:TRIED]
    boxes = pointing.point(pool.regions.of(matches), learners.topic_for(library, pool, true_name).description)
    boxed = [(int(row), box) for row, box in zip(matches, boxes, strict=True) if box]
    for name, (row, box) in zip(PERSONAL_NAMES, boxed, strict=False):
        named = learners.topic_for(library, pool, name)
        topic = replace(named, boxed=pool.regions.direction_of({row: box}), boxed_rows=(row,))
        labels = loaded.labels([Label(1, int(loaded.photos[row]), True, PERSON, 0)])
        topics = topic, replace(topic, description=None)
        yield [average_precision(truth, learn(pool, one, labels, DEFAULT).scores) for one in topics]


if __name__ == "__main__":
    truths = read_truth_table(Path(sys.argv[1], "labels.csv"))
    random = np.random.default_rng(int(sys.argv[3]) if sys.argv[3:] else 0)
    with Library(Path(shutil.copy(sys.argv[2], SCRATCH / f"boxes-{Path(sys.argv[1]).name}.salic"))) as library:
        paths, photos, found = dict(library.catalogue.photo_paths()), library.loaded(Task()).photos.tolist(), []
        for name, truth in truths.items():
            is_match = np.array([truth["pool", paths[photo]] for photo in photos], bool)
            found += precisions(library, name.replace("_", " "), is_match, random)
    hinted, unhinted = 100 * np.mean(found, axis=0)
    print(f"{len(found)} boxes: AP {hinted:.1f} with the name's hint, and {unhinted:.1f} without")
