"""Implements viper's built-ins in plain Python, for CPython and for bytecode-only bundles.

Each cast returns an object that reads and writes the given buffer by index, as viper's would.
"""

# pyright: reportCallIssue=false, reportArgumentType=false
from struct import calcsize, pack_into, unpack_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class micropython:
    """Replaces the `micropython` module on CPython: its decorator does nothing."""

    viper = staticmethod(lambda function: function)


def const(value: int) -> int:
    """Replace `micropython.const` on CPython."""
    return value


class _TypedPointer:
    """Accesses a buffer as an array of the `struct` type `item_format`."""

    def __init__(self, buffer: Any, item_format: str) -> None:
        self._buffer = buffer
        self._item_format = item_format
        self._item_bytes = calcsize(item_format)

    def __getitem__(self, index: int) -> int:
        return unpack_from(self._item_format, self._buffer, index * self._item_bytes)[0]

    def __setitem__(self, index: int, value: int) -> None:
        pack_into(self._item_format, self._buffer, index * self._item_bytes, value)


def ptr8(buffer: Any) -> Any:
    """Cast `buffer` to bytes. A str gives its UTF-8 and a null terminator, as in MicroPython."""
    if isinstance(buffer, str):
        return buffer.encode("utf-8", "surrogatepass") + b"\0"
    return buffer


def ptr16(buffer: Any) -> Any:
    """Cast `buffer` to unsigned 16-bit integers."""
    if isinstance(buffer, (bytes, memoryview)):
        return _cast_buffer(buffer, "H")
    return buffer  # an array("H")


def ptr32(buffer: Any) -> Any:
    """Cast `buffer` to signed 32-bit integers."""
    return _cast_buffer(buffer, "i")


def _cast_buffer(buffer: Any, item_format: str) -> Any:
    if not hasattr(memoryview, "cast"):  # MicroPython
        return _TypedPointer(buffer, item_format)
    usable_bytes = len(buffer) - len(buffer) % calcsize(item_format)
    return memoryview(buffer)[:usable_bytes].cast(item_format)
