"""An RP2040 that runs a real MicroPython image, on a clock corrected for what rp2040py omits.

docs/chip-benchmark.md explains each correction.
"""

import functools
import operator

import numpy as np
from rp2040py.device.bootrom import BOOTROM_B1
from rp2040py.device.load_flash import load_uf2
from rp2040py.memory_map import FLASH_START_ADDRESS
from rp2040py.rp2040 import RP2040

from emulator import fast_core
from emulator.heap import find_heap_layout
from emulator.peripherals import ClockController, DmaController, FlashController, SpiController
from spadille.board.board_specs import get_board_spec
from spadille_host.firmware_build.littlefs_image import build_image, read_image_files

PICO = get_board_spec("pico")
FILE_SYSTEM_OFFSET = PICO.flash_start - FLASH_START_ADDRESS
FILE_SYSTEM_SLICE = slice(FILE_SYSTEM_OFFSET, FILE_SYSTEM_OFFSET + 4096 * PICO.flash_blocks)
# The smallest heap of any board: a Pico W's under MicroPython 1.30, with the collector's tables.
PICO_W_HEAP_BYTES = 196_632
HEAP_END_ADDRESS = 0x20040000
NS_PER_MS = 1e6
PLL_CYCLE_NS = 8
CRYSTAL_CYCLE_NS = 1000 / 12
TIME_SLICE_NS = 500_000  # how long the core runs between two checks of a stop condition


class SilentLogger:
    debug = info = warning = error = staticmethod(operator.is_)


class EmulatedChip:
    def __init__(self, image_path, files, heap_bytes=PICO_W_HEAP_BYTES):
        """Load the UF2 at `image_path` and `files`. With `heap_bytes=None` the heap is not cut."""
        self.rp2040 = RP2040()
        self.clock = self.rp2040.clock
        self.core = self.rp2040.core
        self.is_waiting_for_interrupt = False
        self.asleep_ms = 0.0
        self.rp2040.logger = SilentLogger()
        self.rp2040.load_bootrom(BOOTROM_B1)
        load_uf2(image_path, self.rp2040)
        self.rp2040.flash[FILE_SYSTEM_SLICE] = build_image(files, PICO.flash_blocks)
        peripherals = self.rp2040.peripherals
        self.clock_controller = peripherals[0x40008] = ClockController(self)
        self.spi = peripherals[0x40040] = SpiController(self)
        self.flash_controller = peripherals[0x18000] = FlashController(self)
        peripherals[0x50000] = DmaController(self)

        self.ram_words = np.frombuffer(self.rp2040.sram, np.uint32)
        self._flash_words = np.frombuffer(self.rp2040.flash, np.uint32)
        self._flash_cache = fast_core.create_cache()
        self._core_state = np.zeros(fast_core.STATE_LENGTH, np.int64)
        self._fast_core_arrays = (
            np.asarray(self.core.registers),
            self._core_state,
            self._flash_cache,
            np.array(BOOTROM_B1, np.uint32),
            self._flash_words,
            self.ram_words,
        )
        if heap_bytes:
            self._shrink_heap(_find_heap_start(image_path), heap_bytes)
        self.rp2040.leave_reset()

    @property
    def now_ms(self):
        return self.clock.nanos / NS_PER_MS

    @property
    def awake_ms(self):
        return self.now_ms - self.asleep_ms

    def read_files(self):
        return read_image_files(bytes(self.rp2040.flash[FILE_SYSTEM_SLICE]))

    def schedule_callback(self, delay_ms, callback):
        self.clock.create_alarm(callback).schedule(delay_ms * NS_PER_MS)

    def flush_flash_cache(self):
        self._flash_cache.fill(0)

    def run_for(self, duration_ms, until=lambda: False):
        """Run for `duration_ms` of the chip's time. Return whether `until()` became true first."""
        end_ns = self.clock.nanos + duration_ms * NS_PER_MS
        while not until():
            remaining_ns = end_ns - self.clock.nanos
            if remaining_ns < 1:
                return False
            if self._has_pending_interrupt():
                self.is_waiting_for_interrupt = False
            if self.is_waiting_for_interrupt:
                self._skip_idle_time(remaining_ns)
            else:
                self._run_core_until(self.clock.nanos + min(remaining_ns, TIME_SLICE_NS))
        return True

    def _shrink_heap(self, heap_start, heap_bytes):
        """Move the start of the heap up, by patching its address wherever the image holds it."""
        image_words = self._flash_words[: FILE_SYSTEM_OFFSET // 4]
        image_words[image_words == heap_start] = max(heap_start, HEAP_END_ADDRESS - heap_bytes)

    def _has_pending_interrupt(self):
        return bool(self.core.pending_interrupts & self.core.enabled_interrupts)

    def _limit_to_next_alarm(self, duration_ns):
        if self.clock.has_scheduled_alarm:
            return min(duration_ns, self.clock.nanos_to_next_alarm)
        return duration_ns

    def _skip_idle_time(self, max_duration_ns):
        duration_ns = self._limit_to_next_alarm(max_duration_ns)
        if self.clock_controller.is_on_crystal:
            self.asleep_ms += duration_ns / NS_PER_MS
        self.clock.tick(duration_ns)

    def _run_core_until(self, end_ns):
        core = self.core
        while self.clock.nanos < end_ns and not core.waiting:
            if core.interrupts_updated:
                core.check_for_interrupts()
            cycle_ns = CRYSTAL_CYCLE_NS if self.clock_controller.is_on_crystal else PLL_CYCLE_NS
            max_cycles = int(self._limit_to_next_alarm(end_ns - self.clock.nanos) / cycle_ns) + 1
            cycle_count, needs_slow_path = self._run_fast_core(max_cycles)
            self.clock.tick(cycle_count * cycle_ns)
            if needs_slow_path and not core.interrupts_updated:
                self.clock.tick(core.execute_instruction() * cycle_ns)
        # While waiting, rp2040py would take even a masked interrupt, so the wait is kept here.
        self.is_waiting_for_interrupt = core.waiting
        core.waiting = False

    def _run_fast_core(self, max_cycles):
        """Call `run_instructions`, copying the core's flags in and out."""
        core = self.core
        flags = self._core_state[: fast_core.EVENT + 1]
        flags[:] = core.n, core.z, core.c, core.v, core.pm, core.event_registered
        has_pending_interrupt = self._has_pending_interrupt() or core.pending_pend_sv
        result = fast_core.run_instructions(
            *self._fast_core_arrays, max_cycles, has_pending_interrupt
        )
        core.n, core.z, core.c, core.v, core.pm, core.event_registered = flags.tolist()
        return result


@functools.cache
def _find_heap_start(image_path):
    """Boot the unpatched image, and return the address at which its heap starts."""
    chip = EmulatedChip(image_path, {}, heap_bytes=None)
    chip.run_for(50)
    return find_heap_layout(chip.ram_words).table_address
