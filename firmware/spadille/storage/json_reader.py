"""Reads parts of a JSON file without holding the rest in the heap.

Parsing a configuration of 8 KB at once would take 25 KB of heap. This module only finds where each
member of an object or array starts and ends, and parses the members that are asked for.
"""

import json
import sys
from collections import namedtuple

if sys.implementation.name == "micropython":
    import micropython
else:
    from spadille.viper_fallback import micropython

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, BinaryIO, NamedTuple

    ptr8 = Any  # viper's type for a pointer to bytes

    class Span(NamedTuple):
        """The file offsets of one JSON value. `end` is excluded."""

        start: int
        end: int
else:
    Span = namedtuple("Span", ("start", "end"))

_CHUNK_BYTES = 512


@micropython.viper
def _find_delimiter(chunk: ptr8, index: int, end: int, state: ptr8) -> int:
    """Return the index of the outermost container's next bracket, comma or colon, or else `end`.

    `state` carries three values from call to call: the nesting depth, whether the scan is inside a
    string, and whether the previous character was a backslash.
    """
    while index < end:
        character = chunk[index]
        if state[2]:
            state[2] = 0
        elif character == 0x22:  # "
            state[1] = 1 - state[1]
        elif state[1]:
            if character == 0x5C:  # backslash
                state[2] = 1
        elif character == 0x5B or character == 0x7B:  # [ {
            state[0] = (state[0] + 1) & 0xFF
            if state[0] == 1:
                break
        elif character == 0x5D or character == 0x7D:  # ] }
            state[0] = (state[0] - 1) & 0xFF
            if state[0] == 0:
                break
        elif state[0] == 1 and (character == 0x2C or character == 0x3A):  # , :
            break
        index += 1
    return index


def _iterate_items(file: BinaryIO, span: Span) -> Iterator[Span]:
    """Yield each element of the array at `span`, or each key and value of the object in turn."""
    state = bytearray(3)
    item_start = None  # None until the opening bracket
    for chunk_start in range(span.start, span.end, _CHUNK_BYTES):
        file.seek(chunk_start)
        chunk = file.read(min(_CHUNK_BYTES, span.end - chunk_start))
        index = -1
        while (index := _find_delimiter(chunk, index + 1, len(chunk), state)) < len(chunk):
            if item_start is not None:
                yield Span(item_start, chunk_start + index)
            if state[0] == 0:
                return
            item_start = chunk_start + index + 1
    raise ValueError("no complete JSON array or object at offset %d" % span.start)


def _read_text(file: BinaryIO, span: Span) -> bytes:
    """Return the start of the value at `span`, or all of it if it fits in one chunk."""
    file.seek(span.start)
    return file.read(min(_CHUNK_BYTES, span.end - span.start)).lstrip()


def index_object(file: BinaryIO, span: Span) -> dict[str, Span]:
    """Return the span of each member of the object at `span`. Raise ValueError if it is none."""
    if not _read_text(file, span).startswith(b"{"):
        raise ValueError("no JSON object at offset %d" % span.start)
    items = list(_iterate_items(file, span))
    return {
        json.loads(_read_text(file, items[index - 1])): items[index]
        for index in range(1, len(items), 2)
    }


def read_value(file: BinaryIO, span: Span) -> Any:
    """Parse the value at `span`. A large array or object is parsed one member at a time."""
    text = _read_text(file, span)
    if span.end - span.start <= _CHUNK_BYTES:
        return json.loads(text)
    if text.startswith(b"["):
        return [read_value(file, item) for item in _iterate_items(file, span)]
    if text.startswith(b"{"):
        return {key: read_value(file, item) for key, item in index_object(file, span).items()}
    file.seek(span.start)
    return json.loads(file.read(span.end - span.start))
