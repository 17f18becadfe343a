"""Keywords for photo managers that ignore sidecars, as files that another program applies."""

import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from salic_desktop import system
from salic_desktop.atomic import write_atomically
from salic_desktop.errors import SalicError
from salic_desktop.facts import Doing, Fact, Note, Problem
from salic_desktop.library import stored_tags
from salic_desktop.library.handle import Library
from salic_desktop.library.spellings import Spellings
from salic_desktop.photos import tables
from salic_desktop.photos.edited_tags import OwnersEdit, as_read
from salic_desktop.photos.keyword_paths import leaf_of, levels, without_echoes
from salic_desktop.photos.names import XmpFinder
from salic_desktop.photos.tags import (
    COMPANION_MARK,
    EMBEDDED,
    REMOVED,
    TYPED,
    WRITTEN,
    Tag,
    from_sources,
    is_among,
    is_marked,
    owners,
)
from salic_desktop.photos.xmp.record import Claim
from salic_desktop.shipped import resource
from salic_desktop.store.catalogue import OK, File
from salic_desktop.store.concepts import Concept
from salic_desktop.task import Task
from salic_desktop.workflows.publish import exiftool_file
from salic_desktop.workflows.publish.exiftool_file import PhotoChanges
from salic_desktop.workflows.publish.exporting import refuse_to_overwrite
from salic_desktop.workflows.sidecars.managers import OSXPHOTOS, Manager
from salic_desktop.workflows.sidecars.memory import Memory, signature
from salic_desktop.workflows.teach.proposing import Proposed

SCRIPT = "add_keywords_to_photos.py"


def export(library: Library, choices: Mapping[Concept, Proposed], manager: Manager, path: Path, task: Task) -> Fact:
    """Returns what to do with it."""
    refuse_to_overwrite(library, path)
    hand_over = _to_apple if manager.export == OSXPHOTOS else _to_exiftool
    return hand_over(library, _changes(library, choices, manager), path, task)


def _to_apple(library: Library, changes: Mapping[File, PhotoChanges], path: Path, _task: Task) -> Fact:
    refuse_to_overwrite(library, script := path.with_name(SCRIPT))
    rows = [(str(library.locate(file)), one) for file, its in changes.items() for one in _for_apple(its)]
    _require_some(rows)
    tables.write_table(path, ["file", "keyword"], rows)
    write_atomically(script, resource(f"{SCRIPT}.txt").read_bytes())
    return Note.RUN_OSXPHOTOS(command=_command("osxphotos", "run", script, path))


def _to_exiftool(library: Library, changes: Mapping[File, PhotoChanges], path: Path, task: Task) -> Fact:
    refuse_to_overwrite(library, config := path.with_name(f"{path.name}.config"))
    vocabulary, xmp_of, lines = Memory(library).vocabulary, XmpFinder(), list[str]()
    for file in task.each(Doing.READING_KEYWORDS(), list(changes)):
        photo = library.locate(file)
        lines += exiftool_file.arguments(photo, changes[file], vocabulary, xmp_of(photo))
    _require_some(lines)
    write_atomically(path, "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape"))
    write_atomically(config, exiftool_file.CONFIG.encode())
    if library.db.writable:
        library.keyword_edits.note_written()
        library.meta.exports = [*library.meta.exports, time.time_ns() // 10**6]
    return Note.RUN_EXIFTOOL(command=_command("exiftool", "-config", config, "-@", path))


def _require_some(content: Sequence[object]) -> None:
    if not content:
        raise SalicError(Problem.NOTHING_TO_HAND_OVER())


def _changes(library: Library, choices: Mapping[Concept, Proposed], manager: Manager) -> dict[File, PhotoChanges]:
    """For each file that has any, and whose sidecar the manager does not read."""
    spellings, claims, noes = Spellings(library), defaultdict(list), defaultdict(list)
    for concept, choice in choices.items():
        keyword = spellings.keyword(concept, bool(library.meta.marked_style))
        claim = Claim(signature(library.meta.uid), signature(concept.uid), keyword)
        for photo in choice.photos:
            claims[photo].append(claim)
        for photo in (photo for photo, value in library.concepts.answered(concept.id).items() if not value):
            noes[photo].append(concept)
    edited, changes = library.overlay.all(), {}
    concerned = {*claims, *noes, *edited}
    for file in (file for file in library.catalogue.files() if file.photo in concerned and file.status == OK):
        if manager.export and manager.reads_sidecar_of(file.path):
            continue
        photo = file.photo or 0
        tags = stored_tags.of(library, file) if photo in noes or photo in edited else []
        refused = [signature(concept.uid) for concept in noes[photo]] if _has_tags_inside(tags) else []
        its = PhotoChanges(claims[photo], refused, _added(tags), _removed(tags, edited.get(photo, ())))
        if any(its) and library.is_as_read(file):
            changes[file] = its
    return changes


def _has_tags_inside(tags: Sequence[Tag]) -> bool:
    """Of the app's, from an earlier export."""
    return any(is_marked(one) or is_among(one, from_sources(tags, EMBEDDED)) for one in from_sources(tags, WRITTEN))


def _added(tags: Sequence[Tag]) -> list[str]:
    """What the owner has typed, unless the photo already has it as theirs."""
    theirs = set(from_sources(tags, EMBEDDED)).intersection(from_sources(owners(as_read(tags)), EMBEDDED))
    return [keyword for keyword in without_echoes(from_sources(tags, TYPED)) if keyword not in theirs]


def _removed(tags: Sequence[Tag], edited: Sequence[OwnersEdit]) -> list[str]:
    named = {levels(edit.keyword) for edit in edited}
    return [keyword for keyword in from_sources(tags, REMOVED + EMBEDDED) if levels(keyword) in named]


def _for_apple(changes: PhotoChanges) -> Iterator[str]:
    """Photos keeps nothing but keywords, so only a second one can tell a later import that the first was inferred."""
    for leaf in (leaf_of(claim.keyword) for claim in changes.claims):
        yield from [leaf] if is_marked(leaf) else [leaf, leaf + COMPANION_MARK]
    yield from map(leaf_of, changes.added)


def _command(*words: str | Path) -> str:
    return system.command_line(*(word.resolve() if isinstance(word, Path) else word for word in words))
