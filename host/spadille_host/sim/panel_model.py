"""A model of the SSD1683 controller and its e-ink panel, driven by SPI bytes and pin levels.

Where the sources leave the real controller's behavior open, the model assumes the worst case.
docs/panel-and-power.md explains the commands.
"""

import math
import random
import struct
from typing import Literal, NamedTuple

from PIL import Image

WIDTH = 400
HEIGHT = 300
ROW_BYTES = WIDTH // 8
WHITE_PICTURE = b"\xff" * (ROW_BYTES * HEIGHT)
UNDEFINED_RAM = random.Random(1683).randbytes(len(WHITE_PICTURE))

MAX_BAUD_RATE = 4_000_000
MAX_IDLE_HIGH_VOLTAGE_MS = 15_000
MAX_RESET_PULSE_MS = 10  # a longer pulse may switch the board's supply off
RESET_DURATION_MS = 10
HIGH_VOLTAGE_START_MS = 96

# Command codes.
DRIVER_OUTPUT = 0x01
DEEP_SLEEP = 0x10
DATA_ENTRY_MODE = 0x11
SOFTWARE_RESET = 0x12
TEMPERATURE_SENSOR = 0x18
START_UPDATE = 0x20
UPDATE_CONTROL = 0x21
UPDATE_SEQUENCE = 0x22
WRITE_NEW_PLANE = 0x24
WRITE_OLD_PLANE = 0x26
BORDER_WAVEFORM = 0x3C
WINDOW_COLUMNS = 0x44
WINDOW_ROWS = 0x45
CURSOR_COLUMN = 0x4E
CURSOR_ROW = 0x4F

ARGUMENT_BYTES = {
    DRIVER_OUTPUT: 3,
    DEEP_SLEEP: 1,
    DATA_ENTRY_MODE: 1,
    SOFTWARE_RESET: 0,
    TEMPERATURE_SENSOR: 1,
    START_UPDATE: 0,
    UPDATE_CONTROL: 2,
    UPDATE_SEQUENCE: 1,
    BORDER_WAVEFORM: 1,
    WINDOW_COLUMNS: 2,
    WINDOW_ROWS: 4,
    CURSOR_COLUMN: 1,
    CURSOR_ROW: 2,
}
REQUIRED_REGISTERS = {DRIVER_OUTPUT: b"\x2b\x01\x00", TEMPERATURE_SENSOR: b"\x80"}
ROW_BY_ROW_ENTRY = b"\x03"

# Arguments of UPDATE_SEQUENCE.
FULL_REFRESH = 0xF7
PARTIAL_REFRESH = 0xFF
QUICK_REFRESH = 0xFC  # a partial refresh that leaves the high voltage on
HIGH_VOLTAGE_OFF = 0x83
UPDATE_DURATION_MS = {
    FULL_REFRESH: 4000,
    PARTIAL_REFRESH: 624,
    QUICK_REFRESH: 358,
    HIGH_VOLTAGE_OFF: 268,
}


class Refresh(NamedTuple):
    start_ms: float
    kind: Literal["full", "partial"]


class PanelModel:
    """Input that the real controller would reject is ignored, and is listed in `violations`."""

    def __init__(self) -> None:
        self.violations: list[str] = []
        self.picture = WHITE_PICTURE  # as of the last finished refresh; one bit a pixel, 1 is white
        self.refreshes: list[Refresh] = []
        self._reset_low_since_ms: float | None = None
        self._clear_controller_state()

    def is_busy(self, now_ms: float) -> bool:
        """Return the level of the BUSY pin at `now_ms`."""
        self.advance_time(now_ms)
        return now_ms < self.busy_until_ms

    def advance_time(self, now_ms: float) -> None:
        if self.pending_picture is not None and now_ms >= self.busy_until_ms:
            self.picture = self.pending_picture
            self.pending_picture = None
        if self.is_high_voltage_on and now_ms - self.busy_until_ms > MAX_IDLE_HIGH_VOLTAGE_MS:
            self._add_violation("high voltage left on")
            self.is_high_voltage_on = False

    def set_reset_pin(self, is_high: bool, now_ms: float) -> None:
        """Drive the RST pin. The controller resets at the end of a low pulse."""
        self.advance_time(now_ms)
        if not is_high and self._reset_low_since_ms is None:
            self._reset_low_since_ms = now_ms
        elif is_high and self._reset_low_since_ms is not None:
            if self._has_been_reset and now_ms - self._reset_low_since_ms > MAX_RESET_PULSE_MS:
                self._add_violation("reset pulse too long")
            self._clear_controller_state()
            self._reset_low_since_ms = None
            self._has_been_reset = True
            self.busy_until_ms = now_ms + RESET_DURATION_MS

    def receive_bytes(self, data: bytes, is_data: bool, baud_rate: int, now_ms: float) -> None:
        """Process bytes sent while CS was low. `is_data` is the DC pin: low for commands."""
        if baud_rate > MAX_BAUD_RATE:
            self._add_violation(f"bus too fast: {baud_rate} Hz")
        elif self.is_asleep:
            self._add_violation("write in deep sleep")
        elif self._reset_low_since_ms is not None or not self._has_been_reset:
            self._add_violation("write before a reset has ended")
        elif self.is_busy(now_ms):
            self._add_violation("command while busy")
        elif not is_data:
            for command in data:
                self._start_command(command, now_ms)
        elif self._command in self._planes:
            self._write_plane(data)
        else:
            self._receive_arguments(data)

    def cut_power(self, now_ms: float) -> None:
        """Remove the supply. The panel keeps the picture of its last finished refresh."""
        self.advance_time(now_ms)
        self._clear_controller_state()

    def to_image(self) -> Image.Image:
        return Image.frombytes("1", (WIDTH, HEIGHT), self.picture)

    def _clear_controller_state(self) -> None:
        self.busy_until_ms = 0.0
        self.is_asleep = False
        self.is_high_voltage_on = False
        self.pending_picture: bytes | None = None  # what the refresh in progress will show
        self._has_been_reset = False
        self._planes = {
            WRITE_NEW_PLANE: bytearray(UNDEFINED_RAM),
            WRITE_OLD_PLANE: bytearray(UNDEFINED_RAM),
        }
        self._registers: dict[int, bytes] = {}  # each command's latest arguments
        self._command = -1
        self._arguments = b""
        self._cursor_column = 0  # in bytes
        self._cursor_row = 0

    def _add_violation(self, description: str) -> None:
        if description not in self.violations:
            self.violations.append(description)

    def _start_command(self, command: int, now_ms: float) -> None:
        if len(self._arguments) < ARGUMENT_BYTES.get(self._command, 0):
            self._add_violation(f"too little data for command {self._command:02X}")
        self._command = command
        self._arguments = b""
        if command == SOFTWARE_RESET:
            self._registers.clear()
            self.busy_until_ms = now_ms + RESET_DURATION_MS
        elif command == START_UPDATE:
            self._start_update(now_ms)
        elif command not in ARGUMENT_BYTES and command not in self._planes:
            self._add_violation(f"unknown command {command:02X}")

    def _receive_arguments(self, data: bytes) -> None:
        self._arguments += data
        missing_bytes = ARGUMENT_BYTES.get(self._command, 0) - len(self._arguments)
        if missing_bytes < 0:
            self._add_violation(f"too much data for command {self._command:02X}")
        if missing_bytes != 0:
            return
        self._registers[self._command] = self._arguments
        if self._command == CURSOR_COLUMN:
            self._cursor_column = self._arguments[0]
        elif self._command == CURSOR_ROW:
            self._cursor_row = int.from_bytes(self._arguments, "little")
        elif self._command == DEEP_SLEEP:
            self._enter_deep_sleep()

    def _enter_deep_sleep(self) -> None:
        if self.is_high_voltage_on:
            self._add_violation("high voltage left on")
        self.is_asleep = True
        self.is_high_voltage_on = False
        self.busy_until_ms = math.inf

    def _write_plane(self, data: bytes) -> None:
        """Store `data` at the cursor, wrapping at the window's right edge."""
        columns = self._registers.get(WINDOW_COLUMNS)
        rows = self._registers.get(WINDOW_ROWS)
        if self._registers.get(DATA_ENTRY_MODE) != ROW_BY_ROW_ENTRY or not columns or not rows:
            self._add_violation("image data without a window")
            return
        left, right = columns
        top, bottom = struct.unpack("<HH", rows)
        window_width = right - left + 1
        is_cursor_inside = (
            left <= self._cursor_column <= right < ROW_BYTES
            and top <= self._cursor_row <= bottom < HEIGHT
        )
        free_bytes = (bottom - self._cursor_row) * window_width + right - self._cursor_column + 1
        if not is_cursor_inside or len(data) > free_bytes:
            self._add_violation("image data outside the window")
            return
        plane = self._planes[self._command]
        while data:
            # The rows of a full-width window are contiguous, so they need only one copy.
            length = len(data) if window_width == ROW_BYTES else right - self._cursor_column + 1
            chunk = data[:length]
            data = data[length:]
            offset = self._cursor_row * ROW_BYTES + self._cursor_column
            plane[offset : offset + len(chunk)] = chunk
            row_count, column = divmod(self._cursor_column - left + len(chunk), window_width)
            self._cursor_column = left + column
            self._cursor_row += row_count

    def _start_update(self, now_ms: float) -> None:
        (sequence,) = self._registers.get(UPDATE_SEQUENCE, b"\x00")
        if sequence not in UPDATE_DURATION_MS:
            self._add_violation(f"unknown update sequence {sequence:02X}")
            return
        self.busy_until_ms = now_ms + UPDATE_DURATION_MS[sequence]
        if sequence in (PARTIAL_REFRESH, QUICK_REFRESH) and not self.is_high_voltage_on:
            self.busy_until_ms += HIGH_VOLTAGE_START_MS
        self.is_high_voltage_on = sequence == QUICK_REFRESH
        if sequence != HIGH_VOLTAGE_OFF:
            self._start_refresh(sequence == FULL_REFRESH, now_ms)

    def _start_refresh(self, is_full: bool, now_ms: float) -> None:
        update_control = b"\x40\x00" if is_full else b"\x00\x00"
        for command, expected in (REQUIRED_REGISTERS | {UPDATE_CONTROL: update_control}).items():
            if self._registers.get(command) != expected:
                self._add_violation(f"refresh without {command:02X}[{expected.hex(' ').upper()}]")
        self.refreshes.append(Refresh(now_ms, "full" if is_full else "partial"))
        self.pending_picture = bytes(self._planes[WRITE_NEW_PLANE])
        if not is_full:
            if self._planes[WRITE_OLD_PLANE] != self.picture:
                self._add_violation("stale old-image plane")
            # The controller may or may not swap its planes, so the driver must rewrite both.
            self._planes[WRITE_NEW_PLANE][:] = self.picture
