"""Which photos belong together: by folder, by event and by place. Each numbers its groups from 0, with -1 for none."""

import numpy as np

EVENT_GAP = 4 / 24  # days without a photo that end an event
PLACE_DEGREES = 0.01  # about a kilometre


def events(days: np.ndarray) -> np.ndarray:
    """`days` are capture times, with NaN where there is none."""
    groups, dated = np.full(len(days), -1), np.flatnonzero(~np.isnan(days))
    in_order = dated[np.argsort(days[dated], kind="stable")]
    groups[in_order] = np.cumsum(np.diff(days[in_order], prepend=days[in_order[:1]]) > EVENT_GAP)
    return groups


def places(latitudes: np.ndarray, longitudes: np.ndarray) -> np.ndarray:
    groups, placed = np.full(len(latitudes), -1), ~np.isnan(latitudes + longitudes)
    rows, columns = (np.floor(degrees[placed] / PLACE_DEGREES).astype(np.int64) for degrees in (latitudes, longitudes))
    groups[placed] = np.unique(rows * round(720 / PLACE_DEGREES) + columns, return_inverse=True)[1]
    return groups
