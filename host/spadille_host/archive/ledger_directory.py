"""The ledger directory, which holds the sessions fetched from any number of devices.

Files hold only what devices recorded. Forks are resolved when the directory is read.
"""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import platformdirs

from spadille.storage.device_paths import LEDGER_SUFFIX
from spadille_host.archive.archived_ledger import ArchivedLedger, resolve_ledgers
from spadille_host.archive.branches import merge_copies
from spadille_host.archive.ledger_index import (
    SESSION_ID_PATTERN,
    get_id_in_name,
    get_valid_id,
    index_ledger_files,
    read_file_info,
)
from spadille_host.archive.ledger_merge import LedgerCopy
from spadille_host.filesystem import write_atomically
from spadille_host.i18n.message import Message

__all__ = [
    "SESSION_ID_PATTERN",
    "LedgerDirectory",
    "StoreResult",
    "get_default_directory",
    "get_ledger_path",
    "list_ledgers",
    "store_ledger",
]


@dataclass(frozen=True)
class StoreResult:
    """The file that holds a stored ledger, how that file changed, and any notices for the user."""

    path: Path
    change: Literal["new", "grown", "unchanged"]
    notices: tuple[Message, ...] = ()

    @property
    def note(self) -> str:
        """The notices in English."""
        return " ".join(notice.translate("en") for notice in self.notices)


def get_default_directory() -> Path:
    return platformdirs.user_documents_path() / "Spadille"


def get_ledger_path(directory: Path, session_id: str) -> Path:
    return directory / f"{session_id}{LEDGER_SUFFIX}"


def list_ledgers(directory: Path) -> list[ArchivedLedger]:
    """Return one ledger for each session and branch in `directory`, sorted by session id."""
    return resolve_ledgers(index_ledger_files(directory))


def store_ledger(directory: Path, session_id: str, data: bytes) -> StoreResult:
    """Store one ledger in `directory`. For many, a `LedgerDirectory` is faster."""
    return LedgerDirectory(directory).store_ledger(session_id, data)


class LedgerDirectory:
    """Stores ledgers in the directory `path`, which it lists only once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._files_by_session = index_ledger_files(path)

    def store_ledger(self, session_id: str, data: bytes) -> StoreResult:
        """Merge a device's ledger `data` into the directory. No stored record is lost.

        `data` may have gaps or lack its start. Unless it is certain to share the history of a
        stored copy, it gets a file of its own.
        """
        device_copy = LedgerCopy(data)
        session_id = get_valid_id(device_copy.start_record.get("id")) or session_id
        paths_by_copy = self._read_copies(session_id)
        notices: list[Message] = []
        if device_copy.is_corrupt:
            notices.append(Message("copies.damaged", session_id))
            if not any(copy.is_corrupt for copy in merge_copies([device_copy, *paths_by_copy])):
                notices.append(Message("copies.repairable"))

        stored_copy = _find_merge_target(device_copy, paths_by_copy)
        if stored_copy is None:
            path = self._find_unused_path(session_id)
            write_atomically(path, data)
            self._files_by_session.setdefault(session_id, []).append(read_file_info(path))
            return StoreResult(path, "new", (*notices, *self._find_fork_notices(session_id)))

        path = paths_by_copy[stored_copy]
        merged_copy = stored_copy.merge_with(device_copy) if stored_copy.records else device_copy
        if merged_copy.data == stored_copy.data:
            return StoreResult(path, "unchanged", tuple(notices))
        write_atomically(path, merged_copy.data)
        return StoreResult(path, "grown", (*notices, *self._find_fork_notices(session_id)))

    def has_records(self, session_id: str, data: bytes) -> bool:
        """Read the files of `session_id` again. Return whether one has all records of `data`."""
        device_copy = LedgerCopy(data)
        session_id = get_valid_id(device_copy.start_record.get("id")) or session_id
        lines = set(device_copy.intact_lines)
        return any(lines.issubset(copy.intact_lines) for copy in self._read_copies(session_id))

    def read_merged_data(self, path: Path) -> bytes:
        """Return the ledger in the stored file `path`, merged with its compatible copies."""
        copy = LedgerCopy(path.read_bytes())
        session_id = read_file_info(path).session_id or get_id_in_name(path)
        variants = merge_copies([copy, *self._read_copies(session_id)])
        return max(variants, key=copy.measure_overlap).data

    def _read_copies(self, session_id: str) -> dict[LedgerCopy, Path]:
        files = self._files_by_session.get(session_id, [])
        return {LedgerCopy(file.path.read_bytes()): file.path for file in files}

    def _find_unused_path(self, session_id: str) -> Path:
        numbered_stems = (f"{session_id}-{number}" for number in itertools.count(2))
        stems = itertools.chain([session_id], numbered_stems)
        paths = (get_ledger_path(self.path, stem) for stem in stems)
        return next(path for path in paths if not path.exists())

    def _find_fork_notices(self, session_id: str) -> list[Message]:
        """Return the notices that a reader of the directory gets about `session_id`."""
        if len(self._files_by_session[session_id]) == 1:
            return []
        ledgers = list_ledgers(self.path)
        return [
            notice for ledger in ledgers if ledger.stem == session_id for notice in ledger.notices
        ]


def _find_merge_target(copy: LedgerCopy, candidates: Iterable[LedgerCopy]) -> LedgerCopy | None:
    """Return the one of `candidates` to merge `copy` into, or None.

    That cannot be reversed, so the last event of the shorter copy must be in the longer one. If it
    falls in a gap, it may be from another device, and only a later copy can tell.
    """
    targets = [
        candidate
        for candidate in candidates
        if not (candidate.records and copy.records) or _has_same_history(candidate, copy)
    ]
    return max(targets, key=copy.measure_overlap, default=None)


def _has_same_history(first: LedgerCopy, second: LedgerCopy) -> bool:
    last_shared_event, _ = first.measure_overlap(second)
    shares_last_event = last_shared_event == min(first.last_event, second.last_event)
    return shares_last_event and first.find_fork_event(second) is None
