"""A file as a grid. Whether it is a workbook or text is known by its content, not its name."""

import io
import re
import zipfile
import zlib
from collections import Counter
from csv import Error
from datetime import timedelta
from functools import reduce
from itertools import islice, pairwise, repeat
from os import PathLike
from pathlib import Path
from typing import Any

import chardet
import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from .cells import Cell, Refusal, filled, fold, parse
from .grid import Grid, check_grid, split

Name = str | None
MAX_BYTES, MAX_UNPACKED_BYTES = 20_000_000, 120_000_000  # an xlsx file is a zip archive
FILLED_CELL = re.compile(rb'c r="([A-Z]+)(\d+)"[^>/]*>')
SEPARATORS = "\t;|, "  # a tie goes to the first: commas and spaces also occur inside cells
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252", "big5", "gb18030", "cp932", "cp949", "cp1251"]
NO_TABLE = {
    rb"\s*\Z": "The file is empty.",
    rb"\xd0\xcf\x11\xe0|%PDF|\x1f\x8b": "This is an xls, PDF, compressed or protected file. Save it as xlsx or CSV.",
    rb"(\xef\xbb\xbf)?\s*<[!?a-zA-Z][^>]*>\s*<": "This is a web page or XML, not a table. Download it as CSV or xlsx.",
    rb'\s*(\[\s*)?\{\s*["\\]': "This is JSON or a formatted document, not a table. Save the data as CSV or xlsx.",
}


def read_grid(path: str | PathLike[str], sheet: Name = None, separator: Name = None, encoding: Name = None) -> Grid:
    """The options are `read_table`'s."""
    if separator is not None and not re.fullmatch(r'[\x01-\x7f](?<!["\r\n])', str(separator)):
        raise Refusal(f'separator is {separator!r}. Pass one ASCII character, such as ";" or "\\t".', "separator")
    with Path(path).expanduser().open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise Refusal(f"The file is over the limit of {MAX_BYTES // 10**6} MB. Save a copy with fewer rows or columns.")
    if message := next((message for start, message in NO_TABLE.items() if re.match(start, data)), None):
        raise Refusal(message)
    if data.startswith(b"PK\x03\x04"):
        return _read_workbook(data, sheet)
    text, notes = _decode(data, encoding)
    if declared := re.match(r'"?sep=([\t -~])"?[^\S\r\n]*(?=[\r\n])', text):  # a line that Excel understands
        separator, text = separator or declared[1], text[declared.end() :]
    separator = separator or max(SEPARATORS, key=lambda mark: _regularity(text[:50_000], mark))
    if separator == " ":
        text = re.sub(r"(?<! ) +(?=[\r\n]|\Z)", "", text.replace("\t", " "))
    check_grid(text.count("\n"), 1)
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8").readlines()
    if '"' not in text and separator != " " and max(map(len, lines), default=0) < 100_000:  # counting is quicker
        several = [separator in line for line in map(str.strip, lines, repeat(separator + " \n"))]
        return Grid(lines, np.fromiter(map(str.count, lines, repeat(separator)), int) + 1, several, separator, notes)
    reader, ends, sizes = split(lines, delimiter=separator, strict=True), [0], list[int]()
    try:
        for row in reader:
            ends.append(reader.line_num)
            sizes += len(row), len(row) - row.count("") > 1
    except Error as error:
        message = f"Row {len(ends)} cannot be split into cells ({error}). Look for a quotation mark with no partner."
        raise Refusal(message, "separator") from None
    records = lines if len(ends) > len(lines) else ["".join(lines[start:end]) for start, end in pairwise(ends)]
    return Grid(records, sizes[::2], sizes[1::2], separator, notes)


def _decode(data: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """Digits drown out the detector, so it sees only the lines that are not ASCII. UTF-16 has no such lines."""
    lines = [] if data.isascii() else [line for line in data.split(b"\n") if not line.isascii()]
    sample = data[:10_000] if b"\0" in data[:1000] else b"\n".join(lines)
    used = encoding or chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)["encoding"]
    if not used:
        raise Refusal("This is an image or another binary file, not a table. Choose a CSV or xlsx file.")
    try:
        text = data.decode(used).removeprefix("\ufeff").rstrip("\x1a").replace("\0", "")
    except (LookupError, UnicodeError) as error:
        raise Refusal(f"The file cannot be read with encoding={used!r} ({error}). Try another.", "encoding") from None
    guess = f"The encoding was guessed to be {used}. If any name looks garbled, pass encoding=, such as 'cp1252'."
    return text, [] if encoding or used.startswith("utf") else [guess]


def _regularity(text: str, separator: str) -> int:
    """How many of the first rows this separator splits into the same number of cells. Spaces include tabs."""
    lines = io.StringIO(text.replace("\t", " ") if separator == " " else text, None)
    rows: list[Any] = list(islice(split(lines, delimiter=separator), 100))
    if separator == " ":
        rows = [filled(row) for row in rows if all(parse(cell) or not re.search("[,;|]", cell) for cell in row)]
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _read_workbook(data: bytes, sheet: str | None) -> Grid:
    """The sheet with this name, or else the only one that holds a table."""
    try:
        _check_size(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {s.name: s.visible for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet}
        names = [n for n in sheets if (fold(n) == fold(str(sheet)) if sheet else sheets[n] == SheetVisibleEnum.Visible)]
        if len(names) > 1:
            promise = {name: _promise(book.get_sheet_by_name(name, load_merged_cells=False)) for name in names}
            names = [name for name in names if promise[name] == max(promise.values())]
        if len(names) != 1:
            raise Refusal(f"The sheets are {', '.join(map(repr, sheets))}. Choose one with sheet=.", "sheet")
        chosen: Any = book.get_sheet_by_name(names[0], load_merged_cells=True)
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise Refusal(f"The workbook cannot be opened ({error}). Save it again as xlsx or CSV.") from None
    for row in (rows := chosen.to_python(skip_empty_area=False)):
        row[:] = map(as_cell, row)
    for (top, left), (bottom, right) in chosen.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1] if left == right < len(rows[0]) else ():  # one value for several rows
            row[left] = rows[top][left]
    notes = [f"Read from the sheet {names[0]!r}."] if len(sheets) > 1 else []
    return Grid(rows, list(map(len, rows)), [len(filled(row)) > 1 for row in rows], "", notes)


def as_cell(value: Any) -> Cell:
    """Dates and truth values become text, as they would in a CSV file, and a duration becomes hours."""
    if isinstance(value, timedelta):
        return f"{value / timedelta(hours=1):.10f} hours"
    return float(value) if isinstance(value, float) or type(value) is int else str(value)


def _check_size(archive: zipfile.ZipFile) -> None:
    """Measure each sheet first: the library sets aside memory for every cell up to the furthest one."""
    if "xl/workbook.xml" not in archive.namelist():
        raise Refusal("This is an archive, but not an xlsx workbook. Unpack it, or save it as xlsx or CSV.")
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise Refusal(f"The workbook unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB. Save a smaller copy.")
    for name in [name for name in archive.namelist() if name.startswith("xl/worksheets/")]:
        width, chunk = 0, b""
        with archive.open(name) as file:
            while more := file.read(1 << 20):
                if cells := FILLED_CELL.findall(chunk := chunk[-200:] + more):
                    width = max(width, *(reduce(lambda n, c: 26 * n + c - 64, letters, 0) for letters in dict(cells)))
                    check_grid(int(cells[-1][1]), width)


def _promise(sheet: Any) -> tuple[bool, bool]:
    """Is the sheet shaped like a table, and does it hold numbers? A sheet of notes falls short in one or both."""
    rows = [cells for row in sheet.to_python(nrows=100) if len(cells := filled(map(as_cell, row))) > 1]
    return len(rows) > 2, sum(any(map(parse, row)) for row in rows) > 1
