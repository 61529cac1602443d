"""Atomic file writes, and the location of the cache directory."""

import contextlib
import os
import secrets
from pathlib import Path

import platformdirs


def write_atomically(path: Path, data: bytes) -> None:
    """Write `data` to `path`. After a crash or a power cut, `path` holds the old or new bytes."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        with temporary_path.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary_path.replace(path)
    except OSError as error:
        # Report the path that the caller asked for, not the temporary one.
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        temporary_path.unlink(missing_ok=True)
    _sync_directory(path.parent)


def _sync_directory(directory: Path) -> None:
    with contextlib.suppress(OSError):  # Windows and some network drives cannot sync a directory
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def get_cache_directory() -> Path:
    return platformdirs.user_cache_path("spadille", appauthor=False)
