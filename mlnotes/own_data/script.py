"""A study as a program that needs only NumPy and scikit-learn."""

import csv
import hashlib
import io
from pathlib import Path

from .files import save_new
from .problem import SEED, TEST_SHARE, Problem
from .study import Result, Study

TEMPLATE = """\
import csv

import numpy as np
{imports}
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import {preprocessing}

# The rows and columns that were used, with the target last.
with open({path!r}, encoding="utf-8", newline="") as file:
    names, *rows = csv.reader(file)
X = np.array([row[:-1] for row in rows], dtype=float)
y = np.array([row[-1] for row in rows]{dtype})
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size={share}, random_state={seed}{stratify})

# Each penalty is the course's alpha, as chosen by cross-validation, converted to scikit-learn's.
n = len(y_train)
exact = {{"tol": 1e-8, {settings}}}
steps = {{
{models}
}}
models = {{name: make_pipeline(StandardScaler(), *steps[name]).fit(X_train, y_train) for name in steps}}
for name, model in models.items():
    error = {error}
    print(f"{{name:<24}} test {error_name} {{error:<9.4g}} test {score_name} {{model.score(X_test, y_test):z.3f}}")
best = models["{best}"]"""

KINDS = {
    "regression": {
        "imports": "from sklearn.dummy import DummyRegressor\n"
        "from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, Ridge\n"
        "from sklearn.metrics import root_mean_squared_error",
        "settings": '"max_iter": 1_000_000, "precompute": True',
        "dtype": ", dtype=float",
        "stratify": "",
        "error": "root_mean_squared_error(y_test, model.predict(X_test))",
        "error_name": "RMSE",
        "score_name": "R2",
    },
    "classification": {
        "imports": "from sklearn.dummy import DummyClassifier\n"
        "from sklearn.linear_model import LogisticRegression\n"
        "from sklearn.metrics import log_loss",
        "settings": '"max_iter": 100_000, "random_state": 0',
        "dtype": "",
        "stratify": ", stratify=y",
        "error": "log_loss(y_test, model.predict_proba(X_test), labels=model.classes_)",
        "error_name": "log loss",
        "score_name": "accuracy",
    },
}


def sklearn_code(study: Study) -> str:
    """Code that reproduces the study's test scores. The cleaned table that it reads is saved in my_data."""
    problem, results = study.problem, study.results
    curved = any(result.candidate.degree == 2 for result in results.values())
    return TEMPLATE.format(
        **KINDS[problem.kind],
        preprocessing="PolynomialFeatures, " * curved + "StandardScaler",
        path=_save_clean(problem).as_posix(),
        share=TEST_SHARE,
        seed=SEED,
        models="\n".join(f'    "{name}": [{_steps(result, problem.kind)}],' for name, result in results.items()),
        best=study.best.candidate.name,
    )


def _save_clean(problem: Problem) -> Path:
    """Names travel in this file, never in the code, so no name can change what the code does."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*problem.table.feature_names, problem.table.target_name])
    writer.writerows([*x.tolist(), y] for x, y in zip(problem.X, problem.y.tolist(), strict=True))
    content = text.getvalue().encode()
    # The name follows the content, so code printed earlier still finds its own table.
    digest = hashlib.sha256(content).hexdigest()[:6]
    return save_new(f"{Path(problem.table.file_name).stem[:40]}_clean_{digest}.csv", content)


def _steps(result: Result, kind: str) -> str:
    alpha, r, degree = f"{result.alpha:g}", result.candidate.r, result.candidate.degree
    if degree == 0:
        return "DummyRegressor()" if kind == "regression" else "DummyClassifier()"
    if kind == "classification" and not result.fit.model.w.any():  # saga would stop before it found the intercepts
        return "DummyClassifier()"
    if kind == "classification":
        solver = f'l1_ratio={r}, solver="saga", ' if r else ""
        model = f"LogisticRegression(C=1 / (n * {alpha}), {solver}**exact)"
    elif r == 1:
        model = f"Lasso(alpha={alpha} / 2, **exact)"
    elif r:
        model = f"ElasticNet(alpha={alpha} / 2, l1_ratio={r}, **exact)"
    else:
        model = f"Ridge(alpha=n * {alpha} / 2)" if result.alpha else "LinearRegression(tol=1e-12)"
    return f"\n        PolynomialFeatures(2, include_bias=False), {model}\n    " if degree == 2 else model
