"""The small edits that the search tries on one expression, each under the kind of slip that it mends."""

import ast
import copy
from collections.abc import Iterator
from functools import cache
from itertools import permutations
from typing import Any

# `a` to `d` match any expression, `n` is the number of rows, and `t` is a variable or a term of the solution.
# Only a mask may be inverted, hence `np.bool_`: `~0` is -1, so `w[~0]` would pass for a mended condition.
CHANGES = {
    "swapped_subtraction": "a - b -> b - a; a - b - c -> b + c - a; a - b + c -> b + c - a",
    "sign": "a + b -> a - b; a - b -> a + b; -a -> a; a -> -a",
    "swapped_division": "a / b -> b / a",
    "product": "a * b -> a @ b; a @ b -> a * b; np.dot(a, b) -> a * b; a.dot(b) -> a * b; a * b -> np.outer(a, b)",
    "transpose": "a.T -> a; a @ b -> a.T @ b; a @ b -> a @ b.T; a.dot(b) -> a.T.dot(b); np.dot(a, b) -> np.dot(a.T, b)",
    "logic": "a and b -> a & b; a or b -> a | b; a & b -> a | b; a | b -> a & b; not a -> ~a; a and b -> a or b; "
    "a or b -> a and b",
    "comparison": "~a -> a; not a -> a; a[b] -> a[~np.bool_(b)]; a[b, c] -> a[~np.bool_(b), c]",
    "extra_factor": "a * b -> a; a * b -> b; a / b -> a; a @ b -> b",
    "extra_term": "a + b -> a; a + b -> b; a - b -> a; a - b -> b",
    "extra_step": "a ** b -> a",
    "operator": "a * b -> a / b; a / b -> a * b; a // b -> a / b; a ** b -> a * b; a * b -> np.float_power(a, b); "
    "a * b -> a + b; a + b -> a * b",
    "order": "a @ b -> b @ a; a.dot(b) -> b.dot(a); a[b, c] -> a[c, b]; a if b else c -> c if b else a",
    "brackets": "-a + b -> -(a + b); a(b) ** c -> a(b ** c); a(b ** c) -> a(b) ** c; a * b ** c -> (a * b) ** c; "
    "a - b * c + d -> a - b * (c + d)",
    "shape": "a[:, None] -> a; a[:, b:] -> a[:, b]",
    "selection": "a[b] -> a; a[b:] -> a[:b]; a[:b] -> a[b:]; a[b] -> a[:, b]; a[:, b] -> a[b]; a[1:] -> a[:-1]; "
    "a[:-1] -> a[1:]; a[0] -> a[-1]; a[-1] -> a[0]; a[b, c] -> a[:, c]; a[:, b] -> a[np.arange(len(a)), b]",
    "off_by_one": "range(a) -> range(1, a + 1); range(a) -> range(1, a); range(a, b) -> range(a + 1, b + 1)",
}
SCALINGS = {"missing_factor": "a -> 2 * a; a -> a / 2; a -> a / n; a -> a * n"}
# Each operation that may be missing, under its name in a syntax tree.
STEPS = {"Pow": "a -> np.square(a)", "solve": "a -> np.linalg.inv(a)"}
STEPS |= {name: f"a -> np.{name}(a)" for name in ("abs", "mean", "sum", "sqrt", "log", "exp", "max", "ceil")}
NAMED_ADDITIONS = {name: {"missing_step": rule} for name, rule in STEPS.items()} | {"T": {"transpose": "a -> a.T"}}
ADDITIONS = {
    "shape": "a -> a[:, None]; a -> np.ravel(a)",
    "missing_term": "a -> 1 - a; a -> a + 1; a -> a - 1",
    "selection": "a -> a[1:]; a -> a[:-1]",
}
WITH_COUNT = {"missing_term": "a -> a + t; a -> a - t"}
WITH_TERM = WITH_COUNT | {"missing_factor": "a -> a * t; a -> a / t"}
WITH_VARIABLE = {
    "missing_factor": "a -> a / len(t)",
    "selection": "a -> a[t]; a -> a[~t]; a -> a[:t]; a -> a[t:]",
}

RENAMES = {("sum", "mean"): "sum_for_mean", ("mean", "sum"): "mean_for_sum", ("average", "sum"): "mean_for_sum"}
RENAMES |= {(a, b): "transpose" for rows in ("array", "vstack") for a, b in permutations((rows, "column_stack"))}
FAMILIES = [
    family.split()
    for family in (
        *("max min argmax argmin", "max maximum minimum", "std var mean median", "ceil floor round", "zeros ones eye"),
        *("zeros_like ones_like", "log log10 log2 exp", "abs square sqrt sign", "any all", "dot outer multiply"),
        *("hstack vstack column_stack array", "sort argsort", "mean max"),
    )
]
# How many arguments come before `axis`.
BEFORE_AXIS = dict.fromkeys(("sum", "mean", "average", "max", "min", "argmax", "argmin", "std", "var", "median"), 1)
BEFORE_AXIS |= {"any": 1, "all": 1, "cumsum": 1, "stack": 1, "concatenate": 1, "norm": 2, "delete": 2}
COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
WILDCARDS = {"a", "b", "c", "d"}

Found = Iterator[tuple[str, ast.expr]]
Names = dict[str, Any]


@cache
def parse(text: str) -> ast.expr:
    """One expression. The tree is shared, so `fill` copies it."""
    return ast.parse(text.strip(), mode="eval").body


def fill(template: Any, **names: Any) -> Any:
    """A copy of the template, with these expressions in place of these names."""
    if isinstance(template, ast.Name) and template.id in names:
        return names[template.id]
    if isinstance(template, list):
        return [fill(part, **names) for part in template]
    if not isinstance(template, ast.AST) or not template._fields:
        return template
    return changed(template, **{field: fill(value, **names) for field, value in ast.iter_fields(template)})


def changed(node: Any, **fields: Any) -> Any:
    """A shallow copy of the node, with these fields."""
    new = ast.AST.__new__(type(node))
    vars(new).update(vars(node), **fields)
    return new


def _match(pattern: Any, node: Any, names: Names) -> bool:
    if isinstance(pattern, ast.Name) and pattern.id in WILDCARDS:
        names[pattern.id] = node
        return isinstance(node, ast.expr)
    if type(pattern) is not type(node):
        return False
    if isinstance(pattern, list):
        return len(pattern) == len(node) and all(_match(p, q, names) for p, q in zip(pattern, node, strict=True))
    if isinstance(pattern, ast.AST):
        return all(_match(value, getattr(node, field), names) for field, value in ast.iter_fields(pattern))
    return pattern == node


@cache
def _rules(text: str) -> list[tuple[ast.expr, ast.expr, set[str]]]:
    pairs = [[parse(side) for side in rule.split("->")] for rule in text.split(";")]
    return [(old, new, {n.id for n in ast.walk(new) if isinstance(n, ast.Name)}) for old, new in pairs]


def rewrite(table: dict[str, str], node: ast.expr, **choices: list[ast.expr]) -> Found:
    """What each rule of the table makes of the expression."""
    for kind, text in table.items():
        for old, new, used in _rules(text):
            names: Names = {}
            if _match(old, node, names):
                free = next(iter(used & choices.keys()), None)
                for choice in [{free: fill(value)} for value in choices[free]] if free else [{}]:
                    yield kind, fill(new, **names, **choice)


def callee(node: ast.AST) -> str:
    """The last name of what a call calls: `mean` for both `np.mean(x)` and `x.mean()`."""
    return getattr(node.func, "attr", getattr(node.func, "id", "")) if isinstance(node, ast.Call) else ""


def is_module(node: ast.expr) -> bool:
    """Is it `np`, or another name before a dot that is no value?"""
    return getattr(node, "id", getattr(node, "attr", "")) in ("np", "numpy", "linalg", "math", "mlnotes")


def changes(node: ast.expr, source: str) -> Found:
    """Every edit that alters or removes something already in the expression."""
    if isinstance(node, ast.Call):
        yield from _of_call(node)
    yield from rewrite(CHANGES, node)
    if isinstance(node, ast.BinOp):
        if isinstance(node.op, ast.BitXor):
            yield from _retyped("caret", node, source, "^", "**")
        if isinstance(left := node.left, ast.BinOp):
            yield "brackets", changed(left, right=changed(node, left=left.right))
        if isinstance(right := node.right, ast.BinOp):
            yield "brackets", changed(right, left=changed(node, right=right.left))
    if isinstance(node, ast.Compare):
        yield from _retyped("logic", node, source, "&", ") & (")
        if len(node.ops) == 1:
            yield from (("comparison", changed(node, ops=[op()])) for op in COMPARISONS)
    if isinstance(node, ast.Tuple | ast.List):
        yield from (("order", changed(node, elts=elts)) for elts in _swaps(node.elts))
    if isinstance(node, ast.Constant) and isinstance(value := node.value, int | float):
        others = dict.fromkeys([value + 1, value - 1, 2 * value, value / 2, 0, 1, 2, 0.5])
        yield from (("number", changed(node, value=other)) for other in others if other != value)


def _of_call(call: ast.Call) -> Found:
    name, function = callee(call), call.func
    is_method = isinstance(function, ast.Attribute) and not is_module(function.value)
    others = {new: "function" for family in FAMILIES if name in family for new in family if new != name}
    others |= {new: kind for (old, new), kind in RENAMES.items() if old == name}
    for new, kind in others.items():
        if isinstance(function, ast.Attribute):
            yield kind, changed(call, func=changed(function, attr=new))
        else:  # a built-in, such as `sum`, may have been given a generator
            yield kind, changed(call, func=changed(function, id=new))
            listed = [fill(parse("list(a)"), a=a) if isinstance(a, ast.GeneratorExp) else a for a in call.args]
            yield kind, changed(call, func=fill(parse(f"np.{new}")), args=listed)
    if name in BEFORE_AXIS:
        rest = [keyword for keyword in call.keywords if keyword.arg not in ("axis", "keepdims")]
        axis = [keyword for keyword in call.keywords if keyword.arg == "axis"]
        yield "shape", changed(call, keywords=[*rest, *axis, *_keywords("keepdims=True")])
        yield "shape", changed(call, keywords=[*rest, *axis])
        kept = [keyword for keyword in call.keywords if keyword.arg != "axis"]
        arguments = call.args[: BEFORE_AXIS[name] - is_method]
        for text in ("", "axis=0", "axis=1"):
            yield "axis", changed(call, args=arguments, keywords=[*kept, *_keywords(text)])
        given = [*call.args[len(arguments) :], *(keyword.value for keyword in axis)]
        if not {"1", "-1"} & set(map(ast.unparse, given)):  # otherwise the axis is right, and only the shape is not
            yield "axis", changed(call, args=arguments, keywords=[*rest, *_keywords("axis=1, keepdims=True")])
    for keyword in call.keywords:
        yield "option", changed(call, keywords=[other for other in call.keywords if other is not keyword])
    yield from (("order", changed(call, args=arguments)) for arguments in _swaps(call.args))
    if isinstance(function, ast.Attribute) and is_method:
        yield "shape" if name == "reshape" else "extra_step", function.value
    if call.args:
        yield "extra_step", call.args[0]
    if call.args and isinstance(total := call.args[0], ast.BinOp) and isinstance(total.op, ast.Add | ast.Sub):
        yield "brackets", changed(total, left=changed(call, args=[total.left, *call.args[1:]]))
        yield "brackets", changed(total, right=changed(call, args=[total.right, *call.args[1:]]))
    if len(call.args) == 1 and isinstance(inner := call.args[0], ast.Call) and len(inner.args) == 1:
        yield "brackets", changed(inner, args=[changed(call, args=inner.args)])


def _keywords(text: str) -> list[ast.keyword]:
    return fill(parse(f"f({text})")).keywords


def _swaps(parts: list[ast.expr]) -> Iterator[list[ast.expr]]:
    for i in range(len(parts) - 1):
        yield [*parts[:i], parts[i + 1], parts[i], *parts[i + 2 :]]


def _retyped(kind: str, node: ast.expr, source: str, old: str, new: str) -> Found:
    """An edit of the text, for operators that bind so loosely that the tree is not what the student meant."""
    if old in source and old in (text := ast.unparse(node)):
        try:
            typed = ast.get_source_segment(source, node) or text
            yield kind, copy.deepcopy(parse(f"(({typed.replace(old, new)}))"))
        except (SyntaxError, ValueError):  # an earlier edit has moved it
            return
