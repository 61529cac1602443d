"""Communication with a device over USB.

Nothing in this package prints or prompts: callers pass callbacks for progress and confirmation.
"""

from spadille_host.usb.device_client import (
    ConfirmCallback,
    DeviceClient,
    ProgressCallback,
    connect_device,
)
from spadille_host.usb.fetch import FetchResult, fetch_sessions
from spadille_host.usb.install import install_firmware

__all__ = [
    "ConfirmCallback",
    "DeviceClient",
    "FetchResult",
    "ProgressCallback",
    "connect_device",
    "fetch_sessions",
    "install_firmware",
]
