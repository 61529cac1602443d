"""Validation of ledger records whose checksum is correct, but whose content may be invalid.

Each function raises one of `INVALID_CONTENT_ERRORS`. The limits bound the memory that a reader
needs, and are far above what a device can record.
"""

import datetime
import itertools
import json
from typing import Any

from spadille.ledger.entry import CLUB_BOX, Entry
from spadille.session.table_state import TableState

# What parsing or formatting a value of the wrong type, shape or range raises.
INVALID_CONTENT_ERRORS = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    ArithmeticError,
    AssertionError,
    RecursionError,
)

PAID_AMOUNT_KEYS = ("offset", "owed", "settled")
MAX_PLAYER_COUNT = 250
MAX_LOST_LINE_COUNT = 5000
_PLAYER_IDS = frozenset(range(MAX_PLAYER_COUNT))
_ACCOUNT_IDS = _PLAYER_IDS | {CLUB_BOX}
_MAX_AMOUNT = 10**15
_INTEGER_TYPE = frozenset({int})


def parse_json_content(content: bytes) -> Any:
    """Parse `content`. Reject NaN, infinity and lone surrogates, which no report can hold."""
    value = json.loads(content.decode())
    json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    return value


def validate_entry(entry: Entry, max_line_number: int) -> None:
    if not 1 <= entry.line_number <= max_line_number:
        raise ValueError(f"line_number {entry.line_number} is not in 1..{max_line_number}")
    numbers = entry.players + entry.payments + entry.points + entry.list_points
    if not _INTEGER_TYPE.issuperset(map(type, numbers)) or sum(map(abs, numbers)) > _MAX_AMOUNT:
        raise ValueError(f"line {entry.line_number} has an invalid player id or amount")
    if not _ACCOUNT_IDS.issuperset(entry.players) or len(entry.players) != len(entry.payments):
        raise ValueError(f"line {entry.line_number} has invalid players")


def validate_table_fields(fields: Any, max_line_number: int) -> None:
    """Validate `fields`, the "set" object of a "table" record."""
    table = TableState(fields)
    money = table.money
    _require_list(table.player_names, str, "names")
    _require_list(table.seats + table.skipping + [table.dealer], int, "seats")
    if len(table.player_names) > MAX_PLAYER_COUNT or not _PLAYER_IDS.issuperset(table.seats):
        raise ValueError(f"the table has more than {MAX_PLAYER_COUNT} players")
    amounts = [money.counter_value, money.rounding_unit, money.loss_cap]
    _require_list([table.setup_id, table.line_count, table.hand_count, *amounts], int, "numbers")
    if not 0 <= table.line_count <= max_line_number:
        raise ValueError(f"lines {table.line_count} is not in 0..{max_line_number}")
    if min(amounts) < 0 or max(amounts) > _MAX_AMOUNT or money.rounding_unit == 0:
        raise ValueError(f"money has an amount out of range: {amounts}")
    money_texts = [money.currency, money.payment_time, money.box_mode, money.pool_recipient]
    _require_list(money_texts, str, "money")
    if table.date is not None:
        datetime.date.fromisoformat(table.date)


def validate_setup_fields(fields: Any) -> None:
    """Validate `fields`, the content of a "setup" record."""
    _require_list([fields["game"]], str, "game")
    _require_list([fields.get("id", 0)], int, "id")
    _require_list(fields["facts"], str, "facts")
    _require_list([fields["rules"], fields.get("definition", {})], dict, "rules")


def validate_paid_fields(fields: Any) -> None:
    """Validate `fields`, the content of a "paid" record."""
    pair_lists = [fields.get(key, []) for key in PAID_AMOUNT_KEYS]
    if "due" in fields:
        pair_lists.append(fields["due"]["amounts"])
    for account, amount in itertools.chain.from_iterable(pair_lists):
        _require_list([account, amount], int, "paid")
        if account not in _ACCOUNT_IDS or abs(amount) > _MAX_AMOUNT**2:
            raise ValueError(f"paid has an invalid account {account} or amount {amount}")
    if "other" in fields:
        validate_paid_fields(fields["other"])


def validate_start_fields(fields: Any) -> None:
    """Validate `fields`, the content of a "start" record."""
    _require_list([fields.get("id", ""), fields.get("parent", "")], str, "id")


def _require_list(values: Any, item_type: type, field_name: str) -> None:
    if type(values) is not list or any(type(value) is not item_type for value in values):
        raise TypeError(f"{field_name} must hold only values of type {item_type.__name__}")
