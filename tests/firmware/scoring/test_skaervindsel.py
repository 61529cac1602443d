"""Skærvindsel with 28 and 36 cards: prices, questions, auction and live play."""

import itertools

import pytest

from spadille.scoring.correction_draft import start_correction
from spadille.scoring.games.skaervindsel import GAME
from spadille.scoring.games.skaervindsel_36 import GAME as GAME_36
from spadille.scoring.hand_draft import (
    MODE_AUCTION,
    MODE_CONTRACT_FIRST,
    MODE_LIVE,
    MODE_TRICKS,
)
from spadille.scoring.payout_table import build_payout_table
from spadille.scoring.validation import InvalidValueError
from support.hand_entry import get_offered_labels, give_answers, settle_draft, start_test_draft
from support.hand_enumeration import enumerate_hands, enumerate_outcomes
from support.reference_model import (
    enter_tricks,
)


def calculate_payments(contract, result, options=None, **facts):
    partner = None if contract.startswith("solo") else 1
    hand = {"contract": contract, "declarer": 0, "partner": partner, "result": result} | facts
    return GAME.score_hand(hand, GAME.resolve_rules(options), {}).payments


def test_extreme_hands_pay_published_limits():
    assert calculate_payments("longest", "won", matadors=0) == [2, 2, -2, -2]
    assert calculate_payments("better", "won-jan", matadors=7) == [15, 15, -15, -15]
    assert calculate_payments("better", "lost-jan") == [-16, -16, 16, 16]
    assert calculate_payments("solo-couleur", "lost-jan") == [-48, 16, 16, 16]


def test_every_hand_stays_within_published_limits():
    for hand, outcome in enumerate_outcomes(GAME, {}, {}):
        opponent_seat = min({0, 1, 2} - {hand.get("declarer"), hand.get("partner")})
        assert -15 <= outcome.payments[opponent_seat] <= 16


@pytest.mark.parametrize(
    ("options", "contract", "result", "matadors", "opponent_payment"),
    [
        ({"tout": 3}, "better", "tout-won", 2, -((2 + 2 + 3) * 2 + 2)),
        ({"tout": 3}, "longest", "tout-lost", None, (2 + 2 + 3) * 2),
        ({"solo_doubled": True}, "solo", "won", 1, -(2 + 1) * 2),
        ({"solo_doubled": True}, "longest", "won", 1, -(2 + 1)),
        ({"maloer_doubled": True}, "maloer", "lost", None, 2 * 2 * 2),
        ({"matadors_from_three": True}, "longest", "won", 2, -2),
        ({"matadors_from_three": True}, "longest", "won", 3, -(2 + 3)),
        ({}, "longest", "lost", 5, 2 * 2),
    ],
)
def test_house_rules_change_price(options, contract, result, matadors, opponent_payment):
    assert calculate_payments(contract, result, options, matadors=matadors)[3] == opponent_payment


def test_queen_must_play_forces_longest_after_all_pass():
    with pytest.raises(InvalidValueError):
        GAME.score_hand({"contract": "passed"}, GAME.resolve_rules({"queen_must_play": True}), {})
    draft = give_answers(start_test_draft(GAME, MODE_AUCTION, queen_must_play=True), *["pass"] * 4)
    assert get_offered_labels(draft) == ["@0", "@1", "@2", "@3"]
    assert draft.facts["contract"] == "longest"


@pytest.mark.parametrize(
    "facts",
    [
        {"contract": "better", "clubs": False},
        {"contract": "solo", "partner": None, "clubs": True},
        {"contract": "maloer", "matadors": 2},
        {"partner": 0},
        {"partner": None},
        {"partner": True},
        {"matadors": None},
        {"matadors": 1.0},
        {"clubs": False, "trumps": "clubs"},
        {"contract": "passed"},
    ],
)
def test_score_hand_rejects_impossible_facts(facts):
    hand = {"contract": "longest", "declarer": 0, "partner": 1, "result": "won", "matadors": 1}
    with pytest.raises(InvalidValueError):
        GAME.score_hand(hand | facts, GAME.resolve_rules(), {})


def test_passed_deal_takes_one_press_and_common_win_five():
    for draft in enumerate_hands(GAME, GAME.resolve_rules()):
        hand = draft.get_hand()
        if hand["contract"] == "passed":
            assert len(draft.labels) == 1
        elif "partner" in hand and hand["result"] in ("won", "won-jan") and hand["matadors"] <= 3:
            assert len(draft.labels) == 5


def test_illegal_answer_leaves_key_blank():
    draft = give_answers(start_test_draft(GAME), "@0", "@1", "contract.maloer", "result.won")
    assert [key and key.label for key in draft.question.keys] == [None, "1", None, "3", "or-more:4"]


def test_matador_question_is_skipped_when_unpaid():
    draft = give_answers(
        start_test_draft(GAME, matador=0), "@0", "@1", "contract.longest", "result.won"
    )
    assert settle_draft(draft).payments == [2, 2, -2, -2]


@pytest.mark.parametrize(("game", "max_length"), [(GAME, 7), (GAME_36, 9)])
def test_auction_offers_pass_and_every_higher_bid_once(game, max_length):
    lengths = itertools.product(range(1, max_length + 1), ("longest", "better"))
    ladder = [f"bid.{name}:{length}" for length, name in lengths]
    ladder += ["bid.maloer", "bid.solo", "bid.solo-couleur"]
    first_draft = start_test_draft(game, MODE_AUCTION, dealer=1)
    assert first_draft.question.prompt == "ask.call:@2"
    assert sorted(get_offered_labels(first_draft)) == sorted([*ladder, "pass"])
    for index, bid in enumerate(ladder):
        draft = give_answers(first_draft, bid, "pass")
        assert draft.question.prompt == "ask.call:@0"
        assert sorted(get_offered_labels(draft)) == sorted([*ladder[index + 1 :], "pass"])
    overcalled = give_answers(first_draft, "bid.longest:3", "bid.better:3", "pass", "pass")
    assert (overcalled.facts["declarer"], overcalled.facts["contract"]) == (3, "better")
    assert settle_draft(give_answers(first_draft, *["pass"] * 4)).payments == [0, 0, 0, 0]


def start_hand_in_play(game=GAME):
    return give_answers(
        start_test_draft(game, MODE_LIVE), "bid.longest:4", *["pass"] * 3, "hearts", "spades"
    )


def enter_play(draft, presses):
    """Enter `presses` as `enter_tricks` does, except that "T" announces Tout."""
    for press in presses:
        draft = give_answers(draft, "tout") if press == "T" else enter_tricks(draft, press)
    return draft


@pytest.mark.parametrize(
    ("presses", "result"),
    [
        ("P0202", "won-jan"),
        ("P10202", "won"),
        ("P1313", "lost-jan"),
        ("P0021313", "lost"),
        ("00002P", "won-jan"),
        ("02TP00000", "tout-won"),
        ("TP0001", "tout-lost"),
    ],
)
def test_live_hand_ends_at_deciding_trick(presses, result):
    assert "result" not in enter_play(start_hand_in_play(), presses[:-1]).facts
    assert enter_play(start_hand_in_play(), presses).facts["result"] == result


def test_live_hand_with_36_cards_needs_five_tricks():
    assert "result" not in enter_play(start_hand_in_play(GAME_36), "P0202").facts
    assert enter_play(start_hand_in_play(GAME_36), "P02020").facts["result"] == "won-jan"


def test_tout_is_offered_before_third_trick_unless_trick_is_lost():
    assert "tout" in get_offered_labels(enter_play(start_hand_in_play(), "P02"))
    assert "tout" not in get_offered_labels(enter_play(start_hand_in_play(), "P020"))
    assert "tout" not in get_offered_labels(enter_play(start_hand_in_play(), "P1"))
    assert "tout" not in get_offered_labels(enter_play(start_hand_in_play(), "13"))


def test_hidden_partner_is_asked_after_last_trick():
    assert enter_play(start_hand_in_play(), "0123012").question.prompt == "ask.partner"


def test_announced_tout_limits_results_after_leaving_live_play():
    draft = enter_play(start_hand_in_play(), "PT0").leave_live_play()
    assert get_offered_labels(draft) == ["result.tout-won", "result.tout-lost"]


def test_partner_question_follows_play_only_if_partner_is_hidden():
    draft = give_answers(start_test_draft(GAME, MODE_CONTRACT_FIRST), "@0", "contract.better")
    assert (draft.question.prompt, draft.question.is_during_play) == ("ask.partner", True)
    assert (
        give_answers(start_test_draft(GAME, MODE_TRICKS), "@0", "contract.maloer").question.prompt
        == "ask.partner"
    )


def test_correction_keeps_other_answers_and_asks_new_questions():
    lost = give_answers(start_test_draft(GAME), "@0", "@1", "contract.better", "result.lost")
    won = give_answers(start_correction(lost.deal, lost.get_hand(), "result"), "result.won", "3")
    assert settle_draft(won).payments == [7, 7, -7, -7]
    other = give_answers(start_correction(won.deal, won.get_hand(), "partner"), "@3")
    assert settle_draft(other).payments == [7, -7, -7, 7]


def test_payout_table_lists_won_and_lost_amounts():
    rows = {
        row.phrase: (row.won_amount, row.lost_amount)
        for row in build_payout_table(GAME, GAME.resolve_rules())
    }
    assert rows["contract.longest"] == (2, -4)
    assert rows["contract.solo-couleur"] == (3 * 4, -3 * 8)
