"""How like the solution an answer reads. The search tries first the edits that bring it nearest."""

import ast
from collections import Counter

from .program import Edit, Program
from .rules import callee

Feature = tuple[object, ...]
Description = tuple[frozenset[str], list[Feature]]


class Features:
    """Each operation with what it works on, leaving out the names that a writer is free to choose."""

    def __init__(self, program: Program) -> None:
        self.tree = program.tree
        self.arguments = {name: f"#{i}" for i, name in enumerate(program.arguments())}
        self.parents = {child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)}
        self.known: dict[ast.AST, Description] = {}
        self.counts = Counter(self.describe(self.tree, set())[1])

    def after(self, edit: Edit) -> Counter[Feature]:
        """The counts with this edit made. Only the nodes above it are read again."""
        above, node = {edit.node}, edit.node
        while node in self.parents:
            above.add(node := self.parents[node])
        with edit.made():
            return Counter(self.describe(self.tree, above)[1])

    def describe(self, node: ast.AST, stale: set[ast.AST]) -> Description:
        """The words under a node, and its features."""
        if node in self.known and node not in stale:
            return self.known[node]
        inside = {child: self.describe(child, stale) for child in ast.iter_child_nodes(node) if child._fields}
        words = frozenset[str]().union(*[part[0] for part in inside.values()])
        found = [feature for part in inside.values() for feature in part[1]]
        if isinstance(node, ast.BinOp | ast.AugAssign):
            sides = (node.left, node.right) if isinstance(node, ast.BinOp) else (node.target, node.value)
            found += _of_operation(node.op, *(inside[side][0] for side in sides))
        elif isinstance(node, ast.UnaryOp):
            found.append((type(node.op).__name__,))
        elif isinstance(node, ast.Compare):
            found += [(type(node.ops[0]).__name__,), (type(node.ops[0]).__name__, words)]
        elif isinstance(node, ast.Call):
            if isinstance(node.func, ast.Name):  # `abs(x)` reads as `np.abs(x)` does
                found.append((node.func.id,))
            words = frozenset(["len"]) if callee(node) == "len" else words | {callee(node)}
            found += [(callee(node), words), (callee(node), "of", words.difference(self.arguments.values()))]
        elif isinstance(node, ast.Assign) and getattr(node.targets[0], "id", 0) == getattr(node.value, "id", 1):
            found += [("does nothing",)] * 4  # `m = m` is where a term was lost, whatever other line could take it
        elif isinstance(node, ast.Attribute):
            words |= {node.attr}
            found.append((node.attr,))
        elif isinstance(node, ast.Constant):
            words = frozenset([repr(node.value)])
            found.append((repr(node.value),))
        elif isinstance(node, ast.Name) and node.id in self.arguments:
            words = frozenset([self.arguments[node.id]])
            found.append((self.arguments[node.id],))
        if not stale:
            self.known[node] = words, found
        return words, found


def _of_operation(operator: ast.operator, a: frozenset[str], b: frozenset[str]) -> list[Feature]:
    if isinstance(operator, ast.MatMult):  # `w @ w` and `(w * w).sum()` differ only in style
        return [*_of_operation(ast.Mult(), a, b), ("sum",)]
    if isinstance(operator, ast.Add | ast.Mult):
        a, b = sorted((a, b), key=sorted)
    op = type(operator).__name__
    return [(op,), (op, a, b), (op, a, "any"), (op, "any", b)]


def likeness(mine: Counter[Feature], theirs: Counter[Feature]) -> float:
    """A point for each feature that is shared, less half a point for each that only `mine` has."""
    shared = sum(min(mine[feature], theirs[feature]) for feature in mine.keys() & theirs.keys())
    return shared - 0.5 * (mine.total() - shared)
