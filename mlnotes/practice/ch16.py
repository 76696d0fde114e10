"""Exercises, questions and problems for chapter 16."""

import numpy as np

from ..maths.features import polynomial_features
from ..maths.inputs import Array
from ..maths.least_squares import least_squares
from . import Choice, Exercise, Mistake, Practice, Problem, Question, tidy

Pair = tuple[float, float]


def better_noise(residual: Array) -> str:
    variance, s = np.mean(residual**2), np.mean(np.abs(residual))
    as_gaussian = np.sum(-np.log(2 * np.pi * variance) / 2 - residual**2 / (2 * variance))
    as_laplace = np.sum(-np.log(2 * s) - np.abs(residual) / s)
    return "gaussian" if as_gaussian > as_laplace else "laplace"


def _smaller_loss(residual: Array) -> str:
    return "gaussian" if np.mean(residual**2) < np.mean(np.abs(residual)) else "laplace"


def _less_likely(residual: Array) -> str:
    return "gaussian" if better_noise(residual) == "laplace" else "laplace"


def _residuals(rng: np.random.Generator, n: int) -> tuple[Array]:
    residual = tidy(rng, n) * rng.choice([0.5, 1, 3])
    residual[0] *= rng.choice([1, 8])
    return (residual,)


def pooled(y: Array, sigma: Array) -> float:
    return np.sum(y / sigma**2) / np.sum(1 / sigma**2)


def _misfits(x: Array, y: Array) -> Array:
    """n log MSE, for the degrees 1 to 4."""
    tables = [polynomial_features(x, degree) for degree in range(1, 5)]
    return len(y) * np.log([np.mean((y - least_squares(X, y).predict(X)) ** 2) for X in tables])


def _best_degree(misfits: Array, penalty: float) -> int:
    return int(np.argmin(misfits + (np.arange(1, 5) + 1) * penalty)) + 1


def degree_by_bic(x: Array, y: Array) -> int:
    return _best_degree(_misfits(x, y), np.log(len(y)))


def _curve(rng: np.random.Generator, n: int) -> tuple[Array, Array]:
    """Rows on which AIC and BIC choose differently half of the time."""
    differ = n % 2 == 1
    while True:
        x = np.linspace(-2, 2, n + 12).round(1)
        degree = int(rng.integers(1, 4))
        y = (polynomial_features(x, degree) @ tidy(rng, degree) + rng.normal(0, 1.5, len(x))).round(1)
        misfits = _misfits(x, y)
        if (_best_degree(misfits, np.log(len(y))) != _best_degree(misfits, 2)) == differ:
            return x, y


def slope_posterior(x: Array, y: Array, sigma: float, tau: float) -> Pair:
    inverse_variance = np.sum(x**2 / sigma**2) + 1 / tau**2
    return np.sum(x * y / sigma**2) / inverse_variance, inverse_variance**-0.5


def rate_by_hand(rng: np.random.Generator) -> Problem:
    years, faults = rng.choice(np.arange(1, 7), 3, replace=False), rng.integers(1, 10, 3)
    rate = faults.sum() / years.sum()
    return Problem(
        f"Three machines ran for {years[0]}, {years[1]} and {years[2]} years, and had {faults[0]}, {faults[1]} and "
        rf"{faults[2]} faults. A machine that runs for $t$ years has a Poisson count of faults with mean $\lambda t$, "
        r"independently of the others. Write down the log-likelihood, and find the MLE of the rate $\lambda$.",
        answer=rate,
        worked=(
            r"Each machine adds $y \log(\lambda t) - \lambda t - \log y!$ to the log-likelihood. Without the terms "
            rf"that hold no $\lambda$, the sum is $\ell = {faults.sum()} \log \lambda - {years.sum()} \lambda$. Its "
            rf"derivative, ${faults.sum()} / \lambda - {years.sum()}$, is zero at $\lambda = {rate:.4g}$ faults a "
            "year. The second derivative is negative, so this is the maximum."
        ),
        mistakes=[
            Mistake("per_machine", "That is the mean count. The machines ran for different times.", faults.mean()),
            Mistake("mean_rate", "That gives a short run as much say as a long one.", np.mean(faults / years)),
            Mistake("upside_down", "That is the number of years for each fault.", 1 / rate),
        ],
    )


def criteria_by_hand(rng: np.random.Generator) -> Problem:
    n, d, q = rng.choice([50, 100, 200]), rng.integers(1, 4), rng.integers(2, 4)
    larger = -int(rng.integers(15, 26))
    smaller, k = larger - int(rng.integers(1, 8)), d + q + 1
    fall, aic, bic = 2 * (larger - smaller), int(2 * k - 2 * larger), k * np.log(n) - 2 * larger
    critical = {2: 5.99, 3: 7.81}[int(q)]
    return Problem(
        f"Two nested logistic regressions are fitted to {n} rows, each with an intercept. The smaller has "
        f"log-likelihood ${smaller}$. The larger has {q} more features, {d + q} in all, and log-likelihood ${larger}$. "
        "Find the likelihood-ratio statistic (LR), and the larger model's AIC and BIC.",
        answer={"LR": fall, "AIC": aic, "BIC": bic},
        worked=(
            rf"The statistic is the fall in deviance, $2({larger} + {-smaller}) = {fall}$. The 5% point of "
            rf"$\chi^2_{q}$ is {critical}, so the p-value is {'below' if fall > critical else 'above'} 0.05. With its "
            rf"intercept, the larger model has $k = {k}$. So AIC $= {-2 * larger} + 2 \times {k} = {aic}$, and "
            rf"BIC $= {-2 * larger} + {k} \log {n} = {bic:.4g}$."
        ),
        mistakes=[
            Mistake("no_two", "The statistic is twice the difference of the log-likelihoods.", (fall // 2, aic, bic)),
            Mistake("no_intercept", "The intercept is a fitted parameter too.", (fall, aic - 2, bic - np.log(n))),
            Mistake("base_ten", "BIC uses the natural logarithm.", (fall, aic, k * np.log10(n) - 2 * larger)),
        ],
    )


def map_by_hand(rng: np.random.Generator) -> Problem:
    x, y = np.sort(rng.choice(np.arange(1, 5), 2, replace=False)), np.sort(rng.integers(1, 10, 2))
    sigma, tau = rng.integers(2, 5), rng.choice([0.5, 1, 2])
    xy, xx, extra = x @ y, x @ x, sigma**2 / tau**2
    return Problem(
        rf"The model is $y = wx$ plus Gaussian noise with $\sigma = {sigma}$. The prior on $w$ is Gaussian, with mean "
        rf"0 and standard deviation $\tau = {tau:g}$. The points $(x, y)$ are $({x[0]}, {y[0]})$ and "
        f"$({x[1]}, {y[1]})$. Find the MLE and the MAP estimate of $w$.",
        answer={"MLE": xy / xx, "MAP": xy / (xx + extra)},
        worked=(
            rf"Here $\sum xy = {xy}$ and $\sum x^2 = {xx}$. The MLE is the least-squares slope, ${xy}/{xx} = "
            rf"{xy / xx:.4g}$. The MAP estimate minimises $\sum (y - wx)^2 / (2\sigma^2) + w^2 / (2\tau^2)$. Setting "
            r"the derivative to zero gives $w \,(\sum x^2 + \sigma^2/\tau^2) = \sum xy$, so "
            f"$w = {xy} / ({xx} + {extra:g}) = {xy / (xx + extra):.4g}$."
        ),
        mistakes=[
            Mistake("not_squared", "Both σ and τ must be squared.", (xy / xx, xy / (xx + sigma / tau))),
            Mistake("upside_down", "More noise should give more shrinkage.", (xy / xx, xy / (xx + 1 / extra))),
        ],
    )


practice = Practice(
    [
        Exercise(
            better_noise,
            _residuals,
            [
                Mistake(
                    "losses",
                    "The MSE and the mean absolute error have different units. Compare the whole log-likelihoods.",
                    _smaller_loss,
                ),
                Mistake("lower", "You return the less likely model. A higher log-likelihood is better.", _less_likely),
            ],
            edge_cases=[(np.array([0.3, -0.3, 0.3, -0.3, last]),) for last in (1.0, 1.2, 1.5, 2.0)],
        ),
        Exercise(
            pooled,
            lambda rng, n: (tidy(rng, n) + 5, np.abs(tidy(rng, n))),
            [
                Mistake("plain_mean", "The plain mean is the MLE only if every σ is equal.", lambda y, sigma: y.mean()),
                Mistake(
                    "not_squared",
                    "You weight each reading by 1/σ. Look at the power of σ in the Gaussian's exponent.",
                    lambda y, sigma: np.average(y, weights=1 / sigma),
                ),
                Mistake(
                    "noisy_first",
                    "You trust the noisiest readings most. In the log-likelihood, σ² divides the squared residual.",
                    lambda y, sigma: np.average(y, weights=sigma**2),
                ),
                Mistake(
                    "over_n",
                    "A weighted mean is divided by the sum of its weights, and not by n.",
                    lambda y, sigma: np.mean(y / sigma**2),
                ),
            ],
        ),
        Exercise(
            degree_by_bic,
            _curve,
            [
                Mistake(
                    "aic",
                    "That is AIC's choice. BIC's penalty grows with n.",
                    lambda x, y: _best_degree(_misfits(x, y), 2),
                ),
                Mistake(
                    "no_penalty",
                    "You always choose degree 4, which has the highest likelihood. Each parameter must raise the BIC.",
                    lambda x, y: _best_degree(_misfits(x, y), 0),
                ),
                Mistake(
                    "position",
                    "Your degree is one too low. Positions in a list start at 0, and the degrees start at 1.",
                    lambda x, y: degree_by_bic(x, y) - 1,
                ),
            ],
            may_fit=True,
        ),
        Exercise(
            slope_posterior,
            lambda rng, n: (tidy(rng, n), tidy(rng, n), abs(tidy(rng)), abs(tidy(rng))),
            [
                Mistake(
                    "no_prior",
                    "Now the prior has gone altogether, and you have the MLE with its standard error.",
                    lambda x, y, sigma, tau: slope_posterior(x, y, sigma, np.inf),
                )
            ],
            returns=("mean", "standard deviation"),
            planted=lambda x, y, sigma, tau: slope_posterior(x, y, sigma, tau / len(x) ** 0.5),
        ),
    ],
    {
        "density": Question(
            "A linear regression of ten masses in kg has log-likelihood −3. You refit it with the same masses in "
            "tonnes, and get +66. What has happened?",
            [
                Choice(
                    "bug",
                    "There is a bug, since a log-likelihood cannot be positive.",
                    "A density can exceed 1, so its logarithm can be positive.",
                ),
                Choice(
                    "units",
                    "Nothing of substance: the fit is the same.",
                    "A density per tonne is 1,000 times a density per kg, so each of ten rows gains log 1000 = 6.9. "
                    "Compare log-likelihoods only for the same target in the same units.",
                ),
                Choice(
                    "better",
                    "The new model fits better, since its residuals are smaller numbers.",
                    "It predicts exactly the same masses. The residuals and σ have shrunk by the same factor.",
                ),
            ],
            right="units",
        ),
        "summary": Question(
            "This Poisson regression predicts the number of bicycles hired in an hour. `rain` is 1 or 0. What does "
            "rain do to the mean count, at a fixed temperature?",
            [
                Choice("adds", "It lowers it by 0.69 bicycles.", "The weight adds to the logarithm of the mean."),
                Choice("percent", "It lowers it by 69%.", "Reading a weight as a percentage works only near 0."),
                Choice("halves", "It halves it.", "The rate ratio is $e^{-0.69} = 0.50$, at every temperature."),
                Choice("odds", "It halves the odds of a hire.", "Odds go with the logit link. This link is the log."),
            ],
            right="halves",
            shows="Family: Poisson    Link: log\n\n               coef   std err\nconst          2.10      0.05\n"
            "temperature    0.03      0.01\nrain          -0.69      0.08",
        ),
        "ratio": Question(
            "The likelihood at $w = 2$ is five times the likelihood at $w = 0$. What follows?",
            [
                Choice(
                    "data",
                    "This data is five times as probable if $w = 2$ as if $w = 0$.",
                    "That is all that a likelihood says. To compare the weights, multiply by the ratio of the priors.",
                ),
                Choice(
                    "weights",
                    "Given this data, $w = 2$ is five times as probable as $w = 0$.",
                    "That needs equal priors. If the prior favours 0 by 100 to 1, the posterior does by 20 to 1.",
                ),
                Choice(
                    "p_value",
                    "The null hypothesis that $w = 0$ has a p-value of one in five.",
                    "A p-value is the probability of a whole tail of results. It is no ratio of two likelihoods.",
                ),
            ],
            right="data",
        ),
    },
    {"rate": rate_by_hand, "criteria": criteria_by_hand, "map": map_by_hand},
)
check, ask, by_hand = practice.check, practice.ask, practice.by_hand
