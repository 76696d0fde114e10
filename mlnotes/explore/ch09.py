"""Figures for chapter 09: from a label to a probability, and from a probability to a decision."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .. import (
    ClassModel,
    SeparableError,
    design_matrix,
    gradient_descent,
    least_squares,
    logistic,
    sigmoid,
)
from ..display.marks import log_axis, moving_line, segments
from ..display.numbers import fixed, number
from ..display.scales import decade, limits, log_limits, log_ticks, round_size, round_steps, slider_near
from ..display.style import GREEN, GREY, INK, PALE, PURPLE, RED, legend_below, styled
from ..maths.inputs import Array
from ..maths.losses import log_loss
from . import Explorer, Picture, Points, Slider, log_steps, panels, steps
from .given import Names, held_out, name_of, names_of, of_width
from .two_classes import LOOKS, Rows, confusion, draw_classes, predictions, roc_panel

BAND = [-np.log(9), np.log(9)]  # the scores at which p is 0.1 and 0.9


@styled
def tumours(x: ArrayLike, y: ArrayLike, *, name: str | None = None, classes: Names = None) -> Picture:
    """The labels against one feature, and the share of ones in each tenth of the rows."""
    name, data = name_of(x, name, "x"), Rows(x, y, classes, columns=1)
    x, y = data.X[:, 0], data.y
    figure, (ax,) = panels(height=320)
    data.draw_labels(ax, name, "label y")
    groups = np.array_split(np.argsort(x, kind="stable"), min(len(x), 10))
    centres, ones = np.array([(x[rows].mean(), y[rows].mean()) for rows in groups]).T
    label = f"share {data.classes[1]}, in groups of {len(groups[0])}"
    ax.plot(centres, ones, "s:", color=INK, linewidth=1.2, label=label)
    legend_below(figure)
    return Picture(figure, "Each label is 0 or 1, but the share of ones among similar rows can lie anywhere between.")


@styled
def line_and_sigmoid(x: ArrayLike, y: ArrayLike, *, name: str | None = None, classes: Names = None) -> Picture:
    """Least squares on the labels, beside the function that mends it."""
    figure, (left, right) = panels(2, height=300)
    name, data = name_of(x, name, "x"), Rows(x, y, classes, columns=1)
    data.draw_labels(left, name, "prediction")
    line = least_squares(data.X, data.y).predict(data.grid)
    left.plot(data.grid, line, color=RED)
    bottom, top = limits(line, -0.2, 1.2)
    left.set(ylim=(bottom, top), yticks=[0, 1], title="The line can leave the range 0 to 1")
    for low, high in [(bottom, 0), (1, top)]:
        left.axhspan(low, high, color=PALE, alpha=0.3, linewidth=0)
    z = np.linspace(-7, 7, 200)
    right.plot(*segments([-7, -7, 0], [0, 1, 0], [7, 7, 0], [0, 1, 1]), color=PALE, linewidth=1)
    right.plot(z, sigmoid(z), color=RED)
    right.set(
        xlabel="score z", ylabel="σ(z)", xticks=[-6, -3, 0, 3, 6], yticks=[0, 0.5, 1], title="The sigmoid never does"
    )
    return Picture(figure, "Left: the least-squares line, and in grey the impossible zones. Right: the sigmoid.")


@styled
def row_loss() -> Picture:
    """One row's log loss against p, for each true label."""
    figure, axes = panels(2, height=300)
    q, quoted = np.geomspace(0.004, 1, 200), np.array([0.01, 0.5, 0.99])
    for label, (ax, (colour, marker), formula) in enumerate(zip(axes, LOOKS, ["−log(1 − p)", "−log p"], strict=True)):
        ax.plot(q if label else 1 - q, -np.log(q), color=colour)
        for given in quoted:
            place = (given if label else 1 - given, -np.log(given))
            ax.plot(*place, marker, color=colour, markersize=9)
            offset = (np.sign(0.51 - place[0]) * 18, 8)
            ax.annotate(
                number(place[1], 1 if given > 0.9 else 2), place, offset, textcoords="offset points", ha="center"
            )
        ax.set(xlabel="probability p of class 1", ylabel="loss", title=f"If y = {label}, the loss is {formula}")
    return Picture(figure, "The loss is 0 when the true class gets probability 1, and unbounded as that falls to 0.")


@styled
def fit_by_hand(x: ArrayLike, y: ArrayLike, *, name: str | None = None, classes: Names = None) -> Explorer:
    """Set w and b, and see what each row costs."""
    figure, (left, middle, right) = panels(3)
    name, data = name_of(x, name, "x"), Rows(x, y, classes, columns=1)
    x, y, standard, on_grid = data.X[:, 0], data.y, data.Z[:, 0], data.scaler.transform(data.grid)[:, 0]
    best = logistic(standard, y, 0.0001)  # the faint penalty gives even separable classes a best w
    reach = np.copysign(round_size(max(2.2 * abs(best.w[0]), 1), [1, 2, 3, 5, 8]), best.w[0])
    weights = np.array(round_steps(min(0, reach), max(0, reach), 40))
    intercepts = round_steps(float(best.b) - 1.5, float(best.b) + 1.5, 30)
    heights = [log_loss(w * standard + b, y)[0] for w in weights for b in (intercepts[0], best.b, intercepts[-1])]
    worst_cost = np.logaddexp(0, (1 - 2 * y) * (reach * standard + best.b)).max()

    data.draw_labels(left, name, f"probability p of {data.classes[1]}")
    curve = moving_line(left, color=RED, label="your curve")
    costs = [moving_line(middle, color=colour, linewidth=1) for colour, _ in LOOKS]
    middle.set(xlim=left.get_xlim(), ylim=(0, max(1.15 * worst_cost, 2.5)), xlabel=name, ylabel="loss of each row")
    valley = moving_line(right, color=INK, label="log loss for each w, at your b")
    point = moving_line(right, "o", color=RED, markersize=10)
    right.set(xlim=limits(weights), ylim=limits(heights, margin=0.1), xlabel="weight w", ylabel="log loss")
    legend_below(figure)

    def update(w: float, b: float) -> str:
        z = w * standard + b
        cost = np.logaddexp(0, z) - y * z
        curve.set_data(data.grid, sigmoid(w * on_grid + b))
        for code, stems in enumerate(costs):
            rows = (y == code) & (cost > 0.02)  # a shorter stem would not show
            stems.set_data(*segments(x[rows], 0, x[rows], cost[rows]))
        valley.set_data(weights, [log_loss(weight * standard + b, y)[0] for weight in weights])
        point.set_data([w], [cost.mean()])
        worst = cost.argmax()
        label = data.classes[int(y[worst])]
        return (
            f"Log loss = {cost.mean():.3f}, the mean height of the {len(y)} strokes in the middle.{data.note}\n"
            f"The row with the largest loss is {label}, and you gave that class a probability of "
            f"{number(np.exp(-cost[worst]), 2)}: its loss is {cost[worst]:.2f}."
        )

    return Explorer(
        figure,
        update,
        "Left: the labels and your sigmoid curve. Middle: one stroke for each row, as tall as its loss. "
        "Right: the log loss against w, which falls and then rises again.",
        w=slider_near("w", weights.tolist(), reach / 8),
        b=slider_near("b", intercepts, int(10 * best.b) / 10),
    )


@styled
def two_losses() -> Picture:
    """The log loss and the squared error of one positive row, and their slopes, against its score."""
    figure, (left, right) = panels(2, height=320)
    z = np.linspace(-6, 6, 200)
    p = sigmoid(z)
    for name, loss, slope, style, colour in [
        ("log loss", -np.log(p), p - 1, "-", RED),
        ("squared error", (p - 1) ** 2, 2 * (p - 1) * p * (1 - p), "--", PURPLE),
    ]:
        left.plot(z, loss, style, color=colour, label=name)
        right.plot(z, slope, style, color=colour)
    left.set(ylim=(-0.1, 3), ylabel="loss when y = 1")
    right.set(ylabel="slope of the loss")
    for ax in (left, right):
        ax.set(xlabel="← wrong          score z          right →", xticks=[-5, 0, 5])
    legend_below(figure)
    return Picture(
        figure, "For very wrong scores the log loss keeps rising with a slope near −1, but the squared error is flat."
    )


@styled
def descent(X: ArrayLike, y: ArrayLike, *, names: Names = None, classes: Names = None) -> Explorer:
    """The boundary and the loss curve, at any lr and epoch."""
    figure, (left, right) = panels(2)
    names, data = names_of(X, names), Rows(X, y, classes, columns=2)
    X, y = data.Z, data.y
    best, last = logistic(X, y), 200
    lowest = log_loss(best.scores(X), y)[0]
    data.draw_plane(left, names)
    left.plot(*data.level_lines(best.w, best.b, [0]), "--", color=GREEN, label="optimum")
    boundary = moving_line(left, color=RED, label="p = 0.5")
    band = moving_line(left, ":", color=RED, linewidth=1.6, label="p = 0.1 and 0.9")
    right.axhline(lowest, color=GREEN, linestyle="--")
    right.set_xscale("symlog", linthresh=1, linscale=0.3)
    fall = max(np.log(2) - lowest, 0.001)  # every run starts at a loss of log 2
    right.set(
        xlim=(-0.2, 1.2 * last), ylim=(lowest - 0.13 * fall, lowest + 2.2 * fall), xlabel="epoch", ylabel="log loss"
    )
    right.set_xticks([0, 1, 10, 100], ["0", "1", "10", "100"])
    curve = moving_line(right, color=RED, linewidth=1.5)
    now = moving_line(right, "o", color=RED, markersize=9)
    legend_below(figure)

    def update(lr: float, epoch: int) -> str:
        run = gradient_descent(X, y, lr, epoch, loss="log", warn=False)
        boundary.set_data(*data.level_lines(run.w, run.b, [0]))
        band.set_data(*data.level_lines(run.w, run.b, BAND))
        curve.set_data(run.epochs, run.losses)
        now.set_data([epoch], run.losses[-1:])
        state = f"Epoch {epoch}: w = ({run.w[0]:.2f}, {run.w[1]:.2f}), b = {run.b:.2f}, log loss {run.losses[-1]:.3f}"
        wrong = f"On the wrong side: {np.sum(run.predict(X) != y)} of {len(y)} rows."
        return (
            f"{state}. {wrong if epoch else 'Every p is 0.5: no boundary yet.'}\n"
            f"The optimum has w = ({best.w[0]:.2f}, {best.w[1]:.2f}), b = {best.b:.2f}, log loss {lowest:.3f}."
        ).replace("-", "−") + data.note

    return Explorer(
        figure,
        update,
        "Left: the rows by their two features, the straight boundary between the predicted classes, and lines where "
        "p is 0.1 and 0.9. Right: the log loss against the epoch.",
        lr=Slider("lr", log_steps(0.1, 40.0), 1.0),
        epoch=Slider("epoch", [0, *log_steps(1, last), 199], last, play=True),
    )


def _sets_to_drag() -> dict[str, Array]:
    """Rows (x₁, x₂, class): two groups, of which the last point of each strays into the other."""
    zeros = [(1, 3), (1.5, 5.5), (2, 1.5), (2.3, 4), (3, 2.6), (3.2, 5), (4, 1.2), (4.2, 3.3), (5.4, 4.7)]
    ones = [(3.8, 7.2), (4.8, 6), (5.6, 7.4), (6, 3.6), (6.5, 5.4), (7, 2.4), (7.5, 4.2), (7.3, 6.7), (4.1, 4.2)]
    rows = np.c_[zeros + ones, np.repeat([0, 1], 9)]
    return {
        "overlap": rows,
        "far, correct side": np.vstack([rows, [15, 2, 1]]),
        "far, wrong side": np.vstack([rows, [15, 2, 0]]),
        "no overlap": np.delete(rows, [8, 17], axis=0),
    }


@styled
def drag_points() -> Explorer:
    """Drag, add and remove labelled points, and see the fit follow."""
    figure, (left, right) = panels(2, height=330, width_ratios=[1.7, 1])
    presets, reach = _sets_to_drag(), 10
    frame = Rows(presets["far, correct side"][:, :2], presets["far, correct side"][:, 2], None)
    left.set(xlim=(0, 16), ylim=(0, 9), xlabel="feature x₁", ylabel="feature x₂")
    z = np.linspace(-reach, reach, 200)
    right.plot(z, sigmoid(z), color=RED)
    right.set(xlim=limits(z), ylim=(-0.08, 1.08), yticks=[0, 0.5, 1], xlabel="score z", ylabel="label y, and p")
    right.set_xticks([-reach, 0, reach], [f"≤ −{reach}", "0", f"≥ {reach}"])
    errors = moving_line(right, color=INK, linewidth=1.4)
    dots = [
        [moving_line(ax, marker, color=colour, markersize=9, label=name, zorder=3) for ax in (left, right)]
        for name, (colour, marker) in zip(frame.classes, LOOKS, strict=True)
    ]
    boundary = moving_line(left, color=RED, label="p = 0.5")
    band = moving_line(left, ":", color=RED, linewidth=1.6, label="p = 0.1 and 0.9")
    squares = moving_line(left, "--", color=GREY, linewidth=1.6, label="least squares = 0.5")
    legend_below(figure)

    def update(points: Array) -> str:
        X, y = points[:, :2], points[:, 2]
        Z = frame.scaler.transform(X)
        for line in (boundary, band, squares, errors, *(scored for _, scored in dots)):
            line.set_data([], [])
        for label, (placed, _) in enumerate(dots):
            placed.set_data(*X[y == label].T)
        if not np.ptp(y):
            return "Every point is of one class, so there is no boundary to find. Add a point of the other class."
        try:
            model = logistic(Z, y)
            w = model.w / frame.scaler.scale
            text = f"w = ({fixed(w[0], 2)}, {fixed(w[1], 2)}), log loss {log_loss(model.scores(Z), y)[0]:.3f}."
        except SeparableError:
            model = logistic(Z, y, 1e-5)
            text = "No best fit exists: larger weights always lower the loss. A very small penalty gave this one."
        line_fit, scores = least_squares(Z, y), np.clip(model.scores(Z), -reach, reach)
        boundary.set_data(*frame.level_lines(model.w, model.b, [0]))
        band.set_data(*frame.level_lines(model.w, model.b, BAND))
        squares.set_data(*frame.level_lines(line_fit.w, line_fit.b, [0.5]))
        errors.set_data(*segments(scores, y, scores, sigmoid(scores)))
        for label, (_, scored) in enumerate(dots):
            scored.set_data(scores[y == label], y[y == label])
        return f"{text}\nOn the wrong side: {np.sum(model.predict(Z) != y)} of {len(y)} points."

    return Explorer(
        figure,
        update,
        "Left: points of two classes to drag, with the boundaries of logistic regression and of least squares. "
        "Right: each point's label at its score, joined to the sigmoid by a stroke as long as its error.",
        points=Points("points", left, presets, count=(2, 60), classes=frame.classes),
    )


@styled
def newton(X: ArrayLike, y: ArrayLike, path: ArrayLike) -> Picture:
    """The first Newton step as a parabola under the loss, and the race against descent."""
    figure, (left, right) = panels(2, height=320)
    data = Rows(X, y, None)
    X, y, path = data.X, data.y, of_width("path", path, data.X.shape[1] + 1)
    if len(path) < 2:
        raise ValueError("path holds one θ only. Pass the start, and θ after each Newton step.")
    A, step = design_matrix(X), path[1] - path[0]
    losses = np.array([log_loss(A @ theta, y)[0] for theta in path])
    t = np.linspace(-0.5, 3.5, 100)
    # Along a Newton step the parabola bottoms out at t = 1, so its slope at 0 fixes its curvature too.
    slope = log_loss(A @ path[0], y)[1] @ (A @ step) / len(y)
    along = [log_loss(A @ (path[0] + share * step), y)[0] for share in t]
    bottom, top = limits(along, losses[0] + slope / 2, margin=0.1)
    left.plot(t, along, color=INK, label="log loss")
    left.plot(t, losses[0] + slope * (t - t**2 / 2), "--", color=PURPLE, label="its parabola")
    left.plot([1, 1], [bottom, losses[0] + slope / 2], ":", color=GREY, linewidth=1.2)
    left.plot([0, 1], losses[:2], "o", color=RED, markersize=9)
    left.set(ylim=(bottom, top), xticks=[0, 1, 2, 3], xlabel="multiple of the first Newton step", ylabel="log loss")
    lowest = log_loss(logistic(X, y).scores(X), y)[0]
    unit = decade(len(A) / np.linalg.norm(A, 2) ** 2)  # 1 for standardised features
    for lr, style in [(unit, ":"), (10 * unit, "-")]:
        excess = gradient_descent(X, y, lr, 30, loss="log", warn=False).losses - lowest
        right.plot(excess, style, color=GREY, linewidth=1.6, label=f"descent, lr = {number(lr)}")
    right.plot(np.maximum(losses - lowest, 1e-15), "o-", color=RED, label="Newton")
    right.set(yscale="log", ylim=(1e-12, 3), yticks=[1e-12, 1e-8, 1e-4, 1], xlabel="step", ylabel="loss above optimum")
    legend_below(figure)
    return Picture(
        figure, "Left: a Newton step goes to the bottom of a parabola. Right: a few such steps leave descent behind."
    )


@styled
def separable() -> Picture:
    """Six rows that a boundary splits perfectly, and a loss with no bottom."""
    figure, (left, right) = panels(2, height=280)
    x, y = np.array([-2, -1.2, -0.5, 0.5, 1, 2.1]), np.repeat([0.0, 1.0], 3)
    grid, weights = np.linspace(-2.5, 2.5, 200), np.linspace(0, 12, 100)
    right.plot(weights, [log_loss(w * x, y)[0] for w in weights], color=INK)
    for w, style in [(1, ":"), (3, "--"), (10, "-")]:
        left.plot(grid, sigmoid(w * grid), style, color=RED, linewidth=1.6, label=f"w = {w}")
        right.plot(w, log_loss(w * x, y)[0], "o", color=RED, markersize=8)
    for label, (colour, marker) in enumerate(LOOKS):
        left.plot(x[y == label], y[y == label], marker, color=colour, markersize=10)
    left.set(xlabel="feature x", ylabel="probability p", yticks=[0, 0.5, 1])
    left.legend()
    right.set(xlabel="weight w", ylabel="log loss")
    return Picture(figure, "Six made-up rows, separable at x = 0. A steeper curve always has a lower loss.")


def _bands(ax: Axes, y: Array, classes: list[str]) -> Array:
    """Set up a panel of probabilities with one band for each class, and give each row a height within its band."""
    ax.set(xlim=(-0.04, 1.04), ylim=(-0.5, 1.5), xticks=[0, 0.5, 1], xlabel="probability p")
    ax.set_yticks([0, 1], classes[::-1], rotation=90, va="center")
    return 1 - y + np.random.default_rng(0).uniform(-0.36, 0.36, len(y))


@styled
def penalty(
    X: ArrayLike, y: ArrayLike, X_val: ArrayLike, y_val: ArrayLike, names: Names = None, *, classes: Names = None
) -> Explorer:
    """The validation rows' probabilities and the two losses, at any α and r."""
    names, data = names_of(X, names), Rows(X, y, classes)
    if not np.isin(y_val, y).all():
        raise ValueError("y_val holds a label that y does not. Use the same two labels in both.")
    X_val, y_val = held_out(X_val, np.ravel(y_val) == np.unique(y)[1], data.X.shape[1])
    X, y, X_val, alphas = data.Z, data.y, data.scaler.transform(X_val), log_steps(0.0001, 1.0, 5)
    figure, (left, right) = panels(2, height=340)

    @cache
    def path(r: float) -> tuple[list[ClassModel], Array]:
        """The fit at each α, and its training and validation losses."""
        models = [logistic(X, y, alpha, r) for alpha in alphas]
        return models, np.array([[log_loss(m.scores(X), y)[0], log_loss(m.scores(X_val), y_val)[0]] for m in models])

    heights = _bands(left, y_val, data.classes)
    left.axvline(0.5, color=PALE, linewidth=1)
    left.set_title("The validation set")
    rows = [moving_line(left, marker, color=colour, alpha=0.8, markeredgewidth=0) for colour, marker in LOOKS]
    curves = [
        moving_line(right, style, color=colour, markersize=9, label=name)
        for name, colour, style in [("training", GREY, "s--"), ("validation", RED, "o-")]
    ]
    log_axis(right, "x")
    right.set(xlim=log_limits(alphas), xticks=log_ticks(alphas[0], alphas[-1], 3), xlabel="α", ylabel="log loss")
    right.set_ylim(0, 1.1 * max(path(r)[1].max() for r in (0, 1)))
    legend_below(figure)

    def update(alpha: float, r: float) -> str:
        (models, losses), place = path(r), int(np.abs(np.log(np.divide(alphas, alpha))).argmin())
        model = models[place]
        p, largest = model.predict_proba(X_val)[:, 1], np.abs(model.w).argmax()
        for label, dots in enumerate(rows):
            dots.set_data(p[y_val == label], heights[y_val == label])
        for curve, loss in zip(curves, losses.T, strict=True):
            curve.set(data=(alphas, loss), markevery=[place])
        weight = f" The largest weight is {fixed(model.w[largest], 2)}, for {names[largest]}." if model.w.any() else ""
        return (
            f"Features in use: {np.count_nonzero(model.w)} of {len(model.w)}.{weight}{data.note}\n"
            f"Log loss: training {losses[place, 0]:.3f}, validation {losses[place, 1]:.3f}. "
            f"Wrong on {np.sum(model.predict(X_val) != y_val)} of {len(y_val)} validation rows."
        )

    return Explorer(
        figure,
        update,
        "Left: each validation row at its probability, in one band for each class. Right: training and validation "
        "log loss against α. The training loss rises with α, and the validation loss may fall first.",
        alpha=Slider("α", alphas, 0.01),
        r=Slider("r", steps(0, 1, 0.1), 0.0),
    )


@styled
def threshold(y: ArrayLike, p: ArrayLike, *, classes: Names = None, roc: bool = True) -> Explorer:
    """One threshold seen as a cut through the probabilities, a confusion matrix and, with `roc`, the ROC curve."""
    figure, (left, middle, *others) = panels(2 + roc, height=340, width_ratios=[1.25, 1.15, 1][: 2 + roc])
    y, p, classes = predictions(y, p, classes)
    draw_classes(left, p, _bands(left, y, classes), y, classes, alpha=0.8)
    left.set_title("Observations")
    cut = moving_line(left, color=RED)

    middle.set(xlim=(-0.5, 1.5), ylim=(-0.5, 1.5), xlabel="decision", title="Confusion matrix")
    middle.set_xticks([0, 1], ["not flagged", "flagged"])
    middle.set_yticks([1, 0], classes, rotation=90, va="center")
    middle.spines[:].set_visible(False)
    counts = []
    for i, name in enumerate(["true\nnegatives", "false\npositives", "false\nnegatives", "true\npositives"]):
        truth, guess = divmod(i, 2)
        colour, row = GREEN if truth == guess else RED, 1 - truth
        middle.fill_between([guess - 0.48, guess + 0.48], row - 0.48, row + 0.48, color=colour, alpha=0.15, linewidth=0)
        middle.text(guess, row - 0.2, name, ha="center", va="center", fontsize=11)
        counts.append(middle.text(guess, row + 0.12, "", ha="center", fontsize=20, animated=True))

    points = [roc_panel(ax, y, p) for ax in others]

    def update(threshold: float) -> str:
        tn, fp, fn, tp = cells = confusion(y, p, threshold)
        for text, count in zip(counts, cells, strict=True):
            text.set_text(str(count))
        cut.set_data([threshold, threshold], [-0.5, 1.5])
        for point in points:
            point.set_data([fp / (fp + tn)], [tp / (tp + fn)])
        precision = f"= {tp} / ({tp} + {fp}) = {tp / (tp + fp):.2f}" if tp + fp else "is undefined: nothing is flagged"
        return (
            f"Recall = {tp} / ({tp} + {fn}) = {tp / (tp + fn):.2f}. Precision {precision}. "
            f"Accuracy = {(tp + tn) / len(y):.2f}.\nMisses: {fn}. False alarms: {fp}."
            + (f" False positive rate = {fp} / ({fp} + {tn}) = {fp / (fp + tn):.3f}." if roc else "")
        )

    return Explorer(
        figure,
        update,
        "Left: each row at its probability, in one band for each class, cut by the threshold. Beside it: the count "
        "in each of the four parts." + (" Right: the ROC curve, with a dot at this threshold." if roc else ""),
        threshold=Slider("threshold", [0.001, 0.002, 0.005, *steps(0, 1, 0.01)], 0.5),
    )
