"""The library's files as arrays, for browsing: in natural order, with their folders, dates, events and bursts."""

import re
import weakref
from functools import cached_property
from typing import NamedTuple

import numpy as np

from salic_desktop.learning import groups
from salic_desktop.library.handle import Library
from salic_desktop.photos.capture import WHOLE_SECONDS
from salic_desktop.photos.text import searchable
from salic_desktop.task import Task

NUMBER = re.compile(r"\d+")
BURST_GAP = 2  # seconds
_kept: weakref.WeakKeyDictionary[Library, "Shelf"] = weakref.WeakKeyDictionary()


def natural(name: str) -> str:
    """A key by which IMG_9 comes before IMG_10."""
    return NUMBER.sub(lambda digits: digits[0].zfill(20), name.lower()).replace("/", "\0")


class _File(NamedTuple):
    folder: str
    name: str
    photo: int
    taken: str
    camera: str


class Shelf:
    """Each array has a place for each file."""

    def __init__(self, library: Library, task: Task) -> None:
        self.revision, roots = library.meta.files_revision, library.catalogue.roots()
        starts = {folder: f"{root.name}/" if len(roots) > 1 else "" for folder, root in roots.items()}
        files = []
        for folder, path, photo, taken, camera in library.catalogue.browsed():
            directory, _, name = (starts.get(folder, "") + path).rpartition("/")
            files.append(_File(directory, name, photo, taken or "NaT", camera))
        task.stop_if_cancelled()
        self.folders = sorted({file.folder for file in files}, key=natural)
        numbers = {folder: number for number, folder in enumerate(self.folders)}
        files.sort(key=lambda file: (numbers[file.folder], natural(file.name)))
        self.folder_of = np.array([numbers[file.folder] for file in files], int)
        self.names = [searchable(file.name) for file in files]
        self.photos = np.array([file.photo for file in files], int)
        self.taken = np.array([file.taken[:WHOLE_SECONDS] for file in files], "datetime64[s]")
        self.cameras, self.camera_of = np.unique([file.camera.lower() for file in files], return_inverse=True)

    def having(self, photos: np.ndarray | list[int]) -> np.ndarray:
        return np.isin(self.photos, np.array(photos, int), kind="table") if len(self.photos) else np.zeros(0, bool)

    def distinct(self, places: np.ndarray) -> np.ndarray:
        """Those of each photo's first file."""
        return places[np.sort(np.unique(self.photos[places], return_index=True)[1])]

    def places_of(self, photos: np.ndarray) -> np.ndarray:
        """Of their first files, in the order given."""
        known, firsts = np.unique(self.photos, return_index=True)
        return firsts[np.searchsorted(known, photos)]

    @cached_property
    def _seconds(self) -> np.ndarray:
        return np.where(np.isnat(self.taken), np.nan, self.taken.astype(float))

    @cached_property
    def events(self) -> np.ndarray:
        return groups.events(self._seconds / 86_400)

    @cached_property
    def bursts(self) -> np.ndarray:
        """Numbers each run of frames that one camera took, moments apart."""
        goes_on = np.abs(np.diff(self._seconds)) <= BURST_GAP
        goes_on &= (np.diff(self.folder_of) == 0) & (np.diff(self.camera_of) == 0)
        is_clockless = self._seconds[1:] % 86_400 == 0  # a scan's date has no time of day
        return np.append(0, np.cumsum(~goes_on | is_clockless))[: len(self.photos)]


def shelf_of(library: Library, task: Task) -> Shelf:
    if library not in _kept or _kept[library].revision != library.meta.files_revision:
        _kept[library] = Shelf(library, task)
    return _kept[library]
