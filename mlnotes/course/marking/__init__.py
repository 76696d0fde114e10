"""Changes to nbgrader, which a homework folder's nbgrader_config.py loads. Nothing else imports nbgrader."""

from itertools import product
from pathlib import Path
from typing import Any

from nbgrader import converters, plugins

from .execution import Execute
from .preparation import CheckCellMetadata, ClearSolutions, OverwriteCells
from .submissions import name_notebooks


class Export(plugins.CsvExportPlugin):
    """Refuses while work is unmarked, since nbgrader would give it a zero."""

    def export(self, gradebook: Any) -> None:
        course = self.parent.coursedir
        assignments = self.assignment or [each.name for each in gradebook.assignments]
        students = self.student or [path.name for path in Path(course.root, course.submitted_directory).glob("*")]
        for assignment, student in product(assignments, students):
            handed = Path(course.format_path(course.submitted_directory, student, assignment))
            marked = Path(course.format_path(course.autograded_directory, student, assignment))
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
