"""The compiled fast path must compute what rp2040py's own core computes."""

import random

import numpy as np
from rp2040py.rp2040 import RP2040

from emulator import fast_core
from emulator.chip import SilentLogger

CODE_ADDRESS = fast_core.RAM_START + 0x1000
DATA_ADDRESS = fast_core.RAM_START + 0x2000
EDGE_VALUES = (0, 1, 31, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF)


def create_registers(rng, opcode):
    """Return random register values that keep `opcode` aligned, in RAM and well defined."""
    if 0x5000 <= opcode < 0x6000:  # the address is the sum of two registers
        values = [DATA_ADDRESS // 2 + 4 * rng.randrange(64) for _ in range(13)]
    elif 0x6000 <= opcode < 0x9000 or 0xC000 <= opcode < 0xD000 or opcode >> 10 == 0x11:
        values = [DATA_ADDRESS + 4 * rng.randrange(64) for _ in range(13)]
    elif opcode >> 6 in (0x105, 0x106):  # rp2040py's ADCS and SBCS mishandle some edge values
        values = [rng.getrandbits(32) for _ in range(13)]
    else:
        values = [rng.choice((*EDGE_VALUES, rng.getrandbits(32))) for _ in range(13)]
    if opcode >> 6 in (0x102, 0x103, 0x104, 0x107):  # rp2040py mishandles longer shifts
        values[opcode >> 3 & 7] = rng.randrange(1, 32)
    return [*values, DATA_ADDRESS, DATA_ADDRESS, CODE_ADDRESS]


def test_every_16_bit_opcode_matches_rp2040py():
    rng = random.Random(2040)
    rp2040 = RP2040()
    rp2040.logger = SilentLogger()
    core = rp2040.core
    reference_ram = np.frombuffer(rp2040.sram, np.uint32)[:0x1000]
    reference_ram[:] = [rng.getrandbits(30) for _ in reference_ram]
    ram = np.frombuffer(rp2040.sram, np.uint32).copy()
    unused_memory = np.zeros(1, np.uint32)
    compared_count = 0
    for opcode in range(0xE800):
        ram[(CODE_ADDRESS - fast_core.RAM_START) // 4] = opcode
        reference_ram[:] = ram[:0x1000]
        registers = np.array(create_registers(rng, opcode), np.uint32)
        np.asarray(core.registers)[:] = registers
        state = np.zeros(fast_core.STATE_LENGTH, np.int64)
        state[:4] = core.n, core.z, core.c, core.v = [rng.getrandbits(1) for _ in range(4)]
        cycle_count, is_unsupported = fast_core.run_instructions(
            registers, state, fast_core.create_cache(), unused_memory, unused_memory, ram, 1, False
        )
        is_undefined_branch = opcode >> 8 == 0x47 and (opcode & 7 or opcode & 0x78 >= 0x68)
        stores_own_base = opcode >> 11 == 0x18 and opcode >> (opcode >> 8 & 7) & 1
        if is_unsupported or is_undefined_branch or stores_own_base:
            continue
        assert cycle_count == core.execute_instruction(), f"{opcode:04x}"
        registers[fast_core.PC] &= 0xFFFFFFFE
        assert registers.tolist() == list(core.registers), f"{opcode:04x}"
        assert state[:4].tolist() == [core.n, core.z, core.c, core.v], f"{opcode:04x}"
        assert np.array_equal(ram[:0x1000], reference_ram), f"{opcode:04x}"
        compared_count += 1
    assert compared_count > 53_000


def test_flash_cache_holds_16_kb():
    state = np.zeros(fast_core.STATE_LENGTH, np.int64)
    cache = fast_core.create_cache()
    memory = np.zeros(8192, np.uint32)
    for size_kb, expected_misses in [(16, 2048), (16, 0), (32, 2048), (32, 4096)]:
        state[fast_core.CACHE_MISSES] = 0
        for offset in range(0, 1024 * size_kb, 4):
            address = fast_core.FLASH_START + offset
            fast_core.read_word(state, cache, memory, memory, memory, address)
        assert state[fast_core.CACHE_MISSES] == expected_misses
