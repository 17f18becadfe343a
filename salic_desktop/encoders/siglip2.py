"""SigLIP 2: a picture as one vector and its regions, and text of any language in the same space."""

import functools
from pathlib import Path

import numpy as np
from PIL import Image
from sentencepiece import SentencePieceProcessor

from salic_desktop import region_format
from salic_desktop.encoders.model_files import SIGLIP2_TOKENIZER, SIGLIP2_WEIGHTS, ModelFolder, picture_graph
from salic_desktop.encoders.registry import Encoded
from salic_desktop.encoders.runtime import session, unit
from salic_desktop.encoders.subjects import common_subjects
from salic_desktop.encoders.vit import patches_of
from salic_desktop.region_format import GRID, REGIONS, WIDTH
from salic_desktop.task import Task

PICTURES, TEXT, TOKEN_TABLE = picture_graph(3), "text-2.onnx", "tokens-2.npy"
REGION_WEIGHT = 0.8  # of the regions' mean, beside the pooled embedding
TEXT_TOKENS, END, PADDING = 64, 1, 0


def _build(name: str, weights: Path) -> bytes:
    from salic_desktop.encoders.merging_siglip import pictures_with_regions, text, token_table  # slow to load

    return {PICTURES: pictures_with_regions, TEXT: text, TOKEN_TABLE: token_table}[name](weights)


def _files(models: ModelFolder, task: Task) -> list[Path]:
    """The picture graph, the text graph, its table and its tokenizer. All are made at once, while the weights last."""
    tokenizer = models.obtain(SIGLIP2_TOKENIZER, task)
    builders = {name: functools.partial(_build, name) for name in (PICTURES, TEXT, TOKEN_TABLE)}
    return [*models.graphs(SIGLIP2_WEIGHTS, builders, task), tokenizer]


class Pictures:
    def __init__(self, models: ModelFolder, task: Task) -> None:
        self.graph = _files(models, task)[0]
        self._session = session(self.graph)

    def __call__(self, picture: Image.Image) -> Encoded:
        output = self._session(input=patches_of(picture, GRID, 16) / np.float32(127.5) - 1)
        pooled, tokens, members = output[0, :WIDTH], _unit_rows(output[1:, :WIDTH]), output[1:, WIDTH:]
        region_of = _join_alike(tokens)
        regions = _unit_rows((region_of == np.arange(REGIONS)[:, None]) @ tokens)
        patches = region_of[members.argmax(axis=0)].reshape(GRID, GRID)
        vector = unit(unit(pooled) + REGION_WEIGHT * unit(tokens.mean(axis=0)))
        return Encoded(vector, region_format.pack(regions, patches))


def _unit_rows(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)


def _join_alike(tokens: np.ndarray) -> np.ndarray:
    """Each token's region, by Ward's clustering. Half as many regions rank nearly as well, in half the room."""
    from scipy.cluster.hierarchy import linkage

    distances = np.sqrt(np.maximum(2 - 2 * tokens @ tokens.T, 0))[np.triu_indices(len(tokens), 1)]
    cluster = np.arange(len(tokens))
    for new, (first, second, *_) in enumerate(linkage(distances, "ward")[: len(tokens) - REGIONS], len(tokens)):
        cluster[(cluster == first) | (cluster == second)] = new
    return np.unique(cluster, return_inverse=True)[1]


class Text:
    """A text as a direction among the pictures and their regions."""

    def __init__(self, models: ModelFolder, task: Task) -> None:
        _, graph, table, tokenizer = _files(models, task)
        self._tokenizer = _tokenizer_at(tokenizer)
        self._table = np.load(table, mmap_mode="r")  # a text needs a few of its 256,000 rows
        self._session = session(graph)

    def __call__(self, text: str) -> np.ndarray:
        ids = [*self._tokenizer.encode(text.lower())[: TEXT_TOKENS - 1], END]
        rows = self._table[ids + [PADDING] * (TEXT_TOKENS - len(ids))]
        return unit(self._session(input=rows["values"] * rows["scale"])[0])

    def meaning(self, word: str) -> np.ndarray:
        """Without what all words share, which is most of each."""
        return unit(self(word) - _usual_word())


@functools.lru_cache(maxsize=1)
def _tokenizer_at(path: Path) -> SentencePieceProcessor:
    return SentencePieceProcessor(model_proto=path.read_bytes())


@functools.cache
def _usual_word() -> np.ndarray:
    return common_subjects("siglip2").vectors.mean(axis=0)
