"""`LedgerFile`: one session's append-only file, with its size and checksum."""

import os
from binascii import crc32

CHUNK_BYTES = 1024  # The most that is read at once, because the heap is fragmented.


def file_exists(path: str) -> bool:
    try:
        os.stat(path)
    except OSError:
        return False
    return True


class LedgerFile:
    """The ledger at `path`. Long events are assembled at `journal_path` first (see journal.py).

    `size` and `crc` cover the whole file. A checkpoint is valid only if they match its own.
    """

    def __init__(self, path: str, journal_path: str) -> None:
        self.path = path
        self.journal_path = journal_path
        self.size = 0
        self.crc = 0

    def scan_existing_file(self) -> None:
        """Read the whole file to initialize `size` and `crc`."""
        # One reused buffer: a new one for each chunk would slow power-up with garbage collection.
        buffer = bytearray(CHUNK_BYTES)
        with open(self.path, "rb") as file:
            while byte_count := file.readinto(buffer):
                self.update_checksum(buffer if byte_count == CHUNK_BYTES else buffer[:byte_count])

    def append_chunks(self, chunks: list[bytes]) -> None:
        """Append `chunks` atomically: littlefs commits all writes when the file closes, or none."""
        with open(self.path, "ab") as file:
            for chunk in chunks:
                file.write(chunk)
        for chunk in chunks:
            self.update_checksum(chunk)

    def update_checksum(self, data: bytes | bytearray) -> None:
        """Extend `size` and `crc` with `data`, the next bytes of the file."""
        self.size += len(data)
        self.crc = crc32(data, self.crc)
