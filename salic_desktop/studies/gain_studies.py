"""The gain-prediction paper's experiments, and how well check photos and the tag audit work."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.stats import spearmanr

from salic_desktop.errors import NothingToLearnFrom, SalicError
from salic_desktop.facts import Doing, Problem
from salic_desktop.learning.evidence import NO_LABELS, Labels
from salic_desktop.learning.learner import HandsFree, Learner
from salic_desktop.learning.measure import forecast
from salic_desktop.learning.measure.audit import doubtful_tags
from salic_desktop.learning.measure.checks import Measurement, Rankings, draw_checks
from salic_desktop.learning.measure.forecast import ANSWER_COUNTS, Runs
from salic_desktop.learning.model.picture_model import labels_only
from salic_desktop.learning.paper.svm import PICTURE_C, cross_validated, train_svm
from salic_desktop.learning.scores import average_precision
from salic_desktop.learning.tagging.learner_scorer import LearnerScorer
from salic_desktop.learning.tagging.proposals import Proposals
from salic_desktop.studies.collection import Collection
from salic_desktop.studies.result import Record, Result
from salic_desktop.studies.trials import ANSWERS_A_ROUND, Protocol, Trial
from salic_desktop.task import Task

SEED_SIZES, REPEATS = (5, 10, 25, 50), 1
FIRST_PAGES = 6  # for each concept
TOP_SHARE = 0.43  # 40 of the paper's 94 concepts
ORACLE_ACCURACIES = 1, 0.8, 0.67, 0.5, 0


def _trials(collection: Collection, protocol: Protocol, sizes: tuple[int, ...], repeats: int) -> list[Trial]:
    return [
        Trial(
            collection,
            concept,
            replace(protocol, large_oracle=False, seed=repeats * protocol.seed + repeat),
            size,
            tag_led,
        )
        for concept in protocol.chosen(collection)
        for size in sizes
        for tag_led in (False, True)
        for repeat in range(repeats)
    ]


def runs_table(collection: Collection, protocol: Protocol, task: Task, with_answers: bool) -> list[Record]:
    """Real runs from hand-picked seeds and from first pages: each seed's features, and the gain on the test set."""
    records: list[Record] = []
    for trial in task.each(Doing.RUNNING_TRIALS(), _trials(collection, protocol, SEED_SIZES, REPEATS)):
        about = {"per_side": trial.per_side, "seeding": "tags" if trial.tag_led else "random"}
        records.append({"concept": trial.concept, **about, **_run(trial, trial.learner, with_answers)})
    for concept in task.each(Doing.RUNNING_LOOP(), protocol.chosen(collection) * FIRST_PAGES):
        trial = Trial(collection, concept, replace(protocol, large_oracle=False, seed=protocol.seed + len(records)), 0)
        with contextlib.suppress(NothingToLearnFrom):
            first = trial.looped(Learner(collection.pool, collection.topics[concept], NO_LABELS), 1)
            if first.labels.has_both_sides:
                records.append(
                    {"concept": concept, "per_side": 0, "seeding": "page", **_run(trial, first, with_answers)}
                )
    return records


def _run(trial: Trial, seeded: Learner, with_answers: bool) -> Record:
    collection, run = trial.collection, HandsFree(seeded)
    list(run)
    start, ends = collection.test_ap(trial.concept, labels_only(collection.pool, seeded.labels)), {0: run.learner}
    learner = seeded
    for earlier, answers in zip(ANSWER_COUNTS, ANSWER_COUNTS[1:] if with_answers else (), strict=False):
        ends[answers] = learner = trial.looped(learner, (answers - earlier) // ANSWERS_A_ROUND)
    values = forecast.seed_features(seeded)
    values |= {f"gain_{n}": collection.test_ap(trial.concept, end.fit.classifier) - start for n, end in ends.items()}
    return {name: round(value, 4) for name, value in values.items()}


def judge(runs: Runs, predicted: np.ndarray, chosen: np.ndarray) -> Record:
    """Errors are in points of AP. The constant is the mean gain of the other concepts' chosen runs."""
    actual, concepts, predicted = runs.gains[chosen], runs.concepts[chosen], predicted[chosen]
    constant = np.array([actual[concepts != concept].mean() for concept in concepts])
    top, gained = np.argsort(-predicted)[: round(TOP_SHARE * len(actual))], np.maximum(actual, 0)
    return {
        "runs": len(actual),
        "spearman": round(float(spearmanr(predicted, actual).statistic), 3),
        "top_share": round(float(gained[top].sum() / gained.sum()), 3),
        "best_possible_share": round(float(np.sort(gained)[::-1][: len(top)].sum() / gained.sum()), 3),
        "error": round(100 * float(np.abs(predicted - actual).mean()), 2),
        "constant_error": round(100 * float(np.abs(constant - actual).mean()), 2),
    }


def gain(collection: Collection, protocol: Protocol, task: Task) -> Result:
    if len(protocol.chosen(collection)) < 3:
        raise SalicError(Problem.TOO_FEW_CONCEPTS())
    table = runs_table(collection, protocol, task, with_answers=False)
    runs, records, summary = Runs.of(table, 0), [], []
    groups = {"10 + 10": np.array([row["per_side"] == 10 for row in table]), "all": np.ones(len(table), bool)}
    for model in "paper", "default":
        predicted = forecast.left_out(runs, runs.concepts, as_paper=model == "paper")
        summary += [{"model": model, "seeds": name, **judge(runs, predicted, group)} for name, group in groups.items()]
        for order, curve in forecast.cumulative_gain(predicted, runs.gains).items():
            if order == "predicted" or model == "default":
                series = f"{model} model" if order == "predicted" else f"{order} order"
                records += [
                    {"series": series, "runs_enhanced": k, "total_gain": 100 * total}
                    for k, total in enumerate(curve.tolist())
                ]
    return Result("Cumulative gain by predicted rank", "runs_enhanced", "total_gain", records, summary)


def runs_across(
    collections: Mapping[str, Collection], protocol: Protocol, task: Task, with_answers: bool
) -> list[Record]:
    return [
        {"collection": name, **record}
        for name, collection in collections.items()
        for record in runs_table(collection, protocol, task, with_answers)
    ]


def gain_across(collections: Mapping[str, Collection], protocol: Protocol, task: Task) -> Result:
    """Each collection's hands-free gains, as predicted from the other collections."""
    runs = Runs.of(runs_across(collections, protocol, task, with_answers=False), 0)
    records: list[Record] = []
    summary: list[Record] = []
    for name in collections:
        own = runs[runs.collections == name]
        values, lows, highs = forecast.intervals(runs[runs.collections != name], own.features).T
        pairs = zip(values.tolist(), own.gains.tolist(), strict=True)
        records += [{"series": name, "predicted": 100 * value, "actual": 100 * actual} for value, actual in pairs]
        summary.append(
            {
                "series": name,
                "spearman": float(spearmanr(values, own.gains).statistic),
                "coverage": float(np.mean((lows <= own.gains) & (own.gains <= highs))),
                "error": 100 * float(np.abs(values - own.gains).mean()),
            }
        )
    means = {key: float(np.mean([row[key] for row in summary])) for key in ("spearman", "coverage", "error")}
    summary.append({"series": "mean", **means})
    return Result("Gain in a collection that was left out", "predicted", "actual", records, summary, lines=False)


def noisy_oracle(collection: Collection, protocol: Protocol, task: Task) -> Result:
    """Add positives of which a known share are true, and see who suffers: immature or mature classifiers."""
    features, records = collection.pool.features, []
    for concept in task.each(Doing.RUNNING_TRIALS(), protocol.chosen(collection)):
        trial = Trial(collection, concept, protocol, protocol.seed_per_side)
        start = trial.setting.oracle_training
        maturity = average_precision(start.values, cross_validated(features[start.rows], start.values, PICTURE_C))
        before = collection.test_ap(concept, train_svm(features[start.rows], start.values))
        rest = np.random.default_rng(protocol.seed).permutation(np.setdiff1d(np.arange(len(features)), start.rows))
        true, false = rest[trial.truth[rest]], rest[~trial.truth[rest]]
        count = min(len(true), len(false), 5 * protocol.batch)
        for accuracy in ORACLE_ACCURACIES:
            right = round(accuracy * count)
            labels = start + Labels.of(np.append(true[:right], false[: count - right]), np.ones(count))
            after = collection.test_ap(concept, train_svm(features[labels.rows], labels.values))
            records.append(
                {
                    "series": f"{accuracy:.0%} right",
                    "concept": concept,
                    "maturity": maturity,
                    "gain": 100 * (after - before),
                }
            )
    middle, summary = np.median([record["maturity"] for record in records]), []
    for series in dict.fromkeys(record["series"] for record in records):
        maturities, gains = np.array([(r["maturity"], r["gain"]) for r in records if r["series"] == series]).T
        halves = {"less_mature": gains[maturities <= middle], "more_mature": gains[maturities > middle]}
        summary.append({"series": series} | {name: float(half.mean()) for name, half in halves.items() if len(half)})
    return Result("Gain by maturity and oracle accuracy", "maturity", "gain", records, summary, lines=False)


def checks(collection: Collection, protocol: Protocol, task: Task) -> Result:
    """The gain that check photos estimate, against the gain over every unlabelled photo of the pool."""
    records: list[Record] = []
    for number, trial in enumerate(task.each(Doing.RUNNING_TRIALS(), _trials(collection, protocol, (5, 10, 25), 1))):
        end = trial.answered(trial.learner, 3) if number % 3 == 2 else trial.hands_free()
        rows = np.setdiff1d(np.arange(collection.pool.size), end.labels.rows)
        before, truth = labels_only(collection.pool, trial.seed)(collection.pool.features), trial.truth[rows]
        rankings = Rankings(before[rows], end.fit.picture_scores[rows], end.fit.prevalence)
        actual = average_precision(truth, rankings.now) - average_precision(truth, rankings.seed)
        for count in 60, 150:
            for repeat in range(5):
                drawn, chances = draw_checks(rankings, rows[:0], count, 1000 * protocol.seed + 5 * number + repeat)
                found = Measurement(rankings, drawn, truth[drawn], chances).gain(rankings.now)
                covered = found.low <= actual <= found.high
                records.append(
                    {
                        "series": f"{count} checks",
                        "true_gain": 100 * actual,
                        "estimate": 100 * found.value,
                        "covered": covered,
                    }
                )
    summary = []
    for series in "60 checks", "150 checks":
        errors, hits = np.array(
            [(r["estimate"] - r["true_gain"], r["covered"]) for r in records if r["series"] == series]
        ).T
        summary.append(
            {"series": series, "error": np.abs(errors).mean(), "bias": errors.mean(), "coverage": hits.mean()}
        )
    return Result("Estimated against true gain", "true_gain", "estimate", records, summary, lines=False)


def audit(collection: Collection, protocol: Protocol, task: Task) -> Result:
    """The precision of the first 50 photos of each audit list, after 10 + 10 labels and a hands-free run."""
    records: list[Record] = []
    for concept in task.each(Doing.RUNNING_TRIALS(), protocol.chosen(collection)):
        trial = Trial(collection, concept, replace(protocol, large_oracle=False), 10)
        lists = zip(
            ("missing", "tagged wrongly"),
            doubtful_tags(Proposals(LearnerScorer(trial.hands_free())), 50),
            (True, False),
            strict=True,
        )
        for series, rows, expected in lists:
            if len(rows):
                precision = float((trial.truth[rows] == expected).mean())
                records.append({"series": series, "concept": concept, "listed": len(rows), "precision": precision})
    summary = []
    for series in dict.fromkeys(record["series"] for record in records):
        listed, precisions = np.array([(r["listed"], r["precision"]) for r in records if r["series"] == series]).T
        summary.append(
            {"series": series, "listed": int(listed.sum()), "precision": np.average(precisions, weights=listed)}
        )
    return Result("Precision of the tag audit", "listed", "precision", records, summary, lines=False)
