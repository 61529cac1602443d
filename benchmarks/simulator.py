"""Measure how long the simulator takes for a key press and for a power cycle."""

import tempfile
import time
from pathlib import Path

import _paths  # noqa: F401

from spadille_host.sim.simulator import KEY_IDS, Simulator
from support.evenings import SessionDriver

HAND_COUNT = 300
POWER_CYCLE_COUNT = 100


def main(directory):
    driver = SessionDriver(directory / "session")
    files = driver.build_device_files()
    keys = [KEY_IDS[code] for hand in driver.play_random_hands(HAND_COUNT) for code in hand]
    with Simulator(directory / "flash", files=files) as device:
        start_seconds = time.perf_counter()
        device.press(*keys)
        print(f"A press: {1000 * (time.perf_counter() - start_seconds) / len(keys):.1f} ms")
        start_seconds = time.perf_counter()
        for _ in range(POWER_CYCLE_COUNT):
            device.power_cut()
            device.power_on()
        elapsed_ms = 1000 * (time.perf_counter() - start_seconds)
        print(f"A power cycle: {elapsed_ms / POWER_CYCLE_COUNT:.0f} ms")
        assert f"hand {HAND_COUNT + 1}" in device.text()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_name:
        main(Path(temporary_name))
