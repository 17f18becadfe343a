"""An exported classifier: its file format, and applying it to a library."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from salic_desktop.atomic import write_atomically
from salic_desktop.errors import SalicError
from salic_desktop.facts import Problem
from salic_desktop.learning.model.linear import Classifier, RegionTerm
from salic_desktop.learning.regions import as_packed
from salic_desktop.library.handle import Library
from salic_desktop.region_format import WIDTH
from salic_desktop.workflows.browse import listing

FORMAT, VERSION = "salic-model", 1
MAX_BYTES = 50_000_000


@dataclass(frozen=True)
class WithRegions:
    """The fuller classifier, for an encoder that has regions."""

    bias: float
    weights: list[float]
    focus: list[float]
    region_weights: list[float]


@dataclass(frozen=True)
class Model:
    concept: str
    encoder: str
    threshold: float
    bias: float
    weights: list[float]
    with_regions: WithRegions | None = None

    @classmethod
    def of(cls, concept: str, encoder: str, threshold: float, whole: Classifier, closer: Classifier) -> "Model":
        fuller = None
        if term := closer.regions:
            fuller = WithRegions(closer.bias, closer.weights.tolist(), term.focus.tolist(), term.weights.tolist())
        return cls(concept, encoder, threshold, whole.bias, whole.weights.tolist(), fuller)

    @property
    def classifier(self) -> Classifier:
        if fuller := self.with_regions:
            term = RegionTerm(np.array(fuller.focus), np.array(fuller.region_weights))
            return Classifier(np.array(fuller.weights), fuller.bias, term)
        return Classifier(np.array(self.weights), self.bias)

    def save(self, path: Path) -> None:
        write_atomically(path, json.dumps({"format": FORMAT, "version": VERSION, **asdict(self)}).encode())

    @classmethod
    def load(cls, path: Path) -> "Model":
        not_a_model = SalicError(Problem.NOT_A_MODEL(name=path.name))
        if path.stat().st_size > MAX_BYTES:
            raise not_a_model
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] != FORMAT:
                raise not_a_model
            if stored["version"] > VERSION:
                raise SalicError(Problem.MODEL_TOO_NEW(name=path.name))
            weights, (bias, threshold) = _numbers(stored["weights"]), _numbers([stored["bias"], stored["threshold"]])
            fuller = None
            if part := stored.get("with_regions"):
                vectors = [_numbers(part[key]) for key in ("weights", "focus", "region_weights")]
                if any(len(vector) != WIDTH for vector in (weights, *vectors)):
                    raise not_a_model
                fuller = WithRegions(_numbers([part["bias"]])[0], *vectors)
            return cls(str(stored["concept"]), str(stored["encoder"]), threshold, bias, weights, fuller)
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise not_a_model from error


def _numbers(values: list[Any]) -> list[float]:
    if not np.isfinite(numbers := [float(value) for value in values]).all():
        raise ValueError
    return numbers


def apply(library: Library, model: Model) -> Iterator[listing.Record]:
    """Each file's score: the probability that it shows the concept."""
    if model.encoder != library.encoder:
        raise SalicError(Problem.MODEL_OF_OTHER_ENCODER(encoder=model.encoder, library=library.encoder))
    classifier, weights, scores = model.classifier, model.weights, dict[int, listing.Record]()
    for photos, vectors in library.pictures.vector_batches():
        if vectors.shape[1] != len(weights):
            raise SalicError(
                Problem.MODEL_OF_OTHER_WIDTH(count=len(weights), encoder=model.encoder, width=vectors.shape[1])
            )
        regions = as_packed(library.pictures.regions(photos)) if classifier.regions else None
        probabilities = np.exp(-np.logaddexp(0, -classifier(vectors.astype(float), regions)))
        scores |= {photo: {"score": score} for photo, score in zip(photos, probabilities.tolist(), strict=True)}
    return listing.per_file(library, scores)
