"""Mounts the bundle at /fw as a read-only file system, and puts it on the import path.

This module's compiled code is the start of `/spadille_bundle.mpy`, so `import spadille_bundle` runs
it. MicroPython stops reading a .mpy file where the code ends, and ignores the members and the index
that follow. docs/firmware-build.md describes the format.
"""

import gc
import sys

import deflate
import vfs

# Objects never move, and importing makes as much garbage as code. Collecting after every 36 KB
# packs the code into the bottom of the heap. Otherwise it would be scattered over all of it.
gc.threshold(36_000)

# MicroPython searches every directory of sys.path for a built-in module at every import, unless the
# module is in sys.modules. So register the built-in modules while the path is empty.
_system_path = [directory for directory in sys.path if directory not in ("", "/lib")]
sys.path.clear()
for _module_name in ("array", "binascii", "collections", "io", "json", "os", "struct", "time"):
    sys.modules[_module_name] = __import__(_module_name)

# MicroPython's start-up leaves its PIO assembler loaded, which takes 2 KB of heap.
sys.modules.pop("rp2", None)
__import__("__main__").__dict__.pop("rp2", None)

from binascii import crc32  # noqa: E402
from io import IOBase  # noqa: E402
from struct import pack, unpack_from  # noqa: E402

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# These three must match spadille_host.firmware_build.bundle.
_DEFLATE_WINDOW_BITS = 10
_INDEX_ROW_BYTES = 16
_BUCKET_COUNT = 16

_BUCKET_TABLE_BYTES = 2 * (_BUCKET_COUNT + 1)
_SEEK_END = 2
_ENOENT = 2
_MODE_FILE = 0x8000
_MODE_DIRECTORY = 0x4000
_IOCTL_GET_BUFFER_SIZE = 11
_IMPORT_BUFFER_BYTES = 255


class ModuleStream(IOBase):
    """Streams a module to the importer. A whole copy of each module would fragment the heap."""

    def __init__(self, source: Any) -> None:
        self.readinto = source.readinto

    def ioctl(self, request: int, argument: int) -> int:
        return _IMPORT_BUFFER_BYTES if request == _IOCTL_GET_BUFFER_SIZE else 0


class AssetStream:
    """Reads the `size` bytes of one asset, which starts at `start_offset` in `source`."""

    def __init__(self, source: Any, start_offset: int, size: int) -> None:
        self._source = source
        self._start_offset = start_offset
        self._size = size
        self._remaining_bytes = size

    def seek(self, offset: int) -> None:
        """Move to `offset` in an uncompressed asset, even after another member has been read."""
        self._source.seek(self._start_offset + offset)
        self._remaining_bytes = self._size - offset

    def read(self, size: int = -1) -> bytes:
        """Return up to `size` bytes, or all remaining bytes if `size` is negative."""
        if size < 0 or size > self._remaining_bytes:
            size = self._remaining_bytes
        self._remaining_bytes -= size
        return self._source.read(size)

    def __enter__(self) -> AssetStream:
        return self

    def close(self, *exception_info: object) -> None:
        """Do nothing, since the bundle file stays open."""

    __exit__ = close


class BundleFileSystem:
    """Implements the part of MicroPython's VFS protocol that `import` and `open` need."""

    def __init__(self, bundle_path: str) -> None:
        self._file = open(bundle_path, "rb")  # noqa: SIM115
        self._file.seek(-_BUCKET_TABLE_BYTES, _SEEK_END)
        # The index itself stays on flash, since it would take 3 KB of heap.
        self._bucket_starts = unpack_from("<17H", self._file.read(_BUCKET_TABLE_BYTES))

    def _find_member(self, path: str) -> tuple[int, ...]:
        """Return the offset, stored size and full size of `path`. A directory has offset 0."""
        key = pack("<I", crc32(path))  # pyright: ignore[reportArgumentType]
        bucket = key[0] >> 4
        first_row = self._bucket_starts[bucket]
        row_count = self._bucket_starts[bucket + 1] - first_row
        rows_to_end = self._bucket_starts[_BUCKET_COUNT] - first_row
        self._file.seek(-rows_to_end * _INDEX_ROW_BYTES - _BUCKET_TABLE_BYTES, _SEEK_END)
        rows = self._file.read(row_count * _INDEX_ROW_BYTES)
        key_offset = rows.find(key)
        if key_offset % _INDEX_ROW_BYTES:  # -1, or a chance match inside a row
            raise OSError(_ENOENT)
        return unpack_from("<III", rows, key_offset + 4)

    def stat(self, path: str) -> tuple[int, ...]:
        if path.endswith(".py"):  # every import tries this first, and the bundle has no sources
            raise OSError(_ENOENT)
        offset, _, size = self._find_member(path)
        mode = _MODE_FILE if offset else _MODE_DIRECTORY
        return (mode, 0, 0, 0, 0, 0, size, 0, 0, 0)

    def open(self, path: str, mode: str) -> ModuleStream | AssetStream:
        offset, stored_size, size = self._find_member(path)
        source = self._file
        source.seek(offset)
        if stored_size < size:
            source = deflate.DeflateIO(source, deflate.RAW, _DEFLATE_WINDOW_BITS)
        if path.endswith(".mpy"):
            return ModuleStream(source)
        return AssetStream(source, offset, size)

    def mount(self, *options: object) -> None:
        """Do nothing. The VFS protocol requires this method and `umount`."""

    umount = mount


vfs.mount(BundleFileSystem("/spadille_bundle.mpy"), "/fw", readonly=True)
sys.path.extend(["/fw"] + _system_path)
