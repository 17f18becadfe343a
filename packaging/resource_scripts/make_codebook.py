"""Make resources/fisher-codebook.npz from the public-domain and CC0 photos that come with scikit-image.

    pip install scikit-image
    python packaging/resource_scripts/make_codebook.py

A new codebook changes every Fisher vector, so raise those encoders' versions with it.
"""

import numpy as np
from PIL import Image
from skimage import data
from sklearn.decomposition import PCA
from sklearn.mixture import GaussianMixture

from salic_desktop.encoders.fisher import CODEBOOK, dense_sift
from salic_desktop.shipped import resource

PHOTOS = ["astronaut", "brick", "camera", "chelsea", "coffee", "coins", "grass", "gravel", "rocket"]
CROPS, DESCRIPTORS, DIMENSIONS = 12, 50_000, 80

if __name__ == "__main__":
    random, found = np.random.default_rng(0), []
    for name in PHOTOS:
        photo = Image.fromarray(getattr(data, name)())
        for share in np.linspace(0.4, 1, CROPS):
            size = np.array(photo.size) * share
            corner = random.random(2) * (photo.size - size)
            found.append(dense_sift(photo.crop((*corner, *(corner + size))))[0])
    descriptors = random.permutation(np.vstack(found))[:DESCRIPTORS]
    pca = PCA(DIMENSIONS, random_state=0).fit(descriptors)
    book = {"centre": pca.mean_, "axes": pca.components_.T}
    for components in 16, 256:
        mixture = GaussianMixture(components, covariance_type="diag", reg_covar=1e-4, max_iter=40, random_state=0)
        mixture.fit(pca.transform(descriptors).astype(float))
        parts = {"weights": mixture.weights_, "means": mixture.means_, "variances": mixture.covariances_}
        book |= {f"{part}_{components}": values for part, values in parts.items()}
    np.savez_compressed(resource(CODEBOOK), **{name: values.astype(np.float32) for name, values in book.items()})
