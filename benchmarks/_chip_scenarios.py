"""What `chip.py` plays on the emulated Pico: hands, and tours of every menu, at a full table."""

import random
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from emulator.pico import EmulatedPico
from spadille.scoring.hand_draft import MODE_AFTER_HAND
from spadille.ui.key_codes import KEY_MENU
from spadille_host import evening
from spadille_host.firmware_build.bundle import build_device_files
from support.full_table import build_full_table_files, create_full_table

EVENING_MS = 4 * 3600 * 1000
HANDS_PER_EVENING = 64
HAND_DURATION_MS = EVENING_MS / HANDS_PER_EVENING
MIN_PAUSE_MS = 300  # from a readable screen to the next press
READING_PAUSE_MS = 2000
BREAK_MS = 15 * 60 * 1000  # the panel is in deep sleep by then


class Press(NamedTuple):
    description: str
    latency_ms: float  # from the key's edge to the first refresh command
    completion_ms: float = 0  # to the last one, if the firmware showed its progress first


@dataclass
class Measurements:
    power_up_ms: float
    play_presses: list[Press] = field(default_factory=list)
    other_presses: list[Press] = field(default_factory=list)
    min_free_heap_bytes: int = 0
    awake_fraction: float | None = None  # of an evening
    new_tariff_ms: float | None = None


def start_pico(image_path, files):
    """Power up with the firmware and `files`. Return the Pico and its first measurement."""
    pico = EmulatedPico(image_path, build_device_files("armv6m") | files)
    return pico, Measurements(pico.power_on().refresh_ms)


def measure_press(pico, key_code, description):
    """Press a key and time it. A wait for the panel to finish something else is not counted."""
    since_ms = pico.chip.now_ms
    if not pico.panel.is_asleep:
        since_ms = max(since_ms, pico.panel.busy_until_ms)
    pico.tap_key(key_code)
    return Press(description, pico.wait_for_refresh(since_ms).refresh_ms)


def choose_pauses(key_count, entry_mode, rng):
    """Return the pause before each press of a hand. Live presses are spread over the hand."""
    if entry_mode == MODE_AFTER_HAND:
        pauses = [rng.uniform(MIN_PAUSE_MS, READING_PAUSE_MS) for _ in range(key_count - 1)]
        return [HAND_DURATION_MS, *pauses]
    return [rng.uniform(MIN_PAUSE_MS, 2 * HAND_DURATION_MS / key_count) for _ in range(key_count)]


def read_entries(ledger, directory):
    """Parse `ledger` for a comparison, since MicroPython orders JSON keys differently."""
    path = directory / "copy.ledger"
    path.write_bytes(ledger)
    return [entry.get_field_values() for entry in evening.read(path).get_entries()]


def measure_play(image_path, game_name, entry_mode, ledger_hands, played_hands, seed):
    """Power up in the middle of a hand, finish it, take a break, open the menu, and play on."""
    rng = random.Random(seed)
    with tempfile.TemporaryDirectory() as temporary_name:
        directory = Path(temporary_name)
        driver = create_full_table(directory / "table", game_name, entry_mode, ledger_hands, seed)
        last_key_code, finished_draft = driver.save_incomplete_hand()
        pico, result = start_pico(image_path, build_full_table_files(driver))
        driver.save_session(driver.session.with_hand(finished_draft))

        pico.run_for(READING_PAUSE_MS)
        result.play_presses.append(measure_press(pico, last_key_code, "first press"))
        pico.run_for(BREAK_MS)
        for description in ("Menu, from deep sleep", "leaving the menu"):
            result.other_presses.append(measure_press(pico, KEY_MENU, description))
            pico.run_for(READING_PAUSE_MS)
        start_up_awake_ms = pico.chip.awake_ms

        for hand_index, key_codes in enumerate(driver.play_random_hands(played_hands)):
            pauses = choose_pauses(len(key_codes), entry_mode, rng)
            for press_index, key_code in enumerate(key_codes):
                pico.run_for(pauses[press_index])
                description = f"hand {hand_index + 1}, press {press_index + 1} of {len(key_codes)}"
                result.play_presses.append(measure_press(pico, key_code, description))
        pico.run_for(5000)

        assert not pico.read_crash_log(), pico.read_crash_log()
        chip_ledger = pico.chip.read_files()[f"/sessions/{driver.ledger_path.name}"]
        expected_entries = read_entries(driver.ledger_path.read_bytes(), directory)
        assert read_entries(chip_ledger, directory) == expected_entries, "the ledgers differ"
    awake_ms_per_hand = (pico.chip.awake_ms - start_up_awake_ms) / played_hands
    result.awake_fraction = (start_up_awake_ms + awake_ms_per_hand * HANDS_PER_EVENING) / EVENING_MS
    result.min_free_heap_bytes = pico.heap.min_free_bytes
    return result
