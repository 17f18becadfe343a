"""A concept's proposals, from what the library has stored about it. Its scorer is chosen only here."""

import itertools
from collections.abc import Iterable

import numpy as np
from scipy import sparse

from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.keywords.kinds import Kind
from salic_desktop.learning.model.oracle import Oracle
from salic_desktop.learning.tagging import policy
from salic_desktop.learning.tagging.face_scorer import FaceScorer
from salic_desktop.learning.tagging.learner_scorer import LearnerScorer
from salic_desktop.learning.tagging.occasion_scorer import OccasionScorer
from salic_desktop.learning.tagging.proposals import Proposals
from salic_desktop.learning.tagging.scorers import Scorer
from salic_desktop.learning.tagging.survey_scorer import SurveyScorer
from salic_desktop.library import kinds, people, relatives
from salic_desktop.library.handle import Library
from salic_desktop.library.learners import learner_for
from salic_desktop.library.loaded import Loaded, ProposalsKey
from salic_desktop.library.surveys import survey_for, trust_for
from salic_desktop.store.concepts import Concept, Label
from salic_desktop.task import Task

KEPT = 3  # the window moves between a few concepts, and each holds several arrays of the library's size


def proposals_for(library: Library, concept: Concept, task: Task) -> Proposals:
    """Nothing is trained until it is asked for a score. `concept` may have another promise than the stored one."""
    loaded, results = library.loaded(task), library.results
    depends_on_others = concept.adopted or kinds.kind_of(library, concept, task) == Kind.PERSON
    key = ProposalsKey(concept, results.teaching_mark() if depends_on_others else results.basis(concept.id))
    if (proposals := loaded.proposals.get(key)) is None:
        proposals = _proposals(library, concept, _scorer(library, concept, task), loaded)
        loaded.proposals = dict([*loaded.proposals.items(), (key, proposals)][-KEPT:])
    return proposals


def proposals_with(library: Library, concept: Concept, task: Task, labels: Iterable[Label]) -> Proposals:
    """As they were with those labels alone."""
    return Proposals(scorer_for(library, concept, task, labels), concept.promise or policy.DEFAULT_PROMISE)


def oracle_for(library: Library, concept: Concept, task: Task) -> Oracle:
    loaded = library.loaded(task)
    concepts, photos = np.array(library.concepts.others_yeses(concept.id), int).reshape(-1, 2).T
    places = loaded.rows(photos), concepts[loaded.has(photos)]
    shape = loaded.pool.size, concepts.max(initial=0) + 1
    return proposals_for(library, concept, task).oracle(sparse.csr_array((np.ones(len(places[0])), places), shape))


def scorer_for(library: Library, concept: Concept, task: Task, labels: Iterable[Label] | None = None) -> Scorer:
    """The one that learns from the concept's labels, or from those given, and not from the survey."""
    return _by_kind(library, concept, task, labels) or LearnerScorer(learner_for(library, concept, task, labels))


def _scorer(library: Library, concept: Concept, task: Task) -> Scorer:
    return (
        _by_kind(library, concept, task)
        or _survey_scorer(library, concept, task)
        or LearnerScorer(learner_for(library, concept, task), _ceiling(library, concept, task))
    )


def _by_kind(library: Library, concept: Concept, task: Task, labels: Iterable[Label] | None = None) -> Scorer | None:
    if (kind := kinds.kind_of(library, concept, task)) == Kind.THING:
        return None
    loaded, given = library.loaded(task), relatives.labels(library, concept).values() if labels is None else labels
    if kind == Kind.OCCASION:
        carries = people.carriers(library, concept, task)
        return OccasionScorer(loaded.pool, loaded.labels(given), loaded.occasions, carries)
    others = [one for one in kinds.people_in(library, task) if one.id != concept.id]
    theirs = [face for one in others for face in people.identity_of(library, one, task).confirmed]
    return FaceScorer(loaded.pool, loaded.labels(given), people.identity_of(library, concept, task, labels), theirs)


def _ceiling(library: Library, concept: Concept, task: Task) -> float | None:
    """How often even its likeliest photos have a keyword that neither the pictures nor its meaning predict."""
    if not concept.adopted or concept.tags_for or concept.description or concept.carried or concept.boxes:
        return None
    survey = survey_for(library, task)
    number = survey.numbers.get(concept.word)
    return None if number is None or survey.is_predictable(number) else survey.qualities[number].predicted


def _survey_scorer(library: Library, concept: Concept, task: Task) -> SurveyScorer | None:
    """For an adopted keyword, while the owner's use of it is a good guide."""
    if not concept.adopted or concept.tags_for or concept.tags_against or concept.description or concept.carried:
        return None
    survey = survey_for(library, task)
    if (number := survey.numbers.get(concept.word)) is None or not survey.is_careful_with(number):
        return None
    has_little = len(survey.carriers(number)) <= policy.FEW_OWNED and _has_few_things(library, task)
    if has_little and survey.fitting_meaning(number) is not None:
        return None
    labels = library.loaded(task).labels(relatives.labels(library, concept).values())
    scorer = SurveyScorer(survey, number, labels, trust_for(library, task))
    return None if scorer.is_outgrown else scorer


def _has_few_things(library: Library, task: Task) -> bool:
    """The survey pays off by sharing its looks among many keywords."""
    things = (one for one in library.concepts.each_adopted() if kinds.kind_of(library, one, task) == Kind.THING)
    return len(list(itertools.islice(things, policy.FEW_THINGS + 1))) <= policy.FEW_THINGS


def _proposals(library: Library, concept: Concept, scorer: Scorer, loaded: Loaded) -> Proposals:
    store = library.concepts
    checks, second_looks = store.checks(concept.id), library.answers.second_looks(concept.id)
    answered = {check.photo: check.value for check in checks if check.value is not None}
    values = np.array(list(answered.values()), bool)[loaded.has(answered)]
    # An imported true label is not the person's to reconsider, and nor is an answer that others dispute.
    settled = [*(check.photo for check in checks if not check.answer), *store.disputed(concept.id)]
    return Proposals(
        scorer,
        promise=concept.promise or policy.DEFAULT_PROMISE,
        threshold=concept.threshold,
        checks=Labels.of(loaded.rows(answered), values, rounds=-1),
        barred=loaded.rows([*store.skipped(concept.id), *settled]),
        asked_twice=loaded.rows(second_looks),
        reversed=loaded.rows(photo for photo, differs in second_looks.items() if differs),
        unfinished=store.unfinished_rounds(concept.id),
        imports=_later_imports(library, concept, loaded),
    )


def _later_imports(library: Library, concept: Concept, loaded: Loaded) -> list[range]:
    if not (imports := library.meta.imports):
        return []
    taught = library.answers.first_time(concept.id) or 0
    starts = np.searchsorted(loaded.photos, [first for first, when in imports if when > taught]).tolist()
    return [range(start, end) for start, end in itertools.pairwise([*starts, loaded.pool.size]) if start]
