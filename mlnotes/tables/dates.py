"""Dates as people write them."""

import re

import pandas as pd

MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    rf"([a-z]+,? )?(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{2,4}}|\d{{4}}[-/](0?[1-9]|1[0-2])"
    r"|(0?[1-9]|1[0-2])[-/](19|20)\d\d|\d{4}-?q[1-4]|\d+年\d+月(\d+日)?|\d+月\d+日"
    rf"|\d\d?(st|nd|rd|th)?[-. ]*{MONTH}([-, ]*\d{{2,4}})?|{MONTH}[- ]\d+(st|nd|rd|th)?(,? \d{{4}})?"
    r"|\d+:\d\d[\d:.]*)([ t,]+(\d+:\d\d.*|[ap]m))?"
)
SERIAL = re.compile(r"^(\d{5})([.,]\d+)?$")  # a spreadsheet's count of days
DATE_NAME = re.compile(r"(?i:(?<![^\W_])date(s|time)?(?![^\W_]))|Date(?![a-z])|\bdate[A-Z]|日期$")  # SaleDate
MONTH_YEAR = re.compile(r"^(0?[1-9]|1[0-2])[-/.]((?:19|20)\d\d)$")
YEAR_LAST = re.compile(r"^(?:[a-z]+,? )?(\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d)\b")
HAS_YEAR = re.compile(r"\d{4}|\d[-. ]*[a-z]{3,}[-., ]+\d\d\b(?!:)")


def are_months(texts: list[str]) -> bool:
    """Are these all like 05.2023? A rate that hovers around 1.2023 is not."""
    return all(map(MONTH_YEAR.match, texts)) and (len({t[:-5] for t in texts}) > 2 or any(t[0] == "0" for t in texts))


def orders(texts: list[str]) -> list[bool]:
    """The values of `day_first` that the dates allow. Nobody writes 1.2.2024 with the month first."""
    found = [match for match in map(YEAR_LAST.match, texts) if match]
    day, month = any(int(m[1]) > 12 for m in found), any(int(m[3]) > 12 for m in found)
    return [day] if day != month else [True] if all(m[2] == "." for m in found) else [True, False]


def to_dates(texts: list[str], day_first: bool) -> pd.DatetimeIndex:
    """NaT for what is not a date, or has no year."""

    def year_first(match: re.Match[str]) -> str:
        day, month = (match[1], match[3]) if day_first else (match[3], match[1])
        century = "" if len(match[4]) == 4 else "19" if match[4] > "68" else "20"
        return f"{century}{match[4]}-{month:0>2}-{day:0>2}"

    texts = [SERIAL.sub(lambda m: str(pd.Timestamp("1899-12-30") + pd.Timedelta(days=int(m[1]))), t) for t in texts]
    texts = [MONTH_YEAR.sub(r"\2-\1", YEAR_LAST.sub(year_first, text)) for text in texts]
    texts = [re.sub("[年月]", "-", text).replace("日", "").rstrip("-").upper() for text in texts]
    dated = [text if HAS_YEAR.search(text.lower()) else None for text in texts]
    return pd.to_datetime(dated, format="mixed", errors="coerce", utc=True).tz_localize(None)
