"""Directions that need no training: those of the tags, of the name as the encoder reads it, and of a person's boxes."""

from typing import NamedTuple

import numpy as np

from salic_desktop.learning.evidence import Topic
from salic_desktop.learning.model.view import View
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.tuning import Tuning


class Hint(NamedTuple):
    direction: np.ndarray  # standardised
    weight: float  # the coefficient expected for it; 0 where there is no such hint


def word_matches(pool: Pool, topic: Topic, tuning: Tuning) -> np.ndarray:
    """For each photo, from 0 to 1: how nearly do its tags name the concept? A tag named against cancels that."""
    matches = pool.strongest(topic.relevance(tuning.synonym_floor))
    return matches * (1 - pool.strongest(topic.against)) if topic.against.any() else matches


def from_tags(view: View, topic: Topic, matches: np.ndarray, tuning: Tuning) -> Hint:
    """A regression of the matches on the pictures of tagged photos. An untagged photo says nothing."""
    pool = view.pool
    shares = pool.burst_shares(tuning.near_duplicate)
    rows = np.flatnonzero(matches)
    if not len(rows):
        return Hint(np.zeros(pool.features.shape[1], np.float32), 0)
    weights = matches[rows] * shares[rows]
    contrast = _mean_picture(pool, rows, weights)
    # Where nearly every tagged photo matches, as when only the dogs are tagged, the whole library is the other side.
    unmatched = max(float(pool.tagged.sum() - matches.sum()), 0)
    other_side = pool.tagged_centre * unmatched / (unmatched + len(rows))
    if topic.against.any() and len(against := np.flatnonzero(pool.strongest(topic.against))):
        other_side = (other_side + _mean_picture(pool, against, shares[against]) / 2) / 1.5
    direction = pool.inverse(tuning.ridge) @ (contrast - other_side)
    # So many photos picked at random would also differ from the rest, by this much. Only the excess says anything.
    photos = min(weights.sum() ** 2 / (weights @ weights), len(pool.sample) / 2)
    by_chance = pool.freedom(tuning.ridge) * (1 / photos - 1 / max(float(pool.tagged.sum()), 2 * photos))
    signal = 1 - by_chance / max(len(pool.sample) * float(direction @ (contrast - other_side)), 1e-9)
    # A word that is only faintly like the name, as “dinosaur” is like “Rex”, must be on many photos to count.
    strength = np.clip(2 * signal, 0, 1) ** 0.5 * min(weights.sum() / 2, 1)
    return Hint(view.standardised(direction), tuning.tag_weight * float(strength))


def _mean_picture(pool: Pool, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    step = 1 + len(rows) // len(pool.sample)
    return np.average(pool.features[rows[::step]], axis=0, weights=weights[::step]).astype(np.float32)


def from_name(view: View, topic: Topic, tuning: Tuning) -> Hint:
    if topic.carried is not None:  # it has been taught what the name means, and is believed as far as both hints
        return Hint(view.standardised(topic.carried), tuning.name_weight + tuning.tag_weight)
    if topic.description is None:
        return Hint(np.zeros(view.sample.shape[1], np.float32), 0)
    return Hint(view.standardised(topic.description), tuning.name_weight)


def from_boxes(view: View, topic: Topic, tuning: Tuning) -> Hint:
    if topic.boxed is None:
        return Hint(np.zeros(view.sample.shape[1], np.float32), 0)
    return Hint(view.standardised(topic.boxed), tuning.name_weight)
