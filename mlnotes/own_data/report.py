"""A study's scores, weights and predictions, as tables with their conclusions spelled out."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from .. import ClassModel
from ..display.numbers import fixed, number
from ..display.show import plain
from ..maths.inputs import Array
from ..tables.table import some
from .files import RESULTS, save_new
from .steps import as_csv
from .study import Result, Study
from .units import in_own_units

MAX_WEIGHTS, ROWS_SHOWN = 20, 5
NEAR = 1.25  # a model with a far higher error is no rival, even if it went wrong in one fold only
RARE = 0.2  # of the rows: below this share, accuracy says little about a class


@dataclass(repr=False)
class Report:
    """A title, a table whose first row is its header, and sentences to go under it. Row `bold` stands out."""

    title: str
    rows: list[list[str]]
    sentences: list[str]
    bold: int = 0

    def __repr__(self) -> str:
        return "\n".join([self.title, *map(" | ".join, self.rows), *self.sentences])

    def _repr_html_(self) -> str:
        lines = []
        for i, row in enumerate(self.rows):
            weight = "bold" if i in (0, self.bold) else "normal"
            tag, sides = "td" if i else "th", ["left"] + ["right"] * len(row)
            cells = (
                f'<{tag} style="text-align: {side}; font-weight: {weight}">{plain(cell)}</{tag}>'
                for cell, side in zip(row, sides, strict=False)
            )
            lines.append(f"<tr>{''.join(cells)}</tr>")
        table = f'<table style="font-size: inherit; margin-left: 0"><tbody>{"".join(lines)}</tbody></table>'
        sentences = "<br>".join(map(plain, self.sentences))
        return f'<div><b>{plain(self.title)}</b></div>{table}<p style="max-width: 900px">{sentences}</p>'


def scores(study: Study) -> Report:
    """Each model's α, cross-validation error and test scores, with the winner in bold, and the verdict."""
    problem, split = study.problem, study.problem.split
    error, score = ("RMSE", "R²") if problem.kind == "regression" else ("log loss", "accuracy")
    rare = _rare_class(study)
    rows = [["model", "α", f"cross-validation {error}", f"test {error}", f"test {score}"]]
    rows[0] += [f"test recall of “{label}”" for label in rare]
    for name, result in study.results.items():
        values = [result.test_score, *(_recall(study, result, label) for label in rare)]
        errors = number(result.cv_error, 4), number(result.test_error, 4)
        rows.append([name, number(result.alpha) if result.alpha else "", *errors, *(fixed(v, 3) for v in values)])

    says = [
        *_verdict(study),
        f"Trained on {len(split.train):,} rows and tested on {len(split.test):,}: {split.held_out}.",
        *["With so few test rows, another split could give very different scores."] * (len(split.test) < 30),
        *study.notes,
    ]
    return Report(problem.title, rows, says, 1 + list(study.results.values()).index(study.best))


def _verdict(study: Study) -> list[str]:
    best, problem, name = study.best, study.problem, study.best.candidate.name
    if study.failed_splits:
        says = [
            f"The best model, {name}, does not beat the baseline when the test rows are {split.held_out}. "
            "Unless new rows will be like a shuffle of these, the scores above flatter it, and it is not worth using."
            for split in study.failed_splits
        ]
    elif not study.beats_baseline:
        says = ["No model clearly beats the baseline. On this evidence, none is worth using."]
    else:
        says = [f"Cross-validation chooses {name}, which clearly beats the baseline."]
        if best.test_error >= study.results["baseline"].test_error:
            says.append("That lead comes from the folds. On the test rows it does no better, so try it on more rows.")
        near = {n: other for n, other in study.results.items() if other.cv_error <= NEAR * best.cv_error}
        if close := [n for n, other in near.items() if other is not best and not best.clearly_beats(other)]:
            says.append(f"Too close to call: {'; '.join(close)}.")
    tested = np.intersect1d(problem.y[problem.split.test], problem.classes)
    never = [f"“{label}”" for label in tested if label not in best.predictions]
    if never and (study.beats_baseline or _rare_class(study)):
        says.append(
            f"On the test rows the best model never predicts {some(never, 10)}, so its recall there is 0, whatever "
            "its accuracy. To catch a rare class, act on its probability with a threshold below one half."
        )
    elif study.beats_baseline and min([best.test_score, *(_recall(study, best, c) for c in tested)]) > 0.995:
        says.append("The test score is almost perfect. Check that no feature gives the answer away.")
    return says


def _rare_class(study: Study) -> list[str]:
    """The rarest class among those tested, if it is rare."""
    problem = study.problem
    if problem.kind == "regression":
        return []
    shares = {label: np.mean(problem.y == label) for label in np.unique(problem.y[problem.split.test])}
    rarest = min(shares, key=shares.__getitem__)
    return [rarest] if shares[rarest] < min(RARE, 0.5 / len(problem.classes)) else []


def _recall(study: Study, result: Result, label: str) -> float:
    return float(np.mean(result.predictions[study.problem.y[study.problem.split.test] == label] == label))


def weights(study: Study) -> Report:
    """The weights of the best model without products of features, in the file's own units, strongest first."""
    problem, result = study.problem, study.best_straight
    model, target = result.fit.model, problem.table.target_name
    names, w, b, spread = in_own_units(result.fit, problem.X.iloc[problem.split.train])
    per_spread = w * spread[:, None]
    header, values = ["weight per unit", "per standard deviation"], np.hstack([w, per_spread])
    if isinstance(model, ClassModel) and model.w.ndim == 2:
        header, values = [f"for {label}" for label in model.classes], w
        meaning = "Each weight adds to its class's score. Only the differences between classes matter."
    elif isinstance(model, ClassModel):
        meaning = f"Each weight adds to the log-odds of “{model.classes[1]}”."
    elif result.candidate.log:
        meaning = f"Each weight adds to the logarithm of the predicted “{target}”, so 0.01 means about 1% more."
    else:
        meaning = f"Each weight adds to the predicted “{target}”."
    order = np.argsort(-np.abs(per_spread).max(axis=1), kind="stable")[:MAX_WEIGHTS]
    rows = [["feature", *header], *([names[j], *map(number, values[j])] for j in order)]
    rows.append(["(intercept)", *(number(value, 4) for value in b), *[""] * (len(header) - len(b))])

    says = [f"Model: {result.candidate.name}. A weight is for one more unit, with the other features fixed.", meaning]
    if study.best.candidate.degree == 2:
        says.append("A degree 2 model scored better, but it has no single weight for each feature.")
    if study.failed_splits or not study.beats_baselines(result):
        says.append("This model does not clearly beat the baseline, so these weights may be noise.")
    if len(names) > MAX_WEIGHTS:
        says.append(f"These are the strongest {MAX_WEIGHTS} of {len(names):,} features.")
    return Report(problem.title, rows, says)


def predictions(study: Study, path: str | PathLike[str], **options: str) -> Report:
    """Save a copy of a raw file with a prediction for each row, in my_data/results, and show its first rows."""
    problem, fit = study.problem, study.final
    raw, features = problem.table.read_like(path, **options)
    y_hat: Array = study.answer(features)
    added = {f"predicted {problem.table.target_name}": y_hat}
    if isinstance(fit.model, ClassModel):
        chances = fit.model.predict_proba(fit.inputs(features))
        added |= {f"probability of {label}": p for label, p in zip(fit.model.classes, chances.T, strict=True)}
    content = as_csv(pd.concat([raw, pd.DataFrame(added, raw.index)], axis=1))
    saved = save_new(f"{Path(path).stem[:80]}_predictions.csv", content, RESULTS)

    rows = [[f"row of {Path(path).name}", *list(added)[:6]]]
    for i, row in enumerate(raw.index[:ROWS_SHOWN]):
        cells = [column[i] for column in added.values()][:6]
        rows.append([str(row), *(cell if isinstance(cell, str) else number(cell, 4) for cell in cells)])
    says = [
        f"Saved all {len(raw):,} rows with their predictions as {saved.as_posix()}.",
        f"Model: {fit.candidate.name}, fitted again to all {len(problem.y):,} rows of {problem.table.file_name}.",
    ]
    words = features.select_dtypes(exclude="number")
    if unseen := [f"“{word}”" for name in words for word in sorted(set(words[name].dropna()) - set(problem.X[name]))]:
        says.append(f"The model has never seen {some(unseen, 10)}. Check the spelling.")
    if not study.beats_baseline:
        says.append("No model clearly beat the baseline, so do not rely on these predictions.")
    return Report(problem.title, rows, says)
