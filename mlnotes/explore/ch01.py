"""Figures for chapter 01: one line, its loss, and the walk downhill."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle

from .. import DescentFormula
from ..display.marks import best_point, data_points, epochs_up_to, log_axis, moving_line, segments
from ..display.numbers import number
from ..display.scales import Range, across, limits, log_limits, round_log_steps, rounded, slider_near, writer
from ..display.style import GREEN, GREY, INK, RED, SKY, legend_below, styled
from ..display.three_d import Scene
from ..maths.inputs import Array
from . import Explorer, Picture, Points, Slider, log_steps, panels
from .given import one_feature

PANEL_SHAPE = 0.68  # height over width, fixed where squares must look square


def _draw_trips(ax: Axes, x: Array, y: Array) -> Array:
    """Plot the data, and return the two x between which to draw a line."""
    low, high = limits(x, margin=0.1)
    span = np.array([0 if 0 < x.min() < np.ptp(x) else low, high])  # from 0, where c is, unless that is far away
    c, m = DescentFormula(x, y).best
    data_points(ax, x, y, label="trip")
    ax.set(xlim=span, ylim=limits(y, m * span + c, margin=0.12), xlabel="distance x (km)", ylabel="time y (minutes)")
    return span


def _mse_at(formula: DescentFormula, m: Array | float, c: Array | float) -> Array:
    """The MSE at each m and c."""
    return formula.loss(np.stack(np.broadcast_arrays(c, m), axis=-1))


def _add_squares(ax: Axes, **options: Any) -> Callable[[Array, Array, Array], None]:
    """Return a function that draws a square on each residual, given x, y and ŷ. Set the limits first."""
    ax.set_box_aspect(PANEL_SHAPE)
    x_per_y = PANEL_SHAPE * np.ptp(ax.get_xlim()) / np.ptp(ax.get_ylim())
    shapes = PolyCollection([], facecolor=to_rgba(RED, 0.16), edgecolor=to_rgba(RED, 0.6), linewidth=0.8, **options)
    ax.add_collection(shapes, autolim=False)

    def place(x: Array, y: Array, y_hat: Array) -> None:
        left = x - x_per_y * np.abs(y - y_hat)
        shapes.set_verts(list(np.transpose([[x, y], [left, y], [left, y_hat], [x, y_hat]], (2, 0, 1))))

    return place


def _draw_map(ax: Axes, formula: DescentFormula, levels: Array) -> None:
    """Contours of the MSE within the present limits, shaded darker where it is lower, and a star on the best line."""
    m, c = np.meshgrid(across(ax.get_xlim(), count=240), across(ax.get_ylim(), count=240))
    heights, shades = _mse_at(formula, m, c), [to_rgba(SKY, alpha) for alpha in np.linspace(0.6, 0.1, len(levels))]
    ax.contourf(m, c, heights, [-levels[0], *levels], colors=shades)
    ax.contour(m, c, heights, levels, colors=GREY, linewidths=0.6)
    best_point(ax, *formula.best[::-1], label="minimum")
    ax.set(xlabel="slope m", ylabel="intercept c")


def _whole_map(ax: Axes, formula: DescentFormula, x: Array, y: Array) -> Array:
    """A map that is centred on the best line, and holds whole contours. Returns its reach in (m, c)."""
    reach = 1.5 * y.std() / x.std() * np.array([1, np.sqrt(np.mean(x**2))])
    xlim, ylim = formula.best[::-1, None] + np.outer(reach, [-1, 1])
    ax.set(xlim=xlim, ylim=ylim, box_aspect=1)
    ax.locator_params(nbins=4)
    _draw_map(ax, formula, formula.loss(formula.best) + (reach[0] * x.std() * np.linspace(0.19, 0.95, 5)) ** 2)
    return reach


def _close_up(formula: DescentFormula) -> tuple[Range, Range]:
    """Limits of m and c that hold a run from zero. Near the largest stable lr, it first overshoots by as far again."""
    c, m = np.vstack([formula.theta(formula.max_stable_lr, [0, 1]), formula.best]).T
    return limits(m, margin=0.08), limits(c, 1.35 * c[-1], margin=0.1)


@styled
def trips(x: Array, y: Array) -> Picture:
    """The data alone."""
    figure, (ax,) = panels(height=320)
    _draw_trips(ax, *one_feature(x, y))
    return Picture(figure, "Time against distance for each trip. The dots scatter around a rising straight line.")


@styled
def squares(x: Array, y: Array) -> Picture:
    """A few rows with a square on each residual, for a poor line and for the best one. Both pass through the mean."""
    figure, axes = panels(2, sharey=True)
    x, y = one_feature(x, y)
    span, best_m = np.array(limits(x, margin=0.28)), DescentFormula(x, y).best[1]
    write, totals = writer(float(y.std()), 2), []
    for ax, m, title in zip(axes, [-0.1 * best_m, best_m], ["A poor line", "The best line"], strict=True):
        c = y.mean() - m * x.mean()
        y_hat = m * x + c
        ax.set(xlim=span, ylim=limits(y, best_m * (x - x.mean()) + y.mean(), margin=0.16))
        ax.set(title=title, xlabel="distance x (km)", ylabel="time y (minutes)")
        _add_squares(ax)(x, y, y_hat)
        ax.plot(span, m * span + c, color=GREEN if m == best_m else RED)
        ax.plot(*segments(x, y, x, y_hat), color=INK, linewidth=1.6)
        data_points(ax, x, y, markersize=8, alpha=1)
        for dot, residual in zip(np.c_[x, y], y - y_hat, strict=True):
            text, offset = ("+" + write(residual), 7) if residual > 0 else (write(residual), -17)
            ax.annotate(text, dot, (0, offset), textcoords="offset points", ha="center")
        totals.append(number(np.sum((y - y_hat) ** 2)))
    return Picture(
        figure,
        "Each dot is labelled with its residual, and the area of its square is that residual squared. "
        f"The areas add up to {totals[0]} for the poor line, and to {totals[1]} for the best one.",
    )


@styled
def fit_by_hand(x: Array, y: Array, *, guess: tuple[float, float] = (0.6, 15)) -> Explorer:
    """Drag the line's ends, and see the residuals and the MSE. It starts at `guess`, (m, c), if that is in view."""
    figure, (left, right) = panels(2)
    x, y = one_feature(x, y)
    span, (low, high), formula = _draw_trips(left, x, y), left.get_ylim(), DescentFormula(x, y)
    (best_c, best_m), reach = formula.best, (high - low) / np.ptp(span)
    slopes = across(best_m - reach, best_m + reach, count=80)
    residuals = moving_line(left, color=GREY, linewidth=0.8, label="residual")
    place_squares = _add_squares(left, animated=True)
    # Squares on every row would hide each other, so each fifth of the rows shows that of its worst fit.
    misses = np.abs(y - best_m * x - best_c)
    few = [band[misses[band].argmax()] for band in np.array_split(np.argsort(x), min(5, len(x)))]
    line = moving_line(left, "o-", color=RED, markersize=9, clip_on=False, label="your line")
    curve = moving_line(right, color=INK, label="MSE for each m, at your c")
    point = moving_line(right, "o", color=RED, markersize=11)
    right.set(xlim=slopes[[0, -1]], ylim=limits(0, _mse_at(formula, slopes, best_c)), xlabel="slope m", ylabel="MSE")
    legend_below(figure)
    write_m, write_y, write_loss = writer(reach), writer(float(y.std())), writer(float(y.var()), 4)

    def update(ends: Array) -> str:
        m = (ends[1, 1] - ends[0, 1]) / np.ptp(span)
        c = ends[0, 1] - m * span[0]
        y_hat, loss = m * x + c, float(_mse_at(formula, m, c))
        line.set_data(*ends.T)
        residuals.set_data(*segments(x, y, x, y_hat))
        place_squares(x[few], y[few], y_hat[few])
        curve.set_data(slopes, _mse_at(formula, slopes, c))
        point.set_data([m], [loss])
        first, second, last = (f"({write_y(y[i])} − {write_y(y_hat[i])})²" for i in (0, 1, -1))
        return (
            f"Your line has m = {write_m(m)} and c = {write_y(c)}. "
            f"Only {len(few)} of the {len(x)} squares are drawn, but all of them count.\n"
            f"MSE = ( {first} + {second} + … + {last} ) / {len(x)} = {write_loss(loss)}"
        )

    pivoted = (x - span[0]) @ (y - guess[0] * span[0] - guess[1]) / np.sum((x - span[0]) ** 2)
    heights = {
        "first guess": guess[0] * span + guess[1],
        "best right end": guess[0] * span[0] + guess[1] + np.array([0, pivoted * np.ptp(span)]),
        "level": np.full(2, y.mean()),
        "steep": np.array(limits(low, high, margin=-0.04))[:: 1 if best_m >= 0 else -1],
        "best": best_m * span + best_c,
    }
    lines = {name: np.c_[span, ends] for name, ends in heights.items() if low <= min(ends) and max(ends) <= high}
    return Explorer(
        figure,
        update,
        "Left: the trips, your line with an end to drag at each side, and a vertical residual from each trip to it, "
        "a few with their squares. Right: the MSE against m, a U-shaped curve, with a dot at your m.",
        ends=Points("line", left, lines, along="y", names=["left end", "right end"]),
    )


@styled
def loss_surface(x: Array, y: Array) -> Explorer:
    """One line in three ways: over the data, on the loss surface, and as a point to drag on the contour map."""
    figure, (left, middle, right) = panels(3, width_ratios=[3.2, 7.6, 4.4])
    x, y = one_feature(x, y)
    formula, span = DescentFormula(x, y), np.array(limits(x, margin=0.15))
    best, reach = formula.best[::-1], _whole_map(right, formula, x, y)
    right.set_title("The contour map")
    here = moving_line(right, "o", color=RED, markersize=10, label="your (m, c)")

    data_points(left, x, y, markersize=8)
    left.plot(span, best[0] * span + best[1], "--", color=GREEN, label="best line")
    left.set(xlim=span, ylim=limits(y, margin=0.4), xlabel="x", ylabel="y", title="The line", box_aspect=1.37)
    residuals, line = moving_line(left, color=GREY, linewidth=1), moving_line(left, color=RED, label="your line")

    # The surface is drawn out to the map's widest contour, as rings and spokes round the minimum.
    radius, angle = np.meshgrid(np.linspace(0, 0.95, 11), np.linspace(0, 2 * np.pi, 49))
    grid_m = best[0] + reach[0] * radius * np.cos(angle)
    grid_c = best[1] + reach[0] * x.std() * radius * np.sin(angle) - (grid_m - best[0]) * x.mean()
    heights = _mse_at(formula, grid_m, grid_c)
    ranges = [right.get_xlim(), right.get_ylim(), (0, 1.15 * heights.max())]
    scene = Scene(middle, ranges, ["slope m", "intercept c", "MSE"], elev=24, azim=-118)
    scene.ax.plot_surface(grid_m, grid_c, heights, color=to_rgba(SKY, 0.2), shade=False, linewidth=0)
    scene.ax.plot_wireframe(grid_m, grid_c, heights, rstride=4, cstride=2, color=GREY, linewidth=0.5)
    middle.set_title("The loss surface", y=1)
    scene.line("*", color=GREEN, markersize=14)(best[0], best[1], formula.loss(formula.best))
    place_stalk = scene.line("o-", color=RED, linewidth=1.2, markersize=10, markevery=[1], animated=True)
    legend_below(figure)
    write_m, write_c, write_loss = writer(reach[0]), writer(reach[1]), writer(float(y.var()))

    def update(point: Array) -> str:
        m, c = point[0]
        loss = float(_mse_at(formula, m, c))
        line.set_data(span, m * span + c)
        residuals.set_data(*segments(x, y, x, m * x + c))
        place_stalk(m, c, [0, loss])
        here.set_data([m], [c])
        return f"The line with m = {write_m(m)} and c = {write_c(c)} has MSE = {write_loss(loss)}."

    presets = {
        "a poor line": best + reach[0] * np.array([-0.6, 0.6 * x.mean() - 0.3 * x.std()]),
        "above the star": best + reach * [0, 0.57],
        "right of the star": best + reach * [0.57, 0],
        "on the star": best,
    }
    return Explorer(
        figure,
        update,
        "Left: the data and your line. Middle: the MSE as a bowl over m and c, with a dot at your line. "
        "Right: the same bowl from above, as contours round a star, with a dot to drag.",
        point=Points("dot", right, presets, names=["your m and c"]),
    )


@styled
def two_maps(x_small: Array, y_small: Array, x: Array, y: Array) -> Picture:
    """The contours for two sets of data: descent on the first, and on the second a box round what `descent` shows."""
    figure, (left, right) = panels(2)
    small, full = one_feature(x_small, y_small), one_feature(x, y)
    if not np.allclose([small[0].mean(), np.mean(small[0] ** 2)], [0, 1]):
        raise ValueError("The left map is round only if x_small has mean 0 and its squares have mean 1. Rescale it.")
    bowl, valley = DescentFormula(*small), DescentFormula(*full)
    start = bowl.best - [0.4, 0.8] * _whole_map(left, bowl, *small)
    _whole_map(right, valley, *full)
    c, m = bowl.theta(bowl.max_stable_lr / 5, np.arange(11), start).T
    left.plot(m, c, "o-", color=RED, linewidth=1.2, markersize=4, label="10 epochs of descent")
    m, c = np.array(_close_up(valley))
    box = Rectangle((m[0], c[0]), np.ptp(m), np.ptp(c), fill=False, color=INK, label="enlarged in the next figure")
    right.add_patch(box)
    right.set(xlim=limits(right.get_xlim(), m, margin=0), ylim=limits(right.get_ylim(), c, margin=0))
    left.set_title(f"The {len(small[0])} points")
    right.set_title(f"The {len(full[0])} trips")
    legend_below(figure)
    return Picture(
        figure,
        "Darker shading is a lower MSE. Left: the contours are circles, and descent heads straight for the minimum. "
        "Right: the contours are long, thin ellipses.",
    )


@styled
def six_steps(x: Array, y: Array) -> Explorer:
    """Six steps on m alone, with c held at 0."""
    figure, (left, right) = panels(2, width_ratios=[3, 2])
    x, y = one_feature(x, y)
    best, curvature = float(x @ y / np.sum(x**2)), 2 * float(np.mean(x**2))
    formula, slopes, t = DescentFormula(x, y), across(-best, 3 * best, count=120), np.arange(7)
    losses, write = _mse_at(formula, slopes, 0), writer(best)
    left.plot(slopes, losses, color=INK, label="MSE, with c = 0")
    left.set(xlim=slopes[[0, -1]], ylim=limits(losses), xlabel="slope m", ylabel="MSE")
    left.annotate("start", (0, float(_mse_at(formula, 0, 0))), (-46, -8), textcoords="offset points")
    right.axhline(best, color=GREEN, linestyle="--", label="m at the minimum")
    right.set(xlim=(-0.2, 6.2), ylim=slopes[[0, -1]], xticks=t, xlabel="step", ylabel="slope m")
    hops, history = (
        moving_line(ax, "o-", color=RED, markersize=7, linewidth=1.5, label="steps") for ax in (left, right)
    )
    legend_below(figure)

    def update(lr: float) -> str:
        factor = 1 - lr * curvature
        m = best * (1 - factor**t)
        hops.set_data(m, _mse_at(formula, m, 0))
        history.set_data(t, m)
        if factor > 0:
            story = "Each step stops short of the minimum."
        elif factor > -1:
            story = "Each step jumps over the minimum, but lands closer to it than before."
        else:
            story = "Each step jumps over the minimum and lands further away: descent diverges."
        first = f"m = 0 − {number(lr)} × ({number(-best * curvature)}) = {write(m[1])}"
        return f"First step: {first}. After six steps, m = {number(m[-1])}.\n{story}"

    return Explorer(
        figure,
        update,
        "Left: six steps of descent drawn on the U-shaped curve of MSE against m. Right: m after each step.",
        lr=slider_near("lr", round_log_steps(0.05 / curvature, 2.5 / curvature, 30), 0.25 / curvature),
    )


@styled
def descent(x: Array, y: Array) -> Explorer:
    """The line, its point on the loss contours, and the loss curve, at any lr and epoch."""
    figure, (left, middle, right) = panels(3)
    x, y = one_feature(x, y)
    span, formula = _draw_trips(left, x, y), DescentFormula(x, y)
    (best_c, best_m), lowest, last = formula.best, float(formula.loss(formula.best)), 1_000_000
    highest, stable = float(formula.loss([0, 0])), formula.max_stable_lr
    left.plot(span, best_m * span + best_c, "--", color=GREEN, label="best line")
    line = moving_line(left, color=RED, label="descent")

    xlim, ylim = _close_up(formula)
    middle.set(xlim=xlim, ylim=ylim)
    _draw_map(middle, formula, lowest + (highest - lowest) * np.array([0.0005, 0.012, 0.08, 0.3, 0.8]))
    path = moving_line(middle, color=RED, linewidth=1.2)
    here = moving_line(middle, "o", color=RED, markersize=9)

    log_axis(right, "x")
    log_axis(right, "y")
    right.set(
        xlim=(0.7, 2 * last),
        ylim=log_limits(max(lowest, highest / 1e6), 6 * highest),
        xticks=[1, 1000, last],
        xlabel="epoch",
        ylabel="MSE",
    )
    right.axhline(lowest, color=GREEN, linestyle="--")
    curve = moving_line(right, color=RED)
    now = moving_line(right, "o", color=RED, markersize=9)
    legend_below(figure)

    write_m, write_c, write_loss = writer(best_m), writer(best_c), writer(max(lowest, highest / 1e6))
    rates = [*round_log_steps(stable / 400, 1.25 * stable), *(rounded(share * stable) for share in (0.9, 0.94, 1.02))]

    def update(lr: float, epoch: int) -> str:
        epochs = epochs_up_to(epoch)
        theta = formula.theta(lr, epochs)
        losses, (c, m) = formula.loss(theta), theta[-1]
        shown = losses < 2e5 * highest
        line.set_data(span, np.clip(m * span + c, *limits(y, margin=1e4)))
        path.set_data(theta[shown, 1], theta[shown, 0])
        here.set_data([m], [c])
        curve.set_data(epochs[shown][1:], losses[shown][1:])
        now.set_data([epoch or np.nan], losses[-1:])
        state = f"Epoch {epoch:,}: m = {write_m(m)}, c = {write_c(c)}, MSE = {write_loss(losses[-1])}."
        if lr > stable:
            state = state if shown[-1] else f"Epoch {epoch:,}: far off the chart."
            return f"{state}\nDiverging: the largest stable lr is {number(stable)}."
        return f"{state}\nThe best line has m = {write_m(best_m)}, c = {write_c(best_c)}, MSE = {write_loss(lowest)}."

    return Explorer(
        figure,
        update,
        "Three views of one run. Left: the current line over the trips. Middle: its path over contours of the MSE, "
        "first sideways into a narrow valley and then along it. Right: the MSE against the epoch.",
        lr=slider_near("lr", rates, stable / 4),
        epoch=Slider("epoch", [0, *log_steps(1, last)], 1000, play=True),
    )


@styled
def flat_loss(losses: Array, path: Array) -> Picture:
    """The loss and the intercept, side by side."""
    figure, (left, right) = panels(2, height=300)
    left.plot(losses, color=RED)
    left.set(xlabel="epoch", ylabel="MSE", title="The loss looks finished")
    right.plot(np.asarray(path)[:, 0], color=RED)
    right.set(xlabel="epoch", ylabel="intercept c", title="The intercept is still climbing")
    return Picture(figure, "Left: the MSE drops at once, then lies flat. Right: over the same epochs c rises steadily.")
