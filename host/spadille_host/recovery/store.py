"""Storing of a scan's ledgers in the ledger directory, and the report of what is still missing."""

import hashlib
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

from spadille.ledger.record_codec import ENTRY_RECORD_KINDS, RECORD_HAND
from spadille.storage.device_paths import LEDGER_SUFFIX
from spadille_host.archive.ledger_directory import LedgerDirectory
from spadille_host.archive.ledger_index import index_ledger_files
from spadille_host.filesystem import write_atomically
from spadille_host.recovery.records import FramedRecord, join_records, parse_records
from spadille_host.recovery.scan import FlashScan, RecoveredSession

_MAX_LISTED_GAP_COUNT = 10
_DIGEST_LENGTH = 8


@dataclass
class RecoveryResult:
    """The recovered sessions by their effect on the ledger directory, and notes for the user."""

    new_ids: list[str] = field(default_factory=list)
    grown_ids: list[str] = field(default_factory=list)
    unchanged_ids: list[str] = field(default_factory=list)
    hand_counts: dict[str, int] = field(default_factory=dict)  # on the flash, by session id
    notes: list[str] = field(default_factory=list)

    @property
    def session_count(self) -> int:
        return len(self.new_ids) + len(self.grown_ids) + len(self.unchanged_ids)


def store_scan(ledger_directory: Path, scan: FlashScan) -> RecoveryResult:
    """Merge the ledgers of `scan` into `ledger_directory`, and save the other records there."""
    result = RecoveryResult()
    directory = LedgerDirectory(ledger_directory)
    stored_ids = set(index_ledger_files(ledger_directory))
    unassigned_records = list(scan.unassigned_records)
    for session in scan.sessions:
        if session.has_start or session.session_id in stored_ids:
            size_bytes = scan.recorded_sizes.get(session.session_id, 0)
            _store_session(directory, session, size_bytes, result)
            stored_ids.add(session.session_id)
        else:  # without its players and rules, it is not a readable ledger
            unassigned_records += parse_records(b"".join(session.copies))

    result.notes += [
        f"Session {session_id} is missing: its beginning has been overwritten on the flash."
        for session_id in sorted(scan.recorded_sizes.keys() - scan.removed_ids - stored_ids)
    ]
    result.notes += _save_unassigned_records(ledger_directory, unassigned_records)
    return result


def _store_session(
    directory: LedgerDirectory,
    session: RecoveredSession,
    recorded_size_bytes: int,
    result: RecoveryResult,
) -> None:
    outcomes = [directory.store_ledger(session.session_id, data) for data in session.copies]
    result.notes += dict.fromkeys(outcome.note for outcome in outcomes if outcome.note)
    stored_data = directory.read_merged_data(outcomes[0].path)
    result.notes += _describe_losses(session.session_id, stored_data, recorded_size_bytes)
    result.hand_counts[session.session_id] = sum(
        record.kind == RECORD_HAND for record in session.records
    )
    if outcomes[0].change == "new":
        result.new_ids.append(session.session_id)
    elif any(outcome.change != "unchanged" for outcome in outcomes):
        result.grown_ids.append(session.session_id)
    else:
        result.unchanged_ids.append(session.session_id)


def _describe_losses(session_id: str, data: bytes, recorded_size_bytes: int) -> list[str]:
    """Return a note if the stored ledger `data` still has a gap, or lacks its end."""
    event_numbers = sorted({-1, *(record.event_number for record in parse_records(data))})
    gaps = [
        f"{before + 1}" if after == before + 2 else f"{before + 1} to {after - 1}"
        for before, after in pairwise(event_numbers)
        if after > before + 1
    ]
    prefix = f"Session {session_id} lacks"
    if gaps:
        listed_gaps = ", ".join(gaps[:_MAX_LISTED_GAP_COUNT])
        suffix = " and more" if len(gaps) > _MAX_LISTED_GAP_COUNT else ""
        return [f"{prefix} events {listed_gaps}{suffix}: they are overwritten or damaged."]
    if len(data) < recorded_size_bytes:
        return [f"{prefix} what followed event {event_numbers[-1]}: it is overwritten."]
    return []


def _save_unassigned_records(ledger_directory: Path, records: list[FramedRecord]) -> list[str]:
    """Write those of `records` that no ledger has to a text file. Return a note if any exist."""
    records_by_line = {record.line: record for record in records}
    if records_by_line:
        for path in filter(Path.is_file, ledger_directory.glob(f"*{LEDGER_SUFFIX}")):
            for line in path.read_bytes().splitlines():
                records_by_line.pop(line, None)
    entry_count = sum(record.kind in ENTRY_RECORD_KINDS for record in records_by_line.values())
    if not entry_count:
        return []
    data = join_records(records_by_line.values())
    digest = hashlib.sha256(data).hexdigest()[:_DIGEST_LENGTH]
    path = ledger_directory / f"unassigned-{digest}.txt"
    write_atomically(path, data)
    return [
        f"Lines of a score sheet that fit no recovered session: {entry_count}. "
        f"They do not count, and are kept in {path}."
    ]
