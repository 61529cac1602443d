"""Installation on a used Pico, with the real MicroPython's mounting and formatting."""

import struct
import threading
from contextlib import ExitStack
from pathlib import Path

import pytest
from rp2040py.device.load_flash import load_uf2
from rp2040py.gpio_pin import GPIOPinState

from emulator.chip import FILE_SYSTEM_OFFSET, FILE_SYSTEM_SLICE, PICO
from emulator.pico import VSYS_ADC_CHANNEL, EmulatedPico
from spadille.board.board_specs import get_board_spec
from spadille_host.firmware_build.littlefs_image import build_image, read_image_files
from spadille_host.firmware_build.uf2 import encode_uf2
from spadille_host.usb import bootsel, transport
from support.cli import run_cli
from support.device_sessions import build_ledger_files, play_session
from support.uf2_images import FAMILY_IDS, FLASH_BASE_ADDRESS, write_uf2_to_flash

PICO_W = get_board_spec("pico-w")
W_FILE_SYSTEM_SLICE = slice(PICO_W.flash_start - FLASH_BASE_ADDRESS, FILE_SYSTEM_SLICE.stop)
W_IMAGE_BYTES = 0xE0000
RADIO_CHIP_SELECT_PIN = 25
INSTALL_TIMEOUT_MS = 30_000


@pytest.fixture
def ledger_files(tmp_path):
    return build_ledger_files(*(play_session(tmp_path, seed, hand_count=20) for seed in range(10)))


def read_code(image_path):
    """Return the flash below the plain file system, with the image at `image_path` in it."""
    code = bytearray(b"\xff" * FILE_SYSTEM_OFFSET)
    write_uf2_to_flash(Path(image_path).read_bytes(), code)
    return bytes(code)


def drop_uf2_file(image_path, file_system, tmp_path):
    """Return a Pico, not yet started, with `file_system` and a dropped `spadille uf2` file."""
    uf2_path = tmp_path / "complete.uf2"
    assert run_cli("uf2", uf2_path, "--board", "pico", "--uf2", image_path).exit_code == 0
    pico = EmulatedPico(image_path, {})
    pico.chip.rp2040.flash[FILE_SYSTEM_SLICE] = file_system
    load_uf2(str(uf2_path), pico.chip.rp2040)
    return pico


def test_uf2_file_on_used_pico_keeps_files_and_restores_image(
    image_path, firmware_files, ledger_files, tmp_path
):
    user_files = ledger_files | {"/config.json": b'{"language":"da"}'}
    old_firmware = {"/spadille_bundle.mpy": bytes(200_000), "/main.py": b"import spadille_bundle"}
    file_system = build_image(user_files | old_firmware, PICO.flash_blocks)
    pico = drop_uf2_file(image_path, file_system, tmp_path)
    pico.wait_for_refresh(since_ms=0)
    assert pico.chip.read_files().items() >= (user_files | firmware_files).items()
    original_code = read_code(image_path).rstrip(b"\xff")
    assert bytes(pico.chip.rp2040.flash[: len(original_code)]) == original_code


def test_uf2_file_does_not_overwrite_sessions_of_unmountable_file_system(
    image_path, ledger_files, tmp_path
):
    data_blocks = build_image(ledger_files, PICO.flash_blocks)[2 * 4096 :]
    pico = drop_uf2_file(image_path, bytes(2 * 4096) + data_blocks, tmp_path)
    pico.run_for(INSTALL_TIMEOUT_MS)
    assert pico.chip.read_files() == {}
    assert bytes(pico.chip.rp2040.flash[FILE_SYSTEM_SLICE])[2 * 4096 :] == data_blocks


def test_uf2_file_installs_on_nearly_full_pico_and_keeps_foreign_script(
    image_path, firmware_files, tmp_path
):
    user_files = {"/sessions/filler": bytes(270 * 4088)}  # two bundles do not fit beside this
    old_files = {"/spadille_bundle.mpy": bytes(230_000), "/main.py": b"print('blink')"}
    file_system = build_image(user_files | old_files, PICO.flash_blocks)
    pico = drop_uf2_file(image_path, file_system, tmp_path)
    pico.wait_for_refresh(since_ms=0)
    files = pico.chip.read_files()
    assert files.items() >= (user_files | firmware_files).items()
    assert b"print('blink')" in files.values()


def build_w_image(image_path):
    """Return the plain image, changed to have a W image's length, name and file system."""
    plain_range, w_range = (
        struct.pack("<2I", board.flash_start - FLASH_BASE_ADDRESS, 4096 * board.flash_blocks)
        for board in (PICO, PICO_W)
    )
    code = read_code(image_path).replace(plain_range, w_range) + PICO_W.machine_name.encode()
    code = code.ljust(W_IMAGE_BYTES, b"\x55")
    offsets = range(0, len(code), 256)
    pages = {FLASH_BASE_ADDRESS + offset: code[offset : offset + 256] for offset in offsets}
    return encode_uf2(pages, FAMILY_IDS["RP2040"])


class EmulatedPicoW:
    """Stands in for a Pico W's boot ROM: each copied image starts a new chip with the old flash."""

    def __init__(self, image_path, files, exit_stack):
        self._image_path = image_path
        self._exit_stack = exit_stack
        self.bootloader_event = threading.Event()
        self.flash = bytearray(b"\xff" * FILE_SYSTEM_SLICE.stop)
        write_uf2_to_flash(build_w_image(image_path), self.flash)
        self.flash[W_FILE_SYSTEM_SLICE] = build_image(files, PICO_W.flash_blocks)

    def install_micropython(self, _drive, image, *_):
        self._exit_stack.close()
        write_uf2_to_flash(image.installable_data, self.flash)
        pico = EmulatedPico(self._image_path, {}, usb=True)
        rp2040 = pico.chip.rp2040
        rp2040.flash[: len(self.flash)] = self.flash
        rp2040.watchdog.on_watchdog_trigger = self.bootloader_event.set
        supply_reading = rp2040.adc.channel_values[VSYS_ADC_CHANNEL]

        def gate_supply_input(level, _previous_level):
            reading = supply_reading if level == GPIOPinState.HIGH else 0
            rp2040.adc.channel_values[VSYS_ADC_CHANNEL] = reading

        gate_supply_input(GPIOPinState.LOW, None)
        rp2040.gpio[RADIO_CHIP_SELECT_PIN].add_listener(gate_supply_input)
        pico.run_for(1000)
        self._exit_stack.callback(self._save_flash, rp2040)
        return self._exit_stack.enter_context(pico.usb_port.open_terminal())

    def _save_flash(self, rp2040):
        self.flash = bytearray(rp2040.flash[: FILE_SYSTEM_SLICE.stop])


def test_flash_of_w_board_named_as_plain_saves_and_keeps_sessions(
    image_path, firmware_files, ledger_files, tmp_path, monkeypatch
):
    (tmp_path / "INFO_UF2.TXT").write_bytes(b"Board-ID: RPI-RP2\r\n")
    (tmp_path / "w.uf2").write_bytes(build_w_image(image_path))
    ledger_directory = tmp_path / "ledgers"
    monkeypatch.setattr(bootsel.psutil, "disk_partitions", list)
    monkeypatch.setattr(transport, "RESPONSE_TIMEOUT_SECONDS", 20)
    with ExitStack() as exit_stack:
        pico = EmulatedPicoW(image_path, ledger_files, exit_stack)
        monkeypatch.setattr(bootsel, "install_micropython", pico.install_micropython)
        result = run_cli(
            *("flash", "--board", "pico", "--drive", tmp_path, "--folder", ledger_directory),
            *("--uf2", image_path, "--uf2", tmp_path / "w.uf2"),
        )
    assert result.exit_code == 0, result.output
    assert "Saved 10 sessions" in result.stdout
    assert pico.bootloader_event.is_set()
    saved_files = {
        f"/sessions/{path.name}": path.read_bytes() for path in ledger_directory.iterdir()
    }
    assert saved_files == ledger_files
    device_files = read_image_files(bytes(pico.flash[W_FILE_SYSTEM_SLICE]))
    assert device_files.items() >= (ledger_files | firmware_files).items()
