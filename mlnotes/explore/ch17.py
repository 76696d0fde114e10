"""Figures for chapter 17: judging a classifier's decisions, its ranking and its probabilities."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator
from numpy.typing import ArrayLike
from sklearn.metrics import roc_auc_score, roc_curve

from .. import logistic, sigmoid
from ..display.marks import log_axis, moving_line, segments
from ..display.numbers import number
from ..display.scales import log_limits, log_ticks, round_log_steps, slider_near
from ..display.style import GREEN, GREY, INK, RED, legend_below, styled
from ..maths.inputs import Array
from ..maths.losses import log_loss
from . import Explorer, Picture, Slider, panels, steps
from .ch09 import threshold
from .given import Names, names_of
from .two_classes import Rows, confusion, predictions, roc_panel

__all__ = ["costs", "diagram_to_read", "every_boundary", "prevalence", "rare_class", "reliability", "threshold"]

THRESHOLDS = round_log_steps(0.001, 1)


@styled
def rare_class(X: ArrayLike, y: ArrayLike, *, names: Names = None, classes: Names = None) -> Picture:
    """Two classes by their two features."""
    figure, (ax,) = panels(height=340)
    data = Rows(X, y, classes, columns=2)
    data.draw_plane(ax, names_of(X, names))
    common, rare = ax.lines
    common.set(markersize=3, alpha=0.35)
    rare.set(markersize=7, alpha=1)
    legend_below(figure)
    return Picture(figure, f"The triangles are the positives: {data.y.sum():,.0f} of {len(data.y):,} observations.")


@styled
def prevalence(y: ArrayLike, p: ArrayLike) -> Explorer:
    """The ROC and precision–recall curves, when the same two classes are mixed in other proportions."""
    figure, (left, right) = panels(2, height=340)
    y, p, _ = predictions(y, p)
    on_roc = roc_panel(left, y, p)
    alarms, recalls, _ = np.array(roc_curve(y, p, drop_intermediate=False))[:, 1:]  # the first point flags nothing
    right.set(xlim=(-0.05, 1.05), ylim=(-0.05, 1.05), xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    right.set(xlabel="recall", ylabel="precision", title="Precision–recall curve")
    guessing = moving_line(right, ":", color=GREY, linewidth=1.2)
    curve = moving_line(right, color=INK, linewidth=1.6)
    on_curve = moving_line(right, "o", color=RED, markersize=10)

    def update(prevalence: float, threshold: float) -> str:
        precisions = prevalence * recalls / (prevalence * recalls + (1 - prevalence) * alarms)
        curve.set_data(recalls, precisions)
        guessing.set_data([0, 1], [prevalence, prevalence])
        tn, fp, fn, tp = confusion(y, p, threshold)
        recall, alarm = tp / (tp + fn), fp / (fp + tn)
        real, false = 10_000 * prevalence * recall, 10_000 * (1 - prevalence) * alarm
        on_roc.set_data([alarm], [recall])
        on_curve.set_data(*([[recall], [real / (real + false)]] if tp + fp else [[], []]))
        areas = f"AUC {np.trapezoid([0, *recalls], [0, *alarms]):.3f}, "
        areas += f"average precision {np.diff(recalls, prepend=0) @ precisions:.2f}."
        if not tp + fp:
            return f"Nothing is flagged, so precision is undefined.\n{areas}"
        return (
            f"Among 10,000 observations, expect {real:,.0f} true and {false:,.0f} false positives.\n"
            f"Recall {recall:.2f}, false positive rate {alarm:.3f}, "
            f"precision {number(real / (real + false), 2)}. {areas}"
        )

    return Explorer(
        figure,
        update,
        "Left: the ROC curve. Right: precision against recall. Each has a dot at the threshold, and a dotted line "
        "for guessing.",
        prevalence=slider_near("prevalence", [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5], y.mean()),
        threshold=Slider("threshold", THRESHOLDS, 0.05),
    )


@styled
def costs(y: ArrayLike, p: ArrayLike) -> Explorer:
    """The total cost at each threshold, when a false alarm costs 1 and a miss costs more."""
    figure, (ax,) = panels(height=340)
    y, p, _ = predictions(y, p)
    _, false_alarms, misses, _ = np.transpose([confusion(y, p, cut) for cut in THRESHOLDS])
    prices, half = [1, 2, 4, 9, 19, 49, 99], THRESHOLDS.index(0.5)
    for side in "xy":
        log_axis(ax, side)
    span = log_limits(np.maximum(false_alarms + np.outer(prices, misses), 1), margin=0.08)
    ax.set(xlim=log_limits(THRESHOLDS, margin=0.02), ylim=span, yticks=log_ticks(*span))
    ax.set(xticks=log_ticks(THRESHOLDS[0], 1, 10), xlabel="threshold (log scale)", ylabel="total cost (log scale)")
    curve = moving_line(ax, color=INK)
    usual = moving_line(ax, "o", color=RED, markersize=10, label="threshold 0.5")
    star = moving_line(ax, "*", color=GREEN, markersize=17, label="cheapest threshold")
    legend_below(figure)

    def update(miss: int) -> str:
        total = false_alarms + miss * misses
        best = total.argmin()
        curve.set_data(THRESHOLDS, total)
        usual.set_data([0.5], [total[half]])
        star.set_data([THRESHOLDS[best]], [total[best]])
        at_best, at_half = (
            f"{false_alarms[i]:,} false alarms + {miss} × {misses[i]:,} misses = {total[i]:,}." for i in (best, half)
        )
        return f"The cheapest threshold is {THRESHOLDS[best]:g}: {at_best}\nAt 0.5: {at_half}"

    return Explorer(
        figure,
        update,
        "The total cost of the mistakes against the threshold, with a star at its lowest point.",
        miss=Slider("cost of a miss", prices, 1),
    )


def _diagonal(ax: Axes, low: float = 0) -> None:
    """The frame of a reliability diagram."""
    ax.plot([low, 1 - low], [low, 1 - low], "--", color=GREEN, linewidth=1.5, label="calibrated")
    ax.set(xlabel="mean predicted p", ylabel="share of positives")


def _groups(p: Array, count: int = 8) -> list[Array]:
    """Rows in order of p, cut so that each group should hold as many of the rarer class as the next."""
    order = np.argsort(p, kind="stable")
    expected = np.cumsum(np.minimum(p, 1 - p)[order])
    cuts = np.searchsorted(expected, expected[-1] * np.arange(1, count) / count)
    return [rows for rows in np.split(order, cuts) if len(rows)]


@styled
def reliability(y: ArrayLike, p: ArrayLike) -> Explorer:
    """The reliability diagram, after the scores are stretched and shifted."""
    figure, (left, right) = panels(2, height=350)
    y, p, _ = predictions(y, p)
    p, edge = np.clip(p, 1e-12, 1 - 1e-12), 1e-4  # a probability of 0 or 1 has no finite score
    z, groups = np.log(p / (1 - p)), _groups(p)
    seen = np.array([y[rows].mean() for rows in groups])
    margin = 2 * np.sqrt(seen * (1 - seen) / [len(rows) for rows in groups])
    _diagonal(left)
    _diagonal(right, edge)
    left.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1], title="Reliability diagram")
    right.set(xscale="logit", yscale="logit", title="The same, on log-odds axes")
    right.set(xlim=(edge / 2, 1 - 10 * edge), ylim=(edge / 2, 1 - 10 * edge))
    ticks = [0.001, 0.05, 0.5, 0.95]
    for axis in (right.xaxis, right.yaxis):
        axis.set_ticks(ticks, [number(tick) for tick in ticks])
        axis.set_minor_locator(NullLocator())
    bars = [moving_line(ax, color=RED, linewidth=1) for ax in (left, right)]
    dots = [
        moving_line(ax, "o-", color=RED, linewidth=1.2, label="groups, ± 2 standard errors") for ax in (left, right)
    ]
    legend_below(figure)

    def update(shift: float, stretch: float) -> str:
        scores = stretch * z + shift
        said = sigmoid(scores)
        means = np.array([said[rows].mean() for rows in groups])
        x, height, low, high = np.clip([means, seen, seen - margin, seen + margin], 1e-9, 1 - 1e-9)
        for bar, line in zip(bars, dots, strict=True):
            bar.set_data(*segments(x, low, x, high))
            line.set_data(x, height)
        return (
            f"The mean p is {said.mean():.3f}, and the prevalence is {y.mean():.3f}.\n"
            f"AUC {roc_auc_score(y, scores):.3f}, Brier score {np.mean((said - y) ** 2):.4f}, "
            f"log loss {log_loss(scores, y)[0]:.3f}."
        )

    return Explorer(
        figure,
        update,
        "The share of positives against the mean predicted probability in each group, beside the diagonal: on "
        "plain axes at the left, and on log-odds axes at the right.",
        shift=Slider("shift", steps(-4, 4, 0.5), 0.0),
        stretch=Slider("stretch", [0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 2.0], 1.0),
    )


@styled
def diagram_to_read() -> Picture:
    """The reliability diagram of a model whose scores are three times too large."""
    figure, (ax,) = panels(height=280)
    ax.set_box_aspect(0.6)
    said = np.linspace(0.05, 0.95, 7)
    _diagonal(ax)
    ax.plot(said, sigmoid(np.log(said / (1 - said)) / 3), "o-", color=RED)
    return Picture(figure, "A reliability diagram whose points rise from (0.05, 0.27) to (0.95, 0.73).")


@styled
def every_boundary(X: ArrayLike, y: ArrayLike, *, names: Names = None, classes: Names = None) -> Picture:
    """The straight boundary at three thresholds, and the ROC curve of them all."""
    figure, (left, right) = panels(2, height=340, width_ratios=[1.4, 1])
    data = Rows(X, y, classes, columns=2)
    model = logistic(data.Z, data.y, 1e-6)  # the faint penalty allows separable classes
    scores = model.scores(data.Z)
    data.draw_plane(left, names_of(X, names))
    left.lines[0].set(markersize=3, alpha=0.35)
    left.lines[1].set(markersize=6, alpha=1)
    cuts = np.quantile(scores, [0.05, 0.5, 0.95])
    left.plot(*data.level_lines(model.w, model.b, cuts), color=RED, label="boundary at three thresholds")
    dots = roc_panel(right, data.y, scores)
    dots.set(data=[[np.mean(scores[data.y == label] >= cut) for cut in cuts] for label in (0, 1)], animated=False)
    right.set_title(f"ROC curve: AUC {roc_auc_score(data.y, scores):.2f}")
    legend_below(figure)
    return Picture(figure, "Left: two classes, crossed by three parallel straight boundaries. Right: the ROC curve.")
