"""Each photo's side and its three scores, and the photos that Eq. 4 ranks highest."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from salic_desktop.learning.evidence import Batch
from salic_desktop.learning.model.linear import logistic
from salic_desktop.learning.scores import MAX_P_T, MAX_P_V, fuse, informativeness, logit, sigmoid
from salic_desktop.learning.tagging import policy
from salic_desktop.learning.tagging.proposals import Proposals


@dataclass(frozen=True)
class Cards:
    proposals: Proposals
    oracle: np.ndarray  # for each photo of the pool, the log odds that its company gives; 0 where it has none
    boundary: float  # the score at which a photo teaches most
    margin: float  # how far from that it teaches nothing

    def _is_positive(self, rows: np.ndarray) -> np.ndarray:
        return self.proposals.probabilities(rows) >= 0.5

    def _support(self, rows: np.ndarray, positive: np.ndarray) -> np.ndarray:
        """Rows × the terms of P(S|T): which side the photo is offered on, and how far its company is for that side."""
        return np.column_stack([positive, ~positive, np.where(positive, 1, -1) * self.oracle[rows]])

    @cached_property
    def _platt(self) -> np.ndarray:
        """Eq. 8's sigmoid, with an offset for each side, fitted to the answers. The latest rounds count most."""
        tested = self.proposals.tested
        tested = tested[~np.isin(tested.rows, self.proposals.checks.rows)]  # far from the boundary, so too often right
        positive, age = self._is_positive(tested.rows), tested.rounds.max(initial=0) - tested.rounds
        expected = np.array([logit(policy.SIDE_RIGHT), logit(policy.SIDE_RIGHT), policy.ORACLE_SLOPE])
        doubt = np.array([policy.SIDE_RIGHT_DOUBT, policy.SIDE_RIGHT_DOUBT, policy.ORACLE_SLOPE / 2])
        *offsets, slope = logistic(
            self._support(tested.rows, positive), tested.values == positive, policy.FADING**age, expected, doubt
        )
        return np.array([*offsets, max(slope, policy.ORACLE_SLOPE / 10)])

    def of(self, rows: np.ndarray) -> Batch:
        positive = self._is_positive(rows)
        p_v = np.minimum(
            informativeness((self.proposals.scores[rows].astype(float) - self.boundary) / self.margin), MAX_P_V
        )
        p_t = np.full(len(rows), 0.5)
        if (speaks := self.oracle[rows] != 0).any():
            p_t[speaks] = sigmoid(self._support(rows, positive)[speaks] @ self._platt).clip(1 - MAX_P_T, MAX_P_T)
        return Batch(rows, positive, p_v, p_t, fuse(p_v, p_t))

    def best(self, rows: np.ndarray, count: int) -> np.ndarray:
        """By Eq. 4, within each side, and among the photos with company and those without.

        Each of those four kinds gets its share of the photos nearest the boundary. Otherwise a P(S|T) of 0.5 would
        keep untagged photos from ever being seen.
        """
        cards = self.of(rows)
        distance = np.abs(self.proposals.scores[rows] - self.boundary)
        kinds = cards.positive + 2 * (self.oracle[rows] != 0)
        shares = np.bincount(kinds[np.argsort(distance, kind="stable")[:count]], minlength=4)
        order = np.lexsort((distance, -cards.p_vt))
        return np.concatenate([rows[order[kinds[order] == kind][:share]] for kind, share in enumerate(shares)])
