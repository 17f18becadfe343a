"""Any two oracles side by side, on the photos that both have judged: for one concept, or pooled over several."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from salic_desktop.errors import SalicError
from salic_desktop.facts import Doing, Problem
from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.measure.agreement import with_intervals
from salic_desktop.learning.measure.checks import Interval
from salic_desktop.library.handle import Library
from salic_desktop.library.parallel import each_in_parallel
from salic_desktop.store.concepts import Concept
from salic_desktop.task import Task
from salic_desktop.workflows.measure import checking, comparing, forecasting, oracles
from salic_desktop.workflows.teach.annotators import MACHINES

FEWEST_JUDGED, WIDEST_KAPPA = 30, 0.6
MOST_TAUGHT = 500  # labels, where two machines have judged the whole library
Pair = tuple[str, str]  # of oracles


class Judged(NamedTuple):
    concept: Concept
    photo: int
    first: bool
    second: bool


@dataclass
class Worth:
    """What one oracle's labels cost and taught."""

    seconds: list[float] = field(default_factory=list)  # of each answer that was timed
    labels: int = 0  # beyond the seed, in concepts whose gain can be measured
    gains: list[Interval] = field(default_factory=list)  # one for each such concept

    @property
    def seconds_a_label(self) -> float | None:
        return statistics.fmean(self.seconds) if self.seconds else None

    @property
    def gain_a_label(self) -> Interval | None:
        """The concepts' errors are independent."""
        if not self.labels:
            return None
        total = sum(gain.value for gain in self.gains)
        reach = sum(((gain.high - gain.low) / 2) ** 2 for gain in self.gains) ** 0.5
        return Interval(total / self.labels, (total - reach) / self.labels, (total + reach) / self.labels)

    @property
    def gain_a_minute(self) -> Interval | None:
        gain, seconds = self.gain_a_label, self.seconds_a_label
        return Interval(*(60 * value / seconds for value in gain)) if gain and seconds else None


@dataclass
class Comparison:
    oracles: Pair
    concept: Concept | None  # None where it is pooled
    judged: list[Judged] = field(default_factory=list)
    worth: tuple[Worth, Worth] = field(default_factory=lambda: (Worth(), Worth()))

    @property
    def differing(self) -> list[Judged]:
        return [one for one in self.judged if one.first != one.second]

    @property
    def agreed(self) -> int:
        return len(self.judged) - len(self.differing)

    @property
    def intervals(self) -> tuple[Interval | None, Interval | None]:
        """Of the agreement, and of kappa."""
        first, second = np.array([one[2:] for one in self.judged], bool).reshape(-1, 2).T
        return with_intervals(first, second)

    @property
    def is_too_little(self) -> bool:
        kappa = self.intervals[1]
        return len(self.judged) < FEWEST_JUDGED or kappa is None or kappa.high - kappa.low > WIDEST_KAPPA

    def record(self) -> dict[str, Any]:
        record: dict[str, Any] = {
            "concept": self.concept and self.concept.name,
            "a": self.oracles[0],
            "b": self.oracles[1],
        }
        record |= {"judged": len(self.judged), "agreed": self.agreed}
        for name, interval in zip(("agreement", "kappa"), self.intervals, strict=True):
            record |= dict(zip((name, f"{name}_low", f"{name}_high"), interval or [None] * 3, strict=True))
        for side, worth in zip("ab", self.worth, strict=True):
            gains = {"label": worth.gain_a_label, "minute": worth.gain_a_minute}
            record[f"seconds_{side}"] = worth.seconds_a_label
            record |= {f"gain_per_{unit}_{side}": gain and gain.value for unit, gain in gains.items()}
        return record | {"too_little": self.is_too_little}


def compare(
    library: Library, concepts: Sequence[Concept], between: Pair, task: Task, blind_only: bool = False
) -> list[Comparison]:
    """One for each concept that has such photos. Of several concepts, the pooled one comes last."""
    return compare_pairs(library, concepts, [between], task, blind_only)[0]


def compare_pairs(
    library: Library, concepts: Sequence[Concept], pairs: Sequence[Pair], task: Task, blind_only: bool = False
) -> list[list[Comparison]]:
    """The same for several pairs, which share each concept's training."""
    pairs = [(oracles.named(library, first), oracles.named(library, second)) for first, second in pairs]
    if any(first == second for first, second in pairs):
        raise SalicError(Problem.SAME_ORACLE_TWICE())

    def of_concept(concept: Concept) -> list[Comparison]:
        return [_of_concept(library, concept, pair, task, blind_only) for pair in pairs]

    by_concept = each_in_parallel(library, task, Doing.COMPARING(), of_concept, concepts)
    return [_with_pooled(pair, [each[place] for each in by_concept]) for place, pair in enumerate(pairs)]


def _with_pooled(pair: Pair, each: list[Comparison]) -> list[Comparison]:
    if len(each) == 1:
        return each
    pooled = Comparison(pair, None, [judged for one in each for judged in one.judged])
    for one in each:
        for total, part in zip(pooled.worth, one.worth, strict=True):
            total.seconds += part.seconds
            total.labels += part.labels
            total.gains += part.gains
    return [*(one for one in each if one.judged), pooled]


def _of_concept(library: Library, concept: Concept, pair: Pair, task: Task, blind_only: bool) -> Comparison:
    comparison, said = Comparison(pair, concept), dict[str, oracles.Verdicts]()
    for oracle in sorted(pair, key=MACHINES.__contains__):  # nothing is trained for a concept that a person has not met
        said[oracle] = oracles.verdicts(library, concept, oracle, task, blind_only)
        if not said[oracle]:
            return comparison
    photos = sorted(said[pair[0]].keys() & said[pair[1]].keys())
    comparison.judged = [Judged(concept, photo, said[pair[0]][photo], said[pair[1]][photo]) for photo in photos]
    for oracle, worth in zip(pair, comparison.worth, strict=True):
        answers = {} if oracle in MACHINES else oracles.answers_of(library, concept, oracle)
        worth.seconds = [seconds for photo in photos if photo in answers and (seconds := answers[photo].seconds)]
    _measure_gain(library, comparison, concept, task)
    return comparison


def _measure_gain(library: Library, comparison: Comparison, concept: Concept, task: Task) -> None:
    """Each teaches the same seed with its own labels for the same photos. The learner is blind to the tags."""
    if not (sample := checking.checked_sample(library, concept, task)):
        return
    loaded, seed_labels = library.loaded(task), forecasting.seed_labels(library, concept)
    barred = {*(label.photo for label in seed_labels), *library.concepts.check_photos(concept.id)}
    later = [one for one in comparison.judged if one.photo not in barred]
    later = later[:: 1 + len(later) // MOST_TAUGHT]
    photos = [one.photo for one in later]
    seed, rows = loaded.labels(label._replace(round=0) for label in seed_labels), loaded.rows(photos)
    for side, worth in enumerate(comparison.worth if len(rows) else ()):
        values = np.array([one[2 + side] for one in later], bool)[loaded.has(photos)]
        labels = seed + Labels.of(rows, values, rounds=1)
        worth.labels, worth.gains = len(rows), [sample.gain(comparing.blind_to_tags(loaded.pool, labels, seed))]
