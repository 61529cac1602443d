"""Auction Quadrille: prices, the pool, the match, the auction and trick counting."""

from functools import partial

import pytest

from spadille.scoring.correction_draft import start_correction
from spadille.scoring.games.auction_quadrille import GAME
from spadille.scoring.hand_draft import MODE_LIVE
from spadille.scoring.payout_table import build_payout_table
from spadille.scoring.validation import InvalidValueError
from support.hand_entry import get_offered_labels, give_answers, settle_draft, start_test_draft
from support.hand_enumeration import enumerate_outcomes
from support.reference_model import (
    count_presses_per_hand,
    enter_tricks,
    generate_auctions,
    generate_counted_hands,
    get_higher_or_held_bids,
    get_max_presses,
    get_next_in_rotation,
    get_standing_bid,
)

DECLARER_MATADORS = {"spadille": 0, "manille": 0, "basto": 0}
NO_DRAW = {"no_draw": True}


def score_hand(bid, result, options=None, **facts):
    """Return the outcome of a hand that seat 0 declares. By default, others hold the matadors."""
    hand = {"contract": "played", "declarer": 0, "dealer": 3, "bid": bid, "result": result}
    hand |= {"spadille": 1, "manille": 1, "basto": 2}
    return GAME.score_hand(hand | facts, GAME.resolve_rules(options), {})


def play_match(passed_count, **options):
    """Play a match whose first `passed_count` deals are passed.

    Return the "double" fact of each deal, and the final carry.
    """
    carry = {}
    double_flags = []
    while True:
        draft = start_test_draft(GAME, dealer=1, carry=carry, **options)
        if GAME.is_match_over(draft.deal):
            return double_flags, carry
        if len(double_flags) < passed_count:
            draft = give_answers(draft, "passed")
        else:
            draft = give_answers(draft, "@0", "4", "result.won", "@2", "@2", "@2")
        double_flags.append(draft.get_hand()["double"])
        carry = settle_draft(draft).carry


def start_live_bid_of_four():
    """Return a live draft at the first trick, in which seat 0 has bid four tricks."""
    return give_answers(start_test_draft(GAME, MODE_LIVE), "bid.n:4", *["pass"] * 3, "clubs")


@pytest.mark.parametrize(
    ("bid", "result", "facts", "declarer_payment"),
    [
        (4, "won", {}, 5),
        (4, "won", DECLARER_MATADORS, 7),
        (4, "won", {"double": True}, 10),
        (4, "won", DECLARER_MATADORS | {"double": True}, 14),
        (6, "vole", {}, 7 + 20),
        (7, "vole", {}, 8 + 40),
        (7, "vole", {"double": True}, 2 * (8 + 40)),
        (4, "announced-won", {}, 5 + 200),
        (4, "announced-won", {"double": True}, 10 + 200),
        (5, "lost", {}, -6 - 3 * 1),
        (5, "lost", DECLARER_MATADORS, -8 - 3 * 2),
        (5, "announced-lost", {"double": True}, -12 - 200 - 3 * 2),
    ],
)
def test_prices_match_martin(bid, result, facts, declarer_payment):
    assert score_hand(bid, result, NO_DRAW, **facts).payments[0] == declarer_payment


@pytest.mark.parametrize(
    ("options", "result", "expected_payments", "expected_pool"),
    [
        ({}, "won", [5, 3, 1, -6], -3),
        ({}, "lost", [-5 - 3, 3 + 1, 1 + 1, -6 + 1], 2 + 5),
        (NO_DRAW, "won", [5, 0, 0, -6], 1),
        ({"no_pool": True}, "won", [15, -5, -5, -5], 0),
        ({"no_pool": True}, "lost", [-18, 6, 6, 6], 0),
    ],
)
def test_pool_is_settled_under_each_house_rule(options, result, expected_payments, expected_pool):
    outcome = score_hand(4, result, options)
    assert outcome.payments == expected_payments
    assert outcome.carry.get("pool", 0) == expected_pool


@pytest.mark.parametrize(
    ("bid", "options", "facts"),
    [
        (3, {}, {}),
        (10, {}, {}),
        (4, {}, {"basto": None}),
        (4, {}, {"dealer": None}),
        (4, NO_DRAW, {"matadors": True}),
        (4, NO_DRAW, DECLARER_MATADORS | {"matadors": False}),
    ],
)
def test_validation_rejects_impossible_hand(bid, options, facts):
    with pytest.raises(InvalidValueError):
        score_hand(bid, "won", options, **facts)


def test_match_has_twelve_single_rounds_then_four_double_rounds():
    double_flags, carry = play_match(passed_count=64)
    assert double_flags == [False] * 48 + [True] * 16
    assert carry["pool"] == 64 * 6
    next_match = start_test_draft(GAME, dealer=1, carry=carry)
    assert GAME.get_status_phrases(next_match.deal) == ["status.single:1:64"]
    assert settle_draft(give_answers(next_match, "passed")).carry["deals"] == 1


def test_match_length_follows_house_rules():
    short_match = {"single_rounds": 2, "double_rounds": 1}
    double_flags, _ = play_match(passed_count=3, **short_match)
    assert double_flags == [False] * 8 + [True] * 4
    double_flags, _ = play_match(passed_count=3, passed_not_counted=True, **short_match)
    assert double_flags == [False] * (3 + 8) + [True] * 4


def test_every_hand_in_double_round_sums_to_zero():
    for hand, outcome in enumerate_outcomes(GAME, {}, {"deals": 50, "pool": -9}):
        assert hand["double"]
        assert sum(outcome.payments) + outcome.carry["pool"] == -9


def test_press_count_stays_within_limit():
    hands = count_presses_per_hand(GAME)
    assert get_max_presses(hands, bid=4, result="won") == 6
    assert get_max_presses(hands) <= 10


def test_no_draw_rule_asks_one_question_about_matadors():
    draft = give_answers(start_test_draft(GAME, **NO_DRAW), "@0", "4", "result.won", "yes")
    assert settle_draft(draft).payments == [7, -6, 0, 0]


def test_win_corrected_to_loss_asks_for_matadors_that_pay_only_in_a_loss():
    won = give_answers(start_test_draft(GAME, matadors=0, **NO_DRAW), "@0", "4", "result.won")
    lost = give_answers(start_correction(won.deal, won.get_hand(), "result"), "result.lost")
    assert won.question is None
    assert lost.question.prompt == "ask.matadors"


def test_auction_offers_exactly_the_legal_calls():
    ranks = {f"n:{bid}": bid for bid in range(4, 11)}
    get_legal_bids = partial(get_higher_or_held_bids, ranks)
    for calls, draft in generate_auctions(GAME, -1, get_next_in_rotation, get_legal_bids):
        seat, bid = get_standing_bid(calls) or (None, None)
        assert draft.facts.get("declarer") == seat
        assert draft.facts.get("bid") == ranks.get(bid)


def test_live_result_matches_count_of_all_ten_tricks():
    seen_results = set()
    for hand, winners, _ in generate_counted_hands(GAME):
        won_count = winners.count(hand["declarer"])
        if won_count == 10:
            expected_result = "vole"
        else:
            expected_result = "won" if won_count >= hand["bid"] else "lost"
        assert hand["result"] == expected_result, (hand, winners)
        seen_results.add(expected_result)
    assert len(seen_results) == 3


def test_counting_stops_when_both_bid_and_vole_are_decided():
    assert enter_tricks(start_live_bid_of_four(), "0000").question.prompt == "ask.trick:5"
    assert enter_tricks(start_live_bid_of_four(), "00001").facts["result"] == "won"
    assert enter_tricks(start_live_bid_of_four(), "1111111").facts["result"] == "lost"


def test_vole_is_announced_only_before_first_trick_and_restricts_result():
    assert "vole" not in get_offered_labels(enter_tricks(start_live_bid_of_four(), "0"))
    announced = give_answers(start_live_bid_of_four(), "vole")
    assert GAME.get_trick_target(announced.facts) == "needs-all"
    assert enter_tricks(announced, "0" * 10).facts["result"] == "announced-won"
    assert enter_tricks(announced, "000001").facts["result"] == "announced-lost"
    offered_labels = get_offered_labels(announced.leave_live_play())
    assert offered_labels == ["result.announced-won", "result.announced-lost"]


def test_payout_table_lists_bid_and_high_vole():
    rows = build_payout_table(GAME, GAME.resolve_rules())
    amounts = {row.phrase: (row.won_amount, row.lost_amount) for row in rows}
    assert amounts["sample.bid:4"] == (5, -5 - 3)
    assert amounts["sample.vole:7"] == (8 + 40, None)
