"""Ctrl-C over USB must never split a key press, a write or a panel command."""

import pytest

from support.stub_device import DIGITS_PATH, read_digits, run_mpremote

CTRL_C = b"\r\x03"
SOFT_RESET = b"\x04"
REPL_PROMPT = b">>> "

# Prints "unprotected" instead of writing to the SPI bus while Ctrl-C is enabled.
SPI_MONITOR_CODE = """
import machine, micropython
from spadille.board import keyboard_interrupt

stub_interrupt_characters = [3]
stub_original_write = machine.SPI.write

def stub_kbd_intr(character):
    stub_interrupt_characters.append(character)
    micropython.kbd_intr(character)

def stub_write(bus, data):
    if stub_interrupt_characters[-1] < 0:
        stub_original_write(bus, data)
    else:
        print("unprotected")

keyboard_interrupt.kbd_intr = stub_kbd_intr
machine.SPI.write = stub_write
"""


def test_ctrl_c_leaves_panel_in_deep_sleep(start_stub_device):
    device = start_stub_device()
    device.press("#1")
    assert device.panel.is_high_voltage_on
    assert run_mpremote(device, "cat", DIGITS_PATH) == "1"
    assert device.panel.is_asleep and not device.panel.is_high_voltage_on


@pytest.mark.parametrize("after_ms", [0.1, 1, 20, 60, 200])
def test_ctrl_c_after_any_delay_saves_each_press_once(start_stub_device, after_ms):
    device = start_stub_device({DIGITS_PATH: b"0" * 600})
    device.wait(700_000)
    device.tap("#1")
    device.tap("#2", after_ms=after_ms / 2)
    device.wait(after_ms)
    device.board.usb_serial.send_to_guest(CTRL_C)
    device.settle()
    assert device.files()[DIGITS_PATH].lstrip(b"0") == b"12"
    assert device.panel.is_asleep
    assert device.board.usb_serial.console_output.endswith(REPL_PROMPT)


def test_ctrl_c_during_startup_causes_no_panel_violation(start_stub_device):
    device = start_stub_device()
    for after_ms in (1, 21, 30, 45, 100, 2000):
        device.power_cut()
        device.board.power_on()  # Unlike device.power_on(), this does not wait for start-up.
        device.wait(after_ms)
        device.board.usb_serial.send_to_guest(CTRL_C)
        device.settle()
        assert device.board.usb_serial.console_output.endswith(REPL_PROMPT)
        device.wait(1000)
        device.board.usb_serial.send_to_guest(SOFT_RESET)
        device.press("#1")
    assert read_digits(device) == "111111"
    assert device.violations == []


def test_ctrl_c_is_deferred_during_every_spi_write(start_stub_device):
    device = start_stub_device(setup_code=SPI_MONITOR_CODE, may_crash=True)
    device.press(*["#1", "#2"] * 26)
    device.wait(700_000)
    device.press("#3", "#menu")
    assert len(device.panel.refreshes) == 56
    assert b"unprotected" not in device.board.usb_serial.console_output
