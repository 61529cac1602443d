"""Tests the whole path from an empty Pico to an exported spreadsheet."""

import csv
import random
from collections import Counter

from spadille.scoring.games import load_game
from support.cli import run_cli
from support.screens import read_totals

PLAYER_NAMES = ["Player 1", "Player 2", "Player 3", "Player 4"]
HAND_COUNT = 64


def play_until_hand(device, rng, hand_number):
    """Press random answer keys until the header shows `hand_number`."""
    while f"hand {hand_number}" not in device.text().splitlines()[0]:
        device.press(rng.choice([label for label in device.labels() if label]))


def parse_fact_value(text):
    if text.isdigit():
        return int(text)
    return {"yes": True, "no": False}.get(text, text)


def calculate_totals_from_facts(rows):
    """Score the exported `rows` again on CPython, and return the totals by name."""
    game = load_game("skaervindsel")
    totals = Counter()
    for row in rows:
        raw_facts = dict(assignment.split("=") for assignment in row["Facts"].split())
        facts = {name: parse_fact_value(text) for name, text in raw_facts.items()}
        payments = game.score_hand(facts, game.resolve_rules(), {}).payments
        totals.update(dict(zip(row["Seats"].split(", "), payments, strict=True)))
    return dict(totals)


def test_export_after_flash_play_and_power_cuts_matches_screen(start_device, tmp_path):
    device = start_device(firmware=False)
    rng = random.Random(2)
    assert device.files() == {}
    directory_option = ("--folder", tmp_path / "ledgers")
    assert "is installed" in run_cli("flash", "--port", device.port, *directory_option).stdout

    device.press("New table", "Skærvindsel", "4", "No names", "No date", "Player 1")
    play_until_hand(device, rng, 40)
    device.press("Player 2", "Player 4")
    mid_hand_text = device.text()
    device.power_cut()
    device.power_on()
    assert device.text() == mid_hand_text

    play_until_hand(device, rng, HAND_COUNT + 1)
    final_text = device.text()
    totals = read_totals(device)
    device.power_cut()
    device.reconnect()
    assert device.text() == final_text

    csv_path = tmp_path / "session.csv"
    output_options = ("--language", "en", "--output", csv_path)
    result = run_cli("export", "--port", device.port, *directory_option, *output_options)
    assert result.exit_code == 0
    with csv_path.open(encoding="utf-8-sig", newline="") as csv_file:
        rows = list(csv.DictReader(csv_file))
    assert [int(row["Hand"]) for row in rows] == list(range(1, HAND_COUNT + 1))
    assert {name: int(rows[-1][f"{name} total"]) for name in PLAYER_NAMES} == totals
    assert {name: sum(int(row[name] or 0) for row in rows) for name in PLAYER_NAMES} == totals
    assert calculate_totals_from_facts(rows) == totals
    assert len(set(totals.values())) == 4
    assert sum(totals.values()) == 0
