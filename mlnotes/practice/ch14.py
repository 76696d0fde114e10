"""Exercises, questions and problems for chapter 14."""

import numpy as np

from ..maths.features import design_matrix
from ..maths.inference import inference
from ..maths.inputs import Array
from ..maths.least_squares import least_squares
from . import Choice, Exercise, Mistake, Practice, Problem, Question, tidy

CRITICAL = {8: 2.306, 10: 2.228, 14: 2.145, 18: 2.101, 23: 2.069}  # t* for 95%, by degrees of freedom


def _t_quantile(share: float, df: float) -> float:
    from scipy.special import stdtrit

    return stdtrit(df, share)


def slope_interval(x: Array, y: Array, level: float) -> tuple[float, float]:
    Sxx = np.sum((x - x.mean()) ** 2)
    w = np.sum((x - x.mean()) * y) / Sxx
    residual = y - y.mean() - w * (x - x.mean())
    df = len(y) - 2
    margin = _t_quantile((1 + level) / 2, df) * np.sqrt(residual @ residual / df / Sxx)
    return w - margin, w + margin


def _interval(x: Array, y: Array, share: float, df: float, divisor: int) -> tuple[float, float]:
    """The interval from any quantile of any t distribution, with the RSS divided by `divisor`."""
    fit = inference(x, y)
    margin = _t_quantile(share, df) * fit.standard_errors[1] * np.sqrt((len(y) - 2) / divisor)
    return fit.estimates[1] - margin, fit.estimates[1] + margin


def difference_t(X: Array, y: Array) -> float:
    X = design_matrix(X)
    inverse = np.linalg.inv(X.T @ X)
    estimate = inverse @ X.T @ y
    variance = np.sum((y - X @ estimate) ** 2) / (X.shape[0] - X.shape[1])
    return (estimate[1] - estimate[2]) / np.sqrt(variance * (inverse[1, 1] + inverse[2, 2] - 2 * inverse[1, 2]))


def _from_standard_errors(X: Array, y: Array, order: int) -> float:
    fit = inference(X, y)
    return float((fit.estimates[1] - fit.estimates[2]) / np.linalg.norm(fit.standard_errors[1:3], order))


def bootstrap_se(x: Array, y: Array, resamples: Array) -> float:
    return float(np.std([least_squares(x[i], y[i]).w[0] for i in resamples]))


def plant_report(X: Array, y: Array, tomorrow: Array) -> tuple[Array, Array]:
    fit = inference(X, y)
    return fit.p_values[1:] < 0.05 / X.shape[1], fit.prediction_interval([tomorrow], level=0.9)[0]


def _report(X: Array, y: Array, tomorrow: Array, tests: int, level: float) -> tuple[Array, Array]:
    fit = inference(X, y)
    return fit.p_values[1:] < 0.05 / tests, fit.prediction_interval([tomorrow], level)[0]


def _report_of_the_mean(X: Array, y: Array, tomorrow: Array) -> tuple[Array, Array]:
    (matters, ends), fit = plant_report(X, y, tomorrow), inference(X, y)
    margin = np.sqrt((np.ptp(ends) / 2) ** 2 - (_t_quantile(0.95, fit.degrees_of_freedom) * fit.sigma) ** 2)
    return matters, ends.mean() + np.array([-margin, margin])


def _plant(rng: np.random.Generator, n: int) -> tuple[Array, Array, Array]:
    """Rows whose p-values fall on both sides of each threshold that a student might choose."""
    X, y = tidy(rng, n + 4, 3), tidy(rng, n + 4)
    fit = inference(X, y)
    p = rng.permutation([0.001, 0.0145, rng.choice([0.03, 0.09, 0.4])])
    t = np.array([_t_quantile(1 - each / 2, fit.degrees_of_freedom) for each in p])
    return X, np.round(y + X @ (t * fit.standard_errors[1:] - fit.model.w), 2), tidy(rng, 3)


def slope_by_hand(rng: np.random.Generator) -> Problem:
    df, s, root = int(rng.choice(list(CRITICAL))), int(rng.integers(2, 7)), int(rng.choice([4, 5, 8, 10]))
    n, rss, w, critical, se = df + 2, df * s**2, int(rng.integers(6, 30)) / 10, CRITICAL[df], s / root

    def results(se: float) -> tuple[float, float, float]:
        return se, w / se, w - critical * se

    verdict = "is rejected" if w / se > critical else "is not rejected"
    return Problem(
        f"A line fitted to {n} rows has the slope {w:g}, with RSS = {rss} and $S_{{xx}} = {root**2}$. Find the slope's "
        f"standard error, its t statistic, and the lower end of its 95% confidence interval. Use $t^* = {critical}$.",
        answer=dict(zip(["SE", "t", "lower"], results(se), strict=True)),
        worked=(
            rf"There are ${n} - 2 = {df}$ degrees of freedom, so $\hat\sigma^2 = {rss} / {df} = {s**2}$. Then "
            rf"$\text{{SE}} = {s} / \sqrt{{{root**2}}} = {se:g}$, and $t = {w:g} / {se:g} = {w / se:.4g}$. The lower "
            rf"end is ${w:g} - {critical} \times {se:g} = {w - critical * se:.4g}$. "
            f"A true slope of zero {verdict} at the level 0.05."
        ),
        mistakes=[
            Mistake("by_n", "Divide the RSS by its degrees of freedom, not by $n$.", results(se * np.sqrt(df / n))),
            Mistake(
                "one_parameter", "The intercept uses a degree of freedom too.", results(se * (df / (n - 1)) ** 0.5)
            ),
            Mistake("variance", "That is the slope's variance. Take its square root.", results(se**2)),
            Mistake("no_root", r"Divide $\hat\sigma$ by the square root of $S_{xx}$.", results(se / root)),
        ],
    )


def anova_by_hand(rng: np.random.Generator) -> Problem:
    d, df = int(rng.integers(2, 6)), int(rng.choice([10, 12, 15, 20]))
    n, rss, ess = df + d + 1, df * int(rng.integers(2, 9)), 10 * d * int(rng.integers(1, 7))
    tss = rss + ess
    r2, adjusted, F = ess / tss, 1 - rss / df / (tss / (n - 1)), ess / d / (rss / df)
    return Problem(
        f"A model with {d} features and an intercept is fitted to {n} rows. The total sum of squares is {tss}, and the "
        f"residual sum of squares is {rss}. Find $R^2$, adjusted $R^2$ and the overall $F$ statistic.",
        answer={"R2": r2, "adjusted": adjusted, "F": F},
        worked=(
            f"The explained sum of squares is ${tss} - {rss} = {ess}$, so $R^2 = {ess} / {tss} = {r2:.3f}$. The "
            f"degrees of freedom are {d} for the model, {df} for the residuals and {n - 1} in total. So adjusted $R^2$ "
            f"is $1 - ({rss} / {df}) / ({tss} / {n - 1}) = {adjusted:.3f}$, and "
            f"$F = ({ess} / {d}) / ({rss} / {df}) = {F:.4g}$."
        ),
        mistakes=[
            Mistake("sums", "$F$ compares mean squares, not sums of squares.", (r2, adjusted, ess / rss)),
            Mistake("total", "The top of $F$ holds the explained sum of squares.", (r2, adjusted, F * tss / ess)),
            Mistake(
                "no_intercept",
                "The residuals have $n - d - 1$ degrees of freedom: the intercept uses one too.",
                (r2, 1 - rss / (df + 1) / (tss / (n - 1)), F * (df + 1) / df),
            ),
        ],
    )


def margins_by_hand(rng: np.random.Generator) -> Problem:
    df, s, mean, gap = int(rng.choice(list(CRITICAL))), *map(int, rng.integers([2, 5, 2], [7, 20, 7]))
    n, Sxx = df + 2, int(rng.choice([50, 100, 200]))
    h, scale = 1 / n + gap**2 / Sxx, CRITICAL[df] * s
    margins = scale * np.sqrt([h, 1 + h])
    return Problem(
        rf"A line fitted to {n} rows has $\hat\sigma = {s}$, with $\bar x = {mean}$ and $S_{{xx}} = {Sxx}$. At "
        rf"$x_0 = {mean + gap}$, a 95% interval is $\hat y_0 \pm$ a margin. Find that margin for the mean of $y$, and "
        f"for one new observation. Use $t^* = {CRITICAL[df]}$.",
        answer={"mean": margins[0], "new": margins[1]},
        worked=(
            rf"$h_0 = 1/{n} + {gap}^2/{Sxx} = {h:.4f}$, and $t^* \hat\sigma = {scale:.4g}$. For the mean, multiply by "
            rf"$\sqrt{{h_0}}$ to get {margins[0]:.4g}. For a new observation, multiply by $\sqrt{{1 + h_0}}$ to get "
            f"{margins[1]:.4g}."
        ),
        mistakes=[
            Mistake("no_root", "Take the square roots of $h_0$ and of $1 + h_0$.", (scale * h, scale * (1 + h))),
            Mistake("added", "Variances add, and standard deviations do not.", (margins[0], margins[0] + scale)),
            Mistake("no_t", "Those are standard errors. Multiply them by $t^*$.", tuple(margins / CRITICAL[df])),
        ],
    )


practice = Practice(
    [
        Exercise(
            slope_interval,
            lambda rng, n: (tidy(rng, n), tidy(rng, n), float(rng.choice([0.8, 0.9, 0.99]))),
            [
                Mistake(
                    "one_tail",
                    "All that the interval leaves out is in one tail. Half of it belongs in each.",
                    lambda x, y, level: _interval(x, y, level, len(y) - 2, len(y) - 2),
                ),
                Mistake(
                    "always_95",
                    "That is the 95% interval, whatever `level` is.",
                    lambda x, y, level: slope_interval(x, y, 0.95),
                ),
                Mistake(
                    "mse",
                    "The MSE underestimates the noise's variance. Divide the RSS by its degrees of freedom.",
                    lambda x, y, level: _interval(x, y, (1 + level) / 2, len(y) - 2, len(y)),
                ),
                Mistake(
                    "one_parameter",
                    "A line has two parameters, and each uses up a degree of freedom.",
                    lambda x, y, level: _interval(x, y, (1 + level) / 2, len(y) - 1, len(y) - 1),
                ),
            ],
            returns=("low", "high"),
        ),
        Exercise(
            difference_t,
            lambda rng, n: (tidy(rng, n + 2, 2 + n % 2), tidy(rng, n + 2)),
            [
                Mistake(
                    "no_covariance",
                    "The two estimates are not independent: they come from the same rows, and have a covariance.",
                    lambda X, y: _from_standard_errors(X, y, 2),
                ),
                Mistake(
                    "added_errors",
                    "Standard errors do not add. Find the variance of the difference, then take its root.",
                    lambda X, y: _from_standard_errors(X, y, 1),
                ),
            ],
            may_fit=True,
        ),
        Exercise(
            bootstrap_se,
            lambda rng, n: (rng.permutation(n + 4) / 2, tidy(rng, n + 4), rng.integers(0, n + 4, (5, n + 4))),
            [
                Mistake(
                    "by_rows",
                    "Each refit already uses n rows, so the spread of the refits needs no further division.",
                    lambda x, y, resamples: bootstrap_se(x, y, resamples) / np.sqrt(len(y)),
                ),
                Mistake(
                    "one_less",
                    "The bug is gone. Many books divide by one less than the count, but this exercise uses the count.",
                    lambda x, y, resamples: bootstrap_se(x, y, resamples) / np.sqrt(1 - 1 / len(resamples)),
                ),
            ],
            planted=lambda x, y, resamples: bootstrap_se(x, y, resamples) / np.sqrt(len(resamples)),
            may_fit=True,
        ),
        Exercise(
            plant_report,
            _plant,
            [
                Mistake(
                    "uncorrected",
                    "Each test has its own 5% chance of a false positive, so the chance of any is higher.",
                    lambda X, y, tomorrow: _report(X, y, tomorrow, 1, 0.9),
                ),
                Mistake(
                    "intercept_counted",
                    "The intercept is not being tested, so it does not count among the tests.",
                    lambda X, y, tomorrow: _report(X, y, tomorrow, X.shape[1] + 1, 0.9),
                ),
                Mistake(
                    "level",
                    "Those are 95% limits, and the manager asked for 90%.",
                    lambda X, y, tomorrow: _report(X, y, tomorrow, X.shape[1], 0.95),
                ),
                Mistake(
                    "mean",
                    "Those limits are for the mean of many such days. One day also has its own noise.",
                    _report_of_the_mean,
                ),
            ],
            returns=("matters", "limits"),
            may_fit=True,
        ),
    ],
    {
        "interval": Question(
            "One day's 95% confidence interval for the slope is 1.1 to 1.7 minutes per km. Which statement is right?",
            [
                Choice(
                    "trips",
                    "About 95% of single trips take from 1.1 to 1.7 minutes for each kilometre.",
                    "The interval is about one parameter. With more rows it would shrink, while trips vary as before.",
                ),
                Choice(
                    "method",
                    "About 95% of intervals made in this way hold the true slope.",
                    "The 95% is the long-run coverage of the method. We do not know whether this one is a miss.",
                ),
                Choice(
                    "estimates",
                    "On about 95% of other days, the fitted slope will be from 1.1 to 1.7.",
                    "Other days' slopes are centred on the truth. This interval is centred on today's estimate.",
                ),
            ],
            right="method",
        ),
        "output": Question(
            "A shop models each customer's yearly spending, in pounds. Both features are 0 or 1. What does this show?",
            [
                Choice(
                    "small_and_unknown",
                    "The newsletter's weight is small, and the card's could be large.",
                    "The first interval pins its weight below £1. The second allows anything from −£19 to £99.",
                ),
                Choice(
                    "larger_effect",
                    "The newsletter has the larger weight, since its p-value is far smaller.",
                    "A p-value compares a weight with its own standard error. It does not measure the weight's size.",
                ),
                Choice(
                    "zero",
                    "Holding the card makes no difference to spending.",
                    "Failing to reject zero does not show that the weight is zero. The interval also holds £90.",
                ),
                Choice(
                    "probability",
                    "There is an 18% chance that the card's true weight is zero.",
                    "If the weight were zero, 18% of samples would give so large a |t|. That is another statement.",
                ),
            ],
            right="small_and_unknown",
            shows=(
                "               coef   std err      t   P>|t|   [0.025   0.975]\n"
                "newsletter     0.60      0.15   4.00   0.000     0.31     0.89\n"
                "gold card     40.00     30.00   1.33   0.182   -18.80    98.80"
            ),
        ),
        "group": Question(
            "Height is predicted from the lengths of the left and the right leg. The overall F test has p < 0.001, "
            "but the two weights have p = 0.4 and p = 0.6. What follows?",
            [
                Choice(
                    "drop_both",
                    "Neither leg helps to predict height, so both can be dropped.",
                    "Each t test drops one leg and keeps the other. The F test rejects dropping both.",
                ),
                Choice(
                    "multiple",
                    "The F test is a false positive, caused by multiple testing.",
                    "The F test is a single test, however many weights it covers.",
                ),
                Choice(
                    "either",
                    "The legs help, but either adds little to the other.",
                    "The columns are almost the same, so the data fixes the sum of their weights, but not each one.",
                ),
            ],
            right="either",
        ),
    },
    {"slope": slope_by_hand, "anova": anova_by_hand, "margins": margins_by_hand},
)
check, ask, by_hand = practice.check, practice.ask, practice.by_hand
