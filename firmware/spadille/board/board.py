"""`Board`: the panel, keypad, power supply and clock of one device, and sleeping between events."""

from machine import RTC, Pin, lightsleep

from spadille.board.keypad import Keypad
from spadille.board.power import PowerSupply
from spadille.board.ssd1683 import PanelDriver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from spadille.board.board_specs import BoardSpec

# The clock starts at 2021-01-01 after power-up, and a host sets it. The margin keeps a device that
# stays on for years from appearing to have been set.
_FIRST_VALID_YEAR = 2025


class Board:
    """Initializes the hardware. `key_pins` holds GPIO numbers in the order of the key codes."""

    def __init__(
        self,
        spec: BoardSpec,
        panel_pins: dict[str, int],
        key_pins: list[int],
        use_quick_refresh: bool,
    ) -> None:
        self.name = spec.name
        self.panel = PanelDriver(panel_pins, use_quick_refresh)
        self.keypad = Keypad(key_pins)
        if spec.has_radio:
            from spadille.board.power_wireless import WirelessPowerSupply

            self.power_supply = WirelessPowerSupply()
        else:
            self.power_supply = PowerSupply()
        self.power_supply.measure_voltage()
        self.keypad.add_wake_source(self.panel.busy_pin, Pin.IRQ_FALLING)
        vbus_pin = self.power_supply.vbus_pin
        if vbus_pin:
            self.keypad.add_wake_source(vbus_pin, Pin.IRQ_FALLING | Pin.IRQ_RISING)

    def get_today(self) -> tuple[int, int, int] | None:
        """Return the year, month and day, or None if the clock was not set since power-up."""
        year, month, day = RTC().datetime()[:3]
        if year < _FIRST_VALID_YEAR:
            return None
        return year, month, day

    def sleep_until_event(self, timeout_ms: int) -> None:
        """Wait for a key, the panel or USB, at most `timeout_ms`, using the least power."""
        timeout_ms = min(timeout_ms, self.power_supply.max_sleep_ms)
        if self.power_supply.detect_usb():
            self.keypad.wait_for_event(timeout_ms)  # Light sleep would stop the USB clock.
        elif not self.keypad.queue.any():
            lightsleep(timeout_ms)
            self.panel.restore_baud_rate()
