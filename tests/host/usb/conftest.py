"""Fixtures that isolate the USB tests from the developer's hardware and files."""

import pytest

from spadille_host.usb import bootsel, ports


@pytest.fixture(autouse=True)
def hide_real_hardware(monkeypatch):
    """List no serial ports and no drives, since a real Pico may be connected."""
    monkeypatch.setattr(ports.list_ports, "comports", list)
    monkeypatch.setattr(bootsel.psutil, "disk_partitions", list)


@pytest.fixture(autouse=True)
def ledger_directory(tmp_path, monkeypatch):
    """Return a temporary path, and make it the default ledger directory."""
    monkeypatch.setenv("SPADILLE_FOLDER", str(tmp_path / "ledgers"))
    return tmp_path / "ledgers"
