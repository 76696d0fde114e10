"""CSV, TSV and their relatives, as a grid."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from .cells import Grid, Row
from .limits import check_grid
from .numbers import is_number

SEPARATORS = "\t;|, "  # a tie goes to the first: commas and spaces also occur inside cells
# Strictest first. A short header among digits is too little for a statistical guess, which also garbles sound UTF-8.
ENCODINGS = ["utf-8", "gb2312", "cp950", "gb18030", "cp1252"]  # cp950 is Big5, and gb18030 contains GBK


def read_text(data: bytes, separator: str | None, encoding: str | None) -> Grid:
    """Decode the file and split it into cells."""
    text, notes = _decode(data, encoding)
    if declared := re.match(r'"?sep=(.)"?[^\S\r\n]*(?=[\r\n])', text):  # a line that Excel understands
        separator, text = separator or declared[1], text[declared.end() :]
    separator = separator or max(SEPARATORS, key=lambda mark: _regularity(text[:200_000], mark))
    if separator == " ":
        text = re.sub(r"(?<! ) +(?=[\r\n]|\Z)", "", text.replace("\t", " "))
    rows: list[Row] = []
    width = 1
    try:
        for row in _split(text, separator, strict=True):
            rows.append(row)
            width = len(row) if len(row) > width else width
            if len(rows) % 256 == 1:
                check_grid(len(rows), width)
    except csv.Error as error:
        raise ValueError(
            f"Row {len(rows) + 1} cannot be split into cells ({error}). Look there for a quotation mark with no "
            "partner, or pass the right separator=."
        ) from None
    check_grid(len(rows), width)
    return Grid(rows, separator, notes)


def _decode(data: bytes, encoding: str | None) -> tuple[str, list[str]]:
    from bs4 import UnicodeDammit

    if encoding:
        try:
            return data.decode(encoding).removeprefix("\ufeff"), []
        except (LookupError, UnicodeError) as error:
            raise ValueError(f"The file cannot be read with encoding={encoding!r} ({error}). Try another.") from None
    decoded = UnicodeDammit(data, user_encodings=ENCODINGS)
    used = decoded.original_encoding or "utf-8"
    guess = f"The encoding was guessed to be {used}. If any name looks garbled, pass encoding=, such as 'cp1252'."
    return decoded.unicode_markup or "", [] if used.startswith("utf") else [guess]


def _split(text: str, separator: str, strict: bool = False) -> Iterator[Any]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)


def _regularity(text: str, separator: str) -> int:
    """How many of the first rows this separator splits into the same number of cells."""
    try:
        rows = [row for row in islice(_split(text, separator), 100) if len(row) > 1]
    except csv.Error:
        return 0
    if separator == " ":
        rows = [row for row in rows if not any(re.search("[,;|\t]", cell) and not is_number(cell) for cell in row)]
    return max(Counter(len(row) - (separator == " " and not row[-1]) for row in rows).values(), default=0)
