"""Three changes to nbgrader, which a homework folder's nbgrader_config.py loads. Nothing else imports nbgrader."""

import secrets
from typing import Any

from jupyter_core.utils import run_sync
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader import converters, preprocessors, utils
from traitlets import Integer

from .assignment import STARTER
from .cells import tags

ENDED = "Python ended while this cell ran, so marking went on without it. Look for an exit, or for a very large array."
TOO_LONG = "This cell was stopped after {} seconds, and marking went on without it. Look for a loop that never ends."


class ClearSolutions(preprocessors.ClearSolutions):
    """Releases our answer cells as they are, since they hold starting code. An instructor's own are cleared."""

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> tuple[NotebookNode, Any]:
        if STARTER in tags(cell) and self.begin_solution_delimeter not in cell.source:
            return cell, resources
        return super().preprocess_cell(cell, resources, index)


class CheckCellMetadata(preprocessors.CheckCellMetadata):
    """Takes a cell that was duplicated, or pasted from other homework, as the student's own.

    nbgrader removes such a cell's id, and would then stop marking because it has none.
    """

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        for cell in nb.cells:
            if "grade_id" not in cell.metadata.get("nbgrader", {}):
                cell.metadata.pop("nbgrader", None)
        return super().preprocess(nb, resources)


class Execute(preprocessors.Execute):
    """Goes on in a new kernel after a cell that ends Python or never ends. nbgrader would mark none of the work."""

    locked_timeout = Integer(300, help="Seconds for a test, or another locked cell. `timeout` is for the others.").tag(
        config=True
    )

    def preprocess(self, nb: NotebookNode, resources: Any = None, km: Any = None) -> tuple[NotebookNode, Any]:
        self.interrupt_on_timeout = False  # a loop can catch the interrupt, and a long operation does not see it
        self.timeout_func = lambda cell: self.locked_timeout if utils.is_locked(cell) else self.timeout
        self.skip_cells_with_tag = secrets.token_hex()  # a test that was skipped would count as passed
        self.ran: list[int] = []  # the cells that a new kernel has to run again
        return super().preprocess(nb, resources, km)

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
        return cell, resources

    def _start_again(self, resources: Any) -> None:
        self.kc.stop_channels()
        run_sync(self.km.restart_kernel)(now=True)
        self.start_new_kernel_client()
        earlier, self.ran = self.ran, []
        for index in earlier:
            self.preprocess_cell(self.nb.cells[index], resources, index)


def configure(c: Any) -> None:
    """Put these classes in the places of nbgrader's own."""
    for converter, name, ours in [
        (converters.GenerateAssignment, "preprocessors", ClearSolutions),
        (converters.Autograde, "sanitize_preprocessors", CheckCellMetadata),
        (converters.Autograde, "autograde_preprocessors", Execute),
    ]:
        steps = getattr(converter, name).default()
        c[converter.__name__][name] = [ours if step is ours.__base__ else step for step in steps]
