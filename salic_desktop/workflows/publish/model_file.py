"""An exported classifier: its file format, and applying it to a library."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from salic_desktop.atomic import write_atomically
from salic_desktop.errors import SalicError
from salic_desktop.library.handle import Library
from salic_desktop.workflows.browse import listing

FORMAT, VERSION = "salic-model", 1
MAX_BYTES = 50_000_000


@dataclass(frozen=True)
class Model:
    concept: str
    encoder: str
    threshold: float
    bias: float
    weights: list[float]

    def save(self, path: Path) -> None:
        write_atomically(path, json.dumps({"format": FORMAT, "version": VERSION, **asdict(self)}).encode())

    @classmethod
    def load(cls, path: Path) -> "Model":
        not_a_model = SalicError(f"{path.name} is not a SALIC model, or is damaged.")
        if path.stat().st_size > MAX_BYTES:
            raise not_a_model
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] != FORMAT:
                raise not_a_model
            if stored["version"] > VERSION:
                raise SalicError(f"{path.name} was made by a newer SALIC Desktop. Update the app.")
            weights, bias = [float(weight) for weight in stored["weights"]], float(stored["bias"])
            if not np.isfinite([bias, *weights]).all():
                raise not_a_model
            return cls(str(stored["concept"]), str(stored["encoder"]), float(stored["threshold"]), bias, weights)
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise not_a_model from error


def apply(library: Library, model: Model) -> Iterator[listing.Record]:
    """Each file's score: the probability that it shows the concept."""
    if model.encoder != library.encoder:
        raise SalicError(f"The model was trained on {model.encoder} features, but the library uses {library.encoder}.")
    weights, scores = np.array(model.weights), dict[int, listing.Record]()
    for photos, vectors in library.pictures.vector_batches():
        if vectors.shape[1] != len(weights):
            raise SalicError(f"The model has {len(weights)} weights, but {model.encoder} has {vectors.shape[1]}.")
        probabilities = np.exp(-np.logaddexp(0, -(vectors @ weights + model.bias)))
        scores |= {photo: {"score": score} for photo, score in zip(photos, probabilities.tolist(), strict=True)}
    return listing.per_file(library, scores)
