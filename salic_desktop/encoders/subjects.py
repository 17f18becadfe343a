"""The shipped list of common subjects, as each text model reads them."""

import functools
from typing import NamedTuple

import numpy as np

from salic_desktop.shipped import VOCABULARY, resource


class Subjects(NamedTuple):
    names: list[str]
    vectors: np.ndarray


@functools.cache
def common_subjects(text_model: str) -> Subjects:
    with np.load(resource(VOCABULARY)) as stored:
        return Subjects(stored["names"].tolist(), stored[text_model].astype(np.float32))
