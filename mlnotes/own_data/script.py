"""A study as a program that needs only pandas and scikit-learn. A student's words enter it only through `repr`."""

import hashlib
import json
import re
from inspect import getsource
from pathlib import Path

import numpy as np

from .. import ClassModel
from ..tables.cells import MISSING, parse
from ..tables.columns import Column
from ..tables.dates import SERIAL
from ..tables.files import SEPARATORS
from .candidates import numbers_and_words
from .files import RESULTS, save_new
from .problem import Problem
from .splits import SEED, TEST_SHARE
from .steps import as_csv, preparation
from .study import Result, Study

IMPORTS = {
    "compose": "ColumnTransformer TransformedTargetRegressor",
    "dummy": "DummyClassifier DummyRegressor",
    "frozen": "FrozenEstimator",
    "impute": "MissingIndicator SimpleImputer",
    "linear_model": "ElasticNet Lasso LinearRegression LogisticRegression Ridge",
    "metrics": "log_loss root_mean_squared_error",
    "model_selection": "train_test_split",
    "pipeline": "make_pipeline",
    "preprocessing": "OneHotEncoder PolynomialFeatures StandardScaler",
}
HEAD = """\
import csv
import json
import re
import unicodedata
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
{imports}

"""
TEMPLATE = '''\
TARGET = {target!r}
NUMBERS = {numbers}
WORDS = {words}

# 1. The rows that were used, with their words and gaps.
saved = json.loads(Path({path!r}).read_bytes())
rows = pd.DataFrame(saved["rows"]).astype(dict.fromkeys(WORDS, object))
X, y = rows[NUMBERS + WORDS], rows[TARGET]
{split}


# 2. The models. All that is learnt from data is learnt inside a pipeline, from the rows that it is fitted to.
{preparation}
{log_target}
def pipelines(n):
    """Each penalty is the course's alpha, as cross-validation chose it, converted to scikit-learn's for n rows."""
    exact = {{"tol": 1e-8, {settings}}}
    steps = {{
{models}
    }}
    return {{name: make_pipeline(preparation(NUMBERS, WORDS), *steps[name]) for name in steps}}


models = pipelines(len(y_train))
for name, model in models.items():
    model.fit(X_train, y_train)
    {error}
    print(f"{{name:<28}} test {error_name} {{error:<9.4g}} test {score_name} {{model.score(X_test, y_test):z.3f}}")

best = pipelines(len(y))["{best}"].fit(X, y)  # it has been tested, so now it may learn from every row

# 3. Predictions for a raw file.
GAPS = {gaps}


def key(text):
    """What the spellings of one word have in common."""
    text = " ".join(unicodedata.normalize("NFKC", str(text)).casefold().split())
    return re.sub(r"^(-?\\d+)\\.0+$", r"\\1", text.rstrip("."))


def read(path, **options):
    """A file's cells, as text, from the row that names the most features. Options go to pandas, and overrule that."""
    if Path(path).suffix.lower() in (".xlsx", ".xlsm"):
        load, choice = partial(pd.read_excel, engine="calamine", dtype=str), "sheet_name"
        tops = {{name: top.to_numpy() for name, top in load(path, sheet_name=None, header=None, nrows=200).items()}}
    else:
        encoding = options.setdefault("encoding", "utf-8-sig")
        try:
            lines = Path(path).read_text(encoding).splitlines()[:200]
        except UnicodeError:
            raise ValueError(f'{{path}} is not in {{encoding}}. Pass its encoding, as in encoding="cp1252".') from None
        load, choice = partial(pd.read_csv, dtype=object, index_col=False, skipinitialspace=True), "sep"
        tops = {{mark: csv.reader(lines, delimiter=mark, skipinitialspace=True) for mark in {separators!r}}}
    wanted = set(map(key, NUMBERS + WORDS))
    named = {{(top, n): len(wanted & set(map(key, row))) for top in tops for n, row in enumerate(tops[top])}}
    top, n = max(named, key=lambda place: (place[0] == options.get(choice), named[place]))
    found = {{choice: top, "skiprows": 0 if "header" in options else n, "keep_default_na": False}}
    with warnings.catch_warnings(action="error", category=pd.errors.ParserWarning):  # a row has too many cells
        return load(path, **found | options)


def features(cells):
    """From cells to numbers, words and gaps. A stray word among numbers raises an error."""
    names, new = {{key(name): name for name in cells}}, cells.reindex(columns=NUMBERS + WORDS)
    for name in NUMBERS + WORDS:
        if key(name) not in names:
            raise ValueError(f"The new rows need a column called {{name!r}}. Theirs are {{list(cells)}}.")
        new[name] = cells[name if name in cells else names[key(name)]].fillna("").map(str.strip)
    for name in WORDS:
        seen = set(X[name].dropna())
        spelling = dict.fromkeys(map(key, GAPS), np.nan) | {{key(word): word for word in seen}}
        new[name] = [word if word in seen else spelling.get(key(word), word) for word in new[name]]
    for name in NUMBERS:
        new[name] = new[name].mask(new[name].str.casefold().isin(GAPS))
{conversions}\
    return new.astype(dict.fromkeys(NUMBERS, float) | dict.fromkeys(WORDS, object))


{as_csv}

def predict_file(path, to="predictions.csv", **options):
    """Write a copy of the file with a prediction for each row. It never replaces a file."""
    cells = read(path, **options)
    content = as_csv(cells.assign(**{{f"predicted {{TARGET}}": best.predict(features(cells))}}))
    with open(to, "xb") as file:
        file.write(content)


# predict_file("new_rows.csv")'''

LOG_TARGET = '''
class LogTarget(TransformedTargetRegressor):
    """The exp of a predicted logarithm is a median. The smearing estimate turns it into a mean."""

    def fit(self, X, y):
        super().fit(X, y)
        self.smearing_ = np.mean(y / super().predict(X))
        return self

    def predict(self, X):
        return self.smearing_ * super().predict(X)

'''

KINDS = {
    "regression": {
        "settings": '"max_iter": 1_000_000, "precompute": True',
        "error": "error = root_mean_squared_error(y_test, model.predict(X_test))",
        "error_name": "RMSE",
        "score_name": "R2",
    },
    "classification": {
        "settings": '"max_iter": 100_000, "random_state": 0',
        "error": "chances = pd.DataFrame(model.predict_proba(X_test), columns=model.classes_)\n"
        "    error = log_loss(y_test, chances.reindex(columns=np.unique(y), fill_value=0), labels=np.unique(y))",
        "error_name": "log loss",
        "score_name": "accuracy",
    },
}


def sklearn_code(study: Study) -> str:
    """Code that reproduces the study's test scores and predicts for raw files. Its rows are saved in my_data."""
    problem = study.problem
    numbers, words = numbers_and_words(problem.X)
    reader = problem.table.reader
    rules = {column.name: column for column in reader.features}
    missing = {word for rule in rules.values() for word in rule.missing}
    body = TEMPLATE.format(
        **KINDS[problem.kind],
        target=problem.table.target_name,
        numbers=_listed(numbers),
        words=_listed(words),
        path=_save_rows(problem).as_posix(),
        split=_split(problem),
        preparation=getsource(preparation),
        log_target=LOG_TARGET * any(result.candidate.log for result in study.results.values()),
        models="\n".join(f'        "{name}": [{_steps(result)}],' for name, result in study.results.items()),
        best=study.best.candidate.name,
        gaps=_listed(sorted(MISSING | missing)),
        separators="".join(dict.fromkeys(reader.separator + SEPARATORS)),
        conversions="".join(f"    {line}\n" for line in _conversions(problem, rules, missing)),
        as_csv=getsource(as_csv),
    )
    called = set(re.findall(r"(\w+)[()]", body))
    used = {module: [name for name in names.split() if name in called] for module, names in IMPORTS.items()}
    lines = [f"from sklearn.{module} import {', '.join(names)}" for module, names in used.items() if names]
    return HEAD.format(imports="\n".join(lines)) + body


def _listed(items: list[str]) -> str:
    """A list in Python, on as many lines as it needs."""
    lines = [""]
    for item in map(repr, items):
        if len(lines[-1] + item) > 100:
            lines.append("")
        lines[-1] += f"{item}, "
    return repr(items) if len(lines) == 1 else "[\n" + "".join(f"    {line.rstrip()}\n" for line in lines) + "]"


def _save_rows(problem: Problem) -> Path:
    """As JSON, which unlike CSV tells the word "1" from the number, and a gap from the word "NA"."""
    rows = {name: column.tolist() for name, column in problem.X.items()}
    rows[problem.table.target_name] = problem.y.tolist()
    content = json.dumps({"rows": rows, "test": problem.split.test.tolist()}).encode()
    # The name follows the content, so code printed earlier still finds its own rows.
    digest = hashlib.sha256(content).hexdigest()[:6]
    return save_new(f"{Path(problem.table.file_name).stem[:40]}_rows_{digest}.json", content, RESULTS)


def _split(problem: Problem) -> str:
    names = "X_train, X_test, y_train, y_test"
    if problem.split.plain:
        stratify = ", stratify=y" * (problem.kind == "classification")
        return f"{names} = train_test_split(X, y, test_size={TEST_SHARE}, random_state={SEED}{stratify})"
    return (
        f'test = rows.index.isin(saved["test"])  # {problem.split.held_out!r}\n'
        f"{names} = X[~test], X[test], y[~test], y[test]"
    )


def _conversions(problem: Problem, rules: dict[str, Column], missing: set[str]) -> list[str]:
    """Lines that undo the way in which this file writes its numbers: units, separators, percentages and dates."""
    numbers, lines = numbers_and_words(problem.X)[0], []
    amounts = [name for name in numbers if rules[name].origin is None]
    marks = {rules[name].mark for name in amounts}
    for name in numbers:
        rule, column = rules[name], f"new[{name!r}]"
        if rule.unit:
            unit = "|".join(map(re.escape, dict.fromkeys([f"{rule.unit}s", rule.unit])))
            lines.append(f'{column} = {column}.str.replace({unit!r}, "", case=False, regex=True).str.strip()')
        if rule.origin is not None:
            serial = 'lambda days: str(pd.Timestamp("1899-12-30") + pd.Timedelta(days=int(days[1])))'
            lines.append(f"{column} = {column}.str.replace({SERIAL.pattern!r}, {serial}, regex=True)")
            lines.append(
                rf'{column} = {column}.replace(r"^(\d\d?)\W(\d{{4}})$", r"\2-\1", regex=True)  # as in 05.2023'
            )
            date = f"pd.to_datetime(text, dayfirst={rule.day_first} and not text[:4].isdigit())"
            days = f"({date} - pd.Timestamp({str(rule.origin)!r})) / pd.Timedelta(days=1)"
            lines.append(f'{column} = {column}.map(lambda text: {days}, na_action="ignore")')
    which = "NUMBERS" if amounts == numbers else repr(amounts)
    if "," in marks:
        lines.append(
            rf'new[{which}] = new[{which}].replace({{r"[. ](?=\d{{3}}(,|$|[. ]))": "", ",": "."}}, regex=True)'
        )
    elif any(rules[name].mark and problem.X[name].abs().max() >= 1000 for name in amounts):
        lines.append(rf'new[{which}] = new[{which}].replace(r"[, ](?=\d{{3}}\b)", "", regex=True)  # as in 1,250')
    if codes := sorted(number.value() for number in map(parse, missing) if number):
        lines.append(f"new[NUMBERS] = new[NUMBERS].astype(float).replace({codes}, np.nan)")
    return lines + [f"new[{name!r}] = new[{name!r}].astype(float) / 100" for name in numbers if rules[name].unit == "%"]


def _steps(result: Result) -> str:
    alpha, candidate, fitted = f"{result.alpha:g}", result.candidate, result.fit.model
    r, classifies = candidate.r, isinstance(fitted, ClassModel)
    if candidate.latest and isinstance(fitted, ClassModel):
        labels, counts = fitted.classes.tolist(), np.exp(fitted.b).round().tolist()
        return f"FrozenEstimator(DummyClassifier().fit({[[0]] * len(labels)}, {labels!r}, sample_weight={counts}))"
    if candidate.latest:
        return f'DummyRegressor(strategy="constant", constant={float(fitted.b)!r})'
    if candidate.degree == 0 or (classifies and not fitted.w.any()):  # saga would stop before it found the intercepts
        return "DummyClassifier()" if classifies else "DummyRegressor()"
    if classifies:
        solver = f'l1_ratio={r}, solver="saga", ' if r else ""
        model = f"LogisticRegression(C=1 / (n * {alpha}), {solver}**exact)"
    elif r == 1:
        model = f"Lasso(alpha={alpha} / 2, **exact)"
    elif r:
        model = f"ElasticNet(alpha={alpha} / 2, l1_ratio={r}, **exact)"
    else:
        model = f"Ridge(alpha=n * {alpha} / 2)" if result.alpha else "LinearRegression(tol=1e-12)"
    if candidate.log:
        model = f"LogTarget({model}, func=np.log, inverse_func=np.exp)"
    if candidate.degree == 2:
        return f"\n            PolynomialFeatures(2, include_bias=False),\n            {model},\n        "
    return model
