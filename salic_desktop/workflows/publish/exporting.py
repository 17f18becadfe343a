"""Taking results out of the library. An export never replaces a photo or a library."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from salic_desktop.atomic import replacing
from salic_desktop.encoders.registry import encoder_named
from salic_desktop.errors import SalicError
from salic_desktop.facts import Doing, Problem
from salic_desktop.learning.regions import as_packed
from salic_desktop.library.handle import Library
from salic_desktop.library.kinds import require_thing
from salic_desktop.library.learners import learner_for
from salic_desktop.library.tagging import proposals_for
from salic_desktop.photos import catalogues, tables, takeout
from salic_desktop.photos.names import Neighbours, has_photo_suffix
from salic_desktop.store.concepts import Concept
from salic_desktop.task import Task
from salic_desktop.workflows.browse import listing
from salic_desktop.workflows.publish.model_file import Model

DEFAULT_THRESHOLD = 0.8  # a promise rests on this library's answers, so it cannot travel with a model


def refuse_to_overwrite(library: Library, path: Path) -> None:
    """Raise if `path` is a library, a picture, or a file named like the sidecar of one."""
    target = path.resolve()
    if not target.is_file():
        return
    beside, records = [other.name for other in target.parent.iterdir()], takeout.Records()
    records.add(target.name)
    neighbours = Neighbours(beside)
    photos = filter(has_photo_suffix, beside)
    is_sidecar = any(target.name in neighbours.sidecars(photo) + records.of(photo) for photo in photos)
    if (
        target == library.path
        or target.suffix.lower() in (".salic", ".xmp")
        or has_photo_suffix(target.name)
        or is_sidecar
        or catalogues.is_catalogue(target)
    ):
        raise SalicError(Problem.WILL_NOT_OVERWRITE(path=path))


def export_model(library: Library, concept: Concept, path: Path, task: Task) -> None:
    refuse_to_overwrite(library, path)
    require_thing(library, concept, task)
    learner = learner_for(library, concept, task)
    whole, closer = map(learner.pool.portable, (learner.fit.without_regions, learner.fit.classifier))
    threshold = concept.threshold or DEFAULT_THRESHOLD
    Model.of(concept.name, library.encoder, threshold, whole, closer).save(path)


def export_features(library: Library, path: Path, task: Task) -> None:
    refuse_to_overwrite(library, path)
    photos, vectors = library.pictures.vectors(lambda done, total: task.report(Doing.LOADING_PHOTOS(), done, total))
    records = list(listing.per_file(library, {photo: {"row": row} for row, photo in enumerate(photos.tolist())}))
    files, rows = np.array([record["file"] for record in records], str), [record["row"] for record in records]
    regions: dict[str, Any] = {}
    if encoder_named(library.encoder).has_regions:
        regions["regions"] = as_packed(library.pictures.regions(photos[rows].tolist()))["codes"]
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, files=files, features=vectors[rows], **regions)


def export_labels(library: Library, concept: Concept, path: Path, task: Task) -> None:
    _export_table(
        library, path, ["file", "label", "source", "round", "purpose"], listing.labels_and_checks(library, concept)
    )


def export_scores(library: Library, concept: Concept, path: Path, task: Task) -> None:
    photos, scores = library.loaded(task).photos.tolist(), proposals_for(library, concept, task).probabilities()
    by_photo = {photo: {"score": round(score, 6)} for photo, score in zip(photos, scores.tolist(), strict=True)}
    _export_table(library, path, ["file", "score"], listing.per_file(library, by_photo))


def export_answers(library: Library, path: Path, task: Task) -> None:
    _export_table(library, path, listing.ANSWER_COLUMNS, listing.answers(library))


def _export_table(library: Library, path: Path, columns: list[str], records: Iterable[listing.Record]) -> None:
    refuse_to_overwrite(library, path)
    columns = [*columns, "folder"] if len(library.catalogue.folders()) > 1 else columns
    tables.write_table(path, columns, ([record[column] for column in columns] for record in records))


def export_training_set(library: Library, concept: Concept, folder: Path, task: Task) -> None:
    """Copies of the labelled photos in positive/ and negative/. A missing original gives its thumbnail."""
    if folder.exists() and any(folder.iterdir()):
        raise SalicError(Problem.FOLDER_NOT_EMPTY(folder=folder))
    if any(folder.resolve().is_relative_to(known.path) for known in library.catalogue.folders()):
        raise SalicError(Problem.FOLDER_AMONG_PHOTOS(folder=folder))
    sides = {True: folder / "positive", False: folder / "negative"}
    for side in sides.values():
        side.mkdir(parents=True)
    for label in task.each(Doing.COPYING_PHOTOS(), list(library.concepts.labels(concept.id).values())):
        original = library.original(label.photo)
        # The number keeps photos of the same name apart.
        name = f"{label.photo}-{label.source}-{original.name[-100:] if original else 'thumbnail.jpg'}"
        if original:
            shutil.copyfile(original, sides[label.value] / name)
        else:
            (sides[label.value] / name).write_bytes(library.pictures.thumbnail(label.photo))
