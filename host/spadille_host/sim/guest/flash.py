# type: ignore
"""`rp2.Flash` on a file: NOR flash that counts its operations and can lose power during one."""

import random

import uctypes
from host_connection import exit_process, map_file, settings, shared_state, wait_without_interrupts
from shared_memory import BLOCK_BYTES, EXIT_POWER_LOST

PAGE_BYTES = 256
_ERASE_TIME_US = 52_000
_PAGE_PROGRAM_TIME_US = 700
_ERASED_PAGE = b"\xff" * PAGE_BYTES
_PARTLY_PROGRAMMED_BYTES = 8

# Operations of MicroPython's block device protocol.
_IOCTL_BLOCK_COUNT = 4
_IOCTL_BLOCK_SIZE = 5
_IOCTL_ERASE_BLOCK = 6

_size_bytes = settings["flash_blocks"] * BLOCK_BYTES
_address = map_file(settings["flash_descriptor"], _size_bytes)
_memory = memoryview(uctypes.bytearray_at(_address, _size_bytes))


class Flash:
    def readblocks(self, block: int, buffer: bytearray, offset: int = 0) -> None:
        shared_state.read_count += 1
        start = block * BLOCK_BYTES + offset
        buffer[:] = _memory[start : start + len(buffer)]

    def writeblocks(self, block: int, buffer: bytearray, offset: int | None = None) -> None:
        if offset is None:
            _erase_block(block)
        shared_state.program_count += 1
        start = block * BLOCK_BYTES + (offset or 0)
        if _is_power_cut_due():
            _cut_power_while_programming(start, buffer)
        for page_offset in range(0, len(buffer), PAGE_BYTES):
            page = memoryview(buffer)[page_offset : page_offset + PAGE_BYTES]
            _program_page(start + page_offset, page)
        shared_state.now_us += _PAGE_PROGRAM_TIME_US * len(buffer) // PAGE_BYTES

    def ioctl(self, operation: int, block: int) -> int:
        if operation == _IOCTL_BLOCK_COUNT:
            return settings["flash_blocks"]
        if operation == _IOCTL_BLOCK_SIZE:
            return BLOCK_BYTES
        if operation == _IOCTL_ERASE_BLOCK:
            _erase_block(block)
        return 0


def read_address_range(address: int, size_bytes: int) -> bytearray:
    """Replace `uctypes.bytearray_at`. Flash outside the file system reads as erased."""
    data = bytearray(b"\xff" * size_bytes)
    offset = address - settings["flash_start"]
    start = max(offset, 0)
    end = min(offset + size_bytes, _size_bytes)
    if start < end:
        data[start - offset : end - offset] = _memory[start:end]
    return data


def _erase_block(block: int) -> None:
    shared_state.erase_count += 1
    start = block * BLOCK_BYTES
    if _is_power_cut_due():
        _cut_power_while_erasing(start)
    for page_start in range(start, start + BLOCK_BYTES, PAGE_BYTES):
        _memory[page_start : page_start + PAGE_BYTES] = _ERASED_PAGE
    wait_without_interrupts(_ERASE_TIME_US)


def _program_page(start: int, page: memoryview) -> None:
    """Write `page` at the address `start`. Programming can only clear bits."""
    target = _memory[start : start + len(page)]
    if target == _ERASED_PAGE:
        target[:] = page
    else:
        for index, byte in enumerate(page):
            target[index] &= byte


def _is_power_cut_due() -> bool:
    operation_count = shared_state.program_count + shared_state.erase_count
    return operation_count == shared_state.power_cut_operation


def _cut_power_while_programming(start: int, buffer: bytearray) -> None:
    """Exit. A torn cut first writes a prefix of `buffer`, and some bits of the next few bytes."""
    if shared_state.is_cut_torn:
        random.seed(shared_state.power_cut_operation)
        complete_bytes = random.randrange(len(buffer))
        for index, byte in enumerate(buffer[: complete_bytes + _PARTLY_PROGRAMMED_BYTES]):
            unprogrammed_bits = 0 if index < complete_bytes else random.getrandbits(8)
            _memory[start + index] &= byte | unprogrammed_bits
    exit_process(EXIT_POWER_LOST)


def _cut_power_while_erasing(start: int) -> None:
    """Exit. A torn cut first sets random bits anywhere in the block at `start`."""
    if shared_state.is_cut_torn:
        random.seed(shared_state.power_cut_operation)
        erased_fraction = random.random()
        for address in range(start, start + BLOCK_BYTES):
            if random.random() < erased_fraction:
                _memory[address] |= random.getrandbits(8)
    exit_process(EXIT_POWER_LOST)
