"""Defines `Screen` and the functions that create key handlers.

A key handler takes an `AppState` and returns the next `Screen`. It has no side effects, so it can
run before its key is pressed (see `prefetch`). A handler that must write to flash, import a module
or use much heap returns a `DeferredScreen` instead, and the app runs that after the press.
"""

# MicroPython parses no `type` statement, type parameter list or `*Arguments` annotation.
# ruff: noqa: UP007, UP044, UP047

from collections import namedtuple

from spadille.ui.key_codes import KEY_BACK, KEY_MENU
from spadille.ui.module_loader import is_screen_builder_loaded, load_screen_builder
from spadille.ui.screen_layout import FRAME_BOXES, build_key_labels

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import NamedTuple, TypeVarTuple, Union, Unpack

    from spadille.graphics.box import View
    from spadille.ui.app_state import AppState

    Arguments = TypeVarTuple("Arguments")
    HandlerResult = Union["Screen", "DeferredScreen"]
    KeyHandler = Callable[[AppState], HandlerResult]

    class KeyBinding(NamedTuple):
        """Holds the label and the handler of an answer key."""

        label: str
        handler: KeyHandler

    KeyBindings = Sequence[KeyBinding | None]  # indexed by key code; None is a blank key
else:
    KeyBinding = namedtuple("KeyBinding", ("label", "handler"))

# The reasons for a DeferredScreen.
DEFERRED_IMPORT = (
    0  # the only kind that may run before the press, if its modules are unloaded again
)
DEFERRED_HEAVY = 1  # it takes much heap or time, for example to load a game
DEFERRED_WRITE = 2


class Screen:
    """Holds a view, the state that it shows, and the handlers of the keys."""

    # True for play and the main menu, which need no module of any other screen.
    is_root = False
    # If True, presses are ignored until the screen is visible on the panel.
    blocks_input = False
    # If True, the Back handler runs by itself as soon as the screen has been drawn.
    is_transient = False
    # If True, this only stands for the home screen, which the app builds after it has freed the
    # menus. Both together would be the peak of heap use.
    is_home_placeholder = False
    # If True, the state is not saved and the Menu key is disabled.
    is_write_error = False
    # True for the result of an ended session.
    is_final_result = False

    def __init__(
        self, state: AppState, body: View, keys: KeyBindings, on_back: KeyHandler | None
    ) -> None:
        """Add the frame and the labels of `keys` to `body`, which includes the header."""
        self.state = state
        labels = [key.label if key else "" for key in keys]
        self.view = FRAME_BOXES + body + build_key_labels(state.context.fonts, labels)
        self._keys = keys
        self._on_back = on_back

    def is_in_play(self) -> bool:
        """Return whether this is the standings or a question about the current hand."""
        return self.is_root and not self.state.is_menu_open

    def is_in_hand(self) -> bool:
        """Return whether this is a play screen on which the hand has at least one answer."""
        return self.is_in_play() and bool(self.state.draft.labels)

    def get_key_handler(self, key_code: int) -> KeyHandler | None:
        """Return the handler for `key_code`, or None if that key does nothing."""
        if key_code == KEY_MENU:
            if self.is_write_error:
                return None
            return bind_lazy_handler("main_menu.toggle_menu", self)
        if key_code == KEY_BACK:
            return self._on_back
        if key_code >= len(self._keys):
            return None
        key = self._keys[key_code]
        return key and key.handler


class DeferredScreen:
    """Holds a function that builds a screen, and the DEFERRED_* reason why it has not run yet."""

    def __init__(self, build_screen: Callable[[], HandlerResult], reason: int) -> None:
        self.build_screen = build_screen
        self.reason = reason


def bind_handler(
    build_screen: Callable[[AppState, Unpack[Arguments]], HandlerResult],
    *arguments: Unpack[Arguments],
) -> KeyHandler:
    """Return a handler that calls `build_screen(state, *arguments)`."""
    return lambda state: build_screen(state, *arguments)


def bind_deferred_handler(
    build_screen: Callable[[AppState, Unpack[Arguments]], HandlerResult],
    *arguments: Unpack[Arguments],
) -> KeyHandler:
    """Do the same as `bind_handler`, for a `build_screen` that is too costly to prefetch."""
    return lambda state: DeferredScreen(lambda: build_screen(state, *arguments), DEFERRED_HEAVY)


def bind_lazy_handler(builder_name: str, *arguments: object) -> KeyHandler:
    """Do the same as `bind_handler`, for a "module.function" that is imported on first use.

    `builder_name` must be a string literal, so that the minifier and the tests can find it.
    """

    def handle_key(state: AppState) -> HandlerResult:
        if is_screen_builder_loaded(builder_name):
            return load_screen_builder(builder_name)(state, *arguments)
        return DeferredScreen(
            lambda: load_screen_builder(builder_name)(state, *arguments), DEFERRED_IMPORT
        )

    return handle_key
