"""Gradient descent: one loop for every loss, penalty, batch size and schedule (chapters 01 to 03, and 10)."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from .column_names import names_of
from .inputs import Array, as_number, as_positive, as_shape
from .lasso import elastic_net
from .logistic import logistic, softmax
from .models import ClassModel, LinearModel
from .penalties import shrink
from .solvers.diagnosis import Status, diagnose
from .solvers.objective import Objective
from .solvers.run import Run

EXACT_FITS = {"mse": elastic_net, "log": logistic, "softmax": softmax}  # "converged" is judged against these


@dataclass(eq=False)
class Descent(LinearModel):
    """The model that a run ended on, and its history.

    `path[i]` is θ = (b, w) after `epochs[i]` epochs and `losses[i]` is the objective there; entry 0 is
    the start. Runs of over 10,000 epochs (fewer with over 200 parameters) are recorded at even intervals.
    `status` is "converged", "unfinished" or "diverged", and `message` says it in a sentence.
    """

    status: Status
    message: str = field(repr=False)
    epochs: Array = field(repr=False)
    losses: Array = field(repr=False)
    path: Array = field(repr=False)
    classes: Array | None = field(repr=False)

    def predict(self, X: ArrayLike) -> Array:
        """The prediction for each row: a number, or a label after a classification loss."""
        return self.scores(X) if self.classes is None else self._classifier().predict(X)

    def predict_proba(self, X: ArrayLike) -> Array:
        """The probability of each class, shape (n, k)."""
        return self._classifier().predict_proba(X)

    def _classifier(self) -> ClassModel:
        if self.classes is None:
            raise ValueError('loss was "mse", which gives no probabilities. Train with "log" or "softmax".')
        return ClassModel(self.w, self.b, self.classes, names=self.names)


def gradient_descent(
    X: ArrayLike,
    y: ArrayLike,
    lr: float,
    epochs: int,
    *,
    loss: str = "mse",
    alpha: float = 0,
    r: float = 0,
    start: ArrayLike | None = None,
    batch_size: int | None = None,
    momentum: float = 0,
    schedule: Callable[[int], float] | None = None,
    seed: int = 0,
    record_steps: bool = False,
    warn: bool = True,
) -> Descent:
    """Repeat θ ← θ − lr · gradient for `epochs` passes over the rows.

    :param loss: "mse", "log" (two classes) or "softmax".
    :param alpha: the penalty's strength. Its L2 part joins the gradient; its L1 part is a proximal step.
    :param r: the share of the penalty that is L1.
    :param start: θ = (b, w) to start from; zero by default.
    :param batch_size: rows per step, reshuffled each epoch from `seed`; all rows by default.
    :param momentum: the share of the previous move that is added to each step, from 0 to below 1.
    :param schedule: maps the epoch (0, 1, ...) to a factor on lr, such as `lambda t: 1 / (1 + t)`.
    :param record_steps: record after each batch, so that the result's `epochs` has fractions.
    :param warn: whether a diverging run also issues its message as a RuntimeWarning.
    """
    lr = as_positive("lr", lr)
    if as_number("momentum", momentum, 0, 1) == 1:
        raise ValueError("momentum is 1, which never slows down. Pass a number from 0 to below 1.")
    objective = Objective(X, y, loss, alpha, r)
    theta = previous = np.zeros(objective.shape) if start is None else as_shape("start", start, objective.shape)
    run = Run(objective, theta, epochs, batch_size, schedule, seed, record_steps)  # deals the rows; keeps the record

    with np.errstate(over="ignore", invalid="ignore"):
        for rows, rate in run.steps(lr, momentum):
            moved = theta - np.dot(rate, objective.gradient(theta, rows))
            if momentum:
                moved += momentum * (theta - previous)
            if alpha * r:
                moved = shrink(moved, rate * objective.l1)  # the soft threshold
            previous, theta = theta, moved
            run.record(theta)

    status, message = diagnose(run, lr, momentum, lambda: EXACT_FITS[loss](X, y, alpha, r))
    if warn and status == "diverged":
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    recorded, losses, path = run.history()
    b, w = path[-1, 0].copy(), path[-1, 1:].copy()
    b = b if b.ndim else float(b)
    return Descent(w, b, status, message, recorded, losses, path, objective.classes, names=names_of(X))
