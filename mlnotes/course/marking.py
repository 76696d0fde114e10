"""Changes to nbgrader, which a homework folder's nbgrader_config.py loads. Nothing else imports nbgrader."""

import contextlib
import copy
import re
import secrets
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import nbformat
from jupyter_core.utils import run_sync
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_output
from nbgrader import converters, plugins, preprocessors, utils
from nbgrader.coursedir import CourseDirectory
from traitlets import Integer, List, Unicode

from .assignment import STAMP, STARTER
from .cells import text
from .homework import CannotMark

ENDED = "Python ended while this cell ran, so marking went on without it. Look for an exit, or for a very large array."
TOO_LONG = "This cell was stopped after {} seconds, and marking went on without it. Look for a loop that never ends."
SYSTEMS = [
    r"(?P<name>.+)_(?P<number>\d+)_assignsubmission_",  # Moodle
    r"[^_]*_(?P<name>.+?)_attempt_(?P<time>\d{4}(-\d\d){5})",  # Blackboard
    r"(?P<number>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>[^-]*\d{4} \d{1,2}:?\d\d( [AP]M)?)",  # Brightspace
    r"(?P<name>.+?)(_LATE|_late)?_(?P<number>\d+)_\d{3,}_",  # Canvas
]


def _id(cell: NotebookNode) -> str | None:
    return cell.metadata.get("nbgrader", {}).get("grade_id")


def _read(path: Path) -> NotebookNode | None:
    """The notebook in a file, whatever the file is called."""
    with contextlib.suppress(Exception):  # nbformat has many ways to say that it is none
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), 4)
    return None


def _files(folder: Path) -> list[Path]:
    """All but the hidden ones, which are checkpoints and the like."""
    files = (path for path in folder.rglob("*") if not re.search(r"(^|/)\.", path.relative_to(folder).as_posix()))
    return sorted(path for path in files if path.is_file())


def _notebooks(folder: Path) -> list[Path]:
    """Also those that are damaged, or that a browser gave another ending."""
    return [path for path in _files(folder) if path.suffix == ".ipynb" or _read(path)]


class Release:
    """The notebooks that were handed out, by which to know those that are handed in."""

    def __init__(self, course: CourseDirectory, assignment: str) -> None:
        folder = Path(course.format_path(course.release_directory, ".", assignment))
        self.notebooks = {path.name: nbformat.read(path, 4) for path in sorted(folder.glob("*.ipynb"))}
        if not self.notebooks:
            raise SystemExit(f"{folder} has no notebooks. Run `nbgrader generate_assignment {assignment}` first.")

    def name(self, notebook: NotebookNode, path: Path) -> str:
        """Which of them this is, by its stamp, or else its title and functions, or else its name. Empty if none."""
        if stamp := notebook.metadata.get(STAMP):
            return next((name for name, ours in self.notebooks.items() if ours.metadata.get(STAMP) == stamp), "")

        def signs(nb: NotebookNode) -> set[str]:
            return set(re.findall(r"(?m)^(?:def \w+|# .+)", "\n".join(map(text, nb.cells))))

        likeness = {
            name: (len(signs(ours) & signs(notebook)), Path(name).stem in path.name)
            for name, ours in self.notebooks.items()
        }
        best = max(likeness, key=likeness.__getitem__)
        return best if any(likeness[best]) else ""

    def sort(self, paths: Iterable[Path]) -> dict[str, list[Path]]:
        """One student's files by `name`. A file whose work is all in another, as a blank's is, is left out."""
        found: dict[str, dict[frozenset[str], Path]] = defaultdict(dict)
        for path in sorted(paths, key=lambda path: path.name not in self.notebooks):
            if (notebook := _read(path)) and (name := self.name(notebook, path)):
                work = frozenset(map(text, notebook.cells)) - {"", *map(text, self.notebooks[name].cells)}
                found[name].setdefault(work, path)
            else:
                found[""][frozenset([str(path)])] = path
        return {
            name: [path for work, path in files.items() if not any(work < other for other in files)]
            for name, files in found.items()
        }


def _moment(time: str) -> str:
    """A time from a file's name, in a form that sorts. Empty if it cannot be read."""
    if re.fullmatch(r"[\d-]*", time):
        return time
    with contextlib.suppress(ValueError):
        return str(utils.parse_utc(re.sub(r":?(\d\d( [AP]M)?)$", r":\1", time)))
    return ""


def _free(path: Path) -> Path:
    return _free(path.with_stem(f"{path.stem} (another)")) if path.exists() else path


class Extractor(plugins.ExtractorPlugin):
    """Unpacks a download into a folder for each student, with the notebooks under the names that were handed out."""

    patterns = List(Unicode(), SYSTEMS, help="For a file's or folder's name, with the groups name, number, time.").tag(
        config=True
    )

    def sender(self, path: Path, otherwise: str) -> tuple[str, str]:
        """The student's id and the time of handing in, as far as the path gives them."""
        matches = (re.match(pattern, part) for pattern in self.patterns for part in path.parts)
        found = next((match.groupdict("") for match in matches if match), {"name": otherwise})
        student = "_".join(filter(None, [found["name"], found.get("number")]))
        # nbgrader puts an id into file patterns and its CSV file unquoted.
        return re.sub(r"^\W+|[^\w .@'-]", "", student), _moment(found.get("time", ""))

    def extract(self, archive_path: str, extracted_path: str) -> None:
        release = Release(self.parent.coursedir, self.parent.coursedir.assignment_id)
        with tempfile.TemporaryDirectory() as scratch:
            super().extract(archive_path, scratch)
            students: dict[str, dict[Path, str]] = defaultdict(dict)
            for path in _notebooks(Path(scratch)):
                student, time = self.sender(within := path.relative_to(scratch), within.parent.name)
                if not student:
                    raise SystemExit(f"Whose is {path.name}? Move it to a folder in {archive_path}, named by their id.")
                students[student][path] = time
            for path in _files(Path(scratch)):  # a student who sent only a PDF is to be refused, and not overlooked
                if student := self.sender(path.relative_to(scratch), "")[0]:
                    students.setdefault(student, {path: ""})
            for student, times in students.items():
                (folder := Path(extracted_path, student)).mkdir(exist_ok=True)
                for name, paths in release.sort(sorted(times, key=times.__getitem__, reverse=True)).items():
                    for path in paths:
                        if not (name and "" < times[path] < max(map(times.__getitem__, paths))):
                            shutil.copy(path, _free(folder / (name or f"{path.stem}.ipynb")))


def name_notebooks(config: Any, assignment: str, notebooks: list[str]) -> None:
    """Before a student's work is marked, give each notebook the name that it was handed out with."""
    course, folder = CourseDirectory(config=config), Path(notebooks[0]).parent
    release = Release(course, assignment)
    found = release.sort(_notebooks(folder))
    for name in release.notebooks:
        if (path := folder / name).exists() and path not in found.get(name, []):
            path.rename(_free(path))
    found = release.sort(_notebooks(folder))
    if list(found) == [""]:  # nbgrader has to open one, for OverwriteCells to say what is wrong
        found = {min(release.notebooks): found[""]}
    for name, paths in found.items():
        if name and not (folder / name).exists():
            paths[0].rename(folder / name)
    notebooks[:] = sorted(map(str, folder.glob(f"{course.notebook_id}.ipynb")))  # nbgrader goes on with this list


class ClearSolutions(preprocessors.ClearSolutions):
    """Releases the starting code, and never an answer that the instructor tried out. Their own tasks are as usual."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        for cell in nb.cells:
            if STAMP in nb.metadata and cell.cell_type == "code" and text(cell) and not _id(cell):
                advice = "Delete it, or to hand it out, make it Read-only in nbgrader's Create Assignment panel."
                raise ValueError(f"This added cell could give an answer away. {advice}\n\n{cell.source}")
        return super().preprocess(nb, resources)

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> tuple[NotebookNode, Any]:
        starter = cell.metadata.pop(STARTER, None)
        if starter is None or self.begin_solution_delimeter in cell.source:
            return super().preprocess_cell(cell, resources, index)
        if text(cell) != starter:
            self.log.warning("You changed %s. Students get its starting code, from the cell's metadata.", _id(cell))
        cell.source = starter
        return cell, resources


class OverwriteCells(preprocessors.OverwriteCells):
    """Refuses work whose files leave its mark in doubt, and puts back the locked code that a notebook has lost."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        release = Release(CourseDirectory(config=self.config), resources["nbgrader"]["assignment"])
        found = release.sort(_notebooks(Path(resources["metadata"]["path"])))
        for name in release.notebooks:
            if len(found.get(name, [])) > 1:
                files = "\n".join(map(str, found[name]))
                raise CannotMark(f"These hold different work for {name}. Remove all but the one to mark:\n{files}")
            if name not in found and "" in found:
                raise CannotMark(f"{name} is missing, and {found[''][0]} is damaged or is other homework. Replace it.")
        ours = release.notebooks[f"{resources['nbgrader']['notebook']}.ipynb"].cells
        for place, cell in enumerate(ours):
            ids = [_id(each) or "" for each in nb.cells]
            if cell.cell_type == "code" and utils.is_locked(cell) and _id(cell) not in ids:
                # A test goes as late as it can, and given code as early, so that the student's cells lie between.
                after = [ids.index(name) for name in map(_id, ours[place:]) if name in ids]
                earlier = [_id(each) for each in ours[:place] if not utils.is_grade(each)]
                before = [ids.index(name) + 1 for name in earlier if name in ids]
                cell.id = secrets.token_hex(4)  # the student's copy may be there still, without nbgrader's metadata
                nb.cells.insert(min(after, default=len(ids)) if utils.is_grade(cell) else max(before, default=0), cell)
        return super().preprocess(nb, resources)


class CheckCellMetadata(preprocessors.CheckCellMetadata):
    """Takes a cell that was duplicated, or pasted from other homework, as the student's own.

    nbgrader removes such a cell's id, and would then stop marking because it has none.
    """

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        for cell in nb.cells:
            if "grade_id" not in cell.metadata.get("nbgrader", {}):
                cell.metadata.pop("nbgrader", None)
        return super().preprocess(nb, resources)


def _error(cell: NotebookNode, *kinds: str) -> str:
    """The cell's error, if it has one of these kinds, or of any."""
    errors = [output for output in cell.get("outputs", []) if output.output_type == "error"]
    return "".join(f"{each.ename}: {each.evalue}" for each in errors if not kinds or each.ename in kinds)


def _failed_tasks(nb: NotebookNode) -> Iterator[list[NotebookNode]]:
    """For each answer that earned nothing, the code that it needs alone: what is given, its own, and its test."""
    given, own = list[NotebookNode](), list[NotebookNode]()
    for cell in nb.cells:
        if not utils.is_locked(cell):
            own += [cell] if cell.cell_type == "code" else []
            continue
        if cell.cell_type == "code" and not utils.is_grade(cell):
            given.append(cell)
        elif cell.cell_type == "code" and not utils.determine_grade(cell)[0]:
            blank = all(_id(each) and each.metadata.nbgrader.checksum == utils.compute_checksum(each) for each in own)
            if not blank and not any(_error(each, "CellTimeoutError", "DeadKernelError") for each in [*own, cell]):
                yield [*given, *own, cell]
        own = []


class Execute(preprocessors.Execute):
    """Keeps a bad answer from costing the others their marks, whether it ends Python, never ends or spoils a name."""

    locked_timeout = Integer(300, help="Seconds for a test, or another locked cell. `timeout` is for the others.").tag(
        config=True
    )

    def preprocess(self, nb: NotebookNode, resources: Any = None, km: Any = None) -> tuple[NotebookNode, Any]:
        self.interrupt_on_timeout = False  # a loop can catch the interrupt, and a long operation does not see it
        self.timeout_func = lambda cell: self.locked_timeout if utils.is_locked(cell) else self.timeout
        self.skip_cells_with_tag = secrets.token_hex()  # a test that was skipped would count as passed
        self._run(nb, resources)
        # The last is tried first, so that no earlier answer has run in the kernel at all.
        failed = [(cells, copy.deepcopy(cells)) for cells in _failed_tasks(nb)][::-1]
        if failed:
            alone = [cell for _, copies in failed for cell in [new_code_cell("%reset -f"), *copies]]
            self._run(NotebookNode(nb, cells=alone), resources)
        for cells, copies in failed:
            if utils.determine_grade(copies[-1])[0]:
                for cell, again in zip(cells, copies, strict=True):
                    cell.outputs = again.outputs
        return nb, resources

    def _run(self, nb: NotebookNode, resources: Any) -> None:
        self.ran: list[int] = []  # the cells that a new kernel has to run again
        super().preprocess(nb, resources)

    def on_cell_executed(self, **event: Any) -> None:
        # After `exit()` the kernel lives for a moment, and would die in a later answer.
        if any(part["source"] == "ask_exit" for part in event["execute_reply"]["content"].get("payload", [])):
            raise DeadKernelError(ENDED)
        super().on_cell_executed(**event)

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> tuple[NotebookNode, Any]:
        try:
            super().preprocess_cell(cell, resources, index)
        except (CellTimeoutError, DeadKernelError) as error:
            message = ENDED if isinstance(error, DeadKernelError) else TOO_LONG.format(self.timeout_func(cell))
            cell.outputs.append(new_output("error", ename=type(error).__name__, evalue="", traceback=[message]))
            self._start_again(resources)
        else:
            self.ran += [] if utils.is_grade(cell) else [index]
        if _id(cell) == "setup" and _error(cell):
            raise CannotMark(f"The notebook's first code cell failed, so no answer could pass. {_error(cell)}")
        if utils.is_grade(cell) and "homework.mark" in cell.source:  # nbgrader fails a test if anything logs a line
            for output in cell.get("outputs", []):
                output.update({"name": "stdout"} if output.output_type == "stream" else {})
        return cell, resources

    def _start_again(self, resources: Any) -> None:
        self.kc.stop_channels()
        run_sync(self.km.restart_kernel)(now=True)
        self.start_new_kernel_client()
        earlier, self.ran = self.ran, []
        for index in earlier:
            self.preprocess_cell(self.nb.cells[index], resources, index)


class Export(plugins.CsvExportPlugin):
    """Refuses while work is unmarked, since nbgrader would give it a zero."""

    def export(self, gradebook: Any) -> None:
        course = self.parent.coursedir
        for assignment in self.assignment or [each.name for each in gradebook.assignments]:
            for student in self.student or [
                path.name for path in Path(course.root, course.submitted_directory).glob("*")
            ]:
                handed, marked = (
                    Path(course.format_path(step, student, assignment))
                    for step in (course.submitted_directory, course.autograded_directory)
                )
                if handed.exists() and not marked.exists():
                    raise SystemExit(f"{handed} is not marked. Run `nbgrader autograde {assignment}`, or remove it.")
        super().export(gradebook)


def configure(c: Any) -> None:
    """Put these classes in the places of nbgrader's own."""
    changes: list[tuple[Any, str, list[type]]] = [
        (converters.GenerateAssignment, "preprocessors", [ClearSolutions]),
        (converters.Autograde, "sanitize_preprocessors", [OverwriteCells, CheckCellMetadata]),
        (converters.Autograde, "autograde_preprocessors", [Execute]),
    ]
    for converter, name, ours in changes:
        places = {each.__base__: each for each in ours}
        c[converter.__name__][name] = [places.get(step, step) for step in getattr(converter, name).default()]
    c.Autograde.setdefault(
        "pre_convert_hook", lambda **given: name_notebooks(c, given["assignment"], given["notebooks"])
    )
    c.ExportApp.setdefault("plugin_class", Export)
