"""Schafkopf: prices, Ramsch, the Stock, corrections and the auction."""

import random

import pytest

from spadille.scoring.correction_draft import start_correction
from spadille.scoring.games.schafkopf import GAME
from spadille.scoring.hand_draft import MODE_AUCTION, MODE_CONTRACT_FIRST
from spadille.scoring.payout_table import build_payout_table
from spadille.scoring.validation import InvalidValueError
from support.hand_entry import get_offered_labels, give_answers, settle_draft, start_test_draft

STOCK = {"stock": True}
BID_ORDER = ["rufspiel", "farbwenz", "geier", "wenz", "solo"]  # lowest first
BID_ORDER += ["farbwenz-tout", "geier-tout", "wenz-tout", "solo-tout", "sie"]


def score_hand(contract, took, options=None, pool=0, **facts):
    """Return the outcome of a hand that seat 0 declares, with seat 1 as partner in a Rufspiel."""
    partner = 1 if contract == "rufspiel" else None
    hand = {"contract": contract, "declarer": 0, "partner": partner, "took": took} | facts
    return GAME.score_hand(hand, GAME.resolve_rules(options), {"pool": pool})


def enter_ramsch(*labels, **options):
    """Enter a Ramsch with the answers `labels`, and return its payments."""
    draft = give_answers(start_test_draft(GAME, **options), "passed", "contract.ramsch", *labels)
    return settle_draft(draft).payments


@pytest.mark.parametrize(
    ("contract", "took", "facts", "price"),
    [
        ("rufspiel", "61-90", {"laufende": 2}, 20),
        ("rufspiel", "31-60", {"laufende": 3}, -(20 + 30)),
        ("rufspiel", "30-or-less", {}, -(20 + 10)),
        ("rufspiel", "no-trick", {"laufende": 14}, -(20 + 20 + 140)),
        ("rufspiel", "91-or-more", {"legen": 2, "stoss": 1}, (20 + 10) * 8),
        ("solo", "all-tricks", {"laufende": 4}, 50 + 20 + 40),
        ("solo", "61-90", {"laufende": 2}, 50),
        ("farbwenz", "61-90", {"laufende": 2}, 50),
        ("wenz", "61-90", {"laufende": 2}, 50 + 20),
        ("geier", "31-60", {"laufende": 2}, -(50 + 20)),
        ("solo", "all-tricks", {"laufende": 6, "tout": True}, (50 + 60) * 2),
        ("solo", "91-or-more", {"laufende": 3, "tout": True}, -(50 + 30) * 2),
        ("wenz", "lost-a-trick", {"tout": True, "stoss": 1}, -50 * 2 * 2),
        ("sie", "all-tricks", {}, (50 + 80) * 4),
    ],
)
def test_price_follows_default_tariff(contract, took, facts, price):
    first_two_seats = [price, price] if contract == "rufspiel" else [3 * price, -price]
    assert score_hand(contract, took, **facts).payments == first_two_seats + [-price, -price]


def test_price_follows_changed_tariff():
    options = {"rufspiel": 10, "unit": 5, "min_laufende": 2, "min_laufende_wenz": 3}
    assert score_hand("rufspiel", "91-or-more", options, laufende=2).payments[0] == 10 + 5 + 10
    assert score_hand("wenz", "61-90", options, laufende=2).payments[1] == -50


@pytest.mark.parametrize(
    ("contract", "took", "facts"),
    [
        ("rufspiel", "61-90", {"partner": 0}),
        ("rufspiel", "61-90", {"partner": None}),
        ("rufspiel", "all-tricks", {"tout": True}),
        ("rufspiel", "61-90", {"called": "hearts"}),
        ("solo", "61-90", {"partner": 1}),
        ("solo", "lost-a-trick", {}),
        ("solo", None, {}),
        ("wenz", "61-90", {"trumps": "hearts"}),
        ("farbwenz", "61-90", {"laufende": 12}),
        ("sie", "91-or-more", {}),
        ("ramsch", None, {"declarer": None}),
        ("ramsch", None, {"loser": 1}),
        ("ramsch", None, {"declarer": None, "loser": 1, "stoss": 1}),
        ("ramsch", None, {"declarer": None, "durchmarsch": 1}),
    ],
)
def test_validation_rejects_impossible_hand(contract, took, facts):
    with pytest.raises(InvalidValueError):
        score_hand(contract, took, **facts)


def test_ramsch_doubles_for_each_trickless_player_and_legen():
    assert enter_ramsch("@2", "0", "none") == [10, 10, -30, 10]
    assert enter_ramsch("@2", "1", "legen.is:1") == [40, 40, -120, 40]
    assert enter_ramsch("@2", "3", "none") == [80, 80, -240, 80]


def test_passed_deal_takes_one_press_when_ramsch_is_disabled():
    draft = give_answers(start_test_draft(GAME, ramsch=False), "passed")
    assert settle_draft(draft).payments == [0, 0, 0, 0]
    rules = GAME.resolve_rules({"ramsch": False})
    with pytest.raises(InvalidValueError):
        GAME.score_hand({"contract": "ramsch", "loser": 0}, rules, {})


def test_durchmarsch_is_paid_as_solo_won_schwarz():
    assert enter_ramsch("durchmarsch", "@3", "none", durchmarsch=True) == [-70, -70, -70, 210]
    loser_of_every_trick = {"contract": "ramsch", "loser": 0, "trickless": 3}
    with pytest.raises(InvalidValueError):
        GAME.score_hand(loser_of_every_trick, GAME.resolve_rules({"durchmarsch": True}), {})


def test_passed_deal_adds_stakes_to_stock():
    outcome = GAME.score_hand({"contract": "passed"}, GAME.resolve_rules(STOCK), {"pool": 40})
    assert outcome.payments == [-10] * 4
    assert outcome.carry == {"pool": 80}


@pytest.mark.parametrize(
    ("contract", "took", "options", "pool", "expected_payments", "expected_pool"),
    [
        ("rufspiel", "61-90", STOCK, 40, [40, 40, -20, -20], 0),
        ("rufspiel", "31-60", STOCK, 40, [-40, -40, 20, 20], 80),
        ("rufspiel", "31-60", STOCK, 0, [-20, -20, 20, 20], 0),
        ("rufspiel", "61-90", STOCK, 5, [23, 22, -20, -20], 0),
        ("solo", "61-90", STOCK, 40, [150, -50, -50, -50], 40),
        ("rufspiel", "61-90", {}, 40, [20, 20, -20, -20], 40),
    ],
)
def test_stock_is_taken_or_doubled_only_by_rufspiel(
    contract, took, options, pool, expected_payments, expected_pool
):
    outcome = score_hand(contract, took, options, pool)
    assert outcome.payments == expected_payments
    assert outcome.carry["pool"] == expected_pool


def test_stoss_does_not_multiply_stock():
    assert score_hand("rufspiel", "61-90", STOCK, 40, stoss=1).payments == [60, 60, -40, -40]


@pytest.mark.parametrize(
    ("labels", "press_count", "opponent_payment"),
    [
        (["@2", "took.61-90", "fewer-than:3"], 4, -20),
        (["alone", "contract.solo", "took.91-or-more", "4"], 5, -100),
        (["@2", "stoss.is:1", "took.31-60", "3"], 6, 100),
        (["@2", "took.all-tricks", "6"], 6, -100),
        (["alone", "contract.wenz-tout", "took.all-tricks", "3"], 7, -160),
        (["alone", "contract.sie", "none"], 6, -520),
        (["alone", "contract.wenz", "legen.is:2", "stoss.is:2", "took.no-trick", "2"], 10, 1440),
    ],
)
def test_hand_entry_takes_expected_presses(labels, press_count, opponent_payment):
    draft = give_answers(start_test_draft(GAME), "@0", *labels)
    assert len(draft.labels) == press_count
    assert settle_draft(draft).payments[3] == opponent_payment


def test_correction_can_add_stoss():
    draft = give_answers(start_test_draft(GAME), "@0", "@2", "took.61-90", "3")
    correction = start_correction(draft.deal, draft.get_hand(), "stoss")
    assert settle_draft(give_answers(correction, "stoss.is:1")).payments == [100, -100, 100, -100]


def test_solo_corrected_to_wenz_asks_for_laufende_again():
    labels = ["@0", "alone", "contract.solo", "took.61-90", "fewer-than:3"]
    draft = give_answers(start_test_draft(GAME), *labels)
    correction = start_correction(draft.deal, draft.get_hand(), "contract")
    correction = give_answers(correction, "contract.wenz", "2")
    assert settle_draft(correction).payments == [210, -70, -70, -70]


def test_rufspiel_partner_is_not_asked_before_play():
    draft = give_answers(start_test_draft(GAME, MODE_CONTRACT_FIRST), "@1", "contract.rufspiel")
    assert draft.question.is_during_play
    assert get_offered_labels(draft) == ["@0", "@2", "@3"]
    assert GAME.get_trick_target(draft.facts) == "needs-points:61"


def test_auction_offers_exactly_the_legal_calls():
    """Calls rotate. A bid must be higher, or equal and from a seat nearer to forehand."""
    rng = random.Random(1)
    for deal_index in range(400):
        draft = start_test_draft(GAME, MODE_AUCTION, dealer=deal_index % 4)
        forehand = deal_index + 1
        waiting_offsets = [0, 1, 2, 3]  # counted from forehand
        standing_rank = -1
        holder_offset = None
        while waiting_offsets and waiting_offsets != [holder_offset]:
            offset = waiting_offsets.pop(0)
            can_hold = holder_offset is not None and offset < holder_offset
            legal_bids = BID_ORDER[standing_rank if can_hold else standing_rank + 1 :]
            if standing_rank == BID_ORDER.index("sie"):
                legal_bids = []
            assert draft.question.prompt == f"ask.call:@{(forehand + offset) % 4}"
            assert get_offered_labels(draft) == [f"bid.{bid}" for bid in legal_bids] + ["pass"]

            if legal_bids and rng.random() < 0.5:
                bid = rng.choice(legal_bids[:4])
                draft = give_answers(draft, f"bid.{bid}")
                waiting_offsets.append(offset)
                standing_rank = BID_ORDER.index(bid)
                holder_offset = offset
            else:
                draft = give_answers(draft, "pass")

        if holder_offset is None:
            assert get_offered_labels(draft) == ["thrown-in", "contract.ramsch"]
            continue
        assert draft.facts["declarer"] == (forehand + holder_offset) % 4
        if BID_ORDER[standing_rank] != "sie":
            expected_labels = {f"contract.{bid}" for bid in BID_ORDER[standing_rank:]}
            assert set(get_offered_labels(draft)) == expected_labels


def test_elder_hand_cannot_hold_sie():
    draft = start_test_draft(GAME, MODE_AUCTION)
    draft = give_answers(draft, "bid.solo", "bid.sie", "pass", "pass")
    assert draft.question.prompt == "ask.call:@0"
    assert get_offered_labels(draft) == ["pass"]


def test_group_opens_automatically_when_it_is_the_only_legal_key():
    draft = start_test_draft(GAME, MODE_AUCTION)
    draft = give_answers(draft, "bid.solo-tout", "pass", "pass", "pass")
    assert len([key for key in draft.question.keys if key]) == 2  # Solo Tout and Sie


def test_payout_table_lists_schneider_tout_and_sie():
    rows = build_payout_table(GAME, GAME.resolve_rules())
    amounts = {row.phrase: (row.won_amount, row.lost_amount) for row in rows}
    assert amounts["with-schneider:contract.rufspiel"] == (30, -30)
    assert amounts["tout"] == (300, -300)
    assert amounts["contract.sie"] == (1560, None)


@pytest.mark.parametrize(
    ("contract", "trump_cards", "plain_cards"),
    [
        ("rufspiel", "♣Q ♠Q ♥Q ♦Q ♣J ♠J ♥J ♦J ♥A 10 K 9 8 7", "A 10 K 9 8 7"),
        ("farbwenz", "♣J ♠J ♥J ♦J ♠A 10 K Q 9 8 7", "A 10 K Q 9 8 7"),
        ("geier", "♣Q ♠Q ♥Q ♦Q", "A 10 K J 9 8 7"),
    ],
)
def test_card_ranking_depends_on_contract(contract, trump_cards, plain_cards):
    ranking = GAME.get_card_ranking({"contract": contract}, "spades", {})
    assert [cards for _, cards in ranking] == [trump_cards, plain_cards]
