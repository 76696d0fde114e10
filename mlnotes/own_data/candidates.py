"""The models that are compared, and how each is fitted and scored."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer

from .. import ClassModel, LinearModel, logistic, mse, polynomial_features, regularization_path, softmax
from ..maths.inputs import Array
from .problem import Problem
from .splits import Split
from .steps import preparation

MAX_UNKNOWNS = 500  # beyond this, products of features and L1 penalties take minutes
MAX_PRODUCTS = 5_000_000
SKEWED = 0.5


@dataclass(eq=False)
class Candidate:
    """A model with the values of α to try, largest first.

    :param degree: 0 for a baseline, which reads no feature.
    :param log: whether it is fitted to the logarithm of the target.
    :param latest: whether it learns from the latest rows alone.
    """

    name: str
    alphas: list[float]
    r: float = 0
    degree: int = 1
    log: bool = False
    latest: bool = False


@dataclass(eq=False)
class Fit:
    """A fitted model, with the preparation that its own training rows gave."""

    candidate: Candidate
    prepare: ColumnTransformer
    model: LinearModel

    def inputs(self, X: pd.DataFrame) -> Array:
        """Raw rows as the model sees them."""
        return expand(self.prepare.transform(X), self.candidate)

    def predict(self, inputs: Array) -> Array:
        """Labels, or amounts in the target's own units."""
        y_hat = self.model.predict(inputs)
        return np.exp(np.minimum(y_hat, 100)) if self.candidate.log else y_hat  # the cap keeps a wild error finite

    def probability_of(self, labels: Array, inputs: Array) -> Array:
        """The probability that a classifier gives to each row's label: 0 if no training row had it."""
        assert isinstance(self.model, ClassModel)
        return (self.model.predict_proba(inputs) * (labels[:, None] == self.model.classes)).sum(axis=1)

    def error(self, inputs: Array, y: Array) -> float:
        """The RMSE of a regression, or the log loss of a classifier, with the same floor as scikit-learn's."""
        if isinstance(self.model, ClassModel):
            return float(-np.log(np.maximum(self.probability_of(y, inputs), np.finfo(float).eps)).mean())
        return mse(y, self.predict(inputs)) ** 0.5


class Training:
    """Some rows of a problem, prepared once for all the models. Medians, scales and categories come from them alone."""

    def __init__(self, problem: Problem, rows: Array, time: Array | None = None) -> None:
        self.prepare = preparation(*numbers_and_words(problem.X))
        self.Z, self.y = self.prepare.fit_transform(problem.X.iloc[rows]), problem.y[rows]
        self.time = np.zeros(len(rows)) if time is None else time[rows]

    def fit(self, candidate: Candidate, alphas: list[float]) -> list[Fit]:
        """One fit for each α."""
        Z, y = expand(self.Z, candidate), np.log(self.y) if candidate.log else self.y
        models: list[LinearModel]
        if y.dtype.kind != "U":
            known = y[self.time == self.time.max()] if candidate.latest else y
            baseline = LinearModel(np.zeros(Z.shape[1]), known.mean())
            models = regularization_path(Z, y, alphas, candidate.r) if candidate.degree else [baseline]
            if candidate.log:  # chapter 18's smearing estimate: without it, exp gives the median and totals fall short
                models = [LinearModel(m.w, m.b + np.log(np.mean(np.exp(y - m.predict(Z))))) for m in models]
        else:
            classes, counts = np.unique(y, return_counts=True)
            if candidate.latest:  # the latest tenth of the rows, and one more of each class so that none is ruled out
                counts = 1 + (y[self.time >= np.quantile(self.time, 0.9), None] == classes).sum(axis=0)
            baseline = ClassModel(np.zeros((Z.shape[1], len(classes))), np.log(counts), classes)
            solve, learns = logistic if len(classes) == 2 else softmax, candidate.degree and len(classes) > 1
            models = [solve(Z, y, alpha, candidate.r) if learns else baseline for alpha in alphas]
            # With no weight left it is the baseline. Saying so keeps rounding from breaking a tie between classes.
            models = [model if model.w.any() else baseline for model in models]
        return [Fit(candidate, self.prepare, model) for model in models]


def numbers_and_words(X: pd.DataFrame) -> tuple[list[str], list[str]]:
    """The names of the two kinds of column."""
    return list(X.select_dtypes("number")), list(X.select_dtypes(exclude="number"))


def expand(Z: Array, candidate: Candidate) -> Array:
    """The prepared features, with their products at degree 2."""
    return polynomial_features(Z, 2) if candidate.degree == 2 else Z


def baselines(split: Split) -> list[Candidate]:
    """What a model must beat. A series that drifts stays near its latest value, which no feature is needed to know."""
    found = [Candidate("baseline", [0], degree=0)]
    if split.time is not None:
        found.append(Candidate("baseline, latest rows", [0], degree=0, latest=True))
    return found


def candidates(problem: Problem, training: Training) -> tuple[list[Candidate], list[str]]:
    """The models worth trying, simplest first, and notes on those that the table is too large for."""
    (n, d), k, y = training.Z.shape, len(problem.classes), training.y
    if problem.kind == "regression":
        grid = 10 ** np.arange(2, -4.5, -0.5)
        models = [  # the L1 penalty's α has the units of y
            Candidate("least squares", [0]),
            Candidate("ridge", _rounded(grid)),
            Candidate("lasso", _rounded(grid[4:-1] * y.std()), r=1),
            Candidate("elastic net", _rounded(grid * min(y.std(), 1)), r=0.5),
            Candidate("ridge, degree 2", _rounded(grid), degree=2),
        ]
        if problem.y.min() > 0 and np.mean(((y - y.mean()) / y.std()) ** 3) > SKEWED:
            models += [
                Candidate("ridge, log target", _rounded(grid), log=True),
                Candidate("lasso, log target", _rounded(grid[4:-1] * np.log(y).std()), r=1, log=True),
                Candidate("ridge, degree 2, log target", _rounded(grid), degree=2, log=True),
            ]
    else:
        name, alphas = "logistic" if k == 2 else "softmax", [10, 1, 0.1, 0.03, 0.01, 0.003, 0.001]
        models = [
            Candidate(f"{name}, L2", [*alphas, 0.0001]),
            Candidate(f"{name}, L1", alphas[2:], r=1),
            Candidate(f"{name}, elastic net", alphas[2:], r=0.5),
            Candidate(f"{name}, L2, degree 2", alphas, degree=2),
        ]
    scores, width = k if k > 2 else 1, d * (d + 3) // 2
    curves_fit = width * scores <= MAX_UNKNOWNS and len(problem.y) * width <= MAX_PRODUCTS
    l1_fits = (d * scores if k else min(n, d)) <= MAX_UNKNOWNS
    tried = [model for model in models if (curves_fit or model.degree == 1) and (l1_fits or not model.r)]
    skipped = "; ".join(model.name for model in models if model not in tried)
    return [*baselines(problem.split), *tried], [f"Too slow at this size: {skipped}."] * bool(skipped)


def _rounded(alphas: Array) -> list[float]:
    return [float(f"{alpha:.1g}") for alpha in alphas]
