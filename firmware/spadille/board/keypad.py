"""The seven keys. Interrupt handlers debounce them, and put their key codes in a queue."""

import select
from time import ticks_add, ticks_diff, ticks_ms

from machine import Pin
from micropython import RingIO, const

_DEBOUNCE_MS = const(20)  # A press counts only after the key was released and stable this long.
_REPEAT_GUARD_MS = const(200)  # A second press of the same key within this time is ignored.
_MAX_WRITE_MS = const(5000)
_LONG_AGO_MS = const(60_000)
_QUEUE_LENGTH = const(64)
_WAKE_EVENT = b"\xff"  # A queue item that is not a key code. It only ends a wait.


class _DebouncedKey:
    """One key. Its handler runs as a hard interrupt, so it must not allocate memory."""

    def __init__(self, keypad: Keypad, key_code: int, pin_number: int) -> None:
        self.pin = Pin(pin_number, Pin.IN, Pin.PULL_UP)
        self._keypad = keypad
        self._queue_item = bytes((key_code,))
        self._was_released = True
        self._last_edge_ms = self._last_press_ms = ticks_add(ticks_ms(), -_LONG_AGO_MS)

    def enable_interrupt(self) -> None:
        self._was_released = self.pin()
        self.pin.irq(self._handle_edge, Pin.IRQ_FALLING | Pin.IRQ_RISING, hard=True)

    def _handle_edge(self, pin: Pin) -> None:
        now_ms = ticks_ms()
        is_released = pin()
        # The tick counter wraps, so a negative difference means that the event was days ago.
        is_bouncing = 0 <= ticks_diff(now_ms, self._last_edge_ms) < _DEBOUNCE_MS
        if self._was_released and not is_bouncing:
            if is_released and not self._could_miss_press():
                # This is a noise spike, or a first contact whose bounce will cause another edge.
                return
            is_repeat = 0 <= ticks_diff(now_ms, self._last_press_ms) < _REPEAT_GUARD_MS
            if not is_repeat:
                self._last_press_ms = now_ms
                self._keypad.queue.write(self._queue_item)
        self._was_released = is_released
        self._last_edge_ms = now_ms

    def _could_miss_press(self) -> bool:
        """Return whether a whole press and release may have happened before this interrupt.

        Interrupts are disabled while flash is erased, and a short press fits in that time.
        """
        keypad = self._keypad
        if not keypad.is_flash_busy:
            return False
        # If the key moved during the write or just before it, this edge is that movement's bounce.
        stable_before_write_ms = ticks_diff(keypad.flash_busy_since_ms, self._last_edge_ms)
        return not -_MAX_WRITE_MS < stable_before_write_ms < _DEBOUNCE_MS


class Keypad:
    """The keys on `pin_numbers`. A key's code is its index in that list."""

    def __init__(self, pin_numbers: list[int]) -> None:
        self.queue = RingIO(_QUEUE_LENGTH)
        # The event loop sets these two around each write to flash.
        self.is_flash_busy = False
        self.flash_busy_since_ms = ticks_ms()
        self._queue_poller = select.poll()
        self._queue_poller.register(self.queue, select.POLLIN)
        self._read_buffer = bytearray(1)
        self._keys = [
            _DebouncedKey(self, key_code, pin_number)
            for key_code, pin_number in enumerate(pin_numbers)
        ]
        # A second pass gives the pull-up resistors time to raise the pins.
        for key in self._keys:
            key.enable_interrupt()

    def pop_key(self) -> int | None:
        """Remove and return the oldest queued key code, or None if there is none."""
        buffer = self._read_buffer
        while self.queue.readinto(buffer):
            if buffer != _WAKE_EVENT:
                return buffer[0]
        return None

    def get_held_keys(self) -> list[int]:
        """Return the codes of the keys that are down now."""
        return [key_code for key_code, key in enumerate(self._keys) if not key.pin()]

    def add_wake_source(self, pin: Pin, trigger: int) -> None:
        """Make the `trigger` edges of `pin` end a wait or a light sleep, as a key press does."""
        pin.irq(self._queue_wake_event, trigger, hard=True)

    def wait_for_event(self, timeout_ms: int) -> None:
        """Idle, with all clocks running, until the queue is not empty or `timeout_ms` passes."""
        self._queue_poller.poll(timeout_ms)

    def _queue_wake_event(self, pin: Pin) -> None:
        if not self.queue.any():
            self.queue.write(_WAKE_EVENT)
