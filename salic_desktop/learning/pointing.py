"""From a direction to the part of a picture that lies furthest along it, and from a part to its direction."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from salic_desktop.region_format import GRID, products, unpack

SIDES = 4, 6, 8  # of the parts that may be shown, in patches; a larger one would enlarge too little to be of use
STANDS_OUT = 2.0  # deviations above a photo's median region: what the best of 24 reaches by chance
SHARPNESS = 1.5  # how fast a region's say falls off below the best, for each deviation of the photo's scores
WITHIN = 0.7  # the share of that say which a part must hold, or the app is unsure of the place


class Box(NamedTuple):
    """In shares of the upright picture's width and height."""

    left: float
    top: float
    right: float
    bottom: float


def point(packed: np.ndarray, direction: np.ndarray) -> list[Box | None]:
    """For each photo. None where what speaks for the direction is large, faint, or lies in several places."""
    scores = products(packed["codes"], direction)
    return [_part(its_scores, patches) for its_scores, patches in zip(scores, packed["patches"], strict=True)]


def _part(scores: np.ndarray, patches: np.ndarray) -> Box | None:
    leads = (scores - np.median(scores)) / max(scores.std(), 1e-9)
    if leads.max() < STANDS_OUT:
        return None
    say = np.exp(SHARPNESS * leads)
    say = np.maximum(say - np.median(say), 0)[patches]
    say /= np.sqrt(np.bincount(patches.ravel()))[patches]  # a wall has many patches, and should not outvote a cup
    for side in SIDES:
        held = sliding_window_view(say, (side, side)).sum(axis=(2, 3))
        if held.max() >= WITHIN * say.sum():
            top, left = np.unravel_index(held.argmax(), held.shape)
            inside = say[top : top + side, left : left + side]
            middles = np.array([inside.sum(axis=0), inside.sum(axis=1)]) @ (np.arange(side) + 0.5) / inside.sum()
            reach = side + 1  # with a little of its surroundings
            x, y = (np.array([left, top]) + middles - reach / 2).clip(0, GRID - reach)
            return Box(*(round(float(edge) / GRID, 3) for edge in (x, y, x + reach, y + reach)))
    return None


def vector_within(packed: np.ndarray, box: Box) -> np.ndarray:
    """The mean of one photo's regions, each as far as it fills the box and keeps within it."""
    edges = np.arange(GRID + 1) / GRID
    across, down = (np.diff(edges.clip(*ends)) * GRID for ends in ((box.left, box.right), (box.top, box.bottom)))
    patches, vectors = packed["patches"].ravel(), unpack(packed["codes"])
    inside = np.bincount(patches, np.outer(down, across).ravel(), len(vectors))
    weights = inside**2 / np.maximum(np.bincount(patches, minlength=len(vectors)), 1)
    return (weights @ vectors / max(weights.sum(), 1e-9)).astype(np.float32)
