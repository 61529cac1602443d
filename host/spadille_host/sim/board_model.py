"""The simulated board: the MicroPython guest with its clock, supply, pins, panel and USB port.

Time is virtual. It advances from one event to the next, and only while the guest is waiting.
"""

import hashlib
import heapq
import math
import select
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from spadille.board.board_specs import BoardSpec
from spadille_host.sim.guest import shared_memory
from spadille_host.sim.guest_process import GuestProcess, GuestSettings, SharedMemory
from spadille_host.sim.panel_model import PanelModel
from spadille_host.sim.usb_serial import UsbSerial

USB_MILLIVOLTS = 4800
FRESH_BATTERY_MILLIVOLTS = 4100
RTC_POWER_UP_SECONDS = int(datetime(2021, 1, 1, tzinfo=UTC).timestamp())
NEVER_US = 1 << 60
POLL_TIMEOUT_SECONDS = 0.002
# Limits on the CPU time that the guest uses without contacting the host.
FORCED_INTERRUPT_SECONDS = 0.5  # after this, an unread Ctrl-C is delivered as a signal
BUSY_LOOP_SECONDS = 10  # after this, the host stops waiting for the guest
ENTER_RAW_REPL = b"\x01"
RAW_REPL_OUTPUT_ENDINGS = (b"OK\r\n", b"\x04")


class PowerLost(Exception):
    """The board has no power, so the requested action is impossible."""


class PinEdge(NamedTuple):
    time_us: int
    pin: int
    level: int


class BoardModel:
    """Not thread-safe: `Simulator` holds a lock around every call."""

    def __init__(
        self,
        spec: BoardSpec,
        flash_path: Path,
        flash_descriptor: int,
        pins: dict[str, int],
        heap_kb: int,
    ) -> None:
        self.panel = PanelModel()
        self.panel_fault: Literal["busy", "idle"] | None = None  # the level that BUSY is stuck at
        self.usb_serial = UsbSerial()
        self.guest_process: GuestProcess | None = None  # None while the power is off
        self.is_usb_connected = False
        self.loses_power_on_disconnect = False
        self.battery_millivolts = FRESH_BATTERY_MILLIVOLTS
        self.asleep_us = 0
        self.has_slept_on_usb = False
        self._shared_memory = SharedMemory()
        self.shared_state = self._shared_memory.state
        self.shared_state.pin_levels = ~(1 << shared_memory.VBUS_PIN)
        self._scheduled_edges: list[PinEdge] = []  # a heap, earliest first
        self._busy_pin = pins["busy"]
        self._busy_end_us = NEVER_US
        self._sleep_end_us = 0
        self._heap_kb = heap_kb
        self._guest_settings = GuestSettings(
            memory_descriptor=self._shared_memory.file.fileno(),
            flash_descriptor=flash_descriptor,
            flash_start=spec.flash_start,
            flash_blocks=spec.flash_blocks,
            has_radio=spec.has_radio,
            machine=spec.machine_name,
            cpu_hz=125_000_000 if spec.chip == "RP2040" else 150_000_000,
            unique_id=hashlib.sha256(bytes(flash_path.resolve())).digest()[:8].hex(),
            pins=pins,
        )

    @property
    def now_us(self) -> int:
        return self.shared_state.now_us

    def power_on(self) -> None:
        if self.guest_process is None:
            self.usb_serial.discard_unread_input()
            self.shared_state.rtc_offset_seconds = RTC_POWER_UP_SECONDS - self.now_us // 1_000_000
            self.shared_state.is_bus_clock_slow = True
            self._start_guest(["boot.py", "main.py"])

    def power_off(self) -> None:
        self._stop_guest()
        self.panel.cut_power(self.now_us / 1000)
        self.shared_state.is_led_on = False
        self.shared_state.is_radio_on = False
        self.shared_state.power_cut_operation = 0
        self._update_busy_pin()

    def close(self) -> None:
        self.power_off()
        self.usb_serial.close()
        self._shared_memory.file.close()

    def set_supply(self, is_usb_connected: bool, battery_millivolts: int) -> None:
        if is_usb_connected != self.is_usb_connected:
            self.schedule_edge(self.now_us, shared_memory.VBUS_PIN, is_usb_connected)
        self.is_usb_connected = is_usb_connected
        self.battery_millivolts = battery_millivolts
        usb_millivolts = USB_MILLIVOLTS if is_usb_connected else 0
        self.shared_state.vsys_millivolts = max(battery_millivolts, usb_millivolts)

    def schedule_edge(self, time_us: int, pin: int, level: int) -> None:
        heapq.heappush(self._scheduled_edges, PinEdge(time_us, pin, level))

    def get_next_event_us(self) -> int:
        event_times = [self._busy_end_us]
        if self._scheduled_edges:
            event_times.append(self._scheduled_edges[0].time_us)
        if self.guest_process and self.guest_process.is_waiting:
            event_times.append(self.shared_state.wait_until_us)
        return min(event_times)

    def is_hardware_busy(self) -> bool:
        """Return whether the panel is refreshing or the flash is being erased."""
        is_erasing = self._is_guest_waiting(shared_memory.WAIT_INTERRUPTS_DISABLED)
        return self._busy_end_us != NEVER_US or is_erasing

    def has_pending_work(self) -> bool:
        """Return whether anything is in progress, other than a wait for the next input."""
        is_in_delay = self._is_guest_waiting(shared_memory.WAIT_DELAY)
        return bool(self._scheduled_edges) or self.is_hardware_busy() or is_in_delay

    def run_until(self, limit_us: int) -> None:
        while self.run_next_event(limit_us):
            pass

    def run_next_event(self, limit_us: int) -> bool:
        """Advance to the next event and handle it. Return False if `limit_us` came first."""
        self.wait_for_guest()
        event_us = self.get_next_event_us()
        self._advance_time(min(event_us, limit_us))
        if event_us > self.now_us:
            return False
        if event_us == self._busy_end_us:
            self._busy_end_us = NEVER_US
            self._deliver_edge(PinEdge(event_us, self._busy_pin, 0))
        elif self._scheduled_edges and event_us == self._scheduled_edges[0].time_us:
            self._deliver_edge(heapq.heappop(self._scheduled_edges))
        elif self.guest_process:
            self.guest_process.send_reply(shared_memory.WAIT_EXPIRED)
        self.wait_for_guest()
        return True

    def wait_for_guest(self) -> None:
        """Serve USB and the guest, in no virtual time, until it waits or is idle at the REPL."""
        while True:
            guest = self.guest_process
            if guest and not guest.is_waiting:
                if not self._serve_io(POLL_TIMEOUT_SECONDS) and self._check_silent_guest(guest):
                    return
            elif not self._serve_io(0):
                return

    def get_select_descriptors(self) -> tuple[list[int], list[int]]:
        """Return the descriptors to wait on for reading, and those for writing."""
        readers, writers = self.usb_serial.get_select_descriptors()
        if self.guest_process:
            readers.append(self.guest_process.control_socket.fileno())
        return readers, writers

    def _is_guest_waiting(self, wait_mode: int) -> bool:
        guest = self.guest_process
        return guest is not None and guest.is_waiting and self.shared_state.wait_mode == wait_mode

    def _serve_io(self, timeout_seconds: float) -> bool:
        """Handle the descriptors that are ready. Return whether there was anything to do."""
        readable, writable, _ = select.select(*self.get_select_descriptors(), [], timeout_seconds)
        guest = self.guest_process
        has_guest_message = guest is not None and guest.control_socket.fileno() in readable
        if writable or len(readable) > int(has_guest_message):
            self._relay_usb_data()
        if has_guest_message and self.guest_process:
            self._handle_guest_message(self.guest_process)
        guest = self.guest_process  # the steps above may have stopped or restarted it
        is_listening = guest and guest.is_waiting and self.shared_state.wait_for_console
        if guest and is_listening and self.usb_serial.count_unread_input():
            guest.send_reply(shared_memory.CONSOLE_INPUT)
            return True
        return bool(readable or writable)

    def _relay_usb_data(self) -> None:
        self.usb_serial.relay_data(self.is_usb_connected and self.guest_process is not None)
        if self.guest_process:
            self.guest_process.record_activity()
        if self.usb_serial.is_disconnect_due():
            self.usb_serial.disconnect_client()
            self.set_supply(False, self.battery_millivolts)
            if self.loses_power_on_disconnect:
                self.power_off()

    def _handle_guest_message(self, guest: GuestProcess) -> None:
        if not guest.receive_message():
            self._handle_guest_exit(guest.child.wait())
            return
        self._forward_trace_to_panel()
        if self._is_guest_waiting(shared_memory.WAIT_LIGHT_SLEEP):
            # USB may be plugged in during a sleep. Only a sleep that starts on USB is a fault.
            is_new_sleep = self._sleep_end_us != self.shared_state.wait_until_us
            self._sleep_end_us = self.shared_state.wait_until_us
            is_vbus_high = self.shared_state.pin_levels >> shared_memory.VBUS_PIN & 1
            self.has_slept_on_usb |= is_new_sleep and bool(is_vbus_high)

    def _check_silent_guest(self, guest: GuestProcess) -> bool:
        """Return whether to stop waiting for `guest`: it is idle at the REPL, or in a busy loop.

        A busy loop never reads the console, so a pending Ctrl-C is delivered to it from here.
        """
        is_blocked = guest.is_at_repl and guest.is_blocked()
        has_unread_input = self.usb_serial.count_unread_input() > 0
        if is_blocked and not has_unread_input and not self._serve_io(0):
            self.usb_serial.is_ctrl_c_pending = False
            self._forward_trace_to_panel()
            return True
        if guest is not self.guest_process:
            return False
        silent_seconds = guest.get_silent_cpu_seconds()
        has_unread_ctrl_c = has_unread_input and self.usb_serial.is_ctrl_c_pending
        if has_unread_ctrl_c and silent_seconds > FORCED_INTERRUPT_SECONDS:
            self.usb_serial.is_ctrl_c_pending = False
            guest.send_interrupt()
        return silent_seconds > BUSY_LOOP_SECONDS and not is_blocked

    def _start_guest(self, startup_scripts: list[str]) -> None:
        while self._scheduled_edges and self._scheduled_edges[0].time_us <= self.now_us:
            self._deliver_edge(heapq.heappop(self._scheduled_edges))
        self.guest_process = GuestProcess(
            self._guest_settings, startup_scripts, self._heap_kb, self.usb_serial
        )

    def _stop_guest(self) -> None:
        if self.guest_process:
            self.guest_process.terminate_process()
            self.guest_process = None
            self._forward_trace_to_panel()

    def _handle_guest_exit(self, exit_status: int) -> None:
        self.usb_serial.relay_data(self.is_usb_connected)
        self._stop_guest()
        if exit_status == shared_memory.EXIT_POWER_LOST:
            self.power_off()
            self.usb_serial.disconnect_client()
        elif exit_status == shared_memory.EXIT_HARD_RESET:
            self.power_on()
        elif exit_status == shared_memory.EXIT_SOFT_RESET:
            self._emulate_soft_reset()
        else:
            output = self.usb_serial.console_output[-2000:]
            raise RuntimeError(f"MicroPython exited with status {exit_status}: {output}")

    def _emulate_soft_reset(self) -> None:
        """Restart the guest. A Pico that was in the raw REPL returns to it, and skips main.py."""
        was_in_raw_repl = self.usb_serial.console_output.endswith(RAW_REPL_OUTPUT_ENDINGS)
        self.usb_serial.send_to_client(b"MPY: soft reboot\r\n", self.is_usb_connected)
        if was_in_raw_repl:
            self.usb_serial.send_to_guest(ENTER_RAW_REPL)
            self._start_guest(["boot.py"])
        else:
            self._start_guest(["boot.py", "main.py"])

    def _advance_time(self, target_us: int) -> None:
        if target_us > self.now_us:
            if self._is_guest_waiting(shared_memory.WAIT_LIGHT_SLEEP):
                self.asleep_us += target_us - self.now_us
            self.shared_state.now_us = target_us
        self.panel.advance_time(self.now_us / 1000)

    def _deliver_edge(self, edge: PinEdge) -> None:
        state = self.shared_state
        state.pin_levels = state.pin_levels & ~(1 << edge.pin) | edge.level << edge.pin
        if self.guest_process and self.guest_process.is_waiting:
            state.edge_time_us = edge.time_us
            state.edge_pin = edge.pin
            state.edge_level = edge.level
            self.guest_process.send_reply(shared_memory.PIN_EDGE)

    def _forward_trace_to_panel(self) -> None:
        if not self.shared_state.trace_length:
            return
        for record in self._shared_memory.drain_trace():
            if self.panel_fault:
                continue
            time_ms = record.time_us / 1000
            if record.kind == shared_memory.TRACE_RESET_PIN:
                self.panel.set_reset_pin(bool(record.value), time_ms)
            else:
                is_data = record.kind == shared_memory.TRACE_DATA
                self.panel.receive_bytes(record.data, is_data, record.value, time_ms)
        self._update_busy_pin()

    def _update_busy_pin(self) -> None:
        """Tell the guest until when BUSY is high, and schedule its falling edge."""
        if self.panel_fault == "idle":
            busy_until_us = 0
        elif self.panel_fault == "busy" or self.panel.busy_until_ms == math.inf:
            busy_until_us = NEVER_US
        else:
            busy_until_us = math.ceil(self.panel.busy_until_ms * 1000) + 1
        self.shared_state.panel_busy_until_us = busy_until_us
        self._busy_end_us = busy_until_us if busy_until_us > self.now_us else NEVER_US
