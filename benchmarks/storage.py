"""Measures how many hands each board's flash holds, and what a hand costs as a session grows.

Usage: python benchmarks/storage.py [costs] [until_full] [capacities]

Without arguments, all three parts run.
"""

import sys
import tempfile
from pathlib import Path

import _paths  # noqa: F401
from littlefs import LittleFSError

from spadille.scoring.hand_draft import MODE_AFTER_HAND, MODE_LIVE
from spadille_host.i18n.game_index import list_game_names
from spadille_host.sim import Simulator
from support import storage
from support.evenings import SessionDriver

ENTRY_MODES = {"afterwards": MODE_AFTER_HAND, "live": MODE_LIVE}
MAX_SESSION_COUNT = 120
BETTER_HAND = ("Anna", "Carl", "Better", "Won", "3")
END_SESSION = ("#menu", "End", "Settle up", "Yes")
START_NEXT_SESSION = ("Same table", "No date", "Anna")


def can_upgrade_with_files(directory, files, board_name):
    """Return whether a real upgrade succeeds on a board that holds `files`."""
    with tempfile.TemporaryDirectory(dir=directory) as attempt_directory:
        try:
            with Simulator(Path(attempt_directory, "flash"), board_name, files=files) as device:
                return storage.try_upgrade(device, Path(attempt_directory))
        except LittleFSError:  # The files do not fit even without an upgrade.
            return False


def find_hand_capacity(directory, drivers, board_name):
    """Return the most hands with which an upgrade succeeds, by bisection over the sessions."""
    firmware_files = storage.build_earlier_release()
    fitting_count = 1
    excessive_count = len(drivers) + 1
    while excessive_count - fitting_count > 1:
        session_count = (fitting_count + excessive_count) // 2
        files = firmware_files | storage.collect_device_files(drivers[:session_count])
        if can_upgrade_with_files(directory, files, board_name):
            fitting_count = session_count
        else:
            excessive_count = session_count
    return fitting_count * storage.HANDS_PER_SESSION


def calculate_mean_hand_bytes(drivers):
    record_sizes = [
        len(line) + 2  # A record has a newline on both sides.
        for driver in drivers
        for line in driver.ledger_path.read_bytes().split(b"\n")
        if b" hand " in line
    ]
    return sum(record_sizes) / len(record_sizes)


def print_capacities(directory):
    print("| Game | Entry | Bytes a hand | Pico | Pico W |\n|---|---|--:|--:|--:|")
    for game_name in list_game_names():
        for mode_name, entry_mode in ENTRY_MODES.items():
            drivers = storage.create_sessions(
                directory / game_name / mode_name, game_name, entry_mode, MAX_SESSION_COUNT
            )
            cells = [game_name, mode_name, f"{calculate_mean_hand_bytes(drivers):.0f}"]
            for board_name in ("pico", "pico-w"):
                cells.append(f"{find_hand_capacity(directory, drivers, board_name):,}")
            print(f"| {' | '.join(cells)} |", flush=True)


def print_hand_costs(directory):
    for game_name, mode_name in (("skaervindsel", "afterwards"), ("auction-quadrille", "live")):
        for earlier_hand_count in (8, 1000):
            costs = storage.measure_hand_costs(
                directory / game_name, game_name, ENTRY_MODES[mode_name], earlier_hand_count, 64
            )
            figures = ", ".join(f"{name} {value:,.1f}" for name, value in costs._asdict().items())
            first_hand = earlier_hand_count + 1
            print(f"{game_name}, {mode_name}, from hand {first_hand}: {figures}", flush=True)


def print_hands_until_full(directory):
    """Play by key presses on a Pico W that is never pruned, until a write fails."""
    files = SessionDriver(directory / "full").build_device_files()
    hand_count = 0
    first_warning_hand_count = 0
    with Simulator(directory / "full.bin", "pico-w", files=files, usb=False) as device:
        while "Not saved" not in device.text():
            device.press(*BETTER_HAND)
            if "Not saved" in device.text():
                break
            hand_count += 1
            if hand_count % storage.HANDS_PER_SESSION == 0:
                device.press(*END_SESSION)
                if not first_warning_hand_count and "export and prune" in device.text():
                    first_warning_hand_count = hand_count
                device.press(*START_NEXT_SESSION)
        ledgers = [data for path, data in device.files().items() if path.endswith(".ledger")]
        assert sum(data.count(b" hand ") for data in ledgers) == hand_count
        assert not device.crashes
    print(
        f"A Pico W warns after {first_warning_hand_count:,} hands of Skærvindsel, "
        f"and is full after {hand_count:,}."
    )


BENCHMARKS = {
    "costs": print_hand_costs,
    "until_full": print_hands_until_full,
    "capacities": print_capacities,
}


def main(selected_names):
    with tempfile.TemporaryDirectory() as directory:
        for name, run_benchmark in BENCHMARKS.items():
            if not selected_names or name in selected_names:
                run_benchmark(Path(directory))


if __name__ == "__main__":
    main(sys.argv[1:])
