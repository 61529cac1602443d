"""Monkey testing: seeded random presses through every game and menu, on the simulated device."""

import json
import random

from spadille.scoring.hand_draft import (
    MODE_AFTER_HAND,
    MODE_AUCTION,
    MODE_CONTRACT_FIRST,
    MODE_LIVE,
    MODE_TRICKS,
)
from spadille_host.config.loader import load_example
from spadille_host.i18n.game_index import list_game_names
from spadille_host.sim import Simulator
from spadille_host.sim.screen_text import get_key_labels
from spadille_host.sim.simulator import KEY_IDS
from support import short_stack
from support.screens import LONG_NAMES, render_picture
from support.session_snapshot import assert_ledger_matches, read_snapshot

LANGUAGES = ("en", "da", "de")
ENTRY_MODES = (MODE_AFTER_HAND, MODE_LIVE, MODE_CONTRACT_FIRST, MODE_TRICKS, MODE_AUCTION)
CUSTOM_GAME_NAME = "solo-whist"

# Phases that mostly play alternate with phases that often open the menu.
PRESSES_PER_PHASE = 150
MENU_PROBABILITY_BY_PHASE = (0.01, 0.09)
UNLABELED_KEY_PROBABILITY = 0.06  # of Back, or of an answer key whether it is blank or not
POWER_CUT_PROBABILITY = 0.004
PRESSES_PER_PICTURE_CHECK = 25
REPORTED_PRESS_COUNT = 12


def build_device_files(seed):
    """Return a configuration whose language, entry mode and first game depend on `seed`."""
    game_names = [*list_game_names(), CUSTOM_GAME_NAME]
    first_index = seed % len(game_names)
    definition = load_example(CUSTOM_GAME_NAME).load_game(CUSTOM_GAME_NAME).definition
    config = {
        "language": LANGUAGES[seed % len(LANGUAGES)],
        "entry": ENTRY_MODES[seed % len(ENTRY_MODES)],
        "games": game_names[first_index:] + game_names[:first_index],
        "club": LONG_NAMES,
        "own_games": {CUSTOM_GAME_NAME: definition},
    }
    return {"/config.json": json.dumps(config).encode()}


def run_random_presses(directory, seed, press_count, on_screen=None, *, limit="heap"):
    """Make `press_count` presses, checking invariants. Return the names of the games played.

    `on_screen(device, view)` is called before each press. `limit` is "heap" or "stack": the
    resource of which the firmware gets no more than on the chip.
    """
    rng = random.Random(seed)
    options = {"files": build_device_files(seed)}
    if limit == "stack":
        options["files"] |= short_stack.build_device_files()
        options["heap_kb"] = short_stack.HEAP_KB
    game_names = set()
    pressed_labels = []
    with Simulator(directory / f"monkey-{seed}.bin", **options) as device:
        for press_index in range(press_count):
            recent_labels = pressed_labels[-REPORTED_PRESS_COUNT:]
            location = f"seed {seed}, press {press_index}, after {recent_labels}"
            view = device.view()
            if on_screen:
                on_screen(device, view)
            labels = get_key_labels(view)
            assert any(labels), f"no key has a label at {location}:\n{device.text()}"
            if snapshot := read_snapshot(device):
                pool = snapshot.table_fields["carry"].get("pool", 0)
                assert sum(snapshot.totals.values()) + pool == 0, f"unbalanced at {location}"
                game_names.add(snapshot.game_name)

            key_id = choose_next_key(rng, labels, press_index)
            pressed_labels.append(dict(zip(KEY_IDS, labels, strict=False)).get(key_id, key_id))
            device.press(key_id)
            assert not device.crashes, f"{location}, {pressed_labels[-1]}:\n{device.crashes[0]}"
            if press_index % PRESSES_PER_PICTURE_CHECK == 0:
                assert device.panel.picture == render_picture(device.view()), location
            if rng.random() < POWER_CUT_PROBABILITY:
                _assert_state_survives_power_cut(device, location)
        if snapshot := read_snapshot(device):
            assert_ledger_matches(device, snapshot)
    return game_names


def choose_next_key(rng, labels, press_index):
    """Return the id of a random key, usually one that has a label."""
    random_value = rng.random()
    if random_value < MENU_PROBABILITY_BY_PHASE[press_index // PRESSES_PER_PHASE % 2]:
        return "#menu"
    if random_value > 1 - UNLABELED_KEY_PROBABILITY:
        return rng.choice(KEY_IDS[: len(labels)] + ("#back",) * len(labels))
    return rng.choice([key_id for key_id, label in zip(KEY_IDS, labels, strict=False) if label])


def _assert_state_survives_power_cut(device, location):
    expected = read_snapshot(device)
    device.power_cut()
    device.power_on()
    restored = read_snapshot(device)
    assert restored == expected, location
    assert expected is None or restored.session_id == expected.session_id, location
