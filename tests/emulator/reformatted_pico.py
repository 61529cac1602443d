"""A timed run of `spadille recover` on an emulated chip whose flash MicroPython has reformatted."""

from unittest.mock import patch

from emulator.chip import FILE_SYSTEM_SLICE
from emulator.pico import EmulatedPico
from spadille.storage.device_paths import BLOCK_BYTES
from spadille_host.usb import transport
from support.cli import run_cli


def reformat_and_recover(image_path, files, ledger_directory):
    """Store `files`, destroy the superblocks, and recover. Return the chip's time in seconds."""
    pico = EmulatedPico(image_path, files, usb=True)
    start = FILE_SYSTEM_SLICE.start
    pico.chip.rp2040.flash[start : start + 2 * BLOCK_BYTES] = bytes(2 * BLOCK_BYTES)
    pico.run_for(1000)
    assert pico.chip.read_files() == {}

    start_ms = pico.chip.now_ms
    with (
        patch.object(transport, "RESPONSE_TIMEOUT_SECONDS", 120),
        pico.usb_port.open_terminal() as port,
    ):
        result = run_cli("recover", "--port", port, "--folder", ledger_directory)
    assert result.exit_code == 0, result.output
    return (pico.chip.now_ms - start_ms) / 1000
