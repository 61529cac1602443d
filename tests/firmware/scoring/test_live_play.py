"""In every game, live play records more facts but gives the same payments as entry after play."""

import random

import pytest

from spadille.scoring.correction_draft import start_correction
from spadille.scoring.draft_factory import start_draft
from spadille.scoring.game import Deal
from spadille.scoring.hand_draft import MODE_AUCTION, MODE_CONTRACT_FIRST, MODE_LIVE, MODE_TRICKS
from support.all_games import GAMES, get_game_name
from support.hand_entry import choose_random_key, settle_draft
from support.hand_enumeration import iterate_rule_variants

HANDS_PER_VARIANT = 25


def generate_finished_drafts(game, entry_mode, hand_count, leave_probability=0.0):
    """Yield random consecutive hands, under each rule variant in turn.

    At each question, the draft leaves live play with `leave_probability`.
    """
    rng = random.Random(f"{game.name} {entry_mode}")
    variants = list(iterate_rule_variants(game))
    for hand_index in range(hand_count):
        if hand_index % HANDS_PER_VARIANT == 0:
            rules = game.resolve_rules(variants[hand_index // HANDS_PER_VARIANT % len(variants)])
            carry = {}
        draft = start_draft(Deal(game, rules, carry, hand_index % game.seat_count), entry_mode)
        while draft.question:
            if rng.random() < leave_probability:
                draft = draft.leave_live_play()
            else:
                draft = draft.press_key(choose_random_key(draft, rng))
        yield draft
        carry = settle_draft(draft).carry


def assert_matches_entry_after_play(draft):
    reentered = start_correction(draft.deal, draft.get_hand(), None)
    assert reentered.question is None, (draft.labels, reentered.question.prompt)
    actual = settle_draft(draft)
    expected = settle_draft(reentered)
    assert (actual.payments, actual.carry) == (expected.payments, expected.carry), draft.labels


@pytest.mark.parametrize("game", GAMES, ids=get_game_name)
def test_live_mode_matches_entry_after_play(game):
    for draft in generate_finished_drafts(game, MODE_LIVE, 1000):
        assert_matches_entry_after_play(draft)


@pytest.mark.parametrize("entry_mode", [MODE_CONTRACT_FIRST, MODE_AUCTION, MODE_TRICKS])
@pytest.mark.parametrize("game", GAMES, ids=get_game_name)
def test_other_entry_modes_match_entry_after_play(game, entry_mode):
    for draft in generate_finished_drafts(game, entry_mode, 200):
        assert_matches_entry_after_play(draft)


@pytest.mark.parametrize("game", GAMES, ids=get_game_name)
def test_leave_live_play_at_any_question_keeps_payments_and_replays(game):
    for draft in generate_finished_drafts(game, MODE_LIVE, 200, leave_probability=0.1):
        assert_matches_entry_after_play(draft)
        replayed = start_draft(draft.deal, MODE_LIVE)
        for label in draft.labels:
            replayed = replayed.choose_label(label)
        assert replayed.get_hand() == draft.get_hand()
