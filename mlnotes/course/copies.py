"""A student's folder: what it holds, adding chapters to it, and bringing its copies to the newest edition."""

import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .. import files
from .cells import Notebook
from .editions import FORMAT, Stamp, chapters, has_solutions, newest, parse, read_stamp, serialise
from .merge import Carried, merge

BACKUPS = "before-update"
SET_ASIDE = 2  # so many chapters can be renamed or deleted, to get fresh ones, and a folder is still the whole course


@contextlib.contextmanager
def all_or_none() -> Iterator[list[Path]]:
    """A list for the files that a block writes. They are removed if the block does not reach its end."""
    written: list[Path] = []
    try:
        yield written
    except BaseException:
        for path in written:
            path.unlink()
        raise


@dataclass
class Copy:
    """A copy of a chapter, under any name."""

    path: Path
    content: bytes
    notebook: Notebook
    stamp: Stamp

    def is_ahead(self) -> bool:
        """Whether a later mlnotes than this one made it."""
        stamp = self.stamp
        if stamp.format > FORMAT or stamp.chapter not in chapters():
            return True
        return stamp.edition > newest(stamp.chapter)[1].edition

    def is_behind(self) -> bool:
        """Whether the package has a newer edition."""
        return not self.is_ahead() and self.stamp.digest != newest(self.stamp.chapter)[1].digest


class Folder:
    """The copies in a folder. `unreadable` lists files that have a chapter's name and are no notebook."""

    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_dir():
            raise ValueError(f"{path} is a file. Name a folder.")
        self.path = path
        self.copies: list[Copy] = []
        self.unreadable: list[Path] = []
        self.has_homework = False
        numbers = {source.name: number for number, source in chapters().items()}
        for file in sorted(path.glob("*.ipynb")):
            try:
                content = file.read_bytes()
                notebook = parse(content)
                stamp = read_stamp(notebook)
            except (OSError, ValueError, TypeError):
                self.unreadable += [file] if file.name in numbers else []
                continue
            if any("nbgrader" in cell["metadata"] for cell in notebook["cells"]):  # it must keep the cells it has
                self.has_homework = True
                continue
            if stamp is None and file.name in numbers:  # its title was changed
                stamp = Stamp(numbers[file.name], solutions=has_solutions(notebook))
            if stamp:
                self.copies.append(Copy(file, content, notebook, stamp))

    def missing(self) -> list[str]:
        """The chapters whose file name is free."""
        return [number for number, source in chapters().items() if not (self.path / source.name).exists()]

    def is_selection(self) -> bool:
        """Whether it holds some chapters on purpose: they were copied by number, or more than a few were removed."""
        if not self.copies:
            return self.has_homework
        held = {copy.stamp.chapter for copy in self.copies} | {file.name[:2] for file in self.unreadable}
        course = max(copy.stamp.course for copy in self.copies)
        return not course or len(held) < course - SET_ASIDE

    def add(self, picked: list[str] | None = None, solutions: bool = True, notes: bool = False) -> list[Path]:
        """Write the picked chapters, or else all, where the name is free. They are of the kind that is there."""
        solutions = solutions and all(copy.stamp.solutions for copy in self.copies)
        notes = notes or any(copy.stamp.notes for copy in self.copies)
        self.path.mkdir(parents=True, exist_ok=True)
        with all_or_none() as written:  # half a course would pass for a selection
            for number in self.missing():
                if not picked or number in picked:
                    notebook, _ = newest(number, solutions, notes, 0 if picked else len(chapters()))
                    target = self.path / chapters()[number].name
                    try:
                        files.write_new(target, serialise(notebook))
                    except FileExistsError:  # as when two logins run the same hook
                        continue
                    written.append(target)
        return written


def back_up(copy: Copy) -> Path:
    """Keep the file's bytes under a name that holds nothing else."""
    folder = copy.path.parent / BACKUPS
    folder.mkdir(exist_ok=True)
    names = (folder / f"{copy.path.stem}.{number}.ipynb" for number in itertools.count(1))
    backup = next(name for name in names if not name.exists() or name.read_bytes() == copy.content)
    if not backup.exists():
        files.write_new(backup, copy.content)
    return backup


def update(copy: Copy, notes: bool = False) -> tuple[Carried, Path] | None:
    """Bring a copy to the newest edition. Returns what was carried over and the backup; None if it was current."""
    old = copy.stamp
    edition, stamp = newest(old.chapter, old.solutions, old.notes or (notes and old.solutions), old.course)
    if (stamp.digest, stamp.notes) == (old.digest, old.notes):
        return None
    notebook, carried = merge(copy.notebook, edition)
    backup = back_up(copy)
    if copy.path.read_bytes() != copy.content:
        raise ValueError("It was saved during the update. Close it, and update again.")
    files.replace(copy.path, serialise(notebook))
    return carried, backup
