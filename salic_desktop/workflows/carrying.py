"""Carrying a concept here from another library, or from an exported model, to be taught further."""

from pathlib import Path

from salic_desktop.errors import NothingToLearnFrom, SalicError
from salic_desktop.facts import Problem, Undoable
from salic_desktop.library.handle import Library
from salic_desktop.library.kinds import require_thing
from salic_desktop.library.learners import learner_for
from salic_desktop.store import opening
from salic_desktop.store.concepts import Concept
from salic_desktop.task import Task
from salic_desktop.workflows.publish.model_file import Model
from salic_desktop.workflows.teach import concepts


def on_offer(source: Path) -> list[str]:
    if not opening.is_library(source):
        return [Model.load(source).concept]
    with Library(source, writable=False) as other:
        return [concept.name for concept in other.concepts.all()]


def carry(library: Library, source: Path, name: str, task: Task) -> Concept:
    """Its classifier is a hint here, which answers weigh. A promise needs answers on these photos."""
    theirs, encoder, weights = _read(library, source, name, task)
    if encoder != library.encoder or len(weights) != library.pictures.width():
        raise SalicError(Problem.CARRIED_FROM_OTHER_ENCODER(name=name, encoder=encoder, library=library.encoder))
    ours = concepts.find(library, name)
    with library.history.step(Undoable.CARRY(name=name, source=source.name)) as step:
        if ours is None:
            new = library.concepts.reserve(concepts.free_name(library, name))
            ours = theirs._replace(id=new.id, uid=new.uid, name=new.name, adopted=False, threshold=None, boxes={})
        step.put(ours := ours._replace(carried={encoder: [float(f"{weight:.5g}") for weight in weights]}))
    return ours


def _read(library: Library, source: Path, name: str, task: Task) -> tuple[Concept, str, list[float]]:
    if source.resolve() == library.path:
        raise SalicError(Problem.CARRIED_FROM_ITSELF())
    if not opening.is_library(source):
        model = Model.load(source)
        return Concept(0, name), model.encoder, model.weights
    with Library(source, writable=False) as other:
        concept = concepts.named(other, name)
        require_thing(other, concept, task)
        try:
            learner = learner_for(other, concept, task)
            return concept, other.encoder, learner.pool.portable(learner.fit.without_regions).weights.tolist()
        except NothingToLearnFrom as error:
            raise SalicError(Problem.NOTHING_TO_CARRY(name=name, source=source.name)) from error
