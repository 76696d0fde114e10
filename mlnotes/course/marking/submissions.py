"""Whose each file is, and which notebook, whatever a student or a learning management system has called it."""

import contextlib
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader import plugins, utils
from nbgrader.coursedir import CourseDirectory
from traitlets import List, Unicode

from ..assignment import STAMP
from ..cells import text

SYSTEMS = [
    r"(?P<name>.+)_(?P<number>\d+)_assignsubmission_",  # Moodle
    r"[^_]*_(?P<name>.+?)_attempt_(?P<time>\d{4}(-\d\d){5})",  # Blackboard
    r"(?P<number>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>[^-]*\d{4} \d{1,2}:?\d\d( [AP]M)?)",  # Brightspace
    r"(?P<name>.+?)(_LATE|_late)?_(?P<number>\d+)_\d{3,}_",  # Canvas
]


def _read(path: Path) -> NotebookNode | None:
    """The notebook in a file, whatever the file is called."""
    with contextlib.suppress(Exception):  # nbformat has many ways to say that it is none
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), 4)
    return None


def _files(folder: Path) -> list[Path]:
    """All but the hidden ones, which are checkpoints and the like."""
    files = (path for path in folder.rglob("*") if not re.search(r"(^|/)\.", path.relative_to(folder).as_posix()))
    return sorted(path for path in files if path.is_file())


def notebooks_in(folder: Path) -> list[Path]:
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
            for path in notebooks_in(Path(scratch)):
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
    found = release.sort(notebooks_in(folder))
    for name in release.notebooks:
        if (path := folder / name).exists() and path not in found.get(name, []):
            path.rename(_free(path))
    found = release.sort(notebooks_in(folder))
    if list(found) == [""]:  # nbgrader has to open one, for OverwriteCells to say what is wrong
        found = {min(release.notebooks): found[""]}
    for name, paths in found.items():
        if name and not (folder / name).exists():
            paths[0].rename(folder / name)
    notebooks[:] = sorted(map(str, folder.glob(f"{course.notebook_id}.ipynb")))  # nbgrader goes on with this list
