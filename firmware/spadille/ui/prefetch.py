"""Runs the key handlers of the current screen in idle time, and caches their render plans.

Building a screen takes the chip up to a few hundred milliseconds. With a cached plan, the app
starts the panel refresh at once, and runs the handler while the panel is busy. This is only an
optimization: the app shows the same screens without it.
"""

import gc

from spadille.ui.key_codes import KEY_BACK, KEY_MENU
from spadille.ui.module_loader import take_module_snapshot, unload_modules_since
from spadille.ui.screen import DEFERRED_IMPORT, DeferredScreen, Screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.graphics.renderer import Renderer, RenderPlan

# Below this much free heap, menus are not prefetched. Opening another module's screen takes more.
_MIN_FREE_BYTES_IN_MENUS = 38_000
_MIN_FREE_BYTES_FOR_IMPORT = 41_000


class Prefetcher:
    """Caches the result of each key of one screen.

    Usually only the plan is cached: five screens, each with its own session, would take too much
    heap. Questions in mid-hand share their session, so those screens are cached as well.
    """

    def __init__(self, screen: Screen, renderer: Renderer, is_after_back: bool) -> None:
        self._screen = screen
        self._renderer = renderer
        self._plans: dict[int, RenderPlan] = {}
        self._question_screens: dict[int, Screen] = {}
        # After Back, another Back is prefetched too, and its replay of the hand needs the heap.
        self._can_cache_screens = screen.is_in_hand() and not is_after_back
        self._next_key_code = 0
        # In mid-hand, Back and Menu are too rare to justify the energy. But one Back is often
        # followed by another, which has to replay the whole hand.
        self._last_key_code = KEY_MENU
        if screen.is_in_hand():
            self._last_key_code = KEY_BACK if is_after_back else KEY_BACK - 1

    def get_plan(self, key_code: int) -> RenderPlan | None:
        return self._plans.get(key_code)

    def take_screen(self, key_code: int) -> Screen | None:
        """Return the cached screen for `key_code`, if any, and free everything else."""
        screen = self._question_screens.get(key_code)
        # Clear in place: a stale pointer on the stack would keep a replaced dict's contents alive.
        self._plans.clear()
        self._question_screens.clear()
        return screen

    def prefetch_next_key(self) -> bool:
        """Run the handler of one more key. Return whether any keys remain."""
        screen = self._screen
        key_code = self._next_key_code
        if key_code > self._last_key_code:
            return False
        self._next_key_code += 1
        handler = screen.get_key_handler(key_code)
        if handler is None:
            return key_code < self._last_key_code
        if not screen.is_in_play() and not _has_free_heap(_MIN_FREE_BYTES_IN_MENUS):
            self._next_key_code = self._last_key_code + 1
            return False
        # The handlers are called directly from here, since the stack has few frames to spare.
        try:
            result = handler(screen.state)
            if isinstance(result, DeferredScreen) and self._can_run_early(result, key_code):
                snapshot = take_module_snapshot()
                try:
                    result = result.build_screen()
                finally:
                    unload_modules_since(snapshot)
        except Exception:
            result = None  # if the key is pressed, the exception recurs and is logged then
        if isinstance(result, Screen) and not result.is_home_placeholder:
            self._cache_result(key_code, result)
        return key_code < self._last_key_code

    def _can_run_early(self, deferred: DeferredScreen, key_code: int) -> bool:
        # Undo, which is Back between hands, is too rare to justify an import after every hand.
        is_undo = key_code == KEY_BACK and self._screen.is_in_play()
        if deferred.reason != DEFERRED_IMPORT or is_undo:
            return False
        return _has_free_heap(_MIN_FREE_BYTES_FOR_IMPORT)

    def _cache_result(self, key_code: int, screen: Screen) -> None:
        if screen.blocks_input:
            # This key completes the hand, and so may the remaining keys. Scoring needs the heap.
            self._question_screens.clear()
            self._can_cache_screens = False
        elif self._can_cache_screens:
            self._question_screens[key_code] = screen
        self._plans[key_code] = self._renderer.plan_view(screen.view)


def _has_free_heap(min_bytes: int) -> bool:
    if gc.mem_free() < min_bytes:
        gc.collect()
    return gc.mem_free() >= min_bytes
