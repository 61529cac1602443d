"""Measures MicroPython's free heap from outside, without disturbing the emulated chip."""

from typing import NamedTuple

import numba
import numpy as np
from rp2040py.memory_map import RAM_START_ADDRESS

BLOCK_BYTES = 16
SAMPLE_INTERVAL_MS = 2
STACK_POINTER = 13
# The collector's allocation table has two bits for each block. The fourth value is a marked head.
BLOCKS_PER_TABLE_BYTE = 4
FREE_BLOCK = 0
TAIL_BLOCK = 2


class HeapLayout(NamedTuple):
    table_address: int
    pool_address: int
    block_count: int


class HeapUsage(NamedTuple):
    free_bytes: int
    largest_free_bytes: int  # the longest contiguous run


def find_heap_layout(ram_words):
    """Locate the collector's state: the table's address and length, then the pool's two ends."""
    words = ram_words.tolist()
    for index, table_bytes in enumerate(words[:-8]):
        if not 2000 < table_bytes < 5000:
            continue
        block_count = BLOCKS_PER_TABLE_BYTE * table_bytes
        for pool_index in range(index + 1, index + 5):
            if words[pool_index + 1] - words[pool_index] == BLOCK_BYTES * block_count:
                return HeapLayout(words[index - 1], words[pool_index], block_count)
    raise LookupError("MicroPython has not set up its heap")


class HeapMonitor:
    """Tracks the minimum of free heap. Create it once MicroPython has started."""

    def __init__(self, chip):
        self._chip = chip
        self._layout = find_heap_layout(chip.ram_words)
        self._next_sample_ms = 0
        self.reset_minimum()

    def reset_minimum(self):
        self.min_free_bytes, self.min_largest_free_bytes = self.measure_usage()

    def sample_if_due(self):
        if self._chip.awake_ms >= self._next_sample_ms:
            self._next_sample_ms = self._chip.awake_ms + SAMPLE_INTERVAL_MS
            usage = self.measure_usage()
            self.min_free_bytes = min(self.min_free_bytes, usage.free_bytes)
            self.min_largest_free_bytes = min(self.min_largest_free_bytes, usage.largest_free_bytes)

    def measure_usage(self):
        """Return what a collection would leave free, given the registers, stack and static data."""
        ram_words = self._chip.ram_words
        registers = np.asarray(self._chip.core.registers)
        static_data = ram_words[: (self._layout.table_address - RAM_START_ADDRESS) // 4]
        stack = ram_words[(registers[STACK_POINTER] - RAM_START_ADDRESS) // 4 :]
        roots = np.concatenate((registers, static_data, stack))
        return HeapUsage(*_mark_reachable_blocks(ram_words, roots, *self._layout))


@numba.njit(cache=True)
def _mark_reachable_blocks(ram_words, roots, table_address, pool_address, block_count):
    """Mark from `roots` as the collector does. Return the unmarked bytes, and their longest run."""
    table = ram_words.view(np.uint8)[table_address - RAM_START_ADDRESS :]
    kinds = np.zeros(block_count + 1, np.uint8)
    for block in range(block_count):
        kinds[block] = table[block >> 2] >> 2 * (block & 3) & 3
    is_marked = np.zeros(block_count, np.bool_)
    pending_ranges = [roots]
    while pending_ranges:
        for word in pending_ranges.pop():
            block, misalignment = divmod(np.int64(word) - pool_address, BLOCK_BYTES)
            if misalignment or not 0 <= block < block_count or is_marked[block]:
                continue
            if kinds[block] in (FREE_BLOCK, TAIL_BLOCK):
                continue
            end_block = block + 1
            while kinds[end_block] == TAIL_BLOCK:
                end_block += 1
            is_marked[block:end_block] = True
            start_index = (word - RAM_START_ADDRESS) // 4
            word_count = (end_block - block) * BLOCK_BYTES // 4
            pending_ranges.append(ram_words[start_index : start_index + word_count])
    run_length = longest_run = 0
    for block in range(block_count):
        run_length = 0 if is_marked[block] else run_length + 1
        longest_run = max(longest_run, run_length)
    return BLOCK_BYTES * (block_count - is_marked.sum()), BLOCK_BYTES * longest_run
