"""What is done to a notebook's cells before it is handed out, and before it is marked."""

import secrets
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader import preprocessors, utils
from nbgrader.coursedir import CourseDirectory

from ..assignment import STAMP, STARTER
from ..cells import text
from ..homework import CannotMark
from .submissions import Release, notebooks_in


def grade_id(cell: NotebookNode) -> str | None:
    """The name by which nbgrader knows a cell. One that a student added has none."""
    return cell.metadata.get("nbgrader", {}).get("grade_id")


class ClearSolutions(preprocessors.ClearSolutions):
    """Releases the starting code, and never an answer that the instructor tried out. Their own tasks are as usual."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        for cell in nb.cells:
            if STAMP in nb.metadata and cell.cell_type == "code" and text(cell) and not grade_id(cell):
                advice = "Delete it, or to hand it out, make it Read-only in nbgrader's Create Assignment panel."
                raise ValueError(f"This added cell could give an answer away. {advice}\n\n{cell.source}")
        return super().preprocess(nb, resources)

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> tuple[NotebookNode, Any]:
        starter = cell.metadata.pop(STARTER, None)
        if starter is None or self.begin_solution_delimeter in cell.source:
            return super().preprocess_cell(cell, resources, index)
        if text(cell) != starter:
            self.log.warning(
                "You changed %s. Students get its starting code, from the cell's metadata.", grade_id(cell)
            )
        cell.source = starter
        return cell, resources


class OverwriteCells(preprocessors.OverwriteCells):
    """Refuses work whose files leave its mark in doubt, and puts back the locked code that a notebook has lost."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        release = Release(CourseDirectory(config=self.config), resources["nbgrader"]["assignment"])
        found = release.sort(notebooks_in(Path(resources["metadata"]["path"])))
        for name in release.notebooks:
            if len(found.get(name, [])) > 1:
                files = "\n".join(map(str, found[name]))
                raise CannotMark(f"These hold different work for {name}. Remove all but the one to mark:\n{files}")
            if name not in found and "" in found:
                raise CannotMark(f"{name} is missing, and {found[''][0]} is damaged or is other homework. Replace it.")
        ours = release.notebooks[f"{resources['nbgrader']['notebook']}.ipynb"].cells
        for place, cell in enumerate(ours):
            ids = [grade_id(each) or "" for each in nb.cells]
            if cell.cell_type == "code" and utils.is_locked(cell) and grade_id(cell) not in ids:
                # A test goes as late as it can, and given code as early, so that the student's cells lie between.
                after = [ids.index(name) for name in map(grade_id, ours[place:]) if name in ids]
                earlier = [grade_id(each) for each in ours[:place] if not utils.is_grade(each)]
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
            if grade_id(cell) is None:
                cell.metadata.pop("nbgrader", None)
        return super().preprocess(nb, resources)
