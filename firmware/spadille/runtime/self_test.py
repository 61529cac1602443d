"""The self-test of the panel, the keys and the battery.

It runs when a key is held at power-up, and `spadille doctor` runs it over USB.
"""

from time import ticks_diff, ticks_ms

from spadille import VERSION
from spadille.board.board_specs import KEY_PINS
from spadille.board.keyboard_interrupt import allow_keyboard_interrupt, defer_keyboard_interrupt
from spadille.board.ssd1683 import PanelTimeoutError
from spadille.bundle_assets import read_asset
from spadille.graphics.box import (
    ALIGN_CENTER,
    FONT_BODY,
    FONT_QUESTION,
    FONT_SMALL,
    SCREEN_HEIGHT,
    SCREEN_WIDTH,
    STYLE_INVERSE,
    Box,
)
from spadille.graphics.fonts import Fonts
from spadille.graphics.renderer import Renderer
from spadille.runtime.board_config import create_board
from spadille.runtime.event_loop import EventLoop
from spadille.ui.key_codes import KEY_BACK, KEY_MENU, KEY_WIDTH, KEYS_TOP

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.board.board import Board
    from spadille.graphics.box import View
    from spadille.graphics.dirty_regions import DirtyRegion

_KEY_LABELS = ("1", "2", "3", "4", "5", "Back", "Menu")  # Indexed by key code.
_DEFAULT_TIMEOUT_MS = 60_000
_TIMEOUT_POLL_MS = 1000

_MARGIN = 8
_CHECKER_TOP = 146
_CHECKER_SIZE = 16
_UPPER_KEYS_TOP = KEYS_TOP - 46


class SelfTestApp:
    """An app for the event loop. A key's label turns black once that key has been pressed."""

    is_input_blocked = False
    is_between_hands = False

    def __init__(self, board: Board, renderer: Renderer) -> None:
        self.renderer = renderer
        self.pressed_keys: set[int] = set()
        self.has_passed = False  # The screen has shown that all keys work.
        self.is_dismissed = False  # A key was pressed after that.
        self._board = board

    def handle_key(self, key_code: int) -> None:
        self.is_dismissed = self.has_passed
        self.pressed_keys.add(key_code)

    def draw_screen(self) -> list[DirtyRegion]:
        return self.renderer.update_view(self._build_view())

    def on_screen_shown(self) -> None:
        self.has_passed = len(self.pressed_keys) == len(_KEY_LABELS)

    def save_state(self) -> bool:
        return False

    def run_idle_task(self) -> bool:
        return False

    def _build_view(self) -> View:
        power_supply = self._board.power_supply
        power_state = power_supply.get_state()
        power_text = "On USB" if power_state == "usb" else "Battery " + power_state
        volts, tenths = divmod((power_supply.millivolts + 50) // 100, 10)
        instruction = "Press each key, or wait a minute."
        if len(self.pressed_keys) == len(_KEY_LABELS):
            instruction = "All keys work. Press one to go on."
        lines = (
            "Spadille %s on a %s" % (VERSION, self._board.name),
            "%s: %d.%d V" % (power_text, volts, tenths),
            instruction,
        )

        text_width = SCREEN_WIDTH - 2 * _MARGIN
        view = _build_test_pattern()
        view.append(Box(_MARGIN, _MARGIN, text_width, 40, FONT_QUESTION, "Self-test", ALIGN_CENTER))
        for line_index, text in enumerate(lines):
            top = 52 + 28 * line_index
            view.append(Box(_MARGIN, top, text_width, 25, FONT_BODY, text, ALIGN_CENTER))
        return view + [self._build_key_box(key_code) for key_code in range(len(_KEY_LABELS))]

    def _build_key_box(self, key_code: int) -> Box:
        left = key_code * KEY_WIDTH
        top = KEYS_TOP
        if key_code in (KEY_BACK, KEY_MENU):
            left = 0 if key_code == KEY_BACK else SCREEN_WIDTH - KEY_WIDTH
            top = _UPPER_KEYS_TOP
        style = ALIGN_CENTER
        if key_code in self.pressed_keys:
            style |= STYLE_INVERSE
        return Box(left + 4, top, KEY_WIDTH - 8, 40, FONT_SMALL, _KEY_LABELS[key_code], style)


def _build_test_pattern() -> View:
    """Return a frame on the outermost pixels, for centering the panel, and a checkered band."""
    rectangles = [
        (0, 0, SCREEN_WIDTH, 1),
        (0, SCREEN_HEIGHT - 1, SCREEN_WIDTH, 1),
        (0, 1, 1, SCREEN_HEIGHT - 2),
        (SCREEN_WIDTH - 1, 1, 1, SCREEN_HEIGHT - 2),
    ]
    for row in range(3):
        top = _CHECKER_TOP + _CHECKER_SIZE * row
        first_left = _MARGIN + _CHECKER_SIZE * (row % 2)
        for left in range(first_left, SCREEN_WIDTH - _CHECKER_SIZE, 2 * _CHECKER_SIZE):
            rectangles.append((left, top, _CHECKER_SIZE, _CHECKER_SIZE))
    return [
        Box(left, top, width, height, FONT_SMALL, "", STYLE_INVERSE)
        for left, top, width, height in rectangles
    ]


def run_self_test(
    board: Board,
    renderer: Renderer,
    timeout_ms: int = _DEFAULT_TIMEOUT_MS,
    needs_dismissal: bool = True,
) -> set[int]:
    """Run the test, and return the codes of the keys that were pressed.

    It ends once all keys have worked and, with `needs_dismissal`, one more is pressed. It also
    ends after `timeout_ms` without a key press.
    """
    app = SelfTestApp(board, renderer)
    loop = EventLoop(board, app)
    loop.max_sleep_ms = _TIMEOUT_POLL_MS
    loop.start()
    press_count = 0
    last_press_ms = ticks_ms()
    while not (app.is_dismissed if needs_dismissal else app.has_passed):
        loop.run_step()
        if loop.press_count != press_count:
            press_count = loop.press_count
            last_press_ms = ticks_ms()
        elif ticks_diff(ticks_ms(), last_press_ms) > timeout_ms:
            break
    loop.close()
    return app.pressed_keys


def report(timeout_ms: int = 0) -> dict[str, object]:
    """Return the hardware's status. With `timeout_ms`, also test the panel and each key.

    `spadille doctor` of any release calls this, so its name, argument and result keys are fixed.
    """
    board = create_board()
    board.power_supply.detect_usb()  # A W board does not know about USB until it checks.
    status: dict[str, object] = {
        "board": board.name,
        "battery": board.power_supply.get_state(),
        "millivolts": board.power_supply.millivolts,
        "held": _get_key_names(board.keypad.get_held_keys()),
    }
    if timeout_ms:
        try:
            renderer = Renderer(Fonts(read_asset))
            pressed_keys = run_self_test(board, renderer, timeout_ms, needs_dismissal=False)
            status["panel"] = True
            status["pressed"] = _get_key_names(sorted(pressed_keys))
        except PanelTimeoutError:
            status["panel"] = False
            status["pressed"] = []
        finally:
            defer_keyboard_interrupt()
            board.panel.shut_down()
            allow_keyboard_interrupt()
    return status


def _get_key_names(key_codes: list[int]) -> list[str]:
    pin_names = [name for name, _ in KEY_PINS]
    return [pin_names[key_code] for key_code in key_codes]
