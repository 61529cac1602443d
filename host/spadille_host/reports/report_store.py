"""Saving of reports without overwriting a file that the user has edited or has open.

An index file in the ledger directory records each report that was made from it. An existing file
is replaced only if it is exactly as it was written and no spreadsheet program has it open.
Otherwise the report gets a numbered name, such as "report (2).csv".
"""

import hashlib
import itertools
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from spadille_host.filesystem import write_atomically

INDEX_FILE_NAME = ".reports.json"


class ReportRecord(NamedTuple):
    """An entry of the index file, where it is stored as a JSON array."""

    path: str  # relative to the ledger directory if inside it, so that the directory can be moved
    sha256_digest: str
    source_version: str  # changes whenever the content of the report would
    notes: list[str]


class SavedReport(NamedTuple):
    path: Path
    notes: list[str]


class ReportStore:
    """The reports of one ledger directory. Leaving its `with` block saves the index file."""

    def __init__(self, ledger_directory: Path) -> None:
        self.ledger_directory = ledger_directory.resolve()
        self._records: dict[str, ReportRecord] = {}
        self._is_modified = False
        # Without a readable index, no existing file counts as replaceable, so nothing is lost.
        with suppress(OSError, ValueError, TypeError, AttributeError):
            index = json.loads((ledger_directory / INDEX_FILE_NAME).read_bytes())
            self._records = {key: ReportRecord(*fields) for key, fields in index.items()}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._is_modified:
            index_path = self.ledger_directory / INDEX_FILE_NAME
            with suppress(OSError):  # a read-only directory can still be exported elsewhere
                write_atomically(index_path, json.dumps(self._records).encode())

    def find_up_to_date(self, report_key: str, source_version: str) -> SavedReport | None:
        """Return the report `report_key` if it exists and was made from `source_version`."""
        record = self._records.get(report_key)
        if record is None or record.source_version != source_version:
            return None
        path = self.ledger_directory / record.path
        return SavedReport(path, record.notes) if path.exists() else None

    def list_report_keys(self) -> list[str]:
        return list(self._records)

    def remove_report(self, report_key: str) -> None:
        """Delete the report `report_key`, unless the user has edited it or has it open."""
        record = self._records[report_key]
        path = self.ledger_directory / record.path
        if _is_replaceable(path, record):
            with suppress(PermissionError):
                path.unlink()
                del self._records[report_key]
                self._is_modified = True

    def save_report(
        self, report_key: str, target_path: Path, data: bytes, source_version: str, notes: list[str]
    ) -> Path:
        """Write `data` to `target_path` or to a numbered variant of it, and return the path used.

        The report supersedes the previous one with the same `report_key`.
        """
        previous_record = self._records.get(report_key)
        saved_path = next(
            path
            for path in _generate_candidate_paths(target_path)
            if _try_write(path, data, previous_record)
        )
        if previous_record:
            previous_path = self.ledger_directory / previous_record.path
            is_obsolete = previous_path not in (saved_path, target_path)
            if is_obsolete and _is_replaceable(previous_path, previous_record):
                with suppress(PermissionError):
                    previous_path.unlink()

        recorded_path = saved_path
        if saved_path.is_relative_to(self.ledger_directory):
            recorded_path = saved_path.relative_to(self.ledger_directory)
        self._records[report_key] = ReportRecord(
            recorded_path.as_posix(), _compute_digest(data), source_version, notes
        )
        self._is_modified = True
        return saved_path


def _generate_candidate_paths(target_path: Path) -> Iterator[Path]:
    yield target_path
    for number in itertools.count(2):
        yield target_path.with_stem(f"{target_path.stem} ({number})")


def _try_write(path: Path, data: bytes, previous_record: ReportRecord | None) -> bool:
    """Write `data` to `path` if that is safe. Return whether `path` now holds `data`."""
    if not path.exists():
        write_atomically(path, data)
        return True
    with suppress(PermissionError):  # Windows locks a file that Excel has open
        if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
            return True
        if _is_replaceable(path, previous_record):
            write_atomically(path, data)
            return True
    return False


def _is_replaceable(path: Path, record: ReportRecord | None) -> bool:
    """Return whether `path` is closed, and is either empty or the unedited report of `record`."""
    lock_file_names = (f"~${path.name}", f".~lock.{path.name}#")  # of Excel and LibreOffice
    if not path.is_file() or any(path.with_name(name).exists() for name in lock_file_names):
        return False
    with suppress(PermissionError):
        if path.stat().st_size == 0:  # as a script creates it, to reserve the name
            return True
        return record is not None and _compute_digest(path.read_bytes()) == record.sha256_digest
    return False


def _compute_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
