"""Call a student's function so that it cannot run for ever, flood the page or spoil the next call.

The limits use a trace function, because a browser has no threads and Windows has no alarm signal.
"""

import contextlib
import copy
import dis
import inspect
import io
import math
import sys
import time
import warnings
from collections.abc import Mapping
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any, NamedTuple

import numpy as np

from .compare import entries, numbers
from .exercise import Arguments, Function

PRINT_LIMIT = 2000  # characters
JUMP_TO_ITSELF = bytes([dis.opmap["JUMP_BACKWARD"], 1])  # `while True: pass`, which starts no new line
LSTSQ = inspect.unwrap(np.linalg.lstsq).__code__
PATIENCE = 3  # a call that only waits, or gets little of a busy processor, may take this many times its seconds


class Runaway(BaseException):
    """A call went past a limit. It is no `Exception`, so that `except Exception` lets it through."""


class Oversized(Runaway):
    """The result is too large to be worth comparing."""


class Limits(NamedTuple):
    """How far a call may go: in time, in lines and calls run, in the bytes of a loop's variable, and in its result."""

    seconds: float
    steps: float = math.inf
    size: float = 2e8
    entries: float = math.inf


class Attempt(NamedTuple):
    """One call: what it returned or raised, the arguments that it changed, and what it did on the way."""

    result: Any
    error: BaseException | None = None
    changed: tuple[int, ...] = ()
    printed: str = ""
    called: Mapping[CodeType, tuple[str, str]] = {}  # each function that ran, with its module and its first caller's
    steps: int = 0


class _Page(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, PRINT_LIMIT + 1 - self.tell())])
        return len(text)


class _Watch:
    """Sees every call, and every line of the student's own code."""

    def __init__(self, function: Function, limits: Limits) -> None:
        self.home, self.limits = getattr(function, "__globals__", None), limits
        self.called: dict[CodeType, tuple[str, str]] = {}
        self.last_line = 0
        self.restart()

    def restart(self) -> None:
        self.steps, self.modules = 0, len(sys.modules)
        self.start, self.processor = time.monotonic(), time.process_time()

    def on_call(self, frame: FrameType, event: str, value: Any) -> Any:
        code = frame.f_code
        if code not in self.called and frame.f_back:
            self.called[code] = frame.f_globals.get("__name__") or "", frame.f_back.f_globals.get("__name__") or ""
        if code is LSTSQ and not self.could_be_caught(frame):
            _refuse_gaps(frame.f_locals["a"], frame.f_locals["b"])
        self.steps += 1
        if not self.steps % 32:  # most calls are inside libraries, where looking at the clock would double the time
            self.enforce(frame)
        if frame.f_globals is not self.home and frame.f_globals.get("__name__") != "__main__":
            return None
        frame.f_trace_opcodes = JUMP_TO_ITSELF in code.co_code
        return self.on_line

    def on_line(self, frame: FrameType, event: str, value: Any) -> Any:
        if event in ("line", "opcode"):
            looped, self.last_line = frame.f_lineno <= self.last_line, frame.f_lineno
            if looped and any(_size(value) > self.limits.size for value in frame.f_locals.values()):
                raise Runaway
            self.steps += 1
            self.enforce(frame)
        return self.on_line

    def enforce(self, frame: FrameType) -> None:
        if len(sys.modules) != self.modules:  # a slow import is no endless loop
            self.restart()
        if (used := (time.monotonic() - self.start) / self.limits.seconds) > 1:
            used = max(used / PATIENCE, min(used, (time.process_time() - self.processor) / self.limits.seconds))
        used = max(used, self.steps / self.limits.steps)
        # Python drops a trace function once it has raised, so wait for a line where no `except` can swallow it.
        if used > 1.5 or (used > 1 and not self.could_be_caught(frame)):
            raise Runaway

    def could_be_caught(self, frame: FrameType | None) -> bool:
        while frame and frame.f_code is not attempt.__code__:
            if any(entry.start <= frame.f_lasti < entry.end for entry in _handlers(frame.f_code)):
                return True
            frame = frame.f_back
        return False


def attempt(function: Function, arguments: Arguments, limits: Limits) -> Attempt:
    """Call the function on copies of the arguments."""
    copies = copy.deepcopy(arguments)
    page, watch, previous = _Page(), _Watch(function, limits), sys.gettrace()
    result, error = None, None
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(page), contextlib.redirect_stderr(page):
        try:
            sys.settrace(watch.on_call)
            result = function(*copies)
        except (Exception, SystemExit, Runaway) as raised:
            error = raised
        finally:
            sys.settrace(previous)
    if limits.entries < math.inf and entries(result, limits.entries) > limits.entries:
        result, error = None, Oversized()
    changed = tuple(i for i, pair in enumerate(zip(arguments, copies, strict=True)) if _differ(*pair))
    return Attempt(result, error, changed, page.getvalue(), watch.called, watch.steps)


def _refuse_gaps(*arrays: Any) -> None:
    """Given NaN or infinity, LAPACK's least squares prints complaints that Python cannot catch, and may never end."""
    if any((array := numbers(value)) is not None and not np.isfinite(array).all() for value in arrays):
        raise np.linalg.LinAlgError("Least squares was given NaN or infinity.")


@lru_cache  # asked for at every step of a call that is past its limit
def _handlers(code: CodeType) -> list[Any]:
    return dis.Bytecode(code).exception_entries  # type: ignore[attr-defined]


def _size(value: Any) -> float:
    """In bytes. A list that holds itself has no end, and NumPy would fill the memory in unfolding it."""
    if type(value) is list and any(item is value for item in value[:50] + value[-50:]):
        return math.inf
    return sys.getsizeof(value)


def _differ(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray):  # as bytes, so that NaN equals NaN
        return before.dtype != object and (before.shape != after.shape or before.tobytes() != after.tobytes())
    if isinstance(before, list):
        return len(before) != len(after) or any(map(_differ, before, after))
    return isinstance(before, str | int | float) and repr(before) != repr(after)
