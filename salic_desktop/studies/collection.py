"""A labelled collection: pool/, test/, tags.csv and labels.csv."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from salic_desktop.encoders.registry import DEFAULT_ENCODER
from salic_desktop.errors import SalicError
from salic_desktop.facts import Doing, Problem
from salic_desktop.learning.evidence import Topic
from salic_desktop.learning.model.linear import Classifier
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.regions import as_packed
from salic_desktop.learning.scores import average_precision
from salic_desktop.library import learners
from salic_desktop.library.handle import Library
from salic_desktop.photos import tables
from salic_desktop.places import own_folder
from salic_desktop.task import Task
from salic_desktop.workflows.ingest import importing


@dataclass(frozen=True)
class Collection:
    pool: Pool
    test_features: np.ndarray
    topics: dict[str, Topic]
    truth: dict[str, np.ndarray]
    test_truth: dict[str, np.ndarray]
    test_regions: np.ndarray | None = None

    @classmethod
    def load(cls, folder: Path, encoder: str = DEFAULT_ENCODER, task: Task | None = None) -> "Collection":
        """Imports both folders into libraries in the user's cache; later calls only rescan them."""
        task = task or Task()
        if not all((folder / part).exists() for part in ("pool", "test", "tags.csv", "labels.csv")):
            raise SalicError(Problem.NOT_A_COLLECTION(folder=folder))
        columns = tables.read_truth_table(folder / "labels.csv")
        with _imported(folder, "pool", encoder, task) as library:
            loaded = library.loaded(task)
            topics = {name: learners.topic_for(library, loaded.pool, name.replace("_", " ")) for name in columns}
            truth = _truth(library, loaded.photos, columns, "pool")
            if regions := loaded.pool.regions:  # the library is about to be closed
                regions.of = regions.of(np.arange(loaded.pool.size)).__getitem__
        with _imported(folder, "test", encoder, task) as library:
            photos, vectors = library.pictures.vectors(
                lambda done, total: task.report(Doing.LOADING_PHOTOS(), done, total)
            )
            test_truth = _truth(library, photos, columns, "test")
            test_regions = as_packed(library.pictures.regions(photos.tolist())) if regions else None
        return cls(loaded.pool, loaded.pool.project(vectors), topics, truth, test_truth, test_regions)

    def test_scores(self, classifier: Classifier) -> np.ndarray:
        return classifier(self.test_features, self.test_regions)

    def test_ap(self, concept: str, classifier: Classifier) -> float:
        return average_precision(self.test_truth[concept], self.test_scores(classifier))


def library_path(folder: Path, split: str, encoder: str) -> Path:
    name = hashlib.sha256(os.fsencode(folder.resolve())).hexdigest()[:12]
    return own_folder("cache") / "studies" / f"{name}-{encoder}-{split}.salic"


def _imported(folder: Path, split: str, encoder: str, task: Task) -> Library:
    path = library_path(folder, split, encoder)
    path.parent.mkdir(parents=True, exist_ok=True)
    library = Library.open_or_create(path, encoder)
    try:
        importing.import_folder(library, folder / split, task, folder / "tags.csv" if split == "pool" else None)
    except BaseException:
        library.close()
        raise
    return library


def _truth(
    library: Library, photos: np.ndarray, columns: dict[str, dict[tuple[str, str], bool]], split: str
) -> dict[str, np.ndarray]:
    names = dict(library.catalogue.photo_paths())
    try:
        return {name: np.array([column[split, names[photo]] for photo in photos]) for name, column in columns.items()}
    except KeyError as error:
        raise SalicError(Problem.NO_TRUE_LABEL(split=split, file=error.args[0][1])) from error
