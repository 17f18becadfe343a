"""The studies by name."""

from collections.abc import Callable, Mapping
from functools import partial

from salic_desktop.errors import SalicError
from salic_desktop.facts import Problem
from salic_desktop.studies import ablation, gain_studies, personal_study, selection_studies
from salic_desktop.studies.collection import Collection
from salic_desktop.studies.result import Result
from salic_desktop.studies.selection_studies import compare, error_free_sides, named
from salic_desktop.studies.trials import Protocol
from salic_desktop.task import Task

Study = Callable[[Collection, Protocol, Task], Result]
SALIC = "paper SALIC"

STUDIES: dict[str, Study] = {
    "sides": partial(compare, "Adding positives, negatives or both", error_free_sides()),
    "distance": selection_studies.distance,
    "selection": partial(compare, "Selection baselines", named(SALIC, "text only", "self-learning", "default")),
    "fusion": partial(compare, "Fusion rules", named(SALIC, "arithmetic mean", "geometric mean", "two-step")),
    "batch": partial(compare, "Iterative against one batch", named(SALIC, "one-shot batch")),
    "sizes": selection_studies.sizes,
    "error-free": partial(
        compare, "Tags against true labels", named(SALIC, "error-free oracle", "uncertainty", "random")
    ),
    "samples": selection_studies.samples_needed,
    "bootstrapping": partial(compare, "Negative bootstrapping", named(SALIC, "negative bootstrapping")),
    "robust": partial(compare, "Robust logistic regression", named(SALIC, "robust logistic regression")),
    "noisy-oracle": gain_studies.noisy_oracle,
    "gain": gain_studies.gain,
    "checks": gain_studies.checks,
    "personal": personal_study.personal,
    "audit": gain_studies.audit,
    "ablation": lambda collection, protocol, task: ablation.ablation({"": collection}, protocol, task),
}
ACROSS_COLLECTIONS: dict[str, Callable[[Mapping[str, Collection], Protocol, Task], Result]] = {
    "gain": gain_studies.gain_across,
    "ablation": ablation.ablation,
}


def study_named(name: str) -> Study:
    if name not in STUDIES:
        raise SalicError(Problem.NO_SUCH_STUDY(name=name, known=list(STUDIES)))
    return STUDIES[name]


def run_study(name: str, collection: Collection, protocol: Protocol | None = None, task: Task | None = None) -> Result:
    return study_named(name)(collection, protocol or Protocol(), task or Task())
