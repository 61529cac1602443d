"""USB detection, light sleep, battery levels and the clock, on the simulator."""

import pytest

from spadille.board.board_specs import BOARDS
from spadille_host.sim.simulator import EVENT_LOOP_EXPRESSION
from support.stub_device import read_digits, run_mpremote

BOARD_EXPRESSION = f"{EVENT_LOOP_EXPRESSION}.board"


def get_power_state(device):
    return device.evaluate(f"{BOARD_EXPRESSION}.power_supply.get_state()")


def get_today(device):
    return device.evaluate(f"{BOARD_EXPRESSION}.get_today()")


def measure_sleep_fraction(device, duration_ms):
    asleep_before_us = device.board.asleep_us
    device.wait(duration_ms)
    return (device.board.asleep_us - asleep_before_us) / 1000 / duration_ms


@pytest.mark.parametrize("board_name", [spec.name for spec in BOARDS])
def test_board_is_detected_and_sleeps_only_on_battery(start_stub_device, board_name):
    device = start_stub_device(board=board_name, usb=False)
    assert device.evaluate(f"{BOARD_EXPRESSION}.name") == board_name
    for is_on_usb in (False, True, False, True):
        device.set_usb(is_on_usb)
        device.wait(1500)
        device.press("#1")
        assert get_power_state(device) == ("usb" if is_on_usb else "good")
        expected_fraction = 0 if is_on_usb else 1
        assert measure_sleep_fraction(device, 60_000) == pytest.approx(expected_fraction, abs=0.001)
        assert not device.board.shared_state.is_radio_on
    assert read_digits(device) == "1111"


def test_wireless_board_keeps_radio_off_while_voltage_drifts(start_stub_device):
    device = start_stub_device(board="pico-w", usb=False)
    for millivolts in range(4100, 3700, -20):
        device.set_battery(millivolts)
        device.press("#1")
        device.wait(10_000)
    assert device.board.shared_state.radio_start_count == 1


@pytest.mark.parametrize("board_name", ["pico", "pico2-w"])
def test_battery_level_has_hysteresis(start_stub_device, board_name):
    device = start_stub_device(board=board_name, usb=False)
    for millivolts, expected_state in (
        (3170, "good"),
        (3130, "low"),
        (3200, "low"),
        (2620, "low"),
        (2580, "empty"),
        (2660, "empty"),
        (2750, "low"),
        (3300, "good"),
    ):
        device.set_battery(millivolts)
        device.press("#1")
        assert get_power_state(device) == expected_state
        measured_millivolts = device.evaluate(f"{BOARD_EXPRESSION}.power_supply.millivolts")
        assert measured_millivolts == pytest.approx(millivolts, abs=3)


def test_date_is_known_only_from_host_setting_until_power_cut(start_stub_device):
    device = start_stub_device()
    assert get_today(device) is None
    set_clock = "import machine; machine.RTC().datetime((2027, 2, 28, 6, 23, 50, 0, 0))"
    restart_firmware = "import os; exec(open('main.py').read())"
    run_mpremote(device, "exec", set_clock, "exec", "--no-follow", restart_firmware)
    assert get_today(device) == [2027, 2, 28]
    device.wait(3_600_000)
    assert get_today(device) == [2027, 3, 1]
    device.power_cut()
    device.power_on()
    assert get_today(device) is None
