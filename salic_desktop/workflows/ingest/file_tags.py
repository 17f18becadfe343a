"""Keeping each file's tags, from the file itself, from a CSV and from its folders."""

import json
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


def apply_held_csv(library: Library, task: Task, keep: bool = False) -> tuple[int, list[str]]:
    """Returns how many files they tagged, and a note for each CSV with rows that match no photo.

    With `keep` they stay held, since more photos are to come.
    """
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
    if held and not keep:
        library.meta.held_csv = "[]"
    return len(tagged), notes


def restore_csv_tags(library: Library, task: Task) -> None:
    """Those that came from a backup, for the photos that have been found. The others go on waiting."""
    if waiting := library.meta.waiting_csv_tags:
        found = [file for file in library.catalogue.files() if file.status == OK and file.pixels in waiting]
        _replace(library, CSV, {file: [Tag(text, CSV) for text in waiting[file.pixels]] for file in found}, task)
        done = {file.pixels for file in found}
        library.meta.waiting_csv_tags = {pixels: texts for pixels, texts in waiting.items() if pixels not in done}


def back_up_csv_tags(library: Library) -> None:
    """No file holds them, so the backups do, by each photo's pixels."""
    tags: dict[str, list[str]] = defaultdict(list)
    for pixels, text in library.tags.by_pixels(CSV):
        if text not in tags[pixels]:
            tags[pixels].append(text)
    library.meta.csv_tags = tags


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
    if set(owned) != set(library.tags.of(file.id)):
        library.tags.replace(file.id, owned, words(owned))
