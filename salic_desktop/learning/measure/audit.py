"""Where the classifier and a concept's own tag disagree."""

import numpy as np

from salic_desktop.learning.evidence import NO_ROWS
from salic_desktop.learning.tagging.proposals import Proposals

FEWEST_STRAYS, STRAYS_BY_CHANCE = 3, 0.02  # fewer tagged photos than this in the unlikely half may just be odd ones


def doubtful_tags(proposals: Proposals, count: int, barred: np.ndarray = NO_ROWS) -> tuple[np.ndarray, np.ndarray]:
    """Rows that probably lack the tag, and rows that probably carry it wrongly; the surest first."""
    scores, carries = proposals.scores, proposals.scorer.carries
    unjudged = np.ones(len(scores), bool)
    unjudged[proposals.scorer.labels.seen.rows] = unjudged[barred] = False
    missing = np.flatnonzero(unjudged & ~carries & (proposals.probabilities() >= 0.5))
    wrong = _mostly_wrong(scores, carries)
    return missing[np.argsort(-scores[missing])[:count]], wrong[unjudged[wrong]][:count]


def _mostly_wrong(scores: np.ndarray, carries: np.ndarray) -> np.ndarray:
    """The lowest-scored tagged photos, as far down as half of them should be wrong.

    A wrongly tagged photo scores like any other, so twice as many are wrong as lie in the library's lower half.
    """
    rows, others = np.flatnonzero(carries), np.sort(scores[~carries])
    rows = rows[np.argsort(scores[rows], kind="stable")]
    places = np.searchsorted(others, scores[rows], side="right") / max(len(others), 1)
    strays = int((places < 0.5).sum())
    is_mostly_wrong = 2 * strays * places >= np.arange(1, len(rows) + 1) / 2
    is_doubtful = (scores[rows] < 0) & (strays >= max(FEWEST_STRAYS, STRAYS_BY_CHANCE * len(rows)))
    return rows[: np.flatnonzero(is_mostly_wrong & is_doubtful).max(initial=-1) + 1]
