"""Formats of numbers, dates and counts."""

from datetime import date
from decimal import Decimal
from functools import cache

from spadille.i18n.hand_text import MINUS_SIGN
from spadille_host.i18n.translator import get_translator

# A typed value in a table or a message. None is an empty cell.
type Cell = str | int | Decimal | date | None

_BABEL_LOCALES = {"en": "en_GB", "da": "da_DK", "de": "de_DE"}


def format_cell(cell: Cell, language: str, show_plus: bool = False) -> str:
    """Format `cell` for `language`. With `show_plus`, a positive number starts with "+"."""
    if isinstance(cell, date):
        return _format_long_date(cell, language)
    if isinstance(cell, int | Decimal):
        format_spec = "+f" if show_plus and cell else "f"
        digits = format(Decimal(cell), format_spec)
        return digits.replace("-", MINUS_SIGN).replace(".", _get_decimal_separator(language))
    return cell or ""


@cache
def _format_long_date(day: date, language: str) -> str:
    from babel.dates import format_date  # slow to import, and most commands format no date

    return format_date(day, "long", _BABEL_LOCALES[language])


@cache
def _get_decimal_separator(language: str) -> str:
    return get_translator(language).translate("decimal-mark")


def format_session_count(count: int) -> str:
    """Format `count` in English, as in "1 session" or "3 sessions"."""
    return "1 session" if count == 1 else f"{count} sessions"
