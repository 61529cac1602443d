"""What the device shows when the app cannot run: a plain error screen, or a blinking LED."""

from framebuf import MONO_HLSB, FrameBuffer

from spadille.board.keyboard_interrupt import allow_keyboard_interrupt
from spadille.graphics.box import SCREEN_WIDTH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.board.board import Board

_BLINK_COUNT = 10
_BLINK_PHASE_MS = 500
_KEY_WAIT_MS = 600_000

_LINE_LENGTH = 46  # In characters of MicroPython's built-in 8 x 8 font.
_TEXT_LEFT = 16
_TEXT_TOP = 80
_LINE_HEIGHT = 16
_BLACK = 0
_WHITE = 1


def blink_led(board: Board) -> None:
    """Blink for ten seconds. Key presses are discarded, because the screen cannot respond."""
    for phase in range(2 * _BLINK_COUNT):
        board.power_supply.set_led(phase % 2 == 0)
        board.sleep_until_event(_BLINK_PHASE_MS)
        _discard_key_presses(board)


def show_fatal_error(board: Board, band_buffer: memoryview, error_summary: str) -> None:
    """Show `error_summary` and wait for a key.

    This draws into `band_buffer` with MicroPython's built-in font, so it works even if the
    renderer or the fonts cause the error.
    """
    lines = ["Spadille has stopped. Saved hands are kept.", ""]
    for start in range(0, len(error_summary), _LINE_LENGTH):
        lines.append(error_summary[start : start + _LINE_LENGTH])
    lines += ["", "Press a key to try again, or plug in", "a computer and run: spadille doctor"]

    def render_rows(left: int, right: int, top: int, bottom: int) -> memoryview:
        # A full refresh always requests whole rows, so `left` and `right` can be ignored.
        row_bytes = SCREEN_WIDTH // 8
        row_count = min(bottom + 1 - top, len(band_buffer) // row_bytes)
        canvas = FrameBuffer(band_buffer, SCREEN_WIDTH, row_count, MONO_HLSB)
        canvas.fill(_WHITE)
        for line_index, text in enumerate(lines):
            canvas.text(text, _TEXT_LEFT, _TEXT_TOP + _LINE_HEIGHT * line_index - top, _BLACK)
        return band_buffer[: row_count * row_bytes]

    board.panel.set_row_source(render_rows)
    board.panel.start_full_refresh()
    board.panel.shut_down()
    allow_keyboard_interrupt()
    _discard_key_presses(board)
    while board.keypad.pop_key() is None:
        board.sleep_until_event(_KEY_WAIT_MS)


def _discard_key_presses(board: Board) -> None:
    while board.keypad.pop_key() is not None:
        pass
