"""The panel's refreshes, idle schedule and timeouts, on the simulator."""

import pytest

from support.reference_renderer import render_reference_image
from support.stub_device import DIGITS_PATH, read_digits, run_mpremote

GENTLE_CONFIG = {"/config.json": b'{"board": {"refresh": "gentle"}}'}


def measure_latency_ms(device, key):
    """Press `key`, and return the time until the refresh ends. Simulated code takes no time."""
    press_time_ms = device.now_ms
    device.press(key)
    return device.panel.busy_until_ms - press_time_ms


def get_refresh_kinds(device):
    return [kind for _, kind in device.panel.refreshes]


@pytest.mark.parametrize("files", [{}, GENTLE_CONFIG], ids=["quick", "gentle"])
def test_panel_picture_matches_view_after_any_idle_time(start_stub_device, files):
    device = start_stub_device(files, usb=False, heap_kb=800)
    for idle_ms in (0, 300, 6100, 30_000, 700_000, 300):
        device.wait(idle_ms)
        device.press("#5")
        assert device.panel.picture == render_reference_image(device.view())


def test_idle_panel_powers_off_then_sleeps_and_wakes_on_press(stub_device):
    panel = stub_device.panel
    assert 454 < measure_latency_ms(stub_device, "#1") < 460
    assert 358 < measure_latency_ms(stub_device, "#2") < 364
    stub_device.wait(5000)
    assert panel.is_high_voltage_on
    stub_device.wait(2000)
    assert not panel.is_high_voltage_on and not panel.is_asleep
    stub_device.wait(600_000)
    assert panel.is_asleep
    assert measure_latency_ms(stub_device, "#3") < 560
    assert read_digits(stub_device) == "123"
    assert get_refresh_kinds(stub_device) == ["full", "partial", "partial", "partial"]


def test_gentle_refresh_leaves_high_voltage_off(start_stub_device):
    device = start_stub_device(GENTLE_CONFIG)
    assert 720 < measure_latency_ms(device, "#1") < 730
    assert not device.panel.is_high_voltage_on


def test_full_refresh_waits_until_idle_between_hands(stub_device):
    stub_device.press("#back", *["#1", "#2"] * 26)  # Back toggles is_between_hands.
    stub_device.wait(120_000)
    assert get_refresh_kinds(stub_device).count("full") == 1
    stub_device.press("#back")
    stub_device.wait(19_000)
    assert get_refresh_kinds(stub_device).count("full") == 1
    stub_device.wait(2000)
    stub_device.tap("#3")
    stub_device.settle()
    assert get_refresh_kinds(stub_device)[-2:] == ["full", "partial"]
    assert read_digits(stub_device).endswith("123")


def test_press_is_saved_before_refresh_ends(stub_device):
    stub_device.tap("#4")
    stub_device.wait(200)
    assert stub_device.panel.pending_picture
    stub_device.power_cut()
    assert stub_device.files()[DIGITS_PATH] == b"4"


@pytest.mark.parametrize("stuck_level", ["busy", "idle"])
def test_stuck_busy_pin_blinks_led_until_panel_works(start_stub_device, stuck_level):
    device = start_stub_device(may_crash=True)
    device.power_cut()
    device.board.panel_fault = stuck_level
    device.power_on()
    led_states = set()
    for _ in range(30):
        device.wait(200)
        led_states.add(device.board.shared_state.is_led_on)
    assert led_states == {0, 1}
    device.wait(100_000)
    assert device.crash_log().count("the panel does not answer") == 1
    assert "main.py" in run_mpremote(device, "ls")

    device.board.panel_fault = None
    device.power_cut()
    device.power_on()
    device.press("#1")
    assert read_digits(device) == "1"
    assert not device.board.shared_state.is_led_on


def test_panel_timeout_during_play_loses_no_press(start_stub_device):
    device = start_stub_device(may_crash=True)
    device.board.panel_fault = "idle"
    device.press("#2")
    device.board.panel_fault = None
    device.wait(20_000)
    assert read_digits(device) == "2"


def test_presses_on_blank_key_do_not_keep_high_voltage_on(device):
    device.press("New table", "Skærvindsel")
    assert device.labels()[0] == ""
    for _ in range(5):
        device.wait(2000)
        device.press("#1")
    assert not device.panel.is_high_voltage_on
