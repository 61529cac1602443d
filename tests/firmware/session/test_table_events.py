"""Seating, changes of players, penalties, undo and redo, and official lists."""

import pytest

from spadille.ledger.entry import CLUB_BOX, KIND_HAND
from spadille.scoring.games import load_game
from spadille.scoring.price import Outcome
from spadille.session import corrections, table_events
from spadille.session.session import settle_entry
from support.evenings import PLAYER_NAMES, SessionDriver

# The first and third seat each win 7.
BETTER_HAND = ("@0", "@2", "contract.better", "result.won", "3")


def play_and_collect_deals(driver, hand_count):
    """Play `hand_count` hands, and return the dealer and the players who sit out for each."""
    deals = []
    for _ in range(hand_count):
        session = driver.session
        deals.append((session.table.dealer, session.players[session.game.seat_count :]))
        driver.play_random_hands(1)
    return deals


def get_forehand(session):
    return session.players[session.deal.get_seats_from_forehand()[0]]


def get_table_and_totals(driver):
    return driver.session.table.stored_fields, driver.get_totals()


@pytest.mark.parametrize(
    ("game_name", "player_count", "expected_deals"),
    [
        ("skaervindsel", 4, [(0, []), (1, []), (2, [])]),
        ("skaervindsel", 5, [(0, [0]), (1, [1]), (2, [2])]),
        ("skaervindsel", 6, [(0, [0, 3]), (1, [1, 4]), (2, [2, 5])]),
        ("quadrille", 5, [(0, [0]), (4, [4]), (3, [3])]),
        ("skat", 4, [(0, [0]), (1, [1]), (2, [2])]),
    ],
)
def test_dealer_and_sitting_out_rotate(tmp_path, game_name, player_count, expected_deals):
    driver = SessionDriver(tmp_path, game_name, PLAYER_NAMES[:player_count])
    assert play_and_collect_deals(driver, 3) == expected_deals


def test_player_sitting_out_neither_pays_nor_is_forehand(tmp_path):
    driver = SessionDriver(tmp_path, player_names=PLAYER_NAMES[:5])
    assert get_forehand(driver.session) == 1
    driver.play_hand(*BETTER_HAND)
    assert driver.get_totals() == [0, 7, -7, 7, -7]


def test_skipping_lasts_one_hand_and_dealer_plays_instead(tmp_path):
    driver = SessionDriver(tmp_path, player_names=PLAYER_NAMES[:5])
    driver.save_session(driver.session.with_changes({"skipping": [1]}))
    assert get_forehand(driver.session) == 2
    driver.play_hand(*BETTER_HAND)
    assert driver.get_totals() == [7, 0, -7, 7, -7]
    assert driver.session.table.skipping == []
    driver.undo_event()
    assert driver.session.players == [0, 2, 3, 4, 1]


def test_returning_player_keeps_total(tmp_path):
    driver = SessionDriver(tmp_path)
    driver.play_hand(*BETTER_HAND)
    driver.save_session(table_events.remove_player(driver.session, 1, "Erik"))
    assert (driver.session.table.seats, driver.session.table.dealer) == ([0, 4, 2, 3], 4)
    driver.play_hand(*BETTER_HAND)
    driver.save_session(table_events.add_player(driver.session, "Bodil", 3))
    assert driver.session.table.seats == [0, 4, 2, 3, 1]
    assert driver.get_totals() == [14, -7, 14, -14, -7]


@pytest.mark.parametrize(("game_name", "next_dealer"), [("skaervindsel", 1), ("quadrille", 4)])
def test_removing_dealer_passes_deal_to_next_player(tmp_path, game_name, next_dealer):
    driver = SessionDriver(tmp_path, game_name, PLAYER_NAMES[:5])
    driver.save_session(table_events.remove_player(driver.session, 0))
    assert play_and_collect_deals(driver, 1) == [(next_dealer, [])]


def test_penalty_without_box_is_paid_to_other_players(tmp_path):
    driver = SessionDriver(tmp_path)
    driver.save_session(table_events.record_penalty(driver.session, 2, 5))
    assert driver.get_totals() == [5, 5, -15, 5]


def test_penalty_with_fine_box_is_paid_to_box(tmp_path):
    driver = SessionDriver(tmp_path, box="fines")
    driver.save_session(table_events.record_penalty(driver.session, 2, 5))
    assert driver.session.state.totals == {2: -5, CLUB_BOX: 5}


def test_undo_and_redo_restore_every_state_across_restarts(tmp_path):
    driver = SessionDriver(tmp_path)
    states = [get_table_and_totals(driver)]
    for apply_event in (
        lambda: driver.play_hand(*BETTER_HAND),
        lambda: driver.save_session(table_events.add_player(driver.session, "Erik", 1)),
        lambda: driver.play_hand(*BETTER_HAND),
        lambda: driver.save_session(table_events.record_adjustment(driver.session, 4, 0, 3)),
        lambda: driver.save_session(driver.session.with_changes({"ended": True})),
    ):
        apply_event()
        states.append(get_table_and_totals(driver))
    for reverse_event, expected_states in (
        (driver.undo_event, reversed(states[:-1])),
        (driver.redo_event, states[1:]),
    ):
        for expected_state in expected_states:
            assert reverse_event()
            driver.reopen_session(use_checkpoint=False)
            assert get_table_and_totals(driver) == expected_state
        assert not reverse_event()


def test_new_hand_after_undo_prevents_redo(tmp_path):
    driver = SessionDriver(tmp_path)
    driver.play_hand(*BETTER_HAND)
    driver.undo_event()
    driver.play_hand("passed")
    assert not driver.redo_event()
    assert (driver.session.table.hand_count, driver.get_totals()) == (1, [0, 0, 0, 0])


def test_undoing_add_player_removes_their_total(tmp_path):
    driver = SessionDriver(tmp_path)
    driver.save_session(table_events.add_player(driver.session, "Erik", 0))
    driver.play_hand(*BETTER_HAND)
    assert driver.undo_event() and driver.undo_event()
    for use_checkpoint in (True, False):
        driver.reopen_session(use_checkpoint)
        assert 4 not in driver.session.state.totals


@pytest.mark.parametrize(
    ("hand", "expected_points"),
    [({"declarer": 0}, [-60 - 50, 40, 40]), ({"loser": 0}, [-60, 0, 0])],
)
def test_list_bonuses_apply_only_with_declarer(tmp_path, monkeypatch, hand, expected_points):
    session = SessionDriver(tmp_path, "skat").session
    lost_outcome = Outcome([-120, 60, 60], [], {}, [-60, 0, 0])
    monkeypatch.setattr(session.game, "settle_hand", lambda *_: lost_outcome)
    entry = session.create_entry(KIND_HAND, session.players, [])
    settle_entry(entry, session.setup, hand, {})
    assert entry.list_points == expected_points


def test_list_totals_are_separate_for_each_game(tmp_path):
    driver = SessionDriver(tmp_path, "lhombre")
    driver.play_random_hands(9)
    lhombre = driver.session.game
    lhombre_totals = driver.session.list_totals
    assert any(lhombre_totals.values())

    skat = load_game("skat")
    driver.save_session(table_events.change_game(driver.session, skat, skat.resolve_rules()))
    assert driver.session.list_totals == {}
    driver.play_hand("@0", "contract.hearts", "1", "took.61-89")  # With 1, game 2, times 10.
    driver.play_hand("@1", "contract.hearts", "1", "took.61-89")
    driver.save_session(table_events.change_game(driver.session, lhombre, lhombre.resolve_rules()))
    second_skat_hand = driver.read_entry(12)
    driver.save_session(corrections.toggle_voided(driver.session, driver.ledger, second_skat_hand))

    for use_checkpoint in (True, False):
        driver.reopen_session(use_checkpoint)
        expected_totals = {"lhombre": lhombre_totals, "skat": {0: 70, 1: 0, 2: 0}}
        assert driver.session.state.list_totals_by_game == expected_totals
        assert driver.session.list_totals == lhombre_totals
