"""Every figure that a lesson draws is drawn again in other units, from DataFrames and from plain lists.

It must then show as much as it does in the lesson. To make a new figure pass:

- Check and copy its data with `explore/given.py`, which takes arrays, lists and DataFrames alike.
- Write no number that has units. Take limits, contour levels, slider ranges and decimals from the data, with
  `display/scales.py`.
- Name its parameters as the mathematics does, since the name says how an argument changes with the units:

  | Name | Is | Changes |
  |---|---|---|
  | `x`, `X`, `x_val`, `X_test`, ... | features | rescaled and shifted, but for a column of ones |
  | `y`, `y_val`, ... | targets | rescaled and shifted, unless they are labels (whole numbers or words) |
  | `w`, `b`, `theta`, `path`, `model`, `models` | parameters, with θ = (b, w) | to make the same predictions |
  | `truth`, `truths`, `features` | functions of x | wrapped to match |
  | `noise` | a standard deviation | rescaled like y |
  | `seasons` | pairs (X, y) | as above |
  | any other | | an array of floats is rescaled like y, unless it lies within 0 to 1; the rest is left alone |

A figure may refuse such data with a `raise ValueError` in its own chapter's file, but at most one in a chapter may.
"""

import inspect
import re
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from matplotlib.layout_engine import ConstrainedLayoutEngine
from sklearn.datasets import load_diabetes, load_iris, load_wine

from mlnotes.explore import Explorer, Picture, ch02, ch06, ch07, ch08, ch09, ch11
from tools.chapters import CHAPTERS, run


def as_frame(array):
    return pd.Series(array) if array.ndim == 1 else pd.DataFrame(array)


@dataclass
class Units:
    """x becomes (x + x_shift) · x_scale, and y likewise; `pack` turns an array into what the figure is passed."""

    x_scale: float
    x_shift: float
    y_scale: float
    y_shift: float
    pack: object

    def x(self, x):
        return np.where(np.all(np.equal(x, 1), axis=0), 1, np.add(x, self.x_shift) * self.x_scale)

    def y(self, y):
        return np.add(y, self.y_shift) * self.y_scale

    def old_x(self, x):
        return x / self.x_scale - self.x_shift

    def w(self, w):
        return w * self.y_scale / self.x_scale

    def b(self, b, w):
        return self.y(b - self.x_shift * np.sum(w, axis=0))

    def convert(self, name, value, arguments):
        if isinstance(value, dict):
            return {key: self.convert(name.removesuffix("s"), item, arguments) for key, item in value.items()}
        if name == "seasons":
            return [(self.convert("X", X, {}), self.convert("y", y, {})) for X, y in value]
        if name == "truth" and callable(value):
            return lambda x: self.y(value(self.old_x(x)))
        if name == "features" and callable(value):
            return lambda x: value(self.old_x(x))
        if name == "model":
            return replace(value, w=self.w(value.w), b=self.b(value.b, value.w))
        if name == "noise":
            return value * self.y_scale
        if name == "b":
            return self.b(value, arguments["w"])
        if not isinstance(value, np.ndarray | list | tuple) or np.asarray(value).dtype.kind not in "fi":
            return value
        array = np.asarray(value)
        if re.match("[xX](_|$)", name):
            array = self.x(array)
        elif re.match("y(_|$)", name):
            array = self.y(array)
        elif name == "w":
            array = self.w(array)
        elif name in ("theta", "path"):
            array = np.array([self.b(array.T[0], array.T[1:]), *self.w(array.T[1:])]).T
        elif array.dtype == float and not 0 <= array.min() <= array.max() <= 1:
            array = array * self.y_scale
        elif not isinstance(value, np.ndarray):
            return value
        return self.pack(array)

    def arguments(self, arguments):
        y = np.asarray(arguments.get("y", 0.5))
        labels = y.dtype.kind != "f" and len(np.unique(y)) <= len(y) / 4
        units = replace(self, y_scale=1, y_shift=0) if labels else self
        return {name: units.convert(name, value, arguments) for name, value in arguments.items()}


UNITS = {
    "large, as DataFrames": Units(370, 1.5, 4100, 30, as_frame),
    "small, as lists": Units(0.023, -2.5, 0.00071, -45, np.ndarray.tolist),
    "large x and small y": Units(60, 0, 0.017, 0, np.array),
}


def marks(ax):
    """The points of each line, patch and bar, as shares of the axes' width and height."""
    ax.get_xlim(), ax.get_ylim()  # settles any limits that matplotlib chooses
    for artist in [*ax.lines, *ax.patches]:
        line = artist in ax.lines
        points = artist.get_xydata() if line else artist.get_path().vertices
        if line and artist.get_transform() != ax.transData:  # a rule across the whole panel fills nothing
            points = points[:0]
        points = (artist.get_transform() - ax.transAxes).transform(points)
        points = points[np.isfinite(points).all(axis=1)]
        dots = line and artist.get_linestyle() == "None"
        if line and not dots and len(points) < 10:  # a long stroke may cross the panel with both ends outside it
            points = np.linspace(points[:-1], points[1:], 200).reshape(-1, 2)
        yield artist, dots, points


def measure(drawn):
    """How well a figure shows things, as shares from 0 to 1, at its start and along its main slider."""
    settings, found, readouts = [{}], {}, set()
    if isinstance(drawn, Explorer):
        name, main = next(iter(drawn.controls.items()))
        settings += [{name: main.values[round(i)]} for i in np.linspace(0, len(main.values) - 1, 6)]
    frames = []
    for values in settings:
        if isinstance(drawn, Explorer):
            drawn.move(**values)
        text = drawn.readout if isinstance(drawn, Explorer) else drawn.alt
        assert not re.search(r"\b(nan|inf)\b", text), text
        readouts.add(text)
        frames.append([list(marks(ax)) for ax in drawn.figure.axes])
    found["read-outs that differ"] = len(readouts) / len(settings)
    for panel, history in enumerate(zip(*frames, strict=True)):
        seen, rows, moving, centres = [], [], [], []
        for frame in history:
            inside = [(np.abs(points - 0.5) <= 0.501).all(axis=1) for *_, points in frame]
            shown = [(*mark[:2], mark[2][within], within) for mark, within in zip(frame, inside, strict=True)]
            seen += [points for _, _, points, _ in shown]
            rows.append([hit for _, dots, _, within in shown if dots for hit in within])
            moving.append([within.any() for artist, *_, within in shown if artist.get_animated() and len(within)])
            centres.append(np.vstack([[0, 0], *(points for artist, _, points, _ in shown if artist.get_animated())]))
        seen = np.vstack([np.empty((0, 2)), *seen])
        width, height = np.ptp(seen, axis=0) if len(seen) else (0, 0)
        found[f"panel {panel}: width filled"], found[f"panel {panel}: height filled"] = width, height
        found[f"panel {panel}: dots inside at the start"] = np.mean(rows[0] or 1)
        found[f"panel {panel}: moving marks inside at the start"] = np.mean(moving[0] or 1)
        found[f"panel {panel}: moving marks inside along the slider"] = np.mean(sum(moving, []) or 1)
        found[f"panel {panel}: frames that differ"] = len({points.round(2).tobytes() for points in centres}) / 7
    return found


def shortfalls(own, other):
    """Where the figure shows clearly less than in the lesson. A shift changes shapes, so the fill may vary more."""
    return [
        f"{what} fell from {share:.2f} to {other.get(what, 0):.2f}"
        for what, share in own.items()
        if other.get(what, 0) < share * (0.9 if "dots" in what else 0.7 if "inside" in what else 1 / 3)
    ]


@pytest.fixture(autouse=True)
def no_layout(monkeypatch):
    """Laying a figure out is most of its cost, and moves nothing within its axes."""
    monkeypatch.setattr(ConstrainedLayoutEngine, "execute", lambda engine, figure: None)


@pytest.mark.slow
@pytest.mark.parametrize("chapter", [name for name in CHAPTERS if name != "19_review"])  # it has no figures
def test_a_lessons_figures_show_as_much_in_other_units(chapter, monkeypatch):
    figures, faults, refused, calls = import_module(f"mlnotes.explore.ch{chapter[:2]}"), [], set(), []

    def replay(draw, *arguments, **options):
        calls.append(draw)
        drawn, bound = draw(*arguments, **options), inspect.signature(draw).bind(*arguments, **options)
        bound.apply_defaults()
        given, own = bound.arguments, measure(drawn)
        for description, units in UNITS.items():
            other = units.arguments(given)
            if all(other[name] is value for name, value in given.items()):
                break
            try:
                found = shortfalls(own, measure(draw(**other)))
            except Exception as error:
                source = inspect.getinnerframes(error.__traceback__)[-1]
                found = [f"{error!r} at {source.filename}:{source.lineno}"]
                if source.filename == figures.__file__ and "raise ValueError" in source.code_context[0]:
                    refused.add(draw.__name__)
                    continue
            faults.extend(f"{draw.__name__} ({description}): {fault}" for fault in found)
        return drawn

    for name, draw in inspect.getmembers(figures, inspect.isfunction):
        if draw.__module__ == figures.__name__ and draw.__annotations__.get("return") in (Explorer, Picture):
            monkeypatch.setattr(figures, name, partial(replay, draw))
    run.__wrapped__(chapter)  # past the cache, which holds a run that nothing watched
    assert calls
    assert not faults, "\n".join(faults)
    assert len(refused) <= 1, refused


@pytest.mark.slow
@pytest.mark.parametrize("scaled", [True, False])
def test_ridges_explorers_show_the_diabetes_data_with_no_truth(scaled):
    X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=scaled)
    explorers = [
        ch06.line_and_curve(X.bmi[:350], y[:350], X.bmi[350:], y[350:]),
        ch06.directions(X[["s1", "s2"]], y),
        ch06.path_and_refits(X.bmi, y),
    ]
    for explorer in explorers:
        assert not shortfalls({what: 1 for what in measure(explorer) if "inside" in what}, measure(explorer))
        assert min(share for what, share in measure(explorer).items() if "panel 0" in what) > 0.4
    assert explorers[0].figure.axes[0].get_xlabel() == "bmi"
    assert "on s2" in explorers[1].readout
    assert "truth is unknown" in explorers[2].readout


def test_data_that_a_figure_cannot_show_is_refused_with_the_reason():
    (X, y), (petals, species) = load_diabetes(return_X_y=True), load_iris(return_X_y=True)
    for draw, reason in [
        (lambda: ch06.directions(X, y), "10 column.*exactly 2"),
        (lambda: ch06.path_and_refits(X, y), "10 column.*exactly 1"),
        (lambda: ch06.directions(X[:, [2, 2]], y), "straight-line function"),
        (lambda: ch07.path(X, y, X, y, ["age"]), "1 names for 10"),
        (lambda: ch02.any_start(np.ones(len(y)), y), "same in every row"),
        (lambda: ch02.any_start(X[:, 0], 0 * y), "nothing to fit"),
        (lambda: ch08.groups([(X, y), (X[:, :3], y)]), "3 column"),
        (lambda: ch09.descent(petals[:, :2], species), "3 classes.*can show 2"),
        (lambda: ch09.threshold(y > 140, y), "from 0 to 1"),
        (lambda: ch11.digits(*load_wine(return_X_y=True)), "square images"),
    ]:
        with pytest.raises(ValueError, match=reason):
            draw()
