"""Figures for chapter 07: weights that reach exactly zero, and why."""

from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from sklearn.isotonic import isotonic_regression

from .. import Standardizer, alpha_max, lasso, least_squares, r2_score, ridge, soft_threshold
from ..display.marks import best_point, moving_line
from ..display.numbers import fixed, number
from ..display.scales import decade, round_log_steps, round_steps, rounded, slider_near
from ..display.style import BLUE, GREEN, GREY, INK, ORANGE, PALE, PURPLE, RED, legend_below, styled
from ..maths.inputs import Array, as_features
from . import Choice, Explorer, Picture, panels, penalised
from .curves import Function, Rows
from .given import Names, held_out, names_of, table, vector
from .penalised import (
    Cursor,
    TracedBall,
    draw_path,
    features_or_powers,
    named_stems,
    power_names,
    ridge_unit,
    survivors,
    weight_text,
)

MOST_NAMES = 40  # that can be listed down the side of a figure


@styled
def ridge_keeps_all(X: ArrayLike, y: ArrayLike, names: Names = None) -> Picture:
    """Ridge's weights at three strengths, each on its own scale."""
    names, (X, y) = names_of(X, names), table(X, y, most=MOST_NAMES)
    figure, axes = panels(3, height=max(330, 130 + 20 * len(names)))
    for ax, alpha in zip(axes, ridge_unit(X) * np.array([0.1, 10, 1000]), strict=True):
        named_stems(ax, names, sideways=True).show(w := ridge(X, y, alpha).w)
        ax.set(xlim=np.array([-1.15, 1.15]) * np.abs(w).max(), title=f"Ridge, α = {number(alpha)}")
        ax.locator_params("x", nbins=3)
        for line in ax.lines:
            line.set_animated(False)
    return Picture(figure, "Ridge's weights at three values of α. The scale shrinks, but none becomes zero.")


@styled
def line_and_curve(
    x: ArrayLike,
    y: ArrayLike,
    x_val: ArrayLike,
    y_val: ArrayLike,
    features: Function | None = None,
    truth: Function | None = None,
    *,
    name: str | None = None,
    target: str | None = None,
) -> Explorer:
    """Lasso on a straight line and on a polynomial."""
    data = Rows(x, y, truth, name, target)
    features = features_or_powers(data, features)
    top = alpha_max(features(data.x), data.y)
    alphas = [*round_log_steps(top / 40_000, top / 400, 5), *round_log_steps(top / 400, 1.56 * top)]
    return penalised.line_and_curve(data, x_val, y_val, features, r=1, alpha=slider_near("α", alphas, top / 4000))


@styled
def how_often_kept(selected: ArrayLike, needed: int) -> Picture:
    """How often each power is kept. `selected` has a row of bools for each fit; the truth has `needed` powers."""
    kept = as_features(np.asarray(selected, dtype=float)) != 0
    names, true = np.array(power_names(kept.shape[1])), np.arange(kept.shape[1]) < needed
    figure, (ax,) = panels(height=270)
    for which, colour, hatch, label in (true, GREEN, "", "in the truth"), (~true, ORANGE, "//", "not in the truth"):
        bars = ax.bar(names[which], 100 * kept.mean(axis=0)[which], color=colour, hatch=hatch, label=label)
        ax.bar_label(bars, fmt="%.0f", padding=2)
    exact = (kept == true).all(axis=1).mean()
    ax.set(ylim=(0, 118), yticks=[0, 50, 100], xlabel="power", ylabel="kept (% of fits)")
    ax.set_title(f"Exactly the true powers: {exact:.0%} of {len(kept)} data sets")
    legend_below(figure)
    return Picture(figure, f"A bar for each power shows how often it is kept. {exact:.0%} keep just the true ones.")


@styled
def diamond_and_circle(X: ArrayLike, y: ArrayLike, names: Names = None) -> Explorer:
    """Lasso and ridge on the same two features."""
    names, (X, y) = names_of(X, names), table(X, y, columns=2)
    figure, (left, right) = panels(2, height=400)
    top = alpha_max(X, y)
    # Lasso's α grows with the units of y and ridge's does not, so one slider serves both only after conversion.
    alphas, rate = round_log_steps(top / 11.4, 3.5 * top, 20), decade(X.var(axis=0).mean() / top)
    diamond = TracedBall(left, X, y, names, alphas, r=1, room=0.95)
    circle = TracedBall(right, X, y, names, [rate * alpha for alpha in alphas], r=0, room=0.95)
    left.set_title("Lasso: a diamond")
    right.set_title("Ridge: a circle" if rate == 1 else f"Ridge, at {number(rate)} × α: a circle")
    legend_below(figure)

    def update(alpha: float) -> str:
        return f"Lasso's weights: {diamond.move(alpha)}.\nRidge's weights: {circle.move(rate * alpha)}."

    return Explorer(
        figure,
        update,
        "The same contours of the MSE twice. On the left they touch a diamond, and as α grows the touching point "
        "slides into a corner and stays there. On the right they touch a circle, away from both axes.",
        alpha=slider_near("α", alphas, top / 5.7),
    )


@styled
def one_weight(X: ArrayLike, y: ArrayLike, names: Names = None) -> Explorer:
    """The objective for one standardised feature, and soft-thresholding."""
    figure, (left, right) = panels(2, height=380)
    names, (X, y) = names_of(X, names), table(X, y, most=12)
    columns = Standardizer(X).transform(X).T
    unpenalised = {name: float(least_squares(column, y).w[0]) for name, column in zip(names, columns, strict=True)}
    largest = max(map(abs, unpenalised.values()))
    reach = rounded(1.52 * largest)
    span = np.linspace(-reach, reach, 101)
    left.set(xlim=(-reach, reach), ylim=(-0.06 * reach**2, 1.8 * reach**2))
    left.set(xlabel="weight w of the standardised feature", ylabel="objective J(w)")
    left.axvline(0, color=PALE, linewidth=1)
    bowl = moving_line(left, "--", color=GREEN, linewidth=1.6, label="(w − u)²")
    vee = moving_line(left, ":", color=ORANGE, label="α |w|")
    total = moving_line(left, color=INK, label="their sum")
    star = best_point(left, [], [], animated=True, label="least squares, u")
    bottom = moving_line(left, "o", color=RED, markersize=10, label="lasso")

    right.set(xlim=(-reach, reach), ylim=(-reach, reach), xlabel="least-squares weight u", ylabel="lasso weight w")
    right.plot(span, span, color=PALE, linewidth=1.2)
    right.text(0.72 * reach, 0.82 * reach, "w = u", color=GREY, horizontalalignment="right")
    right.axhline(0, color=PALE, linewidth=1)
    dead_zone = right.axvspan(-1, 1, color=ORANGE, alpha=0.2, linewidth=0, animated=True, label="sent to zero")
    rule = moving_line(right, color=RED)
    here = moving_line(right, "o", color=RED, markersize=10)
    legend_below(figure)

    def update(alpha: float, feature: str) -> str:
        u = unpenalised[feature]
        w = float(soft_threshold(u, alpha / 2))
        bowl.set_data(span, (span - u) ** 2)
        vee.set_data(span, alpha * np.abs(span))
        total.set_data(span, (span - u) ** 2 + alpha * np.abs(span))
        star.set_data([u], [0])
        bottom.set_data([w], [(w - u) ** 2 + alpha * abs(w)])
        dead_zone.set(x=-alpha / 2, width=alpha)
        rule.set_data(span, soft_threshold(span, alpha / 2))
        here.set_data([u], [w])
        before, after = (weight_text(-2 * u + side * alpha, largest) for side in (-1, 1))
        ending = "so the minimum is to one side" if w else "so the minimum is at 0"
        return (
            f"{feature}: u = {weight_text(u, largest)} and α = {number(alpha)}, "
            f"so its weight is {weight_text(w, largest)}.\n"
            f"The sum's slope is {before} just left of 0 and {after} just right of it, {ending}."
        )

    return Explorer(
        figure,
        update,
        "Left: a parabola plus a V, whose lowest point slides to the corner at zero as α grows, and stays. "
        "Right: the lasso weight against the least-squares weight, flat at zero in a band around the middle.",
        alpha=slider_near("α", round_steps(0, 2.75 * largest, 45), 0.915 * largest),
        feature=Choice("feature", names),
    )


@styled
def subgradients() -> Picture:
    """Lines through the corner of |w|: those that stay under it, and one that does not."""
    figure, (left, right) = panels(2, height=230, sharey=True)
    w = np.array([-1, 0, 1])
    for ax, title in (left, "Slopes from −1 to 1 stay under"), (right, "A slope of 2 cuts through"):
        ax.plot(w, np.abs(w), color=ORANGE, linewidth=3.5)
        ax.text(-0.6, 0.75, "|w|", color=INK)
        ax.set(xlim=(-1, 1), ylim=(-0.7, 1.1), xticks=w, yticks=[0, 1], xlabel="w", title=title)
    left.set_ylabel("height")
    left.plot(w, np.outer(w, np.linspace(-1, 1, 7)), color=BLUE, linewidth=1, zorder=1)
    right.plot(w, 2 * w, "--", color=RED, linewidth=1.6)
    return Picture(figure, "A whole fan of lines touches the V at its corner. A steeper line rises above it.")


@styled
def two_kinds_of_step(sign_steps: ArrayLike, proximal_steps: ArrayLike, name: str) -> Picture:
    """One weight against the epoch, under steps along sign(w) and under proximal steps."""
    figure, axes = panels(2, height=280, sharey=True)
    for ax, history, title in zip(
        axes, [sign_steps, proximal_steps], ["Steps along sign(w)", "Proximal steps"], strict=True
    ):
        ax.axhline(0, color=GREEN, linestyle="--", linewidth=1.4)
        ax.plot(vector("The history of a weight", history), "o-", color=RED, linewidth=1, markersize=4)
        ax.set(xlabel="epoch", title=title)
    axes[0].set_ylabel(f"weight of {name}")
    return Picture(figure, "Left: steps along sign(w) can only hop across zero. Right: a proximal step can land on it.")


def _name_the_lines(ax: Axes, alpha: float, weights: Array, names: list[str], colours: list[str]) -> None:
    """Write each name to the left of its line, as near as the type allows. The figure must be laid out."""
    (low, high), (first, last), order = ax.get_ylim(), ax.get_xlim(), np.argsort(weights)
    gap = 15 * (high - low) / ax.bbox.height
    # With the gaps taken out, the heights need only be in order: the nearest such are an isotonic regression.
    gaps = gap * np.arange(len(names))
    heights = gaps + isotonic_regression(weights[order] - gaps, y_min=low + gap / 2, y_max=high - gap / 2 - gaps[-1])
    share = min((24 + 7 * max(map(len, names))) / ax.bbox.width, 0.6)
    ax.set_xlim(left=first * (first / last) ** (share / (1 - share)))
    edge = alpha * (first / last) ** (0.045 / (1 - share))
    for j, height in zip(order, heights, strict=True):
        label = ax.text(edge, height, f"{names[j]} ", color=colours[j], horizontalalignment="right", va="center")
        label.set_bbox({"color": "white", "pad": 0})  # hides the line at zero
        ax.plot([edge, alpha], [height, weights[j]], color=colours[j], linewidth=0.6)


@styled
def path(X: ArrayLike, y: ArrayLike, X_test: ArrayLike, y_test: ArrayLike, names: Names = None) -> Explorer:
    """The lasso path, with the weights at one α named beside it."""
    names, (X, y) = names_of(X, names), table(X, y, most=MOST_NAMES)
    (X_test, y_test), top = held_out(X_test, y_test, len(names)), alpha_max(X, y)
    figure, (left, right) = panels(2, height=max(400, 130 + 21 * len(names)), width_ratios=[5, 3])
    alphas = round_log_steps(top / 1700, 1.17 * top)
    colours = [colour for colour, _ in zip(cycle([INK, PURPLE, BLUE, GREEN, ORANGE]), names)]
    styles = [{"color": colour, "linestyle": "-" if j < 5 else "--"} for j, colour in enumerate(colours)]
    first = draw_path(left, X, y, alphas[0], alphas[-1], 1, styles)
    curves = [(line, np.array(line.get_xydata())) for line in left.lines[-len(names) :]]
    for line, _ in curves:  # drawn only as far as the slider, so that the reader can predict the rest
        line.set_animated(True)
    limits = np.array([-1.15, 1.15]) * np.abs(first).max()
    left.set_ylim(*limits)
    cursor, stems = Cursor(left), named_stems(right, names, sideways=True)
    right.set_xlim(*limits)
    right.locator_params("x", nbins=4)
    legend_below(figure)
    figure.draw_without_rendering()
    _name_the_lines(left, alphas[0], first, names, colours)

    def update(alpha: float) -> str:
        model = lasso(X, y, alpha)
        for (line, points), weight in zip(curves, model.w, strict=True):
            line.set_data(*np.vstack([points[points[:, 0] < alpha], [alpha, weight]]).T)
        cursor.show(alpha, model.w[model.w != 0])
        stems.show(model.w)
        score = fixed(r2_score(y_test, model.predict(X_test)), 3)
        return f"{survivors(model.w, names)}\nTest R² = {score}."

    return Explorer(
        figure,
        update,
        "Left: the named weights against α, up to the chosen α. One after another they reach zero. "
        "Right: the weights at the chosen α, with a ring for each that is exactly zero.",
        alpha=slider_near("α", alphas, top / 85),
    )
