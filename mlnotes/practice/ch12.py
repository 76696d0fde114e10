"""Exercises, problems and questions for chapter 12."""

from collections.abc import Callable

import numpy as np

from .. import LinearModel, lasso, mse, ridge
from ..maths.inputs import Array
from . import Choice, Exercise, Mistake, Practice, Problem, Question, tidy

EVERY_ROW = slice(None)
Rows = Array | slice


def _score(X: Array, y: Array, training: Rows, scored: Rows, alpha: float) -> float:
    return mse(y[scored], ridge(X[training], y[training], alpha).predict(X[scored]))


def fold_mse(X: Array, y: Array, fold: Array, j: int, alpha: float) -> float:
    held = fold == j
    return mse(y[held], ridge(X[~held], y[~held], alpha).predict(X[held]))


def best_alpha(alphas: Array, scores: Array) -> float:
    return alphas[scores.mean(axis=1).argmax()]


def _score_table(rng: np.random.Generator, n: int) -> tuple[Array, Array]:
    """Scores on which the right rule and each wrong one all choose differently."""
    alphas = np.round(rng.uniform(0.1, 0.9) * 2.0 ** np.arange(4 + n // 10), 2)
    while True:
        scores = -np.abs(tidy(rng, len(alphas), 3))
        means = scores.mean(axis=1)
        choices = {means.argmax(), means.argmin(), scores.max(axis=1).argmax(), scores.mean(axis=0).argmax()}
        if len(choices) == 4 and np.diff(np.sort(means)).min() > 0.01:
            return alphas, scores


def better_penalty(X: Array, y: Array, fold: Array, alphas: Array) -> str:
    by_ridge, by_lasso = (min(_cv(fit, X, y, fold, alpha) for alpha in alphas) for fit in (ridge, lasso))
    return "ridge" if by_ridge < by_lasso else "lasso"


def _cv(fit: Callable[..., LinearModel], X: Array, y: Array, fold: Array, alpha: float) -> float:
    models = [fit(X[fold != j], y[fold != j], alpha) for j in range(3)]
    return float(np.mean([mse(y[fold == j], model.predict(X[fold == j])) for j, model in enumerate(models)]))


def _by_training_mse(X: Array, y: Array, fold: Array, alphas: Array) -> str:
    by_ridge, by_lasso = (mse(y, fit(X, y, alphas.min()).predict(X)) for fit in (ridge, lasso))
    return "ridge" if by_ridge < by_lasso else "lasso"


def _few_or_many_causes(rng: np.random.Generator, n: int) -> tuple[Array, Array, Array, Array]:
    """Either two features matter or all six do, so that each penalty wins about half of the time."""
    X, w = rng.normal(size=(3 * (n // 3 + 4), 6)), [[2, -2, 0, 0, 0, 0], [0.7] * 6][rng.integers(2)]
    X = ((X - X.mean(axis=0)) / X.std(axis=0)).round(2)
    return X, (X @ w + rng.normal(size=len(X))).round(1), np.arange(len(X)) % 3, np.array([0.03, 0.3])


def _watch(errors: Array, patience: int, *, reset: bool = True, ties: bool = False) -> tuple[int, int]:
    """The best epoch seen, and the epoch at which the watch ended."""
    best = waited = 0
    for epoch in range(1, len(errors)):
        if errors[epoch] < errors[best] or (ties and errors[epoch] == errors[best]):
            best, waited = epoch, 0 if reset else waited
        elif (waited := waited + 1) >= patience:
            return best, epoch
    return best, len(errors) - 1


def epoch_to_keep(errors: Array, patience: int) -> int:
    return _watch(errors, patience)[0]


def _bumpy_errors(rng: np.random.Generator, n: int) -> tuple[Array, int]:
    """New records after ever longer waits, so that each patience ends on a different one."""
    errors, record = [9.0], 9.0
    for wait in [0] * (n // 6) + [1, 1, 2, 3, 4][: 3 + n // 6]:
        errors += [record + rise for rise in rng.uniform(0.1, 0.9, wait)]
        errors.append(record := record - 1)
    return np.round(errors, 1), 2 + n // 12


def _best_column(X: Array, y: Array) -> int:
    return int(np.argmax([abs(np.corrcoef(column, y)[0, 1]) for column in X.T]))


def _one_column(X: Array, y: Array, choosing: Rows, training: Rows, scored: Rows) -> float:
    return _score(X[:, _best_column(X[choosing], y[choosing])], y, training, scored, 0)


def honest_mse(X: Array, y: Array, held: Array) -> float:
    return _one_column(X, y, ~held, ~held, held)


def _noise_table(rng: np.random.Generator, n: int) -> tuple[Array, Array, Array]:
    """A table where the training, held and whole rows each favour another column, and the leak flatters."""
    held = np.arange(n + 4) % 2 == 1
    while True:
        X, y = tidy(rng, n + 4, 4), tidy(rng, n + 4)
        choices = {np.abs(np.corrcoef(y[rows], X[rows].T)[0, 1:]).argmax() for rows in (held, ~held, EVERY_ROW)}
        if len(choices) == 3 and _one_column(X, y, EVERY_ROW, ~held, held) < honest_mse(X, y, held):
            return X, y, held


def leave_one_out(rng: np.random.Generator) -> Problem:
    y = np.sort(rng.choice(np.arange(2, 15, 2), 3, replace=False))
    predictions = (y.sum() - y) // 2
    residuals = y - predictions
    squares = " + ".join(f"{residual**2}" for residual in residuals)
    return Problem(
        "A model has only an intercept, so it predicts the mean of its training targets. The targets are "
        f"{y[0]}, {y[1]} and {y[2]}. "
        "What is its leave-one-out cross-validation MSE?",
        answer=np.mean(residuals**2),
        worked="Each target is predicted by the mean of the other two, which gives "
        f"{predictions[0]}, {predictions[1]} and {predictions[2]}. The residuals are {residuals[0]}, "
        f"{residuals[1]} and {residuals[2]}, "
        f"so the score is $({squares}) / 3 = {np.mean(residuals**2):.4g}$.",
        mistakes=[
            Mistake(
                "training_mse", "That is the training MSE. The mean must leave out the row that it predicts.", y.var()
            ),
            Mistake("sum", "That is the sum of the three folds' scores. Take their mean.", np.sum(residuals**2)),
            Mistake("not_squared", "Square each residual before you take the mean.", np.mean(np.abs(residuals))),
        ],
    )


def one_standard_error(rng: np.random.Generator) -> Problem:
    best, spread, lowest = int(rng.integers(5, 8)), int(rng.choice([4, 8, 12])), int(rng.integers(20, 40))
    chosen, within_spread = best - int(rng.integers(1, 3)), best - 3
    degrees = np.arange(best - 4, best + 2)
    excess = [degrees < within_spread, degrees < chosen, degrees != best]
    scores = lowest + np.select(excess, [3 * spread, 3 * spread // 4, spread // 4])
    rows = "\n".join(f"| {degree} | {score} |" for degree, score in zip(degrees, scores, strict=True))
    return Problem(
        f"These scores come from 4-fold cross-validation.\n\n| Degree | CV MSE |\n|---|---|\n{rows}\n\n"
        f"At degree {best}, the four folds' MSEs have a standard deviation of {spread}. "
        "Which degree does the one-standard-error rule choose?",
        answer=chosen,
        worked=f"The lowest score is {lowest}, at degree {best}. Its standard error is ${spread} / \\sqrt 4 = "
        f"{spread // 2}$. "
        f"The lowest degree with a score of at most {lowest + spread // 2} is {chosen}.",
        mistakes=[
            Mistake(
                "lowest",
                "That degree has the lowest score. The rule looks for a simpler model that is nearly as good.",
                best,
            ),
            Mistake(
                "standard_deviation",
                "The standard error is the standard deviation divided by the square root of the number of folds.",
                within_spread,
            ),
            Mistake("most_flexible", "The simplest model is the one with the lowest degree.", best + 1),
        ],
    )


practice = Practice(
    [
        Exercise(
            fold_mse,
            lambda rng, n: (tidy(rng, n + 2, 2), tidy(rng, n + 2), rng.permutation(n + 2) % 3, n % 3, n / 10),
            [
                Mistake(
                    "fit_sees_fold",
                    "The model was fitted to all the rows, so it has seen fold j. Fit it to the other rows only.",
                    lambda X, y, fold, j, alpha: _score(X, y, EVERY_ROW, fold == j, alpha),
                ),
                Mistake(
                    "swapped_parts",
                    "The two parts are swapped. Fit to the rows outside fold j, and score the rows inside it.",
                    lambda X, y, fold, j, alpha: _score(X, y, fold == j, fold != j, alpha),
                ),
                Mistake(
                    "scores_training_rows",
                    "That is the training MSE. Score the rows of fold j.",
                    lambda X, y, fold, j, alpha: _score(X, y, fold != j, fold != j, alpha),
                ),
                Mistake(
                    "fold_only",
                    "You fitted to fold j and scored it too. Fit to the other rows, `~held`.",
                    lambda X, y, fold, j, alpha: _score(X, y, fold == j, fold == j, alpha),
                ),
                Mistake(
                    "scores_all_rows",
                    "You scored all the rows, training rows included. Score only fold j.",
                    lambda X, y, fold, j, alpha: _score(X, y, fold != j, EVERY_ROW, alpha),
                ),
            ],
            may_fit=True,
        ),
        Exercise(
            best_alpha,
            _score_table,
            [
                Mistake(
                    "worst",
                    "That is the worst α. The scores are minus the MSE, so the highest is best.",
                    lambda alphas, scores: best_alpha(alphas, -scores),
                ),
                Mistake(
                    "best_single_fold",
                    "That α had the best single fold, which may be luck. Average over the folds first.",
                    lambda alphas, scores: alphas[scores.max(axis=1).argmax()],
                ),
                Mistake(
                    "position",
                    "That is the winner's position. Return the α at that position.",
                    lambda alphas, scores: scores.mean(axis=1).argmax(),
                ),
                Mistake(
                    "score",
                    "That is the winner's score. Return the α that earned it.",
                    lambda alphas, scores: scores.mean(axis=1).max(),
                ),
            ],
        ),
        Exercise(
            better_penalty,
            _few_or_many_causes,
            [
                Mistake(
                    "training_mse",
                    "That is the penalty with the lower training MSE. Score each model on rows that it has not seen.",
                    _by_training_mse,
                ),
                Mistake(
                    "one_alpha",
                    "You compared the two at a single α. Each needs its own best α first.",
                    lambda X, y, fold, alphas: better_penalty(X, y, fold, alphas[-1:]),
                ),
            ],
            # Random inputs often give one winner by any rule. On these, the wrong rules give the other.
            edge_cases=[
                (*_few_or_many_causes(np.random.default_rng(seed), 4)[:3], np.array([0.03, 0.3, 1])) for seed in (5, 6)
            ],
            may_fit=True,
        ),
        Exercise(
            epoch_to_keep,
            _bumpy_errors,
            [
                Mistake(
                    "never_stops",
                    "That is the lowest error of the whole list, but training would have stopped before it.",
                    lambda errors, patience: errors.argmin(),
                ),
                Mistake(
                    "stopping_epoch",
                    "That is the epoch at which you stop. Return the best epoch seen by then.",
                    lambda errors, patience: _watch(errors, patience)[1],
                ),
                Mistake(
                    "first_rise",
                    "You stop at the first rise. Wait until `patience` epochs in a row have set no record.",
                    lambda errors, patience: epoch_to_keep(errors, 1),
                ),
                Mistake(
                    "no_reset",
                    "The wait must start again from zero at each new record.",
                    lambda errors, patience: _watch(errors, patience, reset=False)[0],
                ),
                Mistake(
                    "tie_as_record",
                    "An error that only equals the record sets no new one. Compare with `<`.",
                    lambda errors, patience: _watch(errors, patience, ties=True)[0],
                ),
                Mistake(
                    "error_for_epoch",
                    "That is the best error. Return its epoch, which is its position in `errors`.",
                    lambda errors, patience: errors[epoch_to_keep(errors, patience)],
                ),
            ],
            edge_cases=[(np.array([5.0, 4, 3, 2]), 2), (np.array([5.0, 3, 3, 3, 1]), 2)],
        ),
        Exercise(
            honest_mse,
            _noise_table,
            [
                Mistake(
                    "held_rows_choose",
                    "Now the held rows alone choose the column, which is a worse leak. Choose with `~held`.",
                    lambda X, y, held: _one_column(X, y, held, ~held, held),
                ),
                Mistake(
                    "scores_training_rows",
                    "The column is now chosen fairly, but you score the training rows. Score the held rows.",
                    lambda X, y, held: _one_column(X, y, ~held, ~held, ~held),
                ),
            ],
            planted=lambda X, y, held: _one_column(X, y, EVERY_ROW, ~held, held),
            may_fit=True,
        ),
    ],
    {
        "fits": Question(
            "You search 3 degrees and 4 values of α with 5-fold cross-validation. How many models does "
            "`GridSearchCV` fit?",
            [
                Choice("candidates", "12", "That is the number of candidates. Each is fitted once for every fold."),
                Choice(
                    "summed_grid",
                    "35",
                    "The grid holds every combination, so there are 3 × 4 candidates, and not 3 + 4.",
                ),
                Choice(
                    "no_refit",
                    "60",
                    "That is the search itself, 12 × 5. But each of those models missed a fifth of the rows.",
                ),
                Choice(
                    "with_refit",
                    "61",
                    "12 candidates × 5 folds, and then the winner once more on all the rows that it was given.",
                ),
            ],
            right="with_refit",
        ),
        "edge": Question(
            "A grid search for ridge prints these scores. What should you do next?",
            [
                Choice(
                    "larger",
                    "Try α = 100 and 1,000.",
                    "The scores are minus the MSE, so the MSE rises with α here. Larger values would be worse still.",
                ),
                Choice(
                    "smaller",
                    "Try α = 0.01 and 0.001.",
                    "The best score, −4.1, is at the edge of the grid and is still improving. The best α may be "
                    "smaller.",
                ),
                Choice(
                    "accept",
                    "Keep α = 0.1, and go on to the test set.",
                    "It is the best of these three, but nothing shows that the MSE has stopped falling there.",
                ),
            ],
            right="smaller",
            shows="alpha   mean_test_score\n  0.1              -4.1\n    1              -6.8\n   10             -11.5",
        ),
        "again": Question(
            "The test score disappoints you. You change the grid, search again, and the test score improves. "
            "After ten such rounds, what is your best test score worth?",
            [
                Choice(
                    "never_fitted",
                    "It is fair, since no model was ever fitted to the test rows.",
                    "No weights were, but your choices were. The 300 guessers were not fitted to anything either.",
                ),
                Choice(
                    "too_good",
                    "It is probably too good.",
                    "You kept the best of ten, so the test set has become a validation set. "
                    "Only new rows can give a fair score now.",
                ),
                Choice(
                    "cross_validated",
                    "It is fair, provided that each search used cross-validation.",
                    "That keeps the test rows out of each search, but you used them to choose between the searches.",
                ),
            ],
            right="too_good",
        ),
        "leaks": Question(
            "Which of these is safe to do to the whole table, before any rows are held out?",
            [
                Choice(
                    "logarithm",
                    "Replace each income by its logarithm.",
                    "Each row's new value depends on that row alone, so nothing passes from one row to another.",
                ),
                Choice(
                    "selection",
                    "Drop the columns that correlate least with y.",
                    "The held-out targets help to choose the columns. That is the leak that we have just seen.",
                ),
                Choice(
                    "target_encoding",
                    "Replace each town by the mean y of its rows.",
                    "Each held-out row's own target goes into its feature. For a town with one row, it is the answer.",
                ),
                Choice(
                    "standardising",
                    "Standardise each column.",
                    "The mean and spread then include the held-out rows. This leak is usually small, as it does not "
                    "use y, but a pipeline avoids it at no cost.",
                ),
            ],
            right="logarithm",
        ),
    },
    {"leave_one_out": leave_one_out, "one_standard_error": one_standard_error},
)
check, ask, by_hand = practice.check, practice.ask, practice.by_hand
