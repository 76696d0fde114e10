"""A chapter's exercises, questions and problems, behind the three calls that a notebook makes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

from .checker import judge
from .exercise import Exercise, Function
from .problem import Maker, draw
from .question import Question
from .verdict import Verdict, code


class Practice:
    """Exercises are known by their function's name, and questions and problems by a short key."""

    def __init__(
        self,
        exercises: Sequence[Exercise] = (),
        questions: Mapping[str, Question] | None = None,
        problems: Mapping[str, Maker] | None = None,
    ) -> None:
        self.exercises = {exercise.solution.__name__: exercise for exercise in exercises}
        self.questions = dict(questions or {})
        self.problems = dict(problems or {})

    def check(self, function: Function, seed: int = 0) -> Verdict:
        """Try your function on several inputs, and say what is right or wrong. Another seed gives other inputs."""
        if not callable(function):
            return Verdict("unchecked", "not_a_function", "Pass the function itself, uncalled: `check(name)`.")
        name = getattr(function, "__name__", "")
        if name not in self.exercises:
            return _unknown(name, self.exercises)
        return judge(self.exercises[name], function, _whole(seed))

    def ask(self, key: str, shows: Any = None) -> Question | Verdict:
        """The question with this key, below the picture or output that it `shows`."""
        if key not in self.questions:
            return _unknown(key, self.questions)
        return self.questions[key] if shows is None else replace(self.questions[key], shows=shows)

    def by_hand(self, key: str, answer: Any = ..., seed: int = 0, solution: bool = False) -> Verdict:
        """Show a problem and mark your answer. Another seed gives new numbers, and `solution=True` the working."""
        if key not in self.problems:
            return _unknown(key, self.problems)
        problem = draw(self.problems[key], _whole(seed))
        verdict = problem.mark(answer)
        if solution:
            footer = (
                f"**Worked solution.** {problem.worked}\n\nFor new numbers, set `seed={seed + 1}`, `solution=False`."
            )
        elif verdict.status == "waiting":
            footer = "Three significant figures are enough. To see the working, add `solution=True`."
        else:
            footer = f"To see the working, add `solution=True`. For new numbers, set `seed={seed + 1}`."
        return replace(verdict, statement=problem.text, footer=footer)


def _whole(seed: int) -> int:
    if not isinstance(seed, Integral) or seed < 0:
        raise ValueError(f"seed is {seed!r}. It must be a whole number, 0 or more.")
    return seed


def _unknown(name: str, known: Mapping[str, Any]) -> Verdict:
    message = (
        f"This chapter has nothing called {code(repr(name))}. The name may have been changed, or this notebook may be "
        "from an earlier edition of the course. If it is, save and close it, and update the course, which keeps your "
        "work: in a terminal, go to the folder that you cloned and run `uv run --no-dev mlnotes update`. If you "
        "installed with pip or conda, run `mlnotes update` in that environment. If your notebooks are not in "
        "`~/mlnotes-course`, add their folder to the command."
    )
    return Verdict("unchecked", "unknown", message, f"Known names: {', '.join(known)}" if known else "")
