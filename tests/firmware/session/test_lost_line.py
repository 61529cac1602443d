"""Entering a line again after its record is corrupt. The intact ledger gives the expected entry."""

import pytest

from spadille.ledger.entry import KIND_HAND, KIND_SHARE_OUT
from spadille.scoring.draft_factory import start_draft
from spadille.scoring.games import load_game
from spadille.session import table_events
from spadille.session.lost_line import find_lost_line, restore_line
from spadille_host import evening
from spadille_host.archive.ledger_merge import LedgerCopy
from support.device_sessions import corrupt_hand_record
from support.evenings import PLAYER_NAMES, SessionDriver, drop_zero_totals
from support.hand_entry import give_answers

BETTER_WON = ("@0", "@2", "contract.better", "result.won", "3")  # pays 7


def list_solo_labels(declarer, result):
    return (f"@{declarer}", "alone", "bid.solo", "result." + result, "0")


def corrupt_hands(driver, *event_numbers):
    """Corrupt the hand records of `event_numbers`, and return the intact ledger data."""
    intact_data = data = driver.ledger_path.read_bytes()
    for event_number in event_numbers:
        data = corrupt_hand_record(data, event_number)
    driver.ledger_path.write_bytes(data)
    driver.reopen_session()
    return intact_data


def reenter_hand(driver, line_number, labels):
    lost_line = find_lost_line(driver.session, driver.ledger, line_number)
    assert lost_line.kind == KIND_HAND
    session_before = lost_line.session_before
    draft = give_answers(start_draft(session_before.deal), *labels)
    entry = session_before.with_hand(draft).state.last_entry
    driver.save_session(restore_line(driver.session, driver.ledger, lost_line, entry))


def read_sheet(driver, line_count):
    return [driver.read_entry(line).get_field_values() for line in range(1, line_count + 1)]


def test_reentered_hand_counts_once_after_merge_with_intact_copy(tmp_path):
    driver = SessionDriver(tmp_path / "table")
    for _ in range(3):
        driver.play_hand(*BETTER_WON)
    intact_copy = LedgerCopy(corrupt_hands(driver, 2))
    assert driver.get_totals() == [14, -14, 14, -14]
    reenter_hand(driver, 2, BETTER_WON)
    assert driver.get_totals() == [21, -21, 21, -21]

    device_copy = LedgerCopy(driver.ledger_path.read_bytes())
    assert device_copy.find_fork_event(intact_copy) is None
    merged_path = tmp_path / "merged.ledger"
    merged_path.write_bytes(device_copy.merge_with(intact_copy).data)
    merged_session = evening.read(merged_path)
    assert drop_zero_totals(merged_session.state.totals) == {0: 21, 1: -21, 2: 21, 3: -21}
    assert [entry.hand_number for entry in merged_session.get_entries()] == [1, 2, 3]


@pytest.mark.parametrize("lost_lines", [(1,), (3,), (4,), (5,), (3, 4), (4, 3), (5, 1)])
def test_reentered_hands_equal_originals_despite_table_changes(tmp_path, lost_lines):
    options = {"last_round_doubled": True}
    driver = SessionDriver(tmp_path, "quadrille", PLAYER_NAMES[:5], options=options)
    labels_by_line = {}
    events_by_line = {}

    def play_solo(declarer, result):
        driver.play_hand(*list_solo_labels(declarer, result))
        line_number = driver.session.table.line_count
        labels_by_line[line_number] = list_solo_labels(declarer, result)
        events_by_line[line_number] = driver.session.state.event_number

    play_solo(0, "remise")
    driver.save_session(table_events.record_penalty(driver.session, 1, 2))
    driver.save_session(table_events.add_player(driver.session, "Frode", 0))
    play_solo(1, "remise")
    play_solo(2, "won")
    session = driver.session
    driver.save_session(session.with_changes({"carry": session.table.carry | {"last": 4}}))
    play_solo(3, "remise")
    driver.save_session(table_events.remove_player(driver.session, 2))
    play_solo(0, "won")
    expected_sheet = read_sheet(driver, 6)
    expected_totals = driver.get_totals()

    corrupt_hands(driver, *[events_by_line[line_number] for line_number in lost_lines])
    for line_number in lost_lines:
        reenter_hand(driver, line_number, labels_by_line[line_number])
    assert read_sheet(driver, 6) == expected_sheet
    assert driver.get_totals() == expected_totals


def test_reentered_hand_with_other_result_rescores_later_pool(tmp_path):
    driver = SessionDriver(tmp_path, "quadrille")
    for declarer, result in ((0, "remise"), (1, "remise"), (2, "won")):
        driver.play_hand(*list_solo_labels(declarer, result))
    corrupt_hands(driver, 2)
    reenter_hand(driver, 2, list_solo_labels(1, "won"))  # Bodil takes 12, and Carl only 4.
    assert driver.get_totals() == [-11 - 3 - 3, 1 + 17 - 3, 1 - 3 + 9, 1 - 3 - 3]


@pytest.mark.parametrize(("line_number", "expected_kind"), [(2, None), (3, KIND_SHARE_OUT)])
def test_lost_line_other_than_hand_is_recognized(tmp_path, line_number, expected_kind):
    driver = SessionDriver(tmp_path, "quadrille")
    driver.play_hand(*list_solo_labels(0, "remise"))
    driver.save_session(table_events.record_penalty(driver.session, 1, 2))
    game = load_game("skaervindsel")
    driver.save_session(table_events.change_game(driver.session, game, game.resolve_rules()))
    driver.play_hand(*BETTER_WON)
    data = driver.ledger_path.read_bytes()
    driver.ledger_path.write_bytes(data.replace(b" entry %d|" % line_number, b" entry 9|"))
    driver.reopen_session()

    lost_line = find_lost_line(driver.session, driver.ledger, line_number)
    table = lost_line.session_before.table
    assert (lost_line.kind, lost_line.session_before.game.name) == (expected_kind, "quadrille")
    assert (table.line_count, table.hand_count, table.carry) == (line_number - 1, 1, {"pool": 8})
