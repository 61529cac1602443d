"""The simulated board: its rules, power cuts, USB, and its portability."""

import platform
import shutil
import subprocess
import sys
import time

import psutil
import pytest

from spadille.graphics.box import Box
from spadille_host.errors import UserError
from spadille_host.sim import PowerLost, Simulator, guest_process, micropython_install, screen_text
from support.stub_device import build_stub_files, read_digits, run_mpremote

SKIP_BAUD_RESTORE = "from spadille.board.ssd1683 import PanelDriver\n"
SKIP_BAUD_RESTORE += "PanelDriver.restore_baud_rate = lambda self: None"


@pytest.fixture
def stub_device(start_device):
    return start_device(build_stub_files())


@pytest.mark.parametrize(
    ("setup_code", "usb", "rule"),
    [
        (SKIP_BAUD_RESTORE, False, "bus too fast: 10416666 Hz"),
        ("import machine; machine.lightsleep(5)", True, "light sleep on USB"),
    ],
)
def test_violation_raises_on_exit(tmp_path, setup_code, usb, rule):
    with (
        pytest.raises(AssertionError, match=rule),
        Simulator(tmp_path / "flash", files=build_stub_files(setup_code), usb=usb),
    ):
        pass


def test_heap_is_capped_and_flash_has_board_size(start_device):
    stub_device = start_device(build_stub_files(), board="pico-w")
    assert 100_000 < stub_device.heap_free() < 400 * 1024
    with pytest.raises(RuntimeError, match="MemoryError"):
        stub_device.evaluate("bytearray(400_000)")
    assert stub_device.evaluate("__import__('os').statvfs('/')")[1:3] == [4096, 212]


def test_press_of_unknown_label_reports_screen(stub_device):
    with pytest.raises(LookupError, match=r"No key says 'Six'[^$]*\[One\]"):
        stub_device.press("Six")


def test_labels_of_two_lines_are_joined():
    lines = [(0, 254, "Skær-"), (0, 276, "vindsel"), (80, 276, "table"), (80, 254, "Same")]
    view = [Box(x, y, 80, 20, 0, text, 1) for x, y, text in [*lines, (320, 264, "-")]]
    assert screen_text.get_key_labels(view) == ["Skærvindsel", "Same table", "", "", "-"]


@pytest.mark.parametrize("torn", [False, True])
def test_power_cut_at_each_flash_operation_keeps_file(start_device, torn):
    stub_device = start_device(build_stub_files() | {"/digits": b"0" * 600})
    before = stub_device.flash_counts()
    stub_device.press("#1")
    operations = sum(stub_device.flash_counts()[1:]) - sum(before[1:])
    assert operations >= 3
    for operation in range(1, operations + 1):
        stub_device.cut_power_at(operation, torn)
        with pytest.raises(PowerLost):
            stub_device.press("#2")
        stub_device.power_on()
        assert read_digits(stub_device).strip("0") in ("1", "12")


def test_torn_program_writes_partial_bytes(start_device):
    changed = {}
    for torn in (False, True):
        stub_device = start_device(build_stub_files() | {"/digits": b"0"})
        before = stub_device.flash_path.read_bytes()
        stub_device.cut_power_at(1, torn)
        with pytest.raises(PowerLost):
            stub_device.press("#1")
        changed[torn] = stub_device.flash_path.read_bytes() != before
    assert changed == {False: False, True: True}


def test_mpremote_copies_binary_data_and_reset_restarts_app(stub_device, tmp_path):
    data = bytes(range(256)) * 80
    (tmp_path / "original").write_bytes(data)
    run_mpremote(
        stub_device, "cp", tmp_path / "original", ":data", "+", "cp", ":data", tmp_path / "copy"
    )
    assert (tmp_path / "copy").read_bytes() == stub_device.files()["/data"] == data
    run_mpremote(stub_device, "exec", "--no-follow", "import machine; machine.reset()")
    stub_device.press("#1")
    assert read_digits(stub_device) == "1"


@pytest.mark.parametrize("body", ["pass", "time.sleep_ms(10)", "sys.stdin.buffer.read(999)"])
def test_ctrl_c_interrupts_foreign_program(start_device, body):
    board = start_device({"/notes": b""}, firmware=False)
    run_mpremote(board, "exec", "--no-follow", f"import sys, time\nwhile True: {body}")
    assert "notes" in run_mpremote(board, "ls")


@pytest.mark.parametrize("lose_power", [False, True])
def test_reconnect_after_cable_cut_restores_port(stub_device, lose_power):
    stub_device.cut_cable_after(300, lose_power)
    with pytest.raises(subprocess.CalledProcessError):
        run_mpremote(stub_device, "cat", "stub_app.py")
    assert stub_device.powered != lose_power
    stub_device.reconnect()
    assert "class App" in run_mpremote(stub_device, "cat", "stub_app.py")


def test_two_simulators_cannot_share_a_flash(stub_device):
    with pytest.raises(UserError, match="Another simulator is using"):
        Simulator(stub_device.flash_path)


def test_failed_micropython_download_names_cause(tmp_path, monkeypatch):
    async def fail_to_connect(prefix):
        raise OSError("dns error\ndetails")

    monkeypatch.setattr(micropython_install, "get_cache_directory", lambda: tmp_path)
    monkeypatch.setattr(micropython_install, "_install_conda_package", fail_to_connect)
    with pytest.raises(UserError, match=r"conda-forge \(dns error\). Connect to the internet"):
        micropython_install.get_micropython_path.__wrapped__()


ABANDONING_SCRIPT = """
import os, sys, time
from spadille_host.sim import Simulator
device = Simulator(sys.argv[1], firmware=False, files={"/main.py": b"while True: pass"})
device.board.power_on()
print(device.board.guest_process.child.pid, flush=True)
time.sleep(0.3)
os._exit(0)
"""


def is_process_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_guest_in_busy_loop_exits_with_host(tmp_path):
    pid = int(
        subprocess.check_output([sys.executable, "-c", ABANDONING_SCRIPT, tmp_path / "flash"])
    )
    deadline = time.monotonic() + 10
    while is_process_alive(pid):
        if time.monotonic() > deadline:
            psutil.Process(pid).kill()
            pytest.fail("MicroPython was still running")
        time.sleep(0.01)


def test_arm64_gets_firmware_without_viper_that_draws_same_pictures(start_device, monkeypatch):
    native_device = start_device()
    monkeypatch.setattr(platform, "machine", lambda: "arm64")
    assert micropython_install.get_native_architecture() is None
    bytecode_device = start_device()
    assert bytecode_device.files() != native_device.files()
    for key in ("New table", "Skærvindsel", "4", "No names", "No date", "#1", "#1", "#menu"):
        native_device.press(key)
        bytecode_device.press(key)
        assert bytecode_device.panel.picture == native_device.panel.picture


@pytest.mark.skipif(not shutil.which("ps"), reason="ps is not installed")
def test_idle_repl_is_detected_with_ps_as_on_macos(start_device, monkeypatch):
    monkeypatch.setattr(guest_process, "NEEDS_PS_FOR_STATUS", True)
    device = start_device({"/notes": b""}, firmware=False)
    assert device.board.guest_process.is_blocked()
    assert "notes" in run_mpremote(device, "ls")
