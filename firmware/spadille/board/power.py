"""The power supply: USB detection, the battery's voltage, and the on-board LED."""

from machine import ADC, Pin
from micropython import const

# Thresholds for VSYS, which is the voltage of three cells less about 250 mV across the diode.
LOW_MILLIVOLTS = const(3150)
EMPTY_MILLIVOLTS = const(2600)
_HYSTERESIS_MILLIVOLTS = const(100)

_VBUS_PIN = const(24)
VSYS_PIN = const(29)
_SAMPLE_COUNT = const(4)
_ADC_MAX_READING = const(65535)
_ADC_MAX_MILLIVOLTS = const(9900)  # The 3.3 V reference, behind a divider of 3.


class PowerSupply:
    """The supply of a Pico or Pico 2, where a pin shows whether USB is connected."""

    max_sleep_ms = 600_000

    def __init__(self) -> None:
        self.vbus_pin = self._create_vbus_pin()
        self.millivolts = 0  # VSYS at the last measurement.
        self._battery_level = "good"

    def is_on_usb(self) -> bool:
        return bool(self.vbus_pin and self.vbus_pin())

    def get_state(self) -> str:
        """Return "usb", or the battery's last measured level: "good", "low" or "empty"."""
        return "usb" if self.is_on_usb() else self._battery_level

    def measure_voltage(self) -> None:
        """Update `millivolts` and the battery level."""
        self.millivolts = self._read_vsys_millivolts()
        # Leaving a level takes a higher voltage than entering it, so that it does not flicker.
        empty_threshold = EMPTY_MILLIVOLTS
        low_threshold = LOW_MILLIVOLTS
        if self._battery_level == "empty":
            empty_threshold += _HYSTERESIS_MILLIVOLTS
        if self._battery_level != "good":
            low_threshold += _HYSTERESIS_MILLIVOLTS

        if self.millivolts < empty_threshold:
            self._battery_level = "empty"
        elif self.millivolts < low_threshold:
            self._battery_level = "low"
        else:
            self._battery_level = "good"

    def detect_usb(self) -> bool:
        """Check now whether USB is connected."""
        return self.is_on_usb()

    def set_led(self, is_on: bool) -> None:
        Pin("LED", Pin.OUT, value=is_on)

    def _create_vbus_pin(self) -> Pin | None:
        return Pin(_VBUS_PIN, Pin.IN)

    def _read_vsys_millivolts(self) -> int:
        read_adc = ADC(VSYS_PIN).read_u16
        samples = [read_adc() for _ in range(2 * _SAMPLE_COUNT)]
        mean_reading = sum(samples[_SAMPLE_COUNT:]) // _SAMPLE_COUNT  # The first ones read low.
        return mean_reading * _ADC_MAX_MILLIVOLTS // _ADC_MAX_READING
