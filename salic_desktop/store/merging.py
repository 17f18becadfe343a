"""Bringing what a person gave from a backup or another copy into a library. Photos go by their pixels or bytes."""

from salic_desktop.facts import Fact
from salic_desktop.store.answers import Answer, Purpose
from salic_desktop.store.catalogue import MISSING, OK, REMOVED, REPLACED, File
from salic_desktop.store.concepts import PERSON, Check, Concept, Label, Opinion, Truth
from salic_desktop.store.contents import Store
from salic_desktop.store.history import Step
from salic_desktop.store.keyword_edits import KEYWORD_EDITS


def shares_photos(ours: Store, theirs: Store) -> bool:
    """Whether two files are, or once were, libraries of the same photos."""
    if set(ours.catalogue.roots().values()) & set(theirs.catalogue.roots().values()):
        return True
    answers = (answer for concept in theirs.concepts.all() for answer in theirs.answers.of(concept.id))
    digests = (pixels for answer in answers for pixels in theirs.pictures.appearances(answer.photo))
    return any(map(ours.pictures.with_pixels, digests))


def merge(ours: Store, theirs: Store, name: Fact, their_settings: bool = False, revive: bool = False) -> int:
    """Add the answers that we lack, as one step of undo, and return how many now count. The later of two wins.

    With `revive`, those that we once had and have undone count as lacking.
    """
    with ours.history.step(name) as step:
        bringer = _Bringer(ours, theirs, step)
        bringer.bring_csv_tags(prefer_theirs=their_settings)
        bringer.bring_removals()
        bringer.bring_edits()
        return sum(bringer.merge(concept, their_settings, revive) for concept in bringer.their_concepts)


def replace(ours: Store, theirs: Store, name: Fact) -> None:
    """Make our concepts as theirs are, as one step of undo."""
    with ours.history.step(name) as step:
        for concept in ours.concepts.all():
            step.put(concept._replace(deleted=True))
        bringer = _Bringer(ours, theirs, step)
        bringer.bring_csv_tags(prefer_theirs=True)
        bringer.bring_removals()
        bringer.bring_edits(exactly=True)
        for concept in bringer.their_concepts:
            bringer.replace(concept)


class _Bringer:
    def __init__(self, ours: Store, theirs: Store, step: Step) -> None:
        self._ours, self._theirs, self._step = ours, theirs, step
        ours.fingerprints.recognise(theirs.fingerprints.all())
        self._known_answers = ours.answers.ids()
        self._photos: dict[int, int] = {}
        self.their_concepts = [*theirs.concepts.all(), *theirs.concepts.deleted()]
        self._our_edits = {doubt.old: doubt.new for doubt in ours.doubts.confirmed()}
        self._their_edits = theirs.doubts.confirmed()

    def bring_csv_tags(self, prefer_theirs: bool) -> None:
        meta, ours = self._ours.meta, self._ours.meta.csv_tags
        theirs = self._theirs.meta.waiting_csv_tags | self._theirs.meta.csv_tags
        photos = self._ours.pictures.by_pixels([*ours, *theirs])
        present = {photos.get(pixels, pixels): tags for pixels, tags in ours.items()}
        wanted = {
            pixels: tags
            for pixels, tags in theirs.items()
            if (its := present.get(photos.get(pixels, pixels))) is None or (prefer_theirs and tags != its)
        }
        if wanted:
            meta.waiting_csv_tags, meta.import_unfinished = meta.waiting_csv_tags | wanted, True

    def bring_removals(self) -> None:
        for removal in self._theirs.owners_edits.all():
            self._ours.owners_edits.add(removal._replace(photo=self._photo(removal.photo)))

    def bring_edits(self, exactly: bool = False) -> None:
        """Those that we lack; or `exactly` theirs, with any others undone."""
        ours, theirs = self._ours.keyword_edits, {edit.id: edit for edit in self._theirs.keyword_edits.all()}
        for number in theirs.keys() - ours.ids():
            ours.save(theirs[number]._replace(undone=True))
            self._step.put(theirs[number])
        for edit in KEYWORD_EDITS.select(self._ours.db) if exactly else ():
            self._step.put(edit._replace(undone=edit.id not in theirs or theirs[edit.id].undone))

    def merge(self, theirs: Concept, their_settings: bool, revive: bool) -> int:
        ours, verdicts = self._counterpart(theirs), _verdicts(self._theirs, theirs).values()
        has_news = any(answer.id not in self._known_answers for answer in self._theirs.answers.of(theirs.id))
        if ours is None or their_settings or (ours.deleted and not theirs.deleted and (has_news or revive)):
            ours = self._adopt(theirs, ours)
        elif not (has_news or revive):
            return 0
        latest = {answer.photo: answer for answer in self._bring_answers(theirs, ours)}
        cleared = {(answer.photo, answer.annotator): answer.value is None for answer in self._ours.answers.of(ours.id)}
        self._bring_pages(theirs, ours)
        present, brought = _verdicts(self._ours, ours), 0
        for verdict in verdicts:
            if (answer := verdict.answer) and (revive or answer not in self._known_answers):
                verdict = verdict._replace(concept=ours.id, photo=self._photo(verdict.photo))
                if self._is_anothers(answer, present.get(verdict.photo)):
                    brought += self._bring_opinion(ours, verdict.photo, answer)
                elif not cleared.get((verdict.photo, self._annotator(answer))) and self._is_later(
                    answer, present.get(verdict.photo)
                ):
                    self._keep_as_opinion(answer, present.get(verdict.photo))
                    self._step.put(in_place_of(present.get(verdict.photo), verdict))
                    brought += not ours.deleted
        for opinion in self._theirs.concepts.opinions(theirs.id):
            if revive or opinion.answer not in self._known_answers:
                brought += self._bring_opinion(ours, self._photo(opinion.photo), opinion.answer)
        still_labelled = {self._photo(verdict.photo) for verdict in verdicts if verdict.value is not None}
        for photo, last in latest.items():
            is_cleared = last.value is None and photo not in still_labelled
            if (
                is_cleared
                and (old := present.get(photo))
                and self._is_later(last.id, old)
                and not self._is_anothers(last.id, old)
            ):
                self._clear(old)
        return brought

    def replace(self, theirs: Concept) -> None:
        ours = self._adopt(theirs, self._counterpart(theirs))
        store = self._ours.concepts
        truths = (Truth(ours.id, *pair) for pair in store.truths(ours.id).items())
        for record in (
            *_verdicts(self._ours, ours).values(),
            *store.rounds(ours.id),
            *store.suggestions(ours.id),
            *store.opinions(ours.id),
            *truths,
        ):
            self._step.delete(record)
        self._bring_answers(theirs, ours)
        self._bring_pages(theirs, ours)
        for verdict in _verdicts(self._theirs, theirs).values():
            self._step.put(verdict._replace(concept=ours.id, photo=self._photo(verdict.photo)))
        for opinion in self._theirs.concepts.opinions(theirs.id):
            self._step.put(opinion._replace(concept=ours.id, photo=self._photo(opinion.photo)))

    def _annotator(self, answer: int) -> str:
        given = self._ours.answers.get(answer)
        return given.annotator if given else ""

    def _is_anothers(self, answer: int, present: Label | Check | None) -> bool:
        """Whether the label in force is the own answer of someone else, which only a settlement may replace."""
        held, theirs = self._ours.answers.get(present.answer if present else None), self._ours.answers.get(answer)
        if held is None or theirs is None or held.source != PERSON:
            return False
        return held.annotator != theirs.annotator and theirs.purpose != Purpose.SETTLE

    def _keep_as_opinion(self, answer: int, present: Label | Check | None) -> None:
        """A settlement takes a person's label over, but not their opinion."""
        held, theirs = self._ours.answers.get(present.answer if present else None), self._ours.answers.get(answer)
        if present and held and theirs and theirs.purpose == Purpose.SETTLE != held.purpose and held.source == PERSON:
            self._step.put(Opinion(present.concept, present.photo, held.annotator, bool(held.value), held.id))

    def _bring_opinion(self, ours: Concept, photo: int, answer: int) -> bool:
        """The later of an annotator's own two stands."""
        given, store = self._ours.answers.get(answer), self._ours.concepts
        if given is None or given.value is None or given.source != PERSON:
            return False
        verdict = store.verdict(ours.id, photo)
        held = self._ours.answers.get(verdict.answer if verdict else None)
        if (
            held is None
            or held.source != PERSON
            or (held.annotator, held.purpose != Purpose.SETTLE) == (given.annotator, True)
        ):
            if is_later := held is None or held.source != PERSON or self._is_later(answer, verdict):
                self._step.put(
                    in_place_of(verdict, Label(ours.id, photo, given.value, PERSON, given.round or 0, False, answer))
                )
            return is_later
        earlier = next((one for one in store.opinions(ours.id, photo) if one.annotator == given.annotator), None)
        if is_later := self._is_later(answer, earlier):
            self._step.put(Opinion(ours.id, photo, given.annotator, given.value, answer))
        return is_later

    def _counterpart(self, theirs: Concept) -> Concept | None:
        living = self._ours.concepts.all()
        same = (one for one in (*living, *self._ours.concepts.deleted()) if one.uid == theirs.uid)
        namesakes = (one for one in living if not theirs.deleted and one.name.lower() == theirs.name.lower())
        return next(same, None) or next(namesakes, None)

    def _adopt(self, theirs: Concept, ours: Concept | None) -> Concept:
        ours = ours or self._ours.concepts.reserve(theirs.name, theirs.uid)
        taken = {other.name.lower() for other in self._ours.concepts.all() if other.id != ours.id}
        name = f"{theirs.name} ({ours.id})" if theirs.name.lower() in taken and not theirs.deleted else theirs.name
        self._step.put(adopted := theirs._replace(id=ours.id, uid=ours.uid, name=name))
        if not self._ours.results.prediction(ours.id) and (prediction := self._theirs.results.prediction(theirs.id)):
            self._ours.results.add_prediction(prediction._replace(concept=ours.id))
        return adopted

    def _bring_answers(self, theirs: Concept, ours: Concept) -> list[Answer]:
        unknown = [answer for answer in self._theirs.answers.of(theirs.id) if answer.id not in self._known_answers]
        brought = [answer._replace(concept=ours.id, photo=self._photo(answer.photo)) for answer in unknown]
        for answer in brought:
            self._ours.answers.add(answer)
        return brought

    def _bring_pages(self, theirs: Concept, ours: Concept) -> None:
        """The rounds, skips, check photos and true labels that we lack."""
        source, store = self._theirs.concepts, self._ours.concepts
        numbers, judged = {one.number for one in store.rounds(ours.id)}, _verdicts(self._ours, ours)
        for one in source.rounds(theirs.id):
            if one.number not in numbers:
                self._step.put(one._replace(concept=ours.id))
        for item in source.suggestions(theirs.id):
            if item.round not in numbers or item.skipped:
                self._step.put(item._replace(concept=ours.id, photo=self._photo(item.photo)))
        for record in _verdicts(self._theirs, theirs).values():
            is_new = isinstance(record, Check) or record.round not in numbers
            if is_new and not record.answer and (photo := self._photo(record.photo)) not in judged:
                self._step.put(record._replace(concept=ours.id, photo=photo))
        truths = store.truths(ours.id)
        for photo, value in source.truths(theirs.id).items():
            if self._photo(photo) not in truths:
                self._step.put(Truth(ours.id, self._photo(photo), value))

    def _is_later(self, answer: int, present: Label | Check | Opinion | None) -> bool:
        theirs, ours = self._ours.answers.get(answer), self._ours.answers.get(present.answer) if present else None
        return ours is None or (theirs is not None and (theirs.time or 0) > (ours.time or 0))

    def _clear(self, verdict: Label | Check) -> None:
        if isinstance(verdict, Check):
            self._step.put(verdict._replace(value=None, answer=None))
        else:
            self._step.delete(verdict)

    def _photo(self, theirs: int) -> int:
        """Ours with the same pixels. One that we have never seen is added as missing, to be found by a rescan."""
        if theirs not in self._photos:
            pictures, appearances = self._ours.pictures, self._theirs.pictures.appearances(theirs)
            digests = (
                pixels for one in self._their_versions(theirs) for pixels in self._theirs.pictures.appearances(one)
            )
            known = [self._our_latest(photo) for photo in filter(None, map(pictures.with_pixels, digests))]
            # Where we have not yet recognised an edit, the label goes to the version that is on disk.
            photo = next(filter(self._is_on_disk, known), None) or next(iter(known), None) or pictures.add()
            self._photos[theirs] = photo
            for pixels in appearances:
                pictures.add_appearance(photo, pixels)
            if not self._ours.catalogue.every_file_of(photo):
                for file in self._theirs.catalogue.every_file_of(theirs):
                    self._add_missing(file, photo)
        return self._photos[theirs]

    def _their_versions(self, photo: int) -> list[int]:
        """It, and the photos that a person said were the same."""
        versions = [photo]
        for version in versions:
            pairs = ((doubt.old, doubt.new) for doubt in self._their_edits if version in (doubt.old, doubt.new))
            versions += {other for pair in pairs for other in pair} - set(versions)
        return versions

    def _our_latest(self, photo: int) -> int:
        passed = {photo}
        while not self._is_on_disk(photo) and (later := self._our_edits.get(photo, photo)) not in passed:
            passed.add(photo := later)
        return self._ours.pictures.present_id(photo)

    def _is_on_disk(self, photo: int) -> bool:
        return any(file.status == OK for file in self._ours.catalogue.files_of(photo))

    def _add_missing(self, file: File, photo: int) -> None:
        catalogue, their_roots = self._ours.catalogue, self._theirs.catalogue.roots()
        if file.status == REMOVED:
            return
        folders = catalogue.folders()
        folder = next((one for one in folders if one.path == their_roots[file.folder]), None)
        if folder is None:  # a copy from another machine has its photos elsewhere
            folder = folders[0] if len(folders) == len(their_roots) == 1 else None
        folder = folder or catalogue.add_folder(their_roots[file.folder])
        status = REPLACED if file.status == REPLACED or catalogue.file_at(folder.id, file.path) else MISSING
        catalogue.save_file(
            file._replace(id=None, folder=folder.id, photo=photo, status=status, reader=0, compared=False)
        )
        self._ours.meta.import_unfinished = True


def _verdicts(store: Store, concept: Concept) -> dict[int, Label | Check]:
    return {**store.concepts.labels(concept.id), **{check.photo: check for check in store.concepts.checks(concept.id)}}


def in_place_of(present: Label | Check | None, verdict: Label | Check) -> Label | Check:
    """A photo is a check photo or has a label, never both."""
    if isinstance(present, Check):
        return present._replace(value=verdict.value, answer=verdict.answer)
    if isinstance(present, Label) and isinstance(verdict, Check):
        return present._replace(value=bool(verdict.value), source=PERSON, answer=verdict.answer)
    return verdict
