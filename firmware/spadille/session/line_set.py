"""`LineSet`: a set of score sheet line numbers that stays small in a long session."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


class LineSet:
    """A set of line numbers, at one bit each. A built-in set would need 4 KB for 1,000 lines."""

    def __init__(self) -> None:
        self._bitmap = bytearray()
        self._size = 0

    def add_line(self, line_number: int) -> bool:
        """Add `line_number`, and return whether it was new."""
        byte_index = line_number >> 3
        bit_mask = 1 << (line_number & 7)
        if byte_index >= len(self._bitmap):
            self._bitmap.extend(bytes(byte_index + 1 - len(self._bitmap)))
        if self._bitmap[byte_index] & bit_mask:
            return False
        self._bitmap[byte_index] |= bit_mask
        self._size += 1
        return True

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[int]:
        """Yield the line numbers in ascending order."""
        for byte_index, byte in enumerate(self._bitmap):
            if byte:
                for bit_index in range(8):
                    if byte & (1 << bit_index):
                        yield byte_index * 8 + bit_index
