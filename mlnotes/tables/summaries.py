"""Rows that sum up other rows, known by their arithmetic wherever they stand and whatever they are called."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ..maths.inputs import Array
from .cells import MISSING, fold
from .grid import Cells

STATISTICS = ["sum", "mean", "std", "var", "min", "max", "median", "count"]


@np.errstate(all="ignore")
def find_summaries(columns: list[Cells]) -> list[int]:
    """The numbers of the rows that hold subtotals, totals, means and the like."""
    usual = min(set().union(*(c.marks for c in columns)), default=".")
    texts = {c: c.text() for c in columns if c.plain is None}
    words = {c: {w: n for w, n in c.counts.items() if w not in c.numbers and fold(w) not in MISSING} for c in texts}
    values = {c: c.values(min(c.marks, default=usual)) for c in columns}
    V = pd.DataFrame({c.name: v for c, v in values.items() if v.count() > sum(words.get(c, {}).values())})

    def suspicion(n: int) -> float:
        """The highest chance at which a match makes a summary of row n, given only its label."""
        labels = [(c, text[n]) for c, text in texts.items() if text[n] in words[c]]
        named = any(words[c][label] == 1 and fold(label) in (*STATISTICS, "sd", "average") for c, label in labels)
        return np.inf if named else 0.005 * any(c.name in V for c, _ in labels)

    found: list[int] = []
    # A subtotal stands below its rows or above them, and a grand total may come first.
    for order in np.s_[:, 1:, ::-1, -2::-1] if any(words.values()) and V.size else ():
        found += _subtotals(V.drop(found).iloc[order], suspicion)
    while len(V) - len(found) > max(3, len(found)) and (block := _block(V.drop(found), suspicion, any(words.values()))):
        found += block
    return found


def _rounding(values: Array) -> Array:
    """Half of the last digit shown."""
    exact = [np.abs(values - values.round(places)) < 1e-9 for places in range(7)]
    return np.select(exact, [0.5 * 10.0**-places for places in range(7)], 1e-7)


def _most(hits: Array, values: Array) -> Array:
    return 2 * hits.sum(axis=-1) > np.isfinite(values).sum(axis=-1)


def _subtotals(frame: pd.DataFrame, suspicion: Callable[[int], float]) -> list[int]:
    """Rows that each add up those since the one before. They must stand out, or else run through the whole table."""
    V, chain, start, size, chance = frame.to_numpy(), list[int](), 0, 50, 1.0
    while size < 10_000:
        sums, rows = np.nancumsum(V[start : start + size], axis=0)[:-1], V[start + 1 : start + size]
        misfit = np.abs(sums / rows - 1)
        ends = [i for i in np.flatnonzero(_most(misfit < 1e-3, rows)) if i or chain]
        for i in ends[:1]:
            chance *= np.prod(np.maximum(misfit[i], _rounding(rows[i]) / np.abs(rows[i]))[misfit[i] < 1e-3])
            chain.append(int(frame.index[start + i + 1]))
            start += int(i) + 2
        size = 50 if ends else size * 10
    return chain if len(chain) > 1 and len(V) - start <= 3 and chance < 1e-5 else list(filter(suspicion, chain))


def _block(frame: pd.DataFrame, suspicion: Callable[[int], float], labelled: bool) -> list[int]:
    """Summaries of all the other rows: a block at either end, or the largest or the most central row anywhere."""
    V, n, sizes = frame.to_numpy(), len(frame), range(min(10, len(frame) - 3), 0, -1)  # up to ten in a block
    sums, counts, spread = frame.sum().to_numpy(), frame.count().to_numpy(), frame.std().to_numpy()
    largest = np.nansum(np.abs(V) / spread, axis=1).argmax()
    means = [sums / counts, (sums - V[largest]) / (counts - 1)] if labelled else []  # with and without that row
    central = [np.nansum(np.abs(V - mean) / spread, axis=1).argmin() for mean in means]
    ends = [list(range(n - m, n)) for m in sizes] + [list(range(m))[::-1] for m in sizes]  # from the data outwards
    for block in [*ends, [largest], *([largest, i] for i in central[1:]), *([i] for i in central[:1])]:
        B, rows = V[block], frame.index[block].tolist()
        total, limits = sums - np.nansum(B, axis=0), [suspicion(row) for row in rows]
        misfit = np.minimum(np.abs(B - total), np.abs(B - total / (counts - np.isfinite(B).sum(axis=0))))
        if not any(limits) and not _most(misfit <= _rounding(B) + 0.01 * spread, B).any():
            continue  # a quick test, which spares sorting the columns
        rest = frame.drop(rows)
        statistics = np.array([getattr(rest, name)() for name in STATISTICS])
        chances = np.array([_chances(row, rest.to_numpy(), statistics) for row in B])
        # Data can tie with the maximum or the median, so those count only beside a sum or a mean, or by their label.
        sure = (chances[:, 0] < 1e-3).any() or (chances[:, 1] * (1 if block in ends else n) < 2e-4).any()
        if (found := chances.min(axis=1) < np.maximum(limits, 0.01 * sure))[0]:
            return np.array(rows)[found].tolist()
    return []


def _chances(row: Array, rest: Array, statistics: Array) -> Array:
    """How likely a row of data is to come this close to each statistic; infinite if the row is not close at all."""
    mean, sd = statistics[1:3]
    misfit = np.maximum(np.abs(row - statistics), _rounding(row))
    hits = misfit <= _rounding(row) + 0.01 * sd + 1e-3 * np.maximum(np.abs(row - mean) - 10 * sd, 0)
    share = np.array([(np.abs(rest - row) <= within).mean(axis=0) for within in misfit])
    each = np.fmin(1, np.maximum(share, misfit / np.maximum(sd, np.abs(row - mean))))
    return np.where(_most(hits, row), np.where(hits, each, 1 + 9 * np.isfinite(row)).prod(axis=1), np.inf)
