"""The crash log, restarts after an exception, and the fatal error screen."""

import pytest

from support.stub_device import read_digits, run_mpremote


def build_failing_method_code(method_name):
    """Return setup code that makes the stub app's `method_name` always raise KeyError."""
    return (
        "def stub_raise_error(*_): raise KeyError('always')\n"
        f"stub_app.App.{method_name} = stub_raise_error\n"
    )


def test_exception_is_logged_and_shown_and_app_restarts(start_stub_device):
    device = start_stub_device(may_crash=True)
    device.press("#1", "#menu")
    assert "ValueError: menu after 1" in device.text()
    assert 'File "stub_app.py"' in device.crash_log()
    device.press("#2")
    assert read_digits(device) == "12"


def test_crash_log_is_bounded_and_keeps_newest_entries(start_stub_device):
    device = start_stub_device(may_crash=True)
    device.press(*["#1", "#menu"] * 30)
    crash_log = device.files()["/crash.log"].decode()
    assert 3000 < len(crash_log) <= 4000
    assert crash_log.endswith("menu after 30\n\n")


def test_crash_on_empty_battery_is_not_logged(start_stub_device):
    device = start_stub_device(may_crash=True, usb=False)
    device.set_battery(2500)
    device.press("#back", "#menu")
    assert "ValueError" in device.text()
    assert device.flash_counts().programs == 0


@pytest.mark.parametrize(
    "method_name", ["__init__", "draw_screen", "save_state", "run_idle_task", "on_screen_shown"]
)
def test_repeated_crash_shows_error_screen_and_usb_works(start_stub_device, method_name):
    device = start_stub_device(setup_code=build_failing_method_code(method_name), may_crash=True)
    device.wait(60_000)
    assert len(device.crashes) == 3
    assert device.panel.is_asleep
    white_byte_count = device.panel.picture.count(255)
    assert white_byte_count < 14_500
    device.press("#1")
    device.wait(60_000)
    assert len(device.crashes) == 6
    assert "KeyError: always" in run_mpremote(device, "cat", "crash.log")


def test_crash_in_error_screen_blinks_led_between_retries(start_stub_device):
    setup_code = build_failing_method_code("draw_screen") + (
        "from spadille.runtime import fatal_error\nfatal_error.show_fatal_error = stub_raise_error"
    )
    device = start_stub_device(setup_code=setup_code, may_crash=True)
    device.wait(60_000)
    assert 4 < len(device.crashes) < 12
