"""The bookkeeping of a descent: which rows and rate each step gets, and a record of bounded size."""

import math
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from ..inputs import Array, as_count, as_number
from .objective import Objective

MAX_RECORDS = 10_000
MAX_RECORDED_NUMBERS = 2_000_000
MAX_LEAPING_PARAMETERS = 200  # with more, finding the matrix for a leap can cost more than it saves
BLOW_UP = 1e12  # stop once the objective is this many times its starting value


class Run:
    """One descent from `start`. `records` holds (step, objective, θ), and ends before anything blows up."""

    def __init__(
        self,
        objective: Objective,
        start: Array,
        epochs: int,
        batch_size: int | None,
        schedule: Callable[[int], float] | None,
        seed: int,
        record_steps: bool,
    ) -> None:
        if schedule is not None and not callable(schedule):
            raise ValueError(f"schedule is {schedule!r}. Pass a function such as lambda t: 1 / (1 + t).")
        self.objective, self.schedule, self.record_steps = objective, schedule, record_steps
        self.epochs, self.seed, n = as_count("epochs", epochs), as_count("seed", seed), len(objective.X)
        self.batch_size = n if batch_size is None else as_count("batch_size", batch_size, 1)
        self.per_epoch = math.ceil(n / self.batch_size)
        if self.per_epoch == 1:
            objective.expect_full_batches(self.epochs)
        self.step, self.last_step, unit = 0, self.epochs * self.per_epoch, 1 if record_steps else self.per_epoch
        room = min(MAX_RECORDS, MAX_RECORDED_NUMBERS / start.size)
        self.every = unit * max(1, math.ceil(self.last_step / unit / room))
        self.records = [(0, objective(start), start)]
        self.ceiling = BLOW_UP * max(self.records[0][1], objective(np.zeros_like(start)))
        self.blew_up, self.rate = False, 0.0

    def steps(self, lr: float, momentum: float) -> Iterator[tuple[Array | slice, Array | float]]:
        """The rows and the rate for each step."""
        plain = self.objective.is_straight and not self.schedule and not momentum
        worthwhile = self.every > 1 and self.objective.shape[0] <= MAX_LEAPING_PARAMETERS
        return self._leaps(lr) if plain and worthwhile else self._single_steps(lr)

    def _single_steps(self, lr: float) -> Iterator[tuple[Array | slice, float]]:
        """Each epoch deals out a new shuffle."""
        n, size, rng = len(self.objective.X), self.batch_size, np.random.default_rng(self.seed)
        batches: list[Array | slice] = [slice(None)]
        for epoch in range(self.epochs):
            self.rate = lr * as_number("schedule(epoch)", self.schedule(epoch)) if self.schedule else lr
            if size < n:
                order = rng.permutation(n)
                batches = [order[first : first + size] for first in range(0, n, size)]
            for rows in batches:
                if self.blew_up:
                    return
                yield rows, self.rate

    def _leaps(self, lr: float) -> Iterator[tuple[slice, Array]]:
        """All the steps from one record to the next, as one step whose rate is a matrix.

        A step multiplies the MSE's gradient by M = I − lr·H, so k steps move θ by lr (I + M + … + Mᵏ⁻¹) times
        the first gradient.
        """
        H, self.rate = self.objective.hessian_bound(), lr

        @cache
        def rate(k: int) -> Array:
            total = np.zeros_like(H)
            for _ in range(k):
                total += lr * (np.eye(len(H)) - H @ total)
            return total

        while self.step < self.last_step and not self.blew_up:
            k = min(self.every, self.last_step - self.step)
            self.step += k - 1  # `record` counts the last of them
            yield slice(None), rate(k)

    def record(self, theta: Array) -> None:
        """Count a step, and keep its θ if a record is due."""
        self.step += 1
        if self.step % self.every == 0 or self.step == self.last_step:
            value = self.objective(theta)
            self.blew_up = not value <= self.ceiling  # also true of NaN
            if not self.blew_up:
                self.records.append((self.step, value, theta))

    def history(self) -> tuple[Array, Array, Array]:
        """The epochs that were recorded, with the objective and θ at each."""
        steps, losses, path = map(np.array, zip(*self.records, strict=True))
        return steps / self.per_epoch if self.record_steps else steps // self.per_epoch, losses, path
