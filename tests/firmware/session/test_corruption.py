"""Opening and continuing a session whose ledger has corrupt records."""

import shutil
from collections import Counter

import pytest

from spadille.ledger.reading import entry_from
from spadille.ledger.record_codec import RECORD_ENTRY, RECORD_HAND, decode_record
from spadille.scoring.games import load_game
from spadille.session import table_events
from spadille_host import evening
from support.evenings import (
    PLAYER_NAMES,
    SessionDriver,
    corrupt_line,
    drop_zero_totals,
    list_record_lines,
)
from support.mixed_session import MixedSessionDriver


def calculate_totals_without_line(ledger_data, excluded_index):
    """Apply the format's own rule: the last version of each score sheet line counts."""
    latest_entries = {}
    for line_index, line in list_record_lines(ledger_data):
        record = decode_record(line)
        if line_index != excluded_index and record.kind in (RECORD_HAND, RECORD_ENTRY):
            entry = entry_from(record.content)
            latest_entries[entry.line_number] = entry
    totals = Counter()
    for entry in latest_entries.values():
        if not entry.is_voided:
            totals.update(dict(zip(entry.players, entry.payments, strict=True)))
    return drop_zero_totals(totals)


def get_table_and_totals(state):
    return state.table.stored_fields, drop_zero_totals(state.totals)


def assert_host_agrees_on_one_corrupt_record(driver):
    session_data = evening.read(driver.ledger_path)
    device_state = driver.session.state
    assert get_table_and_totals(session_data.state) == get_table_and_totals(device_state)
    for entry in session_data.get_entries():
        assert entry.line_number <= device_state.table.line_count
    assert session_data.state.corrupt_record_count == device_state.corrupt_record_count == 1


def corrupt_matching_records(driver, search_term):
    """Corrupt every record that contains `search_term`, and reopen the session."""
    ledger_data = driver.ledger_path.read_bytes()
    for line_index, line in list_record_lines(ledger_data):
        if search_term in line:
            ledger_data = corrupt_line(ledger_data, line_index)
    driver.ledger_path.write_bytes(ledger_data)
    driver.reopen_session()


@pytest.mark.parametrize(("game_name", "seed"), [("quadrille", 0), ("quadrille", 1), ("skat", 5)])
def test_each_corrupt_record_loses_only_itself_and_play_continues(tmp_path, game_name, seed):
    mixed_driver = MixedSessionDriver(tmp_path / "device", load_game(game_name), seed)
    action_names = set(mixed_driver.apply_random_events(50))
    assert action_names >= {"play_hand", "undo_event", "toggle_voided", "change_facts"}
    driver = mixed_driver.driver
    intact_data = driver.ledger_path.read_bytes()
    intact_table, intact_totals = get_table_and_totals(driver.session.state)
    shutil.copytree(driver.root_directory, tmp_path / "backup")

    for line_index, line in list_record_lines(intact_data):
        shutil.copytree(tmp_path / "backup", driver.root_directory, dirs_exist_ok=True)
        driver.ledger_path.write_bytes(corrupt_line(intact_data, line_index))
        driver.reopen_session()
        assert_host_agrees_on_one_corrupt_record(driver)
        table, totals = get_table_and_totals(driver.session.state)
        assert totals == calculate_totals_without_line(intact_data, line_index)
        if intact_data.count(line) != 1:
            assert (table, totals) == (intact_table, intact_totals)
        if decode_record(line).kind != RECORD_HAND:
            assert table == intact_table

        driver.play_random_hands(1)
        assert driver.undo_event()
        assert get_table_and_totals(driver.session.state) == (table, totals)
        undone_count = sum(driver.undo_event() for _ in range(6))
        assert_host_agrees_on_one_corrupt_record(driver)
        assert all(driver.redo_event() for _ in range(undone_count))
        assert get_table_and_totals(driver.session.state) == (table, totals)
        driver.play_random_hands(1)
        assert_host_agrees_on_one_corrupt_record(driver)


def test_undo_passes_corrupt_duplicate_but_stops_at_lost_hand(tmp_path):
    driver = SessionDriver(tmp_path)
    driver.play_random_hands(3)
    driver.save_session(driver.session.with_changes({"dealer": 0}))
    corrupt_matching_records(driver, b" 2 hand ")
    ledger_data = driver.ledger_path.read_bytes()
    last_line_index, _ = list_record_lines(ledger_data)[-1]
    driver.ledger_path.write_bytes(corrupt_line(ledger_data, last_line_index))
    driver.reopen_session()
    assert [driver.undo_event() for _ in range(3)] == [True, True, False]
    assert evening.read(driver.ledger_path).get_lost_line_numbers() == [2]


def test_lost_hand_does_not_restore_dealer_who_left(tmp_path):
    driver = SessionDriver(tmp_path, player_names=PLAYER_NAMES[:5])
    driver.play_random_hands(1)
    driver.save_session(table_events.remove_player(driver.session, 0))
    corrupt_matching_records(driver, b" hand ")
    assert (driver.session.table.dealer, driver.session.players) == (1, [1, 2, 3, 4])


def test_lost_add_player_event_gives_placeholder_name(tmp_path):
    driver = SessionDriver(tmp_path)
    driver.save_session(table_events.add_player(driver.session, "Erik", 0))
    driver.play_random_hands(1)
    expected_totals = driver.get_totals()
    corrupt_matching_records(driver, b" 1 table ")
    table = driver.session.table
    assert (table.player_names[4], driver.get_totals()) == ("?5", expected_totals)
    assert table.dealer in table.seats


def test_open_session_without_initial_table_raises_key_error(tmp_path):
    driver = SessionDriver(tmp_path)
    driver.play_random_hands(1)
    with pytest.raises(KeyError):
        corrupt_matching_records(driver, b" 0 table ")


def test_ledger_with_bom_and_crlf_is_not_corrupt(tmp_path):
    driver = SessionDriver(tmp_path)
    driver.play_random_hands(3)
    windows_data = b"\xef\xbb\xbf" + driver.ledger_path.read_bytes().replace(b"\n", b"\r\n")
    driver.ledger_path.write_bytes(windows_data)
    state = evening.read(driver.ledger_path).state
    assert (state.corrupt_record_count, state.totals) == (0, driver.session.state.totals)
