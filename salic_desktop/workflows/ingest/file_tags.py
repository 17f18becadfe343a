"""Keeping each file's tags, from the file itself, from a CSV or a catalogue, and from its folders."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from salic_desktop.library.handle import Library
from salic_desktop.photos.tags import (
    CATALOGUE,
    CATALOGUE_CAPTION,
    CSV,
    FOLDER,
    IMPLIED,
    KEYWORD_SOURCES,
    WRITTEN,
    Tag,
    is_marked,
    is_same_keyword,
    tidied,
    words,
)
from salic_desktop.store.catalogue import OK, File, Folder
from salic_desktop.task import Task
from salic_desktop.workflows.ingest.file_names import Matches

COMMIT_EVERY = 200
OF_CATALOGUES = CATALOGUE, CATALOGUE_CAPTION
LASTING = CSV, WRITTEN, IMPLIED, *OF_CATALOGUES


def from_csv(library: Library, file: File) -> list[Tag]:
    return [tag for tag in stored(library, file) if tag.source == CSV]


def stored(library: Library, file: File) -> list[Tag]:
    return [Tag(*tag) for tag in library.tags.of(file.id)]


def lasting(library: Library, file: File) -> list[Tag]:
    """What reading the file again would not give. Another tool may drop a sidecar's record of what was written."""
    return [tag for tag in stored(library, file) if tag.source in LASTING and not is_marked(tag.text)]


def save_read_tags(library: Library, folder: Folder, file: File, tags: list[Tag]) -> None:
    save(library, file, [*tags, *_folder_names(folder, file)])


def inherit_tags(library: Library, heir: File, gone: File) -> None:
    if inherited := lasting(library, gone):
        save(library, heir, stored(library, heir) + inherited)


def use_folder_names(library: Library, folder: Folder, wanted: bool, task: Task) -> Folder:
    folder = folder._replace(names_are_tags=wanted)
    files = [file for file in library.catalogue.files() if file.folder == folder.id and file.photo]
    replace(library, [FOLDER], {file: _folder_names(folder, file) for file in files}, task)
    library.catalogue.update_folder(folder)
    return folder


def hold_csv(library: Library, folder: Path, rows: list[tuple[str, list[str]]]) -> None:
    """Keep a CSV's rows until the photos are in, so that a resumed import still has them."""
    library.meta.held_csv = [*library.meta.held_csv, (str(folder.resolve()), rows)]


def apply_held_csv(library: Library, task: Task, keep: bool = False) -> tuple[int, list[str]]:
    """Returns how many files they tagged, and a note for each CSV with rows that match no photo.

    With `keep` they stay held, since more photos are to come.
    """
    held, tagged, notes = library.meta.held_csv, set[File](), []
    for folder, rows in held:
        matches = Matches(library, Path(folder))
        tags: dict[File, list[Tag]] = defaultdict(list)
        for name, texts in rows:
            for file in matches.files(name):
                tags[file] += [Tag(text, CSV) for text in texts]
        replace(library, [CSV], tags, task)
        tagged.update(file for file in tags if tags[file])
        if matches.unmatched:
            notes.append(matches.complaint())
    if held and not keep:
        library.meta.held_csv = []
    return len(tagged), notes


def restore_csv_tags(library: Library, task: Task) -> None:
    """Those that came from a backup, for the photos that have been found. The others go on waiting."""
    if waiting := library.meta.waiting_csv_tags:
        found = [file for file in library.catalogue.files() if file.status == OK and file.pixels in waiting]
        replace(library, [CSV], {file: [Tag(text, CSV) for text in waiting[file.pixels]] for file in found}, task)
        done = {file.pixels for file in found}
        library.meta.waiting_csv_tags = {pixels: texts for pixels, texts in waiting.items() if pixels not in done}


def back_up_csv_tags(library: Library) -> None:
    """No file holds them, so the backups do, by each photo's pixels."""
    tags: dict[str, list[str]] = defaultdict(list)
    for pixels, text in library.tags.by_pixels(CSV):
        if text not in tags[pixels]:
            tags[pixels].append(text)
    library.meta.csv_tags = tags


def replace(library: Library, sources: Sequence[str], tags: dict[File, list[Tag]], task: Task) -> None:
    files = list(tags)
    for start in range(0, len(files), COMMIT_EVERY):
        task.report("Reading tags", start, len(files))
        with library.transaction():
            for file in files[start : start + COMMIT_EVERY]:
                others = [tag for tag in stored(library, file) if tag.source not in sources]
                save(library, file, others + tags[file], has_read_catalogues=CATALOGUE in sources)


def _folder_names(folder: Folder, file: File) -> list[Tag]:
    return [Tag(name, FOLDER) for name in file.path.split("/")[:-1]] if folder.names_are_tags else []


def save(library: Library, file: File, tags: list[Tag], has_read_catalogues: bool = False) -> None:
    assert file.id is not None
    tags = tidied(tags)
    if any(tag.source in (WRITTEN, IMPLIED) for tag in tags) and (has_read_catalogues or not library.meta.catalogues):
        tags = _without_spent_marks(tags)
    if set(tags) != set(library.tags.of(file.id)):
        library.tags.replace(file.id, tags, words(tags))


def _without_spent_marks(tags: list[Tag]) -> list[Tag]:
    """Once a written keyword has gone from everywhere, it is the owner's if it comes back."""
    present = [tag.text for tag in tags if tag.source in KEYWORD_SOURCES]
    marks = (tag.text for tag in tags if tag.source == WRITTEN)
    alive = {mark for mark in marks if is_marked(mark) or any(is_same_keyword(text, mark) for text in present)}
    above = {level for mark in alive for level in mark.split("|")[:-1]}
    return [tag for tag in tags if tag.text in {WRITTEN: alive, IMPLIED: above}.get(tag.source, [tag.text])]
