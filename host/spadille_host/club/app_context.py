"""The state that all requests to the club's page share."""

import re
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from flask import current_app

from spadille.i18n.translator import LANGUAGES
from spadille_host import usb
from spadille_host.club.config_differences import SettingDifference
from spadille_host.config import Config
from spadille_host.config.editor import create_config_file, update_config_file
from spadille_host.config.model import TomlTable
from spadille_host.config.toml_normalizer import MAX_FILE_BYTES
from spadille_host.errors import UserError
from spadille_host.i18n.translator import get_system_language
from spadille_host.season import annotations
from spadille_host.season.club_config import (
    CLUB_CONFIG_FILE_NAME,
    get_club_language,
    load_club_config,
)
from spadille_host.season.repository import SeasonRepository

CONTEXT_CONFIG_KEY = "APP_CONTEXT"

_MAX_NOTIFICATION_COUNT = 10
_MAX_UPLOAD_COUNT = 4
_LANGUAGE_LINE_PATTERN = re.compile(rf"(?m)^[ \t]*language\W+({'|'.join(LANGUAGES)})\b")


@dataclass
class UndoAction:
    """The form that reverts a change: the `url` to post to, and its hidden `fields`."""

    url: str
    fields: dict[str, str]


@dataclass
class Notification:
    """A line to show at the top of the next page."""

    text: str  # In the club's language.
    detail: str = ""  # Only an unexpected exception has one, for a bug report.
    is_error: bool = False
    undo_action: UndoAction | None = None
    rejected_fields: dict[str, str] = field(default_factory=dict)  # Refills the form on that page.


@dataclass
class Upload:
    """A spreadsheet that is held in memory while the user previews its import."""

    upload_id: str
    file_name: str
    content: bytes


class AppContext:
    """One ledger directory and one device. A `device_port` of None means any connected device."""

    def __init__(self, ledger_directory: Path, device_port: str | None = None) -> None:
        self.ledger_directory = ledger_directory
        self.device_port = device_port
        self.device_lock = threading.Lock()
        self.stop_requested = threading.Event()
        self.uploads: deque[Upload] = deque(maxlen=_MAX_UPLOAD_COUNT)
        # The differences that the latest attempt to send the settings asked about.
        self.config_differences: list[SettingDifference] = []
        self._notifications: deque[Notification] = deque(maxlen=_MAX_NOTIFICATION_COUNT)
        self._notifications_lock = threading.Lock()

    def queue_notification(self, notification: Notification) -> None:
        with self._notifications_lock:
            self._notifications.append(notification)

    def drain_notifications(self) -> list[Notification]:
        """Remove and return the pending notifications. Each goes to exactly one request."""
        with self._notifications_lock:
            notifications = list(self._notifications)
            self._notifications.clear()
        return notifications

    @property
    def config_path(self) -> Path:
        return self.ledger_directory / CLUB_CONFIG_FILE_NAME

    def load_config(self) -> Config:
        return load_club_config(self.ledger_directory)

    def update_config(self, changes: TomlTable) -> None:
        """Write `changes` to the configuration file, creating the file if necessary."""
        with self.lock_directory():
            if self.config_path.exists():
                update_config_file(self.config_path, changes)
            else:
                language = changes.get("language", self.load_language())
                create_config_file(self.config_path, language, changes)

    def load_language(self) -> str:
        """Return the club's language. Never raise, because error pages need a language too."""
        try:
            return get_club_language(self.load_config())
        except UserError, OSError:
            return self._find_language_line() or get_system_language()

    def _find_language_line(self) -> str | None:
        """Return the language that an invalid configuration file selects, if that is readable."""
        with (
            suppress(OSError),
            self.config_path.open(encoding="utf-8-sig", errors="ignore") as file,
        ):
            if match := _LANGUAGE_LINE_PATTERN.search(file.read(MAX_FILE_BYTES)):
                return match[1]
        return None

    def load_repository(self) -> SeasonRepository:
        return SeasonRepository(self.ledger_directory)

    def load_annotations(self) -> annotations.SeasonAnnotations:
        return annotations.load_annotations(self.ledger_directory)

    def edit_annotations(self) -> AbstractContextManager[annotations.SeasonAnnotations]:
        return annotations.edit_annotations(self.ledger_directory)

    def lock_directory(self) -> AbstractContextManager[None]:
        return annotations.lock_directory(self.ledger_directory)

    @contextmanager
    def connect_device(self) -> Iterator[usb.DeviceClient]:
        """Connect to the device, once no other request is using it."""
        with self.device_lock, usb.connect_device(self.device_port) as device:
            yield device


def get_context() -> AppContext:
    """Return the context of the application that is handling the current request."""
    return current_app.config[CONTEXT_CONFIG_KEY]
