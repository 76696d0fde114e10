"""What the web edition draws ahead and says, where no build of it is needed."""

import re
import subprocess

import nbformat
import pytest

from mlnotes.explore import Explorer, Slider
from tools.chapters import CHAPTERS, NOTEBOOKS, read_source, run, tags
from tools.site_figures import prose_round
from tools.site_frames import grid, numbers_in, thinned
from tools.site_pages import binder_link, contents, has_columns, offer, without_jupyter


def test_a_thinned_slider_keeps_the_values_that_the_text_quotes():
    quoted = numbers_in("After 2,000 epochs, or $10{,}000$, $w_100$ is −600.")
    assert thinned(Slider("epoch", range(-1000, 20_001, 100), 0), 2, quoted) == [-1000, -600, 0, 2000, 10_000, 20_000]


@pytest.mark.parametrize("chapter", ["03_weights_and_bias"])
def test_the_quoted_epochs_are_on_the_sites_slider(chapter):
    lesson = run(chapter)
    cell = next(cell for cell in lesson.cells if isinstance(lesson.values.get(cell.id), Explorer))
    values = grid(lesson.values[cell.id], prose_round(cell, lesson.cells))
    assert {100, 500, 2000, 10_000, 200_000} <= set(values["epoch"]) and {0.005, 0.5, 0.99, 1.01} <= set(values["lr"])


def test_text_about_jupyterlabs_menus_and_files_is_marked_as_such():
    for chapter in CHAPTERS:
        for cell in read_source(chapter).cells:
            if cell.cell_type == "markdown" and re.search(r"▸|Shift \+ Enter|Upload|file browser", cell.source):
                assert {"in-jupyter", "notes"} & set(tags(cell)), (chapter, cell.source)


def test_no_page_asks_for_a_new_cell_or_to_run_one_of_the_lessons():
    for chapter in CHAPTERS:
        for cell in nbformat.read(NOTEBOOKS / f"{chapter}.ipynb", as_version=4).cells:
            if not {"in-jupyter", "notes", "explorer", "exercise", "problem"} & set(tags(cell)):
                shown = without_jupyter(cell)[0]
                text = f"{shown.source} {shown.get('outputs')}"
                assert not re.search(r"new\s+cell|Run this cell|in place of `\.\.\.`", text), (chapter, shown.source)


def test_printed_sentences_wrap_and_printed_tables_do_not():
    assert not has_columns("w = [  32. 1375.]\n") and not has_columns("One sentence.\nAnother.\n")
    assert has_columns("start  2.04\nfound 13.29\n")


def test_the_front_page_lists_every_chapter_once_in_three_parts():
    text = contents(CHAPTERS)
    assert re.findall(r"\(notebooks/(\w+)\.ipynb\)", text) == CHAPTERS
    assert text.count("## Part ") == 3


def test_a_chapter_links_to_binder_only_if_the_remote_is_known(tmp_path):
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    assert "Binder" not in offer("07_lasso", binder_link(tmp_path))
    subprocess.run(["git", "remote", "add", "origin", "git@github.com:a/b.git"], cwd=tmp_path, check=True)
    link = "(https://mybinder.org/v2/gh/a/b/HEAD?urlpath=lab/tree/notebooks/07_lasso.ipynb)"
    assert link in offer("07_lasso", binder_link(tmp_path))
