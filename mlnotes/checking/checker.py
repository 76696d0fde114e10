"""Judge a student's function, and say what is wrong with it."""

import dis
import inspect
from collections.abc import Mapping
from types import CodeType

import numpy as np

from .attempt import PRINT_LIMIT, Attempt, Oversized, Runaway
from .exercise import Exercise, Function
from .search import find_slips
from .symptoms import example, in_place, raised, symptom, where
from .trial import Judged, Trial
from .verdict import Slip, Verdict

LIBRARIES = ("mlnotes.", "sklearn.", "scipy.", "statsmodels.")
FITS = {
    "mlnotes.": {
        *("least_squares", "ridge", "lasso", "elastic_net", "regularization_path", "logistic", "softmax", "huber"),
        *("inference", "gradient_descent", "DescentFormula", "fit"),
    },
    "sklearn.linear_model.": {"fit", "ridge_regression", "enet_path"},
    "statsmodels.": {"fit", "fit_regularized"},
}
BLANK = Verdict("waiting", "blank", "Replace each `...` with your own code, then run this cell again.")
ONE_CAUSE = "The result is the same for every input. That can have many causes, and here is a common one."
# Results that are this plainly wrong need no search.
PLAIN = {"no_return", "count", "swapped_results", "column", "one_entry", "not_a_number"}


def judge(exercise: Exercise, function: Function, seed: int = 0) -> Verdict:
    """Try the function on every case. Its own `print` calls show for the first case only."""
    if exercise.judge:
        return _own_judge(Judged(exercise, function, seed))
    trial = Trial(exercise, function, seed)
    _replay(trial.got[0])
    if error := next((call.error for call in trial.want if call.error), None):
        message = "The exercise's own solution raised an error, so your answer cannot be checked. Tell its author."
        return Verdict("unchecked", "broken_exercise", message, where(error, exercise.solution))
    changed = sorted({position for call in trial.got for position in call.changed})
    if not trial.failing and not changed:
        if borrowed := _borrowed(exercise, trial.got):
            return _wrong(borrowed)
        name = exercise.solution.__name__
        return Verdict("right", "right", f"`{name}` gives the right answer on all {len(trial.cases)} inputs.")
    if _has_blanks(function):
        return BLANK
    if stopped := _stopped(exercise, trial.got):
        return _wrong(stopped, example(trial))
    if exercise.planted and trial.behaves_like(exercise.planted):
        message = "The bug is still there. Find it, mend it, and run this cell again."
        return Verdict("waiting", "planted", message, example(trial))
    if changed:
        return _wrong(in_place(exercise.argument_names[changed[0]]), example(trial))
    return _diagnose(trial)


def _diagnose(trial: Trial) -> Verdict:
    """A wrong idea comes first, since it explains most. Then comes a slip, and last what the results show."""
    shown = example(trial)
    for mistake in trial.exercise.mistakes:
        if trial.behaves_like(mistake.gives) and trial.fresh.behaves_like(mistake.gives):
            constant = all(trial.agree(call, trial.got[0]) for call in trial.got)
            return Verdict(
                "wrong", mistake.id, f"{ONE_CAUSE} {mistake.message}" if constant else mistake.message, shown
            )
    seen = symptom(trial)
    if seen.id not in PLAIN and (slips := find_slips(trial)):
        return _named(slips, shown)
    if seen.id not in PLAIN and (names := _notebook_data(trial.function)):
        advice = f"Your function reads `{names[0]}` from the notebook, but the checker tries other data."
        return Verdict("wrong", "notebook_data", f"{advice} Work only from the arguments. {seen.message}", shown)
    return _wrong(seen, shown)


def _own_judge(trial: Judged) -> Verdict:
    exercise, function, call = trial.exercise, trial.function, trial.got[0]
    _replay(call)
    if not call.result and _has_blanks(function):
        return BLANK
    if call.error and (stopped := _stopped(exercise, [call])):
        return _wrong(stopped, where(call.error, function))
    if not call.result:
        verdict = _wrong(raised(call.error), where(call.error, function)) if call.error else call.result
        if verdict.status == "wrong" and (slips := find_slips(trial)):
            return _named(slips, verdict.example, footer="" if call.error else verdict.message)
        return verdict
    # The judge may use the solution, to set a par.
    theirs: Mapping[CodeType, tuple[str, str]] = {
        code: modules for code, modules in call.called.items() if modules[1] != exercise.judge.__module__
    }
    if function is exercise.solution:
        theirs = call.called
    if borrowed := _borrowed(exercise, [call._replace(called=theirs)]):
        return _wrong(borrowed)
    return call.result


def _named(slips: tuple[Slip, ...], shown: str, footer: str = "") -> Verdict:
    return Verdict("wrong", slips[0].id, " ".join(slip.message for slip in slips), shown, slips=slips, footer=footer)


def _wrong(slip: Slip, shown: str = "") -> Verdict:
    return Verdict("wrong", slip.id, slip.message, shown)


def _replay(call: Attempt) -> None:
    print(call.printed[:PRINT_LIMIT], end="")
    if len(call.printed) > PRINT_LIMIT:
        print("\n(Your function printed more, which is left out.)")


def _stopped(exercise: Exercise, calls: list[Attempt]) -> Slip | None:
    if any(isinstance(call.error, Oversized) for call in calls):
        return Slip("too_large", "The result holds thousands of values too many. Check what your function returns.")
    if any(isinstance(call.error, Runaway) for call in calls):
        message = (
            f"Your function was stopped, because it ran for over {exercise.seconds:g} seconds or filled the memory. "
            "Look for a loop that never ends: does each pass bring it nearer to its end?"
        )
        return Slip("runaway", message)
    if any(isinstance(call.error, SystemExit) for call in calls):
        return Slip("exit", "Your function calls `exit`, which ends a whole program. Leave a function with `return`.")
    return None


def _borrowed(exercise: Exercise, calls: list[Attempt]) -> Slip | None:
    """Did ready-made code do the work that the exercise asks for?"""
    called = {code: module for call in calls for code, (module, _) in call.called.items()}
    # An author who tries out an exercise in a notebook checks the solution itself.
    if exercise.solution.__module__ != "__main__" and any(code is exercise.solution.__code__ for code in called):
        return Slip("borrowed_solution", "That is the exercise's own solution. Write the function yourself.")
    for code, module in called.items():
        names = {code.co_name, code.co_qualname.partition(".")[0]}
        fits = any(module.startswith(library) and names & known for library, known in FITS.items())
        if (fits and not exercise.may_fit) or (module.startswith(LIBRARIES) and names & set(exercise.without)):
            message = f"The result is right, but `{code.co_qualname}` did the work. Write this one yourself, in NumPy."
            return Slip("borrowed_library", message)
    return None


def _has_blanks(function: Function) -> bool:
    """Is a `...` left in it? The one in `X[..., 0]` stands in a tuple beside an index, and is no blank."""
    constants = getattr(getattr(function, "__code__", None), "co_consts", ())
    return any(c is ... or (isinstance(c, tuple) and set(c) == {...}) for c in constants)


def _notebook_data(function: Function) -> list[str]:
    """The arrays and numbers that it takes from the notebook's own names."""
    if not inspect.isfunction(function):
        return []
    names = [step.argval for step in dis.get_instructions(function) if step.opname == "LOAD_GLOBAL"]
    return [name for name in names if isinstance(function.__globals__.get(name), np.ndarray | int | float)]
