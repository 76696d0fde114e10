"""`compare`, against the same search by `GridSearchCV`."""

import tempfile
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import ElasticNet, LinearRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import PolynomialFeatures

from mlnotes import Table, read_table
from mlnotes.own_data import Study, compare
from mlnotes.own_data.candidates import Candidate, numbers_and_words
from mlnotes.own_data.steps import preparation

from .common import make_data, seconds, table
from .fits import near


def mixed_table(n: int, d: int, rng: np.random.Generator) -> Table:
    """Half the columns hold numbers and half hold words, and 3% of the cells are gaps."""
    X, y = make_data(n, d, 0, rng)
    frame = pd.DataFrame(X.round(3)).add_prefix("x")
    for j, name in enumerate(frame.columns[d // 2 :]):
        frame[name] = pd.qcut(frame[name], 2 + j % 7, labels=list("abcdefgh"[: 2 + j % 7]))
    with tempfile.TemporaryDirectory() as folder:
        frame.mask(rng.random((n, d)) < 0.03).assign(y=y).to_csv(Path(folder, "mixed.csv"), index=False)
        return read_table(Path(folder, "mixed.csv"))


def settings(candidate: Candidate, n: float) -> dict[str, Any]:
    """A candidate as a grid for scikit-learn, where each fit has about n rows."""
    alphas, powers = np.array(candidate.alphas), PolynomialFeatures(include_bias=False)
    grid: dict[str, Any] = {"powers": [powers if candidate.degree == 2 else "passthrough"]}
    if not alphas.any():
        return grid | {"model": [LinearRegression() if candidate.degree else DummyRegressor()]}
    if candidate.r:
        return grid | {"model": [ElasticNet(l1_ratio=candidate.r)], "model__alpha": alphas / 2}
    return grid | {"model": [Ridge()], "model__alpha": n * alphas / 2}


def same_search(ours: Study) -> GridSearchCV:
    """The study's models, values of α and folds. It is spared the study's fits to all the training rows."""
    X, folds = ours.problem.X, ours.problem.split.folds
    pipeline = Pipeline([("prepare", preparation(*numbers_and_words(X))), ("powers", None), ("model", None)])
    grids = [settings(result.candidate, len(folds[0][0])) for result in ours.results.values()]
    search = GridSearchCV(pipeline, grids, cv=folds, refit=False, scoring="neg_root_mean_squared_error")
    with warnings.catch_warnings(action="ignore"):  # at its defaults, scikit-learn may stop short
        return search.fit(X, ours.problem.y)


def study(rng: np.random.Generator) -> None:
    """`compare` on a table of numbers, words and gaps, once it is known that both searches reach the same error."""
    rows = []
    for n, d in near([(200, 6), (1500, 80)], rng):
        found = compare(data := mixed_table(n, d, rng))
        np.testing.assert_allclose(-same_search(found).best_score_, found.best.cv_error, rtol=0.01)
        ours, theirs = seconds(partial(compare, data), partial(same_search, found))
        rows.append([f"{n:,} × {d}", f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}"])
    table(["Table", "`compare`, s", "`GridSearchCV`, s", "Times faster"], rows)
