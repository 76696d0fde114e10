"""What a page of the web edition has in place of a Jupyter kernel. It runs under Pyodide, in `worker.js`.

As a script it answers a list of requests on its standard input, with the same few libraries as it has in a browser.
"""

import ast
import builtins
import contextlib
import io
import json
import linecache
import pickle
import symtable
import sys
import traceback
import unicodedata
import zipfile
from itertools import count
from typing import Any

from mlnotes.practice import Verdict

PACKAGES = {"numpy", "mlnotes", *sys.stdlib_module_names}
OUTPUT_LIMIT = 10_000  # characters
CELL = "<cell {}>"
CELLS = count()


class Gate:
    """An import hook that refuses the libraries that a page does not have, and notes which were asked for."""

    def __init__(self) -> None:
        self.refused: list[str] = []

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        if path is None and name not in PACKAGES and not name.startswith("_"):
            self.refused.append(name)
            raise ModuleNotFoundError(f"This page has only NumPy and mlnotes. For {name}, use the notebook.", name=name)


GATE = Gate()


class Output(io.StringIO):
    """Keeps the start of what is printed."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, OUTPUT_LIMIT + 1 - self.tell())])
        return len(text)


class Lesson(dict[str, Any]):
    """Python's built-in names and, each made when first read, those that the cells above an exercise have set.

    So an exercise waits for no cell that it does not use, and fails for no library that it does not use.
    """

    def __init__(self, archive: zipfile.ZipFile, exercise: str, answers: list[dict[str, str]]) -> None:
        super().__init__(vars(builtins), input=_no_input)
        self.archive, self.used = archive, list[str]()
        self.names: dict[str, Any] = {"__name__": "__main__", "__builtins__": self}
        self.recipes = json.loads(archive.read(f"{exercise}.json"))
        for answer in answers:
            with contextlib.suppress(SyntaxError, ValueError):  # unfinished, so the chapter's own cell stands
                for name, code in definitions(answer["code"]).items():
                    self.recipes[name] = {"code": code, "exercise": answer["id"]}

    def __missing__(self, name: str) -> Any:
        if name not in self.names:
            recipe = self.recipes.pop(name)  # or `x = f(x)` would ask for itself for ever
            self.used += [recipe["exercise"]] if "exercise" in recipe else []
            try:
                if "value" in recipe:
                    self.names[name] = pickle.loads(self.archive.read(recipe["value"]))
                else:
                    run(recipe["code"], self.names)
            finally:
                self.recipes[name] = recipe
        return self.names[name]


def definitions(cell: str) -> dict[str, str]:
    """Each name that a cell sets, with the last statement that sets it."""
    found, lines = {}, cell.split("\n")
    for statement in ast.parse(cell).body:
        first = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
        code = "\n".join(lines[first - 1 : statement.end_lineno]) + "\n"
        for symbol in symtable.symtable(code, "<cell>", "exec").get_symbols():
            if symbol.is_assigned() or symbol.is_imported():
                found[symbol.get_name()] = code
    return found


def run(cell: str, names: dict[str, Any]) -> Any:
    """Run code as a notebook would, and return the value of its last line."""
    file = CELL.format(next(CELLS))
    linecache.cache[file] = (len(cell), None, [f"{line}\n" for line in cell.split("\n")], file)  # `check` reads it
    body = ast.parse(cell, file).body
    last = body.pop() if body and isinstance(body[-1], ast.Expr) else None
    exec(compile(ast.Module(body, []), file, "exec"), names)
    return eval(compile(ast.Expression(last.value), file, "eval"), names) if isinstance(last, ast.Expr) else None


def exercise(archive: zipfile.ZipFile, id: str, name: str, code: str, earlier: list[dict[str, str]]) -> dict[str, Any]:
    """Run an exercise's cell, after the student's `earlier` answers. It is checked even if it has lost its `check`."""
    lesson, output, verdicts = Lesson(archive, id, earlier), Output(), []
    chapters_check = lesson["check"]

    def check(function: Any, seed: int = 0) -> Verdict:
        GATE.refused.clear()
        verdict = chapters_check(function, seed)
        verdict = _lacks(GATE.refused[0]) if GATE.refused and not verdict else verdict
        if getattr(function, "__name__", None) == name:
            verdicts.append(verdict)
        return verdict

    lesson.names["check"] = check
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
        try:
            value = run(code, lesson.names)
            if value is not None and not any(value is verdict for verdict in verdicts):
                print(repr(value))
            if not verdicts and name in lesson.names:
                check(lesson.names[name])
            fallback = Verdict("unchecked", "unknown", f"Define a function called `{name}`, and run this cell again.")
            error_text = ""
        except BaseException as error:
            error_text = _traceback(error)
            if isinstance(error, ModuleNotFoundError) and error.name in GATE.refused:
                fallback = _lacks(str(error.name))
            else:
                fallback = Verdict("unchecked", "error", "Python stopped at the error below, before any check.")
    printed = output.getvalue()
    if len(printed) > OUTPUT_LIMIT:
        printed = f"{printed[:OUTPUT_LIMIT]}\n(Your code printed more, which is left out.)"
    return _reply(verdicts[-1] if verdicts else fallback, printed=printed, error=error_text, used=lesson.used)


def problem(archive: zipfile.ZipFile, id: str, seed: int, typed: list[str]) -> dict[str, Any]:
    """Mark the numbers typed for a problem. It was drawn with the page, so the two cannot disagree."""
    try:
        numbers = [_number(text) for text in typed]
    except (ValueError, ZeroDivisionError):
        message = "Type one number in each box, with a point for decimals and no commas, such as `-0.75` or `3/4`."
        return _reply(Verdict("unchecked", "not_a_number", message))
    return _reply(pickle.loads(archive.read(f"{id}.pickle"))[seed].mark(numbers))


def answer(request: str) -> str:
    """The reply to a request, both in JSON. `archive` is the path of the chapter's file."""
    fields = json.loads(request)
    with zipfile.ZipFile(fields.pop("archive")) as archive:
        return json.dumps((exercise if fields.pop("kind") == "exercise" else problem)(archive, **fields))


def start() -> None:
    """From now on, refuse other libraries."""
    sys.meta_path.insert(0, GATE)


def _number(text: str) -> float:
    """A decimal or a fraction. A phone's keyboard may give full-width digits, or a dash for the minus."""
    plain = unicodedata.normalize("NFKC", text).translate(str.maketrans("−–—⁄", "---/"))
    top, slash, bottom = plain.partition("/")
    return float(top) / float(bottom) if slash else float(top)


def _lacks(library: str) -> Verdict:
    message = f"This needs `{library}`, and this page has only NumPy and `mlnotes`. Do without it, or use the notebook."
    return Verdict("unchecked", "needs_library", message)


def _no_input(prompt: str = "") -> str:
    raise RuntimeError("`input` cannot ask anything on this page. Put the value in the code.")


def _traceback(error: BaseException) -> str:
    """The error, under only the student's own lines."""
    report = traceback.TracebackException.from_exception(error)
    own = [frame for frame in report.stack if frame.filename.startswith(CELL.partition("{")[0])]
    report.stack = traceback.StackSummary.from_list(own)
    return "".join(report.format(chain=False))[-OUTPUT_LIMIT:]


def _reply(verdict: Verdict, **more: Any) -> dict[str, Any]:
    return {key: getattr(verdict, key) for key in ("status", "id", "message", "example")} | more


if __name__ == "__main__":
    start()
    print(json.dumps([json.loads(answer(json.dumps(request))) for request in json.load(sys.stdin)]))
