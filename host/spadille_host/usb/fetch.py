"""Copying of a device's sessions to the ledger directory."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from spadille.storage.device_paths import LEDGER_SUFFIX, SESSIONS_DIRECTORY
from spadille_host.archive.ledger_directory import SESSION_ID_PATTERN, LedgerDirectory
from spadille_host.i18n.message import Message
from spadille_host.usb.device_client import DeviceClient, ProgressCallback
from spadille_host.usb.fetch_cache import FetchCache


@dataclass
class FetchResult:
    """The stems of the files that hold the device's sessions, and notices for the user."""

    new_ids: list[str] = field(default_factory=list)
    grown_ids: list[str] = field(default_factory=list)
    unchanged_ids: list[str] = field(default_factory=list)
    notices: list[Message] = field(default_factory=list)

    @property
    def notes(self) -> list[str]:
        """The notices in English."""
        return [notice.translate("en") for notice in self.notices]


class SessionListing(NamedTuple):
    """The size in bytes of each ledger on a device, and a note for each file that is no ledger."""

    sizes_by_id: dict[str, int]
    notices: list[Message]

    @property
    def notes(self) -> list[str]:
        """The notices in English."""
        return [notice.translate("en") for notice in self.notices]


def get_device_ledger_path(session_id: str) -> str:
    return f"{SESSIONS_DIRECTORY}/{session_id}{LEDGER_SUFFIX}"


def list_sessions(device: DeviceClient) -> SessionListing:
    """List the ledgers on `device`. The ids are validated, so they are safe in host file names."""
    listing = SessionListing(sizes_by_id={}, notices=[])
    for file_name, size_bytes in sorted(device.list_file_sizes(SESSIONS_DIRECTORY).items()):
        session_id = file_name.removesuffix(LEDGER_SUFFIX)
        if file_name.endswith(LEDGER_SUFFIX) and SESSION_ID_PATTERN.fullmatch(session_id):
            listing.sizes_by_id[session_id] = size_bytes
        else:
            listing.notices.append(Message("copies.foreign-file", repr(file_name)))
    return listing


def read_sessions(
    device: DeviceClient, sizes_by_id: dict[str, int], on_progress: ProgressCallback | None
) -> Iterator[tuple[str, bytes]]:
    """Yield the id and the ledger data of each session in `sizes_by_id`."""
    total_bytes = sum(sizes_by_id.values())
    done_bytes = 0
    for session_id, size_bytes in sizes_by_id.items():
        yield session_id, device.read_file(get_device_ledger_path(session_id)) or b""
        done_bytes += size_bytes
        if on_progress:
            on_progress(done_bytes, total_bytes)


def fetch_sessions(
    device: DeviceClient, ledger_directory: Path, on_progress: ProgressCallback | None = None
) -> FetchResult:
    """Store the sessions of `device` in `ledger_directory`, reading only those that changed."""
    cache = FetchCache(device, ledger_directory)
    listing = list_sessions(device)
    result = FetchResult(notices=listing.notices)

    sizes_to_fetch: dict[str, int] = {}
    for session_id, size_bytes in listing.sizes_by_id.items():
        if copy_path := cache.find_current_copy(session_id, size_bytes):
            result.unchanged_ids.append(copy_path.stem)
        elif size_bytes > 0:  # a power cut at the start of a session can leave an empty file
            sizes_to_fetch[session_id] = size_bytes

    ids_by_change = {
        "new": result.new_ids,
        "grown": result.grown_ids,
        "unchanged": result.unchanged_ids,
    }
    archive = LedgerDirectory(ledger_directory)
    for session_id, data in read_sessions(device, sizes_to_fetch, on_progress):
        stored = archive.store_ledger(session_id, data)
        cache.record_copy(session_id, len(data), stored.path)
        ids_by_change[stored.change].append(stored.path.stem)
        result.notices += stored.notices
    if sizes_to_fetch:
        cache.save_entries()
    return result
