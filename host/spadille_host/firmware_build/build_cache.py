"""Stores the results of slow build steps in the user's cache directory."""

import hashlib
import json
from collections.abc import Callable

from spadille_host.filesystem import get_cache_directory, write_atomically


def compute_cache_key(*inputs: str | bytes) -> str:
    """Return a hexadecimal digest of `inputs`, which must be all that a result depends on."""
    return hashlib.sha256(repr(inputs).encode()).hexdigest()


def load_or_build_files(
    step_name: str, cache_key: str, build_files: Callable[[], dict[str, bytes]]
) -> dict[str, bytes]:
    """Return the cached result of `build_files`, calling it only if `cache_key` is new."""
    cache_path = get_cache_directory() / step_name / f"{cache_key}.json"
    if not cache_path.exists():
        hex_by_name = {name: data.hex() for name, data in build_files().items()}
        write_atomically(cache_path, json.dumps(hex_by_name).encode())
    hex_by_name = json.loads(cache_path.read_bytes())
    return {name: bytes.fromhex(hex_data) for name, hex_data in hex_by_name.items()}
