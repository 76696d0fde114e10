"""The exact solvers on data chosen to break them."""

from contextlib import nullcontext
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from hypothesis import example, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import linprog
from sklearn.datasets import load_breast_cancer, load_iris

import mlnotes
from mlnotes.maths.solvers.newton import Search

from .data import classification, regression, theta

TWISTS = ["plain", "wide", "duplicate", "constant", "offset", "polynomial", "scales", "sum", "indicators"]


def awkward(twists, seed):
    rng = np.random.default_rng(seed)
    n = int(rng.integers(8, 60))
    X, y = regression(n, n + int(rng.integers(1, 40)) if "wide" in twists else 5, seed)
    if "polynomial" in twists:
        x = rng.uniform(-3, 3, n)
        X, y = np.c_[X[:, :3], mlnotes.polynomial_features(x, 12)], y + np.sin(2 * x)
    if "indicators" in twists:
        X = np.c_[X, np.eye(3)[rng.integers(3, size=n)]]
    if "scales" in twists:
        X = X * 10.0 ** rng.integers(-4, 5, X.shape[1])
    if "sum" in twists:
        X = np.c_[X, X[:, 0] + X[:, 1]]
    if "duplicate" in twists:
        X = np.c_[X, X[:, 0], -X[:, -1]]
    if "offset" in twists:
        X[:, 1] += 1e7
    if "constant" in twists:
        X = np.c_[np.full(n, 0.1), X]
    return X, y


def optimality_miss(X, slopes, w, alpha, r):
    """How far each weight is from its optimality condition, per standard deviation of its column."""
    X = X - X[0]
    X = X - X.mean(axis=0)
    gradient = X.T @ slopes / len(X) + alpha * (1 - r) * w
    miss = np.where(w != 0, np.abs(gradient + alpha * r * np.sign(w)), np.abs(gradient) - alpha * r)
    return (miss.T / np.where(X.any(axis=0), X.std(axis=0), 1)).max()


problems = st.builds(awkward, st.sets(st.sampled_from(TWISTS), max_size=3), st.integers(0, 10**6))
mixes = st.sampled_from([0, 0.01, 0.5, 1])


@given(problems, st.sampled_from([0, 1e-6, 1e-3, 0.1, 1, 30]), mixes)
@example(awkward({"scales", "offset", "constant"}, 3944), 0, 0)
def test_elastic_net_meets_its_optimality_conditions(problem, alpha, r):
    X, y = problem
    model = mlnotes.elastic_net(X, y, alpha, r)
    centred = (X - X[0]) - (X - X[0]).mean(axis=0)
    assert optimality_miss(X, 2 * (centred @ model.w + y.mean() - y), model.w, alpha, r) <= 1e-8 * y.std()
    assert abs(np.mean(model.predict(X) - y)) <= 1e-12 * (np.abs(X) @ np.abs(model.w) + np.abs(y)).max()
    assert not model.w[np.ptp(X, axis=0) == 0].any()


@given(problems, st.sampled_from([1e-4, 0.01, 1]), mixes, st.sampled_from([2, 3]))
@example(awkward({"wide", "polynomial"}, 179), 1e-4, 0, 3)
@example(awkward({"polynomial", "scales"}, 1395), 0.01, 0, 3)
def test_classifiers_meet_their_optimality_conditions(problem, alpha, r, k):
    X, y = problem
    labels = np.argsort(np.argsort(y)) * k // len(y)
    model = (mlnotes.logistic if k == 2 else mlnotes.softmax)(X, labels, alpha, r)
    slopes = model.predict_proba(X) - np.eye(k)[labels]
    assert optimality_miss(X, slopes[:, 1] if k == 2 else slopes, model.w, alpha, r) <= 1e-6
    assert np.abs(slopes.mean(axis=0)).max() <= 1e-6


@pytest.mark.parametrize(("alpha", "r", "k"), [(0.01, 0.5, 2), (0.002, 1, 2), (0.05, 1, 3), (100, 1, 2)])
def test_a_sparse_classifier_finds_its_columns_among_many(alpha, r, k):
    X, labels = classification(60, 900, k)
    model = (mlnotes.logistic if k == 2 else mlnotes.softmax)(X, labels, alpha, r)
    slopes = model.predict_proba(X) - np.eye(k)[labels]
    assert optimality_miss(X, slopes[:, 1] if k == 2 else slopes, model.w, alpha, r) <= 1e-8
    assert np.abs(slopes.mean(axis=0)).max() <= 1e-8


@pytest.mark.parametrize("shape", [(80, 12), (20, 50)])
@pytest.mark.parametrize("r", [0, 0.5, 1])
def test_a_path_is_the_separate_fits_in_the_order_given(shape, r):
    X, y = regression(*shape)
    alphas = np.random.default_rng(0).permutation([0, 1, 1, *np.geomspace(1e-3, 100, 60)])
    for alpha, model in zip(alphas, mlnotes.regularization_path(X, y, alphas, r), strict=True):
        alone = mlnotes.elastic_net(X, y, alpha, r)
        assert_allclose(theta(model), theta(alone), atol=1e-8)
        assert_array_equal(model.w == 0, alone.w == 0)


@pytest.mark.parametrize("r", [0.3, 1])
@pytest.mark.parametrize("alpha", [1e-4, 1e-9])
def test_a_weak_penalty_on_wide_data_gives_the_search_a_sparse_start(monkeypatch, alpha, r):
    X, y = regression(60, 1200)
    X[:, 1], X[:, 2] = X[:, 0], 7
    kept = np.count_nonzero(mlnotes.elastic_net(X, y, alpha, r).w)
    monkeypatch.setattr("mlnotes.maths.solvers.l1_fits.minimise", lambda bowl, start: start)
    for start in mlnotes.elastic_net(X, y, alpha, r), *mlnotes.regularization_path(X, y, [alpha], r):
        assert 0.9 * kept <= np.count_nonzero(start.w) <= 1.1 * kept  # each wrong weight costs a solve


def test_a_wide_sparse_classifier_starts_on_about_the_right_columns(monkeypatch):
    widths, run = [], Search.run
    monkeypatch.setattr(Search, "run", lambda self, A, *rest: widths.append(A.shape[1]) or run(self, A, *rest))
    kept = mlnotes.softmax(*classification(80, 700, 4), 0.01, 1).w.any(axis=1).sum()
    assert len(widths) <= 3 and kept <= max(widths) <= 1.3 * kept  # each costs a search of its own


@pytest.mark.parametrize("r", [0.3, 1])
def test_thousands_of_columns(r):
    X, y = regression(60, 1200)
    X[:, 1], X[:, 2] = X[:, 0], 7
    for alpha in 1e-9, 1e-4, 0.1, 10:
        model = mlnotes.elastic_net(X, y, alpha, r)
        assert optimality_miss(X, 2 * (model.predict(X) - y), model.w, alpha, r) <= 1e-10 * y.std()


@pytest.mark.parametrize("r", [0.3, 1])
def test_alpha_max_is_where_the_last_weight_goes(r):
    X, y = regression()
    top = mlnotes.alpha_max(X, y, r)
    assert not mlnotes.elastic_net(X, y, top, r).w.any()
    assert np.count_nonzero(mlnotes.elastic_net(X, y, top * (1 - 1e-6), r).w) == 1


def exact_ridge(X, y, alpha):
    """The normal equation in rational arithmetic."""
    Z, t = (sp.Matrix(np.vectorize(Fraction)(a).tolist()) for a in (mlnotes.design_matrix(X), y))
    H = Z.T * Z + sp.diag(0, *[sp.Rational(Fraction(alpha)) * len(y) / 2] * X.shape[1])
    return np.array(H.solve(Z.T * t), dtype=float).ravel()


def ill_conditioned(kind):
    rng = np.random.default_rng(0)
    x, noise = rng.uniform(3, 9, 40), rng.normal(size=(40, 3))
    X = {
        "raw powers": mlnotes.polynomial_features(x, 9),
        "nearly collinear": np.c_[x, x + 1e-7 * noise[:, 0], noise[:, 1]],
        "just too collinear for Cholesky": np.c_[x, x + 1e-4 * noise[:, 0]],
        "just safe for Cholesky": np.c_[x, x + 1e-3 * noise[:, 0]],
        "offset": np.c_[x + 1e9, noise[:, 0]],
        "units": np.c_[x * 1e-9, noise[:, 0] * 1e9, noise[:, 1]],
    }[kind]
    return X, np.sin(x) + noise[:, 2] / 100


@pytest.mark.parametrize("alpha", [0, 1e-6])
@pytest.mark.parametrize(
    "kind",
    ["raw powers", "nearly collinear", "just too collinear for Cholesky", "just safe for Cholesky", "offset", "units"],
)
def test_six_digits_against_rational_arithmetic(kind, alpha):
    X, y = ill_conditioned(kind)
    assert_allclose(theta(mlnotes.ridge(X, y, alpha)), exact_ridge(X, y, alpha), rtol=1e-6)


def test_collinear_columns_share_their_weight():
    X, y = regression()
    plain, doubled = mlnotes.least_squares(X, y), mlnotes.least_squares(np.c_[X, 2 * X[:, 0], np.ones(len(X))], y)
    assert_allclose(doubled.w, [plain.w[0] / 5, *plain.w[1:], 2 * plain.w[0] / 5, 0], atol=1e-12)


def test_one_row_or_constant_data_gives_the_mean():
    for fit in mlnotes.least_squares, lambda X, y: mlnotes.ridge(X, y, 1), lambda X, y: mlnotes.lasso(X, y, 1):
        assert theta(fit([[1, 2]], [5])).tolist() == [5, 0, 0]
        assert theta(fit([0.1] * 3, [1, 2, 6])).tolist() == [3, 0]
        assert theta(fit([1, 2, 6], [0.1] * 3)).tolist() == [0.1, 0]


def test_logistic_regression_does_not_care_about_units():
    X, y = classification()
    wild = X * [1e9, 1e-9, 1, 1] + [0, 0, 1e7, 0]
    assert_allclose(mlnotes.logistic(wild, y).predict_proba(wild), mlnotes.logistic(X, y).predict_proba(X), atol=1e-7)


def test_separable_classes_are_named_and_a_penalty_mends_them():
    X, y = classification(5000)
    rare = np.c_[X, (y == 1) & (np.arange(len(y)) < 10)]  # a category seen in one class only
    for fit, data in [
        (mlnotes.logistic, load_breast_cancer(return_X_y=True)),
        (mlnotes.logistic, ([1, 2, 2, 3], [0, 0, 1, 1])),
        (mlnotes.logistic, (rare, y)),
        (mlnotes.softmax, load_iris(return_X_y=True)),
    ]:
        with pytest.raises(mlnotes.SeparableError, match="separable.*alpha above 0"):
            fit(*data)
        assert np.isfinite(fit(*data, alpha=1e-8).w).all()


def has_no_optimum(X, labels, k):
    """By linear programming: does some θ help a row against a rival class, and hurt none?"""
    gains = np.einsum("nrk,nd->nrkd", np.eye(k)[labels, None] - np.eye(k), mlnotes.design_matrix(X))
    gains = gains.reshape(len(X) * k, -1)
    return -linprog(-gains.sum(axis=0), -gains, np.zeros(len(gains)), bounds=(-1, 1)).fun > 1e-6


def nearly_separable(seed):
    rng = np.random.default_rng(seed)
    n, d, k = rng.choice([30, 80, 200]), rng.integers(1, 5), rng.integers(2, 7)
    X = rng.normal(size=(n, d))
    scores = X @ rng.normal(size=(d, k)) * rng.choice([2, 5, 15]) + rng.gumbel(size=(n, k))
    classes, labels = np.unique(
        np.r_[0, 1, scores.argmax(axis=1)[2:]] if seed % 2 else scores.argmax(axis=1), return_inverse=True
    )
    return X, labels, len(classes)


@pytest.mark.parametrize("seed", range(40))
def test_separable_is_said_exactly_when_there_is_no_optimum(seed):
    X, labels, k = nearly_separable(seed)
    fit = mlnotes.logistic if k == 2 else mlnotes.softmax
    with pytest.raises(mlnotes.SeparableError) if has_no_optimum(X, labels, k) else nullcontext():
        slopes = fit(X, labels).predict_proba(X) - np.eye(k)[labels]
        assert np.abs(mlnotes.design_matrix(X).T @ slopes).max() < 1e-7


def test_correlated_columns_keep_twelve_digits():
    rng = np.random.default_rng(0)
    X = 1900 + np.arange(16)[:, None] + rng.normal(size=(16, 5)) / 30
    y = X @ [1, -2, 3, 4, -5] + rng.normal(size=16) / 100 + 5000
    for model in mlnotes.least_squares(X, y), mlnotes.ridge(X, y, 0), mlnotes.lasso(X, y, 0):
        assert_allclose(theta(model), exact_ridge(X, y, 0), rtol=1e-12)


def test_one_overlapping_row_is_enough_for_an_optimum():
    x = np.linspace(-1, 1, 9001)
    y = x > 0
    y[4499] = True
    assert mlnotes.logistic(x, y).w[0] > 1000


def test_a_solver_out_of_steps_raises(monkeypatch):
    monkeypatch.setattr("mlnotes.maths.solvers.newton.MAX_STEPS", 2)
    monkeypatch.setattr("mlnotes.maths.solvers.active_set.TOLERANCE", -1)
    with pytest.raises(mlnotes.ConvergenceError):
        mlnotes.logistic(*classification())
    with pytest.raises(mlnotes.ConvergenceError):
        mlnotes.lasso(*regression(), 0.1)
