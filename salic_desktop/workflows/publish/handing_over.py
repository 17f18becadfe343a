"""Keywords for photo managers that ignore sidecars, as files that another program applies."""

import shlex
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from salic_desktop.atomic import write_atomically
from salic_desktop.errors import SalicError
from salic_desktop.library.handle import Library
from salic_desktop.library.spellings import Spellings
from salic_desktop.photos import own_record, tables
from salic_desktop.photos.keyword_paths import leaf_of
from salic_desktop.photos.tags import COMPANION_MARK, is_marked
from salic_desktop.photos.xmp.keywords import LISTS, SUBJECT, entry_for
from salic_desktop.photos.xmp.packet import NAMESPACES
from salic_desktop.photos.xmp.record import Claim
from salic_desktop.shipped import resource
from salic_desktop.store.catalogue import OK, File
from salic_desktop.store.concepts import Concept
from salic_desktop.task import Task
from salic_desktop.workflows.publish.exporting import refuse_to_overwrite
from salic_desktop.workflows.sidecars.managers import OSXPHOTOS, Manager
from salic_desktop.workflows.sidecars.memory import signature
from salic_desktop.workflows.teach.proposing import Proposed

FIELDS = dict(zip(LISTS, ("XMP-dc:Subject", "XMP-lr:HierarchicalSubject", "XMP-digiKam:TagsList"), strict=True))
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


def export(library: Library, choices: Mapping[Concept, Proposed], manager: Manager, path: Path, task: Task) -> str:
    """Returns what to do with it."""
    spellings, by_photo = Spellings(library), defaultdict(list)
    for concept, choice in choices.items():
        keyword = spellings.keyword(concept, bool(library.meta.marked_style))
        for photo in choice.photos:
            by_photo[photo].append(Claim(signature(library.meta.uid), signature(concept.uid), keyword))
    files = [file for file in library.catalogue.files() if file.photo in by_photo and file.status == OK]
    files = [file for file in files if not (manager.export and manager.reads_sidecar_of(file.path))]
    claims = {file: by_photo[file.photo or 0] for file in files if library.is_as_read(file)}
    if not claims:
        raise SalicError("No photo has a keyword to hand over.")
    helper = path.with_name(SCRIPT if manager.export == OSXPHOTOS else f"{path.name}.config")
    for target in path, helper:
        refuse_to_overwrite(library, target)
    if manager.export == OSXPHOTOS:
        rows = ((str(library.locate(file)), one) for file, its in claims.items() for one in _for_apple(its))
        tables.write_table(path, ["file", "keyword"], rows)
        write_atomically(helper, resource(f"{SCRIPT}.txt").read_bytes())
        command = _command("osxphotos", "run", helper, path)
        return f"On the Mac, with osxphotos installed, this adds the keywords in Photos:\n{command}"
    lines = (
        line for file in task.each("Reading keywords", list(claims)) for line in _arguments(library, file, claims[file])
    )
    write_atomically(path, "".join(f"{line}\n" for line in lines).encode())
    write_atomically(helper, CONFIG.encode())
    command = _command("exiftool", "-config", helper, "-@", path)
    return f"This adds the keywords inside the photos, and keeps each as it was, as NAME_original:\n{command}"


def _for_apple(claims: list[Claim]) -> Iterator[str]:
    """Photos keeps nothing but keywords, so only a second one can tell a later import that the first was inferred."""
    for leaf in (leaf_of(claim.keyword) for claim in claims):
        yield from [leaf] if is_marked(leaf) else [leaf, leaf + COMPANION_MARK]


def _command(*words: str | Path) -> str:
    texts = [str(word.resolve()) if isinstance(word, Path) else word for word in words]
    return subprocess.list2cmdline(texts) if sys.platform == "win32" else shlex.join(texts)


def _arguments(library: Library, file: File, claims: list[Claim]) -> Iterator[str]:
    """A list that the photo lacks starts with its other keywords, which that list would otherwise hide."""
    photo = library.locate(file)
    record = own_record.of(photo)
    entries = [(FIELDS[name], entry) for name in LISTS for entry in record.values(name)]
    for claim in claims:
        entries += [(FIELDS[name], entry_for(claim.keyword, name)) for name in LISTS]
        entries.append(("XMP-salic:Added", claim.entry))
        levels = claim.keyword.split("|")[:-1]
        entries += [("XMP-salic:Implied", level) for level in levels if level not in record.values(SUBJECT)]
    yield from ("-charset", "filename=utf8")
    for field, entry in dict.fromkeys(entries):
        # Taking it out first keeps it from being there twice.
        yield from (_line(f"-{field}{sign}={entry}") for sign in "-+")
    yield from (_line(str(photo)), "-execute")


def _line(argument: str) -> str:
    """ExifTool takes a line for one argument. Only its C string can hold a line break."""
    if "\n" not in argument and "\r" not in argument:
        return argument
    return "#[CSTR]" + argument.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
