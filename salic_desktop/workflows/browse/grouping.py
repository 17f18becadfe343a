"""The trees that the Photos tab is browsed by: folders, dates and events."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from salic_desktop.facts import Note
from salic_desktop.workflows.browse.shelf import Shelf

FOLDERS, DATES, EVENTS = "Folders", "Dates", "Events"
UNDATED = (str(Note.UNDATED()),)
Branch = tuple[str, ...]


@dataclass(frozen=True)
class Grouping:
    leaves: list[Branch]  # in order
    leaf_of: np.ndarray  # for each place of the shelf

    def counts(self) -> dict[Branch, int]:
        """The files under every branch, parents first."""
        counts: Counter[Branch] = Counter()
        for leaf, count in zip(
            self.leaves, np.bincount(self.leaf_of, minlength=len(self.leaves)).tolist(), strict=True
        ):
            counts.update({leaf[:depth]: count for depth in range(len(leaf) + 1)})
        return {branch: count for branch, count in counts.items() if count}

    def within(self, branch: Branch) -> np.ndarray:
        return np.array([leaf[: len(branch)] == branch for leaf in self.leaves], bool)[self.leaf_of]


def grouping(shelf: Shelf, kind: str) -> Grouping:
    if kind == FOLDERS:
        return Grouping([tuple(filter(None, folder.split("/"))) for folder in shelf.folders], shelf.folder_of)
    dated = np.flatnonzero(~np.isnat(shelf.taken))
    dated = dated[np.argsort(shelf.taken[dated], kind="stable")]
    keys = shelf.taken[dated].astype("datetime64[D]") if kind == DATES else shelf.events[dated]
    _, firsts, numbers = np.unique(keys, return_index=True, return_inverse=True)
    leaf_of = np.full(len(shelf.photos), len(firsts))
    leaf_of[dated] = numbers
    starts: list[datetime] = shelf.taken[dated[firsts]].tolist()
    if kind == DATES:
        return Grouping([*((str(one.year), f"{one:%B}", f"{one:%a} {one.day}") for one in starts), UNDATED], leaf_of)
    return Grouping([*((str(one.year), f"{one.day} {one:%b}, {one:%H:%M}") for one in starts), UNDATED], leaf_of)


def stacked(shelf: Shelf, places: np.ndarray) -> dict[int, list[int]]:
    """For the first of each burst's photos among these, its others."""
    bursts = shelf.bursts[places]
    places = places[np.bincount(bursts, minlength=1)[bursts] > 1]
    stacks: dict[int, list[int]] = {}
    for burst, photo in zip(shelf.bursts[places].tolist(), shelf.photos[places].tolist(), strict=True):
        stacks.setdefault(burst, []).append(photo)
    return {first: others for first, *others in stacks.values()}
