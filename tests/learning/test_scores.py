import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, cohen_kappa_score

from salic_desktop.learning.measure.agreement import cohens_kappa, reliability_diagram
from salic_desktop.learning.model.linear import logistic
from salic_desktop.learning.scores import average_precision, confidence, fuse, informativeness, platt

probabilities = st.floats(0, 1)


@pytest.mark.parametrize(
    ("v", "t", "expected"),
    [
        (0.8, 0.9, 36 / 37),
        (0.2, 0.6, 3 / 11),
        (0.5, 0.7, 0.7),
        (1, 0.2, 1),
        (0.3, 1, 1),
        (0, 0.9, 0),
        (0, 1, 0),
        (1, 0, 0),
    ],
)
def test_eq_4_by_hand_and_at_its_corners(v, t, expected):
    assert fuse(v, t) == pytest.approx(expected)


@given(probabilities, probabilities, probabilities)
def test_eq_4_is_a_symmetric_monotone_probability(v, t, other):
    low, high = sorted((t, other))
    assert 0 <= fuse(v, low) <= fuse(v, high) + 1e-12 <= 1 + 1e-12
    assert fuse(v, t) == pytest.approx(fuse(t, v))


def test_eq_6_is_a_triangle_over_the_margin():
    assert informativeness([-3, -1, -0.25, 0, 0.6, 1, np.inf]) == pytest.approx([0, 0, 0.75, 1, 0.4, 0, 0])


def test_eq_8_and_9():
    p = platt([0.5, 0.25, 1e6, -1e6], a=-2, b=0.5)
    assert p == pytest.approx([1 / (1 + np.exp(-0.5)), 0.5, 1, 0])
    assert confidence(p, [False, True, False, False]) == pytest.approx([0.3775407, 0.5, 0, 1])


@pytest.mark.parametrize("seed", range(5))
def test_average_precision_and_kappa_match_scikit_learn(seed):
    random = np.random.default_rng(seed)
    truth, scores = random.random(200) < 0.3, random.random(200)
    assert average_precision(truth, scores) == pytest.approx(average_precision_score(truth, scores))
    assert cohens_kappa(truth, scores > 0.4) == pytest.approx(cohen_kappa_score(truth, scores > 0.4))


def test_kappa_is_undefined_without_variation():
    assert cohens_kappa(np.ones(4, bool), np.ones(4, bool)) is None


def test_reliability_diagram_groups_by_stated_confidence():
    bins = reliability_diagram(np.array([0.52, 0.58, 0.95, 1.0]), np.array([True, False, True, True]))
    assert [tuple(one) for one in bins] == [pytest.approx((0.55, 0.5, 2)), pytest.approx((0.975, 1, 2))]


@pytest.mark.parametrize("shape", [(15, 40), (80, 6), (500, 320)], ids=["dual", "primal", "iterative"])
def test_logistic_matches_scikit_learn(shape):
    random = np.random.default_rng(0)
    features, labels, weights = random.normal(size=shape), random.random(shape[0]) < 0.5, random.random(shape[0])
    reference = LogisticRegression(C=4, fit_intercept=False, tol=1e-9, max_iter=999).fit(features, labels, weights)
    found = logistic(features, labels, weights, np.zeros(shape[1]), np.full(shape[1], 2.0))
    assert found == pytest.approx(reference.coef_[0], abs=2e-3)
