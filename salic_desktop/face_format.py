"""How the faces of a photo are packed: the finder writes this, the library stores it, and the learner reads it."""

import numpy as np

WIDTH = 128
FACE = np.dtype(
    [
        ("box", "<f2", 4),  # left, top, right and bottom, in shares of the upright picture
        ("pixels", "<f2"),  # how wide it was where its vector was read
        ("vector", "<f2", WIDTH),  # of unit length
    ]
)


def unpack(packed: bytes) -> np.ndarray:
    return np.frombuffer(packed, FACE)
