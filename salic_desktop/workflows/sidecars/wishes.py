"""What the library wants of each photo: its tags, its answers, and the original that a sidecar must not hide."""

import functools
import time
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from salic_desktop.library import relatives, stored_tags
from salic_desktop.library.handle import Library
from salic_desktop.photos import own_record, sidecars, tags
from salic_desktop.photos.keyword_paths import covers, leaf_of, passes_through, without_echoes
from salic_desktop.photos.names import stem_of
from salic_desktop.photos.tags import CATALOGUE, CSV, EMBEDDED, KEYWORD_SOURCES, Tag
from salic_desktop.photos.xmp.reconcile import digest
from salic_desktop.photos.xmp.record import Claim, picture_mark
from salic_desktop.photos.xmp.wants import Answered, Original, Wants
from salic_desktop.store.answers import Purpose
from salic_desktop.store.catalogue import File
from salic_desktop.store.concepts import Concept
from salic_desktop.workflows.sidecars import managers
from salic_desktop.workflows.sidecars.managers import Manager
from salic_desktop.workflows.sidecars.memory import Memory, signature, unpack_edits


class Options(NamedTuple):
    manager: Manager
    is_marked: bool = False
    remove_wrong: bool = False
    withdraw: bool = False  # the written tags that the app has come to doubt

    @classmethod
    def of(cls, library: Library) -> "Options":
        return cls(managers.of(library), bool(library.meta.marked_style))


class Wishes:
    """With no photos to tag, it wants only to hear what the owner did."""

    def __init__(
        self, library: Library, options: Options, tagged: Mapping[Concept, Collection[int]] | None = None
    ) -> None:
        self.is_listening_only, tagged = tagged is None, tagged or {}
        self.edited = library.overlay.all()
        self.library, self.options, self.memory = library, options, Memory(library, tagged, options.is_marked)
        self.vocabulary = self.memory.vocabulary
        self.earning: dict[int, list[str]] = defaultdict(list)
        self.answers: dict[int, dict[str, bool]] = defaultdict(dict)
        self._removed: dict[str, set[int]] = {}
        self._has_all_tags = not (library.meta.import_unfinished or library.meta.waiting_csv_tags)
        for concept, photos in tagged.items():
            key, disputed = signature(concept.uid), set(library.concepts.disputed(concept.id))
            self._removed[key] = stored_tags.removed_by_owner(library, concept, self.vocabulary.namings[key].owners)
            for photo in photos:
                if photo not in self._removed[key]:
                    self.earning[photo].append(key)
            for photo, value in relatives.answered(library, concept).items():
                if photo not in disputed:
                    self.answers[photo][key] = value

    def may_tag(self, file: File) -> bool:
        return (
            file.photo in self.earning
            or file.photo in self.edited
            or True in self.answers.get(file.photo or 0, {}).values()
        )

    def of(self, file: File, heard: Mapping[str, bool] = {}) -> Wants:
        """With the answers that have been `heard` beside another copy of the photo."""
        photo, owned = file.photo or 0, functools.partial(self._owners_keywords, file)
        add, restate, answers = list(self.earning.get(photo, ())), [], {**self.answers.get(photo, {}), **heard}
        for key in (key for key, value in answers.items() if value and key not in add):
            keyword, known = self.vocabulary.namings[key].owners, owned() or []
            if photo in self._removed[key]:
                continue
            sources = {source for source in KEYWORD_SOURCES if covers(tags.from_sources(known, source), keyword)}
            if sources and sources <= {CSV, CATALOGUE}:
                restate.append(key)
            elif not sources and any(passes_through(tag.text, leaf_of(keyword)) for tag in known):
                add.append(key)  # the learner goes by words, and so takes a namesake for this keyword
        return Wants(
            self.vocabulary,
            picture_mark(file.pixels),
            functools.partial(self._is_picture_of, photo),
            functools.partial(self._answered, photo),
            owned,
            time.time_ns() // 10**6,
            add,
            restate,
            answers,
            lambda key: photo in self._removed.get(key, ()),
            self.options.withdraw,
            self.options.remove_wrong,
            self.edited.get(photo, ()),
            self._embedded(file) if photo in self.edited else (),
            functools.partial(self._replaced_by, photo),
        )

    def _replaced_by(self, photo: int, claim: Claim) -> list[Claim]:
        for entry in self.library.sidecar_journal.of_photo(photo):
            edits = unpack_edits(entry.edits)
            if concept := next((edit.concept for edit in edits if edit.added and edit.claim == claim), None):
                return [edit.claim for edit in edits if edit.concept == concept and not edit.added]
        return []

    def _embedded(self, file: File) -> list[str]:
        return without_echoes(tags.from_sources(stored_tags.unedited(self.library, file), EMBEDDED))

    def removed_since_yes(self, photo: int) -> list[str]:
        return [key for key, value in self.answers.get(photo, {}).items() if value and photo in self._removed[key]]

    def _owners_keywords(self, file: File) -> list[Tag] | None:
        if not self._has_all_tags:
            return None
        return [tag for tag in tags.owners(stored_tags.of(self.library, file)) if tag.source in KEYWORD_SOURCES]

    def _is_picture_of(self, photo: int, mark: str) -> bool:
        earlier = (doubt.old for doubt in self.library.doubts.confirmed() if doubt.new == photo)
        return any(
            picture_mark(one) == mark for its in (photo, *earlier) for one in self.library.pictures.appearances(its)
        )

    def _answered(self, photo: int, key: str) -> Answered:
        library, concept = self.library, self.memory.concepts[key].id
        verdict = library.concepts.verdict(concept, photo)
        in_app = library.answers.last_said(verdict.answer) if verdict else 0
        heard = [answer for answer in library.answers.on(concept, photo) if answer.purpose == Purpose.MANAGER]
        return Answered(in_app, heard[-1].value, heard[-1].time or 0) if heard else Answered(in_app)

    def original(self, file: File, photo: Path, sidecar: str, content: bytes | None, others: list[Path]) -> Original:
        """`others` are sidecars that tools stop reading once this one is there."""
        is_for_digikam = self.options.manager.id == managers.DIGIKAM  # which would lose faces that are not copied
        said = list(filter(None, map(sidecars.content_of, others)))
        parts = file.digest[:16], *(digest(one)[:8] for one in said), f"v{own_record.VERSION}{'d' * is_for_digikam}"
        # darktable and digiKam show no embedded keyword once IMG.jpg.xmp is there. Others do, until it has its own.
        is_short = stem_of(sidecar) == stem_of(photo.name)
        return Original(
            "+".join(parts),
            lambda: own_record.of(photo, said, with_long_lists=is_for_digikam),
            self.options.manager.id == managers.IMMICH or (is_short and not is_for_digikam),
            lambda: self._made_and_left(file.photo or 0, content),
        )

    def _made_and_left(self, photo: int, content: bytes | None) -> bool:
        """Whether this library made the sidecar, and nothing but its own writes has changed it since."""
        for entry in self.library.sidecar_journal.of_photo(photo):
            if content is not None and entry.after_digest == digest(content):
                content = entry.before
        return content is None
