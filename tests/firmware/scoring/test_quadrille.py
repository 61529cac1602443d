"""Quadrille: prices, the pool and its beasts, the auction and trick counting."""

import pytest

from spadille.scoring.correction_draft import start_correction
from spadille.scoring.game import Deal
from spadille.scoring.games.quadrille import GAME
from spadille.scoring.hand_draft import MODE_LIVE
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
    get_next_in_rotation,
    get_side_trick_flags,
    get_standing_bid,
)


def score_hand(contract, result, options=None, carry=None, **facts):
    """Return the outcome of a hand that seat 0 declares, with seat 1 as partner or seller."""
    hand = {"contract": contract, "declarer": 0, "result": result, "matadors": 0}
    if contract in ("forced", "alliance", "casco"):
        hand["partner"] = 1
    elif contract == "mediateur":
        hand["seller"] = 1
    return GAME.score_hand(hand | facts, GAME.resolve_rules(options), carry or {})


def start_live_alliance():
    """Return a live draft at the first trick of an Alliance that seat 0 declares."""
    draft = start_test_draft(GAME, MODE_LIVE)
    return give_answers(draft, "bid.alliance", *["pass"] * 3, "spades", "clubs")


@pytest.mark.parametrize(
    ("contract", "result", "plain_price", "price_in_favourite_with_matadors"),
    [
        ("mediateur", "won", 1, 4),
        ("solo", "won", 2, 6),
        ("alliance", "vole-won", 2, 6),
        ("mediateur", "vole-won", 3, 8),
        ("solo", "vole-won", 6, 14),
    ],
)
def test_prices_match_hoyles_lancashire_table(
    contract, result, plain_price, price_in_favourite_with_matadors
):
    assert score_hand(contract, result, {"stake": 0}).payments[3] == -plain_price
    outcome = score_hand(contract, result, {"stake": 0}, preferred=True, matadors=3)
    assert outcome.payments[3] == -price_in_favourite_with_matadors


@pytest.mark.parametrize(
    ("contract", "result", "facts", "expected_payments", "expected_pool"),
    [
        # The pool holds 3 counters before the deal, and 7 after the stakes.
        ("alliance", "won", {}, [2, 2, -1, -1], 1),
        ("alliance", "remise", {}, [-5, -4, -1, -1], 14),
        ("alliance", "codille", {}, [-5, -4, 2, 2], 8),
        ("casco", "codille", {"short": True}, [-1 - 2 - 7, -1, 3, 3], 8),
        ("alliance", "vole-lost", {}, [0, 0, 1, 1], 1),
        ("mediateur", "remise", {"preferred": True}, [-1 - 6 - 7 - 2, 3, 1, 1], 14),
        ("grandissimo", "codille", {}, [-1 - 12 - 7, 5, 5, 5], 8),
        ("devole", "won", {}, [-1 + 24 + 7, -9, -9, -9], 0),
    ],
)
def test_pool_is_settled_by_result(contract, result, facts, expected_payments, expected_pool):
    outcome = score_hand(contract, result, carry={"pool": 3}, **facts)
    assert outcome.payments == expected_payments
    assert outcome.carry == {"pool": expected_pool}


@pytest.mark.parametrize(
    ("options", "result", "facts", "opponent_payment"),
    [
        ({}, "won", {"trumps": "hearts"}, -1 - 2 * 2),
        ({"favourite": "clubs"}, "won", {"trumps": "clubs"}, -1 - 2 * 2),
        ({"favourite": "clubs"}, "won", {"trumps": "hearts"}, -1 - 2),
        ({"favourite": "none"}, "won", {"trumps": "hearts"}, -1 - 2),
        ({"premiers": 1}, "won", {"premiers": True, "preferred": True}, -1 - (2 + 1) * 2),
        ({"premiers": 1}, "won", {}, -1 - 2),
        ({"premiers": 1}, "vole-won", {}, -1 - (2 + 1 + 4)),
        ({"premiers": 1}, "vole-lost", {}, -1 - (2 + 1 - 2)),
        ({"last_round_doubled": True}, "won", {"double": True, "matadors": 3}, -2 - (2 + 1) * 2),
    ],
)
def test_house_rules_change_solo_payment(options, result, facts, opponent_payment):
    assert score_hand("solo", result, options, **facts).payments[3] == opponent_payment


def test_beast_limit_caps_beast():
    outcome = score_hand("alliance", "remise", {"beast_limit": 10}, {"pool": 20})
    assert outcome.payments == [-6, -6, -1, -1]
    assert outcome.carry == {"pool": 24 + 10}


def test_queued_beasts_are_played_for_one_at_a_time_largest_first():
    carry = {}
    declarer_payments = []  # excluding the stake of 1
    for result in ("remise", "remise", "remise", "won", "codille", "won", "won", "won"):
        outcome = score_hand("solo", result, {"beasts_queued": True, "solo": 0}, carry)
        carry = outcome.carry
        declarer_payments.append(outcome.payments[0] + 1)
        if len(declarer_payments) == 3:
            deal = Deal(GAME, GAME.resolve_rules(), carry, 0)
            assert GAME.get_status_phrases(deal) == ["status.waiting:28"]
    # The beast of 4 is played for at once, while 12 and 16 wait. Each deal stakes 4 more.
    # The codille costs 16 + 4, of which three opponents leave 2, and that beast goes before the 12.
    assert declarer_payments == [-4, -12, -16, 20, -20, 20 + 2 + 4, 12 + 4, 4]
    assert carry == {"pool": 0}


def test_beast_queue_is_cleared_after_pool_is_shared_out():
    outcome = score_hand("solo", "won", {"beasts_queued": True}, {"pool": 0, "beasts": [4, 12]})
    assert outcome.payments[0] == -1 + 6 + 4
    assert outcome.carry == {"pool": 0}


def test_every_hand_sums_to_zero_with_queued_beasts_in_last_round():
    carry = {"pool": 41, "beasts": [7, 19, 9], "last": 2}
    options = {"beasts_queued": True, "last_round_doubled": True, "beast_limit": 15}
    for hand, outcome in enumerate_outcomes(GAME, options, carry):
        assert sum(outcome.payments) + outcome.carry["pool"] == 41, hand
        assert sum(outcome.carry["beasts"]) <= outcome.carry["pool"], hand
    assert carry == {"pool": 41, "beasts": [7, 19, 9], "last": 2}


def test_redeal_leaves_stakes_in_pool():
    outcome = settle_draft(give_answers(start_test_draft(GAME, redeal=True), "passed"))
    assert outcome.payments == [-1] * 4
    assert outcome.carry == {"pool": 4}
    assert "passed" not in get_offered_labels(start_test_draft(GAME))


@pytest.mark.parametrize("sit_out_count", [0, 1])
def test_last_round_doubles_one_deal_per_player(sit_out_count):
    assert GAME.get_declarations(Deal(GAME, GAME.resolve_rules(), {}, 0)) == []
    rules = GAME.resolve_rules({"last_round_doubled": True})
    (declaration,) = GAME.get_declarations(Deal(GAME, rules, {}, 0, sit_out_count))
    player_count = 4 + sit_out_count
    carry = declaration.facts
    opponent_costs = []
    for deal_index in range(player_count + 1):
        draft = start_test_draft(GAME, carry=carry, last_round_doubled=True)
        assert GAME.is_match_over(draft.deal) == (deal_index == player_count)
        outcome = settle_draft(give_answers(draft, "@0", "alone", "bid.solo", "result.won", "0"))
        carry = outcome.carry
        opponent_costs.append(-outcome.payments[3])
    assert opponent_costs == [2 + 4] * player_count + [1 + 2]
    assert carry == {"pool": 0}


@pytest.mark.parametrize(
    ("contract", "result", "options", "facts"),
    [
        ("forced", "vole-won", {}, {}),
        ("forced", "remise", {}, {"short": True}),
        ("forced", "won", {"redeal": True}, {}),
        ("alliance", "won", {}, {"short": True}),
        ("alliance", "won", {}, {"matadors": 2}),
        ("alliance", "won", {}, {"double": True}),
        ("alliance", "won", {"favourite": "none"}, {"preferred": True}),
        ("alliance", "won", {}, {"preferred": True, "trumps": "clubs"}),
        ("mediateur", "won", {}, {"seller": 0}),
        ("grandissimo", "won", {}, {"matadors": 3}),
        ("devole", "won", {}, {"preferred": True}),
        ("devole", "codille", {}, {}),
    ],
)
def test_validation_rejects_impossible_hand(contract, result, options, facts):
    with pytest.raises(InvalidValueError):
        score_hand(contract, result, options, **facts)


def test_press_count_stays_within_limit_for_every_rule_variant():
    hands = count_presses_per_hand(GAME)
    assert get_max_presses(hands, contract="forced", result="won") == 5
    assert get_max_presses(hands, contract="alliance", result="won") == 5
    for options in iterate_rule_variants(GAME):
        assert get_max_presses(count_presses_per_hand(GAME, **options)) <= 10


def test_facts_with_zero_tariff_are_not_asked():
    draft = start_test_draft(GAME, seller=0, matadors=0, four_matadors=0)
    draft = give_answers(draft, "@0", "alone", "bid.mediateur", "result.won")
    assert settle_draft(draft).payments == [-1 + 3 + 4, -2, -2, -2]


def test_win_corrected_to_loss_asks_whether_declarer_was_short():
    draft = start_test_draft(GAME, short_tricks=4)
    won = give_answers(draft, "@0", "@1", "bid.alliance", "result.won", "0")
    lost = give_answers(start_correction(won.deal, won.get_hand(), "result"), "result.remise")
    assert lost.question.prompt == "ask.short:4"


@pytest.mark.parametrize("options", [{}, {"favourite": "none", "redeal": True}])
def test_auction_offers_exactly_the_legal_calls(options):
    ladder = ["alliance", "alliance-in:hearts", "mediateur", "mediateur-in:hearts", "casco"]
    ladder += ["solo", "solo-in:hearts", "grandissimo", "devole"]
    if options.get("favourite") == "none":
        ladder = [bid for bid in ladder if "hearts" not in bid]
    ranks = {bid: rank for rank, bid in enumerate(ladder)}
    all_pass_contract = "passed" if options.get("redeal") else "forced"

    def get_legal_bids(seat, calls, seat_order):
        # Only one player can hold both black Aces, so Casco is bid at most once.
        used_bids = {"casco"} & {bid for _, bid in calls}
        return get_higher_or_held_bids(ranks, seat, calls, seat_order) - used_bids

    auctions = generate_auctions(GAME, -1, get_next_in_rotation, get_legal_bids, **options)
    for calls, draft in auctions:
        seat, bid = get_standing_bid(calls) or (None, all_pass_contract)
        assert draft.facts.get("declarer") == seat
        assert draft.facts["contract"] == bid.split("-")[0]


@pytest.mark.parametrize("short_tricks", [3, 4])
def test_live_result_matches_count_of_all_ten_tricks(short_tricks):
    seen_results = set()
    for hand, winners, is_playing_on in generate_counted_hands(GAME, short_tricks=short_tricks):
        contract = hand["contract"]
        won_flags = get_side_trick_flags(hand, winners)
        won_count = sum(won_flags)
        if contract == "devole":
            expected_result = "remise" if won_count else "won"
        elif all(won_flags[:6]) and is_playing_on and contract != "forced":
            expected_result = "vole-won" if all(won_flags) else "vole-lost"
        else:
            if won_count >= 6:
                expected_result = "won"
            elif won_count == 5:
                expected_result = "remise"
            else:
                expected_result = "codille"
            assert hand.get("premiers", False) == all(won_flags[:6])
        has_too_few = winners.count(hand["declarer"]) < short_tricks
        is_short = has_too_few and won_count < 6 and contract in ("alliance", "casco")
        assert hand["result"] == expected_result, (hand, winners)
        assert hand.get("short", False) == is_short, (hand, winners)
        seen_results.add((expected_result, is_short))
    assert len(seen_results) == 7


def test_counting_continues_after_codille_until_short_is_decided():
    assert enter_tricks(start_live_alliance(), "P131313").question.prompt == "ask.trick:7"
    assert enter_tricks(start_live_alliance(), "P13131311").facts["short"] is True
    assert enter_tricks(start_live_alliance(), "P000131313").facts["short"] is False


def test_seventh_trick_before_partner_is_known_implies_playing_on():
    assert get_offered_labels(enter_tricks(start_live_alliance(), "000000P")) == ["stop", "on"]
    assert enter_tricks(start_live_alliance(), "00000021P").facts["result"] == "vole-lost"


def test_leaving_live_play_keeps_answers_and_asks_for_missing_facts():
    playing_on = give_answers(enter_tricks(start_live_alliance(), "P000000"), "on")
    offered_labels = get_offered_labels(playing_on.leave_live_play())
    assert offered_labels == ["result.vole-won", "result.vole-lost"]

    lost = enter_tricks(start_live_alliance(), "131313").leave_live_play()
    assert give_answers(lost, "@2", "result.codille", "0").question.prompt == "ask.short:3"

    before_trumps = give_answers(start_test_draft(GAME, MODE_LIVE), "bid.solo", *["pass"] * 3)
    assert before_trumps.leave_live_play().question.prompt == "ask.preferred"


def test_card_ranking_depends_on_trumps_and_contract():
    def get_card_rows(trumps, **hand):
        return [cards for _, cards in GAME.get_card_ranking(hand, trumps, GAME.resolve_rules())]

    assert get_card_rows("hearts")[:2] == ["♠A ♥7 ♣A", "A K Q J 2 3 4 5 6"]
    assert get_card_rows("clubs")[:2] == ["♠A ♣2 ♣A", "K Q J 7 6 5 4 3"]
    assert get_card_rows("clubs", contract="devole") == [
        "♠A ♣A",
        "K Q J A 2 3 4 5 6 7",
        "K Q J 7 6 5 4 3 2",
    ]


def test_payout_table_marks_house_values():
    rows = build_payout_table(GAME, GAME.resolve_rules())
    cells = {row.phrase: (row.won_amount, row.lost_amount, row.has_house_value) for row in rows}
    assert cells["bid.solo"] == (-1 + 6 + 4, -1 - 6 - 4, False)
    assert cells["bid.devole"] == (-1 + 24 + 4, -1 - 24 - 4, True)
