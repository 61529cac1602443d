"""Skærvindsel sessions whose payments were calculated from the rules, and helpers for reports."""

import csv
import io
import json

from spadille.scoring.games import load_game
from spadille.session import corrections, table_events
from spadille_host.reports.formats import render_report
from spadille_host.reports.score_sheet import read_score_sheet
from support.evenings import SessionDriver

# Names that need escaping in a spreadsheet, in HTML, in CSV or in a file name.
SPECIAL_NAMES = ("=1+1", "<b>Bo</b>", "O'Neil\"; x", "../x", "Søren Ærø")


def play_won_better(driver, declarer=0, partner=2):
    """Play a hand that pays 7 to each of the pair: game 2, doubled in clubs, and 3 matadors."""
    driver.play_hand(f"@{declarer}", f"@{partner}", "contract.better", "result.won", "3")


def play_lost_solo(driver, declarer=1):
    """Play a hand in which `declarer` pays 4 to each opponent: game 2, doubled for the loss."""
    driver.play_hand(f"@{declarer}", "alone", "contract.solo", "result.lost")


def toggle_voided(driver, line_number):
    entry = driver.read_entry(line_number)
    driver.save_session(corrections.toggle_voided(driver.session, driver.ledger, entry))


def correct_facts(driver, line_number, **changed_facts):
    entry = driver.read_entry(line_number)
    hand = driver.session.setup.get_facts(entry) | changed_facts
    driver.save_session(corrections.change_facts(driver.session, driver.ledger, entry, hand))


def change_game(driver, game_name):
    game = load_game(game_name)
    driver.save_session(table_events.change_game(driver.session, game, game.resolve_rules()))


def create_two_hand_session(root_directory, **driver_options):
    """Create a session with the totals +11, −19, +11 and −3."""
    driver = SessionDriver(root_directory, **driver_options)
    play_won_better(driver)
    play_lost_solo(driver)
    return driver


def create_mixed_session(root_directory):
    """Create a session with corrections, table events and an undo.

    Its totals are Anna +10, Bodil −2, Carl +4, Dorte −10, Erik −5 and the club box +3.
    """
    driver = SessionDriver(root_directory, box="fines", worth=2500, coin=5000, currency="kr")
    play_won_better(driver)
    play_lost_solo(driver)
    play_won_better(driver, declarer=1, partner=3)
    correct_facts(driver, 1, matadors=1)  # the hand now pays 5 each
    toggle_voided(driver, 2)
    toggle_voided(driver, 3)
    driver.save_session(table_events.record_penalty(driver.session, 1, 3))
    driver.save_session(table_events.add_player(driver.session, "Erik", 3))
    driver.save_session(table_events.record_adjustment(driver.session, 2, 1, 1))
    driver.save_session(table_events.record_misdeal(driver.session, True))  # the deal moves on
    driver.save_session(table_events.remove_player(driver.session, 2))
    driver.play_hand("@0", "@1", "contract.better", "result.won", "1")  # Anna and Bodil get 5
    play_lost_solo(driver)
    driver.undo_event()
    return driver


def corrupt_records(ledger_path, marker):
    """Corrupt one byte of every record that contains the bytes `marker`."""
    data = ledger_path.read_bytes()
    assert marker in data
    ledger_path.write_bytes(data.replace(marker, marker[:-1] + b"?"))


def render_session(driver, output_format, language="en", **overrides):
    sheet = read_score_sheet(driver.ledger_path, language, **overrides)
    return render_report([sheet], output_format)


def export_session_json(driver):
    """Return the only session of the JSON export."""
    (session,) = json.loads(render_session(driver, "json"))["sessions"]
    return session


def parse_csv(data, delimiter=","):
    """Return each row of the CSV file `data` as a dict keyed by heading."""
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig")), delimiter=delimiter))
