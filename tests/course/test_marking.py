"""The commands of docs/homework.md, in their order, with real nbgrader and a class of four."""

import csv
import html
import json
import multiprocessing
import os
import re
import runpy
import shlex
import sys
import zipfile
from types import SimpleNamespace

import nbformat
import pytest

from mlnotes.course import assignment
from mlnotes.course.homework import CannotMark
from tools.chapters import ROOT

from .answers import right_answers

NAME = "homework-05-06"
NUMBERS = ("05", "06")
BY_DOWNLOAD = {"blank_1", "careless_2", "Crashing Student_3"}
SPOILER = "np = range = fit_polynomial = mlnotes.least_squares = 0"  # the right answers after it need these
# Each bad answer, with what its feedback must say.
CARELESS = {
    "exercise-power_columns": (f"from mlnotes.practice.ch05 import power_columns\n{SPOILER}", "own solution"),
    "exercise-learning_point": ("def learning_point(x, y:", "SyntaxError"),
    "exercise-choose_degree": ("def choose_degree(*given):\n    return 1 / 0", "ZeroDivisionError"),
    "problem-interaction": ("answer_1 = (1000, 1000)", "Worked solution"),
    "exercise-ridge_objective": (
        "def ridge_objective(X, y, w, b, alpha):\n    return np.mean((y - X @ w - b) ** 2) - alpha / 2 * w @ w",
        "<code>return np.mean(",
    ),
    "exercise-shrink": ("def shrink(*given):\n    while True:\n        pass", "never ends"),
    "exercise-solve_ridge": ("import sys\nsys.exit()", "SystemExit"),
}
CRASHING = {
    "exercise-power_columns": ("while True:\n    pass", "stopped after 3 seconds"),
    "exercise-choose_degree": ("exit()", "Python ended"),
    "exercise-decay_step": ("import os\nos._exit(1)", "Python ended"),
    "exercise-solve_ridge": ("import os\ndef solve_ridge(*given):\n    os._exit(1)", "Python ended"),
}


def answered(folder, number, bad):
    """The released notebook, with right answers except for the bad ones. None leaves it blank."""
    source, notebook = (
        nbformat.read(folder / f"{part}/{NAME}/homework_{number}.ipynb", 4) for part in ("source", "release")
    )
    answers = {} if bad is None else right_answers(number, source.cells) | {name: bad[name][0] for name in bad}
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
        if bad is None and cell.id.startswith("test-"):  # neither of these may earn a blank its marks
            cell.source, cell.metadata.tags = "pass", ["skip-execution"]
    if bad is CRASHING:  # as an editor other than Jupyter allows
        notebook.cells = [cell for cell in notebook.cells if cell.id not in ("setup", "test-exercise-shrink")]
    if bad is CARELESS:  # a cell that was duplicated, and one that was pasted from other homework
        for name in (notebook.cells[-2].id, "elsewhere"):
            grading = notebook.cells[-2].metadata.nbgrader | {"grade_id": name}
            notebook.cells.insert(2, nbformat.v4.new_code_cell("pass", metadata={"nbgrader": grading}))
    return nbformat.writes(notebook)


def run(command, folder, settings):
    """As `python -m` would, with Jupyter settings of its own."""
    os.chdir(folder)
    os.environ.update(JUPYTER_CONFIG_DIR=str(settings), JUPYTER_DATA_DIR=str(settings))
    sys.argv = command
    runpy.run_module(command[0], run_name="__main__")


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader's exchange does not run on Windows")
def test_the_guide_leads_to_marks_and_feedback(tmp_path):
    from nbgrader.api import Gradebook  # here, since the import takes seconds and the quick tier collects this file

    folder, student, settings, exchange = (tmp_path / name for name in ("homework", "student", "jupyter", "exchange"))
    for made in (student, settings, exchange):
        made.mkdir()
    (settings / "nbgrader_config.py").write_text(f"c.Exchange.root = {str(exchange)!r}")
    processes = multiprocessing.get_context("forkserver")  # importing nbgrader takes longer than most of its commands
    processes.set_forkserver_preload(["nbgrader.apps", "mlnotes.course.marking", __name__])

    def hand_in_by_exchange():
        for number in NUMBERS:
            (student / NAME / f"homework_{number}.ipynb").write_text(answered(folder, number, {}), encoding="utf-8")

    def download():
        (archive := folder / "downloaded" / NAME / "archive").mkdir(parents=True)
        with zipfile.ZipFile(archive / "submissions.zip", "w") as file:
            file.writestr("blank_1_110_homework_05.ipynb", answered(folder, "05", None))
            for number in NUMBERS:
                file.writestr(f"careless_LATE_2_1{number}_my work.ipynb.json", answered(folder, number, CARELESS))
                name = f"Crashing Student_3_assignsubmission_file/homework_{number} (1).ipynb"
                file.writestr(name, answered(folder, number, CRASHING))

    def configure():
        with (folder / "nbgrader_config.py").open("a") as config:
            config.write("c.Execute.timeout = 3\n")
        late = folder / "submitted/careless_2" / NAME
        (late / "homework_06.ipynb").rename(late / "put here by hand.ipynb")

    before = {"zip_collect": download, "submit": hand_in_by_exchange, "autograde": configure}
    guide = (ROOT / "docs/homework.md").read_text(encoding="utf-8")
    here = tmp_path
    for command in map(shlex.split, "".join(re.findall(r"```sh\n(.*?)```", guide, re.DOTALL)).splitlines()):
        if command[0] == "cd":
            here /= command[1]
            continue
        if command[1] == "release_feedback":  # as the guide says, for work that came another way
            command.append(f"--CourseDirectory.student_id_exclude={','.join(BY_DOWNLOAD)}")
        before.get(command[1], lambda: None)()
        process = processes.Process(target=run, args=(command, student if "--course" in command else here, settings))
        process.start()
        process.join()
        assert process.exitcode == 0, command

    for number in NUMBERS:
        source, release = (
            (folder / part / NAME / f"homework_{number}.ipynb").read_text("utf-8") for part in ("source", "release")
        )
        seeds = re.findall(r"seed=(\d+)", source)
        assert len(seeds) == 5 and not any(secret in release for secret in [*seeds, "mark_numbers", "YOUR CODE HERE"])

    with (folder / "marks.csv").open() as file:
        scores = {row["student_id"]: (float(row["score"]), float(row["max_score"])) for row in csv.DictReader(file)}
    (by_exchange,) = scores.keys() - BY_DOWNLOAD
    assert scores == {
        by_exchange: (24, 24),
        "blank_1": (0, 24),
        "careless_2": (11, 24),
        "Crashing Student_3": (16, 24),
    }
    assert len(list((student / NAME / "feedback").glob("*/*.html"))) == 2

    for who, bad in {"careless_2": CARELESS, "Crashing Student_3": CRASHING}.items():
        with Gradebook(f"sqlite:///{folder / 'gradebook.db'}") as book:
            grades = [grade for each in book.find_submission(NAME, who).notebooks for grade in each.grades]
            assert {grade.name.removeprefix("test-") for grade in grades if not grade.score} == set(bad)
        pages = html.unescape("".join(page.read_text("utf-8") for page in (folder / "feedback" / who / NAME).iterdir()))
        for name, (_, diagnosis) in bad.items():
            task = re.search(rf'name="comment-{name}"(.*?)(?=name="comment-|</html>)', pages, re.DOTALL)[1]
            assert diagnosis in task and "HIDDEN TESTS" not in task, name


def source(chapter="00"):
    return nbformat.reads(assignment.serialise(assignment.notebook(chapter)).decode(), 4)


@pytest.mark.slow
def test_nothing_that_an_instructor_tries_out_or_solves_is_released():
    from mlnotes.course.marking.preparation import ClearSolutions

    notebook = source()
    tried, rewritten = (cell for cell in notebook.cells if cell.metadata.nbgrader.solution)
    starter, tried.source, rewritten.source = tried.source, "secret", "### BEGIN SOLUTION\nsecret\n### END SOLUTION"
    own = {"nbgrader": {"solution": True, "grade_id": "own"}}
    notebook.cells += [nbformat.v4.new_code_cell("secret", metadata=own), nbformat.v4.new_code_cell("")]
    ClearSolutions().preprocess(notebook, {})
    assert tried.source == starter and "secret" not in json.dumps(notebook)
    notebook.cells[-1].source = "a_trial = 1"
    with pytest.raises(ValueError, match="a_trial"):
        ClearSolutions().preprocess(notebook, {})


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A released assignment. `work` writes a student's version of one of its notebooks."""
    from nbgrader.apps import ZipCollectApp
    from nbgrader.coursedir import CourseDirectory

    monkeypatch.chdir(tmp_path)
    for path, notebook in assignment.write(tmp_path, NAME, list(NUMBERS)).items():
        (release := tmp_path / "release" / NAME).mkdir(parents=True, exist_ok=True)
        (release / path.name).write_text(json.dumps(notebook))

    def work(path, number, *answers, **metadata):
        notebook = nbformat.read(release / f"homework_{number}.ipynb", 4)
        notebook.cells += map(nbformat.v4.new_code_cell, answers)
        notebook.metadata.update(metadata)
        (path := tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, path)

    app = ZipCollectApp()
    app.coursedir = CourseDirectory(assignment_id=NAME)
    return SimpleNamespace(app=app, work=work)


def last_cells(folder):
    return {
        path.relative_to(folder).as_posix(): nbformat.read(path, 4).cells[-1].source for path in folder.rglob("*.ipynb")
    }


@pytest.mark.slow
def test_a_download_is_sorted_by_student_content_and_time(course, tmp_path):
    from mlnotes.course.marking.submissions import Extractor

    for name, number, *answers in [
        ("ada_LATE_12_3456_homework_06.ipynb", "05", "ada"),
        ("ada_12_3457_homework_05.ipynb", "05"),
        ("__MACOSX/._ada_12_3456_homework_06.ipynb", "05", "hidden"),
        ("Week 3_b_lee_attempt_2027-01-03-09-00-00_a.ipynb", "05", "later"),
        ("Week 3_b_lee_attempt_2027-01-02-10-00-00_b.ipynb", "05", "earlier"),
        ("Week 3_b_lee_attempt_2027-01-02-10-00-00_c.ipynb", "06", "only"),
        ("Week 3_c_lee_attempt_2027-01-01-10-00-00_a.ipynb", "05", "another lee"),
        ("34-805 - Brown, Cy - Jan 9, 2027 905 PM/a.ipynb", "05", "earlier"),
        ("34-805 - Brown, Cy - Jan 10, 2027 1205 AM - a.ipynb", "05", "later"),
        ("Di Two_77_assignsubmission_file/zipped/a.ipynb", "05", "one"),
        ("Di Two_77_assignsubmission_file/zipped/b.ipynb", "05", "two"),
        ("emailed/draft.txt", "06", "first"),
        ("emailed/final.txt", "06", "first", "second"),
    ]:
        course.work(f"archive/{name}", number, *answers)
    course.work("archive/ada_12_3458_no stamp.ipynb", "06", "exported", mlnotes_homework="")
    for name in ("ada_12_3459_notes.pdf", "pat_13_3460_only.pdf", "index.html"):
        (tmp_path / "archive" / name).write_text("%PDF")
    (out := tmp_path / "out").mkdir()
    Extractor(parent=course.app).extract("archive", "out")
    (out / "pat_13/pat_13_3460_only.ipynb").unlink()  # which autograde refuses
    assert last_cells(out) == {
        "ada_12/homework_05.ipynb": "ada",
        "ada_12/homework_06.ipynb": "exported",
        "b_lee/homework_05.ipynb": "later",
        "b_lee/homework_06.ipynb": "only",
        "c_lee/homework_05.ipynb": "another lee",
        "Brown Cy_34/homework_05.ipynb": "later",
        "Di Two_77/homework_05.ipynb": "one",
        "Di Two_77/homework_05 (another).ipynb": "two",
        "emailed/homework_06.ipynb": "second",
    }
    course.work("archive/nameless.ipynb", "05")
    with pytest.raises(SystemExit, match="Whose is nameless"):
        Extractor(parent=course.app).extract("archive", "out")


@pytest.mark.slow
def test_misnamed_work_takes_its_name_and_no_file_is_lost(course, tmp_path):
    from mlnotes.course.marking.submissions import name_notebooks

    course.work("ada/homework_05.ipynb", "06", "six")
    course.work("ada/homework_06.ipynb", "05", "draft")
    course.work("ada/homework_05-Copy1.ipynb", "05", "draft", "five")
    name_notebooks(course.app.config, NAME, notebooks := [str(tmp_path / "ada/homework_05.ipynb")])
    found = last_cells(tmp_path / "ada")
    assert found == {"homework_05.ipynb": "five", "homework_06.ipynb": "six", "homework_06 (another).ipynb": "draft"}
    assert sorted(map(os.path.basename, notebooks)) == sorted(found)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "metadata", "cause"),
    [("05", {}, "different work"), ("06", {assignment.STAMP: "resit"}, "other homework")],
)
def test_work_that_is_in_doubt_is_neither_marked_nor_exported(number, metadata, cause, course, tmp_path):
    from mlnotes.course.marking import Export
    from mlnotes.course.marking.preparation import OverwriteCells

    folder = tmp_path / "submitted/ada" / NAME
    course.work(folder / "homework_05.ipynb", "05", "one")
    course.work(folder / "second.ipynb", number, "two", **metadata)
    resources = {"metadata": {"path": str(folder)}, "nbgrader": {"assignment": NAME}}
    with pytest.raises(CannotMark, match=cause) as refusal:
        OverwriteCells().preprocess(None, resources)
    assert "second.ipynb" in str(refusal.value)
    with pytest.raises(SystemExit, match="ada.* is not marked"):
        Export(parent=course.app).export(SimpleNamespace(assignments=[SimpleNamespace(name=NAME)]))


@pytest.mark.slow
def test_a_log_line_costs_no_marks_and_a_failed_setup_gives_no_zero(tmp_path, monkeypatch):
    from nbgrader.utils import determine_grade

    from mlnotes.course.marking.execution import Execute

    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    notebook = source()
    cells = {cell.id: cell for cell in notebook.cells}
    cells[
        "exercise-line"
    ].source = (
        "import logging\nlogging.basicConfig()\ndef line(x, m, c):\n    logging.warning('hi')\n    return m * x + c"
    )
    upgraded = nbformat.from_dict(cells["setup"])
    upgraded.source = re.sub('edition=".*"', 'edition="0.1.0 12345678"', upgraded.source)
    notebook.cells = [cells["setup"], cells["exercise-line"], test := cells["test-exercise-line"], upgraded]
    with pytest.raises(CannotMark, match="0.1.0 12345678"):
        Execute().preprocess(notebook, {"metadata": {"path": str(tmp_path)}})
    assert "WARNING:root:hi" in str(test.outputs) and determine_grade(test) == (2, 2)
