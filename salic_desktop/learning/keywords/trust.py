"""How far the owner's keywords speak for the photos that have none, from the answers for every keyword together."""

from dataclasses import dataclass

import numpy as np

from salic_desktop.learning.keywords.survey import Company
from salic_desktop.learning.model.linear import logistic
from salic_desktop.learning.tagging import policy

# The shift of the log odds in each Company, before any answer. A careful owner leaves few keywords out.
EXPECTED, DOUBT = np.array([0.0, 0.0, -2.0]), np.array([0.4, 0.6, 1.5])
STEPS = np.array([0.2, 0.2, 1.0])  # every keyword is worked out again when a shift changes


@dataclass(frozen=True)
class Trust:
    shifts: np.ndarray  # for each Company
    is_borne_out: bool = False

    @classmethod
    def of(cls, keywords: np.ndarray, scores: np.ndarray, companies: np.ndarray, values: np.ndarray) -> "Trust":
        """From answers, each with its keyword's number and the survey's log odds when it was asked."""
        _, keyword, counts = np.unique(keywords, return_inverse=True, return_counts=True)
        weights = np.minimum(policy.TRUST_PER_KEYWORD / counts, 1)[keyword] ** 0.5
        features = np.column_stack([scores, companies[:, None] == np.array(list(Company))])
        shifts = logistic(features, values, weights, np.append(1, EXPECTED), np.append(1e-3, DOUBT))[1:]
        likely = np.bincount(keyword, scores > 0)
        # The owner's own rate is a floor that their keywords prove. Another keyword's answers cannot raise it.
        shifts = np.round(np.minimum(shifts, 0) / STEPS) * STEPS + 0.0
        return cls(shifts, bool(np.minimum(likely, policy.TRUST_PER_KEYWORD).sum() >= policy.TRUST_ANSWERS))

    def __str__(self) -> str:
        return ",".join(f"{value:.1f}" for value in (*self.shifts, self.is_borne_out))
