"""Whether two small pictures are one exposure: turned, cropped, straightened, resized or toned, but not taken again.

It lays one over the other and compares their fine detail, and so does not depend on the library's encoder.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import fft, ndimage

SEARCH_SIDE = 64  # pixels, at which a crop is looked for
CROPS = 0.94 ** np.arange(1, 18)  # the share of the frame that a crop keeps, along its fuller edge
FITTING_SIDES, FITTING_STEPS = (32, 64, 112), 6
TILTS = -6, 6  # degrees; the fitting finds its own way from there
TRIED = 3  # of the likeliest placements
TILES = 4
FLAT = 3.0  # grey levels of local contrast under which there is only noise
SKETCH_SIDE = 16
TURNS = [None, *Image.Transpose]


class Overlay(NamedTuple):
    detail: float  # the correlation of fine detail where the two overlap
    worst_part: float  # the same in the least alike sixteenth


class _Placement(NamedTuple):
    merit: float
    whole: Image.Image
    part: Image.Image
    box: tuple[float, float, float, float]  # left, top, width and height, as shares of the whole


def overlay(first: Image.Image, second: Image.Image, enough: float, search_crops: bool = True) -> Overlay:
    """The best that can be found. The search for a crop is spared if the whole frames' detail reaches `enough`."""
    first, second = first.convert("L"), second.convert("L")
    likeliest = max(_whole_frames(first, second), key=lambda one: one.merit)
    best, whole, part = _fit(likeliest), likeliest.whole, likeliest.part
    # Brightening or darkening burns detail out, which the other picture must then lose too.
    for toned in likeliest._replace(whole=_toned_like(whole, part)), likeliest._replace(part=_toned_like(part, whole)):
        if min(best) < enough:
            best = max(best, _fit(toned), key=sum)
    if search_crops and best.detail < enough:
        crops = sorted((*_crops(first, second), *_crops(second, first)), key=lambda one: -one.merit)
        best = max(best, *map(_fit, crops[:TRIED]))
    return best


def sketch(picture: Image.Image) -> np.ndarray:
    """A unit vector for each of the eight turns. Those of one exposure have a high cosine."""
    small = picture.convert("L").resize((SKETCH_SIDE, SKETCH_SIDE), Image.Resampling.BOX)
    rows = np.array([_detail(_turned(small, turn), small.size).ravel() for turn in TURNS])
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6)


def _turned(picture: Image.Image, turn: Image.Transpose | None) -> Image.Image:
    return picture if turn is None else picture.transpose(turn)


def _toned_like(picture: Image.Image, model: Image.Image) -> Image.Image:
    """With the model's histogram."""
    counts, wanted = np.array(picture.histogram()), np.cumsum(model.histogram())
    ranks = (np.cumsum(counts) - counts / 2) / counts.sum()
    return picture.point(np.searchsorted(wanted / wanted[-1], ranks).clip(max=255).tolist())


def _detail(picture: Image.Image, size: Sequence[float]) -> np.ndarray:
    """At that size, with local brightness and contrast taken out."""
    width, height = (max(4, round(side)) for side in size)
    grey = np.asarray(picture.resize((width, height), Image.Resampling.LANCZOS), np.float32)
    detail = ndimage.gaussian_filter(grey, 0.6) - ndimage.uniform_filter(grey, 7)
    return detail / np.sqrt(np.abs(ndimage.uniform_filter(detail**2, 9)) + FLAT**2)


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    return float((first * second).sum() / max(np.sqrt((first**2).sum() * (second**2).sum()), 1e-6))


def _whole_frames(whole: Image.Image, part: Image.Image) -> Iterator[_Placement]:
    size = SEARCH_SIDE / 2, SEARCH_SIDE / 2
    target = _detail(whole, size)
    for turned in (_turned(part, turn) for turn in TURNS):
        yield _Placement(_correlation(target, _detail(turned, size)), whole, turned, (0, 0, 1, 1))


def _crops(whole: Image.Image, part: Image.Image) -> Iterator[_Placement]:
    """For each turn of the part, where it fits best inside the whole."""
    target = _detail(whole, np.array(whole.size) * SEARCH_SIDE / max(whole.size))
    height, width = target.shape
    spectrum, energy = fft.rfft2(target), fft.rfft2(target**2)

    def sums(of: np.ndarray, template: np.ndarray) -> np.ndarray:
        every = fft.irfft2(of * fft.rfft2(template, target.shape).conj(), target.shape)
        return every[: height - template.shape[0] + 1, : width - template.shape[1] + 1]

    margin = 0.1 * np.array(part.size)  # hides the corners that a tilt leaves empty
    tilted = (part.rotate(tilt, Image.Resampling.BICUBIC).crop((*margin, *(part.size - margin))) for tilt in TILTS)
    for turned in (*(_turned(part, turn) for turn in TURNS), *tilted):
        placements = []
        for share in 1, *CROPS:
            scale = share * min(width / turned.width, height / turned.height)
            template = _detail(turned, (turned.width * scale, turned.height * scale))
            norms = np.sqrt(np.abs(sums(energy, np.ones_like(template))) * (template**2).sum() + 1)
            merits = sums(spectrum, template) / norms * template.size**0.25  # a small one matches by chance more easily
            top, left = np.unravel_index(merits.argmax(), merits.shape)
            box = left / width, top / height, template.shape[1] / width, template.shape[0] / height
            placements.append(_Placement(float(merits.max()), whole, turned, box))
        yield max(placements, key=lambda one: one.merit)


def _fit(placement: _Placement) -> Overlay:
    """Lucas and Kanade's alignment, from coarse to fine, of an affine map from the part to the whole."""
    _, whole, part, (left, top, width, height) = placement
    affine = np.array([[0, height, top], [width, 0, left]], float)  # (x, y, 1) to (row, column), all as shares
    for side in FITTING_SIDES:
        scale = min(side / max(part.size), whole.width * width / part.width, 1)
        template = _detail(part, (part.width * scale, part.height * scale))
        target = _detail(whole, (template.shape[1] / width, template.shape[0] / height))
        rows, columns = (np.indices(template.shape).reshape(2, -1) + 0.5) / np.array(template.shape)[:, None]
        points, size = np.array([columns, rows, np.ones(len(rows))]), np.array(target.shape)[:, None]
        slopes = np.gradient(target)
        for _ in range(FITTING_STEPS):
            places = affine @ points * size - 0.5
            seen, down, across = (ndimage.map_coordinates(one, places, order=1) for one in (target, *slopes))
            jacobian = np.vstack([down * size[0] * points, across * size[1] * points])
            step = np.linalg.solve(jacobian @ jacobian.T + np.eye(6), jacobian @ (template.ravel() - seen))
            affine += step.reshape(2, 3)
    places = affine @ points * size - 0.5
    inside = ((places >= 0) & (places <= size - 1)).all(axis=0)
    if inside.mean() < 0.5:
        return Overlay(0, 0)
    seen = ndimage.map_coordinates(target, places, order=1).reshape(template.shape)
    template = template * inside.reshape(template.shape)
    return Overlay(_correlation(template, seen), min(_tile_likeness(template, seen)))


def _tile_likeness(first: np.ndarray, second: np.ndarray) -> Iterator[float]:
    for rows in np.array_split(np.arange(first.shape[0]), TILES):
        for columns in np.array_split(np.arange(first.shape[1]), TILES):
            one, other = first[np.ix_(rows, columns)], second[np.ix_(rows, columns)]
            plain = 0.1 * one.size  # two parts with no detail, such as sky, are alike
            yield float((2 * (one * other).sum() + plain) / ((one**2).sum() + (other**2).sum() + plain))
