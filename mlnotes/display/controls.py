"""What an explorer's reader can set. Each control is a list of values, so tests and the site can walk it."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from .numbers import number, unescaped


def steps(low: float, high: float, step: float) -> list[float]:
    """Evenly spaced values, both ends included."""
    return [round(low + i * step, 10) for i in range(round((high - low) / step) + 1)]


def log_steps(low: float, high: float, per_decade: int = 10) -> list[float]:
    """Values in equal ratios, rounded to two digits, for a log scale. Whole-number ends give whole numbers."""
    exponents = np.arange(np.ceil(per_decade * np.log10(low)), per_decade * np.log10(high)) / per_decade
    values = {float(f"{10**exponent:.2g}") for exponent in exponents} | {low, high}
    whole = isinstance(low, int) and isinstance(high, int)
    return sorted({round(value) if whole else value for value in values if low <= value <= high})


class Control:
    """What every control has: a label, the values that tests and the web edition walk, and the one to start at."""

    def __init__(self, label: str, values: Iterable[Any], start: Any) -> None:
        self.label, self.values, self.start = unescaped(label), list(values), start

    def text(self, value: Any) -> str:
        """How a value reads on the page."""
        return unescaped(value)

    def argument(self, value: Any) -> Any:
        """What the explorer's `update` is given for a value."""
        return value

    def describe(self, values: list[Any]) -> dict[str, Any]:
        """What view.js needs to offer these of its values."""
        texts = [self.text(value) for value in values]
        return {"kind": "choice", "label": self.label, "texts": texts, "start": values.index(self.start)}


class Slider(Control):
    """A slider over `values` that starts at `start`. With `play`, a button steps through them."""

    def __init__(self, label: str, values: Iterable[Any], start: Any, *, play: bool = False) -> None:
        super().__init__(label, sorted({*values, start}), start)
        self.play = play

    def text(self, value: Any) -> str:
        """How a value reads beside the slider."""
        return f"{value:,}" if isinstance(value, int) else number(value, 4)

    def describe(self, values: list[Any]) -> dict[str, Any]:
        """What view.js needs to offer these of its values."""
        return super().describe(values) | {"kind": "slider", "play": self.play}


class Choice(Control):
    """A row of buttons, one for each name; the first is pressed to begin with."""

    def __init__(self, label: str, values: Iterable[str]) -> None:
        names = list(values)
        if not names:
            raise ValueError(f"The control {label!r} has nothing to choose from. Give it at least one entry.")
        super().__init__(label, names, names[0])
