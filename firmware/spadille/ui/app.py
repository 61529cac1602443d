"""Defines `App`, which turns key presses into screens. The event loop drives it.

For each press the loop calls `handle_key`, `draw_screen` and `save_state`, and later
`on_screen_shown`. Between presses it calls `run_idle_task`.
"""

import gc

from spadille.ui import (
    app_state,  # noqa: F401  (loaded before the module snapshot, so that it is resident)
    module_loader,
)
from spadille.ui.app_context import AppContext
from spadille.ui.key_codes import KEY_BACK
from spadille.ui.prefetch import Prefetcher
from spadille.ui.screen import DEFERRED_WRITE, DeferredScreen, Screen
from spadille.ui.screens.play import build_home_screen
from spadille.ui.state_writer import StateWriter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.graphics.renderer import DirtyRegion, Renderer, RenderPlan
    from spadille.ui.app_context import Platform
    from spadille.ui.app_state import AppState

# Objects never move. Collecting before garbage fills the heap keeps live objects low, and the top
# unfragmented. A threshold counts call frames too, so about 60% of its bytes become garbage. Play's
# threshold follows its free heap, which is usually larger, since each collection costs energy.
_MENU_GC_THRESHOLD_BYTES = 30_000
_GC_THRESHOLD_DISABLED = -1


class App:
    """Holds the current screen, runs its key handlers and saves the resulting state."""

    def __init__(self, platform: Platform, renderer: Renderer, use_prefetch: bool = True) -> None:
        """Restore the state from flash, and build the first screen."""
        module_loader.mark_modules_resident()
        # Imported after that call, so that the module is unloaded after start-up.
        from spadille.ui.restore_state import apply_clock_date, check_for_data_loss, restore_state

        self.renderer = renderer
        self._use_prefetch = use_prefetch
        self._pending_key_code: int | None = None  # a pressed key whose handler has not run yet
        self._is_cleanup_due = True
        self._play_gc_threshold_bytes = _MENU_GC_THRESHOLD_BYTES
        state = restore_state(AppContext(platform, renderer.fonts))
        self._state_writer = StateWriter(state)
        if platform.get_battery_state() != "empty":
            self._state_writer.mark_session_unsaved()  # so that a rebuilt checkpoint is written
            state = apply_clock_date(state)
        self._set_screen(check_for_data_loss(state) or build_home_screen(state))

    @property
    def is_between_hands(self) -> bool:
        """Return whether the menu is closed and no hand is being entered."""
        state = self.screen.state
        has_answers = state.draft and state.draft.labels
        return not (state.is_menu_open or has_answers)

    def show_crash_notice(self, summary: str) -> None:
        """Show the home screen with a warning that contains the exception's `summary`."""
        state = self.screen.state
        warning_text = state.play_translator.translate("notice.crashed", summary)
        self._set_screen(build_home_screen(state.with_warning(warning_text)))
        self._replace_placeholder()

    def handle_key(self, key_code: int) -> None:
        """Process a press. If its plan is prefetched, its handler runs only after the drawing."""
        self._run_pending_key()
        self._replace_placeholder()
        if self.is_input_blocked:
            return
        self._pending_key_code = key_code
        plan = self._prefetcher and self._prefetcher.get_plan(key_code)
        if plan:
            self._pending_plan = plan
        else:
            self._run_pending_key()

    def draw_screen(self) -> list[DirtyRegion]:
        """Pass the newest view to the renderer, and return the regions that have changed."""
        self._replace_placeholder()
        plan = self._pending_plan
        self._pending_plan = None
        if plan:
            return self.renderer.apply_plan(plan)
        return self.renderer.update_view(self.screen.view)

    def on_screen_shown(self) -> None:
        """Accept input again, now that the panel has finished its refresh."""
        self.is_input_blocked = False

    def save_state(self) -> bool:
        """Write the current state to flash. Return whether the screen must be drawn again."""
        self._run_pending_key()
        if self.screen.is_transient and self.screen.view == self.renderer.displayed_view:
            # The handler runs while the panel refreshes. It can block the event loop for a minute.
            self._release_unused_memory()
            self._pending_key_code = KEY_BACK
            self._run_pending_key()
        self._replace_placeholder()
        self._try_write_state()
        return self.screen.view != self.renderer.displayed_view

    def run_idle_task(self) -> bool:
        """Do a short piece of background work. Return whether more remains."""
        if self._is_cleanup_due:
            self._release_unused_memory()
            if self.screen.is_in_play():
                gc.collect()
                self._play_gc_threshold_bytes = gc.mem_free() * 3 // 4
        if self._prefetcher and self._prefetcher.prefetch_next_key():
            self._enable_early_collection()
            return True
        # A collection between the next press and its drawing would delay the refresh.
        gc.threshold(_GC_THRESHOLD_DISABLED)
        return False

    def _run_pending_key(self) -> None:
        """Run the handler of the pending key, if any, and switch to the resulting screen.

        Handlers are called directly from here, since the stack has few frames to spare.
        """
        key_code = self._pending_key_code
        if key_code is None:
            return
        self._pending_key_code = None
        handler = self.screen.get_key_handler(key_code)
        if handler is None:
            return
        self._enable_early_collection()
        state = self.screen.state
        cached_screen = self._prefetcher and self._prefetcher.take_screen(key_code)
        result = cached_screen or handler(state)
        while isinstance(result, DeferredScreen):
            try:
                if result.reason == DEFERRED_WRITE:
                    self._state_writer.prepare_ledger_write(state)
                result = result.build_screen()
            except OSError as error:
                self._show_write_error(error, None)
                return
            if self.screen.is_write_error and isinstance(result, Screen):
                self._state_writer.mark_saved(result.state)  # it has just been read from flash
        if _is_dropping_unsaved_session(state, result.state) and not self._try_write_state():
            return
        if not (self.screen.is_in_play() and result.is_in_play()):
            self._is_cleanup_due = True
        self._set_screen(result, key_code == KEY_BACK)

    def _replace_placeholder(self) -> None:
        """If the menu has just closed, free its memory, and then build the home screen."""
        placeholder = self.screen
        if placeholder.is_home_placeholder:
            self._release_unused_memory()
            build_replacement = placeholder.get_key_handler(KEY_BACK)
            screen = build_replacement and build_replacement(placeholder.state)
            assert isinstance(screen, Screen)
            screen.blocks_input = placeholder.blocks_input
            self._set_screen(screen)
            self._is_cleanup_due = True

    def _set_screen(self, screen: Screen, is_after_back: bool = False) -> None:
        self.screen = screen
        self.is_input_blocked = screen.blocks_input
        self._pending_plan: RenderPlan | None = None
        can_prefetch = self._use_prefetch and not (
            screen.is_home_placeholder or screen.is_transient
        )
        self._prefetcher = (
            Prefetcher(screen, self.renderer, is_after_back) if can_prefetch else None
        )

    def _try_write_state(self) -> bool:
        """Save the current screen's state. On failure, show the error screen and return False."""
        if not self.screen.is_write_error:
            try:
                self._state_writer.write_changes(self.screen.state)
            except OSError as error:
                self._show_write_error(error, self.screen)
                return False
        return True

    def _show_write_error(self, error: OSError, retry_screen: Screen | None) -> None:
        build_screen = module_loader.load_screen_builder("write_error.build_write_error_screen")
        self._set_screen(build_screen(self.screen.state, error.args[0], retry_screen))

    def _enable_early_collection(self) -> None:
        is_in_play = self.screen.is_in_play()
        gc.threshold(self._play_gc_threshold_bytes if is_in_play else _MENU_GC_THRESHOLD_BYTES)

    def _release_unused_memory(self) -> None:
        """Release what only the menus needed. Inside a submenu, only other games can go."""
        self._is_cleanup_due = False
        state = self.screen.state
        objects_in_use: list[object] = [self.screen]
        if state.session:
            game = state.session.game
            objects_in_use += [state.draft, game]
            objects_in_use += game.__dict__.values()  # these include its cached auction
        if self.screen.is_root or self.screen.is_transient:
            module_loader.unload_unused_modules(objects_in_use)
            state.context.release_menu_caches(state.play_translator)
        else:
            module_loader.unload_other_games(objects_in_use)


def _is_dropping_unsaved_session(state: AppState, next_state: AppState) -> bool:
    """Return whether `state` has unsaved records of a session that `next_state` has left."""
    session = state.session
    if session is None or not session.unsaved_records:
        return False
    return next_state.session is None or next_state.session.session_id != session.session_id
