"""A function's source as a tree, which can be edited, compiled and put back."""

import ast
import contextlib
import copy
import inspect
import linecache
import pickle
import textwrap
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import combinations, product
from types import ModuleType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from . import rules
from .exercise import Function
from .rules import Found, callee, changed, fill, parse, rewrite

# An edited function runs thousands of times, so it must not be one that draws, reads or writes.
SIDE_EFFECTS = {"open", "input", "display", "plt", "figures", "os", "shutil", "Path", "subprocess", "sleep", "plot"}
SIDE_EFFECTS |= {"save", "savez", "savetxt", "savefig", "tofile", "to_csv", "write", "write_text", "write_bytes"}
FITS = {"least_squares", "ridge", "lasso", "elastic_net", "logistic", "softmax", "huber", "inference"}
COUNTERS = {"range", "arange"}
BLOCKS = (ast.For, ast.While, ast.If)


class Edit(NamedTuple):
    """Set one field of one node. `kind` is the slip that this would mend, in the statement at `line`."""

    kind: str
    line: int
    node: ast.AST
    field: str
    value: Any

    @contextlib.contextmanager
    def made(self) -> Iterator[None]:
        """The tree has the edit for the length of a `with` block."""
        before = getattr(self.node, self.field)
        setattr(self.node, self.field, self.value)
        try:
            yield
        finally:
            setattr(self.node, self.field, before)


class Place(NamedTuple):
    """Where an expression stands."""

    node: ast.expr
    parent: ast.AST
    field: str
    line: int
    counts: bool  # it is part of a range or an index
    variables: dict[str, int]  # those of its function, each with the first line that can read it

    def is_whole(self) -> bool:
        """Is it all that a statement sets or returns?"""
        return isinstance(self.parent, ast.stmt | ast.Tuple)

    def is_named_sum(self) -> bool:
        """Is it a sum or a difference that is given a name, as in `error = y_hat - y`?"""
        return isinstance(self.parent, ast.Assign) and isinstance(getattr(self.node, "op", None), ast.Add | ast.Sub)

    def is_bound(self) -> bool:
        """Is it where a slice or a range starts or ends?"""
        return isinstance(self.parent, ast.Slice) or callee(self.parent) in COUNTERS

    def can_take(self, term: ast.expr) -> bool:
        """Is the term set by now? A constant beside a constant is only another constant."""
        if isinstance(term, ast.Constant):
            return not isinstance(self.node, ast.Constant)
        return all(self.variables.get(name, 0) <= self.line for name in _read(term))

    def edits(self, found: Found) -> Iterator[Edit]:
        """Each replacement as an edit."""
        old = getattr(self.parent, self.field)
        for kind, new in found:
            if self.counts and kind in ("number", "extra_term", "missing_term") and _one_apart(self.node, new):
                kind = "off_by_one"
            if self.counts and kind == "sign" and isinstance(self.node, ast.Constant):
                continue  # `w[-1]` may happen to mend `w[1]`, whose fault is no sign
            if kind == "sign" and self.field == "right" and isinstance(getattr(self.parent, "op", None), ast.Pow):
                kind = "reciprocal"
            value = [new if part is self.node else part for part in old] if isinstance(old, list) else new
            yield Edit(kind, self.line, self.parent, self.field, value)


class Program:
    """A function, with the helpers that it calls from its own cell or file. Raises OSError if it has no source."""

    def __init__(self, function: Function) -> None:
        if not inspect.isfunction(function) or function.__code__.co_name == "<lambda>":
            raise OSError("Only a `def` can be edited.")
        self.name = function.__code__.co_name
        self.names = {"np": np, **function.__globals__, **inspect.getclosurevars(function).nonlocals}
        sources, waiting, used = [], [function], set[str]()
        for each in waiting:
            sources.append(_source(each))
            tree = ast.parse(sources[-1])
            used |= {getattr(node, "id", getattr(node, "attr", "")) for node in ast.walk(tree)}
            waiting += [
                helper
                for name in sorted(used)
                if inspect.isfunction(helper := self.names.get(name)) and helper not in waiting
                if (helper.__code__.co_filename, helper.__code__.co_name) == (function.__code__.co_filename, name)
            ]
        if used & SIDE_EFFECTS - {name for each in waiting for name in each.__code__.co_varnames}:
            raise OSError("It may have side effects.")
        # Copies, so that no edit can change the notebook's data.
        self.data = {name for name in used if isinstance(self.names.get(name), np.ndarray | list | int | float)}
        self.names |= {name: copy.copy(self.names[name]) for name in self.data}
        if isinstance(library := self.names.get("mlnotes"), ModuleType):
            theirs = {name: _remembering(getattr(library, name)) for name in used if hasattr(library, name)}
            self.names["mlnotes"] = SimpleNamespace(**theirs)
        self.names |= {name: _remembering(self.names[name]) for name in used & FITS & self.names.keys()}
        self.source = "\n".join(sources)
        self.tree = ast.parse(self.source)
        self.size = len(list(ast.walk(self.tree)))
        self.functions = [node for node in self.tree.body if isinstance(node, ast.FunctionDef)]
        for node in ast.walk(self.tree):
            if isinstance(node, ast.FunctionDef):
                node.returns = None
            if isinstance(node, ast.arg):
                node.annotation = None
        self.last_lines = {
            node.lineno: node.lineno if hasattr(node, "body") else node.end_lineno
            for node in ast.walk(self.tree)
            if isinstance(node, ast.stmt)
        }

    def build(self) -> Function | None:
        """The function as the tree now stands, or None if that is not Python."""
        try:
            exec(compile(self.tree, "<edited>", "exec"), self.names)
        except Exception:
            return None
        return self.names.get(self.name)

    def quote(self, line: int) -> str:
        """The statement that starts at this line, as it was typed."""
        lines = self.source.split("\n")[line - 1 : self.last_lines.get(line, line)]
        return " ".join(text.strip() for text in lines)

    def arguments(self) -> list[str]:
        """The function's own names for them."""
        return [argument.arg for argument in self.functions[0].args.args]

    def places(self) -> list[Place]:
        """Every expression whose value is used."""
        return [place for each in self.functions for place in _places(each, each.lineno, False, _variables(each))]

    def changes(self) -> Iterator[Edit]:
        """Edits to an operator, a call, a constant or the place of a statement."""
        for place in self.places():
            yield from place.edits(rules.changes(place.node, self.source))
            if place.counts and place.field != "left" and not isinstance(place.node, ast.Constant | ast.Slice):
                yield from place.edits(rewrite({"off_by_one": "a -> a + 1; a -> a - 1"}, place.node))
        for node in ast.walk(self.tree):
            if isinstance(node, (ast.FunctionDef, *BLOCKS)):
                for kind, line, body in _of_block(node.body):
                    yield Edit(kind, line, node, "body", body)

    def substitutions(self, rows: list[ast.expr]) -> Iterator[Edit]:
        """Edits that put another variable, or the number of rows, for a name or a constant."""
        for place in self.places():
            node, local = place.node, set(place.variables)
            outside = isinstance(node, ast.Name) and node.id in self.data - local
            if outside or isinstance(node, ast.Constant) or getattr(node, "id", "") in local or callee(node) == "len":
                kind = "notebook_data" if outside else "variable"
                others = filter(place.can_take, [*map(parse, place.variables), *rows])
                yield from place.edits((kind, fill(other)) for other in others)

    def swaps(self) -> Iterator[Edit]:
        """Edits that make two arguments change roles throughout."""
        function = self.functions[0]
        for a, b in combinations(function.args.args, 2):
            swapped = [{a: b, b: a}.get(argument, argument) for argument in function.args.args]
            yield Edit("order", function.lineno, function.args, "args", swapped)

    def additions(
        self, table: dict[str, str], where: Callable[[Place], bool] | None = None, **choices: list[ast.expr]
    ) -> Iterator[Edit]:
        """Edits that add something to a value by these rules, in every place or only `where` asked."""
        for place in filter(where, self.places()):
            if not isinstance(place.node, ast.Slice | ast.Tuple | ast.List):
                usable = {name: list(filter(place.can_take, terms)) for name, terms in choices.items()}
                yield from place.edits(rewrite(table, place.node, **usable))

    def reads(self) -> Counter[str]:
        """How often each name is read."""
        nodes = ast.walk(self.tree)
        return Counter(node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load))

    def idle(self) -> set[str]:
        """The variables that are never read, except to set themselves. A dropped term leaves such a one behind."""
        read = set[str]()
        waiting: list[tuple[ast.AST, set[str]]] = [(self.functions[0], set())]
        for node, setting in waiting:
            if isinstance(node, ast.Assign) and len(names := _names(node, ast.Store)) == 1:
                setting = names
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id not in setting:
                read.add(node.id)
            waiting += [(child, setting) for child in ast.iter_child_nodes(node)]
        counters = [_names(node.target, ast.Store) for node, _ in waiting if isinstance(node, ast.For)]
        return set(map(ast.unparse, self.variables())).difference(read, *counters)

    def variables(self) -> list[ast.expr]:
        """The names that the function sets, its arguments first."""
        return list(map(parse, _variables(self.functions[0])))

    def terms(self, other: "Program") -> list[ast.expr]:
        """The terms and factors that would mean something in the other program, in its names."""
        renamed = dict(zip(self.arguments(), map(parse, other.arguments()), strict=False))
        known = {*renamed, "np", "len", *map(ast.unparse, other.variables())}
        known |= {name for name, value in other.names.items() if inspect.isfunction(value) and name != other.name}
        found = {
            ast.unparse(fill(place.node, **renamed))
            for place in self.places()
            if isinstance(place.parent, ast.BinOp) and not isinstance(place.node, ast.Name)
            if _names(place.node, ast.Load) <= known
        }
        return [parse(text) for text in sorted(found)]


def _source(function: Function) -> str:
    """As `inspect.getsource`, which for a notebook's cell first looks through every imported module."""
    lines = linecache.getlines(function.__code__.co_filename, function.__globals__)
    if not (lines := lines[function.__code__.co_firstlineno - 1 :]):
        raise OSError("It has no source.")
    return textwrap.dedent("".join(inspect.getblock(lines)))


def _remembering(fit: Any) -> Any:
    """One of the package's fits with a memory, and anything else as it is. Most edits leave a fit's data alone."""
    if not (inspect.isfunction(fit) and fit.__name__ in FITS and fit.__module__.startswith("mlnotes.")):
        return fit
    known: dict[bytes, bytes] = {}

    def remembered(*arguments: Any, **options: Any) -> Any:
        if (key := pickle.dumps((arguments, options))) not in known:
            known[key] = pickle.dumps(fit(*arguments, **options))
        return pickle.loads(known[key])

    return remembered


def _names(tree: ast.AST, context: type) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, context)}


@lru_cache(1000)
def _read(term: ast.expr) -> set[str]:
    return _names(term, ast.Load)


def _variables(function: ast.FunctionDef) -> dict[str, int]:
    nodes = list(ast.walk(function))
    first = {node.arg: 0 for node in nodes if isinstance(node, ast.arg)}
    for statement in sorted((node for node in nodes if isinstance(node, ast.stmt)), key=lambda node: node.lineno):
        for field in ast.iter_child_nodes(statement):
            for name in [] if isinstance(field, ast.stmt) else sorted(_names(field, ast.Store)):
                first.setdefault(name, statement.lineno + isinstance(getattr(field, "ctx", None), ast.Store))
    return first


def _places(parent: ast.AST, line: int, counts: bool, variables: dict[str, int]) -> Iterator[Place]:
    for field, value in ast.iter_fields(parent):
        for node in value if isinstance(value, list) else [value]:
            if not isinstance(node, ast.AST) or isinstance(node, ast.JoinedStr | ast.Assert | ast.arguments):
                continue
            if isinstance(node, ast.Expr) and (callee(node.value) == "print" or isinstance(node.value, ast.Constant)):
                continue
            inside = field == "slice" or (field == "args" and callee(parent) in COUNTERS)
            inside = inside or (counts and isinstance(parent, ast.Slice | ast.Tuple | ast.BinOp | ast.UnaryOp))
            is_value = field != "func" and isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
            if isinstance(node, ast.expr) and is_value and not rules.is_module(node):
                yield Place(node, parent, field, line, inside, variables)
            yield from _places(node, node.lineno if isinstance(node, ast.stmt) else line, inside, variables)


def _one_apart(old: ast.expr, new: ast.expr) -> bool:
    if isinstance(old, ast.Constant) and isinstance(new, ast.Constant):
        return isinstance(old.value, int) and new.value in (old.value - 1, old.value + 1)
    return any(isinstance(node, ast.BinOp) and getattr(node.right, "value", None) == 1 for node in (old, new))


def _of_block(body: list[ast.stmt]) -> Iterator[tuple[str, int, list[ast.stmt]]]:
    """The block with one statement changed, moved or removed."""
    for i, statement in enumerate(body):
        line, rest = statement.lineno, [*body[:i], *body[i + 1 :]]
        for kind, new in _of_assignment(statement):
            yield kind, line, [*body[:i], new, *body[i + 1 :]]
        if isinstance(statement, BLOCKS):
            for inner in statement.body if len(statement.body) > 1 else []:
                without = changed(statement, body=[other for other in statement.body if other is not inner])
                yield "inside_loop", inner.lineno, [*body[:i], inner, without, *body[i + 1 :]]
                yield "inside_loop", inner.lineno, [*body[:i], without, inner, *body[i + 1 :]]
        if not isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr):
            continue
        for j, block in enumerate(rest):
            if isinstance(block, BLOCKS):
                for inner_body in ([statement, *block.body], [*block.body, statement]):
                    yield "outside_loop", line, [*rest[:j], changed(block, body=inner_body), *rest[j + 1 :]]
        for j in range(i + 1, len(body)):
            yield "too_early", line, [*rest[:j], statement, *rest[j:]]
        if (first := _plain(statement)) and rest[i:] and (second := _plain(rest[i])):
            both = ast.parse("a, b = c, d").body[0]
            both = fill(both, a=first.targets[0], b=second.targets[0], c=first.value, d=second.value)
            yield "too_early", line, [*body[:i], both, *body[i + 2 :]]
        yield "extra_line", line, rest


def _plain(statement: ast.stmt) -> ast.Assign | None:
    """An assignment, with `a += b` written out as `a = a + b`."""
    if isinstance(statement, ast.AugAssign):
        value = changed(
            fill(parse("a + b"), a=changed(statement.target, ctx=ast.Load()), b=statement.value), op=statement.op
        )
        return ast.copy_location(ast.Assign([statement.target], value), statement)
    return statement if isinstance(statement, ast.Assign) else None


def _of_assignment(statement: ast.stmt) -> Iterator[tuple[str, ast.stmt]]:
    if isinstance(statement, ast.AugAssign):
        for (old, new), kind in zip(
            ((ast.Add, ast.Sub), (ast.Sub, ast.Add), (ast.Mult, ast.Div), (ast.Div, ast.Mult)),
            ("sign", "sign", "operator", "operator"),
            strict=True,
        ):
            if isinstance(statement.op, old):
                yield kind, changed(statement, op=new())
        yield "overwrites", ast.copy_location(ast.Assign([statement.target], statement.value), statement)
        yield "changed_in_place", _plain(statement) or statement
    if isinstance(statement, ast.Assign):
        if len(statement.targets) > 1:
            targets = changed(parse("a, b"), elts=statement.targets, ctx=ast.Store())
            values = changed(parse("a, b"), elts=[statement.value] * len(statement.targets))
            yield "shared_array", changed(statement, targets=[targets], value=values)
        elif isinstance(statement.value, ast.Name):
            yield "shared_array", changed(statement, value=fill(parse("a.copy()"), a=statement.value))
        for target, op in product(statement.targets, (ast.Add(), ast.Sub())):
            if isinstance(target, ast.Name | ast.Subscript):
                value = changed(fill(parse("a + b"), a=changed(target, ctx=ast.Load()), b=statement.value), op=op)
                yield "overwrites", changed(statement, value=value)
            elif isinstance(target, ast.Tuple):
                yield "order", changed(statement, targets=[changed(target, elts=target.elts[::-1])])
