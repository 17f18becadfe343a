"""The owner, two libraries and other tools act on one folder at random, and a plain model says what must hold.

python tests/sidecar_machine.py MINUTES [FIRST_SEED]
"""

import contextlib
import errno
import itertools
import os
import random
import shutil
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from unittest import mock

from crashes import killed_at
from samples import by_file, photo_ids, save_clip

from salic_desktop.errors import SalicError
from salic_desktop.library.handle import Library
from salic_desktop.photos.xmp.packet import Packet, named
from salic_desktop.task import Task
from salic_desktop.workflows.ingest import importing
from salic_desktop.workflows.publish import planning, write_back
from salic_desktop.workflows.teach import concepts, deciding, editing, proposing, renaming

FLAT, PATHS, SLASHED = LISTS = tuple(map(named, ("dc:subject", "lr:hierarchicalSubject", "digiKam:TagsList")))
KEYWORDS = {"dog": "Animals|Dog", "rose": "Flowers|Rose", "sea": "sea"}
OWNERS_ONLY = "People|Rose", "walk", "Animals|Cat", "Places|Sea"
EDITED = "trip", "Trips|Rome", "Rom", "Places|Rome|Forum", "Holiday"  # by the owner, in the first app or elsewhere
EMBEDDED = {0: ["Holiday"]}
PHOTOS, STEPS = range(4), 60
DARKTABLE = "http://darktable.sf.net/"


def prepare(folder):
    """Once, since encoding takes most of the time. Each game starts from a copy."""
    world = folder / "world"
    for photo in PHOTOS:
        save_clip(world / "photos" / f"{photo}.jpg", photo + 1, EMBEDDED.get(photo, ()))
    for name in "first", "second":
        with Library.open_or_create(world / f"{name}.salic", "dinov2") as library:
            importing.import_folder(library, world / "photos", Task())
            for concept in KEYWORDS:
                make_concept(library, concept)
    shutil.copytree(world, folder / "start")


def make_concept(library, name):
    concepts.set_keyword(library, concepts.create(library, name), KEYWORDS[name])


class App:
    """A library, and the model's view of it. Each set holds pairs of a photo and a concept."""

    def __init__(self, path):
        self.path, self.library, self.backup = path, Library(path), None
        self.allowed = defaultdict(lambda: {None})  # the labels that a pair may have
        self.due = {}  # the label that a file proves, and that the next look must find
        self.unheard = set()  # taken out since its last look
        self.believed = set()  # it may still take a keyword there for one that an app wrote
        self.removed_since_yes = set()  # the owner's own keyword
        self.unseen_removals = set()  # of those; a later save would blur whether a yes came after


class Game:
    def __init__(self, folder, seed, has_edits=True):
        self.has_edits = has_edits
        self.random, self.world, self.log = random.Random(seed), folder / "world", []
        for used in self.world, Path(os.environ["SALIC_HOME"]) / "data":
            shutil.rmtree(used, ignore_errors=True)
        shutil.copytree(folder / "start", self.world)
        self.apps = [App(self.world / f"{name}.salic") for name in ("first", "second")]
        self.names = {photo: f"{photo}.jpg" for photo in PHOTOS}
        self.ids = {photo: photo_ids(self.apps[0].library)[name] for photo, name in self.names.items()}
        assert photo_ids(self.apps[0].library) == photo_ids(self.apps[1].library)
        self.owners = {photo: set() for photo in PHOTOS}
        self.ever_written, self.history = set(), defaultdict(set)  # the answers ever given in a photo manager
        self.unowned = set()  # typed by the owner where no app can know that it is theirs
        self.own = {photo: set(EMBEDDED.get(photo, ())) for photo in PHOTOS}  # what the first app must show, of EDITED
        self.unsure = set()  # pairs of a photo and one of those, where either outcome would be fair
        self.typed_there = set()  # pairs that were last edited in a photo manager

    def play(self, steps=STEPS):
        app_moves = {self.answer: 12, self.write: 7, self.interrupted_write: 3, self.rescan: 4, self.undo: 1.5}
        app_moves |= {self.interrupted_undo: 0.7, self.write_and_undo: 1, self.back_up: 1, self.restore: 1}
        app_moves |= {self.make_concept_again: 0.5}
        if self.has_edits:
            app_moves |= {self.edit_here: 6, self.rename: 2, self.edit_and_undo: 1.5, self.edit_there: 2}
        outside = {self.take_out: 4, self.type_keyword: 4, self.delete_own: 1, self.refile: 1, self.rate: 1}
        outside |= {self.overwrite: 1.2, self.stale_darktable: 1.2, self.renumber: 1.5}
        moves = app_moves | outside
        try:
            for move in self.random.choices(list(moves), list(moves.values()), k=steps):
                number = int(self.random.random() < 0.2 and not move.__name__.startswith(("edit_", "rename")))
                photo, concept = self.random.choice(PHOTOS), self.random.choice(list(KEYWORDS))
                self.log.append([move.__name__, f"app {number}" if move in app_moves else "", photo, concept])
                before = self.tags_on_disk()
                move(self.apps[number], photo, concept)
                self.check(before if move in app_moves and "undo" not in move.__name__ else set(), self.apps[number])
        except AssertionError as error:
            error.add_note("\n".join(" ".join(map(str, step)) for step in self.log))
            raise
        finally:
            for app in self.apps:
                app.library.close()

    # What is on disk, read without the app's own logic.

    def sidecar(self, photo):
        return self.world / "photos" / f"{self.names[photo]}.xmp"

    def packet(self, photo):
        return Packet(self.sidecar(photo).read_bytes()) if self.sidecar(photo).exists() else Packet()

    def paths(self, photo):
        packet = self.packet(photo)
        flat = {word.lower() for word in packet.values(FLAT)}
        return {path for path in packet.values(PATHS) if path.split("|")[-1].lower() in flat}

    def tags_on_disk(self):
        return {(photo, name) for photo in PHOTOS for name in KEYWORDS if KEYWORDS[name] in self.paths(photo)}

    def is_recorded(self, photo, concept):
        return any(entry.endswith(f" {KEYWORDS[concept]}") for entry in self.packet(photo).values(named("salic:Added")))

    def slashed(self, photo):
        """With those that only digiKam's list still has."""
        return {path.replace("|", "/") for path in self.paths(photo)} | set(self.packet(photo).values(SLASHED))

    def is_covered(self, photo, concept):
        keyword = KEYWORDS[concept].replace("|", "/")
        leftovers = set() if self.is_recorded(photo, concept) else {keyword} & self.slashed(photo)
        others = (
            path
            for path in self.slashed(photo)
            if path.startswith(f"{keyword}/") or (keyword, path) == ("sea", "Places/Sea")
        )
        may_have_moved = concept == "rose" and self.is_recorded(photo, concept) and "People/Rose" in self.slashed(photo)
        return may_have_moved or KEYWORDS[concept] in self.paths(photo) or any(others) or any(leftovers)

    def label(self, app, photo, concept):
        return app.library.concepts.answered(concepts.named(app.library, concept).id).get(self.ids[photo])

    # What must hold.

    def check(self, written_before, actor):
        on_disk = self.tags_on_disk()
        for photo in PHOTOS:
            assert self.owners[photo] <= self.paths(photo), f"a keyword of the owner's was harmed on {photo}"
        for app, photo, concept in itertools.product(self.apps, PHOTOS, KEYWORDS):
            label = self.label(app, photo, concept)
            assert label in app.allowed[photo, concept], f"an answer was lost or invented: {photo} {concept} {label}"
        for pair in written_before - on_disk:
            assert self.label(actor, *pair) is False, f"a written tag went unasked: {pair}"
        self.ever_written |= (by_apps := {pair for pair in on_disk if KEYWORDS[pair[1]] not in self.owners[pair[0]]})
        for app in self.apps:
            app.believed |= by_apps

    def check_edits(self, is_written):
        """Just after the first app's rescan, or its write."""
        listed = by_file(self.apps[0].library)
        for photo, name in self.names.items():
            sure = {keyword for keyword in EDITED if (photo, keyword) not in self.unsure}
            shown = set(listed[name]["tags"]).intersection(EDITED)
            assert shown & sure == self.own[photo] & sure, f"an edit was lost or invented: {photo} {shown}"
            self.own[photo] = shown
            if is_written:
                on_disk = self.paths(photo) if self.sidecar(photo).exists() else set(EMBEDDED.get(photo, ()))
                sure -= set(EMBEDDED.get(photo, ())) & shown if self.is_foreign(photo) else set()
                assert on_disk & sure == shown & sure, f"an edit was not carried out: {photo} {on_disk}"

    def is_foreign(self, photo):
        """Another program made the sidecar, without the photo's own keywords."""
        return self.sidecar(photo).exists() and not self.packet(photo).first(named("salic:Origin"))

    def has_looked(self, app):
        for pair, value in app.due.items():
            assert self.label(app, *pair) is value, f"the owner's answer in a sidecar was not heard: {pair} {value}"
        app.due, app.unheard = {}, set()
        app.allowed.update({pair: {self.label(app, *pair)} for pair in app.allowed})

    def has_changed(self, photo, keeps_proof=True, but=None):
        """A later save blurs when a removal was made, and so whether an answer in the app came after it."""
        for app in (app for app in self.apps if app is not but):
            for pair in (pair for pair in app.unheard if pair[0] == photo):
                app.allowed[pair] |= self.history[pair]
                if not keeps_proof:
                    app.due.pop(pair, None)

    # The apps.

    def answer(self, app, photo, concept):
        value = self.random.random() < 0.75
        self.log[-1].append(value)
        deciding.answer(app.library, concepts.named(app.library, concept), {self.ids[photo]: value})
        app.allowed[photo, concept] = {value}
        app.due.pop((photo, concept), None)
        app.removed_since_yes -= {(photo, concept)} - app.unseen_removals

    def rescan(self, app, *_):
        importing.rescan(app.library, Task())
        self.has_looked(app)
        app.unseen_removals.clear()
        if app is self.apps[0]:
            self.check_edits(is_written=False)
        app.believed &= self.tags_on_disk()
        for photo, name in self.names.items():
            listed = {tag for tag in by_file(app.library)[name]["tags"] if tag in KEYWORDS.values()}
            inferred = {KEYWORDS[one] for one in KEYWORDS if self.is_recorded(photo, one)} & self.paths(photo)
            listed -= {"sea"} if "Places/Sea" in self.slashed(photo) else set()
            assert not (listed & inferred) - self.owners[photo], f"an inferred tag passed for the owner's on {photo}"

    @contextlib.contextmanager
    def changing_files(self, app):
        before = {photo: bytes(self.packet(photo)) for photo in PHOTOS}
        yield
        for photo in (photo for photo in PHOTOS if bytes(self.packet(photo)) != before[photo]):
            self.has_changed(photo, keeps_proof=False, but=app)
            for other in (other for other in self.apps if other is not app):  # an undo may bring an old removal back
                other.unheard |= {pair for pair in self.history if pair[0] == photo}
            self.has_changed(photo, but=app)

    def _write(self, app):
        library = app.library
        choices = proposing.for_writing(library, library.concepts.all(), Task(), promise=1)
        return write_back.write(library, planning.plan(library, choices, Task()), Task())

    def write(self, app, *_):
        if self.random.random() < 0.4:
            self.log[-1].append("without a rescan")
            with self.changing_files(app):
                self._write(app)
            return
        self.rescan(app)
        with self.changing_files(app):
            assert not self._write(app)[1]
        assert self._write(app) == (0, []), "a second write had more to do"
        assert not list(self.world.rglob("*.part"))
        if app is self.apps[0]:
            self.check_edits(is_written=True)
        uid = f"{app.library.meta.uid:x} "
        for photo, concept in itertools.product(PHOTOS, KEYWORDS):
            label, keyword = self.label(app, photo, concept), KEYWORDS[concept]
            if label and (photo, concept) not in app.removed_since_yes:
                assert self.is_covered(photo, concept), f"a yes was not written: {photo} {concept}"
            if label is False and keyword in self.paths(photo):
                claims = self.packet(photo).values(named("salic:Added"))
                assert not any(one.startswith(uid) and one.endswith(keyword) for one in claims), "a no kept its tag"

    def edit_here(self, _, photo, __):
        keyword, app = self.random.choice(EDITED), self.apps[0]
        self.rescan(app)
        adds = keyword not in self.own[photo]
        self.log[-1] += ["add" if adds else "remove", keyword]
        editing.edit(app.library, [self.ids[photo]], [keyword] * adds, [keyword] * (not adds))
        self.own[photo] ^= {keyword}
        self.unsure.discard((photo, keyword))
        self.typed_there.discard((photo, keyword))

    def rename(self, *_):
        """It is a merge wherever the new one exists."""
        self.rescan(app := self.apps[0])
        if present := sorted(set().union(*self.own.values())):
            old = self.random.choice(present)
            self.log[-1] += [old, new := self.random.choice([one for one in EDITED if one != old])]
            renaming.rename(app.library, renaming.preview(app.library, old, new))
            for photo in (photo for photo in PHOTOS if old in self.own[photo]):
                self.own[photo] = self.own[photo] - {old} | {new}
                self.unsure.discard((photo, old))

    def edit_and_undo(self, app, photo, concept):
        self.rescan(first := self.apps[0])
        before, unsure = {photo: set(own) for photo, own in self.own.items()}, set(self.unsure)
        latest = first.library.keyword_edits.mark
        self.random.choice([self.edit_here, self.rename])(app, photo, concept)
        if first.library.keyword_edits.mark != latest:
            if self.random.random() < 0.6:
                self.log[-1].append("written between")
                with self.changing_files(first):
                    self._write(first)
            if str(first.library.history.names()[0]).startswith(("Add", "Remove", "Rename", "Merge")):
                first.library.history.undo()
                after, (self.own, self.unsure) = (self.own, self.unsure), (before, unsure)
                if self.random.random() < 0.4:
                    self.redo(first, *after)

    def redo(self, app, own, unsure):
        self.log[-1].append("written and redone")
        with self.changing_files(app):
            self._write(app)
        if app.library.history.redo().keywords:  # unless the write heard something, which ends the redo
            self.own, self.unsure = own, unsure

    def edit_there(self, _, photo, __):
        """In a photo manager, once everything has been written."""
        self.rescan(app := self.apps[0])
        with self.changing_files(app):
            self._write(app)
        self.log[-1].append(keyword := self.random.choice(EDITED))
        is_there = keyword in self.paths(photo)
        self.edit(photo, self.paths(photo) ^ {keyword}, everywhere=True)
        self.own[photo] = self.own[photo] - {keyword} if is_there else self.own[photo] | {keyword}
        if is_there and keyword in EMBEDDED.get(photo, ()):  # the photo itself still has it
            self.unsure.add((photo, keyword))
        self.typed_there.add((photo, keyword))

    def _undo(self, app):
        with contextlib.suppress(SalicError):  # nothing has been written
            write_back.undo(app.library, Task())

    def undo(self, app, *_):
        with self.changing_files(app):
            self._undo(app)

    def write_and_undo(self, app, *_):
        self.write(app)
        before = {photo: self.paths(photo) for photo in PHOTOS}
        self.answer(app, self.random.choice(PHOTOS), self.random.choice(list(KEYWORDS)))
        with self.changing_files(app):
            count = self._write(app)[0]
        if count:
            self.undo(app)
        assert {photo: self.paths(photo) for photo in PHOTOS} == before, "an undo did not take its write back"

    def interrupted(self, app, work):
        how, calls = (
            self.random.choice(["kill", "interrupt", "full disk"]),
            itertools.count(self.random.randrange(-3, 1)),
        )
        self.log[-1].append(how)

        def fsync(descriptor):
            if (
                Path(f"/proc/self/fd/{descriptor}").readlink().is_relative_to(self.world / "photos")
                and next(calls) >= 0
            ):
                raise KeyboardInterrupt if how == "interrupt" else OSError(errno.ENOSPC, "No space left on device")

        with self.changing_files(app):
            if how == "kill":
                others = [other for other in self.apps if other is not app]
                for other in others:
                    other.library.close()
                with killed_at(app.library, self.random.randrange(1, 260), self.world, Path(os.environ["SALIC_HOME"])):
                    work(app)
                for one in app, *others:
                    one.library = Library(one.path)
            else:
                with mock.patch("os.fsync", fsync), contextlib.suppress(KeyboardInterrupt):
                    work(app)

    def interrupted_write(self, app, *_):
        self.interrupted(app, self._write)

    def interrupted_undo(self, app, *_):
        self.interrupted(app, self._undo)

    def back_up(self, app, *_):
        app.backup = app.path.read_bytes(), {pair: set(labels) for pair, labels in app.allowed.items()}

    def restore(self, app, *_):
        if app.backup:
            self.unsure |= set(itertools.product(PHOTOS, EDITED)) if app is self.apps[0] else set()
            app.library.close()
            app.path.write_bytes(app.backup[0])
            app.library, app.due, app.believed = Library(app.path), {}, set(self.ever_written)
            app.allowed = defaultdict(lambda: {None}, {pair: set(labels) for pair, labels in app.backup[1].items()})
            self.may_hear_again(app, list(self.history))
            app.removed_since_yes |= self.unowned
            app.unseen_removals |= self.unowned

    def make_concept_again(self, app, _, concept):
        concepts.delete(app.library, concepts.named(app.library, concept))
        make_concept(app.library, concept)
        app.allowed.update({(photo, concept): {None} for photo in PHOTOS})
        self.may_hear_again(app, [(photo, concept) for photo in PHOTOS])

    def may_hear_again(self, app, pairs):
        for pair in pairs:
            app.allowed[pair] |= self.history[pair]
            app.unheard.add(pair)
            app.due.pop(pair, None)

    # The owner, in programs that have read the sidecar.

    def save(self, photo, packet, paths, lists=LISTS, with_levels=False):
        words = [level for path in sorted(paths) for level in path.split("|")[0 if with_levels else -1 :]]
        entries = {FLAT: words, PATHS: sorted(paths), SLASHED: [path.replace("|", "/") for path in sorted(paths)]}
        for name in lists:
            packet.set_list(name, entries[name])
        packet.set_text(named("xmp:Label"), str(len(self.log)))
        self.sidecar(photo).write_bytes(bytes(packet))
        os.utime(self.sidecar(photo), ns=(time.time_ns(),) * 2)  # the file system's own clock is coarser

    def edit(self, photo, paths, everywhere=False):
        """digiKam writes all three lists. Lightroom leaves digiKam's, and lists every level."""
        is_digikam, packet = self.random.random() < 0.5 or everywhere, self.packet(photo)
        self.log[-1].append("in digiKam" if is_digikam else "in Lightroom")
        if packet.toolkit in ("XMP Core 4.4.0-Exiv2", "SALIC Desktop"):
            # The documented limit: once a third program has saved it too, a stale save looks like a removal.
            for concept in (
                one for one in KEYWORDS if self.is_recorded(photo, one) and (photo, one) not in self.tags_on_disk()
            ):
                self.history[photo, concept].add(False)
                for app in self.apps:
                    self.may_hear_again(app, [(photo, concept)])
        if is_digikam:  # it shows what Lightroom left in its list, so saving without that is a second removal
            left_over = {path.replace("/", "|") for path in packet.values(SLASHED)} - set(packet.values(PATHS))
            self.lose_own(photo, [path for path in left_over - paths if not self.is_apps(photo, path)])
        packet.toolkit = "another program"
        self.save(photo, packet, paths, LISTS if is_digikam else (FLAT, PATHS), with_levels=not is_digikam)
        self.has_changed(photo)

    def take_out(self, *_):
        recorded = [pair for pair in sorted(self.tags_on_disk()) if self.is_recorded(*pair)]
        if recorded := [pair for pair in recorded if KEYWORDS[pair[1]] not in self.owners[pair[0]]]:
            self.log[-1][2:] = pair = photo, concept = self.random.choice(recorded)
            self.edit(photo, self.paths(photo) - {KEYWORDS[concept]})
            has_namesake = any(concept in path.lower().split("|") for path in self.paths(photo))
            self.history[pair].add(False)
            for app in self.apps:
                app.allowed[pair].add(False)
                app.due.pop(pair, None)
                # Beside a namesake that the app has yet to see, it may have been moved there.
                app.due |= {} if has_namesake or pair in app.unheard else {pair: False}
                app.unheard.add(pair)

    def type_keyword(self, _, photo, concept):
        keyword = self.random.choice([KEYWORDS[concept], self.random.choice(OWNERS_ONLY)])
        self.log[-1].append(keyword)
        if keyword in self.paths(photo):
            return
        is_recorded, pair = self.is_recorded(photo, concept), (photo, concept)
        self.edit(photo, self.paths(photo) | {keyword})
        if keyword in OWNERS_ONLY:
            self.owners[photo].add(keyword)
            for app, namesake in itertools.product(self.apps, KEYWORDS):
                if keyword.lower().endswith(namesake):
                    app.due.pop((photo, namesake), None)
        elif is_recorded:
            self.history[pair].add(True)
            for app in self.apps:
                app.allowed[pair].add(True)
                app.due.pop(pair, None)
                app.unheard.add(pair)
        elif pair not in self.ever_written or not any(pair in app.believed or app.backup for app in self.apps):
            self.owners[photo].add(keyword)

    def lose_own(self, photo, keywords):
        lost = {(photo, one) for one in KEYWORDS if any(one in keyword.lower().split("|") for keyword in keywords)}
        self.unowned |= lost
        for app in self.apps:
            app.removed_since_yes |= lost
            app.unseen_removals |= lost

    def delete_own(self, _, photo, __):
        if self.owners[photo]:
            self.log[-1].append(keyword := self.random.choice(sorted(self.owners[photo])))
            self.owners[photo].remove(keyword)
            self.lose_own(photo, [keyword])
            self.edit(photo, self.paths(photo) - {keyword})
            for pair in ((photo, one) for one in KEYWORDS if self.is_recorded(photo, one)):
                if pair not in self.tags_on_disk() and pair[1] in keyword.lower().split("|"):
                    self.history[pair].add(False)  # what it was refiled under has gone too
                    for app in self.apps:
                        self.may_hear_again(app, [pair])

    def refile(self, _, photo, concept):
        if (keyword := KEYWORDS[concept]) in self.paths(photo):
            self.owners[photo] = self.owners[photo] - {keyword} | {f"{keyword}|Finer"}
            self.edit(photo, self.paths(photo) - {keyword} | {f"{keyword}|Finer"})

    def rate(self, _, photo, __):
        self.edit(photo, self.paths(photo))

    # Programs that have not read it.

    def overwrite(self, _, photo, __):
        self.lose_own(
            photo,
            [path for path in self.paths(photo) if path not in self.owners[photo] and not self.is_apps(photo, path)],
        )
        self.unsure |= {pair for pair in self.typed_there if pair[0] == photo}  # only that sidecar had them
        self.save(photo, Packet(), self.owners[photo], (FLAT, PATHS))
        self.has_changed(photo, keeps_proof=False)

    def is_apps(self, photo, path):
        return any(KEYWORDS[one] == path and self.is_recorded(photo, one) for one in KEYWORDS)

    def stale_darktable(self, _, photo, __):
        """It keeps the app's record and digiKam's list, and puts its own keywords in the other two."""
        packet = self.packet(photo)
        written = {path for path in self.paths(photo) if self.is_apps(photo, path)}
        if written and all(path.replace("|", "/") in packet.values(SLASHED) for path in written):
            content = bytes(packet).replace(
                b"<rdf:Description",
                f'<rdf:Description xmlns:dt="{DARKTABLE}" dt:xmp_version="5"'.encode(),
                f"{{{DARKTABLE}}}xmp_version" not in packet,
            )
            (packet := Packet(content)).toolkit = "XMP Core 4.4.0-Exiv2"
            self.save(photo, packet, self.paths(photo) - written | self.owners[photo], (FLAT, PATHS), with_levels=True)
            self.has_changed(photo, keeps_proof=False)

    def renumber(self, _, photo, __):
        other = self.random.choice([one for one in PHOTOS if one != photo])
        self.log[-1].append(other)
        folder, first, second = self.world / "photos", self.names[photo], self.names[other]
        for old, new in (first, "spare.jpg"), (second, first), ("spare.jpg", second):
            for ending in "", ".xmp":
                if (folder / (old + ending)).exists():
                    (folder / (old + ending)).rename(folder / (new + ending))
        self.names[photo], self.names[other] = second, first


def main(minutes, first_seed=1000):
    end, failures = time.monotonic() + 60 * float(minutes), Counter()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SALIC_HOME"] = f"{folder}/home"
        prepare(Path(folder))
        for games, seed in enumerate(itertools.count(int(first_seed)), 1):
            try:
                Game(Path(folder), seed).play()
            except AssertionError as error:
                failures[kind := str(error).partition(":")[0].rstrip("0123456789")] += 1
                print(f"Seed {seed}: {error}", *(error.__notes__ if failures[kind] == 1 else ()), sep="\n", flush=True)
            if time.monotonic() > end:
                print(f"{games} games of {STEPS} moves; failed: {dict(failures) or 'none'}")
                return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
