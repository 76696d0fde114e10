"""Write chapters' exercises and problems as an assignment, in a course folder of nbgrader's."""

import itertools
import re
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from .. import files
from ..checking.problem import Maker, Problem, draw
from .cells import Cell, Notebook, task_id
from .context import Lesson, Task
from .copies import all_or_none
from .editions import serialise

POINTS = {"exercise": 2, "problem": 1}
STARTER = "mlnotes_starter"  # in an answer cell's metadata: the code that is released, whatever the cell holds
STAMP = "mlnotes_homework"  # in a notebook's metadata: tells it from the same chapter with other numbers
HOOK = """\
try:
    from mlnotes.course.marking import configure
except ImportError as error:  # nbgrader would go on without these settings
    raise SystemExit(f"Run nbgrader in the environment that has mlnotes. {error}")
configure(c)
"""
CONFIG = rf"""c = get_config()

# Releases the starting code, finds renamed notebooks, and keeps one bad answer from costing the others their marks.
{HOOK}
c.CourseDirectory.course_id = "mlnotes"
c.Execute.timeout = 30  # seconds, for each of a student's cells
# The feedback shows what the hidden tests found, and not their code.
c.GenerateFeedback.preprocessors.prepend(["nbgrader.preprocessors.ClearHiddenTests"])

# For `nbgrader zip_collect`. The first sorts a download into a folder for each student, and the second reads those.
c.ZipCollectApp.extractor_plugin = "mlnotes.course.marking.submissions.Extractor"
c.FileNameCollectorPlugin.named_regexp = r".*[/\\](?P<student_id>.+)[/\\](?P<file_id>.+)"
"""
INTRODUCTION = """\
# Homework {title}

This notebook is worth {points}. Run the first code cell, and then answer each task in the cell that it provides.

- The locked cell under an answer checks it. Run both as often as you like.
- A function is also marked on fresh inputs, and gets all its points or none. Further questions about it are not marked.
- For a problem, write a number in place of each `...`. Three significant figures are enough.
  The check sees only the form of your answer, and not whether it is right.

Before you hand in, choose **Kernel ▸ Restart Kernel and Run All Cells**, read each check, and save.
You may add cells. Hand in this file itself, and not a PDF or a script made from it.
"""
FITS = """\
A fit such as `mlnotes.least_squares(X, y)` adds the intercept itself, and returns a model with the weights `.w`,
the intercept `.b` and `.predict(X_new)`. `mlnotes.mse(y, y_hat)` is the mean squared error.
"""


def _cell(kind: str, name: str, source: str, role: str = "locked", points: int = 0) -> Cell:
    """A cell whose role for nbgrader is `locked`, `answer` or `test`."""
    roles = {"grade": role == "test", "solution": role == "answer", "locked": role != "answer", "task": False}
    grading = roles | {"grade_id": name, "schema_version": 3} | ({"points": points} if role == "test" else {})
    metadata = {"nbgrader": grading} | ({STARTER: source.strip()} if role == "answer" else {})
    cell = {"cell_type": kind, "id": name, "metadata": metadata, "source": source.strip().splitlines(keepends=True)}
    return cell | ({"execution_count": None, "outputs": []} if kind == "code" else {})


def _task(kind: str, name: str, heading: str, lead: list[tuple[str, str]], starter: str, tests: str) -> Iterator[Cell]:
    name, (_, statement) = task_id(kind, name), lead[0]
    lead = [("markdown", f"## {heading} ({_points(POINTS[kind])})\n\n{statement}"), *lead[1:]]
    for place, (cell_type, source) in enumerate(lead):
        yield _cell(cell_type, f"text-{place}-{name}", source)
    yield _cell("code", name, starter, "answer")
    yield _cell("code", f"test-{name}", tests, "test", POINTS[kind])


def _points(count: int) -> str:
    return "1 point" if count == 1 else f"{count} points"


def _tests(visible: str, hidden: str) -> str:
    return f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"


def _exercise(task: Task) -> Iterator[Cell]:
    tests = _tests(f'homework.check("{task.name}")', f'homework.mark("{task.name}", seed={secrets.randbits(32)})')
    return _task("exercise", task.name, task.heading, task.lead, task.starter, tests)


def _plain(numbers: Any) -> Any:
    """Python's own numbers, which print as code."""
    if isinstance(numbers, dict):
        return {name: _plain(number) for name, number in numbers.items()}
    return tuple(map(_plain, numbers)) if np.ndim(numbers) else np.asarray(numbers).item()


def fresh(maker: Maker) -> Problem:
    """A problem with other numbers than those that the lesson shows first."""
    shown = draw(maker, 0).text
    drawn = (draw(maker, secrets.randbits(32)) for _ in itertools.count())
    return next(problem for problem in drawn if problem.text != shown)


def _problem(number: int, key: str, problem: Problem) -> Iterator[Cell]:
    """The test holds the answer itself. From a seed, a later mlnotes might draw other numbers than were set."""
    name, count = f"answer_{number}", len(problem.names) or 1
    blank = f"({', '.join(['...'] * count)})    # {', '.join(problem.names)}" if problem.names else "..."
    mistakes = "".join(f"        {(each.id, each.message, _plain(each.gives))!r},\n" for each in problem.mistakes)
    hidden = (
        f'homework.mark_numbers(\n    "{name}",\n    answer={_plain(problem.answer)!r},\n'
        f"    worked={problem.worked!r},\n    mistakes=[\n{mistakes}    ],\n)"
    )
    tests = _tests(f'homework.check_form("{name}", count={count})', hidden)
    return _task("problem", key, f"Problem {number}", [("markdown", problem.text)], f"{name} = {blank}", tests)


def _setup(chapter: str, lesson: Lesson) -> str:
    imports = "import numpy as np\n\nimport mlnotes\nfrom mlnotes.course.homework import Homework"
    start = f'homework = Homework("{chapter}", globals(), edition="{lesson.edition()}")'
    given = [f'{name} = homework.given("{name}")' for name in lesson.context.given]
    return "\n".join([f"{imports}\n{lesson.context.setup}".strip(), "", start, *given])


def notebook(chapter: str) -> Notebook:
    """The instructor's version of a chapter's homework, with new numbers and new hidden seeds."""
    lesson = Lesson(chapter)
    tasks = [cell for task in lesson.exercises() for cell in _exercise(task)]
    for number, key in enumerate(lesson.problems(), 1):
        tasks += _problem(number, key, fresh(lesson.practice.problems[key]))
    fits = FITS if re.search(r"mlnotes\.\w", str(tasks)) else ""
    cells = [
        _cell("markdown", "introduction", INTRODUCTION.format(title=lesson.title, points=_points(worth(tasks)))),
        _cell("code", "setup", _setup(chapter, lesson)),
        _cell("markdown", "about", f"{lesson.about()}\n\n{fits}"),
        *tasks,
    ]
    kernel = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
    metadata = {"kernelspec": kernel, STAMP: secrets.token_hex(4)}
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def worth(cells: list[Cell]) -> int:
    """The points that these cells carry."""
    return sum(cell["metadata"]["nbgrader"].get("points", 0) for cell in cells)


def write(folder: Path, name: str, chapters: list[str]) -> dict[Path, Notebook]:
    """Write a new assignment, and nbgrader's settings if there are none. Nothing that is there is changed."""
    source, config = folder / "source" / name, folder / "nbgrader_config.py"
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file. Name a folder.")
    if source.exists() and any(source.iterdir()):
        raise ValueError(f"{source} is there already, and was left as it is. For another assignment, add --name NAME.")
    if config.exists() and b"mlnotes.course.marking" not in config.read_bytes():
        advice = "Add these lines at its end, and run this again:"
        raise ValueError(f"{config} lacks the settings that this homework needs. {advice}\n\n{HOOK}")
    notebooks = {source / f"homework_{chapter}.ipynb": notebook(chapter) for chapter in chapters}
    source.mkdir(parents=True, exist_ok=True)
    if not config.exists():
        files.write_new(config, CONFIG.encode())
    with all_or_none() as written:  # a part would pass for the whole assignment
        for path, content in notebooks.items():
            files.write_new(path, serialise(content))
            written.append(path)
    return notebooks
