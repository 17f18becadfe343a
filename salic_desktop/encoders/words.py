"""Tags and concept names to vectors of meaning, with all-MiniLM-L6-v2."""

import functools
from pathlib import Path

import numpy as np
from tokenizers import CompiledTokenizer, Tokenizer

from salic_desktop.encoders.model_files import MINILM_GRAPH, MINILM_TOKENIZER, ModelFolder
from salic_desktop.encoders.runtime import session, unit
from salic_desktop.task import Task

MAX_TOKENS = 64


@functools.lru_cache(maxsize=2)
def tokenizer_at(path: Path) -> CompiledTokenizer:
    """Reading one takes far longer than encoding a word."""
    return Tokenizer.from_file(str(path)).compile()


class WordEncoder:
    def __init__(self, models: ModelFolder, task: Task) -> None:
        self._session = session(models.obtain(MINILM_GRAPH, task))
        self._tokenizer = tokenizer_at(models.obtain(MINILM_TOKENIZER, task))

    def __call__(self, text: str) -> np.ndarray:
        encoding = self._tokenizer.encode(text)
        ids = np.array([encoding.ids[: min(sum(encoding.attention_mask), MAX_TOKENS)]], np.int64)
        tokens = self._session(input_ids=ids, attention_mask=np.ones_like(ids), token_type_ids=np.zeros_like(ids))
        return unit(tokens[0].mean(axis=0))
