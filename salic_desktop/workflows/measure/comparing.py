"""The tags beside the person. Nothing here changes a concept."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from salic_desktop.errors import SalicError
from salic_desktop.facts import Doing, Problem
from salic_desktop.learning.evidence import Labels, Source
from salic_desktop.learning.learner import HandsFree, Learner
from salic_desktop.learning.measure.agreement import Bin, cohens_kappa, reliability_diagram
from salic_desktop.learning.measure.checks import Interval
from salic_desktop.learning.model.picture_model import labels_only
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.strategies import STRATEGIES, Setting, simulate
from salic_desktop.learning.tuning import DEFAULT
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import learner_for
from salic_desktop.store.concepts import BULK, PERSON, Concept
from salic_desktop.task import Task
from salic_desktop.workflows.measure import checking, forecasting
from salic_desktop.workflows.teach import deciding

TAGS_ONLY, PERSON_ONLY, BOTH = "tags only", "you only (your answers, replayed)", "you and the tags"
SIMULATED_ROUNDS = 5


class Tally(NamedTuple):
    round: int
    positive: bool
    agreed: int
    judged: int
    accepted_in_bulk: int


@dataclass(frozen=True)
class Agreement:
    tallies: list[Tally]
    judged: int
    agreed: int
    blind: int
    accepted_in_bulk: int
    kappa: float | None
    reliability: list[Bin]
    without_side: int = 0  # judged, but their tags said neither yes nor no


class CurvePoint(NamedTuple):
    added: int  # labels beyond the seed
    gain: Interval


def agreement(library: Library, concept: Concept, blind_only: bool = False) -> Agreement:
    """Over the photos that the oracle took a side on. The first page, and photos with no company, are not its doing."""
    labels = library.concepts.labels(concept.id)
    latest = {item.photo: item for item in library.concepts.suggestions(concept.id) if item.round and item.has_scores}
    labels = {photo: labels[photo] for photo in labels.keys() - deciding.still_blind(library, concept)}
    decided = [item for item in latest.values() if item.photo in labels and (item.blind or not blind_only)]
    items = [item._replace(positive=view[0], p_t=view[1]) for item in decided if (view := item.oracles_view)]
    judged = [item for item in items if labels[item.photo].source == PERSON]
    bulk = [item for item in items if labels[item.photo].source == BULK]
    oracle = np.array([item.positive for item in judged])
    person = np.array([labels[item.photo].value for item in judged])
    agreed = [item for item in judged if labels[item.photo].value == item.positive]
    counts = [Counter((item.round, item.positive) for item in group) for group in (agreed, judged, bulk)]
    tallies = [Tally(*key, *(count[key] for count in counts)) for key in sorted(counts[1] | counts[2])]
    return Agreement(
        tallies,
        len(judged),
        len(agreed),
        sum(item.blind for item in judged),
        len(bulk),
        cohens_kappa(oracle, person),
        reliability_diagram(np.array([item.p_t for item in judged]), oracle == person),
        sum(not item.oracles_view and labels[item.photo].source == PERSON for item in decided),
    )


def available_strategies(library: Library, concept: Concept) -> list[str]:
    has_truth = library.concepts.has_truths(concept.id)
    return [name for name, strategy in STRATEGIES.items() if has_truth or not strategy.needs_truth]


def learning_curves(
    library: Library, concept: Concept, task: Task, strategies: Sequence[str] = ()
) -> dict[str, list[CurvePoint]]:
    """Each from the same seed and scored on the same check photos; empty until those are answered."""
    if unknown := set(strategies) - set(STRATEGIES):
        raise SalicError(Problem.NO_SUCH_STRATEGY(name=min(unknown), names="; ".join(STRATEGIES)))
    sample = checking.checked_sample(library, concept, task)
    if sample is None:
        return {}
    loaded, now = library.loaded(task), learner_for(library, concept, task)
    pool, seed = (
        loaded.pool,
        loaded.labels(label._replace(round=0) for label in forecasting.seed_labels(library, concept)),
    )
    checks = loaded.rows(library.concepts.check_photos(concept.id))

    def point(labels: Labels, scores: np.ndarray) -> CurvePoint:
        task.report(Doing.COMPARING())
        return CurvePoint(len(labels) - len(seed), sample.gain(scores))

    run = HandsFree(Learner(pool, now.topic, seed), library.settings.rounds, checks=checks)
    curves = {TAGS_ONLY: [point(seed, run.learner.fit.picture_scores)]}
    curves[TAGS_ONLY] += [point(run.learner.labels, run.learner.fit.picture_scores) for _ in run]

    later = now.labels[~np.isin(now.labels.rows, seed.rows)]
    answers = later[later.sources == Source.PERSON]
    curves[PERSON_ONLY] = [point(seed, labels_only(pool, seed)(pool.features))]
    for labels in _growing(seed, answers):
        curves[PERSON_ONLY].append(point(labels, blind_to_tags(pool, labels, seed)))
    curves[BOTH] = [curves[TAGS_ONLY][0]]
    curves[BOTH] += [
        point(labels, Learner(pool, now.topic, labels).fit.picture_scores) for labels in _growing(seed, later)
    ]

    truth = None
    if truths := library.concepts.truths(concept.id):
        truth = np.full(pool.size, np.nan)
        truth[loaded.rows(truths)] = np.array(list(truths.values()))[loaded.has(truths)]
    setting = Setting(pool, now.topic, seed, truth, checks, seed=library.meta.seed)
    for name in strategies:
        steps = simulate(STRATEGIES[name], setting, seed, SIMULATED_ROUNDS, library.settings.batch_size)
        curves[name] = [point(labels, pool.scores(classifier)) for labels, classifier in steps]
    return curves


def blind_to_tags(pool: Pool, labels: Labels, seed: Labels) -> np.ndarray:
    """Scores from as loose a fit as the default learner allows itself with this many labels."""
    return labels_only(pool, labels, min(DEFAULT.weight_variance, len(labels) / len(seed)))(pool.features)


def _growing(seed: Labels, later: Labels) -> list[Labels]:
    numbers = np.unique(later.rounds)
    return [seed + later[later.rounds <= number] for number in numbers[::-1][:: 1 + len(numbers) // 8][::-1]]
