"""German Solo: prices, the preferred suit, auction and live play."""

import functools

import pytest

from spadille.scoring.correction_draft import start_correction
from spadille.scoring.games.german_solo import GAME
from spadille.scoring.hand_draft import (
    MODE_AFTER_HAND,
    MODE_AUCTION,
    MODE_CONTRACT_FIRST,
    MODE_LIVE,
)
from spadille.scoring.payout_table import build_payout_table
from spadille.scoring.validation import InvalidValueError
from support.hand_entry import get_offered_labels, give_answers, settle_draft, start_test_draft
from support.hand_enumeration import enumerate_outcomes, iterate_rule_variants
from support.reference_model import (
    count_presses_per_hand,
    enter_tricks,
    generate_auctions,
    generate_counted_hands,
    get_higher_or_held_bids,
    get_max_presses,
    get_next_in_duel,
    get_side_trick_flags,
    get_standing_bid,
)

HEARTS_CARRY = {"suit": "hearts"}


def calculate_price_per_opponent(contract, result="won", options=None, **facts):
    partner = None if contract in ("solo", "allstich") else 1
    hand = {"contract": contract, "declarer": 0, "partner": partner, "result": result} | facts
    return -GAME.score_hand(hand, GAME.resolve_rules(options), {}).payments[3]


@pytest.mark.parametrize(
    ("contract", "price"),
    [("forced", 2), ("frage", 2), ("grossfrage", 4), ("solo", 4), ("allstich", 16)],
)
def test_default_prices_match_parlett(contract, price):
    assert calculate_price_per_opponent(contract) == price
    assert calculate_price_per_opponent(contract, "lost") == -price
    assert calculate_price_per_opponent(contract, preferred=True) == 2 * price


@pytest.mark.parametrize(
    ("options", "contract", "result", "facts", "price"),
    [
        ({}, "frage", "slam-won", {}, 8),
        ({}, "solo", "slam-lost", {"preferred": True}, -8 * 2),
        ({"preferred_suit": "clubs"}, "solo", "won", {"trumps": "clubs"}, 4 * 2),
        ({"preferred_suit": "clubs"}, "solo", "won", {"trumps": "hearts"}, 4),
        ({"slam": 16}, "frage", "slam-won", {}, 16),
        ({"slam_offset": True}, "frage", "slam-lost", {"preferred": True}, -(8 - 2) * 2),
        ({"slam_offset": True}, "solo", "slam-lost", {}, -(8 - 4)),
        ({"slam_offset": True}, "solo", "slam-won", {}, 8),
        ({"first_five": 1}, "frage", "won", {"first_five": True, "preferred": True}, (2 + 1) * 2),
        ({"first_five": 1}, "frage", "won", {}, 2),
        ({"top_trumps": 3}, "solo", "won", {"top_trumps": True}, 4 + 3),
        ({"top_trumps": 3}, "solo", "lost", {"top_trumps": True}, -(4 + 3)),
    ],
)
def test_slams_and_house_rules_change_price(options, contract, result, facts, price):
    assert calculate_price_per_opponent(contract, result, options, **facts) == price


@pytest.mark.parametrize(
    ("contract", "result", "facts"),
    [
        ("allstich", "slam-won", {}),
        ("frage", "won", {"partner": None}),
        ("solo", "won", {"partner": 2}),
        ("solo", "won", {"called": "hearts"}),
        ("frage", "lost", {"first_five": True}),
        ("frage", "won", {"trumps": "hearts", "preferred": True}),
    ],
)
def test_score_hand_rejects_impossible_facts(contract, result, facts):
    with pytest.raises(InvalidValueError):
        calculate_price_per_opponent(contract, result, {"preferred_suit": "clubs"}, **facts)


def test_first_trumps_are_preferred_from_second_deal():
    first = settle_draft(
        give_answers(start_test_draft(GAME), "@0", "@1", "bid.frage", "result.won", "hearts")
    )
    assert (first.payments, first.carry) == ([2, 2, -2, -2], HEARTS_CARRY)
    second = start_test_draft(GAME, MODE_AFTER_HAND, None, first.carry)
    assert GAME.get_status_phrases(second.deal) == ["status.hearts"]
    doubled = settle_draft(give_answers(second, "@0", "@1", "bid.frage-in:hearts", "result.won"))
    assert doubled.payments == [4, 4, -4, -4]
    other = give_answers(
        start_test_draft(GAME, MODE_LIVE, None, HEARTS_CARRY), "bid.solo", *["pass"] * 3, "spades"
    )
    assert settle_draft(enter_tricks(other, "1111")).carry == HEARTS_CARRY


def test_correction_of_first_trumps_changes_preferred_suit():
    first = give_answers(start_test_draft(GAME), "@0", "alone", "bid.solo", "result.won", "clubs")
    assert (
        settle_draft(
            give_answers(start_correction(first.deal, first.get_hand(), "trumps"), "hearts")
        ).carry
        == HEARTS_CARRY
    )


def test_contract_first_asks_first_trumps_before_play():
    draft = give_answers(start_test_draft(GAME, MODE_CONTRACT_FIRST), "@0", "bid.frage")
    assert (draft.question.prompt, draft.question.is_during_play) == ("ask.trumps", False)


def test_hand_takes_four_presses_and_five_in_first_deal():
    first_hands = count_presses_per_hand(GAME)
    later_hands = count_presses_per_hand(GAME, HEARTS_CARRY)
    for contract in ("forced", "frage", "solo", "allstich"):
        assert get_max_presses(later_hands, contract=contract) == 4
        assert get_max_presses(first_hands, contract=contract) == 5
    assert (
        get_max_presses(count_presses_per_hand(GAME, HEARTS_CARRY, first_five=1, top_trumps=1))
        <= 10
    )


def test_later_hands_sum_to_zero_and_keep_preferred_suit():
    for options in iterate_rule_variants(GAME):
        for hand, outcome in enumerate_outcomes(GAME, options, HEARTS_CARRY):
            assert (sum(outcome.payments), outcome.carry) == (0, HEARTS_CARRY), hand


def test_contract_keys_are_same_in_first_and_later_deals():
    first = give_answers(start_test_draft(GAME), "@0", "alone")
    later = give_answers(start_test_draft(GAME, carry=HEARTS_CARRY), "@0", "alone")
    first_labels = [key and key.label for key in first.question.keys[:4]]
    assert first_labels == ["bid.solo", None, "bid.allstich", None]
    assert [key.label for key in later.question.keys[:4:2]] == ["bid.solo", "bid.allstich"]


@pytest.mark.parametrize(("carry", "suffixes"), [({}, [""]), (HEARTS_CARRY, ["", "-in:hearts"])])
def test_auction_offers_exactly_legal_calls(carry, suffixes):
    ladder = [
        name + suffix for name in ("frage", "grossfrage", "solo", "allstich") for suffix in suffixes
    ]
    ranks = {bid: rank for rank, bid in enumerate(ladder)}
    get_legal_bids = functools.partial(get_higher_or_held_bids, ranks)
    for calls, draft in generate_auctions(GAME, +1, get_next_in_duel, get_legal_bids, carry):
        seat, bid = get_standing_bid(calls) or (None, "forced")
        assert (draft.facts.get("declarer"), draft.facts["contract"]) == (seat, bid.split("-")[0])
        assert "-in" not in bid or draft.facts["preferred"]


def test_preferred_bid_implies_trumps():
    draft = give_answers(
        start_test_draft(GAME, MODE_AUCTION, None, HEARTS_CARRY),
        "bid.solo-in:hearts",
        *["pass"] * 3,
    )
    assert (draft.facts["trumps"], draft.question.prompt) == ("hearts", "ask.result")


def test_live_results_match_count_of_all_eight_tricks():
    seen_results = set()
    for hand, winners, plays_on in generate_counted_hands(GAME, HEARTS_CARRY):
        side_tricks = get_side_trick_flags(hand, winners)
        if hand["contract"] == "allstich":
            result = "won" if all(side_tricks) else "lost"
        elif all(side_tricks[:5]) and plays_on:
            result = "slam-won" if all(side_tricks) else "slam-lost"
        else:
            result = "won" if sum(side_tricks) >= 5 else "lost"
            assert hand.get("first_five", False) == all(side_tricks[:5])
        assert hand["result"] == result, (hand, winners)
        seen_results.add(result)
    assert len(seen_results) == 4


def start_frage_in_play():
    draft = start_test_draft(GAME, MODE_LIVE, None, HEARTS_CARRY)
    return give_answers(draft, "bid.frage", *["pass"] * 3, "spades", "clubs")


def test_live_hand_ends_after_four_lost_tricks():
    assert enter_tricks(start_frage_in_play(), "P131").question.prompt == "ask.trick:4"
    assert settle_draft(enter_tricks(start_frage_in_play(), "P1313")).payments == [-2, 2, -2, 2]


def test_partner_revealed_after_fifth_trick_allows_stop():
    draft = enter_tricks(start_frage_in_play(), "00000P")
    assert get_offered_labels(draft) == ["stop", "on"]
    assert settle_draft(give_answers(draft, "stop")).payments == [2, -2, 2, -2]


def test_sixth_trick_before_partner_is_revealed_commits_to_slam():
    draft = enter_tricks(start_frage_in_play(), "000002P")
    assert (draft.question.prompt, GAME.get_trick_target(draft.facts)) == (
        "ask.trick:7",
        "needs-all",
    )
    assert settle_draft(enter_tricks(draft, "1")).payments == [-8, 8, -8, 8]


def test_leave_live_play_keeps_answers_and_asks_rest():
    playing_on = give_answers(enter_tricks(start_frage_in_play(), "P00000"), "on").leave_live_play()
    assert get_offered_labels(playing_on) == ["result.slam-won", "result.slam-lost"]
    no_trumps_yet = give_answers(
        start_test_draft(GAME, MODE_LIVE, None, HEARTS_CARRY), "bid.solo", *["pass"] * 3
    )
    doubled = give_answers(no_trumps_yet.leave_live_play(), "yes", "result.won")
    assert settle_draft(doubled).payments == [24, -8, -8, -8]


def test_card_ranking_and_payout_table_match_rules():
    ranking = dict(GAME.get_card_ranking({}, "spades", GAME.resolve_rules()))
    assert ranking["ranking.matadors"] == "♣Q ♠7 ♠Q"
    assert ranking["ranking.other-trumps"] == "A K J 10 9 8"
    rows = {
        row.phrase: (row.won_amount, row.lost_amount)
        for row in build_payout_table(GAME, GAME.resolve_rules())
    }
    assert rows["bid.allstich-in:colour"] == (3 * 32, -3 * 32)
    assert rows["sample.slam"] == (8, -8)
