"""Ten times the photos, the keywords and the answers, each in turn. Nothing should take more than ten times as long.

python tests/benchmarks/growth.py
"""

import resource
import shutil
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from generated import SCRATCH, keyworded_library, shows
from rounds import seconds

from salic_desktop.library.handle import Library
from salic_desktop.task import Task
from salic_desktop.workflows.browse import listing, searching
from salic_desktop.workflows.measure import keyword_rows
from salic_desktop.workflows.teach import adopting, deciding, refreshing, scheduling

BASE = {"photos": 20_000, "keywords": 100, "answers": 2000}
ANSWERED_KEYWORDS = 10


def measure(path, photos, keywords, answers):
    task, random = Task(), np.random.default_rng(0)
    with Library(shutil.copy(path, SCRATCH / "copy.salic")) as library:

        def answer():
            for thing, concept in enumerate(adopted[:ANSWERED_KEYWORDS]):
                chosen = 1 + random.choice(photos, answers // ANSWERED_KEYWORDS, replace=False)
                values = shows(chosen, thing, keywords // 2)
                deciding.answer(library, concept, dict(zip(chosen.tolist(), values.tolist(), strict=True)))

        adopted, known = [], dict(library.tags.word_counts())
        names = [name for number in range(keywords) if (name := f"word{number + 1}") in known]
        steps = {
            "load": lambda: library.loaded(task),
            "adopt": lambda: adopted.extend(adopting.adopt(library, names, task)),
            "store answers": answer,
            "score all": lambda: refreshing.refresh(library, adopted, task),
            "next round": lambda: scheduling.next_page(library, task),
            "list keywords": lambda: keyword_rows.rows(library),
            "search": lambda: searching.find(library, "word7", task),
            "list answers": lambda: list(listing.answers(library)),
        }
        times = {name: seconds(step) for name, step in steps.items()}
    return times | {"memory, GB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9}


def in_fresh_process(size):
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        path = fresh.submit(keyworded_library, size["photos"], size["keywords"]).result()
        return fresh.submit(measure, path, **size).result()


if __name__ == "__main__":
    base = in_fresh_process(BASE)
    print(BASE, *(f"{name} {value:.2f}" for name, value in base.items()), sep="; ", flush=True)
    for grown in BASE:
        larger = in_fresh_process(BASE | {grown: 10 * BASE[grown]})
        print(f"10× {grown}", *(f"{name} {larger[name] / base[name]:.1f}×" for name in base), sep="; ", flush=True)
