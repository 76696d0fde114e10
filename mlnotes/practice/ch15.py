"""Exercises, questions and problems for chapter 15."""

import numpy as np

from ..maths.features import design_matrix
from ..maths.inference import inference
from ..maths.inputs import Array
from ..maths.least_squares import least_squares
from . import Choice, Exercise, Mistake, Practice, Problem, Question, tidy


def fit_averages(x: Array, y: Array, counts: Array) -> Array:
    X = design_matrix(x)
    return np.linalg.solve((X.T * counts) @ X, (X.T * counts) @ y)


def leave_one_out_mse(X: Array, y: Array) -> float:
    fit = inference(X, y)
    return np.mean((fit.residuals / (1 - fit.leverage)) ** 2)


def _enlarged(X: Array, y: Array, power: float) -> Array:
    """The residuals, divided by a power of 1 − h."""
    fit = inference(X, y)
    return fit.residuals / (1 - fit.leverage) ** power


def _without(X: Array, y: Array, scores: Array) -> tuple[int, Array]:
    """The row with the highest score, and the weights of the fit to the others."""
    row = int(scores.argmax())
    return row, least_squares(np.delete(X, row, axis=0), np.delete(y, row)).w


def recheck(X: Array, y: Array) -> tuple[int, Array]:
    return _without(X, y, inference(X, y).cooks_distance)


def _uneven_rows(rng: np.random.Generator, n: int) -> tuple[Array, Array]:
    """Rows of widely differing leverage, so that the measures of an unusual row disagree."""
    return np.round(tidy(rng, n + 3, 2) * rng.choice([1, 1, 1, 3], (n + 3, 1)), 1), tidy(rng, n + 3)


def _left_over(X: Array, j: int) -> Array:
    rest = np.delete(X, j, axis=1)
    return X[:, j] - least_squares(rest, X[:, j]).predict(rest)


def column_vif(X: Array, j: int) -> float:
    return np.sum((X[:, j] - X[:, j].mean()) ** 2) / np.sum(_left_over(X, j) ** 2)


def influence_by_hand(rng: np.random.Generator) -> Problem:
    n, Sxx = int(rng.choice([10, 20, 25])), int(rng.choice([100, 200]))
    mean, gap, s, e = map(int, rng.integers([5, 4, 2, 3], [20, 9, 5, 8]))
    h = 1 / n + gap**2 / Sxx
    r = e / (s * np.sqrt(1 - h))
    cook = r**2 / 2 * h / (1 - h)
    return Problem(
        rf"A line fitted to {n} rows has $\hat\sigma = {s}$, with $\bar x = {mean}$ and $S_{{xx}} = {Sxx}$. One row "
        f"has $x = {mean + gap}$ and the residual {e}. Find its leverage, studentised residual and Cook's distance.",
        answer={"h": h, "r": r, "D": cook},
        worked=(
            rf"The leverage is $h = 1/{n} + {gap}^2/{Sxx} = {h:.3g}$, against an average of $2/{n}$. Then "
            rf"$r = {e} / ({s} \sqrt{{{1 - h:.3g}}}) = {r:.4g}$. A line has 2 parameters, so "
            rf"$D = ({r:.4g}^2 / 2) \times {h:.3g} / {1 - h:.3g} = {cook:.3g}$."
        ),
        mistakes=[
            Mistake("one_parameter", "Cook's distance divides by $d + 1$, which is 2 for a line.", (h, r, 2 * cook)),
            Mistake(
                "not_studentised",
                r"A residual's standard error is $\hat\sigma \sqrt{1 - h}$, and not $\hat\sigma$.",
                (h, e / s, cook * (1 - h)),
            ),
            Mistake("no_root", "Take the square root of $1 - h$.", (h, e / (s * (1 - h)), cook / (1 - h))),
        ],
    )


def inflation_by_hand(rng: np.random.Generator) -> Problem:
    correlation, se = float(rng.choice([0.6, 0.7, 0.8, 0.9, 0.95])), int(rng.integers(2, 20)) / 10
    vif, unsquared = 1 / (1 - correlation**2), 1 / (1 - correlation)
    return Problem(
        f"A model has two features, with the correlation {correlation}. The first weight has the standard error {se}. "
        "Find its VIF, and the standard error that it would have if the features were uncorrelated, all else equal.",
        answer={"VIF": vif, "SE": se / vif**0.5},
        worked=(
            rf"With only one other feature, $R_1^2$ is the squared correlation, {correlation**2:.4g}. So the VIF is "
            rf"$1 / (1 - {correlation**2:.4g}) = {vif:.4g}$. It multiplies the variance, so without it the standard "
            rf"error would be ${se} / \sqrt{{{vif:.4g}}} = {se / vif**0.5:.3g}$."
        ),
        mistakes=[
            Mistake("unsquared", "$R^2$ is the square of the correlation.", (unsquared, se / unsquared**0.5)),
            Mistake("no_root", "The VIF multiplies the variance, and its root multiplies the SE.", (vif, se / vif)),
            Mistake("inflated_twice", "The given standard error is already inflated.", (vif, se * vif**0.5)),
        ],
    )


def losses_by_hand(rng: np.random.Generator) -> Problem:
    e = rng.permutation([*rng.integers(1, 4, 3), rng.integers(8, 16)]) * rng.permutation([1, 1, -1, -1])
    delta, size = int(rng.integers(3, 6)), np.abs(e)
    each = np.where(size <= delta, e**2, 2 * delta * size - delta**2)
    mse, mae, huber = np.mean(e**2), size.mean(), each.mean()
    return Problem(
        rf"Four residuals are ${e.tolist()}$. Find the MSE, the MAE, and the mean Huber loss with $\delta = {delta}$, "
        "in the form that equals $e^2$ for a small residual $e$.",
        answer={"MSE": mse, "MAE": mae, "Huber": huber},
        worked=(
            f"The squares are ${(e**2).tolist()}$, with mean {mse:g}. The sizes are ${size.tolist()}$, with mean "
            rf"{mae:g}. Only {size.max()} exceeds $\delta$, and its Huber loss is $2 \times {delta} \times "
            f"{size.max()} - {delta}^2 = {each.max()}$. The others keep their squares, so the mean is {huber:g}."
        ),
        mistakes=[
            Mistake("sums", "Those are sums. Divide each by the number of rows.", (4 * mse, 4 * mae, 4 * huber)),
            Mistake("halved", r"Our Huber loss is $e^2$ up to $\delta$, with no half.", (mse, mae, huber / 2)),
            Mistake(
                "capped",
                r"Beyond $\delta$ the loss keeps growing. It is its slope that stops.",
                (mse, mae, np.mean(np.minimum(size, delta) ** 2)),
            ),
        ],
    )


practice = Practice(
    [
        Exercise(
            fit_averages,
            lambda rng, n: (tidy(rng, n), tidy(rng, n), rng.integers(1, 30, n)),
            [
                Mistake(
                    "unweighted",
                    "That is ordinary least squares. A mean of many households is less noisy than a mean of few.",
                    lambda x, y, counts: fit_averages(x, y, np.ones(len(y))),
                ),
                Mistake(
                    "variance",
                    "Those row weights are the variances. Noisy rows should count for less, and not for more.",
                    lambda x, y, counts: fit_averages(x, y, 1 / counts),
                ),
                Mistake(
                    "standard_deviation",
                    "A row weight is 1 over the variance, and not 1 over the standard deviation.",
                    lambda x, y, counts: fit_averages(x, y, np.sqrt(counts)),
                ),
                Mistake(
                    "squared",
                    "Averaging m values divides their variance by m, and not by m².",
                    lambda x, y, counts: fit_averages(x, y, counts**2),
                ),
            ],
            may_fit=True,
        ),
        Exercise(
            leave_one_out_mse,
            _uneven_rows,
            [
                Mistake(
                    "training",
                    "That is the training MSE, in which each row has helped to fit its own prediction.",
                    lambda X, y: np.mean(_enlarged(X, y, 0) ** 2),
                ),
                Mistake(
                    "root",
                    "The square applies to the whole leave-one-out residual, including its 1 − h.",
                    lambda X, y: np.mean(_enlarged(X, y, 0.5) ** 2),
                ),
            ],
            may_fit=True,
        ),
        Exercise(
            recheck,
            _uneven_rows,
            [
                Mistake(
                    "residual",
                    "That row has the largest residual. A row with more leverage can move the fit further.",
                    lambda X, y: _without(X, y, np.abs(_enlarged(X, y, 0))),
                ),
                Mistake(
                    "leverage",
                    "That row has the highest leverage, but it moves the fit only if it disagrees with the others.",
                    lambda X, y: _without(X, y, inference(X, y).leverage),
                ),
                Mistake(
                    "kept",
                    "The row is right, but those weights come from a fit that still includes it.",
                    lambda X, y: (recheck(X, y)[0], least_squares(X, y).w),
                ),
            ],
            returns=("row", "w"),
            may_fit=True,
        ),
        Exercise(
            column_vif,
            lambda rng, n: (np.round(tidy(rng, n + 2, 3) + 5, 1), int(rng.integers(3))),
            [
                Mistake(
                    "r2",
                    "That is the R² of the column on the others. The VIF is computed from it.",
                    lambda X, j: 1 - 1 / column_vif(X, j),
                )
            ],
            planted=lambda X, j: np.sum(X[:, j] ** 2) / np.sum(_left_over(X, j) ** 2),
            may_fit=True,
            without=("variance_inflation_factor",),
        ),
    ],
    {
        "plot": Question(
            "What do the three plots above show?",
            [
                Choice(
                    "curve",
                    "The relationship between x and y is curved.",
                    "A curved relationship bends the residual plot. Here only the Q–Q plot bends.",
                ),
                Choice(
                    "heavy",
                    "The noise has heavy tails on both sides.",
                    "Then the lowest residuals would be too low, and lie below the line at its left end.",
                ),
                Choice(
                    "variance",
                    "The noise's variance grows with the fitted value.",
                    "Then the band would widen from left to right. Its width stays about the same.",
                ),
                Choice(
                    "skew",
                    "The noise is skewed, with a long upper tail.",
                    "The highest residuals are higher than a normal sample's, and the lowest are not as low.",
                ),
            ],
            right="skew",
        ),
        "omitted": Question(
            "Older houses are cheaper, other things being equal, and in this town they are also larger. "
            "You fit price on size, and leave out age. What happens to the weight of size?",
            [
                Choice(
                    "low",
                    "It is too low on average.",
                    "Age has a negative weight, and its slope on size is positive. The bias is their product.",
                ),
                Choice(
                    "high",
                    "It is too high on average.",
                    "That needs the weight of age and its slope on size to have the same sign. Here they differ.",
                ),
                Choice(
                    "noisy",
                    "It is unbiased, but has a larger standard error.",
                    "That would be so if age were uncorrelated with size. Here size takes on part of age's effect.",
                ),
            ],
            right="low",
        ),
        "remedy": Question(
            "With 5,000 independent rows, a residual plot is centred on zero throughout but widens steadily. "
            "You need an interval for a weight, and have no formula for the noise's variance. What do you use?",
            [
                Choice(
                    "ordinary",
                    "The ordinary interval, because the sample is so large.",
                    "Many rows make up for noise that is not normal. The wrong variance formula stays wrong at any n.",
                ),
                Choice(
                    "robust",
                    "The same fit, with robust standard errors.",
                    "The weights are still unbiased, and robust standard errors need no model of the variance.",
                ),
                Choice(
                    "delete",
                    "A new fit, without the rows that have the largest residuals.",
                    "Those rows are real. Deleting them hides noise, and makes the interval shorter still.",
                ),
            ],
            right="robust",
        ),
    },
    {"influence": influence_by_hand, "inflation": inflation_by_hand, "losses": losses_by_hand},
)
check, ask, by_hand = practice.check, practice.ask, practice.by_hand
