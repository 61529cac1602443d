"""Tests of selecting and opening a serial port."""

import os
import threading
import time
import tty
from types import SimpleNamespace

import pytest
import serial

from spadille_host.errors import UserError
from spadille_host.usb import connect_device, ports, transport
from support.cli import get_error_line, run_cli

PICO_USB_ID = (0x2E8A, 0x0005)
ARDUINO_USB_ID = (0x2341, 0x0043)
DEBUG_PROBE_USB_ID = (0x2E8A, 0x000C)
NO_USB_ID = (None, None)


@pytest.fixture
def set_listed_ports(monkeypatch):
    """Return a function that sets the ports that pyserial lists."""

    def set_ports(usb_ids_by_port):
        port_infos = [
            SimpleNamespace(device=port, vid=vendor_id, pid=product_id)
            for port, (vendor_id, product_id) in usb_ids_by_port.items()
        ]
        monkeypatch.setattr(ports.list_ports, "comports", lambda: port_infos)

    return set_ports


@pytest.fixture
def silent_port():
    """Return the path of a pseudo-terminal that never responds."""
    controller_descriptor, port_descriptor = os.openpty()
    tty.setraw(port_descriptor)
    yield os.ttyname(port_descriptor)
    os.close(controller_descriptor)
    os.close(port_descriptor)


def test_resolve_port_accepts_only_pico(set_listed_ports):
    set_listed_ports(
        {"COM1": NO_USB_ID, "COM3": ARDUINO_USB_ID, "COM4": DEBUG_PROBE_USB_ID, "COM5": PICO_USB_ID}
    )
    assert ports.resolve_port(None) == "COM5"
    assert ports.resolve_port("com5") == "COM5"
    for other_port in ("COM1", "COM3", "com4"):
        with pytest.raises(UserError, match="is not a Pico"):
            ports.resolve_port(other_port)


def test_resolve_port_accepts_macos_tty_name(set_listed_ports):
    set_listed_ports({"/dev/cu.usbmodem101": PICO_USB_ID})
    assert ports.resolve_port("/dev/tty.usbmodem101") == "/dev/cu.usbmodem101"


def test_resolve_port_accepts_macos_pseudo_terminal(monkeypatch):
    monkeypatch.setattr(os.path, "exists", lambda path: True)
    assert ports.resolve_port("/dev/ttys004") == "/dev/ttys004"
    with pytest.raises(UserError, match="is not a Pico"):
        ports.resolve_port("/dev/ttyS0")


def test_resolve_port_with_two_picos_requires_choice(set_listed_ports):
    set_listed_ports({"COM5": PICO_USB_ID, "COM6": PICO_USB_ID})
    assert ports.resolve_port(None, lambda pico_ports: pico_ports[1]) == "COM6"
    with pytest.raises(UserError, match="COM5, COM6"):
        ports.resolve_port(None)


def test_command_with_two_picos_prompts_for_choice(set_listed_ports, start_device):
    device_ports = sorted([start_device().port, start_device().port])
    set_listed_ports(dict.fromkeys(device_ports, PICO_USB_ID))
    result = run_cli("doctor", "--no-keys", user_input="2\n")
    assert "Which Pico?" in result.stderr
    assert device_ports[1] in result.stdout


@pytest.mark.parametrize("command", ["flash", "doctor", "prune"])
def test_command_without_device_suggests_data_cable(command):
    assert "USB cable that carries data" in get_error_line(run_cli(command))


def test_connect_rejects_path_that_is_not_a_port(tmp_path):
    regular_file = tmp_path / "notes"
    regular_file.write_text("mine")
    assert "is not a Pico" in get_error_line(run_cli("doctor", "--port", regular_file))
    assert "There is no port" in get_error_line(run_cli("doctor", "--port", tmp_path / "absent"))
    assert "There is no port" in get_error_line(run_cli("doctor", "--port", "loop://"))
    assert regular_file.read_text() == "mine"


def test_connect_reports_busy_port(silent_port):
    with serial.Serial(silent_port, exclusive=True):
        assert "is busy" in get_error_line(run_cli("doctor", "--port", silent_port))


def test_permission_error_names_group(silent_port, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # chmod would not restrict root
    monkeypatch.setattr(ports.Path, "group", lambda _: "dialout")
    assert "sudo usermod -aG dialout $USER" in ports.diagnose_open_failure(silent_port).message


def test_connect_times_out_on_silent_port_without_printing(silent_port, monkeypatch, capsys):
    monkeypatch.setattr(transport, "RESPONSE_TIMEOUT_SECONDS", 1)
    monkeypatch.setattr(transport, "RETRY_TIMEOUT_SECONDS", 0)
    start_time = time.monotonic()
    with pytest.raises(UserError, match="does not answer"), connect_device(silent_port):
        pass
    assert time.monotonic() - start_time < 5
    assert capsys.readouterr() == ("", "")


@pytest.fixture
def noisy_port():
    """Return the path of a pseudo-terminal that prints a line every 50 ms, and ignores input."""
    controller_descriptor, port_descriptor = os.openpty()
    tty.setraw(port_descriptor)
    stop_event = threading.Event()

    def print_lines():
        while not stop_event.wait(0.05):
            os.write(controller_descriptor, b"21.5 degrees\r\n")

    thread = threading.Thread(target=print_lines)
    thread.start()
    yield os.ttyname(port_descriptor)
    stop_event.set()
    thread.join()
    os.close(controller_descriptor)
    os.close(port_descriptor)


def test_connect_times_out_on_port_that_prints_continuously(noisy_port):
    start_time = time.monotonic()
    with pytest.raises(UserError, match="does not answer"), connect_device(noisy_port):
        pass
    assert time.monotonic() - start_time < 12
