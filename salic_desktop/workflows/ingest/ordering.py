"""Making a large import usable at once: list the photos first, and then read a fair sample before the rest."""

import itertools
from collections.abc import Iterator

import numpy as np

from salic_desktop.facts import Doing
from salic_desktop.library.handle import Library
from salic_desktop.library.parallel import in_parallel
from salic_desktop.photos import decode, sidecars
from salic_desktop.photos.metadata import Metadata
from salic_desktop.photos.names import is_raw, on_disk
from salic_desktop.photos.scan import Found
from salic_desktop.store.catalogue import OK, File, Folder
from salic_desktop.task import Task
from salic_desktop.workflows.ingest import file_tags

COMMIT_EVERY = 50
KEYWORD_FAVOUR = 3  # a photo with keywords is this many times as likely to be read next


def list_photos(library: Library, folder: Folder, new: list[Found], task: Task) -> None:
    """Each gets a photo, which has its keywords but no picture yet. The RAW half of a pair waits for the other."""
    developed = {found.path.rpartition(".")[0] for found in new if not is_raw(found.path)}
    new = [found for found in new if not (is_raw(found.path) and found.path.rpartition(".")[0] in developed)]

    def peek(found: Found) -> tuple[Found, tuple[int, int] | None, Metadata]:
        size, embedded = decode.peek(on_disk(folder.path / found.path))
        return (
            found,
            size,
            sidecars.read_with(embedded, [on_disk(folder.path / name) for name in found.sidecars], found.is_in_cloud),
        )

    with in_parallel(library, peek, new) as headers:
        for done in range(0, len(new), COMMIT_EVERY):
            task.report(Doing.LISTING_PHOTOS(), done, len(new))
            batch = list(itertools.islice(headers, COMMIT_EVERY))
            with library.transaction():
                for found, size, metadata in batch:
                    file = File(None, folder.id, found.path, library.pictures.add(), OK, "", *(size or (None, None)))
                    file = file._replace(stamp=found.stamp, **metadata.capture_of(found.path)._asdict())
                    file_tags.save_read_tags(library, folder, library.catalogue.save_file(file), metadata.tags)


def in_reading_order(library: Library, changed: list[Found], unread: dict[str, tuple[int, bool]]) -> Iterator[Found]:
    """Listed photos at random, favouring those with keywords, and ahead of them any that are asked for meanwhile."""
    waiting = {unread[found.path][0]: found for found in changed if found.path in unread}
    favour = [KEYWORD_FAVOUR if unread[found.path][1] else 1 for found in waiting.values()]
    turns = np.random.default_rng(library.meta.seed).exponential(size=len(waiting)) / favour
    for photo in np.array(list(waiting), int)[np.argsort(turns)].tolist():
        while library.importing and (wanted := library.importing.take_wanted()):
            if wanted in waiting:
                yield waiting.pop(wanted)
        if photo in waiting:
            yield waiting.pop(photo)
    yield from (found for found in changed if found.path not in unread)
