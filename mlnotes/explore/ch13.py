"""Figures for chapter 13: the penguins, and the mistakes that a model makes on any table."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from sklearn.model_selection import train_test_split

from .. import Table, least_squares, mse
from ..display.marks import data_points, moving_line, segments
from ..display.numbers import number
from ..display.scales import limits
from ..display.style import BLUE, GREEN, GREY, INK, ORANGE, PALE, PURPLE, RED, any_script, legend_below, styled
from ..maths.inputs import Array
from ..own_data import Study
from ..own_data.candidates import Training, expand
from ..own_data.units import in_own_units
from . import Explorer, Picture, Slider, panels, steps

SPECIES = {"Adelie": (BLUE, "o"), "Chinstrap": (ORANGE, "^"), "Gentoo": (PURPLE, "s")}
MASS = "body_mass_g"


def _recorded(rows: pd.DataFrame, *columns: str) -> tuple[Array, ...]:
    """Species (0, 1 or 2), mass and these columns, for the penguins that have them all."""
    if isinstance(rows, Table):
        raise ValueError(
            "This copy of chapter 13 is from an earlier edition of the course. "
            "Run `mlnotes update` in a terminal, which keeps your work, and open the chapter again."
        )
    rows = rows[["species", MASS, *columns]].dropna()
    return pd.Index(SPECIES).get_indexer(rows["species"]), *(
        rows[name].to_numpy(copy=True) for name in rows.columns[1:]
    )


def _draw_penguins(ax: Axes, x: Array, y: Array, species: Array, label: str, alpha: float = 0.75) -> None:
    for i, (name, (colour, marker)) in enumerate(SPECIES.items()):
        ax.plot(x[species == i], y[species == i], marker, color=colour, alpha=alpha, markeredgewidth=0, label=name)
    ax.set(xlabel=label, ylabel="body mass (g)", ylim=limits(y, margin=0.08))


@styled
def penguins(rows: pd.DataFrame) -> Picture:
    """Mass against flipper length, by species."""
    figure, (ax,) = panels(height=300)
    species, y, x = _recorded(rows, "flipper_length_mm")
    _draw_penguins(ax, x, y, species, "flipper length (mm)")
    ax.legend(loc="upper left")
    return Picture(
        figure, "Body mass rises with flipper length. Gentoo penguins are larger than the other two species."
    )


@styled
def codes(rows: pd.DataFrame) -> Explorer:
    """Species as a single column of codes, with Chinstrap's code free to move."""
    figure, (left, right) = panels(2, width_ratios=[3, 2])
    (species, y), values = _recorded(rows), steps(-1, 3, 0.05)
    means = np.array([y[species == i].mean() for i in range(3)])
    jitter, span = np.random.default_rng(0).uniform(-0.07, 0.07, len(y)), np.array([-1.3, 3.3])

    def fit(code: float) -> tuple[Any, float]:
        x = np.array([0, code, 1])[species]
        model = least_squares(x, y)
        return model, mse(y, model.predict(x)) ** 0.5

    dots = []
    for i, (name, (colour, marker)) in enumerate(SPECIES.items()):
        own, moves = species == i, name == "Chinstrap"
        x = i / 2 + jitter[own]
        dots += left.plot(x, y[own], marker, color=colour, alpha=0.55, markeredgewidth=0, label=name, animated=moves)
    line = moving_line(left, color=RED, label="best line")
    centres = moving_line(left, "D", color=INK, markersize=8, label="mean")
    left.set(xlim=span, ylim=limits(y, margin=0.08), xlabel="species, as a code", ylabel="body mass (g)")

    floor, errors = mse(y, means[species]) ** 0.5, np.array([fit(code)[1] for code in values])
    trail = moving_line(right, color=INK)  # only as far as the reader has moved, so that it gives nothing away
    right.axhline(floor, color=GREEN, linestyle="--", label="each species' own mean")
    right.set(xlim=span, ylim=limits(floor, errors, margin=0.12), xlabel="code for Chinstrap", ylabel="RMSE (g)")
    here = moving_line(right, "o", color=RED, markersize=11)
    legend_below(figure)

    def update(code: float) -> str:
        model, rmse = fit(code)
        dots[1].set_xdata(code + jitter[species == 1])
        centres.set_data([0, code, 1], means)
        line.set_data(span, model.predict(span))
        here.set_data([code], [rmse])
        passed = (min(code, 2) <= np.array(values)) & (np.array(values) <= max(code, 2))
        trail.set_data(np.array(values)[passed], errors[passed])
        return (
            f"Adelie = 0, Gentoo = 1, Chinstrap = {number(code)}. The line says that a Chinstrap weighs "
            f"{model.predict([code])[0]:,.0f} g; their mean is {means[1]:,.0f} g.\nRMSE = {rmse:.0f} g."
        )

    return Explorer(
        figure,
        update,
        "Left: the masses of three species, each stacked above its code, and the best line through them. "
        "Right: that line's RMSE against Chinstrap's code.",
        code=Slider("code for Chinstrap", values, 2.0),
    )


def errors_by_split(study: Study, count: int = 20) -> Array:
    """Each model's test error, at the α that it has in the study, on `count` random splits."""
    problem, results = study.problem, study.results.values()
    errors = np.empty((count, len(results)))
    for seed in range(count):
        train, test = train_test_split(np.arange(len(problem.y)), test_size=len(problem.split.test), random_state=seed)
        training = Training(problem, train)
        Z = training.prepare.transform(problem.X.iloc[test])
        for j, result in enumerate(results):
            (fit,) = training.fit(result.candidate, [result.alpha])
            errors[seed, j] = fit.error(expand(Z, result.candidate), problem.y[test])
    return errors


@styled
def splits(study: Study) -> Explorer:
    """A regression's test errors, as other rows are held out."""
    figure, (left, right) = panels(2, width_ratios=[3, 2], sharey=True)
    errors, names = errors_by_split(study), list(study.results)
    places, winners = np.arange(len(names)), errors.argmin(axis=1)
    left.set(xlim=limits(errors), ylim=(len(names) - 0.5, -0.5), xlabel="test RMSE")
    left.set_yticks(places, names)
    right.set(xlim=(0, np.bincount(winners).max() + 1), xlabel="splits won so far")
    right.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    earlier = moving_line(left, "|", color=GREY, markersize=16, label="earlier splits")
    now = moving_line(left, "o", color=RED, markersize=9, label="this split")
    wins = moving_line(right, color=BLUE, linewidth=14, solid_capstyle="butt")
    legend_below(figure)

    def update(split: int) -> str:
        row = errors[split - 1]
        earlier.set_data(errors[: split - 1].ravel(), np.tile(places, split - 1))
        now.set_data(row, places)
        wins.set_data(*segments(0, places, np.bincount(winners[:split], minlength=len(names)), places))
        return (
            f"Split {split}: the lowest test RMSE is {number(row.min())}, from {names[winners[split - 1]]}.\n"
            f"The models lie within {number(np.ptp(row[1:]), 2)} of one another. The baseline scores {number(row[0])}."
        )

    return Explorer(
        figure,
        update,
        "Left: each model's test RMSE on many random splits. Right: how many splits each has won.",
        split=Slider("split", range(1, len(errors) + 1), 1, play=True),
    )


@styled
def company(rows: pd.DataFrame) -> Explorer:
    """The weight of bill depth, as other features join it in the model."""
    figure, (left, right) = panels(2, width_ratios=[3, 2])
    species, y, x, sex = _recorded(rows, "bill_depth_mm", "sex")
    _draw_penguins(left, x, y, species, "bill depth (mm)", alpha=0.55)
    male, two = sex == "male", [species == 1, species == 2]
    # For each model: its other features, and the groups of penguins that share a line.
    models: dict[str, tuple[list[Array], Array]] = {
        "nothing else": ([], 0 * species),
        "species": (two, species),
        "species and sex": ([*two, male], 2 * species + male),
    }
    slopes, lines = {}, {}
    for name, (others, groups) in models.items():
        X = np.column_stack([x, *others])
        model = least_squares(X, y)
        members = [np.flatnonzero(groups == group) for group in np.unique(groups)]
        low, high = (np.array([own[pick(x[own])] for own in members]) for pick in (np.argmin, np.argmax))
        slopes[name], lines[name] = model.w[0], segments(x[low], model.predict(X[low]), x[high], model.predict(X[high]))

    fitted = moving_line(left, color=RED, linewidth=3, label="model")
    right.axhline(0, color=GREY, linewidth=1)
    right.set(xlim=(-0.6, 2.6), ylim=limits(0, *slopes.values(), margin=0.1), ylabel="weight (g per mm)")
    right.set_xticks(range(3), ["alone", "with\nspecies", "with species\nand sex"])
    seen = moving_line(right, color=PALE, linewidth=36, solid_capstyle="butt")
    bar = moving_line(right, color=RED, linewidth=36, solid_capstyle="butt")
    legend_below(figure)

    def update(count: int) -> str:
        i, others = count, list(models)[count]
        slope = slopes[others]
        fitted.set_data(*lines[others])
        seen.set_data(*segments(np.arange(i), 0, np.arange(i), list(slopes.values())[:i]))
        bar.set_data([i, i], [0, slope])
        among = f"Among penguins of the same {others}" if i else "Among all the penguins"
        change = f"{abs(slope):.0f} g {'more' if slope > 0 else 'less'}"
        return f"Besides bill depth, the model knows {others}.\n{among}, a bill 1 mm deeper goes with {change}."

    return Explorer(
        figure,
        update,
        "Left: mass against bill depth, with the model's line for each group of penguins that it tells apart. "
        "Right: the weight of bill depth in each model.",
        count=Slider("other columns in the model", range(len(models)), 0),
    )


@styled
def warning_signs() -> Picture:
    """The residuals of a straight line on three made-up data sets, each with its own fault."""
    figure, axes = panels(3, height=230)
    rng = np.random.default_rng(0)
    x, noise = np.linspace(1, 10, 90), rng.normal(size=90)
    targets = {
        "curvature": x**2 + 2 * noise,
        "growing spread": 5 * x + x * noise,
        "an outlier": 5 * x + noise - 25 * (x == x[55]),
    }
    for ax, (title, y) in zip(axes, targets.items(), strict=True):
        y_hat = least_squares(x, y).predict(x)
        ax.axhline(0, color=RED)
        data_points(ax, y_hat, y - y_hat)
        ax.set(title=title, xlabel="prediction", ylabel="residual", xticks=[], yticks=[])
    return Picture(figure, "Three warning signs on made-up data: a curve, a widening spread, and one large residual.")


def _own(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def _as_written() -> dict[str, Any]:
    """Text properties for a student's own words: any script, and $ is not mathematics."""
    return {"parse_math": False, "fontfamily": list(any_script())}


@styled
def mistakes(study: Study) -> Picture:
    """Where the chosen model goes wrong on the test rows: residuals, or a confusion matrix."""
    return _residuals(study) if study.problem.kind == "regression" else _confusion(study)


def _residuals(study: Study) -> Picture:
    figure, (left, right) = panels(2, height=320, sharey=True)
    problem, y_hat, straight = study.problem, study.best.predictions, study.best_straight.fit
    X = problem.X.iloc[problem.split.test]
    residuals = problem.y[problem.split.test] - y_hat
    names, w, _, spread = in_own_units(straight, X)
    strength = dict(zip(names, np.abs(w[:, 0]) * spread, strict=True))
    # Against the strongest column of numbers, or in a table of words against the rows' order.
    name = max(X.select_dtypes("number"), key=strength.__getitem__, default=None)
    labels = f"predicted {_own(problem.table.target_name, 20)}", _own(name or "row of the file", 22)
    for ax, x, label in zip((left, right), (y_hat, np.asarray(X[name] if name else X.index)), labels, strict=True):
        ax.axhline(0, color=RED)
        data_points(ax, x, residuals, alpha=0.75 if len(X) < 300 else 0.35)
        ax.set_xlabel(label, **_as_written())
        ax.locator_params(axis="x", nbins=4)
    left.set_ylabel("residual, y − ŷ")
    return Picture(
        figure,
        f"{problem.title} Residuals of {study.best.candidate.name} on {len(X):,} test rows, against the prediction "
        f"and against {labels[1]}. The largest is in row {X.index[np.abs(residuals).argmax()]} of the file.",
    )


def _confusion(study: Study) -> Picture:
    problem, best, classes = study.problem, study.best, study.problem.classes
    k, rows = len(classes), problem.split.test
    figure, (left, right) = panels(2, height=max(320, 150 + 26 * k), width_ratios=[max(1, k / 6), 1])
    truth, said = np.searchsorted(classes, problem.y[rows]), np.searchsorted(classes, best.predictions)
    counts = np.bincount(truth * k + said, minlength=k * k).reshape(k, k)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    left.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for i, j in np.argwhere(counts | (k <= 6)):
        colour = "white" if shares[i, j] > 0.55 else INK
        left.text(j, i, counts[i, j], ha="center", va="center", color=colour, fontsize=13 if k <= 6 else 10)
    names = [_own(str(label), 12) for label in classes]
    left.set_xticks(range(k), names, rotation=0 if k * max(map(len, names)) <= 24 else 90, **_as_written())
    left.set_yticks(range(k), names, **_as_written())
    left.set_xlabel("predicted")
    left.set_ylabel(f"true {_own(problem.table.target_name, 12)}", **_as_written())

    own = best.fit.probability_of(problem.y[rows], best.fit.inputs(problem.X.iloc[rows]))
    parts, look = [own[truth == said], own[truth != said]], {"color": [BLUE, RED], "label": ["right", "wrong"]}
    right.hist(parts, np.linspace(0, 1, 11), stacked=True, hatch=["", "//"], edgecolor="white", **look)  # type: ignore
    right.set(xlabel="probability of true class", ylabel="test rows")
    right.yaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    right.legend()
    return Picture(
        figure,
        f"{problem.title} Mistakes of {best.candidate.name} on {len(truth):,} test rows. "
        "Left: the confusion matrix. Right: the probability that it gave to each row's true class.",
    )
