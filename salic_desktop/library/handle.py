"""An open library: the handle that every workflow takes."""

import threading
from pathlib import Path
from typing import Self

from salic_desktop.encoders.registry import DEFAULT_ENCODER, encoder_named
from salic_desktop.errors import SalicError
from salic_desktop.library.loaded import Loaded, read_into_memory
from salic_desktop.library.settings import Settings
from salic_desktop.store.catalogue import Catalogue, File
from salic_desktop.store.concepts import Concepts
from salic_desktop.store.database import Database
from salic_desktop.store.history import History
from salic_desktop.store.pictures import Pictures
from salic_desktop.store.sidecar_journal import SidecarJournal
from salic_desktop.task import Task


class Library:
    def __init__(self, path: Path, writable: bool = True, settings: Settings | None = None) -> None:
        self.settings = settings or Settings.load()
        self.db = Database(path, writable)
        self.catalogue, self.pictures, self.concepts = Catalogue(self.db), Pictures(self.db), Concepts(self.db)
        self.history, self.sidecar_journal = History(self.db), SidecarJournal(self.db)
        self._loaded: Loaded | None = None
        self._loading = threading.Lock()

    @classmethod
    def open_or_create(cls, path: Path, encoder: str | None = None, settings: Settings | None = None) -> Self:
        if not path.exists():
            Database.create(path, {"encoder": encoder_named(encoder or DEFAULT_ENCODER).id, "seed": 0})
        library = cls(path, settings=settings)
        if encoder and library.encoder != encoder_named(encoder).id:
            message = f"{path.name} uses the encoder {library.encoder}. Change it with `salic encoder`."
            library.close()
            raise SalicError(message)
        return library

    @property
    def path(self) -> Path:
        return self.db.path

    @property
    def encoder(self) -> str:
        return str(self.db.meta("encoder"))

    @property
    def seed(self) -> int:
        return int(self.db.meta("seed"))

    def loaded(self, task: Task) -> Loaded:
        """The vectors and tags in memory, read again if they have changed."""
        with self._loading:
            if self._loaded is None or self._loaded.revision != self.catalogue.revision:
                self._loaded = None  # frees the old vectors before the new ones are read
                with self.db.snapshot():
                    self._loaded = read_into_memory(self.catalogue, self.pictures, task)
            return self._loaded

    def original(self, photo: int) -> Path | None:
        """A file on disk that shows the photo, if there is one."""
        return next((path for file in self.catalogue.files_of(photo) if (path := self.locate(file)).is_file()), None)

    def locate(self, file: File) -> Path:
        return self.catalogue.roots()[file.folder] / file.path

    def close(self) -> None:
        self._loaded = None
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
