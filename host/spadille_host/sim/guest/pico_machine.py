# type: ignore
"""The part of the Pico's `machine` module that the firmware and `mpremote` use."""

import time

import host_connection
import shared_memory
from host_connection import append_trace, settings, shared_state, wait_microseconds

_PIN_NUMBERS = settings["pins"]
_GPIO_COUNT = 30
_RADIO_START_TIME_US = 250_000
_RADIO_CHIP_SELECT_PIN = 25
_SLOW_BUS_CLOCK_HZ = 48_000_000
_VSYS_FULL_SCALE_MILLIVOLTS = 9900
# The two lowest bits of a GPIO number select its SPI function, and bit 3 selects the bus.
_SPI_CLOCK_FUNCTION = 2
_SPI_TRANSMIT_FUNCTION = 3

_output_levels = {}  # by pin id


class Pin:
    IN = 0
    OUT = 1
    ALT = 3
    PULL_UP = 1
    PULL_DOWN = 2
    IRQ_FALLING = host_connection.IRQ_FALLING
    IRQ_RISING = host_connection.IRQ_RISING

    def __init__(self, pin_id: int | str, mode: int = -1, pull: int = -1, **options: int) -> None:
        self.pin_id = pin_id
        self._is_radio_pin = settings["has_radio"] and pin_id in ("LED", "WL_GPIO2")
        if not (self._is_radio_pin or pin_id == "LED" or pin_id in range(_GPIO_COUNT)):
            raise ValueError("invalid pin")
        if options.get("value") is not None:
            self(options["value"])

    def __call__(self, level: int | None = None) -> int | None:
        if self._is_radio_pin:
            _start_radio()
        if level is None:
            return self._read_level()
        _output_levels[self.pin_id] = level
        if self.pin_id == _PIN_NUMBERS["rst"]:
            append_trace(shared_memory.TRACE_RESET_PIN, level)
        elif self.pin_id == "LED":
            shared_state.is_led_on = level
        return None

    value = __call__

    def irq(
        self, handler: object = None, trigger: int = IRQ_FALLING | IRQ_RISING, hard: bool = False
    ) -> None:
        host_connection.irq_handlers[self.pin_id] = (self, handler, trigger, hard)

    def _read_level(self) -> int:
        if self.pin_id == _PIN_NUMBERS["busy"]:
            if shared_state.trace_length:  # BUSY depends on commands that are still buffered
                host_connection.wait_without_interrupts(0)
            return int(shared_state.now_us < shared_state.panel_busy_until_us)
        if self.pin_id in _output_levels:
            return _output_levels[self.pin_id]
        bit_index = shared_memory.VBUS_PIN if self.pin_id == "WL_GPIO2" else self.pin_id
        return shared_state.pin_levels >> bit_index & 1


class SPI:
    def __init__(self, bus: int, baudrate: int, sck: Pin, mosi: Pin, miso: None) -> None:
        for pin, function in ((sck, _SPI_CLOCK_FUNCTION), (mosi, _SPI_TRANSMIT_FUNCTION)):
            if pin.pin_id & 3 != function or pin.pin_id >> 3 & 1 != bus:
                raise ValueError("bad SPI pin")
        panel_pins = (_PIN_NUMBERS["sck"], _PIN_NUMBERS["mosi"])
        self._is_wired_to_panel = (sck.pin_id, mosi.pin_id) == panel_pins
        self.init(baudrate)

    def init(self, baudrate: int) -> None:
        """Choose the smallest even clock divisor that does not exceed `baudrate`."""
        self._divisor = 2 * -(-_get_bus_clock_hz() // (2 * baudrate))

    def write(self, data: bytes) -> None:
        baud_rate = _get_bus_clock_hz() // self._divisor
        if self._is_wired_to_panel and _output_levels.get(_PIN_NUMBERS["cs"]) == 0:
            is_data = _output_levels.get(_PIN_NUMBERS["dc"])
            kind = shared_memory.TRACE_DATA if is_data else shared_memory.TRACE_COMMAND
            append_trace(kind, baud_rate, data)
        shared_state.now_us += len(data) * 8_000_000 // baud_rate


class ADC:
    """The VSYS channel. On a W board it reads 0 unless the radio's chip select is high."""

    def __init__(self, pin: int) -> None:
        pass

    def read_u16(self) -> int:
        if settings["has_radio"] and not _output_levels.get(_RADIO_CHIP_SELECT_PIN):
            return 0
        return shared_state.vsys_millivolts * 65535 // _VSYS_FULL_SCALE_MILLIVOLTS


class RTC:
    def datetime(self, new_time: tuple | None = None) -> tuple | None:
        """Get or set (year, month, day, weekday, hour, minute, second, subsecond)."""
        if new_time is None:
            year, month, day, hour, minute, second, weekday = time.gmtime(get_rtc_seconds())[:7]
            return year, month, day, weekday, hour, minute, second, 0
        year, month, day, _, hour, minute, second = new_time[:7]
        seconds = time.mktime((year, month, day, hour, minute, second, 0, 0))
        shared_state.rtc_offset_seconds = seconds - shared_state.now_us // 1_000_000
        return None


class Timer:
    """A timer that never fires. It is used only at the REPL, where there is no virtual time."""

    ONE_SHOT = 0

    def init(self, **options: object) -> None:
        pass

    deinit = init


class WLAN:
    def deinit(self) -> None:
        shared_state.is_radio_on = 0
        shared_state.is_led_on = 0


def get_rtc_seconds() -> int:
    return shared_state.rtc_offset_seconds + shared_state.now_us // 1_000_000


def lightsleep(timeout_ms: int) -> None:
    wait_microseconds(timeout_ms * 1000, shared_memory.WAIT_LIGHT_SLEEP)
    shared_state.is_bus_clock_slow = 0


def idle() -> None:
    wait_microseconds(1000, shared_memory.WAIT_IDLE)


def reset() -> None:
    host_connection.exit_process(shared_memory.EXIT_HARD_RESET)


def soft_reset() -> None:
    raise SystemExit


def unique_id() -> bytes:
    return bytes.fromhex(settings["unique_id"])


def freq() -> int:
    return settings["cpu_hz"]


def _get_bus_clock_hz() -> int:
    return _SLOW_BUS_CLOCK_HZ if shared_state.is_bus_clock_slow else freq()


def _start_radio() -> None:
    if not shared_state.is_radio_on:
        shared_state.is_radio_on = 1
        shared_state.radio_start_count += 1
        wait_microseconds(_RADIO_START_TIME_US)
