"""What a write would change, from one walk over the files. Nothing here writes."""

import contextlib
import functools
import os
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from salic_desktop.errors import SalicError, describe
from salic_desktop.library import relatives
from salic_desktop.library.handle import Library
from salic_desktop.library.spellings import Spellings
from salic_desktop.photos import decode, scan, tags
from salic_desktop.photos.names import Neighbours, is_raw, stem_of
from salic_desktop.photos.tags import CATALOGUE, CSV, EMBEDDED, SIDECAR, is_same_keyword
from salic_desktop.photos.text import fold
from salic_desktop.photos.xmp.sidecar import Sidecar
from salic_desktop.store.answers import Purpose
from salic_desktop.store.catalogue import MISSING, OK, File
from salic_desktop.store.concepts import Concept
from salic_desktop.store.sidecar_journal import Kind, TagEdit
from salic_desktop.task import Task
from salic_desktop.wording import counted
from salic_desktop.workflows.ingest import file_tags
from salic_desktop.workflows.publish import managers, revising
from salic_desktop.workflows.publish.managers import Manager
from salic_desktop.workflows.publish.proposing import Choice
from salic_desktop.workflows.publish.revising import Intent, Signer

PLACES = {EMBEDDED: "inside the photo", CSV: "in the tags file", CATALOGUE: "in the photo manager's catalogue"}


class Options(NamedTuple):
    manager: Manager
    is_marked: bool = False
    remove_wrong: bool = False

    @classmethod
    def of(cls, library: Library) -> "Options":
        return cls(managers.of(library), bool(library.meta.marked_style))


class Change(NamedTuple):
    file: File
    sidecar: Path
    action: str  # create, add or remove; or refresh, where only the copy of the photo's own record changes
    edits: list[TagEdit]
    intent: Intent
    others: list[Path]  # sidecars that tools stop reading once this one is there

    def tags(self, added: bool) -> set[str]:
        return {edit.tag for edit in self.edits if edit.added == added}

    @property
    def by_concept(self) -> dict[int, str]:
        """The action for each concept. One that was renamed both loses and gains a tag, which counts as adding."""
        adding = {edit.concept for edit in self.edits if edit.added}
        return {edit.concept: self.action if edit.concept in adding else "remove" for edit in self.edits}


@dataclass
class Plan:
    options: Options
    keywords: dict[Concept, str]
    changes: list[Change] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    missing: int = 0  # photos that earn a tag, but have no file just now
    wrong: int = 0  # keywords of the owner's in sidecars, on photos that were answered no
    out_of_reach: list[str] = field(default_factory=list)  # answers that only the owner can carry out
    from_manager: dict[Concept, dict[int, bool]] = field(default_factory=lambda: defaultdict(dict))

    def __str__(self) -> str:
        files = Counter(change.action for change in self.changes)
        adds, removes = (sum(len(change.tags(added)) for change in self.changes) for added in (True, False))
        parts = [f"{verb} {counted(count, 'tag')}" for verb, count in (("adds", adds), ("removes", removes)) if count]
        new = f" ({files['create']:,} new)" if files["create"] else ""
        tagged = counted(len(self.changes) - files["refresh"], "sidecar")
        text = f"{' and '.join(parts).capitalize()}, in {tagged}{new}." if parts else ""
        if files["refresh"]:
            text += f" Brings {counted(files['refresh'], 'sidecar')} up to date with other metadata."
        return text.strip() or "No sidecar needs a change."

    @property
    def _gaining(self) -> list[str]:
        return [change.file.path for change in self.changes if change.action in ("create", "add")]

    @property
    def ignored(self) -> int:
        """How many of the new tags the photo manager will not see."""
        return sum(not self.options.manager.reads_sidecar_of(path) for path in self._gaining)

    @property
    def warning(self) -> str:
        """To be read before writing."""
        manager = self.options.manager
        text = manager.warning if self._gaining else ""
        if self.ignored:
            text += f" {manager.name} ignores the sidecars of {self.ignored:,} of these photos, and needs an export."
        return text.strip()


def origin_of(file: File, others: list[Path]) -> str:
    return "+".join([file.digest[:16], *(revising.digest(revising.content_of(other))[:8] for other in others)])


def plan(
    library: Library, choices: Mapping[Concept, Choice], task: Task, options: Options | None = None, after: int = 0
) -> Plan:
    """One change for each sidecar. Also takes this library's own tags off photos that no longer earn them.

    Photos whose ids are no later than `after` are left as they are.
    """
    planner = _Planner(library, choices, options or Options.of(library))
    files = [file for file in library.catalogue.files() if (file.photo or 0) > after and file.status in (OK, MISSING)]
    present = {file.photo for file in files if file.status == OK}
    planner.result.missing = sum(photo > after and photo not in present for photo in planner.earning)
    for file in task.each("Reading sidecars", files):
        planner.consider(file)
    return planner.result


class _Planner:
    def __init__(self, library: Library, choices: Mapping[Concept, Choice], options: Options) -> None:
        self._library, self._signer, self._roots = library, Signer(library), library.catalogue.roots()
        spellings = Spellings(library)
        self.result = Plan(options, {one: spellings.keyword(one, options.is_marked) for one in choices})
        self._concepts = {one.id: one for one in choices}
        self._keywords = {one.id: keyword for one, keyword in self.result.keywords.items()}
        self._owners_keywords = {one.id: spellings.owners_keyword(one) for one in choices}
        self._written = library.sidecar_journal.standing()
        self._neighbours = functools.lru_cache(maxsize=64)(_neighbours)
        self._planned: set[Path] = set()
        self.earning: dict[int, list[int]] = defaultdict(list)
        self._answers: dict[int, dict[int, bool]] = defaultdict(dict)
        for concept, choice in choices.items():
            for photo in choice.photos:
                self.earning[photo].append(concept.id)
            for photo, value in relatives.answered(library, concept).items():
                self._answers[photo][concept.id] = value

    def consider(self, file: File) -> None:
        folder, _, name = file.path.rpartition("/")
        intent = self._intent(file)
        try:
            beside = self._neighbours(self._roots[file.folder], folder)
            existing = beside.own_xmp(name)
            if intent.wanted or existing or file.photo in self._answers:
                self._consider_sidecars(file, intent, beside, existing)
        except OSError as error:
            if intent.wanted or intent.written:
                self.result.problems.append(
                    f"{self._roots[file.folder] / file.path} was left alone: {describe(error)}."
                )

    def _intent(self, file: File) -> Intent:
        photo = file.photo or 0
        intent = Intent(self._keywords, written=self._written.get(photo, {}))
        intent.wanted = {one: TagEdit(one, self._keywords[one], True) for one in self.earning.get(photo, ())}
        answers = self._answers.get(photo, {})
        owned = tags.owners(file_tags.stored(self._library, file)) if answers else []
        owners_keywords = tags.keywords(owned)
        for concept, value in answers.items():
            keyword = self._owners_keywords[concept]
            if self._leaves_to_owner(file, owners_keywords, keyword, value):
                continue
            sources = {source for text, source in owned if is_same_keyword(text, keyword)} & set(tags.KEYWORD_SOURCES)
            if value and sources and sources <= {CSV, CATALOGUE} and concept not in intent.wanted:
                intent.wanted[concept] = TagEdit(concept, self._keywords[concept], True, Kind.RESTATED)
            elif not value and sources & {SIDECAR, EMBEDDED}:
                intent.wrong.append(TagEdit(concept, keyword, False, Kind.OWNERS))
        return intent

    def _leaves_to_owner(self, file: File, owned: list[str], keyword: str, value: bool) -> bool:
        """Where the keyword's word is also part of another of theirs, which an edit here would harm."""
        namesakes = [text for text in owned if tags.are_namesakes(text, keyword)]
        has_it = any(fold(text) == fold(keyword) for text in owned)
        below = [text for text in owned if fold(text).startswith(f"{fold(keyword)}|")]
        in_the_way = (namesakes if has_it != value else []) + ([] if value else below)
        if in_the_way:
            photo, said = self._roots[file.folder] / file.path, "yes" if value else "no"
            self.result.out_of_reach.append(f"{photo}: you said {said} to “{keyword}”, but it has “{in_the_way[0]}”.")
        return bool(namesakes or in_the_way)

    def _consider_sidecars(self, file: File, intent: Intent, beside: Neighbours, existing: list[str]) -> None:
        photo = self._roots[file.folder] / file.path
        if intent.wanted and not self._may_tag(file, photo):
            return
        parsed = self._parse([photo.with_name(name) for name in existing], intent)
        self._heed_owner(file, intent, parsed)
        wrong = (edit for edit in intent.wrong for sidecar in parsed.values() if sidecar.mentions(edit.tag))
        self.result.wrong += len(set(wrong))
        self._report_out_of_reach(file, photo, intent)
        intent.wrong = intent.wrong if self.result.options.remove_wrong else []

        shared = [] if beside.owns_short(photo.name) else beside.short(photo.name)
        others = [photo.with_name(name) for name in shared]
        for path, sidecar in parsed.items():
            edits = revising.needed_edits(self._signer, sidecar, intent)
            is_behind = sidecar.origin and sidecar.origin != origin_of(file, others) and self._signer.own(sidecar)
            if edits or is_behind:
                action = "add" if any(edit.added for edit in edits) else "remove" if edits else "refresh"
                self._add(Change(file, path, action, edits, intent, others))
        if intent.wanted and (name := self._name_of_new(photo.name, beside, existing)):
            others += [photo.with_name(other) for other in existing]
            self._add(Change(file, photo.with_name(name), "create", list(intent.wanted.values()), intent, others))

    def _add(self, change: Change) -> None:
        if change.sidecar not in self._planned:
            self._planned.add(change.sidecar)
            self.result.changes.append(change)

    def _may_tag(self, file: File, photo: Path) -> bool:
        if scan.is_in_apple_library(photo):
            self.result.problems.append(f"{photo} was left alone: {scan.APPLE_ADVICE}.")
        elif self._library.is_as_read(file):
            return True
        elif file.status == OK:
            self.result.problems.append(f"{photo} is missing or has changed. Rescan, and write again.")
        return False

    def _parse(self, paths: list[Path], intent: Intent) -> dict[Path, Sidecar]:
        """Those that this write has anything to do with."""
        parsed, has_work = {}, intent.wanted or intent.wrong or intent.written
        for path in paths:
            try:
                content = revising.content_of(path) or b""
                if has_work or b"salic" in content:
                    parsed[path] = Sidecar(content)
            except (SalicError, OSError, ValueError) as error:
                if has_work:
                    self.result.problems.append(f"{path} was left alone: {describe(error)}.")
        return parsed

    def _heed_owner(self, file: File, intent: Intent, parsed: dict[Path, Sidecar]) -> None:
        """What they did in a sidecar stands, unless they have answered here since."""
        photo, store = file.photo or 0, self._library
        for path, sidecar in parsed.items():
            gone = revising.taken_out(self._signer, sidecar, path, intent) if sidecar.packet.names else set()
            unwanted = {edit.concept for edit in self._signer.own(sidecar)} - intent.wanted.keys() - gone
            for concept in (gone & intent.wanted.keys()) | (unwanted & intent.concepts.keys()):
                last = next(reversed(store.answers.on(concept, photo)), None)
                if last and (last.time or 0) > path.stat().st_mtime:
                    continue
                if concept in gone:
                    del intent.wanted[concept]
                    self.result.from_manager[self._concepts[concept]][photo] = False
                elif last and last.purpose == Purpose.MANAGER and not last.value:  # and they have put it back
                    intent.left_alone.add(concept)
                    self.result.from_manager[self._concepts[concept]][photo] = True

    def _report_out_of_reach(self, file: File, photo: Path, intent: Intent) -> None:
        refused = [concept for concept, value in self._answers.get(file.photo or 0, {}).items() if not value]
        known = file_tags.stored(self._library, file) if refused else []
        for concept in refused:
            spellings = self._owners_keywords[concept], tags.marked_keyword(self._concepts[concept].name)
            if any(tags.are_namesakes(text, spellings[0]) for text in tags.keywords(known)):
                continue
            sources = {source for text, source in known if any(is_same_keyword(text, one) for one in spellings)}
            if tags.WRITTEN in sources and EMBEDDED not in sources and _is_embedded(photo, spellings):
                sources.add(EMBEDDED)  # another tool has put it there since the last scan
            for source in PLACES.keys() & sources:
                name = self._concepts[concept].name
                self.result.out_of_reach.append(f"{photo}: you said no to “{name}”, but it is {PLACES[source]}.")

    def _name_of_new(self, photo: str, beside: Neighbours, existing: list[str]) -> str | None:
        """Lightroom reads only IMG.xmp, and only for RAW files. The other tools look for IMG.ext.xmp first."""
        manager, may_be_short = self.result.options.manager.id, is_raw(photo) and beside.owns_short(photo)
        if may_be_short and manager == managers.LIGHTROOM and not beside.short(photo):
            return f"{stem_of(photo)}.xmp"
        if existing:
            return None
        return f"{stem_of(photo)}.xmp" if may_be_short and manager == managers.OTHER else f"{photo}.xmp"


def _is_embedded(photo: Path, spellings: tuple[str, ...]) -> bool:
    with contextlib.suppress(SalicError):
        found = (text for text, source in decode.read_metadata(photo).tags if source == EMBEDDED)
        return any(is_same_keyword(text, one) for text in found for one in spellings)
    return False


def _neighbours(root: Path, folder: str) -> Neighbours:
    try:
        return Neighbours(os.listdir(root / folder))  # noqa: PTH208  (a Path for each name takes far longer)
    except FileNotFoundError:
        return Neighbours([])
