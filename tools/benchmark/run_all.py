"""Run All, against a kernel that only imports what the chapter imports."""

import json
import os
import time
from subprocess import DEVNULL

import nbformat
import numpy as np
from nbclient import NotebookClient

from ..chapters import CHAPTERS, read_source
from .common import table

REPORT = """import json, sys
peak = open('/proc/self/status').read().split('VmHWM:')[1].split()[0]
names = {module.__spec__.name for module in sys.modules.values() if getattr(module, '__spec__', None)}
print(json.dumps([int(peak) // 1000, [name for name in sys.modules if name in names and 'mlnotes' not in name]]))"""


def in_new_kernel(cells: list[str]) -> tuple[float, int, list[str]]:
    """The seconds that the cells take, the peak MB, and the libraries' modules that were loaded."""
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, [*cells, REPORT])])
    start = time.perf_counter()
    NotebookClient(notebook, store_widget_state=False, shutdown_kernel="immediate").execute(stderr=DEVNULL)
    seconds = time.perf_counter() - start
    peak, modules = json.loads("".join(output.text for output in notebook.cells[-1].outputs))
    return seconds, peak, modules


def race(chapter: str) -> list[object]:
    """One row of the table. Each time is the quicker of two."""
    lesson = [cell.source for cell in read_source(chapter).cells if cell.cell_type == "code"]
    ours, theirs = [], []
    for _ in range(2):
        seconds, peak, modules = in_new_kernel(lesson)
        ours.append(seconds)
        theirs.append(in_new_kernel([f"for name in {modules}: __import__(name)"])[0])
    return [chapter[:2], f"{min(ours):.1f}", f"{min(theirs):.1f}", f"{min(ours) / min(theirs):.2f}", peak]


def chapters(_: np.random.Generator) -> None:
    """Run All in a new kernel held to one core, its start included. Linux only."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    table(["Chapter", "Run All, s", "Imports alone, s", "Times as long", "Peak MB"], map(race, CHAPTERS))
    os.sched_setaffinity(0, cores)
