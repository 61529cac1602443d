"""Parsers for dates and numbers as people type them in English, Danish and German spreadsheets.

A cell can be ambiguous: "05/01/2027" is day-first or month-first, and "1.250" is 1250 or 1.25. Each
parser therefore returns the cell's value under every convention that fits it, keyed by the
convention's name. An unambiguous cell has the one key `ANY_CONVENTION`; an invalid one has none.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any, NamedTuple

from babel.dates import get_day_names, get_month_names

type RawCell = str | int | float | bool | date | time | timedelta

ANY_CONVENTION = ""


class _Separators(NamedTuple):
    decimal: str
    thousands: str


NUMBER_CONVENTIONS = {
    "comma": _Separators(decimal=",", thousands="."),
    "point": _Separators(decimal=".", thousands=","),
}
_DATE_FIELD_ORDERS = ("dmy", "mdy", "ymd")

_MAX_CELL_LENGTH = 60
_MAGNITUDE_LIMIT = 10**9
_MAX_DECIMAL_DIGITS = 6
_VALID_YEARS = range(1950, 2100)
# A spreadsheet stores a date as a serial number: the count of days since its epoch.
_SERIAL_EPOCH = date(1899, 12, 30)
_VALID_SERIALS = range(30_000, 73_000)

_LOCALES = ("en", "en_GB", "da", "de", "de_AT")
_EXTRA_MONTH_NAMES = {"mrz": 3}
_DATE_FILLER_WORDS = {"d", "den", "der", "am", "the", "of", "st", "nd", "rd", "th"}
_TIME_SUFFIX_PATTERN = re.compile(
    r"(?:t|,? (?:kl\.? ?)?)\d\d?:\d\d(?::[\d.]+)?(?: ?(?:[ap]m|uhr))?$"
)
_LETTERS_PATTERN = re.compile(r"[^\W\d]+")
_THREE_NUMBERS_PATTERN = re.compile(r"\W*(\d+)(\D+)(\d+)(\D+)(\d+)\W*")
_MAX_TITLE_LENGTH = 200
_YEAR = r"(?:\d{4}|\d\d)(?![\d:])"
_EMBEDDED_DATE_PATTERN = re.compile(
    r"(?<![\d./])(?:\d{4}[-/.]\d\d?[-/.]\d\d?(?!\d)"
    rf"|\d\d?[-/.] ?\d\d?(?:[-/.] ?{_YEAR}| \d{{4}}))"
)
_DAY_AND_MONTH_PATTERN = re.compile(r"(?<![\d./-])(\d\d?)([-/.]) ?(\d\d?)(?!\d)")
_MINUS_SIGN_TABLE = str.maketrans(dict.fromkeys("−–—‐÷", "-"))  # ÷ is the older Danish minus.


@lru_cache(maxsize=4096)
def parse_date_candidates(cell: RawCell) -> dict[str, date]:
    """Return the dates that `cell` can mean, keyed by field order, such as "dmy"."""
    if isinstance(cell, datetime):
        cell = cell.date()
    if isinstance(cell, date):
        return {ANY_CONVENTION: cell} if cell.year in _VALID_YEARS else {}

    text = str(cell).removesuffix(".0")
    if len(text) > _MAX_CELL_LENGTH:
        return {}
    text = _TIME_SUFFIX_PATTERN.sub("", _normalize_text(text))
    if text.isdecimal() and int(text) in _VALID_SERIALS:
        return {ANY_CONVENTION: _SERIAL_EPOCH + timedelta(days=int(text))}
    if text.isdecimal() and len(text) == len("yyyymmdd"):
        return _build_dates([text[:4], text[4:6], text[6:]], {ANY_CONVENTION: "ymd"})

    weekday_names = _load_calendar_names(get_day_names).keys()
    words = set(_LETTERS_PATTERN.findall(text)) - _DATE_FILLER_WORDS - weekday_names
    if not words:
        return _parse_numeric_date(text)
    if len(words) == 1:
        return _parse_date_with_month_name(text, words.pop())
    return {}


def is_date_text(cell: RawCell) -> bool:
    """Return whether `cell` is a date. A spreadsheet's serial date is not: it may be a sum."""
    return bool(parse_date_candidates(cell)) and not parse_number_candidates(cell)


def find_date_text(cell: RawCell) -> str:
    """Return the only text in the form of a date within `cell`, or "". It may be invalid."""
    if not isinstance(cell, str) or len(cell) > _MAX_TITLE_LENGTH:
        return ""
    matches = _EMBEDDED_DATE_PATTERN.findall(cell) or [
        match[0] for match in _get_month_name_pattern().finditer(cell) if match["year"]
    ]
    return matches[0] if len(matches) == 1 else ""


def has_partial_date(cell: RawCell) -> bool:
    """Return whether the text `cell` has a day and a month, with or without a year."""
    if not isinstance(cell, str) or len(cell) > _MAX_TITLE_LENGTH:
        return False
    patterns = (_EMBEDDED_DATE_PATTERN, _DAY_AND_MONTH_PATTERN, _get_month_name_pattern())
    return any(pattern.search(cell) for pattern in patterns)


def list_yearless_dates(cell: RawCell, year: int) -> list[date]:
    """Return the dates in `year` that the day and month in `cell` can mean."""
    if not has_partial_date(cell):
        return []
    if match := _get_month_name_pattern().search(str(cell)):
        return list(parse_date_candidates(f"{match[0]} {year}").values())
    if match := _DAY_AND_MONTH_PATTERN.search(str(cell)):
        return list(parse_date_candidates(f"{match[0]}{match[2]}{year}").values())
    return []


@cache
def _get_month_name_pattern() -> re.Pattern[str]:
    """Return the pattern of "5. januar" and "January 5th", with an optional year."""
    month = "|".join(_load_calendar_names(get_month_names) | _EXTRA_MONTH_NAMES)
    day = r"\d\d?(?:st|nd|rd|th)?"
    return re.compile(
        rf"\b(?:{day}[. -]{{0,2}}(?:of )?(?:{month})|(?:{month})\.? {day}(?=,| \d{{4}}))\b"
        rf"(?:[., -]{{1,2}}(?P<year>{_YEAR}))?",
        re.IGNORECASE,
    )


def _parse_date_with_month_name(text: str, month_name: str) -> dict[str, date]:
    month_numbers = _load_calendar_names(get_month_names) | _EXTRA_MONTH_NAMES
    fields = re.findall(r"\d+", text)
    if len(fields) != 2 or month_name not in month_numbers:
        return {}
    field_order = "ydm" if len(fields[0]) == 4 else "dym"
    return _build_dates([*fields, str(month_numbers[month_name])], {ANY_CONVENTION: field_order})


def _parse_numeric_date(text: str) -> dict[str, date]:
    match = _THREE_NUMBERS_PATTERN.fullmatch(_LETTERS_PATTERN.sub("", text))
    if not match:
        return {}
    first_field, first_separator, second_field, second_separator, third_field = match.groups()
    fields = [first_field, second_field, third_field]
    if len(first_field) == 4:
        return _build_dates(fields, {ANY_CONVENTION: "ymd"})
    # No convention puts the month first in "5.1.2027" or in the Danish "5/1-2027".
    if "." in first_separator or first_separator != second_separator:
        return _build_dates(fields, {ANY_CONVENTION: "dmy"})
    return _build_dates(fields, {order: order for order in _DATE_FIELD_ORDERS})


def _build_dates(fields: list[str], order_by_convention: dict[str, str]) -> dict[str, date]:
    """Read the three `fields` in each order, and return the valid dates by convention."""
    dates = {}
    for convention, field_order in order_by_convention.items():
        digits = dict(zip(field_order, fields, strict=True))
        year = int(digits["y"])
        if len(digits["y"]) == 2:
            year = _VALID_YEARS.start + (year - _VALID_YEARS.start) % 100
        if year in _VALID_YEARS:
            with suppress(ValueError, OverflowError):
                dates[convention] = date(year, int(digits["m"]), int(digits["d"]))
    return dates


@cache
def _load_calendar_names(get_names: Callable[..., Mapping[Any, str]]) -> dict[str, int]:
    """Map each spelling of the names from Babel's `get_names` to the month or weekday number."""
    return {
        spelling: number
        for locale in _LOCALES
        for width in ("wide", "abbreviated")
        for number, name in get_names(width, locale=locale).items()
        for spelling in (name.casefold().rstrip("."), name.casefold()[:3])
    }


@lru_cache(maxsize=4096, typed=True)
def parse_number_candidates(cell: RawCell) -> dict[str, Decimal]:
    """Return the numbers that `cell` can mean, keyed by decimal separator: "comma" or "point"."""
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        if abs(cell) < _MAGNITUDE_LIMIT:
            return {ANY_CONVENTION: _normalize_number(Decimal(cell))}
        return {}
    if not isinstance(cell, str) or len(cell) > _MAX_CELL_LENGTH:
        return {}

    text = _normalize_text(cell).lstrip("'")
    text = re.sub(r"[.,]-+$", "", text)  # "12,-" means 12.
    text = re.sub(r"^\((.*)\)$|^([^-+]*)-$", r"-\1\2", text)  # "(12)" and "12-" mean -12.
    numbers = {}
    for convention, separators in NUMBER_CONVENTIONS.items():
        number = _parse_number(text, separators)
        if number is not None and abs(number) < _MAGNITUDE_LIMIT:
            numbers[convention] = _normalize_number(number)
    return numbers


def _parse_number(text: str, separators: _Separators) -> Decimal | None:
    group_separator = rf"[{separators.thousands} '’]"
    grouped_digits = rf"[1-9]\d?\d?(?:{group_separator}\d{{3}})+"
    fraction = rf"[{separators.decimal}]\d+"
    integer_part = rf"\d+|{grouped_digits}|(?={fraction})"  # It is empty in ",5".
    exponent = r"e[-+]?\d\d?"
    magnitude = rf"(?:{integer_part})(?:{fraction})?|\d+(?:{fraction})?{exponent}"
    if not re.fullmatch(rf"[-+]? ?(?:{magnitude})", text):
        return None
    return Decimal(re.sub(group_separator, "", text).replace(separators.decimal, "."))


def _normalize_number(number: Decimal) -> Decimal:
    """Remove floating-point error, trailing zeros and the sign of zero from `number`."""
    rounded = round(number, _MAX_DECIMAL_DIGITS) + 0
    return Decimal(f"{rounded.normalize():f}")


def _normalize_text(text: str) -> str:
    """Return `text` in lower case, with ASCII minus signs and single spaces."""
    folded_text = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(folded_text.translate(_MINUS_SIGN_TABLE).split())
