"""What a homework notebook takes from a chapter: its tasks, with as much of the lesson as they need."""

import ast
import importlib
import inspect
import re
import tomllib
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from ..checking.chapter import Practice
from .cells import TASKS, Cell, digest, tags, text
from .editions import newest


@dataclass
class Context:
    """A chapter's table in context.toml, which describes the fields."""

    about: str = ""
    section: str = ""
    setup: str = ""
    given: list[str] = field(default_factory=list)
    solved_by: dict[str, str] = field(default_factory=dict)
    statements: dict[str, str] = field(default_factory=dict)
    headings: dict[str, str] = field(default_factory=dict)


@dataclass
class Task:
    """An exercise as the lesson sets it. `lead` has the type and text of each cell between its heading and its code."""

    name: str
    heading: str
    lead: list[tuple[str, str]]
    starter: str


class Lesson:
    """A chapter of the package, read for homework."""

    def __init__(self, chapter: str) -> None:
        contexts = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
        self.context = Context(**contexts.get(chapter, {}))
        self.cells = newest(chapter, solutions=False)[0]["cells"]
        self._module = importlib.import_module(f"mlnotes.practice.ch{chapter}")
        self.practice: Practice = self._module.practice
        self.title = text(self.cells[0]).partition("\n")[0].lstrip("# ")

    def about(self) -> str:
        """The notation and formulas, under a heading."""
        if not (heading := self.context.section):
            return f"## What you need\n\n{self.context.about.strip()}"
        return next(text(cell) for cell in self.cells if text(cell).startswith(heading))

    def edition(self) -> str:
        """The release, and a digest of what decides the chapter's marks. A clone changes between releases."""
        tests = Path(__file__).with_name("homework.py").read_text(encoding="utf-8")
        parts = [tests, inspect.getsource(self._module), *map(self.function, self.context.given)]
        return f"{version('mlnotes')} {digest(''.join(parts))}"

    def function(self, name: str) -> str:
        """The lesson's last definition of a function."""
        code = [text(cell) for cell in self.cells if cell["cell_type"] == "code"]
        steps = [(source, step) for source in code for step in ast.parse(source).body]
        source, step = [each for each in steps if isinstance(each[1], ast.FunctionDef) and each[1].name == name][-1]
        return ast.get_source_segment(source, step) or ""

    def problems(self) -> list[str]:
        """The problems' keys, in the lesson's order."""
        return [_subject(cell, "problem") for cell in self.cells if "problem" in tags(cell)]

    def exercises(self) -> list[Task]:
        """The exercises, in the lesson's order."""
        return [self._task(place) for place, cell in enumerate(self.cells) if "exercise" in tags(cell)]

    def _task(self, place: int) -> Task:
        name, lead = _subject(self.cells[place], "exercise"), list[tuple[str, str]]()
        for cell in reversed(self.cells[:place]):
            if cell["cell_type"] == "code":
                lead.insert(0, ("code", _without_figures(text(cell))))
                continue
            *before, statement = re.split(r"(?m)^#+ (.*)$", text(cell))
            lead.insert(0, ("markdown", statement.strip()))
            if before:
                break
        if name in self.context.statements:
            lead[-1] = ("markdown", self.context.statements[name].strip())
        heading = self.context.headings.get(name, before[-1])
        return Task(name, heading, lead, text(self.cells[place]).rpartition("\n")[0].strip())


def _subject(cell: Cell, kind: str) -> str:
    return re.findall(TASKS[kind], text(cell).rpartition("\n")[2])[0]


def _without_figures(source: str) -> str:
    """A figure is the last value of its cell, from the module that lessons call `figures`."""
    last = ast.parse(source).body[-1]
    if any(isinstance(node, ast.Name) and node.id == "figures" for node in ast.walk(last)):
        return "\n".join(source.splitlines()[: last.lineno - 1]).strip()
    return source
