"""Work on every core that the settings allow."""

import contextlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits

from salic_desktop.facts import Fact
from salic_desktop.library.handle import Library
from salic_desktop.task import Task

Item = TypeVar("Item")
Result = TypeVar("Result")


@contextlib.contextmanager
def in_parallel(library: Library, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Iterator[Result]]:
    """Results in order, with only a few ahead of the consumer, so that memory does not grow with the library."""
    workers = library.settings.readers
    executor = ThreadPoolExecutor(workers)

    def results() -> Iterator[Result]:
        pending: deque[Future[Result]] = deque()
        for item in items:
            pending.append(executor.submit(work, item))
            if len(pending) > 4 * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    try:
        with threadpool_limits(1):
            yield results()
    finally:
        executor.shutdown(cancel_futures=True)


def each_in_parallel(
    library: Library, task: Task, stage: Fact, work: Callable[[Item], Result], items: Sequence[Item]
) -> list[Result]:
    with in_parallel(library, work, items) as results:
        return [result for _, result in zip(task.each(stage, items), results, strict=True)]
