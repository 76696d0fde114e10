"""Exercises, questions and problems for chapter 02."""

import numpy as np

from .. import design_matrix
from ..maths.inputs import Array
from . import Choice, Exercise, Mistake, Practice, Problem, Question, tidy


def predict_all(features: Array, theta: Array) -> Array:
    return theta[0] + features @ theta[1:]


def mse_gradient(X: Array, y: Array, theta: Array) -> Array:
    return 2 / len(y) * X.T @ (X @ theta - y)


def descend(X: Array, y: Array, theta: Array, lr: float, epochs: int) -> Array:
    for _ in range(epochs):
        theta = theta - lr * mse_gradient(X, y, theta)
    return theta


def mse_of_each(X: Array, y: Array, thetas: Array) -> Array:
    return np.mean((X @ thetas - y[:, None]) ** 2, axis=0)


def mse_from_table(X: Array, table: Array, theta: Array) -> float:
    return float(np.mean((X @ theta - table[:, -1]) ** 2))


def _weights(y: Array, *columns: Array) -> Array:
    """The least-squares weight of each column."""
    return np.linalg.lstsq(design_matrix(np.column_stack(columns)), y)[0][1:]


def stop_costs(distance: Array, stops: Array, time: Array) -> tuple[float, float]:
    return _weights(time, stops)[0], _weights(time, distance, stops)[1]


def _descend_in_place(X: Array, y: Array, theta: Array, lr: float, epochs: int) -> Array:
    theta[:] = descend(X, y, theta, lr, epochs)
    return theta


def _town_log(rng: np.random.Generator, n: int) -> tuple[Array, Array, Array]:
    stops = rng.permutation(np.arange(n) % 4)
    distance = np.round(3 - 0.7 * stops + rng.uniform(-0.6, 0.6, n), 2)
    return distance, stops, np.round(8 + 13 * distance + 5 * stops + rng.normal(0, 2, n), 1)


def _problem(rng: np.random.Generator, n: int) -> tuple[Array, Array, Array]:
    return design_matrix(tidy(rng, n, 2)), tidy(rng, n), tidy(rng, 3)


def _logbook(rng: np.random.Generator, n: int) -> tuple[Array, Array, Array]:
    X, y, theta = _problem(rng, n)
    return X, np.column_stack([X[:, 1:], y]), theta


def _matrix(rows: Array) -> str:
    """A matrix in LaTeX. A vector becomes a column."""
    body = r" \\ ".join(" & ".join(map(str, np.atleast_1d(row))) for row in rows)
    return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


def equation_by_hand(rng: np.random.Generator) -> Problem:
    b, w1, w2, area, age, more, older = map(int, rng.integers([20, 2, 2, 5, 2, 2, 2], [60, 7, 6, 12, 9, 5, 9]))
    y_hat = b + w1 * 10 * area - w2 * age
    residual, change = int(rng.choice([-1, 1]) * rng.integers(3, 20)), w1 * more - w2 * older
    return Problem(
        rf"A regression of flats' prices, in thousands, on area $x_1$ (m²) and age $x_2$ (years) gives "
        rf"$\hat y = {b} + {w1} x_1 - {w2} x_2$. A flat of {10 * area} m² and {age} years sold for "
        f"{y_hat + residual} thousand. What is its residual? And what is the change in the predicted price, "
        f"for a flat that is {more} m² larger and {older} years older? Give both in thousands.",
        answer={"residual": residual, "change": change},
        worked=(
            rf"The fitted value is ${b} + {w1} \cdot {10 * area} - {w2} \cdot {age} = {y_hat}$, so the residual is "
            rf"$y - \hat y = {y_hat + residual} - {y_hat} = {residual}$. Each feature changes the prediction by its "
            rf"weight times its own change: ${w1} \cdot {more} - {w2} \cdot {older} = {change}$."
        ),
        mistakes=[
            Mistake("error", r"The first number is the error. The residual is $y - \hat y$.", (-residual, change)),
            Mistake("intercept", "Both flats have the same intercept, so it cancels.", (residual, change + b)),
            Mistake(
                "new_price", "The second number is the new prediction. Give its change.", (residual, y_hat + change)
            ),
            Mistake("age_sign", "The weight of age is negative.", (residual, w1 * more + w2 * older)),
        ],
    )


def gradient_by_hand(rng: np.random.Generator) -> Problem:
    features, y, theta = rng.integers(0, 4, (4, 2)), rng.integers(2, 10, 4), rng.integers(1, 3, 3)
    X = design_matrix(features).astype(int)
    error, gradient = X @ theta - y, mse_gradient(X, y, theta)
    return Problem(
        f"Four observations of two features, their targets, and the parameters $(b, w_1, w_2)$ are\n\n"
        rf"$$\text{{features}} = {_matrix(features)} \qquad y = {_matrix(y)} \qquad \theta = {_matrix(theta)}$$"
        "\n\nWrite down the design matrix. What is the gradient of the MSE?",
        answer=dict(zip(["D_b", "D_w1", "D_w2"], gradient, strict=True)),
        worked=(
            rf"$$X = {_matrix(X)} \qquad X\theta = {_matrix(X @ theta)} \qquad e = X\theta - y = {_matrix(error)} "
            rf"\qquad X^\top e = {_matrix(X.T @ error)}$$"
            f"\n\nMultiplying by $2/n = 1/2$ gives ${gradient.tolist()}$."
        ),
        mistakes=[
            Mistake("residuals", r"Every sign is reversed. The gradient uses the errors, $X\theta - y$.", -gradient),
            Mistake("no_factor", r"That is $X^\top e$. Now multiply by $2/n$.", 2 * gradient),
            Mistake("no_two", "The factor is $2/n$, not $1/n$.", gradient / 2),
            Mistake("no_intercept", "Your predictions leave out $b$.", mse_gradient(X, y, theta * [0, 1, 1])),
        ],
    )


practice = Practice(
    [
        Exercise(
            predict_all,
            lambda rng, n: (tidy(rng, n, 2), tidy(rng, 3)),
            [
                Mistake(
                    "ones_last",
                    "You took the last entry of `theta` as the intercept. It is the first.",
                    lambda features, theta: features @ theta[:-1] + theta[-1],
                ),
                Mistake(
                    "no_intercept",
                    "The intercept is lost. Every prediction must include `theta[0]`.",
                    lambda features, theta: features @ theta[1:],
                ),
            ],
        ),
        Exercise(
            mse_gradient,
            _problem,
            [
                Mistake(
                    "divided_by_d",
                    "You divided by the number of parameters. n is the number of rows, `len(y)`.",
                    lambda X, y, theta: mse_gradient(X, y, theta) * len(y) / len(theta),
                ),
                Mistake(
                    "mean_of_product",
                    "`@` has already summed over the trips, and `np.mean` then merges the parameters. Divide by n.",
                    lambda X, y, theta: 2 * np.mean(X.T @ (X @ theta - y)),
                ),
                Mistake(
                    "broadcast",
                    "A column met a flat vector, so the errors were broadcast to (n, n). Keep `y` and `theta` flat.",
                    lambda X, y, theta: mse_gradient(X, y[:, None], theta),
                ),
            ],
            without=("loss_and_gradients", "numerical_gradient"),
        ),
        Exercise(
            descend,
            lambda rng, n: (*_problem(rng, n), 0.1, n // 2),
            [
                Mistake(
                    "starts_at_zero",
                    "The run starts at zero. Start from the `theta` that is passed in.",
                    lambda X, y, theta, lr, epochs: descend(X, y, 0 * theta, lr, epochs),
                ),
                Mistake(
                    "uphill",
                    "The steps go uphill. Subtract lr times the gradient, with the error as Xθ − y.",
                    lambda X, y, theta, lr, epochs: descend(X, y, theta, -lr, epochs),
                ),
                Mistake(
                    "one_step",
                    "Only one step is taken. Is `return` inside the loop, or the update outside it?",
                    lambda X, y, theta, lr, epochs: descend(X, y, theta, lr, 1),
                ),
                Mistake(
                    "stale_gradient",
                    "Every step repeats the first. Compute the gradient again inside the loop.",
                    lambda X, y, theta, lr, epochs: descend(X, y, theta, lr * epochs, 1),
                ),
            ],
            planted=_descend_in_place,
        ),
        Exercise(
            mse_of_each,
            lambda rng, n: (*_problem(rng, n)[:2], tidy(rng, 3, 2)),
            [
                Mistake(
                    "not_squared",
                    "The errors are not squared, so positive and negative ones cancel.",
                    lambda X, y, thetas: np.mean(X @ thetas - y[:, None], axis=0),
                ),
            ],
        ),
        Exercise(
            mse_from_table,
            _logbook,
            [
                Mistake(
                    "first_column",
                    "`table[:, 0]` is flat, but it is the first feature. The target is the last column.",
                    lambda X, table, theta: mse_from_table(X, table[:, :1], theta),
                ),
            ],
            planted=lambda X, table, theta: np.mean((X @ theta - table[:, -1:]) ** 2),
        ),
        Exercise(
            stop_costs,
            _town_log,
            [
                Mistake(
                    "distance_weight",
                    "The second number is the weight of the distance. The weights follow the order of the columns.",
                    lambda distance, stops, time: (_weights(time, stops)[0], _weights(time, distance, stops)[0]),
                ),
                Mistake(
                    "simple_on_distance",
                    "The first number is the slope on the distance. The simple regression has only the stops.",
                    lambda distance, stops, time: (_weights(time, distance)[0], _weights(time, distance, stops)[1]),
                ),
            ],
            returns=("simple", "multiple"),
            may_fit=True,
        ),
    ],
    {
        "shape": Question(
            "A log has 500 trips and 7 features. What is the shape of the gradient?",
            [
                Choice(
                    "rows",
                    "(500,)",
                    "That is the shape of the errors, one entry for each trip. $X^\\top$ sums over the trips.",
                ),
                Choice("features", "(7,)", "Nearly: the intercept is a parameter too, and has its own derivative."),
                Choice(
                    "design_matrix",
                    "(500, 8)",
                    "That is the shape of the design matrix. The gradient has no entry for each trip.",
                ),
                Choice(
                    "parameters",
                    "(8,)",
                    r"(8, 500) times (500,) gives (8,). The gradient always has the shape of $\theta$, "
                    "or we could not subtract one from the other.",
                ),
            ],
            right="parameters",
        ),
        "starts": Question(
            "Two runs on our trips use lr = 0.1 and different random starts. After 50 epochs their "
            r"$\theta$ differ. Why?",
            [
                Choice(
                    "two_minima",
                    "They have settled in two different local minima.",
                    "The MSE of a linear model is convex, so it has no second minimum to settle in.",
                ),
                Choice(
                    "unfinished",
                    "At least one has not converged yet.",
                    "Both are on their way to the same minimum. Give them more epochs and they will agree.",
                ),
                Choice(
                    "unstable",
                    "The lr is stable for one start and not for the other.",
                    "The limit on lr depends on how sharply the MSE curves, which is the same at every θ.",
                ),
            ],
            right="unfinished",
        ),
        "broadcast": Question(
            "`y_hat` has shape (100,) and `y` has shape (100, 1). Every prediction is exactly right. "
            "What does `np.mean((y_hat - y) ** 2)` give?",
            [
                Choice(
                    "above_zero",
                    "A number above 0.",
                    "The difference has shape (100, 100). Its diagonal is zero, but the other 9,900 entries compare "
                    "one trip's prediction with another trip's time.",
                ),
                Choice(
                    "zero",
                    "Exactly 0.",
                    "It would if both were flat. Here every prediction is compared with every target.",
                ),
                Choice(
                    "error",
                    "NumPy stops, and reports the shapes.",
                    "That would be more helpful, but NumPy broadcasts both arrays to (100, 100) and carries on.",
                ),
                Choice(
                    "array",
                    "An array of 100 zeros.",
                    "Without an `axis`, `np.mean` gives one number, which hides the bad shape.",
                ),
            ],
            right="above_zero",
        ),
        "weights": Question(
            "Another courier fits the time, in minutes, and prints this. Which statement follows from it?",
            [
                Choice(
                    "largest_matters",
                    "Stops matter more than distance does, because their weight is the larger of the two.",
                    "The weights have different units: minutes per km, and minutes per stop. "
                    "With the distance in tens of km, its weight would be 15.",
                ),
                Choice(
                    "one_stop",
                    "A trip with one stop is predicted to take 6 minutes.",
                    "The weight is what one more stop adds. The intercept and the distance also count.",
                ),
                Choice(
                    "trade",
                    "A detour of 2 km that avoids one stop is predicted to save time.",
                    r"The prediction changes by $1.5 \cdot 2 - 6 \cdot 1 = -3$ minutes.",
                ),
            ],
            right="trade",
            shows="columns     distance (km), stops\nintercept_  10.0\ncoef_       [1.5 6. ]",
        ),
    },
    {"equation": equation_by_hand, "gradient": gradient_by_hand},
)
check, ask, by_hand = practice.check, practice.ask, practice.by_hand
