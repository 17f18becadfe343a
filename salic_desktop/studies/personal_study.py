"""The default learner under the conditions of personal libraries."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.learner import HandsFree, Learner
from salic_desktop.learning.model.picture_model import labels_only
from salic_desktop.learning.paper.svm import train_svm
from salic_desktop.learning.pool import Pool
from salic_desktop.studies.collection import Collection
from salic_desktop.studies.result import Record, Result
from salic_desktop.studies.trials import Protocol, Trial
from salic_desktop.task import Task
from salic_desktop.workflows.teach.rounds import SEED_PAGE

FEW_TAGGED, HARM, ROUNDS = 0.03, 0.01, 5


def _retagged(pool: Pool, tags: sparse.csr_array) -> Pool:
    tags.eliminate_zeros()
    return Pool(pool.features.copy(), tags, pool.words)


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
        yield "a nonsense name", trial, replace(usual, topic=replace(topic, relevance=topic.named.astype(float)))
        for name, other in pools.items():
            yield name, trial, replace(usual, pool=other)
        wrong = random.choice([name for name in names if name != concept] or names)
        yield "another concept's tags", trial, replace(usual, topic=collection.topics[wrong])


def personal(collection: Collection, protocol: Protocol, task: Task) -> Result:
    records: list[Record] = []
    for name, trial, learner in task.each("Running trials", list(_conditions(collection, protocol))):
        list(run := HandsFree(learner))
        answered = trial.answered(learner, ROUNDS)
        classifiers = {
            "seed_only": labels_only(learner.pool, learner.labels),
            "hands_free": run.learner.fit.classifier,
            "assisted": answered.fit.classifier,
            "svm_on_same_answers": train_svm(learner.pool.features[answered.labels.rows], answered.labels.values, 1),
        }
        scores = {column: 100 * collection.test_ap(trial.concept, one) for column, one in classifiers.items()}
        harmed = scores["hands_free"] < scores["seed_only"] - 100 * HARM
        records.append({"series": name, "concept": trial.concept, **scores, "harmed": harmed})
    summary = []
    for name in dict.fromkeys(record["series"] for record in records):
        group = [record for record in records if record["series"] == name]
        means = {column: float(np.mean([record[column] for record in group])) for column in classifiers}
        summary.append({"series": name, **means, "harmed": sum(record["harmed"] for record in group)})
    return Result("Hands-free AP against the seed's", "seed_only", "hands_free", records, summary, lines=False)
