"""Running a student's notebook to mark it."""

import copy
import secrets
from collections.abc import Iterator
from typing import Any

from jupyter_core.utils import run_sync
from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_output
from nbgrader import preprocessors, utils
from traitlets import Integer

from ..homework import CannotMark
from .preparation import grade_id

ENDED = "Python ended while this cell ran, so marking went on without it. Look for an exit, or for a very large array."
TOO_LONG = "This cell was stopped after {} seconds, and marking went on without it. Look for a loop that never ends."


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
            blank = all(
                grade_id(each) and each.metadata.nbgrader.checksum == utils.compute_checksum(each) for each in own
            )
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
        if grade_id(cell) == "setup" and _error(cell):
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
