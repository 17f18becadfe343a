"""The papers' own models: a linear SVM on pictures, and one on the bag of tags with Platt's sigmoid."""

import threading
import warnings
from collections.abc import Collection

import numpy as np
from scipy import sparse

from salic_desktop.learning.evidence import Labels
from salic_desktop.learning.model.linear import Classifier, logistic
from salic_desktop.learning.pool import Pool
from salic_desktop.learning.scores import platt

PICTURE_C, TAG_C = 10.0, 1.0  # as in the authors' program
FOLDS = 3

# liblinear's random generator is shared by the whole process, so two fits at once would not be repeatable.
_liblinear = threading.Lock()


def train_svm(features: np.ndarray | sparse.csr_array, values: np.ndarray, c: float = PICTURE_C) -> Classifier:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    if values.all() or not values.any():
        return Classifier(np.zeros(features.shape[1]), 1.0 if values.any() else -1.0)
    with _liblinear, warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        model = LinearSVC(C=c, loss="hinge", dual=True, tol=0.01, random_state=0).fit(features, values)
    return Classifier(model.coef_[0], float(model.intercept_[0]))


def cross_validated(features: np.ndarray | sparse.csr_array, values: np.ndarray, c: float) -> np.ndarray:
    """Each row's margin under an SVM that did not see it."""
    fold, margins = np.empty(len(values), int), np.zeros(len(values))
    fold[np.argsort(values, kind="stable")] = np.arange(len(values)) % FOLDS
    for held_out in range(FOLDS):
        train, test = np.flatnonzero(fold != held_out), np.flatnonzero(fold == held_out)
        margins[test] = train_svm(features[train], values[train], c)(features[test])
    return margins


def binary_bag(pool: Pool, vocabulary: Collection[str] | None = None) -> sparse.csr_array:
    """`vocabulary` stands in for the paper's WordNet filter: only its words are kept."""
    tags = pool.tags
    indices, starts = tags.indices.astype(np.int32), tags.indptr.astype(np.int32)
    bag = sparse.csr_array((np.ones(tags.nnz), indices, starts), shape=(pool.size, max(tags.shape[1], 1)))
    if vocabulary is not None:
        bag.data *= np.array([word in vocabulary for word in pool.words])[indices]
    return bag


def bag_of_words_oracle(
    pool: Pool, training: Labels, vocabulary: Collection[str] | None = None, components: int | None = None
) -> np.ndarray:
    """Eq. 7 and 8 for every photo. `components` turns on the paper's PCA of the bag."""
    bag = binary_bag(pool, vocabulary)
    if components and min(bag.shape) > 1:
        from sklearn.decomposition import PCA

        bag = PCA(min(components, min(bag.shape) - 1), random_state=0).fit_transform(bag)
    margins = cross_validated(bag[training.rows], training.values, TAG_C)
    positives, negatives = training.values.sum(), (~training.values).sum()
    targets = np.where(training.values, (positives + 1) / (positives + 2), 1 / (negatives + 2))  # Platt's own
    design = np.column_stack([margins, np.ones(len(margins))])
    slope, intercept = logistic(design, targets, np.ones(len(margins)), np.zeros(2), np.full(2, 100.0))
    # Cross-validation on a few labels can find a negative slope, which would turn the oracle upside down.
    return platt(train_svm(bag[training.rows], training.values, TAG_C)(bag), -max(slope, 0.01), -intercept)
