"""Each chapter's shape, and that its notebook is the one its source builds."""

import base64
import io
import json
import re

import nbformat
import numpy as np
import pytest
from PIL import Image

from mlnotes.course.editions import newest, parse, publish, read_stamp
from mlnotes.explore import Picture, panels
from tools.build import STORED_PNG
from tools.chapters import CHAPTERS, METADATA, NOTEBOOKS, read_source, run, tags


def built(chapter):
    return nbformat.read(NOTEBOOKS / f"{chapter}.ipynb", as_version=4)


def test_every_notebook_has_a_source():
    assert sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb")) == CHAPTERS


def test_notebook_has_not_drifted_from_its_source(chapter):
    def content(notebook):
        return [(c["id"], c["cell_type"], "".join(c["source"]), c["metadata"]) for c in notebook["cells"]]

    with_notes, stamp = newest(chapter[:2], notes=True)
    assert content(with_notes) == content(read_source(chapter)), "run: python -m tools.build"
    shipped = parse((NOTEBOOKS / f"{chapter}.ipynb").read_bytes())
    assert publish(with_notes | {"metadata": METADATA}, chapter[:2], stamp) == shipped, "the stamp is stale"
    assert not any("notes" in tags(cell) for cell in shipped["cells"])


def test_the_edition_rises_with_any_change_and_only_then():
    notebook, stamp = newest("01", notes=True)
    notebook["metadata"] = METADATA
    assert read_stamp(publish(notebook, "01", stamp)).edition == stamp.edition
    next(cell for cell in notebook["cells"] if "notes" in tags(cell))["source"].append(".")
    assert read_stamp(publish(notebook, "01", stamp)).edition == stamp.edition + 1


def same_picture(first, second):
    """Whether two PNGs differ by no more than rounding to a palette of 256 colours can explain."""
    a, b = (np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=int) for png in (first, second))
    return a.shape == b.shape and np.abs(a - b).max() <= 32


@pytest.mark.slow
def test_stored_pictures_are_what_the_code_draws(chapter):
    values = run(chapter).values
    for cell in built(chapter).cells:
        outputs, value = cell.get("outputs", []), values.get(cell.id)
        figure, stale = getattr(value, "shows", value), f"run: python -m tools.build {chapter[:2]}\n{cell.source}"
        assert len(stored := STORED_PNG.findall(json.dumps(outputs))) == hasattr(figure, "picture"), stale
        for png in stored:
            assert same_picture(base64.b64decode(png), figure.picture()), stale
        alts = [output.metadata["image/png"]["alt"] for output in outputs if "image/png" in output.get("data", {})]
        assert alts == ([value.alt] if hasattr(value, "picture") else []), stale  # nbval compares a question's text


@pytest.mark.slow
def test_one_changed_letter_in_an_axis_label_is_another_picture():
    def drawn(label):
        figure, (ax,) = panels()
        ax.plot([0, 1], [0, 1])
        ax.set(xlabel=label, ylabel="y")
        return Picture(figure, "A line.").picture()

    assert same_picture(drawn("loss"), drawn("loss"))
    assert not same_picture(drawn("loss"), drawn("Ioss")) and not same_picture(drawn("epoch"), drawn("epoeh"))


def test_stored_outputs_are_clean_and_small(chapter):
    assert (NOTEBOOKS / f"{chapter}.ipynb").stat().st_size < 700_000
    for cell in built(chapter).cells:
        outputs = cell.get("outputs", [])
        for output in outputs:
            assert output.output_type != "error" and output.get("name") != "stderr"
            assert "application/vnd.jupyter.widget-view+json" not in output.get("data", {})
        pictures = [output for output in outputs if "image/png" in output.get("data", {})]
        assert all(len(picture.metadata["image/png"]["alt"]) > 30 for picture in pictures)
        assert pictures or "explorer" not in tags(cell)


def test_code_cells_are_short(chapter):
    assert max(len(c.source.splitlines()) for c in read_source(chapter).cells if c.cell_type == "code") <= 20


@pytest.mark.parametrize("chapter", [name for name in CHAPTERS if not name.startswith("00")])
def test_teaching_chapter_has_its_parts(chapter):
    cells = read_source(chapter).cells
    found = [tag for cell in cells for tag in tags(cell)]
    if not chapter.startswith("19"):  # the review has no explorers or exercises
        assert found.count("explorer") >= 2 and found.count("exercise") >= 4 and found.count("quiz") >= 3
    for folded in ("hint", "solution"):  # each exercise has both, and a problem may
        assert found.count("exercise") <= found.count(folded) <= found.count("exercise") + found.count("problem")
    assert found.count("notes") >= found.count("explorer")
    assert "slide" in tags(cells[0])
    for cell in cells:
        on_a_slide = cell.metadata.slideshow.slide_type in ("slide", "fragment")
        assert on_a_slide or "explorer" not in tags(cell)
        assert not on_a_slide or not {"solution", "hint"} & set(tags(cell))


def test_links_lead_to_the_neighbours_and_nowhere_missing(chapter):
    cells, place = read_source(chapter).cells, CHAPTERS.index(chapter)
    linked = [set(re.findall(r"\]\((\w+)\.ipynb", cell.source)) for cell in cells]
    assert set().union(*linked) <= set(CHAPTERS)
    assert set(CHAPTERS[max(place - 1, 0) : place + 2]) - {chapter} <= linked[-1]
