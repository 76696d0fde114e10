"""Which edits to try on an answer, and in what order. Whatever the solution has and the answer lacks comes early."""

import ast
import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from .likeness import Feature
from .program import Edit, Place, Program
from .rules import ADDITIONS, NAMED_ADDITIONS, SCALINGS, WITH_COUNT, WITH_TERM, WITH_VARIABLE, parse

Round = list[Iterable[Edit]]


def groups(own: Program, solution: Program | None, lacking: Counter[Feature], rows: list[ast.expr]) -> list[Round]:
    """Three rounds of groups of edits: the usual slips, the terms that seem to be missing, and all the rest."""
    variables, arguments = own.variables(), set(own.arguments())
    short = {name for i, name in enumerate(own.arguments()) if lacking[f"#{i}",]}
    idle = own.idle() - (arguments - short)
    unused = idle & short
    short |= {word for word, *_ in lacking if isinstance(word, str) and word.isdigit()}
    short |= set(solution.reads() - own.reads()) - arguments if solution else set()
    terms = [*variables, *(solution.terms(own) if solution else [])]
    dropped = [term for term in terms if _words(term) & idle]
    likely = [term for term in terms if term not in dropped and _words(term) <= short]
    products = [parse(f"{name} * {ast.unparse(other)}") for name in sorted(idle) for other in variables]

    changes = chain(own.changes(), own.additions(SCALINGS, lambda place: not place.is_named_sum(), n=rows))
    # A named sum is usually whole, and a factor that it could take belongs where it is used.
    sums = own.additions(SCALINGS, Place.is_named_sum, n=rows)
    steps = chain(*(own.additions(rule) for name, rule in NAMED_ADDITIONS.items() if lacking[name,]))
    bounds = own.additions(WITH_COUNT, Place.is_bound, t=[*variables, parse("2")])
    whole = own.additions(WITH_COUNT, Place.is_whole, t=[*map(parse, sorted(idle)), *products])
    put_back = own.additions(WITH_TERM, t=dropped)
    # Substitutions follow changes, since a variable may only happen to hold the number that is needed.
    # But no change can bring in an argument that is left unused.
    others = own.substitutions(rows)
    usual = [changes, steps, sums, whole]
    rest = [rule for name, rule in NAMED_ADDITIONS.items() if not lacking[name,]]
    return [
        [*([others, put_back, *usual] if unused else [*usual, others, put_back]), bounds],
        [own.additions(WITH_TERM, t=[term]) for term in likely],
        [
            chain(*map(own.additions, [*rest, ADDITIONS])),
            *(own.additions(WITH_TERM, t=[term]) for term in terms if term not in dropped + likely),
            *(own.additions(WITH_VARIABLE, t=[name]) for name in variables),
        ],
    ]


def _words(term: ast.expr) -> set[str]:
    return set(re.findall(r"\w+", ast.unparse(term))) - {"np", "len"}
