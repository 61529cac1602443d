"""The record of which ledgers a device has delivered to a directory, to avoid reading them again.

Ledgers are append-only, so on one device an unchanged size means unchanged content. The exception
is a restore, which therefore invalidates the caches of that device on every computer.
"""

import contextlib
import hashlib
import json
import secrets
from pathlib import Path
from typing import NamedTuple

from spadille.storage.device_paths import WORK_DIRECTORY
from spadille_host.filesystem import get_cache_directory, write_atomically
from spadille_host.usb.device_client import DeviceClient

# A random token on the device. It is part of the cache key, and each restore replaces it.
RESTORE_TOKEN_PATH = f"{WORK_DIRECTORY}/restored"

_DIGEST_LENGTH = 24


class _CacheEntry(NamedTuple):
    device_size_bytes: int
    copy_file_name: str
    copy_digest: str


class FetchCache:
    """The cache for one device and one ledger directory.

    Each device has its own, because two devices can hold different ledgers of equal id and size.
    """

    def __init__(self, device: DeviceClient, ledger_directory: Path) -> None:
        self._ledger_directory = ledger_directory
        restore_token = device.read_file(RESTORE_TOKEN_PATH)
        cache_key = repr((device.serial_number, restore_token, str(ledger_directory.resolve())))
        file_name = f"{_compute_digest(cache_key.encode())}.json"
        self._cache_path = get_cache_directory() / "fetched" / file_name
        self._entries = _load_entries(self._cache_path)

    def find_current_copy(self, session_id: str, device_size_bytes: int) -> Path | None:
        """Return the copy of `session_id` if neither it nor the device's ledger has changed."""
        entry = self._entries.get(session_id)
        if entry is None or entry.device_size_bytes != device_size_bytes:
            return None
        copy_path = self._ledger_directory / entry.copy_file_name
        with contextlib.suppress(OSError, ValueError):  # ValueError: an invalid file name
            if _compute_digest(copy_path.read_bytes()) == entry.copy_digest:
                return copy_path
        return None

    def record_copy(self, session_id: str, device_size_bytes: int, copy_path: Path) -> None:
        copy_digest = _compute_digest(copy_path.read_bytes())
        self._entries[session_id] = _CacheEntry(device_size_bytes, copy_path.name, copy_digest)

    def save_entries(self) -> None:
        with contextlib.suppress(OSError):  # without the cache, the next fetch is only slower
            write_atomically(self._cache_path, json.dumps(self._entries).encode())


def invalidate_fetch_caches(device: DeviceClient) -> None:
    """Make every computer read all ledgers of `device` at its next fetch."""
    device.write_file(RESTORE_TOKEN_PATH, secrets.token_hex(8).encode())


def _load_entries(cache_path: Path) -> dict[str, _CacheEntry]:
    """Return the well-formed entries at `cache_path`. The ledgers of the others are read again."""
    try:
        stored_entries = json.loads(cache_path.read_bytes())
    except OSError, ValueError, RecursionError:
        return {}
    entries: dict[str, _CacheEntry] = {}
    if isinstance(stored_entries, dict):
        for session_id, values in stored_entries.items():
            match values:
                case [int(size_bytes), str(file_name), str(digest)]:
                    entries[session_id] = _CacheEntry(size_bytes, file_name, digest)
    return entries


def _compute_digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:_DIGEST_LENGTH]
