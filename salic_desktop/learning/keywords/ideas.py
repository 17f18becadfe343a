"""Names that a library's pictures clearly show, for an owner who has no keywords to start from."""

from collections.abc import Iterator

import numpy as np

from salic_desktop.learning.pool import Pool

CLEARLY = 3.5  # deviations by which a name must fit a photo better than the other names do
FEWEST_PHOTOS, SMALLEST_SHARE = 5, 0.002
MOST_IDEAS = 40


def clearly_shown(pool: Pool, names: np.ndarray) -> Iterator[tuple[int, float, np.ndarray]]:
    """Each such name's place, about how many photos it fits best, and their rows, the best first.

    `names` has the direction in which the encoder reads each.
    """
    fit = pool.fits(pool.sample_rows, names - names.mean(axis=0))
    fit /= fit.std(axis=1, keepdims=True) + 1e-9
    best, is_clear = fit.argmax(axis=1), fit.max(axis=1) >= CLEARLY
    counts = np.bincount(best[is_clear], minlength=len(names))
    for place in np.argsort(-counts, kind="stable")[:MOST_IDEAS].tolist():
        if counts[place] >= max(FEWEST_PHOTOS, SMALLEST_SHARE * len(fit)):
            rows = np.flatnonzero(is_clear & (best == place))
            rows = rows[np.argsort(-fit[rows, place])]
            yield place, float(counts[place] * pool.size / len(fit)), pool.sample_rows[rows]
