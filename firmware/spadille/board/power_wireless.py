"""The power supply of the W boards, where the radio chip owns the USB sense pin and the LED."""

from machine import Pin
from micropython import const

from spadille.board.power import VSYS_PIN, PowerSupply

_MIN_USB_MILLIVOLTS = const(4000)  # 4.4 V at the socket, less the drop across the Pico's diode.
_VOLTAGE_JUMP_MILLIVOLTS = const(100)
_RADIO_CHIP_SELECT_PIN = const(25)


class WirelessPowerSupply(PowerSupply):
    """Polls VSYS, and queries the radio about USB only after a jump, because that is slow."""

    max_sleep_ms = 1000  # No pin can end a sleep when USB is connected.

    def __init__(self) -> None:
        super().__init__()
        self._is_usb_connected = False
        self._previous_millivolts = 0

    def is_on_usb(self) -> bool:
        return self._is_usb_connected and self.millivolts >= _MIN_USB_MILLIVOLTS

    def detect_usb(self) -> bool:
        self.measure_voltage()
        if self.millivolts < _MIN_USB_MILLIVOLTS:
            self._is_usb_connected = False
        elif abs(self.millivolts - self._previous_millivolts) > _VOLTAGE_JUMP_MILLIVOLTS:
            self._is_usb_connected = bool(Pin("WL_GPIO2", Pin.IN)())
            self._power_off_radio()
        self._previous_millivolts = self.millivolts
        return self._is_usb_connected

    def set_led(self, is_on: bool) -> None:
        if is_on:
            super().set_led(True)
        else:
            self._power_off_radio()

    def _create_vbus_pin(self) -> Pin | None:
        return None

    def _power_off_radio(self) -> None:
        import network

        network.WLAN().deinit()

    def _read_vsys_millivolts(self) -> int:
        # VSYS_PIN is also the radio's clock line. It shows VSYS only while chip select is high.
        chip_select = Pin(_RADIO_CHIP_SELECT_PIN)
        previous_level = chip_select()
        Pin(_RADIO_CHIP_SELECT_PIN, Pin.OUT, value=1)
        millivolts = super()._read_vsys_millivolts()
        # Make the pin digital again. The radio's driver reconfigures it from that state.
        Pin(VSYS_PIN, Pin.IN, Pin.PULL_DOWN)
        chip_select(previous_level)
        return millivolts
