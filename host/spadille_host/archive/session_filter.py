"""Selection of ledgers by selectors: a date or its prefix, a prefix of a session id, or "last"."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from spadille.ledger.record_codec import RECORD_TABLE, decode_record
from spadille.storage.device_paths import LEDGER_SUFFIX
from spadille_host.archive.archived_ledger import ArchivedLedger
from spadille_host.errors import UserError
from spadille_host.record_validation import INVALID_CONTENT_ERRORS

_LAST_DATE_SELECTOR = "last"
_DATE_PREFIX_PATTERN = re.compile(r"\d{4}(-\d\d){0,2}")
_ID_PREFIX_PATTERN = re.compile("[0-9a-f]{5,12}")  # four digits would be a year


def parse_selectors(raw_selectors: Sequence[str]) -> list[str]:
    """Normalize `raw_selectors` from the command line. Raise UserError for an invalid one."""
    return [_parse_selector(raw_selector) for raw_selector in raw_selectors]


def _parse_selector(raw_selector: str) -> str:
    selector = raw_selector.lower().removesuffix(LEDGER_SUFFIX)
    with suppress(ValueError):  # accept 5.1.2027, as `spadille season` does
        selector = datetime.strptime(selector, "%d.%m.%Y").date().isoformat()
    if (
        selector == _LAST_DATE_SELECTOR
        or _DATE_PREFIX_PATTERN.fullmatch(selector)
        or _ID_PREFIX_PATTERN.fullmatch(selector)
    ):
        return selector
    raise UserError(
        f"{raw_selector!r} names no evening. Give a date such as 2027-01-05, 2027-01 or 2027, "
        f"a session's id, or `last`. A file to write goes after --output."
    )


def select_ledgers(ledgers: list[ArchivedLedger], selectors: list[str]) -> list[ArchivedLedger]:
    """Return the ledgers that match any of `selectors`. Raise UserError if one matches nothing."""
    dates: dict[ArchivedLedger, str] = {}
    if not all(map(_ID_PREFIX_PATTERN.fullmatch, selectors)):
        dates = {ledger: _read_session_date(ledger) for ledger in ledgers}
    last_date = max(dates.values(), default="")

    selected_ledgers: list[ArchivedLedger] = []
    for selector in selectors:
        if _ID_PREFIX_PATTERN.fullmatch(selector):
            matches = [ledger for ledger in ledgers if ledger.stem.startswith(selector)]
        else:
            prefix = last_date if selector == _LAST_DATE_SELECTOR else selector
            matches = [ledger for ledger, date in dates.items() if date.startswith(prefix)]
        if not matches:
            raise UserError(
                f"No evening in the folder matches {selector}. Leave it out to have them all."
            )
        selected_ledgers += matches
    return list(dict.fromkeys(selected_ledgers))


def _read_session_date(ledger: ArchivedLedger) -> str:
    """Return the ISO date of `ledger`, or "". Only lines with a date are decoded."""
    date = None
    # An unreadable ledger is reported later, if it is selected.
    with suppress(UserError, OSError, *INVALID_CONTENT_ERRORS):
        for line in ledger.read_bytes().splitlines():
            if b'"date"' not in line:
                continue
            record = decode_record(line)
            if record and record.kind == RECORD_TABLE:
                date = json.loads(record.content)["set"].get("date", date)
    return str(date or "")
