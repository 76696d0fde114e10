"""A chapter's exercises and problems on the web edition: their HTML, and the archive that `kernel.py` reads."""

import html
import io
import json
import pickle
import re
import subprocess
import sys
import zlib
from importlib import import_module
from pathlib import Path
from types import FunctionType
from typing import Any

import nbformat
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from mlnotes.checking.problem import Problem, draw
from mlnotes.course.cells import TASKS

from .chapters import NOTEBOOKS, run_cell, tags
from .site_python import KERNEL, fingerprint, write_zip
from .web.python.kernel import PACKAGES, definitions

SEEDS = range(20)  # the sets of numbers that each problem has
LARGEST = 150_000  # compressed bytes of one value; the simulations' tables are larger
Cell = nbformat.NotebookNode
MARKDOWN = MarkdownIt().enable("table")
MARKDOWN.use(
    dollarmath_plugin,
    double_inline=True,
    renderer=lambda tex, kind: html.escape(rf"\[{tex}\]" if kind["display_mode"] else rf"\({tex}\)"),
)


class _Portable(pickle.Pickler):
    """Refuses what a page could not load."""

    def reducer_override(self, value: Any) -> Any:
        module = (value if isinstance(value, type | FunctionType) else type(value)).__module__
        if module.partition(".")[0] not in PACKAGES or module == "__main__":
            raise pickle.PicklingError(module)
        return NotImplemented


def portable(value: Any) -> bytes | None:
    """Data as a pickle that needs only NumPy and mlnotes, or None for anything else."""
    if callable(value):
        return None
    file = io.BytesIO()
    try:
        _Portable(file, protocol=4).dump(value)
    except (pickle.PicklingError, TypeError, AttributeError):
        return None
    return file.getvalue()


def printed_solutions(cells: list[Cell]) -> dict[str, str]:
    """The code under each exercise's Solution, by the id of its cell."""
    exercises, solutions = ([cell for cell in cells if tag in tags(cell)] for tag in ("exercise", "solution"))
    return {
        exercise.id: "\n".join(re.findall(r"```python\n(.*?)```", solution.source, re.DOTALL))
        for exercise, solution in zip(exercises, solutions, strict=True)
    }


def subject(cell: Cell, kind: str) -> str:
    """The name of an exercise's function, or a problem's key."""
    return re.findall(TASKS[kind], cell.source.strip().rpartition("\n")[2])[0]


class Tasks:
    """Runs a chapter, and keeps what its exercises and problems need. `values` has each code cell's last value."""

    def __init__(self, chapter: str, folder: Path, runtime: str) -> None:
        cells = nbformat.read(NOTEBOOKS / f"{chapter}.ipynb", as_version=4).cells
        self.chapter, self.runtime = chapter, runtime
        self.values: dict[str, Any] = {}
        self.problems: dict[str, list[Problem]] = {}
        self.files: dict[str, bytes] = {}
        self.run([cell for cell in cells if cell.cell_type == "code"])
        self.archive = folder / f"{chapter}-{fingerprint(*self.files.values())}.zip"
        write_zip(self.archive, self.files)
        self.notebook_only = self.find_notebook_only(cells)
        self.ids = [cell.id for cell in cells if TASKS.keys() & tags(cell) and cell.id not in self.notebook_only]

    def run(self, cells: list[Cell]) -> None:
        """Before each exercise, note how to make every name: from its value if that is data, or else from its code."""
        makers = import_module(f"mlnotes.practice.ch{self.chapter[:2]}").practice.problems
        names: dict[str, Any] = {"__name__": "__main__"}
        recipes: dict[str, dict[str, str]] = {}
        for cell in cells:
            if "exercise" in tags(cell):
                pickles = {name: portable(names[name]) for name in sorted(recipes.keys() & names)}
                data = {name: self.keep(name, value) for name, value in pickles.items() if value}
                self.files[f"{cell.id}.json"] = json.dumps(recipes | data).encode()
            if "problem" in tags(cell):
                self.problems[cell.id] = [draw(makers[subject(cell, "problem")], seed) for seed in SEEDS]
                self.files[f"{cell.id}.pickle"] = pickle.dumps(self.problems[cell.id], protocol=4)
            self.values[cell.id] = run_cell(cell.source, names)
            origin = {"exercise": cell.id} if "exercise" in tags(cell) else {}
            recipes |= {name: {"code": code, **origin} for name, code in definitions(cell.source).items()}

    def keep(self, name: str, value: bytes) -> dict[str, str]:
        """Store a pickle once, however many exercises have it."""
        if len(zlib.compress(value, 1)) > LARGEST:
            return {"code": f"raise NameError('{name} is too large to come with this page. Use the notebook for it.')"}
        self.files[file := f"{fingerprint(value)}.pickle"] = value
        return {"value": file}

    def find_notebook_only(self, cells: list[Cell]) -> set[str]:
        """The exercises whose printed solution, or its check, asks for a library that a page does not have."""
        solutions = printed_solutions(cells)
        requests = [
            {"kind": "exercise", "archive": str(self.archive), "id": cell.id, "name": subject(cell, "exercise")}
            | {"code": solutions[cell.id], "earlier": []}
            for cell in cells
            if cell.id in solutions
        ]
        done = subprocess.run(
            [sys.executable, KERNEL], input=json.dumps(requests), stdout=subprocess.PIPE, text=True, check=True
        )
        replies = zip(solutions, json.loads(done.stdout), strict=True)
        return {id for id, reply in replies if reply["id"] == "needs_library"}

    def cells(self, cell: Cell) -> list[Cell]:
        """What the page has for an exercise or a problem. `practice.js` adds the controls."""
        if cell.id in self.notebook_only:
            cell.outputs = []
            note = (
                '<p class="mlnotes-notebook-only">This exercise is solved with a library that this page does not have, '
                "such as scikit-learn, SciPy or pandas. "
                f'<a href="{self.chapter}.ipynb" download>Download the notebook</a>, '
                'and <a href="../index.html#how-to-start">start the course in Jupyter</a> to do it there.</p>'
            )
            return [cell, nbformat.v4.new_markdown_cell(note)]
        spec: dict[str, Any] = {
            "worker": f"../_static/python/{self.runtime}/worker.js",
            "archive": f"../_static/python/{self.archive.name}",
        }
        if cell.id in self.problems:
            versions = [
                {
                    "text": MARKDOWN.render(f"**Problem.** {problem.text}"),
                    "worked": MARKDOWN.render(problem.worked),
                    "names": problem.names,
                }
                for problem in self.problems[cell.id]
            ]
            spec |= {"kind": "problem", "versions": versions}
            body = (
                f'<div class="mlnotes-statement">{versions[0]["text"]}</div><details class="mlnotes-worked">'
                f"<summary>Worked solution</summary><div>{versions[0]['worked']}</div></details>"
            )
        else:
            spec |= {"kind": "exercise", "name": subject(cell, "exercise"), "code": cell.source}
            body = f'<pre class="mlnotes-listing">{html.escape(cell.source)}</pre>'
        data = json.dumps(spec).replace("<", "\\u003c")
        body = body.replace("\n", "&#10;")  # a blank line would end the HTML, and Markdown would go on
        script = f'<script type="application/json">{data}</script>'
        return [nbformat.v4.new_markdown_cell(f'<div class="mlnotes-task" id="{cell.id}">{body}{script}</div>')]
