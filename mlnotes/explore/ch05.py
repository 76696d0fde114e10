"""Figures for chapter 05: polynomials that bend too little or too much."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from .. import Standardizer, design_matrix, least_squares, mse, polynomial_features
from ..display.marks import data_points, log_axis, moving_line
from ..display.numbers import number
from ..display.scales import Range, across, limits, log_ticks, round_limits, round_size, round_steps, writer
from ..display.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED, SKY, legend_below, styled
from ..maths.inputs import Array
from . import Choice, Explorer, Picture, Points, Slider, panels
from .curves import Function, Rows, polynomial, powers_of
from .given import CLASS_LOOKS, Names, name_of, names_of, of_width, one_feature, table, vector

DEGREES = np.arange(1, 13)


@styled
def fit(x: ArrayLike, y: ArrayLike, degree: int, *, name: str | None = None, target: str | None = None) -> Picture:
    """The data and one fitted polynomial."""
    data = Rows(x, y, None, name, target)
    figure, (ax,) = panels(height=290)
    data_points(ax, data.x, data.y, markersize=7)
    ax.plot(data.grid, data.near(polynomial(data.x, data.y, degree)(data.grid)), color=RED)
    data.frame(ax, margin=0.1)
    shape = "straight line" if degree == 1 else f"polynomial of degree {degree}"
    return Picture(figure, f"The rows, and the best {shape}.")


@styled
def interaction(X: ArrayLike, y: ArrayLike, names: Names = None, *, target: str | None = None) -> Picture:
    """Two features fitted without and with their product, as lines at three values of the second."""
    names, target, (X, y) = names_of(X, names), name_of(y, target, "y"), table(X, y, columns=2)
    figure, axes = panels(2, height=330)
    levels = np.unique(np.quantile(X[:, 1], [1 / 6, 1 / 2, 5 / 6], method="nearest"))
    nearest, ends = np.abs(X[:, [1]] - levels).argmin(axis=1), across(X[:, 0], count=2)
    scaler = Standardizer(X)

    def columns(rows: Array) -> Array:
        z = scaler.transform(rows)
        return np.column_stack([z, z[:, 0] * z[:, 1]])

    for ax, d, title in zip(axes, [2, 3], ["Without the interaction", "With the interaction"], strict=True):
        model = least_squares(columns(X)[:, :d], y)
        for i, (level, (colour, marker)) in enumerate(zip(levels, CLASS_LOOKS, strict=False)):
            look = {"color": colour, "marker": marker, "markersize": 7, "label": f"{names[1]} = {number(level)}"}
            data_points(ax, X[nearest == i, 0], y[nearest == i], **look)
            ax.plot(ends, model.predict(columns(np.c_[ends, [level, level]])[:, :d]), color=colour)
        ax.set(ylim=limits(y, margin=0.15), xlabel=names[0], ylabel=target, title=title)
    legend_below(figure)
    return Picture(
        figure,
        f"{target} against {names[0]}, with a fitted line for each level of {names[1]}. "
        "Without the interaction the lines must be parallel. With it, each has its own slope.",
    )


@styled
def raw_powers(x: ArrayLike, *, name: str | None = None) -> Picture:
    """The first three powers of a feature far from zero, and of the same feature standardised."""
    figure, (left, right) = panels(2, height=280)
    name, x = name_of(x, name, "x"), vector("x", x)
    span = across(x, count=100)
    raw, standardised = polynomial_features(span, 3), powers_of(x, 3)(span)
    looks = [("-", SKY, 7), ("--", INK, 3), (":", RED, 3)]
    for ax, columns, title in [(left, raw, f"Powers of {name}"), (right, standardised, "Powers of z")]:
        shapes = Standardizer(columns).transform(columns).T
        for power, (shape, (style, colour, width)) in enumerate(zip(shapes, looks, strict=True), 1):
            ax.plot(span, shape, style, color=colour, linewidth=width, label=f"power {power}")
        ax.set(xlabel=name, ylabel="column, rescaled", title=title)
    legend_below(figure)
    return Picture(
        figure, "Drawn to a common scale, the powers of a feature far from zero coincide. Those of z differ."
    )


@styled
def drag(
    x: ArrayLike, y: ArrayLike, degrees: tuple[int, int] = (2, 8), *, name: str | None = None, target: str | None = None
) -> Explorer:
    """A low and a high degree, refitted as points are dragged, added and removed. It starts with the first 15 rows."""
    data = Rows(x, y, None, name, target)
    figure, (ax,) = panels(height=340)
    data.frame(ax, margin=0.4)
    rows = np.c_[data.x, data.y][:60]
    start = rows[:15][np.argsort(rows[:15, 0])]
    gap = np.diff(start[:, 0]).argmax()  # the presets change the points on either side of the widest gap
    raised = start.copy()
    raised[gap + 1, 1] = min(start[gap + 1, 1] + round_size(data.y.std(), [1, 2, 3, 5]), ax.get_ylim()[1])
    presets = {f"{len(start)} points": start, "one raised": raised, "one removed": np.delete(start, gap, axis=0)}
    few = start[np.unique(np.linspace(0, len(start) - 1, max(degrees) + 1).round().astype(int))]
    for chosen in (few, rows):
        presets.setdefault(f"{len(chosen)} points", chosen)

    grid, write = across(data.grid, count=300), writer(data.y.std(), 2)
    inside = (start[0, 0] <= grid) & (grid <= start[-1, 0])
    views = []
    for degree, style, colour in zip(degrees, ["--", "-"], [INK, RED], strict=True):
        before = polynomial(start[:, 0], start[:, 1], degree)(grid)
        ax.plot(grid, data.near(before), style, color=colour, alpha=0.25, linewidth=1.5)
        views.append((degree, before, moving_line(ax, style, color=colour, label=f"degree {degree}")))
    ax.plot([], [], color=INK, alpha=0.25, linewidth=1.5, label="the fits at the start")
    dots = moving_line(ax, "o", color=BLUE, markersize=8, label="training row")
    legend_below(figure)

    def update(points: Array) -> str:
        x, y = points.T
        dots.set_data(x, y)
        lines = []
        for degree, before, curve in views:
            predict = polynomial(x, y, degree)
            curve.set_data(grid, data.near(predict(grid)))
            error, moved = data.error(mse(y, predict(x))), write(np.abs(predict(grid) - before)[inside].max())
            lines.append(f"Degree {degree}: training MSE {error}. The curve has moved by up to {moved}.")
        if len(np.unique(x)) <= max(degrees):
            return "\n".join([*lines, f"With {len(x)} points, many curves of degree {max(degrees)} fit equally well."])
        return "\n".join([*lines, f"There are {len(x)} points."])

    return Explorer(
        figure,
        update,
        f"Points to drag, add and remove, with the polynomials of degree {degrees[0]} and {degrees[1]} that fit them.",
        points=Points("data", ax, presets, count=(1, 60)),
    )


@styled
def flexibility(
    x: ArrayLike,
    y: ArrayLike,
    x_val: ArrayLike,
    y_val: ArrayLike,
    truth: Function | None = None,
    *,
    name: str | None = None,
    target: str | None = None,
) -> Explorer:
    """Training and validation error at every degree, for any number of rows and amount of noise."""
    data, (x_val, y_val) = Rows(x, y, truth, name, target), one_feature(x_val, y_val)
    figure, (left, right) = panels(2)
    truth, grid, own_noise, own_rows = data.truth, data.grid, data.noise(), len(data.x)
    # The given rows come first, so the controls start on their own numbers.
    rng, extra = np.random.default_rng(0), max(300 - own_rows, 0)
    luck = np.append((data.y - truth(data.x)) / own_noise, rng.normal(0, 1, extra))
    x = np.append(data.x, rng.uniform(grid[0], grid[-1], extra))
    clean, clean_val, luck_val = truth(x), truth(x_val), (y_val - truth(x_val)) / own_noise
    elsewhere, heights = np.append(grid, x_val), (0.018 * own_noise**2, max(30 * own_noise**2, 4 * data.y.var()))

    data.frame(left, margin=0.35)
    dots = moving_line(left, "o", color=BLUE, markersize=6, alpha=0.7, markeredgewidth=0, label="training row")
    left.plot(grid, truth(grid), "--", color=GREEN, label=data.truth_label)
    curve = moving_line(left, color=RED, label="fit")
    log_axis(right, "y")
    right.set(xlim=(0.5, 12.5), ylim=heights, xticks=DEGREES, yticks=log_ticks(*heights))
    right.set(xlabel="degree", ylabel="MSE (log scale)")
    chosen = moving_line(right, color=RED, linewidth=12, alpha=0.18)
    floor = moving_line(right, ":", color=GREY, linewidth=1.5, label="σ²")
    training = moving_line(right, "o-", color=BLUE, label="training MSE")
    validation = moving_line(right, "s-", color=ORANGE, label="validation MSE")
    legend_below(figure)

    def update(degree: int, rows: int, noise: float) -> str:
        y, y_val = (clean + noise * luck)[:rows], clean_val + noise * luck_val
        columns, others = map(powers_of(x[:rows], DEGREES[-1]), (x[:rows], elsewhere))
        errors = np.empty((len(DEGREES), 2))
        for d in DEGREES:
            model = least_squares(columns[:, :d], y)
            y_hat = others[:, :d] @ model.w + model.b
            errors[d - 1] = mse(y, columns[:, :d] @ model.w + model.b), mse(y_val, y_hat[len(grid) :])
            if d == degree:
                curve.set_data(grid, data.near(y_hat[: len(grid)]))
        dots.set_data(x[:rows], y)
        chosen.set_data([degree, degree], heights)
        floor.set_data([0.5, 12.5], [noise**2] * 2)
        training.set_data(DEGREES, errors[:, 0])
        validation.set_data(DEGREES, errors[:, 1])
        seen, unseen = errors[degree - 1]
        return (
            f"Degree {degree} has {degree + 1} parameters for {rows} rows.\n"
            f"Training MSE = {data.error(seen)}, validation MSE = {data.error(unseen)}.\n"
            f"The lowest validation MSE is {data.error(errors[:, 1].min())}, "
            f"at degree {DEGREES[errors[:, 1].argmin()]}."
        )

    return Explorer(
        figure,
        update,
        "Left: the training rows, the true curve and a fitted polynomial. Right: against the degree, the training MSE "
        "keeps falling, while the validation MSE falls and then climbs.",
        degree=Slider("degree", DEGREES.tolist(), 1, play=True),
        rows=Slider("rows", [25, 40, 50, 70, 100, 150, 200, 300], own_rows),
        noise=Slider("noise σ", round_steps(0.3 * own_noise, 2 * own_noise, 17), own_noise),
    )


@styled
def learning_curves(truth: Function, degrees: list[int], *, x_span: Range = (-3, 3), noise: float = 1) -> Picture:
    """Training and validation error against the number of rows: the median over many data sets, with x in `x_span`."""
    figure, axes = panels(len(degrees), height=330)
    rng, sizes = np.random.default_rng(0), [15, 20, 30, 45, 70, 120, 300]
    errors = np.empty((40, len(degrees), len(sizes), 2))
    for trial in errors:
        x, x_val = rng.uniform(*x_span, (2, sizes[-1]))
        y, y_val = (truth(values) + rng.normal(0, noise, len(values)) for values in (x, x_val))
        columns, others = map(powers_of(x, max(degrees)), (x, x_val))
        for row, d in zip(trial, degrees, strict=True):
            for pair, n in zip(row, sizes, strict=True):
                model = least_squares(columns[:n, :d], y[:n])
                pair[:] = mse(y[:n], model.predict(columns[:n, :d])), mse(y_val, model.predict(others[:, :d]))
    medians = np.median(errors, axis=0)
    top = max(5 * noise**2, 1.6 * medians[:, -1].max())
    for ax, degree, curves in zip(axes, degrees, medians, strict=True):
        ax.axhline(noise**2, color=GREY, linestyle=":", linewidth=1.5, label="σ²")
        ax.plot(sizes, curves[:, 0], "o-", color=BLUE, label="training MSE")
        ax.plot(sizes, curves[:, 1], "s-", color=ORANGE, label="validation MSE")
        log_axis(ax, "x")
        ax.set(ylim=(0, top), xticks=[15, 30, 100, 300], xlabel="training rows", ylabel="MSE", title=f"Degree {degree}")
    legend_below(figure)
    return Picture(
        figure, "Training and validation MSE against the number of rows, for each degree. The two approach each other."
    )


@styled
def fan(
    x: ArrayLike, luck: ArrayLike, truths: Mapping[str, Function], *, name: str | None = None, target: str | None = None
) -> Explorer:
    """Fits to many noisy copies of one curve. `luck` holds a row of noise for each copy."""
    name, x = name_of(x, name, "x"), vector("x", x)
    luck, grid = of_width("luck", luck, len(x)), np.linspace(*round_limits(x), 121)
    figure, (left, right) = panels(2)
    # A fit is linear in y: one matrix for each degree turns any targets into the fitted curve.
    columns, wanted = (design_matrix(powers_of(x, DEGREES[-1])(points)) for points in (x, grid))
    responses = np.array([(wanted[:, : d + 1] @ np.linalg.pinv(columns[:, : d + 1])).T for d in DEGREES])
    studies, shown = {}, min(len(luck), 15)
    for key, curve in truths.items():
        fits, true = (curve(x) + luck) @ responses, curve(grid)
        average = fits.mean(axis=1)
        bias, variance = np.mean((average - true) ** 2, axis=1), fits.var(axis=1).mean(axis=1)
        studies[key] = true, fits[:, :shown].copy(), average, bias, variance
    heights = limits(*(curve(x) + luck for curve in truths.values()), margin=0.05)
    top = max(max(1.15 * (bias + variance)[0], 4 * (bias + variance).min()) for *_, bias, variance in studies.values())
    write = writer(top)

    left.set(xlim=limits(grid, margin=0.02), ylim=heights, xlabel=name, ylabel=target or "y")
    strands = moving_line(left, color=RED, linewidth=0.8, alpha=0.6, label=f"{shown} of the fits")
    middle = moving_line(left, color=INK, label="average fit")
    true_curve = moving_line(left, "--", color=GREEN, label="truth")
    right.set(xlim=(0.5, 12.5), ylim=(-0.03 * top, top), xticks=DEGREES, xlabel="degree", ylabel="squared error")
    chosen = moving_line(right, color=RED, linewidth=12, alpha=0.18)
    total = moving_line(right, color=ORANGE, linewidth=6, alpha=0.6, label="bias² + variance")
    bias_line = moving_line(right, "o-", color=BLUE, linewidth=1.2, label="bias²")
    variance_line = moving_line(right, "^-", color=PURPLE, linewidth=1.2, markersize=7, label="variance")
    legend_below(figure)
    broken_grid = np.tile(np.append(grid, np.nan), shown)

    def update(degree: int, truth: str) -> str:
        true, fits, average, bias, variance = studies[truth]
        i = degree - 1
        strands.set_data(broken_grid, np.column_stack([fits[i], np.full(shown, np.nan)]).ravel())
        middle.set_data(grid, average[i])
        true_curve.set_data(grid, true)
        chosen.set_data([degree, degree], [-top, 2 * top])
        bias_line.set_data(DEGREES, bias)
        variance_line.set_data(DEGREES, variance)
        total.set_data(DEGREES, bias + variance)
        return (
            f"Degree {degree}: bias² = {write(bias[i])}, variance = {write(variance[i])}.\n"
            f"Their sum is lowest at degree {DEGREES[np.argmin(bias + variance)]}."
        )

    return Explorer(
        figure,
        update,
        "Left: a fan of polynomials, each fitted to different noise, with their average and the true curve. "
        "Right: as the degree rises, the squared bias falls and the variance climbs.",
        degree=Slider("degree", DEGREES.tolist(), 1, play=True),
        truth=Choice("truth", truths),
    )


@styled
def beyond(
    x: ArrayLike, y: ArrayLike, truth: Function | None = None, *, name: str | None = None, target: str | None = None
) -> Picture:
    """Three fits, followed past the ends of the data."""
    figure, (ax,) = panels(height=320)
    data = Rows(x, y, truth, name, target)
    x, y, wide = data.x, data.y, across(data.grid, count=600, margin=0.5)
    heights = limits(y, margin=1.2)
    for end in (x.min(), x.max()):
        ax.axvline(end, color=GREY, linestyle=":", linewidth=1.5, label="ends of the data")
    data_points(ax, x, y)
    if truth:
        ax.plot(wide, truth(wide), "--", color=GREEN, label="truth", zorder=3)
        heights = limits(heights, np.clip(truth(wide), *limits(y, margin=2)), margin=0.03)
    for degree, style, colour in [(2, "-", INK), (4, "-.", PURPLE), (12, "-", RED)]:
        width = 1.2 if degree == 2 else 2.2
        ax.plot(
            wide, data.near(polynomial(x, y, degree)(wide)), style, color=colour, lw=width, label=f"degree {degree}"
        )
    ax.set(xlim=wide[[0, -1]], ylim=heights, xlabel=data.name, ylabel=data.target)
    legend_below(figure)
    return Picture(figure, "Three fits that follow the data, and move far apart beyond its ends.")


@styled
def weights(x: ArrayLike, y: ArrayLike, degree: int, *, name: str | None = None, target: str | None = None) -> Picture:
    """An overfitted polynomial beside its weights."""
    figure, (left, right) = panels(2, height=300, width_ratios=[2, 3])
    data = Rows(x, y, None, name, target)
    data.draw(left)
    fine = across(data.grid, count=400)
    left.plot(fine, data.near(polynomial(data.x, data.y, degree)(fine)), color=RED)
    w = least_squares(powers_of(data.x, degree)(data.x), data.y).w
    write = writer(np.abs(w).max())
    bars = right.bar(range(1, degree + 1), w, 0.6, color=RED)
    right.bar_label(bars, [write(value) for value in w], fontsize=10, padding=2)
    right.axhline(0, color=GREY, linewidth=0.8)
    right.margins(y=0.15)
    right.set(xticks=range(1, degree + 1), xlabel="power of z", ylabel="weight")
    return Picture(
        figure, f"The fit of degree {degree}, and its weights. The largest has size {write(np.abs(w).max())}."
    )
