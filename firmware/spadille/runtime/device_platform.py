"""`DevicePlatform`: the services that the app needs from the device while a key handler runs."""

from time import sleep_ms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.board.board import Board
    from spadille.graphics.box import View
    from spadille.graphics.renderer import Renderer


class DevicePlatform:
    """Gives the app the battery, clock, crash log, flash and panel, without exposing `board`."""

    def __init__(self, board: Board, renderer: Renderer) -> None:
        self._board = board
        self._renderer = renderer

    def get_battery_state(self) -> str:
        """Return "usb", "good", "low" or "empty"."""
        return self._board.power_supply.get_state()

    def get_battery_millivolts(self) -> int:
        return self._board.power_supply.millivolts

    def get_today(self) -> str | None:
        """Return the date as in "2027-01-05", or None if no host has set the clock."""
        year_month_day = self._board.get_today()
        return "%04d-%02d-%02d" % year_month_day if year_month_day else None

    def log_error(self, error: BaseException) -> None:
        """Add the traceback of `error`, which the app has handled, to the crash log."""
        from spadille.runtime.crash_log import log_exception  # Rarely needed.

        log_exception(error, self._board)

    def has_flash_block(self, marker: bytes, prefix_length: int) -> bool:
        from spadille.board.raw_flash import has_block_with_marker  # Rarely needed.

        return has_block_with_marker(marker, prefix_length)

    def show_view(self, view: View) -> None:
        """Wait until the panel is idle, and start a refresh to `view` without the event loop."""
        panel = self._board.panel
        while panel.is_busy():
            sleep_ms(1)
        if not panel.is_awake:
            panel.wake_up()
        dirty_regions = self._renderer.update_view(view)
        if dirty_regions:
            panel.start_partial_refresh(dirty_regions)
