"""Columns and rows that can be read, but that would mislead a model."""

import re

import numpy as np

from .cells import fold
from .columns import Column

IDENTIFIER = re.compile(r"(.*[\W_])?id|id[\W_].*|unnamed: ?\d+|row[ _]?(names?|number)|#|.*[編编序學学][號号]")
THING = "row|obs|observation|case|sample|record|serial|student|pupil|patient|subject|participant|person|customer|roll"
COUNTER = re.compile(rf"({THING}|s(?=.))?[\W_]*(no|nr|num|number|index|idx)?\.?")
DATE_NAME = re.compile(r"(.*[\W_])?date([\W_].*)?|.*日期")


def why_useless(column: Column, *, first: bool, unnamed: bool, alone: bool) -> str:
    """The reason to leave the column out, if any. `first` is the leftmost column, and `alone` the only feature."""
    values, name = column.values[~np.isnan(column.values)], fold(column.name)
    if 2 * len(values) < len(column.values):
        return f"{len(column.values) - len(values):,} of its {len(column.values):,} cells are missing"
    if np.ptp(values) == 0:
        return "it has the same value in every row"
    if column.labels or (values % 1).any():
        return ""
    low, high, steps = values.min(), values.max(), np.diff(values)
    if DATE_NAME.fullmatch(name) and (20_000 < low < high < 80_000 or 1900_00_00 < low < high < 2200_00_00):
        return "it holds dates, written as numbers"
    if 40_000 < low < high < 50_000:  # 2009 to 2036, but also a plausible salary
        column.notes.append(
            f"{column.name!r} was read as numbers. If they are dates that lost their format, name it in drop=."
        )
    distinct = len(np.unique(values))
    if IDENTIFIER.fullmatch(name) or re.search(r"[a-z]I[Dd]$", column.name):
        if distinct == len(values):
            return "its name says that it only identifies the rows"
        if distinct > 2:
            return "its name says that it holds codes (to use them, name it in categories=)"
    if alone or distinct < len(values):
        return ""
    # 1, 2, 3, ... may be doses or weeks, so the values alone are no reason.
    if (first and unnamed) or (COUNTER.fullmatch(name) and (steps > 0).all() and np.median(steps) == 1):
        return "it numbers the rows"
    if first and low in (0, 1) and (steps == 1).all():
        column.notes.append(f"{column.name!r} counts up in ones. If it only numbers the rows, name it in drop=.")
    return ""


def last_row_summary(columns: list[Column]) -> str:
    """What the last row is to those above it, going by its numbers: "sum", "mean" or ""."""
    numeric = [column.values for column in columns if not column.labels and not np.isnan(column.values[-1])]
    pairs = [(above, values[-1]) for values in numeric if len(above := values[:-1][~np.isnan(values[:-1])]) > 3]
    sums = [abs(last) > 2 * np.abs(above).max() and abs(above.sum() / last - 1) < 1e-3 for above, last in pairs]
    means = [np.ptp(above) > 0 and abs(above.mean() - last) < 1e-3 * above.std() for above, last in pairs]
    return "sum" if 2 * sum(sums) > len(pairs) else "mean" if len(pairs) > 1 and all(means) else ""
