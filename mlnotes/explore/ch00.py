"""The figures for chapter 00: data to drag, and a first slider."""

import numpy as np
from numpy.typing import ArrayLike

from .. import least_squares, mse
from ..display.marks import data_points, moving_line, segments
from ..display.scales import limits, round_steps, slider_near, writer
from ..display.style import BLUE, GREY, RED, legend_below, styled
from ..maths.inputs import Array
from . import Explorer, Points, number, panels
from .given import name_of, one_feature


@styled
def drag_the_data(x: ArrayLike, y: ArrayLike, *, name: str | None = None, target: str | None = None) -> Explorer:
    """Points to drag, add and remove, and the least-squares line through them."""
    figure, (ax,) = panels(height=320)
    ax.set(xlabel=name_of(x, name, "x"), ylabel=name_of(y, target, "y"))
    x, y = one_feature(x, y)
    span = np.array(limits(x, margin=0.25))
    ax.set(xlim=span, ylim=limits(y, margin=0.6))
    dots = moving_line(ax, "o", color=BLUE, markersize=10, label="example")
    line = moving_line(ax, color=RED, label="best line")
    legend_below(figure)

    def update(points: Array) -> str:
        model = least_squares(*points.T)
        dots.set_data(*points.T)
        line.set_data(span, model.predict(span))
        return f"The best line has the slope {number(model.w[0])}."

    def raised(row: np.intp) -> Array:
        return np.column_stack([x, y + 0.55 * np.ptp(y) * (np.arange(len(y)) == row)])

    presets = {
        "as measured": np.column_stack([x, y]),
        "middle dot up": raised(np.abs(x - x.mean()).argmin()),
        "first dot up": raised(x.argmin()),
    }
    points = Points("examples", ax, presets, count=(2, len(x) + 20))
    return Explorer(figure, update, "Dots to drag, and the straight line that fits them best.", points=points)


@styled
def tilt(x: ArrayLike, y: ArrayLike, *, name: str | None = None, target: str | None = None) -> Explorer:
    """A line through the origin, tilted by one slider."""
    figure, (ax,) = panels(height=320)
    ax.set(xlabel=name_of(x, name, "x"), ylabel=name_of(y, target, "y"))
    x, y = one_feature(x, y)
    span = np.array(limits(0, x, margin=0.1))
    steepest = 1.4 * np.sqrt(np.mean(y**2) / np.mean(x**2)) * (1 if x @ y >= 0 else -1)  # beyond the best slope
    write = writer(float(np.var(y)))
    data_points(ax, x, y, markersize=10, label="example")
    ax.set(xlim=span, ylim=limits(0, y, margin=0.15))
    misses = moving_line(ax, color=GREY, linewidth=1.2, label="distance to the line")
    line = moving_line(ax, color=RED, label="your line")
    legend_below(figure)

    def update(m: float) -> str:
        line.set_data(span, m * span)
        misses.set_data(*segments(x, y, x, m * x))
        return f"The line predicts {m:g} times x. The mean squared distance is {write(mse(y, m * x))}."

    return Explorer(
        figure,
        update,
        "Dots and a line through the origin, with a vertical stroke from each dot to the line.",
        m=slider_near("slope", round_steps(min(0, steepest), max(0, steepest), 56), steepest / 3.5, play=True),
    )
