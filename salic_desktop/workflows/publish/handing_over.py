"""Keywords for photo managers that ignore sidecars, as files that another program applies."""

import contextlib
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from PIL import ExifTags

from salic_desktop import system
from salic_desktop.atomic import write_atomically
from salic_desktop.errors import SalicError
from salic_desktop.facts import Doing, Fact, Note, Problem
from salic_desktop.library import stored_tags
from salic_desktop.library.handle import Library
from salic_desktop.library.spellings import Spellings
from salic_desktop.photos import decode, own_record, tables
from salic_desktop.photos.edited_tags import OwnersEdit
from salic_desktop.photos.keyword_paths import leaf_of, levels, without_echoes
from salic_desktop.photos.opening import Opened
from salic_desktop.photos.tags import COMPANION_MARK, EMBEDDED, REMOVED, TYPED, WRITTEN, from_sources, is_marked
from salic_desktop.photos.xmp.keywords import HIERARCHY, LISTS, SUBJECT, TAGS_LIST, entry_for
from salic_desktop.photos.xmp.lists import KeywordLists
from salic_desktop.photos.xmp.packet import NAMESPACES
from salic_desktop.photos.xmp.record import Claim
from salic_desktop.photos.xmp.sidecar import Sidecar
from salic_desktop.photos.xmp.wants import Vocabulary
from salic_desktop.shipped import resource
from salic_desktop.store.catalogue import OK, File
from salic_desktop.store.concepts import Concept
from salic_desktop.task import Task
from salic_desktop.workflows.publish.exporting import refuse_to_overwrite
from salic_desktop.workflows.sidecars.managers import OSXPHOTOS, Manager
from salic_desktop.workflows.sidecars.memory import Memory, signature
from salic_desktop.workflows.teach.proposing import Proposed

FIELDS = dict(zip(LISTS, ("XMP-dc:Subject", "XMP-lr:HierarchicalSubject", "XMP-digiKam:TagsList"), strict=True))
ADDED, IMPLIED = "XMP-salic:Added", "XMP-salic:Implied"
# Teaches ExifTool the app's record, so that what it embeds is never taken for the owner's.
CONFIG = f"""%Image::ExifTool::UserDefined = (
    'Image::ExifTool::XMP::Main' => {{
        salic => {{ SubDirectory => {{ TagTable => 'Image::ExifTool::UserDefined::salic' }} }},
    }},
);
%Image::ExifTool::UserDefined::salic = (
    GROUPS => {{ 0 => 'XMP', 1 => 'XMP-salic', 2 => 'Image' }},
    NAMESPACE => {{ 'salic' => '{NAMESPACES["salic"]}' }},
    WRITABLE => 'string',
    Added => {{ List => 'Bag' }},
    Implied => {{ List => 'Bag' }},
);
1;
"""
SCRIPT = "add_keywords_to_photos.py"
# Wherever else ExifTool can take one keyword out of a list: by its word, or by its path with / or |.
WORD_LISTS = "IPTC:Keywords", "XMP-iptcExt:PersonInImage", "XMP-mediapro:People"
SLASHED_LISTS = "XMP-microsoft:LastKeywordXMP", "XMP-microsoft:LastKeywordIPTC"
BARRED_LISTS = "XMP-mediapro:CatalogSets", "XMP-acdsee:Keywords"


class _Edits(NamedTuple):
    """The owner's, as far as they concern what is inside a photo."""

    added: Sequence[str] = ()
    removed: Sequence[str] = ()
    echoes: Sequence[str] = ()  # the flat words that go with those paths, unless the hierarchy has them by themselves


def export(library: Library, choices: Mapping[Concept, Proposed], manager: Manager, path: Path, task: Task) -> Fact:
    """Returns what to do with it."""
    spellings, by_photo = Spellings(library), defaultdict(list)
    for concept, choice in choices.items():
        keyword = spellings.keyword(concept, bool(library.meta.marked_style))
        for photo in choice.photos:
            by_photo[photo].append(Claim(signature(library.meta.uid), signature(concept.uid), keyword))
    edited = library.overlay.all()
    wanted = by_photo.keys() | edited.keys()
    files = [file for file in library.catalogue.files() if file.photo in wanted and file.status == OK]
    files = [file for file in files if not (manager.export and manager.reads_sidecar_of(file.path))]
    edits = {file: _edits(library, file, edited[file.photo]) if file.photo in edited else _Edits() for file in files}
    files = [file for file in files if by_photo[file.photo or 0] or any(edits[file])]
    claims = {file: by_photo[file.photo or 0] for file in files if library.is_as_read(file)}
    if not claims:
        raise SalicError(Problem.NOTHING_TO_HAND_OVER())
    helper = path.with_name(SCRIPT if manager.export == OSXPHOTOS else f"{path.name}.config")
    for target in path, helper:
        refuse_to_overwrite(library, target)
    if manager.export == OSXPHOTOS:
        keywords = {file: [*_for_apple(its), *map(leaf_of, edits[file].added)] for file, its in claims.items()}
        rows = ((str(library.locate(file)), one) for file, its in keywords.items() for one in its)
        tables.write_table(path, ["file", "keyword"], rows)
        write_atomically(helper, resource(f"{SCRIPT}.txt").read_bytes())
        command = _command("osxphotos", "run", helper, path)
        return Note.RUN_OSXPHOTOS(command=command)
    vocabulary = Memory(library).vocabulary
    lines = (
        line
        for file in task.each(Doing.READING_KEYWORDS(), list(claims))
        for line in _arguments(library, file, claims[file], edits[file], vocabulary)
    )
    write_atomically(path, "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape"))
    write_atomically(helper, CONFIG.encode())
    if library.db.writable:
        library.keyword_edits.note_written()
        library.meta.exports = [*library.meta.exports, time.time_ns() // 10**6]
    command = _command("exiftool", "-config", helper, "-@", path)
    return Note.RUN_EXIFTOOL(command=command)


def _edits(library: Library, file: File, edited: Sequence[OwnersEdit]) -> _Edits:
    its = stored_tags.of(library, file)
    inside = from_sources(its, EMBEDDED)
    added = [keyword for keyword in without_echoes(from_sources(its, TYPED)) if keyword not in inside]
    hidden, named = from_sources(its, REMOVED + EMBEDDED), {levels(edit.keyword) for edit in edited}
    removed = [keyword for keyword in hidden if levels(keyword) in named]
    return _Edits(added, removed, [word for word in hidden if word not in removed])


def _for_apple(claims: list[Claim]) -> Iterator[str]:
    """Photos keeps nothing but keywords, so only a second one can tell a later import that the first was inferred."""
    for leaf in (leaf_of(claim.keyword) for claim in claims):
        yield from [leaf] if is_marked(leaf) else [leaf, leaf + COMPANION_MARK]


def _command(*words: str | Path) -> str:
    return system.command_line(*(word.resolve() if isinstance(word, Path) else word for word in words))


def _arguments(
    library: Library, file: File, claims: list[Claim], edits: _Edits, vocabulary: Vocabulary
) -> Iterator[str]:
    """A list that the photo lacks starts with its other keywords, which that list would otherwise hide."""
    photo = library.locate(file)
    lists = KeywordLists(own_record.of(photo).lists(LISTS))
    inside = _exported_before(library, file)
    owners = lists.without([claim.keyword for claim in inside.record.claims], inside.record.implied)
    echoes = [word for word in edits.echoes if word in inside.record.implied or not lists.has_path(word, HIERARCHY)]
    spent_entries, spent_keywords = _withdraw_outdated(inside, claims, edits, vocabulary)
    going = [*edits.removed, *echoes, *spent_keywords]
    removed = set(map(levels, going))
    staying = KeywordLists({name: [entry for entry in lists[name] if levels(entry) not in removed] for name in LISTS})
    words = (word for keyword in edits.added for word in owners.words_on_the_way_to(keyword))
    added = [*(word for word in words if levels(word) not in removed), *edits.added]
    entries = [(FIELDS[name], entry) for name in LISTS for entry in staying[name]]
    entries += [(FIELDS[name], entry_for(keyword, name)) for keyword in added for name in LISTS]
    for claim in claims:
        entries += [(FIELDS[name], entry_for(claim.keyword, name)) for name in LISTS]
        entries.append((ADDED, claim.entry))
        above = claim.keyword.split("|")[:-1]
        entries += [(IMPLIED, level) for level in above if level not in (*staying[SUBJECT], *added)]
    yield from ("-charset", "filename=utf8")
    yield from map(_line, _removals(photo, going))
    yield from (_line(f"-{field}-={entry}") for field, entry in spent_entries)
    for field, entry in dict.fromkeys(entries):
        # Taking it out first keeps it from being there twice.
        yield from (_line(f"-{field}{sign}={entry}") for sign in "-+")
    yield from (_line(str(photo)), "-execute")


def _exported_before(library: Library, file: File) -> Sidecar:
    """The photo's own XMP, if it may have the app's record."""
    if from_sources(stored_tags.unedited(library, file), WRITTEN):
        with contextlib.suppress(SalicError):  # damaged XMP has no record to go by
            return Sidecar(*decode.inspect(library.locate(file), lambda photo: photo.embedded.packets[:1]))
    return Sidecar()


def _withdraw_outdated(
    inside: Sidecar, claims: list[Claim], edits: _Edits, vocabulary: Vocabulary
) -> tuple[list[tuple[str, str]], list[str]]:
    """What an earlier export put inside the photo, and has been renamed or removed since: its record, and keywords."""
    wanted = {claim.concept: claim.keyword for claim in claims}

    def is_renamed(claim: Claim) -> bool:
        concepts = vocabulary.concepts_of(claim)[:1] if claim.library == vocabulary.library else []
        return any(wanted.get(concept, claim.keyword) != claim.keyword for concept in concepts)

    removed = set(map(levels, edits.removed))
    outdated = [claim for claim in inside.record.claims if is_renamed(claim) or levels(claim.keyword) in removed]
    before, implied = [*inside.lists.paths, *inside.lists[SUBJECT]], list(inside.record.implied)
    for claim in outdated:
        inside.withdraw(claim)
    after = [*inside.lists.paths, *inside.lists[SUBJECT]]
    entries = [(ADDED, claim.entry) for claim in outdated]
    entries += [(IMPLIED, level) for level in implied if level not in inside.record.implied or level in edits.added]
    return entries, [keyword for keyword in dict.fromkeys(before) if keyword not in after]


def _removals(photo: Path, keywords: Sequence[str]) -> Iterator[str]:
    for keyword in keywords:
        yield from (
            f"-{field}-={keyword}" for field in (*WORD_LISTS, *BARRED_LISTS, FIELDS[SUBJECT], FIELDS[HIERARCHY])
        )
        yield from (f"-{field}-={keyword.replace('|', '/')}" for field in (*SLASHED_LISTS, FIELDS[TAGS_LIST]))
    if keywords and (joined := decode.inspect(photo, _windows_keywords)):
        gone = set(map(levels, keywords))
        yield f"-EXIF:XPKeywords={';'.join(one for one in joined if levels(one) not in gone)}"


def _windows_keywords(photo: Opened) -> list[str]:
    """Windows keeps them in one text."""
    packed = photo.image.getexif().get(ExifTags.Base.XPKeywords) if photo.image else None
    return bytes(packed).decode("utf-16-le", "replace").rstrip("\0").split(";") if packed else []


def _line(argument: str) -> str:
    """ExifTool takes a line for one argument. Only its C string can hold a line break."""
    if "\n" not in argument and "\r" not in argument:
        return argument
    return "#[CSTR]" + argument.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
