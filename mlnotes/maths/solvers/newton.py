"""Newton's method for the classifiers, with its penalty, its short cuts and its safeguards.

Each step fits a bowl to the loss, from its gradient and Hessian, and heads for the bowl's bottom.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..column_names import names_of
from ..inputs import Array, as_features, as_labels
from ..losses import class_targets
from ..models import ClassModel, ConvergenceError, SeparableError
from ..penalties import shrink, strengths, weighted_penalty
from .active_set import Bowl, minimise
from .centred import BLOCK, Centred, Kernel, rough_centre
from .factors import back_substitute, cholesky, is_well_conditioned, row_space, solve_factored
from .from_rows import inverse_root

MAX_STEPS = 200
MAX_PARAMETERS = 4000  # the Hessian then takes 128 MB
TOLERANCE = 1e-14  # converged: a step promises less than this share of the objective
ROUNDING = 1e-12  # a rise in the objective as small as this may be only noise
DAMPING = 1e-13  # keeps the step finite along flat directions, such as duplicate columns
MANY_PARAMETERS = 64  # from here on, one Hessian costs as much as many gradients
NEW_COLUMNS = 40  # of a wide X under L1, that may join at once
SETTLED = 5  # steps that leave the zeros as they are
TYPICAL_CURVATURE = 0.05  # a guess at p(1 − p)
SEPARABLE = (
    "The classes in y are separable, wholly or in part: the loss keeps falling as the weights grow, "
    "so alpha = 0 has no finite optimum. Pass alpha above 0, such as alpha=0.01."
)

LossAndGradient = Callable[[Array, Array, Array], tuple[float, Array]]
Hessian = Callable[[Array, Array], Array]


class TooManyParameters(ValueError):
    """The Hessian would not fit in memory."""


def newton(
    loss_and_gradient: LossAndGradient, hessian: Hessian, X: ArrayLike, y: ArrayLike, loss: str, alpha: float, r: float
) -> ClassModel:
    """The classifier that minimises the loss plus the penalty."""
    names, X = names_of(X), as_features(X)
    (classes, index), (l1, l2), (n, d) = as_labels(y, X), strengths(alpha, r), X.shape
    narrowed = d > n and l1 == 0  # without L1 the weights are a mix of the rows, so n unknowns per class will do
    shape = (1 if loss == "log" else len(classes), 1 + (n if narrowed else d))
    if shape[0] * shape[1] > MAX_PARAMETERS:
        raise TooManyParameters(
            f"X and the {len(classes):,} classes in y need {shape[0] * shape[1]:,} parameters, over the limit of "
            f"{MAX_PARAMETERS:,}. If y is a quantity, use a regression; otherwise use fewer columns or classes."
        )
    y = class_targets(index, len(classes), loss)
    widen: Callable[[Array], Array]
    if l1 == l2 == 0 and not (data := Centred(X, index)).well_conditioned:
        F = inverse_root(data)  # with no penalty, any mix of the columns gives the same fit: take an orthonormal one
        centre, A, widen = data.x_mean, _with_ones((X - data.x_mean) @ F), F.dot
    elif narrowed:
        centre, A, widen = _narrow(X)
    else:
        centre = rough_centre(X)
        A, widen = _with_ones(X, centre), np.copy
    penalised = np.ones((shape[0], A.shape[1]))
    penalised[:, 0] = 0
    search = Search(loss_and_gradient, hessian, l1 * penalised.ravel(), l2 * penalised.ravel())
    theta = search.run_on_few_columns(A, y) if l1 and d > n else search.run(A, y)[0]
    theta = theta.reshape(y.shape[1:] + (-1,)).T
    w = widen(theta[1:])
    b = theta[0] - centre @ w
    # Adding the same to every class changes no probability, so softmax gets the centred answer.
    return ClassModel(w, b - b.mean() if b.ndim else float(b), classes, names=names)


def _with_ones(X: Array, centre: Array | float = 0) -> Array:
    """The design matrix of X − centre, made in one pass."""
    A = np.empty((len(X), 1 + X.shape[1]))
    A[:, 0] = 1
    np.subtract(X, centre, out=A[:, 1:])
    return A


def _narrow(X: Array) -> tuple[Array, Array, Callable[[Array], Array]]:
    """The means of a wide X, a design matrix that gives the same scores for the same penalty, and the way back to w."""
    kernel = Kernel(X)
    if is_well_conditioned(kernel.K):
        L = np.linalg.cholesky(kernel.K)
        return kernel.x_mean, _with_ones(L, L.mean(axis=0)), lambda v: kernel.widen(back_substitute(L.T, v))
    Q = row_space(centred := X - kernel.x_mean)
    return kernel.x_mean, _with_ones(centred @ Q), lambda v: Q @ v


class Curvature(NamedTuple):
    """The Hessian, as diag(scale) RᵀR diag(scale)."""

    R: Array
    scale: Array

    def step(self, theta: Array, gradient: Array, l1: Array) -> Array:
        """From θ to the bottom of the bowl, L1 penalty included."""
        R, scale = self
        if not l1[-1]:
            return solve_factored(R, -gradient / scale) / scale
        u = theta * scale
        bowl = Bowl(R, R.dot(u).dot(R) - gradient / scale, l1 / scale, np.zeros(len(u)))
        return minimise(bowl, u) / scale - theta


class Search(NamedTuple):
    """A loss with its penalty. Here θ is flat, class after class, and each entry has its own l1 and l2."""

    loss_and_gradient: LossAndGradient
    hessian: Hessian
    l1: Array
    l2: Array

    def curvature(self, A: Array, theta: Array) -> Curvature:
        """The Hessian at θ (not flat), summed over blocks of rows, penalised and factorised."""
        H, d = self.hessian(A[:BLOCK], theta), A.shape[1]
        for first in range(BLOCK, len(A), BLOCK):
            block = A[first : first + BLOCK]
            H += (self.hessian(block, theta) - H) * (len(block) / (first + len(block)))  # the mean so far
        diagonal = H.ravel()[:: len(H) + 1]
        diagonal += self.l2
        if theta.ndim == 2:  # the loss is flat along "raise every class's intercept": curve it, so steps avoid it
            H[::d, ::d] += diagonal[::d].mean()
        scale = np.sqrt(np.where(diagonal > 0, diagonal, 1))
        H /= scale
        H /= scale[:, None]
        for damping in (DAMPING, 1e-10, 1e-7, 1e-4, 1e-1, len(H)):  # rounding can leave H just short of a bowl
            diagonal[:] = 1 + damping
            if (R := cholesky(H)) is not None:
                return Curvature(R, scale)
        raise ConvergenceError("The Hessian overflowed. Standardise X.")

    def run_on_few_columns(self, A: Array, y: Array) -> Array:
        """The optimal θ where L1 leaves most columns out: fit a few, and add those whose slope exceeds the penalty."""
        l1, l2 = (strength.reshape(-1, A.shape[1]) for strength in (self.l1, self.l2))
        theta = self.guess(A, y).reshape(l1.shape)
        used = np.union1d(0, np.flatnonzero(theta.any(axis=0)))
        while True:
            few = self._replace(l1=l1[:, used].ravel(), l2=l2[:, used].ravel())
            theta[:, used] = few.run(A[:, used], y, theta[:, used].ravel())[0].reshape(len(theta), -1)
            gradient = self.loss_and_gradient(A, y, theta.reshape(y.shape[1:] + (-1,)).T)[1].T
            excess = (np.abs(gradient) - l1).max(axis=0)
            excess[used] = -np.inf
            wanted = np.count_nonzero(excess > 0)
            if not wanted:
                return theta.ravel()
            used = np.append(used, np.argsort(-excess)[: min(wanted, NEW_COLUMNS + len(used) // 2)])

    def evaluate(self, A: Array, y: Array, theta: Array) -> tuple[float, Array]:
        """The objective, and the gradient of all but its L1 part."""
        value, gradient = self.loss_and_gradient(A, y, theta.reshape(y.shape[1:] + (-1,)).T)
        return value + weighted_penalty(theta, self.l1, self.l2), gradient.T.ravel() + self.l2 * theta

    def guess(self, A: Array, y: Array) -> Array:
        """A θ with about the right zeros, from proximal steps with momentum. Going uphill halves the rates."""
        size = np.resize((A**2).mean(axis=0), len(self.l1))
        rates = 1 / np.where(size > 0, size, 1)
        theta = ahead = np.zeros(len(rates))
        lowest, streak, settled = self.evaluate(A, y, theta)[0], 0, 0
        for _ in range(MAX_STEPS):
            new = shrink(ahead - rates * self.evaluate(A, y, ahead)[1], rates * self.l1)
            if (value := self.evaluate(A, y, new)[0]) <= lowest:
                settled = settled + 1 if np.array_equal(new == 0, theta == 0) else 0
                theta, ahead = new, new + streak / (streak + 3) * (new - theta)
                lowest, streak, rates = value, streak + 1, 1.03 * rates
            else:
                ahead, streak, rates = theta, 0, rates / 2
            if settled == SETTLED:
                break
        return theta * (np.count_nonzero(theta) <= y.size)  # more weights than the rows can pin down are no help

    def run(self, A: Array, y: Array, start: Array | None = None) -> tuple[Array, Curvature | None]:
        """The optimal θ, and the last Hessian used."""
        l1, l2, shape = self.l1, self.l2, y.shape[1:] + (-1,)
        unpenalised, evaluate = not (l1[-1] or l2[-1]), partial(self.evaluate, A, y)
        theta, curvature = np.zeros(len(l1)) if start is None else start, None
        if len(A) > max(4000, 100 * A.shape[1]):  # an eighth of the rows gives a good start and a good Hessian
            sample = np.sort(np.random.default_rng(0).choice(len(A), len(A) // 8, replace=False))
            with suppress(SeparableError, ConvergenceError):  # true of the sample need not be true of all rows
                if np.ptp(y[sample], axis=0).all():
                    theta, curvature = self.run(A[sample], np.asfortranarray(y[sample]))

        if curvature is None and len(theta) > MANY_PARAMETERS and l2[-1] and not l1[-1]:
            theta = _head_start(evaluate, A.T @ A * (TYPICAL_CURVATURE / len(A)) + np.diag(l2[: A.shape[1]]), theta)

        (value, gradient), last_promise = evaluate(theta), np.inf
        for _ in range(MAX_STEPS):
            if unpenalised and value * len(A) < np.log(2):  # so every row's own class has a probability above ½
                raise SeparableError(SEPARABLE)
            # The Hessian costs far more than the gradient, so keep it for as long as the steps shrink fast.
            for fresh in (False, True):
                if fresh or curvature is None:
                    curvature = self.curvature(A, theta.reshape(shape).T)
                step = curvature.step(theta, gradient, l1)
                if y.ndim == 2 and not l1[-1]:  # at the optimum each feature's weights sum to zero: keep them so
                    step = (step.reshape(shape) - step.reshape(shape).mean(axis=0)).ravel()
                promise = -gradient.dot(step) - l1.dot(np.abs(theta + step) - np.abs(theta))
                finished = promise <= TOLERANCE * value + 1e-16
                if promise < last_promise / 20 and not (finished and unpenalised):  # `inference` needs every digit
                    break
            last_promise = promise
            if unpenalised and promise < 1e-4 and _separates(A @ step.reshape(shape).T, y, finished):
                raise SeparableError(SEPARABLE)
            if finished:
                return theta + step, curvature
            for halvings in range(60):  # halve the step until it delivers some of its promise
                share = 0.5**halvings
                new_value, gradient = evaluate(theta + share * step)
                if new_value <= value + ROUNDING - 1e-4 * share * promise:
                    break
            theta, value = theta + share * step, new_value
        raise ConvergenceError(
            f"Newton's method did not converge in {MAX_STEPS} steps. Standardise X (before taking any powers), "
            "or raise alpha."
        )


def _head_start(evaluate: Callable[[Array], tuple[float, Array]], H: Array, theta: Array) -> Array:
    """The best θ of some cheap steps, with one rough Hessian H for every class and Barzilai and Borwein's rates."""
    if not is_well_conditioned(H):
        return theta
    inverse, rate = np.linalg.inv(H), 0.2
    lowest, gradient = evaluate(theta)
    best, direction = theta, gradient.reshape(-1, len(H)).dot(inverse).ravel()
    for _ in range(40):
        theta = theta - rate * direction
        value, new_gradient = evaluate(theta)
        new_direction = new_gradient.reshape(-1, len(H)).dot(inverse).ravel()
        if value < lowest:
            lowest, best = value, theta
        change = gradient - new_gradient
        bend = change.dot(direction - new_direction)
        if new_gradient.dot(new_direction) < 1e-8 * value or not bend > 0:
            break
        rate, gradient, direction = rate * change.dot(direction) / bend, new_gradient, new_direction
    return best


def _separates(change: Array, y: Array, flat: bool) -> bool:
    """Does a change of the scores help some rows against a rival class, and hurt none?

    Then repeating it lowers the loss for ever. Once the loss is flat, any real change is a sign of the same.
    """
    gains = change * (2 * y - 1) if y.ndim == 1 else (change * y).sum(axis=1, keepdims=True) - change
    best, worst = gains.max(), -gains.min()
    return max(best, worst) > 1e-3 if flat else best > 0.5 and worst < 1e-10 * best
