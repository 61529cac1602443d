"""L'hombre: prices, sitting out, auction and live play."""

import functools
from typing import NamedTuple

import pytest

from spadille.scoring.games.lhombre import GAME
from spadille.scoring.hand_draft import (
    MODE_AUCTION,
    MODE_LIVE,
)
from spadille.scoring.validation import InvalidValueError
from support.hand_entry import get_offered_labels, give_answers, settle_draft, start_test_draft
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


class TariffRow(NamedTuple):
    rank: int
    points: int  # won, or lost in a bet
    kruk_points: int


UNION_TARIFF = {
    "spil": TariffRow(1, 1, 2),
    "bedre-spil": TariffRow(2, 1, 2),
    "tourne": TariffRow(3, 2, 3),
    "koebe-nolo": TariffRow(3, 2, 3),
    "tourne-respekt": TariffRow(4, 3, 4),
    "solo": TariffRow(5, 3, 4),
    "solo-spar": TariffRow(6, 4, 5),
    "ren-nolo": TariffRow(7, 4, 5),
    "nolo-ouvert": TariffRow(8, 6, 7),
}


def score_contract(contract, result, options=None, **facts):
    hand = {"contract": contract, "declarer": 1, "result": result}
    return GAME.score_hand(hand | facts, GAME.resolve_rules(options), {})


@pytest.mark.parametrize("contract", UNION_TARIFF)
def test_default_prices_match_union_tariff(contract):
    row = UNION_TARIFF[contract]
    for result, points in (("won", row.points), ("bet", -row.points), ("kruk", -row.kruk_points)):
        outcome = score_contract(contract, result)
        assert outcome.points == [0, points, 0]
        assert outcome.payments == [-points, 2 * points, -points]


def test_tout_adds_one_and_failed_tout_subtracts_one():
    assert score_contract("solo", "tout-won").points[1] == 3 + 1
    assert score_contract("solo", "tout-lost").points[1] == 3 - 1
    assert score_contract("spil", "tout-lost", {"tout_lost": 2}).payments == [1, -2, 1]


def test_passed_deal_pays_nothing():
    outcome = settle_draft(give_answers(start_test_draft(GAME), "passed"))
    assert outcome.payments == outcome.points == [0, 0, 0]


@pytest.mark.parametrize(
    ("contract", "result", "facts"),
    [
        ("ren-nolo", "tout-won", {}),
        ("ren-nolo", "won", {"trumps": "clubs"}),
        ("solo", "won", {"trumps": "spades"}),
        ("bedre-spil", "won", {"trumps": "hearts"}),
        ("spil", "won", {"declarer": 3}),
    ],
)
def test_score_hand_rejects_impossible_facts(contract, result, facts):
    with pytest.raises(InvalidValueError):
        score_contract(contract, result, **facts)


def test_spil_takes_three_presses_and_any_hand_four():
    hands = count_presses_per_hand(GAME)
    assert get_max_presses(hands, contract="spil") == 3
    assert get_max_presses(hands) == 4


def test_player_opposite_dealer_sits_out():
    assert [GAME.get_sit_out_offsets(player_count) for player_count in (3, 4, 5)] == [
        [],
        [2],
        [2, 3],
    ]


def test_auction_offers_exactly_legal_calls():
    ranks = {name: row.rank for name, row in UNION_TARIFF.items()}
    get_legal_bids = functools.partial(get_higher_or_held_bids, ranks)
    for calls, draft in generate_auctions(GAME, -1, get_next_in_duel, get_legal_bids):
        seat, bid = get_standing_bid(calls) or (None, "passed")
        assert draft.facts.get("declarer") == seat
        assert draft.facts.get("contract") == bid or "contract." + bid in get_offered_labels(draft)


@pytest.mark.parametrize(
    ("bid", "contracts"),
    [
        ("spil", ["spil", "bedre-spil", "tourne", "tourne-respekt", "koebe-nolo"]),
        ("tourne", ["tourne", "tourne-respekt"]),
        ("solo", ["solo", "solo-spar"]),
    ],
)
def test_auction_winner_may_name_higher_contract_of_same_kind(bid, contracts):
    draft = give_answers(start_test_draft(GAME, MODE_AUCTION), "bid." + bid, "pass", "pass")
    expected_labels = ["contract." + contract for contract in contracts]
    assert get_offered_labels(draft) == expected_labels
    assert get_offered_labels(draft.leave_live_play()) == expected_labels


def test_live_results_match_count_of_all_nine_tricks():
    seen_results = set()
    for hand, winners, plays_on in generate_counted_hands(GAME):
        side_tricks = get_side_trick_flags(hand, winners)
        best_opponent_count = max(
            winners.count(seat) for seat in range(3) if seat != hand["declarer"]
        )
        if "nolo" in hand["contract"]:
            result = {0: "won", 1: "bet"}.get(sum(side_tricks), "kruk")
        elif all(side_tricks[:5]) and plays_on:
            result = "tout-won" if all(side_tricks) else "tout-lost"
        elif sum(side_tricks) == best_opponent_count:
            result = "bet"
        else:
            result = "won" if sum(side_tricks) > best_opponent_count else "kruk"
        assert hand["result"] == result, (hand, winners)
        seen_results.add(result)
    assert len(seen_results) == 5


def start_hand_in_play():
    return give_answers(start_test_draft(GAME, MODE_LIVE), "bid.solo-spar", "pass", "pass")


@pytest.mark.parametrize(
    ("winners", "result"),
    [("11220000", "won"), ("111220000", "won"), ("012012012", "bet"), ("11111", "kruk")],
)
def test_live_hand_ends_at_deciding_trick(winners, result):
    assert "result" not in enter_tricks(start_hand_in_play(), winners[:-1]).facts
    assert enter_tricks(start_hand_in_play(), winners).facts["result"] == result


def test_playing_on_limits_results_after_leaving_live_play():
    draft = give_answers(enter_tricks(start_hand_in_play(), "00000"), "on").leave_live_play()
    assert get_offered_labels(draft) == ["result.tout-won", "result.tout-lost"]


def test_nolo_card_ranking_has_no_trumps():
    rows = GAME.get_card_ranking({"contract": "ren-nolo"}, "clubs", GAME.resolve_rules())
    assert [cards for _, cards in rows] == ["K Q J A 2 3 4 5 6 7", "K Q J 7 6 5 4 3 2 A"]
