"""The host's commands against the emulated chip's own USB port, flash and MicroPython."""

import json
import threading

import pytest
from rp2040py.device.load_flash import load_uf2

from emulator.chip import FILE_SYSTEM_SLICE
from emulator.pico import EmulatedPico
from spadille_host.usb import connect_device, transport
from support.cli import run_cli
from support.device_sessions import build_ledger_files, play_session


@pytest.fixture(autouse=True)
def long_timeout_and_temporary_directory(monkeypatch, tmp_path):
    monkeypatch.setattr(transport, "RESPONSE_TIMEOUT_SECONDS", 120)
    monkeypatch.setenv("SPADILLE_FOLDER", str(tmp_path / "ledgers"))


def run_usb_command(pico, *arguments):
    """Run a command, wait until the firmware has restarted, and return the command's output."""
    with pico.usb_port.open_terminal() as port:
        result = run_cli(*arguments, "--port", port)
    assert result.exit_code == 0, result.output
    pico.wait_for_refresh(since_ms=0)
    pico.run_for(1000)
    assert not pico.read_crash_log()
    return result.stdout


def test_uf2_file_boots_to_first_screen(image_path, device, tmp_path):
    uf2_path = tmp_path / "complete.uf2"
    assert run_cli("uf2", uf2_path, "--board", "pico", "--uf2", image_path).exit_code == 0
    pico = EmulatedPico(image_path, {})
    pico.chip.rp2040.flash[: FILE_SYSTEM_SLICE.stop] = b"\xff" * FILE_SYSTEM_SLICE.stop
    load_uf2(str(uf2_path), pico.chip.rp2040)
    pico.power_on()
    pico.run_for(100)
    assert pico.panel.picture == device.panel.picture


def test_flash_config_push_export_and_doctor_succeed(image_path, firmware_files, tmp_path):
    driver = play_session(tmp_path, 1, hand_count=64)
    pico = EmulatedPico(image_path, build_ledger_files(driver), usb=True)
    pico.run_for(1000)
    assert "is installed" in run_usb_command(pico, "flash", "--folder", tmp_path / "backup")
    assert pico.chip.read_files().items() >= firmware_files.items()

    (tmp_path / "club.toml").write_text('language = "da"\n')
    run_usb_command(pico, "config", "push", tmp_path / "club.toml")
    assert json.loads(pico.chip.read_files()["/config.json"])["language"] == "da"

    run_usb_command(pico, "export")
    exported_ledger = tmp_path / "ledgers" / driver.ledger_path.name
    assert exported_ledger.read_bytes() == driver.ledger_path.read_bytes()
    assert "Damaged records  none" in run_usb_command(pico, "doctor", "--no-keys")


def test_device_restarts_after_heartbeats_stop(image_path, firmware_files, monkeypatch):
    monkeypatch.setattr(transport, "HEARTBEAT_INTERVAL_SECONDS", 3600)
    monkeypatch.setattr(transport.AgentConnection, "close", lambda _: None)
    pico = EmulatedPico(image_path, firmware_files, usb=True)
    pico.power_on()
    pico.run_for(500)
    restart_event = threading.Event()
    pico.chip.rp2040.watchdog.on_watchdog_trigger = restart_event.set
    with pico.usb_port.open_terminal() as port, connect_device(port) as device:
        device.connection.call_agent("begin_upload")
    assert not pico.run_for(14_000, restart_event.is_set)
    assert pico.run_for(2000, restart_event.is_set)
