"""The default learner under the conditions of personal libraries."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from salic_desktop.facts import Doing
from salic_desktop.learning.evidence import Labels, Source, Topic, reliability
from salic_desktop.learning.learner import HandsFree, Learner
from salic_desktop.learning.model.picture_model import labels_only
from salic_desktop.learning.paper.svm import train_svm
from salic_desktop.learning.pool import Pool
from salic_desktop.studies.collection import Collection
from salic_desktop.studies.result import Record, Result
from salic_desktop.studies.trials import ANSWERS_A_ROUND, Protocol, Trial
from salic_desktop.task import Task
from salic_desktop.workflows.teach.paper_rounds import SEED_PAGE

FEW_TAGGED, SMALL_LIBRARY, HARM, ROUNDS = 0.03, 400, 0.01, 5


def _retagged(pool: Pool, tags: sparse.csr_array) -> Pool:
    tags.eliminate_zeros()
    return Pool(pool.features.copy(), tags, pool.words, read_regions=pool.regions.of if pool.regions else None)


def _any_direction(pool: Pool, topic: Topic, random: np.random.Generator) -> np.ndarray | None:
    """An encoder reads something into any name, such as Rex: here, the look of a photo picked at random."""
    return None if topic.description is None else pool.features[random.integers(pool.size)]


def _small(trial: Trial, random: np.random.Generator) -> Trial:
    collection, pool = trial.collection, trial.collection.pool
    rows = np.union1d(trial.seed.rows, random.permutation(pool.size)[: SMALL_LIBRARY - len(trial.seed)])
    read_regions = pool.regions.of(rows).__getitem__ if pool.regions else None
    small = Pool(pool.features[rows], pool.tags[rows], pool.words, read_regions=read_regions)
    truth = {trial.concept: trial.truth[rows]}
    parts = replace(collection, pool=small, test_features=small.project(collection.test_features), truth=truth)
    return replace(trial, collection=parts)


def _accepted_unseen(learner: Learner) -> Learner:
    for number in range(1, ROUNDS + 1):
        batch = learner.suggest(ANSWERS_A_ROUND)
        accepted = Labels.of(batch.rows, batch.positive, reliability(batch.p_t), number, sources=Source.BULK)
        learner = learner.plus(accepted)
    return learner


def _conditions(collection: Collection, protocol: Protocol) -> Iterator[tuple[str, Trial, Learner]]:
    pool, random, names = collection.pool, np.random.default_rng(protocol.seed), list(collection.topics)
    pools = {
        "3% tagged": _retagged(pool, sparse.csr_array(pool.tags * (random.random((pool.size, 1)) < FEW_TAGGED))),
        "no tags": _retagged(pool, pool.tags * 0),
        "shuffled tags": _retagged(pool, pool.tags[random.permutation(pool.size)]),
    }
    for concept in protocol.chosen(collection):
        trial = Trial(collection, concept, replace(protocol, large_oracle=False), 10)
        usual, topic = trial.learner, collection.topics[concept]
        yield "as it is", trial, usual
        page = replace(usual, labels=trial.seed[:0]).propose_seed(SEED_PAGE, protocol.seed).rows
        yield "the app's own seed page", trial, replace(usual, labels=Labels.of(page, trial.truth[page], proposed=True))
        unread = replace(topic, likeness=np.zeros(len(pool.words)), description=_any_direction(pool, topic, random))
        yield "a nonsense name", trial, replace(usual, topic=unread)
        for name, other in pools.items():
            yield name, trial, replace(usual, pool=other)
        wrong = random.choice([name for name in names if name != concept] or names)
        yield "another concept's tags", trial, replace(usual, topic=collection.topics[wrong])
        small = _small(trial, random)
        yield f"{SMALL_LIBRARY} photos", small, small.learner


def personal(collection: Collection, protocol: Protocol, task: Task) -> Result:
    records: list[Record] = []
    for name, trial, learner in task.each(Doing.RUNNING_TRIALS(), list(_conditions(collection, protocol))):
        list(run := HandsFree(learner))
        answered = trial.answered(learner, ROUNDS)
        classifiers = {
            "seed_only": labels_only(learner.pool, learner.labels),
            "hands_free": run.learner.fit.classifier,
            "accepted_unseen": _accepted_unseen(learner).fit.classifier,
            "assisted": answered.fit.classifier,
            "svm_on_same_answers": train_svm(learner.pool.features[answered.labels.rows], answered.labels.values, 1),
        }
        scores = {column: 100 * trial.collection.test_ap(trial.concept, one) for column, one in classifiers.items()}
        harmed = scores["hands_free"] < scores["seed_only"] - 100 * HARM
        share, truth = learner.fit.prevalence, float(trial.truth.mean())
        scores["share_off_by"] = max(share / truth, truth / share)
        records.append({"series": name, "concept": trial.concept, **scores, "harmed": harmed})
    summary = []
    for name in dict.fromkeys(record["series"] for record in records):
        group = [record for record in records if record["series"] == name]
        means = {column: float(np.mean([record[column] for record in group])) for column in scores}
        summary.append({"series": name, **means, "harmed": sum(record["harmed"] for record in group)})
    return Result("Hands-free AP against the seed's", "seed_only", "hands_free", records, summary, lines=False)
