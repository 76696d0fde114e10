"""Choose each model's α by cross-validation, score it on the held-out rows, and say whether it beats a baseline."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike

import numpy as np
import pandas as pd

from .. import r2_score
from ..maths.inputs import Array
from .candidates import Candidate, Fit, Training, baselines, candidates, expand
from .problem import Problem, in_file_order
from .splits import Split

# A lead is clear if it passes either pair: so many standard errors, and such a share of the error.
# docs/own-data.md has the rates of right and wrong verdicts that these give.
CLEAR, SLIGHT_BUT_SURE = (1.5, 0.02), (4, 0.003)
DESPITE_THE_TEST = (2, 0.02)  # on a small test set, even a good model can lose


@dataclass(eq=False)
class Result:
    """One model at its best α. An error is an RMSE or a log loss; `test_score` is R² or accuracy."""

    candidate: Candidate
    alpha: float
    fold_errors: Array
    fit: Fit
    predictions: Array
    test_error: float
    test_score: float

    @property
    def cv_error(self) -> float:
        """The mean error over the folds."""
        return float(self.fold_errors.mean())

    @property
    def standard_error(self) -> float:
        """How far that mean might be off, going by the spread of the folds."""
        return _standard_error(self.fold_errors)

    def clearly_beats(self, other: "Result") -> bool:
        """Is its error clearly the lower, when the two are compared fold by fold?"""
        return _clearly_lower(self.fold_errors, other.fold_errors, CLEAR)

    def holds_up_against(self, other: "Result") -> bool:
        """Is its lead clear when the test rows count as one more fold?"""
        ours, theirs = (np.append(result.fold_errors, result.test_error) for result in (self, other))
        return _clearly_lower(ours, theirs, CLEAR if self.test_error < other.test_error else DESPITE_THE_TEST)


@dataclass(eq=False, repr=False)
class Study:
    """Each model's `Result` by name, with the baseline first.

    :param failed_splits: other splits than the problem's own, on which the best model did not beat a baseline.
    """

    problem: Problem
    results: dict[str, Result]
    notes: list[str]
    failed_splits: list[Split]

    @property
    def best(self) -> Result:
        """The model with the lowest cross-validation error. The test rows have no say."""
        return _lowest([result for result in self.results.values() if not result.candidate.latest])

    @property
    def best_straight(self) -> Result:
        """The best of the models that have one weight for each feature."""
        return _lowest([result for result in self.results.values() if result.candidate.degree == 1])

    @property
    def beats_baseline(self) -> bool:
        """The verdict: is the best model worth using?"""
        return self.beats_baselines(self.best) and not self.failed_splits

    def beats_baselines(self, result: Result) -> bool:
        """Does this result hold up against each baseline, on the problem's own split?"""
        return all(result.holds_up_against(other) for other in self.results.values() if not other.candidate.degree)

    @cached_property
    def final(self) -> Fit:
        """The best model, fitted again to all the rows now that it has been tested."""
        return Training(self.problem, np.arange(len(self.problem.y))).fit(self.best.candidate, [self.best.alpha])[0]

    def predict(self, rows: str | PathLike[str] | pd.DataFrame, **options: str) -> Array:
        """A prediction for every row of a raw file or DataFrame, in the target's own units.

        The rows need the same feature columns as the table. They may have gaps and categories that it lacks.
        The options are `read_table`'s `sheet`, `separator` and `encoding`.
        """
        return self.answer(self.problem.table.read_like(rows, **options)[1])

    def answer(self, features: pd.DataFrame) -> Array:
        """A prediction for every row that the table has read by its own rules."""
        y_hat = self.final.predict(self.final.inputs(features)) if len(features) else self.problem.y[:0]
        labelled = not pd.api.types.is_numeric_dtype(self.problem.table.frame[self.problem.table.target_name])
        return y_hat if labelled else y_hat.astype(float)


def _standard_error(values: Array) -> float:
    return float(values.std(ddof=1) / np.sqrt(len(values)))


def _clearly_lower(ours: Array, theirs: Array, bar: tuple[float, float]) -> bool:
    """Paired differences, each as a share of the larger error, so that one hard fold cannot drown out the rest."""
    gains = (theirs - ours) / np.maximum(np.maximum(ours, theirs), np.finfo(float).tiny)
    return any(gains.mean() > max(count * _standard_error(gains), share) for count, share in (bar, SLIGHT_BUT_SURE))


def _lowest(results: list[Result]) -> Result:
    return results[_first_lowest([result.cv_error for result in results])]


def _first_lowest(errors: list[float]) -> int:
    """Rounding must not break a tie: it goes to the earlier, simpler model."""
    return next(i for i, value in enumerate(errors) if value <= min(errors) + 1e-9 * errors[0])


def conduct(problem: Problem, begin: Callable[[str], None] = lambda doing: None) -> Study:
    """Compare the models. `begin` is told of each fold as it starts, and then of the test."""
    training = Training(problem, problem.split.train, problem.split.time)
    models, notes = candidates(problem, training)
    found = Study(problem, _evaluate(models, problem, problem.split, training, begin), problem.notes + notes, [])
    if found.beats_baseline:
        splits = problem.other_splits + _order_if_it_matters(found)
        found.failed_splits = [split for split in splits if not _passes(found, split)]
    return found


def _evaluate(
    models: list[Candidate], problem: Problem, split: Split, training: Training, begin: Callable[[str], None]
) -> dict[str, Result]:
    errors: dict[Candidate, list[list[float]]] = {candidate: [] for candidate in models}
    for j, (fitting, judging) in enumerate(split.folds):
        begin(f"fold {j + 1} of {len(split.folds)}")
        fold = Training(problem, fitting, split.time)
        Z, y = fold.prepare.transform(problem.X.iloc[judging]), problem.y[judging]
        for candidate in models:
            inputs = expand(Z, candidate)
            errors[candidate].append([fit.error(inputs, y) for fit in fold.fit(candidate, candidate.alphas)])

    begin("all the training rows")
    results, Z, y = {}, training.prepare.transform(problem.X.iloc[split.test]), problem.y[split.test]
    for candidate in models:
        by_alpha = np.transpose(errors[candidate])
        best = _first_lowest(by_alpha.mean(axis=1).tolist())
        alpha, inputs = candidate.alphas[best], expand(Z, candidate)
        (fit,) = training.fit(candidate, [alpha])
        y_hat = fit.predict(inputs)
        score = r2_score(y, y_hat) if problem.kind == "regression" else float(np.mean(y_hat == y))
        results[candidate.name] = Result(candidate, alpha, by_alpha[best], fit, y_hat, fit.error(inputs, y), score)
    return results


def _passes(found: Study, split: Split) -> bool:
    """Does the best model, at its α, beat the baselines on another split?"""
    problem, chosen = found.problem, replace(found.best.candidate, alphas=[found.best.alpha])
    training = Training(problem, split.train, split.time)
    *others, result = _evaluate([*baselines(split), chosen], problem, split, training, lambda _: None).values()
    return all(map(result.holds_up_against, others))


def _order_if_it_matters(found: Study) -> list[Split]:
    """The split by file order, if neighbouring rows share their residuals, as in a series with no date column."""
    problem, fit = found.problem, found.best.fit
    values = pd.Series(problem.y if problem.kind == "regression" else pd.factorize(problem.y)[0])
    if not (problem.guessed and problem.split.time is None and not problem.other_splits):
        return []
    if _is_sorted(values):  # the file is only sorted by its target
        return []
    inputs = fit.inputs(problem.X)
    if problem.kind == "regression":
        residuals = problem.y - fit.predict(inputs)
    else:
        first = np.full(len(inputs), problem.y[0])
        residuals = (problem.y == first) - fit.probability_of(first, inputs)
    alike = _neighbours_correlation(residuals) > max(0.4, 3 / np.sqrt(len(residuals)))
    # A classifier can fit long runs of one class so well that its residuals show nothing.
    alike = alike or (problem.kind != "regression" and _drifts(problem.X))
    split = in_file_order(len(residuals))
    return [split] if alike and split else []


def _neighbours_correlation(values: Array) -> float:
    values = values - values.mean()
    return float(values[1:] @ values[:-1] / max(values @ values, np.finfo(float).tiny))


def _drifts(X: pd.DataFrame) -> bool:
    """Do most columns of numbers wander from row to row, though the file is sorted by none of them?"""
    columns = [column.dropna() for _, column in X.select_dtypes("number").items() if column.nunique() > 2]
    if not columns or any(map(_is_sorted, columns)):
        return False
    return bool(np.median([_neighbours_correlation(column.to_numpy()) for column in columns]) > 0.9)


def _is_sorted(values: pd.Series) -> bool:
    return values.is_monotonic_increasing or values.is_monotonic_decreasing
