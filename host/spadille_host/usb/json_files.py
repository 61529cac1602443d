"""Reading of a device's config.json and settings.json."""

import json

from spadille_host.config.model import JsonObject
from spadille_host.usb.device_client import DeviceClient


def read_json_object(device: DeviceClient, path: str) -> JsonObject | None:
    """Return the object stored at `path`: empty if the file is missing, None if it is corrupt."""
    try:
        data = json.loads(device.read_file(path) or b"{}")
    except ValueError, RecursionError:
        return None
    return data if isinstance(data, dict) else None
