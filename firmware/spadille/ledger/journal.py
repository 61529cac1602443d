"""Atomic writes of data that is produced in chunks, and may not fit in the heap."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from spadille.ledger.ledger_file import LedgerFile

_COPY_CHUNK_BYTES = 384  # Small, because a correction leaves the heap fragmented.


def replace_file(path: str, chunks: Iterable[bytes]) -> None:
    """Write `chunks` to `path`. After any interruption the file is either unchanged or complete."""
    temporary_path = path + ".new"
    with open(temporary_path, "wb") as file:
        for chunk in chunks:
            file.write(chunk)
    os.rename(temporary_path, path)


def apply_journal(ledger: LedgerFile) -> None:
    """Append the journal of `ledger`, which holds one complete event, and delete the journal.

    After a power cut this runs again. That is safe even if the event was already appended,
    because records store absolute values and not differences.
    """
    try:
        with open(ledger.journal_path, "rb") as journal, open(ledger.path, "ab") as file:
            # Write complete lines only, so that Ctrl-C between two writes cannot split a record.
            while encoded_records := journal.read(_COPY_CHUNK_BYTES) + journal.readline():
                file.write(encoded_records)
                ledger.update_checksum(encoded_records)
    except OSError:
        # littlefs discarded the whole append, so the event must not be applied later either.
        os.remove(ledger.journal_path)
        raise
    os.remove(ledger.journal_path)
