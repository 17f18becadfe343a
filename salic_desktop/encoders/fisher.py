"""Fisher vectors of dense SIFT over a spatial pyramid: the SALIC paper's high-dimensional features."""

from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from salic_desktop.shipped import resource

SIDE, STRIDE = 192, 8
SCALES = 1, 2**-0.5, 0.5, 2**-1.5
PATCH = 16  # pixels across a descriptor; each smaller picture makes it cover more of the photo
PYRAMID = (1, 1), (3, 1), (2, 2)  # rows and columns
CODEBOOK = "fisher-codebook.npz"

cv2.setNumThreads(1)  # callers bring their own threads


def dense_sift(picture: Image.Image) -> tuple[np.ndarray, np.ndarray]:
    """RootSIFT descriptors, and where each lies as a (y, x) share of the frame."""
    grey, descriptors, places = picture.convert("L"), [], []
    for scale in SCALES:
        width, height = (max(PATCH + 1, round(side * scale * SIDE / max(grey.size))) for side in grey.size)
        pixels = np.asarray(grey.resize((width, height), Image.Resampling.BICUBIC))
        stride = round(STRIDE * scale**0.5)
        grid = [(y, x) for y in range(PATCH // 2, height - 4, stride) for x in range(PATCH // 2, width - 4, stride)]
        # OpenCV's descriptor is six keypoint sizes wide.
        points = [cv2.KeyPoint(x, y, PATCH / 6, 0) for y, x in grid]
        descriptors.append(cv2.SIFT.create(sigma=1.0).compute(pixels, points)[1])
        places.append(np.array(grid) / (height, width))
    stacked = np.vstack(descriptors)
    return np.sqrt(stacked / np.maximum(stacked.sum(axis=1, keepdims=True), 1)), np.vstack(places)


@dataclass(frozen=True)
class FisherVectors:
    centre: np.ndarray
    axes: np.ndarray  # PCA, 128 to 80
    weights: np.ndarray  # a Gaussian mixture with diagonal covariances
    means: np.ndarray
    variances: np.ndarray

    @classmethod
    def shipped(cls, components: int) -> "FisherVectors":
        with np.load(resource(CODEBOOK)) as book:
            mixture = (book[f"{part}_{components}"] for part in ("weights", "means", "variances"))
            return cls(book["centre"], book["axes"], *mixture)

    def __call__(self, picture: Image.Image) -> np.ndarray:
        descriptors, places = dense_sift(picture)
        points = (descriptors - self.centre) @ self.axes
        membership, cells = self.membership(points), []
        for rows, columns in PYRAMID:
            cell = (places[:, 0] * rows).astype(int) * columns + (places[:, 1] * columns).astype(int)
            cells += [
                self.gradient(points[cell == index], membership[cell == index]) for index in range(rows * columns)
            ]
        powered = np.sign(cells) * np.sqrt(np.abs(cells))
        powered /= np.maximum(np.linalg.norm(powered, axis=1, keepdims=True), 1e-12)
        return (powered / max(np.linalg.norm(powered), 1e-12)).ravel().astype(np.float32)

    def membership(self, points: np.ndarray) -> np.ndarray:
        constant = np.log(self.weights) - 0.5 * (np.log(self.variances) + self.means**2 / self.variances).sum(axis=1)
        log_density = points @ (self.means / self.variances).T - 0.5 * points**2 @ (1 / self.variances).T + constant
        density = np.exp(np.maximum(log_density - log_density.max(axis=1, keepdims=True), -30))
        return density / density.sum(axis=1, keepdims=True)

    def gradient(self, points: np.ndarray, membership: np.ndarray) -> np.ndarray:
        """Of the log likelihood by the means, then by the deviations."""
        mass, first, second = membership.sum(axis=0)[:, None], membership.T @ points, membership.T @ points**2
        by_mean = (first - mass * self.means) / np.sqrt(self.variances)
        by_deviation = ((second - 2 * self.means * first + mass * self.means**2) / self.variances - mass) / 2**0.5
        return (np.stack([by_mean, by_deviation]) / np.sqrt(self.weights)[:, None]).ravel() / max(len(points), 1)
