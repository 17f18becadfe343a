"""The encoders that a library can use. Nothing heavy is imported until one is loaded."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from salic_desktop.encoders.model_files import ModelFolder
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

    @property
    def id(self) -> str:
        return f"{self.name}@{self.version}"


def _dinov2(models: ModelFolder, task: Task) -> Encode:
    from salic_desktop.encoders import vit

    return vit.dinov2(models, task)


def _siglip(models: ModelFolder, task: Task) -> Encode:
    from salic_desktop.encoders import vit

    vit.SiglipDescriptions(models, task)  # fetched now, so that nothing needs the network later
    return vit.siglip(models, task)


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


ENCODERS = [
    Encoder("dinov2", 1, "DINOv2-small: fast and accurate (88 MB, fetched once)", _dinov2),
    Encoder("siglip", 1, "SigLIP: slower, more accurate, searches by description (815 MB)", _siglip, _siglip_text),
    Encoder("fisher", 1, "Fisher vectors: the paper's hand-made features, far less accurate", _fisher(16)),
    Encoder("fisher-256", 1, "Fisher vectors at the paper's size: 655 kB a photo", _fisher(256)),
]
DEFAULT_ENCODER = "dinov2"


def encoder_named(name: str) -> Encoder:
    for encoder in ENCODERS:
        if name in (encoder.name, encoder.id):
            return encoder
    raise SalicError(f"This version has no encoder {name}. It has {', '.join(known.id for known in ENCODERS)}.")
