"""Every figure in every chapter, and every explorer at the corners and middle of its controls."""

import re
from itertools import combinations, product

import numpy as np
import pytest
from matplotlib.legend import Legend
from matplotlib.text import Text

from mlnotes.explore import Explorer, Picture
from tools.chapters import run, run_cell, tags
from tools.site_phone import is_diagram, on_a_phone


def corners(explorer):
    return [
        dict(zip(explorer.controls, values, strict=True)) for values in product(*map(ends, explorer.controls.values()))
    ]


def ends(control):
    return control.values if isinstance(control.start, str) else [control.values[0], control.values[-1]]


def settings(explorer):
    middle = {name: control.values[len(control.values) // 2] for name, control in explorer.controls.items()}
    return [explorer.start, middle, *corners(explorer)]


def test_explorers_are_tagged(chapter):
    lesson = run(chapter)
    for cell in lesson.cells:
        assert isinstance(lesson.values.get(cell.id), Explorer) == ("explorer" in tags(cell)), cell.source


def test_every_setting_draws_a_small_frame_and_a_sentence(chapter):
    for name, explorer in run(chapter).explorers().items():
        along = [{key: value} for key, control in explorer.controls.items() for value in control.values]
        for values in settings(explorer) + along:
            assert len(explorer.render(**values)) <= 80_000, (name, values)
            assert explorer.layered, f"{name} changes an artist that is not animated"
            text = explorer.readout
            assert text and not re.search(r"\b(nan|inf)\b", text), (name, values, text)
            assert sum(1 + len(line) // 105 for line in text.splitlines()) <= 3, (name, text)


def test_each_control_changes_the_picture(chapter):
    for name, explorer in run(chapter).explorers().items():
        for key, control in explorer.controls.items():
            assert len({explorer.render(**{key: value}) for value in ends(control)}) > 1, (name, key)


def test_a_frame_depends_only_on_the_controls(chapter):
    lesson = run(chapter)
    arrays = [a for a in lesson.names.values() if isinstance(a, np.ndarray) and a.dtype == float and a.flags.writeable]
    saved = [a.copy() for a in arrays]
    for name, explorer in lesson.explorers().items():
        first = explorer.render(), explorer.readout, explorer.background()
        for values in corners(explorer):
            explorer.render(**values)
        assert explorer.background() == first[2], f"{name} changes an artist that is not animated"
        try:
            for array in arrays:
                array[...] = 7  # as a later cell might
            assert (explorer.render(), explorer.readout) == first[:2], name
        finally:
            for array, values in zip(arrays, saved, strict=True):
                array[...] = values


def test_rerunning_an_explorer_after_the_last_cell_gives_the_same_figure(chapter):
    lesson = run(chapter)
    for cell in lesson.cells:
        if "explorer" in tags(cell):
            first, again = lesson.values[cell.id], run_cell(cell.source, dict(lesson.names))
            assert (again.render(), again.readout) == (first.render(), first.readout), cell.source


@pytest.fixture
def drawn(monkeypatch):
    """Each text that is drawn, with its box and its figure's."""
    drawn, draw = {}, Text.draw

    def record(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text().strip():
            box = Text.get_window_extent(text, renderer).padded(-3)
            drawn[text] = box, text.get_figure(root=True).bbox.frozen()

    monkeypatch.setattr(Text, "draw", record)
    return drawn


def figures(chapter):
    values = [getattr(value, "shows", value) for value in run(chapter).values.values()]
    return [value for value in values if isinstance(value, Explorer | Picture)]


def assert_text_is_large_whole_and_apart(figure, drawn, count):
    for values in settings(figure)[:count] if isinstance(figure, Explorer) else [{}]:
        drawn.clear()
        figure.picture(**values)
        for text, (box, frame) in drawn.items():
            assert text.get_fontsize() >= 10, text
            assert frame.contains(*box.p0) and frame.contains(*box.p1), (text, values, "is clipped")
        for a, b in combinations([text for text in drawn if text.get_rotation() % 90 == 0], 2):
            assert not drawn[a][0].overlaps(drawn[b][0]), (a, b, values, "overlap")


def test_axes_are_labelled_and_text_is_large_whole_and_apart(chapter, drawn):
    for figure in figures(chapter):
        for side in "xy":
            ticked = [ax for ax in figure.figure.axes if ax.axison and getattr(ax, f"get_{side}ticklabels")()]
            numeric = [ax for ax in ticked if re.match(r"[−\d$]", getattr(ax, f"get_{side}ticklabels")()[0].get_text())]
            assert all(getattr(ax, f"get_{side}label")() for ax in numeric), figure.alt
        assert_text_is_large_whole_and_apart(figure, drawn, 6)


def test_on_a_phone_a_figure_keeps_its_legend_and_labels_and_is_then_restored(chapter, drawn):
    for figure in figures(chapter):
        if is_diagram(figure.figure):
            continue
        before, panels = figure.picture(), figure.figure.axes
        entries = {text.get_text() for legend in figure.figure.findobj(Legend) for text in legend.get_texts()}
        with on_a_phone(figure.figure):
            assert_text_is_large_whole_and_apart(figure, drawn, 1)
            assert entries <= {text.get_text().replace("\n", " ") for text in drawn} | set(map(Text.get_text, drawn))
            for ax in panels:
                shared = ax.get_shared_y_axes().get_siblings(ax)
                assert bool(ax.get_ylabel()) == any(other.get_ylabel() for other in shared), figure.alt
                assert len({len(other.get_yticklabels()) for other in shared}) == 1, figure.alt
            assert getattr(figure, "layered", True)
        assert figure.picture() == before, figure.alt
