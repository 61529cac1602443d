"""The assignment of the files in a ledger directory to sessions, whatever their names."""

import os
import re
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from spadille.ledger.record_codec import ENTRY_RECORD_KINDS
from spadille.storage.device_paths import LEDGER_SUFFIX
from spadille_host.archive.ledger_merge import LedgerCopy, parse_start_record

SESSION_ID_LENGTH = 12
SESSION_ID_PATTERN = re.compile(f"[0-9a-f]{{{SESSION_ID_LENGTH}}}")
MAX_CACHED_FILES = 20_000
_START_RECORD_SEARCH_BYTES = 256
# Unrelated sessions can start with the same hand, but hardly with this many of them.
_MIN_SHARED_ENTRY_COUNT = 3


class LedgerFileInfo(NamedTuple):
    """A ledger file. `session_id` and `parent_id` are from its start record, or ""."""

    path: Path
    version: str  # changes whenever the file does
    session_id: str
    parent_id: str


def index_ledger_files(directory: Path) -> dict[str, list[LedgerFileInfo]]:
    """Return the ledger files in `directory` by session id, the one named after the id first.

    A file that belongs to no identifiable session is keyed by its name.
    """
    files_by_session: dict[str, list[LedgerFileInfo]] = defaultdict(list)
    startless_files: list[LedgerFileInfo] = []
    if directory.exists():
        with os.scandir(directory) as entries:
            for entry in sorted(filter(_is_ledger_file, entries), key=lambda entry: entry.name):
                file = _read_file_info(directory, entry.name, _format_version(entry.stat()))
                if file.session_id:
                    files_by_session[file.session_id].append(file)
                else:
                    startless_files.append(file)
    unidentified_files: list[LedgerFileInfo] = []
    for file in startless_files:
        files_by_session.get(get_id_in_name(file.path), unidentified_files).append(file)
    if unidentified_files:
        _assign_by_records(unidentified_files, files_by_session)
    for session_id, files in files_by_session.items():
        if len(files) > 1:
            files.sort(key=lambda file: file.path.stem != session_id)
    return dict(files_by_session)


def read_file_info(path: Path) -> LedgerFileInfo:
    return _read_file_info(path.parent, path.name, _format_version(path.stat()))


def get_valid_id(value: object) -> str:
    """Return `value` if it is a session id, or else ""."""
    return value if isinstance(value, str) and SESSION_ID_PATTERN.fullmatch(value) else ""


def get_id_in_name(path: Path) -> str:
    """Return the session id at the start of the name of `path`, or else ""."""
    is_longer_word = path.name[SESSION_ID_LENGTH:][:1].isalnum()
    return "" if is_longer_word else get_valid_id(path.name[:SESSION_ID_LENGTH])


def _is_ledger_file(entry: os.DirEntry[str]) -> bool:
    is_hidden = entry.name.startswith(".")
    return entry.name.lower().endswith(LEDGER_SUFFIX) and not is_hidden and entry.is_file()


def _format_version(file_status: os.stat_result) -> str:
    return f"{file_status.st_size} {file_status.st_mtime_ns}"


@lru_cache(maxsize=MAX_CACHED_FILES)
def _read_file_info(directory: Path, file_name: str, version: str) -> LedgerFileInfo:
    """Read the start record of `file_name`. `version` is only a cache key."""
    path = directory / file_name
    start_record = {}
    # An unreadable file is reported when its session is read.
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        head = file.read(_START_RECORD_SEARCH_BYTES)
        start_record = parse_start_record(head) or parse_start_record(head + file.readall())
    session_id = get_valid_id(start_record.get("id"))
    return LedgerFileInfo(path, version, session_id, get_valid_id(start_record.get("parent")))


def _assign_by_records(
    unidentified_files: list[LedgerFileInfo], files_by_session: dict[str, list[LedgerFileInfo]]
) -> None:
    """Add each of `unidentified_files` to the session with which it shares its hands.

    If there is none, use the id in the file's name, or else that name.
    """
    copies = {file: _read_copy(file) for file in unidentified_files}
    entry_texts = {
        file: {line.text for line in copy.intact_lines if line.record.kind in ENTRY_RECORD_KINDS}
        for file, copy in copies.items()
    }
    # Read the other files once, and keep only the lines that an unidentified file has too.
    all_entry_texts = set[bytes]().union(*entry_texts.values())
    candidates = [
        (session_id, file, all_entry_texts.intersection(_read_copy(file).data.splitlines()))
        for session_id, files in files_by_session.items()
        for file in files
        if all_entry_texts
    ]
    for file in sorted(unidentified_files, key=lambda file: -len(entry_texts[file])):
        texts = entry_texts[file]
        named_id = get_id_in_name(file.path)
        min_shared_count = _MIN_SHARED_ENTRY_COUNT if named_id else 1
        matches = (
            session_id
            for session_id, other_file, other_texts in sorted(
                candidates, key=lambda candidate: -len(candidate[2] & texts)
            )
            if len(other_texts & texts) >= min_shared_count
            and _is_same_session(copies[file], _read_copy(other_file))
        )
        session_id = next(matches, named_id or file.path.name)
        files_by_session[session_id].append(file)
        candidates.append((session_id, file, texts))


def _is_same_session(first: LedgerCopy, second: LedgerCopy) -> bool:
    """Return whether two copies that have an entry in common are of the same session."""
    fork_event = first.find_fork_event(second)
    if fork_event is None:
        return True
    shared_entries = [
        record
        for record in first.records & second.records
        if record.kind in ENTRY_RECORD_KINDS and record.event_number < fork_event
    ]
    return len(shared_entries) >= _MIN_SHARED_ENTRY_COUNT


def _read_copy(file: LedgerFileInfo) -> LedgerCopy:
    with suppress(OSError):
        return LedgerCopy(file.path.read_bytes())
    return LedgerCopy(b"")
