"""Which answers pass, which do not, and that none can run away."""

import itertools
import sys
import time
from dataclasses import replace

import numpy as np
import pytest

from mlnotes.checking.attempt import Limits, attempt
from mlnotes.checking.checker import judge
from mlnotes.checking.compare import same
from mlnotes.practice import Exercise, Practice, Verdict, ch02, ch03, ch04, tidy

from .helpers import PRACTICE, answer, cell, check, gradient, inputs

RIGHT = "2 / len(y) * X.T @ (X @ w - y)"


@pytest.mark.parametrize(
    "body",
    [
        "return [2 * sum((row @ w - t) * row[j] for row, t in zip(X, y)) / len(y) for j in range(3)]",
        "return tuple(2 * np.dot(X[...] @ w - y, X) / y.size)",
        f"import pandas\nreturn pandas.Series({RIGHT})",
        f"return {RIGHT} + 0j",
    ],
)
def test_a_right_answer_passes_however_it_is_written(body):
    assert check(body)


@pytest.mark.parametrize(
    ("body", "diagnosis"),
    [
        (f"return ({RIGHT})[:, None]", "column"),
        (f"return [str(x) for x in {RIGHT}]", "not_a_number"),
        ("y -= X @ w\nreturn -2 / len(y) * X.T @ y", "in_place"),
        ("print(w)", "no_return"),
        ("return w * np.nan", "not_finite"),
        ("return np.zeros(3)", "constant"),
        ("return nothing", "error"),
        ("import sys\nsys.exit()", "exit"),
        ("return ...", "blank"),
    ],
)
def test_a_verdict_is_false_and_names_its_diagnosis(body, diagnosis):
    verdict = check(body)
    assert not verdict and verdict.id == diagnosis


def test_several_results_must_come_in_number_and_in_order():
    assert check("return w", "step").id == "count"
    assert (
        PRACTICE.check(cell("def step(*a): return f(*a)[::-1]", "step", f=PRACTICE.exercises["step"].solution)).id
        == "swapped_results"
    )


@pytest.mark.parametrize(
    ("got", "want", "equal"),
    [
        ("Lasso ", "lasso", True),
        ("ridge", "lasso", False),
        (np.True_, True, True),
        ("True", True, False),
        (None, False, False),
        (["b", "a"], {"a", "b"}, True),
        (["a", "a"], {"a", "b"}, False),
        (["b", "a"], ["a", "b"], False),
        (np.array(["a", "b"]), ["a", "b"], True),
        ("ab", ["a", "b"], False),
        ([], ["a"], False),
        ({"a": 1 + 1e-9}, {"a": 1}, True),
        (("ridge", [0.5]), ("ridge", np.array([0.5])), True),
        (np.array([2.0]), 2.0, False),
        (1e300, np.inf, False),
        (range(10**12), [1], False),
    ],
)
def test_results_need_not_be_numbers(got, want, equal):
    assert same(got, want) is equal


def test_ready_made_code_does_not_pass_where_the_exercise_is_to_write_it():
    fit = "def fit_exactly(X, y):\n    model = mlnotes.least_squares(X, y)\n    return model.w, model.b"
    assert ch04.check(cell(fit, "fit_exactly")).id == "borrowed_library"
    assert judge(replace(ch04.practice.exercises["fit_exactly"], may_fit=True), cell(fit, "fit_exactly"))
    assert ch03.check(cell("def r_squared(y, p): return mlnotes.r2_score(y, p)", "r_squared")).id == "borrowed_library"
    wrapped = cell("def predict_all(*a): return theirs(*a)", "predict_all", theirs=ch02.predict_all)
    assert ch02.check(wrapped).id == "borrowed_solution"


@pytest.mark.slow
def test_a_fit_from_scikit_learn_is_ready_made_too():
    source = (
        "def fit_exactly(X, y):\n    from sklearn.linear_model import LinearRegression\n"
        "    model = LinearRegression().fit(X, y)\n    return model.coef_, model.intercept_"
    )
    assert ch04.check(cell(source, "fit_exactly")).id == "borrowed_library"


def test_a_solution_that_raises_passes_nobody():
    def broken(X, y, w):
        raise ValueError

    verdict = judge(Exercise(broken, inputs), answer("raise ValueError"))
    assert not verdict and verdict.id == "broken_exercise"


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "while True:\n    print('again')",
        "while True:\n    try:\n        w = w + 1\n    except:\n        pass",
        "def helper():\n    while 1:\n        w + 1\nreturn helper()",
        "mlnotes.gradient_descent(X, y, 1e-9, 10**7)",
    ],
)
def test_an_endless_loop_is_stopped(body, capsys):
    before = sys.gettrace()
    assert judge(Exercise(gradient, inputs, seconds=0.05), answer(body)).id == "runaway"
    assert sys.gettrace() is before and len(capsys.readouterr().out) < 2100


def test_a_loop_that_doubles_an_array_is_stopped():
    assert check("for _ in range(26):\n    w = np.zeros(2 * len(w))\nreturn w").id == "runaway"


def test_a_list_that_holds_itself_is_stopped():
    assert check("seen = []\nfor row in X:\n    seen.append(seen)\nreturn len(seen)").id == "runaway"


@pytest.mark.parametrize("value", ["'x' * 10**6", "list(range(10**5))", "10**9999", "np.ones((99, 99))"])
def test_a_huge_result_is_cut_short(value):
    assert len(repr(check(f"return {value}"))) < 2500


@pytest.mark.parametrize("value", ["[0.5] * 10**6", "[[0.5] * 999] * 999", "w, list(range(10**5))", "range(10**12)"])
def test_a_huge_result_is_not_compared(value):
    assert check(f"return {value}").id == "too_large"


def test_lapack_is_never_given_nan(capfd):
    verdict = check("return np.linalg.lstsq(X * np.nan, y, rcond=None)[0]")
    assert verdict.id == "error" and "NaN" in verdict.example and capfd.readouterr() == ("", "")


def test_a_call_is_not_stopped_for_time_that_other_programs_took(monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(time, "monotonic", lambda: 4 * (next(ticks) > 0))
    assert attempt(lambda: 7, (), Limits(seconds=3)).result == 7


def test_a_loop_that_only_waits_is_stopped():
    waits = answer("import time\nwhile True:\n    time.sleep(0.01)")
    assert judge(Exercise(gradient, inputs, seconds=0.03), waits).id == "runaway"


def test_printing_shows_once(capsys):
    assert check(f"print('here')\nreturn {RIGHT}") and capsys.readouterr().out == "here\n"


def test_another_seed_gives_other_inputs():
    function = answer("return w")
    assert PRACTICE.check(function).example == PRACTICE.check(function).example != PRACTICE.check(function, 1).example
    with pytest.raises(ValueError, match="seed"):
        PRACTICE.check(function, seed=-1)


def test_an_unknown_name_does_not_stop_run_all():
    assert {PRACTICE.check(inputs).id, PRACTICE.ask("gone").id, PRACTICE.by_hand("gone", 3).id} == {"unknown"}
    assert PRACTICE.check(3.0).id == "not_a_function" and not PRACTICE.check(inputs)


def test_an_exercise_can_have_its_own_judge():
    def forecast(y):
        return y.mean()

    def score(function, rng):
        y = 5 + tidy(rng, 50)
        near = abs(function(y) - 5) <= abs(forecast(y) - 5) + 0.5
        return Verdict("right", "par", "At par.") if near else Verdict("wrong", "below_par", "Below par.")

    practice = Practice([Exercise(forecast, judge=score, seconds=0.2)])
    bodies = {"return np.median(y)": "par", "return 0": "below_par", "return ...": "blank", "1 / 0": "error"}
    for body, diagnosis in {**bodies, "while 1: pass": "runaway", "return theirs(y)": "borrowed_solution"}.items():
        assert practice.check(cell(f"def forecast(y):\n    {body}", "forecast", theirs=forecast)).id == diagnosis
