"""Finding the faces in a library's photos, once its owner has asked, and forgetting them."""

import contextlib
import itertools
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from salic_desktop.encoders.model_files import ModelMissing
from salic_desktop.errors import SalicError
from salic_desktop.face_format import FACE
from salic_desktop.facts import Doing, Fact, Note
from salic_desktop.library.handle import Library
from salic_desktop.library.parallel import in_parallel
from salic_desktop.photos import decode, sidecars
from salic_desktop.photos.keyword_paths import leaf_of
from salic_desktop.photos.metadata import Metadata
from salic_desktop.photos.names import XmpFinder
from salic_desktop.photos.text import fold
from salic_desktop.photos.xmp.face_regions import FaceRegion
from salic_desktop.store.catalogue import File
from salic_desktop.task import Task

COMMIT_EVERY = 32


class FaceCounts(NamedTuple):
    faces: int
    photos: int  # that have any
    waiting: int  # whose originals could not be read


def counts(library: Library) -> FaceCounts:
    size, photos = library.faces.count()
    return FaceCounts(size // FACE.itemsize, photos, len(library.faces.unsearched()))


def turn_on(library: Library, task: Task) -> FaceCounts:
    """Safe to stop at any point: this, or any scan, goes on from there."""
    _search(library, library.faces.unsearched(), task)
    with library.transaction():
        if not library.meta.finds_faces:
            library.meta.finds_faces = True
            library.db.note_photos_changed()
    return counts(library)


def follow_scan(library: Library, files_read: Collection[int], task: Task) -> list[Fact]:
    """Returns notes for the curator."""
    if not library.meta.finds_faces:
        return []
    xmp_of = XmpFinder()
    for photo in task.each(Doing.READING_FACE_NAMES(), library.faces.among_files(files_read)):
        faces, before = library.faces.of(photo)
        if (names := _names(library, photo, faces, xmp_of)) != before:
            with library.transaction():
                library.faces.save(photo, faces, names)
                library.db.note_photos_changed()
    try:
        _search(library, library.faces.unsearched(), task)
    except ModelMissing as error:
        return [Note.NO_FACE_MODELS(cause=error.fact)]
    return []


def forget(library: Library) -> None:
    """Answers and tags stay."""
    with library.transaction():
        library.meta.finds_faces = library.meta.has_unused_faces = False
        library.faces.forget()


def _search(library: Library, photos: list[int], task: Task) -> None:
    try:
        if photos:
            _search_all(library, photos, task)
    finally:
        with contextlib.suppress(SalicError), library.transaction():
            if library.meta.has_unused_faces:  # not after each batch, or everything would be worked out each time
                library.meta.has_unused_faces = False
                library.db.note_photos_changed()


def _search_all(library: Library, photos: list[int], task: Task) -> None:
    from salic_desktop.encoders.faces import CLOSER_SIDE, READ_SIDE, FaceFinder

    find, xmp_of = FaceFinder(library.settings.models(), task), XmpFinder()

    def search(photo: int) -> tuple[int, np.ndarray, dict[int, str]] | None:
        if (picture := library.decoded(photo, READ_SIDE, roughly=True)) is None:
            return None
        faces = find(picture, lambda: library.decoded(photo, CLOSER_SIDE, roughly=True))
        return photo, faces, _names(library, photo, faces, xmp_of)

    with in_parallel(library, search, photos) as results:
        for done in range(0, len(photos), COMMIT_EVERY):
            task.report(Doing.FINDING_FACES(), done, len(photos))
            batch = list(filter(None, itertools.islice(results, COMMIT_EVERY)))
            with library.transaction():
                for found in batch:
                    library.faces.save(*found)
                    library.meta.finds_faces = library.meta.has_unused_faces = True


def _names(library: Library, photo: int, faces: np.ndarray, xmp_of: XmpFinder) -> dict[int, str]:
    """By each face's place. A face with two names, or a name with two faces, has none."""
    files = library.catalogue.files_of(photo) if len(faces) else []
    # A region's name is also read as a keyword, so a file without any has no regions.
    regions = [region for file in files if library.tags.of(file.id) for region in _regions(library, file, xmp_of)]
    pairs = {
        (place, fold(leaf_of(one.name))) for one in regions for place in _faces_at(faces["box"].astype(float), one)
    }
    places, names = [place for place, _ in pairs], [name for _, name in pairs]
    return {place: name for place, name in pairs if places.count(place) == names.count(name) == 1}


def _regions(library: Library, file: File, xmp_of: XmpFinder) -> list[FaceRegion]:
    path, embedded, orientation = library.locate(file), Metadata(), 1
    if not library.is_as_read(file):
        return []
    with contextlib.suppress(SalicError):
        embedded, orientation = decode.inspect(path, lambda photo: (photo.metadata(), photo.orientation))
    regions = sidecars.read_with(embedded, xmp_of(path)).regions
    return [region.upright(file.orientation or orientation) for region in regions]


def _faces_at(boxes: np.ndarray, region: FaceRegion) -> list[int]:
    """Tools draw looser and tighter boxes, so each need only hold the other's middle."""
    middles, sizes = (boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2]
    reach = np.minimum(sizes, [region.width, region.height]) / 2
    return list(np.flatnonzero((np.abs(middles - [region.x, region.y]) < reach).all(axis=1)).tolist())
