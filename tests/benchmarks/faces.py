"""What faces cost: finding them beside an import of camera photos, and a round among 150,000 of them.

python tests/benchmarks/faces.py [FOLDER_OF_CAMERA_PHOTOS]
"""

import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
from generated import SCRATCH, large_jpegs, library_of
from rounds import seconds

from families import faces_like, someone  # isort: skip

from salic_desktop.face_format import FACE
from salic_desktop.facts import Undoable
from salic_desktop.library.handle import Library
from salic_desktop.task import Task
from salic_desktop.workflows.ingest import finding_faces, importing
from salic_desktop.workflows.teach import adopting, deciding, editing, rounds

PHOTOS, FAMILY, ROUNDS = 100_000, 12, 3


def finding(folder):
    with tempfile.TemporaryDirectory() as scratch, Library.open_or_create(Path(scratch, "new.salic")) as library:
        imported = seconds(lambda: importing.import_folder(library, folder, Task()))
        found = seconds(lambda: finding_faces.turn_on(library, Task()))
        count = library.faces.count()[0] // FACE.itemsize
        print(f"import {imported:.0f} s; finding its {count:,} faces adds {found / imported:.0%}")


def give_faces(library, random):
    """Three faces for every two photos, half of them a dozen people's. Returns the photos of each of those."""
    family, photos_of = [someone(random) for _ in range(FAMILY)], [set() for _ in range(FAMILY)]
    with library.transaction():
        for photo in range(1, PHOTOS + 1, 2):
            chosen = random.choice(2 * FAMILY, 3, replace=False)
            faces = faces_like([[family[one] if one < FAMILY else someone(random) for one in chosen]], random)
            stored = np.zeros(3, FACE)
            stored["vector"], stored["box"], stored["pixels"] = faces.vectors, (0.4, 0.4, 0.5, 0.55), 80
            library.faces.save(photo, stored, {})
            for one in chosen[chosen < FAMILY]:
                photos_of[one].add(photo)
        library.meta.finds_faces = True
    return photos_of


def teaching():
    with Library(shutil.copy(library_of(PHOTOS), SCRATCH / "copy.salic")) as library:
        task, random, times = Task(), np.random.default_rng(0), []
        photos_of = give_faces(library, random)
        for number, photos in enumerate(photos_of):
            editing.edit(library, sorted(photos)[::5], [f"People|Name {number}"], [])
        people = adopting.adopt(library, [f"name {number}" for number in range(FAMILY)], task)
        with library.history.step(Undoable.NAME_FACES(n=1)) as step:
            for one in people:
                step.put(one._replace(kind="person"))
        for number in list(range(FAMILY)) * ROUNDS:
            concept = library.concepts.get(people[number].id)
            taken = seconds(lambda concept=concept: rounds.next_page(library, concept, task))
            if not (page := rounds.open_page(library, concept)):
                continue
            times.append(taken)
            deciding.answer(library, concept, {item.photo: item.photo in photos_of[number] for item in page})
    first, *later = times
    print(f"the first round {first:.1f} s; {len(later)} more: median {median(later):.2f} s, worst {max(later):.2f} s")


if __name__ == "__main__":
    teaching()
    finding(Path(sys.argv[1]) if sys.argv[1:] else large_jpegs())
