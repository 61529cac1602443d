"""The simulator's public interface: press keys, read the screen, and control power and USB.

docs/simulator.md documents these methods, so their names are stable.
"""

import os
import select
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from spadille.board.board_specs import KEY_PINS, PANEL_PINS, get_board_spec
from spadille.graphics.box import Box
from spadille.storage.device_paths import CRASH_LOG_PATH
from spadille_host.firmware_build.littlefs_image import read_image_files
from spadille_host.firmware_build.minifier import load_symbol_map
from spadille_host.sim import flash_file, screen_text
from spadille_host.sim.board_model import BoardModel, PowerLost
from spadille_host.sim.guest_process import GuestProcess
from spadille_host.sim.micropython_install import get_micropython_path

KEY_IDS = ("#1", "#2", "#3", "#4", "#5", "#back", "#menu")  # in the order of the key codes
# The heap that leaves the firmware as short of memory as on a Pico W, given 64-bit objects and the
# guest's stubs. docs/simulator.md describes the calibration.
HEAP_KB = 330
KEY_HOLD_MS = 80
SAME_KEY_INTERVAL_MS = 250  # the firmware ignores a quicker repeat
BOUNCE_INTERVAL_US = 700
SETTLE_TIMEOUT_US = 20_000_000
MIN_POLL_SECONDS = 0.001
MAX_POLL_SECONDS = 0.02

EVENT_LOOP_EXPRESSION = "sys.modules['spadille.runtime.event_loop'].active_loop"
_VIEW_EXPRESSION = (
    f"{EVENT_LOOP_EXPRESSION} and list(map(tuple, {EVENT_LOOP_EXPRESSION}"
    ".app.renderer.displayed_view))"
)


class FlashCounts(NamedTuple):
    reads: int
    programs: int
    erases: int


class Simulator:
    """A simulated device. Entering the context switches it on, and leaving it checks `violations`.

    Time is virtual, and stands still between calls. Once `port` has been read, time also passes
    between calls, with refreshes and erases skipped. With `real_time`, nothing is skipped.
    A new flash file gets `files`, and the firmware unless `firmware` is false. `viper=False`
    builds that firmware without machine code, as on arm64.
    """

    def __init__(
        self,
        flash_path: Path | str,
        board: str = "pico",
        *,
        files: dict[str, bytes] | None = None,
        firmware: bool = True,
        usb: bool = True,
        pins: dict[str, int] | None = None,
        heap_kb: int = HEAP_KB,
        real_time: bool = False,
        viper: bool = True,
    ) -> None:
        def get_initial_files() -> dict[str, bytes]:
            firmware_files = flash_file.build_firmware_files(viper) if firmware else {}
            return firmware_files | (files or {})

        get_micropython_path()  # a failed download must not leave a flash file behind
        spec = get_board_spec(board)
        self.flash_path = Path(flash_path)
        self._pins = dict(KEY_PINS + PANEL_PINS) | (pins or {})
        self._flash_descriptor = flash_file.open_exclusively(
            self.flash_path, spec, get_initial_files
        )
        self.board = BoardModel(spec, self.flash_path, self._flash_descriptor, self._pins, heap_kb)
        self.board.set_supply(usb, self.board.battery_millivolts)
        self.panel = self.board.panel
        self._is_real_time = real_time
        self._lock = threading.RLock()
        self._is_closed = False
        self._clock_thread: threading.Thread | None = None
        self._last_tap_us = 0
        self._next_press_us_by_key: dict[str, int] = {}

    def __enter__(self) -> Self:
        try:
            self.power_on()
        except BaseException:
            self.close()
            raise
        if self._is_real_time:
            self._start_clock_thread()
        return self

    def __exit__(self, error_type: type | None, *_: object) -> None:
        self.close()
        if error_type is None and self.violations:
            raise AssertionError(f"The firmware broke a rule: {', '.join(self.violations)}")

    def close(self) -> None:
        with self._lock:
            if not self._is_closed:
                self._is_closed = True
                self.board.close()
                os.close(self._flash_descriptor)

    @property
    def violations(self) -> list[str]:
        """The rules of the hardware that the firmware has broken."""
        sleep_violations = ["light sleep on USB"] if self.board.has_slept_on_usb else []
        return self.panel.violations + sleep_violations

    @property
    def crashes(self) -> list[str]:
        """The tracebacks of the exceptions that the firmware has recently caught and printed."""
        console_text = self.board.usb_serial.console_output.decode(errors="replace")
        tracebacks = console_text.split("Spadille crashed. ")[1:]
        return [load_symbol_map().translate_crash_log(traceback) for traceback in tracebacks]

    # Keys and time

    def press(self, *keys: str) -> None:
        """Press each of `keys`, given by label or id, and wait until the panel shows the result."""
        for key in keys:
            with self.hold_settled():
                key_id = self.get_key_id(key)
                delay_us = max(0, self._next_press_us_by_key.get(key_id, 0) - self.board.now_us)
                self.tap(key_id, after_ms=delay_us / 1000)
                self.settle()
                self._require_power()

    def tap(
        self, key_id: str, after_ms: float = 0, bounce: int = 0, hold_ms: float = KEY_HOLD_MS
    ) -> None:
        """Schedule a press `after_ms` after the last scheduled one, or after now if that is later.

        The contact bounces `bounce` times as it closes, and again as it opens.
        """
        with self._lock:
            pin_name, _ = KEY_PINS[KEY_IDS.index(key_id)]
            press_us = max(self._last_tap_us, self.board.now_us) + int(after_ms * 1000)
            release_us = press_us + int(hold_ms * 1000)
            self._last_tap_us = press_us
            self._next_press_us_by_key[key_id] = press_us + SAME_KEY_INTERVAL_MS * 1000
            for start_us, final_level in ((press_us, 0), (release_us, 1)):
                for edge_index in range(2 * bounce + 1):
                    edge_us = start_us + edge_index * BOUNCE_INTERVAL_US
                    level = final_level ^ (edge_index % 2)
                    self.board.schedule_edge(edge_us, self._pins[pin_name], level)

    def get_key_id(self, key: str) -> str:
        """Return the id of the first key labeled `key`, or `key` itself if it is an id."""
        if key in KEY_IDS:
            return key
        key_indexes = screen_text.find_keys_by_label(key, self.labels())
        if not key_indexes:
            raise LookupError(f"No key says {key!r} on this screen:\n{self.text()}")
        return KEY_IDS[key_indexes[0]]

    def wait(self, ms: float) -> None:
        with self._lock:
            self.board.run_until(self.board.now_us + int(ms * 1000))

    def settle(self) -> None:
        """Run until every scheduled press has been made and the panel is idle."""
        with self._lock:
            self.board.wait_for_guest()
            limit_us = max(self.board.now_us, self._last_tap_us) + SETTLE_TIMEOUT_US
            while self.board.has_pending_work() and not self._is_real_time:
                if not self.board.run_next_event(limit_us):
                    break

    @contextmanager
    def hold_settled(self) -> Iterator[None]:
        """Settle, and keep other threads from advancing the board inside the `with` block."""
        with self._lock:
            self.settle()
            yield

    @property
    def now_ms(self) -> float:
        return self.board.now_us / 1000

    # The screen

    def view(self) -> list[Box]:
        boxes = self.evaluate(_VIEW_EXPRESSION)
        if boxes is None:
            raise RuntimeError(f"The firmware has halted. {''.join(self.crashes[-1:])}")
        return [Box(*fields) for fields in boxes]

    def text(self) -> str:
        return screen_text.format_screen_text(self.view())

    def labels(self) -> list[str]:
        return screen_text.get_key_labels(self.view())

    def png(self, path: Path | str) -> None:
        with self.hold_settled():
            self.panel.to_image().save(path, "PNG")

    # Power

    @property
    def powered(self) -> bool:
        return self.board.guest_process is not None

    def power_on(self, holding: str | None = None) -> None:
        """Switch on, with the key whose id is `holding` held down."""
        with self._lock:
            if holding:
                self.tap(holding, hold_ms=1500)
            self.board.power_on()
            self.settle()

    def power_cut(self) -> None:
        with self._lock:
            self.board.power_off()

    def cut_power_at(self, operation: int, torn: bool = False) -> None:
        """Lose power at flash program or erase number `operation`, counted from 1 and from now."""
        state = self.board.shared_state
        state.power_cut_operation = state.program_count + state.erase_count + operation
        state.is_cut_torn = torn

    def set_battery(self, millivolts: int) -> None:
        """Set the battery voltage at VSYS, that is, after the diode."""
        with self._lock:
            self.board.set_supply(self.board.is_usb_connected, millivolts)

    def set_usb(self, plugged: bool) -> None:
        with self.hold_settled():
            if not plugged:
                self.board.usb_serial.disconnect_client()
            self.board.set_supply(plugged, self.board.battery_millivolts)
            self.settle()

    # USB

    @property
    def port(self) -> str:
        """The serial port's path, which changes each time that the cable is plugged in."""
        with self._lock:
            self._start_clock_thread()
            return self.board.usb_serial.port

    def cut_cable_after(self, count: int, lose_power: bool = False) -> None:
        """Unplug the cable after `count` more bytes have passed in either direction."""
        with self._lock:
            usb_serial = self.board.usb_serial
            usb_serial.disconnect_at_bytes = usb_serial.transferred_bytes + count
            self.board.loses_power_on_disconnect = lose_power

    def reconnect(self) -> None:
        """Plug the cable in again, which also switches an unpowered board on."""
        self.set_usb(False)
        self.set_usb(True)
        self.power_on()

    # Inspection

    def evaluate(self, expression: str) -> Any:
        """Evaluate `expression` inside the waiting firmware, and return its value through JSON.

        `expression` uses the names of the firmware's source, not the minified ones.
        """
        with self.hold_settled():
            guest = self._require_power()
            if not guest.is_waiting:
                output = self.board.usb_serial.console_output[-1500:].decode(errors="replace")
                raise RuntimeError(f"The firmware is not running. It last printed:\n{output}")
            return guest.evaluate_expression(load_symbol_map().translate_expression(expression))

    def heap_free(self) -> int:
        """Return the free bytes of heap after a garbage collection."""
        return self.evaluate("(__import__('gc').collect(), __import__('gc').mem_free())[1]")

    def flash_counts(self) -> FlashCounts:
        state = self.board.shared_state
        return FlashCounts(state.read_count, state.program_count, state.erase_count)

    def files(self) -> dict[str, bytes]:
        with self._lock:
            return read_image_files(self.flash_path.read_bytes())

    def crash_log(self) -> str:
        return self.files().get(CRASH_LOG_PATH, b"").decode()

    def _require_power(self) -> GuestProcess:
        if self.board.guest_process is None:
            raise PowerLost
        return self.board.guest_process

    def _start_clock_thread(self) -> None:
        if self._clock_thread is None:
            self._clock_thread = threading.Thread(target=self._follow_wall_clock, daemon=True)
            self._clock_thread.start()

    def _follow_wall_clock(self) -> None:
        """Advance virtual time with the wall clock, and serve USB, until the simulator closes."""
        previous_seconds = time.monotonic()
        while True:
            with self._lock:
                if self._is_closed:
                    return
                current_seconds = time.monotonic()
                self.wait(1000 * (current_seconds - previous_seconds))
                previous_seconds = current_seconds
                while self.board.is_hardware_busy() and not self._is_real_time:
                    self.board.run_next_event(self.board.get_next_event_us())
                readers, writers = self.board.get_select_descriptors()
                idle_seconds = (self.board.get_next_event_us() - self.board.now_us) / 1e6
            timeout_seconds = min(max(idle_seconds, MIN_POLL_SECONDS), MAX_POLL_SECONDS)
            with suppress(OSError):  # another thread may have closed a descriptor
                select.select(readers, writers, [], timeout_seconds)
