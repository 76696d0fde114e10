"""Build the web edition in build/site: `python -m tools.site [CHAPTER ...]`. Needs npm, for MathJax."""

import json
import shutil
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import nbformat
from sphinx.cmd.build import build_main

from mlnotes.checking.problem import draw
from mlnotes.display.live import SCRIPT, STYLE_SHEET
from mlnotes.explore import Explorer, Picture

from .chapters import NOTEBOOKS, ROOT, run, select, tags
from .site_figures import figure_html, prose_round, question_text
from .site_pages import finish_pages

WEB = Path(__file__).parent / "web"
MATHJAX = "mathjax@3.2.2"  # version 4 fetches its fonts from another host
MATHJAX_PARTS = ["LICENSE", "es5/tex-chtml.js", "es5/input/tex/extensions", "es5/output/chtml/fonts/woff-v2"]


def problem_text(chapter: str, key: str) -> str:
    """A problem with the numbers of seed 0, over its folded working."""
    problem = draw(import_module(f"mlnotes.practice.ch{chapter[:2]}").practice.problems[key], 0)
    return f"{problem.text}\n\n<details><summary>Worked solution</summary>\n\n{problem.worked}\n\n</details>"


def web_page(chapter: str, figures: Path) -> nbformat.NotebookNode:
    """The built notebook as a reader with no kernel needs it."""
    notebook = nbformat.read(NOTEBOOKS / f"{chapter}.ipynb", as_version=4)
    values, cells = run(chapter).values, []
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
        elif "problem" in tags(cell):
            cells.append(nbformat.v4.new_markdown_cell(problem_text(chapter, cell.id.removeprefix("problem-"))))
        elif "notes" not in tags(cell):
            if "exercise" in tags(cell):
                cell.outputs = []
            cells.append(cell)
    notebook.cells = cells
    return notebook


def fetch_mathjax(target: Path) -> None:
    """Put MathJax inside the site, so that pages ask no other host for it."""
    npm = shutil.which("npm")
    if npm is None:
        raise SystemExit("npm is not on PATH, and the site takes MathJax from it. Install Node.js.")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [npm, "install", "--silent", "--no-audit", "--ignore-scripts", "--prefix", folder, MATHJAX], check=True
        )
        for part in MATHJAX_PARTS:
            source = Path(folder, "node_modules/mathjax", part)
            (target / part).parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if source.is_dir() else shutil.copy)(source, target / part)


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
        fetch_mathjax(source / "static/mathjax")
        (source / "notebooks").mkdir()
        for chapter in chapters:
            nbformat.write(web_page(chapter, source / "static/figures"), source / f"notebooks/{chapter}.ipynb")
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
