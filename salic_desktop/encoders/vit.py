"""Pictures to vectors with a vision transformer."""

from pathlib import Path

import numpy as np
from PIL import Image

from salic_desktop.encoders.model_files import (
    DINOV2_WEIGHTS,
    SIGLIP_TOKENIZER,
    SIGLIP_WEIGHTS,
    TEXT_GRAPH,
    ModelFolder,
    picture_graph,
)
from salic_desktop.encoders.registry import Encoded
from salic_desktop.encoders.runtime import Session, session, unit
from salic_desktop.task import Task

DINOV2_GRID = 12
MERGED_TOKEN_WEIGHT = 0.7  # beside the pooled embedding
SIGLIP_TOKENS, SIGLIP_END = 64, 1


def patches_of(picture: Image.Image, grid: int, patch: int) -> np.ndarray:
    """The whole frame, squeezed to a square: a row of pixels for each patch."""
    pixels = np.asarray(picture.resize((grid * patch, grid * patch), Image.Resampling.BICUBIC))
    return pixels.reshape(grid, patch, grid, patch * 3).swapaxes(1, 2).reshape(grid * grid, -1)


class VisionTransformer:
    """One photo per call: with dynamic quantisation the photos of a batch would affect each other."""

    def __init__(
        self, graph: Path, grid: int, patch: int, mean: list[float], deviation: list[float], token_weight: float = 1
    ) -> None:
        self._token_weight = token_weight
        self.graph, self._session, self._grid, self._patch = graph, session(graph), grid, patch
        self._mean = np.tile(np.array(mean, np.float32) * 255, patch * patch)
        self._deviation = np.tile(np.array(deviation, np.float32) * 255, patch * patch)

    def __call__(self, picture: Image.Image) -> Encoded:
        """The summary token and the mean patch token of the whole frame."""
        tokens = self._session(input=(patches_of(picture, self._grid, self._patch) - self._mean) / self._deviation)
        return Encoded(unit(np.concatenate([unit(tokens[0]), self._token_weight * unit(tokens[1:].mean(axis=0))])))


def dinov2(models: ModelFolder, task: Task) -> VisionTransformer:
    def build(weights: Path) -> bytes:
        from salic_desktop.encoders import vit_builders

        return vit_builders.dinov2(weights, DINOV2_GRID)

    (graph,) = models.graphs(DINOV2_WEIGHTS, {picture_graph(1): build}, task)
    return VisionTransformer(graph, DINOV2_GRID, 14, [0.485, 0.456, 0.406], [0.229, 0.224, 0.225])


def _build_siglip_text(weights: Path) -> bytes:
    from salic_desktop.encoders import vit_builders

    return vit_builders.siglip_text(weights)


def siglip(models: ModelFolder, task: Task, version: int = 2) -> VisionTransformer:
    """The text tower is made too, so that nothing needs the weights or the network later."""

    def build(weights: Path) -> bytes:
        from salic_desktop.encoders import merging_siglip, vit_builders

        return vit_builders.siglip_pictures(weights) if version == 1 else merging_siglip.merging_pictures(weights)

    models.obtain(SIGLIP_TOKENIZER, task)
    graph, _ = models.graphs(SIGLIP_WEIGHTS, {picture_graph(version): build, TEXT_GRAPH: _build_siglip_text}, task)
    return VisionTransformer(graph, 14, 16, [0.5] * 3, [0.5] * 3, 1 if version == 1 else MERGED_TOKEN_WEIGHT)


class SiglipDescriptions:
    """A description as a direction among SigLIP's picture vectors. It holds 400 MB while it lives."""

    def __init__(self, models: ModelFolder, task: Task) -> None:
        from salic_desktop.encoders.words import tokenizer_at

        (graph,) = models.graphs(SIGLIP_WEIGHTS, {TEXT_GRAPH: _build_siglip_text}, task)
        self._tokenizer = tokenizer_at(models.obtain(SIGLIP_TOKENIZER, task))
        self._session = Session(graph)

    def __call__(self, text: str) -> np.ndarray:
        ids = self._tokenizer.encode(text.lower()).ids[: SIGLIP_TOKENS - 1]
        padded = np.array(ids + [SIGLIP_END] * (SIGLIP_TOKENS - len(ids)), np.int64)
        embedding = unit(self._session(input=padded)[0])
        return np.concatenate([embedding, np.zeros_like(embedding)])  # text has no counterpart of the patch tokens
