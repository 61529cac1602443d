"""Reading records from a ledger, and parsing entry rows.

Play only appends to the ledger, so this module is loaded on demand.
"""

import json

from spadille.ledger.entry import KIND_HAND, Entry
from spadille.ledger.ledger_file import CHUNK_BYTES
from spadille.ledger.record_codec import decode_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from spadille.ledger.ledger_file import LedgerFile
    from spadille.ledger.record_codec import Record
    from spadille.scoring.facts import FactValue

# Longer than any record. It keeps corrupt data without newlines from filling the heap.
_MAX_LINE_BYTES = 12 * CHUNK_BYTES
_TYPICAL_LINE_BYTES = 160
_ROW_FIELD_COUNT = 16
_FACT_VALUES_BY_WORD = {b"": None, b"Y": True, b"N": False}


class LedgerReader:
    """Random access to the records of `ledger`. Use it inside a `with` block.

    Opening a file is slow on the device. The blocks can be nested, and only the outermost one
    opens and closes the file.
    """

    def __init__(self, ledger: LedgerFile) -> None:
        self.ledger = ledger
        self._file: Any = None
        self._nesting_depth = 0

    def __enter__(self) -> LedgerReader:
        if self._nesting_depth == 0:
            self._file = open(self.ledger.path, "rb")
        self._nesting_depth += 1
        return self

    def __exit__(self, *exception_info: object) -> None:
        self._nesting_depth -= 1
        if self._nesting_depth == 0:
            self._file.close()
            self._file = None

    def iterate_records_backward(
        self, end_offset: int | None = None, search_terms: Sequence[bytes] = ()
    ) -> Iterator[tuple[int, Record | None]]:
        """Yield `(offset, record)` from `end_offset` back to the start. A corrupt record is None.

        With `search_terms`, chunks that contain none of the terms are skipped without decoding,
        which is much faster. Records that do not match can still be yielded.
        """
        chunk_end = self.ledger.size if end_offset is None else end_offset
        line_tail = b""  # The end of a line that starts before `chunk_end`.
        while chunk_end:
            chunk_start = max(0, chunk_end - CHUNK_BYTES)
            self._file.seek(chunk_start)
            data = self._file.read(chunk_end - chunk_start) + line_tail
            chunk_end = chunk_start
            if search_terms and not any(term in data for term in search_terms):
                line_tail = data.split(b"\n", 1)[0][:_MAX_LINE_BYTES]
                continue
            lines = data.split(b"\n")
            if chunk_start:
                line_tail = lines.pop(0)[:_MAX_LINE_BYTES]
            offset = chunk_start + len(data) + 1
            while lines:
                line = lines.pop()
                offset -= len(line) + 1
                if line:
                    yield offset, decode_record(line)

    def read_content_at(self, offset: int) -> bytes:
        """Return the content of the record at `offset`, whose checksum was already verified."""
        self._file.seek(offset)
        # On the device, readline() fetches one byte at a time, so read most of the line at once.
        data = self._file.read(_TYPICAL_LINE_BYTES)
        line_length = data.find(b"\n")
        if line_length < 0:
            data += self._file.readline().rstrip(b"\n")
            line_length = len(data)
        return data[:line_length].split(b" ", 3)[3]


def parse_line_number(row: bytes) -> int:
    """Return the line number in an entry's `row`, without parsing the other fields."""
    return int(row[: row.find(b"|")])


def entry_from(row: bytes) -> Entry:
    """Parse `row`, the content of a "hand" or "entry" record. See docs/ledger-format.md."""
    # Decode as few fields as possible, because creating a `str` is slow on MicroPython.
    fields = row.split(b"|")
    fields += [b""] * (_ROW_FIELD_COUNT - len(fields))
    (
        line_number,
        kind_or_hand_number,
        setup_id,
        dealer,
        players,
        fact_values,
        payments,
        reasons,
        next_dealer,
        carry,
        calls,
        trick_winners,
        points,
        list_points,
        skipped_players,
        voided_flag,
    ) = fields[:_ROW_FIELD_COUNT]

    entry = Entry(
        int(line_number), KIND_HAND, int(setup_id), int(dealer), [], _parse_list(payments)
    )
    entry.players = _parse_list(players) if players else list(range(len(entry.payments)))
    entry.reasons = reasons.decode()
    if not kind_or_hand_number:
        entry.hand_number = entry.line_number
    elif kind_or_hand_number.isdigit():
        entry.hand_number = int(kind_or_hand_number)
    else:
        entry.kind = kind_or_hand_number.decode()
    if fact_values:
        entry.fact_values = _parse_fact_values(fact_values)
    if next_dealer:
        entry.next_dealer = int(next_dealer)
    if carry:
        _parse_carry_into(entry, carry)
    if calls:
        entry.calls = _parse_calls(calls.decode())
    if trick_winners:
        entry.trick_winners = trick_winners.decode()
    if points:
        entry.points = _parse_list(points)
    if list_points:
        entry.list_points = _parse_list(list_points)
    if skipped_players:
        entry.skipped_players = _parse_list(skipped_players)
    if voided_flag:
        entry.is_voided = True
    return entry


def _parse_list(field: bytes) -> list:
    """Parse the comma-separated JSON values in `field`."""
    return json.loads(b"[%s]" % field)


def _parse_fact_values(field: bytes) -> list[FactValue]:
    fact_values = []
    for word in field.split(b","):
        if word in _FACT_VALUES_BY_WORD:
            fact_values.append(_FACT_VALUES_BY_WORD[word])
        elif word.lstrip(b"-").isdigit():
            fact_values.append(int(word))
        else:
            fact_values.append(word.decode())
    return fact_values


def _parse_carry_into(entry: Entry, field: bytes) -> None:
    """Set both carries of `entry` from a `field` such as "deals:7,8;pool:null,16"."""
    entry.carry_before = {}
    entry.carry_after = {}
    for item in field.split(b";"):
        encoded_key, _, values = item.partition(b":")
        key = encoded_key.decode()
        value_before, value_after = _parse_list(values)
        if value_before is not None:
            entry.carry_before[key] = value_before
        if value_after is not None:
            entry.carry_after[key] = value_after


def _parse_calls(field: str) -> str:
    """Expand "1 2solo" to "1=pass 2=solo"."""
    return " ".join([call[0] + "=" + (call[1:] or "pass") for call in field.split()])
