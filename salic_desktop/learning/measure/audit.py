"""Where the classifier and a concept's own tag disagree."""

import numpy as np

from salic_desktop.learning.evidence import NO_ROWS
from salic_desktop.learning.learner import Learner

CLEARLY_NOT = -2.0  # log odds. An owner's tag is usually right, so it takes more to doubt one than to add one


def doubtful_tags(learner: Learner, count: int, barred: np.ndarray = NO_ROWS) -> tuple[np.ndarray, np.ndarray]:
    """Rows that probably lack the tag, and rows that probably carry it wrongly; the surest first."""
    scores, carries = learner.fit.scores, learner.carries_name
    unjudged = np.ones(len(scores), bool)
    unjudged[learner.labels.seen.rows] = unjudged[barred] = False
    missing = np.flatnonzero(unjudged & ~carries & (scores > 0))
    wrong = np.flatnonzero(unjudged & carries & (scores < CLEARLY_NOT))
    return missing[np.argsort(-scores[missing])[:count]], wrong[np.argsort(scores[wrong])[:count]]
