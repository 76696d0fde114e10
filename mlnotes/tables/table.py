"""What `read_table` returns, and its account of itself."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass
from os import PathLike
from typing import TYPE_CHECKING

from ..maths.inputs import Array

if TYPE_CHECKING:
    import pandas as pd

    from .new_rows import Reader


def some(items: list[str], limit: int = 100) -> str:
    """The first few items, and how many more there are."""
    return ", ".join(items[:limit]) + (f" and {len(items) - limit:,} more" if len(items) > limit else "")


@dataclass(eq=False, repr=False)
class Table:
    """A file as X, shape (n, d), and y, shape (n,). Printing it gives an account of what was read and left out."""

    X: Array
    y: Array  # floats, or strings if the target holds categories
    feature_names: list[str]
    target_name: str
    file_name: str
    categories: dict[str, list[str]]  # the values of each column that became indicators; the first has none
    row_numbers: Array  # where each row of X stands in the file, counting from 1 as a spreadsheet does
    left_out_columns: dict[str, str]  # the reason, by the column's name
    left_out_rows: dict[int, str]  # the reason, by the row's number
    notes: list[str]  # every other decision that the reader took
    frame: pd.DataFrame  # the features and the target of every row that has a target, with gaps as gaps
    aside: pd.DataFrame  # the dates and identifiers of those rows, which can decide how to split them
    rows_in_file: int  # with or without a target
    reader: Reader  # the rules by which each column was read

    def read_like(
        self, source: str | PathLike[str] | pd.DataFrame, **options: str
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """New rows, read by this table's rules: the cells as written, and the feature columns of `frame`.

        The options are `read_table`'s `sheet`, `separator` and `encoding`.
        """
        return self.reader.read(source, **options)

    def __repr__(self) -> str:
        n, d = self.X.shape
        lines = [f"{n:,} of {self.rows_in_file:,} rows of {self.file_name}, with {d:,} feature{'s' * (d > 1)}"]
        lines.append(f"Target: {self.target_name}")
        lines += textwrap.wrap(f"Features: {some(self.feature_names, 30)}", 90, subsequent_indent="  ")
        lines += [f"Indicators for {name} compare with {labels[0]}." for name, labels in self.categories.items()][:30]
        for why in dict.fromkeys(self.left_out_columns.values()):
            names = [f"“{name}”" for name, reason in self.left_out_columns.items() if reason == why]
            lines.append(f"Left out {some(names, 10)}: {why}.")
        for why in dict.fromkeys(self.left_out_rows.values()):
            rows = [str(number) for number, reason in self.left_out_rows.items() if reason == why]
            lines.append(f"Left out row{'s' * (len(rows) > 1)} {some(rows, 10)}: {why}.")
        return "\n".join(lines + self.notes)
