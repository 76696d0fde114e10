"""Exercises, problems and questions for chapter 11."""

import numpy as np

from .. import class_probabilities, softmax
from ..maths.inputs import Array
from . import Choice, Exercise, Mistake, Practice, Problem, Question, tidy

Pair = tuple[Array, Array]


def predict_class(X: Array, W: Array, b: Array) -> Array:
    return (X @ W + b).argmax(axis=1)


def loss_from_labels(P: Array, y: Array) -> float:
    return -np.log(P[np.arange(len(y)), y]).mean()


def softmax_step(X: Array, Y: Array, W: Array, b: Array, lr: float, alpha: float) -> Pair:
    return _step(X, class_probabilities(X @ W + b) - Y, W, b, lr, alpha)


def most_confused(X: Array, y: Array, X_val: Array, y_val: Array, alpha: float) -> set[int]:
    counts = _confusion(X, y, X_val, y_val, alpha)
    return _largest_cell(counts + counts.T)


def _confusion(X: Array, y: Array, X_val: Array, y_val: Array, alpha: float) -> Array:
    return _errors(y_val, softmax(X, y, alpha).predict(X_val))


def _errors(y: Array, predicted: Array) -> Array:
    """The confusion matrix, with zeros on its diagonal."""
    return np.eye(4)[y].T @ np.eye(4)[predicted] * (1 - np.eye(4))


def _largest_cell(counts: Array) -> set[int]:
    return set(divmod(int(counts.argmax()), 4))


def _overlapping_classes(rng: np.random.Generator, n: int) -> tuple[Array, Array, Array, Array, float]:
    """Two sets in which one pair is confused most, and another has the largest single count."""
    y, y_val = np.arange(20 + n) % 4, np.arange(40 + n) % 4
    while True:
        centres = tidy(rng, 4, 2, scale=1)
        X = centres[y] + tidy(rng, len(y), 2)
        model = softmax(X, y, 0.1)
        for _ in range(10):  # new rows cost much less than a new fit
            X_val = centres[y_val] + tidy(rng, len(y_val), 2)
            counts = _errors(y_val, model.predict(X_val))
            both_ways = counts + counts.T
            no_ties = np.sum(both_ways == both_ways.max()) == 2 and np.sum(counts == counts.max()) == 1
            if no_ties and _largest_cell(counts) != _largest_cell(both_ways):
                return X, y, X_val, y_val, 0.1


def safe_softmax(Z: Array) -> Array:
    E = np.exp(Z - Z.max(axis=1, keepdims=True))
    return E / E.sum(axis=1, keepdims=True)


def _step(X: Array, error: Array, W: Array, b: Array, lr: float, alpha: float) -> Pair:
    return W - lr * (X.T @ error / len(X) + alpha * W), b - lr * error.mean(axis=0)


def _step_decaying_b(X: Array, Y: Array, W: Array, b: Array, lr: float, alpha: float) -> Pair:
    new_W, new_b = softmax_step(X, Y, W, b, lr, alpha)
    return new_W, new_b - lr * alpha * b


def _shares(values: Array, axis: int | None = 1) -> Array:
    return values / values.sum(axis=axis, keepdims=True)


def _model(rng: np.random.Generator, n: int) -> tuple[Array, Array, Array]:
    """The intercepts differ in the third decimal, so that no two scores tie."""
    return tidy(rng, n, 2), tidy(rng, 2, 3), tidy(rng, 3) + [0, 0.001, 0.002]


def _step_inputs(rng: np.random.Generator, n: int) -> tuple[Array, Array, Array, Array, float, float]:
    Y = np.eye(3)[rng.permutation(np.arange(n) % 3)]
    return tidy(rng, n, 2), Y, tidy(rng, 2, 3), tidy(rng, 3), 0.5, abs(tidy(rng, scale=0.9))


def softmax_by_hand(rng: np.random.Generator) -> Problem:
    z, true = rng.permutation([-1, 0, 1, 2, 3])[:3], int(rng.integers(3))
    powers = np.exp(z)
    P = powers / powers.sum()
    p, terms = P[true], " + ".join(f"{power:.3f}" for power in powers)
    return Problem(
        f"A model gives classes 0, 1 and 2 the scores {z[0]}, {z[1]} and {z[2]}. The true class is {true}. "
        "What probability does the model give to the true class, and what is this observation's cross-entropy loss?",
        answer={"probability": p, "loss": -np.log(p)},
        worked=f"The exponentials of the scores add up to ${terms} = {powers.sum():.3f}$. "
        f"So $p = {powers[true]:.3f} / {powers.sum():.3f} = {p:.4f}$, and the loss is $-\\log p = {-np.log(p):.3f}$.",
        mistakes=[
            Mistake("base_ten", "The log in a loss is the natural log, not the log to base 10.", (p, -np.log10(p))),
            Mistake("no_minus", "The log of a probability is negative. The loss is minus that log.", (p, np.log(p))),
            Mistake(
                "sigmoid",
                "That is the sigmoid of one score. The softmax divides by a total over all the classes.",
                (1 / (1 + np.exp(-z[true])), np.log1p(np.exp(-z[true]))),
            ),
        ],
    )


def step_by_hand(rng: np.random.Generator) -> Problem:
    P, true, x = (
        rng.permutation([[0.1, 0.2, 0.7], [0.1, 0.3, 0.6], [0.2, 0.3, 0.5]][rng.integers(3)]),
        1,
        rng.integers(2, 6),
    )
    w, error = rng.integers(-3, 4, 3), P - np.eye(3)[true]

    def listed(values: Array) -> str:
        return "(" + ", ".join(f"{value:zg}" for value in np.round(values, 6)) + ")"

    return Problem(
        f"A model with one feature has the weights ${listed(w)}$ for classes 0, 1 and 2. An observation of "
        f"class {true} has "
        f"$x = {x}$, and the model gives it the probabilities ${listed(P)}$. Take one step of gradient descent on this "
        "observation alone, with lr = 0.5 and no penalty. What are the three new weights?",
        answer=dict(zip(("w0", "w1", "w2"), w - 0.5 * x * error, strict=True)),
        worked=f"The one-hot label is $(0, 1, 0)$, so the error is $p - Y = {listed(error)}$. The gradient is "
        "$x$ times that, "
        f"${listed(x * error)}$. Subtracting half of it from the weights gives ${listed(w - 0.5 * x * error)}$.",
        mistakes=[
            Mistake(
                "uphill", "That step goes uphill. The error is p − Y, and it is subtracted.", tuple(w + 0.5 * x * error)
            ),
            Mistake("no_feature", "A weight's gradient is the error times its feature.", tuple(w - 0.5 * error)),
            Mistake(
                "true_class_only",
                "Every score is in the softmax's denominator, so the other classes' weights move too.",
                tuple(w - 0.5 * x * error * np.eye(3)[true]),
            ),
        ],
    )


practice = Practice(
    [
        Exercise(
            predict_class,
            _model,
            [
                Mistake(
                    "highest_score",
                    "That is the highest score. `argmax` gives its position, which is the class.",
                    lambda X, W, b: (X @ W + b).max(axis=1),
                ),
            ],
        ),
        Exercise(
            loss_from_labels,
            lambda rng, n: ((1 + rng.multinomial(7, [1 / 3] * 3, n)) / 10, rng.integers(3, size=n)),
            [
                Mistake(
                    "whole_columns",
                    "`P[:, y]` takes n whole columns. Pair each row with its own label: `P[np.arange(len(y)), y]`.",
                    lambda P, y: -np.log(P[:, y]).mean(),
                ),
                Mistake(
                    "predicted_class",
                    "That scores the predicted class. The loss looks at the true class, whichever is likeliest.",
                    lambda P, y: -np.log(P.max(axis=1)).mean(),
                ),
                Mistake(
                    "mean_of_entries",
                    "You averaged over all n × k entries. Divide by the number of rows only.",
                    lambda P, y: loss_from_labels(P, y) / P.shape[1],
                ),
                Mistake(
                    "softmax_twice",
                    "The lesson's `cross_entropy` takes scores, and `P` already holds probabilities.",
                    lambda P, y: loss_from_labels(class_probabilities(P), y),
                ),
                Mistake(
                    "log_of_mean",
                    "Take each row's log first, and then the mean.",
                    lambda P, y: -np.log(P[np.arange(len(y)), y].mean()),
                ),
            ],
            without=("log_loss",),
        ),
        Exercise(
            softmax_step,
            _step_inputs,
            [
                Mistake(
                    "no_penalty",
                    "The penalty is missing: add αW to the gradient for W.",
                    lambda X, Y, W, b, lr, alpha: softmax_step(X, Y, W, b, lr, 0),
                ),
                Mistake(
                    "b_unmoved",
                    "`b` has not moved. Each row of P − Y sums to 0, so average down the columns only: `axis=0`.",
                    lambda X, Y, W, b, lr, alpha: (softmax_step(X, Y, W, b, lr, alpha)[0], b),
                ),
                Mistake(
                    "factor_two",
                    "The cross-entropy has no square, so its gradients have no factor 2.",
                    lambda X, Y, W, b, lr, alpha: softmax_step(X, Y, W, b, 2 * lr, alpha / 2),
                ),
                Mistake(
                    "penalised_intercept",
                    "The intercepts are never penalised, so the step for `b` has no α in it.",
                    _step_decaying_b,
                ),
                Mistake(
                    "score_for_probability",
                    "The error uses the scores. Turn them into probabilities first.",
                    lambda X, Y, W, b, lr, alpha: _step(X, X @ W + b - Y, W, b, lr, alpha),
                ),
            ],
            returns=("W", "b"),
        ),
        Exercise(
            most_confused,
            _overlapping_classes,
            [
                Mistake(
                    "one_direction",
                    "That pair has the largest single count. Add the mistakes in the other direction too.",
                    lambda *data: _largest_cell(_confusion(*data)),
                ),
                Mistake(
                    "training_set",
                    "You counted mistakes on the training set, which the model has seen. Use the validation set.",
                    lambda X, y, X_val, y_val, alpha: most_confused(X, y, X, y, alpha),
                ),
            ],
            may_fit=True,
        ),
        Exercise(
            safe_softmax,
            lambda rng, n: (tidy(rng, n, 3),),
            [
                Mistake(
                    "no_shift",
                    "With no shift, exp overflows on large scores. Subtract each row's own largest score.",
                    lambda Z: _shares(np.exp(Z)),
                ),
                Mistake(
                    "column_shift",
                    "Each column has its own shift now, which changes the differences within a row. Use `axis=1`.",
                    lambda Z: _shares(np.exp(Z - Z.max(axis=0))),
                ),
                Mistake(
                    "mean_shift",
                    "A score far above its row's mean still overflows. Subtract the row's largest score.",
                    lambda Z: _shares(np.exp(Z - Z.mean(axis=1, keepdims=True))),
                ),
            ],
            planted=lambda Z: _shares(np.exp(Z - Z.max())),
            edge_cases=[(np.array([[1000.0, 999.0, 998.0], [2.0, 1.0, 0.0]]),), (np.array([[3000.0, 2999.0, 0.0]]),)],
            without=("class_probabilities", "softmax"),
        ),
    ],
    {
        "shift": Question(
            "Which scores give the same probabilities as $(1, 2, 3)$?",
            [
                Choice(
                    "doubled",
                    "$(2, 4, 6)$",
                    "Doubling the scores doubles their differences. The same class wins, but more surely.",
                ),
                Choice(
                    "negated", "$(-1, -2, -3)$", "This reverses the order, so the first class becomes the likeliest."
                ),
                Choice(
                    "shifted",
                    "$(-1, 0, 1)$",
                    "Each score is lower by 2. The differences are the same, and only they matter.",
                ),
            ],
            right="shifted",
        ),
        "residual": Question(
            "A flower of class 1 gets $p = (0.1, 0.6, 0.3)$. What does a step on this flower do to its scores?",
            [
                Choice(
                    "all_move",
                    "It raises the middle score and lowers both the others.",
                    "$p - Y = (0.1, -0.4, 0.3)$, and descent subtracts it. The likelier wrong class falls more.",
                ),
                Choice(
                    "nothing",
                    "Nothing, because the flower is already classified correctly.",
                    r"Its loss is still $-\log 0.6 = 0.51$. Its gradient vanishes only as the true class nears "
                    r"$p = 1$.",
                ),
                Choice(
                    "true_class_only",
                    "It raises the middle score and leaves the others alone.",
                    "The loss reads only the true class's probability, but every score is in its denominator.",
                ),
            ],
            right="all_move",
        ),
        "blank": Question(
            "The top left pixel is blank in every training image. What are its ten weights after a fit with α > 0?",
            [
                Choice(
                    "negative",
                    "Negative, because ink there fits no digit.",
                    "The model never saw ink there. The pixel's value is 0, so its weights add nothing to any score.",
                ),
                Choice(
                    "zero",
                    "All zero.",
                    "They cannot change the loss, so only the penalty acts on them, and it is lowest at 0.",
                ),
                Choice(
                    "unchanged",
                    "Whatever they were at the start.",
                    "That would be so with α = 0. With a penalty, weight decay shrinks them at every step.",
                ),
            ],
            right="zero",
        ),
        "matrix": Question(
            "In this confusion matrix, rows are the true class and columns are the predicted class. What is "
            "wrong with the model?",
            [
                Choice(
                    "misses_b",
                    "It misses many of the true Bs.",
                    "Read along row B: it finds 48 of the 50, so its recall for B is 96%.",
                ),
                Choice(
                    "symmetric",
                    "It mistakes B for C as often as it mistakes C for B.",
                    "Row B has 1 in column C, and row C has 22 in column B. The mistakes go almost all one way.",
                ),
                Choice(
                    "false_b",
                    "When it says B, it is often wrong.",
                    "Read down column B: only 48 of those 72 predictions are right, a precision of 67%. Most of "
                    "the rest are Cs.",
                ),
            ],
            right="false_b",
            shows="      A    B    C\nA    47    2    1\nB     1   48    1\nC     0   22   28",
        ),
    },
    {"softmax": softmax_by_hand, "step": step_by_hand},
)
check, ask, by_hand = practice.check, practice.ask, practice.by_hand
