"""Helpers that measure how many hands the flash holds, and what each hand costs the device."""

import random
from typing import NamedTuple

from spadille_host.firmware_build import bundle
from spadille_host.sim import Simulator
from support.cli import run_cli
from support.evenings import PLAYER_NAMES, SessionDriver
from support.screens import STATE

HANDS_PER_SESSION = 64

# Expressions for Simulator.evaluate.
FREE_BLOCKS_EXPRESSION = "__import__('os').statvfs('/')[3]"
_TOTAL_ALLOCATED_EXPRESSION = "__import__('micropython').mem_total()"
_LIVE_HEAP_EXPRESSION = "(__import__('gc').collect(), __import__('gc').mem_alloc())[1]"


class HandCosts(NamedTuple):
    live_heap_bytes: int
    flash_programs_per_hand: float
    flash_erases_per_hand: float
    flash_reads_per_press: float
    allocated_bytes_per_press: float


def create_sessions(directory, game, entry_mode, session_count, player_count=None):
    """Play `session_count` full sessions, and return their drivers. All but the last are ended."""
    player_names = PLAYER_NAMES[:player_count] if player_count else None
    drivers = []
    for seed in range(session_count):
        driver = SessionDriver(directory / str(seed), game, player_names, entry_mode, seed)
        driver.play_random_hands(HANDS_PER_SESSION)
        if seed < session_count - 1:
            driver.save_session(driver.session.with_changes({"ended": True}))
        drivers.append(driver)
    return drivers


def collect_device_files(drivers):
    """Return the files of a device that holds all sessions of `drivers`, with the last open."""
    ledger_files = {
        f"/sessions/{driver.ledger_path.name}": driver.ledger_path.read_bytes()
        for driver in drivers
    }
    return ledger_files | drivers[-1].build_device_files()


def build_earlier_release():
    """Return firmware files that work, but differ from the current ones and need an upgrade."""
    files = bundle.build_device_files("x64")
    current_bundle = files[bundle.BUNDLE_PATH]
    altered_bundle = current_bundle.replace(b"spadille.bundle_loader", b"spadille.bundle_before")
    assert altered_bundle != current_bundle
    return files | {bundle.BUNDLE_PATH: altered_bundle}


def try_upgrade(device, directory):
    """Return whether `spadille flash` has enough space. Assert that the session is unchanged."""
    table_expression = f"{STATE}.session.table.stored_fields"
    table_before = device.evaluate(table_expression)
    result = run_cli("flash", "--port", device.port, "--folder", directory / "backup")
    assert "is installed" in result.stdout or "room" in result.stderr, result.output
    assert device.evaluate(table_expression) == table_before
    return result.exit_code == 0


def enter_hands(device, key_codes_by_hand):
    """Press the keys that SessionDriver.play_random_hands returned."""
    for key_codes in key_codes_by_hand:
        if "Settle up" in device.labels():  # The match is over, so choose to play on.
            device.press("#1")
        device.press(*[f"#{key_code + 1}" for key_code in key_codes])


def measure_hand_costs(directory, game, entry_mode, earlier_hand_count, hand_count):
    """Enter `hand_count` seeded hands in a session that already has `earlier_hand_count`."""
    driver = SessionDriver(directory / f"after-{earlier_hand_count}", game, entry_mode=entry_mode)
    driver.play_random_hands(earlier_hand_count)
    files = driver.build_device_files()
    driver.rng = random.Random(7)  # The measured hands must not depend on earlier_hand_count.
    key_codes_by_hand = driver.play_random_hands(hand_count)
    press_count = sum(map(len, key_codes_by_hand))

    with Simulator(directory / f"after-{earlier_hand_count}.bin", files=files, usb=False) as device:
        counts_before = device.flash_counts()
        allocated_before = device.evaluate(_TOTAL_ALLOCATED_EXPRESSION)
        enter_hands(device, key_codes_by_hand)
        allocated_bytes = device.evaluate(_TOTAL_ALLOCATED_EXPRESSION) - allocated_before
        counts_after = device.flash_counts()
        final_hand_count = device.evaluate(f"{STATE}.session.table.hand_count")
        assert final_hand_count == earlier_hand_count + hand_count
        assert not device.crashes, device.crashes[0]
        return HandCosts(
            live_heap_bytes=device.evaluate(_LIVE_HEAP_EXPRESSION),
            flash_programs_per_hand=(counts_after.programs - counts_before.programs) / hand_count,
            flash_erases_per_hand=(counts_after.erases - counts_before.erases) / hand_count,
            flash_reads_per_press=(counts_after.reads - counts_before.reads) / press_count,
            allocated_bytes_per_press=allocated_bytes / press_count,
        )
