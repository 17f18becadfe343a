"""Keeping each file's tags, from the file itself, from a CSV and from its folders."""

import json
import zlib
from collections import defaultdict
from pathlib import Path

from salic_desktop.library.handle import Library
from salic_desktop.photos.tags import CSV, FOLDER, Tag, owners_tags, words
from salic_desktop.store.catalogue import OK, File, Folder
from salic_desktop.task import Task
from salic_desktop.workflows.ingest.file_names import Matches

COMMIT_EVERY = 200


def from_csv(library: Library, file: File) -> list[Tag]:
    return [Tag(text, source) for text, source in library.tags.of(file.id) if source == CSV]


def save_read_tags(library: Library, folder: Folder, file: File, tags: list[Tag]) -> None:
    _save(library, file, [*tags, *_folder_names(folder, file)])


def inherit_csv_tags(library: Library, heir: File, gone: File) -> None:
    if inherited := from_csv(library, gone):
        _save(library, heir, [Tag(*tag) for tag in library.tags.of(heir.id)] + inherited)


def use_folder_names(library: Library, folder: Folder, wanted: bool, task: Task) -> Folder:
    folder = folder._replace(names_are_tags=wanted)
    files = [file for file in library.catalogue.files() if file.folder == folder.id and file.photo]
    _replace(library, FOLDER, {file: _folder_names(folder, file) for file in files}, task)
    library.catalogue.update_folder(folder)
    return folder


def hold_csv(library: Library, folder: Path, rows: list[tuple[str, list[str]]]) -> None:
    """Keep a CSV's rows until the photos are in, so that a resumed import still has them."""
    library.meta.held_csv = json.dumps([*_held(library), (str(folder.resolve()), rows)])


def apply_held_csv(library: Library, task: Task) -> tuple[int, list[str]]:
    """Returns how many files they tagged, and a note for each CSV with rows that match no photo."""
    held, tagged, notes = _held(library), set[File](), []
    for folder, rows in held:
        matches = Matches(library, Path(folder))
        tags: dict[File, list[Tag]] = defaultdict(list)
        for name, texts in rows:
            for file in matches.files(name):
                tags[file] += [Tag(text, CSV) for text in texts]
        _replace(library, CSV, tags, task)
        tagged.update(file for file in tags if tags[file])
        if matches.unmatched:
            notes.append(matches.complaint())
    if held:
        library.meta.held_csv = "[]"
    return len(tagged), notes


def back_up_csv_tags(library: Library, task: Task) -> None:
    """No file holds them, so the backups do, by each photo's pixels. Any that came from a backup are put back first."""
    waiting: dict[str, list[str]] = {}
    if library.meta.csv_tags_wanted and library.meta.csv_tags:
        waiting = json.loads(zlib.decompress(library.meta.csv_tags))
        found = [file for file in library.catalogue.files() if file.status == OK and file.pixels in waiting]
        untagged = (file for file in found if not from_csv(library, file))
        _replace(library, CSV, {file: [Tag(text, CSV) for text in waiting[file.pixels]] for file in untagged}, task)
        for file in found:
            waiting.pop(file.pixels, None)
    tags = defaultdict(list, waiting)
    for pixels, text in library.tags.by_pixels(CSV):
        if text not in tags[pixels]:
            tags[pixels].append(text)
    with library.transaction():
        library.meta.csv_tags = zlib.compress(json.dumps(tags).encode()) if tags else b""
        library.meta.csv_tags_wanted = bool(waiting)


def _held(library: Library) -> list[tuple[str, list[tuple[str, list[str]]]]]:
    return list(json.loads(library.meta.held_csv))


def _replace(library: Library, source: str, tags: dict[File, list[Tag]], task: Task) -> None:
    files = list(tags)
    for start in range(0, len(files), COMMIT_EVERY):
        task.report("Reading tags", start, len(files))
        with library.transaction():
            for file in files[start : start + COMMIT_EVERY]:
                others = [Tag(*tag) for tag in library.tags.of(file.id) if tag[1] != source]
                _save(library, file, others + tags[file])


def _folder_names(folder: Folder, file: File) -> list[Tag]:
    return [Tag(name, FOLDER) for name in file.path.split("/")[:-1]] if folder.names_are_tags else []


def _save(library: Library, file: File, tags: list[Tag]) -> None:
    assert file.id is not None
    owned = owners_tags(tags)
    library.tags.replace(file.id, owned, words(owned))
