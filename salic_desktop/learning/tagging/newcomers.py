"""Whether answers about a library's earlier photos also speak for those of a later import."""

from collections.abc import Sequence

import numpy as np

from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.tagging import policy
from salic_desktop.learning.tagging.vouching import Verdict, verdict_on

MOST_COMPARED = 300  # bounds the work


def unchecked(
    pool: Pool, imports: Sequence[range], likely: np.ndarray, known: np.ndarray, sample: Labels, promise: float
) -> np.ndarray:
    """For each of the `likely` rows: must it wait for a look?

    `known` rows show the concept, and `sample` has the answers on photos that were nearly or wholly proposed.
    An import with enough answers stands or falls by them. One without must look like what has been vouched for.
    """
    waits = np.zeros(len(likely), bool)
    for rows in imports:
        is_new = (likely >= rows.start) & (likely < rows.stop)
        said = sample.values[(sample.rows >= rows.start) & (sample.rows < rows.stop)]
        if not is_new.any():
            continue
        if (verdict := verdict_on(said, promise)) == Verdict.REFUTED:
            waits |= is_new
        elif verdict == Verdict.OPEN:
            is_strange = _is_strange(pool, likely[is_new], likely[likely < rows.start], known[known < rows.start])
            waits[is_new] = is_strange | (is_strange.mean() > policy.MOST_STRANGE)
    return waits


def _is_strange(pool: Pool, new: np.ndarray, earlier: np.ndarray, known: np.ndarray) -> np.ndarray:
    if not len(known):
        return np.ones(len(new), bool)
    matches, earlier = (pool.unit_rows(rows[:: 1 + len(rows) // MOST_COMPARED]) for rows in (known, earlier))
    among_known = matches @ matches.T
    np.fill_diagonal(among_known, -1)
    usual = np.append((earlier @ matches.T).max(axis=1), among_known.max(axis=1) if len(matches) > 1 else np.ones(1))
    return (pool.unit_rows(new) @ matches.T).max(axis=1) < np.quantile(usual, policy.STRANGEST)
