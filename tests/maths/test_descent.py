"""The descent loop, and the formula for where it stands."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mlnotes
from mlnotes import DescentFormula, gradient_descent

from .data import classification, regression, theta

X, y = regression()
LIMIT = 2 / np.linalg.eigvalsh(2 / len(y) * mlnotes.design_matrix(X).T @ mlnotes.design_matrix(X))[-1]


@pytest.mark.parametrize("batch_size", [None, 1, 16])
@pytest.mark.parametrize("momentum", [0, 0.5])
def test_it_is_the_loop_that_the_course_teaches(batch_size, momentum):
    Z, rng, size = mlnotes.design_matrix(X), np.random.default_rng(3), batch_size or len(y)
    point, velocity, path = np.ones(6), np.zeros(6), [np.ones(6)]
    for epoch in range(8):
        order = rng.permutation(len(y))
        for first in range(0, len(y), size):
            rows = order[first : first + size]
            gradient = 2 / len(rows) * Z[rows].T @ (Z[rows] @ point - y[rows])
            velocity = momentum * velocity - 0.005 / (1 + epoch) * gradient
            path.append(point := point + velocity)
    options = {"start": np.ones(6), "batch_size": batch_size, "momentum": momentum, "seed": 3}
    by_step = gradient_descent(X, y, 0.005, 8, schedule=lambda t: 1 / (1 + t), record_steps=True, **options)
    by_epoch = gradient_descent(X, y, 0.005, 8, schedule=lambda t: 1 / (1 + t), **options)
    assert_allclose(by_step.path, path)
    assert_allclose(by_step.losses, [mlnotes.mse(y, Z @ point) for point in path])
    assert_array_equal(by_epoch.epochs, range(9))
    assert_array_equal(by_epoch.path, by_step.path[by_step.epochs % 1 == 0])


@pytest.mark.parametrize(("alpha", "r"), [(0, 0), (0.5, 0), (0.5, 0.5), (0.5, 1)])
@pytest.mark.parametrize("momentum", [0, 0.6])
def test_it_reaches_the_exact_optimum_of_every_loss(alpha, r, momentum):
    for loss, data, fit, lr, strength in [
        ("mse", (X, y), mlnotes.elastic_net, LIMIT / 2, alpha),
        ("log", classification(), mlnotes.logistic, 1, alpha / 10),
        ("softmax", classification(k=3), mlnotes.softmax, 0.7, alpha / 10),
    ]:
        run = gradient_descent(*data, lr, 4000, loss=loss, alpha=strength, r=r, momentum=momentum)
        exact = fit(*data, strength, r)
        assert run.status == "converged"
        assert_allclose(theta(run), theta(exact), atol=1e-6)
        assert_array_equal(run.w == 0, exact.w == 0)
        assert_allclose(run.predict(data[0]), exact.predict(data[0]), atol=1e-6)


@pytest.mark.parametrize(("lr", "alpha"), [(1e-9, 0), (1e-5, 0.5), (0.9999 * LIMIT, 0), (1.0005 * LIMIT, 0), (1e9, 0)])
def test_a_long_run_leaps_to_where_single_steps_lead(lr, alpha):
    options = {"lr": lr, "epochs": 20_003, "alpha": alpha, "start": np.ones(6), "warn": False}
    leaps, steps = gradient_descent(X, y, **options), gradient_descent(X, y, schedule=lambda t: 1, **options)
    assert_array_equal(leaps.epochs, steps.epochs)
    assert_allclose(leaps.path, steps.path, rtol=1e-9, atol=1e-9)
    assert leaps.status == steps.status


def test_a_flat_loss_is_not_convergence():
    x = np.linspace(25, 70, 50)
    run = gradient_descent(x, 1.3 * x + 8, 0.0001, 1000)
    assert run.losses[-2] - run.losses[-1] < 1e-7 * run.losses[0]
    assert run.status == "unfinished"


@pytest.mark.parametrize("factor", [1.001, 1.5, 1e6, 1e300])
@pytest.mark.parametrize("epochs", [20, 100_000])
def test_a_diverging_run_stays_finite_and_names_the_limit(factor, epochs):
    with pytest.warns(RuntimeWarning, match=f"largest stable lr for this data is {LIMIT:.4g}"):
        run = gradient_descent(X, y, factor * LIMIT, epochs)
    assert run.status == "diverged"
    assert all(np.isfinite(values).all() for values in (run.w, run.b, run.losses, run.path))


def test_the_limit_is_sharp_and_momentum_raises_it():
    assert gradient_descent(X, y, 0.99 * LIMIT, 5000).status == "converged"
    assert gradient_descent(X, y, 1.48 * LIMIT, 5000, momentum=0.5).status == "converged"
    assert gradient_descent(X, y, 1.52 * LIMIT, 5000, momentum=0.5, warn=False).status == "diverged"
    assert f"is {1.5 * LIMIT:.4g}." in gradient_descent(X, y, 2 * LIMIT, 50, momentum=0.5, warn=False).message


@pytest.mark.parametrize(("loss", "factor"), [("log", 8), ("softmax", 4)])
@pytest.mark.parametrize("momentum", [0, 0.5])
def test_a_classifier_is_promised_a_safe_rate_and_no_largest_one(loss, factor, momentum):
    data, options = (X, np.arange(len(X)) % 2), {"loss": loss, "momentum": momentum, "warn": False}
    run = gradient_descent(*data, 100 * LIMIT, 50, **options)
    assert run.status == "diverged" and "largest" not in run.message
    safe = float(re.search(r"Any lr below (\S+)", run.message)[1])
    assert 0.999 < safe / (factor * LIMIT * (1 - momentum)) < 1
    assert gradient_descent(*data, safe, 2000, **options).status == "converged"


@pytest.mark.parametrize("options", [{"alpha": 1, "r": 1}, {"schedule": lambda t: 1 / (1 + t)}, {"batch_size": 5}])
def test_the_plain_limit_is_not_claimed_where_it_does_not_hold(options):
    run = gradient_descent(X, y, 1000 * LIMIT, 50, warn=False, **options)
    assert run.status == "diverged" and "The largest stable lr" not in run.message


@pytest.mark.parametrize("offset", [2021, 1.7e9])
@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
@pytest.mark.parametrize(("alpha", "r"), [(0, 0), (1e-3, 0), (1e-3, 0.5), (1e-3, 1)])
@pytest.mark.parametrize("loss", ["mse", "log", "softmax"])
def test_converged_means_near_the_optimum_whatever_the_offset_and_units(offset, unit, alpha, r, loss):
    x, alpha = (offset + np.arange(6)) * unit, alpha * min(unit, unit**2)
    target = 1000 + np.arange(6) if loss == "mse" else [0, 0, 1, 0, 1, 1]
    exact = {"mse": mlnotes.elastic_net, "log": mlnotes.logistic, "softmax": mlnotes.softmax}[loss](x, target, alpha, r)
    lr, options = 0.4 / (1 + x[0] ** 2), {"loss": loss, "alpha": alpha, "r": r}
    assert gradient_descent(x, target, lr, 100, **options).status == "unfinished"
    if offset == 2021:  # at Unix times, rounding the optimum itself leaves a gradient
        assert gradient_descent(x, target, lr, 5, start=theta(exact), **options).status == "converged"


def test_a_small_gradient_is_not_convergence():
    rng = np.random.default_rng(0)
    x, gap = rng.normal(size=(2, 50))
    assert gradient_descent(np.c_[x, x + 1e-7 * gap], x + gap, 0.1, 500).status == "unfinished"
    assert gradient_descent(x, 1e8 + x, 0.01, 800).status == "unfinished"
    assert gradient_descent([-1, 1], [0, 1], 1, 5, loss="log", start=[0, 50]).status == "unfinished"  # no optimum
    assert gradient_descent(x, np.full(50, 3), 0.1, 500).status == "converged"


def test_past_the_exact_fits_limit_the_centred_gradient_decides(monkeypatch):
    monkeypatch.setattr("mlnotes.maths.solvers.newton.MAX_PARAMETERS", 1)
    x, labels = np.arange(6.0), [0, 0, 1, 0, 1, 1]
    assert gradient_descent(x - 2.5, labels, 1, 500, loss="log").status == "converged"
    assert gradient_descent(x + 1e8, labels, 1e-16, 500, loss="log").status == "unfinished"


@pytest.mark.parametrize("extra", [0, 1, 2], ids=["alone", "with a constant", "and a copy"])
@pytest.mark.parametrize("x", [1.7e9 + 60 * np.arange(30), 1.7e12 + 1e3 * np.arange(30), 1e-18 * np.arange(30)])
def test_the_formula_finds_the_optimum_whatever_the_offset_and_units(x, extra):
    features, target = np.c_[x, np.ones(30), x][:, : 1 + extra], np.arange(30) + y[:30]
    formula, exact = DescentFormula(features, target), mlnotes.least_squares(x, target)
    assert formula.best[1::2].sum() == pytest.approx(exact.w[0], rel=1e-7)
    assert formula.loss(formula.best) == pytest.approx(mlnotes.mse(target, exact.predict(x)), rel=1e-6)
    run = gradient_descent(features, target, formula.max_stable_lr / 4, 10)
    assert_allclose(formula.loss(formula.theta(formula.max_stable_lr / 4, run.epochs)), run.losses, rtol=1e-5)


def test_the_record_is_bounded():
    run = gradient_descent(X, y, 0.01, 54_321)
    assert len(run.path) == len(run.losses) == len(run.epochs) <= 10_002
    assert (run.epochs[0], run.epochs[-1]) == (0, 54_321)
    assert gradient_descent(*regression(10, 1500), 1e-6, 3000).path.size < 2_100_000


@pytest.mark.parametrize("share", [1e-12, 0.1, 0.5, 0.999, 1.01])
@pytest.mark.parametrize("features", [X, np.c_[X, X[:, 0], np.ones(len(X))], X[:, 0], regression(60, 80)[0]])
def test_the_formula_is_the_loop(share, features):
    formula = DescentFormula(features, y)
    lr = share * formula.max_stable_lr
    for start in (None, np.linspace(-1, 1, len(formula.best))):
        run = gradient_descent(features, y, lr, 101, start=start, warn=False)
        path = formula.theta(lr, run.epochs, start)
        assert_allclose(path, run.path, rtol=0, atol=1e-11 * np.abs(run.path).max())
        assert_allclose(formula.loss(path), run.losses, rtol=1e-9)


def test_the_formula_stays_finite_far_past_divergence():
    formula = DescentFormula(X, y)
    assert formula.max_stable_lr == pytest.approx(LIMIT)
    assert 1e30 < formula.loss(formula.theta(100, 10**9)) < np.inf
