"""The search for slips: what it names, where, and what it must not do."""

import time

import numpy as np
import pytest

from mlnotes.checking import checker, search
from mlnotes.practice import Exercise, Mistake, Practice, ch04, ch05, ch09, ch15, ch16, tidy

from .helpers import PRACTICE, answer, cell, check, gradient, inputs

STEP = "r = X @ w + b - y\ndw = 2 / len(y) * X.T @ r\ndb = 2 * np.mean(r)\nreturn w - 0.1 * dw, b - 0.1 * db"
LOOPS = """n, d = X.shape
g = np.zeros(d)
for i in range(n):
    error = np.dot(X[i], w) - y[i]
    for j in range(d):
        g[j] += error * X[i, j]
return 2 * g / n"""


@pytest.mark.parametrize(
    ("body", "right", "wrong", "kind"),
    [
        (STEP, "X @ w + b - y", "y - (X @ w + b)", "swapped_subtraction"),
        (STEP, "w - 0.1", "w + 0.1", "sign"),
        (STEP, "np.mean(r)", "r.sum()", "sum_for_mean"),
        (LOOPS, "2 * g / n", "2 * g", "missing_factor"),
        (STEP, " + b - y", " - y", "missing_term"),
        (STEP, "X.T", "X", "transpose"),
        (STEP, "X @ w", "X * w", "product"),
        (LOOPS, "range(n)", "range(1, n)", "off_by_one"),
        (LOOPS, "+=", "=", "overwrites"),
        (
            "k = 0\nreturn 2 * sum(X[i] * (X[i] @ w - y[i]) for i in range(len(y))) / len(y)",
            "e(",
            "e(1, ",
            "off_by_one",
        ),
        (LOOPS, "g / n", "g / d", "variable"),
        ("return 2 * (X * (X @ w - y)[:, None]).mean(axis=0)", "axis=0", "axis=1", "axis"),
        ("return [2 * np.mean((X @ w - y) * x) for x in X.T]", "- y", "+ y", "sign"),
        ("return 2 * X.T @ (X @ w - y) * len(y) ** -1", "**", "^", "caret"),
    ],
)
def test_a_slip_is_named_in_its_own_line(body, right, wrong, kind):
    slipped = body.replace(right, wrong)
    verdict = check(slipped, "step" if body == STEP else "gradient")
    (line,), (mended,) = (set(a.split("\n")) - set(b.split("\n")) for a, b in [(slipped, body), (body, slipped)])
    assert [(slip.id, slip.line) for slip in verdict.slips] == [(kind, line.strip())] and verdict.id == kind
    assert line.strip() in verdict.message and mended.strip() not in verdict.message


@pytest.mark.parametrize(
    ("right", "wrong", "kind"),
    [
        ("X - X.max(axis=1, keepdims=True)", "X - X.max(1)", "shape"),
        ("X - X.max(axis=1, keepdims=True)", "X - X.max(axis=-1)", "shape"),
        ("X - X.max(axis=1, keepdims=True)", "X - X.max(0)", "axis"),
        ("np.column_stack([y, y**2])", "np.array([y, y**2])", "transpose"),
        ("np.c_[y, X].std(axis=0)[0]", "np.c_[X, y].std(axis=0)[0]", "order"),
        ("np.delete(X, 1, axis=1)", "np.delete(X, 1, axis=0)", "axis"),
        ("w[:1][-1]", "w[:1][1]", "off_by_one"),
        ("(v := np.mean(y**2)) + np.mean(y**2)", "(v := np.mean(y**2)) + np.mean(y)", "missing_step"),
        ("w[0] + (X * w).sum(axis=1)", "np.sum(X * w + w[0], axis=1)", "brackets"),
        ("1 / w**2", "w**2", "reciprocal"),
        ("X.argmax(1)", "(np.exp(X) / np.exp(X).sum(axis=0)).argmax(1)", "axis"),
        ("w @ w", "(w * w).mean()", "mean_for_sum"),
        ("w - 0.3 * (y @ X + w**3)", "w - 0.3 * (y @ X) + w**3", "brackets"),
    ],
)
def test_of_several_edits_that_work_the_true_one_is_named(right, wrong, kind):
    solution, answer = (cell(f"def f(X, y, w):\n    return {body}", "f") for body in (right, wrong))
    assert [slip.id for slip in Practice([Exercise(solution, inputs)]).check(answer).slips] == [kind]


def test_arguments_that_change_roles_are_one_slip():
    solution, answer = (cell(f"def f(x, m, c):\n    return {body}", "f") for body in ("m * x + c", "c * x + m"))
    exercise = Exercise(solution, lambda rng, n: (tidy(rng, n), tidy(rng), tidy(rng)))
    assert [slip.id for slip in Practice([exercise]).check(answer).slips] == ["order"]


@pytest.mark.parametrize("body", ["'up' if y[0] {} 0 else 'down'", "y {} 0"])
def test_words_and_truth_values_are_not_matched_with_an_edited_solution(body):
    solution, names = cell(f"def f(y):\n    return {body.format('>')}", "f"), {}
    exec(f"def f(y): return {body.format('<=')}", names)
    verdict = Practice([Exercise(solution, lambda rng, n: (tidy(rng, n),))]).check(names["f"])
    assert verdict.status == "wrong" and not verdict.slips


def test_the_verdict_is_the_same_on_a_machine_that_is_ten_times_slower(monkeypatch):
    body = LOOPS.replace(" - y[i]", "")
    usual = check(body)
    wall, processor = time.monotonic, time.process_time
    monkeypatch.setattr(time, "monotonic", lambda: 10 * wall())
    monkeypatch.setattr(time, "process_time", lambda: 10 * processor())
    assert check(body) == usual and usual.id == "missing_term"


def test_the_search_ends_when_its_work_is_spent(monkeypatch):
    monkeypatch.setattr(search, "WORK", 10)
    assert not check(STEP.replace("w - 0.1", "w + 0.1"), "step").slips


@pytest.mark.parametrize(
    ("start", "kind", "line"),
    [
        ("g = h = np.zeros(3)", "shared_array", "g = h = np.zeros(3)"),
        ("g = np.zeros(3)\nh = g", "shared_array", "h = g"),
    ],
)
def test_two_names_for_one_array_are_named(start, kind, line):
    verdict = check(f"{start}\ng += X.T @ X @ w\nh += X.T @ y\nreturn 2 / len(y) * (g - h)")
    assert [(slip.id, slip.line) for slip in verdict.slips] == [(kind, line)]


def test_a_missing_factor_is_not_blamed_on_a_named_difference():
    (slip,) = check("error = X @ w - y\nreturn error @ X / len(y)").slips
    assert (slip.id, slip.line) == ("missing_factor", "return error @ X / len(y)")


def test_a_constant_result_is_not_put_down_to_one_idea_alone():
    mistake = Mistake("zeros", "It stays at zero.", lambda X, y, w: np.zeros(3))
    verdict = Practice([Exercise(gradient, inputs, [mistake])]).check(answer("return 0 * w"))
    assert verdict.id == "zeros" and verdict.message == f"{checker.ONE_CAUSE} {mistake.message}"


def test_an_operation_too_many_is_not_named_for_the_factor_that_would_cancel_it():
    source = """def column_vif(X, j):
    target, others = X[:, j], np.delete(X, j, axis=1)
    r2 = mlnotes.r2_score(target, mlnotes.least_squares(others, target).predict(others))
    return 1 / (1 - r2 ** 2)"""
    assert ch15.check(cell(source, "column_vif")).id == "extra_step"


def test_a_line_that_stands_twice_is_told_from_its_twin():
    twice = "if len(y) % 2:\n    r = X @ w - y\n    return 2 * r @ X\nr = (X @ w - y) / len(y)\nreturn 2 * r @ X"
    assert "such lines" not in check("return 2 * (X @ w - y) @ X").message
    assert "`return 2 * r @ X` (number 1 of 2 such lines)" in check(twice).message


def test_an_array_of_one_is_not_put_down_to_the_mean_that_would_unwrap_it():
    verdict = check(STEP.replace("np.mean(r)", "np.mean(r, keepdims=True)"), "step")
    assert verdict.id == "one_entry" and "`b` has shape (1,)" in verdict.message


def test_advice_on_several_results_is_given_once():
    message = check("return np.sin(w) * 0.123, np.cos(b) * 0.77", "step").message
    assert "`w` does not match" in message and "`b` does not match" in message and message.count("by hand") == 1


def test_a_dropped_term_is_put_back_from_the_variable_that_it_leaves_unused():
    body = "rate = 0.2\nr = X @ w + b - y\nslope = r.mean()\nw = w - rate * r @ X / len(y)\nb = b\nreturn w, b"
    assert [(slip.id, slip.line) for slip in check(body, "step").slips] == [("missing_term", "b = b")]


@pytest.mark.slow
def test_two_edits_that_undo_each_other_are_not_named():
    source = "def pooled(y, sigma):\n    return np.sum(y**2) / np.sum(1 / sigma**2)"
    assert not ch16.check(cell(source, "pooled")).slips


@pytest.mark.slow
def test_a_slip_is_named_where_the_exercise_has_its_own_judge():
    line = "return np.c_[t, np.sin(np.pi * t / 12), np.cos(2 * np.pi * t / 12)]"
    source = (
        f"def forecast(month, use, new):\n    def basis(t):\n        {line}\n"
        "    return mlnotes.least_squares(basis(month), use).predict(basis(new))"
    )
    verdict = ch05.check(cell(source, "forecast"))
    assert [(slip.id, slip.line) for slip in verdict.slips] == [("missing_factor", line)] and verdict.footer


@pytest.mark.slow
def test_two_slips_are_both_named():
    verdict = check(STEP.replace("2 / len", "1 / len").replace("np.mean", "np.sum"), "step")
    assert [slip.id for slip in verdict.slips] == ["number", "sum_for_mean"]


def test_a_value_that_moves_too_early_is_named():
    body = "w = w - 0.2 / len(y) * X.T @ (X @ w + b - y)\nb = b - 0.2 * np.mean(X @ w + b - y)\nreturn w, b"
    assert check(body, "step").id == "too_early"


def test_and_between_arrays_is_named():
    source = (
        "def precision_and_recall(y, p, t):\n    hits = np.sum(p >= t and y == 1)\n"
        "    return hits / np.sum(p >= t), hits / y.sum()"
    )
    for joined in (source, source.replace(" and ", " & ")):
        assert ch09.check(cell(joined, "precision_and_recall")).id == "logic"


def test_a_missing_division_is_not_called_one_too_many():
    source = "def lr_limit(F):\n    X = mlnotes.design_matrix(F)\n    return 2 / np.linalg.eigvalsh(2 * X.T @ X).max()"
    exercise = ch04.practice.exercises["lr_limit"]
    assert (
        Practice([Exercise(exercise.solution, exercise.inputs)]).check(cell(source, "lr_limit")).id == "missing_factor"
    )


def test_a_helper_in_the_same_cell_is_searched():
    source = (
        "def error(X, y, w):\n    return X @ w + y\ndef gradient(X, y, w):\n    return 2 / len(y) * error(X, y, w) @ X"
    )
    assert [slip.line for slip in PRACTICE.check(cell(source, "gradient")).slips] == ["return X @ w + y"]


def test_the_notebooks_n_is_named_and_its_data_is_left_alone():
    assert check("return 2 / n * X.T @ (X @ w - y)", n=100).id == "notebook_data"
    log = []
    check("log.append(1)\nreturn 1 / len(y) * X.T @ (X @ w - y)", log=log)
    assert len(log) < 30


def test_a_function_that_writes_a_file_is_not_edited(tmp_path):
    verdict = check("open(path, 'a').close()\nreturn 2 / len(y) * X.T @ (X @ w + y)", path=tmp_path / "log")
    assert [(slip.id, slip.line) for slip in verdict.slips] == [("sign", "")]


def test_without_source_the_solution_is_edited():
    names = {}
    exec("def gradient(X, y, w): return 2 * X.T @ (X @ w - y)", names)
    assert [(slip.id, slip.line) for slip in PRACTICE.check(names["gradient"]).slips] == [("missing_factor", "")]


def test_an_edit_that_passes_by_coincidence_is_not_reported():
    def larger(a, b):
        return np.max([a, b])

    draws = iter(range(10**6))  # on the first twelve inputs, b is always the larger
    exercise = Exercise(larger, lambda rng, n: (tidy(rng), tidy(rng) + (5 if next(draws) < 12 else -5)))
    verdict = Practice([exercise]).check(cell("def larger(a, b):\n    return -b", "larger"))
    assert not verdict and "sign" not in [slip.id for slip in verdict.slips]


def test_a_quoted_line_stays_text():
    verdict = check("return 2 / len(y) * X.T @ (X @ w + y)  # ` <b>")
    assert "`` return 2 / len(y) * X.T @ (X @ w + y) # ` <b> ``" in verdict._repr_markdown_()
