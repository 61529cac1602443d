"""Esmakker whist: prices, nolos with several players, the auction and trick counting."""

import random

import pytest

from spadille.scoring.games.esmakker import GAME
from spadille.scoring.hand_draft import MODE_AUCTION, MODE_LIVE, MODE_TRICKS
from spadille.scoring.payout_table import build_payout_table
from spadille.scoring.validation import InvalidValueError
from support.hand_entry import get_offered_labels, give_answers, settle_draft, start_test_draft
from support.reference_model import enter_tricks

# All bids, lowest first. "+" stands for any of the four additions.
BID_ORDER = "7 7+ 8 8+ 9 sol 9+ 10 ren-sol 10+ 11 halv-bordlaegger 11+ 12 bordlaegger 12+ 13 13+"


def calculate_payments(options=None, **facts):
    """Score a hand that seat 0 declares."""
    return GAME.score_hand({"declarer": 0} | facts, GAME.resolve_rules(options), {}).payments


def build_bid_ranks(lowest_bid):
    """Return the rank of each bid name in BID_ORDER, starting from the plain `lowest_bid`."""
    ranks = {}
    items = BID_ORDER.split()
    for rank, item in enumerate(items[items.index(str(lowest_bid)) :]):
        if item.endswith("+"):
            names = [f"{addition}:{item[:-1]}" for addition in ("gode", "sans", "halve", "vip")]
        elif item.isdigit():
            names = [f"plain:{item}"]
        else:
            names = [item]
        ranks |= dict.fromkeys(names, rank)
    return ranks


@pytest.mark.parametrize(
    ("options", "bid", "contract", "facts", "tricks", "price"),
    [
        ({}, 8, "plain", {}, 8, 1 * 2),
        ({}, 9, "plain", {}, 11, 2 * (2 + 2)),
        ({}, 10, "gode", {}, 10, 4 * 2 * 2),
        ({}, 10, "sans", {}, 7, -4 * 2 * 3),
        ({}, 11, "halve", {}, 10, -8 * 2),
        ({}, 9, "vip", {"turned": 1}, 9, 2 * 2 * 2),
        ({}, 9, "vip", {"turned": 2}, 10, 2 * 4 * 3),
        ({}, 9, "vip", {"turned": 3}, 8, -2 * 8),
        ({}, 12, "plain", {}, 13, 16 * 3 * 2),
        ({}, 8, "plain", {}, 0, -1 * 8 * 2),
        ({}, 9, "halve", {"trumps": "clubs"}, 9, 2 * 2 * 2),
        ({"lowest_bid": 7}, 7, "plain", {}, 7, 1 * 2),
        ({"lowest_bid": 7}, 9, "plain", {}, 9, 4 * 2),
        ({"made": 1}, 9, "plain", {}, 9, 2 * 1),
        ({"made": 1}, 9, "plain", {}, 11, 2 * 3),
        ({"undertrick": 2}, 9, "plain", {}, 6, -2 * 3 * 2),
        ({"undertrick": 2}, 9, "plain", {}, 9, 2 * 2),
        ({"clubs": 2}, 9, "halve", {"clubs": True}, 9, 2 * 2 * 2 * 2),
        ({"clubs": 2}, 9, "vip", {"turned": 2, "trumps": "clubs"}, 8, -2 * 4 * 2),
        ({"clubs": 2}, 9, "vip", {"turned": 2, "trumps": "hearts"}, 8, -2 * 4),
        ({"clubs": 2}, 9, "gode", {}, 9, 2 * 2 * 2),
        ({"rate": 5, "step": 3, "sans": 4}, 10, "sans", {}, 10, 45 * 4 * 2),
    ],
)
def test_trick_bid_price_follows_tariff(options, bid, contract, facts, tricks, price):
    hand = {"bid": bid, "contract": contract, "tricks": tricks} | facts
    assert calculate_payments(options, partner=2, **hand) == [price, -price, price, -price]
    assert calculate_payments(options, **hand) == [3 * price, -price, -price, -price]


@pytest.mark.parametrize(
    ("contract", "price"),
    [("sol", 4), ("ren-sol", 8), ("halv-bordlaegger", 16), ("bordlaegger", 32)],
)
def test_lone_nolo_settles_with_three_opponents(contract, price):
    assert calculate_payments(contract=contract, result="won") == [3 * price] + [-price] * 3
    assert calculate_payments(contract=contract, result="lost") == [-3 * price] + [price] * 3


def test_each_nolo_player_settles_with_those_not_playing():
    two_players = {"contract": "sol", "result": "won", "second": 2}
    assert calculate_payments(**two_players, second_result="won") == [8, -8, 8, -8]
    assert calculate_payments(**two_players, second_result="lost") == [8, 0, -8, 0]
    three_players = two_players | {"second_result": "lost", "third": 1, "third_result": "lost"}
    assert calculate_payments(**three_players) == [4, -4, -4, 4]


@pytest.mark.parametrize(
    "facts",
    [
        {"contract": "plain", "bid": 7, "tricks": 7},
        {"contract": "plain", "bid": 9},
        {"contract": "plain", "bid": 9, "tricks": 9, "partner": 0},
        {"contract": "plain", "bid": 9, "tricks": 9, "turned": 1},
        {"contract": "plain", "bid": 9, "tricks": 9, "second": 1},
        {"contract": "vip", "bid": 9, "tricks": 9},
        {"contract": "gode", "bid": 9, "tricks": 9, "trumps": "hearts"},
        {"contract": "sans", "bid": 9, "tricks": 9, "trumps": "hearts"},
        {"contract": "sol", "result": "won", "partner": 1},
        {"contract": "sol", "result": "won", "bid": 9},
        {"contract": "sol", "result": "won", "second": 1},
        {"contract": "sol", "result": "won", "second": 0, "second_result": "won"},
        {"contract": "sol", "result": "won", "third": 1, "third_result": "won"},
    ],
)
def test_validation_rejects_impossible_hand(facts):
    with pytest.raises(InvalidValueError):
        calculate_payments(**facts)


@pytest.mark.parametrize(
    ("labels", "press_count", "declarer_payment"),
    [
        (["@2", "9", "contract.halve", "9"], 5, 8),
        (["@2", "9", "contract.vip", "2", "10"], 6, 24),
        (["@2", "10", "contract.gode", "8"], 6, -16),
        (["contract.sol", "nobody", "result.won"], 5, 12),
        (["contract.ren-sol", "@1", "@2", "result.won", "result.lost", "result.lost"], 8, 8),
    ],
)
def test_hand_entry_takes_expected_presses(labels, press_count, declarer_payment):
    draft = give_answers(start_test_draft(GAME), "@0", *labels)
    assert len(draft.labels) == press_count
    assert settle_draft(draft).payments[0] == declarer_payment


def test_hidden_partner_is_asked_after_all_thirteen_tricks():
    draft = start_test_draft(GAME, MODE_TRICKS)
    draft = give_answers(draft, "@0", "9", "contract.plain", "hearts", "spades")
    draft = enter_tricks(draft, "0003331200033")
    assert get_offered_labels(draft) == ["alone", "@1", "@2", "@3"]
    assert settle_draft(give_answers(draft, "@3")).payments == [8, -8, -8, 8]


def test_halve_asks_for_partner_before_play():
    draft = give_answers(start_test_draft(GAME, MODE_TRICKS), "@0", "9", "contract.halve")
    assert draft.question.prompt == "ask.partner"
    assert draft.question.is_during_play is False


def test_nolo_ends_when_result_of_every_player_is_decided():
    draft = give_answers(start_test_draft(GAME, MODE_LIVE), "bid.sol", "pass", "bid.sol", "pass")
    assert GAME.get_declaring_side(draft.facts) == (0, 2)
    assert settle_draft(enter_tricks(draft, "01022")).payments == [-8, 8, -8, 8]
    assert settle_draft(enter_tricks(draft, "001111111111")).payments == [-8, 0, 8, 0]
    assert enter_tricks(draft, "001111111112").question.prompt == "ask.trick:13"


@pytest.mark.parametrize("lowest_bid", [7, 8])
def test_auction_offers_exactly_the_legal_calls(lowest_bid):
    """The eldest seat that has not passed and does not hold the bid calls next.

    That seat may bid higher, join a nolo, or take over a younger seat's bid of tricks.
    """
    rng = random.Random(lowest_bid)
    ranks = build_bid_ranks(lowest_bid)
    for deal_index in range(200):
        draft = start_test_draft(GAME, MODE_AUCTION, dealer=deal_index % 4, lowest_bid=lowest_bid)
        seat_order = [(deal_index + offset) % 4 for offset in (1, 2, 3, 4)]
        standing_bid = None
        holders = []
        passed_seats = []
        while waiting_seats := [seat for seat in seat_order if seat not in holders + passed_seats]:
            seat = waiting_seats[0]
            legal_bids = [bid for bid in ranks if ranks[bid] > ranks.get(standing_bid, -1)]
            is_nolo = standing_bid is not None and ":" not in standing_bid
            if is_nolo:
                if len(holders) < 3:
                    # Listed three times, so that some random auctions end with three players.
                    legal_bids = [standing_bid] * 3 + legal_bids
            elif standing_bid and seat_order.index(seat) < seat_order.index(holders[0]):
                legal_bids = [standing_bid] + legal_bids
            assert draft.question.prompt == f"ask.call:@{seat}"
            assert set(get_offered_labels(draft)) == {f"bid.{bid}" for bid in legal_bids} | {"pass"}

            if legal_bids and rng.random() < 0.65:
                bid = rng.choice(legal_bids[:9])
                draft = give_answers(draft, f"bid.{bid}")
                holders = holders + [seat] if is_nolo and bid == standing_bid else [seat]
                standing_bid = bid
            else:
                draft = give_answers(draft, "pass")
                passed_seats.append(seat)
        assert list(GAME.get_declaring_side(draft.facts)) == holders
        assert draft.facts["contract"] == (standing_bid or "passed").split(":")[0]


def test_payout_table_lists_trick_bids_and_nolos():
    rows = build_payout_table(GAME, GAME.resolve_rules())
    amounts = {row.phrase: (row.won_amount, row.lost_amount) for row in rows}
    assert amounts["bid.plain:10"] == (8, -4)
    assert amounts["bid.gode:9"] == (8, -4)
    assert amounts["contract.bordlaegger"] == (96, -96)
