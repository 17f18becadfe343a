"""The encoders that a library can use. Nothing heavy is imported until one is loaded."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from salic_desktop.encoders.model_files import (
    DINOV2_WEIGHTS,
    MINILM_GRAPH,
    MINILM_TOKENIZER,
    SIGLIP2_TOKENIZER,
    SIGLIP2_WEIGHTS,
    SIGLIP_TOKENIZER,
    SIGLIP_WEIGHTS,
    ModelFile,
    ModelFolder,
)
from salic_desktop.errors import SalicError
from salic_desktop.facts import Problem
from salic_desktop.task import Task

if TYPE_CHECKING:
    from PIL.Image import Image


class Encoded(NamedTuple):
    vector: np.ndarray
    regions: bytes = b""  # as in region_format.py, from an encoder that has them


Encode = Callable[["Image"], Encoded]
Describe = Callable[[str], np.ndarray]


@dataclass(frozen=True)
class TextModel:
    """One that reads text into the pictures' space."""

    name: str  # under which its vectors are stored
    load: Callable[[ModelFolder, Task], Describe]
    phrases: tuple[str, ...]  # a concept's name is put in each, and their vectors are averaged

    def direction_of(self, name: str, read: Describe) -> np.ndarray:
        return np.mean([read(phrase.format(name)) for phrase in self.phrases], axis=0)


def _minilm(models: ModelFolder, task: Task) -> Describe:
    from salic_desktop.encoders.words import WordEncoder

    return WordEncoder(models, task)


@dataclass(frozen=True)
class Encoder:
    name: str
    version: int  # changes whenever the vectors would
    load: Callable[[ModelFolder, Task], Encode]
    descriptions: TextModel | None = None
    meanings: Callable[[ModelFolder, Task], Describe] = _minilm  # of tags and names, to be compared with each other
    meanings_per_photo: float = 5  # as many of the commonest words are read as add little to an import
    weights: ModelFile | None = None
    products: float = 0  # int8 multiplications for one photo, whose speed differs tenfold between CPUs
    other_seconds: float = 0  # for the rest of its work, on one core
    has_regions: bool = False
    model_files: tuple[ModelFile, ...] = (MINILM_GRAPH, MINILM_TOKENIZER)  # used as they are, beside those it builds

    @property
    def id(self) -> str:
        return f"{self.name}@{self.version}"


def _siglip2(models: ModelFolder, task: Task) -> Encode:
    from salic_desktop.encoders import siglip2

    return siglip2.Pictures(models, task)


def _siglip2_text(models: ModelFolder, task: Task) -> Describe:
    from salic_desktop.encoders import siglip2

    return siglip2.Text(models, task)


def _siglip2_meanings(models: ModelFolder, task: Task) -> Describe:
    from salic_desktop.encoders import siglip2

    return siglip2.Text(models, task).meaning


def _dinov2(models: ModelFolder, task: Task) -> Encode:
    from salic_desktop.encoders import vit

    return vit.dinov2(models, task)


def _earlier_siglip(version: int) -> Encoder:
    def load(models: ModelFolder, task: Task) -> Encode:
        from salic_desktop.encoders import vit

        return vit.siglip(models, task, version)

    def load_text(models: ModelFolder, task: Task) -> Describe:
        from salic_desktop.encoders import vit

        return vit.SiglipDescriptions(models, task)

    text = TextModel("siglip", load_text, ("a photo of {}", "a photo with {} in it"))  # the subject, or a detail
    files = SIGLIP_TOKENIZER, MINILM_GRAPH, MINILM_TOKENIZER
    return Encoder("siglip", version, load, text, weights=SIGLIP_WEIGHTS, model_files=files)


def _fisher(components: int) -> Callable[[ModelFolder, Task], Encode]:
    def load(_models: ModelFolder, _task: Task) -> Encode:
        try:
            from salic_desktop.encoders.fisher import FisherVectors
        except ModuleNotFoundError as error:
            raise SalicError(Problem.NEEDS_OPENCV()) from error
        vectors = FisherVectors.shipped(components)
        return lambda picture: Encoded(vectors(picture))

    return load


BEST = Encoder(
    "siglip",
    3,
    _siglip2,
    TextModel("siglip2", _siglip2_text, ("{}",)),  # English words around a name would not suit every language
    _siglip2_meanings,
    meanings_per_photo=0.2,
    weights=SIGLIP2_WEIGHTS,
    products=11.6e9,
    other_seconds=0.017,
    has_regions=True,
    model_files=(SIGLIP2_TOKENIZER,),
)
LIGHT = Encoder("dinov2", 1, _dinov2, weights=DINOV2_WEIGHTS, products=4.3e9, other_seconds=0.002)
# A name alone means its first entry.
ENCODERS = [
    BEST,
    LIGHT,
    Encoder("fisher", 1, _fisher(16)),
    Encoder("fisher-256", 1, _fisher(256)),
    _earlier_siglip(2),
    _earlier_siglip(1),
]
DEFAULT_ENCODER = BEST.name


def encoder_named(name: str) -> Encoder:
    for encoder in ENCODERS:
        if name in (encoder.name, encoder.id):
            return encoder
    raise SalicError(Problem.NO_SUCH_ENCODER(name=name, names=[known.id for known in ENCODERS]))
