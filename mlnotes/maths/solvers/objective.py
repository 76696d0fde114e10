"""What gradient descent minimises, with its gradient and curvature."""

import numpy as np
from numpy.typing import ArrayLike

from ..features import design_matrix
from ..inputs import Array
from ..losses import LOSSES, prepare
from ..penalties import strengths, weighted_penalty

MAX_CURVATURE = {"mse": 2, "log": 1 / 4, "softmax": 1 / 2}  # the most that a slope can change per unit of score


class Objective:
    """The data loss plus the penalty, as a function of θ = (b, w)."""

    def __init__(self, X: ArrayLike, y: ArrayLike, loss: str, alpha: float, r: float) -> None:
        X, self.y, self.classes = prepare(X, y, loss)
        self.X, self.loss, self.max_curvature = design_matrix(X), LOSSES[loss], MAX_CURVATURE[loss]
        self.shape = self.X.shape[1:] + self.y.shape[1:]
        penalised = np.ones(self.shape)
        penalised[0] = 0
        self.l1, self.l2 = (strength * penalised for strength in strengths(alpha, r))
        self.penalised = alpha > 0
        self._line: tuple[Array, Array] | None = None

    def __call__(self, theta: Array) -> float:
        value = self.loss(self.X.dot(theta), self.y)[0]
        return value + weighted_penalty(theta, self.l1, self.l2) if self.penalised else value

    def gradient(self, theta: Array, rows: Array | slice = slice(None)) -> Array:
        """The gradient on the given rows, of everything but the L1 term."""
        if self._line is not None:
            return self._line[0].dot(theta) + self._line[1]
        X = self.X[rows]
        gradient = X.T.dot(self.loss(X.dot(theta), self.y[rows])[1]) / len(X)
        return gradient + self.l2 * theta if self.penalised else gradient

    def expect_full_batches(self, steps: int) -> None:
        """The MSE's gradient is Hθ plus its value at 0. Where that pays, use it, and pass over the rows no more."""
        if self.classes is None and self.shape[0] < min(len(self.X), steps):
            self._line = self.hessian_bound(), self.gradient(np.zeros(self.shape))

    @property
    def is_straight(self) -> bool:
        """Whether `gradient` is Hθ plus a constant, and is all that moves θ."""
        return self._line is not None and not self.l1.any()

    def hessian_bound(self) -> Array:
        """H for the MSE; for the other losses, a matrix that the Hessian never exceeds."""
        decay = self.l2.reshape(len(self.l2), -1)[:, 0]
        return self.max_curvature / len(self.X) * self.X.T @ self.X + np.diag(decay)

    def largest_curvature(self) -> tuple[float, bool]:
        """λmax of `hessian_bound` or a little more, and whether the gradient changes exactly that fast."""
        straight = self.classes is None and not self.l1.any()
        if self.X.shape[1] > 2000:  # too wide to form the matrix: bound its two terms separately
            curvature = self.max_curvature / len(self.X) * np.linalg.norm(self.X, 2) ** 2 + self.l2.max()
            return curvature, straight and not self.penalised
        return float(np.linalg.eigvalsh(self.hessian_bound())[-1]), straight
