"""The right answers to a homework notebook, by the id of their cell."""

import ast
import re

from mlnotes.course.cells import tags, text
from mlnotes.course.editions import newest


def role(cell, name):
    return cell["metadata"]["nbgrader"].get(name)


def right_answers(chapter, cells):
    """The lesson's printed solutions, and the numbers in the instructor's version of the notebook."""
    lesson = newest(chapter)[0]["cells"]
    exercises, solutions = ([cell for cell in lesson if tag in tags(cell)] for tag in ("exercise", "solution"))
    answers = {
        exercise["id"]: "\n".join(re.findall(r"```python\n(.*?)```", text(solution), re.DOTALL))
        for exercise, solution in zip(exercises, solutions, strict=True)
    }
    for cell in cells:
        if cell["id"].startswith("test-problem-"):
            call = ast.parse(text(cell)).body[-1].value
            key = ast.literal_eval(call.keywords[0].value)
            numbers = list(key.values()) if isinstance(key, dict) else [key]
            answers[cell["id"].removeprefix("test-")] = f"{call.args[0].value} = {numbers}"
    return answers
