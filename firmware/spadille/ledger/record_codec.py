"""Encoding and decoding of records. A record is one line: "<crc> <event> <kind> <content>"."""

import json
from binascii import crc32
from collections import namedtuple

from spadille.ledger.entry import KIND_HAND, Entry
from spadille.scoring.facts import merge_dicts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import BinaryIO, NamedTuple

    from spadille.scoring.facts import Carry, FactValue

    class Record(NamedTuple):
        """An intact record. `content` is not parsed yet: it is an entry's row, or JSON."""

        event_number: int
        kind: bytes
        content: bytes

else:
    Record = namedtuple("Record", ("event_number", "kind", "content"))

LEDGER_FORMAT = 1

RECORD_START = b"start"
RECORD_SETUP = b"setup"
RECORD_TABLE = b"table"
RECORD_HAND = b"hand"
RECORD_ENTRY = b"entry"
RECORD_UNDO = b"undo"
RECORD_REDO = b"redo"
RECORD_PAID = b"paid"

ENTRY_RECORD_KINDS = (RECORD_HAND, RECORD_ENTRY)  # The kinds whose content is an entry's row.

# Later hands depend on these kinds, so they are written twice and survive corruption of one copy.
_DUPLICATED_KINDS = (
    RECORD_START,
    RECORD_SETUP,
    RECORD_TABLE,
    RECORD_UNDO,
    RECORD_REDO,
    RECORD_PAID,
)

_CHECKSUM_FORMAT = b"%08x "
_CHECKSUM_LENGTH = 9
_READ_CHUNK_BYTES = 256


def encode_record(event_number: int, kind: bytes, content: object) -> bytes:
    """Return the result of `encode_record_chunks` in one piece. Use it for short records."""
    if isinstance(content, Entry):  # Corrections write many of these, so avoid the lists of chunks.
        body = b"%d %s %s" % (event_number, kind, encode_entry(content))
        return b"\n%s%s\n" % (_CHECKSUM_FORMAT % crc32(body), body)
    return b"".join(encode_record_chunks(event_number, kind, content))


def encode_record_chunks(event_number: int, kind: bytes, content: object) -> list[bytes]:
    """Return the chunks to append for `content`, which is an `Entry` or JSON data.

    A record that holds a custom game can be too large for one allocation on the device.
    The line has a newline on both sides, so that one corrupt newline cannot join two records.
    """
    body_chunks = [b"%d %s " % (event_number, kind)]
    if isinstance(content, Entry):
        body_chunks.append(encode_entry(content))
    else:
        _append_json_chunks(body_chunks, content)
    checksum = 0
    for chunk in body_chunks:
        checksum = crc32(chunk, checksum)
    chunks = [b"\n" + _CHECKSUM_FORMAT % checksum] + body_chunks + [b"\n"]
    if kind in _DUPLICATED_KINDS:
        return chunks * 2
    return chunks


def decode_record(line: bytes) -> Record | None:
    """Return the record in `line`, which has no newline, or None if its checksum is wrong."""
    body = line[_CHECKSUM_LENGTH:]
    if not body or line[:_CHECKSUM_LENGTH] != _CHECKSUM_FORMAT % crc32(body):
        return None
    event_number, kind, content = body.split(b" ", 2)
    return Record(int(event_number), kind, content)


def read_list_record(file: BinaryIO) -> list:
    """Return the JSON list in `file`, which holds one record, or [] if its checksum is wrong.

    The file is read in chunks, because a checkpoint can be larger than any free block of the heap.
    """
    stored_checksum = file.read(1 + _CHECKSUM_LENGTH)[1:]  # after the record's leading newline
    chunk = file.read(_READ_CHUNK_BYTES)
    list_offset = 1 + _CHECKSUM_LENGTH + chunk.find(b"[")
    checksum = 0
    while chunk:
        checksum = crc32(chunk.rstrip(b"\n"), checksum)
        chunk = file.read(_READ_CHUNK_BYTES)
    if stored_checksum != _CHECKSUM_FORMAT % checksum:
        return []
    file.seek(list_offset)
    return json.load(file)


def _append_json_chunks(chunks: list[bytes], value: object) -> None:
    """Append the JSON of `value` to `chunks`, item by item if it is of a kind that can be large."""
    if isinstance(value, dict) and ("definition" in value or "contracts" in value):
        separator = b"{"
        for key, item in value.items():
            chunks.append(separator + _encode_json(key) + b":")
            _append_json_chunks(chunks, item)
            separator = b","
        chunks.append(b"}")
    elif isinstance(value, list) and dict in map(type, value):
        separator = b"["
        for item in value:
            chunks.append(separator)
            _append_json_chunks(chunks, item)
            separator = b","
        chunks.append(b"]")
    else:
        chunks.append(_encode_json(value))


def _encode_json(content: object) -> bytes:
    return json.dumps(content, separators=(",", ":")).encode()


def encode_entry(entry: Entry) -> bytes:
    """Encode `entry` as a "|"-separated row, which takes half the flash of JSON.

    The fields follow the table in docs/ledger-format.md. A field that has its default value is
    empty, and trailing empty fields are omitted.

    The row is built from bytes, because MicroPython looks up every new `str` in its table of
    interned strings, which is slow.
    """
    kind_or_hand_number = b""
    if entry.kind != KIND_HAND:
        kind_or_hand_number = entry.kind.encode()
    elif entry.hand_number != entry.line_number:
        kind_or_hand_number = b"%d" % entry.hand_number
    has_default_players = entry.players == list(range(len(entry.payments)))
    fields = (
        b"%d" % entry.line_number,
        kind_or_hand_number,
        b"%d" % entry.setup_id,
        b"%d" % entry.dealer,
        b"" if has_default_players else _encode_numbers(entry.players),
        _encode_fact_values(entry.fact_values),
        _encode_numbers(entry.payments),
        entry.reasons.encode(),
        b"" if entry.next_dealer is None else b"%d" % entry.next_dealer,
        _encode_carry(entry.carry_before, entry.carry_after),
        _encode_calls(entry.calls),
        entry.trick_winners.encode(),
        _encode_numbers(entry.points),
        _encode_numbers(entry.list_points),
        _encode_numbers(entry.skipped_players),
        b"Y" if entry.is_voided else b"",
    )
    return b"|".join(fields).rstrip(b"|")


def _encode_numbers(numbers: Sequence[int]) -> bytes:
    if not numbers:
        return b""
    template = b"%d," * len(numbers)
    return template[:-1] % tuple(numbers)


def _encode_fact_values(fact_values: list[FactValue]) -> bytes:
    words = []
    for value in fact_values:
        if value is None:
            words.append(b"")
        elif value is True:
            words.append(b"Y")
        elif value is False:
            words.append(b"N")
        elif isinstance(value, str):
            words.append(value.encode())
        else:
            words.append(b"%d" % value)
    return b",".join(words)


def _encode_carry(carry_before: Carry, carry_after: Carry) -> bytes:
    """Encode each key with its value before and after the hand, as in "deals:7,8;pool:10,16"."""
    if not carry_before and not carry_after:
        return b""
    items = []
    for key in merge_dicts(carry_before, carry_after):
        json_array = _encode_json((carry_before.get(key), carry_after.get(key)))
        items.append(b"%s:%s" % (key.encode(), json_array[1:-1]))
    return b";".join(items)


def _encode_calls(calls: str) -> bytes:
    """Abbreviate "1=pass 2=solo" to "1 2solo"."""
    if not calls:
        return b""
    return (calls.encode() + b" ").replace(b"=pass ", b" ").replace(b"=", b"")[:-1]
