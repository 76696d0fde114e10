"""Which settings of an explorer the web edition draws ahead, since it has no kernel to draw the rest."""

import gzip
import json
import math
import re
from itertools import product
from typing import Any

import numpy as np

from mlnotes.display.controls import Control
from mlnotes.display.live import Frame, Setting
from mlnotes.explore import Choice, Explorer, Points

MAX_FRAMES = 800
MAX_BYTES = 900_000  # of compressed frames, for one explorer in one layout
MARKS = 17  # places along each side of a panel that a dragged point snaps to, besides the presets'
NO_DRAGGING = "Use the buttons. Dragging needs the notebook."
NO_CLICKING = "Use the buttons. To drag, add or remove points, you need the notebook."
SNAPS = "Drag a ring in the figure. Here it moves in steps."


def frame(explorer: Explorer, values: dict[str, Any]) -> Frame:
    """One setting's moving layer and sentence. Two decimals of a point are enough for a path."""
    svg = explorer.render(**values).decode()
    svg = re.sub(r' d="[^"]*"', lambda path: re.sub(r"(?<=\.\d\d)\d+|\n", "", path[0]), svg)
    return {"svg": svg, "readout": explorer.readout}


def numbers_in(prose: str) -> set[float]:
    """Every number that some text quotes, but for subscripts and powers."""
    found = re.findall(r"(?<![\w^])-?\d+(?:,\d{3})*(?:\.\d+)?", prose.replace("−", "-").replace("{,}", ","))
    return {float(number.replace(",", "")) for number in found}


def thinned(control: Control, count: int, quoted: set[float]) -> list[Any]:
    """`count` evenly spread values of a slider, with its start and all that are quoted."""
    if isinstance(control, Choice):
        return control.values
    places = np.linspace(0, len(control.values) - 1, count).round().astype(int)
    return sorted({control.start, *(control.values[i] for i in places), *(v for v in control.values if v in quoted)})


def grid(explorer: Explorer, prose: str) -> dict[str, list[Any]]:
    """Every value of the main control. Of the others', those in `prose`, and as many more as fit the budget."""
    (name, main), *others = explorer.controls.items()
    if not others:
        return {name: main.values}
    sample, quoted = [frame(explorer, {name: value}) for value in main.values], numbers_in(prose)
    budget = min(MAX_FRAMES, MAX_BYTES * len(sample) / len(gzip.compress(json.dumps(sample).encode())))
    for count in range(60, 1, -1):
        values = {name: main.values} | {key: thinned(control, count, quoted) for key, control in others}
        if math.prod(map(len, values.values())) <= budget:
            break
    return values


def marks(explorer: Explorer) -> list[list[float]] | None:
    """The x and y values that dragged points snap to, if the explorer is no more than two numbers to drag."""
    points, *others = explorer.controls.values()
    if others or not isinstance(points, Points) or points.count or points.classes:
        return None
    if any(len(rows) * len(points.along) > 2 for rows in points.presets.values()):
        return None
    rows, bounds = np.vstack(list(points.presets.values())), points.describe(points.values)["bounds"]
    return [
        np.union1d(rows[:, side], np.linspace(low, high, MARKS)).tolist() for side, (low, high) in enumerate(bounds)
    ]


def arrangements(points: Points, snaps: list[list[float]]) -> list[Any]:
    """Everywhere that the points can be dragged to, from any preset."""
    found: set[Any] = set()
    for rows in points.presets.values():
        places = [product(*(snaps[i] if "xy"[i] in points.along else [row[i]] for i in (0, 1))) for row in rows]
        found.update(product(*places))
    return sorted(found)


def described(control: Control, values: list[Any], snaps: list[list[float]] | None) -> dict[str, Any]:
    """A control as view.js takes it. Points that cannot snap are offered as their presets' buttons."""
    if not isinstance(control, Points):
        return control.describe(values)
    if snaps:
        return control.describe(values) | {"marks": snaps, "hint": SNAPS}
    return Control.describe(control, values) | {"hint": NO_CLICKING if control.count else NO_DRAGGING}


def all_frames(explorer: Explorer, values: dict[str, list[Any]]) -> list[tuple[Setting, Frame]]:
    """Each setting that the page can ask for, with its frame."""
    drawn: list[tuple[Setting, Frame]] = []
    for choice in product(*map(enumerate, values.values())):
        setting, chosen = zip(*choice, strict=True)
        drawn.append((list(setting), frame(explorer, dict(zip(values, chosen, strict=True)))))
    name, main = next(iter(explorer.controls.items()))
    if isinstance(main, Points) and (snaps := marks(explorer)):
        drawn += [([rows], frame(explorer, {name: rows})) for rows in arrangements(main, snaps)]
    return drawn
