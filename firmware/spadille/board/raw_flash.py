"""Reads the flash below the file system."""

from rp2 import Flash

_IOCTL_BLOCK_COUNT = 4


def has_block_with_marker(marker: bytes, prefix_length: int) -> bool:
    """Return whether `marker` is within the first `prefix_length` bytes of any block."""
    flash = Flash()
    prefix = bytearray(prefix_length)
    for block_index in range(flash.ioctl(_IOCTL_BLOCK_COUNT, 0) or 0):
        flash.readblocks(block_index, prefix)
        if marker in prefix:
            return True
    return False
