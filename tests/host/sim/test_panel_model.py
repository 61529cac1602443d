"""The timing, the picture and the rules of the panel model."""

import pytest

from spadille_host.sim.panel_model import WHITE_PICTURE, PanelModel

BLACK_PICTURE = bytes(len(WHITE_PICTURE))


class PanelBus:
    """Drives the model as a driver would, independently of the firmware."""

    def __init__(self):
        self.panel = PanelModel()
        self.now_ms = 0.0
        self.baud_rate = 4_000_000

    def send_command(self, code, *data):
        self.panel.receive_bytes(bytes([code]), False, self.baud_rate, self.now_ms)
        if data:
            self.panel.receive_bytes(bytes(data), True, self.baud_rate, self.now_ms)

    def wait_until_idle(self):
        duration_ms = self.panel.busy_until_ms - self.now_ms
        self.now_ms = self.panel.busy_until_ms
        assert not self.panel.is_busy(self.now_ms)
        return duration_ms

    def wake_panel(self, pulse_ms=2):
        self.panel.set_reset_pin(False, self.now_ms)
        self.now_ms += pulse_ms
        self.panel.set_reset_pin(True, self.now_ms)
        self.wait_until_idle()
        self.send_command(0x12)
        self.wait_until_idle()
        self.send_command(0x01, 0x2B, 0x01, 0x00)
        self.send_command(0x18, 0x80)

    def write_plane(self, code, image, left=0, right=49, top=0, bottom=299):
        self.send_command(0x11, 3)
        self.send_command(0x44, left, right)
        self.send_command(0x45, top % 256, top // 256, bottom % 256, bottom // 256)
        self.send_command(0x4E, left)
        self.send_command(0x4F, top % 256, top // 256)
        self.send_command(code, *image)

    def start_update(self, sequence):
        self.send_command(0x21, 0x40 if sequence == 0xF7 else 0, 0)
        self.send_command(0x22, sequence)
        self.send_command(0x20)


@pytest.fixture
def bus():
    bus = PanelBus()
    bus.wake_panel()
    bus.write_plane(0x26, WHITE_PICTURE)
    bus.write_plane(0x24, WHITE_PICTURE)
    yield bus


def test_refresh_shows_picture_only_after_its_duration(bus):
    bus.write_plane(0x24, BLACK_PICTURE)
    bus.start_update(0xFC)
    assert bus.panel.is_busy(bus.now_ms + 453) and bus.panel.picture == WHITE_PICTURE
    assert bus.wait_until_idle() == 358 + 96 and bus.panel.picture == BLACK_PICTURE
    durations_ms = []
    for sequence in (0xFC, 0x83, 0xFF, 0xF7):
        bus.write_plane(0x26, BLACK_PICTURE)
        bus.write_plane(0x24, BLACK_PICTURE)
        bus.start_update(sequence)
        durations_ms.append(bus.wait_until_idle())
    assert durations_ms == [358, 268, 720, 4000]
    assert bus.panel.violations == []


def test_window_fills_row_by_row_across_writes(bus):
    bus.write_plane(0x24, b"\x01", left=3, right=4, top=256, bottom=257)
    bus.panel.receive_bytes(b"\x02\x03\x04", True, bus.baud_rate, bus.now_ms)
    bus.start_update(0xFF)
    bus.wait_until_idle()
    changed = {offset: byte for offset, byte in enumerate(bus.panel.picture) if byte != 255}
    assert changed == {12803: 1, 12804: 2, 12853: 3, 12854: 4}


def test_power_cut_during_refresh_keeps_old_picture(bus):
    bus.write_plane(0x24, BLACK_PICTURE)
    bus.start_update(0xFF)
    bus.panel.cut_power(bus.now_ms + 100)
    assert not bus.panel.is_busy(bus.now_ms + 5000) and bus.panel.picture == WHITE_PICTURE


def send_command_while_busy(bus):
    bus.start_update(0xFF)
    bus.now_ms += 700
    bus.send_command(0x3C, 0x80)


def write_in_deep_sleep(bus):
    bus.send_command(0x10, 1)
    bus.write_plane(0x24, BLACK_PICTURE)


def skip_old_plane_after_refresh(bus):
    bus.write_plane(0x24, BLACK_PICTURE)
    bus.start_update(0xFF)
    bus.wait_until_idle()
    bus.write_plane(0x24, WHITE_PICTURE)
    bus.start_update(0xFF)


def skip_old_plane_after_wake(bus):
    bus.send_command(0x10, 1)
    bus.wake_panel()
    bus.write_plane(0x24, BLACK_PICTURE)
    bus.start_update(0xFF)


def exceed_baud_rate(bus):
    bus.baud_rate = 10_416_666
    bus.send_command(0x3C, 0x80)


def wait_with_high_voltage(bus):
    bus.start_update(0xFC)
    bus.panel.advance_time(bus.now_ms + 16_000)


def sleep_with_high_voltage(bus):
    bus.start_update(0xFC)
    bus.wait_until_idle()
    bus.send_command(0x10, 1)


def skip_reset_after_power_up(bus):
    bus.panel.cut_power(bus.now_ms)
    bus.send_command(0x12)


def skip_settings_after_software_reset(bus):
    bus.send_command(0x12)
    bus.wait_until_idle()
    bus.send_command(0x18, 0x80)
    bus.start_update(0xF7)


@pytest.mark.parametrize(
    ("misuse", "rule"),
    [
        (send_command_while_busy, "command while busy"),
        (write_in_deep_sleep, "write in deep sleep"),
        (skip_old_plane_after_refresh, "stale old-image plane"),
        (skip_old_plane_after_wake, "stale old-image plane"),
        (exceed_baud_rate, "bus too fast: 10416666 Hz"),
        (wait_with_high_voltage, "high voltage left on"),
        (sleep_with_high_voltage, "high voltage left on"),
        (skip_reset_after_power_up, "write before a reset has ended"),
        (skip_settings_after_software_reset, "refresh without 01[2B 01 00]"),
        (lambda bus: bus.wake_panel(pulse_ms=200), "reset pulse too long"),
        (lambda bus: bus.write_plane(0x24, bytes(3), 0, 1, 0, 0), "image data outside the window"),
        (lambda bus: bus.send_command(0x3C, 1, 2), "too much data for command 3C"),
        (
            lambda bus: (bus.send_command(0x44, 1), bus.send_command(0x12)),
            "too little data for command 44",
        ),
        (lambda bus: bus.send_command(0x99), "unknown command 99"),
        (lambda bus: bus.start_update(0x00), "unknown update sequence 00"),
    ],
)
def test_misuse_is_reported_as_violation(bus, misuse, rule):
    misuse(bus)
    assert bus.panel.violations == [rule]
