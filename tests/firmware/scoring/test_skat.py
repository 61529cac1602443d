"""Skat: game values, the Seeger-Fabian list, house rules, corrections and the auction."""

import random

import pytest

from spadille.i18n.hand_text import format_reasons
from spadille.scoring.correction_draft import get_answered_questions, start_correction
from spadille.scoring.draft_factory import start_draft
from spadille.scoring.game import Deal
from spadille.scoring.games.skat import BIDS, GAME
from spadille.scoring.hand_draft import MODE_AUCTION, MODE_CONTRACT_FIRST
from spadille.scoring.payout_table import build_payout_table
from spadille.scoring.validation import InvalidValueError
from spadille_host.i18n.translator import get_translator
from support.evenings import SessionDriver
from support.hand_entry import get_offered_labels, give_answers, settle_draft, start_test_draft


def score_hand(contract, took="61-89", options=None, carry=None, **facts):
    """Return the outcome of a hand that seat 0 declares."""
    hand = {"contract": contract, "declarer": 0, "took": took} | facts
    return GAME.score_hand(hand, GAME.resolve_rules(options), carry or {})


def run_reference_auction(forehand, middlehand, rearhand):
    """Run the auction as the Skat Order describes it, as a generator.

    It yields the next seat and its legal bids by label, and receives the bid made, or None for a
    pass. It returns the declarer and the last bid, both None if all pass.
    """
    last_bid = 0

    def run_duel(speaker, listener):
        nonlocal last_bid
        while bid := (yield speaker, {f"bid.to:{bid}": bid for bid in BIDS if bid > last_bid}):
            last_bid = bid
            if not (yield listener, {f"bid.hold:{bid}": bid}):
                return speaker
        return listener

    first_winner = yield from run_duel(middlehand, forehand)
    declarer = yield from run_duel(rearhand, first_winner)
    if not last_bid:
        last_bid = yield forehand, {"bid.to:18": 18}
    return (declarer, last_bid) if last_bid else (None, None)


@pytest.mark.parametrize(
    ("contract", "took", "facts", "points"),
    [
        ("spades", "61-89", {"matadors": 2}, 3 * 11),
        ("spades", "31-60", {"matadors": 2}, -2 * 3 * 11),
        ("hearts", "90-or-more", {"matadors": 3}, 5 * 10),
        ("hearts", "all-tricks", {"matadors": 3}, 6 * 10),
        ("diamonds", "30-or-less", {"matadors": 4}, -2 * 6 * 9),
        ("diamonds", "no-trick", {"matadors": 4}, -2 * 7 * 9),
        ("grand", "61-89", {"matadors": 2, "hand": True}, 4 * 24),
        ("grand", "31-60", {"matadors": 2, "hand": True}, -2 * 4 * 24),
        ("clubs", "90-or-more", {"matadors": 3, "announced": "schneider"}, 7 * 12),
        ("clubs", "all-tricks", {"matadors": 3, "announced": "schneider"}, 8 * 12),
        ("clubs", "61-89", {"matadors": 3, "announced": "schneider"}, -2 * 7 * 12),
        ("clubs", "90-or-more", {"matadors": 3, "announced": "schwarz"}, -2 * 9 * 12),
        ("clubs", "lost-a-trick", {"matadors": 3, "announced": "ouvert"}, -2 * 10 * 12),
        ("grand", "all-tricks", {"matadors": 4, "announced": "ouvert", "bid": 264}, 264),
        ("null", "no-trick", {}, 23),
        ("null", "a-trick", {"hand": True}, -70),
        ("null", "a-trick", {"announced": "ouvert"}, -92),
        ("null", "no-trick", {"announced": "ouvert", "hand": True}, 59),
        ("spades", "61-89", {"matadors": 1, "bid": 22}, 22),
        ("spades", "61-89", {"matadors": 1, "bid": 23}, -2 * 33),
        ("spades", "90-or-more", {"matadors": 1, "bid": 33}, 33),
        ("spades", "90-or-more", {"matadors": 1, "bid": 35}, -2 * 44),
    ],
)
def test_points_follow_skat_order(contract, took, facts, points):
    outcome = score_hand(contract, took, **facts)
    assert outcome.points == [points, 0, 0]
    assert outcome.payments == [2 * points, -points, -points]


def test_reasons_list_each_level_with_running_total():
    outcome = score_hand("hearts", "61-89", matadors=2, announced="schneider")
    assert format_reasons(get_translator("de", game=GAME), outcome.reasons, []) == (
        "mit/ohne 2, Spiel 3, Hand 4, Schneider 5, angesagt 6, ×10 Herz, ×2 verloren"
    )


@pytest.mark.parametrize(
    "facts",
    [
        {"contract": "grand", "matadors": 5},
        {"contract": "clubs", "matadors": 0},
        {"contract": "clubs"},
        {"contract": "clubs", "matadors": 1, "bid": 19},
        {"contract": "clubs", "matadors": 1, "announced": "schneider", "hand": False},
        {"contract": "clubs", "matadors": 1, "took": "a-trick"},
        {"contract": "clubs", "matadors": 1, "took": "lost-a-trick"},
        {"contract": "clubs", "matadors": 1, "doubled": "kontra"},
        {"contract": "clubs", "matadors": 1, "declarer": 3},
        {"contract": "null"},
        {"contract": "null", "took": "no-trick", "matadors": 1},
        {"contract": "null", "took": "no-trick", "announced": "schneider"},
        {"contract": "null", "took": "no-trick", "bid": 24},
        {"contract": "passed", "took": None},
        {"contract": "ramsch", "declarer": None, "took": None, "loser": 0, "card_points": 60},
    ],
)
def test_validation_rejects_impossible_hand(facts):
    with pytest.raises(InvalidValueError):
        GAME.score_hand({"declarer": 0, "took": "61-89"} | facts, GAME.resolve_rules(), {})


def test_player_who_sits_out_pays_as_opponent():
    draft = start_draft(Deal(GAME, GAME.resolve_rules(), {}, 2, sit_out_count=1))
    draft = give_answers(draft, "@1", "contract.hearts", "2", "took.61-89")
    assert settle_draft(draft).payments == [-30, 90, -30, -30]
    assert settle_draft(draft).points == [0, 30, 0, 0]
    # A later correction keeps the recorded "sitting_out", even if that player has left.
    deal_for_three = Deal(GAME, GAME.resolve_rules(), {}, 2)
    assert start_correction(deal_for_three, draft.get_hand(), None).get_hand() == draft.get_hand()


def test_list_points_follow_seeger_fabian():
    assert GAME.calculate_list_points(400, 9, 2, 5, player_count=3) == 400 + 7 * 50 + 5 * 40
    assert GAME.calculate_list_points(-48, 0, 1, 6, player_count=4) == -48 - 50 + 6 * 30


def test_list_for_four_players_adds_no_bonus_for_ramsch(tmp_path):
    session = SessionDriver(tmp_path, "skat", "ABCD", options={"ramsch": True}).session
    for labels in (
        ["@0", "contract.hearts", "1", "took.61-89"],  # A deals, and B wins 20
        ["@0", "contract.null", "took.a-trick"],  # B deals, and A loses 46
        ["passed", "@2", "70", "0"],  # C deals, and D loses 70
    ):
        session = session.with_hand(give_answers(start_draft(session.deal), *labels))
    assert session.list_totals == {0: -46 - 50, 1: 20 + 50 + 30, 2: 30, 3: 30 - 70}


@pytest.mark.parametrize(("doubled", "factor"), [("kontra", 2), ("re", 4)])
def test_kontra_and_re_multiply_points(doubled, factor):
    options = {"kontra": True}
    won = score_hand("null", "no-trick", options, doubled=doubled)
    lost = score_hand("clubs", "31-60", options, matadors=1, doubled=doubled)
    assert won.points[0] == 23 * factor
    assert lost.points[0] == -48 * factor


def test_kontra_does_not_count_towards_bid():
    outcome = score_hand("hearts", options={"kontra": True}, matadors=1, bid=27, doubled="kontra")
    assert outcome.points[0] == -2 * 30 * 2


def test_declared_bock_round_doubles_one_deal_per_player():
    rules = GAME.resolve_rules({"bock": True, "rounds": 0})
    (declaration,) = GAME.get_declarations(Deal(GAME, rules, {}, 0, sit_out_count=1))
    carry = declaration.facts
    assert GAME.get_status_phrases(Deal(GAME, rules, carry, 0)) == ["bock-left:4"]
    assert GAME.get_declarations(Deal(GAME, rules, carry, 0))[0].facts == {"bock": 7}

    won_null = {"contract": "null", "declarer": 0, "took": "no-trick"}
    declarer_points = []
    for _ in range(5):
        outcome = GAME.score_hand(won_null, rules, carry)
        carry = outcome.carry
        declarer_points.append(outcome.points[0])
    assert declarer_points == [46, 46, 46, 46, 23]
    assert carry == {}
    assert GAME.get_declarations(Deal(GAME, GAME.resolve_rules(), {}, 0)) == []


@pytest.mark.parametrize(
    ("contract", "took", "facts", "bock_deals"),
    [
        ("grand", "61-89", {"matadors": 1, "hand": True}, 3),
        ("null", "no-trick", {"hand": True, "announced": "ouvert"}, 3),
        ("grand", "31-60", {"matadors": 1, "hand": True}, None),
        ("grand", "61-89", {"matadors": 1}, None),
        ("null", "no-trick", {"hand": True}, None),
    ],
)
def test_won_grand_hand_or_null_ouvert_hand_starts_bock_round(contract, took, facts, bock_deals):
    outcome = score_hand(contract, took, {"bock_after_hand": True}, **facts)
    assert outcome.carry.get("bock") == bock_deals
    assert "bock" not in score_hand(contract, took, **facts).carry


def test_ramsch_is_scored_only_under_its_house_rule():
    def enter_ramsch(*labels):
        return settle_draft(give_answers(start_test_draft(GAME, ramsch=True), "passed", *labels))

    assert enter_ramsch("@1", "57", "0").points == [0, -57, 0]
    assert enter_ramsch("@1", "83", "1").payments == [166, -332, 166]
    assert enter_ramsch("durchmarsch", "@2").points == [0, 0, 120]
    assert settle_draft(give_answers(start_test_draft(GAME), "passed")).payments == [0, 0, 0]


@pytest.mark.parametrize(("sit_out_count", "series_length"), [(0, 36), (1, 48)])
def test_series_ends_after_twelve_rounds_and_restarts(sit_out_count, series_length):
    deal = Deal(GAME, GAME.resolve_rules(), {}, 0, sit_out_count)
    assert GAME.get_status_phrases(deal) == [f"deal-of:1:{series_length}"]
    assert not GAME.is_match_over(deal)
    final_deal_numbers = []
    for deal_number in range(1, 100):
        deal.carry = settle_draft(give_answers(start_draft(deal), "passed")).carry
        if GAME.is_match_over(deal):
            final_deal_numbers.append(deal_number)
    assert final_deal_numbers == [series_length, 2 * series_length]


@pytest.mark.parametrize(
    ("labels", "press_count", "points"),
    [
        (["contract.clubs", "1", "took.61-89"], 4, 24),
        (["contract.grand", "2", "took.61-89"], 5, 72),
        (["contract.null_ouvert", "took.no-trick"], 4, 46),
        (["contract.hearts", "hand.yes", "2", "took.90-or-more"], 6, 50),
        (["contract.hearts", "1", "overbid", "33", "took.61-89"], 7, -80),
        (["contract.grand", "announced.ouvert", "4", "took.all-tricks"], 7, 264),
        (["contract.clubs", "hand.yes", "1", "overbid", "48", "took.30-or-less"], 10, -96),
    ],
)
def test_hand_entry_takes_expected_presses(labels, press_count, points):
    draft = give_answers(start_test_draft(GAME), "@0", *labels)
    assert len(draft.labels) == press_count
    assert settle_draft(draft).points[0] == points


def test_correction_can_add_hand_game_bid_or_doubling():
    draft = start_test_draft(GAME, kontra=True)
    draft = give_answers(draft, "@0", "contract.spades", "1", "took.61-89")
    hand = draft.get_hand()
    answered_facts = [question.fact for question in get_answered_questions(draft.deal, hand)]
    assert answered_facts == ["declarer", "contract", "hand", "matadors", "bid", "doubled", "took"]
    for fact, label, points in [
        ("hand", "hand.yes", 33),
        ("bid", "24", -66),
        ("doubled", "doubled.re", 88),
    ]:
        correction = give_answers(start_correction(draft.deal, hand, fact), label)
        assert settle_draft(correction).points[0] == points


def test_contract_first_asks_for_hand_game_and_shows_target():
    draft = give_answers(start_test_draft(GAME, MODE_CONTRACT_FIRST), "@0", "contract.clubs")
    assert not draft.question.is_during_play
    draft = give_answers(draft, "announced.schneider")
    assert draft.question.is_during_play
    assert GAME.get_trick_target(draft.facts) == "needs-points:90"
    assert get_offered_labels(draft) == [str(count) for count in range(1, 12)]


def test_bid_ladder_holds_every_possible_game_value():
    suit_values = {base * level for base in (9, 10, 11, 12) for level in range(2, 19)}
    grand_values = {24 * level for level in range(2, 12)}
    null_values = {23, 35, 46, 59}
    assert list(BIDS) == sorted(suit_values | grand_values | null_values)
    assert [bid.rank for bid in GAME.build_auction(None).ladder] == list(BIDS)


def test_auction_offers_exactly_the_legal_calls():
    rng = random.Random(1)
    for deal_index in range(400):
        draft = start_test_draft(GAME, MODE_AUCTION, dealer=deal_index % 3)
        reference = run_reference_auction(*[(deal_index + offset) % 3 for offset in (1, 2, 3)])
        last_bid = None
        with pytest.raises(StopIteration) as auction_end:
            while True:
                seat, bids_by_label = reference.send(last_bid)
                assert draft.question.prompt == f"ask.call:@{seat}"
                assert get_offered_labels(draft) == [*bids_by_label, "pass"]
                max_jump = rng.choice((1, 3, 99))
                label = rng.choice(list(bids_by_label)[:max_jump] or ["pass"])
                if rng.random() < 0.35:
                    label = "pass"
                draft = give_answers(draft, label)
                last_bid = bids_by_label.get(label)
        assert (draft.facts["declarer"], draft.facts.get("bid")) == auction_end.value.value


def test_live_bid_excludes_lower_nulls_and_detects_overbid():
    calls = ("bid.to:18", "bid.hold:18", "bid.to:36", "pass", "pass")
    draft = give_answers(start_test_draft(GAME, MODE_AUCTION), *calls)
    assert [label for label in get_offered_labels(draft) if "null" in label] == [
        "contract.null_ouvert",
        "contract.null_ouvert_hand",
    ]
    draft = give_answers(draft, "contract.hearts", "hand.no", "2", "took.61-89")
    assert settle_draft(draft).points == [0, -80, 0]


def test_payout_table_lists_grand_and_null():
    rows = build_payout_table(GAME, GAME.resolve_rules())
    amounts = {row.phrase: (row.won_amount, row.lost_amount) for row in rows}
    assert amounts["with-one:contract.grand"] == (96, -192)
    assert amounts["contract.null_ouvert"] == (92, -184)


@pytest.mark.parametrize(
    ("contract", "expected_cards"),
    [
        ("hearts", "♣J ♠J ♥J ♦J ♥A 10 K Q 9 8 7"),
        ("grand", "♣J ♠J ♥J ♦J"),
        ("null", "A K Q J 10 9 8 7"),
    ],
)
def test_card_ranking_depends_on_contract(contract, expected_cards):
    _, cards = GAME.get_card_ranking({"contract": contract}, "clubs", {})[0]
    assert cards == expected_cards
