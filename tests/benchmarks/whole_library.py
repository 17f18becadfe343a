"""200 keywords in 100,000 photos: adopting, pages, searches, new photos and planning the write.

python tests/benchmarks/whole_library.py
"""

import gc
import os
import resource
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from unittest.mock import patch

import numpy as np
from generated import KEYWORDS, SCRATCH, WIDTH, clip, keyworded_library, shows
from rounds import seconds

from salic_desktop.cli.main import GARBAGE_THRESHOLD
from salic_desktop.encoders.registry import Encoded
from salic_desktop.library import learners, surveys
from salic_desktop.library.handle import Library
from salic_desktop.task import Task
from salic_desktop.workflows.browse import searching
from salic_desktop.workflows.ingest import importing, reading
from salic_desktop.workflows.measure import keyword_rows, overview
from salic_desktop.workflows.publish import planning
from salic_desktop.workflows.teach import adopting, concepts, deciding, proposing, refreshing, scheduling

PAGES, NEW_PHOTOS = 20, 500
QUERIES = "word7", "word7 OR word8 -word9", "tag:word100", "folder:0012 untagged", "taken:2019-07", "IMG_00123"


def train_one(library, task):
    """A new concept, and then again after one more answer. Another goes first, to do what is done only once."""
    for thing in 1, 0:
        concept, photos = concepts.find(library, f"word{thing + 1}"), np.arange(1, 3000)
        concept = concept or concepts.create(library, f"word{thing + 1}")
        present = shows(photos, thing, KEYWORDS // 2)
        seed = {int(one): yes for yes in (True, False) for one in photos[present == yes][:10]}
        deciding.answer(library, concept, seed)
        update = partial(overview.update, library, concept, task)
        first = seconds(update)
        deciding.answer(library, concept, {int(photos[present][10]): True})
        again = seconds(update)
        library.history.undo(), library.history.undo()
    return first, again


def adopt_all(library, task):
    started, rows_at = time.perf_counter(), []
    adopting.adopt(library, [f"word{number + 1}" for number in range(KEYWORDS)], task)
    while behind := refreshing.outdated(library):
        refreshing.refresh(library, behind, task, seconds=0.3)
        rows_at.append(time.perf_counter() - started)
    return rows_at


def answer_pages(library, task):
    waits = []
    for _ in range(PAGES):
        started = time.perf_counter()
        concept = scheduling.next_page(library, task)
        waits.append(time.perf_counter() - started)
        thing, page = int(concept.name.removeprefix("word")) - 1, deciding.page(library, concept)
        deciding.answer(library, concept, {one.photo: bool(shows(one.photo, thing, KEYWORDS // 2)) for one in page})
    refreshing.refresh(library, library.concepts.all(), task)
    return waits


def add_photos(library, task):
    """Beyond what they cost an empty library. The encoder is left out of both, since its noise would drown that."""
    folder, random = library.catalogue.folders()[0].path / "new", np.random.default_rng(1)
    folder.mkdir()
    try:
        for number in range(NEW_PHOTOS):
            clip(number + 1).save(folder / f"{number}.jpg")
        with patch.object(
            reading.Reader, "_encoder", lambda _: lambda _: Encoded(random.normal(size=WIDTH) / WIDTH**0.5)
        ):
            read = seconds(lambda: importing.rescan(library, task))
            with tempfile.TemporaryDirectory() as scratch, Library.open_or_create(Path(scratch, "new.salic")) as empty:
                read -= seconds(lambda: importing.import_folder(empty, folder, task))
        return read, seconds(lambda: refreshing.refresh(library, library.concepts.all(), task))
    finally:
        shutil.rmtree(folder)


def measure(path):
    gc.set_threshold(GARBAGE_THRESHOLD)  # as the command line does. The window collects between events
    copy, task = shutil.copy(path, SCRATCH / "copy.salic"), Task()
    with Library(copy) as library:
        print(f"loading: {seconds(lambda: library.loaded(task)):.1f} s")
        (one, again), rows_at = train_one(library, task), adopt_all(library, task)
        print(f"adopting {KEYWORDS}: {rows_at[-1]:.1f} s = {rows_at[-1] / one:.1f}× training one ({one:.2f} s)")
        print(
            f"  {rows_at[-1] / again:.0f}× retraining one ({again:.2f} s); the first rows come after {rows_at[0]:.1f} s"
        )
        waits = answer_pages(library, task)
        print(f"the next page: median {median(waits):.2f} s, worst {max(waits):.2f} s")

        first = seconds(lambda: searching.find(library, "word2", task))
        each = [seconds(lambda text=text: searching.find(library, text, task)) for text in QUERIES]
        print(
            f"a search: median {1000 * median(each):.0f} ms, worst {1000 * max(each):.0f} ms; the first {first:.1f} s"
        )

        choices = proposing.for_writing(library, library.concepts.all(), task)
        with patch("os.listdir", wraps=os.listdir) as listdir:
            plan_all = seconds(lambda: planning.plan(library, choices, task))
        plan_one = seconds(lambda: planning.plan(library, dict([next(iter(choices.items()))]), task))
        tags, listed = sum(len(choice.photos) for choice in choices.values()), [one.args for one in listdir.mock_calls]
        print(f"planning {tags:,} tags: {plan_all:.1f} s = {plan_all / plan_one:.1f}× one concept")
        print(f"  {len(listed)} listings of {len(set(listed))} folders")

        read, scored = add_photos(library, task)
        print(f"{NEW_PHOTOS} new photos, beyond encoding: {read:.1f} s to find, {scored:.1f} s to score")
    with (
        Library(copy) as library,
        patch.object(surveys, "Survey", side_effect=AssertionError),
        patch.object(learners, "Learner", side_effect=AssertionError),
    ):
        print(f"home, with training forbidden: {seconds(lambda: keyword_rows.rows(library)):.2f} s")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9:.2f} GB")


if __name__ == "__main__":
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        fresh.submit(measure, fresh.submit(keyworded_library).result()).result()
