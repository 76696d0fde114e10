"""One answer, run beside the solution on each of an exercise's inputs."""

from functools import cached_property
from typing import Any

import numpy as np

from .attempt import Attempt, Limits, Runaway, attempt
from .compare import entries, items, same
from .exercise import Exercise, Function


class Trial:
    """`got` and `want` hold the answer's and the solution's attempts. `got` ends early at a runaway."""

    def __init__(self, exercise: Exercise, function: Function, seed: int) -> None:
        self.exercise, self.function, self.seed = exercise, function, seed
        self.rows, self.cases = zip(*exercise.cases(seed), strict=True)

    @cached_property
    def want(self) -> list[Attempt]:
        """What the solution did."""
        return [self.run(self.exercise.solution, i, Limits(self.exercise.seconds)) for i in range(len(self.cases))]

    @cached_property
    def limits(self) -> Limits:
        """For anything but the solution."""
        return Limits(self.exercise.seconds, entries=10**4 + 100 * max(entries(call.result) for call in self.want))

    @cached_property
    def got(self) -> list[Attempt]:
        """What the answer did."""
        calls: list[Attempt] = []
        for i in range(len(self.cases)):
            calls.append(self.run(self.function, i, self.limits))
            if isinstance(calls[-1].error, Runaway):
                break
        return calls

    @cached_property
    def failing(self) -> list[int]:
        """The cases on which the two differ."""
        return [i for i, got in enumerate(self.got) if not self.agree(got, self.want[i])]

    @cached_property
    def fresh(self) -> "Trial":
        """The same on other inputs, where a coincidence is unlikely to recur."""
        return type(self)(self.exercise, self.function, self.seed + 1)

    def run(self, function: Function, i: int, limits: Limits) -> Attempt:
        """Try a function on one case."""
        return attempt(function, self.cases[i], limits)

    def agree(self, one: Attempt, other: Attempt) -> bool:
        """Did both calls return, and with the same result?"""
        return one.error is None and other.error is None and same(one.result, other.result, self.exercise.tolerance)

    def end_alike(self, one: Attempt, other: Attempt) -> bool:
        """With the same result, or with the same error."""
        return (one.error is not None and repr(one.error) == repr(other.error)) or self.agree(one, other)

    def behaves_like(self, other: Function) -> bool:
        """Does the answer end as `other` does on every input?"""
        return all(self.end_alike(got, self.run(other, i, self.limits)) for i, got in enumerate(self.got))

    def parts(self, result: Any) -> list[Any] | None:
        """One entry for each value that is to be returned, or None if their number is wrong."""
        if not self.exercise.returns:
            return [result]
        values = items(result)
        return values if values is not None and len(values) == len(self.exercise.returns) else None


class Judged(Trial):
    """A trial by the exercise's own judge. It has one case, whose result is the verdict."""

    def __init__(self, exercise: Exercise, function: Function, seed: int) -> None:
        self.exercise, self.function, self.seed = exercise, function, seed
        self.rows, self.cases = (None,), ((),)
        self.want = [Attempt(True)]

    def run(self, function: Function, i: int, limits: Limits) -> Attempt:
        """The judge runs under the limits too, since what the function returns may hold more of the student's code."""
        assert self.exercise.judge
        return attempt(self.exercise.judge, (function, np.random.default_rng(self.seed)), limits)

    def agree(self, one: Attempt, other: Attempt) -> bool:
        """Did both pass, or both fail?"""
        return one.error is None and other.error is None and bool(one.result) == bool(other.result)
