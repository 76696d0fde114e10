"""What one column holds: numbers, words or dates. Its rule is settled once, and reads the table and new rows alike."""

import re
from collections import Counter
from dataclasses import dataclass, field
from unicodedata import normalize

import pandas as pd

from .cells import CURRENCY, MISSING, Cell, fold, parse, quote, spell
from .dates import DATE, DATE_NAME, are_months, orders, to_dates
from .grid import Cells

FEW = 30  # different values


@dataclass(eq=False)
class Column:
    """`missing` holds the caller's own spellings of a gap, and `labels` each word's spelling, by its `key`."""

    name: str
    missing: set[str]
    kept: bool
    as_categories: bool
    kind: str = "numbers"  # or "words" or "dates"
    mark: str = ""
    unit: str = ""
    labels: dict[str, str] = field(default_factory=dict)
    day_first: bool = True
    origin: pd.Timestamp | None = None  # dates that are a feature count the days from here
    problem: str = ""  # why it is no feature
    doubt: str = ""  # why its dates are unsure
    splits: bool = False  # can it decide how the rows are split?
    notes: list[str] = field(default_factory=list)

    def key(self, cell: Cell) -> str:
        """What the spellings of one label have in common."""
        return re.sub(r"^(-?\d+)\.0+$", r"\1", spell(cell) if self.kept else fold(cell).rstrip("."))

    def present(self, cells: Cells) -> list[Cell]:
        """The different cells that are not gaps."""
        codes = [number.value() for number in map(parse, self.missing) if number]
        words = [c for c in cells.counts if c not in cells.numbers and fold(c) not in {"", *self.missing}]
        numbers = [c for c, n in cells.numbers.items() if not codes or n.value() not in codes]
        return [c for c in words if fold(c) not in MISSING or self.key(c) in self.labels] + numbers

    def read(self, cells: Cells) -> pd.Series:
        """Floats, words or dates, with gaps as gaps."""
        if self.kind == "words":
            words = {cell: self.labels.get(self.key(cell), spell(cell)) for cell in self.present(cells)}
            return cells.text().map(words).astype(object)
        if self.kind == "dates":
            dates = to_dates(list(map(fold, present := self.present(cells))), self.day_first)
            if self.origin is not None and dates.hasnans:
                raise cells.refuse(cell := present[dates.isna().argmax()], f"{quote(cell)} is not a date.", "missing")
            values = pd.Series(dates, present).reindex(cells.text()).set_axis(cells.index)
        else:
            values = cells.values(self.mark)
            if cells.plain is None or cells.mark not in ("", self.mark) or self.unit == "%" or self.missing:
                values = values.where(cells.text().isin([c for c in self.present(cells) if self._check(c, cells)]))
        return values if self.origin is None else (values - self.origin) / pd.Timedelta(days=1)

    def _check(self, cell: Cell, cells: Cells) -> bool:
        if not (number := cells.numbers.get(cell)):
            raise cells.refuse(cell, f"{quote(cell)} is not a number. Correct it, or leave it blank.")
        # A new row may leave the unit off, but a bare 5 among percentages could mean two things.
        if number.unit != self.unit and (number.unit or self.unit == "%") and number.value():
            raise cells.refuse(cell, f"{quote(cell)} is not in the column's unit ({self.unit or 'none'}).")
        if not self.mark and (a := number.value(".")) != (b := number.value(",")):
            advice = f'Pass decimal="." for {a:.15g}, or decimal="," for {b:.15g}.'
            raise cells.refuse(cell, f"{quote(cell)} could be {a:.15g} or {b:.15g}. {advice}", "decimal")
        if self.mark and self.mark not in number.values:
            message = f"{quote(cell)} is not a number with decimal={self.mark!r}. Use one decimal mark throughout."
            raise cells.refuse(cell, message, "decimal", "categories", "drop")
        return True

    def examine(self, cells: Cells) -> None:
        """Settle the kind. Numbers all carry the same unit, or none. Anything else is words, or a question."""
        if self.as_categories:
            return self._label(cells)
        months = are_months([text for cell in cells.head if (text := fold(cell)) not in MISSING])
        if cells.plain is not None and not months:
            return
        counts, present = cells.counts, self.present(cells)
        parsed = {cell: cells.numbers[cell] for cell in present if cell in cells.numbers}
        units = Counter(number.unit for number in parsed.values() if number.unit or number.value())  # 0 needs no unit
        unit = max(units, key=units.__getitem__, default="")
        numbers = dict.fromkeys(cell for cell, n in parsed.items() if n.unit == unit or not (n.unit or n.value()))
        words = [cell for cell in present if cell not in numbers]
        rows, n_words = sum(counts[cell] for cell in present), sum(counts[cell] for cell in words)
        variety = len({parsed[cell].unit if cell in parsed else cell for cell in words})
        if months or 2 * sum(counts[c] for c in (present if unit else words) if DATE.fullmatch(fold(c))) > rows:
            self.kind = "dates"
        elif not words:
            self.unit = unit
            self.notes += [f"The unit of {self.name!r} is {unit}." + " 50% is 0.5." * (unit == "%")] * bool(unit)
        elif not numbers or (len(numbers) <= 20 and n_words > 1 and rows >= 3 * len(present)):
            self._label(cells)
            note = f"{self.name!r} holds categories, because of {quote(words[0])}. If that is a gap, pass missing=."
            self.notes += [note] * bool(numbers)
        elif variety > min(FEW, max(2, rows // 2)) and n_words > rows / 10:
            self.kind, self.problem = "words", f"it is free text, such as {quote(words[0])}"
        else:
            word, other = quote(words[0]), quote(next(iter(numbers)))
            cause = f"{word} is not in the same unit as" if words[0] in parsed else f"{word} is not a number, unlike"
            advice = f"pass missing=[{word}] for a gap, categories=[{self.name!r}], or drop=[{self.name!r}]."
            raise cells.refuse(words[0], f"{cause} {other}. Correct it, or {advice}", "missing", "categories", "drop")

    def _label(self, cells: Cells) -> None:
        """One category for each label, under its most common spelling."""
        self.kind, counts, spelt = "words", cells.counts, set(map(spell, words := self.present(cells)))
        two_capitals = len(spelt) > 1 and all(re.fullmatch("[A-Z]{2}", word) for word in spelt)
        alike = {"NA"} if two_capitals else {"-", "--", "–"} if "+" in spelt else set()  # NA beside EU, - beside +
        for cell in [cell for cell in counts if (text := fold(cell)) in MISSING and text not in {"", *self.missing}]:
            if self.kept or spell(cell) in alike:
                words.append(cell)
                self.notes.append(f"In {self.name!r}, {quote(cell)} is a category. If it is a gap, pass missing=.")
            else:
                self.notes.append(f"In {self.name!r}, {quote(cell)} is a gap. If it is a category, pass keep=.")
        order = sorted(words, key=lambda cell: (-counts[cell], len(spell(cell))))
        merged = {c: label for c in order if (label := self.labels.setdefault(self.key(c), spell(c))) != spell(c)}
        rows, k = sum(counts[cell] for cell in words), len(self.labels)
        if not self.as_categories and k > max(2, min(5, rows - 1), min(FEW, 2 * rows // 3), rows // 5):
            self.problem = f"it is free text, with {k:,} different values in {rows:,} rows"
        if pairs := ", ".join(f"{quote(cell)} as {quote(label)}" for cell, label in list(merged.items())[:3]):
            self.notes.append(f"In {self.name!r}, read {pairs}. If they differ, pass keep=[{self.name!r}].")

    def settle_mark(self, cells: Cells, decimal: str | None, elsewhere: set[str], separator: str) -> None:
        """The column's own numbers decide, or else `elsewhere`, the decimal marks seen in the whole table."""
        marks = set(decimal or "") or cells.marks or elsewhere
        self.mark = max(marks) if len(marks) == 1 or cells.marks else ""
        if self.kind != "numbers" or decimal or cells.marks or (cells.plain is not None and not cells.mark):
            return
        doubtful = {cell: n for cell, n in cells.numbers.items() if n.value(".") != n.value(",")}
        if self.mark != "," and doubtful and not any("," in spell(cell) for cell in doubtful):
            # Where commas or spaces separate the cells, 1.200 has its usual meaning, but not beside 950 or as money.
            whole = max((abs(n.value()) for cell, n in cells.numbers.items() if cell not in doubtful), default=0)
            if whole >= 100 > max(abs(number.value()) for number in doubtful.values()):
                self.mark = ""
            elif not marks and separator in (",", " ") and not re.search(CURRENCY, self.unit):
                self.mark = "."
        elif doubtful and self.mark:
            reading = f"{quote(cell := min(doubtful))} was read as {doubtful[cell].value(self.mark):.15g}"
            self.notes.append(f"In {self.name!r}, {reading}, going by the decimal mark in the other columns.")

    def settle_dates(self, cells: Cells, day_first: bool | None) -> None:
        """Where day and month could be either way round, the dates still split rows if both ways sort them alike."""
        if self.kind == "numbers" and DATE_NAME.search(normalize("NFKC", self.name)) and not self.kept:
            low, high = self.read(cells).agg(["min", "max"])
            self.kind = "dates" if 20_000 < low < high < 80_000 or 19e6 < low < high < 22e6 else "numbers"
        if self.kind == "dates":
            self.problem, self.splits, texts = "it holds dates or times", True, list(map(fold, self.present(cells)))
            self.day_first, *other = orders(texts) if day_first is None else [day_first]
            if other and not (one := to_dates(texts, True)).equals(two := to_dates(texts, False)):
                self.doubt = f"In {self.name!r}, the day or the month could be first. Pass day_first=True or False."
                self.splits = bool((one.argsort() == two.argsort()).all())
