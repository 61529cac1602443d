"""The sessions that a device has open or suspended, which `prune` and `restore` must respect."""

import json

from spadille.ledger.record_codec import decode_record
from spadille.storage.device_paths import (
    CHECKPOINT_PATH,
    JOURNAL_SUFFIX,
    SETTINGS_PATH,
    WORK_DIRECTORY,
)
from spadille_host.config.model import JsonObject
from spadille_host.usb.device_client import DeviceClient
from spadille_host.usb.json_files import read_json_object


def read_settings(device: DeviceClient) -> JsonObject:
    """Return settings.json. Like the firmware, treat a missing or corrupt file as empty."""
    return read_json_object(device, SETTINGS_PATH) or {}


def get_suspended_session_ids(settings: JsonObject) -> list[str]:
    session_ids = settings.get("aside")
    if not isinstance(session_ids, list):
        return []
    return [session_id for session_id in session_ids if isinstance(session_id, str)]


def find_open_session_ids(device: DeviceClient, settings: JsonObject) -> set[str]:
    """Return the open session, and each one with a correction that is still in its journal."""
    session_ids = {
        file_name.removesuffix(JOURNAL_SUFFIX)
        for file_name in device.list_file_sizes(WORK_DIRECTORY)
        if file_name.endswith(JOURNAL_SUFFIX)
    }
    if "open" in settings:
        session_ids.add(str(settings["open"]))
    elif checkpoint_session_id := _read_checkpoint_session_id(device):
        session_ids.add(checkpoint_session_id)  # the firmware falls back to it too
    return session_ids


def _read_checkpoint_session_id(device: DeviceClient) -> str | None:
    record = decode_record((device.read_file(CHECKPOINT_PATH) or b"").strip())
    if record is None:
        return None
    session_id, *_ = json.loads(record.content)
    return session_id
