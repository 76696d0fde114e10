"""Find the table in a grid: its header and its rows, without the titles, units and notes around them."""

import re
from collections import Counter
from itertools import islice, pairwise, zip_longest

import pandas as pd

from .cells import MISSING, Refusal, Row, filled, fold, parse, quote, spell
from .grid import LOOK, Cells, Grid
from .summaries import find_summaries

# A total that does not add up, as when small rows are withheld, has only its label to show what it is.
TOTAL = re.compile(r"(grand |sub-?)?totals?:?|[合總总小][計计]")
A_SUMMARY = "a total or other summary"


class Layout:
    """`header` is the number of the row of names, False if there is none, or None to find out."""

    def __init__(self, grid: Grid, header: int | None, target: str | None = None) -> None:
        top = dict(islice(((n, row) for n in grid.sizes.index if filled(row := grid.row(n))), LOOK))
        if not (rows := [row for row in top.values() if len(filled(row)) > 1]):
            raise Refusal("At most one column was found. If the file has more, pass separator=.", "separator")
        # What a row of data looks like: how many cells it fills, and which of them are numbers.
        rows = rows[len(rows) // 3 :][:60]
        present = [[cell for cell in cells if fold(cell) not in MISSING] for cells in zip_longest(*rows, fillvalue="")]
        self.numeric = [j for j, c in enumerate(present) if 2 * sum(map(bool, map(parse, c))) > len(c) > len(rows) / 4]
        self.grid, self.present, self.full = grid, present, sorted(map(len, map(filled, rows)))[len(rows) // 2]
        if header is None or header is True:
            header, first = self._find_header(top, header is True, target)
        elif header is False:
            first = next((n for n, row in top.items() if self._is_data(row)), min(top))
        elif isinstance(header, int) and header in grid.sizes.index and filled(grid.row(header)):
            first = header + 1
        else:
            raise Refusal(f"header is {header!r}. Pass a filled row's number, counting from 1, or False.", "header")
        self.header, heading = header, grid.row(header) if header else []
        skipped = self._not_data(first, heading)
        above = {n: "units or notes under the names" if 0 < header < n else "above the table" for n in top if n < first}
        self.left_out = {n: why for n, why in (above | skipped).items() if why and n != header}
        heading, self.rows = self._square(grid.sizes.cells.loc[first:].drop(list(skipped)), heading)
        self.names, notes = name_columns(heading)
        if not header:
            notes = ["No row of names was found, so the columns are numbered. If there is one, pass header=."]
        elif header != min(top) or header + 1 in above:
            notes.append(f"The names come from row {header}. If that is the wrong row, pass header=.")
        self.notes, margins = grid.notes + notes, zip_longest(heading, *([] if header else rows), fillvalue="")
        self.unnamed = {name for name, cells in zip(self.names, margins, strict=False) if not filled(cells)}

    def columns(self, drop: list[str]) -> list[Cells]:
        """The columns not in `drop`, without the rows that sum up others."""
        summaries = find_summaries(columns := self.grid.columns(self.rows, self.names))
        self.left_out |= dict.fromkeys(summaries, A_SUMMARY)
        columns = self.grid.columns(self.rows.drop(summaries), self.names) if summaries else columns
        return [cells for cells in columns if cells.name not in drop]

    def _count(self, row: Row) -> tuple[int, int]:
        """How many numbers, and how many words, stand where numbers belong."""
        found = [bool(parse(row[j])) for j in self.numeric if j < len(row) and fold(row[j]) not in MISSING]
        return found.count(True), found.count(False)

    def _is_full(self, row: Row) -> bool:
        return len(filled(row)) >= self.full

    def _is_data(self, row: Row) -> bool:
        numbers, words = self._count(row)
        return 2 * len(filled(row)) > self.full and (numbers >= max(words, 1) or not self.numeric)

    def _find_header(self, top: dict[int, Row], required: bool, target: str | None) -> tuple[int, int]:
        """The numbers of the header row (0 if there is none) and of the first row of data."""
        # A short line such as "Rows,150" is not data if the names are still to come.
        names = next((n for n, row in list(top.items())[:15] if self._count(row)[1] > 1 and self._is_full(row)), 0)
        data = (n for n, row in top.items() if self._is_data(row) and (n >= names or self._is_full(row)))
        first = next(data, max(top) + 1)
        if wordy := [n for n, row in top.items() if n < first and self._count(row)[1] and len(filled(row)) > 1]:
            block = [n for n in wordy if all(between in top for between in range(n, wordy[-1]))]
            header = max(block, key=lambda n: (len(set(top[n]) - {""}), not spell(top[n][0]).startswith("#"), -n))
            numbers, words = self._count(following := top.get(header + 1, []))
            has_units = header + 1 < first and words and not numbers and (words > 1 or not self._is_full(following))
            return header, header + 1 + bool(has_units)
        first = first if self.numeric else next(n for n, row in top.items() if self._is_full(row))
        row, below = top.get(first, []), zip_longest(*(row for n, row in top.items() if n > first), fillvalue="")
        # Names can be numbers, such as years. Then the target, or a word found nowhere below, may give them away.
        new = any(filled([cell]) and not parse(cell) and cell not in c for cell, c in zip(row, below, strict=False))
        values = [number.value() for number in map(parse, row) if number]
        counting = {b - a for a, b in pairwise(values)} == {1}  # as in 0,1,2,target
        named = required or (target is not None and fold(str(target)) in map(fold, row))
        if named or (new and not self.numeric) or (counting and self._count(row)[1]):
            return first, first + 1
        like_years = len(values) > 1 and all(value in range(1801, 2200) for value in values)
        if new or like_years or (counting and values[:3] == [0, 1, 2]):
            message = f"Row {first}, which starts {', '.join(map(quote, row[:3]))}, could be column names or data."
            raise Refusal(f"{message} Pass header={first} for names, or header=False if there are none.", "header")
        return 0, first

    def _not_data(self, first: int, heading: Row) -> dict[int, str]:
        """The rows that are not data, each with its reason; an empty row needs none."""
        grid, sizes, found = self.grid, self.grid.sizes.loc[first:], {}
        for n in sizes.index[sizes.several == 0]:
            cells, is_label = filled(row := grid.row(n)), any(map(list.count, self.present, row))  # as in ",,yes"
            if not cells or (not parse(cells[0]) and not is_label and (self.full > 2 or len(row) == 1)):
                found[n] = "a note" if cells else ""
        if heading and (names := grid.records[self.header - 1]) in (below := grid.records[first - 1 :]):
            found |= {n: "the header again" for n, record in enumerate(below, first) if record == names}
        last = {n: grid.row(n) for n in islice((n for n in reversed(sizes.index) if n not in found), 20)}
        for n, row in last.items():
            label = next(iter(filled(row)), "")
            if TOTAL.fullmatch(fold(label)) and sum(label in other for other in last.values()) == 1:
                found[n] = A_SUMMARY
            elif not self._is_full(row) and (self._count(row)[1] or len(row) < self.full and not parse(label)):
                found[n] = "a note"
            else:
                break
        return found

    def _square(self, lengths: pd.Series, heading: Row) -> tuple[Row, pd.Index]:
        """A name, perhaps blank, for each column, and the rows that fit under them."""
        if len(lengths) < 2:
            raise Refusal("The file has fewer than two rows of data.")
        head = [self.grid.row(n) for n in lengths.index[:LOOK]]
        if heading and all(len(row) == len(heading) + 1 and row[0] == str(i) for i, row in enumerate(head, 1)):
            heading = ["", *heading]  # R leaves its row numbers unnamed
        usual = max(lengths.mode(), key=lambda length: length == len(heading))
        width = len(heading) or usual
        # Where rows end in a blank, an extra separator pushes that blank out of the table and nothing else.
        ends_blank = 2 * sum(len(row) == usual and not filled(row[-1:]) for row in head) > len(head)
        for n in lengths.index[lengths > width]:
            if filled((row := self.grid.row(n))[width:]) or (len(row) > usual and ends_blank):
                message = f"Row {n} has {len(row)} cells where {width} are expected. A cell that holds the separator"
                raise Refusal(f'{message}, such as "1,234", needs quotation marks.', "separator", "header")
        short = lengths < min(usual - ends_blank, width)  # there is no telling which cell is the absent one
        self.left_out |= dict.fromkeys(lengths.index[short], "too few cells")
        return heading or [""] * width, lengths.index[~short]


def name_columns(heading: Row) -> tuple[list[str], list[str]]:
    """A different name for every column, and notes on those that had to be changed."""
    names, notes = [spell(cell).removeprefix("# " * (j == 1)) or f"column {j}" for j, cell in enumerate(heading, 1)], []
    while repeated := [name for name, count in Counter(names).items() if count > 1]:
        notes += [f"Several columns are called {name!r}, so each has its position added." for name in repeated]
        names = [f"{name} (column {j})" if name in repeated else name for j, name in enumerate(names, 1)]
    return names, notes
