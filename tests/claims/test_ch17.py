import numpy as np
import pytest
from sklearn import metrics

import mlnotes
from mlnotes import sigmoid
from mlnotes.explore import ch17 as figures
from mlnotes.practice.ch17 import exact_auc

pytestmark = pytest.mark.slow  # the lesson repeats its experiments hundreds of times


def rates(lesson, threshold):
    return [np.mean(lesson.p[lesson.y_val == label] >= threshold) for label in (1, 0)]


def brier(p, y):
    return np.mean((p - y) ** 2)


def fresh(lesson, seed):
    """A new training set, and a large validation set with the new model's probabilities."""
    rng = np.random.default_rng(100 + seed)
    (X, y), (X_val, y_val) = lesson.pumps(5_000, rng), lesson.pumps(50_000, rng)
    return X, y, X_val, y_val, mlnotes.logistic(X, y).predict_proba(X_val)[:, 1]


def test_the_measures_at_one_half(lesson, says):
    y, flagged = lesson.y_val, lesson.p >= 0.5
    says(f"model scores {np.mean(flagged == y):.2%}, and doing nothing scores {1 - y.mean():.2%}")
    says(f"{lesson.tp} of our {lesson.tp + lesson.fp} alarms", f"only {lesson.tp} of {y.sum()} failures")
    says(f"recall is {lesson.recall:.3f} and F1 is {lesson.f1:.2f}")
    says(f"balanced accuracy, is {metrics.balanced_accuracy_score(y, flagged):.2f}")


def test_the_curves(lesson, says):
    y, p = lesson.y_val, lesson.p
    says("recall is {:.2f} and the false positive rate is {:.2f}".format(*rates(lesson, 0.02)))
    assert rates(lesson, 0.03)[0] < 0.75 < rates(lesson, 0.02)[0]
    area = metrics.roc_auc_score(y, p)
    says(f"Ours is {area:.3f}", f"The AUC stays at {area:.3f}")
    assert np.isclose(exact_auc(y, p.round(2)), metrics.roc_auc_score(y, p.round(2)))
    explorer = figures.prevalence(y, p)
    for share in (0.5, 0.02, 0.002):
        weights = np.where(y, share / y.mean(), (1 - share) / (1 - y.mean()))
        precision = metrics.precision_score(y, p >= 0.05, sample_weight=weights)
        says(rf"{precision:.2g} when \pi = {share}")
        explorer.move(prevalence=share)
        average = metrics.average_precision_score(y, p, sample_weight=weights)
        assert f"precision {precision:.2g}. AUC {area:.3f}, average precision {average:.2f}" in explorer.readout


def test_the_costs(lesson, says):
    y, p = lesson.y_val, lesson.p
    cheapest = [
        min(figures.THRESHOLDS, key=lambda t: np.sum(np.where(y, miss * (p < t), p >= t))) for miss in (1, 4, 9, 19)
    ]
    says(f"the cheapest threshold is {cheapest[0]}.", "thresholds are {}, {} and {}".format(*cheapest[1:]))
    says(f"from {lesson.cost(y, p, 0.5):,} at 0.5 to {lesson.cost(y, p, 0.05):,}")
    says(f"promise {np.mean(lesson.reported):.2f} and pay {np.mean(lesson.real):.2f}")
    gaps = np.subtract(lesson.real, lesson.reported)
    assert gaps.mean() > 4 * gaps.std() / np.sqrt(len(gaps))  # no accident of the seed


def test_the_health_records(lesson, says):
    _, fp, _, tp = metrics.confusion_matrix(lesson.poor, lesson.risk >= 0.05).ravel()
    assert not np.any(lesson.poor[lesson.risk >= 0.5])
    says(f"Its AUC is {metrics.roc_auc_score(lesson.poor, lesson.risk):.2f}")
    says(f"finds {tp} of the {lesson.poor.sum()}, with {fp:,} false alarms")


def test_calibration(lesson, says):
    y, p, group = lesson.y_val, lesson.p, lesson.group
    said = p[group].mean()
    noise = np.sqrt(said * (1 - said) / group.sum())
    assert abs(said - y[group].mean()) < 2 * noise
    says(f"among {group.sum()} pumps has a standard error of about {noise:.2f}")
    shifted = sigmoid(lesson.model.scores(lesson.X_val) + 2)
    says(f"from {brier(p, y):.4f} to {brier(shifted, y):.4f}", f"every pump scores {brier(y.mean(), y):.4f}")
    low, high = sigmoid(np.log([1 / 19, 19]) / 3)
    assert np.allclose(figures.diagram_to_read().figure.axes[0].lines[1].get_ydata()[[0, -1]], [low, high])
    says(f"rains on {high:.0%} of days, and when it says 0.05, on {low:.0%}")


def test_balancing(lesson, says):
    k = np.sum(lesson.y == 0) / lesson.y.sum()
    says(f"has {lesson.y.sum()} failures, so k = {k:.0f}", rf"\log 50 = {np.log(k):.1f}", f"k) = {1 / (1 + k):.2f}")
    said = lesson.fits["weighted"].predict_proba(lesson.X_val)[:, 1]
    says(f"leaps from {lesson.recall:.2f} to {metrics.recall_score(lesson.y_val, said >= 0.5):.2f}")
    says(f"mean p is {said.mean():.2f}, where {lesson.y_val.mean():.2f} of the pumps")
    assert abs(lesson.repair.w[0] - 1) < 0.1 and abs(lesson.repair.b + np.log(k)) < 0.1


@pytest.mark.parametrize("seed", range(5))
def test_the_cost_rule_and_the_effect_of_balancing_hold_on_fresh_pumps(lesson, seed):
    X, y, X_val, y_val, p = fresh(lesson, seed)
    assert lesson.cost(y_val, p, 0.05) < 1.04 * min(lesson.cost(y_val, p, t) for t in figures.THRESHOLDS)
    weighted = lesson.fit(X, y, class_weight="balanced")
    scores = weighted.decision_function(X_val)
    assert abs(metrics.roc_auc_score(y_val, scores) - metrics.roc_auc_score(y_val, p)) < 0.005
    assert brier(sigmoid(scores), y_val) > 5 * brier(p, y_val)
    assert brier(sigmoid(scores - np.log(np.sum(y == 0) / y.sum())), y_val) < 1.03 * brier(p, y_val)


def test_the_odds_ratios(lesson, says):
    result = lesson.result
    says(f"weight is {result.estimates[1]:.2f}, with a standard error of {result.standard_errors[1]:.3f}")
    says(f"simulated {np.std(lesson.refits):.2f}", f"p-value of {result.p_values[3]:.2f}")
    says("between {:.2f} and {:.2f}".format(*np.exp(result.intervals()[1])))
    says(f"0.01 to {sigmoid(np.log(4 / 99)):.3f}", f"0.5 only to {sigmoid(np.log(4)):.1f}")
    counts = lesson.sm.datasets.china_smoking.load_pandas().data.loc["Beijing"].to_numpy(int)
    study = mlnotes.inference(np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts), loss="log")
    says("({} / {}) / ({} / {})".format(*counts) + f" = {np.exp(study.estimates[1]):.2f}")
    says("interval is {:.2f} to {:.2f}".format(*np.exp(study.intervals()[1])))


def test_wald_intervals_cover_the_truth_on_fresh_pumps(lesson):
    rng = np.random.default_rng(1)
    ends = np.array([mlnotes.inference(*lesson.pumps(4_000, rng), loss="log").intervals()[1:] for _ in range(150)])
    assert 0.92 < np.mean((ends[..., 0] < [1.6, 0.15, 0]) & (ends[..., 1] > [1.6, 0.15, 0])) < 0.98


def test_the_planted_bug_and_the_ring(lesson, says):
    says(f"it returns {lesson.validation_auc(lesson.X, lesson.y, lesson.X_val, lesson.y_val):.2f}")
    scores = mlnotes.logistic(lesson.X_ring, lesson.y_ring).scores(lesson.X_ring)
    says(f"yet the AUC is {metrics.roc_auc_score(lesson.y_ring, scores):.2f}")
