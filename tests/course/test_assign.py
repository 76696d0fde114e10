"""`mlnotes assign`, and every chapter's homework as a student reads and runs it. test_marking.py has nbgrader."""

import ast
import builtins
import itertools
import json
import os
import re
import sys
from unittest.mock import Mock

import nbformat
import pytest

from mlnotes.checking.problem import draw
from mlnotes.course import assignment, homework
from mlnotes.course.cells import text
from mlnotes.course.cli import main
from mlnotes.course.context import Lesson
from tools.chapters import run_cell

from .answers import right_answers, role

# Words that point at a part of the lesson which the homework does not have.
DANGLING = (
    r"\b((formula|table|code|function|rules?|cell|wrote|data) above|this chapter|chapter \d+ gives|lesson|explorer"
    r"|read(ing)? on|look(ing)? back|our (loop|pumps|model)|the (figure|two bars|map))\b|`check\b"
)


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    seeds = itertools.count(1_000_003, 7919)
    monkeypatch.setattr(assignment.secrets, "randbits", lambda bits: next(seeds))


@pytest.fixture
def shown(monkeypatch):
    """The verdicts that the tests display."""
    monkeypatch.setattr(homework, "display", (verdicts := []).append)
    return verdicts


def released(cell):
    return text(cell).partition("### BEGIN HIDDEN TESTS")[0]


def marks(cells, answers, names=None):
    """Run the notebook with these answers in it, and give each test's points as nbgrader would."""
    names, earned = {"__name__": "__main__"} if names is None else names, {}
    for cell in cells:
        if cell["cell_type"] == "code":
            try:
                run_cell(answers.get(cell["id"], text(cell)), names)
            except homework.NoMarks:
                continue
            if role(cell, "grade"):
                earned[cell["id"].removeprefix("test-")] = role(cell, "points")
    return earned


def test_the_printed_solutions_get_full_marks_and_blanks_get_none(chapter, shown, monkeypatch):
    cells, practice = assignment.notebook(chapter[:2])["cells"], Lesson(chapter[:2]).practice
    full = 2 * len(practice.exercises) + len(practice.problems)
    assert sum(marks(cells, right_answers(chapter[:2], cells)).values()) == assignment.worth(cells) == full
    shown.clear()
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert marks(cells, {}) == {} and {verdict.status for verdict in shown} == {"waiting"}


def test_a_notebook_stands_alone_and_gives_nothing_away(chapter, shown):
    notebook, lesson = assignment.notebook(chapter[:2]), Lesson(chapter[:2])
    nbformat.validate(nbformat.reads(json.dumps(notebook), 4))
    cells, names = notebook["cells"], {"__name__": "__main__"}
    for cell in cells:
        if cell["cell_type"] == "code" and not role(cell, "grade"):
            run_cell(text(cell), names)
    assert lesson.context.about or lesson.context.section
    assert {*lesson.context.statements, *lesson.context.headings, *lesson.context.solved_by} <= set(
        lesson.practice.exercises
    )
    everything = "\n".join(map(released, cells))
    assert not re.search(r"figures\.|<details|seed=\d\d|by_hand", everything)
    assert set(re.findall(r"(?m)^def (\w+)", everything)) == set(lesson.practice.exercises)
    for task in lesson.exercises():
        prose = " ".join(source for kind, source in task.lead if kind == "markdown")
        assert not re.search(DANGLING, " ".join(prose.split()), re.IGNORECASE), task.name
        known = {*names, *dir(builtins), *re.findall(r"\w+", task.starter), *re.findall(r"`(\w+)`", lesson.about())}
        # A single letter is a symbol of the mathematics, such as the i of `y[i]`.
        used = re.findall(r"(?<![\w.\"])[A-Za-z_]\w+(?![\w=\"])", " ".join(re.findall("`([^`]+)`", prose)))
        assert set(used) - known <= {"rows", "level", "price"}, task.name


def test_a_problem_has_new_numbers_and_only_its_hidden_test_knows_the_answer(shown):
    cells = assignment.notebook("19")["cells"]
    for key, maker in Lesson("19").practice.problems.items():
        assert draw(maker, 0).text not in next(text(cell) for cell in cells if cell["id"] == f"text-0-problem-{key}")
    right = right_answers("19", cells)
    wrong = {name: re.sub(r"= (.*)", r"= tuple(np.add(\1, 1000))", answer) for name, answer in right.items()}
    visible = [cell | {"source": released(cell)} for cell in cells]
    said = []
    for answers in (right, wrong):
        shown.clear()
        marks(visible, answers)
        said.append(list(map(repr, shown)))
    assert said[0] == said[1] and len(said[0]) == 12 and marks(cells, wrong) == {}


def test_three_significant_figures_are_enough_and_each_listed_mistake_is_named(shown):
    for maker in Lesson("14").practice.problems.values():
        problem = draw(maker, 3)
        test = text(list(assignment._problem(1, "key", problem))[-1])
        for diagnosis, _, numbers in [("right", "", list(problem.answer.values())), *problem.mistakes]:
            names = {"answer_1": tuple(float(f"{number:.3g}") for number in numbers)}
            names["homework"] = homework.Homework("14", names)
            marks([{"id": "", "cell_type": "code", "source": test, "metadata": {"nbgrader": {}}}], {}, names)
            assert shown[-1].id == diagnosis and (problem.worked in shown[-1].footer) == (diagnosis != "right")


@pytest.mark.parametrize(
    ("answer", "diagnosis"),
    [
        ("1, 2", "recorded"),
        ("[1, 3 / 4]", "recorded"),
        ("1, ...", "blank"),
        ("1,5, 2", "count"),
        ("'1', 2", "not_a_number"),
    ],
)
def test_a_student_can_check_the_form_of_an_answer(answer, diagnosis, shown):
    homework.Homework("05", {"answer_1": eval(answer)}).check_form("answer_1", count=2)
    assert [verdict.id for verdict in shown] == [diagnosis]


def test_an_answer_that_knows_only_the_visible_inputs_gets_no_marks(shown):
    exercise = Lesson("00").practice.exercises["line"]
    table = {repr(case): exercise.solution(*case) for _, case in exercise.cases()}
    names = {"__name__": "__main__", "table": table}
    answers = {"exercise-line": "def line(*case):\n    return table.get(repr(case), np.zeros(1))"}
    assert marks(assignment.notebook("00")["cells"], answers, names) == {}
    assert [verdict.status for verdict in shown[:2]] == ["right", "wrong"]


@pytest.mark.parametrize(
    ("number", "name", "answer", "diagnosis"),
    [
        ("01", "line_gradient", "line_gradient = gradient", "borrowed_helper"),
        ("02", "mse_gradient", "def mse_gradient(*given):\n    return gradient(*given)", "borrowed_helper"),
        ("11", "safe_softmax", "def safe_softmax(Z):\n    return softmax(Z)", "borrowed_helper"),
        ("00", "line", "def my_line(x, m, c):\n    return m * x + c", "missing"),
    ],
)
def test_what_is_given_or_misnamed_is_no_answer(number, name, answer, diagnosis, shown):
    names = {"__name__": "__main__"}
    run_cell(f"{text(assignment.notebook(number)['cells'][1])}\n{answer}", names)
    with pytest.raises(homework.NoMarks):
        names["homework"].mark(name, seed=5)
    assert shown[-1].id == diagnosis


def test_marking_stops_if_the_tests_have_changed_or_cannot_run(monkeypatch, capsys):
    edition, lesson = Lesson("05").edition(), Lesson("05")
    with monkeypatch.context() as patch:
        patch.setattr(Lesson, "function", lambda self, name: "def fit_polynomial(degree, x, y): ...")
        homework.Homework("05", {}, edition)  # a student is told, and can go on
        assert edition in capsys.readouterr().out
        patch.setenv("NBGRADER_EXECUTION", "autograde")
        with pytest.raises(homework.CannotMark, match=edition):
            homework.Homework("05", {}, edition)
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    homework.Homework("05", {}, f"0.0.1 {edition.split()[1]}")  # another release with the same tests
    monkeypatch.setattr(lesson.practice.exercises["power_columns"], "solution", Mock(side_effect=AttributeError))
    with pytest.raises(AttributeError):
        homework.Homework("05", {}, edition)


def test_nbgrader_stops_in_an_environment_without_mlnotes(monkeypatch):
    monkeypatch.setitem(sys.modules, "mlnotes.course.marking", None)
    with pytest.raises(SystemExit, match="environment that has mlnotes"):
        exec(assignment.CONFIG, {"get_config": Mock()})


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_assign_changes_nothing_that_is_there(tmp_path):
    folder = tmp_path / "new" / "my homework 課程"
    main(["assign", "6", "05", "06", "--to", str(folder)])
    first = [f"source/homework-05-06/homework_{number}.ipynb" for number in ("05", "06")]
    assert sorted(contents(folder)) == ["nbgrader_config.py", *first]
    for name in contents(folder):
        (folder / name).write_bytes((folder / name).read_bytes() + b"\n\n")
    before = contents(folder)
    with pytest.raises(SystemExit, match="--name"):
        main(["assign", "05", "06", "--to", str(folder)])
    assert contents(folder) == before
    main(["assign", "05", "--to", str(folder), "--name", "resit"])
    after = contents(folder)
    seeds = [
        set(re.findall(rb"seed=\d+", each)) for each in (after.pop("source/resit/homework_05.ipynb"), after[first[0]])
    ]
    assert after == before and len(seeds[0] - seeds[1]) == 5


def test_an_instructors_own_settings_are_kept_and_the_lines_to_add_are_given(tmp_path):
    (config := tmp_path / "nbgrader_config.py").write_text(mine := "c.CourseDirectory.course_id = 'mine'\n")
    with pytest.raises(SystemExit) as refusal:
        main(["assign", "00", "--to", str(tmp_path)])
    assert list(tmp_path.iterdir()) == [config] and config.read_text() == mine
    config.write_text(mine := mine + str(refusal.value).partition("\n\n")[2])
    main(["assign", "00", "--to", str(tmp_path)])
    assert len(contents(tmp_path)) == 2 and config.read_text() == mine and len(ast.parse(mine).body) == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("05", "--to"),
        ("--to here", "CHAPTER"),
        ("05 99 --to here", "no chapter 99"),
        ("05 --to file", "is a file"),
        ("05 --to file/below", "file"),
        ("05 --to here --name ../up", "--name"),
        ("05 --to here --name a,b", "--name"),
    ],
)
def test_a_bad_argument_is_named_and_nothing_is_written(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit) as refusal:
        main(["assign", *arguments.split()])
    assert cause in (capsys.readouterr().err or str(refusal.value)).splitlines()[-1]
    assert list(tmp_path.iterdir()) == [tmp_path / "file"]


def test_an_interrupted_assignment_can_be_written_again(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", Mock(side_effect=[None, None, KeyboardInterrupt]))
        with pytest.raises(SystemExit, match="Stopped"):
            main(["assign", "05", "06", "--to", str(tmp_path)])
    main(["assign", "05", "06", "--to", str(tmp_path)])
    assert len(contents(tmp_path)) == 3
