"""Keeping each file's tags, from the file itself, from a CSV or a catalogue, and from its folders."""

import time
from collections import defaultdict
from collections.abc import Container, Sequence
from pathlib import Path

from salic_desktop.facts import Doing, Fact
from salic_desktop.library import stored_tags
from salic_desktop.library.file_names import Matches
from salic_desktop.library.handle import Library
from salic_desktop.photos import scan
from salic_desktop.photos.edited_tags import is_reversed
from salic_desktop.photos.tags import (
    CATALOGUE,
    CATALOGUE_CAPTION,
    CSV,
    FOLDER,
    IMPLIED,
    WRITTEN,
    Tag,
    is_marked,
    tidied,
)
from salic_desktop.store.catalogue import OK, File, Folder
from salic_desktop.task import Task

COMMIT_EVERY = 200
KEPT_DATE = 2000  # milliseconds: a program that keeps a file's date may round it
OF_CATALOGUES = CATALOGUE, CATALOGUE_CAPTION
LASTING = CSV, WRITTEN, IMPLIED, *OF_CATALOGUES


def from_csv(library: Library, file: File) -> list[Tag]:
    return [tag for tag in stored_tags.unedited(library, file) if tag.source == CSV]


def lasting(library: Library, file: File) -> list[Tag]:
    """What reading the file again would not give. Another tool may drop a sidecar's record of what was written."""
    return [tag for tag in stored_tags.unedited(library, file) if tag.source in LASTING and not is_marked(tag.text)]


def save_read_tags(
    library: Library,
    folder: Folder,
    file: File,
    tags: list[Tag],
    former: File | None = None,
    edited_at: float | None = None,
) -> None:
    """`former` is its record from before it moved."""
    earlier, tags = stored_tags.of(library, former) if former else None, [*tags, *_folder_names(folder, file)]
    is_complete = not library.meta.catalogues and not file.reason
    stored_tags.save(library, file, tags, is_complete=is_complete, earlier=earlier, edited_at=edited_at)
    if former:
        library.sidecars_seen.pass_on(former.id, file.id)


def note_reversals(library: Library, earlier: File, file: File, tags: list[Tag]) -> None:
    """Edits that the owner has since reversed inside the photo. `earlier` is its record from the last reading."""
    edits = [edit for edit in library.overlay.of(file.photo) if edit.was_written]
    if not edits or not earlier.reader or file.reason:  # a backup's record comes without its tags
        return
    then, now = (1000 * scan.last_modified(one.stamp, "") for one in (earlier, file))
    if abs(now - then) < KEPT_DATE:
        now = int(scan.changed_at(file.sidecar_stamp)) / 10**6
    known, read, exports = stored_tags.unedited(library, earlier), tidied(tags), library.meta.exports
    for edit in edits:
        # An export carries out what stood when it was made, which differs only if the owner has changed their mind.
        may_be_an_exports = any(max(then, edit.since) < time < edit.time for time in exports)
        if now > edit.time and not may_be_an_exports and is_reversed(edit, known, read):
            library.overlay.note_reversed(edit, file.pixels)


def inherit_tags(library: Library, heir: File, gone: File) -> None:
    library.sidecars_seen.pass_on(gone.id, heir.id)
    if (inherited := lasting(library, gone)) or library.overlay.of(heir.photo):
        tags = stored_tags.of(library, heir) + inherited
        stored_tags.save(library, heir, tags, is_complete=not library.meta.catalogues)


def use_folder_names(library: Library, folder: Folder, wanted: bool, task: Task) -> Folder:
    folder = folder._replace(names_are_tags=wanted)
    files = [file for file in library.catalogue.files() if file.folder == folder.id and file.photo]
    replace(library, [FOLDER], {file: _folder_names(folder, file) for file in files}, task)
    library.catalogue.update_folder(folder)
    return folder


def hold_csv(library: Library, folder: Path, rows: list[tuple[str, list[str]]]) -> None:
    """Keep a CSV's rows until the photos are in, so that a resumed import still has them."""
    library.meta.held_csv = [*library.meta.held_csv, (str(folder.resolve()), rows)]


def apply_held_csv(library: Library, task: Task, keep: bool = False) -> tuple[int, list[Fact]]:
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
        replace(library, [CSV], tags, task, edited=tags)
        tagged.update(file for file in tags if tags[file])
        if matches.unmatched:
            notes.append(matches.complaint())
    if held and not keep:
        library.meta.held_csv = []
    return len(tagged), notes


def restore_csv_tags(library: Library, task: Task) -> None:
    """Those that came from a backup, for the photos that have been found. The others go on waiting."""
    if waiting := library.meta.waiting_csv_tags:
        photos = library.pictures.by_pixels(waiting)
        tags = {photo: [Tag(text, CSV) for text in waiting[pixels]] for pixels, photo in photos.items()}
        found = [file for file in library.catalogue.files() if file.status == OK and file.photo in tags]
        replace(library, [CSV], {file: tags[file.photo or 0] for file in found}, task)
        done = {file.photo for file in found}
        library.meta.waiting_csv_tags = {key: texts for key, texts in waiting.items() if photos.get(key) not in done}


def back_up_csv_tags(library: Library) -> None:
    """No file holds them, so the backups do, by each photo's pixels."""
    tags: dict[str, list[str]] = defaultdict(list)
    for pixels, text in library.tags.by_pixels(CSV):
        if text not in tags[pixels]:
            tags[pixels].append(text)
    library.meta.csv_tags = tags


def replace(
    library: Library, sources: Sequence[str], tags: dict[File, list[Tag]], task: Task, edited: Container[File] = ()
) -> None:
    """Where a file is among the `edited`, a keyword that it loses is one that the owner removed."""
    files, is_complete = list(tags), CATALOGUE in sources or not library.meta.catalogues
    for start in range(0, len(files), COMMIT_EVERY):
        task.report(Doing.READING_TAGS(), start, len(files))
        with library.transaction():
            for file in files[start : start + COMMIT_EVERY]:
                others = [tag for tag in stored_tags.unedited(library, file) if tag.source not in sources]
                edited_at = time.time() if file in edited else None
                stored_tags.save(library, file, others + tags[file], is_complete=is_complete, edited_at=edited_at)


def _folder_names(folder: Folder, file: File) -> list[Tag]:
    return [Tag(name, FOLDER) for name in file.path.split("/")[:-1]] if folder.names_are_tags else []
