"""Alliance: prices, honours, ties, corrections, the auction and trick counting."""

import itertools

import pytest

from spadille.scoring.correction_draft import start_correction
from spadille.scoring.games.alliance import GAME
from spadille.scoring.hand_draft import MODE_LIVE
from spadille.scoring.payout_table import build_payout_table
from spadille.scoring.validation import InvalidValueError
from support.hand_entry import get_offered_labels, give_answers, settle_draft, start_test_draft
from support.hand_enumeration import iterate_finished_drafts, iterate_rule_variants
from support.reference_model import (
    enter_tricks,
    generate_auctions,
    generate_counted_hands,
    get_higher_or_held_bids,
    get_max_presses,
    get_next_in_rotation,
    get_side_trick_flags,
    get_standing_bid,
)

OPEN_RESISTANCE = {"open_resistance": True}
PREFERRED_DOUBLED = {"preferred_doubled": True}
NO_HONOURS = {"no_honours": True}


def calculate_payments(contract, result, options=None, **facts):
    """Score a hand that seat 0 declares, with seat 1 as partner or seat 3 as resister."""
    hand = {"contract": contract, "declarer": 0, "result": result}
    if contract in ("alliance", "colour", "turn-up"):
        hand["partner"] = 1
    elif contract == "resistance":
        hand["resister"] = 3
    return GAME.score_hand(hand | facts, GAME.resolve_rules(options), {}).payments


def correct_fact(draft, fact, *labels):
    """Start a correction of `fact` in the finished `draft`, and give the answers `labels`."""
    return give_answers(start_correction(draft.deal, draft.get_hand(), fact), *labels)


def start_live_resistance(**options):
    """Return a live draft at the first trick, in which seat 1 resists seat 0."""
    draft = start_test_draft(GAME, MODE_LIVE, **options)
    return give_answers(draft, "bid.solo", "bid.resistance", "clubs")


@pytest.mark.parametrize(
    ("contract", "price"),
    [
        ("alliance", 2),
        ("colour", 2),
        ("turn-up", 4),
        ("solo", 4),
        ("preference", 4),
        ("resistance", 8),
    ],
)
def test_contract_prices_match_parlett(contract, price):
    for premium, suffix in ((0, ""), (2, "-seven"), (4, "-twelve")):
        assert calculate_payments(contract, "won" + suffix)[3] == -(price + premium)
        assert calculate_payments(contract, "lost" + suffix)[3] == price + premium


@pytest.mark.parametrize(("card", "value"), [("king", 1), ("queen", 2), ("jack", 3), ("banner", 4)])
def test_honour_values_match_parlett(card, value):
    assert calculate_payments("alliance", "won", **{card: 1})[3] == -2 - value
    assert calculate_payments("solo", "won", **{card: 2}) == [3 * (4 - value)] + [value - 4] * 3
    resistance_payments = calculate_payments("resistance", "won", **{card: 2})
    assert resistance_payments == [8 - value, -value, 3 * value, -8 - value]


@pytest.mark.parametrize(
    ("contract", "honours", "declarer_payment"),
    [
        ("alliance", {"banner": 1, "king": 2, "queen": 2, "jack": 3}, 2),
        ("alliance", {"banner": 2, "king": 0}, -2),
        ("alliance", {"king": 0, "queen": 1, "jack": 3}, 2),
        ("alliance", {"king": 3, "jack": 0}, -2),
        ("resistance", {"banner": 1, "king": 0, "queen": 2, "jack": 2}, 8),
        ("resistance", {"banner": 3, "king": 0}, -8),
    ],
)
def test_tie_is_broken_by_banner_then_court_cards_then_against_declarer(
    contract, honours, declarer_payment
):
    assert calculate_payments(contract, "tied", NO_HONOURS, **honours)[0] == declarer_payment


@pytest.mark.parametrize(
    ("options", "contract", "result", "facts", "expected_payments"),
    [
        (PREFERRED_DOUBLED, "colour", "won-seven", {"king": 0}, [9, 9, -9, -9]),
        (PREFERRED_DOUBLED, "alliance", "won", {}, [2, 2, -2, -2]),
        (PREFERRED_DOUBLED, "preference", "lost", {}, [-24, 8, 8, 8]),
        (PREFERRED_DOUBLED, "turn-up", "won", {"preferred": True}, [8, 8, -8, -8]),
        (PREFERRED_DOUBLED, "resistance", "won", {"preferred": True}, [16, 0, 0, -16]),
        ({"premiums_added": True}, "alliance", "won-twelve", {}, [8, 8, -8, -8]),
        (NO_HONOURS, "alliance", "won", {"banner": 3}, [2, 2, -2, -2]),
        (OPEN_RESISTANCE, "resistance", "won", {}, [24, -8, -8, -8]),
        (OPEN_RESISTANCE, "resistance", "lost-seven", {"winner": 1, "king": 0}, [-7, 29, -11, -11]),
    ],
)
def test_house_rules_change_payments(options, contract, result, facts, expected_payments):
    assert calculate_payments(contract, result, options, **facts) == expected_payments


@pytest.mark.parametrize(
    ("contract", "result", "options", "facts"),
    [
        ("solo", "won-twelve", {}, {"banner": 2}),
        ("alliance", "lost-twelve", {}, {"king": 1}),
        ("resistance", "lost-twelve", {}, {"jack": 2}),
        ("resistance", "won", {}, {"resister": 0}),
        ("resistance", "won", {}, {"resister": None}),
        ("resistance", "lost", {}, {"winner": 1}),
        ("resistance", "lost", OPEN_RESISTANCE, {}),
        ("resistance", "tied", OPEN_RESISTANCE, {}),
        ("solo", "won", {}, {"resister": 1}),
        ("solo", "won", {}, {"preferred": True}),
    ],
)
def test_validation_rejects_impossible_hand(contract, result, options, facts):
    with pytest.raises(InvalidValueError):
        calculate_payments(contract, result, options, **facts)


def test_press_count_stays_within_limit_for_every_rule_variant():
    # Seat 0 is enough: another declarer's hands differ only in which key names a player.
    for options in iterate_rule_variants(GAME):
        drafts = iterate_finished_drafts(give_answers(start_test_draft(GAME, **options), "@0"))
        hands = [(draft.facts, len(draft.labels)) for draft in drafts]
        assert get_max_presses(hands, contract="alliance", result="won") <= 8
        assert get_max_presses(hands) <= 10


def test_unpaid_honours_are_asked_only_while_they_can_break_a_tie():
    alliance = give_answers(start_test_draft(GAME, **NO_HONOURS), "@0", "@1", "contract.alliance")
    assert give_answers(alliance, "result.won").question is None
    assert give_answers(alliance, "result.tied", "theirs").question is None
    assert give_answers(alliance, "result.tied", "nobody", "ours", "ours").question is None

    seat_by_label = {"ours": 0, "theirs": 2, "nobody": None}
    cards = ("banner", "king", "queen", "jack")
    for labels in itertools.product(seat_by_label, repeat=4):
        label_by_card = dict(zip(cards, labels, strict=True))
        draft = give_answers(alliance, "result.tied")
        while draft.question:
            card = draft.question.prompt.removeprefix("ask.")
            draft = give_answers(draft, label_by_card[card])
        honours = {card: seat_by_label[label] for card, label in label_by_card.items()}
        expected_payments = calculate_payments("alliance", "tied", NO_HONOURS, **honours)
        assert settle_draft(draft).payments == expected_payments


def test_correction_asks_again_for_honours_that_depend_on_changed_fact():
    solo_labels = ("@0", "alone", "contract.solo", "result.won")
    solo = give_answers(start_test_draft(GAME), *solo_labels, *["theirs"] * 4)
    assert correct_fact(solo, "result", "result.lost").question is None
    assert correct_fact(solo, "declarer", "@1").question.prompt == "ask.banner"
    resistance = correct_fact(solo, "contract", "contract.resistance", "@2")
    assert resistance.question.prompt == "ask.banner"

    solo_without_honours = give_answers(start_test_draft(GAME, **NO_HONOURS), *solo_labels)
    tied = correct_fact(solo_without_honours, "result", "result.tied", "ours")
    assert correct_fact(tied, "banner", "nobody").question.prompt == "ask.king"


def test_auction_offers_exactly_the_legal_calls():
    ranks = {"alliance": 1, "colour": 2, "turn-up": 3, "solo": 4, "preference": 5}

    def get_speaker(calls, seat_order):
        if calls and calls[-1][1] == "resistance":
            return None
        return get_next_in_rotation(calls, seat_order)

    def get_legal_bids(seat, calls, seat_order):
        _, standing_bid = get_standing_bid(calls) or (None, None)
        if standing_bid == "preference":
            return {"resistance"}
        bids = get_higher_or_held_bids(ranks, seat, calls, seat_order)
        return bids | {"resistance"} if standing_bid == "solo" else bids

    for calls, draft in generate_auctions(GAME, +1, get_speaker, get_legal_bids):
        seat, bid = get_standing_bid(calls) or (None, "passed")
        assert draft.facts["contract"] == bid
        if bid == "resistance":
            assert draft.facts["resister"] == seat
            seat, resisted_bid = get_standing_bid(calls[:-1])
            assert draft.facts["preferred"] == (resisted_bid == "preference")
        assert draft.facts.get("declarer") == seat


@pytest.mark.parametrize("options", [{}, OPEN_RESISTANCE])
def test_live_result_matches_count_of_all_twelve_tricks(options):
    seen_results = set()
    for hand, winners, _ in generate_counted_hands(GAME, **options):
        # Each list of flags says, for every trick, whether that side won it.
        if hand["contract"] == "resistance" and options:
            winning_seat = hand.get("winner", hand["declarer"])
            highest_count = max(winners.count(seat) for seat in range(4))
            assert winners.count(winning_seat) == highest_count, (hand, winners)
            expected_result = "lost" if "winner" in hand else "won"
            leader_flags = [seat == winning_seat for seat in winners]
        else:
            declarer_flags = get_side_trick_flags(hand, winners)
            opponent_flags = [not flag for flag in declarer_flags]
            if hand["contract"] == "resistance":
                opponent_flags = [seat == hand["resister"] for seat in winners]
            if sum(declarer_flags) > sum(opponent_flags):
                expected_result = "won"
            elif sum(declarer_flags) < sum(opponent_flags):
                expected_result = "lost"
            else:
                expected_result = "tied"
            leader_flags = max(declarer_flags, opponent_flags, key=sum)
        if all(leader_flags):
            expected_result += "-twelve"
        elif all(leader_flags[:7]):
            expected_result += "-seven"
        assert hand["result"] == expected_result, (hand, winners)
        seen_results.add(expected_result)
    assert len(seen_results) == 7


def test_resistance_ends_when_one_bidder_cannot_catch_the_other():
    assert "result" not in enter_tricks(start_live_resistance(), "000222222").facts
    assert enter_tricks(start_live_resistance(), "0002222222").facts["result"] == "won"


def test_tied_open_resistance_asks_for_the_winner():
    tied = enter_tricks(start_live_resistance(**OPEN_RESISTANCE), "222233330011")
    assert get_offered_labels(tied) == ["@2", "@3"]
    assert settle_draft(give_answers(tied, "@3", *["nobody"] * 4)).payments == [-8, -8, -8, 24]


def test_leaving_live_turn_up_still_asks_for_preferred_suit():
    draft = start_test_draft(GAME, MODE_LIVE, **PREFERRED_DOUBLED)
    draft = give_answers(draft, "bid.turn-up", *["pass"] * 3).leave_live_play()
    assert give_answers(draft, "@2").question.prompt == "ask.preferred"


def test_card_ranking_shows_banner_and_low_black_ace():
    ranking = dict(GAME.get_card_ranking({}, "diamonds", GAME.resolve_rules()))
    assert ranking["ranking.banner"] == "♦9"
    assert ranking["ranking.black"] == "K Q J 10 9 8 7 6 5 4 3 2 A"


@pytest.mark.parametrize(
    ("options", "resistance_amounts"), [({}, (8, -8)), (OPEN_RESISTANCE, (24, -8))]
)
def test_payout_table_lists_solo_and_resistance(options, resistance_amounts):
    rows = build_payout_table(GAME, GAME.resolve_rules(options))
    amounts = {row.phrase: (row.won_amount, row.lost_amount) for row in rows}
    assert amounts["contract.solo"] == (12, -12)
    assert amounts["contract.resistance"] == resistance_amounts
