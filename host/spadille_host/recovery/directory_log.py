"""Parsing of one littlefs metadata block: a log of checksummed commits to a directory.

The format is that of littlefs's SPEC.md. A block is parsed alone, wherever it is found, so the logs
of a file system that was reformatted are read as well.
"""

import struct
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from spadille.storage.device_paths import LEDGER_SUFFIX

_WORD_BYTES = 4
_ALL_BITS = 0xFFFFFFFF
_INVALID_TAG_BIT = 1 << 31
_FIELD_MASK = 0x3FF  # of a tag's file index and of its size; as a size, it marks a removed tag
_TYPE_FILE_NAME = 0x001
_TYPE_BLOCK_LIST = 0x202
_TYPE_CREATE = 0x401
_TYPE_DELETE = 0x4FF
_COMMIT_END_TYPES = range(0x500, 0x580)
_BLOCK_LIST_FORMAT = struct.Struct("<II")


class LedgerVersion(NamedTuple):
    """A committed state of a ledger file. `last_block` is relative to its file system."""

    session_id: str
    last_block: int
    size_bytes: int


class DirectoryLog(NamedTuple):
    versions: list[LedgerVersion]
    removed_ids: set[str]


class _Tag(NamedTuple):
    tag_type: int
    file_index: int
    data: bytes


def parse_directory_log(block: bytes) -> DirectoryLog:
    """Return the ledgers in the commits of `block`, up to the first commit that is corrupt."""
    log = DirectoryLog(versions=[], removed_ids=set())
    session_ids: list[str | None] = []  # by file index; None for a file that is not a ledger
    for tag_type, file_index, data in _iterate_committed_tags(block):
        session_ids += [None] * (file_index + 1 - len(session_ids))
        session_id = session_ids[file_index]
        if tag_type == _TYPE_CREATE:
            session_ids.insert(file_index, None)
        elif tag_type == _TYPE_DELETE:
            del session_ids[file_index]
            if session_id:
                log.removed_ids.add(session_id)
        elif tag_type == _TYPE_FILE_NAME and data.endswith(LEDGER_SUFFIX.encode()):
            session_ids[file_index] = data.decode(errors="replace").removesuffix(LEDGER_SUFFIX)
        elif tag_type == _TYPE_BLOCK_LIST and session_id and len(data) == _BLOCK_LIST_FORMAT.size:
            log.versions.append(LedgerVersion(session_id, *_BLOCK_LIST_FORMAT.unpack(data)))
    log.removed_ids.difference_update(session_ids)  # replacing a file deletes and creates it
    return log


def _iterate_committed_tags(block: bytes) -> Iterator[_Tag]:
    commit_start = 0
    offset = _WORD_BYTES  # after the revision count
    previous_bits = _ALL_BITS
    uncommitted_tags: list[_Tag] = []
    while offset + _WORD_BYTES <= len(block):
        bits = int.from_bytes(block[offset : offset + _WORD_BYTES]) ^ previous_bits
        if bits & _INVALID_TAG_BIT:
            return
        previous_bits = bits
        tag_type = bits >> 20
        size_bytes = (bits & _FIELD_MASK) % _FIELD_MASK
        data_start = offset + _WORD_BYTES
        offset = data_start + size_bytes
        data = block[data_start:offset]
        if tag_type not in _COMMIT_END_TYPES:
            uncommitted_tags.append(_Tag(tag_type, bits >> 10 & _FIELD_MASK, data))
            continue
        checksum = zlib.crc32(block[commit_start:data_start]) ^ _ALL_BITS
        if data[:_WORD_BYTES] != checksum.to_bytes(_WORD_BYTES, "little"):
            return
        yield from uncommitted_tags
        uncommitted_tags = []
        commit_start = offset
        previous_bits ^= _INVALID_TAG_BIT * (tag_type & 1)
