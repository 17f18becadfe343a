"""Cutting a library into occasions: photos so close in time, position and folder that one look can judge them."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from salic_desktop.learning.groups import EVENT_GAP
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.tagging import policy

EARTH = 6371  # its radius in kilometres
USUAL_CELL = 0.25  # degrees


class Whereabouts(NamedTuple):
    """For each photo. Folders and cameras are numbered, and NaN is unknown."""

    folders: np.ndarray
    cameras: np.ndarray
    days: np.ndarray
    latitudes: np.ndarray
    longitudes: np.ndarray

    @property
    def points(self) -> np.ndarray:
        """In space, where a distance is in kilometres and the date line is nothing special."""
        north, east = np.radians(self.latitudes), np.radians(self.longitudes)
        return EARTH * np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])


class Occasions:
    """`of` numbers each photo's. The other arrays have an entry for each occasion."""

    def __init__(self, photos: Whereabouts, of: np.ndarray | None = None) -> None:
        self.photos = photos
        self.of = _joined(Occasions(photos, _events(photos))) if of is None else of
        self.sizes = np.bincount(self.of)
        self._order = np.argsort(self.of, kind="stable")
        self._firsts = np.cumsum(self.sizes) - self.sizes
        self.starts, self.ends = (self._each(extreme, photos.days) for extreme in (np.fmin, np.fmax))
        self.folders = photos.folders[self._order[self._firsts]]
        self._mean_pictures: np.ndarray | None = None
        is_placed = np.isfinite(photos.latitudes + photos.longitudes)
        with np.errstate(invalid="ignore"):
            self.points = self._each(np.add, np.nan_to_num(photos.points)) / self.count(is_placed)[:, None]

    def _each(self, operation: np.ufunc, values: np.ndarray) -> np.ndarray:
        return operation.reduceat(values[self._order], self._firsts)

    def count(self, is_counted: np.ndarray) -> np.ndarray:
        return np.bincount(self.of[is_counted], minlength=len(self.sizes))

    def rows(self, occasion: int) -> np.ndarray:
        rows = self._order[self._firsts[occasion] :][: self.sizes[occasion]]
        return rows[np.argsort(self.photos.days[rows], kind="stable")]

    def mean_pictures(self, pool: Pool) -> np.ndarray:
        """Of unit length."""
        if self._mean_pictures is None:
            members = sparse.csr_array((np.ones(len(self.of), np.float32), (self.of, np.arange(len(self.of)))))
            totals = members @ pool.features
            self._mean_pictures = totals / np.linalg.norm(totals, axis=1, keepdims=True).clip(1e-9)
        return self._mean_pictures

    @cached_property
    def is_at_home(self) -> np.ndarray:
        """Where photos are taken month after month, two days in a row need not belong together."""
        photos, at_home = self.photos, np.zeros(len(self.of), bool)
        known = np.flatnonzero(np.isfinite(photos.latitudes + photos.longitudes + photos.days))
        if len(known):
            corners = np.floor(np.array([photos.latitudes, photos.longitudes])[:, known] / USUAL_CELL)
            cells = np.unique(corners[0] * 720 / USUAL_CELL + corners[1], return_inverse=True)[1]
            weeks = np.unique(cells + 1j * (photos.days[known] // 7))
            visits = np.bincount(weeks.real.astype(int))
            at_home[known] = (visits >= np.clip(visits.max(), *policy.WEEKS_AT_HOME))[cells]
        return self.count(at_home) > 0


def _events(photos: Whereabouts) -> np.ndarray:
    """Runs by one camera in one folder, with no long pause and no leap. Another camera's clock may be wrong."""
    days = _with_borrowed_days(photos)
    order = np.lexsort((days, photos.cameras, photos.folders))
    begins = ~(np.diff(days[order]) <= EVENT_GAP)
    begins |= (np.diff(photos.folders[order]) != 0) | (np.diff(photos.cameras[order]) != 0)
    points = photos.points[order]
    placed = np.flatnonzero(np.isfinite(points[:, 0]))
    begins[placed[1:][np.linalg.norm(np.diff(points[placed], axis=0), axis=1) > 2 * policy.SAME_AREA] - 1] = True
    events = np.empty(len(order), int)
    events[order] = np.cumsum(np.append(0, begins))
    return events


def _with_borrowed_days(photos: Whereabouts) -> np.ndarray:
    """A photo with no date takes that of the files before and after it, if those were taken together."""
    days, dated = photos.days.copy(), np.flatnonzero(np.isfinite(photos.days))
    undated = np.flatnonzero(np.isnan(days))
    if len(dated) and len(undated):
        places = np.searchsorted(dated, undated)
        before, after = dated[(places - 1).clip(0)], dated[places.clip(max=len(dated) - 1)]
        is_between = (after - before <= policy.MOST_UNDATED + 1) & (before < undated) & (undated < after)
        is_between &= np.abs(days[after] - days[before]) <= policy.NEXT_DAY / 2
        is_between &= (photos.folders[before] == photos.folders[undated]) & (
            photos.folders[after] == photos.folders[undated]
        )
        is_same_camera = photos.cameras[before] == photos.cameras[undated]
        days[undated[is_between]] = np.where(is_same_camera, days[before], days[after])[is_between]
    return days


def _joined(events: Occasions) -> np.ndarray:
    """Each photo's occasion: an album, a stay in one place away from home, or else its event."""
    from scipy.sparse.csgraph import connected_components  # slow to load

    links = np.hstack([_stays(events), _albums(events)])
    graph = sparse.coo_array((np.ones(links.shape[1]), tuple(links)), shape=(len(events.sizes),) * 2)
    return np.asarray(connected_components(graph, directed=False)[1])[events.of]


def _stays(events: Occasions) -> np.ndarray:
    away = np.flatnonzero(np.isfinite(events.points[:, 0] + events.starts) & ~events.is_at_home)
    away = away[np.argsort(events.starts[away], kind="stable")]
    pairs = np.array([away[:-1], away[1:]])
    is_near = np.linalg.norm(events.points[pairs[0]] - events.points[pairs[1]], axis=1) <= policy.SAME_AREA
    return pairs[:, is_near & (events.starts[pairs[1]] - events.ends[pairs[0]] <= policy.NEXT_DAY)]


def _albums(events: Occasions) -> np.ndarray:
    """A small folder with no day off and no return home. A month of the camera roll has one or the other."""
    order = np.lexsort((events.starts, events.folders))
    links = [np.zeros((2, 0), int)]
    for its_events in np.split(order, np.flatnonzero(np.diff(events.folders[order])) + 1):
        dated = its_events[np.isfinite(events.starts[its_events])]
        starts, ends = events.starts[dated], np.maximum.accumulate(events.ends[dated])
        if len(dated):
            at_home = events.is_at_home[dated[np.isfinite(events.points[dated, 0])]]
            is_one = (starts[1:] - ends[:-1] <= policy.NEXT_DAY).all() and ends[-1] - starts[0] <= policy.LONGEST_ALBUM
            is_album = is_one and (not at_home.any() or (at_home.all() and ends[-1] - starts[0] <= policy.NEXT_DAY))
        else:
            is_album = events.sizes[its_events].sum() <= policy.LARGEST_UNDATED_ALBUM
        if is_album:
            links.append(np.array([its_events[:-1], its_events[1:]]))
    return np.hstack(links)
