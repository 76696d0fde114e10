"""The tests in a homework notebook. nbgrader gives a test cell its points unless it raises an error."""

import copy
import functools
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from IPython.display import display

from ..checking.checker import judge
from ..checking.exercise import Function, Mistake
from ..checking.problem import Problem
from ..checking.verdict import Verdict
from .context import Lesson


class NoMarks(Exception):
    """An answer has earned nothing. The verdict above it says why."""

    def _render_traceback_(self) -> list[str]:  # IPython shows this in place of a traceback into our code
        return [str(self)]


class CannotMark(Exception):
    """The fault is not in an answer, so a zero would be a wrong mark. It stops the marking of a student's work."""


class Homework:
    """A chapter's tests. They find answers by name, so one that is missing or misnamed gets a verdict too.

    :param names: the notebook's `globals()`.
    :param edition: that of the mlnotes which wrote the notebook.
    """

    def __init__(self, chapter: str, names: dict[str, Any], edition: str = "") -> None:
        self.lesson, self.names = Lesson(chapter), names
        marking = os.environ.get("NBGRADER_EXECUTION") == "autograde"
        if edition and edition.split()[-1] != (installed := self.lesson.edition()).split()[-1]:
            change = f'This homework is from mlnotes "{edition}", and its tests differ in the installed "{installed}".'
            if marking:
                raise CannotMark(f"{change} Mark it with the mlnotes that wrote it.")
            print(f"{change}\nThe checks here may disagree with your marks. Ask your instructor which to install.")
        if marking:  # if an upgraded library breaks a solution, marking stops here
            for exercise in self.lesson.practice.exercises.values():
                for _, arguments in exercise.cases()[:1]:
                    exercise.solution(*copy.deepcopy(arguments))
        self._lessons_names: dict[str, Any] = {"__name__": "lesson"}
        self._called: set[str] = set()
        exec("import numpy as np, mlnotes", self._lessons_names)

    def given(self, name: str) -> Function:
        """One of the lesson's functions, for answers to call."""
        exec(compile(self.lesson.function(name), "<lesson>", "exec"), self._lessons_names)
        function = self._lessons_names[name]

        @functools.wraps(function)
        def noted(*arguments: Any, **options: Any) -> Any:
            self._called.add(name)
            return function(*arguments, **options)

        return noted

    def check(self, name: str, seed: int = 0) -> None:
        """Say what is right or wrong with the function of this name. Another seed gives other inputs."""
        _advise(name, self._judge(name, seed))

    def check_form(self, name: str, count: int) -> None:
        """Say whether a problem's answer has the right number of numbers. Their values are not looked at."""
        _advise(name, self._form(name, count))

    def mark(self, name: str, seed: int) -> None:
        """The hidden test of a function."""
        verdict = self._judge(name, seed)
        _require(name, replace(verdict, message=f"*Hidden test, on fresh inputs.* {verdict.message}"))

    def mark_numbers(self, name: str, answer: Any, worked: str, mistakes: Sequence[tuple[str, str, Any]]) -> None:
        """The hidden test of a problem. The arguments are those of a `Problem`."""
        verdict = Problem("", answer, worked, [Mistake(*each) for each in mistakes]).mark(self.names.get(name))
        _require(name, replace(verdict, footer="" if verdict else f"**Worked solution.** {worked}"))

    def _judge(self, name: str, seed: int) -> Verdict:
        if not callable(function := self.names.get(name)):
            return _missing(name)
        self._called.clear()
        verdict = judge(self.lesson.practice.exercises[name], function, seed)
        if verdict and (helper := self.lesson.context.solved_by.get(name)) in self._called:
            message = f"The result is right, but the given function `{helper}` did the work. Write this one yourself."
            return Verdict("wrong", "borrowed_helper", message)
        return verdict

    def _form(self, name: str, count: int) -> Verdict:
        if name not in self.names:
            return _missing(name)
        # No number equals these, so only the form of the answer can decide the verdict.
        verdict = Problem("", dict.fromkeys(map(str, range(count)), float("nan")), "").mark(self.names[name])
        if verdict.id == "blank":
            return Verdict("waiting", "blank", f"Work it out on paper, and put a number for each `...` in `{name}`.")
        if verdict.id == "count" and count > 1:
            return replace(verdict, message=f"Give {count} numbers, with commas between them and points for decimals.")
        if verdict.id in ("count", "not_a_number"):
            return verdict
        return Verdict(
            "unchecked", "recorded", "Your answer has the right form. Its value is marked after you hand in."
        )


def _missing(name: str) -> Verdict:
    return Verdict("wrong", "missing", f"`{name}` is not defined. The cell above must define it, and run to its end.")


def _advise(name: str, verdict: Verdict) -> None:
    """A visible test raises only under nbgrader, so that a student's Run All goes on to the end."""
    if "NBGRADER_EXECUTION" not in os.environ:
        reminder = "Each time that you change your answer, run its cell before this one."
        display(replace(verdict, footer=reminder) if verdict.status == "waiting" else verdict)
    elif verdict.id != "recorded":  # the hidden test is about to say more
        _require(name, verdict)


def _require(name: str, verdict: Verdict) -> None:
    display(verdict)
    if not verdict:
        raise NoMarks(f"No marks for {name}.")
