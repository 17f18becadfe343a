"""The library's files as arrays, for browsing: in natural order, with their folders, dates, events and bursts."""

import re
import weakref
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from salic_desktop.learning import groups
from salic_desktop.library.handle import Library
from salic_desktop.photos.capture import WHOLE_SECONDS
from salic_desktop.photos.text import searchable
from salic_desktop.task import Task

NUMBER = re.compile(r"(\d+)")
BURST_GAP = 2  # seconds
_kept: weakref.WeakKeyDictionary[Library, "Shelf"] = weakref.WeakKeyDictionary()


def natural_order(names: Sequence[str]) -> list[int]:
    """Their places, sorted so that IMG_9 comes before IMG_10. One text is far quicker to pad than many."""
    parts = NUMBER.split("\0".join(names).lower().replace("/", "\1"))
    parts[1::2] = [digits.zfill(20) for digits in parts[1::2]]
    return sorted(range(len(names)), key="".join(parts).split("\0").__getitem__)


class Shelf:
    """Each array has a place for each file."""

    def __init__(self, library: Library, task: Task) -> None:
        self.revision, roots = library.meta.files_revision, library.catalogue.roots()
        starts = {folder: f"{root.name}/" if len(roots) > 1 else "" for folder, root in roots.items()}
        files = list(library.catalogue.browsed())
        task.stop_if_cancelled()
        paths = [(starts.get(folder, "") + path).rpartition("/") for folder, path, *_ in files]
        directories = sorted({directory for directory, _, _ in paths})
        self.folders = [directories[place] for place in natural_order(directories)]
        numbers = {folder: number for number, folder in enumerate(self.folders)}
        folder_of = np.array([numbers[directory] for directory, _, _ in paths], int)
        names = [name for _, _, name in paths]
        by_name = np.array(natural_order(names), int)
        order = by_name[np.argsort(folder_of[by_name], kind="stable")]
        self.folder_of = folder_of[order]
        self.names = [searchable(names[place]) for place in order.tolist()]
        self.photos = np.array([photo for _, _, photo, _, _ in files], int)[order]
        times = [taken[:WHOLE_SECONDS] if taken else "NaT" for _, _, _, taken, _ in files]
        self.taken = np.array(times, "datetime64[s]")[order]
        self.cameras, camera_of = np.unique([camera.lower() for _, _, _, _, camera in files], return_inverse=True)
        self.camera_of = camera_of[order]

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
