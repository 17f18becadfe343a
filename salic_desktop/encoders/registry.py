"""The encoders that a library can use. Nothing heavy is imported until one is loaded."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from salic_desktop.encoders.model_files import DINOV2_WEIGHTS, SIGLIP_WEIGHTS, ModelFile, ModelFolder
from salic_desktop.errors import SalicError
from salic_desktop.task import Task

if TYPE_CHECKING:
    from PIL.Image import Image

Encode = Callable[["Image"], np.ndarray]
Describe = Callable[[str], np.ndarray]


@dataclass(frozen=True)
class Encoder:
    name: str
    version: int  # changes whenever the vectors would
    summary: str
    load: Callable[[ModelFolder, Task], Encode]
    descriptions: Callable[[ModelFolder, Task], Describe] | None = None
    weights: ModelFile | None = None
    products: float = 0  # int8 multiplications that take as long as one photo does

    @property
    def id(self) -> str:
        return f"{self.name}@{self.version}"


def _dinov2(models: ModelFolder, task: Task) -> Encode:
    from salic_desktop.encoders import vit

    return vit.dinov2(models, task)


def _siglip(version: int) -> Callable[[ModelFolder, Task], Encode]:
    def load(models: ModelFolder, task: Task) -> Encode:
        from salic_desktop.encoders import vit

        return vit.siglip(models, task, version)

    return load


def _siglip_text(models: ModelFolder, task: Task) -> Describe:
    from salic_desktop.encoders import vit

    return vit.SiglipDescriptions(models, task)


def _fisher(components: int) -> Callable[[ModelFolder, Task], Encode]:
    def load(_models: ModelFolder, _task: Task) -> Encode:
        try:
            from salic_desktop.encoders.fisher import FisherVectors
        except ModuleNotFoundError as error:
            raise SalicError('Fisher vectors need OpenCV. Install it with: pip install ".[fisher]"') from error
        return FisherVectors.shipped(components)

    return load


BEST = Encoder(
    "siglip",
    2,
    "Best (SigLIP): finds small things, and understands names and descriptions",
    _siglip(2),
    _siglip_text,
    weights=SIGLIP_WEIGHTS,
    products=14.5e9,
)
LIGHT = Encoder(
    "dinov2", 1, "Light (DINOv2): quicker, and needs more answers", _dinov2, weights=DINOV2_WEIGHTS, products=4.0e9
)
# A name alone means its first entry.
ENCODERS = [
    BEST,
    LIGHT,
    Encoder("fisher", 1, "Fisher vectors: the paper's hand-made features, far less accurate", _fisher(16)),
    Encoder("fisher-256", 1, "Fisher vectors at the paper's size: 655 kB a photo", _fisher(256)),
    Encoder("siglip", 1, "SigLIP, first version: slower than Best", _siglip(1), _siglip_text),
]
DEFAULT_ENCODER = BEST.name


def encoder_named(name: str) -> Encoder:
    for encoder in ENCODERS:
        if name in (encoder.name, encoder.id):
            return encoder
    raise SalicError(f"This version has no encoder {name}. It has {', '.join(known.id for known in ENCODERS)}.")
