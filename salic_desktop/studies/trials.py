"""One concept's trial: a seed of true labels, and a strategy's learning curve from it."""

import zlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from salic_desktop.errors import SalicError
from salic_desktop.facts import Problem
from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.learner import HandsFree, Learner
from salic_desktop.learning.strategies import Setting, Strategy, simulate
from salic_desktop.learning.tagging import next_round
from salic_desktop.learning.tagging.learner_scorer import LearnerScorer
from salic_desktop.learning.tagging.proposals import Proposals
from salic_desktop.learning.tuning import DEFAULT, Tuning
from salic_desktop.studies.collection import Collection

ANSWERS_A_ROUND = 20
LARGE_SET_SHARE, LARGE_SET_LIMIT = 0.45, 15_000


@dataclass(frozen=True)
class Protocol:
    """By default the sizes are the paper's with a large oracle, and a curator's with the seed alone."""

    concepts: tuple[str, ...] = ()
    large_oracle: bool = True
    rounds: int = 10
    seed: int = 0
    vocabulary: frozenset[str] | None = None
    components: int | None = None
    size: int | None = None  # of the seed and of each batch, both sides together

    @property
    def seed_per_side(self) -> int:
        return self.size // 2 if self.size else 100 if self.large_oracle else 10

    @property
    def batch(self) -> int:
        return self.size or (100 if self.large_oracle else 20)

    def chosen(self, collection: Collection) -> list[str]:
        if unknown := set(self.concepts) - set(collection.truth):
            raise SalicError(Problem.NOT_IN_COLLECTION(name=min(unknown), known=list(collection.truth)))
        return list(self.concepts or collection.truth)


@dataclass(frozen=True)
class Trial:
    collection: Collection
    concept: str
    protocol: Protocol
    per_side: int
    tag_led: bool = False
    tuning: Tuning = DEFAULT

    @property
    def truth(self) -> np.ndarray:
        return self.collection.truth[self.concept]

    @cached_property
    def labelled_set(self) -> np.ndarray:
        """As in the paper, the seed comes from the oracle's training set, and the candidates from elsewhere."""
        size = self.collection.pool.size
        if not self.protocol.large_oracle:
            return np.arange(size)
        return np.random.default_rng(self.protocol.seed).permutation(size)[
            : min(int(LARGE_SET_SHARE * size), LARGE_SET_LIMIT)
        ]

    @cached_property
    def seed(self) -> Labels:
        random = np.random.default_rng(
            [self.protocol.seed, self.per_side, self.tag_led, zlib.crc32(self.concept.encode())]
        )
        sides = [self.labelled_set[self.truth[self.labelled_set] == side] for side in (True, False)]
        if not all(map(len, sides)):
            raise SalicError(Problem.ONE_SIDED_CONCEPT(name=self.concept))
        named = sides[0][self.collection.pool.strongest(self.collection.topics[self.concept].named)[sides[0]] > 0]
        if self.tag_led and len(named) >= self.per_side:
            sides[0] = named
        rows = np.concatenate([random.permutation(side)[: self.per_side] for side in sides])
        return Labels.of(rows, self.truth[rows])

    @cached_property
    def setting(self) -> Setting:
        protocol, pool, topic = self.protocol, self.collection.pool, self.collection.topics[self.concept]
        training = Labels.of(self.labelled_set, self.truth[self.labelled_set]) if protocol.large_oracle else self.seed
        truth = self.truth.astype(float)
        return Setting(
            pool, topic, training, truth, training.rows, protocol.vocabulary, protocol.components, protocol.seed
        )

    @cached_property
    def learner(self) -> Learner:
        return Learner(self.collection.pool, self.collection.topics[self.concept], self.seed, self.tuning)

    def hands_free(self) -> Learner:
        run = HandsFree(self.learner)
        list(run)
        return run.learner

    def answered(self, learner: Learner, rounds: int) -> Learner:
        """The learner after a person has answered these rounds truthfully."""
        for _ in range(rounds):
            rows = learner.suggest(ANSWERS_A_ROUND).rows
            learner = learner.plus(self.answers(rows, learner.labels.rounds.max() + 1))
        return learner

    def looped(self, learner: Learner, pages: int) -> Learner:
        """The same for the app's own loop, which may begin with no label at all."""
        for _ in range(pages):
            proposals, labels = Proposals(LearnerScorer(learner)), learner.labels
            if next_round.stage(proposals) == next_round.Stage.DONE:
                break
            rows = next_round.next_round(
                proposals, proposals.oracle().log_odds, ANSWERS_A_ROUND, self.protocol.seed
            ).cards.rows
            number = labels.rounds.max(initial=-1) + 1
            learner = learner.plus(Labels.of(rows, self.truth[rows], rounds=number, proposed=True))
        return learner

    def answers(self, rows: np.ndarray, number: int) -> Labels:
        return Labels.of(rows, self.truth[rows], rounds=number)

    def curve(self, strategy: Strategy, batch: int, rounds: int) -> np.ndarray:
        """Test AP at the start and after each round. It stays level once the strategy finds nothing to add."""
        steps = simulate(strategy, self.setting, self.seed, rounds, batch)
        values = [self.collection.test_ap(self.concept, classifier) for _, classifier in steps]
        return np.array(values + values[-1:] * (rounds + 1 - len(values)))
