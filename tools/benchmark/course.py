"""What a student waits for: long descents, the import, grid searches and reading a table."""

import subprocess
import sys
import tempfile
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_diabetes
from sklearn.linear_model import ElasticNet, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mlnotes
from mlnotes.estimators import Classifier, Regressor

from .common import make_data, seconds, table
from .fits import FITS, contest


def _pairs(rng: np.random.Generator, folder: Path) -> Iterator[tuple[str, str, Callable, Callable]]:
    X, y = (part[:353] for part in load_diabetes(return_X_y=True))
    Z, lr, epochs = mlnotes.design_matrix(X), 0.005, 200_000

    def plain_loop() -> None:
        theta, rate = np.zeros(Z.shape[1]), lr * 2 / len(y)
        for _ in range(epochs):
            theta -= rate * (Z.T @ (Z @ theta - y))

    descend = partial(mlnotes.gradient_descent, X, y, lr, epochs)
    yield "`gradient_descent`, 200,000 epochs on diabetes", "a plain loop", descend, plain_loop
    yield (
        "`DescentFormula`, the same",
        "a plain loop",
        lambda: mlnotes.DescentFormula(X, y).theta(lr, epochs),
        plain_loop,
    )

    ours, theirs = (
        partial(subprocess.run, [sys.executable, "-c", f"import {m}"], check=True) for m in ("mlnotes", "numpy")
    )
    yield "`import mlnotes`, in a new Python", "`import numpy`", ours, theirs

    alphas, n = np.geomspace(0.001, 1, 10), 500
    for classes, models in [
        (0, [(Regressor(r=0.5), "alpha", alphas), (ElasticNet(), "alpha", alphas / 2)]),
        (2, [(Classifier(), "alpha", alphas), (LogisticRegression(), "C", 1 / (0.8 * n * alphas))]),
    ]:
        data, searches = make_data(n, 20, classes, rng), []
        for model, name, values in models:
            pipeline = make_pipeline(StandardScaler(), model)
            searches.append(partial(GridSearchCV(pipeline, {f"{pipeline.steps[1][0]}__{name}": values}).fit, *data))
        names = [f"`{type(model).__name__}`" for model, _, _ in models]
        yield f"{names[0]} in `GridSearchCV`, 500 × 20", names[1], searches[0], searches[1]

    for (fit, classes), (n, d) in product([(mlnotes.logistic, 2), (mlnotes.softmax, 4)], [(2000, 50), (100, 900)]):
        data, saga = make_data(n, d, classes, rng), LogisticRegression(C=1 / (n * 0.01), l1_ratio=1, solver="saga")
        what = f"`{fit.__name__}` with L1, α = 0.01, {n:,} × {d}"
        yield what, "`saga`", partial(fit, *data, 0.01, 1), partial(saga.fit, *data)

    for rows in (1000, 100_000):
        path = _write_table(folder, rows, rng)
        yield (
            f"`read_table`, {rows:,} × 11",
            "`pandas.read_csv`",
            partial(mlnotes.read_table, path),
            partial(pd.read_csv, path),
        )


def _write_table(folder: Path, rows: int, rng: np.random.Generator) -> Path:
    path = folder / f"{rows}.csv"
    pd.DataFrame(np.column_stack(make_data(rows, 10, 0, rng)).round(4)).add_prefix("x").to_csv(path, index=False)
    return path


def others(rng: np.random.Generator) -> None:
    """Each against its usual alternative."""
    rows = []
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):  # saga may stop short
        for what, rival, *calls in _pairs(rng, Path(folder)):
            ours, theirs = seconds(*calls, budget=2)
            rows.append([what, rival, f"{1000 * ours:.1f}", f"{1000 * theirs:.1f}", f"{theirs / ours:,.2f}"])
    table(["Ours", "Against", "Ours, ms", "Theirs, ms", "Times faster"], rows)


def _peak_bytes(call: Callable[[], object]) -> int:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def scaling(rng: np.random.Generator) -> None:
    """How time and peak memory grow from 10,000 rows to 100,000."""
    sizes, rows = (10_000, 100_000), []
    with tempfile.TemporaryDirectory() as folder:
        for name in [*FITS, "read_table"]:
            classes = {"logistic": 2, "softmax": 4}.get(name, 0)
            small, large = (
                partial(mlnotes.read_table, _write_table(Path(folder), n, rng))
                if name == "read_table"
                else contest(name, *make_data(n, 30, classes, rng)).ours
                for n in sizes
            )
            short, long = seconds(small, large)
            rows.append([f"`{name}`", f"{long / short:.1f}", f"{_peak_bytes(large) / _peak_bytes(small):.1f}"])
    table(["Ten times the rows", "Time grows by", "Memory grows by"], rows)
