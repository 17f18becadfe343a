"""The direction that chooses a photo's regions: the name's at first, and then what the labels have taught."""

from collections.abc import Sequence

import numpy as np

from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.model.hints import Hint
from salic_desktop.learning.model.picture_model import first_weights
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.regions import best_mean
from salic_desktop.learning.tuning import Tuning

PASSES = 2  # of choosing regions and learning from them; more change little
MOST_LABELS = 300  # the latest; this bounds the work


def focus_for(pool: Pool, labels: Labels, hints: Sequence[Hint], tuning: Tuning) -> np.ndarray | None:
    """None if the encoder has no regions. The passes are those of MI-SVM (Andrews and others, 2002)."""
    if not pool.regions or not tuning.region_weight:
        return None
    focus = np.sum([hint.weight * hint.direction for hint in hints], axis=0)
    if not len(labels):
        return focus.astype(np.float32)
    labels = labels[np.argsort(labels.rounds, kind="stable")[-MOST_LABELS:]]
    pictures, codes = pool.features[labels.rows], pool.regions.of(labels.rows)["codes"]
    if not focus.any():
        focus = first_weights(pictures, labels, hints, tuning)
    centre, spread = pool.regions.usual
    for _ in range(PASSES):
        regions = (best_mean(codes, focus) - centre) / spread
        features = (pictures + tuning.region_weight * regions) / (1 + tuning.region_weight)
        focus = first_weights(features, labels, hints, tuning)
    return focus.astype(np.float32)
