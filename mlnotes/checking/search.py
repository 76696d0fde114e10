"""Find the slip in a wrong answer: the smallest edit that mends it, or that turns the solution into it."""

import ast
import statistics
import time
import warnings
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from .attempt import Attempt
from .compare import numbers, same
from .exercise import Function
from .groups import groups
from .likeness import Features, likeness
from .program import Edit, Program
from .rules import SCALINGS, parse
from .slips import KINDS, ORDER
from .trial import Judged, Trial
from .verdict import Slip, code

# Work is counted and not timed, so that a busy or a slow machine gives the same verdict. The unit is a line or a call.
WORK = 140_000
ONE_EDIT, SOLUTION_EDITS = 0.65, 0.15  # their shares of it. Two edits get what is left.
CHEAP = 0.3  # the share that one group of edits may take before the next has had a turn
TO_RANK, TO_RUN, TO_COMPILE_A_NODE = 25, 25, 0.3
LAST_RESORT = 15  # seconds of processor time, for an answer whose single lines are very slow

# These change no formula. If one mends the answer it is the slip, however the solution reads.
SURE = {"shared_array": 300, "changed_in_place": 200, "axis": 100}

Ranked = list[tuple[float, Edit]]  # each edit, after how much nearer to the solution it brings the answer


def find_slips(trial: Trial) -> tuple[Slip, ...]:
    """One slip or two that wholly explain the answer, on fresh inputs too; otherwise none."""
    with warnings.catch_warnings(action="ignore"):  # compiling `2[0]` warns
        search = _Search(trial)
        if _is_choice(trial.want):  # many slips give the same choice, so nothing less than a whole mend tells which
            return search.one_edit(ONE_EDIT + SOLUTION_EDITS)
        return search.one_edit(ONE_EDIT) or search.solution_edit() or search.two_edits()


class _Search:
    def __init__(self, trial: Trial) -> None:
        self.trial, self.start, self.first = trial, time.process_time(), trial.failing[0]
        self.limits = trial.limits
        # The trial itself counts, and so does confirming the edit that is found.
        mine, theirs = (statistics.median(call.steps for call in side) * len(side) for side in (trial.got, trial.want))
        self.spent = 0.0
        # A choice is soon matched by chance, so it is confirmed on more inputs where they cost little.
        self.rounds = 5 if _is_choice(trial.want) and mine + theirs < WORK / 50 else 2
        self.allowed = max(WORK - 3 * mine - 2 * theirs, WORK / 5)
        self.own, self.solution = _read(trial.function), _read(trial.exercise.solution)
        self.model = Features(self.solution).counts if self.solution else Counter()
        steps = max(call.steps for call in [*trial.got, *trial.want])
        if mine > WORK / 2 or steps > self.allowed:
            self.own = None  # it is too slow to run again and again
        if self.own:
            again = self.run(self.build(self.own), trial, self.first)
            if not trial.end_alike(again, trial.got[self.first]):
                self.own = None  # the source is out of date, or the answer is random
        if isinstance(trial, Judged):
            self.limits = self.limits._replace(steps=WORK, size=1e7)
        else:
            self.limits = self.limits._replace(steps=5 * steps + 500, size=1e5 + 100 * _bytes(trial))
        self.cost = self.spent  # of trying one edit
        self.tried_the_usual = False
        self.tried: list[tuple[Edit, Attempt]] = []  # each change to the answer, and what it gave on the first case
        self.slipped: list[Attempt] = []  # what each change to the solution gave there

    def is_past(self, share: float) -> bool:
        return self.spent >= share * self.allowed or time.process_time() - self.start > LAST_RESORT

    def build(self, program: Program) -> Function | None:
        self.spent += TO_COMPILE_A_NODE * program.size
        return program.build()

    def run(self, function: Function | None, trial: Trial, i: int) -> Attempt:
        call = trial.run(function, i, self.limits) if function else Attempt(None, SyntaxError())
        self.spent += TO_RUN + call.steps
        return call

    def gives(self, function: Function | None, side: str) -> bool:
        """Does it end as the trial's `got` or `want` does, on every other input and on fresh ones?"""
        trial = self.trial
        for confirmed in range(self.rounds):
            trial = trial.fresh if confirmed else trial
            for i, target in enumerate(getattr(trial, side)):
                if (trial, i) != (self.trial, self.first) and not trial.agree(self.run(function, trial, i), target):
                    return False
        return True

    def rank(self, features: Features, edits: Iterable[Edit]) -> Ranked:
        """A wrong sign can be mended in several places. The place to name is the one that the solution agrees with."""
        before = likeness(features.counts, self.model)
        ranked = [
            (SURE.get(edit.kind, 0) + likeness(features.after(edit), self.model) - before, edit) for edit in edits
        ]
        self.spent += TO_RANK * len(ranked)
        return sorted(ranked, key=_merit, reverse=True)

    def repair(self, own: Program, ranked: Iterable[tuple[float, Edit]], share: float) -> tuple[float, Edit] | None:
        """The first edit that makes the answer right."""
        for gain, edit in ranked:
            if self.is_past(share):
                break
            with edit.made():
                function = self.build(own)
                call = self.run(function, self.trial, self.first)
                if self.trial.agree(call, self.trial.want[self.first]) and self.gives(function, "want"):
                    return gain, edit
            self.tried.append((edit, call))
        return None

    def rows(self, own: Program) -> list[ast.expr]:
        """An expression for the number of rows, if an argument has them."""
        named = zip(own.arguments(), self.trial.cases[0], strict=False)
        return [parse(f"len({name})") for name, value in named if getattr(value, "shape", ())][:1]

    def one_edit(self, share: float) -> tuple[Slip, ...]:
        if not (own := self.own) or not (found := self.repair(own, self.candidates(own), share)):
            return ()
        gain, edit = found
        if edit.kind.startswith("missing"):  # what is put in may only cancel something that should not be there
            removals = [(gain, each) for each in own.changes() if each.line == edit.line and each.kind == "extra_step"]
            edit = (self.repair(own, removals, 1) or found)[1]
        return (_in_line(own, edit),)

    def candidates(self, own: Program) -> Iterator[tuple[float, Edit]]:
        """The edits, likeliest first."""
        features, judged = Features(own), isinstance(self.trial, Judged)
        rounds = groups(own, self.solution, self.model - features.counts, self.rows(own))
        # Many edits might reach a judge's par, and only one that leads towards the solution mends a slip.
        for round_ in rounds[:2] if judged else rounds:
            later: Ranked = []
            for group in round_:
                ranked = self.rank(features, group)
                # Where a whole group would take long, only those that lead towards the solution are tried at once.
                cheap = not judged and len(ranked) * self.cost < CHEAP * self.allowed
                yield from (pair for pair in ranked if cheap or pair[0] > 0)
                later += [pair for pair in ranked if not (cheap or judged or pair[0] > 0)]
                if self.is_past(1):
                    return
            yield from later
            self.tried_the_usual = True

    def solution_edit(self) -> tuple[Slip, ...]:
        got = self.trial.got[self.first]
        if not (solution := self.solution) or got.error or not _is_telling(self.trial):
            return ()
        edits = [edit._replace(kind=KINDS[edit.kind].opposite or edit.kind) for edit in solution.changes()]
        edits += solution.swaps()
        edits.sort(key=lambda edit: ORDER[edit.kind])
        share = self.spent / self.allowed + SOLUTION_EDITS
        for edit in chain(edits, solution.substitutions([])):
            if self.is_past(share):
                break
            if KINDS[edit.kind].in_results:
                with edit.made():
                    function = self.build(solution)
                    self.slipped.append(self.run(function, self.trial, self.first))
                    if self.trial.agree(self.slipped[-1], got) and self.gives(function, "got"):
                        return (Slip(edit.kind, KINDS[edit.kind].in_results),)
        return ()

    def two_edits(self) -> tuple[Slip, ...]:
        """There are too many pairs to try, so start from the edits that came nearest."""
        if not (own := self.own) or not self.tried_the_usual:  # a pair may be one untried edit in disguise
            return ()
        known = {_fingerprint(call) for call in self.slipped} - {None}
        seen = {_fingerprint(self.trial.got[self.first]), None}
        features = Features(own)
        for first, call in sorted(self.tried, key=lambda tried: self.promise(tried[1], known), reverse=True):
            if self.is_past(1):
                break
            if _fingerprint(call) in seen:
                continue
            seen.add(_fingerprint(call))
            ((gain, _),) = self.rank(features, [first])
            with first.made():
                after, groups = Features(own), (own.changes(), own.additions(SCALINGS, n=self.rows(own)))
                seconds = chain.from_iterable(self.rank(after, group) for group in groups)
                # Two edits that lead away from the solution are apt to cancel a slip, and not to mend it.
                found = self.repair(own, (pair for pair in seconds if gain + pair[0] >= 0), 1)
                if found and first.kind.startswith("missing") and _takes_apart(own, found[1], first):
                    found = None
            if found:
                pair = sorted([first, found[1]], key=lambda edit: edit.line)
                return tuple(dict.fromkeys(_in_line(own, edit) for edit in pair))
        return ()

    def promise(self, call: Attempt, known: set[bytes | None]) -> tuple[float, ...]:
        """How near a result is: in parts that are right, in being one known slip away, and in distance."""
        mine, right = self.trial.parts(call.result), self.trial.parts(self.trial.want[self.first].result)
        if call.error or mine is None or right is None:
            return (-1,)
        distance = 0.0
        for a, b in zip(map(numbers, mine), map(numbers, right), strict=True):
            if a is None or b is None or a.shape != b.shape or not np.isfinite(a).all():
                return (-1,)
            distance += float(np.abs(a - b).sum())
        return sum(map(same, mine, right)), _fingerprint(call) in known, -distance


def _read(function: Function) -> Program | None:
    try:
        return Program(function)
    except (OSError, SyntaxError, ValueError):
        return None


def _bytes(trial: Trial) -> int:
    return max(sum(getattr(argument, "nbytes", 0) for argument in case) for case in trial.cases)


def _merit(ranked: tuple[float, Edit]) -> tuple[float, ...]:
    """The most like the solution, then the kind that is listed first, then the latest line."""
    return ranked[0], -ORDER[ranked[1].kind], ranked[1].line


def _takes_apart(own: Program, second: Edit, first: Edit) -> bool:
    """Does the second edit rework what the first put in? It would then be named for a slip that nobody made."""
    put_in = set(first.value) if isinstance(first.value, list) else {first.value}
    with second.made():
        return not put_in <= set(ast.walk(own.tree))


def _in_line(own: Program, edit: Edit) -> Slip:
    line = own.quote(edit.line)
    alike = [number for number in sorted(own.last_lines) if own.quote(number) == line]
    which = f" (number {bisect(alike, edit.line)} of {len(alike)} such lines)" if len(alike) > 1 else ""
    return Slip(edit.kind, KINDS[edit.kind].in_line.format(line=code(line[:200]) + which), line)


def _is_choice(calls: list[Attempt]) -> bool:
    """Are the results truth values, or do they take only a few values?"""
    results = [call.result for call in calls]
    repeats = sum(any(same(result, earlier) for earlier in results[:i]) for i, result in enumerate(results))
    truths = all((array := numbers(result)) is not None and np.isin(array, (0, 1)).all() for result in results)
    return truths or repeats >= len(results) / 2


def _is_telling(trial: Trial) -> bool:
    """A choice, a NaN or an argument handed back could come from any of many slips."""
    results = [call.result for call in trial.got]
    if _is_choice(trial.got):
        return False
    if any(all(map(same, results, argument)) for argument in zip(*trial.cases, strict=False)):
        return False
    return not any((array := numbers(result)) is not None and np.isnan(array).all() for result in results)


def _fingerprint(call: Attempt) -> bytes | None:
    parts = [numbers(part) for part in (call.result if isinstance(call.result, tuple) else [call.result])]
    if call.error or any(part is None for part in parts):
        return None
    return b"".join(part.astype(np.float32).tobytes() for part in parts if part is not None)
