"""Tests of `spadille flash`: the first installation and upgrades."""

import functools
import itertools

import pytest

from spadille_host.errors import UserError
from spadille_host.firmware_build import bundle
from spadille_host.firmware_build.bundle import BUNDLE_PATH, MAIN_PATH
from spadille_host.usb import connect_device, install_firmware
from support.cable import CUT_COUNT, choose_cut_points, run_until_cut
from support.cli import get_error_line, run_cli
from support.device_sessions import build_ledger_files, play_session, read_device_ledgers

FOREIGN_FILES = {"/main.py": b"print('blink')\n", "/boot.py": b"x = 1\n", "/data.csv": b"1,2"}


@pytest.fixture
def new_files(device, monkeypatch):
    """Return the firmware files for the simulator, cached for the duration of the test."""
    monkeypatch.setattr(bundle, "build_device_files", functools.cache(bundle.build_device_files))
    with connect_device(device.port) as client:
        return bundle.build_device_files(client.architecture)


@pytest.fixture
def old_files(new_files, tmp_path):
    """Return the files of a device with a different bundle and main.py, and an open session."""
    drivers = [play_session(tmp_path, seed, is_ended=seed > 0) for seed in range(3)]
    old_bundle = new_files[BUNDLE_PATH].replace(
        b"spadille.bundle_loader", b"spadille.bundle_before"
    )
    assert old_bundle != new_files[BUNDLE_PATH]
    old_firmware = {BUNDLE_PATH: old_bundle, MAIN_PATH: b"#\n" + new_files[MAIN_PATH]}
    return old_firmware | build_ledger_files(*drivers) | drivers[0].build_device_files()


def test_upgrade_backs_up_sessions_and_resumes_open_session(
    start_device, old_files, new_files, ledger_directory
):
    device = start_device(old_files)
    screen_text = device.text()
    assert "backed up" in run_cli("flash", "--port", device.port).stdout

    assert device.files().items() >= new_files.items()
    device_ledgers = read_device_ledgers(device)
    assert device_ledgers.items() <= old_files.items()
    assert len(device_ledgers) == 3
    backups = {f"/sessions/{path.name}": path.read_bytes() for path in ledger_directory.iterdir()}
    assert backups == device_ledgers
    assert device.text() == screen_text
    assert "already runs" in run_cli("flash", "--port", device.port).stdout


def test_upgrade_aborts_if_backup_fails_or_flash_is_full(start_device, old_files, tmp_path):
    device = start_device(old_files)
    with connect_device(device.port) as client:
        full_device = start_device(old_files | {"/filler": bytes(client.get_free_bytes() - 80_000)})
    (tmp_path / "file").touch()
    unwritable_directory = tmp_path / "file" / "ledgers"

    get_error_line(run_cli("flash", "--port", device.port, "--folder", unwritable_directory))
    error_line = get_error_line(run_cli("flash", "--port", full_device.port))
    assert "no room for the firmware" in error_line
    assert device.files()[BUNDLE_PATH] == old_files[BUNDLE_PATH]
    assert full_device.files()[BUNDLE_PATH] == old_files[BUNDLE_PATH]


def test_install_rejects_micropython_1_25(device, ledger_directory):
    with pytest.raises(UserError, match="BOOTSEL"), connect_device(device.port) as client:
        client.micropython_version = (1, 25, 0)
        install_firmware(client, ledger_directory, confirm=bool)


@pytest.mark.parametrize("minor_version", range(26, 31))
def test_install_accepts_micropython_1_26_to_1_30(
    start_device, new_files, ledger_directory, minor_version
):
    device = start_device(firmware=False)
    with connect_device(device.port) as client:
        client.micropython_version = (1, minor_version, 0)
        client.mpy_version = (6, 3)  # py/persistentcode.h of each of these releases
        assert "is installed" in install_firmware(client, ledger_directory, confirm=bool)
    assert device.files().items() >= new_files.items()
    assert any(device.labels())


def test_install_without_native_architecture_uses_bytecode(start_device, ledger_directory):
    device = start_device(firmware=False)
    with connect_device(device.port) as client:
        client.architecture = None
        install_firmware(client, ledger_directory, confirm=bool)
    assert device.files().items() >= bundle.build_device_files(None).items()
    assert any(device.labels())


def test_flash_replaces_foreign_program_only_with_confirmation_and_keeps_copy(
    start_device, new_files
):
    device = start_device(FOREIGN_FILES, firmware=False)
    assert "another program" in run_cli("flash", "--port", device.port, user_input="\n").stderr
    assert run_cli("flash", "--port", device.port).exit_code == 1
    assert device.files() == FOREIGN_FILES

    assert run_cli("flash", "--port", device.port, user_input="y\n").exit_code == 0
    files = device.files()
    assert set(FOREIGN_FILES.values()) <= set(files.values())
    assert files.items() >= new_files.items()
    assert "/boot.py" not in files


def assert_old_or_new_firmware_runs(device, screen_text, old_files, new_files):
    files = device.files()
    for path in new_files:
        assert files[path] in (old_files[path], new_files[path])
    old_ledgers = {path: data for path, data in old_files.items() if path.startswith("/sessions")}
    assert read_device_ledgers(device) == old_ledgers
    assert device.text() == screen_text


def test_upgrade_interrupted_by_cable_cut_is_atomic_and_repeatable(
    start_device, old_files, new_files, tmp_path
):
    reference_device = start_device(old_files)
    screen_text = reference_device.text()
    for index, byte_count in enumerate(choose_cut_points(reference_device, "flash")):
        device = start_device(old_files)
        arguments = ("flash", "--folder", tmp_path / f"copy-{index}")
        run_until_cut(device, byte_count, *arguments)
        assert_old_or_new_firmware_runs(device, screen_text, old_files, new_files)

        assert run_cli(*arguments, "--port", device.port).exit_code == 0
        assert device.files().items() >= new_files.items()
        device.close()


def test_first_install_interrupted_by_cable_cut_is_repeatable(start_device, new_files):
    for byte_count in choose_cut_points(start_device(firmware=False), "flash", seed=1):
        device = start_device(firmware=False)
        run_until_cut(device, byte_count, "flash")
        assert run_cli("flash", "--port", device.port).exit_code == 0
        assert device.files().items() >= new_files.items()
        assert any(device.labels())
        device.close()


def count_flash_operations(device):
    counts = device.flash_counts()
    return counts.programs + counts.erases


def test_upgrade_with_power_loss_in_final_flash_operations_is_atomic(
    start_device, old_files, new_files
):
    """The final operations are the renames. The earlier ones only write the temporary file."""
    reference_device = start_device(old_files)
    screen_text = reference_device.text()
    initial_count = count_flash_operations(reference_device)
    run_cli("flash", "--port", reference_device.port)
    operation_count = count_flash_operations(reference_device) - initial_count

    for offset_from_end, is_torn in itertools.product(range(CUT_COUNT // 2), (False, True)):
        device = start_device(old_files)
        device.cut_power_at(operation_count - offset_from_end, is_torn)
        run_cli("flash", "--port", device.port)
        device.settle()
        assert not device.powered
        device.reconnect()
        assert_old_or_new_firmware_runs(device, screen_text, old_files, new_files)
        device.close()
