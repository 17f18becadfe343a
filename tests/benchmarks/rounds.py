"""One round in an open library, against one pass over the features.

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
from salic_desktop.workflows.teach import concepts, deciding, paper_rounds


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def measure(path):
    with Library(shutil.copy(path, SCRATCH / "copy.salic")) as library:
        concept, task, times = concepts.named(library, "word1"), Task(), []
        first = seconds(lambda: paper_rounds.next_round(library, concept, task))
        for _ in range(7):
            deciding.answer(
                library, concept, {item.photo: bool(shows(item.photo)) for item in deciding.page(library, concept)}
            )
            times.append(seconds(lambda: paper_rounds.next_round(library, concept, task)))
        features = library.loaded(task).pool.features
        one_pass = median(seconds(lambda: features @ features[0].copy()) for _ in range(15))
    return first, median(times), one_pass, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


if __name__ == "__main__":
    smallest = None
    for size in map(int, sys.argv[1:] or [100_000, 1_000_000]):
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
            first, each, one_pass, peak = fresh.submit(measure, fresh.submit(library_of, size).result()).result()
        smallest = smallest or each
        print(
            f"{size:,} photos: a round {1000 * each:.0f} ms = {each / one_pass:.1f} passes of {1000 * one_pass:.1f} ms "
            f"= {each / smallest:.1f}× the first size; loading and first round {first:.1f} s; peak {peak:.2f} GB"
        )
