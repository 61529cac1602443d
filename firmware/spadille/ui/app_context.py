"""Defines `AppContext`, which gives screens access to the hardware, files, fonts and catalogs."""

from spadille.bundle_assets import open_asset
from spadille.i18n.catalog_cache import CatalogCache
from spadille.storage.device_paths import RESERVED_BLOCKS
from spadille.storage.session_store import SessionStore

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from spadille.graphics.box import View
    from spadille.graphics.fonts import Fonts
    from spadille.i18n.translator import Translator
    from spadille.storage.config_file import DeviceConfig

    class Platform(Protocol):
        """Declares what the app needs from the hardware. The runtime implements it."""

        def get_battery_state(self) -> str:
            """Return "usb", "good", "low" or "empty"."""
            ...

        def get_battery_millivolts(self) -> int: ...

        def get_today(self) -> str | None:
            """Return the date, as in "2027-01-05", or None if no host has set the clock."""
            ...

        def log_error(self, error: Exception) -> None: ...

        def has_flash_block(self, marker: bytes, prefix_length: int) -> bool:
            """Return whether a raw block has `marker` within its first `prefix_length` bytes."""
            ...

        def show_view(self, view: View) -> None:
            """Start a refresh to `view`, from a handler that blocks the event loop."""
            ...


BLOCKS_PER_SESSION = 4
UPGRADE_BLOCKS = 67  # the maximum size of the second copy of the firmware, during an upgrade
LOW_SPACE_SESSION_COUNT = 10


class AppContext:
    """Holds the services and caches that all application states share."""

    def __init__(self, platform: Platform, fonts: Fonts) -> None:
        self.platform = platform
        self.fonts = fonts
        self.store = SessionStore("")
        self.catalogs = CatalogCache(open_asset)
        self._config: DeviceConfig | None = None
        self._menu_translators: dict[str, Translator] = {}

    def get_config(self) -> DeviceConfig:
        """Return the configuration from the host, which is empty if its file is corrupt."""
        if self._config is None:
            from spadille.storage.config_file import DeviceConfig, load_config

            self._config = load_config() or DeviceConfig({}, {})
        return self._config

    def get_menu_translator(self, language: str) -> Translator:
        if language not in self._menu_translators:
            self._menu_translators[language] = self.catalogs.get_menu_translator(language)
        return self._menu_translators[language]

    def release_menu_caches(self, play_translator: Translator) -> None:
        """Drop the configuration, and every catalog that `play_translator` does not use."""
        self._config = None
        self._menu_translators.clear()
        self.catalogs.release_unused(play_translator)

    def estimate_remaining_sessions(self) -> int | None:
        """Return how many more sessions fit in flash, or None if space is not low.

        Space is low when at most LOW_SPACE_SESSION_COUNT sessions fit beside an upgrade. The
        estimate itself includes the space for the upgrade.
        """
        free_blocks = self.store.free_blocks
        if free_blocks is None:
            return None
        usable_blocks = free_blocks - RESERVED_BLOCKS
        if usable_blocks - UPGRADE_BLOCKS > LOW_SPACE_SESSION_COUNT * BLOCKS_PER_SESSION:
            return None
        return max(0, usable_blocks) // BLOCKS_PER_SESSION
