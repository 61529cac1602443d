"""Comparison of a device's ledger files with its raw flash, to find what the files have lost."""

from collections.abc import Iterator, Mapping

from spadille.storage.device_paths import CHECKPOINT_PATH, ERRNO_NO_SUCH_FILE, SESSIONS_DIRECTORY
from spadille_host.recovery.records import get_checkpoint_sizes, parse_record, parse_records
from spadille_host.recovery.scan import FlashScan
from spadille_host.usb.active_sessions import read_settings
from spadille_host.usb.device_client import DeviceClient
from spadille_host.usb.transport import DeviceError


def describe_losses(
    device: DeviceClient, scan: FlashScan, ledgers: Mapping[str, bytes]
) -> Iterator[str]:
    """Yield a sentence for each loss. `ledgers` has the data of the device's files, by id."""
    if scan.sessions and not _has_sessions_directory(device):
        yield "The file system is new, but the flash still holds sessions."
        return

    shortened_ids = {
        session.session_id
        for session in scan.sessions
        if session.session_id in ledgers
        and max(record.event_number for record in session.records)
        > _get_last_event_number(ledgers[session.session_id])
    }
    checkpoint_sizes = read_checkpoint_sizes(device)
    for session_id, size_bytes in checkpoint_sizes.items():
        if session_id in ledgers and len(ledgers[session_id]) < size_bytes:
            shortened_ids.add(session_id)
    for session_id in sorted(shortened_ids):
        yield f"Session {session_id} is shorter than it was."

    # Any other session that is only on the raw flash may have been pruned.
    known_ids = {session.session_id for session in scan.sessions} | checkpoint_sizes.keys()
    open_id = str(read_settings(device).get("open"))
    if open_id in known_ids and open_id not in ledgers:
        yield f"Session {open_id} is open, but its ledger is gone."


def read_checkpoint_sizes(device: DeviceClient) -> dict[str, int]:
    """Return the ledger size that the checkpoint records, by session id. It has one at most."""
    return get_checkpoint_sizes(parse_records(device.read_file(CHECKPOINT_PATH) or b""))


def _get_last_event_number(data: bytes) -> int:
    """Return the number of the last event, taking each corrupt line after it for another event."""
    for corrupt_line_count, line in enumerate(filter(None, reversed(data.splitlines()))):
        if record := parse_record(line):
            return record.event_number + corrupt_line_count
    return -1


def _has_sessions_directory(device: DeviceClient) -> bool:
    try:
        device.connection.call_agent("begin_listing", SESSIONS_DIRECTORY)
    except DeviceError as error:
        if error.cause != ERRNO_NO_SUCH_FILE:
            raise
        return False
    return True
