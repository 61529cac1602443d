"""Detects at power-up that the file system has lost records, and builds the screen that says so.

The lost records are still in blocks that littlefs regards as free, so any write can destroy them.
"""

import os

from spadille.graphics.text_layout import layout_paragraphs
from spadille.ledger.ledger_file import file_exists
from spadille.storage.device_paths import SESSIONS_DIRECTORY
from spadille.ui.screen import KeyBinding, Screen
from spadille.ui.screen_layout import BODY_TOP, TEXT_BOTTOM, build_header, build_prompt
from spadille.ui.screens.play import build_home_screen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.ui.app_state import AppState

_EXPLANATION_TOP = BODY_TOP + 44
_STAT_SIZE_INDEX = 6
_LEDGER_MARKER = b" 0 start "
_LEDGER_PREFIX_BYTES = 18  # a newline, a checksum and the marker


def build_data_loss_screen(state: AppState) -> Screen | None:
    """Return a warning that suspends all writes until it is dismissed, or None without a loss."""
    if not _has_lost_records(state):
        return None
    fonts = state.context.fonts
    body = build_header(fonts, state.translate("failure"))
    body.append(build_prompt(fonts, state.translate("loss"), BODY_TOP))
    body += layout_paragraphs(
        fonts, [state.translate("loss.advice")], _EXPLANATION_TOP, TEXT_BOTTOM
    )
    dismiss_key = KeyBinding(state.translate_label("loss.dismiss"), build_home_screen)
    screen = Screen(state, body, [None, None, None, None, dismiss_key], None)
    screen.is_write_error = True
    screen.blocks_input = True
    return screen


def _has_lost_records(state: AppState) -> bool:
    has_flash_block = state.context.platform.has_flash_block
    if not file_exists(SESSIONS_DIRECTORY) and has_flash_block(
        _LEDGER_MARKER, _LEDGER_PREFIX_BYTES
    ):
        return True
    store = state.context.store
    checkpoint = store.read_checkpoint()
    if not checkpoint:
        return False
    session_id, size_bytes = checkpoint[:2]  # the same in every layout
    path = store.get_ledger_path(session_id)
    if file_exists(path):
        return os.stat(path)[_STAT_SIZE_INDEX] < size_bytes
    return session_id == state.settings.open_session_id  # any other may have been pruned
