"""Build the web edition in build/site: `python -m tools.site [CHAPTER ...]`. Needs npm, for MathJax and Pyodide."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main

from mlnotes.display.live import SCRIPT, STYLE_SHEET
from mlnotes.explore import Explorer, Picture

from .chapters import NOTEBOOKS, ROOT, select, tags
from .site_exercises import Tasks
from .site_figures import figure_html, prose_round, question_text
from .site_pages import finish_pages, without_jupyter
from .site_python import add_python, from_npm

WEB = Path(__file__).parent / "web"
MATHJAX = "mathjax@3.2.2"  # version 4 fetches its fonts from another host
MATHJAX_PARTS = ["LICENSE", "es5/tex-chtml.js", "es5/input/tex/extensions", "es5/output/chtml/fonts/woff-v2"]


def web_page(chapter: str, figures: Path, tasks: Tasks) -> nbformat.NotebookNode:
    """The built notebook as a reader with no kernel needs it."""
    notebook = nbformat.read(NOTEBOOKS / f"{chapter}.ipynb", as_version=4)
    values, cells = tasks.values, []
    for cell in notebook.cells:
        value = values.get(cell.id)
        if isinstance(value, Explorer | Picture):
            if len(cell.source.splitlines()) > 1:  # more than the call that draws it
                cell.outputs = [output for output in cell.outputs if output.output_type == "stream"]
                cells.append(cell)
            html = figure_html(value, figures, f"{chapter[:2]}-{cell.id}", prose_round(cell, notebook.cells))
            cells.append(nbformat.v4.new_markdown_cell(html))
        elif "quiz" in tags(cell):
            cells.append(
                nbformat.v4.new_markdown_cell(question_text(values[cell.id], figures, f"{chapter[:2]}-{cell.id}"))
            )
        elif {"exercise", "problem"} & set(tags(cell)):
            cells += tasks.cells(cell)
        elif "notes" not in tags(cell):
            cells += without_jupyter(cell)
    notebook.cells = cells
    return notebook


def copy_view(static: Path) -> None:
    """Put the notebook's own view in the site. A page opened from disk may not import a file, so it goes as text."""
    shutil.copy(STYLE_SHEET, static)
    source = json.dumps(SCRIPT.read_text(encoding="utf-8"))
    (static / "view-source.js").write_text(f"window.mlnotesViewSource = {source};", encoding="utf-8")


def build_site(site: Path, chapters: list[str]) -> None:
    """Write the site to a folder. With only some chapters, links to the others are left dangling."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(shutil.copytree(WEB, Path(folder, "source")))
        shutil.copytree(ROOT / "docs", source / "docs")
        copy_view(source / "static")
        from_npm(MATHJAX, MATHJAX_PARTS, source / "static/mathjax")
        runtime, ids = add_python(source / "static/python"), {}
        (source / "notebooks").mkdir()
        for chapter in chapters:
            tasks = Tasks(chapter, source / "static/python", runtime)
            ids[chapter] = tasks.ids
            nbformat.write(web_page(chapter, source / "static/figures", tasks), source / f"notebooks/{chapter}.ipynb")
        (source / "static/tasks.js").write_text(f"window.mlnotesTasks = {json.dumps(ids)};", encoding="utf-8")
        finish_pages(source, chapters)
        strict = ["--fail-on-warning"] if chapters == select([]) else []
        if build_main(["--quiet", *strict, "--doctree-dir", f"{folder}/doctrees", str(source), str(site)]):
            raise SystemExit("Sphinx reported the problems above.")


if __name__ == "__main__":
    out = ROOT / "build" / "site"
    shutil.rmtree(out, ignore_errors=True)
    build_site(out, select(sys.argv[1:]))
    size = sum(file.stat().st_size for file in out.rglob("*") if file.is_file())
    print(f"{out / 'index.html'} ({size / 1e6:.1f} MB in all)")
