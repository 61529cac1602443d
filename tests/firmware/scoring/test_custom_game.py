"""Games that a table defines in its configuration: prices, questions, auction and texts."""

import json

import pytest

from spadille.i18n.hand_text import describe_hand, format_reasons
from spadille.i18n.translator import LANGUAGES
from spadille.scoring.custom_game import CustomGame
from spadille.scoring.games import load_game
from spadille.scoring.hand_draft import MODE_AUCTION, MODE_LIVE, MODE_TRICKS
from spadille.scoring.payout_table import build_payout_table
from spadille.scoring.validation import InvalidValueError
from spadille_host.i18n.translator import get_translator
from support.all_games import CUSTOM_GAMES
from support.hand_entry import get_offered_labels, give_answers, settle_draft, start_test_draft

SOLO_WHIST, LIGEUD, EVERY_FEATURE = CUSTOM_GAMES
BIDS_ABOVE_SOLO = [
    "bid.misere",
    "bid.abundance",
    "bid.royal-abundance",
    "bid.misere-ouverte",
    "bid.abundance-declared",
]
# A definition as the first release stored it in ledgers. Its payments must never change.
FORMAT_1_DEFINITION = """{"format":1,"title":"Old","players":3,"tricks":9,"contracts":[
{"id":"spil","name":"Spil","needs":5,"won":2,"lost":3,"undertrick":1}],
"premiums":[{"id":"kloer","name":"Klør","multiplies":2}]}"""


def calculate_payments(game, contract, options=None, **facts):
    hand = {"contract": contract, "declarer": 0} | facts
    return game.score_hand(hand, game.resolve_rules(options), {}).payments


def test_payout_table_matches_published_solo_whist_prices():
    table = build_payout_table(SOLO_WHIST, SOLO_WHIST.resolve_rules())
    rows = [(row.won_amount, row.lost_amount, row.has_house_value) for row in table]
    assert rows == [(won, -won, False) for won in (1, 3, 6, 9, 9, 12, 18)]
    assert calculate_payments(SOLO_WHIST, "prop-and-cop", partner=2, result="lost") == [
        -1,
        1,
        -1,
        1,
    ]
    assert calculate_payments(SOLO_WHIST, "misere", result="won") == [6, -2, -2, -2]


@pytest.mark.parametrize(("taken", "price"), [(5, 1), (7, 1 + 2 * 2), (4, -1 - 3), (0, -1 - 5 * 3)])
def test_overtricks_and_undertricks_add_to_price(taken, price):
    options = {"solo_overtrick": 2, "solo_undertrick": 3}
    assert (
        calculate_payments(SOLO_WHIST, "solo", options, taken=taken) == [3 * price] + [-price] * 3
    )


@pytest.mark.parametrize(
    ("contract", "facts", "payments"),
    [
        ("tvang", {"partner": 1, "result": "won"}, [1, 1, -2]),
        ("makker", {"partner": 2, "taken": 2}, [-9, 18, -9]),  # 5 + 2 × 2
        # Premiums apply in the order of the definition, so the doubling is first: (3 + 1) × 2 + 2
        ("makker", {"partner": 1, "taken": 5, "with_kloer": True, "with_tops": 2}, [10, 10, -20]),
        ("nolo", {"taken": 0}, [14, -7, -7]),
        ("nolo", {"taken": 1, "with_kontra": 2}, [32, -16, -16]),
        ("nolo", {"taken": 3, "with_kontra": 1, "with_call": True}, [-44, 22, 22]),  # 6 × 2 + 10
    ],
)
def test_three_player_hands_match_worked_examples(contract, facts, payments):
    assert calculate_payments(EVERY_FEATURE, contract, **facts) == payments


@pytest.mark.parametrize(
    ("game", "contract", "facts"),
    [
        (SOLO_WHIST, "solo", {"result": "won", "taken": 4}),
        (SOLO_WHIST, "solo", {"result": "won", "partner": 1}),
        (SOLO_WHIST, "prop-and-cop", {"result": "won"}),
        (SOLO_WHIST, "misere", {"result": "won", "trumps": "clubs"}),
        (EVERY_FEATURE, "nolo", {"result": "won"}),
        (EVERY_FEATURE, "nolo", {"taken": 0, "with_kloer": True}),
        (EVERY_FEATURE, "nolo", {"taken": 0, "with_call": True}),
        (LIGEUD, "to-fill-in-alone", {"result": "won", "taken": 5}),
    ],
)
def test_score_hand_rejects_impossible_facts(game, contract, facts):
    with pytest.raises(InvalidValueError):
        calculate_payments(game, contract, **facts)


def test_questions_are_skipped_unless_they_change_payment():
    assert (
        settle_draft(
            give_answers(start_test_draft(SOLO_WHIST), "@1", "contract.solo", "result.won")
        ).payments[1]
        == 3
    )
    draft = give_answers(
        start_test_draft(SOLO_WHIST, solo_undertrick=1), "@1", "contract.solo", "result.lost"
    )
    assert get_offered_labels(draft) == ["4", "3", "2", "1", "0"]
    labels = ("@0", "contract.odd", "result.won")
    assert (
        give_answers(start_test_draft(EVERY_FEATURE), *labels).question.prompt == "ask.with_kloer"
    )
    assert (
        give_answers(start_test_draft(EVERY_FEATURE, kloer_multiplies=1), *labels).question is None
    )


def test_tariff_entries_are_house_values_without_source():
    assert all(setting.is_house_value for setting in LIGEUD.tariff)
    assert [setting.name for setting in EVERY_FEATURE.tariff if setting.is_house_value] == [
        "forslag_price",
        "call_adds",
    ]


def enter_calls(*calls, game=SOLO_WHIST):
    labels = [call if call == "pass" else f"bid.{call}" for call in calls]
    return give_answers(start_test_draft(game, MODE_AUCTION), *labels)


def test_proposal_can_be_accepted_only_once():
    assert "bid.accept" not in get_offered_labels(enter_calls())
    assert get_offered_labels(enter_calls("prop-and-cop")) == [
        "bid.accept",
        "bid.solo",
        *BIDS_ABOVE_SOLO,
        "pass",
    ]
    assert get_offered_labels(enter_calls("prop-and-cop", "accept")) == [
        "bid.solo",
        *BIDS_ABOVE_SOLO,
        "pass",
    ]
    facts = enter_calls("prop-and-cop", "pass", "accept", "pass").facts
    assert (facts["contract"], facts["declarer"], facts["partner"]) == ("prop-and-cop", 0, 2)


def test_overcall_lets_both_partners_call_again():
    draft = enter_calls("prop-and-cop", "accept", "solo", "pass")
    assert draft.question.prompt == "ask.call:@0"
    assert get_offered_labels(draft) == [*BIDS_ABOVE_SOLO, "pass"]
    assert give_answers(draft, "pass", "pass").facts["declarer"] == 2


def test_unaccepted_proposal_returns_to_forehand_then_proposer():
    draft = enter_calls("pass", "prop-and-cop", "pass", "pass")
    assert (draft.question.prompt, get_offered_labels(draft)) == (
        "ask.call:@0",
        ["bid.accept", "pass"],
    )
    assert give_answers(draft, "bid.accept").facts["partner"] == 0
    draft = give_answers(draft, "pass")
    assert draft.question.prompt == "ask.call:@1"
    assert get_offered_labels(draft) == ["bid.solo", *BIDS_ABOVE_SOLO, "pass"]
    assert give_answers(draft, "bid.solo").facts["contract"] == "solo"
    assert give_answers(draft, "pass").get_hand() == {"contract": "passed"}


def test_forced_contract_follows_all_pass_and_cannot_be_bid():
    assert "bid.tvang" not in get_offered_labels(enter_calls(game=EVERY_FEATURE))
    assert enter_calls("pass", "pass", "pass", game=EVERY_FEATURE).facts["contract"] == "tvang"
    assert "passed" not in get_offered_labels(start_test_draft(EVERY_FEATURE))


def test_live_hand_ends_once_price_is_known():
    misere = give_answers(
        start_test_draft(SOLO_WHIST, MODE_TRICKS), "@0", "contract.misere", "@1", "@0"
    )
    assert settle_draft(misere).payments == [-6, 2, 2, 2]
    solo = ("bid.solo", "pass", "pass", "pass", "hearts", *["@0"] * 5)
    assert (
        settle_draft(give_answers(start_test_draft(SOLO_WHIST, MODE_LIVE), *solo)).payments[0] == 3
    )
    played_out = give_answers(
        start_test_draft(SOLO_WHIST, MODE_LIVE, solo_overtrick=1), *solo, "@0", *["@2"] * 7
    )
    assert settle_draft(played_out).payments[0] == 6


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", ["{0}", "{", "a|b", "x:3", "@1", "7", "%s", "O'Neil\"; x"])
def test_custom_names_are_never_parsed_as_templates(name, language):
    contract = {"id": "c", "name": name, "price": 1}
    premium = {"id": "p", "name": name, "adds": 1, "up_to": 2}
    definition = {"format": 1, "title": name, "contracts": [contract], "premiums": [premium]}
    game = CustomGame("own", definition)
    translator = get_translator(language, game=game)
    player_names = list("ABCD")
    hand = {"contract": "c", "declarer": 0, "result": "won", "with_p": 1}
    reasons = game.score_hand(hand, game.resolve_rules(), {}).reasons
    assert translator.translate("title") == name
    assert translator.translate_label("contract.c") == translator.translate_label("bid.c") == name
    assert describe_hand(translator, game, hand, player_names).count(name) == 2
    assert format_reasons(translator, reasons, player_names).count(name) == 2
    assert name in translator.translate_phrase("ask.with_p")
    assert name in translator.translate("setting.p_adds")


def test_reasons_are_translated():
    outcome = EVERY_FEATURE.score_hand(
        {"contract": "makker", "declarer": 0, "partner": 1, "taken": 2},
        EVERY_FEATURE.resolve_rules(),
        {},
    )
    text = format_reasons(get_translator("da", game=EVERY_FEATURE), outcome.reasons, [])
    assert text == "Makker tabt 5, +4 for 2 understik"


def test_definition_in_format_1_scores_and_newer_format_is_rejected():
    game = load_game("old", json.loads(FORMAT_1_DEFINITION))
    assert calculate_payments(game, "spil", taken=3, with_kloer=True) == [-20, 10, 10]
    with pytest.raises(ValueError, match="newer"):
        load_game("new", json.loads(FORMAT_1_DEFINITION) | {"format": 2})
