"""Loading a library, a new name's first round, and later rounds against one pass over the features.

python tests/benchmarks/rounds.py [SIZE ...]
"""

import resource
import shutil
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from statistics import median

from generated import SCRATCH, library_of, shows

from salic_desktop.library.handle import Library
from salic_desktop.task import Task
from salic_desktop.workflows.teach import concepts, deciding, rounds


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def measure(path):
    with Library(shutil.copy(path, SCRATCH / "copy.salic")) as library:
        concept, task, times = concepts.named(library, "word1"), Task(), []
        loading = seconds(lambda: library.loaded(task))
        named = seconds(lambda: rounds.next_page(library, concepts.create(library, "a new name"), task))
        for _ in range(8):
            times.append(seconds(lambda: rounds.next_page(library, concept, task)))
            page = rounds.open_page(library, concept)
            deciding.answer(library, concept, {item.photo: bool(shows(item.photo)) for item in page})
        features = library.loaded(task).pool.features
        one_pass = median(seconds(lambda: features @ features[0].copy()) for _ in range(15))
    return loading, named, median(times), one_pass, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


if __name__ == "__main__":
    smallest = None
    for size in map(int, sys.argv[1:] or [100_000, 1_000_000]):
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
            loading, named, each, one_pass, peak = fresh.submit(
                measure, fresh.submit(library_of, size).result()
            ).result()
        smallest = smallest or each
        print(
            f"{size:,} photos: a round {1000 * each:.0f} ms = {each / one_pass:.1f} passes of {1000 * one_pass:.1f} ms "
            f"= {each / smallest:.1f}× the first size; loading {loading:.1f} s; "
            f"a new name's first round {named:.1f} s; peak {peak:.2f} GB"
        )
