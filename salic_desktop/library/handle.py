"""An open library: the handle that every workflow takes."""

import contextlib
import threading
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from salic_desktop import system
from salic_desktop.encoders.registry import BEST, DEFAULT_ENCODER, encoder_named
from salic_desktop.errors import SalicError
from salic_desktop.facts import Fact, Note, Problem
from salic_desktop.library.importing_now import FIRST_SAMPLE, ImportingNow
from salic_desktop.library.overlay import Overlay
from salic_desktop.library.settings import Settings
from salic_desktop.library.sitting import Sitting
from salic_desktop.photos import scan
from salic_desktop.photos.names import on_disk
from salic_desktop.store import opening
from salic_desktop.store.catalogue import REPLACED, File
from salic_desktop.store.contents import Store
from salic_desktop.store.keeper import Keeper, Notice
from salic_desktop.task import Task

if TYPE_CHECKING:
    from PIL.Image import Image

    from salic_desktop.library.loaded import Loaded


class Library(Store):
    def __init__(
        self,
        path: Path,
        writable: bool = True,
        settings: Settings | None = None,
        tell: Callable[[Notice], object] = lambda _: None,
    ) -> None:
        """`tell` hears, on any thread, what has happened to the library's file or its backups."""
        self.settings, path = settings or Settings.load(), path.resolve()
        self.keeper: Keeper | None = None
        self.sitting = Sitting()
        self.importing: ImportingNow | None = None
        self._encoded_when_loaded = 0
        self._seen_by: weakref.WeakKeyDictionary[Task, Loaded] = weakref.WeakKeyDictionary()
        self._loaded: Loaded | None = None
        self._loading = threading.Lock()
        with contextlib.ExitStack() as opened:
            if writable:
                opening.check_format(path)  # before a lock is left beside what is no library
                opened.callback(opening.WriterLock(path).close)
            super().__init__(opening.open_to_write(path) if writable else opening.open_to_read(path))
            opened.callback(self.db.close)
            self.overlay = Overlay(self)
            self.history.after_keyword_edits = self.overlay.catch_up
            if writable:
                self.keeper = Keeper(self, tell)
                opened.callback(self.keeper.close)
                self.overlay.catch_up()  # edits may have come from a backup while it was closed
                if news := Fact.from_stored(self.meta.news):
                    tell(Notice(news))
                    self.meta.news = ""
            self._opened = opened.pop_all()

    @staticmethod
    def create(path: Path, encoder: str | None = None) -> None:
        opening.create(
            path, {"encoder": encoder_named(encoder or DEFAULT_ENCODER).id, "seed": 0, "best_was_offered": BEST.version}
        )

    @classmethod
    def open_or_create(cls, path: Path, encoder: str | None = None, **options: Any) -> Self:
        if not path.exists():
            cls.create(path, encoder)
        library = cls(path, **options)
        if encoder and library.pictures.is_empty():  # as after a download that failed
            library.pictures.set_encoder(encoder_named(encoder).id)
        if encoder and encoder not in (library.encoder, encoder_named(library.encoder).name):
            message = Problem.HAS_OTHER_ENCODER(name=path.name, encoder=library.encoder)
            library.close()
            raise SalicError(message)
        return library

    @property
    def encoder(self) -> str:
        return self.meta.encoder

    def loaded(self, task: Task, afresh: bool = False) -> "Loaded":
        """The vectors and tags in memory. They are read again when they change, but not for each step of an import."""
        from salic_desktop.library.loaded import read_into_memory  # slow to load, and a listing needs no learner

        if (seen := self._seen_by.get(task)) and not afresh:
            return seen  # one piece of work sees one pool, whatever the import adds meanwhile
        importing = self.importing
        if importing and not self.pictures.has_at_least(FIRST_SAMPLE):
            importing.wait_for_sample(task)
        with self._loading:
            if self._loaded is None or (
                self._loaded.revision != self.meta.revision and self._is_time_to_load(self._loaded)
            ):
                self._encoded_when_loaded = importing.encoded if importing else 0
                if self._loaded and not (self._loaded.has_same_files(self) or self._loaded.can_be_extended(self)):
                    self._loaded = None  # frees the old vectors before the new ones are read
                self._loaded = read_into_memory(self, task, self._loaded)
            if importing:
                self._seen_by[task] = self._loaded
            else:
                self._seen_by.pop(task, None)
            return self._loaded

    def _is_time_to_load(self, loaded: "Loaded") -> bool:
        importing = self.importing
        return importing is None or importing.is_worth_loading(loaded.pool.size, self._encoded_when_loaded)

    def how_much_is_read(self) -> Fact | None:
        """None once every listed photo has been encoded."""
        if not (unread := self.catalogue.count_unread()):
            return None
        total = self.catalogue.count_readable()
        return Note.PARTLY_READ(read=total - unread, total=total)

    @property
    def may_see_more(self) -> bool:
        """It was made before the default encoder changed, and its owner has not been told."""
        return self.encoder != BEST.id and self.meta.best_was_offered != BEST.version

    def note_best_offered(self) -> None:
        self.meta.best_was_offered = BEST.version

    def original(self, photo: int) -> Path | None:
        """A file on disk that still shows the photo, if there is one."""
        return next((self.locate(file) for file in self.catalogue.files_of(photo) if self.is_as_read(file)), None)

    def decoded(self, photo: int, side: int, roughly: bool = False) -> "Image | None":
        """From its original, if that is at hand and can be read."""
        from salic_desktop.photos import decode  # slow to load, and most commands show no photo

        for file in filter(self.is_as_read, self.catalogue.files_of(photo)):
            with contextlib.suppress(SalicError):
                return decode.decode(self.locate(file), side, file.orientation, roughly).picture
        return None

    def is_as_read(self, file: File) -> bool:
        """Another picture may have taken its name since the last scan."""
        return bool(self.stamp_if_as_read(file, self.locate(file)))

    def stamp_if_as_read(self, file: File, path: Path) -> str:
        """Empty also for one that is only in the cloud, which nothing but an import that is told to may download."""
        with contextlib.suppress(OSError):
            if system.is_placeholder(status := path.stat()):
                return ""
            if (stamp := scan.stamp_of(status)) == file.stamp:
                return "" if file.status == REPLACED else stamp
            has_same_size = stamp.partition(":")[0] == file.stamp.partition(":")[0]
            return stamp if has_same_size and scan.file_digest(path) == file.digest else ""
        return ""

    def locate(self, file: File) -> Path:
        return on_disk(self.catalogue.roots()[file.folder] / file.path)

    def close(self) -> None:
        self._loaded = None
        self._opened.close()
