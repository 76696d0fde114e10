"""Figures for chapter 16: densities, likelihoods and posteriors."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from ..display.controls import Slider, log_steps
from ..display.explorer import Explorer
from ..display.marks import data_points, moving_line, segments
from ..display.numbers import fixed
from ..display.picture import Picture
from ..display.points import Points
from ..display.scales import across, limits, round_log_steps, round_steps, slider_near, writer
from ..display.style import BLUE, GREEN, GREY, INK, ORANGE, PALE, RED, legend_below, panels, styled
from ..maths.inputs import Array, as_positive
from ..maths.least_squares import least_squares
from ..maths.losses import sigmoid
from ..maths.penalties import soft_threshold
from .given import name_of, one_feature, vector


@styled
def two_noises() -> Picture:
    """Histograms of Gaussian and Laplace noise with the same standard deviation, under their densities."""
    figure, axes = panels(2, height=280, sharey=True)
    rng, grid = np.random.default_rng(0), np.linspace(-4, 4, 201)
    for ax, name, noise in zip(axes, ["Gaussian", "Laplace"], [stats.norm(), stats.laplace(0, 0.5**0.5)], strict=True):
        ax.hist(noise.rvs(5000, rng), grid[::5].tolist(), density=True, color=BLUE, alpha=0.5)
        ax.plot(grid, noise.pdf(grid), color=INK)
        ax.set(title=f"{name} noise", xlabel="noise")
    axes[0].set(ylabel="density")
    return Picture(figure, "5,000 draws of each. Laplace noise has more values near 0, and also more beyond ±3.")


@styled
def noise_curves(x: ArrayLike, y: ArrayLike, x_name: str | None = None, y_name: str | None = None) -> Explorer:
    """A line to drag, with a Gaussian density standing on it at each row."""
    x_name, y_name = name_of(x, x_name, "x"), name_of(y, y_name, "y")
    x, y = one_feature(x, y)
    best = least_squares(x, y)
    spread = max(float(np.std(y - best.predict(x))), 0.01 * float(y.std()))
    sigmas, write = round_steps(0.6 * spread, 3 * spread, 16), writer(spread)
    ends = np.array(limits(x, margin=0.08))
    reach = 0.19 * np.ptp(x) * spread  # turns a density into a length along the x axis

    def log_likelihood(mse: float, sigma: Array | float) -> Array:
        return -len(y) / 2 * (np.log(2 * np.pi * sigma**2) + mse / sigma**2)

    figure, (ax, side) = panels(2, width_ratios=[2, 1])
    data_points(ax, x, y, markersize=7, alpha=1, zorder=4)
    ax.set(xlim=limits(x, margin=0.14), ylim=limits(y, best.predict(ends), margin=0.25), xlabel=x_name, ylabel=y_name)
    curves = moving_line(ax, color=GREY, linewidth=1.1, label="noise curve")
    bars = moving_line(ax, color=ORANGE, linewidth=4, solid_capstyle="butt", label="density of the row")
    line = moving_line(ax, color=RED, label="your line")
    top, widths = log_likelihood(spread**2, spread), across(sigmas, count=60)
    side.set(xlim=limits(sigmas), ylim=(top - 2.5 * len(y), top + 0.2 * len(y)), xlabel="σ", ylabel="log-likelihood")
    profile, here = moving_line(side, color=RED), moving_line(side, "o", color=RED, markersize=10)
    legend_below(figure)
    z = np.r_[np.linspace(-3, 3, 25), np.nan, -3, 3, np.nan]  # a bell, and then the axis that it stands on
    bell = np.r_[stats.norm.pdf(z[:-3]), 0, 0, np.nan]

    def update(handles: Array, sigma: float) -> str:
        y_hat = np.interp(x, ends, handles[:, 1])
        mse = float(np.mean((y - y_hat) ** 2))
        line.set_data(ends, handles[:, 1])
        curves.set_data((x[:, None] + reach * bell / sigma).ravel(), (y_hat[:, None] + sigma * z).ravel())
        bars.set_data(*segments(x, y, x + reach * stats.norm.pdf(y, y_hat, sigma), y))
        profile.set_data(widths, log_likelihood(mse, widths))
        height = float(log_likelihood(mse, sigma))
        here.set_data([sigma], [height])
        return f"The log-likelihood is {fixed(height, 2)}. The line's RMSE is {write(mse**0.5)}."

    heights = {
        "too flat": (best.predict(ends) + y.mean()) / 2,
        "too high": best.predict(ends) + 0.15 * np.ptp(y),
        "most likely": best.predict(ends),
    }
    presets = {name: np.c_[ends, pair] for name, pair in heights.items()}
    return Explorer(
        figure,
        update,
        "Left: a line with a bell curve standing on it at each row. Right: that line's log-likelihood for each σ.",
        handles=Points("line", ax, presets, along="y", names=["left end", "right end"]),
        sigma=slider_near("σ", sigmas, 1.6 * spread),
    )


@styled
def counts(x: ArrayLike, y: ArrayLike, fitted: ArrayLike, x_name: str = "x", y_name: str = "count") -> Picture:
    """A Poisson regression's `fitted` means, and the counts that it expects beside those that were seen."""
    x, y = one_feature(x, y)
    fitted = vector("fitted", fitted, len(y))
    values, first, group, sizes = np.unique(x, return_index=True, return_inverse=True, return_counts=True)
    figure, (ax, side) = panels(2, height=320)
    areas = 12 + 200 * sizes / sizes.max()
    ax.scatter(values, np.bincount(group, y) / sizes, areas, color=BLUE, alpha=0.6, linewidths=0, label="observed")
    ax.plot(
        across(x), np.exp(np.interp(across(x), values, np.log(fitted[first]))), color=RED, label="Poisson regression"
    )
    ax.set(xlabel=x_name, ylabel=f"mean {y_name}", ylim=(0, None))
    shown = np.arange(int(np.quantile(y, 0.98)) + 1)
    side.bar(shown, np.mean(y == shown[:, None], axis=1), color=BLUE, alpha=0.6)
    side.plot(shown, stats.poisson.pmf(shown[:, None], fitted[first]) @ sizes / len(y), "o-", color=RED)
    side.set(xlabel=y_name, ylabel="share of the rows")
    side.locator_params(axis="x", integer=True)
    legend_below(figure)
    return Picture(figure, "Left: the mean count at each x; larger dots hold more rows. Right: how often each occurs.")


@styled
def chords() -> Picture:
    """Four losses of one row with y = 1, against its score, each with a chord."""
    z = np.linspace(-6, 2.4, 141)
    losses = {
        "squared error": (z - 1) ** 2,
        "log loss": np.logaddexp(0, z) - z,
        "Poisson loss": np.exp(z) - z,
        "(sigmoid − 1)²": (sigmoid(z) - 1) ** 2,
    }
    figure, axes = panels(4, height=250)
    for ax, (name, loss) in zip(axes, losses.items(), strict=True):
        ax.plot(z, loss, color=RED)
        ax.plot(z[[8, 115]], loss[[8, 115]], "o--", color=INK, linewidth=1.4)
        ax.set(title=name, xlabel="score z", ylabel="loss")
    return Picture(figure, "The loss of a row with y = 1. Only in the last panel does the dashed chord pass below it.")


@styled
def fan_of_lines(sigma: float = 0.5) -> Explorer:
    """The posterior of a slope and an intercept, for points that the reader adds. `sigma` is the noise's size."""
    sigma, rng = as_positive("sigma", sigma), np.random.default_rng(4)
    draws, angles = rng.normal(size=(2, 25)), np.linspace(0, 2 * np.pi, 80)
    ring = np.sqrt(stats.chi2.ppf(0.95, 2)) * np.array([np.cos(angles), np.sin(angles)])
    x = np.r_[1.2, -1.4, 0.1, rng.uniform(-1.9, 1.9, 17)]
    rows = np.c_[x, 0.8 * x + 0.5 + np.r_[0, rng.normal(0, sigma, 19)]]

    figure, (ax, side) = panels(2, width_ratios=[3, 2])
    ax.set(xlim=(-2, 2), ylim=limits(rows[:, 1], [-3.5, 3.5]), xlabel="x", ylabel="y")
    side.set(xlim=(-3, 3), ylim=(-3, 3), xlabel="slope w", ylabel="intercept b")
    fan = moving_line(ax, color=RED, linewidth=1, alpha=0.45)
    dots = moving_line(ax, "o", color=BLUE, markersize=9)
    prior = moving_line(side, "--", color=GREY, label="95% of the prior")
    region = moving_line(side, color=RED, label="95% of the posterior")
    drawn = moving_line(side, "o", color=RED, markersize=4, alpha=0.6, label="one of the 25 lines")
    legend_below(figure)

    def update(points: Array, tau: float) -> str:
        A = np.c_[np.ones(len(points)), points[:, 0]]
        S = np.linalg.inv(A.T @ A / sigma**2 + np.eye(2) / tau**2)
        mean, root = S @ A.T @ points[:, 1:] / sigma**2, np.linalg.cholesky(S)
        b, w = mean + root @ draws
        fan.set_data(*segments(-2, b - 2 * w, 2, b + 2 * w))
        dots.set_data(*points.T)
        drawn.set_data(w, b)
        prior.set_data(*tau * ring)
        region.set_data(*(mean + root @ ring)[::-1])
        slope, spread = fixed(mean[1, 0], 2), fixed(np.sqrt(S[1, 1]), 2)
        return f"With n = {len(points)}, the slope's posterior has mean {slope} and standard deviation {spread}."

    close = [rows[0], rows[0] + [0.2, 0.16]]
    presets = {"no points": rows[:0], "one point": rows[:1], "two close": close, "two apart": rows[:2]}
    presets["twenty points"] = rows
    return Explorer(
        figure,
        update,
        "Left: 25 lines drawn from the posterior. Right: the same lines as points, inside the posterior's ellipse.",
        points=Points("data", ax, presets, count=(0, 40)),
        tau=Slider("prior's width τ", log_steps(0.1, 1), 1.0),
    )


@styled
def two_priors(estimate: float = 1, standard_error: float = 0.5) -> Explorer:
    """One weight's likelihood, times a Gaussian prior and times a Laplace prior."""
    variance = as_positive("standard_error", standard_error) ** 2
    w = np.union1d(across(estimate + standard_error * np.array([-5, 3.5]), 0, count=240, margin=0.02), 0)
    log_likelihood = -((w - estimate) ** 2) / (2 * variance)
    figure, axes = panels(2, height=330, sharey=True)
    marks = []
    for ax, name in zip(axes, ["Gaussian prior", "Laplace prior"], strict=True):
        ax.axvline(0, color=PALE, linewidth=1)
        ax.plot(w, np.exp(log_likelihood), ":", color=BLUE, label="likelihood")
        ax.set(title=name, xlabel="weight w", xlim=limits(w, margin=0), ylim=(0, 1.1))
        prior, posterior = (
            moving_line(ax, "--", color=GREY, label="prior"),
            moving_line(ax, color=RED, label="posterior"),
        )
        marks.append((prior, posterior, moving_line(ax, "*", color=GREEN, markersize=16, label="MAP estimate")))
    axes[0].set(ylabel="relative height")
    legend_below(figure)
    write = writer(standard_error, 2)

    def update(tau: float) -> str:
        log_priors = -(w**2) / (2 * tau**2), -np.abs(w) / tau
        peaks = estimate * tau**2 / (tau**2 + variance), float(soft_threshold(estimate, variance / tau))
        sentences = []
        for ax, (prior, posterior, star), log_prior, peak in zip(axes, marks, log_priors, peaks, strict=True):
            height = np.exp(log_likelihood + log_prior - np.max(log_likelihood + log_prior))
            prior.set_data(w, np.exp(log_prior))
            posterior.set_data(w, height)
            star.set_data([peak], [1])
            mean = np.trapezoid(w * height, w) / np.trapezoid(height, w)
            at = write(peak) if peak else "exactly 0"
            sentences.append(f"{ax.get_title()}: the posterior's peak is at {at}, and its mean is {write(mean)}.")
        return "\n".join(sentences)

    taus = round_log_steps(standard_error / 5, 4 * standard_error)
    return Explorer(
        figure,
        update,
        "A likelihood, a prior and the posterior that is their product, for a Gaussian and for a Laplace prior.",
        tau=Slider("prior's width τ", taus, taus[-1]),
    )
