"""Tests of `spadille doctor`."""

import re
import time
from concurrent.futures import ThreadPoolExecutor

from spadille import VERSION
from spadille_host.firmware_build.bundle import BUNDLE_PATH
from spadille_host.sim.simulator import EVENT_LOOP_EXPRESSION, KEY_IDS
from spadille_host.usb.diagnostics import KEY_TIMEOUT_SECONDS
from support.cli import run_cli
from support.device_sessions import build_ledger_files, corrupt_hand_record, play_session


def run_doctor_without_keys(device):
    return run_cli("doctor", "--no-keys", "--port", device.port)


def run_doctor_with_presses(device, key_ids, extra_wait_ms=0):
    """Run `spadille doctor`, and tap `key_ids` once its test pattern appears."""
    with ThreadPoolExecutor() as executor:
        refresh_count = len(device.panel.refreshes)
        future = executor.submit(run_cli, "doctor", "--port", device.port)
        while len(device.panel.refreshes) == refresh_count and not future.done():
            time.sleep(0.01)
        for key_id in key_ids:
            device.tap(key_id, after_ms=300)
        device.wait(5000 + extra_wait_ms)
        return future.result()


def test_doctor_reports_healthy_device(start_device, tmp_path):
    device = start_device(build_ledger_files(play_session(tmp_path, 1)), board="pico-w")
    free_kb = 4 * device.evaluate("__import__('os').statvfs('/')[3]")
    result = run_doctor_with_presses(device, KEY_IDS)
    assert result.exit_code == 0
    for expected_pattern in (
        "Board +Raspberry Pi Pico W with RP2040",
        r"MicroPython +1\.\d+",
        f"Spadille +{VERSION}$",
        "Battery .* V",
        f"Free flash +{free_kb} KB$",
        "Sessions +1$",
        "Damaged records +none",
        "Crash log +empty",
        "Panel +answers",
        "Keys +all seven work",
    ):
        assert re.search(expected_pattern, result.stdout, re.MULTILINE), expected_pattern
    assert any(device.labels())


def test_doctor_names_unresponsive_key(device):
    all_but_key3 = [*KEY_IDS[:2], *KEY_IDS[3:]]
    result = run_doctor_with_presses(device, all_but_key3, 1000 * KEY_TIMEOUT_SECONDS + 5000)
    assert result.exit_code == 1
    assert "no press came from key3." in result.stdout


def test_doctor_reports_unresponsive_panel(start_device):
    device = start_device(may_crash=True)
    device.board.panel_fault = "idle"
    assert re.search("! Panel +does not answer", run_cli("doctor", "--port", device.port).stdout)


def test_doctor_shows_corrupt_records_and_sanitized_crash_log(start_device, tmp_path):
    driver = play_session(tmp_path, 1)
    files = {
        path: corrupt_hand_record(data, 3) for path, data in build_ledger_files(driver).items()
    }
    result = run_doctor_without_keys(
        start_device(files | {"/crash.log": b"KeyError: \x1b[2J\xff\n"})
    )
    assert result.exit_code == 1
    assert f"1 in session {driver.session_id} (2027-01-05)" in result.stdout
    assert "KeyError: ?[2J" in result.stdout


def test_doctor_shows_source_names_in_crash_log(start_device):
    device = start_device(may_crash=True)
    # An invalid box makes the next redraw raise an exception.
    device.evaluate(f"{EVENT_LOOP_EXPRESSION}.app.renderer.displayed_view.append(None)")
    device.press("#1")
    assert "Traceback" in device.crash_log()
    assert "run_step" not in device.crash_log()
    expected_pattern = r'File "spadille.runtime.event_loop", line \d+, in EventLoop.run_step'
    assert re.search(expected_pattern, run_doctor_without_keys(device).stdout)


def test_doctor_detects_missing_or_corrupt_firmware_that_flash_repairs(start_device):
    assert "not installed" in run_doctor_without_keys(start_device(firmware=False)).stdout
    device = start_device({BUNDLE_PATH: b"rubbish"}, may_crash=True)
    assert "does not start" in run_doctor_without_keys(device).stdout
    run_cli("flash", "--port", device.port)
    assert run_doctor_without_keys(device).exit_code == 0
