"""Defers Ctrl-C from USB, so that it never interrupts a key press, a write or a panel command."""

import select
import sys

from micropython import kbd_intr

CTRL_C = 3
_NO_INTERRUPT_CHARACTER = -1

_stdin_poller = select.poll()
_stdin_poller.register(sys.stdin, select.POLLIN)


def defer_keyboard_interrupt() -> None:
    """Make Ctrl-C ordinary input, which waits in stdin."""
    kbd_intr(_NO_INTERRUPT_CHARACTER)


def allow_keyboard_interrupt() -> None:
    """Enable Ctrl-C again, and raise KeyboardInterrupt if one arrived while it was deferred."""
    kbd_intr(CTRL_C)
    while _stdin_poller.poll(0):
        if sys.stdin.buffer.read(1) == b"\x03":
            raise KeyboardInterrupt
