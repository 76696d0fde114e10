"""What the results alone say about a wrong answer, and the failing input that is shown with it."""

import re
import reprlib
import traceback
from itertools import product
from typing import Any

import numpy as np

from ..maths.inputs import Array
from .compare import numbers, same
from .trial import Trial
from .verdict import Slip, code

SHOW_LIMIT = 1000  # characters of one value

NO_MATCH = Slip("no_match", "The result does not match. Work this input through by hand, and compare each step.")
ERRORS = {
    NameError: "Your function uses a name that is not set. Use its arguments, `np`, and names that you set inside it.",
    ValueError: "Your function raised an error. Write each array's shape beside it, and check that they fit together.",
    TypeError: "Your function raised an error: a call has the wrong arguments, or a value is of the wrong kind.",
}
SIGNS = {1: None, -1: Slip("sign", "{what} has its sign flipped.")}
TWOS = {
    1: None,
    0.5: Slip("half", "{what} is off by a factor 2, on the small side."),
    2: Slip("double", "{what} is off by a factor 2, on the large side."),
}
# Either can come from a sum for a mean, or from the opposite, so these say where to look and not what happened.
ROWS = {
    0: None,
    1: Slip("times_n", "{what} is n times too large. Check each sum, mean and division by the number of rows."),
    -1: Slip("over_n", "{what} is n times too small. Check each sum, mean and division by the number of rows."),
}


def raised(error: BaseException) -> Slip:
    """What to say about an error."""
    return Slip("error", ERRORS.get(type(error), "Your function raised an error."))


def symptom(trial: Trial) -> Slip:
    """The plainest thing that is wrong with the results."""
    got, returns = [call.result for call in trial.got], trial.exercise.returns
    if error := trial.got[trial.failing[0]].error:
        return raised(error)
    if got[trial.failing[0]] is None:
        return Slip("no_return", "Your function returns nothing. End it with `return`; `print` only shows a value.")
    if any(call.error for call in trial.got):
        return NO_MATCH
    mine = [parts for result in got if (parts := trial.parts(result)) is not None]
    if len(mine) < len(got):
        return Slip("count", f"Return {len(returns)} values, in this order: `{', '.join(returns)}`.")
    right = [trial.parts(call.result) or [] for call in trial.want]
    if len(returns) == 2 and all(same(a[::-1], b) for a, b in zip(mine, right, strict=True)):
        return Slip("swapped_results", f"The two results are right but swapped. Return `{', '.join(returns)}`.")
    for i, name in enumerate(trial.exercise.argument_names):
        if all(same(result, case[i]) for result, case in zip(got, trial.cases, strict=True)):
            return Slip("unchanged", f"Your function returns `{name}` unchanged.")
    faults = [
        Slip(fault.id, fault.message.format(what=what))
        for j, what in enumerate([f"`{name}`" for name in returns] or ["The result"])
        for fault in _faults(trial, [parts[j] for parts in mine], [parts[j] for parts in right])
    ]
    sentences = [sentence for fault in faults for sentence in re.split(r"(?<=\.) ", fault.message)]
    once = [sentence for i, sentence in enumerate(sentences) if sentence not in sentences[i + 1 :]]
    return Slip(faults[0].id, " ".join(once)) if faults else NO_MATCH


def _faults(trial: Trial, got: list[Any], want: list[Any]) -> list[Slip]:
    """What is wrong with one returned value."""
    agreeing = [same(a, b, trial.exercise.tolerance) for a, b in zip(got, want, strict=True)]
    if all(agreeing):
        return []
    mine, right = ([array for value in side if (array := numbers(value)) is not None] for side in (got, want))
    if len(right) == len(want):
        if len(mine) < len(got):
            return [Slip("not_a_number", "{what} should be a number or an array of numbers.")]
        if faults := _numeric_faults(trial.rows, mine, right):
            return faults
    elif isinstance(want[0], str) and not isinstance(got[0], str):
        return [Slip("not_a_word", "{what} should be a string.")]
    if all(same(value, got[0]) for value in got):
        return [Slip("constant", "{what} came out the same for every input, but should vary with the arguments.")]
    if any(agreeing):
        return [Slip("sometimes", "{what} is right for some inputs but not for this one.")]
    return [Slip("no_match", "{what} does not match. Work this input through by hand, and compare each step.")]


def _numeric_faults(rows: tuple[int | None, ...], got: list[Array], want: list[Array]) -> list[Slip]:
    for n, mine, right in zip(rows, got, want, strict=True):
        if mine.shape != right.shape:
            return _shape_faults(n, mine, right)
    if any(np.isfinite(right).all() and not np.isfinite(mine).all() for mine, right in zip(got, want, strict=True)):
        return [Slip("not_finite", "{what} holds NaN or infinity. Look for a 0 / 0, a log of zero, or an overflow.")]
    sized = [(n, mine, right) for n, mine, right in zip(rows, got, want, strict=True) if n]
    for (sign, a), (two, b), (power, c) in product(SIGNS.items(), TWOS.items(), ROWS.items()):
        if all(same(mine, sign * two * float(n) ** power * right) for n, mine, right in sized):
            return [fault for fault in (a, b, c) if fault]
    return []


def _shape_faults(n: int | None, mine: Array, right: Array) -> list[Slip]:
    if right.ndim:
        shape = Slip("shape", f"{{what}} has shape {mine.shape}, and should have shape {right.shape}.")
    else:
        shape = Slip("shape", f"{{what}} has shape {mine.shape}, and should be one number.")
    if not right.ndim and mine.shape == (1,) and same(mine[0], right):
        return [shape._replace(id="one_entry"), Slip("one_entry", "An array with one entry is not a number: index it.")]
    if right.ndim == 1 and mine.shape == (*right.shape, 1):
        return [shape._replace(id="column"), Slip("column", "A column is not a flat vector: the two broadcast.")]
    if right.ndim < 2 and (mine.shape == (n, n) or mine.shape == (*right.shape, n) != (n,)):
        cause = "Look for an (n, 1) column that meets an (n,) vector, or for a `*` where a product needs `@`."
        return [shape._replace(id="broadcast"), Slip("broadcast", cause)]
    if mine.shape[::-1] == right.shape and same(mine.T, right):
        return [Slip("transposed", "{what} is transposed.")]
    return [shape]


def example(trial: Trial) -> str:
    """The first input on which the answer fails, with what was expected and what came."""
    if not trial.failing:
        return ""
    i = trial.failing[0]
    got = trial.got[i]
    lines = [_line(name, value) for name, value in zip(trial.exercise.argument_names, trial.cases[i], strict=False)]
    lines.append(_line("expected", trial.want[i].result))
    lines.append(where(got.error, trial.function) if got.error else _line("yours", got.result))
    return "\n".join(lines)


def where(error: BaseException, function: Any) -> str:
    """An error, and the student's own line that raised it."""
    file = getattr(getattr(function, "__code__", None), "co_filename", None)
    own = [frame.line for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    lines = [f"{type(error).__name__}: {error}"] if isinstance(error, Exception) else []
    lines += [f"in the line: {own[-1]}"] if own and own[-1] else []
    return "\n".join(map(_cut, lines))


def in_place(name: str) -> Slip:
    """What to say about an argument that was changed."""
    message = (
        f"Your function changes its argument {code(name)} in place, so the caller's array changes too. "
        f"Make a new array: write `{name} = {name} - ...` in place of `-=`, or start from `{name}.copy()`."
    )
    return Slip("in_place", message)


def _line(name: str, value: Any) -> str:
    return f"{name:>8} = " + _cut(_show(value)).replace("\n", "\n" + " " * (max(8, len(name)) + 3))


def _cut(text: str) -> str:
    return text if len(text) <= SHOW_LIMIT else text[:SHOW_LIMIT] + " ..."


def _show(value: Any) -> str:
    if isinstance(value, tuple) and 1 < len(value) < 10:
        shown = [_show(part) for part in value]
        return (",\n" if any("\n" in part for part in shown) else ", ").join(shown)
    if isinstance(value, np.ndarray):
        return np.array2string(value, threshold=40, separator=", ", formatter={"float_kind": _show})
    if isinstance(value, float):
        return f"{value + 0.0:.6g}"
    if isinstance(value, list):
        return f"[{', '.join(map(_show, value[:40]))}{', ...' * (len(value) > 40)}]"
    if isinstance(value, set | frozenset | tuple):
        return reprlib.repr(value)
    if isinstance(value, int) and value.bit_length() > 1000:
        return "a whole number of over 300 digits"
    return repr(str(value)) if isinstance(value, str) else getattr(value, "__name__", None) or str(value)
