"""How a photo's regions are stored: the parts of its picture that have vectors of their own."""

import numpy as np

REGIONS, WIDTH, GRID = 24, 768, 14
LEVELS = 16  # four bits a value rank photos as well as 32 do
STEP = 0.34 / WIDTH**0.5  # the spacing that loses least, for the roughly normal values of a unit vector
MIDDLE = (LEVELS - 1) / 2
# A byte holds a value of the vector's first half in its low bits, and one of the second half in its high bits.
PACKED = np.dtype([("codes", np.uint8, (REGIONS, WIDTH // 2)), ("patches", np.uint8, (GRID, GRID))])


def pack(vectors: np.ndarray, patches: np.ndarray) -> bytes:
    """`vectors` have unit length. `patches` has the region that each patch of the picture belongs to."""
    low, high = np.split(np.round(vectors / STEP + MIDDLE).clip(0, LEVELS - 1).astype(np.uint8), 2, axis=1)
    return np.array((low | high << 4, patches), PACKED).tobytes()


def unpack(codes: np.ndarray) -> np.ndarray:
    """The vectors, for codes of any shape."""
    levels = np.concatenate([codes & 15, codes >> 4], axis=-1).astype(np.float32)
    levels -= MIDDLE
    levels *= STEP
    return levels


def means(codes: np.ndarray) -> np.ndarray:
    """The same as `unpack(codes).mean(axis=1)`, for a few regions of each photo. Adding whole numbers is quicker."""
    halves = [half.sum(axis=1, dtype=np.uint8) for half in (codes & 15, codes >> 4)]
    levels = np.concatenate(halves, axis=-1) * np.float32(STEP / codes.shape[1])
    levels -= MIDDLE * STEP
    return levels


def products(codes: np.ndarray, direction: np.ndarray) -> np.ndarray:
    """Photos × regions: the same as `unpack(codes) @ direction`, in pieces that stay in the processor's cache."""
    low, high = np.split(direction.astype(np.float32), 2)
    flat, piece = codes.reshape(len(codes), -1), 16
    result = np.empty((len(codes), REGIONS), np.float32)
    for start in range(0, len(codes), piece):
        part = flat[start : start + piece]
        lows, highs = (half.astype(np.float32).reshape(-1, REGIONS, len(low)) for half in (part & 15, part >> 4))
        result[start : start + piece] = lows @ low + highs @ high
    return (result - np.float32(MIDDLE * direction.sum())) * np.float32(STEP)
