"""What the web edition adds to the chapters: a front page, each chapter's notebook, and notes on what needs Jupyter."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat

from mlnotes.course.cli import START_PAGE
from mlnotes.course.copies import Folder

from .chapters import FOLDED, ROOT, tags

SHOWCASE = "01"  # the chapter whose first explorer is on the front page
OFFER = """
<div class="offer">

<a href="{chapter}.ipynb" download>Download this chapter's notebook</a>{binder}. It runs in JupyterLab, with
[the course installed](../index.md#how-to-start). You need it to run or change the lesson's own code.
<span class="stacked">Figures are stacked on this screen, so a left panel is the top one.</span>

<details><summary>Exercises and problems run on this page</summary>

Where the text says to run an exercise's cell, press **Run**. Your answers stay in this browser.

</details>

</div>
"""
IN_JUPYTER = '<div class="in-jupyter">\n\n*In the notebook, not on this page:*\n\n{}\n\n</div>'


def without_jupyter(cell: nbformat.NotebookNode) -> list[nbformat.NotebookNode]:
    """A cell of the lesson, for a reader who can neither add a cell nor run this one."""
    if cell.cell_type == "markdown":
        cell.source = re.sub(r"(?<=\b[Ii]n )a new cell", "the last lines of the exercise's code", cell.source)
        return [cell]
    printed = "".join(output.get("text") or output.get("data", {}).get("text/plain", "") for output in cell.outputs)
    if printed.startswith("Run this cell"):  # what a saved notebook has in place of a widget
        cell.outputs = []
        return [cell, nbformat.v4.new_markdown_cell(IN_JUPYTER.format(printed))]
    if printed and not has_columns(printed):
        cell.metadata.tags = [*tags(cell), "sentences"]  # course.css wraps them
    return [cell]


def has_columns(printed: str) -> bool:
    """Whether a cell's output is lined up with spaces, so that wrapping would jumble it."""
    return "\n" in printed.strip() and "  " in printed


def binder_link(clone: Path) -> str:
    """The address that `mlnotes link` prints in a clone, or nothing if it has no remote that Binder knows."""
    command = [sys.executable, "-m", "mlnotes", "link"]
    printed = subprocess.run(command, cwd=clone, capture_output=True, encoding="utf-8", check=False)
    return "" if printed.returncode else printed.stdout.splitlines()[0]


def offer(chapter: str, binder: str) -> str:
    """The note under a chapter's title."""
    address = binder.replace(START_PAGE, f"{chapter}.ipynb")
    return OFFER.format(chapter=chapter, binder=binder and f", or [open it on Binder]({address})")


def contents(chapters: list[str]) -> str:
    """The README's tables of chapters, as lists for the front page and as sections of the sidebar."""
    readme, text = (ROOT / "README.md").read_text(encoding="utf-8"), ""
    for part, table in re.findall(r"^\| (Part .*?) \|.*\n((?:\|.*\n)+)", readme, re.MULTILINE):
        rows = re.findall(r"\| (\[.*?\]\(notebooks/(\w+)\.ipynb\)) \| (.*) \|", table)
        if rows := [row for row in rows if row[1] in chapters]:
            items = "".join(f"- {link}\\\n  {covers}\n" for link, _, covers in rows)
            pages = "".join(f"notebooks/{chapter}\n" for _, chapter, _ in rows)
            text += f'## {part}\n\n<div class="chapters">\n\n{items}\n</div>\n\n'
            text += f"```{{toctree}}\n:hidden:\n:caption: '{part}'\n\n{pages}```\n\n"
    return text


def finish_pages(source: Path, chapters: list[str]) -> None:
    """Complete the pages in Sphinx's source folder, and put the students' notebooks where it will copy them from."""
    binder, explorer = binder_link(ROOT), ""
    Folder(source / "downloads/notebooks").add([chapter[:2] for chapter in chapters])
    for chapter in chapters:
        path = source / f"notebooks/{chapter}.ipynb"
        notebook = nbformat.read(path, as_version=4)
        for cell in notebook.cells:
            if "in-jupyter" in tags(cell):
                cell.source = IN_JUPYTER.format(cell.source)
            if "mlnotes" in cell.metadata and not FOLDED.keys() & tags(cell):  # the lesson's own, so print.js opens it
                cell.source = cell.source.replace("<details>", '<details class="aside">')
        title, _, opening = notebook.cells[0].source.partition("\n")
        notebook.cells[0].source = f"{title}\n{offer(chapter, binder)}\n{opening}"
        nbformat.write(notebook, path)
        if chapter.startswith(SHOWCASE):
            explorer = next(cell.source for cell in notebook.cells if "data-frames" in cell.source)
    front = (source / "index.md").read_text(encoding="utf-8")
    for name, text in {
        "explorer": explorer.replace('"../_static/', '"_static/'),
        "binder": binder and f"- **In Jupyter, with nothing to install:** [open the course on Binder]({binder}).",
        "contents": contents(chapters),
    }.items():
        front = front.replace(f"<!-- {name} -->", text)
    (source / "index.md").write_text(front, encoding="utf-8")
