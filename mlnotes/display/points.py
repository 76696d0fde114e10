"""The control that puts the reader's hands on the figure: points to drag, add and remove."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..maths.inputs import Array
from .controls import Choice
from .numbers import unescaped


class Points(Choice):
    """Points that the reader drags on one panel. `update` gets them as an array with a row (x, y) for each.

    :param presets: the points to start with, or a dict of named sets of points, of which the first is the start.
        Each name gets a button. Tests visit the presets only, and so, as a rule, does the web edition.
    :param along: the directions in which a point can move.
    :param xlim: how far a point can move across, if not over the whole panel. Likewise `ylim`.
    :param count: the fewest and the most points. With it, a click adds or removes one.
    :param classes: names of classes. Each row is then (x, y, class), where class counts from 0.
    :param names: what a screen reader calls each point, in place of "point 1" and so on.
    """

    def __init__(
        self,
        label: str,
        ax: Axes,
        presets: Mapping[str, ArrayLike] | ArrayLike,
        *,
        along: Literal["xy", "x", "y"] = "xy",
        xlim: tuple[float, float] | None = None,
        ylim: tuple[float, float] | None = None,
        count: tuple[int, int] | None = None,
        classes: Sequence[str] = (),
        names: Sequence[str] = (),
    ) -> None:
        if along not in ("xy", "x", "y"):
            raise ValueError(f'along must be "xy", "x" or "y", not {along!r}.')
        named = presets if isinstance(presets, Mapping) else {"start": presets}
        super().__init__(label, named)
        self.ax, self.along, self.limits, self.count = ax, along, (xlim, ylim), count
        self.classes, self.names = [*map(unescaped, classes)], [*map(unescaped, names)]
        self.presets = {name: self._rows(points) for name, points in named.items()}

    def _rows(self, points: ArrayLike) -> Array:
        """A checked copy of some points."""
        width = 3 if self.classes else 2
        rows = np.array(points, dtype=float, ndmin=2) if np.size(points) else np.empty((0, width))
        if rows.shape[1:] != (width,):
            raise ValueError(f"Each point of {self.label!r} must be a row of {width} numbers, not shape {rows.shape}.")
        if not np.isfinite(rows).all():
            raise ValueError(f"A point of {self.label!r} is missing or infinite.")
        if not np.isin(rows[:, 2:], range(len(self.classes))).all():
            raise ValueError(f"The class of a point of {self.label!r} must be from 0 to {len(self.classes) - 1}.")
        if self.count and not self.count[0] <= len(rows) <= self.count[1]:
            raise ValueError(f"{self.label!r} has {len(rows)} points, which count={self.count} does not allow.")
        return rows

    def text(self, value: Any) -> str:
        """A preset's name."""
        return super().text(value) if isinstance(value, str) else "as dragged"

    def argument(self, value: Any) -> Array:
        """A preset's points, or the points given, as an array that `update` is free to change."""
        return self._rows(self.presets[value] if isinstance(value, str) else value)

    def describe(self, values: list[Any]) -> dict[str, Any]:
        """What view.js needs: the presets, the panel's place in the figure, and its scales."""
        # The data's values at even steps over the panel, so that the page need not know a log scale from a linear one.
        evenly = np.linspace([0, 0], [1, 1], 101)
        rulers = (self.ax.transAxes + self.ax.transData.inverted()).transform(evenly).T
        panel = np.sort([self.ax.get_xlim(), self.ax.get_ylim()])
        bounds = np.array(
            [
                whole if own is None else np.clip(sorted(own), *whole)
                for own, whole in zip(self.limits, panel, strict=True)
            ]
        )
        for name, rows in self.presets.items():
            if np.any(rows[:, :2] < bounds[:, 0]) or np.any(rows[:, :2] > bounds[:, 1]):
                raise ValueError(
                    f"The preset {name!r} of {self.label!r} has a point that could not be dragged: "
                    f"x must be within {bounds[0].tolist()} and y within {bounds[1].tolist()}. Widen the limits."
                )
        return super().describe(values) | {
            "kind": "points",
            "presets": [self.presets[name].tolist() for name in values],
            "box": self.ax.get_position().bounds,
            "rulers": rulers.tolist(),
            "bounds": bounds.tolist(),
            "free": [side in self.along for side in "xy"],
            "count": self.count,
            "classes": self.classes,
            "names": self.names,
        }
