"""A file's rows and columns, before anything is known about them."""

import csv
import io
import warnings
from collections.abc import Callable
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import pandas as pd

from .cells import MISSING, Cell, Number, Refusal, Row, marks_shown, parse

MAX_CELLS, MAX_COLUMNS = 2_000_000, 2_000
split = partial(csv.reader, skipinitialspace=True)
LOOK = 200  # rows read to learn what a row of data looks like


def check_grid(rows: int, columns: int) -> None:
    """Refuse a grid too large for Binder's 2 GB."""
    if rows * columns > MAX_CELLS or columns > MAX_COLUMNS:
        size = f"Row {rows:,}, column {columns:,} is past the limit of {MAX_CELLS:,} cells or {MAX_COLUMNS:,} columns."
        raise Refusal(f"{size} Save a copy with fewer rows or columns, and no stray cell far from the table.")


class Cells:
    """One column, by row number. If pandas could read it as `plain` numbers, with `mark`, its text may go unread."""

    def __init__(self, name: str, typed: pd.Series, mark: str, head: Row, text: Callable[[], pd.Series]) -> None:
        self.name, self.index, self.head, self.text = name, typed.index, head, text
        self.plain = typed.astype(float) if typed.dtype.kind in "iuf" else None
        self.mark = mark if typed.dtype.kind == "f" else ""

    @cached_property
    def counts(self) -> dict[Cell, int]:
        return self.text().value_counts(sort=False).to_dict()

    @cached_property
    def numbers(self) -> dict[Cell, Number]:
        return {cell: number for cell in self.counts if (number := parse(cell))}

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that its numbers cannot do without."""
        quick = self.plain is not None and (not self.mark or any(marks_shown([parse(c)]) for c in self.head))
        return set(self.mark) if quick else marks_shown(self.numbers.values())

    def values(self, mark: str) -> pd.Series:
        """Its numbers with this decimal mark, and NaN for every other cell."""
        values = self.plain
        if values is None or self.mark not in ("", mark):
            values = self.text().map({cell: number.value(mark) for cell, number in self.numbers.items()}).astype(float)
        return values.replace([np.inf, -np.inf], np.nan) if np.isinf(values.to_numpy()).any() else values

    def refuse(self, cell: Cell, message: str, *options: str) -> Refusal:
        """A refusal that says where the cell first occurs."""
        return Refusal(f"Row {(self.text() == cell).idxmax()}, column {self.name!r}: {message}", *options)


class Grid:
    """Each record is a row's text or, where `separator` is "", its cells. `several` says if it fills two or more."""

    def __init__(self, records: list[Any], lengths: Any, several: Any, separator: str, notes: list[str]) -> None:
        self.records, self.separator, self.notes = records, separator, notes
        self.sizes = pd.DataFrame(
            {"cells": np.array(lengths), "several": np.array(several)}, range(1, len(records) + 1)
        )
        check_grid(len(records), np.max(lengths, initial=0))

    def row(self, number: int) -> Row:
        """The row as written, counting from 1."""
        record = self.records[number - 1]
        return [*next(split([record], delimiter=self.separator))] if self.separator else record

    def columns(self, rows: pd.Index, names: list[str]) -> list[Cells]:
        """The columns of these rows."""
        records, every = [self.records[n] for n in (rows - 1).tolist()], range(len(names))
        if not self.separator:
            return columns_of(pd.DataFrame(records, rows, dtype=object).set_axis(names, axis=1))
        head = [self.row(n) + [""] * len(names) for n in rows[:LOOK]]
        mark = max(".,", key=[m for row in head[:20] for cell in row for m in marks_shown([parse(cell)])].count)
        width = max(len(names), self.sizes.cells[rows].max())
        data = "".join([f"-{self.separator}" * (width - 1) + "-\n", *records]).encode()  # a header of full width
        read = partial(pd.read_csv, sep=self.separator, skipinitialspace=True, header=0, names=range(width))
        gaps = {"na_values": [*MISSING, *map(str.upper, MISSING), "NaN"], "keep_default_na": False}
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):  # such a column is read as text
            typed = read(io.BytesIO(data), decimal=mark, **gaps).set_axis(rows)
        plain = [typed[j].dtype.kind in "iuf" for j in every]

        @cache
        def texts(of_plain: bool) -> pd.DataFrame:
            wanted = [j for j in every if plain[j] == of_plain]
            return read(io.BytesIO(data), usecols=wanted, dtype=object, na_filter=False).set_axis(rows)

        text = [partial(lambda j: texts(plain[j])[j], j) for j in every]  # read only when asked for
        return [Cells(names[j], typed[j], mark, [row[j] for row in head], text[j]) for j in every]


def columns_of(frame: pd.DataFrame) -> list[Cells]:
    """The columns of a frame whose cells are text or floats."""
    return [Cells(n, c.where(c != "").infer_objects(), "", c.tolist()[:LOOK], c.copy) for n, c in frame.items()]
