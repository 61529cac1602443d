"""A just-in-time compiled fast path for the Cortex-M0+ of rp2040py, with a flash cache model.

rp2040py alone needs about four hours for the benchmark's menu tours. `run_instructions` executes
the instructions that touch only memory, the divider and the spinlocks, with rp2040py's cycle
counts. It stops before any other instruction, which the caller then gives to rp2040py.
"""

import numba
import numpy as np

WORD_MASK = 0xFFFFFFFF
SIGN_BIT = 0x80000000
SP = 13
LR = 14
PC = 15

# Indexes into the `state` array: the status flags, then the single-cycle I/O block (SIO).
NEGATIVE, ZERO, CARRY, OVERFLOW, PRIMASK, EVENT, CACHE_MISSES = range(7)
DIVIDEND, DIVISOR, QUOTIENT, REMAINDER, DIVIDER_STATUS, SPINLOCKS = range(7, 13)
STATE_LENGTH = 13

ROM_BYTES = 0x4000
FLASH_START = 0x10000000
FLASH_BYTES = 0x200000
RAM_START = 0x20000000
RAM_BYTES = 0x42000
SIO_CPU_ID = 0xD0000000
SIO_DIVIDER = 0xD0000060  # unsigned and signed operands, quotient, remainder, status
SIO_DIVIDER_END = 0xD000007C
SIO_SPINLOCKS = 0xD0000100
SIO_SPINLOCKS_END = 0xD0000180
DIVISION_CYCLES = 8
EXCEPTION_RETURN_START = 0xF0000000

# The cache holds 16 KB in lines of 8 bytes, two to a set.
CACHE_SETS = 1024
# 6 address, 2 mode, 4 idle and 16 data clocks at half the core's rate, and 4 cycles of handover.
CACHE_MISS_CYCLES = 60

UNSUPPORTED = -1

inline = numba.njit(inline="always")


def create_cache():
    """Return an empty flash cache: each set's most recently used line, then its other line."""
    return np.zeros(2 * CACHE_SETS, np.int64)


@inline
def to_signed(value, bit_count):
    sign_bit = 1 << (bit_count - 1)
    return (value ^ sign_bit) - sign_bit


@inline
def set_result_flags(state, result):
    state[NEGATIVE] = result >> 31
    state[ZERO] = result == 0
    return result


@inline
def add_with_carry(state, left, right, carry):
    total = left + right + carry
    result = total & WORD_MASK
    state[CARRY] = total >> 32
    state[OVERFLOW] = ((left ^ result) & (right ^ result)) >> 31
    return set_result_flags(state, result)


@inline
def subtract_with_flags(state, left, right):
    return add_with_carry(state, left, right ^ WORD_MASK, 1)


@inline
def shift_with_flags(state, kind, value, distance):
    """Shift `value`. `kind` is 0 for left, 1 for logical right, 2 for arithmetic, 3 for rotate."""
    if distance == 0:
        result = value
    elif kind == 0:
        shifted = value << distance if distance <= 32 else 0
        state[CARRY] = shifted >> 32 & 1
        result = shifted & WORD_MASK
    elif kind == 3:
        distance &= 31
        result = (value >> distance | value << (32 - distance)) & WORD_MASK
        state[CARRY] = result >> 31
    else:
        distance = min(distance, 33)
        extended = to_signed(value, 32) if kind == 2 else value
        state[CARRY] = extended >> (distance - 1) & 1
        result = extended >> distance & WORD_MASK
    return set_result_flags(state, result)


@inline
def is_condition_met(state, condition):
    test = condition >> 1
    if test == 0:
        is_met = state[ZERO] != 0
    elif test == 1:
        is_met = state[CARRY] != 0
    elif test == 2:
        is_met = state[NEGATIVE] != 0
    elif test == 3:
        is_met = state[OVERFLOW] != 0
    elif test == 4:
        is_met = state[CARRY] != 0 and state[ZERO] == 0
    elif test == 5:
        is_met = state[NEGATIVE] == state[OVERFLOW]
    else:
        is_met = state[NEGATIVE] == state[OVERFLOW] and state[ZERO] == 0
    return is_met != (condition & 1 == 1)


@inline
def execute_data_operation(state, operation, left, right):
    """Return the new value of the `left` register after one of the 16 two-register operations."""
    result = left
    if operation == 0:  # ANDS
        result = set_result_flags(state, left & right)
    elif operation == 1:  # EORS
        result = set_result_flags(state, left ^ right)
    elif operation <= 4 or operation == 7:  # LSLS, LSRS, ASRS, RORS
        result = shift_with_flags(state, min(operation - 2, 3), left, right & 0xFF)
    elif operation == 5:  # ADCS
        result = add_with_carry(state, left, right, state[CARRY])
    elif operation == 6:  # SBCS
        result = add_with_carry(state, left, right ^ WORD_MASK, state[CARRY])
    elif operation == 8:  # TST
        set_result_flags(state, left & right)
    elif operation == 9:  # RSBS
        result = subtract_with_flags(state, 0, right)
    elif operation == 10:  # CMP
        subtract_with_flags(state, left, right)
    elif operation == 11:  # CMN
        add_with_carry(state, left, right, 0)
    elif operation == 12:  # ORRS
        result = set_result_flags(state, left | right)
    elif operation == 13:  # MULS
        result = set_result_flags(state, to_signed(left, 32) * to_signed(right, 32) & WORD_MASK)
    elif operation == 14:  # BICS
        result = set_result_flags(state, left & ~right)
    else:  # MVNS
        result = set_result_flags(state, right ^ WORD_MASK)
    return result


@inline
def read_sio(state, address):
    if address == SIO_CPU_ID:
        return 0
    if SIO_SPINLOCKS <= address < SIO_SPINLOCKS_END:
        lock_bit = 1 << ((address - SIO_SPINLOCKS) >> 2)
        acquired_bit = lock_bit & ~state[SPINLOCKS]
        state[SPINLOCKS] |= lock_bit
        return acquired_bit
    if SIO_DIVIDER <= address < SIO_DIVIDER_END:
        register = (address - SIO_DIVIDER) >> 2
        field = DIVIDEND + (register & 1) if register < 4 else QUOTIENT + register - 4
        if field == QUOTIENT:
            state[DIVIDER_STATUS] &= 1  # clears the "dirty" bit
        return state[field]
    return UNSUPPORTED


@inline
def write_sio(state, address, value):
    """Return the cycles that the write adds, or UNSUPPORTED."""
    if SIO_SPINLOCKS <= address < SIO_SPINLOCKS_END:
        state[SPINLOCKS] &= ~(1 << ((address - SIO_SPINLOCKS) >> 2))
        return 0
    if not SIO_DIVIDER <= address < SIO_DIVIDER_END:
        return UNSUPPORTED
    register = (address - SIO_DIVIDER) >> 2
    state[DIVIDER_STATUS] = 3  # ready and dirty
    if register >= 4:
        state[QUOTIENT + register - 4] = value
        return 0
    state[DIVIDEND + (register & 1)] = value
    dividend = state[DIVIDEND]
    divisor = state[DIVISOR]
    if register >= 2:
        dividend = to_signed(dividend, 32)
        divisor = to_signed(divisor, 32)
    quotient = abs(dividend) // abs(divisor) if divisor else -1
    if (dividend < 0) != (divisor < 0):
        quotient = -quotient
    state[QUOTIENT] = quotient & WORD_MASK
    state[REMAINDER] = (dividend - quotient * divisor) & WORD_MASK
    return DIVISION_CYCLES


@inline
def read_word(state, cache, rom, flash, ram, address):
    """Return the aligned word that contains `address`, or UNSUPPORTED."""
    if FLASH_START <= address < FLASH_START + FLASH_BYTES:
        line = address >> 3
        index = 2 * (line % CACHE_SETS)
        if cache[index] != line:
            state[CACHE_MISSES] += cache[index + 1] != line
            cache[index + 1] = cache[index]
            cache[index] = line
        return np.int64(flash[(address - FLASH_START) >> 2])
    if RAM_START <= address < RAM_START + RAM_BYTES:
        return np.int64(ram[(address - RAM_START) >> 2])
    if address < ROM_BYTES:
        return np.int64(rom[address >> 2])
    return read_sio(state, address)


@inline
def decode_transfer(registers, opcode, pc):
    """Decode a load or store: address, data register, size in bytes, is_load and is_signed."""
    group = opcode >> 11
    base = np.int64(registers[opcode >> 3 & 7])
    if group == 9:  # relative to PC
        return ((pc + 4) & ~3) + 4 * (opcode & 0xFF), opcode >> 8 & 7, 4, True, False
    if group <= 11:  # with a register offset
        kind = opcode >> 9 & 7
        address = (base + np.int64(registers[opcode >> 6 & 7])) & WORD_MASK
        return address, opcode & 7, (4, 2, 1, 1, 4, 2, 1, 2)[kind], kind >= 3, kind & 3 == 3
    is_load = group & 1 == 1
    if group >= 18:  # relative to SP
        return np.int64(registers[SP]) + 4 * (opcode & 0xFF), opcode >> 8 & 7, 4, is_load, False
    size = (4, 1, 2)[(group - 12) >> 1]
    return (base + size * (opcode >> 6 & 31)) & WORD_MASK, opcode & 7, size, is_load, False


@inline
def execute_transfer(registers, state, cache, rom, flash, ram, opcode, pc):
    """Execute a single load or store. Return its cycles, or UNSUPPORTED."""
    address, register, size, is_load, is_signed = decode_transfer(registers, opcode, pc)
    bit_offset = 8 * (address & 3)
    mask = (1 << 8 * size) - 1
    if is_load:
        word = read_word(state, cache, rom, flash, ram, address)
        if word == UNSUPPORTED:
            return UNSUPPORTED
        value = word >> bit_offset & mask
        registers[register] = to_signed(value, 8 * size) & WORD_MASK if is_signed else value
        return 1 if address >= SIO_CPU_ID else 2
    value = np.int64(registers[register]) & mask
    if RAM_START <= address < RAM_START + RAM_BYTES:
        index = (address - RAM_START) >> 2
        ram[index] = np.int64(ram[index]) & ~(mask << bit_offset) | value << bit_offset
        return 2
    extra_cycles = write_sio(state, address, value)
    return UNSUPPORTED if extra_cycles == UNSUPPORTED else 1 + extra_cycles


@inline
def execute_multiple_transfer(registers, ram, opcode):
    """Execute PUSH, POP, STM or LDM in RAM. Return its cycles, or UNSUPPORTED."""
    is_load = opcode & 0x800 != 0
    is_stack = opcode < 0xC000
    base_register = SP if is_stack else opcode >> 8 & 7
    register_bits = opcode & 0xFF
    if is_stack and opcode & 0x100:
        register_bits |= 1 << (PC if is_load else LR)
    count = 0
    for register in range(16):
        count += register_bits >> register & 1
    is_push = is_stack and not is_load
    start = np.int64(registers[base_register]) - (4 * count if is_push else 0)
    if not RAM_START <= start <= RAM_START + RAM_BYTES - 4 * count:
        return UNSUPPORTED
    index = (start - RAM_START) >> 2
    loads_pc = register_bits >> PC
    if loads_pc and ram[index + count - 1] >= EXCEPTION_RETURN_START:
        return UNSUPPORTED
    for register in range(16):
        if register_bits >> register & 1:
            if is_load:
                registers[register] = ram[index]
            else:
                ram[index] = registers[register]
            index += 1
    if not (is_load and register_bits >> base_register & 1):
        registers[base_register] = start if is_push else start + 4 * count
    return 1 + count + loads_pc - (register_bits >> LR & 1)


@inline
def execute_high_register_operation(registers, state, opcode, pc):
    """Execute ADD, CMP, MOV, BX or BLX. Return its cycles, or UNSUPPORTED."""
    operation = opcode >> 8 & 3
    source = opcode >> 3 & 15
    target = opcode >> 4 & 8 | opcode & 7
    right = pc + 4 if source == PC else np.int64(registers[source])
    left = pc + 4 if target == PC else np.int64(registers[target])
    if operation == 3:
        if right >= EXCEPTION_RETURN_START:
            return UNSUPPORTED
        if opcode & 0x80:
            registers[LR] = pc + 3
        registers[PC] = right
        return 2
    if operation == 1:
        subtract_with_flags(state, left, right)
        return 1
    registers[target] = right if operation == 2 else (left + right) & WORD_MASK
    return 2 if target == PC else 1


@inline
def execute_miscellaneous(registers, state, opcode, has_pending_interrupt):
    """Execute an instruction of group 1011 other than PUSH and POP. Return as the others do."""
    value = np.int64(registers[opcode >> 3 & 7])
    if opcode < 0xB100:  # ADD SP, SUB SP
        offset = 4 * (opcode & 0x7F)
        registers[SP] = np.int64(registers[SP]) + (-offset if opcode & 0x80 else offset)
    elif opcode >> 8 == 0xB2:  # SXTH, SXTB, UXTH, UXTB
        bit_count = 8 if opcode & 0x40 else 16
        value &= (1 << bit_count) - 1
        registers[opcode & 7] = value if opcode & 0x80 else to_signed(value, bit_count) & WORD_MASK
    elif opcode == 0xB672:  # CPSID
        state[PRIMASK] = 1
    elif opcode == 0xB662 and not has_pending_interrupt:  # CPSIE
        state[PRIMASK] = 0
    elif opcode == 0xBF40:  # SEV
        state[EVENT] = 1
    elif opcode != 0xBF00:  # NOP
        return UNSUPPORTED
    return 1


@inline
def execute_wide(registers, state, opcode, second_half, pc, has_pending_interrupt):
    """Execute BL, a barrier, or an access to PRIMASK. Return its cycles, or UNSUPPORTED."""
    next_pc = pc + 4
    if second_half & 0xD000 == 0xD000:  # BL
        sign = opcode >> 10 & 1
        high_bits = sign << 2 | (second_half >> 13 & 1 ^ sign ^ 1) << 1
        high_bits |= second_half >> 11 & 1 ^ sign ^ 1
        offset = high_bits << 22 | (opcode & 0x3FF) << 12 | (second_half & 0x7FF) << 1
        registers[LR] = next_pc | 1
        next_pc += to_signed(offset, 25)
    elif opcode == 0xF3EF and second_half & 0xF0FF == 0x8010:  # MRS
        registers[second_half >> 8 & 15] = state[PRIMASK]
    elif opcode >> 4 == 0xF38 and second_half == 0x8810 and not has_pending_interrupt:  # MSR
        state[PRIMASK] = registers[opcode & 15] & 1
    elif opcode != 0xF3BF:  # DMB, DSB, ISB
        return UNSUPPORTED
    registers[PC] = next_pc & WORD_MASK
    return 3


@inline
def execute_arithmetic(registers, state, opcode):
    """Execute a one-cycle operation on the low registers: any opcode below 0x4400."""
    group = opcode >> 11
    target = opcode & 7
    source_value = np.int64(registers[opcode >> 3 & 7])
    if group < 3:  # LSLS, LSRS, ASRS by a constant
        distance = opcode >> 6 & 31
        if group and not distance:
            distance = 32
        result = shift_with_flags(state, group, source_value, distance)
    elif group == 3:  # ADDS, SUBS with three operands
        operand = opcode >> 6 & 7 if opcode & 0x400 else np.int64(registers[opcode >> 6 & 7])
        if opcode & 0x200:
            result = subtract_with_flags(state, source_value, operand)
        else:
            result = add_with_carry(state, source_value, operand, 0)
    elif group == 8:
        target_value = np.int64(registers[target])
        result = execute_data_operation(state, opcode >> 6 & 15, target_value, source_value)
    else:
        target = opcode >> 8 & 7
        result = np.int64(registers[target])
        if group == 4:  # MOVS
            result = set_result_flags(state, opcode & 0xFF)
        elif group == 5:  # CMP
            subtract_with_flags(state, result, opcode & 0xFF)
        elif group == 6:  # ADDS
            result = add_with_carry(state, result, opcode & 0xFF, 0)
        else:  # SUBS
            result = subtract_with_flags(state, result, opcode & 0xFF)
    registers[target] = result


# Without `_nrt=False`, numba counts references to the arrays at every instruction.
@numba.njit(cache=True, _nrt=False, error_model="numpy")
def run_instructions(registers, state, cache, rom, flash, ram, max_cycles, has_pending_interrupt):
    """Run for `max_cycles`, or until an unsupported instruction.

    Return the cycles taken, cache misses included, and whether such an instruction is next.
    """
    total_cycles = 0
    first_miss_count = state[CACHE_MISSES]
    stall_cycles = 0
    while total_cycles + stall_cycles < max_cycles:
        pc = np.int64(registers[PC]) & ~1
        opcode = read_word(state, cache, rom, flash, ram, pc) >> 8 * (pc & 2) & 0xFFFF
        registers[PC] = pc + 2
        cycles = 1
        if opcode < 0x4400:
            execute_arithmetic(registers, state, opcode)
        elif opcode < 0x4800:
            cycles = execute_high_register_operation(registers, state, opcode, pc)
        elif opcode < 0xA000:
            cycles = execute_transfer(registers, state, cache, rom, flash, ram, opcode, pc)
        elif 0xD000 <= opcode < 0xDE00:  # conditional branch
            if is_condition_met(state, opcode >> 8 & 15):
                registers[PC] = pc + 4 + 2 * to_signed(opcode & 0xFF, 8)
                cycles = 2
        elif opcode < 0xB000:  # ADR, or an address relative to SP
            base = np.int64(registers[SP]) if opcode & 0x800 else (pc + 4) & ~3
            registers[opcode >> 8 & 7] = base + 4 * (opcode & 0xFF)
        elif opcode & 0xF600 == 0xB400 or opcode >> 12 == 0xC:
            cycles = execute_multiple_transfer(registers, ram, opcode)
        elif opcode < 0xC000:
            cycles = execute_miscellaneous(registers, state, opcode, has_pending_interrupt)
        elif opcode >> 11 == 0x1C:  # branch
            registers[PC] = pc + 4 + 2 * to_signed(opcode & 0x7FF, 11)
            cycles = 2
        elif opcode >> 11 == 0x1E:
            word = read_word(state, cache, rom, flash, ram, pc + 2)
            second_half = word >> 8 * (~pc & 2) & 0xFFFF
            cycles = execute_wide(registers, state, opcode, second_half, pc, has_pending_interrupt)
        else:
            cycles = UNSUPPORTED
        stall_cycles = (state[CACHE_MISSES] - first_miss_count) * CACHE_MISS_CYCLES
        if cycles == UNSUPPORTED:
            registers[PC] = pc
            return total_cycles + stall_cycles, True
        total_cycles += cycles
    return total_cycles + stall_cycles, False
