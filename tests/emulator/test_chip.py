"""The corrections to the emulator's clock and heap, and the rasterizer as 32-bit machine code."""

import pytest

from emulator.chip import PICO_W_HEAP_BYTES, EmulatedChip
from emulator.heap import HeapMonitor, find_heap_layout
from emulator.usb_port import UsbPort
from spadille_host.firmware_build.minifier import load_symbol_map
from support.reference_renderer import build_render_script, compute_checksums, generate_views

TIMING_PRELUDE = """
import machine, time
def print_duration_ms(function, *arguments):
    start_us = time.ticks_us()
    function(*arguments)
    print(time.ticks_diff(time.ticks_us(), start_us) / 1000)
"""


def run_script(image_path, script, files=None):
    """Run `script` as main.py, and return the chip and the words that it printed."""
    main_script = "import time\ntime.sleep_ms(100)  # for USB to come up\n" + script
    chip = EmulatedChip(image_path, {**(files or {}), "/main.py": main_script.encode()})
    return chip, UsbPort(chip).read_until(b"MicroPython v").split()


def test_spi_write_takes_bus_time_and_is_faster_after_light_sleep(image_path):
    script = """
bus = machine.SPI(1, 4_000_000, miso=None)
frame = bytes(15_000)
print_duration_ms(bus.write, frame)
machine.lightsleep(500)
print_duration_ms(bus.write, frame)
"""
    chip, (before_ms, after_ms) = run_script(image_path, TIMING_PRELUDE + script)
    assert float(before_ms) == pytest.approx(15_000 * 9.5 / 4_000, abs=0.5)
    assert float(after_ms) == pytest.approx(15_000 * 9.5 / 10_417, abs=0.5)
    assert chip.asleep_ms == pytest.approx(500, abs=1)


def test_flash_erase_takes_45_ms(image_path):
    script = "import rp2\nprint_duration_ms(rp2.Flash().ioctl, 6, 300)"
    chip, (duration_ms,) = run_script(image_path, TIMING_PRELUDE + script)
    assert chip.flash_controller.erase_count == 1
    assert float(duration_ms) == pytest.approx(45, abs=1)


def test_rasterizer_on_chip_matches_pillow(image_path, firmware_files):
    views = list(generate_views(7, 5))
    script = load_symbol_map().translate_script(build_render_script(views))
    _, checksums = run_script(image_path, "import spadille_bundle\n" + script, firmware_files)
    assert checksums == compute_checksums(views)


def test_heap_is_cut_to_size_of_pico_w(image_path):
    chip, _ = run_script(image_path, "")
    assert find_heap_layout(chip.ram_words).table_address == 0x20040000 - PICO_W_HEAP_BYTES


def test_heap_monitor_matches_gc_mem_free(image_path):
    script = """
import gc
live_objects = [[bytes(100), str(number)] for number in range(300)]
gc.collect()
print(gc.mem_free())
[bytes(100) for _ in range(300)]
"""
    chip, (free_bytes,) = run_script(image_path, script)
    assert HeapMonitor(chip).measure_usage().free_bytes == pytest.approx(int(free_bytes), abs=500)
