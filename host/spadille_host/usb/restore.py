"""Copying of the ledger directory's sessions to a device."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from spadille.storage.device_paths import BLOCK_BYTES, SETTINGS_PATH
from spadille_host import evening
from spadille_host.archive.branches import can_give_way
from spadille_host.archive.ledger_directory import list_ledgers
from spadille_host.archive.ledger_index import get_valid_id
from spadille_host.archive.ledger_merge import LedgerCopy
from spadille_host.config.model import JsonObject
from spadille_host.errors import UserError
from spadille_host.firmware_build.bundle import BUNDLE_BUDGET_BYTES
from spadille_host.i18n.formatting import format_session_count
from spadille_host.i18n.message import Message
from spadille_host.usb.active_sessions import (
    find_open_session_ids,
    get_suspended_session_ids,
    read_settings,
)
from spadille_host.usb.device_client import (
    ConfirmCallback,
    DeviceClient,
    ProgressCallback,
    count_blocks,
)
from spadille_host.usb.fetch import get_device_ledger_path, list_sessions
from spadille_host.usb.fetch_cache import invalidate_fetch_caches
from spadille_host.usb.loss_detection import read_checkpoint_sizes

MAX_SUSPENDED_SESSIONS = 8
# The flash that a restore leaves free, for a firmware upgrade and for new sessions.
RESERVED_BYTES = BUNDLE_BUDGET_BYTES + 24 * BLOCK_BYTES


@dataclass(frozen=True)
class _ArchivedLedger:
    session_id: str
    data: bytes
    date: str
    is_unfinished: bool


def restore_sessions(
    device: DeviceClient,
    ledger_directory: Path,
    confirm: ConfirmCallback,
    on_progress: ProgressCallback | None = None,
) -> str:
    """Add the sessions that `device` lacks, complete or repair the others, and return a report.

    `confirm` is called if only some of the sessions fit.
    """
    device.require_firmware()
    report_lines: list[str] = []
    archived_ledgers = _read_archived_ledgers(ledger_directory, report_lines)
    settings = read_settings(device)
    present_ids = set(list_sessions(device).sizes_by_id)
    open_ids = find_open_session_ids(device, settings)

    pending_ledgers: list[_ArchivedLedger] = []
    for ledger in archived_ledgers:
        if ledger.session_id not in present_ids:
            pending_ledgers.append(ledger)
        elif merged_ledger := _merge_with_device_copy(device, ledger, open_ids, report_lines):
            pending_ledgers.append(merged_ledger)
    selected_ledgers = _select_fitting_ledgers(device, pending_ledgers, confirm)
    _write_ledgers(device, selected_ledgers, on_progress)
    present_ids.update(ledger.session_id for ledger in selected_ledgers)

    closed_ids = present_ids - open_ids
    unfinished_ids = [
        ledger.session_id
        for ledger in archived_ledgers
        if ledger.is_unfinished and ledger.session_id in closed_ids
    ]
    if suspended_count := _suspend_sessions(device, settings, unfinished_ids):
        report_lines.append(
            f"Put aside on the device, to play on: {format_session_count(suspended_count)}."
        )

    if selected_ledgers:
        session_count = format_session_count(len(selected_ledgers))
        report_lines.append(f"Restored {session_count} from {ledger_directory}.")
    else:
        report_lines.append("The device needed nothing more from the folder.")
    return "\n".join(report_lines)


def _read_archived_ledgers(
    ledger_directory: Path, report_lines: list[str]
) -> list[_ArchivedLedger]:
    """Return the ledgers, unfinished first, then newest first. Add errors to `report_lines`."""
    ledgers: list[_ArchivedLedger] = []
    for source in list_ledgers(ledger_directory):
        try:
            session = evening.read(source)
        except UserError as error:
            report_lines.append(error.message)
            continue
        report_lines += [notice.translate("en") for notice in source.notices]
        if session is None:
            report_lines.append(Message("notice.empty", source.name).translate("en"))
        elif session_id := get_valid_id(source.stem):
            data = source.read_bytes()
            table = session.state.table
            ledgers.append(_ArchivedLedger(session_id, data, table.date or "", not table.is_ended))
    if not ledgers:
        raise UserError(
            f"{ledger_directory} holds no ledgers that can be read. Name the folder with --folder."
        )
    return sorted(ledgers, key=lambda ledger: (ledger.is_unfinished, ledger.date), reverse=True)


def _merge_with_device_copy(
    device: DeviceClient, ledger: _ArchivedLedger, open_ids: set[str], report_lines: list[str]
) -> _ArchivedLedger | None:
    """Return `ledger` with the records of both copies, or None if the device's copy is to stay.

    If the device's copy is incomplete but cannot be replaced, add the reason to `report_lines`.
    """
    device_path = get_device_ledger_path(ledger.session_id)
    if device.has_file_content(device_path, ledger.data):
        return None
    archived_copy = LedgerCopy(ledger.data)
    device_copy = LedgerCopy(device.read_file(device_path) or b"")
    fork_event = archived_copy.find_fork_event(device_copy)
    if fork_event is None:
        merged_data = archived_copy.merge_with(device_copy).data
    elif can_give_way(device_copy, archived_copy, fork_event):
        merged_data = archived_copy.data
    else:
        report_lines.append(
            f"Session {ledger.session_id} has gone another way on the device, and stays so."
        )
        return None
    if merged_data == device_copy.data:
        return None
    has_lost_records = len(device_copy.data) < read_checkpoint_sizes(device).get(
        ledger.session_id, 0
    )
    if ledger.session_id in open_ids and not has_lost_records:
        report_lines.append(
            f"Session {ledger.session_id} is open on the device. Put it aside to restore it."
        )
        return None
    return replace(ledger, data=merged_data)


def _select_fitting_ledgers(
    device: DeviceClient, ledgers: list[_ArchivedLedger], confirm: ConfirmCallback
) -> list[_ArchivedLedger]:
    """Return the longest prefix of `ledgers` that leaves `RESERVED_BYTES` free on `device`."""
    available_blocks = count_blocks(device.get_free_bytes() - RESERVED_BYTES)
    fitting_ledgers: list[_ArchivedLedger] = []
    for ledger in ledgers:
        available_blocks -= count_blocks(len(ledger.data))
        if available_blocks < 0:
            break
        fitting_ledgers.append(ledger)

    if len(fitting_ledgers) == len(ledgers):
        return ledgers
    if not fitting_ledgers:
        raise UserError("The device has no room for these sessions. `spadille prune` makes room.")
    question = (
        f"The device has room for {len(fitting_ledgers)} of the {len(ledgers)} sessions. "
        "Restore the unfinished and the newest ones?"
    )
    if not confirm(question):
        raise UserError("The device was left as it was.")
    return fitting_ledgers


def _write_ledgers(
    device: DeviceClient, ledgers: list[_ArchivedLedger], on_progress: ProgressCallback | None
) -> None:
    if not ledgers:
        return
    invalidate_fetch_caches(device)
    total_bytes = sum(len(ledger.data) for ledger in ledgers)
    done_bytes = 0
    for ledger in ledgers:
        device.write_file(get_device_ledger_path(ledger.session_id), ledger.data)
        done_bytes += len(ledger.data)
        if on_progress:
            on_progress(done_bytes, total_bytes)


def _suspend_sessions(device: DeviceClient, settings: JsonObject, session_ids: list[str]) -> int:
    """Add `session_ids` to the suspended sessions, up to the limit. Return the number added."""
    suspended_ids = get_suspended_session_ids(settings)
    free_slot_count = max(0, MAX_SUSPENDED_SESSIONS - len(suspended_ids))
    candidate_ids = [session_id for session_id in session_ids if session_id not in suspended_ids]
    added_ids = candidate_ids[:free_slot_count]
    if added_ids:
        new_settings = settings | {"aside": suspended_ids + added_ids}
        device.write_file(SETTINGS_PATH, json.dumps(new_settings, ensure_ascii=False).encode())
    return len(added_ids)
