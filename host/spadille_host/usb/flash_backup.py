"""Backup of the ledgers that installing MicroPython or the firmware could overwrite."""

from pathlib import Path
from typing import NamedTuple

from spadille.storage.device_paths import CONFIG_PATH, SESSIONS_DIRECTORY
from spadille_host.i18n.formatting import format_session_count
from spadille_host.usb.device_client import DeviceClient, ProgressCallback
from spadille_host.usb.fetch import fetch_sessions, list_sessions
from spadille_host.usb.raw_flash import recover_device


class FlashBackup(NamedTuple):
    """The sessions that were saved, notes for the user, and the device's config.json if any."""

    session_ids: set[str]
    notes: list[str]
    config_data: bytes | None


def back_up_flash(
    device: DeviceClient, ledger_directory: Path, on_progress: ProgressCallback | None = None
) -> FlashBackup:
    """Store every ledger on the flash in `ledger_directory`, whether it is in a file or not."""
    results = (
        fetch_sessions(device, ledger_directory),
        recover_device(device, ledger_directory, on_progress),
    )
    session_ids = {
        session_id
        for result in results
        for session_id in (*result.new_ids, *result.grown_ids, *result.unchanged_ids)
    }
    notes = [note for result in results for note in result.notes]
    if session_ids:
        session_count = format_session_count(len(session_ids))
        notes.append(f"Saved {session_count} from the Pico's flash in {ledger_directory}.")
    return FlashBackup(session_ids, notes, device.read_file(CONFIG_PATH))


def apply_backup(device: DeviceClient, backup: FlashBackup) -> list[str]:
    """Set up a new file system on `device` from `backup`, and return notes for the user."""
    if backup.config_data and device.read_file(CONFIG_PATH) is None:
        device.write_file(CONFIG_PATH, backup.config_data)  # it holds the wiring
    if not backup.session_ids or list_sessions(device).sizes_by_id:
        return []
    # Without this directory, the firmware would report the saved sessions as missing.
    device.connection.call_agent("create_parent_directories", f"{SESSIONS_DIRECTORY}/")
    return ["`spadille restore` puts the saved sessions back on the device."]
