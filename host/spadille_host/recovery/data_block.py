"""`DataBlock`: a flash block read as part of a littlefs file, and its link to the block before it.

Block 0 of a file holds only data. Block n starts with the addresses of blocks n - 1, n - 2, n - 4
and so on, for each power of two that divides n. An append copies the last block to a free one, so
the flash holds many outdated copies of each block, and an address may refer to a reused block.
"""

import re
import struct
from bisect import bisect_left
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import accumulate

from spadille.ledger.record_codec import RECORD_START
from spadille.storage.device_paths import BLOCK_BYTES
from spadille_host.archive.ledger_index import SESSION_ID_PATTERN
from spadille_host.recovery.records import FramedRecord, parse_record, parse_records

ERASED_BYTE = b"\xff"  # UTF-8 never contains it
MAX_BLOCK_COUNT = 1024  # the flash of the largest board
_POINTER_BYTES = 4
# An address has 32 bits and is below 65,536. A ledger's text has no zero bytes.
_POINTERS_PATTERN = re.compile(rb"(?:..\0\0){0,16}", re.DOTALL)


class Link(Enum):
    """What the records at the boundary of two blocks say about their being consecutive."""

    INTACT = auto()
    BROKEN = auto()  # the blocks are from different files, or the record between them is corrupt
    UNDECIDED = auto()  # the record continues beyond the second block


@dataclass(frozen=True, eq=False)
class DataBlock:
    """`index` counts from the start of the image, and `pointers` from that of a file system."""

    index: int
    pointers: tuple[int, ...]
    payload: bytes
    records: list[FramedRecord]  # those that start and end in this block

    @property
    def is_full(self) -> bool:
        return len(self.pointers) * _POINTER_BYTES + len(self.payload) == BLOCK_BYTES

    def get_started_session_id(self) -> str | None:
        """Return the id of the session whose ledger starts with this block, if any."""
        if self.pointers or not self.records or self.records[0].kind != RECORD_START:
            return None
        match self.records[0].parse_json():
            case {"id": str(session_id)} if SESSION_ID_PATTERN.fullmatch(session_id):
                return session_id
            case _:
                return None

    def check_link(self, unfinished_line: bytes, last_event: int) -> Link:
        """Judge this block as the continuation of `unfinished_line`, which follows `last_event`."""
        line_end, newline, _ = self.payload.partition(b"\n")
        if not newline:
            return Link.UNDECIDED
        line = unfinished_line + line_end
        if not line and not self.records:
            return Link.UNDECIDED
        record = parse_record(line) if line else self.records[0]
        if record is None or record.event_number - last_event not in (0, 1):
            return Link.BROKEN
        if self.records and self.records[0].event_number - record.event_number not in (0, 1):
            return Link.BROKEN
        return Link.INTACT

    def has_size_of(self, size_bytes: int) -> bool:
        """Return whether this block has the layout of the last block of a `size_bytes` file."""
        offsets = _list_block_offsets()
        position = bisect_left(offsets, size_bytes, lo=1) - 1
        expected_layout = (count_pointers(position), size_bytes - offsets[position])
        return (len(self.pointers), len(self.payload)) == expected_layout


def count_pointers(position: int) -> int:
    """Return how many addresses start the block at `position` in a file."""
    return (position & -position).bit_length()


@cache
def _list_block_offsets() -> list[int]:
    """Return the offset in a file at which the block at each position starts."""
    capacities = (
        BLOCK_BYTES - count_pointers(position) * _POINTER_BYTES
        for position in range(MAX_BLOCK_COUNT)
    )
    return list(accumulate(capacities, initial=0))


def parse_data_block(index: int, block: bytes) -> DataBlock:
    match = _POINTERS_PATTERN.match(block)
    assert match  # the pattern matches the empty string
    pointers = tuple(pointer for (pointer,) in struct.iter_unpack("<I", match[0]))
    payload = block[match.end() :].rstrip(ERASED_BYTE)
    whole_lines = payload.partition(b"\n")[2].rpartition(b"\n")[0]
    return DataBlock(index, pointers, payload, parse_records(whole_lines))
