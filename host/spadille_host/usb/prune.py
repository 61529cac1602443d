"""Removal of finished sessions from a device, once the ledger directory holds them."""

from pathlib import Path

from spadille_host.archive.ledger_directory import LedgerDirectory
from spadille_host.errors import UserError
from spadille_host.i18n.formatting import format_session_count
from spadille_host.usb.active_sessions import (
    find_open_session_ids,
    get_suspended_session_ids,
    read_settings,
)
from spadille_host.usb.device_client import DeviceClient, ProgressCallback
from spadille_host.usb.fetch import get_device_ledger_path, list_sessions, read_sessions


def prune_sessions(
    device: DeviceClient, ledger_directory: Path, on_progress: ProgressCallback | None = None
) -> str:
    """Copy every session to `ledger_directory`, remove the inactive ones, and return a report.

    The fetch cache is not used: each ledger is read from the device before it is removed.
    """
    settings = read_settings(device)
    listing = list_sessions(device)
    active_ids = find_open_session_ids(device, settings) | set(get_suspended_session_ids(settings))
    retained_ids = active_ids & listing.sizes_by_id.keys()

    report_lines = list(listing.notes)
    archive = LedgerDirectory(ledger_directory)
    for session_id, data in read_sessions(device, listing.sizes_by_id, on_progress):
        if data:
            if note := archive.store_ledger(session_id, data).note:
                report_lines.append(note)
            _verify_stored_ledger(archive, session_id, data)
        if session_id not in retained_ids:
            device.remove_file(get_device_ledger_path(session_id))

    if removed_count := len(listing.sizes_by_id) - len(retained_ids):
        report_lines.append(
            f"Removed {format_session_count(removed_count)} from the device. "
            f"The copies are in {ledger_directory}."
        )
    else:
        report_lines.append("The device has no finished sessions to remove.")
    if retained_ids:
        report_lines.append(
            f"Left {format_session_count(len(retained_ids))} that the device has open or put aside."
        )
    report_lines.append(f"{device.get_free_bytes() // 1024} KB are free.")
    return "\n".join(report_lines)


def _verify_stored_ledger(archive: LedgerDirectory, session_id: str, data: bytes) -> None:
    """Read the stored copy back, and raise UserError if it lacks a record of `data`."""
    if not archive.has_records(session_id, data):
        raise UserError(
            f"{archive.path} did not keep session {session_id}. Check that disk for faults."
        )
