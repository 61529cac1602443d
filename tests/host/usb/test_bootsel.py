"""Tests of `spadille flash` on a Pico that shows up as a drive."""

from types import SimpleNamespace

import pytest

from spadille.board.board_specs import get_board_spec
from spadille_host.errors import UserError
from spadille_host.firmware_build.littlefs_image import build_image
from spadille_host.firmware_build.uf2 import MicroPythonImage
from spadille_host.usb import (
    board_detection,
    bootsel,
    connect_device,
    install_firmware,
    micropython_download,
    ports,
)
from support.cli import get_error_line, run_cli
from support.device_sessions import build_ledger_files, play_session, read_device_ledgers
from support.uf2_images import build_micropython_uf2

PICO = get_board_spec("pico")
PICO_W = get_board_spec("pico-w")
W_READINGS = (300, 31_000)


@pytest.fixture
def drive(tmp_path, monkeypatch):
    """Return a directory that is listed as the drive of an RP2040 in its bootloader."""
    drive = tmp_path / "RPI-RP2"
    drive.mkdir()
    (drive / "INFO_UF2.TXT").write_bytes(b"UF2 Bootloader v3.0\r\nBoard-ID: RPI-RP2\r\n")
    partitions = [SimpleNamespace(mountpoint=str(path)) for path in (tmp_path, drive)]
    monkeypatch.setattr(bootsel.psutil, "disk_partitions", lambda: partitions)
    monkeypatch.setattr(bootsel, "_POLL_INTERVAL_SECONDS", 0.01)
    return drive


@pytest.fixture(autouse=True)
def disable_downloads(tmp_path, monkeypatch):
    def raise_offline(*_):
        raise OSError("offline")

    monkeypatch.setattr(micropython_download, "_download_bytes", raise_offline)
    monkeypatch.setattr(micropython_download, "get_cache_directory", lambda: tmp_path / "cache")


@pytest.fixture
def image_options(tmp_path):
    """Return the options that name the plain image, followed by those that name the W image."""
    options = []
    for board in (PICO, PICO_W):
        (tmp_path / f"{board.name}.uf2").write_bytes(build_micropython_uf2(board))
        options += ["--uf2", tmp_path / f"{board.name}.uf2"]
    return options


@pytest.fixture
def ledger_files(tmp_path):
    return build_ledger_files(*(play_session(tmp_path, seed) for seed in range(10)))


@pytest.fixture
def attach_devices(drive, monkeypatch):
    """Return a function that sets the simulator that starts after each board's image is copied."""
    image_path = drive / "micropython.uf2"

    def attach(plain_device, w_device=None):
        ports_by_image = {build_micropython_uf2(PICO): plain_device.port}
        if w_device:
            ports_by_image[build_micropython_uf2(PICO_W)] = w_device.port
            monkeypatch.setattr(board_detection, "measure_supply_readings", lambda _: W_READINGS)
            monkeypatch.setattr(bootsel, "enter_bootloader", lambda _: image_path.unlink())
        monkeypatch.setattr(
            ports,
            "list_pico_ports",
            lambda: [ports_by_image[image_path.read_bytes()]] if image_path.exists() else [],
        )

    return attach


@pytest.fixture
def reformatted_device(start_device, ledger_files, tmp_path):
    """Start the plain image, without firmware, on a flash that holds a W board's sessions."""
    plain_block_count = PICO.flash_blocks - PICO_W.flash_blocks
    flash_data = build_image({}, PICO.flash_blocks)[: 4096 * plain_block_count]
    flash_path = tmp_path / "reformatted.bin"
    flash_path.write_bytes(flash_data + build_image(ledger_files, PICO_W.flash_blocks))
    return start_device(flash=flash_path, firmware=False)


def read_saved_ledgers(ledger_directory):
    return {f"/sessions/{path.name}": path.read_bytes() for path in ledger_directory.iterdir()}


@pytest.mark.parametrize("board_options", [(), ("--board", "pico-w")])
def test_flash_takes_new_pico_to_first_screen_with_plain_image(
    start_device, device, drive, attach_devices, image_options, board_options
):
    blank_device = start_device(firmware=False)
    attach_devices(blank_device)
    result = run_cli("flash", *board_options, *image_options)
    assert "is installed" in result.stdout
    assert ("This is a pico, not a pico-w" in result.stdout) == bool(board_options)
    assert (drive / "micropython.uf2").read_bytes() == build_micropython_uf2(PICO)
    assert blank_device.labels() == device.labels()


def test_flash_of_w_board_named_as_plain_saves_and_keeps_sessions(
    start_device, reformatted_device, attach_devices, image_options, ledger_files, ledger_directory
):
    w_device = start_device(ledger_files, board="pico-w")
    attach_devices(reformatted_device, w_device)
    result = run_cli("flash", "--board", "pico", *image_options)
    assert "This is a pico-w, not a pico" in result.stdout
    assert "Saved 10 sessions" in result.stdout
    assert read_saved_ledgers(ledger_directory) == ledger_files
    assert read_device_ledgers(w_device) == ledger_files
    assert reformatted_device.files() == {}


def test_flash_of_w_board_with_firmware_on_plain_image_carries_configuration_over(
    start_device, attach_devices, image_options, ledger_files, ledger_directory
):
    config_file = {"/config.json": b'{"board":{"refresh":"gentle"}}'}
    w_device = start_device(firmware=False, board="pico-w")
    attach_devices(start_device(ledger_files | config_file), w_device)
    assert "spadille restore" in run_cli("flash", *image_options).stdout
    assert read_saved_ledgers(ledger_directory) == ledger_files
    assert w_device.files().items() >= config_file.items()


def test_flash_of_w_board_asks_before_erasing_foreign_files(
    start_device, drive, attach_devices, image_options
):
    attach_devices(
        start_device({"/data.csv": b"1,2"}, firmware=False),
        start_device(firmware=False, board="pico-w"),
    )
    result = run_cli("flash", *image_options, user_input="n\n")
    assert result.exit_code == 1
    assert "data.csv" in result.stderr
    assert (drive / "micropython.uf2").read_bytes() == build_micropython_uf2(PICO)


def test_first_install_saves_sessions_that_file_system_has_lost(
    reformatted_device, ledger_files, ledger_directory
):
    with connect_device(reformatted_device.port) as client:
        assert "spadille restore" in install_firmware(client, ledger_directory, confirm=bool)
    assert read_saved_ledgers(ledger_directory) == ledger_files


def test_flash_writes_no_firmware_if_lost_sessions_cannot_be_saved(reformatted_device, tmp_path):
    (tmp_path / "file").touch()
    arguments = ("--port", reformatted_device.port, "--folder", tmp_path / "file" / "ledgers")
    assert run_cli("flash", *arguments).exit_code == 1
    assert reformatted_device.files() == {}


@pytest.mark.parametrize(("board_name", "expected_board"), [("pico", None), ("pico-w", PICO_W)])
def test_detection_under_plain_image_follows_hardware(start_device, board_name, expected_board):
    with connect_device(start_device(firmware=False, board=board_name).port) as client:
        client.machine_name = PICO.machine_name
        assert board_detection.detect_required_board(client) is expected_board


def test_install_leaves_out_erratum_block_that_would_overwrite_last_sector(drive, monkeypatch):
    board = get_board_spec("pico2")
    data = build_micropython_uf2(board)
    monkeypatch.setattr(bootsel, "RESTART_TIMEOUT_SECONDS", 0)
    with pytest.raises(UserError, match="did not come back"):
        bootsel.install_micropython(drive, MicroPythonImage(data, board, "in.uf2"))
    assert (drive / "micropython.uf2").read_bytes() == data[512:]


@pytest.mark.parametrize(
    ("board_name", "expected_text"), [("pico2", "is no pico2"), ("pico-w", "Give --uf2 twice")]
)
def test_flash_without_plain_image_for_chip_writes_nothing(
    drive, image_options, board_name, expected_text
):
    result = run_cli("flash", "--board", board_name, *image_options[2:])
    assert expected_text in get_error_line(result)
    assert [path.name for path in drive.iterdir()] == ["INFO_UF2.TXT"]


def test_flash_rejects_drive_that_is_not_a_pico(tmp_path):
    assert "not a Pico's drive" in get_error_line(run_cli("flash", "--drive", tmp_path))


def test_flash_reports_pico_that_does_not_restart(drive, image_options, monkeypatch):
    monkeypatch.setattr(bootsel, "RESTART_TIMEOUT_SECONDS", 0)
    assert "did not come back" in get_error_line(run_cli("flash", *image_options))


def test_wait_for_drive_times_out_if_only_other_drives_are_mounted(drive, monkeypatch):
    monkeypatch.setattr(bootsel, "DRIVE_TIMEOUT_SECONDS", 0.05)
    with pytest.raises(UserError, match="did not appear again"):
        bootsel.wait_for_drive(None, other_drives={drive})
