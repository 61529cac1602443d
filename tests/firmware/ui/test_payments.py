"""Tests of what the screen tells a table to hand over. Anna deals Quadrille, unless stated."""

import json

import pytest

from spadille.storage.device_paths import CHECKPOINT_PATH
from spadille_host.reports.json_writer import build_export_document, render_json
from spadille_host.reports.score_sheet import read_score_sheet
from support.host_device import create_host_device
from support.purses import SESSION_ID, read_body_lines, read_result, start_session
from support.screens import find_layout_faults

COINS = {"worth": 2500, "pay": "each"}
LEDGER_PATH = f"/sessions/{SESSION_ID}.ledger"
SETTLE_UP = ("#menu", "End", "Settle up", "Yes")
OPEN_MONEY = ("#menu", "Table", "Money")
MAKE_BODIL_DECLARER = ("Hands", "Change", "Who played", "Bodil")
ALL_PAY_ANNA = [("Bodil", "Anna"), ("Carl", "Anna"), ("Dorte", "Anna")]


@pytest.fixture
def device():
    with create_host_device() as device:
        yield device


def play_solo(device, declarer="Anna", result="Won"):
    """Play a Solo of price 2. Won, it gives +9 and −3 each. A Remise gives −11 and +1 each."""
    device.press(declarer, "Alone", "Solo", result, "0")


def read_text(device):
    assert not find_layout_faults(device.displayed_view)
    return " ".join(read_body_lines(device))


def cycle_power(device, keeps_checkpoint):
    if not keeps_checkpoint:
        del device.files.data_by_path[CHECKPOINT_PATH]
    device.power_up()


def export_session(device, tmp_path):
    path = tmp_path / "session.ledger"
    path.write_bytes(device.files.data_by_path[LEDGER_PATH])
    document = build_export_document([read_score_sheet(path, "en")])
    return json.loads(render_json(document))["sessions"][0]


@pytest.mark.parametrize("keeps_checkpoint", [True, False])
def test_correction_names_pool_and_survives_power_cut(device, keeps_checkpoint):
    start_session(device, "quadrille", **COINS)
    play_solo(device, result="Remise")
    device.press("#menu", "Mistakes", "Hands", "Change", "Result", "Won")
    expected_text = (
        "Anna gets 5.00 kr: the pool pays Anna 2.00 kr; "
        "Bodil, Carl and Dorte pay 1.00 kr each to Anna"
    )
    assert expected_text in read_text(device)
    cycle_power(device, keeps_checkpoint)
    assert expected_text in read_text(device)


def test_instruction_stays_after_change_that_moves_no_counters(device):
    start_session(device, "quadrille", **COINS)
    play_solo(device)
    device.press("#menu", "Mistakes", *MAKE_BODIL_DECLARER)
    device.press("#menu", "Mistakes", "Dealer", "Dorte")
    assert "Anna pays Bodil 3.00 kr" in read_text(device)


def test_correction_in_mid_hand_is_shown_until_confirmed(device):
    start_session(device, "quadrille", **COINS)
    play_solo(device)
    device.press("Carl", "#menu", "More…", "Mistakes", *MAKE_BODIL_DECLARER)
    assert "Anna pays Bodil 3.00 kr" in read_text(device)
    device.power_up()
    assert "Anna pays Bodil 3.00 kr" in read_text(device)
    device.press("OK")
    assert "With whom?" in device.text()
    device.power_up()
    assert "With whom?" in device.text()


def test_penalty_in_mid_hand_is_shown(device):
    start_session(device, "quadrille", **COINS)
    device.press("Carl", "#menu", "More…", "Mistakes", "Penalty", "Dorte", "OK")
    assert "Dorte pays Anna, Bodil and Carl 0.25 kr each" in read_text(device)


def test_correction_names_receiver_who_has_left(device):
    start_session(device, "quadrille", **COINS)
    play_solo(device)
    device.press("#menu", "Players", "Leave", "Bodil", "Erik")
    device.press("#menu", "Mistakes", *MAKE_BODIL_DECLARER)
    assert "Anna pays Bodil 3.00 kr" in read_text(device)


@pytest.mark.parametrize("payment_time", ["each", "end"])
def test_correction_after_settling_up_shows_difference(device, payment_time, tmp_path):
    start_session(device, "quadrille", worth=2500, pay=payment_time)
    play_solo(device)
    device.press(*SETTLE_UP, "#menu", *MAKE_BODIL_DECLARER)
    assert read_result(device) == [("Anna", "Bodil", "3.00 kr")]
    settlement = export_session(device, tmp_path)["settlement"]
    assert settlement["remaining"] == [{"from": 0, "to": 1, "amount": 3}]


def test_reopened_evening_also_shows_result_for_table_that_did_not_pay(device):
    start_session(device, "quadrille", worth=2500)
    play_solo(device)
    device.press(*SETTLE_UP, "#back", "Yes", *SETTLE_UP)
    assert "If the earlier result was paid: Nobody owes anything." in read_text(device)
    device.press("More…")
    assert read_text(device).count("→ Anna:  0.75 kr") == 3


def test_switch_to_paying_each_hand_keeps_unpaid_hands_due(device):
    start_session(device, "quadrille", worth=2500)
    for _ in range(5):
        play_solo(device, "Carl")
    device.press(*OPEN_MONEY, "3", "2", "#menu")
    assert "What is unpaid is due when you settle up" in read_text(device)
    device.press(*SETTLE_UP)
    assert read_result(device) == [(name, "Carl", "3.75 kr") for name in ("Anna", "Bodil", "Dorte")]


def test_switch_to_paying_at_end_keeps_paid_hands_paid(device, tmp_path):
    start_session(device, "quadrille", **COINS)
    play_solo(device, "Carl")
    device.press(*OPEN_MONEY, "3", "1", "#menu")
    play_solo(device)
    device.press(*SETTLE_UP)
    assert read_result(device) == [(*accounts, "0.75 kr") for accounts in ALL_PAY_ANNA]
    results = export_session(device, tmp_path)["settlement"]["results"]
    assert {result["player"]: result["paid"] for result in results} == {
        0: -0.75,
        1: -0.75,
        2: 2.25,
        3: -0.75,
    }


def test_raised_counter_value_leaves_difference_due(device):
    start_session(device, "quadrille", **COINS)
    play_solo(device)
    device.press(*OPEN_MONEY, "1", "0.50 kr", "#menu")
    assert "pay 0.75 kr each to Anna" in read_text(device)
    device.press(*SETTLE_UP)
    assert "4.50 kr" in device.text()
    assert read_result(device) == [(*accounts, "0.75 kr") for accounts in ALL_PAY_ANNA]


def test_no_money_is_refused_once_money_has_changed_hands(device):
    start_session(device, "quadrille", **COINS)
    play_solo(device)
    device.press(*OPEN_MONEY, "1", "no money")
    assert "Money has already changed hands" in read_text(device)


def play_bid_with_matadors(device):
    """Let Bodil win a bid of 4 in Auction Quadrille, with all three matadors."""
    device.press("Bodil", "4", "Won", "Bodil", "Bodil", "Bodil")


def test_price_from_pool_is_stated_apart_from_draws_and_stake(device, tmp_path):
    start_session(device, "auction-quadrille")
    play_bid_with_matadors(device)
    expected_text = "Bodil wins 7: bid 4, +1 game, +2 for matadors; Bodil draws 4; Anna stakes 6"
    assert expected_text in read_text(device)
    assert "pool owes 5" in device.text()
    assert export_session(device, tmp_path)["lines"][0]["entry"]["transfers"] == [
        {"from": "pool", "to": 1, "amount": 7, "reasons": ["bid:4", "game:1", "matadors:2"]},
        {"from": "pool", "to": 1, "amount": 4, "reasons": ["draws:2:1:1"]},
        {"from": 0, "to": "pool", "amount": 6, "reasons": ["stake:6:@0"]},
    ]


@pytest.mark.parametrize("keeps_checkpoint", [True, False])
def test_empty_pool_owes_and_pays_from_next_stake(device, keeps_checkpoint):
    start_session(device, "auction-quadrille", pay="each")
    play_bid_with_matadors(device)
    cycle_power(device, keeps_checkpoint)
    assert "Anna pays Bodil 6; the pool owes Bodil 5" in read_text(device)
    device.press("All pass")
    assert "Dorte pays the pool 1; Dorte pays Bodil 5" in read_text(device)  # her stake is 6
    assert "owes" not in device.text()


def test_counter_value_set_from_result_applies_to_that_evening(device):
    start_session(device, "quadrille")
    play_solo(device)
    device.press(*SETTLE_UP, *OPEN_MONEY, "1", "0.25", "2", "0.05 kr", "#back")
    assert read_result(device) == [(*accounts, "0.75 kr") for accounts in ALL_PAY_ANNA]
    assert "earlier" not in device.text()


def test_second_change_from_result_keeps_displayed_result_paid(device):
    start_session(device, "quadrille", worth=2500)
    play_solo(device)
    device.press(*SETTLE_UP, *OPEN_MONEY, "This one too", "2", "0.05 kr", "1", "1 kr", "#menu")
    assert read_result(device) == [(*accounts, "2.25 kr") for accounts in ALL_PAY_ANNA]


def test_counter_value_for_next_evening_leaves_ended_evening_unchanged(device):
    start_session(device, "quadrille", worth=2500)
    play_solo(device)
    device.press(*SETTLE_UP, *OPEN_MONEY, "The next", "1", "0.50", "#menu")
    assert read_result(device) == [(*accounts, "0.75 kr") for accounts in ALL_PAY_ANNA]


def test_result_shows_box_cap_and_pool_in_money(device):
    start_session(device, "quadrille", worth=10000, cap=60000, box="fines")
    play_solo(device, result="Remise")
    device.press("#menu", "Mistakes", "Penalty", "Anna", "OK", *SETTLE_UP)
    # With her share of the pool Anna loses 9, which is capped at 6. The fine of 1 is on top.
    assert "The pool of 8.00 kr is shared equally." in device.text()
    assert "Losses are limited to 6.00 kr." in read_text(device)
    assert read_result(device) == [("Anna", "club box", "1.00 kr")] + [
        ("Anna", name, "2.00 kr") for name in ("Bodil", "Carl", "Dorte")
    ]
    cell_texts = [box.text for box in device.displayed_view]
    assert {"Club box", "1.00 kr", "−7.00 kr"} <= set(cell_texts)
    assert cell_texts.count("2.00 kr") == 3


def test_ordinary_hands_add_no_record_of_payment(device):
    start_session(device, "quadrille", **COINS)
    play_solo(device, result="Remise")
    play_solo(device)
    assert b" paid " not in device.files.data_by_path[LEDGER_PATH]
