"""What a figure is given: arrays, lists or DataFrames become checked copies, and the words for their axes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..display.numbers import escaped
from ..display.style import BLUE, GREEN, INK, ORANGE, PURPLE, SKY
from ..maths.inputs import Array, as_data, as_features, as_labels, as_numbers, one_per_row

Names = Sequence[str] | None

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
CLASS_LOOKS = [(BLUE, "o"), (ORANGE, "^"), (PURPLE, "s"), (GREEN, "D"), (SKY, "v"), (INK, "P")]


def table(X: ArrayLike, y: ArrayLike, *, columns: int | None = None, most: int | None = None) -> tuple[Array, Array]:
    """X as (n, d) and y as (n,), copied so that a later cell cannot change the figure.

    A figure that draws exactly so many `columns` needs each to vary in its own way; another has room for `most`.
    """
    X, y = as_data(X, y)
    d = X.shape[1]
    if columns and d != columns:
        raise ValueError(f"X has {d} column(s), and this figure draws exactly {columns}. Choose {columns} of them.")
    if most and d > most:
        raise ValueError(f"X has {d} columns, and this figure has room for {most}. Choose at most {most} of them.")
    if not np.ptp(y):
        raise ValueError("y is the same in every row, so there is nothing to fit. Pass a target that varies.")
    varies = np.ptp(X, axis=0) > 0
    if not (varies.all() if columns else varies.any()):
        raise ValueError(f"Column {varies.argmin()} of X is the same in every row. Pass features that vary.")
    if d == columns == 2 and abs(np.corrcoef(X.T)[0, 1]) > 1 - 1e-12:
        raise ValueError("One column of X is a straight-line function of the other. Pass two different features.")
    return X.copy(), y.copy()


def one_feature(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """The same for a figure of one feature: x and y, both as (n,)."""
    X, y = table(x, y, columns=1)
    return X[:, 0], y


def of_width(name: str, values: ArrayLike, width: int) -> Array:
    """Rows that must match others in their number of columns."""
    rows = as_features(values)
    if rows.shape[1] != width:
        raise ValueError(f"{name} has {rows.shape[1]} column(s) where {width} are needed. Pass shape (n, {width}).")
    return rows


def held_out(X: ArrayLike, y: ArrayLike, width: int) -> tuple[Array, Array]:
    """Copies of validation or test rows, which must have the `width` of the training rows."""
    X, y = as_data(of_width("The held-out X", X, width), y)
    return X.copy(), y.copy()


def vector(name: str, values: ArrayLike, length: int | None = None) -> Array:
    """A copy of a list of numbers, as (n,)."""
    values = one_per_row(name, as_numbers(name, values))
    if length is not None and len(values) != length:
        raise ValueError(f"{name} has {len(values)} values where {length} are needed. Pass {length} values.")
    return values.copy()


def shares(name: str, values: ArrayLike, length: int | None = None) -> Array:
    """The same for probabilities or accuracies."""
    values = vector(name, values, length)
    if values.min() < 0 or values.max() > 1:
        raise ValueError(f"{name} runs from {values.min():g} to {values.max():g}. Pass values from 0 to 1.")
    return values


def labelled(X: ArrayLike, y: ArrayLike, classes: Names, most: int = 2) -> tuple[Array, list[str]]:
    """Each row's class as 0, 1, 2 and so on in the labels' sorted order, and a name for each class."""
    labels, y = as_labels(y, as_features(X))
    if len(labels) > most:
        raise ValueError(f"y holds {len(labels)} classes, and this figure can show {most}. Keep {most} of them.")
    own = [label if isinstance(label, str) else f"class {label:g}" for label in labels.tolist()]
    return y, counted(own if classes is None else classes, len(labels))


def counted(names: Sequence[Any], count: int) -> list[str]:
    """The names as text, if there are as many as there are things to name."""
    if len(names) != count:
        raise ValueError(f"There are {len(names)} names for {count} things to name. Pass exactly {count} names.")
    return [escaped(name) for name in names]


def name_of(values: Any, name: str | None, default: str) -> str:
    """The name that was passed, or else that of a Series or a one-column DataFrame, or else the default."""
    own = next(iter(getattr(values, "columns", [])), getattr(values, "name", None))
    return escaped(name or (own if isinstance(own, str) else default))


def names_of(X: Any, names: Names) -> list[str]:
    """The names that were passed, or else a DataFrame's own, or else x₁, x₂ and so on."""
    d = as_features(X).shape[1]
    if names is not None:
        return counted(names, d)
    own = getattr(X, "columns", [getattr(X, "name", None)] * d)
    return counted([n if isinstance(n, str) else f"x{j}".translate(SUBSCRIPTS) for j, n in enumerate(own, 1)], d)
