"""The firmware's entry point. It starts the app, and restarts it after any exception."""

import gc

from micropython import kbd_intr

from spadille.board.board import Board
from spadille.board.keyboard_interrupt import (
    CTRL_C,
    allow_keyboard_interrupt,
    defer_keyboard_interrupt,
)
from spadille.board.ssd1683 import PanelTimeoutError
from spadille.bundle_assets import read_asset
from spadille.graphics.fonts import Fonts
from spadille.graphics.renderer import Renderer
from spadille.runtime import event_loop
from spadille.runtime.device_platform import DevicePlatform
from spadille.ui.module_loader import take_module_snapshot, unload_modules_since

# After this many crashes with no key press in between, restarting the app is pointless.
_MAX_CONSECUTIVE_CRASHES = 3


def run() -> None:
    """Run until Ctrl-C arrives over USB. The installed main.py calls this by name."""
    board = _initialize_board()
    try:
        _run_with_restarts(board)
    except KeyboardInterrupt:
        _shut_down(board)
        raise
    finally:
        kbd_intr(CTRL_C)


def _initialize_board() -> Board:
    """Create the board, and unload the modules that only its creation needs."""
    snapshot = take_module_snapshot()
    from spadille.runtime.board_config import create_board

    board = create_board()
    unload_modules_since(snapshot)
    return board


def _run_with_restarts(board: Board) -> None:
    is_self_test_due = bool(board.keypad.get_held_keys())
    crash_summary = None
    crash_count = 0
    # Allocate the renderer's large buffers before the app's modules fragment the heap.
    renderer = Renderer(Fonts(read_asset))
    while True:
        try:
            defer_keyboard_interrupt()
            board.panel.shut_down()
            if is_self_test_due:
                _run_self_test(board, renderer)
                is_self_test_due = False
            if crash_summary and crash_count >= _MAX_CONSECUTIVE_CRASHES:
                from spadille.runtime.fatal_error import show_fatal_error

                show_fatal_error(board, renderer.band_buffer, crash_summary)
                crash_count = 0
            loop = _start_app(board, renderer, crash_summary)
            while True:
                loop.run_step()
        except Exception as error:
            had_key_press = bool(event_loop.active_loop and event_loop.active_loop.press_count)
            # Free the app first, because the error can be a MemoryError.
            loop = event_loop.active_loop = None
            gc.collect()
            from spadille.runtime.crash_log import log_exception, summarize_exception

            log_exception(error, board)
            is_panel_faulty = isinstance(error, PanelTimeoutError)
            if not is_panel_faulty:
                crash_summary = summarize_exception(error)
                crash_count = 1 if had_key_press else crash_count + 1
                is_self_test_due = False
            # A count above the limit means that the error screen itself has crashed.
            if is_panel_faulty or crash_count > _MAX_CONSECUTIVE_CRASHES:
                from spadille.runtime.fatal_error import blink_led

                allow_keyboard_interrupt()
                blink_led(board)


def _run_self_test(board: Board, renderer: Renderer) -> None:
    snapshot = take_module_snapshot()
    from spadille.runtime.self_test import run_self_test

    run_self_test(board, renderer)
    unload_modules_since(snapshot)


def _start_app(board: Board, renderer: Renderer, crash_summary: str | None) -> event_loop.EventLoop:
    """Create the app from what is on flash, show its first screen, and return its event loop."""
    allow_keyboard_interrupt()  # USB must stay reachable even if the app hangs while starting.
    from spadille.ui.app import App

    app = App(DevicePlatform(board, renderer), renderer)
    if crash_summary:
        app.show_crash_notice(crash_summary)
    loop = event_loop.EventLoop(board, app)
    loop.start()
    return loop


def _shut_down(board: Board) -> None:
    """Save pending changes, and leave the hardware safe for the host to take over."""
    defer_keyboard_interrupt()
    board.power_supply.set_led(False)
    try:
        if event_loop.active_loop:
            event_loop.active_loop.close()
        else:
            board.panel.shut_down()
    except PanelTimeoutError:
        print("The panel does not answer.")
    event_loop.active_loop = None
