"""Debouncing and queueing of key presses, on the simulator."""

import random

import pytest

from support.stub_device import DIGITS_PATH, read_digits

LONG_DIGITS_FILE = {DIGITS_PATH: b"0" * 600}  # Long enough that each save erases a block.
MS_PER_DAY = 86_400_000


def test_presses_during_refresh_are_queued_in_order_and_drawn_once(stub_device):
    for key in ("#1", "#2", "#3", "#4", "#5"):
        stub_device.tap(key, after_ms=60)
    stub_device.settle()
    assert read_digits(stub_device) == "12345"
    assert [kind for _, kind in stub_device.panel.refreshes] == ["full", "partial", "partial"]


@pytest.mark.parametrize("hold_ms", [40, 150, 400, 5000])
@pytest.mark.parametrize("bounce", [0, 1, 7])
def test_press_with_any_bounce_and_duration_counts_once(stub_device, hold_ms, bounce):
    stub_device.tap("#3", bounce=bounce, hold_ms=hold_ms)
    stub_device.settle()
    assert read_digits(stub_device) == "3"


@pytest.mark.parametrize(("gap_ms", "expected_digits"), [(120, "2"), (195, "2"), (205, "22")])
def test_repeated_key_within_200_ms_is_ignored(stub_device, gap_ms, expected_digits):
    stub_device.tap("#2")
    stub_device.tap("#2", after_ms=gap_ms)
    stub_device.settle()
    assert read_digits(stub_device) == expected_digits


def test_held_key_does_not_block_other_keys(stub_device):
    stub_device.tap("#1", hold_ms=3000)
    stub_device.tap("#4", after_ms=1000)
    stub_device.settle()
    assert read_digits(stub_device) == "14"


@pytest.mark.parametrize("after_ms", range(2, 70, 6))
def test_short_press_during_flash_erase_is_counted(start_stub_device, after_ms):
    device = start_stub_device(LONG_DIGITS_FILE)
    device.tap("#1")
    device.tap("#2", after_ms=after_ms, hold_ms=30, bounce=2)
    device.settle()
    assert device.flash_counts().erases >= 2
    assert read_digits(device).lstrip("0") == "12"


def test_release_bounce_during_flash_erase_is_not_counted(start_stub_device):
    device = start_stub_device(LONG_DIGITS_FILE)
    for step_index in range(24):
        device.tap("#1", after_ms=300, hold_ms=1000 + step_index * 0.5, bounce=4)
        device.tap("#2", after_ms=1004)
        device.settle()
    assert device.files()[DIGITS_PATH].lstrip(b"0") == b"12" * 24


def test_many_random_bouncing_presses_are_each_counted_once(stub_device):
    rng = random.Random(7)
    digits = rng.choices("12345", k=700)
    for digit in digits:
        gap_ms = rng.choice([215, 250, 400, 900, 6400, 7000])
        stub_device.tap(
            f"#{digit}", gap_ms, bounce=rng.randrange(6), hold_ms=rng.randrange(30, 170)
        )
    stub_device.settle()
    assert stub_device.files()[DIGITS_PATH].decode() == "".join(digits)


@pytest.mark.parametrize("idle_days", [0.1, 3.107, 6.3, 12.43])
def test_keys_work_after_tick_counter_wraps(start_stub_device, idle_days):
    device = start_stub_device(usb=False)
    device.press("#1")
    device.wait(idle_days * MS_PER_DAY)
    device.press("#1", "#2")
    assert read_digits(device) == "112"
