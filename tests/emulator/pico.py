"""The emulated chip and its peripherals: the panel model, seven keys and a power supply."""

import math
from typing import NamedTuple

from rp2040py.gpio_pin import GPIOPinState

from emulator.chip import NS_PER_MS, EmulatedChip
from emulator.heap import HeapMonitor
from emulator.usb_port import UsbPort
from spadille.board.board_specs import KEY_PINS, PANEL_PINS
from spadille_host.sim.panel_model import PanelModel

VBUS_PIN = 24
VSYS_ADC_CHANNEL = 3
ADC_MAX_VALUE = 4095
VSYS_FULL_SCALE_MILLIVOLTS = 9900  # the 3.3 V reference, behind a divider of 3
USB_MILLIVOLTS = 4700
BATTERY_MILLIVOLTS = 4100
KEY_HOLD_MS = 90
REFRESH_TIMEOUT_MS = 90_000
MICROPYTHON_START_MS = 50
ROUNDING_MARGIN_MS = 0.001
KEY_PRESSED_LEVEL = False  # the keys are active low
KEY_RELEASED_LEVEL = True


class Latency(NamedTuple):
    """Times from a press, or from power-up."""

    refresh_ms: float  # until the refresh command
    readable_ms: float  # until the refresh has ended


class EmulatedPico:
    def __init__(self, image_path, files, *, usb=False):
        """Put `files`, by absolute path, on the flash. With `usb`, connect a USB host."""
        self.chip = EmulatedChip(image_path, files)
        self.panel = PanelModel()
        self.usb_port = UsbPort(self.chip) if usb else None
        self.heap = None
        self._gpio = self.chip.rp2040.gpio
        self._panel_pins = {name: self._gpio[number] for name, number in PANEL_PINS}
        self._is_busy = False
        self._busy_end_alarm = self.chip.clock.create_alarm(self._update_busy_pin)
        self.chip.spi.on_transmit = self._forward_to_panel
        millivolts = USB_MILLIVOLTS if usb else BATTERY_MILLIVOLTS
        adc_value = millivolts * ADC_MAX_VALUE // VSYS_FULL_SCALE_MILLIVOLTS
        self.chip.rp2040.adc.channel_values[VSYS_ADC_CHANNEL] = adc_value
        self._gpio[VBUS_PIN].set_input_value(usb)
        self._panel_pins["busy"].set_input_value(False)
        self._panel_pins["rst"].add_listener(self._on_reset_pin_change)
        for _, number in KEY_PINS:
            self._gpio[number].set_input_value(KEY_RELEASED_LEVEL)

    def power_on(self):
        """Run until the first screen shows, monitor the heap from then on, return the latency."""
        self.chip.run_for(MICROPYTHON_START_MS)
        self.heap = HeapMonitor(self.chip)
        return self.wait_for_refresh(since_ms=0)

    def press_key(self, key_code):
        """Press a key, run until the panel shows the result, and return the latency."""
        self.tap_key(key_code)
        return self.wait_for_refresh(since_ms=self.chip.now_ms)

    def tap_key(self, key_code):
        """Press a key and schedule its release, without running the chip."""
        _, pin_number = KEY_PINS[key_code]
        pin = self._gpio[pin_number]
        pin.set_input_value(KEY_PRESSED_LEVEL)
        self.chip.schedule_callback(KEY_HOLD_MS, lambda: pin.set_input_value(KEY_RELEASED_LEVEL))

    def run_for(self, duration_ms, until=lambda: False):
        """Run as `EmulatedChip.run_for` does, while sampling the heap and checking the panel."""

        def sample_heap_and_check():
            if self.heap:
                self.heap.sample_if_due()
            return until()

        is_condition_met = self.chip.run_for(duration_ms, sample_heap_and_check)
        self.panel.advance_time(self.chip.now_ms)
        assert not self.panel.violations, self.panel.violations
        return is_condition_met

    def wait_for_refresh(self, since_ms):
        """Run until the next refresh has ended, and return its latency from `since_ms`."""
        refresh_count = len(self.panel.refreshes)
        has_refreshed = self.run_for(
            REFRESH_TIMEOUT_MS, lambda: len(self.panel.refreshes) > refresh_count
        )
        assert has_refreshed, self.read_crash_log() or "the panel was not refreshed"
        start_ms = self.panel.refreshes[refresh_count].start_ms
        end_ms = self.panel.busy_until_ms
        self.run_for(end_ms - self.chip.now_ms + ROUNDING_MARGIN_MS)
        return Latency(start_ms - since_ms, end_ms - since_ms)

    def read_crash_log(self):
        return self.chip.read_files().get("/crash.log", b"").decode()

    def _forward_to_panel(self, data):
        if self._panel_pins["cs"].value != GPIOPinState.LOW:
            return
        assert self.chip.spi.mode == 0
        is_data = self._panel_pins["dc"].value == GPIOPinState.HIGH
        self.panel.receive_bytes(data, is_data, round(self.chip.spi.baud_rate), self.chip.now_ms)
        self._update_busy_pin()

    def _on_reset_pin_change(self, level, _previous_level):
        if level in (GPIOPinState.LOW, GPIOPinState.HIGH):
            self.panel.set_reset_pin(level == GPIOPinState.HIGH, self.chip.now_ms)
            self._update_busy_pin()

    def _update_busy_pin(self):
        is_busy = self.panel.is_busy(self.chip.now_ms)
        if is_busy != self._is_busy:
            self._is_busy = is_busy
            self._panel_pins["busy"].set_input_value(is_busy)
        # In deep sleep, `busy_until_ms` is infinite.
        if is_busy and self.panel.busy_until_ms < math.inf:
            remaining_ms = self.panel.busy_until_ms - self.chip.now_ms
            # The extra nanosecond keeps rounding from firing the alarm early.
            self._busy_end_alarm.schedule(remaining_ms * NS_PER_MS + 1)
