"""The Explorer class and its widgets, without a browser."""

import gc
import weakref

import pytest
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from ipywidgets.widgets.widget import _instances

from mlnotes.course.server import WIDGET, keep_pictures_only
from mlnotes.display import live
from mlnotes.display.live import LiveView
from mlnotes.display.marks import moving_line
from mlnotes.display.numbers import number
from mlnotes.explore import Explorer, Slider, log_steps, panels, steps


def example():
    figure, (ax,) = panels(height=100)
    line = moving_line(ax)

    def update(m):
        line.set_data([0, 1], [0, 1 / m])
        return f"<b>m</b> is {m}"

    return Explorer(figure, update, 'A "line"', m=Slider("m", [0, 1, 2], 1, play=True))


@pytest.fixture
def shell(capsys):
    yield InteractiveShell.instance(user_ns={"example": example})
    InteractiveShell.clear_instance()


def test_the_view_sends_frames_and_errors_but_keeps_none(monkeypatch):
    explorer = example()
    view = LiveView(explorer.controls, explorer.frame, b"", explorer.alt)
    state = view.get_state()
    monkeypatch.setattr(live, "BATCH_SECONDS", 1e9)
    (_, start), (_, other), (_, broken) = view.frames([[1], [2], [0]])
    assert start == view.spec["frame"] and other["svg"] != start["svg"] and other["readout"] == "<b>m</b> is 2"
    assert "ZeroDivisionError" in broken["readout"] and not broken["svg"]
    assert view.get_state() == state
    monkeypatch.setattr(live, "BATCH_SECONDS", -1)
    assert view.frames([[2], [1]]) == [([2], other)]


@pytest.mark.parametrize(
    "change",
    [
        lambda ax, line, m: line.set_ydata([0, m]),
        lambda ax, line, m: ax.set_ylim(0, m),
        lambda ax, line, m: m == 2 and ax.set_title("only here"),
        lambda ax, line, m: m == 2 and moving_line(ax).set_data([0, 1], [1, 0]),
    ],
)
def test_a_change_to_what_is_not_animated_still_shows(change):
    figure, (ax,) = panels(height=100)
    (line,) = ax.plot([0, 1])
    explorer = Explorer(figure, lambda m: change(ax, line, m) and "", "A line", m=Slider("m", [1, 2], 1))
    assert explorer.render(m=1) != explorer.render(m=2)
    assert not explorer.layered


def test_a_control_of_the_wrong_kind_or_name_is_refused():
    with pytest.raises(TypeError, match="m must be a Slider"):
        Explorer(panels()[0], lambda m: "", "Nothing", m=(0, 1))
    with pytest.raises(TypeError, match="no control called c"):
        example().render(c=1)


def test_the_still_picture_needs_nothing_that_ipywidgets_7_lacks(shell, monkeypatch):
    monkeypatch.setattr(LiveView, "_repr_mimebundle_", None)
    with capture_output() as captured:
        example()._ipython_display_()
    assert {"image/png", WIDGET} <= captured.outputs[0].data.keys()


def test_an_explorer_with_a_name_outlives_its_showing(shell):
    for code in ("kept = example()", "kept", "example()", "kept.render(m=2)"):
        shell.run_cell(code, store_history=True).raise_error()


@pytest.mark.slow
def test_rerunning_a_cell_leaks_no_figures_or_widgets(shell):
    figures, widgets = [], []

    def tracked():
        explorer = example()
        figures.append(weakref.ref(explorer.figure))
        return explorer

    shell.user_ns["tracked"] = tracked
    for _ in range(12):
        shell.run_cell("tracked()", store_history=True).raise_error()  # IPython keeps each result in Out
        widgets.append(len(_instances))
    gc.collect()
    assert sum(figure() is not None for figure in figures) <= 3  # IPython's _, __ and ___
    assert widgets[-1] == widgets[0]


def test_saving_touches_only_our_own_widgets():
    ours, theirs = ({"data": {WIDGET: {}, "image/png": ""}, "metadata": m} for m in ({"mlnotes": "explorer"}, {}))
    keep_pictures_only({"cells": [{"outputs": [ours, theirs, {"text": "a stream"}]}, {}]})
    assert list(ours["data"]) == ["image/png"] and WIDGET in theirs["data"]


def test_slider_values():
    assert steps(0, 0.3, 0.1) == [0, 0.1, 0.2, 0.3]
    assert log_steps(0.01, 0.5, 2) == [0.01, 0.032, 0.1, 0.32, 0.5]
    assert log_steps(1, 10) == [1, 2, 3, 4, 5, 6, 8, 10]


@pytest.mark.parametrize(
    ("value", "text"), [(0.0001, "0.0001"), (-12.34, "−12.3"), (2e5, "200,000"), (-0.0, "0"), (1.23e30, "1.2e+30")]
)
def test_number(value, text):
    assert number(value) == text


@pytest.mark.parametrize("kind", ["fixed shape", "inset", "3-D"])
def test_a_frame_is_the_same_before_the_figure_has_been_drawn(kind):
    figure, (ax,) = panels(subplot_kw={"projection": "3d"} if kind == "3-D" else {"aspect": "equal"})
    ax = ax.inset_axes((0.5, 0.5, 0.4, 0.4)) if kind == "inset" else ax
    (line,) = ax.plot([0, 1], [0, 2], animated=True)
    explorer = Explorer(figure, lambda width: line.set_linewidth(width), "A line.", width=Slider("width", [1, 2], 1))
    first = explorer.render()
    explorer.picture()
    assert explorer.render() == first
    figure.draw_without_rendering()
    assert explorer.render() == first
