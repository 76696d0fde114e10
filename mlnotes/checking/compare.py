"""When two results are the same: numbers, arrays, words, and lists, sets and dicts of them."""

from collections.abc import Mapping, Set
from numbers import Real
from typing import Any

import numpy as np

from ..maths.inputs import Array


def numbers(value: Any) -> Array | None:
    """The value as an array of floats, or None if it holds anything but numbers."""
    if isinstance(value, range) and value[10**6 :]:
        return None
    try:
        array = np.real_if_close(value)
        if array.dtype.kind in "biuf" or (array.dtype == object and all(isinstance(x, Real) for x in array.flat)):
            return np.asarray(array, dtype=float)
    except (TypeError, ValueError, OverflowError):
        pass
    return None


def items(value: Any) -> list[Any] | None:
    """The entries of a list, a tuple, an array or the like; None for anything else."""
    if isinstance(value, tuple | list):
        return list(value)
    return list(np.asarray(value)) if hasattr(value, "__array__") and np.ndim(value) else None


def entries(value: Any, most: float = 1e7) -> int:
    """How many values it holds, at any depth. Counting stops once past `most`, so a list may hold itself."""
    count, waiting = 1, [value]
    while waiting and count <= most:
        value = waiting.pop()
        if isinstance(value, np.ndarray):
            count += value.size
        elif isinstance(value, range):
            count += len(value[: int(most) + 1])
        elif isinstance(value, list | tuple | set | dict):
            count += len(value)
            if count <= most:
                waiting += value.values() if isinstance(value, dict) else value
    return count


def same(got: Any, want: Any, tolerance: float = 1e-6) -> bool:
    """Equal in shape and in value. A list stands for an array, a set has no order, and a word has no case."""
    if isinstance(want, str):
        return isinstance(got, str) and got.strip().casefold() == want.strip().casefold()
    if isinstance(want, Mapping):
        keys_agree = isinstance(got, Mapping) and got.keys() == want.keys()
        return keys_agree and all(same(got[key], want[key], tolerance) for key in want)
    if isinstance(want, Set):
        members = list(got) if isinstance(got, Set) else items(got)
        if members is None or len(members) != len(want):
            return False
        return all(any(same(a, b, tolerance) for a in members) for b in want)
    if not isinstance(want, tuple) and (right := numbers(want)) is not None:
        mine = numbers(got)
        if mine is None or mine.shape != right.shape:
            return False
        if mine.size and abs(mine.item(0) - right.item(0)) > tolerance * (1 + abs(right.item(0))):
            return False  # the search compares thousands of results, and most differ at once
        floor = 1e-3 * tolerance * min(1, np.abs(right[np.isfinite(right)]).max(initial=0) or 1)
        with np.errstate(all="ignore"):
            close = (np.abs(mine - right) <= floor + tolerance * np.abs(right)) & np.isfinite(right)
        return bool((close | (mine == right) | (np.isnan(mine) & np.isnan(right))).all())
    if (wanted := items(want)) is not None:
        given = items(got)
        if given is None or len(given) != len(wanted):
            return False
        return all(same(a, b, tolerance) for a, b in zip(given, wanted, strict=True))
    return type(got) is type(want) and bool(got == want)
