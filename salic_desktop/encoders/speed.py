"""How fast this machine multiplies int8 matrices, which is nearly all that an encoder does."""

import functools
import time

import numpy as np

from salic_desktop.encoders.runtime import Session
from salic_desktop.encoders.transformer_graph import TransformerGraph

TOKENS, WIDTH, LAYERS = 150, 768, 4


@functools.cache
def products_a_second() -> float:
    """On one core, in multiplications. It takes a moment, and needs no model."""
    graph, tokens = TransformerGraph(WIDTH, heads=1, gelu="none"), "input"
    for layer in range(LAYERS):
        weight = np.eye(WIDTH, k=layer, dtype=np.float32)
        tokens = graph.int8_linear(tokens, (weight, np.zeros(WIDTH, np.float32)))
    run, times = Session(graph.serialise(tokens, [TOKENS, WIDTH])), []
    for _ in range(12):
        started = time.perf_counter()
        run(input=np.ones((TOKENS, WIDTH), np.float32))
        times.append(time.perf_counter() - started)
    return LAYERS * TOKENS * WIDTH**2 / float(np.median(times))
