"""Installation and upgrade of the firmware on a Pico that runs MicroPython."""

import zlib
from pathlib import Path

from spadille import VERSION
from spadille_host.errors import UserError
from spadille_host.firmware_build import bundle
from spadille_host.firmware_build.bundle import BUNDLE_PATH, MAIN_PATH
from spadille_host.firmware_build.compiler import get_mpy_version
from spadille_host.firmware_build.uf2 import MIN_MICROPYTHON_VERSION
from spadille_host.i18n.message import Message
from spadille_host.usb.device_client import (
    ConfirmCallback,
    DeviceClient,
    ProgressCallback,
    count_blocks,
)
from spadille_host.usb.fetch import fetch_sessions
from spadille_host.usb.flash_backup import FlashBackup, apply_backup, back_up_flash

BOOT_PATH = "/boot.py"


def install_firmware(
    device: DeviceClient,
    ledger_directory: Path,
    confirm: ConfirmCallback,
    on_progress: ProgressCallback | None = None,
    backup: FlashBackup | None = None,
) -> str:
    """Back up the sessions to `ledger_directory`, install, and return a report for the user.

    `confirm` is called before another program's main.py or boot.py is replaced. Before a first
    installation, the raw flash is backed up too, unless the caller has done so and gives `backup`.
    """
    changed_files = {
        path: data
        for path, data in _build_compatible_files(device).items()
        if not device.has_file_content(path, data)
    }
    foreign_files = _read_foreign_files(device)
    if not changed_files and not foreign_files:
        notes = apply_backup(device, backup) if backup else []
        return "\n".join([*notes, f"The device already runs this Spadille {VERSION}."])

    contents_to_write = [*changed_files.values(), *foreign_files.values()]
    block_count = sum(count_blocks(len(data)) for data in contents_to_write)
    device.require_free_blocks(block_count, Message("usb.the-firmware"))
    if foreign_files:
        _confirm_replacement(list(foreign_files), confirm)

    fetch_result = fetch_sessions(device, ledger_directory)
    report_lines = list(fetch_result.notes)
    if backup is None and not device.has_firmware():
        backup = back_up_flash(device, ledger_directory)
        report_lines = list(backup.notes)  # these include the notes of a fetch
    if backup:
        report_lines += apply_backup(device, backup)
    for path, data in foreign_files.items():
        report_lines.append(_back_up_foreign_file(device, path, data))
    for path, data in changed_files.items():
        device.write_file(path, data, on_progress if path == BUNDLE_PATH else None)
    if BOOT_PATH in foreign_files:
        device.remove_file(BOOT_PATH)

    if fetch_result.new_ids or fetch_result.grown_ids or fetch_result.unchanged_ids:
        report_lines.append(f"The device's sessions are backed up in {ledger_directory}.")
    report_lines.append(f"Spadille {VERSION} is installed.")
    return "\n".join(report_lines)


def _build_compatible_files(device: DeviceClient) -> dict[str, bytes]:
    """Build the firmware for `device`. Raise UserError if its MicroPython cannot run it."""
    is_too_old = device.micropython_version < MIN_MICROPYTHON_VERSION
    if is_too_old or device.mpy_version != get_mpy_version():
        version = device.format_micropython_version()
        raise UserError(Message("usb.old-micropython", version))
    return bundle.build_device_files(device.architecture)


def _read_foreign_files(device: DeviceClient) -> dict[str, bytes]:
    """Return the non-blank start-up scripts on `device` that are not Spadille's."""
    scripts = {path: device.read_file(path) or b"" for path in (MAIN_PATH, BOOT_PATH)}
    if b"import spadille_bundle" in scripts[MAIN_PATH]:
        del scripts[MAIN_PATH]
    return {path: data for path, data in scripts.items() if data.strip()}


def _confirm_replacement(foreign_paths: list[str], confirm: ConfirmCallback) -> None:
    file_names = " and ".join(path.removeprefix("/") for path in foreign_paths)
    question = (
        f"This Pico holds another program ({file_names}). "
        "Replace it with Spadille? A copy stays on the Pico."
    )
    if not confirm(question):
        raise UserError("The Pico was left as it was.")


def _back_up_foreign_file(device: DeviceClient, path: str, data: bytes) -> str:
    """Store `data` on `device` under a name with its checksum, and return a note for the user."""
    file_name = path.removeprefix("/")
    backup_name = f"{file_name.removesuffix('.py')}-{zlib.crc32(data):08x}.py"
    device.write_file(f"/{backup_name}", data)
    return f"The other program's {file_name} is kept on the Pico as {backup_name}."
