"""The driver for the 400 x 300 e-paper panel, whose controller is an SSD1683.

The controller has two image planes in RAM. A partial refresh drives the pixels in which the new
plane differs from the old one, so the old plane must always match the displayed picture.
docs/panel-and-power.md explains the choice of each command.
"""

from struct import pack
from time import sleep_ms, ticks_diff, ticks_ms

from machine import SPI, Pin
from micropython import const

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    # Left and right in bytes, and top and bottom in rows. All four are inclusive.
    Region = tuple[int, int, int, int]
    # Takes a region's bounds, and returns the pixels of one or more of its first rows.
    RowSource = Callable[[int, int, int, int], memoryview]
    Command = tuple[bytes, bytes]  # A command byte and its data.

_BAUD_RATE = const(4_000_000)
_ROW_BYTES = const(50)
_ROW_COUNT = const(300)
_WHOLE_SCREEN = ((0, _ROW_BYTES - 1, 0, _ROW_COUNT - 1),)

_RESET_PULSE_MS = const(2)  # A long pulse can cut the panel's supply.
_RESET_SETTLE_MS = const(20)
_RESET_TIMEOUT_MS = const(1000)
_BUSY_RISE_TIMEOUT_MS = const(20)
_BUSY_FALL_TIMEOUT_MS = const(10_000)

# Command bytes.
_DRIVER_OUTPUT_CONTROL = const(b"\x01")
_DEEP_SLEEP = const(b"\x10")
_DATA_ENTRY_MODE = const(b"\x11")
_SOFTWARE_RESET = const(b"\x12")
_TEMPERATURE_SENSOR = const(b"\x18")
_START_UPDATE = const(b"\x20")
_UPDATE_CONTROL = const(b"\x21")
_UPDATE_SEQUENCE = const(b"\x22")
_WRITE_NEW_PLANE = const(b"\x24")
_WRITE_OLD_PLANE = const(b"\x26")
_BORDER_WAVEFORM = const(b"\x3c")
_RAM_X_RANGE = const(b"\x44")
_RAM_Y_RANGE = const(b"\x45")
_RAM_X_POSITION = const(b"\x4e")
_RAM_Y_POSITION = const(b"\x4f")

# Values for _UPDATE_SEQUENCE.
_FULL_REFRESH = const(b"\xf7")
_QUICK_PARTIAL_REFRESH = const(b"\xfc")  # Leaves the high voltage on.
_GENTLE_PARTIAL_REFRESH = const(b"\xff")
_HIGH_VOLTAGE_OFF = const(b"\x83")

_INITIAL_SETTINGS = (
    (_DRIVER_OUTPUT_CONTROL, b"\x2b\x01\x00"),  # 300 rows.
    (_TEMPERATURE_SENSOR, b"\x80"),  # The built-in sensor.
    (_DATA_ENTRY_MODE, b"\x03"),  # Left to right, and then top to bottom.
)
_FULL_REFRESH_SETTINGS = ((_UPDATE_CONTROL, b"\x40\x00"), (_BORDER_WAVEFORM, b"\x05"))
_PARTIAL_REFRESH_SETTINGS = ((_UPDATE_CONTROL, b"\x00\x00"), (_BORDER_WAVEFORM, b"\x80"))


class PanelTimeoutError(Exception):
    """The BUSY pin did not change in time, so the panel is missing or faulty."""


class PanelDriver:
    """Drives the panel on `pins`, without a frame buffer. Call `set_row_source` first.

    The `start_` methods return while the panel is still updating. Until `is_busy()` returns False,
    send no command, and do not change the picture that the row source renders.
    """

    def __init__(self, pins: dict[str, int], use_quick_refresh: bool) -> None:
        spi_bus_id = (pins["sck"] >> 3) & 1
        self._spi = SPI(
            spi_bus_id, _BAUD_RATE, sck=Pin(pins["sck"]), mosi=Pin(pins["mosi"]), miso=None
        )
        self._chip_select_pin = Pin(pins["cs"], Pin.OUT, value=1)
        self._data_mode_pin = Pin(pins["dc"], Pin.OUT, value=0)  # 0 for a command, 1 for data.
        self._reset_pin = Pin(pins["rst"], Pin.OUT, value=1)
        self._reset_high_since_ms = ticks_ms()
        self.busy_pin = Pin(pins["busy"], Pin.IN, Pin.PULL_UP)
        self.is_awake = False
        self.is_high_voltage_on = False
        self.partial_refresh_count = 0  # Since the last full refresh.
        self._use_quick_refresh = use_quick_refresh
        self._is_updating = False
        self._update_start_ms = ticks_ms()
        self._is_new_plane_undefined = False  # True from waking up until the next refresh.
        self._refreshed_regions: Sequence[Region] = ()  # Not yet copied to the old plane.

    def set_row_source(self, render_rows: RowSource) -> None:
        """Set the function that supplies pixels whenever they must be sent."""
        self._render_rows = render_rows

    def restore_baud_rate(self) -> None:
        """Reconfigure the SPI bus after a light sleep, which changes its source clock."""
        self._spi.init(baudrate=_BAUD_RATE)

    def is_busy(self) -> bool:
        """Return whether an update is running. When one has just ended, prepare the next."""
        if not self._is_updating:
            return False
        if self.busy_pin():
            if ticks_diff(ticks_ms(), self._update_start_ms) > _BUSY_FALL_TIMEOUT_MS:
                self._raise_timeout("fall", _BUSY_FALL_TIMEOUT_MS)
            return True
        self._is_updating = False
        self._prepare_partial_refresh()
        return False

    def wake_up(self) -> None:
        """Leave deep sleep. The row source must still render the displayed picture."""
        self._initialize_controller()
        self._write_plane(_WRITE_OLD_PLANE, _WHOLE_SCREEN)
        self._prepare_partial_refresh()
        self._is_new_plane_undefined = True

    def start_partial_refresh(self, dirty_regions: Sequence[Region]) -> None:
        """Send `dirty_regions` of the new picture, and start displaying it."""
        regions = _WHOLE_SCREEN if self._is_new_plane_undefined else dirty_regions
        self._write_plane(_WRITE_NEW_PLANE, regions)
        self.is_high_voltage_on = self._use_quick_refresh
        if self._use_quick_refresh:
            self._start_update(_QUICK_PARTIAL_REFRESH)
        else:
            self._start_update(_GENTLE_PARTIAL_REFRESH)
        self._is_new_plane_undefined = False
        self._refreshed_regions = dirty_regions
        self.partial_refresh_count += 1

    def start_full_refresh(self) -> None:
        """Send the whole picture, and start the slow refresh that also removes ghosting."""
        if not self.is_awake:
            self._initialize_controller()
        self._send_commands(_FULL_REFRESH_SETTINGS)
        self._write_plane(_WRITE_OLD_PLANE, _WHOLE_SCREEN)
        self._write_plane(_WRITE_NEW_PLANE, _WHOLE_SCREEN)
        self._start_update(_FULL_REFRESH)
        self.is_high_voltage_on = False
        self._is_new_plane_undefined = False
        self.partial_refresh_count = 0

    def start_power_off(self) -> None:
        """Start switching the high voltage off."""
        self._start_update(_HIGH_VOLTAGE_OFF)
        self.is_high_voltage_on = False

    def power_off_when_idle(self) -> None:
        """If the high voltage is on, wait for any running refresh, and start switching it off."""
        if self.is_high_voltage_on:
            self._wait_until_idle(_BUSY_FALL_TIMEOUT_MS)
            self.start_power_off()

    def enter_deep_sleep(self) -> None:
        self.is_awake = False
        self._send_commands(((_DEEP_SLEEP, b"\x01"),))

    def shut_down(self) -> None:
        """Wait for any running refresh, and leave the panel in deep sleep."""
        self._refreshed_regions = ()
        if self.is_awake:
            self.power_off_when_idle()
            self._wait_until_idle(_BUSY_FALL_TIMEOUT_MS)
            self.enter_deep_sleep()
        self._is_updating = False

    def _initialize_controller(self) -> None:
        if 0 <= ticks_diff(ticks_ms(), self._reset_high_since_ms) < _RESET_SETTLE_MS:
            sleep_ms(_RESET_SETTLE_MS)
        self._reset_pin(0)
        sleep_ms(_RESET_PULSE_MS)
        self._reset_pin(1)
        sleep_ms(_RESET_SETTLE_MS)
        self._wait_until_idle(_RESET_TIMEOUT_MS)
        self._send_commands(((_SOFTWARE_RESET, b""),))
        self._wait_until_idle(_RESET_TIMEOUT_MS)
        self._send_commands(_INITIAL_SETTINGS)
        self.is_awake = True

    def _prepare_partial_refresh(self) -> None:
        """Make both planes match the displayed picture now, so the next key press need not."""
        for region in self._refreshed_regions:
            self._write_plane(_WRITE_OLD_PLANE, (region,))
            self._write_plane(_WRITE_NEW_PLANE, (region,))
        self._refreshed_regions = ()
        self._send_commands(_PARTIAL_REFRESH_SETTINGS)

    def _write_plane(self, write_command: bytes, regions: Sequence[Region]) -> None:
        set_chip_select = self._chip_select_pin
        set_data_mode = self._data_mode_pin
        write_bytes = self._spi.write
        for left, right, top, bottom in regions:
            self._send_commands(
                (
                    (_RAM_X_RANGE, pack("BB", left, right)),
                    (_RAM_Y_RANGE, pack("<HH", top, bottom)),
                    (_RAM_X_POSITION, pack("B", left)),
                    (_RAM_Y_POSITION, pack("<H", top)),
                )
            )
            set_data_mode(0)
            set_chip_select(0)
            write_bytes(write_command)
            set_data_mode(1)
            while top <= bottom:
                pixels = self._render_rows(left, right, top, bottom)
                write_bytes(pixels)
                top += len(pixels) // (right + 1 - left)
            set_chip_select(1)

    def _start_update(self, update_sequence: bytes) -> None:
        self._send_commands(((_UPDATE_SEQUENCE, update_sequence), (_START_UPDATE, b"")))
        self._is_updating = True
        self._update_start_ms = ticks_ms()
        while not self.busy_pin():
            if ticks_diff(ticks_ms(), self._update_start_ms) > _BUSY_RISE_TIMEOUT_MS:
                self._raise_timeout("rise", _BUSY_RISE_TIMEOUT_MS)
            sleep_ms(1)

    def _send_commands(self, commands: Sequence[Command]) -> None:
        set_chip_select = self._chip_select_pin
        set_data_mode = self._data_mode_pin
        write_bytes = self._spi.write
        for command, data in commands:
            set_data_mode(0)
            set_chip_select(0)
            write_bytes(command)
            if data:
                set_data_mode(1)
                write_bytes(data)
            set_chip_select(1)

    def _wait_until_idle(self, timeout_ms: int) -> None:
        start_ms = ticks_ms()
        sleep_ms(2)  # BUSY can take 1 ms to rise, and the first tick can be shorter than 1 ms.
        while self.busy_pin():
            if ticks_diff(ticks_ms(), start_ms) > timeout_ms:
                self._raise_timeout("fall", timeout_ms)
            sleep_ms(1)

    def _raise_timeout(self, expected_edge: str, timeout_ms: int) -> None:
        """Raise PanelTimeoutError, and make the next refresh start with a reset."""
        self.is_awake = False
        self.is_high_voltage_on = False
        self._is_updating = False
        self._refreshed_regions = ()
        raise PanelTimeoutError(
            "the panel does not answer: BUSY did not %s within %d ms" % (expected_edge, timeout_ms)
        )
