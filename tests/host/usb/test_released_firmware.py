"""Tests of the USB commands on a device that runs the firmware of release 0.1.0."""

import re
from compression import zstd

import pytest

from spadille_host.sim.micropython_install import get_native_architecture
from support.cli import run_cli
from support.device_sessions import read_device_ledgers
from support.paths import FIXTURES_DIRECTORY

FIXTURE_DIRECTORY = FIXTURES_DIRECTORY / "format-1"

pytestmark = pytest.mark.skipif(
    get_native_architecture() != "x64", reason="the released firmware has x86-64 machine code"
)


@pytest.fixture
def released_device(start_device, tmp_path):
    flash_path = tmp_path / "pico-w.flash"
    flash_path.write_bytes(zstd.decompress((FIXTURE_DIRECTORY / "pico-w.flash.zst").read_bytes()))
    return start_device(flash=flash_path, board="pico-w", pins={"menu": 15})


def test_doctor_runs_self_test_of_released_firmware(released_device):
    result = run_cli("doctor", "--no-keys", "--port", released_device.port)
    assert result.exit_code == 0, result.output
    assert re.search(r"Spadille +0\.1\.0\b.*`spadille flash`", result.stdout)
    assert "damaged" not in result.stdout
    assert re.search("Lost records +none", result.stdout)
    assert re.search("Battery +on USB", result.stdout)
    assert re.search("Sessions +4", result.stdout)


def test_flash_upgrades_released_firmware_and_resumes_hand(released_device, ledger_directory):
    original_ledgers = read_device_ledgers(released_device)
    result = run_cli("flash", "--port", released_device.port)
    assert "is installed" in result.stdout, result.output

    expected_screen_text = (FIXTURE_DIRECTORY / "screen.txt").read_text(encoding="utf-8")
    assert released_device.text() + "\n" == expected_screen_text
    assert read_device_ledgers(released_device) == original_ledgers
    assert len(list(ledger_directory.glob("*.ledger"))) == 4
    assert "already runs" in run_cli("flash", "--port", released_device.port).stdout
