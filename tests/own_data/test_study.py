"""The comparison, its verdict and its reports."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from mlnotes import own_data, read_table
from mlnotes.estimators import Classifier, Regressor
from mlnotes.own_data.steps import preparation
from mlnotes.own_data.units import in_own_units
from tools import verdicts

from .data import ODD_NAMES, flats, labelled, rows, study_of, write


@pytest.mark.parametrize(
    ("frame", "name", "model", "scoring"),
    [
        (flats(), "ridge", Regressor, "neg_root_mean_squared_error"),
        (labelled(flats()), "logistic, L2", Classifier, "neg_log_loss"),
    ],
)
def test_every_row_is_used_and_each_fold_prepares_its_own(frame, name, model, scoring, capsys):
    study = study_of(frame)
    problem, result = study.problem, study.results[name]
    pipeline = make_pipeline(preparation(["area"], ["district"]), model(alpha=result.alpha))
    expected = -cross_val_score(pipeline, frame.iloc[:, :2], frame.rent, cv=problem.split.folds, scoring=scoring)
    np.testing.assert_allclose(result.fold_errors, expected, rtol=1e-6)
    assert len(problem.y) == len(frame) and study.beats_baseline is True
    assert not capsys.readouterr().out


def test_the_test_rows_choose_nothing():
    frame = flats()
    before = study_of(frame)
    frame.loc[before.problem.split.test, ["area", "rent"]] *= 50
    for name, result in study_of(frame).results.items():
        assert (result.alpha, result.cv_error) == (before.results[name].alpha, before.results[name].cv_error)


@pytest.mark.slow
@pytest.mark.parametrize("make", verdicts.FILES)
def test_signal_is_recommended_and_noise_is_not(make):
    assert verdicts.rate(lambda rng: make(rng, True), range(2)) == 1
    for change in verdicts.TARGETS.values():
        assert verdicts.rate(lambda rng, change=change: make(rng, False, change), range(2)) == 0


def test_runs_of_one_class_in_an_undated_series_are_not_a_signal():
    labels = verdicts.TARGETS["two classes"]
    assert verdicts.rate(lambda rng: verdicts.undated(rng, False, labels), range(7024, 7026)) == 0


def test_the_verdict_and_a_give_away_are_spelled_out():
    frame = rows(200, 3)
    assert "none is worth using" in str(own_data.scores(study_of(frame[["x1", "y"]])))
    assert "gives the answer away" in str(own_data.scores(study_of(frame.assign(x1=frame.y))))


@pytest.mark.parametrize("change", [lambda frame: frame, labelled])
def test_a_file_that_is_only_sorted_by_its_target_is_no_series(change):
    frame = rows(200, 3).drop(columns="x2")
    assert study_of(change(frame.assign(y=frame.y + 3 * rows(200, seed=1).x0).sort_values("y"))).beats_baseline


def test_a_skewed_target_is_fitted_by_its_logarithm_and_predicted_in_its_own_units():
    frame = rows(300)
    study = study_of(frame.assign(y=np.exp(10 + frame.y / 4)))
    assert study.beats_baseline and study.best.candidate.log
    assert study.predict(pd.DataFrame({"x0": [1], "x1": [0]})) == pytest.approx(np.exp(10.75), rel=0.1)
    assert not any(result.candidate.log for result in study_of(frame.assign(y=frame.y + 100)).results.values())


def test_a_model_of_the_logarithm_predicts_the_mean_so_that_totals_hold():
    frame = rows(1000)
    frame["y"] = np.exp(0.6 * (frame.y - 2 * frame.x0 + frame.x1))  # the median is 84% of the mean
    study = study_of(frame)
    fit = study.results["ridge, log target"].fit
    assert fit.predict(fit.inputs(study.problem.X)).sum() == pytest.approx(frame.y.sum(), rel=0.05)


def test_a_rare_class_that_is_never_predicted_is_named():
    frame = rows(800, 1)
    frame["y"] = (np.random.default_rng(1).random(800) < 0.02 * np.exp(frame.x0 / 2)).astype(int)
    report = own_data.scores(study_of(frame))
    assert report.rows[0][-1] == "test recall of “1”" and report.rows[report.bold][-1] == "0.000"
    assert "never predicts “1”" in str(report) and "almost perfect" not in str(report)


def test_weights_are_in_the_file_s_units():
    frame = rows() * [100, 0.01, 0] + [5, 1, 0]
    frame.insert(2, "side", np.tile(["left", "right"], 30))
    frame["y"] = 2 * frame.x0 - 300 * frame.x1 + 40 * (frame.side == "right") + 7
    expected = [["x0", "2"], ["side = right, against left", "40"], ["x1", "−300"], ["(intercept)", "7"]]
    assert [row[:2] for row in own_data.weights(study_of(frame)).rows[1:]] == expected


def test_the_weights_of_gaps_and_pooled_words_give_the_model_s_predictions():
    study = study_of(flats())
    fit, X = study.best_straight.fit, study.problem.X
    names, w, b, _ = in_own_units(fit, X)
    columns = {
        "area": X.area.fillna(X.area.iloc[study.problem.split.train].median()),
        "area is missing": X.area.isna(),
        "district = (missing), against east": X.district.isna(),
        "district = (other), against east": X.district == "docks",
    } | {f"district = {word}, against east": X.district == word for word in ("north", "west")}
    by_hand = pd.DataFrame(columns)[names].to_numpy(float) @ w + b
    np.testing.assert_allclose(by_hand.ravel(), fit.model.predict(fit.inputs(X)))


def test_every_raw_row_gets_a_prediction():
    study = study_of(flats())
    new = pd.DataFrame({"district": ["west", "WEST ", "moon", None, "east"], "area": [50, 50, 50, None, 100]})
    y_hat = study.predict(write(new, "new.csv", sep=";"))
    np.testing.assert_allclose(y_hat, study.predict(new))
    assert y_hat[[0, 1, 4]] == pytest.approx([1000, 1000, 1300], rel=0.08) and np.isfinite(y_hat).all()
    with pytest.raises(ValueError, match="'area'"):
        study.predict(new[["district"]])


def test_the_sheet_that_a_refusal_asks_for_can_be_named():
    study = study_of(frame := rows())
    with pd.ExcelWriter("new.xlsx") as book:
        frame[:5].to_excel(book, sheet_name="2024", index=False)
        frame[5:12].to_excel(book, sheet_name="2025", index=False)
    with pytest.raises(ValueError, match="sheet="):
        study.predict("new.xlsx")
    np.testing.assert_allclose(study.predict("new.xlsx", sheet="2025"), study.predict(frame[5:12]))
    assert "Saved all 7 rows" in str(own_data.predictions(study, "new.xlsx", sheet="2025"))


def test_classes_are_predicted_as_the_file_has_them():
    new = pd.DataFrame({"x0": [3, -3], "x1": [0, 0]})
    assert study_of(labelled(rows(), 1, 0)).predict(new).tolist() == [1, 0]
    assert study_of(labelled(rows())).predict(new).tolist() == ["up", "down"]


def test_the_file_of_predictions_keeps_every_cell_and_runs_no_formula():
    study = study_of(labelled(rows(), "=yes", "no"))
    notes = ["=1+1", "+cmd", "-2+3", "@sum", "\t=1", "-1.5", "-1,5", "-", "007"]
    path = write(pd.DataFrame({"=note": notes, "x0": "3.00", "x1": "-1e-3"}), "new.csv")
    report = own_data.predictions(study, path)
    with Path("my_data/results/new_predictions.csv").open(encoding="utf-8-sig", newline="") as file:
        names, *saved = csv.reader(file)
    assert names == ["'=note", "x0", "x1", "predicted y", "probability of =yes", "probability of no"]
    assert [row[0] for row in saved] == [f"'{note}" for note in notes[:5]] + notes[5:]
    assert {tuple(row[1:4]) for row in saved} == {("3.00", "-1e-3", "'=yes")} and "Saved all 9 rows" in str(report)


def test_every_result_names_its_file_and_target_as_plain_text():
    frame = rows(60, 3).set_axis([*ODD_NAMES, "<i>"], axis=1)
    study = own_data.compare(read_table(write(frame, "it's.csv")))
    for report in own_data.scores(study), own_data.weights(study), own_data.predictions(study, "it's.csv"):
        html = report._repr_html_()
        assert "“&lt;i&gt;” in it&#x27;s.csv" in html and "<i>" not in html and "<b>bold" not in html
