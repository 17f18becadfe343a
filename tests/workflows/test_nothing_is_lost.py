"""A curator's life in random order. No answer is ever lost, and none lands on another photo."""

import contextlib
import itertools
import os
import shutil
import tempfile
from pathlib import Path

from crashes import killed_at
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test
from PIL import Image, ImageEnhance, ImageOps
from samples import clip, taken_at

from salic_desktop.errors import LibraryOverwritten
from salic_desktop.library.handle import Library
from salic_desktop.photos import decode
from salic_desktop.store import backups, keeper
from salic_desktop.task import Task
from salic_desktop.workflows import safekeeping
from salic_desktop.workflows.browse import listing
from salic_desktop.workflows.ingest import following, importing
from salic_desktop.workflows.teach import concepts, deciding

DRIVES = (1, 2, 3), (4, 5, 6)  # two drives with the same file names
FROM_A_CAMERA = 1, 2, 4, 5  # the others have no capture time
EDITS = {
    "brighten": lambda picture: ImageEnhance.Brightness(picture).enhance(0.93),
    "turn": lambda picture: picture.transpose(Image.Transpose.ROTATE_90),
    "crop": lambda picture: ImageOps.crop(picture, 6),
    "retouch": lambda picture: picture.paste("purple", (40, 40, 90, 90)) or picture,
}
any_file = st.integers(0, 20)
RUNS = int(os.environ.get("SALIC_TEST_LIVES", 12))


class Life(RuleBasedStateMachine):
    """A scene is what a person would call one photo. The machine knows each file's, and the library never does."""

    def __init__(self):
        super().__init__()
        self.root = Path(tempfile.mkdtemp()).resolve()
        self.mounted, self.unplugged, self.path = (
            self.root / "photos",
            self.root / "away",
            self.root / "books" / "a.salic",
        )
        self.scenes, self.names = {}, itertools.count()  # by the digest of pixels
        for folder, scenes in zip((self.mounted, self.unplugged), DRIVES, strict=True):
            folder.mkdir()
            for name, scene in zip("abc", scenes, strict=True):
                self.save(clip(scene), folder / f"{name}.jpg", scene)
        self.path.parent.mkdir()
        self.told = []
        self.library = Library.open_or_create(self.path, "dinov2")
        importing.import_folder(self.library, self.mounted, Task())
        concepts.create(self.library, "dog")
        self.library.history.forget()
        self.said, self.undoable, self.redoable = {}, [], []
        self.may_be_detached = set()  # scenes that nothing is left to recognise by
        self.has_undone = False
        self.back_up()

    def teardown(self):
        self.library.close()
        shutil.rmtree(self.root)

    @property
    def dog(self):
        return concepts.named(self.library, "dog")

    def save(self, picture, path, scene, orientation=1):
        exif = taken_at(scene) if scene in FROM_A_CAMERA else Image.Exif()
        exif[274] = orientation
        picture.save(path, exif=exif, quality=95)
        self.scenes[decode.decode(path).pixels] = scene

    def file(self, index):
        files = sorted(self.mounted.rglob("*.jpg"))
        return (path := files[index % len(files)]), self.scenes[decode.decode(path).pixels]

    def scene_of(self, photo):
        (scene,) = {self.scenes[pixels] for pixels in self.library.pictures.appearances(photo)}
        return scene

    def stored(self):
        pairs = {(self.scene_of(one.photo), one.value) for one in self.library.concepts.labels(self.dog.id).values()}
        assert len(pairs) == len(dict(pairs))
        return dict(pairs)

    def reopen(self):
        self.library.close()
        self.library = Library(self.path, tell=self.told.append)

    def forget_undo(self):
        self.library.history.forget()
        self.undoable, self.redoable = [], []

    def to_answer(self, index):
        """A photo as the window shows it now, however stale that is."""
        photos = sorted({photo for photo, _ in self.library.catalogue.photo_paths()})
        if not photos:
            return None
        photo = photos[index % len(photos)]
        twins = [other for other in photos if self.scene_of(other) == self.scene_of(photo)]
        return photo if len(twins) == 1 and self.scene_of(photo) not in self.may_be_detached else None

    def has_said(self, photo, value):
        if self.said.get(self.scene_of(photo)) != value:
            self.undoable.append(dict(self.said))
            self.said[self.scene_of(photo)], self.redoable = value, []

    @rule(indexes=st.lists(any_file, min_size=1, max_size=3), value=st.booleans())
    def answer(self, indexes, value):
        for photo in filter(None, map(self.to_answer, indexes)):
            deciding.answer(self.library, self.dog, {photo: value})
            self.has_said(photo, value)

    @precondition(lambda self: self.undoable)
    @rule()
    def undo(self):
        self.library.history.undo()
        self.has_undone = True
        self.redoable.append(self.said)
        self.said = self.undoable.pop()

    @precondition(lambda self: self.redoable)
    @rule()
    def redo(self):
        self.library.history.redo()
        self.undoable.append(self.said)
        self.said = self.redoable.pop()

    @rule(index=any_file, how=st.sampled_from(list(EDITS)))
    def edit(self, index, how):
        path, scene = self.file(index)
        if scene in FROM_A_CAMERA or how in ("brighten", "turn"):
            self.save(EDITS[how](decode.decode(path).picture), path, scene)

    @rule(index=any_file, orientation=st.sampled_from([3, 6, 8]))
    def turn_by_exif(self, index, orientation):
        path, scene = self.file(index)
        self.save(decode.decode(path).picture, path, scene, orientation)

    @rule(index=any_file, keep=st.booleans())
    def move_or_copy(self, index, keep):
        (folder := self.mounted / f"album {next(self.names)}").mkdir()
        (shutil.copy2 if keep else shutil.move)(self.file(index)[0], folder / "renamed.jpg")

    @rule(first=any_file, second=any_file)
    def swap_names(self, first, second):
        one, other = self.file(first)[0], self.file(second)[0]
        if one != other:
            spare = one.rename(self.root / "spare")
            other.rename(one)
            spare.rename(other)

    @rule()
    def swap_drives(self):
        spare = self.mounted.rename(self.root / "spare")
        self.unplugged.rename(self.mounted)
        spare.rename(self.unplugged)

    @rule()
    def rescan(self):
        importing.rescan(self.library, Task())
        if questions := following.questions(self.library):
            truth = {one: self.scene_of(one.doubt.old) == self.scene_of(one.new.photo) for one in questions}
            following.answer(self.library, truth)
            self.forget_undo()
        listed = {one["file"]: one["label"] == "yes" for one in listing.labels(self.library, self.dog)}
        for path, scene in map(self.file, range(len(list(self.mounted.rglob("*.jpg"))))):
            label = listed.get(path.relative_to(self.mounted).as_posix())
            assert label == self.said.get(scene) or (label is None and scene in self.may_be_detached)

    @rule(statement=st.integers(1, 60), index=any_file, value=st.booleans())
    def kill_while_answering(self, statement, index, value):
        if photo := self.to_answer(index):
            dog = self.dog
            with killed_at(self.library, statement, self.path.parent, backups.folder_of(self.path)):
                deciding.answer(self.library, dog, {photo: value})
            self.reopen()
            if self.stored() != self.said:  # it got as far as the commit
                self.has_said(photo, value)

    @rule(statement=st.integers(1, 300))
    def kill_while_rescanning(self, statement):
        with killed_at(self.library, statement, self.path.parent, backups.folder_of(self.path)):
            importing.rescan(self.library, Task())
        self.reopen()

    @rule()
    def back_up(self):
        safekeeping.back_up(self.library, self.root / "copy", Task())
        self.copied = dict(self.said)

    def accept_what_an_old_copy_revives(self):
        """It may hold an answer that was undone since. Nothing else may differ."""
        stored = self.stored()
        assert all(stored.get(scene) in (value, self.copied.get(scene)) for scene, value in self.said.items())
        assert set(self.said) <= set(stored) and all(self.copied.get(s) == stored[s] for s in {*stored} - {*self.said})
        assert all(stored[scene] == value for scene, value in self.said.items() if not self.has_undone)
        self.said = stored
        self.forget_undo()

    @rule()
    def restore_the_copy_and_take_the_offer(self):
        self.library.close()
        safekeeping.restore(self.path, self.root / "copy", Task())
        self.told.clear()
        self.reopen()
        assert self.stored() == self.copied
        for notice in self.told:
            safekeeping.bring_back(self.library, notice.backup)
        self.accept_what_an_old_copy_revives()

    @rule(how=st.sampled_from(["delete", "replace", "write over"]))
    def tamper_with_the_open_file(self, how):
        if how == "write over":
            shutil.copyfile(self.root / "copy", self.path)
        elif how == "replace":
            shutil.copy(self.root / "copy", self.root / "synced").replace(self.path)
        else:
            self.path.unlink()
        with contextlib.suppress(LibraryOverwritten):
            self.library.keeper.check()
        self.reopen()
        self.accept_what_an_old_copy_revives()

    @rule()
    def lose_the_library(self):
        self.library.close()
        self.path.write_bytes(b"rubbish")
        safekeeping.restore(self.path, safekeeping.automatic(self.path)[0].path, Task())
        self.reopen()
        self.forget_undo()
        self.may_be_detached |= set(self.said) - set(FROM_A_CAMERA)
        self.rescan()

    @invariant()
    def every_answer_is_on_its_own_photo(self):
        assert self.stored() == self.said


def test_no_answer_is_lost_or_lands_on_another_photo(monkeypatch):
    monkeypatch.setattr(keeper, "STILL_SECONDS", 0)
    lives = settings(
        max_examples=RUNS, stateful_step_count=30, suppress_health_check=list(HealthCheck), phases=[Phase.generate]
    )
    run_state_machine_as_test(Life, settings=lives)


def test_a_label_passes_to_each_of_two_edits_that_are_confirmed_together():
    life = Life()
    try:
        life.answer([0], True)
        life.move_or_copy(0, keep=True)
        life.rescan()
        life.edit(0, "crop")
        life.edit(1, "retouch")
        life.lose_the_library()
        assert len(list(listing.labels(life.library, life.dog))) >= 2
    finally:
        life.teardown()
