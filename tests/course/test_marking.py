"""The commands of docs/homework.md, in their order, with real nbgrader and a class of four."""

import csv
import html
import multiprocessing
import os
import re
import runpy
import shlex
import sys
import zipfile

import nbformat
import pytest

from mlnotes.course import assignment
from tools.chapters import ROOT

from .answers import right_answers

NAME = "homework-05-06"
NUMBERS = ("05", "06")
BY_DOWNLOAD = {"blank_1", "careless_LATE_2", "Crashing Student_3"}
# Each bad answer, with what its feedback must say.
CARELESS = {
    "exercise-power_columns": ("from mlnotes.practice.ch05 import power_columns", "own solution"),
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
            for number in NUMBERS:
                file.writestr(f"blank_1_11_homework_{number}.ipynb", answered(folder, number, None))
                file.writestr(f"careless_LATE_2_12_homework_{number}-1.ipynb", answered(folder, number, CARELESS))
                name = f"Crashing Student_3_assignsubmission_file/homework_{number} (1).ipynb"
                file.writestr(name, answered(folder, number, CRASHING))

    def configure():
        with (folder / "nbgrader_config.py").open("a") as config:
            config.write("c.Execute.timeout = 3\n")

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
        "careless_LATE_2": (11, 24),
        "Crashing Student_3": (16, 24),
    }
    assert len(list((student / NAME / "feedback").glob("*/*.html"))) == 2

    for who, bad in {"careless_LATE_2": CARELESS, "Crashing Student_3": CRASHING}.items():
        with Gradebook(f"sqlite:///{folder / 'gradebook.db'}") as book:
            grades = [grade for each in book.find_submission(NAME, who).notebooks for grade in each.grades]
            assert {grade.name.removeprefix("test-") for grade in grades if not grade.score} == set(bad)
        pages = html.unescape("".join(page.read_text("utf-8") for page in (folder / "feedback" / who / NAME).iterdir()))
        for name, (_, diagnosis) in bad.items():
            task = re.search(rf'name="comment-{name}"(.*?)(?=name="comment-|</html>)', pages, re.DOTALL)[1]
            assert diagnosis in task and "HIDDEN TESTS" not in task, name


@pytest.mark.slow
def test_an_instructors_own_solution_is_still_kept_from_the_release():
    from mlnotes.course.marking import ClearSolutions

    notebook = nbformat.reads(assignment.serialise(assignment.notebook("00")).decode(), 4)
    ours, rewritten = (cell for cell in notebook.cells if cell.metadata.nbgrader.solution)
    starter, rewritten.source = ours.source, "### BEGIN SOLUTION\nsecret = 1\n### END SOLUTION"
    notebook.cells.append(nbformat.v4.new_code_cell("secret = 2", metadata={"nbgrader": {"solution": True}}))
    ClearSolutions().preprocess(notebook, {})
    assert (
        ours.source == starter and rewritten.source == notebook.cells[-1].source == ClearSolutions().code_stub["python"]
    )
