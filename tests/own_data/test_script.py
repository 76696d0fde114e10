"""The printed program repeats the study, and takes a raw file to predictions, without mlnotes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import root_mean_squared_error

from mlnotes import own_data, read_table

from .data import ODD_NAMES, days, flats, labelled, rows, study_of, write


def run(study):
    code, program = own_data.sklearn_code(study), {}
    assert "mlnotes" not in code
    exec(code, program)
    return program


def assert_reproduces(study, path="mine.csv"):
    program = run(study)
    X, y = program["X_test"], program["y_test"]
    assert list(program["models"]) == list(study.results)
    for name, result in study.results.items():
        model = program["models"][name]
        if study.problem.kind == "regression":
            error = root_mean_squared_error(y, model.predict(X))
        else:
            own = (model.predict_proba(X) * (y.to_numpy()[:, None] == model.classes_)).sum(axis=1)
            error = -np.log(np.maximum(own, np.finfo(float).eps)).mean()
        assert error == pytest.approx(result.test_error, rel=1e-4), name
        assert model.score(X, y) == pytest.approx(result.test_score, abs=1e-4), name
    assert_same_predictions(study, program, path)
    return program


def assert_same_predictions(study, program, path):
    program["predict_file"](path, to=f"for {Path(path).stem}.csv")
    theirs, ours = pd.read_csv(f"for {Path(path).stem}.csv").iloc[:, -1], study.predict(path)
    assert theirs.tolist() == (ours.tolist() if ours.dtype.kind == "U" else pytest.approx(ours, rel=1e-4))


@pytest.mark.slow
@pytest.mark.parametrize("target", ["body_mass_g", "sex"])
def test_the_penguins(target):
    assert_reproduces(own_data.compare(read_table(own_data.PENGUINS, target)), own_data.NEW_PENGUINS)


BASE = rows(80, 3)
AWKWARD = {
    "few rows": rows(10),
    "many columns": rows(20, 60),
    "rare classes": BASE.assign(y=["lone", *["five"] * 5, *labelled(BASE).y[6:]]),
    "separable": BASE.assign(y=(BASE.x0 > 0).astype(int)),
    "many classes": BASE.assign(y=[f"a long label {rank * 7 // 80}" for rank in BASE.y.argsort().argsort()]),
    "constant columns": BASE.assign(x1=(np.arange(80) == 7).astype(int)),
    "collinear": BASE.assign(x1=BASE.x0 + BASE.x2),
    "extreme units": BASE * [1e-6, 1, 1e6, 1e7] + [0, 1e6, 0, 0],
    "tiny target": BASE * [1, 1, 1, 1e-6],
    "skewed": BASE.assign(y=np.exp(BASE.y / 3)),
    "gaps and words": flats(),
    "only words": flats()[["district", "rent"]],
    "copies": pd.concat([rows(30)] * 3),
    "dated": BASE.assign(x1=days(80)),
    "only a date": pd.DataFrame({"day": days(80), "y": np.arange(80) + BASE.y}),
    "only a serial date": pd.DataFrame({"date": 45_000 + np.arange(80), "y": np.arange(80) + BASE.y}),
    "only months": pd.DataFrame({"month": [f"{m % 12 + 1:02}.{2015 + m // 12}" for m in range(80)], "y": BASE.y}),
    "a class that comes late": BASE.assign(x1=days(80), y=[*labelled(BASE).y[:74], *["new"] * 6]),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_table(name):
    study = study_of(AWKWARD[name])
    assert_reproduces(study)
    report = f"{own_data.scores(study)} {own_data.weights(study)}"
    assert "nan" not in report and ("“lone”" in report) == (name == "rare classes")


def test_new_rows_may_have_gaps_and_unseen_words_and_nothing_is_replaced():
    study = study_of(flats())
    program = run(study)
    Path("new.csv").write_text("note;district;area\n=1+1; West;?\n-3;moon;50\n;NA;\n")
    assert_same_predictions(study, program, "new.csv")
    assert pd.read_csv("for new.csv").note[:2].tolist() == ["'=1+1", "-3"]
    with pytest.raises(FileExistsError):
        program["predict_file"]("new.csv", to="mine.csv")
    with pytest.raises(ValueError, match="large"):
        program["predict_file"](write(pd.DataFrame({"district": ["west"], "area": ["large"]}), "stray.csv"))


TOWNS = flats().replace({"west": "West Süd"})
TEXT = TOWNS.to_csv(index=False, lineterminator="\n")


@pytest.mark.parametrize(
    "content",
    [
        f'"Flats, to let"\n\n{TEXT}'.encode(),
        TEXT.replace(",", "\t").encode("utf-8-sig"),
        TOWNS.to_csv(index=False, sep=" ", na_rep="NA").encode(),
    ],
    ids=["a title", "tabs", "spaces"],
)
def test_a_file_like_the_first_needs_no_options(content):
    Path("mine.csv").write_bytes(content)
    study = own_data.compare(read_table("mine.csv"))
    program = run(study)
    assert_same_predictions(study, program, "mine.csv")
    assert_same_predictions(study, program, write(TOWNS, "unicode.csv"))


def test_other_layouts_and_spellings_get_the_study_s_predictions():
    study = study_of(TOWNS)
    program = run(study)
    for name, text in {
        "trailing": "id,area,floor,district,lift\n1,50,7,north,1,\n2,60,8,West Süd,1,\n",
        "spellings": "AREA,District\n50,west  süd\n50,West Süd.\n50,West Su\u0308d\n",
    }.items():
        Path(f"{name}.csv").write_text(text, "utf-8")
        assert_same_predictions(study, program, f"{name}.csv")
    with pd.ExcelWriter("book.xlsx") as book:
        pd.DataFrame({"About": ["flats"]}).to_excel(book, sheet_name="About", index=False)
        TOWNS.to_excel(book, sheet_name="Rows", startrow=2, index=False)
    assert_same_predictions(study, program, "book.xlsx")


def test_a_file_that_the_program_cannot_read_is_refused_with_a_remedy():
    predict_file = run(study_of(TOWNS))["predict_file"]
    Path("new.csv").write_bytes(f"Flats\n\n{TEXT}".encode("cp1252"))
    with pytest.raises(ValueError, match="Pass its encoding"):
        predict_file("new.csv")
    with pytest.raises(ValueError, match="column called 'area'"):
        predict_file(write(TOWNS[["district"]], "narrow.csv"))
    Path("wide.csv").write_text("area,district\n1,250,north\n")
    with pytest.raises(pd.errors.ParserWarning):
        predict_file("wide.csv")
    predict_file("new.csv", encoding="cp1252", skiprows=2)
    assert len(pd.read_csv("predictions.csv")) == len(TOWNS)


@pytest.mark.parametrize("marks", [",.", ".,"])
def test_numbers_are_read_as_the_first_file_wrote_them(marks):
    frame, table = rows(40, 3), str.maketrans(",.", marks)
    frame["x0"] = [f"{5000 + 900 * x:,.2f} €".translate(table) for x in frame.x0]
    frame["x1"] = [f"{x:.1f} kg".translate(table) for x in frame.x1]
    frame["x2"] = [f"{x:.1f}%".translate(table) for x in frame.x2]
    study = own_data.compare(read_table(write(frame, sep=";", decimal=marks[1])))
    program = run(study)
    np.testing.assert_allclose(program["features"](program["read"]("mine.csv")), study.problem.X)


def test_a_code_for_a_gap_is_one_however_it_is_written():
    frame = rows()
    frame.loc[::5, "x0"] = -999
    study = own_data.compare(read_table(write(frame), missing=[-999]))
    assert_same_predictions(study, run(study), "mine.csv")


def test_names_and_words_stay_text():
    frame = rows(60, 3).set_axis([*ODD_NAMES, "{y}'); 1/0 #"], axis=1)
    frame.insert(0, '"""; 1/0 # id', np.arange(60) // 3)
    frame.insert(1, "word", np.tile(["=1+1", "'70s", "Lasso("], 20))
    study = study_of(frame)
    program = run(study)
    assert (program["NUMBERS"], program["TARGET"]) == (ODD_NAMES, frame.columns[-1])
    assert program["X"].word.tolist() == frame.word.tolist() and not study.problem.split.plain
