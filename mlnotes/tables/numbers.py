"""Numbers as people write them: 1,234.5 and 1.234,5, $12, 40%, (3) and 52 kg."""

import math
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from .cells import Cell, fold, quote

CURRENCY = r"(?:nt|us|hk|r|a|c)?\$|[€£¥₹₩₽₺₫฿]|usd|eur|gbp|chf|cny|rmb|twd|ntd|jpy"
UNIT = (
    r"[kmc]?[gm][23]?|ml|lbs?|ft|sec|mins?|hrs?|yrs?|mph|kcal|kwh|°[cf]?|[元歲岁坪]|公[斤分里尺]"
    r"|(?<= )[^\W\d][\w/]{0,9}"
)
PARTS = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{CURRENCY})? ?(?P<inner_sign>[-+]?)(?P<digits>[\d.,](?:[\d.,' ]*[\d.])?)"
    rf"(?P<power>e[-+]?\d+)?(?P<last_sign>-?) ?(?P<after>%|{CURRENCY}|{UNIT})?"
)
PLAIN = re.compile(r"-?\d+(\.\d+)?")
# The digits, for each decimal mark. Groups of two before the last group are the Indian style.
DIGITS = {
    mark: re.compile(rf"(?:\d+|[1-9]\d{{0,2}}(?:[{other}' ]\d\d)*(?:[{other}' ]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+")
    for mark, other in (".,", ",.")
}


class Number(NamedTuple):
    """A cell's value if the decimal mark is a point, and if it is a comma; None where that makes no sense."""

    point: float | None
    comma: float | None
    unit: str = ""

    @property
    def either(self) -> float:
        """The value with a decimal point, or failing that with a comma."""
        return next(value for value in (self.point, self.comma) if value is not None)


def parse(cell: Cell) -> Number | None:
    """The readings of a cell, or None if it is not a number."""
    if isinstance(cell, float):
        return Number(cell, cell)
    if (plain := PLAIN.fullmatch(cell)) and len(plain[1] or "") != 4:  # the common case, quickly
        return Number(float(cell), None if plain[1] else float(cell))
    text = fold(cell).replace("−", "-").replace("–", "-").replace("’", "'")
    bracketed = text.startswith("(") and text.endswith(")")  # an accountant's minus sign
    parts = PARTS.fullmatch(text[1:-1].strip() if bracketed else text) if len(text) < 100 else None
    if not parts:
        return None
    sign = "-" * bracketed + parts["sign"] + parts["inner_sign"] + parts["last_sign"]
    point, comma = (_value(sign, parts, mark) if len(sign) < 2 else None for mark in ".,")
    unit = (parts["before"] or "") + (parts["after"] or "")
    return None if point is None and comma is None else Number(point, comma, unit)


def _value(sign: str, parts: re.Match[str], mark: str) -> float | None:
    if not DIGITS[mark].fullmatch(parts["digits"]):
        return None
    digits = re.sub(rf"[^\d{mark}]", "", parts["digits"]).replace(",", ".")
    power = int((parts["power"] or "e0")[1:]) - 2 * (parts["after"] == "%")
    return float(f"{sign}{digits}e{power}")


def is_number(cell: Cell) -> bool:
    """Is it a number, with either decimal mark?"""
    return parse(cell) is not None


def marks_shown(numbers: Iterable[Number | None]) -> set[str]:
    """The decimal marks that some number cannot do without."""
    return {"." if n.comma is None else "," for n in numbers if n and (n.point is None or n.comma is None)}


def settle(numbers: dict[Cell, Number], mark: str | None, place: Callable[[Cell], str]) -> dict[Cell, float]:
    """One value for each cell of a column, with this decimal mark. `place` says where a cell is."""
    values = {}
    for cell, (point, comma, _) in numbers.items():
        if mark is None and point is not None and comma is not None and point != comma:
            raise ValueError(
                f"{place(cell)}: {quote(cell)} could be {point:.15g} or {comma:.15g}. "
                f'Pass decimal="." for {point:.15g}, or decimal="," for {comma:.15g}.'
            )
        value = comma if mark == "," or (mark is None and point is None) else point
        if value is None:
            raise ValueError(
                f"{place(cell)}: {quote(cell)} is not a number with decimal={mark!r}. Correct it, or change decimal=."
            )
        values[cell] = value if math.isfinite(value) else math.nan
    return values


def common_unit(numbers: dict[Cell, Number], place: Callable[[Cell], str], remedy: str) -> str:
    """The one unit in a column. A bare number may stand beside $5, but beside 5% it could mean two things."""
    units = {number.unit: cell for cell, number in reversed(numbers.items()) if number.point != 0 or number.unit}
    if "%" not in units:
        units.pop("", None)
    if len(units) > 1:
        first, second = list(units.values())[:2]
        raise ValueError(
            f"{place(second)}: {quote(second)} is not in the same unit as {quote(first)}. "
            f"Use one unit throughout, or {remedy}"
        )
    return next(iter(units), "")
