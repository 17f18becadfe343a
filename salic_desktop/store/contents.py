"""Everything in one library file."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Self

from salic_desktop.store.answers import Answers
from salic_desktop.store.catalogue import Catalogue
from salic_desktop.store.concepts import Concepts
from salic_desktop.store.database import Database
from salic_desktop.store.doubts import Doubts
from salic_desktop.store.faces import StoredFaces
from salic_desktop.store.fingerprints import Fingerprints
from salic_desktop.store.history import History
from salic_desktop.store.keyword_edits import KeywordEdits
from salic_desktop.store.meta import Meta
from salic_desktop.store.owners_edits import OwnersEdits
from salic_desktop.store.pictures import Pictures
from salic_desktop.store.results import Results
from salic_desktop.store.sidecar_journal import SidecarJournal
from salic_desktop.store.sidecars_seen import SidecarsSeen
from salic_desktop.store.tags import Tags


class Store:
    def __init__(self, db: Database) -> None:
        self.db, self.meta = db, Meta(db)
        self.catalogue, self.tags, self.pictures, self.doubts = Catalogue(db), Tags(db), Pictures(db), Doubts(db)
        self.concepts, self.answers, self.results = Concepts(db), Answers(db), Results(db)
        self.history, self.sidecar_journal = History(db), SidecarJournal(db)
        self.sidecars_seen, self.owners_edits = SidecarsSeen(db), OwnersEdits(db)
        self.faces, self.keyword_edits = StoredFaces(db), KeywordEdits(db)
        self.fingerprints = Fingerprints(db)

    @property
    def path(self) -> Path:
        return self.db.path

    def transaction(self) -> AbstractContextManager[None]:
        return self.db.transaction()

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
