"""Figures for chapter 15: plots that show a failed assumption, and what one row can do to a fit."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy import signal, stats

from .. import huber, inference, least_squares
from ..display.controls import steps
from ..display.marks import best_point, data_points, moving_line
from ..display.numbers import fixed, number
from ..display.scales import limits, round_log_steps, slider_near, writer
from ..display.style import BLUE, GREEN, GREY, INK, ORANGE, PALE, PURPLE, RED, legend_below, styled
from ..maths.inputs import Array
from . import Choice, Explorer, Picture, Points, Slider, panels
from .given import name_of, one_feature


class _ThreePlots:
    """The data with its line, the residual plot and the Q–Q plot, with room for each of several targets."""

    def __init__(self, x: Array, targets: list[Array], name: str, target: str, *, animated: bool) -> None:
        self.x, self.quantiles = x, stats.norm.ppf((np.arange(len(x)) + 0.5) / len(x))
        self.figure, axes = panels(3, height=300)
        data, band, normal = axes
        fits = [inference(x, y) for y in targets]
        fitted = [y - fit.residuals for y, fit in zip(targets, fits, strict=True)]
        reach = 1.08 * max(np.abs(fit.residuals / fit.sigma).max() for fit in fits)
        data.set(xlim=limits(x), ylim=limits(*targets, *fitted), xlabel=name, ylabel=target, title="Data")
        band.set(xlim=limits(*fitted), xlabel="fitted value", ylabel=r"residual / $\hat\sigma$", title="Residual plot")
        normal.set(xlim=limits(self.quantiles), xlabel="normal quantile", title="Q–Q plot")
        normal.set_ylabel(r"sorted residual / $\hat\sigma$")
        band.axhline(0, color=GREY, linewidth=1.2)
        normal.plot(normal.get_xlim(), normal.get_xlim(), color=GREY, linewidth=1.2)
        for ax in band, normal:
            ax.set_ylim(-reach, reach)
        for ax in axes:
            ax.locator_params("x", nbins=4)
        self.dots = [data_points(ax, [], [], animated=animated) for ax in axes]
        (self.line,) = data.plot([], [], color=RED, animated=animated)

    def show(self, y: Array) -> str:
        fit = inference(self.x, y)
        fitted, scaled = y - fit.residuals, fit.residuals / fit.sigma
        self.line.set_data(self.x, fitted)
        for dots, points in zip(
            self.dots, [(self.x, y), (fitted, scaled), (self.quantiles, np.sort(scaled))], strict=True
        ):
            dots.set_data(*points)
        return (
            f"The slope is {fixed(fit.estimates[1], 2)}, with a standard error of {number(fit.standard_errors[1], 2)}."
        )


@styled
def quartet(sets: Mapping[str, ArrayLike]) -> Picture:
    """Several data sets, each a pair (x, y), on the same scales, each with its least-squares line."""
    pairs = [one_feature(*np.asarray(pair)) for pair in sets.values()]
    figure, axes = panels(len(pairs), height=270, sharex=True, sharey=True)
    ends = np.array(limits(*(x for x, _ in pairs), margin=0.1))
    for ax, title, (x, y) in zip(axes, sets, pairs, strict=True):
        ax.plot(ends, least_squares(x, y).predict(ends), color=RED)
        data_points(ax, x, y, markersize=8)
        ax.set(xlim=ends, xlabel="x", title=title)
    axes[0].set_ylabel("y")
    return Picture(figure, "Scatter plots of very different shapes, side by side, each with its fitted line.")


@styled
def three_plots(x: ArrayLike, y: ArrayLike, *, name: str | None = None, target: str | None = None) -> Picture:
    """One feature's data, residual plot and Q–Q plot."""
    name, target, (x, y) = name_of(x, name, "x"), name_of(y, target, "y"), one_feature(x, y)
    plots = _ThreePlots(x, [y], name, target, animated=False)
    plots.show(y)
    return Picture(plots.figure, "The data with its fitted line, then the residual plot and the Q–Q plot of that fit.")


@styled
def five_faults() -> Explorer:
    """Samples that break one assumption each, or none, for the reader to diagnose."""
    rng, x = np.random.default_rng(78), np.linspace(0, 10, 100)
    normal = rng.normal(size=(8, len(x)))
    noises = {
        "A": normal * (0.1 + x / 5),
        "B": normal,
        "C": 0.6 * normal + 0.12 * ((x - 5) ** 2 - 8.5),
        "D": 0.5 * rng.standard_t(2.5, normal.shape),
        "E": signal.lfilter([0.5], [1, -0.88], normal),
    }
    samples = {letter: 3 + x + noise for letter, noise in noises.items()}
    plots = _ThreePlots(x, [y for rows in samples.values() for y in rows], "x", "y", animated=True)

    def update(letter: str, sample: int) -> str:
        return plots.show(samples[letter][sample - 1])

    return Explorer(
        plots.figure,
        update,
        "Data, residual plot and Q–Q plot. In A the residuals widen, in B they form a level band, in C they curve, "
        "in D a few are extreme on both sides, and in E they wander in long runs.",
        letter=Choice("data set", samples),
        sample=Slider("sample", range(1, 9), 1),
    )


@styled
def mystery() -> Picture:
    """Plots for the reader to interpret: the noise is skewed to the right."""
    x = np.linspace(0, 10, 150)
    y = 3 + x + np.random.default_rng(14).exponential(1.5, len(x))
    plots = _ThreePlots(x, [y], "x", "y", animated=False)
    plots.show(y)
    return Picture(
        plots.figure,
        "Residuals in a level band with a sharp lower edge and a scattered upper one. "
        "The Q–Q plot is above its line at both ends.",
    )


class _OneMoreRow:
    """A panel with fixed rows and their line, and one more row to drag, with the line that includes it."""

    def __init__(self, ax: Axes, x: ArrayLike, y: ArrayLike, name: str | None, target: str | None) -> None:
        ax.set(xlabel=name_of(x, name, "x"), ylabel=name_of(y, target, "y"))
        self.x, self.y = x, y = one_feature(x, y)
        self.without = inference(x, y)
        line, far, jump = self.without.model.predict, x.max() + 10 / 3 * np.ptp(x), 2 * np.ptp(y)
        middle, start, end, beyond = line([x.mean(), x.min(), x.max(), far])
        presets = {
            "typical": [x.mean(), middle],
            "raised": [x.mean(), middle + jump / 2],
            "high in the middle": [x.mean(), middle + jump],
            "high at the end": [x.max(), end + jump],
            "far right, in line": [far, beyond],
            "far right, low": [far, start],
        }
        self.ends = np.array(limits(x, far))
        ax.set(xlim=self.ends, ylim=limits(y, [height for _, height in presets.values()], margin=0.1))
        ax.plot(self.ends, line(self.ends), "--", color=GREEN, linewidth=1.6, label="without the point")
        data_points(ax, x, y, markersize=6)
        self.line = moving_line(ax, color=RED, label="least squares")
        self.dot = moving_line(ax, "D", color=ORANGE, markersize=10, markeredgecolor=INK, label="your point")
        self.control, self.write = Points("your point", ax, presets), writer(np.ptp(y) / np.ptp(x))

    def place(self, point: Array) -> tuple[Array, Array, Any]:
        """Draw the point and the line, and return all the rows and their fit."""
        x, y = np.append(self.x, point[0, 0]), np.append(self.y, point[0, 1])
        fit = inference(x, y)
        self.dot.set_data(*point.T)
        self.line.set_data(self.ends, fit.model.predict(self.ends))
        return x, y, fit


@styled
def drag_a_point(x: ArrayLike, y: ArrayLike, *, name: str | None = None, target: str | None = None) -> Explorer:
    """One row to drag, beside every row's leverage and studentised residual."""
    figure, (left, right) = panels(2, height=380, width_ratios=[3, 2])
    rows = _OneMoreRow(left, x, y, name, target)
    reach, h = 1.15 * np.sqrt(len(rows.x) - 1), np.linspace(0.01, 1, 200)  # no studentised residual passes √df
    right.set(xlim=(0, 1), ylim=(-reach, reach), xlabel="leverage", ylabel="studentised residual")
    right.axhline(0, color=PALE, linewidth=1)
    for side in (-1, 1):
        edge = side * np.minimum(np.sqrt(2 * (1 - h) / h), reach)
        right.fill_between(h, edge, side * reach, color=PURPLE, alpha=0.25, linewidth=0, label="Cook's distance over 1")
    others = data_points(right, [], [], markersize=6, animated=True)
    own = moving_line(right, "D", color=ORANGE, markersize=10, markeredgecolor=INK)
    legend_below(figure)
    write = writer(np.ptp(rows.y))

    def update(point: Array) -> str:
        *_, fit = rows.place(point)
        studentised = fit.residuals / (fit.sigma * np.sqrt(1 - fit.leverage))
        others.set_data(fit.leverage[:-1], studentised[:-1])
        own.set_data(fit.leverage[-1:], studentised[-1:])
        return (
            f"The slope is {rows.write(fit.estimates[1])} with your point, "
            f"and {rows.write(rows.without.estimates[1])} without it.\n"
            f"Its residual is {write(fit.residuals[-1])}, or {fixed(studentised[-1])} studentised. "
            f"Its leverage is {fit.leverage[-1]:.2f}, and its Cook's distance is {fit.cooks_distance[-1]:.2f}."
        )

    return Explorer(
        figure,
        update,
        "Left: a cluster of rows, one point to drag, and the lines with and without it. Right: each row's studentised "
        "residual against its leverage, with the corners of high influence shaded.",
        point=rows.control,
    )


@styled
def twin_features() -> Explorer:
    """The estimates of two weights over many samples, as their features grow more alike."""
    rng, n = np.random.default_rng(0), 50
    draws = rng.normal(size=(n, 2))
    first, apart = np.sqrt(n) * np.linalg.qr(draws - draws.mean(axis=0))[0].T  # standardised and uncorrelated
    noise = rng.normal(size=(n, 300))
    figure, (left, right) = panels(2, height=350)
    left.set(xlim=(-3.2, 3.2), ylim=(-3.2, 3.2), xlabel="feature x₁", ylabel="feature x₂", title="The 50 rows")
    right.set(xlim=(-2.5, 4.5), ylim=(-2.5, 4.5), xlabel="estimate of w₁", ylabel="estimate of w₂")
    right.set_title("300 fits, each to fresh noise")
    right.axhline(0, color=PALE, linewidth=1)
    right.axvline(0, color=PALE, linewidth=1)
    rows = data_points(left, [], [], animated=True)
    fits = data_points(right, [], [], color=RED, alpha=0.5, markersize=4, animated=True)
    best_point(right, [1], [1], markersize=12, animated=True)

    def update(correlation: float) -> str:
        X = np.c_[first, correlation * first + np.sqrt(1 - correlation**2) * apart]
        w = np.linalg.solve(X.T @ X, X.T @ (X.sum(axis=1, keepdims=True) + noise))
        rows.set_data(*X.T)
        fits.set_data(*w)
        return (
            f"The standard deviation is {w[0].std():.2f} for w₁, {w[1].std():.2f} for w₂, "
            f"and {w.sum(axis=0).std():.2f} for their sum. The star is the truth."
        )

    return Explorer(
        figure,
        update,
        "Left: two features. Right: estimates of their two weights. As the features line up, "
        "the round cloud of estimates stretches along a falling diagonal.",
        correlation=Slider("correlation", [*steps(0, 0.9, 0.1), *steps(0.91, 0.99, 0.01)], 0.0),
    )


@styled
def three_losses() -> Picture:
    """The squared, absolute and Huber losses, and their slopes."""
    figure, (left, right) = panels(2, height=290)
    e = np.linspace(-3, 3, 601)
    inside = e.clip(-1, 1)
    for loss, slope, style, colour, label in [
        (e**2, 2 * e, "-", RED, "square"),
        (np.abs(e), np.sign(e), ":", INK, "absolute value"),
        (inside * (2 * e - inside), 2 * inside, "-.", BLUE, "Huber, with δ = 1"),
    ]:
        left.plot(e, loss, style, color=colour, label=label)
        right.plot(e, slope, style, color=colour)
    left.set(xlabel="residual e", ylabel="loss")
    right.set(xlabel="residual e", ylabel="slope of the loss")
    legend_below(figure)
    return Picture(figure, "Three losses and their slopes. The square's slope keeps growing; the other two level off.")


@styled
def squares_and_huber(x: ArrayLike, y: ArrayLike, *, name: str | None = None, target: str | None = None) -> Explorer:
    """Least squares and Huber regression on the same rows, one of which the reader drags."""
    figure, (ax,) = panels(height=350)
    rows = _OneMoreRow(ax, x, y, name, target)
    robust = moving_line(ax, "-.", color=INK, label="Huber")
    legend_below(figure)
    sigma = rows.without.sigma

    def update(point: Array, delta: float) -> str:
        x, y, fit = rows.place(point)
        model = huber(x, y, delta)
        robust.set_data(rows.ends, model.predict(rows.ends))
        return (
            f"The slope is {rows.write(fit.estimates[1])} by least squares and {rows.write(model.w[0])} by Huber. "
            f"Without your point, least squares gives {rows.write(rows.without.estimates[1])}.\n"
            f"Rows more than δ from the Huber line: {np.sum(np.abs(y - model.predict(x)) > delta)} of {len(y)}."
        )

    return Explorer(
        figure,
        update,
        "A cluster of rows and one point to drag. Least squares follows it upwards, and the Huber line stays with "
        "the cluster, unless the point is also far to the right.",
        point=rows.control,
        delta=slider_near("δ", round_log_steps(sigma / 5, 30 * sigma, 5), 1.5 * sigma),
    )
