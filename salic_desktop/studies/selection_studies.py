"""The SALIC paper's experiments."""

import itertools
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from salic_desktop.facts import Doing
from salic_desktop.learning.strategies import STRATEGIES, PaperStrategy, Strategy, simulate
from salic_desktop.studies.collection import Collection
from salic_desktop.studies.result import Record, Result
from salic_desktop.studies.trials import Protocol, Trial
from salic_desktop.task import Task

SIDES = ["positives only", "positives only, aggregated", "negatives only", "negatives only, aggregated"]
SIZES = 20, 50, 100, 200, 400


def _trials(collection: Collection, protocol: Protocol, per_side: int | None = None) -> list[Trial]:
    return [
        Trial(collection, name, protocol, per_side or protocol.seed_per_side) for name in protocol.chosen(collection)
    ]


def _mean_curve(
    trials: list[Trial], name: str, strategy: Strategy, batch: int, rounds: int, task: Task
) -> list[Record]:
    curve = np.mean(
        [trial.curve(strategy, batch, rounds) for trial in task.each(Doing.TRYING_STRATEGY(name=name), trials)], axis=0
    )
    return [
        {"series": name, "round": number, "photos_asked_for": number * batch, "mAP": round(100 * float(value), 2)}
        for number, value in enumerate(curve)
    ]


def _result(title: str, curves: list[list[Record]]) -> Result:
    summary = [
        {
            "series": curve[0]["series"],
            "start": curve[0]["mAP"],
            "best": max(p["mAP"] for p in curve),
            "end": curve[-1]["mAP"],
        }
        for curve in curves
    ]
    return Result(title, "photos_asked_for", "mAP", [point for curve in curves for point in curve], summary)


def compare(
    title: str, strategies: Mapping[str, Strategy], collection: Collection, protocol: Protocol, task: Task
) -> Result:
    trials = _trials(collection, protocol)
    return _result(
        title, [_mean_curve(trials, *item, protocol.batch, protocol.rounds, task) for item in strategies.items()]
    )


def named(*names: str) -> dict[str, Strategy]:
    return {name: STRATEGIES[name] for name in names}


def error_free_sides() -> dict[str, Strategy]:
    """The paper's Section VI takes the oracle's errors out of the question."""
    both = STRATEGIES["error-free oracle"]
    assert isinstance(both, PaperStrategy)
    one_sided = {name: strategy for name, strategy in named(*SIDES).items() if isinstance(strategy, PaperStrategy)}
    return {"both": both} | {name: replace(one, merit=both.merit, needs_truth=True) for name, one in one_sided.items()}


def distance(collection: Collection, protocol: Protocol, task: Task) -> Result:
    records, summary = [], []
    for name in "both", "negatives only, aggregated":
        distances = np.full((len(trials := _trials(collection, protocol)), protocol.rounds), np.nan)
        for row, trial in enumerate(task.each(Doing.TRYING_STRATEGY(name=name), trials)):
            steps = list(simulate(error_free_sides()[name], trial.setting, trial.seed, protocol.rounds, protocol.batch))
            for number, ((_, before), (labels, _)) in enumerate(itertools.pairwise(steps)):
                added = collection.pool.features[labels.rows[labels.rounds == number + 1]]
                distances[row, number] = np.abs(before(added)).mean()
        means = np.ma.masked_invalid(distances).mean(axis=0).compressed().tolist()
        records += [
            {"series": name, "round": number, "distance": round(mean, 3)} for number, mean in enumerate(means, 1)
        ]
        beyond = int((np.nan_to_num(distances) > 1).any(axis=1).sum())
        summary.append({"series": name, "first": means[0], "last": means[-1], "concepts_beyond_margin": beyond})
    return Result("Distance of the chosen photos from the hyperplane", "round", "distance", records, summary)


def sizes(collection: Collection, protocol: Protocol, task: Task) -> Result:
    strategy, curves = STRATEGIES["paper SALIC"], []
    for size in SIZES:
        rounds = max(1, min(protocol.rounds, protocol.rounds * 100 // size))
        curves.append(
            _mean_curve(_trials(collection, protocol, size // 2), f"{size} photos", strategy, size, rounds, task)
        )
    return _result("The size of the seed and of each batch", curves)


def samples_needed(collection: Collection, protocol: Protocol, task: Task) -> Result:
    """For each new best that SALIC reaches, how many photos text-only selection needs to match it."""
    trials = _trials(collection, protocol)
    salic = _mean_curve(trials, "paper SALIC", STRATEGIES["paper SALIC"], protocol.batch, protocol.rounds, task)
    text = _mean_curve(trials, "text only", STRATEGIES["text only"], protocol.batch, 3 * protocol.rounds, task)
    result, best = _result("Photos needed for the same mAP", [salic, text]), salic[0]["mAP"]
    for point in salic:
        if point["mAP"] > best:
            best = point["mAP"]
            needed = next((other["photos_asked_for"] for other in text if other["mAP"] >= best), None)
            ratio = needed and needed / point["photos_asked_for"]
            result.summary.append({"series": "text only ÷ SALIC", "boost": best - salic[0]["mAP"], "ratio": ratio})
    return result
