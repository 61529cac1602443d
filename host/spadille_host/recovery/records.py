"""The framing of records, which is all that recovery needs to know about a ledger's content."""

import json
import re
import zlib
from collections.abc import Iterable
from typing import Any, NamedTuple

from spadille_host.archive.ledger_index import SESSION_ID_PATTERN

# Unlike `decode_record`, this refuses a line that has a correct checksum and no event number.
_RECORD_PATTERN = re.compile(rb"([0-9a-f]{8}) ((\d{1,9}) ([a-z-]+) (.*))")
WORK_FILE_KIND = b"work"  # the checkpoint and the draft have a record's framing too


class FramedRecord(NamedTuple):
    """An intact record, and the `line` from which it was parsed."""

    event_number: int
    kind: bytes
    content: bytes
    line: bytes

    def parse_json(self) -> Any:
        """Return `content` as JSON data, or None if it is not JSON."""
        try:
            return json.loads(self.content)
        except ValueError, RecursionError:
            return None


def parse_record(line: bytes) -> FramedRecord | None:
    match = _RECORD_PATTERN.fullmatch(line)
    if match is None or int(match[1], 16) != zlib.crc32(match[2]):
        return None
    return FramedRecord(int(match[3]), match[4], match[5], line)


def parse_records(data: bytes) -> list[FramedRecord]:
    """Return the intact records in `data`."""
    return [record for line in data.splitlines() if (record := parse_record(line))]


def get_checkpoint_sizes(records: Iterable[FramedRecord]) -> dict[str, int]:
    """Return the greatest ledger size in the checkpoints among `records`, by session id."""
    sizes_by_id: dict[str, int] = {}
    for record in records:
        match record.kind == WORK_FILE_KIND and record.parse_json():
            case [str(session_id), int(size_bytes), *_] if SESSION_ID_PATTERN.fullmatch(session_id):
                sizes_by_id[session_id] = max(sizes_by_id.get(session_id, 0), size_bytes)
            case _:
                pass  # a draft, or a record of a ledger
    return sizes_by_id


def join_records(records: Iterable[FramedRecord]) -> bytes:
    return b"".join(b"\n%s\n" % record.line for record in records)
