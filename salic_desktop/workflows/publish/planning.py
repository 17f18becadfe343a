"""What a write would change, from one walk over the files. Nothing here writes."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from salic_desktop.errors import SalicError
from salic_desktop.facts import Cause, Doing, Fact, Note
from salic_desktop.library import stored_tags
from salic_desktop.library.handle import Library
from salic_desktop.photos import decode, scan, tags
from salic_desktop.photos.keyword_paths import is_below
from salic_desktop.photos.tags import CATALOGUE, CSV, EMBEDDED, WRITTEN
from salic_desktop.photos.xmp.sightings import State
from salic_desktop.photos.xmp.wants import Edit, Kind
from salic_desktop.store.catalogue import File
from salic_desktop.store.concepts import Concept
from salic_desktop.task import Task
from salic_desktop.workflows.sidecars.memory import signature
from salic_desktop.workflows.sidecars.visiting import PhotoVisit, Visit, Visitor, by_photo
from salic_desktop.workflows.sidecars.wishes import Options, Wishes
from salic_desktop.workflows.teach.proposing import Proposed

ADD, CREATE, REMOVE, REFRESH = "add", "create", "remove", "refresh"
UNSEEN = Kind.STAMP, Kind.SPENT  # these change only the app's record


class Change(NamedTuple):
    file: File
    sidecar: Path
    action: str  # a refresh changes only what was copied into it
    edits: list[Edit]
    by_concept: dict[int, str]  # one that was renamed both loses and gains a tag, which counts as adding

    def tags(self, added: bool) -> set[str]:
        """One that only passes from the owner to the app is neither added nor removed."""
        seen = [edit for edit in self.edits if edit.kind not in UNSEEN]
        return {one.keyword for one in seen if one.added == added} - {one.keyword for one in seen if one.added != added}

    @property
    def edited(self) -> list[Edit]:
        """Those that the owner made in the app."""
        own = [edit for edit in self.edits if not edit.concept and edit.kind not in UNSEEN]
        return [edit for edit in own if edit.added or edit.keyword in self.tags(added=False)]


@dataclass
class Plan:
    options: Options
    keywords: dict[Concept, str]
    tagged: dict[Concept, list[int]]
    changes: list[Change] = field(default_factory=list)
    to_visit: list[list[File]] = field(default_factory=list)  # the files of each photo with a change, or with news
    problems: list[Fact] = field(default_factory=list)
    missing: int = 0  # photos that earn a tag, but have no file just now
    wrong: int = 0  # keywords of the owner's in sidecars, on photos that were answered no
    out_of_reach: list[Fact] = field(default_factory=list)  # answers that only the owner can carry out
    doubted: dict[int, list[File]] = field(default_factory=lambda: defaultdict(list))  # by concept
    from_manager: list[bool] = field(default_factory=list)  # answers that the owner has given there
    overwritten: int = 0  # tags that go in again, after darktable saved over them
    still_embedded: int = 0  # photos that hold, inside them, a keyword that the owner has removed here
    still_catalogued: int = 0  # the same, in a photo manager's catalogue
    covers_all: bool = False  # it is for every concept

    @property
    def confirmed_only(self) -> int:
        """Yeses on photos that have the word already, as in a tags file, but not the keyword in their sidecars."""
        found = {concept.id: set(photos) for concept, photos in self.tagged.items()}
        return sum(
            action != REMOVE and concept in found and change.file.photo not in found[concept]
            for change in self.changes
            for concept, action in change.by_concept.items()
        )

    @property
    def doubts(self) -> int:
        """How many written tags would not be written today."""
        return sum(len({file.photo for file in files}) for files in self.doubted.values())

    @property
    def gaining(self) -> list[str]:
        return [change.file.path for change in self.changes if change.action in (CREATE, ADD)]

    @property
    def ignored(self) -> int:
        """How many of the new tags the photo manager will not see."""
        return sum(not self.options.manager.reads_sidecar_of(path) for path in self.gaining)


def plan(
    library: Library, choices: Mapping[Concept, Proposed], task: Task, options: Options | None = None, after: int = 0
) -> Plan:
    """One change for each sidecar. Photos whose ids are no later than `after` are left as they are."""
    tagged = {concept: choice.photos for concept, choice in choices.items()}
    wishes = Wishes(library, options or Options.of(library), tagged)
    keywords = {concept: wishes.vocabulary.namings[signature(concept.uid)].written for concept in choices}
    result = Plan(wishes.options, keywords, tagged, covers_all=len(choices) == len(wishes.memory.concepts))
    visitor, photos = Visitor(wishes, library.sidecars_seen.by_file()), by_photo(library.catalogue.files())
    result.missing = sum(photo > after and photo not in photos for photo in wishes.earning)
    for files in task.each(Doing.READING_SIDECARS(), [files for photo, files in photos.items() if photo > after]):
        _note(result, wishes, files, visitor.visit(files))
    return result


def _note(result: Plan, wishes: Wishes, files: list[File], photo: PhotoVisit) -> None:
    changing = [visit for visit in photo.visits if visit.is_changing]
    if changing or photo.has_news:
        result.to_visit.append(files)
    result.changes += [_change(wishes, visit) for visit in changing]
    result.problems += photo.problems
    result.from_manager += [heard.value for heard in photo.heard.values() if heard.stands]
    for visit in photo.visits:
        result.wrong += len(visit.outcome.wrong)
        for key in visit.outcome.doubted:
            result.doubted[wishes.memory.concepts[key].id].append(visit.file)
        lost = {one.claim.concept for one in visit.outcome.sightings if one.state == State.OVERWRITTEN}
        result.overwritten += sum(edit.added and edit.concept in lost for edit in visit.outcome.edits)
    if changing and photo.photo in wishes.edited:
        sources = {tag.source for file in files for tag in stored_tags.of(wishes.library, file)}
        result.still_embedded += tags.REMOVED + EMBEDDED in sources
        result.still_catalogued += tags.REMOVED + CATALOGUE in sources
    if photo.photo in wishes.answers:
        for file in files:
            result.out_of_reach += [
                Note.OUT_OF_REACH(path=wishes.library.locate(file), cause=cause)
                for cause in _out_of_reach(wishes, file, photo)
            ]


def _change(wishes: Wishes, visit: Visit) -> Change:
    edits = visit.outcome.edits
    seen = [edit for edit in edits if edit.kind not in UNSEEN]
    adding = {edit.concept for edit in seen if edit.added}
    action = CREATE if visit.outcome.found.content is None else ADD if adding else REMOVE if seen else REFRESH
    concepts = wishes.memory.concepts
    by_concept = {
        concepts[edit.concept].id: action if edit.concept in adding else REMOVE for edit in seen if edit.concept
    }
    return Change(visit.file, visit.path, action, edits, by_concept)


def _out_of_reach(wishes: Wishes, file: File, photo: PhotoVisit) -> Iterator[Fact]:
    concepts = wishes.memory.concepts
    for name in (concepts[key].name for key in wishes.removed_since_yes(photo.photo)):
        yield Cause.REMOVED_SINCE_YES(name=name)
    refused = [key for key, value in wishes.answers[photo.photo].items() if not value]
    known = stored_tags.of(wishes.library, file) if refused else []
    for key in refused if known else ():
        name, (_, keyword, marked) = concepts[key].name, wishes.vocabulary.namings[key]
        if finer := [text for text in tags.keywords(known) if is_below(text, keyword)]:
            yield Cause.HAS_FINER_KEYWORD(name=name, keyword=finer[0])
        elif any(key in visit.outcome.refiled for visit in photo.visits if visit.file == file):
            yield Cause.REFILED(name=name)
        sources = {one for one in (EMBEDDED, CSV, CATALOGUE) if tags.is_among(keyword, tags.from_sources(known, one))}
        # The library keeps no source for a marked keyword.
        is_marked_inside = tags.Tag(marked, WRITTEN) in known and _is_embedded(wishes.library.locate(file), marked)
        if EMBEDDED in sources or is_marked_inside:
            yield Cause.KEYWORD_EMBEDDED(name=name)
        if CSV in sources:
            yield Cause.KEYWORD_IN_CSV(name=name)
        if CATALOGUE in sources:
            yield Cause.KEYWORD_IN_CATALOGUE(name=name)


def _is_embedded(photo: Path, keyword: str) -> bool:
    if scan.is_in_cloud(photo):
        return False
    with contextlib.suppress(SalicError):
        return tags.is_among(keyword, tags.from_sources(decode.read_metadata(photo).tags, EMBEDDED))
    return False
