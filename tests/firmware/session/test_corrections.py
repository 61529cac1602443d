"""Corrections, with expected values worked out by hand from the rules of Quadrille.

Each deal's stakes add 4 to the pool.
"""

import pytest

from spadille.scoring.games import load_game
from spadille.session import corrections, rule_change, table_events
from spadille.session.entry_index import EntryIndex
from spadille_host import evening
from support.evenings import SessionDriver

SOLO_FACTS = {"contract": "solo", "preferred": False, "matadors": 0}


def play_solo(driver, declarer, result):
    """Play a plain Solo, which is worth 2 from or to each opponent."""
    driver.play_hand(f"@{declarer}", "alone", "bid.solo", "result." + result, "0")


def toggle_voided(driver, line_number, **options):
    entry = driver.read_entry(line_number)
    driver.save_session(corrections.toggle_voided(driver.session, driver.ledger, entry, **options))


def change_facts(driver, line_number, facts):
    entry = driver.read_entry(line_number)
    driver.save_session(corrections.change_facts(driver.session, driver.ledger, entry, facts))


def change_rules(driver, options, on_progress=None):
    """Apply `options` to the whole session, and return the number of incompatible hands."""
    rules = driver.session.game.resolve_rules(options)
    session, incompatible_count = rule_change.change_rules(
        driver.session, driver.ledger, rules, on_progress
    )
    driver.save_session(session)
    return incompatible_count


def change_game(driver, game_name):
    game = load_game(game_name)
    driver.save_session(table_events.change_game(driver.session, game, game.resolve_rules()))


def make_declaration(driver):
    session = driver.session
    (declaration,) = session.game.get_declarations(session.deal)
    driver.save_session(session.with_changes({"carry": session.table.carry | declaration.facts}))


def get_pool(driver):
    """Return the pool, and assert that the totals and the carry agree on it."""
    pool_total = driver.session.state.get_pool_total()
    assert pool_total == driver.session.table.carry.get("pool", 0)
    return pool_total


@pytest.fixture
def driver(tmp_path):
    """Play three hands: Anna's remise leaves 8 in the pool, Bodil's 24, and Carl wins 28."""
    driver = SessionDriver(tmp_path, "quadrille")
    play_solo(driver, 0, "remise")  # −11 +1 +1 +1
    play_solo(driver, 1, "remise")  # +1 −19 +1 +1
    play_solo(driver, 2, "won")  # −3 −3 +33 −3
    assert (driver.get_totals(), get_pool(driver)) == ([-13, -21, 35, -1], 0)
    return driver


def test_voiding_hand_removes_its_stakes_and_beast_from_later_pools(driver):
    dealer = driver.session.table.dealer
    toggle_voided(driver, 1)  # Bodil's beast is now 4, and Carl takes 12.
    assert (driver.get_totals(), get_pool(driver)) == ([1 - 3, -11 - 3, 1 + 17, 1 - 3], 0)
    assert [driver.read_entry(line_number).dealer for line_number in (1, 2, 3)] == [0, 3, 2]
    assert driver.session.table.dealer == dealer
    toggle_voided(driver, 1)
    assert driver.get_totals() == [-13, -21, 35, -1]


def test_voiding_won_hand_leaves_pool_for_next_hand(driver):
    toggle_voided(driver, 3)
    assert (driver.get_totals(), get_pool(driver)) == ([-10, -18, 2, 2], 24)
    play_solo(driver, 3, "won")
    assert (driver.get_totals(), get_pool(driver)) == ([-13, -21, -1, 35], 0)


def test_change_facts_rescores_later_hands_and_keeps_both_versions(driver):
    # Bodil now takes 12, and Carl only 4.
    change_facts(driver, 2, SOLO_FACTS | {"declarer": 1, "result": "won"})
    assert driver.get_totals() == [-11 - 3 - 3, 1 + 17 - 3, 1 - 3 + 9, 1 - 3 - 3]
    versions = evening.read(driver.ledger_path).entry_versions
    payments_to_carl = [[entry.payments[2] for entry in versions[line]] for line in (1, 2, 3)]
    assert payments_to_carl == [[1], [1, -3], [33, 9]]


def test_correction_stops_when_pool_is_unchanged(driver):
    play_solo(driver, 0, "won")
    toggle_voided(driver, 1)
    assert len(evening.read(driver.ledger_path).entry_versions[4]) == 1


def test_change_facts_with_same_facts_writes_no_event(driver):
    ledger_before = driver.ledger_path.read_bytes()
    change_facts(driver, 3, SOLO_FACTS | {"declarer": 2, "result": "won", "premiers": False})
    assert driver.ledger_path.read_bytes() == ledger_before
    assert driver.session.state.event_number == 3


def test_correction_with_queued_beasts_rebuilds_queue(tmp_path):
    driver = SessionDriver(tmp_path, "quadrille", options={"beasts_queued": True})
    play_solo(driver, 0, "remise")  # A beast of 4, which is played for.
    play_solo(driver, 1, "remise")  # A beast of 12, which waits.
    play_solo(driver, 2, "won")  # 24 and 4, less the 12 that wait.
    assert (driver.read_entry(3).payments[2], get_pool(driver)) == (6 - 1 + 16, 12)
    toggle_voided(driver, 1)  # The only beast is Bodil's 4, and nothing waits.
    assert (driver.read_entry(3).payments[2], get_pool(driver)) == (6 - 1 + 12, 0)


def test_correction_with_outdated_entry_index_reads_latest_versions(driver):
    outdated_index = EntryIndex(driver.ledger, driver.session.setup)
    toggle_voided(driver, 1, entry_index=outdated_index)
    toggle_voided(driver, 1, entry_index=outdated_index)
    assert driver.get_totals() == [-13, -21, 35, -1]


def test_change_rules_rescores_whole_session_and_can_be_undone(driver):
    incompatible_count = change_rules(driver, {"stake": 2})  # Beasts of 8 and 24; a pool of 56.
    assert (driver.get_totals(), incompatible_count) == ([-16 + 0 - 4, 0 - 32 - 4, 60, -4], 0)
    assert driver.undo_event()
    assert (driver.get_totals(), driver.session.deal.rules["stake"]) == ([-13, -21, 35, -1], 1)


def test_change_rules_reports_progress_for_each_line(driver):
    progress_reports = []
    change_rules(driver, {"stake": 2}, lambda *counts: progress_reports.append(counts))
    assert progress_reports == [(0, 3), (1, 3), (2, 3)]


def test_corrected_hand_keeps_its_tariff_after_later_tariff_change(driver):
    session = driver.session
    new_setup = session.create_setup(session.game, session.game.resolve_rules({"solo": 5}))
    driver.save_session(session.with_changes({}, setup=new_setup))
    play_solo(driver, 3, "won")
    change_facts(driver, 3, SOLO_FACTS | {"declarer": 2, "result": "remise"})  # 28 doubles.
    assert driver.read_entry(3).payments == [1, 1, -1 - 6 - 28, 1]
    assert driver.read_entry(4).payments == [-6, -6, -6, -1 + 15 + 60]


def test_change_rules_keeps_old_setup_for_forbidden_hand(tmp_path):
    driver = SessionDriver(tmp_path, "quadrille", options={"redeal": True})
    driver.play_hand("passed")
    play_solo(driver, 0, "won")
    incompatible_count = change_rules(driver, {"redeal": False, "stake": 2})
    assert (driver.get_totals(), incompatible_count) == ([-1 - 2 + 6 + 12, -5, -5, -5], 1)


def test_correction_before_game_change_recalculates_share_out(driver):
    play_solo(driver, 0, "remise")
    change_game(driver, "skaervindsel")
    assert driver.read_entry(5).payments == [2, 2, 2, 2]
    toggle_voided(driver, 3)  # The pool is now 24, the stakes, and a beast of 28.
    assert (driver.read_entry(5).payments, get_pool(driver)) == ([14, 14, 14, 14], 0)


@pytest.mark.parametrize("later_games", [["skaervindsel"], ["skaervindsel", "quadrille"]])
def test_pool_refilled_by_correction_goes_to_original_players(driver, later_games):
    for game_name in later_games:
        change_game(driver, game_name)
    driver.save_session(table_events.add_player(driver.session, "Erik", 0))
    toggle_voided(driver, 3)
    assert (driver.get_totals(), get_pool(driver)) == ([-10 + 6, -18 + 6, 2 + 6, 2 + 6, 0], 0)


def test_correction_preserves_last_round_declared_between_hands(tmp_path):
    driver = SessionDriver(tmp_path, "quadrille", options={"last_round_doubled": True})
    play_solo(driver, 0, "remise")
    make_declaration(driver)
    play_solo(driver, 1, "won")
    assert driver.read_entry(2).payments == [-6, -2 + 12 + 16, -6, -6]
    toggle_voided(driver, 1)
    assert driver.read_entry(2).payments == [-6, -2 + 12 + 8, -6, -6]
    assert driver.session.table.carry == {"pool": 0, "last": 3}


def test_correction_preserves_bock_round_declared_during_another(tmp_path):
    driver = SessionDriver(tmp_path, "skat", options={"bock": True, "rounds": 0})
    make_declaration(driver)
    driver.play_random_hands(1)
    make_declaration(driver)
    assert driver.session.table.carry == {"bock": 3 - 1 + 3}
    toggle_voided(driver, 1)
    assert driver.session.table.carry == {"bock": 3 + 3}
