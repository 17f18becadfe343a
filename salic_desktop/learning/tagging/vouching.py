"""What the answers on one kind of photo, such as those of a new import, say of the rest of that kind."""

from enum import Enum, auto

import numpy as np

from salic_desktop.learning.tagging import policy


class Verdict(Enum):
    OPEN = auto()  # too few to tell
    VOUCHED = auto()
    REFUTED = auto()


def verdict_on(said: np.ndarray, promise: float) -> Verdict:
    """`said` has the answers on those that were nearly or wholly proposed."""
    if not said.all():
        from scipy.special import bdtr  # slow to load, and seldom needed

        if bdtr(int(said.sum()), len(said), promise) <= policy.REFUTED_AT + 1e-9:
            return Verdict.REFUTED
    return Verdict.VOUCHED if len(said) >= policy.FEWEST_TO_VOUCH else Verdict.OPEN


def yeses_needed(fewest: int, noes: int) -> int:
    """To vouch for photos that are right or wrong together, as those of one face are."""
    return fewest + policy.YESES_FOR_A_NO * noes
