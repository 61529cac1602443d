"""The event loop: passes keys to the app, sends its screen to the panel, and sleeps in between."""

from time import ticks_diff, ticks_ms

from spadille.board.keyboard_interrupt import allow_keyboard_interrupt, defer_keyboard_interrupt
from spadille.board.ssd1683 import PanelTimeoutError
from spadille.runtime.display_power import BUSY_POLL_MS, DEEP_SLEEP_MS, run_due_panel_action

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from spadille.board.board import Board
    from spadille.graphics.dirty_regions import DirtyRegion
    from spadille.graphics.renderer import Renderer

    class Application(Protocol):
        """What the event loop requires of an app."""

        renderer: Renderer

        @property
        def is_input_blocked(self) -> bool:
            """Whether keys are ignored until the current screen has been shown."""
            ...

        @property
        def is_between_hands(self) -> bool:
            """Whether a full refresh, which takes seconds, would not disturb the players."""
            ...

        def handle_key(self, key_code: int) -> None:
            """Process one key press. Several can arrive before the next `draw_screen`."""
            ...

        def draw_screen(self) -> list[DirtyRegion]:
            """Give the current screen to `renderer`, and return the regions that changed."""
            ...

        def on_screen_shown(self) -> None:
            """Note that the refresh has ended, so the screen is readable."""
            ...

        def save_state(self) -> bool:
            """Write any changes to flash, and return whether the screen must be drawn again."""
            ...

        def run_idle_task(self) -> bool:
            """Do a short piece of optional work, and return whether more remains."""
            ...


# The most recently created loop. The crash handler and the simulator find the app through it.
active_loop: EventLoop | None = None


class EventLoop:
    """Runs `app` on `board`. Call `start` once, and then `run_step` repeatedly."""

    def __init__(self, board: Board, app: Application) -> None:
        global active_loop
        active_loop = self
        self.board = board
        self.app = app
        self.press_count = 0
        self.max_sleep_ms = DEEP_SLEEP_MS
        self._last_shown_ms = ticks_ms()
        self._shown_refresh_count = -1
        self._needs_draw = False
        self._needs_save = False
        self._needs_shown_callback = True
        self._has_idle_work = True
        board.panel.set_row_source(app.renderer.render_rows)

    def start(self) -> None:
        """Show the first screen. The old picture is unknown, so this takes a full refresh."""
        self.app.draw_screen()
        defer_keyboard_interrupt()
        self.board.panel.start_full_refresh()
        self._save_state()

    def run_step(self) -> None:
        """Pass all queued keys to the app, and then do the most urgent pending task, or sleep."""
        pop_key = self.board.keypad.pop_key
        while (key_code := pop_key()) is not None:
            self.press_count += 1
            self._needs_draw = True
            self._needs_save = True
            self.app.handle_key(key_code)

        is_panel_busy = self.board.panel.is_busy()
        if self._needs_draw and not is_panel_busy:
            # Draw first, so that the slow write to flash overlaps with the refresh.
            self._draw_screen()
            self._save_state()
        elif self._needs_save:
            self._save_state()
        elif self._needs_shown_callback and not is_panel_busy:
            self._report_screen_shown()
        else:
            self._run_idle_step(is_panel_busy)

    def close(self) -> None:
        """Save pending changes, and leave the panel in deep sleep."""
        defer_keyboard_interrupt()
        try:
            if self._needs_save:
                self._save_state()
        finally:
            self.board.panel.shut_down()

    def _draw_screen(self) -> None:
        panel = self.board.panel
        try:
            if not panel.is_awake:
                panel.wake_up()
            dirty_regions = self.app.draw_screen()
            if dirty_regions:
                panel.start_partial_refresh(dirty_regions)
        except PanelTimeoutError:
            self._save_state()
            raise
        self._needs_draw = False
        self._needs_shown_callback = True
        self._has_idle_work = True

    def _save_state(self) -> None:
        # Measure the battery under the panel's load, just before the app decides whether to write.
        self.board.power_supply.measure_voltage()
        self._needs_save = False
        keypad = self.board.keypad
        keypad.flash_busy_since_ms = ticks_ms()
        keypad.is_flash_busy = True
        try:
            if self.app.save_state():
                self._needs_draw = True
        finally:
            keypad.is_flash_busy = False

    def _report_screen_shown(self) -> None:
        self._needs_shown_callback = False
        # A press that changes nothing must not postpone switching the high voltage off.
        panel = self.board.panel
        if panel.partial_refresh_count != self._shown_refresh_count or not panel.is_high_voltage_on:
            self._shown_refresh_count = panel.partial_refresh_count
            self._last_shown_ms = ticks_ms()
        if self.app.is_input_blocked:
            self._has_idle_work = True  # The callback unblocks the keys, which enables prefetching.
        self.app.on_screen_shown()

    def _run_idle_step(self, is_panel_busy: bool) -> None:
        """Run one idle task, or sleep. Only here can Ctrl-C interrupt the loop."""
        if self._has_idle_work and not self._needs_draw:
            allow_keyboard_interrupt()
            self._has_idle_work = self.app.run_idle_task()
        else:
            timeout_ms = BUSY_POLL_MS
            if not is_panel_busy:
                idle_ms = ticks_diff(ticks_ms(), self._last_shown_ms)
                can_refresh_fully = self.app.is_between_hands
                timeout_ms = run_due_panel_action(self.board.panel, idle_ms, can_refresh_fully)
            allow_keyboard_interrupt()
            self.board.sleep_until_event(min(timeout_ms, self.max_sleep_ms))
        defer_keyboard_interrupt()
