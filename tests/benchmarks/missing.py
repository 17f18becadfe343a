"""How often the stated range of missing photos holds the truth, after each of the first rounds.

python tests/benchmarks/missing.py DATA LIBRARY [SEED]

LIBRARY is an import of DATA/pool with its tags, and is not changed.
"""

import shutil
import sys
from pathlib import Path

import numpy as np
from generated import SCRATCH

from salic_desktop.library.handle import Library
from salic_desktop.photos.tables import read_truth_table
from salic_desktop.task import Task
from salic_desktop.workflows.teach import concepts, deciding, proposing, rounds

ROUNDS = 5


def claims(library, name, matches):
    """For each round that ends with figures: its number, the bounds, and the truth."""
    concept, task = concepts.create(library, name), Task()
    lacking = matches - set(library.tags.photos_with([concept.word], 1))
    for number in range(1, ROUNDS + 1):
        rounds.next_page(library, concept, task)
        deciding.answer(
            library, concept, {one.photo: one.photo in matches for one in rounds.open_page(library, concept)}
        )
        if figures := (proposed := proposing.choose(library, concept, task)).figures:
            yield number, figures.missing_low, figures.missing_high, len(lacking - set(proposed.photos))


if __name__ == "__main__":
    truths = read_truth_table(Path(sys.argv[1], "labels.csv"))
    with Library(Path(shutil.copy(sys.argv[2], SCRATCH / f"missing-{Path(sys.argv[1]).name}.salic"))) as library:
        library.meta.seed = int(sys.argv[3]) if sys.argv[3:] else 0
        photos, found = dict(library.catalogue.photo_paths()), []
        for name, truth in truths.items():
            found += claims(library, name, {photo for photo, path in photos.items() if truth["pool", path]})
    _, low, high, true = np.array(found).T
    low_holds, high_holds = np.mean(low.round() <= true), np.mean(high.round() >= true)
    print(f"{len(found)} ranges: the lower end holds {low_holds:.0%}, and the upper {high_holds:.0%}")
